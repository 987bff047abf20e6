//! The loop over a table behind `countif` and `sumif`.

use crate::base::id::{ColumnId, TableId};
use crate::lang::Datum;
use crate::lang::table::Tables;
use rules_runtime::functions::criterion::Criterion;

/// Adds up the rows whose `tested` cell meets a criterion. Its operands are the criterion's text,
/// or else an operator and a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SumIf {
    pub(crate) table: TableId,
    pub(crate) tested: ColumnId,
    /// Without it, each row counts as 1.
    pub(crate) summed: Option<ColumnId>,
}

impl SumIf {
    pub(crate) fn apply(self, text: &Datum, number: Option<&Datum>, tables: &Tables) -> Option<f64> {
        let criterion = match number {
            Some(number) => Criterion::compare(text.as_text()?, number.as_number()?),
            None => Criterion::read(text.as_text()?),
        };
        let table = &tables[self.table];
        let tested = &tables[self.table].columns[self.tested];
        let number = |cell: &Option<Datum>| cell.as_ref().and_then(Datum::as_number).unwrap_or(0.0);
        criterion.sum(
            table.len(),
            |row| tables.value(tested.cells[row].as_ref()?, tested.format),
            |row| self.summed.map_or(1.0, |summed| number(&table.columns[summed].cells[row])),
        )
    }
}
