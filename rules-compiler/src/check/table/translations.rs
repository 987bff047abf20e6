//! Links each translation to its original, checks its holes, and counts what is missing.

use super::Told;
use crate::base::diagnostic::{Diagnostic, Diagnostics, list, slip};
use crate::base::id::ColumnId;
use crate::base::{Span, limits};
use crate::lang::table::{Field, Readiness, Tables};
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::model::schema::Explanation;
use crate::syntax::model::table::LANGUAGES;
use rules_runtime::case;
use std::collections::BTreeSet;

/// How far one language is translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// Its code, such as `de`.
    pub language: String,
    /// The texts of the columns and explanations that are translated into any language.
    pub texts: usize,
    /// How many of them it lacks.
    pub missing: usize,
}

pub(in crate::check) fn check(
    tables: &mut Tables,
    all: &[Told<'_, '_>],
    explanations: &[Explanation<'_>],
    diagnostics: &mut Diagnostics,
) -> Vec<Coverage> {
    let mut used = BTreeSet::new();
    for told in all {
        let Some((original, column, code)) = original_of(told, tables, diagnostics) else { continue };
        let Some(language) = language(&code, tables, diagnostics) else { continue };
        let columns = &tables[told.table].columns;
        let texts = columns[original].cells.iter().zip(&columns[column].cells).enumerate();
        let problems = texts.filter_map(|(row, (original, text))| {
            other_holes(original.as_ref()?.as_text()?, text.as_ref()?.as_text()?, told.span(row, tables))
        });
        problems.take(limits::BAD_CELLS).for_each(|problem| _ = diagnostics.report(problem));
        tables.all[told.table].columns[original].translations.push((language, column));
        used.insert(language);
    }
    for Explanation { original, translations } in explanations {
        for (code, text) in translations {
            used.extend(language(code, tables, diagnostics));
            let without_original =
                || Some(Diagnostic::at(code.span, "this translates an `EXPLANATION`, but there is none"));
            if let Some(problem) =
                original.as_ref().map_or_else(without_original, |original| other_holes(original, text, text.span))
            {
                diagnostics.report(problem);
            }
        }
    }
    tables.languages = tables.names.get(LANGUAGES).filter(|_| !used.is_empty());
    let languages = tables.languages.into_iter().flat_map(|table| used.iter().map(move |&row| (table, row)));
    languages.map(|(table, row)| coverage(row, tables.row_name(table, row), tables, explanations)).collect()
}

/// The column that `told` translates, its own, and its language.
fn original_of<'a>(
    told: &Told<'_, 'a>,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Option<(ColumnId, ColumnId, Snippet<'a>)> {
    let table = &tables[told.table];
    let (name, code) = told.written.translates().filter(|_| !table.damaged)?;
    let Field::Column(column) = told.field else { return None };
    let Some(original) = table.column_names.get(&name) else {
        let meant = slip(&name, table.column_names.iter().filter(|known| !known.contains('@')))?;
        let problem =
            Diagnostic::at(name.span, format!("the table `{}` has no column `{name}` to translate", table.name));
        diagnostics.report(problem.help(format!("did you mean `{meant}@{code}`?")));
        return None;
    };
    let is_text = |column: ColumnId| {
        table.columns[column].format == Format::Text && table.columns[column].readiness == Readiness::Ready
    };
    (is_text(original) && is_text(column)).then_some((original, column, code))
}

/// The row of the language with this `code`.
fn language(code: &Snippet<'_>, tables: &Tables, diagnostics: &mut Diagnostics) -> Option<usize> {
    let table = &tables[tables.names.get(LANGUAGES)?];
    let has_code =
        |cell: &Option<Datum>| cell.as_ref().and_then(Datum::as_text).is_some_and(|key| case::same_name(key, code));
    let row = table.single_key().and_then(|key| key.cells.iter().position(has_code));
    if row.is_none() && !table.damaged {
        let problem = Diagnostic::at(code.span, format!("the table `{LANGUAGES}` has no row `{code}`"));
        diagnostics.report(
            problem
                .related(table.span, "a table of this name lists the languages")
                .help("add the row, or give the table another name"),
        );
    }
    row
}

/// The names of the holes in `text`, such as the `0` of `{0}` and the `n` of `{n:2}`. Doubled braces make none.
fn holes(text: &str) -> BTreeSet<&str> {
    let mut holes = BTreeSet::new();
    let mut depth = 0_usize;
    let mut braces = text.match_indices(['{', '}']).peekable();
    while let Some((at, brace)) = braces.next() {
        if depth == 0 && braces.next_if_eq(&(at + 1, brace)).is_some() {
            continue;
        }
        if depth == 0 && brace == "{" {
            holes.extend(text[at + 1..].split(['}', '{', ':', ',']).next().map(str::trim));
        }
        depth = if brace == "{" { depth + 1 } else { depth.saturating_sub(1) };
    }
    holes
}

/// The problem with a translated `text` at `span`, if its holes are not those of its `original`.
fn other_holes(original: &str, text: &str, span: Span) -> Option<Diagnostic> {
    let [wanted, found] = [original, text].map(holes);
    let listed = |a: &BTreeSet<&str>, b| list(a.difference(b).map(|hole| format!("{{{hole}}}")), "and");
    let message = match (listed(&found, &wanted), listed(&wanted, &found)) {
        _ if wanted == found => return None,
        (extra, lacking) if extra.is_empty() => format!("this translation lacks {lacking}"),
        (extra, lacking) if lacking.is_empty() => format!("this translation has {extra}, which its original lacks"),
        (extra, lacking) => format!("this translation has {extra}, where its original has {lacking}"),
    };
    Some(Diagnostic::at(span, message).help(format!("the original is: {original}")))
}

fn coverage(row: usize, language: String, tables: &Tables, explanations: &[Explanation<'_>]) -> Coverage {
    let mut coverage = Coverage { language, texts: 0, missing: 0 };
    for table in &tables.all {
        for column in table.columns.iter().filter(|column| !column.translations.is_empty()) {
            let translation = column
                .translations
                .iter()
                .find(|(language, _)| *language == row)
                .map(|&(_, column)| &table.columns[column]);
            let texts = (0..table.len()).filter(|&row| column.cells[row].is_some());
            coverage.texts += texts.clone().count();
            coverage.missing +=
                texts.filter(|&row| translation.is_none_or(|translation| translation.cells[row].is_none())).count();
        }
    }
    // Most rules explain their stats only to designers, so one translation shows that they are meant for players.
    if explanations.iter().any(|explanation| !explanation.translations.is_empty()) {
        let has_it = |explanation: &&Explanation<'_>| {
            explanation.translations.iter().any(|(code, _)| case::same_name(code, &coverage.language))
        };
        let translated = explanations.iter().filter(has_it).count();
        coverage.texts += explanations.len();
        coverage.missing += explanations.len() - translated;
    }
    coverage
}
