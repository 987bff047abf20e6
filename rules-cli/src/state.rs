//! The arguments that put a sheet into a state: its inputs, then grants, installs and ticks.

use crate::failure::Failure;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rules_compiler::{Error, Instance, Interpreter, Rules};
use std::collections::BTreeMap;

#[derive(Args, Clone, Default)]
pub(crate) struct State {
    /// The sheet to use, if there are several
    #[arg(long)]
    sheet: Option<String>,
    /// Set an input; all are set together, before any other step
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    inputs: Vec<(String, String)>,
    #[command(flatten)]
    steps: Steps,
}

pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it like Level=5")?;
    Ok((name.to_owned(), value.to_owned()))
}

#[derive(Clone)]
enum Step {
    Object { change: Change, scope: String, name: String, count: u32 },
    Tick(u32),
}

/// What a step does to an object.
#[derive(Clone, Copy)]
enum Change {
    Grant,
    Revoke,
    Install,
    Uninstall,
}

impl Change {
    const ALL: [Self; 4] = [Self::Grant, Self::Revoke, Self::Install, Self::Uninstall];

    fn flag(self) -> &'static str {
        match self {
            Self::Grant => "grant",
            Self::Revoke => "revoke",
            Self::Install => "install",
            Self::Uninstall => "uninstall",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Grant => "Grant an object",
            Self::Revoke => "Take back one grant of an object",
            Self::Install => "Install an item: as many as fit, up to COUNT",
            Self::Uninstall => "Take out up to COUNT pieces of an item",
        }
    }

    fn takes_count(self) -> bool {
        matches!(self, Self::Install | Self::Uninstall)
    }

    fn parse(self, text: &str) -> Result<Step, &'static str> {
        let usage =
            if self.takes_count() { "write it like ITEM:Sword or ITEM:Arrow=20" } else { "write it like BUFF:Rage" };
        let (scope, rest) = text.split_once(':').ok_or(usage)?;
        let (name, count) = rest.rsplit_once('=').filter(|_| self.takes_count()).unwrap_or((rest, "1"));
        let count = count.trim().parse().map_err(|_| "the count must be a whole number, and not negative")?;
        Ok(Step::Object { change: self, scope: scope.trim().to_owned(), name: name.trim().to_owned(), count })
    }

    fn apply(self, sheet: &mut Instance, scope: &str, name: &str, count: u32) -> Result<(), Error> {
        match self {
            Self::Grant => sheet.grant(scope, name),
            Self::Revoke => sheet.revoke(scope, name),
            Self::Install => sheet.install_up_to(scope, name, count).map(drop),
            Self::Uninstall => sheet.uninstall(scope, name, count).map(drop),
        }
    }
}

/// In the order they were given, which clap only keeps within one flag.
#[derive(Clone, Default)]
struct Steps(Vec<Step>);

impl FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let of_flag = |flag: &str| {
            matches.indices_of(flag).into_iter().flatten().zip(matches.get_many::<Step>(flag).into_iter().flatten())
        };
        let mut steps: Vec<_> = Change::ALL.map(Change::flag).into_iter().chain(["tick"]).flat_map(of_flag).collect();
        steps.sort_by_key(|&(position, _)| position);
        Ok(Self(steps.into_iter().map(|(_, step)| step.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|steps| *self = steps)
    }
}

impl Args for Steps {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str| {
            Arg::new(name).long(name).action(ArgAction::Append).help_heading("Steps, which apply in order")
        };
        let changes = Change::ALL.map(|change| {
            let value = if change.takes_count() { "SCOPE:NAME[=COUNT]" } else { "SCOPE:NAME" };
            flag(change.flag()).help(change.help()).value_name(value).value_parser(move |text: &str| change.parse(text))
        });
        command.args(changes).arg(
            flag("tick").help("Let time pass").value_name("N").value_parser(|text: &str| text.parse().map(Step::Tick)),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl State {
    /// Whether it sets nothing and takes no step.
    pub(crate) fn is_default(&self) -> bool {
        self.inputs.is_empty() && self.steps.0.is_empty()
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
        let mut instance = interpreter.instantiate(sheet, &inputs.collect::<Result<Vec<_>, Failure>>()?)?;
        for step in &self.steps.0 {
            match step {
                Step::Object { change, scope, name, count } => {
                    let (scope, name) = rules.object(sheet, scope, name)?;
                    change.apply(&mut instance, scope, name, *count)?;
                }
                &Step::Tick(ticks) => _ = instance.tick(ticks)?,
            }
        }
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
