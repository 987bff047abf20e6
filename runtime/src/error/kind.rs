//! The sorts of error that a game can tell apart.

/// Why a change or a calculation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A number was divided by zero.
    DivisionByZero,
    /// A number overflowed or has no value, like `sqrt(-1)`.
    NotFinite,
    /// A value is outside its declared range, or outside what its format or a function allows.
    OutOfRange,
    /// A table has no row with the key.
    MissingRow,
    /// A formula read an empty cell.
    EmptyCell,
    /// No case of `ifs`, `switch` or `choose` applies.
    NoMatch,
    /// No stat, table or column has the name.
    UnknownName,
    /// The stat is calculated, so it cannot be set.
    NotAnInput,
    /// The value does not have the input's format.
    WrongFormat,
    /// The change would break a `LIMIT`, or make a broken one worse.
    Limit,
    /// An object's `REQUIRES` does not hold.
    Requirement,
    /// A slot is full, or the change would shrink it below its contents.
    NoRoom,
    /// The item does not go in that slot, an item was granted, or an object without slots was installed.
    WrongSlot,
    /// A piece's own hook accepted none.
    Declined,
    /// A run-time modifier names a stat that is not marked `OPEN:YES`.
    NotOpen,
    /// A save would lose one of the game's own pieces.
    UnsavedPiece,
    /// The odds of a list depend on a random formula, or are too fine to hold.
    NoExactOdds,
    /// Reloaded rules lack the row, object or list, or have no place for a part of the sheet.
    Reload,
    /// A pool holds less than was to be spent.
    NotEnough,
    /// An object that acts is `IMMUNE` to the one that was to be granted.
    Immune,
}
