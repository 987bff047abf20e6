//! Everything that can go wrong, each with its kind and its wording. No other file has the English of an error.

use super::ErrorKind;
use crate::functions::text;

macro_rules! causes {
    ($($cause:ident: $kind:ident $wording:literal;)*) => {
        /// What exactly went wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Cause {
            $(#[doc = $wording] $cause),*
        }

        impl Cause {
            /// The sort of error that it is to a game.
            pub fn kind(self) -> ErrorKind {
                match self { $(Self::$cause => ErrorKind::$kind),* }
            }

            /// With the holes that [`write_message`](super::write_message) fills.
            pub(super) fn wording(self) -> &'static str {
                match self { $(Self::$cause => $wording),* }
            }
        }
    };
}

causes! {
    // Numbers
    DivisionByZero: DivisionByZero "{operation} is a division by zero";
    NoFiniteResult: NotFinite "{operation} has no finite result";
    InputNotFinite: NotFinite "an input must be finite, but is {}";
    ParameterNotFinite: NotFinite "`{name}` must be finite, but is {}";
    BelowMinimum: OutOfRange "{} is below the minimum of {}";
    AboveMaximum: OutOfRange "{} is above the maximum of {}";
    OutsideRange: OutOfRange "{} is outside the range {}..{}";
    NotAnInteger: OutOfRange "{} does not fit an INTEGER";
    NegativeStep: OutOfRange "the positive number {} cannot be rounded to the negative step {}";
    NothingBetween: OutOfRange "there is no whole number from {} to {}";
    StatisticTooLarge: OutOfRange "these numbers are too large for this statistic";
    ImpossibleDice: OutOfRange "the dice {} take a whole number that keeps their rolls within 32 bits, and unlike dice within 64, not {}";
    NoSuchDice: OutOfRange "there is no roll of {} dice with {} sides: it has 0 to 10000 dice, with 1 to 10000 sides";
    DiceSumTooLarge: OutOfRange "{} and {} are too much for one roll: it has at most 10000 dice, and unlike ones must fit 64 bits, as four kinds up to d20 do with 28 of each and a bonus up to 2047";
    BadDiceRepeat: OutOfRange "{} cannot be taken {} times: a roll has 0 to 10000 dice, and unlike ones must fit 64 bits, as four kinds up to d20 do with 28 of each and a bonus up to 2047";

    // Choices
    NoCondition: NoMatch "no condition of `ifs` holds";
    NoCase: NoMatch "no case of `switch` is {}";
    NotAvailable: NoMatch "`na()` was reached";
    NoChoice: NoMatch "`choose` has {name} values, and none at position {}";

    // Text
    TextTooLong: OutOfRange "the text is longer than 65536 bytes";
    NegativeCount: OutOfRange "{operation} has a negative count, or else the text is longer than 65536 bytes";
    BadPart: OutOfRange "mid({}, {}, {}) has a start below 1 or a negative count, or else the text is longer than 65536 bytes";
    BadReplacement: OutOfRange "replace({}, {}, {}, …) has a start below 1 or a negative count, or else the text is longer than 65536 bytes";
    BadOccurrence: OutOfRange "substitute({}, {}, {}, …) asks for an occurrence below 1, or else the text is longer than 65536 bytes";
    BadPicture: OutOfRange "text({}, {}) has a picture that is not understood, or else the text is longer than 65536 bytes";
    NotANumber: OutOfRange "{} is not a number";
    NoFirstCharacter: OutOfRange "{} has no first character";
    NoSuchCharacter: OutOfRange "no character has the code {}";
    TextNotFound: OutOfRange "{} is not found in {} from position {}";
    PatternNotFound: OutOfRange "{} is not found in {} from position {}, or has over 255 characters";

    // Lists and whole columns
    NoMember: OutOfRange "`{name}` has no member at position {}, since it has {}";
    EmptyMember: EmptyCell "`{name}` is empty at position {}";
    TooFewNumbers: OutOfRange "this needs at least {name}, but has {}";
    NotInColumn: MissingRow "`{name}` has nothing that matches {}";

    // Tables
    MissingRow: MissingRow "the table `{name}` has no row with {key}";
    NoRowAtMost: MissingRow "the table `{name}` has no row with {key at most}";
    EmptyCell: EmptyCell "the table `{name}` has no `{name}` in the row with {key}";
    UnreadableTable: UnknownName "{} is not a table that this lookup can read";
    UnreadableColumn: UnknownName "{} is not a column that this lookup can read";
    BadCriterion: OutOfRange "the criterion {} cannot test `{name}.{name}`, which is {name}";

    // Stats by name, and the game's own fields
    UnknownStat: UnknownName "no stat is called {}";
    NotAnInput: NotAnInput "{} is calculated, so it cannot be set";
    WrongFormat: WrongFormat "{} is not {name}";
    ResultMisfit: OutOfRange "{} does not fit the field `{name}: {name}`";
    FieldMisfit: OutOfRange "the field `{name}` is {}, which {name} cannot hold exactly";

    // Objects, limits and slots
    UnknownScope: UnknownName "the sheet has no scope called {}";
    UnknownObject: UnknownName "the scope {} has no object called {}";
    Requirement: Requirement "it requires `{name}`";
    LimitBroken: Limit "the limit `{name}` is broken";
    LimitExceeded: Limit "the limit `{name}` is broken by {}";
    SlotTooSmall: NoRoom "the slot `{name}` is too small for its contents by {}";
    SlotFull: NoRoom "there is no room for {} more of {} in the slot {}";
    SlotsFull: NoRoom "there is no room for {} more of {} in the slot {} or its alternatives";
    WrongSlot: WrongSlot "{} does not go in the slot {}";
    NotAnItem: WrongSlot "{} has no slots, so it is granted and not installed";
    IsAnItem: WrongSlot "{} goes in a slot, so it is installed and not granted";

    // Pools, effects and conditions
    NotAPool: UnknownName "no pool is called {}";
    AmountNotFinite: NotFinite "an amount of {} must be finite, but is {}";
    NegativeCost: OutOfRange "a negative amount of {} cannot be spent, such as {}";
    NotEnough: NotEnough "{} has {} to spend, and not {}";
    UnknownParameter: UnknownName "{} has no parameter called {}";
    ParameterMisfit: WrongFormat "the parameter {} cannot be {}";
    ValueNotFinite: NotFinite "the parameter {} must be finite, but is {}";
    ValueOutOfRange: OutOfRange "{} is outside the range of the parameter {}";
    TimedItem: WrongSlot "{} is an item, which stays until it is uninstalled";
    NoRoomForEffect: NoRoom "the rules foresee no timer for {}, so one needs the `alloc` feature";
    Immune: Immune "{} is refused while {} acts";
    NoneActs: NoMatch "no object of `{name}` acts";

    // The game's own modifiers and pieces
    NotOpen: NotOpen "{} is not a stat marked `OPEN:YES`";
    ModifierDividesByZero: DivisionByZero "the modifier of {} divides {} by zero";
    ModifierNotFinite: NotFinite "the modifier of {} on {} must be finite, but is {}";
    ModifiersOverflow: NotFinite "its run-time modifiers give {} no finite result";
    NoRoomForPiece: NoRoom "there is no room for {}";
    PieceDeclined: Declined "{} declined to be installed";
    UnknownPiece: UnknownName "the sheet holds no such piece of that type";
    UnsavedPiece: UnsavedPiece "the piece {} would be lost: save the sheet with `to_save::<P>()`, where every piece is a `P`";
    PieceInWrongSlot: WrongSlot "it does not go in that slot";

    // Random lists
    MissingArgument: UnknownName "the list {} needs a value for {}";
    WrongArgument: WrongFormat "`{name}` must be {name}, but is {}";
    EmptyRange: OutOfRange "the range {}..{} is empty";
    NegativeRolls: OutOfRange "{} can be fewer than 0 rolls";
    TooManyRolls: OutOfRange "{} more rolls are too many for one roll of a list";
    RandomOdds: NoExactOdds "the list {} has no exact odds: a formula that decides what drops is random";
    OddsTooFine: NoExactOdds "the odds of the list {} need more than 128 bits: `rules odds` shows them";
    UniqueOddsTooLarge: NoExactOdds "the list {} has too many ways to pick under `unique` for exact odds: 2 picks can be among 499 different weights, 3 among 59, 4 among 23 and 6 among 9; `rules roll` samples any list";
    TooManyRoutes: NoExactOdds "the list {} gives its nested lists too many different values for exact odds, which read at most 1000000 of their lines; `rules roll` samples any list";
    OddsNeedAlloc: NoExactOdds "the odds of the list {} need the `alloc` feature";

    // Rules that are read at run time
    ObjectReloaded: Reload "the sheet's rules lack that object: a reload removed it, or the sheet needs a `refresh()`";
    RowReloaded: Reload "these rules lack that row of {}: a reload removed it, or the sheet needs a `refresh()`";
    ListReloaded: Reload "a reload has removed the list {}";
    SheetKeepsRules: Reload "the sheet keeps its old rules: {name}";
    UnknownSheet: UnknownName "no sheet is called {}";
    UnknownFunction: UnknownName "no exported function is called {}";
    WrongArguments: WrongFormat "the arguments do not suit {}";
    NeedsGenerator: WrongFormat "{} needs a generator";
    OtherSheet: WrongFormat "the formula is for another sheet";
    RowWithoutValue: WrongFormat "a row with a key of several columns has no value: name one of its columns";
    Unforeseen: NotFinite "an operation that cannot fail has failed";
}

const _: () = assert!(text::LIMIT == 65_536 && text::PATTERN_LIMIT == 255, "the wordings state these");
const _: () = assert!(crate::Dice::LIMIT == 10_000, "the wordings state this");
