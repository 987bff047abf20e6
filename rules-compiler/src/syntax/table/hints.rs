//! What may be right as it is, but explains an error that the checker finds there.

use super::advice::Advice;
use super::draft::{Draft, is_read};
use super::grid::Row;
use crate::base::limits;
use crate::base::names::significant;
use crate::syntax::model::table::Hint;
use std::collections::HashMap;

/// For each column that has the name of an earlier one.
pub(super) fn repeated_names(draft: &Draft<'_>, advice: &Advice<'_>) -> Vec<Hint> {
    let mut seen = HashMap::new();
    let mut repeats = Vec::new();
    let mut ignored = Vec::new();
    for name in draft.header.texts().filter(|name| is_read(name) && !draft.table.is_block) {
        let spans: &mut Vec<_> = seen.entry(significant(name)).or_default();
        spans.push(name.span);
        if spans[0] != name.span {
            repeats.push(name.span);
            ignored.push(format!("{name}#{}", spans.len()));
        }
    }
    let hint = |span| Hint { span, help: advice.help("to read only the first", &[draft.also_ignoring(&ignored)]) };
    repeats.into_iter().take(limits::BAD_CELLS).map(hint).collect()
}

/// For the rows of one word that divide a wide table, such as Diablo II's `Expansion`.
pub(super) fn dividers(draft: &Draft<'_>, advice: &Advice<'_>) -> Vec<Hint> {
    let is_divider = |row: &&Row<'_>| row.cells.len() == 1 && !row.has_number();
    let Some(first) = draft.body.first().filter(|_| draft.header.filled() > 2 && !draft.table.is_block) else {
        return Vec::new();
    };
    let dividers: Vec<&Row<'_>> = draft.body.iter().filter(is_divider).take(limits::BAD_CELLS + 1).collect();
    if dividers.is_empty() || dividers.len() > limits::BAD_CELLS || dividers.len() * 2 >= draft.body.len() {
        return Vec::new();
    }
    let data = dividers.iter().fold(draft.data_from(first.index), |data, row| data.without(row.index));
    let help = advice.help("if rows of one cell only divide the table", &draft.tokens_with(&data));
    dividers.iter().map(|row| Hint { span: row.span, help: help.clone() }).collect()
}
