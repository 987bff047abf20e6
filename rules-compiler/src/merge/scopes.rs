//! Gives each scope one table, with a row for each object and a column for each constant property.
//!
//! Handles, constants, references and lookups then work for objects as they do for any rows.

use crate::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::model::{Model, Modifier, Object, Row, Scope, Table};
use crate::names::{folded, significant};
use crate::read::number;
use crate::read::object::Heading;
use crate::source::{Snippet, Sources};
use rules_runtime::case;
use std::collections::HashMap;

pub(super) fn give_tables(model: &mut Model<'_>, sources: &Sources, diagnostics: &mut Diagnostics) {
    let tables = model.tables.iter().enumerate().rev().filter(|(_, table)| !table.header.is_empty());
    let positions: HashMap<String, usize> =
        tables.map(|(position, table)| (significant(&table.name), position)).collect();
    for scope in &mut model.scopes {
        let position = positions.get(&significant(&scope.name)).copied().unwrap_or_else(|| {
            model.tables.push(Table::of_scope(&scope.name, "Name"));
            model.tables.len() - 1
        });
        let table = &mut model.tables[position];
        (table.is_scope, table.damaged) = (true, table.damaged || scope.damaged);
        let declared = std::mem::take(&mut scope.objects);
        let mut rows = take_objects(table, scope, diagnostics);
        let add = |object| add_object(object, table, scope, &mut rows, sources, diagnostics);
        for row in declared.into_iter().filter_map(add).collect::<Vec<_>>() {
            for &declaration in &rows[&folded(&row.name)].1 {
                patch(&mut scope.objects[declaration], &row, sources);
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
    let heading = table.header.iter().find(|heading| Heading::is_unmistakable(heading))?;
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

/// The row of each object's name, and its declarations so far.
type Rows = HashMap<String, (usize, Vec<usize>)>;

/// Turns the rows of the user's own table into objects, and hides the columns that are tokens.
fn take_objects<'a>(table: &mut Table<'a>, scope: &mut Scope<'a>, diagnostics: &mut Diagnostics) -> Rows {
    let (mut headings, names) = (Vec::<(usize, Heading<'a>)>::new(), table.first_column());
    for (column, name) in table.header.iter_mut().enumerate().skip(names + 1) {
        let heading = Heading::of(name);
        let previous = headings.last().filter(|(last, _)| last + 1 == column).map(|(_, heading)| heading);
        let is_token =
            heading.is_some() || Heading::misspelt(name, previous).map(|problem| diagnostics.report(problem)).is_some();
        headings.extend(heading.map(|heading| (column, heading)));
        if is_token {
            *name = Snippet::new("#", name.span);
        } else if let Some(doubt) = Heading::doubted(name) {
            diagnostics.warn(doubt);
        }
    }
    let notation =
        number::notation(&table.rows, (0..table.header.len()).map(|column| (column, false)), table.separator);
    let mut rows = Rows::new();
    for (position, row) in
        table.rows.iter().enumerate().filter(|&(position, row)| position > 0 || !table.has_formats(row))
    {
        let Some(name) = row.value(names) else {
            if let Some(cell) = headings.iter().find_map(|&(column, _)| row.value(column)) {
                diagnostics.report(Diagnostic::at(cell.span, "this row has no name"));
            }
            continue;
        };
        let mut object = Object::new(name.clone(), Vec::new());
        for (column, heading) in &headings {
            row.value(*column).into_iter().for_each(|cell| heading.describe(&mut object, cell, notation, diagnostics));
        }
        rows.insert(folded(name), (position, vec![scope.objects.len()]));
        scope.objects.push(object);
    }
    rows
}

fn layer(text: &Snippet<'_>, sources: &Sources) -> usize {
    sources.files[text.span.file].layer
}

/// Overwrites the tokens that `row` has from layers after the object's own, and keeps the rest.
fn patch<'a>(object: &mut Object<'a>, row: &Object<'a>, sources: &Sources) {
    let own_layer = layer(&object.name, sources);
    // A row holds the cells of all layers, and the object has replaced those before it.
    let is_later = |cell: &Snippet<'_>| layer(cell, sources) > own_layer;
    let modifiers: Vec<_> = row.modifiers.iter().filter(|given| is_later(&given.amount)).cloned().collect();
    object.modifiers.retain(|own| !modifiers.iter().any(|given| does_the_same(own, given)));
    object.modifiers.extend(modifiers);
    let grants: Vec<_> = row.grants.iter().filter(|given| is_later(&given.object)).cloned().collect();
    object.grants.retain(|own| !grants.iter().any(|given| case::same_name(&own.scope, &given.scope)));
    object.grants.extend(grants);
    for (own, given) in [
        (&mut object.groups, &row.groups),
        (&mut object.aliases, &row.aliases),
        (&mut object.requirements, &row.requirements),
        (&mut object.slots, &row.slots),
    ] {
        if given.iter().any(is_later) {
            own.clone_from(given);
        }
    }
    for (own, given) in
        [(&mut object.stacks, &row.stacks), (&mut object.duration, &row.duration), (&mut object.size, &row.size)]
    {
        *own = given.clone().filter(is_later).or(own.take());
    }
}

/// Whether two modifiers apply one operation to the same variable of the same objects.
fn does_the_same(a: &Modifier<'_>, b: &Modifier<'_>) -> bool {
    let others =
        |modifier: &Modifier<'_>| modifier.others.as_ref().map(|(scope, which)| (significant(scope), folded(which)));
    a.operation == b.operation && case::same_name(&a.variable, &b.variable) && others(a) == others(b)
}

/// If a later layer has a row for this object, gives that row, which is then to be patched over it.
fn add_object<'a>(
    mut object: Object<'a>,
    table: &mut Table<'a>,
    scope: &mut Scope<'a>,
    rows: &mut Rows,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Object<'a>> {
    let own_layer = layer(&object.name, sources);
    if matches!(&*object.name, "" | "-") {
        diagnostics.report(Diagnostic::at(object.name.span, "this object has no name"));
        return None;
    }
    // Under a `SHEET` of others, an object is still meant for the sheets of its scope.
    object.sheets.retain(|sheet| scope.sheets.iter().any(|known| case::same_name(known, sheet)));
    let (row, declarations) = rows.entry(folded(&object.name)).or_insert_with(|| {
        let mut row = Row { cells: Vec::new() };
        row.put(table.first_column(), object.name.clone());
        table.rows.push(row);
        (table.rows.len() - 1, Vec::new())
    });
    for (name, value) in std::mem::take(&mut object.properties) {
        // A property never replaces the key, whose column gives up its heading instead.
        let keys = table.first_column();
        if case::same_name(table.header[keys].trim_start_matches('*'), &name) {
            let is_free = |word: &&str| !table.header.iter().any(|heading| case::same_name(heading, word));
            let heading = ["Key", "Object Key"].into_iter().find(is_free).unwrap_or("Key");
            table.header[keys] = Snippet::new(heading, table.header[keys].span);
        }
        let column = table.header.iter().position(|heading| case::same_name(heading, &name)).unwrap_or_else(|| {
            table.header.push(name);
            table.header.len() - 1
        });
        if table.rows[*row].value(column).is_none_or(|cell| layer(cell, sources) <= own_layer) {
            table.rows[*row].put(column, value);
        }
    }
    let shares_a_sheet = |&&earlier: &&usize| {
        scope.sheets.iter().any(|sheet| scope.objects[earlier].is_for(sheet) && object.is_for(sheet))
    };
    match declarations.iter().find(shares_a_sheet).map(|&earlier| &mut scope.objects[earlier]) {
        Some(earlier) if layer(&earlier.name, sources) < own_layer => *earlier = object,
        Some(earlier) if layer(&earlier.name, sources) > own_layer => return Some(std::mem::replace(earlier, object)),
        Some(earlier) => {
            let problem = Diagnostic::at(
                object.name.span,
                format!("there are two objects called `{}` in `{}`", object.name, scope.name),
            );
            diagnostics.report(problem.label("declared again here").related(earlier.name.span, "first declared here"));
        }
        None => {
            declarations.push(scope.objects.len());
            scope.objects.push(object);
        }
    }
    None
}

/// Fills in the row of formats, where the user's own table has left them open.
fn declare_formats<'a>(table: &mut Table<'a>, scope: &Scope<'a>) {
    for (name, format) in &scope.formats {
        let Some(column) = table.header.iter().position(|heading| case::same_name(heading, name)) else { continue };
        if !table.rows.first().is_some_and(|row| table.has_formats(row)) {
            let mut formats = Row { cells: Vec::new() };
            formats.put(table.first_column(), Snippet::new("STRING", format.span));
            table.rows.insert(0, formats);
        }
        if table.rows[0].value(column).is_none() {
            table.rows[0].put(column, format.clone());
        }
    }
}

/// Every object has a `Name` to show. Unless it is given another, that is its key.
fn name_every_row(table: &mut Table<'_>) {
    let keys = table.first_column();
    let names = table
        .header
        .iter()
        .position(|heading| case::same_name(heading.trim_start_matches('*'), "Name"))
        .unwrap_or_else(|| {
            table.header.push(Snippet::new("Name", table.header[keys].span));
            table.header.len() - 1
        });
    for row in table.rows.iter_mut().filter(|row| row.value(names).is_none()) {
        row.value(keys).cloned().into_iter().for_each(|key| row.put(names, key));
    }
}
