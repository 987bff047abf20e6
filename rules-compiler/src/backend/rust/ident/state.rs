//! The Rust names that come with scopes and pools.

use super::{Name, Namespace, camel, snake};
use crate::base::diagnostic::Diagnostics;
use crate::program::schema::{Schema, ScopeKind, Sheet};

const EFFECT_METHODS: &[&str] = &["object", "ticks_left", "lasting", "clone"];

#[derive(Debug)]
pub(in crate::backend::rust) struct ScopeIdents {
    pub(in crate::backend::rust) effect: Name,
    pub(in crate::backend::rust) group: Name,
    /// The getter and the `with_…` of each.
    pub(in crate::backend::rust) parameters: Vec<[Name; 2]>,
}

impl ScopeIdents {
    pub(super) fn new(kind: &ScopeKind, schema: &Schema, diagnostics: &mut Diagnostics) -> Self {
        let [effect, group] = scope_types(&schema.tables[kind.table].name);
        let mut methods = Namespace::default();
        let parameters = kind.parameters.iter().map(|parameter| {
            let words = snake(&parameter.name);
            let with = Name(format!("with_{words}"));
            [Name::new(words, EFFECT_METHODS), with].map(|name| methods.claim(name, parameter.span, diagnostics))
        });
        Self { effect, group, parameters: parameters.collect() }
    }
}

/// Those of its effects and of its groups.
fn scope_types(scope: &str) -> [Name; 2] {
    ["Effect", "Group"].map(|suffix| Name::new(camel(scope) + suffix, &[]))
}

/// The methods that set, add to and spend each pool. They make way for those that are `taken`.
pub(super) fn pool_methods(sheet: &Sheet, taken: &[&str]) -> Vec<[Name; 3]> {
    let names = sheet.holdable.pools.iter().map(|pool| snake(&sheet.variables[pool.variable].name));
    names.map(|words| ["set", "add", "spend"].map(|verb| Name::new(format!("{verb}_{words}"), taken))).collect()
}
