//! Finds what the game was compiled against in new rules, or says why it must be rebuilt.

use crate::backend::rust::constant_keys;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, all};
use crate::base::id::{ColumnId, SheetId, TableId, VariableId, with_ids};
use crate::lang::table::{Column, Kind, Search, Table};
use crate::lang::{Datum, Format};
use crate::program::schema::{self, Parameter, ParameterKind, Schema};
use rules_runtime::case;

/// Where each thing of the compiled rules is in the new ones.
#[derive(Debug)]
pub(super) struct Interface {
    pub(super) tables: Vec<TablePlaces>,
    pub(super) sheets: Vec<SheetPlaces>,
    pub(super) exports: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct TablePlaces {
    pub(super) id: TableId,
    pub(super) columns: Vec<ColumnId>,
    /// Each list, and the format that the game reads its members in.
    pub(super) lists: Vec<(usize, Format)>,
}

#[derive(Debug)]
pub(super) struct SheetPlaces {
    pub(super) id: SheetId,
    pub(super) stats: Vec<VariableId>,
    pub(super) inputs: Vec<VariableId>,
    pub(super) scopes: Vec<ScopePlaces>,
}

#[derive(Debug)]
pub(super) struct ScopePlaces {
    pub(super) position: usize,
    pub(super) locals: Vec<usize>,
    pub(super) parameters: Vec<usize>,
}

/// Whether the game only reads a value, or also gives one.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Out,
    In,
}

struct Matcher<'m> {
    old: &'m Schema,
    new: &'m Schema,
    diagnostics: &'m mut Diagnostics,
}

pub(super) fn find(old: &Schema, new: &Schema, diagnostics: &mut Diagnostics) -> Outcome<Interface> {
    let mut matcher = Matcher { old, new, diagnostics };
    let tables = all(old.tables.all.iter().map(|table| matcher.table(table)));
    let sheets = all(old.sheets.iter().map(|sheet| matcher.sheet(sheet)));
    let exports = all(old.exports.iter().map(|export| matcher.export(export)));
    let lists = all(old.lists.all.iter().map(|list| matcher.list(list)));
    for property in &old.lists.properties {
        if let Some(now) = new.lists.properties.iter().find(|now| case::same_name(&now.name, &property.name)) {
            _ = matcher.format(
                &format!("the property `{}`", now.name),
                now.span,
                [property.format, now.format],
                Flow::Out,
            );
        }
    }
    matcher.diagnostics.outcome().and(lists)?;
    Ok(Interface { tables: tables?, sheets: sheets?, exports: exports? })
}

impl Matcher<'_> {
    fn require(&mut self, holds: bool, span: Option<Span>, change: impl FnOnce() -> String) -> Outcome<()> {
        if holds {
            return Ok(());
        }
        let problem = Diagnostic::general(format!("rebuild needed: {}", change()));
        let problem = span.into_iter().fold(problem, Diagnostic::placed);
        self.diagnostics
            .fail(problem.help("the running game was compiled against it: undo this edit, or rebuild the game"))
    }

    fn present<T>(&mut self, found: Option<T>, what: &str, span: Option<Span>) -> Outcome<T> {
        self.require(found.is_some(), span, || format!("{what} is gone"))
            .and(found.ok_or_else(|| self.diagnostics.earlier()))
    }

    fn format(&mut self, what: &str, span: Span, [old, new]: [Format; 2], flow: Flow) -> Outcome<()> {
        let before = &self.old.tables;
        let after = &self.new.tables;
        let fits = match (old, new) {
            (Format::Row(old), Format::Row(new)) => case::same_name(&before[old].name, &after[new].name),
            (Format::Number, Format::Integer) => flow == Flow::Out,
            _ => old == new,
        };
        self.require(fits, Some(span), || {
            format!("{what} was {}, and is now {}", before.described(old), after.described(new))
        })
    }

    fn table(&mut self, old: &Table) -> Outcome<TablePlaces> {
        let id = self.present(self.new.tables.names.get(&old.name), &format!("the table `{}`", old.name), None)?;
        let new = &self.new.tables[id];
        self.require(old.kind == new.kind, Some(new.span), || {
            format!("`{}` has become another kind of format", old.name)
        })?;
        let lists = all(old.lists.iter().map(|list| {
            let what = format!("the list `{}` of `{}`", list.members.name, old.name);
            let position = self.present(new.list_called(&list.members.name), &what, Some(new.span))?;
            let now = &new.lists[position].members;
            let formats = [list.members.format, now.format];
            self.format(&format!("each member of {what}"), now.span, formats, Flow::Out)
                .map(|()| (position, list.members.format))
        }));
        let columns = all(old.columns.iter().map(|column| {
            if column.name.is_empty() {
                return Ok(new.key[0]);
            }
            let what = format!("the column `{}` of `{}`", column.name, old.name);
            let id = self.present(new.column_names.get(&column.name), &what, Some(new.span))?;
            let now = &new.columns[id];
            let blank = now.cells.iter().position(Option::is_none).filter(|_| !column.summary().has_blanks);
            self.require(blank.is_none(), blank.map(|row| new.row_spans[row]), || {
                format!("{what} had no empty cell, and now has one")
            })?;
            let has_lists = column.list_names.is_none() || now.list_names.is_some();
            self.require(has_lists, Some(now.span), || format!("{what} is no longer a LIST"))?;
            self.format(&what, now.span, [column.format, now.format], Flow::Out).map(|()| id)
        }))?;
        let has_its_key =
            old.key.is_empty() || old.key.iter().map(|&column| columns[column]).eq(new.key.iter().copied());
        self.require(has_its_key, Some(new.span), || format!("the key of `{}` has changed", old.name))?;
        let members = old.key_columns().filter(|_| old.kind == Kind::Enum).flat_map(Column::texts);
        let added = (0..new.len()).rfind(|_| old.kind == Kind::Enum && new.len() > old.len());
        self.require(added.is_none(), added.map(|row| new.row_spans[row]), || {
            format!("the enum `{}` has more members", old.name)
        })?;
        all(constant_keys(old).chain(members).map(|key| {
            let row = new.search(&[&Datum::Text(key.into())], Search::Exact);
            self.present(row, &format!("the row `{key}` of `{}`", old.name), Some(new.span))
        }))?;
        Ok(TablePlaces { id, columns, lists: lists? })
    }

    fn sheet(&mut self, old: &schema::Sheet) -> Outcome<SheetPlaces> {
        let id = self.present(self.new.sheet_names.get(&old.name), &format!("the sheet `{}`", old.name), None)?;
        let new = &self.new.sheets[id];
        let stats = all(with_ids(old.stats()).map(|(old_id, stat)| {
            let what = format!("the stat `{}` of `{}`", stat.name, old.name);
            let id = self.present(new.stat_names.get(&stat.name), &what, Some(new.span))?;
            let now = &new.variables[id];
            let flow = if stat.is_input() { Flow::In } else { Flow::Out };
            self.require(flow == Flow::Out || now.is_input(), Some(now.span), || {
                format!("{what} is no longer an input")
            })?;
            let is_pool = old.holdable.pool_of(old_id).is_none() || new.holdable.pool_of(id).is_some();
            self.require(is_pool, Some(now.span), || format!("{what} is no longer a pool"))?;
            self.format(&what, now.span, [stat.format, now.format], flow).map(|()| id)
        }));
        let scopes = all(old.scopes.iter().zip(&old.holdable.locals).map(|(scope, locals)| {
            let name = &self.old.tables[scope.table].name;
            let position = new.scopes.get(name, &self.new.tables);
            let position = self.present(position, &format!("the scope `{name}` of `{}`", old.name), Some(new.span))?;
            let locals = all(locals.iter().map(|local| {
                let what = format!("the local `{}` of `{name}`", local.name);
                let found = self.present(new.scopes[position].local_names.get(&local.name), &what, Some(new.span))?;
                let now = &new.holdable.locals[position][found];
                self.format(&what, now.span, [local.format, now.format], Flow::Out).map(|()| found)
            }));
            let kind = &new.scopes[position].kind;
            let parameters = all(scope.kind.parameters.iter().map(|parameter| {
                let what = format!("the parameter `{}` of `{name}`", parameter.name);
                let found = self.present(kind.parameter(&parameter.name), &what, Some(new.span))?;
                let now = &kind.parameters[found];
                self.format(&what, now.span, [parameter.format, now.format], Flow::In).map(|()| found)
            }));
            Ok(ScopePlaces { position, locals: locals?, parameters: parameters? })
        }));
        // Slots keep their numbers, unless one is gone from all sheets.
        let slots = self.old.slot_names.iter().zip(&old.holdable.slots).filter(|(_, size)| size.is_some());
        all(slots.map(|(name, _)| {
            let size = self.new.slot_names.get(name).and_then(|slot| *new.holdable.slots.get(slot)?);
            self.present(size, &format!("the slot `{name}` of `{}`", old.name), Some(new.span))
        }))?;
        let stats = stats?;
        Ok(SheetPlaces { id, inputs: old.inputs().map(|(input, _)| stats[input]).collect(), stats, scopes: scopes? })
    }

    fn parameters(&mut self, owner: &str, span: Span, old: &[Parameter], new: &[Parameter]) -> Outcome<()> {
        let changed = || format!("the parameters of {owner} have changed");
        let has_names =
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| case::same_name(&old.name, &new.name));
        self.require(has_names, Some(span), changed)?;
        old.iter().zip(new).try_for_each(|(old, new)| match (old.kind, new.kind) {
            (ParameterKind::Value(before), ParameterKind::Value(after)) => {
                self.format(&format!("the parameter `{}` of {owner}", old.name), new.span, [before, after], Flow::In)
            }
            (ParameterKind::Sheet(before), ParameterKind::Sheet(after)) => self.require(
                case::same_name(&self.old.sheets[before].name, &self.new.sheets[after].name),
                Some(new.span),
                changed,
            ),
            _ => self.require(false, Some(new.span), changed),
        })
    }

    fn export(&mut self, old: &schema::Signature) -> Outcome<usize> {
        let what = format!("the function `{}`", old.name);
        let position = self.new.exports.iter().position(|new| case::same_name(&new.name, &old.name));
        let position = self.present(position, &what, None)?;
        let new = &self.new.exports[position];
        self.parameters(&what, new.span, &old.parameters, &new.parameters)?;
        self.require(old.draws > 0 || new.draws == 0, Some(new.span), || format!("{what} now needs a generator"))?;
        let formats = [old, new].map(|export| export.result);
        self.format(&format!("the result of {what}"), new.span, formats, Flow::Out).map(|()| position)
    }

    fn list(&mut self, old: &schema::List) -> Outcome<()> {
        let what = format!("the list `{}`", old.name);
        let new =
            self.present(self.new.lists.all.iter().find(|new| case::same_name(&new.name, &old.name)), &what, None)?;
        self.parameters(&what, new.span, &old.parameters, &new.parameters)?;
        let reports_faults = old.may_fault || !new.may_fault;
        self.require(reports_faults, Some(new.span), || {
            format!("{what} could not fault, and now uses a list that can")
        })?;
        let is_single = new.drops_at_most_one || !old.drops_at_most_one;
        self.require(is_single, Some(new.span), || format!("{what} dropped at most one thing, and now can drop more"))
    }
}
