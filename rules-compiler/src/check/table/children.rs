//! `FROM`: the list of another table's rows that refer to each row.

use super::{Typing, refer};
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::TableId;
use crate::base::limits;
use crate::check::literal;
use crate::lang::table::{Field, Kind, Readiness};
use crate::lang::{Datum, Format};
use crate::source::Snippet;

impl Typing<'_, '_, '_> {
    /// Fills the `list` of `parents` with the rows whose column `from` refers to each.
    pub(super) fn list_children(&mut self, parents: TableId, list: usize, from: &Snippet<'_>) {
        let Ok(children) = self.children(parents, list, from) else {
            self.cells_mut(parents, Field::List(list)).readiness = Readiness::Failed;
            return;
        };
        let list = &mut self.tables.all[parents].lists[list];
        for rows in children {
            list.members.cells.extend(rows.into_iter().map(|row| Some(Datum::Row(row))));
            list.end_row();
        }
    }

    fn children(&mut self, parents: TableId, list: usize, from: &Snippet<'_>) -> Outcome<Vec<Vec<usize>>> {
        let tables = &self.tables;
        let listed = &tables[parents].lists[list].members;
        let table = match listed.format {
            Format::Row(table) if tables[table].kind == Kind::Plain => &tables[table],
            format => {
                let message =
                    format!("`FROM` lists the rows of a table, but each member here is {}", tables.described(format));
                return self.diagnostics.fail(Diagnostic::at(from.span, message));
            }
        };
        refer(Format::Row(parents), from.span, tables, self.diagnostics)?;
        if table.damaged {
            return Err(self.diagnostics.earlier());
        }
        let found = table.column_names.get(from).map(|column| &table.columns[column]);
        let Some(column) =
            found.filter(|column| column.readiness == Readiness::Ready && column.cells.len() == table.len())
        else {
            let problem =
                Diagnostic::at(from.span, format!("the table `{}` has no plain column called `{from}`", table.name));
            return self.diagnostics.fail(problem.suggest(from, table.column_names.iter()));
        };
        let mut children = vec![Vec::new(); tables[parents].len()];
        let mut orphans = Vec::new();
        for (row, cell) in column.cells.iter().enumerate() {
            let Some(cell) = cell else { continue };
            // A column that another tool has typed as a number or as text holds keys.
            let key = || tables.value(cell, column.format).map(|key| key.to_string()).unwrap_or_default();
            let is_reference = column.format == Format::Row(parents);
            let parent = if is_reference {
                Some(cell.clone())
            } else {
                literal::parse(key().as_str().into(), Format::Row(parents), tables)
            };
            match parent.and_then(|parent| parent.as_row()) {
                Some(parent) => children[parent].push(row),
                None if literal::means_no_row(&key(), Format::Row(parents), tables) => {}
                None if orphans.len() < limits::BAD_CELLS => orphans.push((row, key())),
                None => {}
            }
        }
        let mut outcome = Ok(children);
        for (row, key) in orphans {
            let problem = literal::no_row(&key, parents, tables, self.diagnostics).placed(table.row_spans[row]);
            let problem = literal::offer_empty(problem, &key, Format::Row(parents), &table.name, &column.name);
            outcome = self.diagnostics.fail(problem.related(from.span, format!("so `{}` must name one", column.name)));
        }
        outcome
    }
}
