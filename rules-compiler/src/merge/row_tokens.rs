//! An object that has both a row of a table and a declaration elsewhere takes tokens from each.

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::names::{folded, significant};
use crate::source::{Snippet, Sources};
use crate::syntax::model::formula::Formula;
use crate::syntax::model::{Grant, Modifier, Object};
use rules_runtime::case;
use std::cmp::Ordering;

pub(super) fn layer(text: &Snippet<'_>, sources: &Sources) -> usize {
    sources.files[text.span.file].layer
}

struct Joiner<'j, 'a> {
    /// The name in the object's own declaration.
    name: Snippet<'a>,
    sources: &'j Sources,
    diagnostics: &'j mut Diagnostics,
}

/// Gives `object` the tokens of its `row`. A cell of a later layer replaces its own token, and one of the same layer
/// must not repeat it. The object has replaced the cells of earlier layers.
pub(super) fn add_cells<'a>(
    object: &mut Object<'a>,
    row: &Object<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    let mut joiner = Joiner { name: object.name.clone(), sources, diagnostics };
    joiner.join(
        "this modifier",
        &mut object.modifiers,
        &row.modifiers,
        |modifier| &modifier.amount.cell.text,
        does_the_same,
    );
    let has_same_scope = |a: &Grant<'_>, b: &Grant<'_>| case::same_name(&a.scope, &b.scope);
    joiner.join("this `GRANT`", &mut object.grants, &row.grants, |grant| &grant.object, has_same_scope);
    joiner.join("this `IMMUNE`", &mut object.immunities, &row.immunities, |grant| &grant.object, has_same_scope);
    joiner.whole("`GROUP`", &mut object.groups, &row.groups, |name| name);
    joiner.whole("`ALIAS`", &mut object.aliases, &row.aliases, |name| name);
    joiner.whole("`SLOTS`", &mut object.slots, &row.slots, |name| name);
    joiner.whole("`REQUIRES`", &mut object.requirements, &row.requirements, |Formula { text, .. }| text);
    joiner.whole("`WHILE`", &mut object.conditions, &row.conditions, |Formula { text, .. }| text);
    joiner.single("`STACKS`", &mut object.stacks, &row.stacks, |cell| &cell.text);
    joiner.single("`STACKING`", &mut object.stacking, &row.stacking, |(_, word)| word);
    joiner.single("`DURATION`", &mut object.duration, &row.duration, |amount| &amount.cell.text);
    joiner.single("`SIZE`", &mut object.size, &row.size, |cell| &cell.text);
}

impl<'a> Joiner<'_, 'a> {
    /// Adds the `cells` to the object's `own` tokens of one kind. `text` tells where each is written.
    fn join<T: Clone>(
        &mut self,
        what: &str,
        own: &mut Vec<T>,
        cells: &[T],
        text: fn(&T) -> &Snippet<'a>,
        clashes: impl Fn(&T, &T) -> bool,
    ) {
        let age = |cell: &T| layer(text(cell), self.sources).cmp(&layer(&self.name, self.sources));
        let mut beside = Vec::new();
        for cell in cells.iter().filter(|cell| age(cell) == Ordering::Equal) {
            match own.iter().find(|own| clashes(own, cell)) {
                Some(own) => {
                    self.diagnostics.report(given_twice(what, &self.name, text(own), text(cell)));
                    break;
                }
                None => beside.push(cell.clone()),
            }
        }
        own.append(&mut beside);
        let later = cells.iter().filter(|cell| age(cell) == Ordering::Greater);
        own.retain(|own| !later.clone().any(|cell| clashes(own, cell)));
        own.extend(later.cloned());
    }

    /// The same for a token whose values all come from one place.
    fn whole<T: Clone>(&mut self, what: &str, own: &mut Vec<T>, cells: &[T], text: fn(&T) -> &Snippet<'a>) {
        self.join(what, own, cells, text, |_, _| true);
    }

    fn single<T: Clone>(&mut self, what: &str, own: &mut Option<T>, cell: &Option<T>, text: fn(&T) -> &Snippet<'a>) {
        let mut all = Vec::from_iter(own.take());
        self.whole(what, &mut all, cell.as_slice(), text);
        *own = all.pop();
    }
}

pub(super) fn given_twice(what: &str, object: &str, token: &Snippet<'_>, cell: &Snippet<'_>) -> Diagnostic {
    Diagnostic::at(token.span, format!("{what} is given twice for `{object}`"))
        .related(cell.span, "its row gives it too")
        .help("keep one of the two")
}

/// Whether two modifiers apply one operation to the same variable of the same objects.
fn does_the_same(a: &Modifier<'_>, b: &Modifier<'_>) -> bool {
    let others =
        |modifier: &Modifier<'_>| modifier.others.as_ref().map(|(scope, which)| (significant(scope), folded(which)));
    a.operation == b.operation && case::same_name(&a.variable, &b.variable) && others(a) == others(b)
}
