//! Indices that keep a formula like `countif(Weapons.Kind, Kind)` from going through a whole column for each row.

use crate::base::id::TermId;
use crate::base::names::folded;
use crate::lang::Datum;
use crate::lang::operation::{Cells, Filter, Op, split_run};
use crate::lang::table::Tables;
use rules_runtime::Value;
use rules_runtime::functions::criterion::{Criterion, Tally, Total};
use rules_runtime::number;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashMap;
use std::ops::Range;

/// What one formula has learnt of the columns that it goes through.
#[derive(Default)]
pub(super) struct Scans {
    /// By the term and the spelling of its operands.
    results: HashMap<(TermId, String), Option<Datum>>,
    /// By the term and which of its tests it is for.
    indices: HashMap<(TermId, usize), Index>,
    /// For a term with one comparison: its result for the rows before each place of its index, and for those from there on.
    running: HashMap<TermId, [Vec<Option<f64>>; 2]>,
    /// The cells that were gone through one by one.
    pub(super) visited: usize,
}

/// The filled cells of one column.
#[derive(Default)]
struct Index {
    /// Each number with its row, from the least.
    numbers: Vec<(f64, usize)>,
    texts: HashMap<String, Vec<usize>>,
}

impl Index {
    fn of(cells: &Cells, tables: &Tables) -> Self {
        let column = cells.column(tables);
        let mut index = Self::default();
        for (row, cell) in column.cells.iter().enumerate() {
            match cell.as_ref().and_then(|cell| tables.value(cell, column.format)) {
                Some(Value::Number(number)) => index.numbers.push((number, row)),
                Some(Value::Text(text)) => index.texts.entry(folded(&text)).or_default().push(row),
                _ => {}
            }
        }
        index.numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        index
    }

    /// The places of the numbers that equal `wanted`.
    fn around(&self, wanted: f64) -> Range<usize> {
        let before =
            |limit: Ordering| self.numbers.partition_point(|&(number, _)| number::compare(number, wanted) < limit);
        before(Equal)..before(Greater)
    }

    /// All rows that could equal a text or a number, in order. `None` if the index cannot tell.
    fn rows_like(&self, text: &str, number: Option<f64>) -> Option<Vec<usize>> {
        if !self.texts.is_empty() {
            return Some(self.texts.get(&folded(text)).cloned().unwrap_or_default());
        }
        let mut rows: Vec<usize> = self.numbers[self.around(number?)].iter().map(|&(_, row)| row).collect();
        rows.sort_unstable();
        (!self.numbers.is_empty()).then_some(rows)
    }
}

impl Scans {
    /// What [`Op::apply`] gives.
    pub(super) fn apply(&mut self, term: TermId, op: &Op, operands: &[&Datum], tables: &Tables) -> Option<Datum> {
        /// A shorter run is not worth an index.
        const FEW: usize = 32;

        let plainly = || op.apply(operands.iter().copied(), tables, &[]);
        let is_scan = matches!(op, Op::Filter(_) | Op::Find(_));
        let Some((given, run)) = is_scan.then(|| split_run(operands)).flatten() else { return plainly() };
        if run.len() <= FEW {
            self.visited += run.len();
            return plainly();
        }
        let key = (term, format!("{operands:?}"));
        if let Some(result) = self.results.get(&key) {
            return result.clone();
        }
        let indexed = match op {
            Op::Filter(filter) => self.filter(term, filter, given, &run, tables),
            Op::Find(cells) => self.find(term, cells, given[0], &run, tables),
            _ => None,
        };
        let result = indexed.map(Datum::Number).or_else(|| {
            self.visited += run.len();
            plainly()
        });
        self.results.insert(key, result.clone());
        result
    }

    fn index(&mut self, term: TermId, test: usize, cells: &Cells, tables: &Tables) -> &Index {
        self.indices.entry((term, test)).or_insert_with(|| Index::of(cells, tables))
    }

    fn find(
        &mut self,
        term: TermId,
        cells: &Cells,
        wanted: &Datum,
        run: &Range<usize>,
        tables: &Tables,
    ) -> Option<f64> {
        let rows = match tables.value(wanted, cells.column(tables).format)? {
            Value::Text(text) => self.index(term, 0, cells, tables).rows_like(&text, None),
            value => self.index(term, 0, cells, tables).rows_like("", value.as_number()),
        }?;
        self.visited += rows.len();
        Some(cells.position(wanted, rows.into_iter().filter(|row| run.contains(row)), run.start, tables))
    }

    fn filter(
        &mut self,
        term: TermId,
        filter: &Filter,
        given: &[&Datum],
        run: &Range<usize>,
        tables: &Tables,
    ) -> Option<f64> {
        let criteria = filter.criteria(given)?;
        let is_equality = |criterion: &Criterion<'_>| {
            let (text, number) = criterion.operand();
            criterion.accepted() == [Equal] && !text.contains(['*', '?', '~']) && (!text.is_empty() || number.is_some())
        };
        let candidates = criteria.iter().enumerate().filter(|(_, criterion)| is_equality(criterion)).filter_map(
            |(test, criterion)| {
                let (text, number) = criterion.operand();
                self.index(term, test, &filter.tests[test].cells, tables).rows_like(text, number)
            },
        );
        let candidates: Vec<Vec<usize>> = candidates.collect();
        self.visited += candidates.iter().map(Vec::len).sum::<usize>();
        match (candidates.into_iter().min_by_key(Vec::len), &criteria[..]) {
            (Some(rows), _) => filter.apply(&criteria, rows.into_iter().filter(|row| run.contains(row)), tables),
            (None, &[only]) if run.len() == filter.tests[0].cells.column(tables).cells.len() => {
                self.ordered(term, filter, only, tables)
            }
            _ => None,
        }
    }

    /// A filter with one criterion like `"<=" & Level`, over all of its column.
    fn ordered(&mut self, term: TermId, filter: &Filter, criterion: Criterion<'_>, tables: &Tables) -> Option<f64> {
        let index = self.indices.entry((term, 0)).or_insert_with(|| Index::of(&filter.tests[0].cells, tables));
        let equals = index.around(criterion.operand().1.filter(|_| !index.numbers.is_empty())?);
        let amounts = || index.numbers.iter().map(|&(_, row)| filter.amount(row, tables));
        let [before, from] = self
            .running
            .entry(term)
            .or_insert_with(|| [running(filter.total, amounts()), running(filter.total, amounts().rev())]);
        match criterion.accepted() {
            [Less] => before[equals.start],
            [Less, Equal] => before[equals.end],
            [Greater] => from[index.numbers.len() - equals.end],
            [Equal, Greater] => from[index.numbers.len() - equals.start],
            _ => None,
        }
    }
}

/// The total of the first so many `amounts`, from none to all.
fn running(total: Total, amounts: impl Iterator<Item = Option<f64>>) -> Vec<Option<f64>> {
    let mut tally = Tally::new(total);
    let mut totals = vec![tally.total()];
    for amount in amounts {
        if let Some(amount) = amount {
            tally.add(amount, true);
        }
        totals.push(tally.total());
    }
    totals
}
