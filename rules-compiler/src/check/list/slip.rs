//! Any name can be an archetype, so a slip would pass as one. Quotes around its first part say that it is meant.

use super::ListChecker;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome, is_one_edit, slip};
use crate::base::id::{TableId, with_ids};
use crate::check::literal;
use crate::lang::table::Column;
use crate::syntax::model::list::{Line, List, Phrase, Target, joined};
use rules_runtime::case;
use std::collections::HashMap;

/// Answers that many lines ask for.
#[derive(Default)]
pub(super) struct Known {
    /// The first parts of paths, each with the tables that are called so or nearly so.
    alike: HashMap<String, Vec<TableId>>,
    /// Whether a list drops an archetype of its own name.
    eponymous: HashMap<usize, bool>,
}

impl ListChecker<'_> {
    /// Refuses a `path` on a line of `list` that is meant as a row, a list or a keyword.
    pub(super) fn refuse_slip(&mut self, list: usize, path: &[Phrase], span: Span) -> Outcome<()> {
        if path[0].is_quoted || matches!(path, [table, _] if self.checked.tables.names.get(&table.text).is_some()) {
            return Ok(());
        }
        let name = joined(path);
        let problem = |help: &str| {
            Diagnostic::at(span, format!("`{name}` would be passed to the game as it is"))
                .help(help)
                .help(format!("if that is meant, put it in quotes: `\"{}\"`", name.replace('\\', "\\\\")))
        };
        let did_you_mean = |meant: &str| problem(&format!("did you mean `{meant}`?"));
        if let Some(meant) = keyword(&name)
            .or_else(|| self.meant_list(&name))
            .or_else(|| self.meant_rows(&name))
            .or_else(|| self.meant_row(&name))
        {
            return self.diagnostics.fail(did_you_mean(&meant));
        }
        let has_sign = |part: &Phrase| !part.is_quoted && part.text.contains([',', ';']);
        if path.iter().any(has_sign) {
            return self
                .diagnostics
                .fail(problem("a line is written like `gold chance=5`, with spaces between fields"));
        }
        if self.names.get(&name).is_some_and(|other| other != list && !self.drops_own_name(other)) {
            return self.diagnostics.fail(did_you_mean(&format!("list:{name}")));
        }
        if self.checked.tables.names.get(&name).is_some() {
            let help = format!("`{name}` is a table: write `rows:{name}` for all its rows, or `{name}/key` for one");
            return self.diagnostics.fail(problem(&help));
        }
        Ok(())
    }

    /// Refuses the text of a property that is nearly the path of a row, like `weapons/swrod`.
    pub(super) fn refuse_misspelt_row(&mut self, value: &Phrase, span: Span) -> Outcome<()> {
        let tables = &self.checked.tables;
        let Some((table, key)) = value.text.split_once('/').filter(|_| !value.is_quoted) else { return Ok(()) };
        let Some(table) = tables.names.get(table) else { return Ok(()) };
        let key = Phrase { text: key.to_owned(), is_quoted: false };
        let keys = tables[table].single_key().into_iter().flat_map(Column::texts);
        if !self.archetypes.rows(table, &key, tables).is_empty()
            || slip(&key.text, self.diagnostics.candidates(keys)).is_none()
        {
            return Ok(());
        }
        let problem = literal::no_row(&key.text, table, tables, self.diagnostics).placed(span);
        self.diagnostics.fail(problem.help("if this is only text, put it in quotes"))
    }

    /// As `gold.list` may drop `gold`.
    fn drops_own_name(&mut self, list: usize) -> bool {
        let List { name, groups, .. } = self.written[list];
        let is_own =
            |line: &Line<'_>| matches!(&line.target, Target::Archetype(path) if case::same_name(&joined(path), name));
        *self.known.eponymous.entry(list).or_insert_with(|| groups.iter().flat_map(|group| &group.lines).any(is_own))
    }

    /// The line that `gems.list`, `lsit:gems` or `list/gems` is meant as.
    fn meant_list(&self, name: &str) -> Option<String> {
        let is_prefix = |word: &str| word.eq_ignore_ascii_case("list") || is_one_edit(word, "list");
        let after_prefix = || Some(name.split_once([':', '/']).filter(|(prefix, _)| is_prefix(prefix))?.1);
        let list = self.get(name.strip_suffix(".list").or_else(after_prefix)?)?;
        Some(format!("list:{}", self.names.name(list)))
    }

    /// The line that `row:Affix` is meant as.
    fn meant_rows(&self, name: &str) -> Option<String> {
        let (_, table) = name.split_once(':').filter(|(prefix, _)| is_one_edit(prefix, "rows"))?;
        self.checked.tables.names.get(table).map(|_| format!("rows:{table}"))
    }

    /// The path that `crop/wheat` or `crops.wheat` is meant as, if the table `crops` has that row.
    fn meant_row(&mut self, name: &str) -> Option<String> {
        let mut parts = name.split(['/', '\\', '.', ':']).filter(|part| !part.is_empty());
        let (Some(first), Some(key), None) = (parts.next(), parts.next(), parts.next()) else { return None };
        let tables = &self.checked.tables;
        let alike = self.known.alike.entry(first.to_owned()).or_insert_with(|| {
            let is_alike = |table: &str| case::same_name(table, first) || is_one_edit(table, first);
            let usable = with_ids(&tables.all).filter(|(_, table)| table.single_key().is_some() && !table.damaged);
            usable.filter(|(_, table)| is_alike(&table.name)).map(|(id, _)| id).collect()
        });
        let word = Phrase { text: key.to_owned(), is_quoted: false };
        let table = alike.iter().find(|&&table| !self.archetypes.rows(table, &word, tables).is_empty())?;
        Some(format!("{}/{key}", tables[*table].name))
    }
}

fn keyword(name: &str) -> Option<String> {
    let is_each = name.eq_ignore_ascii_case("each").then_some("@each");
    let is_nothing = is_one_edit(name, "nothing") || name.eq_ignore_ascii_case("none");
    is_each.or(is_nothing.then_some("nothing")).map(str::to_owned)
}
