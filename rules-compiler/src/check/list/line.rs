//! One written line, and the lines that it stands for.

use super::rows::{Members, Window};
use super::setting::Values;
use super::subject::Subject;
use super::unique::Key;
use super::{Line, ListChecker, Setting};
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::limits;
use crate::check::formula::{Proviso, Role};
use crate::syntax::formula::Expr;
use crate::syntax::model::list as model;
use rules_runtime::list::record::{Quantity, Target};
use std::sync::Arc;

/// What all lines of a group are checked with.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    pub(super) list: usize,
    /// That of a line's chance.
    pub(super) role: Role,
    /// The formula of `unique`.
    pub(super) unique: Option<&'p Expr>,
}

pub(super) struct Expanded {
    pub(super) lines: Vec<Line>,
    pub(super) window: Option<Window>,
    /// For each line, if the formula of `unique` reads anything of theirs.
    pub(super) keys: Option<Vec<Key>>,
}

impl ListChecker<'_> {
    pub(super) fn line(&mut self, place: Place<'_>, line: &model::Line<'_>) -> Outcome<Expanded> {
        let rolled = line.settings.iter().filter(|setting| matches!(setting.value, model::Given::Rolled(_)));
        if rolled.count() > limits::ROLLED_PROPERTIES {
            let message =
                format!("this line has more than {} random or computed properties", limits::ROLLED_PROPERTIES);
            return self.diagnostics.fail(Diagnostic::at(line.span, message));
        }
        let list = place.list;
        let target = match &line.target {
            model::Target::Nothing => Ok(Target::Nothing),
            model::Target::List(name) => self.nested(list, name, line).map(|list| Target::List(list as u32)),
            model::Target::Archetype(path) => self
                .refuse_slip(list, path, line.span)
                .and_then(|()| self.archetypes.add(path, line.span, &self.checked.tables, self.diagnostics))
                .map(Target::Archetype),
            model::Target::Rows(_) => {
                let members = self.members[&line.span].clone()?;
                return self.for_rows(place, line, &members);
            }
        };
        let subject = Subject::plain(list);
        let chances = self.chances(subject, place.role, line);
        let values = diagnostic::all(line.settings.iter().map(|setting| match &line.target {
            model::Target::List(name) => {
                let callee = self.get(name).ok_or_else(|| self.diagnostics.earlier())?;
                self.argument(list, callee, setting)
            }
            _ => self.property(subject, setting),
        }));
        let target = target?;
        let lines = assemble(&[target], &chances?, &values?);

        // Only `unique` sees the row that a written line drops.
        let row = if let Target::Archetype(archetype) = target { self.archetypes.row_of(archetype) } else { None };
        let rows = [row.map_or(0, |(_, row)| row)];
        let subject = Subject { list, table: row.map(|(table, _)| table), rows: &rows };
        let keys = place.unique.map(|expr| self.keys(subject, line, expr)).transpose()?.flatten();
        Ok(Expanded { lines, window: None, keys })
    }

    fn chances(&mut self, subject: Subject<'_>, role: Role, line: &model::Line<'_>) -> Outcome<Vec<Quantity>> {
        let usual = model::Quantity::Fixed(if role == Role::Percent { 100.0 } else { 1.0 }, line.span);
        let condition = line.condition.as_ref().map(|condition| Proviso::Condition(Arc::clone(&condition.tree)));
        self.quantities(subject, line.chance.as_ref().unwrap_or(&usual), role, condition)
    }

    fn for_rows(&mut self, place: Place<'_>, line: &model::Line<'_>, members: &Members) -> Outcome<Expanded> {
        let window = self.window(place.list, line, members);
        let filled: Vec<usize> = members.rows.iter().flatten().copied().collect();
        let subject = Subject { list: place.list, table: Some(members.table), rows: &filled };
        let chances = self.chances(subject, place.role, line);

        // The other formulas need not work for a row that never drops.
        let can_drop = |chance: &Quantity| *chance != Quantity::Fixed(0);
        let known = chances.as_deref().unwrap_or_default();
        let rows: Vec<usize> =
            filled.iter().zip(known).filter(|(_, chance)| can_drop(chance)).map(|(&row, _)| row).collect();
        let subject = Subject { rows: &rows, ..subject };
        let targets = self.dropped_rows(subject, members.table, line.dropped.as_ref().map(|dropped| &*dropped.tree));
        let values = diagnostic::all(line.settings.iter().map(|setting| self.property(subject, setting)));
        let keys = place.unique.map(|expr| self.keys(subject, line, expr)).transpose()?.flatten();
        let chances = chances?;
        let kept: Vec<Quantity> = chances.iter().copied().filter(can_drop).collect();
        let lines = assemble(&targets?, &kept, &values?);
        let Some(window) = window? else { return Ok(Expanded { lines, window: None, keys }) };

        // A window counts every member, so the others get a line that never drops.
        let mut chances = chances.iter();
        let has_line: Vec<bool> =
            members.rows.iter().map(|row| row.and_then(|_| chances.next()).is_some_and(can_drop)).collect();
        let gap = || Line { target: Target::Nothing, chance: Quantity::Fixed(0), settings: Vec::new() };
        let keys = keys.map(|keys| spread(keys, &has_line, || Some(String::new())));
        Ok(Expanded { lines: spread(lines, &has_line, gap), window: Some(window), keys })
    }
}

/// A line for each of `targets`.
fn assemble(targets: &[Target], chances: &[Quantity], values: &[Values]) -> Vec<Line> {
    let line = |(position, (&target, &chance)): (usize, (&Target, &Quantity))| {
        let setting = |values: &Values| Setting { property: values.property, value: values.each[position].clone() };
        Line { target, chance, settings: values.iter().map(setting).collect() }
    };
    targets.iter().zip(chances).enumerate().map(line).collect()
}

/// `items` in the places that are filled, and a `gap` in each other.
fn spread<T>(items: Vec<T>, is_filled: &[bool], gap: impl Fn() -> T) -> Vec<T> {
    let mut items = items.into_iter();
    is_filled.iter().map(|&is_filled| is_filled.then(|| items.next()).flatten().unwrap_or_else(&gap)).collect()
}
