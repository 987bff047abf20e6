//! The table of one `…Type.new`: its slots, modifiers and properties.

use super::parser::{Data, Entry, Value, too_deep};
use super::{DEFAULT_SCOPE, Reader};
use crate::base::diagnostic::{Diagnostic, closest, is_one_edit};
use crate::base::names::significant;
use crate::base::{Span, limits};
use crate::source::Snippet;
use crate::syntax::formula::Dialect;
use crate::syntax::model::cell::Cell;
use crate::syntax::model::formula::Amount;
use crate::syntax::model::table::{Nested, Step};
use crate::syntax::model::{Modifier, Object, Operation};
use rules_runtime::case;
use std::collections::HashMap;

/// The page that the format comes from has the first, and the game that followed it the second.
const MODIFIERS: [&str; 2] = ["modifiers", "capabilities"];

struct Item<'a> {
    scope: Snippet<'a>,
    object: Object<'a>,
    /// Nested tables can spell one property in two ways.
    seen: HashMap<String, Span>,
    /// The way to the property that is being read.
    path: Vec<Step<'a>>,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn item(&mut self, scope: &Snippet<'a>, name: &Snippet<'a>, entries: &[Entry<'a>]) {
        let object = Object::new(name.clone(), self.sheets.clone());
        let mut item = Item { scope: scope.clone(), object, seen: HashMap::new(), path: Vec::new() };
        let sheets = &mut self.model.scope(scope).sheets;
        for sheet in &self.sheets {
            sheets.extend((!sheets.iter().any(|known| case::same_name(known, sheet))).then(|| sheet.clone()));
        }
        let entries = self.keyed(entries, "price = 100");
        let mut first_modifiers = None;
        for &(key, value) in &entries {
            if case::same_name(key, "slots") {
                item.object.slots = self.names(value, "`slots`");
            } else if MODIFIERS.iter().any(|known| case::same_name(key, known)) {
                if let Some(first) = first_modifiers.replace(key.span) {
                    let problem = Diagnostic::at(key.span, "`modifiers` and `capabilities` mean the same");
                    self.diagnostics.report(problem.related(first, "put them all here"));
                }
                self.modifiers(&mut item.object, key, value);
            } else {
                if let (Some(meant), Data::Table(_)) = (closest(key, MODIFIERS), &value.data) {
                    let problem = Diagnostic::at(key.span, format!("`{key}` is a property, so it changes no stat"));
                    let problem = problem.help(format!("did you mean `{meant}`?"));
                    if is_one_edit(key, meant) {
                        _ = self.diagnostics.report(problem)
                    } else {
                        self.diagnostics.warn(problem)
                    }
                }
                item.path = vec![Step::Field(key.clone())];
                self.property(&mut item, key.clone(), value);
            }
        }
        if !entries.iter().any(|(key, _)| case::same_name(key, "slots")) {
            let problem = Diagnostic::at(name.span, format!("the item `{name}` has no `slots`"));
            self.diagnostics.report(match entries.iter().find(|(key, _)| closest(key, ["slots"]).is_some()) {
                Some((key, _)) => problem.related(key.span, "did you mean `slots`?"),
                None => problem.help("say where it goes, as in `slots = \"cargo\"`"),
            });
        }
        self.model.scope(scope).objects.push(item.object);
    }

    fn modifiers(&mut self, object: &mut Object<'a>, key: &Snippet<'a>, table: &Value<'a>) {
        let Data::Table(entries) = &table.data else {
            return self.mismatch(table, &format!("`{key}`"), "a table like `{ mass = 2 }`");
        };
        for (variable, value) in self.keyed(entries, "mass = 2") {
            self.needs.variables.extend(self.sheets.iter().map(|sheet| (sheet.clone(), variable.clone())));
            let Data::Number(amount) = value.data else {
                self.mismatch(value, &format!("the modifier `{variable}`"), "a number");
                continue;
            };
            let amount = Amount::read(Cell::of_number(amount, value.span), Dialect::Common);
            object.modifiers.push(Modifier::new(variable.clone(), Operation::Add, amount));
        }
    }

    /// A table gives a property for each entry: `beam = {damage = 5}` is `beam_damage`, and `tint = {1}` is `tint_1`.
    fn property(&mut self, item: &mut Item<'a>, name: Snippet<'a>, value: &Value<'a>) {
        let format = |name| Some(Snippet::new(name, value.span));
        let (cell, kind, format) = match &value.data {
            Data::Nil | Data::Reported => return,
            Data::Number(number) => (Cell::of_number(*number, value.span), "a number".to_owned(), None),
            Data::Boolean(boolean) => {
                let word = Snippet::new(if *boolean { "true" } else { "false" }, value.span);
                (word.into(), "a boolean".to_owned(), format("BOOLEAN"))
            }
            Data::Text(text) => (Cell::of_property(text.clone()), "a string".to_owned(), format("STRING")),
            Data::Path(path) if matches!(&path[..], [word] if matches!(&**word, "True" | "TRUE" | "False" | "FALSE")) =>
            {
                return self.mismatch(value, &format!("`{name}`"), "`true` or `false`, in small letters");
            }
            Data::Path(path) => {
                let Some((key, prefix)) = path.split_last() else { return };
                let scope = prefix.last().cloned().unwrap_or_else(|| Snippet::new(DEFAULT_SCOPE, key.span));
                self.needs.scopes.push(scope.clone());
                (Cell::of_property(key.clone()), format!("an item of `{}`", significant(&scope)), Some(scope))
            }
            Data::Item(_) => return self.mismatch(value, &format!("`{name}`"), "a constant, or the name of an item"),
            Data::Table(_) if item.path.len() > limits::NESTING => {
                self.diagnostics.report(too_deep(name.span));
                return;
            }
            Data::Table(entries) => {
                let mut positions = 1..;
                for Entry { key, value } in entries.iter() {
                    let step = key.clone().map_or_else(|| Step::Member(positions.next().unwrap_or(0)), Step::Field);
                    let name = match &step {
                        Step::Field(key) => Snippet::standing_for(format!("{name}_{key}"), key.span),
                        Step::Member(position) => Snippet::standing_for(format!("{name}_{position}"), value.span),
                    };
                    item.path.push(step);
                    self.property(item, name, value);
                    item.path.pop();
                }
                return;
            }
        };
        if let Some(first) = item.seen.insert(significant(&name), name.span) {
            return self.repeated(&name, first);
        }
        let key = [significant(&item.scope), significant(&name)];
        match self.kinds.get(&key) {
            Some((first, _)) if *first == kind => {}
            Some((first, span)) => {
                let problem = Diagnostic::at(value.span, format!("`{name}` is {kind} here, but not in every item"));
                self.diagnostics.report(problem.related(*span, format!("this is {first}")));
                return;
            }
            None if self.kinds.len() >= limits::COLUMNS => {
                let message = format!("items can have at most {} different properties", limits::COLUMNS);
                self.diagnostics.report(Diagnostic::at(item.object.name.span, message));
                return;
            }
            None => {
                self.kinds.insert(key, (kind, value.span));
                let scope = self.model.scope(&item.scope);
                scope.formats.extend(format.map(|format| (name.clone(), format)));
            }
        }
        if item.path.len() > 1 {
            self.model.scope(&item.scope).nested.push(Nested { column: name.clone(), path: item.path.clone() });
        }
        item.object.properties.push((name, cell));
    }
}
