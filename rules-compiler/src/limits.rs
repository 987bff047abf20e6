//! Input past these limits is refused, so that no file can exhaust the stack, memory or patience.

/// Bytes in one file.
pub(crate) const FILE_BYTES: u64 = 256 << 20;
/// Columns in one table.
pub(crate) const COLUMNS: usize = 2_000;
/// Rows in one tab of a workbook, which is all that a spreadsheet has.
#[cfg(feature = "workbooks")]
pub(crate) const TAB_ROWS: usize = 1 << 20;
/// Bytes in one formula.
pub(crate) const FORMULA_BYTES: usize = 65_536;
/// Brackets, calls and prefix operators inside each other, counting those in called functions.
pub(crate) const NESTING: usize = 100;
/// Conditions that depend on each other in one formula, such as the cases of one `ifs`.
pub(crate) const BRANCH_DEPTH: usize = 256;
/// Operations in one formula, once its functions are expanded.
pub(crate) const EXPANDED_TERMS: usize = 100_000;
/// Numbers in a statistic that is worked out at run time, counting the cells of its columns.
pub(crate) const LISTED_NUMBERS: usize = 1_000;
/// Parts of one item in a campaign.
pub(crate) const PARTS: usize = 16;
/// Diagnostics that are shown in full.
pub(crate) const DIAGNOSTICS: usize = 200;
/// Bad cells that are reported for one column.
pub(crate) const BAD_CELLS: usize = 20;
/// Properties on one line of a list.
pub(crate) const PROPERTIES: usize = 256;
/// Those of them that are random or computed, which every drop has room for.
pub(crate) const ROLLED_PROPERTIES: usize = 16;
/// Lines that one roll of a list picks or tries, counting those of nested lists.
pub(crate) const LIST_STEPS: u32 = rules_runtime::list::STEPS;
