//! Makes lists and records of Lua's nested tables. Each value in one is a column too, which a layer can patch.

use super::compound::Read;
use super::{Typing, declare};
use crate::base::id::{ColumnId, TableId};
use crate::base::names::significant;
use crate::lang::table::{Column, Field, Kind};
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::model::table::{self as model, Step};
use std::collections::BTreeMap;

/// A column, and the rest of the way to it.
#[derive(Clone, Copy)]
struct Leaf<'m, 'a> {
    column: ColumnId,
    path: &'m [Step<'a>],
}

/// The leaves that one step leads to.
struct Branch<'m, 'a> {
    step: &'m Step<'a>,
    leaves: Vec<Leaf<'m, 'a>>,
}

/// What some leaves are together.
#[derive(Clone, Copy)]
struct Whole {
    format: Format,
    is_list: bool,
}

/// Takes the first step of each leaf. Fields are in the order of their names, and members in that of their positions.
fn branches<'m, 'a>(leaves: &[Leaf<'m, 'a>]) -> Vec<Branch<'m, 'a>> {
    let mut branches = BTreeMap::new();
    for leaf in leaves {
        let Some((step, path)) = leaf.path.split_first() else { continue };
        let order = match step {
            Step::Field(name) => (0, significant(name)),
            &Step::Member(position) => (position, String::new()),
        };
        branches.entry(order).or_insert(Branch { step, leaves: Vec::new() }).leaves.push(Leaf { path, ..*leaf });
    }
    branches.into_values().collect()
}

impl<'a> Typing<'_, 'a, '_> {
    pub(super) fn gather_nested(&mut self, id: TableId, written: &model::Table<'a>) {
        if self.tables[id].damaged {
            return;
        }
        let columns = &self.tables[id].column_names;
        let nested = written.nested.iter();
        let leaves: Vec<Leaf<'_, 'a>> = nested
            .filter_map(|nested| Some(Leaf { column: columns.get(&nested.column)?, path: &nested.path }))
            .collect();
        for Branch { step, leaves } in branches(&leaves) {
            let Step::Field(name) = step else { continue };
            let record = Snippet::standing_for(format!("{} {name}", written.name), name.span);
            let Some(whole) = self.whole(id, &leaves, &record) else { continue };
            let field = self.add_whole(id, name, whole);
            for row in 0..self.tables[id].len() {
                let mut values = self.gathered(id, row, &leaves, whole.format);
                self.add_row(id, field, &mut values);
            }
        }
    }

    /// `None` if no format fits, as with `{1, "a"}` or a list of lists. A record that they make is called `record`.
    fn whole(&mut self, table: TableId, leaves: &[Leaf<'_, 'a>], record: &Snippet<'a>) -> Option<Whole> {
        let all_go = |is_way: fn(Option<&Step<'_>>) -> bool| leaves.iter().all(|leaf| is_way(leaf.path.first()));
        if all_go(|step| step.is_none()) {
            let mut formats = leaves.iter().map(|leaf| self.tables[table].columns[leaf.column].format);
            let first = formats.next()?;
            let common = |a: Format, b: Format| {
                if a == b { Some(a) } else { (a.is_numeric() && b.is_numeric()).then_some(Format::Number) }
            };
            return Some(Whole { format: formats.try_fold(first, common)?, is_list: false });
        }
        if all_go(|step| matches!(step, Some(Step::Member(_)))) {
            let members: Vec<_> = branches(leaves).into_iter().flat_map(|branch| branch.leaves).collect();
            let member = self.whole(table, &members, record).filter(|member| !member.is_list)?;
            return Some(Whole { is_list: true, ..member });
        }
        let mut fields = Vec::new();
        for branch in branches(leaves).iter().filter(|_| leaves.iter().all(|leaf| !leaf.path.is_empty())) {
            let Step::Field(name) = branch.step else { return None };
            let inner = Snippet::standing_for(format!("{record} {name}"), name.span);
            fields.push((name, self.whole(table, &branch.leaves, &inner)?));
        }
        if fields.is_empty() || self.tables.names.get(record).is_some() {
            return None;
        }
        let id = self.tables.names.declare(record, record.span, self.diagnostics).ok()?;
        self.tables.all.push(declare::empty(&model::Table { kind: Kind::Record, ..model::Table::new(record.clone()) }));
        for (name, whole) in fields {
            self.add_whole(id, name, whole);
        }
        declare::add_record_key(&mut self.tables.all[id]);
        Some(Whole { format: Format::Row(id), is_list: false })
    }

    fn add_whole(&mut self, table: TableId, name: &Snippet<'a>, whole: Whole) -> Field {
        let column = Column::new(name.to_string(), name.span, whole.format, Vec::new());
        declare::add(&mut self.tables.all[table], column, whole.is_list, self.diagnostics)
    }

    /// The value that `leaves` have in `row`, or the members of their list.
    fn gathered(&mut self, table: TableId, row: usize, leaves: &[Leaf<'_, 'a>], format: Format) -> Vec<Read> {
        let span = self.tables[table].row_spans[row];
        let branches = branches(leaves);
        match (branches.first().map(|branch| branch.step), format) {
            (Some(Step::Member(_)), _) => {
                branches.iter().flat_map(|member| self.gathered(table, row, &member.leaves, format)).collect()
            }
            (Some(Step::Field(_)), Format::Row(record)) => {
                let mut fields = Vec::new();
                for field in self.tables[record].fields.clone() {
                    let Column { name, format, .. } = self.tables[record].cells(field);
                    let is_meant = |branch: &&Branch<'_, '_>| matches!(branch.step, Step::Field(own) if significant(own) == significant(name));
                    let leaves = branches.iter().find(is_meant).map_or(&[][..], |branch| &branch.leaves);
                    fields.push((field, self.gathered(table, row, leaves, *format)));
                }
                if fields.iter().all(|(_, values)| values.is_empty()) {
                    return Vec::new();
                }
                vec![Read { datum: Datum::Row(self.intern(record, fields, span)), span, unit: None }]
            }
            _ => {
                let cell = |leaf: &Leaf<'_, '_>| {
                    let column = &self.tables[table].columns[leaf.column];
                    Some(Read { datum: column.cells.get(row)?.clone()?, span, unit: Some(column.unit) })
                };
                leaves.iter().filter_map(cell).collect()
            }
        }
    }
}
