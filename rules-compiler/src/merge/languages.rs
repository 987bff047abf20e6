//! Finds the columns that translate another, and makes a table of their languages.

use crate::base::names::significant;
use crate::lang::Format;
use crate::source::Snippet;
use crate::syntax::model::Model;
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::model::table::{Column, LANGUAGES, Table};
use crate::syntax::table::{formats, infer};
use rules_runtime::case;
use std::collections::HashSet;

pub(super) fn gather(model: &mut Model<'_>) {
    let mut languages = Vec::new();
    for table in &mut model.tables {
        for position in 0..table.columns.len() {
            let Some((original, language)) = table.columns[position].translates() else { continue };
            if !table.position(&original).is_some_and(|original| holds_text(&table.columns[original])) {
                continue;
            }
            let column = &mut table.columns[position];
            column.format.get_or_insert_with(|| Snippet::new("STRING", language.span));
            languages.push(language);
        }
    }
    let translations = model.explanations.iter().flat_map(|explanation| &explanation.translations);
    languages.extend(translations.map(|(language, _)| language.clone()));
    let mut seen = HashSet::new();
    languages.retain(|language| seen.insert(significant(language)));
    // The rules may have a table of their own, which then says more of each language.
    let has_table = model.tables.iter().any(|table| case::same_name(&table.name, LANGUAGES));
    if let Some(first) = languages.first().filter(|_| !has_table) {
        let mut table = Table { key: Some(vec![0]), ..Table::new(Snippet::new(LANGUAGES, first.span)) };
        let format = Some(Snippet::new("STRING", first.span));
        let mut codes = Column { format, ..Column::new(Snippet::new("Code", first.span)) };
        for language in languages {
            table.rows.push(language.span);
            codes.cells.push(Cell { text: language, content: Content::Text(Notation::Point) });
        }
        table.columns.push(codes);
        model.tables.push(table);
    }
}

fn holds_text(column: &Column<'_>) -> bool {
    let format = column.format.as_deref().map_or_else(|| Some(infer::format(column)), formats::plain);
    format == Some(Format::Text) && !column.is_list()
}
