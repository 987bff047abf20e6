//! A sheet's state by name, which outlives changes to the rules. Derived values are never saved.

#[cfg(feature = "live")]
mod carry;
mod load;
#[cfg(feature = "serde")]
mod values;

pub use load::{LeftOut, LoadError, load};

use crate::error::fault;
use crate::modifier::Operation;
use crate::objects::{Contents, Piece, SlotHandle};
use crate::sheet::State;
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

impl<Values: Inputs> State<Values> {
    /// The state of the sheet called `sheet`.
    ///
    /// # Errors
    /// If it holds a piece that is not a `P`, which would be lost.
    pub fn save<P: Saveable>(&self, sheet: &str) -> Result<Save<P>, Error> {
        let (values, view) = (&self.values, self.values.view());
        let label = |first: u32, index: u32| values.label(first + index).to_cow();
        let slot_name = |slot: u32| label(view.catalog.slots.start, slot);
        let inputs = (0..view.catalog.inputs.len() as u32)
            .filter_map(|input| Some((label(view.catalog.inputs.start, input), values.input(input)?.into())));

        let mut objects = Vec::new();
        for number in view.active() {
            let (object, traits) = (values.object(number), view.catalog.traits_of(number));
            let granted = (traits.slots == traits.slots_end).then(|| (None, view.own(number, &traits)));
            let installed = view.catalog.places(&traits).map(|(slot, cell)| (Some(slot_name(slot)), view.cells[cell]));
            objects.extend(granted.into_iter().chain(installed).filter(|&(_, count)| count > 0).map(
                |(slot, count)| SavedObject {
                    scope: object.parts().0.to_cow(),
                    name: object.parts().1.to_cow(),
                    slot,
                    count,
                    ticks_left: view.ticks_left(number),
                },
            ));
        }

        let loose = values
            .extras()
            .into_iter()
            .flat_map(|extras| &extras.modifiers)
            .filter(|modifier| modifier.piece.is_none());
        let modifiers = loose.map(|modifier| SavedModifier {
            source: modifier.source.to_cow(),
            stat: label(view.catalog.open.start, modifier.variable),
            operation: modifier.operation,
            amount: modifier.amount,
            priority: modifier.priority,
        });
        let pieces = self.held_pieces().iter().map(|held| {
            let site =
                "\n\nthe piece \t would be lost: save the sheet with `to_save::<P>()`, where every piece is a `P`";
            let piece = held
                .piece
                .downcast_ref::<P>()
                .ok_or_else(|| fault(ErrorKind::UnsavedPiece, site, &[held.name.clone().into()]))?;
            Ok(SavedPiece { slot: slot_name(held.slot), count: held.count, piece: piece.clone() })
        });
        Ok(Save {
            version: Version,
            sheet: Cow::Owned(sheet.into()),
            inputs: inputs.collect(),
            objects,
            modifiers: modifiers.collect(),
            pieces: pieces.collect::<Result<_, Error>>()?,
            violations: self.broken_limits().map(|limit| label(view.catalog.limits.start, limit as u32)).collect(),
        })
    }
}
