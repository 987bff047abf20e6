//! Input past these limits is refused, so that no file can exhaust the stack, memory or patience.

/// Bytes in one table or workbook.
pub(crate) const FILE_BYTES: usize = 64 << 20;
/// Bytes in a file of any other kind, which costs more to read.
pub(crate) const SCRIPT_BYTES: usize = 8 << 20;
/// Bytes in all files together, and in one workbook once it is unpacked.
pub(crate) const TOTAL_BYTES: usize = 256 << 20;
/// Lines in one file, or rows in one tab, which is all that a spreadsheet has.
pub(crate) const ROWS: usize = 1 << 20;
/// Cells in all tables together, counting empty ones.
pub(crate) const CELLS: usize = 10_000_000;
/// Columns in one table.
pub(crate) const COLUMNS: usize = 2_000;
/// Members of the list in one cell.
pub(crate) const MEMBERS: usize = 10_000;
/// Records within each other.
pub(crate) const RECORD_NESTING: usize = 8;
/// Files and folders within the `FOLDER` of a column.
pub(crate) const FOLDER_FILES: usize = 200_000;
/// Operations for the rows of all computed columns and checks together, counting each cell that one goes through.
pub(crate) const ROW_OPERATIONS: usize = 200_000_000;
/// Bytes in the name of anything but a row or an object.
pub(crate) const NAME_BYTES: usize = 1_000;
/// Sheets, scopes, and the slots of one sheet, each by themselves.
pub(crate) const KINDS: usize = 1_000;
/// Sheets after one `SHEET`.
pub(crate) const SHARING_SHEETS: usize = 100;
/// Stats in all sheets together, counting a local once for each sheet that has it.
pub(crate) const STATS: usize = 50_000;
/// Objects, counting each once for each sheet that can hold it.
pub(crate) const OBJECTS: usize = 500_000;
/// Bytes in one formula.
pub(crate) const FORMULA_BYTES: usize = 65_536;
/// Brackets, calls and prefix operators inside each other, counting those in called functions.
pub(crate) const NESTING: usize = 100;
/// Conditions that depend on each other in one formula, such as the cases of one `ifs`.
pub(crate) const BRANCH_DEPTH: usize = 256;
/// Operations in one formula, once its functions are expanded.
pub(crate) const EXPANDED_TERMS: usize = 100_000;
/// Operations in all formulas together, counting a modifier's once for each object that it aims at.
pub(crate) const OPERATIONS: usize = 1_000_000;
/// Bytes of text in a formula that count as one more operation.
pub(crate) const TEXT_PER_OPERATION: usize = 256;
/// Numbers in a statistic that is worked out at run time, counting the cells of its columns.
pub(crate) const LISTED_NUMBERS: usize = 1_000;
/// Parts of one item in a campaign.
pub(crate) const PARTS: usize = 16;
/// Diagnostics that are shown in full.
pub(crate) const DIAGNOSTICS: usize = 200;
/// Errors that are kept. Later ones are only counted.
pub(crate) const KEPT_ERRORS: usize = 10_000;
/// Names that are compared with mistakes in one run, to suggest what was meant.
pub(crate) const CANDIDATES: usize = 2_000_000;
/// Rows that are looked at to tell what a column mostly holds.
pub(crate) const SAMPLE_ROWS: usize = 100;
/// Bad cells that are reported for one column.
pub(crate) const BAD_CELLS: usize = 20;
/// Properties on one line of a list.
pub(crate) const PROPERTIES: usize = 256;
/// Those of them that are random or computed, which every drop has room for.
pub(crate) const ROLLED_PROPERTIES: usize = 16;
/// The 32-bit words that those take at most.
#[cfg(feature = "interpreter")]
pub(crate) const ROLLED_WORDS: usize = ROLLED_PROPERTIES * 2;
/// Lines that all `rows:` lines together stand for.
pub(crate) const ROW_LINES: usize = 250_000;
/// The `rows:` lines of one group whose rows depend on a parameter.
pub(crate) const WINDOWS: usize = rules_runtime::list::MOST_WINDOWS;
/// Lines, or values of its formula, that `unique` tells apart in one group.
pub(crate) const UNIQUE_CLASSES: usize = rules_runtime::list::MOST_CLASSES;
/// Texts that a formula of a list chooses among, unless they are the cells of one column.
pub(crate) const CHOSEN_TEXTS: usize = 1_000;
/// The weights of one pick that are formulas, which share this equally.
pub(crate) const FORMULA_WEIGHTS: u64 = 400_000_000_000;
/// Lines that one roll of a list picks or tries, counting those of nested lists.
pub(crate) const LIST_STEPS: u32 = rules_runtime::list::STEPS;
/// Bytes of stack for formatting generated code, which is enough for any that the other limits allow.
#[cfg(feature = "format")]
pub(crate) const FORMATTER_STACK: usize = 64 << 20;
