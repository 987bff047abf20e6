//! Seeded random rules with objects, and a model of what they mean that shares no code with the product.

mod model;
mod plan;
mod script;
mod text;

pub use script::Tally;

use crate::Files;
use plan::Plan;
use rules_compiler::Rules;

/// One random set of rules.
pub struct RuleSet {
    /// Its name in a bundle.
    pub name: String,
    /// The rules, compiled.
    pub rules: Rules,
    seed: u64,
    plan: Plan,
}

impl RuleSet {
    /// The rules that `seed` gives.
    pub fn new(seed: u64) -> Self {
        let plan = Plan::draw(seed);
        let files = Files(vec![("rules.lst".to_owned(), plan.to_string())]);
        let rules = files.compile().unwrap_or_else(|report| panic!("seed {seed}:\n{plan}\n{report}"));
        Self { name: format!("objects {seed}"), rules, seed, plan }
    }
}

/// The sets that also have generated code.
pub fn compiled() -> impl Iterator<Item = RuleSet> {
    (0..8).map(RuleSet::new)
}
