//! Makes each table with its columns still empty, and notes where their cells will come from.

use super::format::{self, Settled};
use super::{Source, Told, Typing};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::{ColumnId, TableId};
use crate::base::names::{Names, folded};
use crate::check::tidy;
use crate::lang::Format;
use crate::lang::table::{Column, Field, Kind, ListColumn, Readiness, Table};
use crate::syntax::model::table as model;
use rules_runtime::case;

impl<'m, 'a> Typing<'m, 'a, '_> {
    /// `all` are the tables in the order of their ids.
    pub(super) fn declare(&mut self, written: &'m model::Table<'a>, all: &[&model::Table<'a>]) {
        let id = TableId::from(self.tables.all.len());
        let mut table = empty(written);
        let mut sources = Vec::new();
        let mut names = Names::<usize>::new("column");
        let mut keyable = Vec::new();
        for (position, column) in written.columns.iter().enumerate() {
            let holds_names = written.is_scope && (position == 0 || case::same_name(&column.name, "Name"));
            let declared = names.declare(&column.name, column.name.span, self.diagnostics);
            let settled =
                declared.and_then(|_| if holds_names { Ok(Settled::TEXT) } else { self.settle(column, written) });
            table.damaged |= settled.is_err();
            keyable.push(None);
            if declared.is_err() {
                continue;
            }
            let source = Source { written: column, settled: settled.unwrap_or(Settled::TEXT) };
            let is_record =
                matches!(source.settled.format, Format::Row(other) if all[other.index()].kind == Kind::Record);
            let field = self.add_field(&mut table, source, settled.is_ok() && !holds_names);
            if written.kind == Kind::Record {
                self.field_options.insert((id, field), &column.told);
            }
            let is_plain =
                !is_record && written.kind != Kind::Record && table.cells(field).readiness == Readiness::Ready;
            match field {
                Field::Column(column) if is_plain => keyable[position] = Some(column),
                _ if table.cells(field).readiness == Readiness::Ready => self.compound.push((id, field, source)),
                _ => {}
            }
            sources.extend(matches!(field, Field::Column(_)).then_some(is_plain.then_some(source)));
            if column.told.has_rules() || column.translates().is_some() {
                self.told.push(Told { table: id, field, written: column, spans: Vec::new() });
            }
        }
        table.damaged |= self.give_key(&mut table, written, &keyable).is_err();
        sources.resize(table.columns.len(), None);
        self.tables.all.push(table);
        self.unread.push(sources);
    }

    /// The format of `column`, unless what is said of it cannot go together.
    fn settle(&mut self, column: &'m model::Column<'a>, table: &model::Table<'a>) -> Outcome<Settled<'m, 'a>> {
        let name = &column.name;
        let maker = column.told.value.as_ref().map(|value| &value.text).or(column.told.from.as_ref());
        let filled = column.filled().chain(column.further.iter().flat_map(|further| further.values().flatten())).next();
        if let Some((maker, cell)) = maker.zip(filled) {
            let problem =
                Diagnostic::at(cell.text.span, format!("this cell is filled, but `{name}` is worked out by the rules"));
            let ignore = format!("to pass over the cells, write TABLE:{}   IGNORE:{name}", table.name);
            return self.diagnostics.fail(problem.related(maker.span, "by this").help("empty the column").help(ignore));
        }
        if let Some(value) = column.told.value.as_ref().filter(|_| column.is_list()) {
            return self
                .diagnostics
                .fail(Diagnostic::at(value.text.span, format!("`{name}` is a list, which no formula can give")));
        }
        if let Some(from) = column.told.from.as_ref().filter(|_| table.kind == Kind::Record) {
            return self
                .diagnostics
                .fail(Diagnostic::at(from.span, "no row can refer to a record, so it has no rows to list"));
        }
        format::settle(column, &self.tables.names, self.diagnostics)
    }

    fn add_field(&mut self, table: &mut Table, source: Source<'m, 'a>, is_sound: bool) -> Field {
        let Source { written, settled } = source;
        let mut column = Column::new(tidy(&written.name), written.name.span, settled.format, Vec::new());
        column.description = written.told.description.as_ref().map(ToString::to_string);
        if written.told.value.is_some() {
            column.readiness = if is_sound { Readiness::Pending } else { Readiness::Failed };
        }
        let is_list = written.is_list() && written.told.value.is_none();
        if is_list && !is_sound {
            column.readiness = Readiness::Failed;
        }
        add(table, column, is_list, self.diagnostics)
    }

    /// `keyable` has, for each column that was written, its id if it can be a part of a key.
    fn give_key(&mut self, table: &mut Table, written: &model::Table<'a>, keyable: &[Option<ColumnId>]) -> Outcome<()> {
        if written.kind == Kind::Record {
            add_record_key(table);
        }
        let problem = match written.key.iter().flatten().find(|&&position| keyable[position].is_none()) {
            _ if written.is_scope && written.kind != Kind::Plain => {
                Diagnostic::at(table.span, format!("`{}` is a scope, so it cannot be a format too", table.name))
            }
            _ if written.kind == Kind::Record && !written.rows.is_empty() => {
                Diagnostic::at(written.rows[0], format!("`{}` is a record, so no file can give it rows", table.name))
            }
            Some(_) if table.damaged => return self.diagnostics.outcome(),
            Some(&position) => {
                let name = &written.columns[position].name;
                Diagnostic::at(name.span, format!("`{name}` cannot be a key, since it is a list, a record or computed"))
                    .help(format!("name other columns in a `.lst` file, or none: TABLE:{}   KEY:NONE", table.name))
            }
            None => {
                table.key.extend(written.key.iter().flatten().filter_map(|&position| keyable[position]));
                return Ok(());
            }
        };
        self.diagnostics.fail(problem)
    }
}

/// Makes `column`, which has no cells yet, the last field of `table`.
pub(super) fn add(table: &mut Table, column: Column, is_list: bool, diagnostics: &mut Diagnostics) -> Field {
    let field = if is_list {
        table.lists.push(ListColumn { members: column, starts: vec![0] });
        Field::List(table.lists.len() - 1)
    } else {
        _ = table.column_names.declare(&column.name, column.span, diagnostics);
        table.columns.push(column);
        Field::Column((table.columns.len() - 1).into())
    };
    table.fields.push(field);
    field
}

/// The column that spells each record comes after its fields.
pub(super) fn add_record_key(table: &mut Table) {
    table.key.push(table.columns.len().into());
    table.columns.push(Column::new(String::new(), table.span, Format::Text, Vec::new()));
}

pub(super) fn empty(written: &model::Table<'_>) -> Table {
    Table {
        name: tidy(&written.name),
        span: written.name.span,
        kind: written.kind,
        description: written.description.as_ref().map(ToString::to_string),
        fields: Vec::new(),
        lists: Vec::new(),
        column_names: Names::new("column"),
        columns: Vec::new(),
        notes: written.notes.iter().map(|heading| (heading.to_string(), heading.span)).collect(),
        row_spans: if written.kind == Kind::Record { Vec::new() } else { written.rows.clone() },
        key: Vec::new(),
        other_keys: written.other_keys.iter().map(|(key, row)| (folded(key), *row)).collect(),
        sorted: Vec::new(),
        damaged: written.damaged,
    }
}
