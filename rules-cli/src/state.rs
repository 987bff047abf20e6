//! The arguments that put a sheet into a state: its inputs, and then its steps.

use crate::failure::Failure;
use crate::steps::{Setting, Steps};
use clap::Args;
use rules_compiler::{Instance, Interpreter, Rules};
use std::collections::BTreeMap;

#[derive(Args, Clone, Default)]
pub(crate) struct State {
    /// The sheet to use, if there are several
    #[arg(long)]
    sheet: Option<String>,
    /// Set an input or a pool; all inputs are set together, before any other step
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    inputs: Vec<(String, String)>,
    #[command(flatten)]
    pub(crate) steps: Steps,
}

pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it like Level=5")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl State {
    /// Whether it sets nothing and takes no step.
    pub(crate) fn is_default(&self) -> bool {
        self.inputs.is_empty() && self.steps.is_empty()
    }

    /// Takes out the inputs that are set like `Monster.Armor=5`, and gives a state for each of their sheets.
    ///
    /// Those of the sheet that this state is for stay, without its name.
    pub(crate) fn split_off_others<'r>(&mut self, rules: &'r Rules) -> Result<BTreeMap<&'r str, Self>, Failure> {
        let mut others = BTreeMap::new();
        for (name, value) in std::mem::take(&mut self.inputs) {
            let (state, name) = match name.split_once('.') {
                Some((sheet, input)) if let Ok(sheet) = rules.sheet(sheet) => {
                    (others.entry(sheet.name()).or_insert_with(Self::default), input)
                }
                _ => (&mut *self, name.as_str()),
            };
            state.inputs.push((name.to_owned(), value));
        }
        let own = self.sheet(rules)?.and_then(|sheet| others.remove(sheet));
        self.inputs.extend(own.into_iter().flat_map(|own| own.inputs));
        Ok(others)
    }

    /// The sheet that is named, or the only one. There may be none if nothing here needs one.
    pub(crate) fn sheet<'r>(&self, rules: &'r Rules) -> Result<Option<&'r str>, Failure> {
        match (&self.sheet, rules.sheets().len()) {
            (Some(name), _) => Ok(Some(rules.sheet(name)?.name())),
            (None, 1) => Ok(rules.sheets().next().map(|sheet| sheet.name())),
            (None, _) if self.is_default() => Ok(None),
            (None, _) => Err(no_sheet(rules)),
        }
    }

    pub(crate) fn instantiate(
        &self,
        sheet: &str,
        rules: &Rules,
        interpreter: &Interpreter,
    ) -> Result<Instance, Failure> {
        let inputs =
            self.inputs.iter().map(|(name, text)| Ok((name.as_str(), interpreter.parse_input(sheet, name, text)?)));
        let given = inputs.collect::<Result<Vec<_>, Failure>>()?;
        let (pools, inputs): (Vec<_>, Vec<_>) =
            given.into_iter().partition(|(name, _)| interpreter.is_pool(sheet, name));
        let mut instance = interpreter.instantiate(sheet, &inputs)?;
        pools.iter().try_for_each(|(name, level)| instance.set(name, level))?;
        self.steps.apply(&mut instance, Setting { sheet, rules, interpreter })?;
        Ok(instance)
    }
}

pub(crate) fn no_sheet(rules: &Rules) -> Failure {
    let sheets: Vec<&str> = rules.sheets().map(|sheet| sheet.name()).collect();
    Failure::Message(match sheets[..] {
        [] => "these rules have no sheet, so there are no stats: a table makes one if it has the columns `Stat` and `Formula`".to_owned(),
        _ => format!("there are several sheets, so choose one with --sheet: {}", sheets.join(", ")),
    })
}
