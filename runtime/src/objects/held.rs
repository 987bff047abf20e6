//! The game's own effects: each grant or kind of piece, with its count, timer and values.
//!
//! An object that can have only one effect, without values, keeps that in cells of its own. All others are in one list.

use super::catalog::{NONE, Parameter, Place, Traits, joined};
use super::{Contents, Stacking, View};
use core::cmp::Ordering;
use core::fmt::Debug;
use core::ops::Range;

/// The values of an effect: a word for each parameter of its scope, and then zeros.
pub trait Given: Copy + Debug + PartialEq + AsRef<[u64]> + AsMut<[u64]> + 'static {
    /// No values.
    const ZEROS: Self;
}

impl<const N: usize> Given for [u64; N] {
    const ZEROS: Self = [0; N];
}

/// One effect in a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held<Values> {
    pub(crate) object: u32,
    /// The slot of a piece. Under `DECAY`, the ticks that each further stack lasts. Otherwise 0.
    pub(crate) place: u32,
    /// Its stacks, or how many pieces are alike.
    pub(crate) count: u32,
    /// 0 if it has no timer.
    pub(crate) ticks: u32,
    pub(crate) values: Values,
}

impl<Values: Given> Default for Held<Values> {
    #[inline(always)]
    fn default() -> Self {
        Self { object: 0, place: 0, count: 0, ticks: 0, values: Values::ZEROS }
    }
}

impl<Values: Given> Held<Values> {
    /// It is less for an effect that ends sooner.
    #[inline(always)]
    pub(crate) fn end(&self) -> u32 {
        self.ticks.wrapping_sub(1)
    }

    /// Modifiers apply in this order, so it owes nothing to the order of grants, and time does not change it.
    #[inline(always)]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let values = || self.values.as_ref().iter().map(rank).cmp(other.values.as_ref().iter().map(rank));
        (self.object.cmp(&other.object).then_with(values))
            .then(self.place.cmp(&other.place))
            .then(self.end().cmp(&other.end()))
    }

    /// The same with another count, or `None` for 0.
    #[inline(always)]
    pub(crate) fn with_count(self, count: u32) -> Option<Self> {
        (count > 0).then_some(Self { count, ..self })
    }
}

/// Sorts the words of one parameter as their numbers would be, whether those are integers or floats.
#[inline(always)]
fn rank(&word: &u64) -> (i64, u64) {
    // A negative float is far below any integer, and its bits grow as it falls.
    let signed = word as i64;
    (if signed < i32::MIN.into() { signed ^ i64::MAX } else { signed }, word)
}

impl<'a, Values: Contents> View<'a, Values> {
    /// Where an object's effects are in the list, or would be.
    #[inline(always)]
    pub(super) fn run_of(self, object: u32) -> Range<usize> {
        /// Up to this many, looking at each is quicker than halving.
        const FEW: usize = 16;

        let is_before = |effect: &Held<Values::Given>| effect.object < object;
        let start = match self.effects.len() {
            ..=FEW => self.effects.iter().take_while(|effect| is_before(effect)).count(),
            _ => self.effects.partition_point(is_before),
        };
        start..start + self.effects[start..].iter().take_while(|effect| effect.object == object).count()
    }

    #[inline(always)]
    pub(crate) fn listed(self, object: u32) -> &'a [Held<Values::Given>] {
        &self.effects[self.run_of(object)]
    }

    /// How many stacks, effects or pieces of an object the game itself has added.
    #[inline(always)]
    pub(crate) fn own(self, object: u32, traits: &Traits) -> u32 {
        match (traits.own_cell, traits.choice_cell) {
            _ if traits.is_listed() => self.listed(object).iter().map(|effect| effect.count).sum(),
            (NONE, NONE) => self.has(object).into(),
            (NONE, choice) => (self.object_in(choice) == Some(object)).into(),
            (own, _) => self.cell(own),
        }
    }

    /// The effect of an object that is no item, or one of them.
    #[inline(always)]
    pub(crate) fn grant_of(self, object: u32, traits: &Traits) -> Option<Held<Values::Given>> {
        // Without a cell for it, a timer of the game's choosing is in the list.
        if let Some(&listed) = self.listed(object).first() {
            return Some(listed);
        }
        let count = if traits.is_listed() { 0 } else { self.own(object, traits) };
        Held { object, ticks: self.cell(traits.timer_cell), ..Held::default() }.with_count(count)
    }

    /// The pieces of an item that have these values, in one place.
    #[inline(always)]
    pub(crate) fn pieces_like(
        self,
        item: u32,
        traits: &Traits,
        place: Place,
        values: Values::Given,
    ) -> Held<Values::Given> {
        let count = if traits.is_listed() {
            let is_alike = |effect: &&Held<Values::Given>| effect.place == place.slot && effect.values == values;
            self.listed(item).iter().find(is_alike).map_or(0, |effect| effect.count)
        } else {
            self.cells[place.cell]
        };
        Held { object: item, place: place.slot, count, ticks: 0, values }
    }

    /// All effects of an object.
    #[inline]
    pub(crate) fn effects_of(self, object: u32) -> impl Iterator<Item = Held<Values::Given>> + Clone + use<'a, Values> {
        let traits = self.catalog.traits_of(object);
        let has_cells = !traits.is_listed();
        let listed = if has_cells { &[] } else { self.listed(object) };
        let granted = (has_cells && !traits.is_item()).then(|| self.grant_of(object, &traits)).flatten();
        let places = self.catalog.places(&traits).filter(move |_| has_cells);
        let installed = places.map(move |place| self.pieces_like(object, &traits, place, Given::ZEROS));
        listed.iter().copied().chain(granted).chain(installed.filter(|pieces| pieces.count > 0))
    }

    /// The objects that act or have an effect, in order.
    #[inline]
    pub(crate) fn present(self) -> impl Iterator<Item = u32> + Clone + use<'a, Values> {
        let mut active = self.active().peekable();
        let mut listed = self.effects;
        core::iter::from_fn(move || {
            let next = active.peek().copied().into_iter().chain(listed.first().map(|effect| effect.object)).min()?;
            active.next_if_eq(&next);
            listed = &listed[listed.iter().take_while(|effect| effect.object == next).count()..];
            Some(next)
        })
    }

    /// All of the game's effects, in the order of their objects.
    #[inline]
    pub(crate) fn all_effects(self) -> impl Iterator<Item = Held<Values::Given>> + Clone + use<'a, Values> {
        self.present().flat_map(move |object| self.effects_of(object))
    }

    /// How many ticks are left until the game's last timed effect of an object runs out.
    #[inline]
    pub fn ticks_left(self, object: u32) -> Option<u32> {
        let listed = self.listed(object).iter().map(|effect| effect.ticks).max();
        listed.or(Some(self.cell(self.catalog.traits_of(object).timer_cell))).filter(|&ticks| ticks > 0)
    }

    /// The values that an object has where nobody gives any.
    #[inline(always)]
    pub(crate) fn defaults(self, traits: &Traits) -> Values::Given {
        let mut values = Values::Given::ZEROS;
        for (value, parameter) in values.as_mut().iter_mut().zip(self.catalog.parameters_of(traits)) {
            let Parameter { low, high, .. } = Parameter::read(self.catalog, parameter);
            *value = joined(low, high);
        }
        values
    }

    /// The values and the stacks with which the modifiers of an object that has parameters apply, once for each effect.
    ///
    /// A `GRANT` has the defaults, unless it is a stack of the game's effect.
    #[inline(always)]
    pub fn each(self, object: u32) -> impl Iterator<Item = (Values::Given, u32)> + use<'a, Values> {
        let traits = self.catalog.traits_of(object);
        let mut listed = self.listed(object).iter();
        let mut granted = self.cell(traits.grantors_cell);
        let mut room = if traits.is_swayed != 0 && self.blocker(&traits).is_some() { 0 } else { traits.most };
        core::iter::from_fn(move || {
            let (values, count) = match listed.next() {
                Some(effect) if traits.stacking() == Stacking::Separate => (effect.values, effect.count),
                Some(effect) => (effect.values, effect.count.saturating_add(core::mem::take(&mut granted))),
                None if granted > 0 => (self.defaults(&traits), core::mem::take(&mut granted)),
                None => return None,
            };
            let stacks = count.min(room);
            room -= stacks;
            (stacks > 0).then_some((values, stacks))
        })
    }
}
