//! The Rust names that come with a table.

use super::{Name, Namespace, camel, snake};
use crate::base::diagnostic::Diagnostics;
use crate::lang::table::{Column, Kind, Table};

const METHODS: &[&str] = &["get", "iter", "clone"];

#[derive(Debug)]
pub(in crate::backend::rust) struct TableIdents {
    pub(in crate::backend::rust) handle: Name,
    pub(in crate::backend::rust) module: Name,
    pub(in crate::backend::rust) columns: Vec<Name>,
    /// For each column that is translated, the getter that takes a language.
    pub(in crate::backend::rust) translated: Vec<Option<Name>>,
    pub(in crate::backend::rust) lists: Vec<Name>,
    /// Those of an enum.
    pub(in crate::backend::rust) variants: Vec<Name>,
}

impl TableIdents {
    pub(super) fn new(table: &Table, handle: Name, diagnostics: &mut Diagnostics) -> Self {
        let mut methods = Namespace::default();
        let mut getter = |column: &Column, suffix: &str| {
            methods.claim(Name::new(snake(&column.name) + suffix, METHODS), column.span, diagnostics)
        };
        let columns = table.columns.iter().map(|column| getter(column, "")).collect();
        let lists = table.lists.iter().map(|list| getter(&list.members, "")).collect();
        let translated = table
            .columns
            .iter()
            .map(|column| (!column.translations.is_empty()).then(|| getter(column, "_in")))
            .collect();
        let mut variants = Namespace::default();
        let members =
            table.key_columns().filter(|_| table.kind == Kind::Enum).flat_map(Column::texts).zip(&table.row_spans);
        let variants =
            members.map(|(member, &span)| variants.claim(Name::new(camel(member), &[]), span, diagnostics)).collect();
        Self { handle, module: Name(format!("table_{}", snake(&table.name))), columns, translated, lists, variants }
    }
}
