//! Lists and whole columns as arguments. Each is a *series*: a run of cells that never change.
//!
//! So whatever depends on a list alone is worked out here for every row, and only read at run time.

use super::convert::with_first_non_number;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::{TableId, TermId};
use crate::check::term::Term;
use crate::lang::operation::{Builtin, Cells, Constants, Op, Reason};
use crate::lang::table::{Column, Field, Tables};
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind, Name};
use rules_runtime::error::Cause;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub(super) struct Series {
    /// The table of its column or list.
    pub(super) table: TableId,
    pub(super) field: Field,
    /// Those of all rows. After a `.`, they are the cells that those refer to.
    pub(super) cells: Cells,
    /// The row whose list it is. Without one, it has all of `cells`.
    pub(super) row: Option<TermId>,
    /// Tells `cells` from any others.
    path: String,
}

impl Series {
    pub(super) fn is_list(&self) -> bool {
        self.row.is_some()
    }

    pub(super) fn not_a_value(&self, span: Span, tables: &Tables) -> Diagnostic {
        let column = &self.cells.column(tables).name;
        match self.row {
            Some(_) => Diagnostic::at(span, format!("`{column}` is a list, not a value"))
                .help("read it with a function like `count`, `sum`, `contains` or `index`"),
            None => Diagnostic::at(span, format!("this is the whole column `{column}`, not a value")).help(format!(
                "read one cell like `{}[key].{column}`, or all with a function like `sum`",
                tables[self.table].name
            )),
        }
    }

    /// Where the members of `row` are among the cells.
    pub(super) fn range(&self, row: usize, tables: &Tables) -> Range<usize> {
        match (self.field, self.row) {
            (Field::List(list), Some(_)) => tables[self.table].lists[list].range(row),
            _ => 0..self.cells.column(tables).cells.len(),
        }
    }

    /// The same runs of other cells, which were `made` of its own.
    pub(super) fn with_cells(&self, cells: Arc<Constants>, made: &str) -> Self {
        Self { cells: Cells::Constants(cells), path: self.key(made), ..self.clone() }
    }

    /// Tells it, and what is made of it, from any other.
    pub(super) fn key(&self, made: &str) -> String {
        format!("{}/{made}", self.path)
    }
}

/// The constants that are made of series, each by a key that says how. Every formula that needs one shares it.
#[derive(Debug, Default)]
pub(crate) struct Derived(Mutex<HashMap<String, Arc<Constants>>>);

impl Derived {
    pub(crate) fn len(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    pub(super) fn get(&self, key: String, make: impl FnOnce() -> Column) -> Arc<Constants> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let number = known.len();
        Arc::clone(known.entry(key).or_insert_with(|| Arc::new(Constants { number, values: make() })))
    }
}

/// Other cells under the name of `column`, with its format and unit.
pub(super) fn like(column: &Column, cells: Vec<Option<Datum>>) -> Column {
    let mut like = Column::new(column.name.clone(), column.span, column.format, cells);
    like.unit = column.unit;
    like.first_non_number.clone_from(&column.first_non_number);
    like
}

/// `Name.Name`
fn dotted(expr: &Expr) -> Option<(&str, Span, &Name)> {
    let ExprKind::Member(owner, member) = &expr.kind else { return None };
    if let ExprKind::Name(name) = &owner.kind { Some((name, owner.span, member)) } else { None }
}

impl<'c> Checker<'c> {
    fn push_series(&mut self, series: Series, span: Span) -> TermId {
        self.series.push(series);
        self.push(Term::Series(self.series.len() - 1), Format::Number, span)
    }

    /// The `list` of one row, or else the members of all rows.
    pub(super) fn list_of(&mut self, table: TableId, list: usize, row: Option<TermId>, span: Span) -> TermId {
        let members = &self.rules.tables[table].lists[list].members;
        let path = format!("{}[{list}]", table.index());
        let cells = Cells::Constants(self.rules.derived.get(path.clone(), || like(members, members.cells.clone())));
        self.push_series(Series { table, field: Field::List(list), cells, row, path }, span)
    }

    /// `Table.Column`
    pub(super) fn whole_column(&mut self, table: &str, table_span: Span, name: &Name, span: Span) -> Typed {
        let table = self.table(table, table_span)?;
        if let Some(list) = self.rules.tables[table].list_called(&name.text) {
            return self.ready(table, Field::List(list), name.span).map(|()| self.list_of(table, list, None, span));
        }
        let column = self.named_column(table, name)?;
        let path = format!("{}.{}", table.index(), column.index());
        Ok(self.push_series(
            Series { table, field: Field::Column(column), cells: Cells::Column(table, column), row: None, path },
            span,
        ))
    }

    /// That column or field of each member of `series`.
    pub(super) fn project(&mut self, series: Series, name: &Name, span: Span) -> Typed {
        let tables = &*self.rules.tables;
        let members = series.cells.column(tables);
        let Format::Row(table) = members.format else {
            let message = format!(
                "each of `{}` is {}, which has no part called `{}`",
                members.name,
                tables.described(members.format),
                name.text
            );
            return self.fail(Diagnostic::at(name.span, message));
        };
        if tables[table].list_called(&name.text).is_some() {
            let problem =
                Diagnostic::at(name.span, format!("this would be a list of lists, since `{}` is one", name.text));
            let line = format!("COLUMN:{}|Total   VALUE:sum({})", tables[table].name, name.text);
            return self.fail(problem.help(format!("work out one value for each in a column, like {line}")));
        }
        let id = self.named_column(table, name)?;
        let column = &tables[table].columns[id];
        let path = format!("{}.{}", series.path, id.index());
        let cells = || members.cells.iter().map(|member| column.cells[member.as_ref()?.as_row()?].clone()).collect();
        let cells = Cells::Constants(self.rules.derived.get(path.clone(), || like(column, cells())));
        Ok(self.push_series(Series { cells, path, ..series }, span))
    }

    /// An argument that may be a series or a value.
    pub(super) fn series_or_value(&mut self, expr: &Expr, wanted: Option<Format>) -> Outcome<Result<Series, TermId>> {
        let term = match dotted(expr) {
            // Here a table wins over a property of its name.
            Some((table, span, name)) if self.is_table(table) => self.whole_column(table, span, name, expr.span)?,
            _ => self.anything(expr, wanted)?,
        };
        match self.nodes[term].term {
            Term::Series(series) => Ok(Ok(self.series[series].clone())),
            _ => self.only_value(term, expr.span).map(Err),
        }
    }

    /// Whether `name` is a table that nothing hides.
    pub(super) fn is_table(&self, name: &str) -> bool {
        !self.is_bound(name) && self.rules.tables.names.get(name).is_some()
    }

    /// An argument that must be a series. So a stat does not hide a table of its name here.
    pub(super) fn only_series(&mut self, expr: &Expr) -> Outcome<Series> {
        let tables = &self.rules.tables;
        let has_column = |table: &str, name: &Name| {
            tables.names.get(table).is_some_and(|table| tables[table].column_names.get(&name.text).is_some())
        };
        let is_meant = |&(table, _, name): &(&str, Span, &Name)| has_column(table, name) || !self.is_known(table);
        let term = match dotted(expr).filter(is_meant) {
            Some((table, span, name)) => self.whole_column(table, span, name, expr.span)?,
            None => self.anything(expr, None)?,
        };
        if let Term::Series(series) = self.nodes[term].term {
            return Ok(self.series[series].clone());
        }
        self.fail(
            Diagnostic::at(expr.span, "this must be a list, or a column of a table")
                .help("write a column as `Table.Column`"),
        )
    }

    /// Its cells, if its row is known.
    pub(super) fn fixed_run(&self, series: &Series) -> Option<Range<usize>> {
        let row = series.row.map_or(Some(0), |row| self.as_constant(row)?.as_row())?;
        Some(series.range(row, &self.rules.tables))
    }

    /// What `make` gives for the run of `series`. `made` tells `make` from any other.
    pub(super) fn of_run(
        &mut self,
        series: &Series,
        made: &str,
        format: Format,
        span: Span,
        make: impl Fn(Range<usize>) -> Datum,
    ) -> TermId {
        let tables = &*self.rules.tables;
        let Some(row) = series.row.filter(|_| self.fixed_run(series).is_none()) else {
            return self.constant(make(self.fixed_run(series).unwrap_or_default()), format, span);
        };
        let cells = || (0..tables[series.table].len()).map(|row| Some(make(series.range(row, tables)))).collect();
        let constants = self.rules.derived.get(series.key(made), || Column::new(String::new(), span, format, cells()));
        self.operate(Op::Element(constants), vec![row], format, span)
    }

    pub(super) fn number_of_run(
        &mut self,
        series: &Series,
        made: &str,
        span: Span,
        make: impl Fn(Range<usize>) -> f64,
    ) -> TermId {
        self.of_run(series, made, Format::Number, span, |run| Datum::Number(make(run) + 0.0))
    }

    pub(super) fn length(&mut self, series: &Series, span: Span) -> TermId {
        self.number_of_run(series, "length", span, |run| run.len() as f64)
    }

    /// Where its run starts and ends.
    pub(super) fn bounds(&mut self, series: &Series, span: Span) -> [TermId; 2] {
        [
            self.number_of_run(series, "start", span, |run| run.start as f64),
            self.number_of_run(series, "end", span, |run| run.end as f64),
        ]
    }

    /// The member at `position`, which counts from 1 and is known to be within `series`.
    pub(super) fn member_at(&mut self, series: &Series, position: TermId, span: Span) -> TermId {
        let column = series.cells.column(&self.rules.tables);
        let before = self.number_of_run(series, "before", span, |run| run.start as f64 - 1.0);
        let place = self.apply(Builtin::Add, [before, position], span);
        let derived = &self.rules.derived;
        let has_blanks = column.summary().has_blanks;
        let values = match &series.cells {
            Cells::Constants(constants) if !has_blanks && !column.cells.is_empty() => Arc::clone(constants),
            _ => derived.get(series.key("filled"), || {
                // A batch reads one even where the position has faulted.
                let cells = column.cells.iter().chain(column.cells.is_empty().then_some(&None));
                like(column, cells.map(|cell| Some(cell.clone().unwrap_or(column.format.zero()))).collect())
            }),
        };
        let member = self.operate(Op::Element(values), vec![place], column.format, span);
        if !has_blanks {
            return member;
        }
        let flags = || column.cells.iter().map(|cell| Some(Datum::Boolean(cell.is_some()))).collect();
        let flags = derived.get(series.key("is filled"), || Column::new(String::new(), span, Format::Boolean, flags()));
        let is_filled = self.operate(Op::Element(flags), vec![place], Format::Boolean, span);
        let is_filled = self.require(is_filled, Reason::naming(Cause::EmptyMember, [&*column.name]), &[position], span);
        self.after(is_filled, member)
    }

    /// Fails unless `other` has a cell for each of `first`, in the same place.
    pub(super) fn require_alike(&mut self, first: &Series, other: &Series, span: Span) -> Outcome<()> {
        let tables = &*self.rules.tables;
        let starts = |series: &Series| {
            if let Field::List(list) = series.field { Some(&tables[series.table].lists[list].starts) } else { None }
        };
        let has_same_row = match (first.row, other.row) {
            (Some(a), Some(b)) => self.is_same_term(a, b),
            (a, b) => a == b,
        };
        if first.table == other.table && has_same_row && (first.field == other.field || starts(first) == starts(other))
        {
            return Ok(());
        }
        let [first_name, other_name] = [first, other].map(|series| &tables[series.table].cells(series.field).name);
        let uneven =
            (0..tables[first.table].len()).filter(|_| first.table == other.table && has_same_row && first.is_list());
        self.fail(
            match uneven.into_iter().find(|&row| first.range(row, tables).len() != other.range(row, tables).len()) {
                Some(row) => {
                    Diagnostic::at(span, format!("`{other_name}` must be as long as `{first_name}`, in every row"))
                        .related(tables[first.table].row_spans[row], "here it is not")
                }
                None if first.is_list() => {
                    Diagnostic::at(span, format!("this must be a list of the same row as `{first_name}`"))
                }
                None => Diagnostic::at(
                    span,
                    format!("this must be a column of `{}`, like `{first_name}`", tables[first.table].name),
                ),
            },
        )
    }

    /// Whether two terms are sure to have one value.
    fn is_same_term(&self, a: TermId, b: TermId) -> bool {
        let mut pending = vec![(a, b)];
        let mut seen = std::collections::HashSet::new();
        while let Some((a, b)) = pending.pop() {
            let [first, second] = [a, b].map(|term| &self.nodes[term].term);
            if a == b || !seen.insert((a, b)) {
                continue;
            }
            let parts = |term: &Term| [term.operands(), term.branches().into_iter().flatten().collect()].concat();
            if !first.does_the_same(second) || parts(first).len() != parts(second).len() {
                return false;
            }
            pending.extend(parts(first).into_iter().zip(parts(second)));
        }
        true
    }

    /// Fails unless the cells of `series` are numbers.
    pub(super) fn require_numbers(&mut self, series: &Series, span: Span) -> Outcome<()> {
        let column = series.cells.column(&self.rules.tables);
        if !column.format.is_numeric() {
            let message =
                format!("expected numbers, but `{}` is {}", column.name, self.rules.tables.described(column.format));
            return self.fail(
                with_first_non_number(Diagnostic::at(span, message), column)
                    .help("`counta` and `countif` count cells of any format"),
            );
        }
        Ok(())
    }
}
