//! Luban's tables. Their first column tells what each row is: `##var` has names, `##type` formats and `##` comments.

use super::formats;
use super::grid::Row;
use crate::base::diagnostic::Diagnostic;

pub(super) struct Parts<'a> {
    pub(super) header: Row<'a>,
    pub(super) formats: Option<Row<'a>>,
    pub(super) body: Vec<Row<'a>>,
    /// Whether a name has the `*` of a list that goes on in further rows.
    pub(super) is_continued: bool,
}

/// What follows the `##` that starts `row`, in small letters.
fn mark(row: &Row<'_>) -> Option<String> {
    Some(row.cells.first()?.text.strip_prefix("##")?.to_ascii_lowercase())
}

/// Whether `rows`, none of which is blank, start as Luban's do. Its first versions had the names after a bare `##`.
pub(super) fn is_table(rows: &[Row<'_>]) -> bool {
    let has_names = |row: &Row<'_>| row.filled() > 1 && !row.has_number();
    let marked = rows.iter().map_while(|row| Some((mark(row)?, row)));
    marked.enumerate().any(|(position, (mark, row))| {
        let starts_data =
            || rows[1..].iter().any(|row| row.value(0).is_none()) || rows.get(1).and_then(self::mark).is_some();
        has_names(row)
            && (mark.starts_with("var")
                || mark.starts_with("column")
                || position == 0 && mark.is_empty() && starts_data())
    })
}

pub(super) fn split(mut rows: Vec<Row<'_>>) -> Result<Parts<'_>, Diagnostic> {
    let head_length = rows.iter().take_while(|row| mark(row).is_some()).count();
    let mut body = rows.split_off(head_length);
    body.retain(|row| mark(row).is_none());
    if let Some(row) = rows.iter().find(|row| mark(row).is_some_and(|mark| mark.contains("column"))) {
        let problem =
            Diagnostic::at(row.cells[0].text.span, "this table has a row for each field, which cannot be read");
        return Err(problem.help("copy it, and paste it transposed, with `##var` in its corner"));
    }
    let is_marked = |row: &Row<'_>, word: &str| mark(row).is_some_and(|mark| mark.starts_with(word));
    // Under names that follow a bare `##`, a `##var` row has only the parts of some columns.
    let first = rows
        .iter()
        .position(|row| is_marked(row, "var") && (row.value(1).is_some() || rows[0].value(1).is_none()))
        .unwrap_or(0);
    let mut header = rows.remove(first);
    let is_continued = header.texts().any(|name| name.starts_with('*'));
    for column in 0..header.cells.len() {
        let name = &mut header.cells[column].text;
        *name = if name.starts_with('*') { name.after(1) } else { name.clone() };
    }
    let mut formats = rows.iter().find(|row| is_marked(row, "type")).cloned();
    formats.iter_mut().for_each(translate_types);
    for fields in rows.iter().filter(|row| is_marked(row, "var")) {
        add_fields(&mut header, fields);
    }
    Ok(Parts { header, formats, body, is_continued })
}

/// A further `##var` row names the parts of the columns above it.
fn add_fields(header: &mut Row<'_>, fields: &Row<'_>) {
    let mut owner = String::new();
    for column in 1..fields.cells.len() {
        if let Some(name) = header.value(column) {
            owner = name.text.to_string();
        }
        if let Some(field) = fields.value(column) {
            header.put(column, format!("{owner} {}", field.text.trim_start_matches('*')));
            header.merges.retain(|&[first, last]| !(first..=last).contains(&column));
            header.merges.extend(fields.merges.iter().filter(|&&[first, _]| first == column));
        }
    }
}

/// A type that only Luban's own schema defines is left to be inferred.
fn translate_types(row: &mut Row<'_>) {
    for column in 0..row.cells.len() {
        let format = our_format(&row.cells[column].text).unwrap_or_default();
        row.put(column, format);
    }
}

/// `int` for `int?` or `int#ref=Items`, and `int[]` for `list,int` or `(array#sep=;),int`.
fn our_format(written: &str) -> Option<String> {
    let word = |text: &str| {
        text.trim_start_matches(['(', ' ']).split(|next: char| !next.is_alphanumeric()).next().map(str::to_owned)
    };
    let outer = word(written)?;
    if !["list", "array", "set"].contains(&&*outer) {
        return formats::plain(&outer).map(|_| outer);
    }
    let after_outer = written.split_once(')').filter(|_| written.starts_with('(')).map_or(written, |(_, rest)| rest);
    let member = word(after_outer.split_once(',')?.1.trim_start_matches(','))?;
    formats::plain(&member).map(|_| format!("{member}[]"))
}
