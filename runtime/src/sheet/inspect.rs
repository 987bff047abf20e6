//! What the runtime reads of a sheet to show it, whether it is generated or interpreted.

use super::{Sheet, State};
use crate::objects::{Breakdowns, Contents};
use crate::{Error, Text, Value};

/// A sheet's stats by their positions, and what breakdowns and descriptions are made of.
pub trait Inspect: Contents {
    /// What `explain` replays.
    fn breakdowns(&self) -> &Breakdowns<Self::Bytes>;

    /// How many stats there are. The positions after theirs are those of the locals that modifiers aim at.
    fn stat_count(&self) -> usize;

    /// The position of the stat called `name`.
    fn stat_position(&self, name: &str) -> Option<usize>;

    /// The name of a stat, as it was declared.
    fn stat_name(&self, position: usize) -> Text;

    /// The value of a stat.
    fn stat_value(&self, position: usize) -> Value;

    /// A local of an object, if that acts.
    fn local_value(&self, object: u32, local: &str) -> Option<Value>;

    /// Hands each amount of a breakdown that comes from a formula to `note`, with the position of its line.
    fn note_amounts(&self, position: usize, note: &mut impl FnMut(u32, Value)) -> Option<()>;

    /// An object's `EXPLANATION` in a language. The original has the language `""`.
    fn explanation(&self, object: u32, language: &str) -> Option<Text>;

    /// Hands the value of each hole in that to `note`, with its position, for an effect with these values.
    fn note_holes(&self, object: u32, given: &Self::Given, note: &mut impl FnMut(u32, Value)) -> Result<(), Error>;
}

/// A sheet of the game's, native or live.
pub trait Stateful: Sheet + Clone {
    /// Its inputs, its stats and what it holds.
    type Values: Inspect;

    #[doc(hidden)]
    fn __state(&self) -> &State<Self::Values>;

    #[doc(hidden)]
    fn __state_mut(&mut self) -> &mut State<Self::Values>;
}
