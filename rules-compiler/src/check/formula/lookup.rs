//! Reading tables: `lookup`, `Table[key].Column` and `get`.

use super::library::Call;
use super::operator::Operand;
use super::{Checker, Typed};
use crate::base::diagnostic::{self, Diagnostic, Outcome, closest, count, list};
use crate::base::id::{ColumnId, TableId, TermId, with_ids};
use crate::base::{Span, limits};
use crate::check::term::Origin;
use crate::check::{literal, table};
use crate::lang::operation::{Builtin, Op};
use crate::lang::table::{Field, Kind, Search};
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind, Name};
use rules_runtime::error::Cause;
use rules_runtime::{Text, case};
use std::collections::BTreeSet;

const MODES: [(&str, Search); 3] =
    [("EXACT", Search::Exact), ("LASTLTEQ", Search::AtMost), ("LINEAR", Search::AtMostOrFirst)];

/// The parts of one call of `lookup`.
struct Lookup {
    keys: Vec<Operand>,
    column: Operand,
    /// [`Search::AtMostOrFirst`] interpolates.
    search: Search,
    wanted: Option<Format>,
    span: Span,
}

impl Checker<'_> {
    /// `Table[keys]`
    pub(super) fn index(&mut self, name: &Name, keys: &[Expr], span: Span) -> Typed {
        let keys = self.operands(keys);
        let table = self.table(&name.text, name.span)?;
        self.row(table, &keys?, Search::Exact, span)
    }

    fn operands(&mut self, exprs: &[Expr]) -> Outcome<Vec<Operand>> {
        diagnostic::all(exprs.iter().map(|expr| Ok((self.value(expr, None)?, expr.span))))
    }

    pub(super) fn table(&mut self, name: &str, span: Span) -> Outcome<TableId> {
        let table = self
            .rules
            .tables
            .names
            .resolve(name, self.diagnostics)
            .or_else(|problem| self.fail(problem.placed(span)))?;
        self.diagnostics.refer(span, self.rules.tables[table].span);
        if self.rules.tables[table].damaged { Err(self.diagnostics.earlier()) } else { Ok(table) }
    }

    pub(super) fn named_column(&mut self, table: TableId, name: &Name) -> Outcome<ColumnId> {
        let column = self.column(table, &name.text).or_else(|problem| self.fail(problem.placed(name.span)))?;
        self.diagnostics.refer(name.span, self.rules.tables[table].columns[column].span);
        self.ready(table, Field::Column(column), name.span).map(|()| column)
    }

    fn column(&mut self, table: TableId, name: &str) -> Result<ColumnId, Diagnostic> {
        let scopes =
            self.context.stats.into_iter().flat_map(|stats| stats.scopes.iter()).filter(|scope| scope.table == table);
        let locals = scopes.flat_map(|scope| scope.local_names.iter());
        let table = &self.rules.tables[table];
        table.column_names.get(name).ok_or_else(|| {
            if table.list_called(name).is_some() {
                let problem = Diagnostic::general(format!("`{name}` is a list, which `lookup` cannot give"));
                return problem.help(format!("read it like `{}[key].{name}`", table.name));
            }
            let problem = Diagnostic::general(match table.kind {
                Kind::Record => format!("`{}` has no field called `{name}`", table.name),
                _ => format!("the table `{}` has no column called `{name}`", table.name),
            });
            if locals.clone().any(|local| case::same_name(local, name)) {
                let help =
                    format!("`{name}` is a local, which is read for one object: `{}[\"Name\"].{name}`", table.name);
                return problem.help(help);
            }
            let is_meant = |heading: &str| closest(name, [heading.trim_start_matches('#')]).is_some();
            match table.notes.iter().find(|(heading, _)| is_meant(heading)) {
                Some((_, span)) => problem
                    .related(*span, "this column starts with `#`, so it holds notes")
                    .help("to read it, give it a name without the `#`"),
                None => problem.suggest(name, self.diagnostics.candidates(table.field_names().chain(locals))),
            }
        })
    }

    pub(super) fn row(&mut self, id: TableId, keys: &[Operand], search: Search, span: Span) -> Typed {
        let table = &self.rules.tables[id];
        if keys.len() != table.key.len() || keys.is_empty() {
            let problem = Diagnostic::at(
                span,
                format!("a row of `{}` cannot be found by {}", table.name, count(keys.len(), "key")),
            );
            return self.fail(match table.key.len() {
                length if length == 0 || keys.len() < length => table::repeated_key(problem, table, keys.len()),
                _ => problem
                    .help(format!("its key is {}", list(table.key_columns().map(|key| &key.name), "and")))
                    .help("to choose the key, put `*` before the names of its columns"),
            });
        }
        let terms = diagnostic::all(keys.iter().zip(table.key_columns()).map(|(&(key, span), column)| {
            let format = column.format.in_formulas();
            let key = if self.converts(self.format(key), format) { key } else { self.key_of(key, span) };
            self.convert(key, format, span)
        }))?;
        let last_key = table.key_columns().last().map(|column| column.format.in_formulas());
        if !matches!(
            (search, last_key),
            (Search::Exact, _) | (_, Some(Format::Number)) | (Search::AtMost, Some(Format::Text))
        ) {
            let problem =
                Diagnostic::at(span, format!("the key of `{}` has no order that this mode can use", table.name));
            return self.fail(problem.help("`LASTLTEQ` needs a key of numbers or text, and `LINEAR` one of numbers"));
        }
        if let ([key], Search::Exact) = (&terms[..], search)
            && let Some(row) = self.as_constant(*key).and_then(Datum::as_text).and_then(|key| table.row_called(key))
        {
            return Ok(self.constant(Datum::Row(row), Format::Row(id), span));
        }
        let written: Option<Vec<String>> = terms
            .iter()
            .map(|&key| Some(self.rules.tables.value(self.as_constant(key)?, self.format(key))?.to_string()))
            .collect();
        let row = self.operate(Op::Search(id, search), terms, Format::Row(id), span);
        match written {
            Some(key) if self.as_constant(row).is_none() && !self.expects_faults => {
                let problem = literal::no_row(&key.join(", "), id, &self.rules.tables, self.diagnostics);
                self.fail(problem.placed(keys[0].1.to(keys[keys.len() - 1].1)))
            }
            _ => Ok(row),
        }
    }

    pub(super) fn cell(&mut self, table: TableId, column: ColumnId, row: TermId, span: Span) -> TermId {
        let cell =
            self.operate(Op::Cell(table, column), vec![row], self.rules.tables[table].columns[column].format, span);
        if let [Origin::Literal(.., home)] = &mut self.nodes[cell].texts[..] {
            *home = Some((table, column));
        }
        cell
    }

    /// `row.Column`
    pub(super) fn named_cell(&mut self, table: TableId, row: TermId, name: &Name, span: Span) -> Typed {
        self.field(table, row, &name.text, name.span, span)
            .unwrap_or_else(|| self.named_column(table, name).map(|_| row))
    }

    pub(super) fn lookup(&mut self, call: &Call<'_>) -> Typed {
        let first = &call.arguments[0];
        let name = match &first.kind {
            ExprKind::Name(name) if !self.is_bound(name) && self.rules.tables.names.get(name).is_some() => {
                Ok(self.constant(Datum::Text(name.into()), Format::Text, first.span))
            }
            _ => self.expect(first, Format::Text),
        };
        let operands = self.operands(&call.arguments[1..]);
        let name = (name?, first.span);
        let mut operands = operands?;
        let (tables, is_open) =
            self.possible(name, |checker, name| checker.rules.tables.names.resolve(name, checker.diagnostics))?;
        if tables.iter().any(|&table| self.rules.tables[table].damaged) {
            return Err(self.diagnostics.earlier());
        }
        let search = self.take_mode(&mut operands, tables.first().copied())?;
        let (column, column_span) = operands.pop().unwrap_or(name);
        let column = (self.convert(column, Format::Text, column_span)?, column_span);
        let lookup = Lookup { keys: operands, column, search, wanted: call.wanted, span: call.span };

        let suitable = with_ids(&self.rules.tables.all)
            .map(|(table, _)| table)
            .filter(|&table| is_open && self.suits(table, &lookup));
        let tables: BTreeSet<TableId> = tables.iter().copied().chain(suitable).collect();
        let results = diagnostic::all(tables.iter().map(|&table| self.look_in(table, &lookup)))?;
        let options = tables.iter().map(|&table| Text::from(&self.rules.tables[table].name)).zip(results).collect();
        let result = self.by_name(name, Cause::UnreadableTable, options, is_open, &lookup)?;
        // Every table's branch shares the keys and the column's name.
        let shared = [name].into_iter().chain(lookup.keys).chain([lookup.column]);
        Ok(shared.rev().fold(result, |result, (term, _)| self.after(term, result)))
    }

    /// Removes the mode from the end of `operands`, if it is there.
    fn take_mode(&mut self, operands: &mut Vec<Operand>, table: Option<TableId>) -> Outcome<Search> {
        let table = table.map(|table| &self.rules.tables[table]);
        let [.., _, (before, _), (last, span)] = operands[..] else { return Ok(Search::Exact) };
        let Some(word) = self.as_constant(last).and_then(Datum::as_text) else { return Ok(Search::Exact) };
        let is_column = table.is_some_and(|table| table.column_names.get(word).is_some());
        let spare = table.and_then(|table| (operands.len() - 1).checked_sub(table.key.len()));
        match MODES.iter().find(|(mode, _)| case::same_name(mode, word)) {
            Some(&(_, search)) if !is_column || spare == Some(1) => {
                operands.pop();
                Ok(search)
            }
            None if !is_column && spare == Some(1) && self.format(before) == Format::Text => {
                let problem = Diagnostic::at(span, format!("`lookup` has no mode called `{word}`"));
                self.fail(problem.suggest(word, MODES.map(|(mode, _)| mode)))
            }
            _ => Ok(Search::Exact),
        }
    }

    /// Checks every text that `name` can be. Also tells whether it can be others at run time.
    fn possible<Id: Ord>(
        &mut self,
        (name, span): Operand,
        find: impl Fn(&mut Self, &str) -> Result<Id, Diagnostic>,
    ) -> Outcome<(BTreeSet<Id>, bool)> {
        let mut found = BTreeSet::new();
        let mut problems = Vec::new();
        let origins = self.nodes[name].texts.clone();
        let tables = &self.rules.tables;
        let mut visit = |text: &str, places: &mut dyn Iterator<Item = Span>| match find(self, text) {
            Ok(id) => _ = found.insert(id),
            Err(problem) => {
                problems.extend(places.take(limits::BAD_CELLS - problems.len()).map(|written| match problem.clone() {
                    problem if written == span => problem.placed(span),
                    problem if text.is_empty() => problem.placed(span).related(written, "this starts as empty text"),
                    problem => problem.placed(written).related(span, "it is looked up here"),
                }))
            }
        };
        for origin in &origins {
            match *origin {
                Origin::Literal(ref text, written, _) => visit(text, &mut [written].into_iter()),
                Origin::Column(table, column) => {
                    for (text, rows) in tables[table].columns[column].rows_by_text() {
                        visit(text, &mut rows.iter().map(|&row| tables[table].row_spans[row]));
                    }
                }
                Origin::Open => {}
            }
        }
        let is_open = origins.contains(&Origin::Open);
        // Text from a stat whose own problem was reported has no known origin.
        if origins.is_empty() {
            self.diagnostics.outcome()?;
        }
        diagnostic::all(problems.into_iter().map(|problem| self.fail::<()>(problem)))?;
        Ok((found, is_open))
    }

    /// Whether a name that is only known at run time could usefully mean `table`.
    fn suits(&self, table: TableId, lookup: &Lookup) -> bool {
        let key = self.rules.tables[table].key_columns().map(|column| column.format.in_formulas());
        let has_column = |origin: &Origin| !matches!(origin, Origin::Literal(name, ..) if self.rules.tables[table].column_names.get(name).is_none());
        !self.rules.tables[table].damaged
            && self.rules.tables[table].kind == Kind::Plain
            && key.eq(lookup.keys.iter().map(|&(key, _)| self.format(key)))
            && self.nodes[lookup.column.0].texts.iter().all(has_column)
    }

    fn look_in(&mut self, id: TableId, lookup: &Lookup) -> Typed {
        let row = self.row(id, &lookup.keys, lookup.search, lookup.span);
        let (mut columns, is_open) = self.possible(lookup.column, |checker, name| checker.column(id, name))?;
        let row = row?;
        let table = &self.rules.tables[id];
        let is_linear = lookup.search == Search::AtMostOrFirst;
        if is_open {
            let usable =
                with_ids::<ColumnId, _>(&table.columns).filter(|(_, column)| !is_linear || column.format.is_numeric());
            let is_value = |(column, _): &(ColumnId, _)| !table.key.contains(column);
            columns.extend(usable.filter(is_value).map(|(column, _)| column));
        }
        let options = diagnostic::all(columns.iter().map(|&column| {
            self.ready(id, Field::Column(column), lookup.column.1)?;
            let value = if is_linear {
                self.interpolate(id, column, row, lookup)?
            } else {
                self.cell(id, column, row, lookup.span)
            };
            Ok((Text::from(&table.columns[column].name), value))
        }))?;
        let value = self.by_name(lookup.column, Cause::UnreadableColumn, options, is_open, lookup)?;
        Ok(self.after(row, value))
    }

    /// The one of `options` that `name` names at run time.
    fn by_name(
        &mut self,
        name: Operand,
        unknown: Cause,
        mut options: Vec<(Text, TermId)>,
        is_open: bool,
        lookup: &Lookup,
    ) -> Typed {
        if is_open {
            // Nothing says which of them are meant, so the format that is asked for decides.
            let formats: Vec<Format> = options.iter().map(|&(_, value)| self.format(value)).collect();
            let format =
                lookup.wanted.into_iter().chain([Format::Dice, Format::Number]).find(|format| formats.contains(format));
            let format = format.or(formats.first().copied());
            options.retain(|&(_, value)| format.is_some_and(|format| self.converts(self.format(value), format)));
        }
        if options.is_empty() {
            let noun = if unknown == Cause::UnreadableTable { "table" } else { "column" };
            return self.fail(Diagnostic::at(name.1, format!("this can never name a {noun} that suits the lookup")));
        }
        let values = self.unify(&options.iter().map(|&(_, value)| (value, name.1)).collect::<Vec<_>>(), None)?;
        if let ([only], false) = (&values[..], is_open) {
            return Ok(*only);
        }
        let names = options.into_iter().map(|(name, _)| name).collect();
        let position = self.operate(Op::Pick { unknown, names }, vec![name.0], Format::Number, name.1);
        let value = self.by_position(position, 0, &values, lookup.span);
        Ok(self.after(position, value))
    }

    /// The value on the line from `low` to the next row, which is flat beyond the ends.
    fn interpolate(&mut self, table: TableId, column: ColumnId, low: TermId, lookup: &Lookup) -> Typed {
        let span = lookup.span;
        let key_column = self.rules.tables[table].key[lookup.keys.len() - 1];
        let key = self.key_of(lookup.keys[lookup.keys.len() - 1].0, span);
        let high = self.operate(Op::NextRow(table), vec![low], Format::Row(table), span);
        let [from, to] = [low, high].map(|row| self.cell(table, column, row, span));
        self.convert(from, Format::Number, lookup.column.1)?;
        let [start, end] = [low, high].map(|row| self.cell(table, key_column, row, span));
        // The search has put the key below the next row's, if there is one.
        let is_last = self.operate(Op::Same, vec![low, high], Format::Boolean, span);
        let sides = [self.apply(Builtin::Less, [start, key], span), self.apply(Builtin::Not, [is_last], span)];
        let is_between = self.apply(Builtin::And, sides, span);
        let lengths = [(Builtin::ExactlySubtract, key), (Builtin::Subtract, end)]
            .map(|(subtract, point)| self.apply(subtract, [point, start], span));
        let share = self.apply(Builtin::Divide, lengths, span);
        let on_line = self.between(from, to, share, span);
        let value = self.branch(is_between, on_line, from, span);
        Ok(self.after(from, value))
    }

    /// PCGen's `get`, which reads text as a value, or checks the name of a table or column.
    pub(super) fn get(&mut self, call: &Call<'_>) -> Typed {
        let format_name = self.constant_text(&call.arguments[0]);
        let text = self.constant_text(&call.arguments[1]);
        let format_name = format_name?;
        let text = text?;
        let tables = &self.rules.tables;
        let [format_span, text_span] = [0, 1].map(|position| call.arguments[position].span);
        let format = literal::format(&format_name, &tables.names, self.diagnostics)
            .or_else(|problem| self.fail(problem.placed(format_span)))?;
        table::refer(format, format_span, tables, self.diagnostics)?;
        if let Some((kind, inner)) = format_name.strip_suffix(']').and_then(|name| name.split_once('[')) {
            let inner = literal::format(inner, &tables.names, self.diagnostics)
                .or_else(|problem| self.fail(problem.placed(format_span)))?;
            let has_format = |column: &crate::lang::table::Column| column.format.in_formulas() == inner.in_formulas();
            let exists = if kind.eq_ignore_ascii_case("TABLE") {
                let table = self.table(&text, text_span)?;
                tables[table].key_columns().all(has_format)
            } else {
                tables
                    .all
                    .iter()
                    .any(|table| table.column_names.get(&text).is_some_and(|column| has_format(&table.columns[column])))
            };
            if !exists {
                return self.fail(Diagnostic::at(text_span, format!("there is no {format_name} called `{text}`")));
            }
        }
        match literal::parse(text.as_str().into(), format, tables) {
            Some(datum) => Ok(self.constant(datum, format, call.span)),
            None => {
                let problem = literal::refusal(text.as_str().into(), format, tables, self.diagnostics);
                self.fail(problem.placed(text_span))
            }
        }
    }
}
