//! What lists drop. A path like `weapons/stone_axe` must be a row, if there is such a table.

use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::id::TableId;
use crate::check::{literal, table};
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use crate::program::schema::Archetype;
use crate::syntax::model::list::{Phrase, joined};
use rules_runtime::case;
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Archetypes {
    all: Vec<Archetype>,
    by_name: HashMap<String, u32>,
    by_row: HashMap<(TableId, usize), u32>,
    /// The rows of a table by the letters and digits of their keys.
    loose_keys: HashMap<TableId, HashMap<String, Vec<(usize, String)>>>,
}

fn loosely(key: &str) -> String {
    key.chars().filter(|character| character.is_alphanumeric()).map(case::fold).collect()
}

/// `Keen Edge` or `KeenEdge` as `keen_edge`. Signs stay, since `Sword+1` is not `Sword-1`.
fn path_part(name: &str) -> String {
    let mut part = String::new();
    let mut last = ' ';
    for next in name.chars() {
        if next.is_uppercase() && last.is_lowercase() || next.is_whitespace() && !last.is_whitespace() {
            part.push('_');
        }
        part.extend(next.to_lowercase().filter(|character| !character.is_whitespace()));
        last = next;
    }
    part
}

impl Archetypes {
    pub(super) fn add(
        &mut self,
        path: &[Phrase],
        span: Span,
        tables: &Tables,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<u32> {
        let row = match path {
            [table, key] if let Some(table) = tables.names.get(&table.text) => {
                Some((table, self.row(table, key, span, tables, diagnostics)?))
            }
            _ => None,
        };
        let name = joined(path);
        if let Some(&known) = row.and_then(|row| self.by_row.get(&row)) {
            if self.all[known as usize].name.is_empty() && !self.by_name.contains_key(&name) {
                self.name(known, name);
            }
            return Ok(known);
        }
        let index = *self.by_name.entry(name.clone()).or_insert_with(|| {
            self.all.push(Archetype { name, row });
            self.all.len() as u32 - 1
        });
        if let Some(row) = row {
            self.all[index as usize].row = Some(row);
            self.by_row.insert(row, index);
        }
        Ok(index)
    }

    /// The archetype of a row. It has no name until a line spells one, or all lines are known.
    pub(super) fn add_row(&mut self, table: TableId, row: usize) -> u32 {
        *self.by_row.entry((table, row)).or_insert_with(|| {
            self.all.push(Archetype { name: String::new(), row: Some((table, row)) });
            self.all.len() as u32 - 1
        })
    }

    pub(super) fn row_of(&self, archetype: u32) -> Option<(TableId, usize)> {
        self.all[archetype as usize].row
    }

    fn name(&mut self, archetype: u32, name: String) {
        self.by_name.insert(name.clone(), archetype);
        self.all[archetype as usize].name = name;
    }

    /// Names each row that no line spells like `affix/keen_edge`, or by its exact key where that is taken.
    fn name_rows(&mut self, tables: &Tables) {
        for archetype in 0..self.all.len() as u32 {
            let Archetype { name, row: Some((table, row)) } = &self.all[archetype as usize] else { continue };
            if !name.is_empty() {
                continue;
            }
            let folder = path_part(&tables[*table].name);
            let text = tables[*table].single_key().and_then(|key| key.cells[*row].as_ref()?.as_text());
            let key = text.map_or_else(|| tables.row_name(*table, *row), |text| text.to_string());
            let numbered = (row + 1..).map(|number| format!("{key}#{number}"));
            let mut names =
                [path_part(&key), key.clone()].into_iter().chain(numbered).map(|key| format!("{folder}/{key}"));
            let name = names.find(|name| !self.by_name.contains_key(name)).unwrap_or_default();
            self.name(archetype, name);
        }
    }

    fn row(
        &mut self,
        table: TableId,
        key: &Phrase,
        span: Span,
        tables: &Tables,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<usize> {
        table::refer(Format::Row(table), span, tables, diagnostics)?;
        let candidates = self.rows(table, key, tables);
        let problem = match candidates[..] {
            [(row, _)] => return Ok(row),
            [] if tables[table].damaged => return Err(diagnostics.earlier()),
            [] => literal::no_row(&key.text, table, tables, diagnostics),
            [(_, first), ..] => {
                let keys = diagnostic::list(candidates.iter().map(|(_, text)| text), "or");
                Diagnostic::general(format!("`{}` could be {keys}", key.text))
                    .help(format!("write the key in quotes, like `{}/\"{first}\"`", tables[table].name))
            }
        };
        diagnostics.fail(problem.placed(span))
    }

    /// The rows that `key` may stand for, with their keys.
    pub(super) fn rows<'k>(&'k mut self, table: TableId, key: &'k Phrase, tables: &Tables) -> Vec<(usize, &'k str)> {
        if let Some(Datum::Row(row)) = literal::parse(key.text.as_str().into(), Format::Row(table), tables) {
            return vec![(row, &key.text)];
        }
        let loose_keys = self.loose_keys.entry(table).or_insert_with(|| {
            let mut rows = HashMap::<_, Vec<_>>::new();
            for (row, cell) in tables[table].single_key().into_iter().flat_map(|column| &column.cells).enumerate() {
                if let Some(Datum::Text(text)) = cell {
                    rows.entry(loosely(text)).or_default().push((row, text.to_string()));
                }
            }
            rows
        });
        // A sign in what is written is meant: `sword+1` is not `Sword-1`.
        let is_plain = !key.is_quoted && case::significant(&key.text).all(char::is_alphanumeric);
        let alike = loose_keys.get(&loosely(&key.text)).into_iter().flatten().map(|(row, text)| (*row, text.as_str()));
        alike.filter(|(_, text)| is_plain || !key.is_quoted && case::same_name(text, &key.text)).collect()
    }

    /// All in the order of their names, and the new index of each.
    pub(super) fn sorted(mut self, tables: &Tables) -> (Vec<Archetype>, Vec<u32>) {
        self.name_rows(tables);
        let mut numbered: Vec<_> = self.all.into_iter().enumerate().collect();
        numbered.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
        let mut renumbered = vec![0; numbered.len()];
        numbered.iter().zip(0..).for_each(|(&(old, _), new)| renumbered[old] = new);
        (numbered.into_iter().map(|(_, archetype)| archetype).collect(), renumbered)
    }
}
