//! Reads the members of a list out of its cell.

use super::Typing;
use super::compound::{Problems, Read, part};
use crate::base::diagnostic::Diagnostic;
use crate::check::literal;
use crate::lang::Format;
use crate::source::Snippet;
use crate::syntax::members::{self, Shape};
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::model::table::Column;
use crate::syntax::number;

/// How the lists of one column or field are written.
#[derive(Clone, Copy)]
pub(super) struct ListStyle<'m, 'a> {
    pub(super) format: Format,
    /// The separator that the cells show.
    pub(super) separator: u8,
    /// Those that files declare instead.
    pub(super) declared: &'m [Snippet<'a>],
    pub(super) has_decimal_commas: bool,
}

impl ListStyle<'_, '_> {
    fn declared_for(&self, cell: &Cell<'_>) -> Option<&str> {
        let signs = self.declared.iter().find(|signs| signs.span.file == cell.text.span.file)?;
        (self.format == Format::Text || members::inside(&cell.text).is_none()).then_some(signs)
    }

    /// The problem with a `column` of `table` whose commas could all be decimal marks, in a file that has those.
    pub(super) fn doubt_commas(&self, column: &Column<'_>, table: &str) -> Option<Diagnostic> {
        if self.format != Format::Number || self.separator != b',' || !self.has_decimal_commas {
            return None;
        }
        let is_split = |cell: &&Cell<'_>| {
            cell.text.contains(',') && self.declared_for(cell).is_none() && members::inside(&cell.text).is_none()
        };
        let cells = column.filled().chain(column.further.iter().flat_map(|further| further.values().flatten()));
        let mut cells = cells.filter(is_split);
        let first = &cells.clone().next()?.text;
        let line = |format: &str| format!("COLUMN:{table}|{format}={}", column.name);
        cells.all(|cell| number::with_comma(&cell.text).is_some()).then(|| {
            Diagnostic::at(first.span, format!("`{first}` could be one number with a decimal comma, or two members"))
                .help(format!("for one number in each cell, write {}", line("NUMBER")))
                .help(format!("for lists of whole numbers, write {}", line("INTEGER[]")))
                .help(format!("for lists of fractions, put `|` between members, or after the only one: `{first}|`"))
        })
    }
}

impl Typing<'_, '_, '_> {
    pub(super) fn read_list(
        &mut self,
        cell: &Cell<'_>,
        style: ListStyle<'_, '_>,
        depth: usize,
        values: &mut Vec<Read>,
        problems: &mut Problems<'_>,
    ) {
        let format = style.format;
        let declared = style.declared_for(cell);
        let split = match declared {
            Some(signs) => members::list_at(&cell.text, signs),
            None => members::list(&cell.text, style.separator, self.shape(format)),
        };
        let members::List { members, separator } = match split {
            Ok(split) => split,
            Err(problem) => return problems.add(problem).unwrap_or_default(),
        };
        let has_commas = separator == ',' || declared.is_some();
        let is_json = cell.text.starts_with('[') && declared.is_none();
        let has_separator = cell.text.contains(separator);
        for written in members {
            if is_json && &*written == "null" {
                let problem = Diagnostic::at(written.span, "a list cannot hold `null`");
                problems.add::<()>(problem.help("take it out, or put it in quotes if it is text"));
                continue;
            }
            let is_quoted = written.starts_with(['"', '\'']);
            let member = match written.len() == cell.text.len() && !has_commas && cell.number().is_some() {
                true => cell.clone(),
                false if declared.is_some() && format == Format::Text => {
                    Cell { text: written, content: Content::Text(Notation::Point) }
                }
                false => part(written, cell, has_commas),
            };
            // Beside another separator, or where the table has them, a comma can be a decimal mark.
            let is_fraction = format == Format::Number
                && (has_separator || style.has_decimal_commas)
                && member.text.contains(',')
                && member.number().is_some_and(|read| Some(read.value) == number::with_comma(&member.text));
            match self.run_together(&member, format, separator).filter(|_| !is_quoted && !is_fraction) {
                Some(problem) => _ = problems.add::<()>(problem),
                None => values.extend(self.read_value(&member, format, depth, problems)),
            }
        }
    }

    /// The problem with a `member` that may be several, with another sign between them than the `separator`.
    fn run_together(&self, member: &Cell<'_>, format: Format, separator: char) -> Option<Diagnostic> {
        let text = &member.text;
        let is_sign = |sign: char| matches!(sign, '|' | ';' | ',' | ' ');
        if format == Format::Text || self.shape(format) != Shape::Simple || !text.contains(is_sign) {
            return None;
        }
        let pieces: Vec<&str> = text.split(is_sign).filter(|piece| !piece.is_empty()).collect();
        let is_one = literal::parse(member.into(), format, &self.tables).is_some();
        let are_members = pieces.iter().all(|&piece| literal::parse(piece.into(), format, &self.tables).is_some());
        if pieces.len() < 2 || !are_members || is_one && !number::is_list(text) {
            return None;
        }
        let message = match is_one {
            true => format!("`{text}` could be one number, or several members"),
            false => format!("`{text}` is read as one member, since this list has `{separator}` between them"),
        };
        let problem = Diagnostic::at(text.span, message)
            .help(format!("for several members, write `{}`", pieces.join(&separator.to_string())));
        Some(match member.number().filter(|_| is_one) {
            Some(number) => problem.help(format!("for one, write `{}`", number.value)),
            None => problem,
        })
    }
}
