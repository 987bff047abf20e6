//! A sheet's state by name, which outlives changes to the rules. Derived values are never saved.

#[cfg(feature = "live")]
mod carry;
#[cfg(feature = "serde")]
mod compact;
mod effects;
#[cfg(feature = "serde")]
mod handles;
mod load;
mod names;
#[cfg(feature = "serde")]
mod reading;
mod store;
#[cfg(feature = "serde")]
mod values;
#[cfg(feature = "serde")]
mod version_1;
#[cfg(feature = "live")]
mod withheld;

#[cfg(feature = "serde")]
pub use compact::{Compact, Saved};
pub use effects::FORMER_PARAMETERS;
#[cfg(feature = "serde")]
pub use handles::{SavedLoot, read_inputs, read_key, spelt, write_inputs, write_key};
pub use load::{LeftOut, LoadError, load};
#[cfg(feature = "live")]
pub use withheld::Withheld;

use crate::error::Cause;
use crate::modifier::Operation;
use crate::objects::{Contents, Piece, SlotHandle};
use crate::{Error, Text, Value};
use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// The format that this release writes.
pub const VERSION: u32 = 2;

/// Saving borrows the names that the rules hold.
type Name = Cow<'static, str>;

/// What a save must know of an input.
#[derive(Debug)]
pub struct Input {
    /// As it was declared.
    pub name: Text,
    /// The least and the greatest value, if either is a constant.
    pub range: Option<[f64; 2]>,
}

/// An input of generated code.
pub const fn input(name: &'static str, range: Option<[f64; 2]>) -> Input {
    Input { name: Text::from_static(name), range }
}

/// A former name.
#[derive(Debug)]
pub struct Alias {
    /// The scope or input that it belongs to. It is empty for a stat's own name.
    pub context: Text,
    /// What saves may hold.
    pub old: Text,
    /// What that is called now.
    pub present: Text,
}

/// An alias of generated code.
pub const fn alias(context: &'static str, old: &'static str, present: &'static str) -> Alias {
    Alias { context: Text::from_static(context), old: Text::from_static(old), present: Text::from_static(present) }
}

/// The inputs of a sheet, by their positions.
pub trait Inputs: Contents {
    /// Each of them.
    fn declared(&self) -> &[Input];

    /// The former names of stats, objects and rows.
    fn aliases(&self) -> &[Alias] {
        &[]
    }

    /// What tells these rules from any others.
    fn fingerprint(&self) -> u64;

    /// An input as it was set.
    fn input(&self, input: u32) -> Option<Value>;

    /// Sets an input without recomputing, unless `value` does not have its format.
    fn put_input(&mut self, input: u32, value: &Value) -> Option<()>;
}

macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
        $item
    )*};
}

/// A sheet as it is saved. `P` is the game's type for its own [`Piece`]s, if it has any.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Save<P = NoPieces> {
    /// It comes first, so a newer save is named as such before its shape confuses the reader.
    version: u32,
    sheet: Name,
    /// Pools follow the inputs, so that a save outlives one becoming the other.
    inputs: Vec<(Name, SavedValue)>,
    objects: Vec<SavedObject>,
    modifiers: Vec<SavedModifier>,
    pieces: Vec<SavedPiece<P>>,
    /// The id that the next piece gets, so that the id of one that has left is never given again.
    next_piece: u64,
}

/// A number that keeps all its bits, even through a reader of text that rounds long decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exact(pub(crate) f64);

saved! {
    /// The pieces of a game that has none of its own.
    pub enum NoPieces {}

    enum SavedValue {
        Number(Exact),
        Boolean(bool),
        Text(String),
        Dice(String),
        Pair(Exact, Exact),
    }

    struct SavedObject {
        scope: Name,
        name: Name,
        slot: Option<Name>,
        count: u32,
        ticks_left: Option<u32>,
        /// Whether its time owes nothing to a constant `DURATION`, and so is not cut to a new one.
        #[cfg_attr(feature = "serde", serde(default))]
        has_own_time: bool,
        /// Under `DECAY`, the ticks that each further stack lasts.
        #[cfg_attr(feature = "serde", serde(default))]
        period: Option<u32>,
        #[cfg_attr(feature = "serde", serde(default))]
        values: Vec<(Name, SavedValue)>,
    }

    struct SavedModifier {
        source: Name,
        stat: Name,
        operation: Operation,
        amount: Exact,
        priority: i32,
        #[cfg_attr(feature = "serde", serde(default, rename = "type"))]
        kind: Option<Name>,
    }

    struct SavedPiece<P> {
        slot: Name,
        count: u32,
        piece: P,
        #[cfg_attr(feature = "serde", serde(default))]
        id: u64,
    }
}

impl From<Value> for SavedValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(Exact(number)),
            Value::Boolean(boolean) => Self::Boolean(boolean),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Dice(dice) => Self::Dice(dice.to_string()),
            Value::Pair(pair) => Self::Pair(Exact(pair.x), Exact(pair.y)),
        }
    }
}

impl SavedValue {
    fn to_value(&self) -> Result<Value, String> {
        Ok(match *self {
            Self::Number(Exact(number)) => Value::Number(number),
            Self::Boolean(boolean) => Value::Boolean(boolean),
            Self::Text(ref text) => Value::Text(text.into()),
            Self::Dice(ref dice) => Value::Dice(dice.parse().map_err(|_| alloc::format!("{dice} is not dice"))?),
            Self::Pair(Exact(x), Exact(y)) => Value::Pair(crate::Pair { x, y }),
        })
    }
}

/// What a [`Save`] can hold as pieces: a [`Piece`], or [`NoPieces`]. Games must not implement it themselves.
pub trait Saveable: Clone + 'static {
    /// Puts `count` of this piece in a slot of values that are being loaded.
    #[doc(hidden)]
    fn restore<Values: Contents>(&self, values: &mut Values, id: u64, slot: u32, count: u32) -> Result<(), Error>;
}

impl Saveable for NoPieces {
    fn restore<Values: Contents>(&self, _: &mut Values, _: u64, _: u32, _: u32) -> Result<(), Error> {
        match *self {}
    }
}

impl<P: Piece> Saveable for P {
    fn restore<Values: Contents>(&self, values: &mut Values, id: u64, slot: u32, count: u32) -> Result<(), Error> {
        if !self.is_valid_slot(P::Slot::from_number(slot)) {
            return Err(Cause::PieceInWrongSlot.error(&[]));
        }
        let mut dirty = values.clean();
        let mut put =
            |count| crate::objects::put_piece(values, &mut dirty, id, alloc::sync::Arc::new(self.clone()), slot, count);
        // A piece with a modifier that is refused must leave none of its others behind.
        put(count).inspect_err(|_| _ = put(0))
    }
}
