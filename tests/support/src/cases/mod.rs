//! The recorded cases in `tests/cases`.

mod command;
mod formulas;
mod modifiers;
mod wanted;

pub use command::{Command, scenarios};
pub use formulas::Formulas;
pub use modifiers::stacks;

use crate::checkout;
use rules_compiler::Rules;
use std::fs;

/// The groups of rows in `formulas.tsv` and `modifiers.tsv` that are run. Every `.case` file is.
const GROUPS: &[&str] = &["core", "library"];

/// Every set of rules that a case runs, by its name among the generated code, unless it is refused.
pub fn rule_sets() -> impl Iterator<Item = (String, Option<Rules>)> {
    let commands = scenarios().into_iter().chain(stacks()).filter(Command::runs_rules);
    let commands = commands.map(|command| (command.name.clone(), command.compile().ok()));
    commands.chain([(Formulas::NAME.to_owned(), Formulas::read().compile().ok())])
}

/// The first fields of each row of a table of cases.
fn rows<const FIELDS: usize>(file: &str) -> Vec<[String; FIELDS]> {
    let text = fs::read_to_string(checkout().join("tests/cases").join(file)).unwrap();
    let rows = text.lines().filter(|line| line.split_once('-').is_some_and(|(group, _)| GROUPS.contains(&group)));
    rows.map(|line| line.split('\t')).map(|mut fields| [(); FIELDS].map(|()| fields.next().unwrap().into())).collect()
}
