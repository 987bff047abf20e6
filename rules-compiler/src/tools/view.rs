//! The rules as they were understood, for tools to show.

use crate::base::diagnostic::Diagnostics;
use crate::lang::table::{Field, Kind, Table, Tables};
use crate::pipeline::{Rules, Tuning};
use crate::program::print;
use crate::source::Report;
use crate::syntax::table::formats::LIST;
use rules_runtime::Value;

/// One table.
#[derive(Clone, Copy, Debug)]
pub struct TableView<'r> {
    table: &'r Table,
    tables: &'r Tables,
}

impl<'r> TableView<'r> {
    /// Its name as it was written.
    pub fn name(self) -> &'r str {
        &self.table.name
    }

    /// "table", "enum" or "record".
    pub fn noun(self) -> &'static str {
        match self.table.kind {
            Kind::Plain => "table",
            Kind::Enum => "enum",
            Kind::Record => "record",
        }
    }

    /// The name and format of each column.
    pub fn columns(self) -> impl Iterator<Item = (&'r str, String)> {
        self.table.fields.iter().map(move |&field| {
            let column = self.table.cells(field);
            let format = if column.list_names.is_some() { LIST } else { self.tables.format_name(column.format) };
            (column.name.as_str(), if let Field::List(_) = field { format!("{format}[]") } else { format.to_owned() })
        })
    }

    /// The names of the key's columns. There are none if the table can only be iterated.
    pub fn key(self) -> impl Iterator<Item = &'r str> {
        self.table.key_columns().map(|column| column.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The cells of each row. A list or a record is given as its spelling.
    pub fn rows(self) -> impl ExactSizeIterator<Item = Vec<Option<Value>>> {
        let cell = move |row: usize, field: Field| {
            let column = self.table.cells(field);
            match field {
                Field::Column(_) => self.tables.value(column.cells[row].as_ref()?, column.format),
                Field::List(list) => Some(Value::Text(
                    self.tables.list_spelling(&column.cells[self.table.lists[list].range(row)], column.format).into(),
                )),
            }
        };
        (0..self.table.len()).map(move |row| self.table.fields.iter().map(|&field| cell(row, field)).collect())
    }
}

/// One sheet.
#[derive(Clone, Copy, Debug)]
pub struct SheetView<'r> {
    sheet: &'r crate::program::schema::Sheet,
}

impl<'r> SheetView<'r> {
    /// Its name as it was written.
    pub fn name(self) -> &'r str {
        &self.sheet.name
    }

    /// The names of all its stats.
    pub fn stats(self) -> impl Iterator<Item = &'r str> {
        self.sheet.stats().iter().map(|variable| variable.name.as_str())
    }

    /// The names of those that are inputs.
    pub fn inputs(self) -> impl Iterator<Item = &'r str> {
        self.sheet.variables.iter().filter(|variable| variable.is_input()).map(|variable| variable.name.as_str())
    }
}

impl Rules {
    /// Every table, in the order they were read.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = TableView<'_>> {
        let tables = &self.schema().tables;
        tables.all.iter().map(move |table| TableView { table, tables })
    }

    /// How far each language is translated.
    pub fn coverage(&self) -> &[crate::check::Coverage] {
        &self.checked().coverage
    }

    /// The table called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn table(&self, name: &str) -> Result<TableView<'_>, Report> {
        let tables = &self.schema().tables;
        let id = tables.names.find(name).map_err(|problem| Diagnostics::only(problem, self.sources()))?;
        Ok(TableView { table: &tables[id], tables })
    }

    /// Every sheet, in the order they were read.
    pub fn sheets(&self) -> impl ExactSizeIterator<Item = SheetView<'_>> {
        self.schema().sheets.iter().map(|sheet| SheetView { sheet })
    }

    /// The sheet called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn sheet(&self, name: &str) -> Result<SheetView<'_>, Report> {
        let id = self.schema().sheet_names.find(name).map_err(|problem| Diagnostics::only(problem, self.sources()))?;
        Ok(SheetView { sheet: &self.schema().sheets[id] })
    }

    /// The name of a stat as it was declared.
    ///
    /// # Errors
    /// If `sheet` has no stat called `name`.
    pub fn stat(&self, sheet: &str, name: &str) -> Result<&str, Report> {
        let sheet = self.sheet(sheet)?.sheet;
        let id = sheet.stat_names.find(name).map_err(|problem| Diagnostics::only(problem, self.sources()))?;
        Ok(&sheet.variables[id].name)
    }

    /// The names of a scope and one of its objects as they were declared.
    ///
    /// # Errors
    /// If `sheet` has no such object.
    pub fn object(&self, sheet: &str, scope: &str, name: &str) -> Result<(&str, &str), Report> {
        let sheet = self.sheet(sheet)?.sheet;
        let tables = &self.schema().tables;
        let find = || {
            let scope = &sheet.scopes[sheet.scopes.find(scope, &sheet.name, tables)?];
            let object = scope.object(scope.find(name, tables)?);
            Ok((tables[scope.table].name.as_str(), sheet.scopes.object_name(object, tables)))
        };
        find().map_err(|problem| Diagnostics::only(problem, self.sources()))
    }

    /// The code of every stat and exported function, as text.
    pub fn listing(&self, tuning: Tuning) -> String {
        print::listing(self.code(tuning), self.schema())
    }

    /// How many functions the rules declare.
    pub fn function_count(&self) -> usize {
        self.checked().functions.len()
    }
}
