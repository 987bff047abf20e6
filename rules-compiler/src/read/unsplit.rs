//! Lines that are one cell only because they were typed or pasted with the wrong separator.

use super::comment;
use super::number::{self, NotRead};
use crate::diagnostic::Diagnostic;
use crate::model::{Notation, Table};
use crate::source::{Snippet, Tab};

/// The problem with a table of one column, if each of its lines holds what is meant to separate cells.
pub(super) fn table(table: &Table<'_>) -> Option<Diagnostic> {
    let ([header], [_, ..]) = (&table.header[..], &table.rows[..]) else { return None };
    let is_everywhere = |mark| header.contains(mark) && table.rows.iter().all(|row| row.cells[0].contains(mark));
    let marks = [("，", "full-width commas"), ("；", "full-width semicolons"), ("  ", "spaces")];
    let (_, marks) = marks.into_iter().find(|&(mark, _)| is_everywhere(mark))?;
    let problem = Diagnostic::at(header.span, format!("{marks} do not separate cells, so this is one column"));
    Some(problem.help("put `,`, `;` or a tab between cells"))
}

/// The problem with a row of `table` that is nothing but `cell`, if that is meant as several or as a comment.
pub(super) fn row(cell: &Snippet<'_>, table: &Table<'_>, is_formula_table: bool) -> Option<Diagnostic> {
    if table.header.len() < 2 || table.header[0].starts_with('#') {
        return None;
    }
    if cell.starts_with("//") {
        return comment::foreign(cell);
    }
    // In a name, a space follows a comma.
    let separates = |&(at, mark): &(usize, &str)| match mark {
        "," | ";" => !cell[at + 1..].starts_with(' '),
        "，" => cell[at + mark.len()..].trim_start().starts_with(|next: char| next.is_ascii_digit()),
        "=" => is_formula_table,
        _ => true,
    };
    let (_, mark) = cell.match_indices(['\t', ';', ',', '，', '=']).find(separates)?;
    if number::parse(cell, Notation::Unsure) != Err(NotRead::NotANumber) {
        return None;
    }
    let shown = |mark: &str| if mark == "\t" { "a tab".to_owned() } else { format!("`{mark}`") };
    let own = char::from(table.separator).to_string();
    let help = match table.separator {
        Tab::CELL_END => "put each value in a cell of its own".to_owned(),
        _ if own == mark => "take away the quotes around the line".to_owned(),
        _ => format!("this table has {} between its cells", shown(&own)),
    };
    let message = format!("this row is one cell, because {} does not split it", shown(mark));
    Some(Diagnostic::at(cell.span, message).help(help))
}
