//! A later layer overrides by name, so a misspelt name overrides nothing, and adds something that nobody uses.

use crate::base::diagnostic::{Diagnostic, Diagnostics, is_one_edit};
use crate::base::names::significant;
use crate::source::{Snippet, Sources};
use crate::syntax::model::Model;
use crate::syntax::model::table::Table;
use std::collections::{BTreeMap, HashSet};

/// Call this while each layer still has its own declarations.
pub(super) fn point_out(model: &Model<'_>, sources: &Sources, diagnostics: &mut Diagnostics) {
    if sources.files.iter().all(|file| file.layer == 0) {
        return;
    }
    for Slip { written, meant } in find(&model.tables, |table| &table.name, sources, diagnostics) {
        if patches(written, meant) {
            let problem = new_thing("table", &written.name, &meant.name);
            diagnostics.report(problem.help("to add a table, give it a name that is less alike"));
        }
    }
    for sheet in &model.sheets {
        for Slip { written, meant } in find(&sheet.variables, |variable| &variable.name, sources, diagnostics) {
            let problem = new_thing("stat", &written.name, &meant.name);
            let problem = problem.help(format!("to add a stat, name `{}` in this layer too", meant.name));
            if is_hardly_a_word(&written.name, &meant.name) {
                diagnostics.report(problem);
            } else {
                diagnostics.warn(problem);
            }
        }
        warn("slot", &sheet.slots, |slot| &slot.name, sources, diagnostics);
    }
    warn("sheet", &model.sheets, |sheet| &sheet.name, sources, diagnostics);
    warn("function", &model.functions, |function| &function.name, sources, diagnostics);
    warn("list", &model.lists, |list| &list.name, sources, diagnostics);
}

fn warn<'a, T>(
    noun: &str,
    items: &[T],
    name: fn(&T) -> &Snippet<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    for Slip { written, meant } in find(items, name, sources, diagnostics) {
        diagnostics.warn(new_thing(noun, name(written), name(meant)));
    }
}

fn new_thing(noun: &str, written: &Snippet<'_>, meant: &Snippet<'_>) -> Diagnostic {
    Diagnostic::at(written.span, format!("`{written}` is a new {noun}, so it does not change `{meant}`"))
        .related(meant.span, format!("the {noun} of an earlier layer"))
        .help(format!("did you mean `{meant}`?"))
}

/// Whether `later` has nothing but columns of `base`.
fn patches(later: &Table<'_>, base: &Table<'_>) -> bool {
    later.columns.iter().all(|column| base.position(&column.name).is_some())
}

/// Whether `written` is `meant` with a letter dropped, added or swapped. A changed one often makes a word, as in `MaxHP` and `MaxMP`.
fn is_hardly_a_word(written: &str, meant: &str) -> bool {
    let letters = |name| {
        let mut letters: Vec<char> = significant(name).chars().collect();
        letters.sort_unstable();
        letters
    };
    let [written, meant] = [written, meant].map(letters);
    written.len().min(meant.len()) >= 5 && (written.len() != meant.len() || written == meant)
}

struct Slip<'t, T> {
    written: &'t T,
    meant: &'t T,
}

/// Each of `items` that is new in its layer, and one edit from an earlier one which that layer leaves alone.
fn find<'t, 'a, T>(
    items: &'t [T],
    name: fn(&T) -> &Snippet<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Vec<Slip<'t, T>> {
    let mut layers: BTreeMap<usize, Vec<&T>> = BTreeMap::new();
    for item in items {
        layers.entry(sources.files[name(item).span.file].layer).or_default().push(item);
    }
    let mut slips = Vec::new();
    let mut earlier: Vec<&T> = Vec::new();
    let mut earlier_names = HashSet::new();
    for layer in layers.into_values() {
        let own_names: HashSet<String> = layer.iter().map(|item| significant(name(item))).collect();
        let is_new = |item: &&&T| name(item).len() > 3 && !earlier_names.contains(&significant(name(item)));
        for &written in layer.iter().filter(is_new) {
            let is_meant =
                |old: &&T| is_one_edit(name(written), name(old)) && !own_names.contains(&significant(name(old)));
            let meant = diagnostics.candidates(earlier.iter().copied()).find(is_meant);
            slips.extend(meant.map(|meant| Slip { written, meant }));
        }
        earlier.extend(layer);
        earlier_names.extend(own_names);
    }
    slips
}
