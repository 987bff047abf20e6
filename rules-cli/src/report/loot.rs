//! A list's odds, at each of several values of each of its parameters.

use super::Cell;
use super::axis::{Ranges, expect_among};
use crate::failure::Failure;
use crate::odds::{self, Share};
use rules_compiler::{Domain, Interpreter, List, ListOutline, Outline, Value};
use rules_runtime::case::same_name;
use serde::Serialize;

const MOST_POINTS: usize = 21;

#[derive(Serialize)]
pub(super) struct Page<'r> {
    name: &'r str,
    drops_at_most_one: bool,
    /// With each parameter at its usual value.
    odds: Odds,
    parameters: Vec<Parameter<'r>>,
}

#[derive(Serialize)]
struct Parameter<'r> {
    name: &'r str,
    usual: Cell,
    /// The odds at other values, while the other parameters keep theirs.
    sweep: Vec<(Cell, Odds)>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Odds {
    /// Each archetype, its mean per roll, and that as a fraction.
    Shares(Vec<(String, f64, String)>),
    Fault(String),
}

pub(super) fn check_names(settings: &[(String, String)], outline: &Outline) -> Result<(), Failure> {
    let known = || outline.lists.iter().flat_map(|list| &list.parameters).map(|(name, _)| name.as_str()).collect();
    settings.iter().try_for_each(|(name, _)| expect_among("--param", name, known()))
}

impl<'r> Page<'r> {
    pub(super) fn new(
        outline: &'r ListOutline,
        interpreter: &Interpreter,
        settings: &[(String, String)],
        ranges: &Ranges<'_>,
    ) -> Result<Self, Failure> {
        let list = interpreter.list(&outline.name)?;
        let usual = outline.parameters.iter().map(|(name, domain)| {
            let value = match (settings.iter().rfind(|(set, _)| same_name(set, name)), domain) {
                (Some((_, text)), _) => list.parse_argument(name, text)?,
                (None, Domain::Choices(choices)) if let Some(first) = choices.first() => first.clone(),
                (None, Domain::Other(simplest)) => simplest.clone(),
                (None, _) => Value::from(1),
            };
            Ok((name.as_str(), value))
        });
        let usual = usual.collect::<Result<Vec<_>, Failure>>()?;
        let parameters = outline.parameters.iter().enumerate().map(|(position, (name, domain))| {
            let sweep = ranges.samples(name, domain, &usual[position].1, MOST_POINTS).into_iter().map(|point| {
                let mut arguments = usual.clone();
                let cell = Cell::from(&point);
                arguments[position].1 = point;
                (cell, Odds::of(list, &arguments))
            });
            Parameter { name, usual: Cell::from(&usual[position].1), sweep: sweep.collect() }
        });
        let odds = Odds::of(list, &usual);
        let parameters = parameters.collect();
        Ok(Self { name: &outline.name, drops_at_most_one: list.drops_at_most_one(), odds, parameters })
    }
}

impl Odds {
    fn of(list: List<'_>, arguments: &[(&str, Value)]) -> Self {
        let row = |Share { name, exact, mean }| (str::to_owned(name), mean, exact.to_string());
        odds::shares(list, arguments).map_or_else(
            |fault| Self::Fault(fault.to_string()),
            |shares| Self::Shares(shares.into_iter().map(row).collect()),
        )
    }
}
