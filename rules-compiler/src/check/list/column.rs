//! Table columns whose cells name lists.

use super::ListChecker;

use crate::base::limits;

impl ListChecker<'_> {
    /// Reports the cells of `LIST` columns that name none.
    pub(super) fn columns(&mut self) {
        for column in self.checked.tables.all.iter().flat_map(|table| &table.columns) {
            let names = column.texts();
            let cells = column.list_names.iter().flatten().zip(names);
            let problems = cells.filter_map(|(&span, name)| Some(self.find(name).err()?.placed(span)));
            for problem in problems.take(limits::BAD_CELLS).collect::<Vec<_>>() {
                self.diagnostics.report(problem);
            }
        }
    }
}
