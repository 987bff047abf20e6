//! Lua equipment files: items, slots and the sheet that they are for. They are parsed, never run.

mod item;
mod lexer;
mod parser;
mod variables;

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::base::id::with_ids;
use crate::base::names::significant;
use crate::source::{FileKind, Snippet, Sources};
use crate::syntax::formula::Dialect;
use crate::syntax::model::formula::Formula;
use crate::syntax::model::{Model, Slot};
use parser::{Assignment, Data, Entry, Value, needs_running};
use rules_runtime::case;
use std::collections::{HashMap, HashSet};

/// The scope of items whose names have no prefix.
const DEFAULT_SCOPE: &str = "Equipment";

/// What the Lua files need from the other files.
#[derive(Default)]
pub(super) struct Needs<'a> {
    /// Each modifier's sheet and variable.
    variables: Vec<(Snippet<'a>, Snippet<'a>)>,
    /// The scopes in which properties name an item.
    scopes: Vec<Snippet<'a>>,
    /// The sheets of files that could not be read to their end.
    damaged: Vec<Snippet<'a>>,
}

struct Reader<'a, 'r> {
    model: &'r mut Model<'a>,
    diagnostics: &'r mut Diagnostics,
    needs: Needs<'a>,
    /// What each property of each scope holds, and where it first did.
    kinds: HashMap<[String; 2], (String, Span)>,
    /// The sheets of the present file.
    sheets: Vec<Snippet<'a>>,
}

/// Reads every Lua file. That comes first, so that any other file can use their scopes.
pub(super) fn read<'a>(sources: &'a Sources, model: &mut Model<'a>, diagnostics: &mut Diagnostics) -> Needs<'a> {
    let mut reader = Reader { model, diagnostics, needs: Needs::default(), kinds: HashMap::new(), sheets: Vec::new() };
    for (id, file) in with_ids(&sources.files).filter(|(_, file)| file.kind == FileKind::Lua) {
        reader.file(&sources.whole(id), file.stem());
    }
    reader.needs
}

impl<'a> Needs<'a> {
    /// Completes the model, once all files are in it.
    pub(super) fn meet(self, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
        // Layers and ties go by the order of the files.
        model.sheets.iter_mut().for_each(|sheet| sheet.slots.sort_by_key(|slot| slot.name.span.file));
        model.scopes.iter_mut().for_each(|scope| scope.objects.sort_by_key(|object| object.name.span.file));
        variables::declare(&self.variables, model, diagnostics);
        let tables: HashSet<String> = model.tables.iter().map(|table| significant(&table.name)).collect();
        for name in &self.scopes {
            if model.find_scope(name).is_none() && !tables.contains(&significant(name)) {
                if self.damaged.is_empty() {
                    let known = model
                        .scopes
                        .iter()
                        .map(|scope| &*scope.name)
                        .chain(model.tables.iter().map(|table| &*table.name));
                    let problem = Diagnostic::at(name.span, format!("there is no scope or table called `{name}`"));
                    let problem = problem.suggest(name, diagnostics.candidates(known));
                    diagnostics.report(problem);
                }
                let is_unknown = |format: &Snippet<'_>| format.span == name.span;
                model.scopes.iter_mut().for_each(|scope| scope.formats.retain(|(_, format)| !is_unknown(format)));
            }
        }
        self.damaged.iter().for_each(|sheet| suppress_unknown_names(sheet, model));
    }
}

/// Keeps the stats, items and slots that were not read from seeming unknown.
fn suppress_unknown_names<'a>(sheet: &Snippet<'a>, model: &mut Model<'a>) {
    model.scopes.iter_mut().for_each(|scope| scope.damaged = true);
    model.sheet(sheet).damaged = true;
}

impl<'a> Reader<'a, '_> {
    fn file(&mut self, text: &Snippet<'a>, stem: &'a str) {
        let (assignments, is_whole) = parser::parse(text, self.diagnostics);
        if assignments.is_empty() && is_whole {
            return;
        }
        let mut named = assignments.iter().filter(|next| matches!(&next.target[..], [name] if &**name == "sheet"));
        let first = named.next();
        for (again, first) in named.zip(first.into_iter().cycle()) {
            self.repeated(&again.target[0], first.target[0].span);
        }
        let start = assignments.first().map_or(text.slice(0..0).span, |first| first.target[0].span);
        self.sheets = first.map(|sheet| self.names(&sheet.value, "`sheet`")).unwrap_or_default();
        if self.sheets.is_empty() {
            self.sheets.push(Snippet::standing_for(stem.to_owned(), start));
        }
        assignments.iter().for_each(|assignment| self.assignment(assignment, is_whole));
        if first.is_none() && self.model.find_scope(stem).is_some() {
            let message = format!("this file's name makes a sheet called `{stem}`, which is also a scope");
            self.diagnostics.report(Diagnostic::at(start, message).help("name its sheet, as in `sheet = \"Ship\"`"));
            self.model.sheet(&self.sheets[0]).damaged = true;
        }
        self.sheets.iter().for_each(|sheet| _ = self.model.sheet(sheet));
        if !is_whole {
            self.model.scope(&Snippet::new(DEFAULT_SCOPE, start)).sheets.extend_from_slice(&self.sheets);
            self.needs.damaged.extend_from_slice(&self.sheets);
        }
    }

    fn assignment(&mut self, Assignment { target, value, is_used }: &Assignment<'a>, is_whole: bool) {
        let Some((name, prefix)) = target.split_last() else { return };
        let words: Vec<&str> = target.iter().map(|name| &**name).collect();
        match (&words[..], &value.data) {
            (_, Data::Reported) | (["sheet"], _) => {}
            (["slots"], Data::Table(entries)) => {
                self.keyed(entries, "ecm = 1").into_iter().for_each(|(name, size)| self.slot(name, size));
            }
            (["slots"], _) => self.mismatch(value, "`slots`", "a table like `{ ecm = 1 }`"),
            (["slots", _], _) => self.slot(name, value),
            (_, Data::Item(entries)) => {
                let scope = prefix.last().cloned().unwrap_or_else(|| Snippet::new(DEFAULT_SCOPE, name.span));
                self.item(&scope, name, entries);
            }
            (_, Data::Table(entries)) if entries.is_empty() => {}
            (_, Data::Table(entries)) if entries.iter().any(|entry| matches!(entry.value.data, Data::Item(_))) => {
                for (key, value) in self.keyed(entries, "hydrogen = EquipType.new{ … }") {
                    match &value.data {
                        Data::Item(entries) => self.item(name, key, entries),
                        _ => self.mismatch(value, &format!("`{key}`"), "an item, like the others in this table"),
                    }
                }
            }
            ([_], _) if *is_used || !is_whole => {}
            ([_], _) => {
                let problem = Diagnostic::at(name.span, format!("`{name}` is never used"));
                self.diagnostics.warn(match closest(name, ["slots", "sheet"]) {
                    Some(meant) => problem.help(format!("did you mean `{meant}`?")),
                    None => problem.help(format!("an item is written `{name} = EquipType.new{{ … }}`")),
                });
            }
            _ => _ = self.diagnostics.report(needs_running(target[0].span.to(name.span), "changing a table")),
        }
    }

    fn slot(&mut self, name: &Snippet<'a>, size: &Value<'a>) {
        let size = match &size.data {
            Data::Text(formula) => Formula::read(formula.clone(), Dialect::Common),
            Data::Number(number) => Formula::of_number(*number, size.span),
            _ => {
                self.mismatch(size, &format!("the size of `{name}`"), "a number, or a formula in quotes");
                Formula::of_number(1.0, size.span)
            }
        };
        for sheet in &self.sheets {
            self.model.sheet(sheet).slots.push(Slot { name: name.clone(), size: size.clone() });
        }
    }

    /// Reads `"a"` or `{"a", "b"}`.
    fn names(&mut self, value: &Value<'a>, what: &str) -> Vec<Snippet<'a>> {
        let values = match &value.data {
            Data::Table(entries) if !entries.is_empty() && entries.iter().all(|entry| entry.key.is_none()) => {
                entries.iter().map(|entry| &entry.value).collect()
            }
            _ => vec![value],
        };
        let mut names: Vec<Snippet<'a>> = Vec::new();
        for value in values {
            match &value.data {
                Data::Text(name) if names.iter().any(|earlier| case::same_name(earlier, name)) => {}
                Data::Text(name) => names.push(name.clone()),
                _ => self.mismatch(value, what, "a name in quotes, or a list like `{\"a\", \"b\"}`"),
            }
        }
        names
    }

    /// The entries that are not `nil`. Each must have a key of its own, as in `example`.
    fn keyed<'e>(&mut self, entries: &'e [Entry<'a>], example: &str) -> Vec<(&'e Snippet<'a>, &'e Value<'a>)> {
        let mut keyed = Vec::new();
        let mut seen = HashMap::new();
        for Entry { key, value } in entries.iter().filter(|entry| !matches!(entry.value.data, Data::Nil)) {
            let Some(key) = key else {
                self.mismatch(value, "this entry", &format!("a name and a value, like `{example}`"));
                continue;
            };
            match seen.insert(significant(key), key.span) {
                Some(first) => self.repeated(key, first),
                None => keyed.push((key, value)),
            }
        }
        keyed
    }

    fn repeated(&mut self, name: &Snippet<'a>, first: Span) {
        let problem = Diagnostic::at(name.span, format!("`{name}` is given twice"));
        self.diagnostics.report(problem.related(first, "the first one"));
    }

    fn mismatch(&mut self, value: &Value<'a>, what: &str, wanted: &str) {
        let problem = Diagnostic::at(value.span, format!("{what} must be {wanted}"));
        self.diagnostics.report(match &value.data {
            Data::Reported => return,
            Data::Path(_) => problem.label("no constant above has this name"),
            _ => problem,
        });
    }
}
