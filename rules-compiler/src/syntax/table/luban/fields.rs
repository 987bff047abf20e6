//! Luban's fields. One may take several columns, and several rows.

use super::types::{Kind, Type};
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::number;
use crate::syntax::table::advice::Advice;
use crate::syntax::table::draft::{Draft, is_read};
use crate::syntax::table::grid::Row;
use crate::syntax::table::spread;
use std::ops::Range;

pub(in crate::syntax::table) struct Field {
    /// From its name up to the next.
    pub(super) columns: Range<usize>,
    pub(super) ty: Type,
    /// Whether a further row of names has split it into columns of their own.
    pub(super) has_parts: bool,
    /// The columns that it takes only because they have no name.
    pub(super) unmerged: Vec<usize>,
}

impl Field {
    /// A text file cannot merge, so the name of a list also stands over the filled columns without one that follow it.
    pub(super) fn take_unnamed(&mut self, header: &mut Row<'_>, body: &[Row<'_>]) {
        let is_filled = |&column: &usize| body.iter().any(|row| row.value(column).is_some());
        let last = self.columns.clone().skip(1).rfind(is_filled).filter(|_| self.ty.is_compound());
        for column in last.into_iter().flat_map(|last| self.columns.start + 1..=last) {
            if header.value(column).is_none() {
                header.repeat(column - 1, column);
                self.unmerged.push(column);
            }
        }
    }

    /// Luban writes `null` for no value, and `""` for empty text.
    pub(super) fn read_blanks(&self, body: &mut [Row<'_>]) {
        let is_text = self.ty.kind == Kind::Single && self.ty.holds_text();
        if !self.ty.is_nullable && !is_text {
            return;
        }
        for cell in body.iter_mut().filter_map(|row| row.cells.get_mut(self.columns.start)) {
            match &*cell.text {
                "null" if self.ty.is_nullable => cell.content = Content::Dash,
                "\"\"" if is_text => {
                    *cell = Cell { text: Snippet::new("", cell.text.span), content: Content::Text(Notation::Point) };
                }
                _ => {}
            }
        }
    }

    /// The format of the `columns` under one of its names. Luban never groups digits, so `1,100` is two values.
    pub(super) fn format(&self, columns: Range<usize>, body: &[Row<'_>]) -> Option<String> {
        let is_own = columns.start == self.columns.start && !(self.has_parts && self.ty.is_compound());
        let is_several = |cell: &Cell<'_>| cell.text.contains([',', ' ']) && number::is_number(&cell.text);
        let has_several = || body.iter().any(|row| columns.clone().filter_map(|at| row.value(at)).any(is_several));
        self.ty.column_format().filter(|_| is_own).or_else(|| has_several().then(|| "STRING".to_owned()))
    }

    /// What leaves its values in doubt. `is_listed` tells the names to which a `COLUMN` gives the format of a list.
    pub(in crate::syntax::table) fn problem(
        &self,
        draft: &Draft<'_>,
        is_listed: impl Fn(&str) -> bool,
        advice: &Advice<'_>,
    ) -> Option<Diagnostic> {
        let name = |column: usize| draft.header.value(column).map(|cell| &cell.text).filter(|name| is_read(name));
        let columns: Vec<usize> = self.columns.clone().filter(|&column| name(column).is_some()).collect();
        if columns.len() < 2 {
            return None;
        }
        // Among numbers, notes would be refused anyway.
        let takes_anything = self.ty.format.is_none() || self.ty.holds_text();
        let is_doubtful = |&column: &usize| takes_anything && name(column).is_some_and(|name| !is_listed(name));
        let mut doubtful = self.unmerged.iter().copied().filter(is_doubtful);
        if let Some(problem) = doubtful.find_map(|column| self.notes_or_members(draft, column, advice)) {
            return Some(problem);
        }
        let is_plain_list = self.ty.kind == Kind::List
            && !self.has_parts
            && (self.ty.format.is_some() || name(columns[0]).is_some_and(|name| is_listed(name)));
        let is_positional = self.ty.is_compound() && !is_plain_list;
        let across = is_positional.then(|| spread::gap_across(&draft.header, &columns, &draft.body)).flatten();
        let goes_down = draft.layout.is_continued == Some(true) && (is_positional || self.has_parts);
        across.or_else(|| goes_down.then(|| gap_down(draft, &columns, advice)).flatten())
    }

    fn notes_or_members(&self, draft: &Draft<'_>, column: usize, advice: &Advice<'_>) -> Option<Diagnostic> {
        let name = &draft.header.cells[column].text;
        let cell = draft.body.iter().find_map(|row| row.value(column))?;
        let first = draft.written_names.iter().position(|other| other == &**name)?;
        let is_same = |&&other: &&usize| draft.written_names[other] == **name;
        let notes = self.unmerged.iter().filter(is_same).map(|other| format!("{name}#{}", other + 1 - first));
        let problem = Diagnostic::at(cell.text.span, format!("this cell could be a part of `{name}`, or a note"))
            .related(name.span, "this is the last name before it")
            .help(format!("if it is a part, put this in a `.lst` file: COLUMN:{}|STRING[]={name}", draft.table.name));
        Some(problem.help(advice.help("if it is a note", &[draft.also_ignoring(&notes.collect::<Vec<_>>())])))
    }
}

/// The problem with an empty cell in one of the `columns`, which would pair the values below it with the wrong ones beside them.
fn gap_down(draft: &Draft<'_>, columns: &[usize], advice: &Advice<'_>) -> Option<Diagnostic> {
    let key = draft.header.cells.iter().position(|name| is_read(&name.text))?;
    let continues = |above: &Row<'_>, row: &Row<'_>| {
        row.value(key).is_none_or(|cell| above.value(key).is_some_and(|own| own.text.span == cell.text.span))
    };
    let problem = draft.body.chunk_by(continues).find_map(|record| {
        let rows = record.iter().filter(|row| columns.iter().any(|&column| row.value(column).is_some()));
        columns.iter().find_map(|&column| {
            let mut rest = rows.clone().skip_while(|row| row.value(column).is_some());
            let row = rest.next()?;
            Some(spread::gap(row, column, &draft.header, rest.find_map(|row| row.value(column))?))
        })
    })?;
    Some(problem.help(advice.help("to read each row by itself", &["CONTINUED:NO".to_owned(), "KEY:NONE".to_owned()])))
}
