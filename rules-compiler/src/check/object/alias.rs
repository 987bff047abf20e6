use super::Declared;
use crate::check::sheet::Stats;
use crate::check::variable::Draft;
use crate::check::{Checked, tidy};
use crate::datum::Format;

/// The former names that a save may hold.
pub(in crate::check) fn aliases(
    drafts: &[Draft<'_, '_>],
    declared: &[Declared<'_, '_>],
    stats: &Stats,
    checked: &Checked,
) -> Vec<[String; 3]> {
    let mut aliases = Vec::new();
    for draft in drafts {
        let name = tidy(&draft.written.name);
        aliases.extend(draft.written.aliases.iter().map(|old| [String::new(), old.to_string(), name.clone()]));
        let Some(Format::Row(id)) = draft.declared_format().filter(|_| draft.is_input()) else { continue };
        let table = &checked.tables[id];
        // The rows of a plain table give their former names in a column called `Alias`.
        let cells = table
            .column_names
            .get("Alias")
            .zip(table.single_key())
            .into_iter()
            .flat_map(|(old, key)| table.columns[old].cells.iter().zip(&key.cells));
        for (old, key) in cells.filter_map(|(old, key)| Some((old.as_ref()?.as_text()?, key.as_ref()?.as_text()?))) {
            aliases.extend(old.split('|').map(|old| [name.clone(), old.trim().to_owned(), key.to_string()]));
        }
        for object in declared.iter().filter(|object| stats.scopes[object.scope].table == id) {
            aliases.extend(
                object
                    .written
                    .aliases
                    .iter()
                    .map(|old| [name.clone(), old.to_string(), object.written.name.to_string()]),
            );
        }
    }
    for Declared { scope, written, .. } in declared {
        let scope = &checked.tables[stats.scopes[*scope].table].name;
        aliases.extend(written.aliases.iter().map(|old| [scope.clone(), old.to_string(), written.name.to_string()]));
    }
    aliases
}
