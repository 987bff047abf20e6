//! A later layer replaces a declaration of the same name. A repeat within a layer is left for the checker.

use crate::base::names::significant;
use crate::source::{FileKind, Snippet, Sources};
use crate::syntax::model::{Model, Start, Variable};
use std::collections::HashMap;

pub(super) fn replace(model: &mut Model<'_>, sources: &Sources) {
    let overwrite = |earlier: &mut _, later| patch_variable(earlier, later, sources);
    for sheet in &mut model.sheets {
        by_name(&mut sheet.variables, sources, |variable| &variable.name, overwrite);
        by_name(&mut sheet.slots, sources, |slot| &slot.name, |earlier, later| *earlier = later);
    }
    for scope in &mut model.scopes {
        by_name(&mut scope.locals, sources, |local| &local.name, overwrite);
        by_name(&mut scope.parameters, sources, |parameter| &parameter.name, overwrite);
    }
    by_name(&mut model.functions, sources, |function| &function.name, |earlier, later| *earlier = later);
    by_name(&mut model.format_defaults, sources, |default| &default.format, |earlier, later| *earlier = later);
}

/// Hands each of `items` to `overwrite` if an earlier layer has one of its name. That one keeps its place.
pub(super) fn by_name<'a, T>(
    items: &mut Vec<T>,
    sources: &Sources,
    name: impl Fn(&T) -> &Snippet<'a>,
    mut overwrite: impl FnMut(&mut T, T),
) {
    let layer_of = |item: &T| sources.files[name(item).span.file].layer;
    if items.iter().all(|item| layer_of(item) == layer_of(&items[0])) {
        return;
    }
    let mut known: HashMap<String, (usize, usize)> = HashMap::new();
    for item in std::mem::take(items) {
        let layer = layer_of(&item);
        let (position, last_layer) = known.entry(significant(name(&item))).or_insert((items.len(), layer));
        if std::mem::replace(last_layer, layer) < layer {
            overwrite(&mut items[*position], item);
        } else {
            items.push(item);
        }
    }
}

/// A name keeps its first spelling, which Rust and saves know, but problems point at the latest place.
pub(super) fn respelt<'a>(later: &Snippet<'a>, first: &str) -> Snippet<'a> {
    Snippet::standing_for(first.to_owned(), later.span)
}

/// What the later declaration leaves out stays as it was.
fn patch_variable<'a>(earlier: &mut Variable<'a>, later: Variable<'a>, sources: &Sources) {
    let is_empty_cell =
        matches!(later.start, Start::Input) && sources.files[later.name.span.file].kind != FileKind::Tokens;
    let replaces_default = matches!(later.start, Start::Formula(_));
    let stays_a_pool = is_empty_cell || matches!(later.start, Start::Pool);
    *earlier = Variable {
        format: later.format.or(earlier.format.take()),
        start: if is_empty_cell { earlier.start.clone() } else { later.start },
        default: later.default.or(earlier.default.take().filter(|_| !replaces_default)),
        min: later.min.or(earlier.min.take()),
        max: later.max.or(earlier.max.take()),
        regen: later.regen.or(earlier.regen.take().filter(|_| stays_a_pool)),
        description: later.description.or(earlier.description.take()),
        stored: if is_empty_cell { earlier.stored } else { later.stored },
        aliases: [std::mem::take(&mut earlier.aliases), later.aliases].concat(),
        is_open: earlier.is_open || later.is_open,
        damaged: earlier.damaged || later.damaged,
        name: respelt(&later.name, &earlier.name),
    };
}
