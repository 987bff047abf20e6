//! What the names in a save stand for in the present rules.

use super::{Alias, Inputs};
use crate::objects::Contents;
use crate::{Text, case};
use alloc::collections::BTreeMap;
use alloc::string::String;
use core::cell::OnceCell;
use core::ops::Range;

/// A save of unchanged rules needs neither of these maps, so each is made when it is first needed.
#[derive(Default)]
pub(super) struct NameIndex {
    inputs: OnceCell<BTreeMap<String, u32>>,
    /// From a context and a former name to the present name.
    aliases: OnceCell<BTreeMap<[String; 2], Text>>,
}

fn significant(name: &str) -> String {
    case::significant(name).collect()
}

/// Inputs match as names do, and rows and objects as keys do.
fn alias_key(context: &str, old: &str) -> [String; 2] {
    [significant(context), if context.is_empty() { significant(old) } else { old.chars().map(case::fold).collect() }]
}

/// The position among `labels` of the one that is `name`.
pub(super) fn position(values: &impl Contents, mut labels: Range<u32>, name: &str) -> Option<u32> {
    labels.position(|label| case::same_name(&values.label(label), name)).map(|position| position as u32)
}

impl NameIndex {
    /// The input that is or was called `name`. It is most `likely` where it was in the save.
    pub(super) fn input(&self, values: &impl Inputs, name: &str, likely: u32) -> Option<u32> {
        let declared = values.declared();
        if declared.get(likely as usize).is_some_and(|input| input.name == name) {
            return Some(likely);
        }
        let inputs =
            self.inputs.get_or_init(|| declared.iter().map(|input| significant(&input.name)).zip(0..).collect());
        inputs.get(&significant(name)).or_else(|| inputs.get(&significant(&self.renamed(values, "", name)?))).copied()
    }

    /// What `old` is now called within `context`: a scope, an input, or nothing for inputs themselves.
    pub(super) fn renamed(&self, values: &impl Inputs, context: &str, old: &str) -> Option<Text> {
        let entry = |alias: &Alias| (alias_key(&alias.context, &alias.old), alias.present.clone());
        let aliases = self.aliases.get_or_init(|| values.aliases().iter().map(entry).collect());
        let with_plain_spaces =
            || old.contains(case::FIXED_SPACES).then(|| old.replace(case::FIXED_SPACES, " ").into());
        aliases.get(&alias_key(context, old)).cloned().or_else(with_plain_spaces)
    }
}
