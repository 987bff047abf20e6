//! References to cells, as `.xlsx`, `.xls` and `.ods` each spell them.

use super::lexer::{is_wordy, leading};
use crate::source::Address;
use std::ops::RangeInclusive;

/// A rectangle of cells.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    /// `None` for the tab of the formula.
    pub(super) tab: Option<String>,
    pub(super) rows: RangeInclusive<usize>,
    pub(super) columns: RangeInclusive<usize>,
}

impl Reference {
    pub(super) fn single(&self) -> Option<Address> {
        let first = Address { row: *self.rows.start(), column: *self.columns.start() };
        (first == Address { row: *self.rows.end(), column: *self.columns.end() }).then_some(first)
    }
}

/// The reference that starts `text`, and the rest. `tabs` are the names of the workbook's tabs.
pub(super) fn parse<'t>(text: &'t str, tabs: &[&str]) -> Option<(Reference, &'t str)> {
    if let Some(inside) = text.strip_prefix('[') {
        let (reference, rest) = unbracketed(inside, tabs)?;
        return Some((reference, rest.strip_prefix(']')?));
    }
    // `LOG10(` and `HP1_Max` only start like cells.
    unbracketed(text, tabs).filter(|(_, rest)| !rest.starts_with(|next| is_wordy(next) || next == '('))
}

fn unbracketed<'t>(text: &'t str, tabs: &[&str]) -> Option<(Reference, &'t str)> {
    let (tab, rest) = leading_tab(text, tabs);
    let (left, top, rest) = corner(rest)?;
    let Some(rest) = rest.strip_prefix(':') else {
        return Some((Reference { tab, rows: top?..=top?, columns: left..=left }, rest));
    };
    let (other_tab, rest) = leading_tab(rest, tabs);
    let (right, bottom, rest) = corner(rest).filter(|_| other_tab.is_none() || other_tab == tab)?;
    let rows = match (top, bottom) {
        (Some(top), Some(bottom)) => top.min(bottom)..=top.max(bottom),
        (None, None) => 0..=usize::MAX,
        _ => return None,
    };
    Some((Reference { tab, rows, columns: left.min(right)..=left.max(right) }, rest))
}

/// Reads `Tab!`, `'My tab'!`, `$Tab.`, the bare `.` of the same tab, or nothing.
fn leading_tab<'t>(text: &'t str, tabs: &[&str]) -> (Option<String>, &'t str) {
    let bare = text.strip_prefix('$').unwrap_or(text);
    let named = |tab: &str| {
        let rest = bare.strip_prefix(tab).or_else(|| bare.strip_prefix(&format!("'{}'", tab.replace('\'', "''"))))?;
        Some((Some(tab.to_owned()), rest.strip_prefix(['!', '.'])?))
    };
    let shortest_rest = tabs.iter().filter_map(|tab| named(tab)).min_by_key(|(_, rest)| rest.len());
    shortest_rest.unwrap_or((None, text.strip_prefix('.').unwrap_or(text)))
}

/// The column and row of `$B$2`, or only the column of `B`.
fn corner(text: &str) -> Option<(usize, Option<usize>, &str)> {
    let (letters, rest) = leading(text.strip_prefix('$').unwrap_or(text), |next| next.is_ascii_uppercase());
    let column = Address::column_of(letters)?;
    match leading(rest.strip_prefix('$').unwrap_or(rest), |next| next.is_ascii_digit()) {
        ("", _) => Some((column, None, rest)),
        (digits, rest) => Some((column, Some(digits.parse::<usize>().ok()?.checked_sub(1)?), rest)),
    }
}
