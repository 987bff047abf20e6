//! `unique`: which lines of a group exclude each other.

use super::ListChecker;
use super::subject::Subject;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::names::folded;
use crate::base::{Span, limits};
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
use crate::syntax::model::list as model;
use rules_runtime::case;
use std::collections::HashMap;

/// What a group does not repeat within one roll.
#[derive(Debug)]
pub(crate) enum Unique {
    Lines,
    /// The class of each line, and how many classes there are.
    Values(Vec<u16>, usize),
}

/// The value of the formula of `unique` for one line, as `=` compares it. A line without one only excludes itself.
pub(super) type Key = Option<String>;

/// A fixed property that the formula reads.
struct Constant<'c> {
    setting: &'c model::Setting<'c>,
    value: Datum,
    format: Format,
}

impl ListChecker<'_> {
    /// Those of the lines that `line` stands for, unless it has nothing that `expr` reads.
    pub(super) fn keys(
        &mut self,
        subject: Subject<'_>,
        line: &model::Line<'_>,
        expr: &Expr,
    ) -> Outcome<Option<Vec<Key>>> {
        let tables = &self.checked.tables;
        let is_column = |name: &str| {
            subject.table.is_some_and(|table| tables[table].field_names().any(|known| case::same_name(known, name)))
        };
        let properties = if matches!(line.target, model::Target::List(_)) { &[] } else { &line.settings[..] };
        let mut reads_column = false;
        let mut read = Vec::new();
        self.names_in(expr, |name, _| match is_column(name) {
            true => reads_column = true,
            false => read.extend(properties.iter().find(|setting| case::same_name(&setting.name, name))),
        });
        if !reads_column && read.is_empty() {
            return Ok(None);
        }
        let mut constants = Vec::new();
        for setting in read {
            let model::Given::Fixed(_) = setting.value else {
                let message = format!("`unique` cannot read `{}`, which is random or computed", setting.name);
                let problem = Diagnostic::at(expr.span, message).related(setting.span, "set here");
                return self
                    .diagnostics
                    .fail(problem.help("it reads the columns of rows, and properties that are fixed"));
            };
            let values = self.property(Subject::plain(subject.list), setting)?;
            let format = self.properties.format(values.property)?;
            constants.extend(values.each[0].fixed().map(|value| Constant { setting, value: value.clone(), format }));
        }
        let keys = self.fold(subject, &[expr], |checker| {
            let checker = constants.into_iter().fold(checker, |checker, Constant { setting, value, format }| {
                checker.with_constant(&setting.name, setting.span, value, format)
            });
            checker.finish(expr, None)
        })?;
        if !keys.is_known() {
            let problem = Diagnostic::at(expr.span, "the formula of `unique` cannot be random, or read a parameter");
            return self.diagnostics.fail(problem.help("write a group for each case, whose lines have an `if=(…)`"));
        }
        let format = keys.formula.result().format;
        let key = |value| tables.value(value, format).map(|value| folded(&value.to_string()));
        Ok(Some(keys.known.iter().flatten().map(key).collect()))
    }

    /// The problem with a formula of `unique` that reads nothing of any line. `subject` has the names that it may mean.
    pub(super) fn refuse_idle<T>(&mut self, subject: Subject<'_>, expr: &Expr) -> Outcome<T> {
        if subject.table.is_some() {
            self.fold(Subject { rows: &[], ..subject }, &[expr], |checker| checker.finish(expr, None))?;
        }
        let problem = Diagnostic::at(expr.span, "this reads no column or property of any line below");
        self.diagnostics.fail(problem.help("name one, like `unique=(Family)`; `unique` alone repeats no line"))
    }

    /// `keys` is `None` for a plain `unique`.
    pub(super) fn classes(&mut self, keys: Option<Vec<Key>>, lines: usize, span: Span) -> Outcome<Unique> {
        let mut by_key = HashMap::new();
        let mut count = 0;
        let class = |key: Key| {
            let class = key.map_or(count, |key| *by_key.entry(key).or_insert(count));
            count = count.max(class + 1);
            class as u16
        };
        let unique = keys.map(|keys| keys.into_iter().map(class).collect());
        let unique = unique.map_or(Unique::Lines, |classes| Unique::Values(classes, count));
        if unique.classes(lines) > limits::UNIQUE_CLASSES {
            let message = format!("`unique` tells more than {} lines or values apart here", limits::UNIQUE_CLASSES);
            return self.diagnostics.fail(Diagnostic::at(span, message).help("split the lines among several groups"));
        }
        Ok(unique)
    }
}

impl Unique {
    /// How many picks a group of so many `lines` has room for.
    pub(super) fn classes(&self, lines: usize) -> usize {
        if let Self::Values(_, classes) = *self { classes } else { lines }
    }
}
