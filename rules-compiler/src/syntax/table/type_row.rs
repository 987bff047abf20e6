//! Whether a row of type names is one. `STR`, `Int` and `Long` are everyday words too, so the cells below must bear it out.

use super::formats;
use super::grid::Row;
use crate::base::limits;
use crate::lang::Format;
use crate::syntax::literal::Literal;
use crate::syntax::number;
use rules_runtime::case;

/// The type names that a game's data may well hold.
const EVERYDAY_WORDS: &[&str] = &[
    "str", "int", "text", "short", "long", "single", "double", "real", "whole", "float", "decimal", "byte", "pair",
    "number", "dice", "var",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The cells below it are the values that it announces.
    BorneOut,
    /// It is written as only formats are.
    Formats,
    /// It is taken for formats, since the check of its columns will fail if it is data.
    Presumed,
    Either,
    Data,
}

/// What the cells under one type name say of it.
#[derive(PartialEq, Eq)]
enum Evidence {
    For,
    Against,
    /// It names text, or nothing stands below it.
    Silent,
}

/// Judges a `row` whose words could be formats. `is_table` tells those that name a table.
pub(super) fn judge(row: &Row<'_>, below: &[Row<'_>], is_table: &dyn Fn(&str) -> bool) -> Verdict {
    let below = &below[..below.len().min(limits::SAMPLE_ROWS)];
    let evidence: Vec<Evidence> = (0..row.cells.len()).map(|column| evidence(row, column, below)).collect();
    let is_belied = evidence.contains(&Evidence::Against);
    if evidence.contains(&Evidence::For) && !is_belied {
        return Verdict::BorneOut;
    }
    let words: Vec<&str> = row.texts().map(|text| formats::bare(text)).filter(|word| !word.starts_with('#')).collect();
    let types: Vec<&str> = words.iter().copied().filter(|word| formats::plain(word).is_some()).collect();
    let has_two_spellings = matches!(types[..], [a, b, ..] if a != b && a.eq_ignore_ascii_case(b));
    if words.first().is_some_and(|first| formats::is_our_spelling(first)) && !has_two_spellings {
        return Verdict::Formats;
    }
    let is_telling = row.texts().any(|text| formats::is_formula(text) || formats::bare(text).len() < text.len())
        || types.iter().any(|word| formats::is_our_spelling(word) || !is_everyday(word));
    let is_in_small_letters = !types.iter().any(|word| word.contains(char::is_uppercase));
    let tables = words.iter().filter(|word| formats::plain(word).is_none() && is_table(word)).count();
    let are_all_known = types.len() + tables == words.len();
    if evidence.contains(&Evidence::For) || tables > 0 && !is_belied {
        return Verdict::Presumed;
    }
    if is_belied || !are_all_known {
        let is_like_a_tool = is_in_small_letters && (are_all_known || !is_belied);
        return if is_telling || is_like_a_tool { Verdict::Presumed } else { Verdict::Data };
    }
    let is_echoed = repeats_a_word(row) && below.iter().filter(|row| repeats_a_word(row)).count() * 2 > below.len();
    match (is_telling, is_in_small_letters) {
        (false, false) if is_echoed => Verdict::Data,
        (true, true) => Verdict::Formats,
        (true, false) | (false, true) if !is_echoed && !has_two_spellings => Verdict::Formats,
        _ => Verdict::Either,
    }
}

fn evidence(row: &Row<'_>, column: usize, below: &[Row<'_>]) -> Evidence {
    let format = row.value(column).and_then(|word| formats::plain(&word.text));
    let Some(format) = format.filter(|&format| format != Format::Text) else { return Evidence::Silent };
    let mut cells = below.iter().filter_map(|row| row.value(column)).peekable();
    if cells.peek().is_none() {
        Evidence::Silent
    } else if cells.any(|cell| number::is_number(&cell.text) || Literal::from(cell).value(format).is_some()) {
        Evidence::For
    } else {
        Evidence::Against
    }
}

fn is_everyday(word: &str) -> bool {
    EVERYDAY_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `row` starts like `DEX,Dex`: a key, and the label that spells it.
fn repeats_a_word(row: &Row<'_>) -> bool {
    matches!(&row.cells[..], [key, label, ..] if case::equal(&key.text, &label.text))
}
