//! The rows right under a header that belong to it: the formats, or the names of its columns' parts.

use super::advice::Advice;
use super::draft::Draft;
use super::formats::{self, Recognizer};
use super::grid::Row;
use super::settle::Settler;
use super::type_row::{self, Verdict};
use super::{header, intruders};
use crate::base::diagnostic::Diagnostic;
use crate::syntax::model::table::{Hint, Table};

impl Settler<'_, '_> {
    /// Takes those rows out of the body of `draft`.
    pub(super) fn take_head(&mut self, draft: &mut Draft<'_>, advice: &Advice<'_>) {
        if draft.formats.is_some() || draft.layout.is_headless {
            return;
        }
        if draft.layout.data.is_none() || draft.layout.header.is_none() {
            self.take_formats(draft, advice);
        }
        if draft.formats.is_none() && !draft.table.is_block && draft.fields.is_empty() {
            let problem = take_parts(draft, advice).or_else(|| take_stray_formats(draft, advice));
            self.report(problem, &mut draft.table);
        }
    }

    fn take_formats(&mut self, draft: &mut Draft<'_>, advice: &Advice<'_>) {
        let Table { is_scope, is_block, damaged, .. } = draft.table;
        let is_table = &|name: &str| self.names.contains(name, self.model);
        let recognizer = Recognizer { is_table, is_scope, is_block };
        let verdict = match draft.body.split_first().filter(|(row, _)| recognizer.is_formats(row, &draft.header)) {
            None => Verdict::Data,
            Some(_) if is_block => Verdict::Formats,
            Some((row, below)) => type_row::judge(row, below, is_table),
        };
        if verdict == Verdict::Data {
            if is_block && !damaged {
                let span = draft.body.first().map_or(draft.table.name.span, |row| row.span);
                let problem = Diagnostic::at(span, format!("the table `{}` has no row of formats", draft.table.name));
                self.report([problem.help("under the column names, add a row like `NUMBER,STRING`")], &mut draft.table);
            }
            return;
        }
        let row = draft.body.remove(0);
        let as_data = |meaning: &str| {
            let header = draft.header_above_data;
            let first = if header == draft.header.index { row.index } else { header + 1 };
            advice.help(meaning, &[format!("HEADER:{}", header + 1), draft.data_from(first).to_string()])
        };
        if verdict == Verdict::Either {
            let problem = Diagnostic::at(row.span, "this could be the row of formats, or a row of data")
                .help(as_data("if it is data"))
                .help(advice.help("if these are formats", &[draft.header_token(), formats_token(&row)]));
            self.report([problem], &mut draft.table);
        } else if verdict == Verdict::Presumed {
            let help = as_data(&format!("row {} was taken for the row of formats; if it is data", row.index + 1));
            draft.table.hints.push(Hint { span: row.span, help });
        }
        draft.formats = Some(row);
    }
}

pub(super) fn formats_token(row: &Row<'_>) -> String {
    format!("FORMATS:{}", row.index + 1)
}

/// The problem with a first row like `,Min,Max,Min,Max`, under a header like `Name,Melee,,Ranged,`.
fn take_parts(draft: &mut Draft<'_>, advice: &Advice<'_>) -> Option<Diagnostic> {
    let Draft { header, body, layout, .. } = &*draft;
    let [parts, next, ..] = &body[..] else { return None };
    let is_shared = |column: usize| {
        let is_unnamed = header.value(column).is_none() || header.is_merged_into(column);
        is_unnamed && parts.value(column).is_some() && parts.value(column - 1).is_some()
    };
    let has_no_key = parts.value(0).is_none_or(|first| first.text.span == header.cells[0].text.span);
    let is_over_values = |column: usize| next.value(column).is_some_and(intruders::is_value);
    let names_parts = layout.data.is_none()
        && parts.index == header.index + layout.further_header_rows + 1
        && !parts.cells.iter().any(intruders::is_value)
        && (1..parts.cells.len()).any(|column| is_shared(column) && (has_no_key || is_over_values(column)));
    if !names_parts {
        return None;
    }
    let rows = format!("HEADER:{}..{}", header.index + 1, parts.index + 1);
    let problem = Diagnostic::at(parts.span, "this row seems to name the parts of the columns above it")
        .help(advice.help("to join the names of both rows", &[rows]));
    header::add_parts(&mut draft.header, &draft.body.remove(0));
    Some(problem)
}

/// The problem with a row of type names that would be data, because of the rows above it or of `DATA`.
fn take_stray_formats(draft: &mut Draft<'_>, advice: &Advice<'_>) -> Option<Diagnostic> {
    let wordy = draft.body.iter().take(header::HEADER_ROWS).take_while(|row| !row.has_number()).count();
    let position = (0..wordy).find(|&position| {
        let row = &draft.body[position];
        formats::has_type_names(row)
            && type_row::judge(row, &draft.body[position + 1..], &|_| false) == Verdict::BorneOut
    })?;
    let row = draft.body.drain(..=position).next_back()?;
    let tokens = [draft.header_token(), formats_token(&row), draft.data_from(row.index + 1).to_string()];
    let problem = Diagnostic::at(row.span, "this row of type names would be read as data");
    Some(problem.help(advice.help("to take it for the formats", &tokens)))
}
