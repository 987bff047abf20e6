//! What a spreadsheet stored beside its cell formulas.

use crate::base::Span;

/// The result of a stat's cell formula, as the workbook has it.
#[derive(Debug)]
pub(crate) struct StoredValue {
    /// Where the stat is declared.
    pub(crate) stat: Span,
    pub(crate) text: String,
    pub(crate) span: Span,
    /// Where each stat that the formula reads is declared.
    pub(crate) reads: Vec<Span>,
}
