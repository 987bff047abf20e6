//! Joins what several files say of one thing: layers replace and patch, and each scope gets its table.

mod columns;
mod languages;
mod layers;
mod nested;
mod patch;
mod row_tokens;
mod scopes;
mod slips;

use crate::base::diagnostic::Diagnostics;
use crate::source::Sources;
use crate::syntax::model::Model;

pub(crate) fn merge<'a>(mut model: Model<'a>, sources: &Sources, diagnostics: &mut Diagnostics) -> Model<'a> {
    slips::point_out(&model, sources, diagnostics);
    layers::replace(&mut model, sources);
    columns::declare_formats(&mut model);
    patch::patch_tables(&mut model, sources, diagnostics);
    scopes::give_tables(&mut model, sources, diagnostics);
    columns::apply(&mut model, diagnostics);
    languages::gather(&mut model);
    nested::give_to_tables(&mut model);
    model
}
