//! The Rust names that come with random lists.

use super::{Name, Namespace, camel, snake};
use crate::base::diagnostic::Diagnostics;
use crate::program::schema::Lists;

const SHARED_TYPES: [&str; 3] = ["Loot", "Archetype", "List"];
const LOOT_METHODS: &[&str] = &["archetype", "properties", "get", "to", "clone", "into", "try_into", "to_string"];
/// What the functions of a list take besides its parameters.
const OWN_PARAMETERS: &[&str] = &["rng", "sink", "visit"];

#[derive(Debug)]
pub(in crate::backend::rust) struct ListIdents {
    pub(in crate::backend::rust) loot: Name,
    pub(in crate::backend::rust) archetype: Name,
    /// The handle of a list that is found at run time.
    pub(in crate::backend::rust) handle: Name,
    /// Each list's type and parameters.
    pub(in crate::backend::rust) lists: Vec<(Name, Vec<Name>)>,
    pub(in crate::backend::rust) properties: Vec<Name>,
}

fn list_type(list: &str) -> String {
    camel(list) + "List"
}

/// The public types of lists that may not compile.
pub(super) fn items(lists: &[&str]) -> impl Iterator<Item = Name> {
    let shared = SHARED_TYPES.into_iter().filter(|_| !lists.is_empty()).map(str::to_owned);
    lists.iter().map(|list| list_type(list)).chain(shared).map(|name| Name::new(name, &[]))
}

impl ListIdents {
    /// `items` are the sheets' and tables' types, which keep their names.
    pub(super) fn new(lists: &Lists, items: &Namespace, diagnostics: &mut Diagnostics) -> Option<Self> {
        let free = |name: String| match Name::new(name, &[]) {
            taken if items.0.contains_key(&taken) => Name(taken.0 + "_"),
            name => name,
        };
        let [loot, archetype, handle] = SHARED_TYPES.map(|name| free(name.to_owned()));
        let mut types = Namespace::default();
        let mut getters = Namespace::default();
        let each = lists.all.iter().map(|list| {
            let mut names = Namespace::default();
            let parameters = list.parameters.iter().map(|parameter| {
                names.claim(Name::new(snake(&parameter.name), OWN_PARAMETERS), parameter.span, diagnostics)
            });
            let parameters = parameters.collect();
            (types.claim(free(list_type(&list.name)), list.span, diagnostics), parameters)
        });
        let each: Vec<_> = each.collect();
        let properties = lists
            .properties
            .iter()
            .map(|property| getters.claim(Name::new(snake(&property.name), LOOT_METHODS), property.span, diagnostics));
        (!each.is_empty()).then(|| Self { loot, archetype, handle, lists: each, properties: properties.collect() })
    }

    pub(super) fn public_items(&self) -> impl Iterator<Item = &Name> {
        [&self.loot, &self.archetype, &self.handle].into_iter().chain(self.lists.iter().map(|(name, _)| name))
    }
}
