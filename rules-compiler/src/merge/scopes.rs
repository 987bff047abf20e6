//! Gives each scope one table, with a row for each object and a column for each constant property.
//!
//! Handles, constants, references and lookups then work for objects as they do for any rows.

use super::row_tokens::{add_cells, given_twice, layer};
use crate::base::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::base::limits;
use crate::base::names::{folded, significant};
use crate::source::{FileKind, Snippet, Sources};
use crate::syntax::model::cell::Cell;
use crate::syntax::model::table::{Column, Table};
use crate::syntax::model::{Model, Object, Scope};
use crate::syntax::object::Heading;
use crate::syntax::table::doubts;
use rules_runtime::case;
use std::collections::HashMap;

pub(super) fn give_tables(model: &mut Model<'_>, sources: &Sources, diagnostics: &mut Diagnostics) {
    let tables = model.tables.iter().enumerate().rev().filter(|(_, table)| !table.columns.is_empty());
    let positions: HashMap<String, usize> =
        tables.map(|(position, table)| (significant(&table.name), position)).collect();
    for scope in &mut model.scopes {
        let position = positions.get(&significant(&scope.name)).copied().unwrap_or_else(|| {
            model.tables.push(Table::of_scope(&scope.name, "Name"));
            model.tables.len() - 1
        });
        let table = &mut model.tables[position];
        table.damaged |= scope.damaged;
        let declared = std::mem::take(&mut scope.objects);
        let mut rows = take_objects(table, scope, diagnostics);
        for object in declared {
            add_object(object, table, scope, &mut rows, sources, diagnostics);
        }
        let mut rows: Vec<Row<'_>> = rows.into_values().collect();
        rows.sort_by_key(|row| row.position);
        for Row { declarations, untouched, cells, .. } in rows {
            let Some(cells) = cells else { continue };
            for declaration in declarations.into_iter().filter(|&declaration| Some(declaration) != untouched) {
                add_cells(&mut scope.objects[declaration], &cells, sources, diagnostics);
            }
        }
        declare_formats(table, scope);
        name_every_row(table);
    }
    // A second table of a scope's name is a mistake of its own.
    for table in model.tables.iter().filter(|table| table.is_scope || model.find_scope(&table.name).is_none()) {
        let Some(problem) = stray_token(table, model.scopes.iter().map(|scope| &*scope.name)) else { continue };
        // Without any sheet, this is one file that is looked at by itself.
        if model.sheets.is_empty() { diagnostics.warn(problem) } else { _ = diagnostics.report(problem) }
    }
}

/// The problem with a heading that is still a token, because it is not a column of objects' own.
fn stray_token<'s>(table: &Table<'_>, scopes: impl Iterator<Item = &'s str>) -> Option<Diagnostic> {
    let heading = table.columns.iter().map(|column| &column.name).find(|heading| Heading::is_unmistakable(heading))?;
    if table.is_scope {
        let problem = Diagnostic::at(heading.span, "the first column of a scope's table holds its objects' names");
        return Some(problem.help("put a column `Name` before this one"));
    }
    let problem = Diagnostic::at(heading.span, format!("`{}` is not a scope, so this column does nothing", table.name));
    Some(problem.help(match closest(&table.name, scopes) {
        Some(scope) => format!("if its rows are objects of `{scope}`, give the file or tab that name"),
        None => format!("to make its rows objects, write `DYNAMICSCOPE:{}` in a `.lst` file", table.name),
    }))
}

/// By the folded name of each object.
type Rows<'a> = HashMap<String, Row<'a>>;

#[derive(Default)]
struct Row<'a> {
    position: usize,
    /// Its declarations so far, among the objects of its scope.
    declarations: Vec<usize>,
    /// The one of those that its table made, as long as no other file has taken its place.
    untouched: Option<usize>,
    /// The tokens in its cells, once another file declares the object too.
    cells: Option<Object<'a>>,
}

/// Turns the rows of the user's own table into objects, and takes out the columns that are tokens.
fn take_objects<'a>(table: &mut Table<'a>, scope: &mut Scope<'a>, diagnostics: &mut Diagnostics) -> Rows<'a> {
    let tokens = take_tokens(table, diagnostics);
    let mut rows = Rows::new();
    for row in 0..table.rows.len() {
        // The check of the table's key reports a row without a name.
        let Some(Cell { text: name, .. }) = table.columns[0].text(row) else { continue };
        let mut object = Object::new(name.clone(), Vec::new());
        for (column, heading) in &tokens {
            if let Some(cell) = column.value(row) {
                heading.describe(&mut object, cell, diagnostics);
            }
        }
        let declaration = scope.objects.len();
        let row = Row { position: row, declarations: vec![declaration], untouched: Some(declaration), cells: None };
        rows.insert(folded(name), row);
        scope.objects.push(object);
    }
    rows
}

fn take_tokens<'a>(table: &mut Table<'a>, diagnostics: &mut Diagnostics) -> Vec<(Column<'a>, Heading<'a>)> {
    let mut tokens: Vec<(Column<'a>, Heading<'a>)> = Vec::new();
    let mut follows_token = false;
    for column in table.columns.split_off(1) {
        let previous = tokens.last().filter(|_| follows_token).map(|(_, heading)| heading);
        let heading = Heading::of(&column.name);
        follows_token = heading.is_some();
        if let Some(heading) = heading {
            if let Err(problem) = doubts::shown(&column) {
                diagnostics.report(problem);
            }
            tokens.push((column, heading));
        } else if let Some(problem) = Heading::misspelt(&column.name, previous) {
            diagnostics.report(problem);
        } else {
            if let Some(doubt) = Heading::doubted(&column.name) {
                diagnostics.warn(doubt);
            }
            table.columns.push(column);
        }
    }
    tokens
}

fn add_object<'a>(
    mut object: Object<'a>,
    table: &mut Table<'a>,
    scope: &mut Scope<'a>,
    rows: &mut Rows<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    let own_layer = layer(&object.name, sources);
    if matches!(&*object.name, "" | "-") {
        diagnostics.report(Diagnostic::at(object.name.span, "this object has no name"));
        return;
    }
    // Under a `SHEET` of others, an object is still meant for the sheets of its scope.
    object.sheets.retain(|sheet| scope.sheets.iter().any(|known| case::same_name(known, sheet)));
    let row = rows.entry(folded(&object.name)).or_insert_with(|| {
        table.columns[0].put(table.rows.len(), object.name.clone().into());
        table.rows.push(object.name.span);
        Row { position: table.rows.len() - 1, ..Row::default() }
    });
    table.other_keys.extend(object.other_key.take().map(|key| (key, row.position)));
    let shares_a_sheet = |&earlier: &usize| {
        scope.sheets.iter().any(|sheet| scope.objects[earlier].is_for(sheet) && object.is_for(sheet))
    };
    let same_sheet = row.declarations.iter().copied().find(shares_a_sheet);
    let is_for_other_sheets = same_sheet.is_none() && !row.declarations.is_empty();
    for (name, value) in std::mem::take(&mut object.properties) {
        // A property never replaces the key, whose column gives up its heading instead.
        if table.position(&name) == Some(0) {
            let heading =
                ["Key", "Object Key"].into_iter().find(|word| table.position(word).is_none()).unwrap_or("Key");
            table.columns[0].name = Snippet::new(heading, table.columns[0].name.span);
        }
        let column = table.position_or_new(&name);
        // A table past the limit is refused before its cells are read.
        let has_room = table.rows.len() * table.columns.len() <= limits::CELLS;
        let is_in_table = |cell: &Snippet<'_>| {
            matches!(sources.files[cell.span.file].kind, FileKind::Table | FileKind::Tab)
                || table.rows[row.position].contains(cell.span)
        };
        match table.columns[column].value(row.position).map(|cell| &cell.text) {
            Some(cell) if layer(cell, sources) > own_layer => {}
            Some(cell) if layer(cell, sources) == own_layer && is_in_table(cell) => {
                diagnostics.report(given_twice(&format!("`{name}`"), &object.name, &value.text, cell));
            }
            // Declarations for different sheets may only repeat each other's properties.
            Some(cell) if layer(cell, sources) == own_layer && is_for_other_sheets && **cell != *value.text => {
                let problem = Diagnostic::at(value.text.span, format!("`{}` has two values for `{name}`", object.name))
                    .related(cell.span, "the other one")
                    .help("all sheets share an object's properties: keep one, or declare two objects");
                diagnostics.report(problem);
            }
            _ if has_room => table.columns[column].put(row.position, value),
            _ => {}
        }
    }
    if let Some(position) = same_sheet {
        let earlier = &mut scope.objects[position];
        let earlier_layer = layer(&earlier.name, sources);
        if row.untouched != Some(position) {
            if earlier_layer == own_layer {
                let message = format!("there are two objects called `{}` in `{}`", object.name, scope.name);
                let problem = Diagnostic::at(object.name.span, message).label("declared again here");
                diagnostics.report(problem.related(earlier.name.span, "first declared here"));
            } else if earlier_layer < own_layer {
                *earlier = object;
            }
            return;
        }
        row.cells.get_or_insert_with(|| earlier.clone());
        // Beside its row, a declaration for some sheets leaves that row to the others.
        let others = scope.sheets.iter().filter(|sheet| earlier.is_for(sheet) && !object.is_for(sheet));
        earlier.sheets = others.cloned().collect();
        if earlier.sheets.is_empty() || earlier_layer != own_layer {
            *earlier = object;
            row.untouched = None;
            return;
        }
    }
    row.declarations.push(scope.objects.len());
    scope.objects.push(object);
}

/// Gives columns the formats that Lua's values have, where the user's own table has left them open.
fn declare_formats<'a>(table: &mut Table<'a>, scope: &Scope<'a>) {
    for (name, format) in &scope.formats {
        if let Some(column) = table.position(name) {
            table.columns[column].format.get_or_insert_with(|| format.clone());
        }
    }
}

/// Every object has a `Name` to show. Unless it is given another, that is its key.
fn name_every_row(table: &mut Table<'_>) {
    let names = table.position_or_new(&Snippet::new("Name", table.columns[0].name.span));
    for row in 0..table.rows.len() {
        if let (None, Some(key)) = (table.columns[names].text(row), table.columns[0].text(row).cloned()) {
            table.columns[names].put(row, key);
        }
    }
}
