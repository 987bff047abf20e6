//! The operations that go through a run of cells. Their last two operands are where that starts and ends.

use super::Constants;
use crate::base::id::{ColumnId, TableId};
use crate::lang::Datum;
use crate::lang::table::{Column, Tables};
use rules_runtime::functions::criterion::{Criterion, Total};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cells {
    Column(TableId, ColumnId),
    Constants(Arc<Constants>),
}

impl Cells {
    pub(crate) fn column<'c>(&'c self, tables: &'c Tables) -> &'c Column {
        match self {
            &Self::Column(table, column) => &tables[table].columns[column],
            Self::Constants(constants) => &constants.values,
        }
    }

    /// The position of the first of `rows` that holds `wanted`, where that of the row `start` is 1. Or else 0.
    pub(crate) fn position(
        &self,
        wanted: &Datum,
        mut rows: impl Iterator<Item = usize>,
        start: usize,
        tables: &Tables,
    ) -> f64 {
        let cells = &self.column(tables).cells;
        let found = rows.find(|&row| cells[row].as_ref().is_some_and(|cell| cell.compare(wanted).is_eq()));
        found.map_or(0, |row| row - start + 1) as f64
    }
}

/// A total over the rows that meet some criteria, as in `countif` and `maxifs`.
#[derive(Debug, PartialEq)]
pub(crate) struct Filter {
    /// The table of the cells, for faults.
    pub(crate) table: TableId,
    pub(crate) tests: Vec<Test>,
    /// Without them, each row counts as 1.
    pub(crate) amounts: Option<Cells>,
    pub(crate) total: Total,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Test {
    pub(crate) cells: Cells,
    /// Whether its operands are an operator and a number, and not only the criterion's text.
    pub(crate) is_comparison: bool,
}

/// The operands before the last two, and the run that those give.
pub(crate) fn split_run<'o, 'd>(operands: &'o [&'d Datum]) -> Option<(&'o [&'d Datum], Range<usize>)> {
    let [others @ .., start, end] = operands else { return None };
    Some((others, start.as_number()? as usize..end.as_number()? as usize))
}

impl Filter {
    pub(crate) fn cells(&self) -> impl Iterator<Item = &Cells> {
        self.tests.iter().map(|test| &test.cells).chain(&self.amounts)
    }

    /// The criterion of each test.
    pub(crate) fn criteria<'d>(&self, operands: &[&'d Datum]) -> Option<Vec<Criterion<'d>>> {
        let mut operands = operands.iter();
        let criterion = |test: &Test| {
            let text = operands.next()?.as_text()?;
            Some(if test.is_comparison {
                Criterion::compare(text, operands.next()?.as_number()?)
            } else {
                Criterion::read(text)
            })
        };
        self.tests.iter().map(criterion).collect()
    }

    pub(crate) fn amount(&self, row: usize, tables: &Tables) -> Option<f64> {
        self.amounts.as_ref().map_or(Some(1.0), |amounts| amounts.column(tables).cells[row].as_ref()?.as_number())
    }

    pub(crate) fn apply(
        &self,
        criteria: &[Criterion<'_>],
        rows: impl Iterator<Item = usize>,
        tables: &Tables,
    ) -> Option<f64> {
        let tested: Vec<&Column> = self.tests.iter().map(|test| test.cells.column(tables)).collect();
        let passes = |row: usize| {
            criteria.iter().zip(&tested).try_fold(true, |so_far, (criterion, column)| {
                let cell = column.cells[row].as_ref().and_then(|cell| tables.value(cell, column.format));
                Some(so_far & criterion.passes(cell.as_ref())?)
            })
        };
        self.total.of(rows, passes, |row| self.amount(row, tables))
    }
}
