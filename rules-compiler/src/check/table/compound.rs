//! Reads the columns that hold lists or records.

use super::format::Basis;
use super::lists::ListStyle;
use super::{Source, Typing, refer};
use crate::base::diagnostic::{Diagnostic, count};
use crate::base::id::TableId;
use crate::base::{Span, limits};
use crate::check::literal;
use crate::lang::table::{Column, Field, Kind, Readiness};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::members::{self, Shape};
use crate::syntax::model::cell::{Cell, Content, Notation};

/// A value, with its place and how it is shown there.
pub(super) struct Read {
    pub(super) datum: Datum,
    pub(super) span: Span,
    /// `None` for a plain 0, and for what is no number.
    pub(super) unit: Option<Unit>,
}

/// The problems of one column, of which only the first are reported.
pub(super) struct Problems<'p> {
    source: &'p Source<'p, 'p>,
    found: Vec<Diagnostic>,
    more: usize,
    /// The members so far, which count towards the limit on cells.
    pub(super) members: usize,
}

impl Problems<'_> {
    pub(super) fn count(&self) -> usize {
        self.found.len() + self.more
    }

    fn is_full(&self) -> bool {
        self.found.len() >= limits::BAD_CELLS
    }

    /// Adds to the problem that was found after `count` others, if there is one.
    pub(super) fn amend(&mut self, count: usize, amend: impl FnOnce(Diagnostic) -> Diagnostic) {
        if let Some(problem) = self.found.get_mut(count) {
            *problem = amend(problem.clone());
        }
    }

    pub(super) fn add<T>(&mut self, problem: Diagnostic) -> Option<T> {
        if self.is_full() {
            self.more += 1;
        } else if let Basis::Declared(format) = self.source.settled.basis {
            self.found.push(problem.related(format.span, format!("the format of `{}`", self.source.written.name)));
        } else {
            self.found.push(problem);
        }
        None
    }
}

impl Typing<'_, '_, '_> {
    pub(super) fn read_compound(&mut self) {
        let compound = std::mem::take(&mut self.compound);
        // A list of children holds rows without naming them, so it needs no key of theirs.
        for (table, field, source) in compound.iter().filter(|(.., source)| source.written.told.from.is_none()) {
            if let Basis::Declared(name) = source.settled.basis
                && refer(source.settled.format, name.span, &self.tables, self.diagnostics).is_err()
            {
                self.cells_mut(*table, *field).readiness = Readiness::Failed;
            }
        }
        let mut members = 0;
        for &(table, field, ref source) in &compound {
            if self.tables[table].kind == Kind::Record || self.tables[table].cells(field).readiness != Readiness::Ready
            {
                continue;
            }
            let mut problems = Problems { source, found: Vec::new(), more: 0, members };
            match (field, &source.written.told.from) {
                (Field::List(list), Some(from)) => self.list_children(table, list, from),
                _ => self.read_field(table, field, &mut problems),
            }
            members = problems.members;
            if !problems.found.is_empty() {
                self.cells_mut(table, field).readiness = Readiness::Failed;
            }
            let name = &source.written.name;
            let rest = (problems.more > 0).then(|| {
                Diagnostic::at(name.span, format!("{} of `{name}` cannot be read", count(problems.more, "more value")))
            });
            problems.found.into_iter().chain(rest).for_each(|problem| _ = self.diagnostics.report(problem));
        }
    }

    pub(super) fn cells_mut(&mut self, table: TableId, field: Field) -> &mut Column {
        let table = &mut self.tables.all[table];
        match field {
            Field::Column(column) => &mut table.columns[column],
            Field::List(list) => &mut table.lists[list].members,
        }
    }

    fn read_field(&mut self, table: TableId, field: Field, problems: &mut Problems<'_>) {
        let Source { written, settled } = *problems.source;
        let rows = self.tables[table].len();
        let is_packed = written.format.as_deref().and_then(crate::source::schema::member_format).is_some();
        let texts = (0..rows).flat_map(|row| written.cells_of(row)).map(|cell| &*cell.text);
        let style = is_packed.then(|| ListStyle {
            format: settled.format,
            separator: members::separator(texts, self.shape(settled.format)),
            declared: &written.separators,
            has_decimal_commas: written.has_decimal_commas,
        });
        if let Some(problem) = style.and_then(|style| style.doubt_commas(written, &self.tables[table].name)) {
            return problems.add(problem).unwrap_or_default();
        }
        let mut values = Vec::new();
        for row in 0..rows {
            for cell in written.cells_of(row) {
                match style {
                    Some(style) => self.read_list(cell, style, 0, &mut values, problems),
                    None => values.extend(self.read_value(cell, settled.format, 0, problems)),
                }
            }
            if let Some(extra) = values.get(limits::MEMBERS) {
                problems.add::<()>(members::too_many(&Snippet::new("", extra.span)));
            }
            problems.members += values.len();
            if problems.members > limits::CELLS {
                problems.add::<()>(crate::syntax::model::limits::too_many_cells(written.name.span));
                return;
            }
            self.add_row(table, field, &mut values);
        }
    }

    /// Moves the `values` of one row into its column or list.
    pub(super) fn add_row(&mut self, table: TableId, field: Field, values: &mut Vec<Read>) {
        if let Some(told) = self.told.iter_mut().find(|told| told.table == table && told.field == field) {
            told.spans.extend(values.iter().map(|value| value.span));
            if matches!(field, Field::Column(_)) && values.is_empty() {
                told.spans.push(told.written.name.span);
            }
        }
        let column = self.cells_mut(table, field);
        if matches!(field, Field::Column(_)) && values.is_empty() {
            column.cells.push(None);
        }
        for Read { datum, unit, .. } in values.drain(..) {
            // Zeros suit any unit, so the first other number decides.
            if let Some(unit) = unit.filter(|&unit| unit != column.unit) {
                let is_first = column.unit == Unit::Plain
                    && column.cells.iter().rev().flatten().all(|cell| *cell == Datum::Number(0.0));
                column.unit = if is_first { unit } else { Unit::Mixed };
            }
            column.cells.push(Some(datum));
        }
        if let Field::List(list) = field {
            self.tables.all[table].lists[list].end_row();
        }
    }

    pub(super) fn shape(&self, format: Format) -> Shape {
        match format {
            Format::Pair => Shape::Pair,
            Format::Row(table) if self.tables[table].kind == Kind::Record => Shape::Record,
            _ => Shape::Simple,
        }
    }

    pub(super) fn read_value(
        &mut self,
        cell: &Cell<'_>,
        format: Format,
        depth: usize,
        problems: &mut Problems<'_>,
    ) -> Option<Read> {
        let span = cell.text.span;
        let datum = match (self.shape(format), format) {
            (Shape::Record, Format::Row(record)) => {
                Some(Datum::Row(self.read_record(cell, record, depth + 1, problems)?))
            }
            (Shape::Pair, _) => literal::parse(
                (&*members::inside(&cell.text).unwrap_or(cell.text.clone())).into(),
                format,
                &self.tables,
            ),
            (_, Format::Text) if let Some(text) = members::localized(&cell.text) => Some(Datum::Text((*text).into())),
            _ => literal::parse(cell.into(), format, &self.tables),
        };
        let Some(datum) = datum else {
            // Looking for a suggestion takes time.
            let problem = if problems.is_full() {
                Diagnostic::general("")
            } else {
                literal::refusal(cell.into(), format, &self.tables, self.diagnostics)
            };
            return problems.add(problem.placed(span));
        };
        let unit = cell.number().filter(|number| format.is_numeric() && number.value != 0.0).map(Unit::from);
        Some(Read { datum, span, unit })
    }
}

/// A part of `whole` as a cell of its own. Between commas, a number can only have a decimal point.
pub(super) fn part<'a>(text: Snippet<'a>, whole: &Cell<'_>, has_commas: bool) -> Cell<'a> {
    let notation = match whole.content {
        Content::Text(notation) if !has_commas => notation,
        _ => Notation::Point,
    };
    let text = members::unquoted(text);
    Cell { content: Content::of(&text, notation), text }
}
