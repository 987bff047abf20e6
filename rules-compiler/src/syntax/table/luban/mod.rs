//! Luban's tables. Their first column tells what each row is: `##var` has names, `##type` formats and `##` comments.

mod fields;
mod types;

pub(super) use fields::Field;

use super::draft::Draft;
use super::grid::{self, Medium, Row};
use super::header;
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::model::table::Table;
use crate::syntax::schema::Layout;
use types::Type;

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

/// `table_at` makes the table of a header.
pub(super) fn draft<'a>(
    mut rows: Vec<Row<'a>>,
    medium: Medium,
    layout: &Layout<'a>,
    table_at: impl FnOnce(&Row<'a>) -> Table<'a>,
) -> Result<Draft<'a>, Diagnostic> {
    let head_length = rows.iter().take_while(|row| mark(row).is_some()).count();
    let mut body = rows.split_off(head_length);
    body.retain(|row| mark(row).is_none() && layout.data.as_ref().is_none_or(|data| data.contains(row.index)));
    body.iter_mut().for_each(|row| row.merges.clear());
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
    let table = table_at(&header);
    // A `*` marks a list that goes on in further rows.
    let is_continued = layout.is_continued.or(Some(header.texts().any(|name| name.starts_with('*'))));
    let layout = Layout { header: Some((header.index, table.name.clone())), is_continued, ..layout.clone() };
    let types = rows.iter().find(|row| is_marked(row, "type"));
    let parts: Vec<&Row<'a>> = rows.iter().filter(|row| is_marked(row, "var")).collect();
    let width = grid::width(&body).max(grid::width(&rows)).max(header.cells.len());
    let mut fields = take_fields(&mut header, types, width);
    for parts in parts {
        header::add_parts(&mut header, parts);
        for field in &mut fields {
            field.has_parts |= field.columns.clone().any(|column| parts.value(column).is_some());
        }
    }
    for [first, last] in std::mem::take(&mut header.merges) {
        (first + 1..grid::width(&body).min(last.saturating_add(1))).for_each(|column| header.repeat(first, column));
    }
    for field in &mut fields {
        field.take_unnamed(&mut header, &body);
        field.read_blanks(&mut body);
    }
    let formats = formats(types.unwrap_or(&header), &header, &fields, &body);
    let formats = (types.is_some() || formats.filled() > 0).then_some(formats);
    let mut separators = vec![None; width];
    for field in fields.iter().filter(|field| !field.has_parts) {
        let span = header.cells[field.columns.start].text.span;
        separators[field.columns.start] = field.ty.separators.clone().map(|signs| Snippet::standing_for(signs, span));
    }
    Ok(Draft { formats, fields, separators, ..Draft::new(table, medium, header, body, &layout) })
}

/// Leaves only the bare names in `header`. The table is `width` columns wide.
fn take_fields(header: &mut Row<'_>, types: Option<&Row<'_>>, width: usize) -> Vec<Field> {
    let named = (1..header.cells.len()).filter(|&column| header.value(column).is_some());
    let starts: Vec<usize> = named.chain([width]).collect();
    let field = |&[start, end]: &[usize; 2]| {
        let mut ty = types.and_then(|row| row.value(start)).map(|cell| Type::read(&cell.text)).unwrap_or_default();
        let name = &mut header.cells[start].text;
        ty.separators = ty.separators.or_else(|| types::separators(name));
        let name_end = name.find("#sep=").or_else(|| name.find("&sep=")).unwrap_or(name.len());
        *name = name.trimmed_slice(usize::from(name.starts_with('*'))..name_end);
        Field { columns: start..end, ty, has_parts: false, unmerged: Vec::new() }
    };
    starts.array_windows().map(field).collect()
}

/// The row of `types` in our words. What only Luban's own schema defines is left to be inferred.
fn formats<'a>(types: &Row<'a>, header: &Row<'a>, fields: &[Field], body: &[Row<'a>]) -> Row<'a> {
    let mut formats = types.clone();
    (0..types.cells.len()).for_each(|column| formats.put(column, String::new()));
    let place = |column: usize| header.value(column).map(|name| name.text.span);
    for field in fields {
        let columns: Vec<usize> = field.columns.clone().collect();
        for run in columns.chunk_by(|&a, &b| place(a) == place(b)) {
            formats.put(run[0], field.format(run[0]..run[0] + run.len(), body).unwrap_or_default());
        }
    }
    formats
}
