//! The arguments that put a sheet into a state: its inputs, then grants, installs and ticks.

use crate::failure::Failure;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rules_compiler::{Error, Instance, Interpreter, Rules};

#[derive(Args)]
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

type Change = fn(&mut Instance, &str, &str, u32) -> Result<(), Error>;

/// The flag, whether it takes a count, what it does, and its help.
const CHANGES: [(&str, bool, Change, &str); 4] = [
    ("grant", false, |sheet, scope, name, _| sheet.grant(scope, name), "Grant an object"),
    ("revoke", false, |sheet, scope, name, _| sheet.revoke(scope, name), "Take back one grant of an object"),
    (
        "install",
        true,
        |sheet, scope, name, count| sheet.install_up_to(scope, name, count).map(drop),
        "Install an item: as many as fit, up to COUNT",
    ),
    (
        "uninstall",
        true,
        |sheet, scope, name, count| sheet.uninstall(scope, name, count).map(drop),
        "Take out up to COUNT pieces of an item",
    ),
];

fn object(text: &str, is_counted: bool, change: Change) -> Result<Step, &'static str> {
    let (scope, rest) = text.split_once(':').ok_or("write it like BUFF:Rage")?;
    let (name, count) = match rest.rsplit_once('=').filter(|_| is_counted) {
        Some((name, count)) => {
            (name, count.trim().parse().map_err(|_| "the count must be a whole number, and not negative")?)
        }
        None => (rest, 1),
    };
    Ok(Step::Object { change, scope: scope.trim().to_owned(), name: name.trim().to_owned(), count })
}

/// In the order they were given, which clap only keeps within one flag.
struct Steps(Vec<Step>);

impl FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let of_flag = |flag: &str| {
            matches.indices_of(flag).into_iter().flatten().zip(matches.get_many::<Step>(flag).into_iter().flatten())
        };
        let mut steps: Vec<_> = CHANGES.map(|(flag, ..)| flag).into_iter().chain(["tick"]).flat_map(of_flag).collect();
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
        let changes = CHANGES.map(|(name, is_counted, change, help)| {
            let value = if is_counted { "SCOPE:NAME[=COUNT]" } else { "SCOPE:NAME" };
            flag(name).help(help).value_name(value).value_parser(move |text: &str| object(text, is_counted, change))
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
                    change(&mut instance, scope, name, *count)?;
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
        [] => "these rules have no sheet, so there are no stats to set or show".to_owned(),
        _ => format!("there are several sheets, so choose one with --sheet: {}", sheets.join(", ")),
    })
}
