//! The recorded cases in `tests/cases`.

mod command;
mod formulas;
mod modifiers;
mod trial;
mod wanted;

pub use command::{Command, scenarios};
pub use formulas::Formulas;
pub use modifiers::stacks;
pub use trial::Trial;
pub use wanted::Wanted;

use crate::checkout;
use rules_compiler::Rules;
use std::fs;
use std::path::Path;

/// The groups of rows in `formulas.tsv` and `modifiers.tsv` that are run. Every `.case` file is.
const GROUPS: &[&str] = &["core", "library"];

/// Every set of rules that a case runs, by its name among the generated code, unless it is refused.
pub fn rule_sets(scratch: &Path) -> Vec<(String, Option<Rules>)> {
    let commands: Vec<Command> = scenarios(scratch).into_iter().chain(stacks(scratch)).collect();
    let trials = commands.iter().filter_map(Trial::of).map(|trial| (trial.command.name.clone(), trial.compile().ok()));
    trials.chain([(Formulas::NAME.to_owned(), Formulas::read().compile().ok())]).collect()
}

/// The first fields of each row of a table of cases.
fn rows<const FIELDS: usize>(file: &str) -> Vec<[String; FIELDS]> {
    let text = fs::read_to_string(checkout().join("tests/cases").join(file)).unwrap();
    let rows = text.lines().filter(|line| line.split_once('-').is_some_and(|(group, _)| GROUPS.contains(&group)));
    rows.map(|line| line.split('\t')).map(|mut fields| [(); FIELDS].map(|()| fields.next().unwrap().into())).collect()
}
