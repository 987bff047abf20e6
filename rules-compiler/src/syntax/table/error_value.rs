//! What spreadsheets save in place of a value that they could not work out.

use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::model::cell::Flaw;

/// In English, and those of other languages that [`has_the_form`] does not cover.
const KNOWN: &[&str] = &[
    "#N/A",
    "#DIV/0!",
    "#NAME?",
    "#NULL!",
    "#NUM!",
    "#REF!",
    "#VALUE!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
    "#GETTING_DATA",
    "#NV",
    "#N/D",
    "#N/B",
    "#I/T",
    "#Н/Д",
    "#YOK",
    "#HIÁNYZIK",
];

/// Whether `text` can be nothing but a spreadsheet's error. LibreOffice numbers some, as in `Err:502`.
pub(super) fn is_known(text: &str) -> bool {
    match text.as_bytes() {
        [b'E', b'r', b'r', b':', b'5', b'0'..=b'9', b'0'..=b'9'] => true,
        [b'#', ..] => KNOWN.contains(&text) || has_the_form(text),
        _ => false,
    }
}

/// Whether `text` is like `#VALORE!`, `#¿NOMBRE?` or `#ДЕЛ/0!`.
fn has_the_form(text: &str) -> bool {
    let word = text[1..].trim_start_matches(['¡', '¿']).strip_suffix(['!', '?']).unwrap_or_default();
    word.starts_with(char::is_uppercase) && word.chars().all(|next| next.is_uppercase() || "/0_.".contains(next))
}

pub(in crate::syntax) fn problem(cell: &Snippet<'_>, flaw: Flaw) -> Diagnostic {
    match flaw {
        Flaw::Error => Diagnostic::at(cell.span, format!("this cell holds the spreadsheet's error `{cell}`"))
            .help("mend its formula, or empty the cell"),
        Flaw::Uncalculated => Diagnostic::at(cell.span, "this cell's formula has no stored value")
            .help("open the workbook in a spreadsheet and save it, which works out its formulas"),
    }
}
