//! A save → a sheet, under rules that may have changed since.

use super::{Inputs, Save, Saveable, SavedModifier, SavedObject, SavedValue};
use crate::objects::catalog::NONE;
use crate::objects::{Claim, Edit, MOST_PIECES, Modifier, change_count, insert_modifier};
use crate::sheet::State;
use crate::{Error, Pair, Text, Value, case};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};
use core::ops::Range;

/// A part of a save that the present rules have no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The input, `SCOPE:Name`, modifier's source or piece's slot, as it was saved.
    pub name: String,
    /// Why it was left out.
    pub reason: String,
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
    /// Its state is outside a range, breaks a limit, or makes a rule fault.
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

type Placed = Result<(), String>;

/// Fills `blank` values from `save`.
///
/// A lenient load leaves out what has no place, and accepts broken limits.
pub fn load<Values: Inputs, P: Saveable>(
    blank: Values,
    sheet: &str,
    save: &Save<P>,
    is_lenient: bool,
) -> Result<(State<Values>, Vec<LeftOut>), LoadError> {
    if !case::same_name(&save.sheet, sheet) {
        return Err(LoadError::OtherSheet(save.sheet.to_string()));
    }
    let (values, left_out) = place(blank, save, false);
    if !is_lenient && !left_out.is_empty() {
        return Err(LoadError::LeftOut(left_out));
    }
    let state = compute(values).map_err(LoadError::Refused)?;
    let limits = state.values.view().catalog.limits.start;
    let is_new = |&limit: &usize| {
        !save.violations.iter().any(|known| case::same_name(known, &state.values.label(limits + limit as u32)))
    };
    let newly_broken = state.broken_limits().find(is_new).filter(|_| !is_lenient);
    newly_broken.map(|limit| state.values.violation(limit)).map_or(Ok(()), |error| Err(LoadError::Refused(error)))?;
    Ok((state, left_out))
}

pub(super) fn compute<Values: Inputs>(values: Values) -> Result<State<Values>, Error> {
    let mut all = values.clean();
    all.as_mut().fill(u64::MAX);
    State::ignoring_limits(values, all.as_ref())
}

/// Puts in `blank` values each part of `save` that has a place there, and lists the others.
pub(super) fn place<Values: Inputs, P: Saveable>(
    blank: Values,
    save: &Save<P>,
    shortens_timers: bool,
) -> (Values, Vec<LeftOut>) {
    let mut loader = Loader { values: blank, inputs_seen: Vec::new(), shortens_timers };
    let mut left_out = Vec::new();
    let mut note = |name: &dyn Display, placed: Placed| {
        left_out.extend(placed.err().map(|reason| LeftOut { name: name.to_string(), reason }))
    };
    save.inputs.iter().for_each(|(name, value)| note(name, loader.input(name, value)));
    save.objects
        .iter()
        .for_each(|object| note(&format_args!("{}:{}", object.scope, object.name), loader.object(object)));
    save.modifiers.iter().for_each(|modifier| note(&modifier.source, loader.modifier(modifier)));
    for saved in &save.pieces {
        let placed = loader.slot(&saved.slot).and_then(|slot| {
            let mut values = loader.values.clone();
            check((1..=MOST_PIECES).contains(&saved.count), "its count is impossible")?;
            saved.piece.restore(&mut values, slot, saved.count).map_err(|error| error.to_string())?;
            loader.values = values;
            Ok(())
        });
        note(&format_args!("a piece in {}", saved.slot), placed);
    }
    (loader.values, left_out)
}

fn check(holds: bool, reason: impl Display) -> Placed {
    if holds { Ok(()) } else { Err(reason.to_string()) }
}

struct Loader<Values> {
    values: Values,
    inputs_seen: Vec<u32>,
    /// Whether a timer above its `DURATION` is cut down to that, and not refused.
    shortens_timers: bool,
}

impl<Values: Inputs> Loader<Values> {
    fn position(&self, labels: Range<u32>, name: &str) -> Option<u32> {
        let labels = labels.map(|label| self.values.label(label));
        let exact = labels.clone().position(|label| label == name);
        exact.or_else(|| labels.clone().position(|label| case::same_name(&label, name))).map(|position| position as u32)
    }

    /// What `old` is now called within `context`: a scope, an input, or nothing for inputs themselves.
    fn renamed(&self, context: &str, old: &str) -> Option<Text> {
        let mut aliases = self.values.view().catalog.aliases.clone().step_by(3);
        let is_old =
            |label: u32| if context.is_empty() { case::same_name } else { case::equal }(&self.values.label(label), old);
        aliases
            .find(|&alias| case::same_name(&self.values.label(alias), context) && is_old(alias + 1))
            .map(|alias| self.values.label(alias + 2))
    }

    fn slot(&self, name: &str) -> Result<u32, String> {
        self.position(self.values.view().catalog.slots.clone(), name)
            .ok_or_else(|| format!("there is no slot called {name}"))
    }

    fn input(&mut self, name: &str, saved: &SavedValue) -> Placed {
        let inputs = self.values.view().catalog.inputs.clone();
        let input =
            self.position(inputs.clone(), name).or_else(|| self.position(inputs.clone(), &self.renamed("", name)?));
        let input = input.ok_or(NO_SUCH_INPUT)?;
        check(!self.inputs_seen.contains(&input), "it is saved twice")?;
        self.inputs_seen.push(input);
        let value = match saved {
            SavedValue::Number(number) => Value::Number(*number),
            SavedValue::Boolean(boolean) => Value::Boolean(*boolean),
            SavedValue::Text(text) => Value::Text(text.into()),
            SavedValue::Dice(dice) => Value::Dice(dice.parse().map_err(|_| format!("{dice} is not dice"))?),
            SavedValue::Pair(x, y) => Value::Pair(Pair { x: *x, y: *y }),
        };
        let placed = self.values.put_input(input, &value).or_else(|| {
            let row = self.renamed(&self.values.label(inputs.start + input), value.as_text()?)?;
            self.values.put_input(input, &Value::Text(row))
        });
        placed.ok_or_else(|| format!("it cannot be {value}"))
    }

    fn object(&mut self, SavedObject { scope, name, slot, count, ticks_left }: &SavedObject) -> Placed {
        let object = self.values.find(scope, name).or_else(|| self.values.find(scope, &self.renamed(scope, name)?));
        let (object, slot) =
            (object.ok_or("there is no such object")?, slot.as_ref().map(|slot| self.slot(slot)).transpose()?);
        let (view, traits) = (self.values.view(), self.values.view().catalog.traits_of(object));
        let held = view.own(object, &traits);
        check(
            *count > 0 && count.saturating_add(held) <= traits.most,
            format_args!("a sheet cannot hold {} of it", count.saturating_add(held)),
        )?;
        let mut dirty = self.values.clean();
        if let Some(slot) = slot {
            check(view.catalog.places(&traits).any(|(place, _)| place == slot), "it does not go in that slot")?;
            check(
                view.taken(slot) + i64::from(*count) * i64::from(traits.size) <= u32::MAX.into(),
                "its slot cannot hold so many",
            )?;
            change_count(&mut Edit::new(&mut self.values, &mut dirty), object, slot, (*count).into());
            return Ok(());
        }
        check(traits.slots == traits.slots_end, "it now goes in a slot")?;
        check(held == 0, "it is saved twice")?;
        check(
            traits.choice_cell == NONE || view.object_in(traits.choice_cell).is_none(),
            "its scope allows only one object",
        )?;
        let ticks = ticks_left.filter(|_| traits.duration > 0).unwrap_or(traits.duration);
        let ticks = if self.shortens_timers { ticks.min(traits.duration) } else { ticks };
        check(
            ticks <= traits.duration && (ticks > 0 || traits.duration == 0),
            format_args!("it cannot have {ticks} ticks left"),
        )?;
        Edit::new(&mut self.values, &mut dirty).claim(Claim { object, count: *count, ticks });
        Ok(())
    }

    fn modifier(&mut self, saved: &SavedModifier) -> Placed {
        let stat = self.renamed("", &saved.stat).unwrap_or_else(|| Text::from(&*saved.stat));
        let (modifier, mut dirty) =
            (Modifier::new(stat, saved.operation, saved.amount).with_priority(saved.priority), self.values.clean());
        insert_modifier(&mut self.values, &mut dirty, Text::from(&*saved.source), &modifier, 1, None)
            .map_err(|error| error.to_string())
    }
}
