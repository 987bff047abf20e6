//! A save → a sheet, under rules that may have changed since.

use super::names::{self, NameIndex};
use super::{Exact, Inputs, Save, Saveable, SavedModifier, SavedObject, SavedPiece, SavedValue};
use crate::number::{self, Digits};
use crate::objects::catalog::{NONE, Traits};
use crate::objects::{Claim, Edit, MOST_PIECES, Modifier, change_count, insert_modifier};
use crate::sheet::State;
use crate::{Error, Pair, Text, Value, case};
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
type Placed = Result<Option<String>, String>;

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
    let mut changes = place(&mut state.values, save);
    if is_lenient {
        changes.extend(bring_into_range(&mut state.values));
    } else if changes.iter().any(|part| !part.is_fitted) {
        changes.retain(|part| !part.is_fitted);
        return Err(LoadError::LeftOut(changes));
    }
    compute(state).map_err(LoadError::Refused)?;
    Ok(changes)
}

/// Works out all values, whatever the limits say.
pub(super) fn compute<Values: Inputs>(state: &mut State<Values>) -> Result<(), Error> {
    let mut all = state.values.clean();
    all.as_mut().fill(u64::MAX);
    state.recompute(all.as_ref())
}

/// Puts in blank `values` each part of `save` that has a place there, and lists those that did not stay as they were.
pub(super) fn place<Values: Inputs, P: Saveable>(values: &mut Values, save: &Save<P>) -> Vec<LeftOut> {
    let inputs_seen = vec![false; values.declared().len()];
    let mut loader = Loader { values, names: NameIndex::default(), inputs_seen };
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
        let name = values.declared()[input as usize].name.to_string();
        let reason = format!("{} is outside its range, and became {}", Digits(saved), Digits(nearest));
        Some(LeftOut { name, reason, is_fitted: true })
    };
    (0..count).filter_map(bring).collect()
}

fn check(holds: bool, reason: impl Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(reason.to_string()) }
}

/// A grant cut down to an object's `STACKS` and `DURATION`. One that was timed ends if the object no longer has a timer.
pub(super) fn fitted(object: u32, count: u32, ticks_left: Option<u32>, traits: &Traits) -> Claim {
    let ticks = ticks_left.map_or(traits.duration, |left| left.min(traits.duration));
    if count == 0 || ticks_left.is_some() && ticks == 0 {
        return Claim::none(object);
    }
    Claim { object, count: count.min(traits.most), ticks }
}

/// How a `claim` differs from the grant that was `saved`.
fn difference(saved: &SavedObject, claim: Claim) -> Option<String> {
    let stacks = (claim.count < saved.count).then(|| format!("its {} stacks became {}", saved.count, claim.count));
    let timer = match saved.ticks_left {
        Some(_) if claim.count == 0 => return Some("it no longer has a duration, so it ended".into()),
        Some(left) => (claim.ticks < left).then(|| format!("its {left} ticks left became {}", claim.ticks)),
        None => (claim.ticks > 0).then(|| format!("it now ends, in {} ticks", claim.ticks)),
    };
    stacks.into_iter().chain(timer).reduce(|stacks, timer| format!("{stacks}, and {timer}"))
}

struct Loader<'v, Values> {
    values: &'v mut Values,
    names: NameIndex,
    inputs_seen: Vec<bool>,
}

impl<Values: Inputs> Loader<'_, Values> {
    fn renamed(&self, context: &str, old: &str) -> Option<Text> {
        self.names.renamed(self.values, context, old)
    }

    fn slot(&self, name: &str) -> Result<u32, String> {
        let slots = self.values.view().catalog.slots.clone();
        names::position(self.values, slots, name).ok_or_else(|| format!("there is no slot called {name}"))
    }

    fn input(&mut self, name: &str, saved: &SavedValue, position: u32) -> Placed {
        let input = self.names.input(self.values, name, position).ok_or(NO_SUCH_INPUT)?;
        check(!core::mem::replace(&mut self.inputs_seen[input as usize], true), "it is saved twice")?;
        let value = match *saved {
            SavedValue::Number(Exact(number)) => Value::Number(number),
            SavedValue::Boolean(boolean) => Value::Boolean(boolean),
            SavedValue::Text(ref text) => Value::Text(text.into()),
            SavedValue::Dice(ref dice) => Value::Dice(dice.parse().map_err(|_| format!("{dice} is not dice"))?),
            SavedValue::Pair(Exact(x), Exact(y)) => Value::Pair(Pair { x, y }),
        };
        let placed = self.values.put_input(input, &value).or_else(|| {
            let name = self.values.declared()[input as usize].name.clone();
            let row = self.renamed(&name, value.as_text()?)?;
            self.values.put_input(input, &Value::Text(row))
        });
        placed.map(|()| None).ok_or_else(|| format!("it cannot be {value}"))
    }

    fn object(&mut self, saved: &SavedObject) -> Placed {
        let SavedObject { scope, name, .. } = saved;
        let object = self.values.find(scope, name).or_else(|| self.values.find(scope, &self.renamed(scope, name)?));
        let object = object.ok_or("there is no such object")?;
        check(saved.count > 0, "a sheet cannot hold 0 of it")?;
        match &saved.slot {
            Some(slot) => self.item(object, self.slot(slot)?, saved.count),
            None => self.grant(object, saved),
        }
    }

    fn item(&mut self, item: u32, slot: u32, count: u32) -> Placed {
        let view = self.values.view();
        let traits = view.catalog.traits_of(item);
        check(view.catalog.places(&traits).any(|place| place.slot == slot), "it does not go in that slot")?;
        let total = count.saturating_add(view.own(item, &traits));
        check(total <= traits.most, format_args!("a sheet cannot hold {total} of it"))?;
        let positions = view.taken(slot) + i64::from(count) * i64::from(traits.size);
        check(positions <= u32::MAX.into(), "its slot cannot hold so many")?;
        let mut dirty = self.values.clean();
        change_count(&mut Edit::new(self.values, &mut dirty), item, slot, count.into());
        Ok(None)
    }

    fn grant(&mut self, object: u32, saved: &SavedObject) -> Placed {
        let view = self.values.view();
        let traits = view.catalog.traits_of(object);
        check(!traits.is_item(), "it now goes in a slot")?;
        check(view.own(object, &traits) == 0, "it is saved twice")?;
        check(
            traits.choice_cell == NONE || view.object_in(traits.choice_cell).is_none(),
            "its scope allows only one object",
        )?;
        check(saved.ticks_left != Some(0), "it cannot have 0 ticks left")?;
        let claim = fitted(object, saved.count, saved.ticks_left, &traits);
        let mut dirty = self.values.clean();
        Edit::new(self.values, &mut dirty).claim(claim);
        Ok(difference(saved, claim))
    }

    fn modifier(&mut self, saved: &SavedModifier) -> Placed {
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
