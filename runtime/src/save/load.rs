//! A save → a sheet, under rules that may have changed since.

use super::names::{self, NameIndex};
use super::{Inputs, Save, Saveable, SavedModifier, SavedPiece, SavedValue};
use crate::number::{self, Digits};
use crate::objects::catalog::Pool;
use crate::objects::{Contents, Edit, MOST_PIECES, Modifier, find_pool, insert_modifier};
use crate::sheet::State;
use crate::{Error, Text, Value, case};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::{self, Display, Formatter};

/// A part of a save that the present rules have no place for, or only for less of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The input, `SCOPE:Name`, modifier's source or piece's slot, as it was saved.
    pub name: String,
    /// Why it was left out, or what became of it.
    pub reason: String,
    /// Whether it was only fitted to the present rules, as a timer is to a shorter `DURATION`.
    pub is_fitted: bool,
}

impl Display for LeftOut {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.reason)
    }
}

/// Why a save gives no sheet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadError {
    /// It is a save of the sheet with this name.
    OtherSheet(String),
    /// A lenient load would leave these parts out.
    LeftOut(Vec<LeftOut>),
    /// An input is outside a constant range, or a rule faults.
    Refused(Error),
}

impl Display for LoadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherSheet(sheet) => write!(f, "this is a save of another sheet, {sheet}"),
            Self::LeftOut(parts) => {
                write!(
                    f,
                    "the rules have no place for {}",
                    parts.iter().map(LeftOut::to_string).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Refused(error) => write!(f, "the rules refuse this save: {error}"),
        }
    }
}

impl core::error::Error for LoadError {}

pub(super) const NO_SUCH_INPUT: &str = "there is no such input";

/// Whether a part has a place, and how it was changed to fit there if it was.
pub(super) type Placed = Result<Option<String>, String>;

/// Fills the blank values of `state` from `save`. It works in place, because a large sheet fits few times on a stack.
///
/// A lenient load leaves out what has no place, and brings inputs into their ranges. It gives all that it changed.
pub fn load<Values: Inputs, P: Saveable>(
    state: &mut State<Values>,
    sheet: &str,
    save: &Save<P>,
    is_lenient: bool,
) -> Result<Vec<LeftOut>, LoadError> {
    if !case::same_name(&save.sheet, sheet) {
        return Err(LoadError::OtherSheet(save.sheet.to_string()));
    }
    let mut changes = place(&mut state.values, save, Purpose::Load);
    if is_lenient {
        changes.extend(bring_into_range(&mut state.values));
    } else if changes.iter().any(|part| !part.is_fitted) {
        changes.retain(|part| !part.is_fitted);
        return Err(LoadError::LeftOut(changes));
    }
    let before = is_lenient.then(|| Unsettled::of(&state.values));
    compute(state).map_err(LoadError::Refused)?;
    changes.extend(before.into_iter().flat_map(|before| before.changes(&state.values)));
    Ok(changes)
}

/// Works out all values, whatever the limits say.
pub(super) fn compute<Values: Inputs>(state: &mut State<Values>) -> Result<(), Error> {
    let all = state.all_steps();
    state.force(all.as_ref(), |_| {})
}

/// What working out the stats can still change: pools are brought into their ranges, and immunity ends effects.
struct Unsettled {
    levels: Vec<f64>,
    objects: Vec<u32>,
}

impl Unsettled {
    fn of(values: &impl Contents) -> Self {
        let view = values.view();
        let levels = (0..view.catalog.pool_count()).map(|pool| view.level(pool)).collect();
        Self { levels, objects: view.effects.iter().map(|effect| effect.object).collect() }
    }

    fn changes(self, values: &impl Contents) -> Vec<LeftOut> {
        let view = values.view();
        let pools = Pool::all(view.catalog).zip(self.levels).zip(0..).filter_map(|((pool, saved), number)| {
            // A pool that was not saved starts above any range.
            let is_cut = saved != view.level(number) && saved != f64::MAX;
            is_cut.then(|| out_of_range(values.label(pool.name).to_string(), saved, view.level(number)))
        });
        let ended = self
            .objects
            .into_iter()
            .filter(|&object| view.listed(object).is_empty())
            .map(|object| ended_by_immunity(values, object));
        pools.chain(ended).collect()
    }
}

fn ended_by_immunity(values: &impl Contents, object: u32) -> LeftOut {
    let object = values.object(object);
    let reason = "the sheet is now immune to it, so it ended".into();
    LeftOut { name: format!("{}:{object}", object.scope()), reason, is_fitted: true }
}

fn out_of_range(name: String, saved: f64, nearest: f64) -> LeftOut {
    let reason = format!("{} is outside its range, and became {}", Digits(saved), Digits(nearest));
    LeftOut { name, reason, is_fitted: true }
}

/// Puts in blank `values` each part of `save` that has a place there, and lists those that did not stay as they were.
pub(super) fn place<Values: Inputs, P: Saveable>(
    values: &mut Values,
    save: &Save<P>,
    purpose: Purpose,
) -> Vec<LeftOut> {
    let mut loader = Loader::new(values, purpose);
    let mut changes = Vec::new();
    let mut note = |name: &dyn Display, placed: Placed| {
        let is_fitted = placed.is_ok();
        changes.extend(placed.unwrap_or_else(Some).map(|reason| LeftOut { name: name.to_string(), reason, is_fitted }));
    };
    for ((name, value), position) in save.inputs.iter().zip(0..) {
        note(name, loader.input(name, value, position));
    }
    for object in &save.objects {
        note(&format_args!("{}:{}", object.scope, object.name), loader.object(object));
    }
    for modifier in &save.modifiers {
        note(&modifier.source, loader.modifier(modifier));
    }
    for piece in &save.pieces {
        note(&format_args!("a piece in {}", piece.slot), loader.piece(piece));
    }
    changes.extend(loader.ended.iter().map(|&object| ended_by_immunity(loader.values, object)));
    if let Some(additions) = loader.values.additions_mut() {
        additions.next_piece = additions.next_piece.max(save.next_piece.min(MOST_IDS));
    }
    changes
}

/// More than any game gives out, with room to count on.
const MOST_IDS: u64 = u64::MAX / 2;

fn bring_into_range<Values: Inputs>(values: &mut Values) -> Vec<LeftOut> {
    let count = values.declared().len() as u32;
    let bring = |input: u32| {
        let [least, greatest] = values.declared()[input as usize].range?;
        let saved =
            values.input(input)?.as_number().filter(|&saved| number::within(saved, least, greatest).is_none())?;
        let nearest = saved.max(least).min(greatest);
        values.put_input(input, &nearest.into())?;
        Some(out_of_range(values.declared()[input as usize].name.to_string(), saved, nearest))
    };
    (0..count).filter_map(bring).collect()
}

pub(super) fn check(holds: bool, reason: impl Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(reason.to_string()) }
}

/// Why a save is being loaded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Load,
    /// To carry a sheet into reloaded rules, which may be half written.
    Reload,
}

pub(super) struct Loader<'v, Values> {
    pub(super) values: &'v mut Values,
    pub(super) purpose: Purpose,
    /// The objects whose effects a later one has ended, by being immune to them.
    pub(super) ended: Vec<u32>,
    names: NameIndex,
    inputs_seen: Vec<bool>,
}

impl<'v, Values: Inputs> Loader<'v, Values> {
    pub(super) fn new(values: &'v mut Values, purpose: Purpose) -> Self {
        let inputs_seen = vec![false; values.declared().len()];
        Self { values, purpose, ended: Vec::new(), names: NameIndex::default(), inputs_seen }
    }

    pub(super) fn renamed(&self, context: &str, old: &str) -> Option<Text> {
        self.names.renamed(self.values, context, old)
    }

    pub(super) fn slot(&self, name: &str) -> Result<u32, String> {
        let slots = self.values.view().catalog.slots.clone();
        names::position(self.values, slots, name).ok_or_else(|| format!("there is no slot called {name}"))
    }

    pub(super) fn input(&mut self, name: &str, saved: &SavedValue, position: u32) -> Placed {
        let value = saved.to_value()?;
        let Some(input) = self.names.input(self.values, name, position) else {
            let pool = find_pool(self.values, name).or_else(|| find_pool(self.values, &self.renamed("", name)?));
            return self.pool(pool.ok_or(NO_SUCH_INPUT)?, &value);
        };
        check(!core::mem::replace(&mut self.inputs_seen[input as usize], true), "it is saved twice")?;
        let placed = self.values.put_input(input, &value).or_else(|| {
            let name = self.values.declared()[input as usize].name.clone();
            let row = self.renamed(&name, value.as_text()?)?;
            self.values.put_input(input, &Value::Text(row))
        });
        placed.map(|()| None).ok_or_else(|| format!("it cannot be {value}"))
    }

    pub(super) fn pool(&mut self, pool: u32, value: &Value) -> Placed {
        let level =
            value.as_number().filter(|level| level.is_finite()).ok_or_else(|| format!("it cannot be {value}"))?;
        let mut dirty = self.values.clean();
        Edit::new(self.values, &mut dirty).set_level(pool, level);
        Ok(None)
    }

    pub(super) fn modifier(&mut self, saved: &SavedModifier) -> Placed {
        let stat = self.renamed("", &saved.stat).unwrap_or_else(|| Text::from(&*saved.stat));
        let mut modifier = Modifier::new(stat, saved.operation, saved.amount.0).with_priority(saved.priority);
        modifier.kind = saved.kind.as_deref().map(Text::from);
        let mut dirty = self.values.clean();
        let inserted = insert_modifier(self.values, &mut dirty, Text::from(&*saved.source), &modifier, 1, None);
        inserted.map(|()| None).map_err(|error| error.to_string())
    }

    fn piece<P: Saveable>(&mut self, saved: &SavedPiece<P>) -> Placed {
        let slot = self.slot(&saved.slot)?;
        check((1..=MOST_PIECES).contains(&saved.count), "its count is impossible")?;
        let next_id = self.values.additions().map_or(0, |additions| additions.next_piece);
        check((next_id..MOST_IDS).contains(&saved.id), "its id is impossible")?;
        saved.piece.restore(self.values, saved.id, slot, saved.count).map(|()| None).map_err(|error| error.to_string())
    }
}
