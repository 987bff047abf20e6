//! Works out the data that goes with the code: the order of steps, the catalogue of objects, and the random lists.

mod catalog;
mod list;

use crate::check::Checked;
use crate::program::schema::Schema;
use crate::program::{Code, Program};
use crate::source::Sources;
use std::sync::Arc;

pub(crate) fn lay_out(code: Arc<Code>, checked: &Checked, schema: Arc<Schema>, sources: Arc<Sources>) -> Program {
    let sheets = code.sheets.iter().zip(&checked.sheets);
    let layouts = sheets.map(|(code, sheet)| catalog::layout(code, sheet, checked, &sources)).collect();
    let list_bytes = list::list_bytes(checked, &sources);
    Program { sources, schema, code, layouts, list_bytes }
}
