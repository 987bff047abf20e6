//! A sheet's state by name, which outlives changes to the rules. Derived values are never saved.

#[cfg(feature = "live")]
mod carry;
mod load;
mod store;
#[cfg(feature = "serde")]
mod values;

pub use load::{LeftOut, LoadError, load};

use crate::error::fault;
use crate::modifier::Operation;
use crate::objects::{Contents, Piece, SlotHandle};
use crate::{Error, ErrorKind, Value};
use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// The format that this release writes.
pub const VERSION: u32 = 1;

/// Saving borrows the names that the rules hold.
type Name = Cow<'static, str>;

/// The inputs of a sheet, numbered as the catalogue names them.
pub trait Inputs: Contents {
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

saved! {
    /// A sheet as it is saved. `P` is the game's type for its own [`Piece`]s, if it has any.
    pub struct Save<P = NoPieces> {
        version: Version,
        sheet: Name,
        inputs: Vec<(Name, SavedValue)>,
        objects: Vec<SavedObject>,
        modifiers: Vec<SavedModifier>,
        pieces: Vec<SavedPiece<P>>,
        /// The limits that were already broken, which loading must then accept.
        violations: Vec<Name>,
    }

    /// The pieces of a game that has none of its own.
    pub enum NoPieces {}

    enum SavedValue {
        Number(f64),
        Boolean(bool),
        Text(String),
        Dice(String),
        Pair(f64, f64),
    }

    struct SavedObject {
        scope: Name,
        name: Name,
        slot: Option<Name>,
        count: u32,
        ticks_left: Option<u32>,
    }

    struct SavedModifier {
        source: Name,
        stat: Name,
        operation: Operation,
        amount: f64,
        priority: i32,
    }

    struct SavedPiece<P> {
        slot: Name,
        count: u32,
        piece: P,
    }
}

/// It comes first and checks itself, so a newer save is named as such before its shape confuses the reader.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "u32"))]
#[cfg_attr(feature = "serde", serde(into = "u32"))]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal =
            || alloc::format!("this save has format version {version}, but this release reads version {VERSION}");
        if version == VERSION { Ok(Self) } else { Err(refusal()) }
    }
}

impl From<Value> for SavedValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Boolean(boolean) => Self::Boolean(boolean),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Dice(dice) => Self::Dice(dice.to_string()),
            Value::Pair(pair) => Self::Pair(pair.x, pair.y),
        }
    }
}

/// What a [`Save`] can hold as pieces: a [`Piece`], or [`NoPieces`]. Games must not implement it themselves.
pub trait Saveable: Clone + 'static {
    /// Puts `count` of this piece in a slot of values that are being loaded.
    #[doc(hidden)]
    fn restore<Values: Contents>(&self, values: &mut Values, slot: u32, count: u32) -> Result<(), Error>;
}

impl Saveable for NoPieces {
    fn restore<Values: Contents>(&self, _: &mut Values, _: u32, _: u32) -> Result<(), Error> {
        match *self {}
    }
}

impl<P: Piece> Saveable for P {
    fn restore<Values: Contents>(&self, values: &mut Values, slot: u32, count: u32) -> Result<(), Error> {
        if !self.is_valid_slot(P::Slot::from_number(slot)) {
            return Err(fault(ErrorKind::WrongSlot, "\n\nit does not go in that slot", &[]));
        }
        let (id, mut dirty) = (values.extras().map_or(0, |extras| extras.next_piece), values.clean());
        crate::objects::put_piece(values, &mut dirty, id, self, slot, count)
    }
}
