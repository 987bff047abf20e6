//! The steps that change a sheet, in the order that they are given.

use crate::failure::Failure;
use crate::state::assignment;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rules_compiler::{Instance, Interpreter, Named, Rules, Terms};

/// An object, as it is named on the command line.
#[derive(Clone)]
pub(crate) struct Object {
    scope: String,
    name: String,
    /// Each parameter with its value.
    pub(crate) values: Vec<(String, String)>,
    ticks: Option<u32>,
}

impl Object {
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let (scope, name) = text.split_once(':').ok_or("write it like BUFF:Rage")?;
        Ok(Self { scope: scope.trim().to_owned(), name: name.trim().to_owned(), values: Vec::new(), ticks: None })
    }

    /// Finds it in the rules, and hands its scope and the rest to `act`.
    pub(crate) fn with<T>(
        &self,
        Setting { sheet, rules, interpreter }: Setting<'_>,
        act: impl FnOnce(&str, Named<'_>) -> Result<T, rules_compiler::Error>,
    ) -> Result<T, Failure> {
        let (scope, name) = rules.object(sheet, &self.scope, &self.name)?;
        let values =
            self.values.iter().map(|(name, text)| Ok((name.as_str(), interpreter.parse_parameter(scope, name, text)?)));
        let values = values.collect::<Result<Vec<_>, Failure>>()?;
        Ok(act(scope, Named { name, terms: Terms { values: &values, ticks: self.ticks } })?)
    }
}

/// What the names in steps refer to.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'s> {
    pub(crate) sheet: &'s str,
    pub(crate) rules: &'s Rules,
    pub(crate) interpreter: &'s Interpreter,
}

#[derive(Clone)]
enum Step {
    Grant(Object),
    Revoke(Object),
    Install(Object, u32),
    Uninstall(Object, u32),
    Tick(u32),
    Add(String, f64),
    Spend(String, f64),
    Then(String, String),
    /// It qualifies the step before it.
    With(String, String),
    /// So does this.
    For(u32),
}

/// A flag: its name, the form of its value, its help, and how it is read.
type Flag = (&'static str, &'static str, &'static str, fn(&str) -> Result<Step, &'static str>);

const FLAGS: [Flag; 10] = [
    ("grant", "SCOPE:NAME", "Grant an object", |text| Object::parse(text).map(Step::Grant)),
    ("revoke", "SCOPE:NAME", "Take back one grant of an object", |text| Object::parse(text).map(Step::Revoke)),
    ("install", "SCOPE:NAME[=COUNT]", "Install an item: as many as fit, up to COUNT", |text| {
        counted(text, Step::Install)
    }),
    ("uninstall", "SCOPE:NAME[=COUNT]", "Take out up to COUNT pieces of an item", |text| {
        counted(text, Step::Uninstall)
    }),
    ("with", "PARAMETER=VALUE", "Give a value to the object of the step before", |text| {
        assignment(text).map(|(name, value)| Step::With(name, value))
    }),
    ("for", "N", "Make the grant before last so many ticks", |text| whole(text).map(Step::For)),
    ("tick", "N", "Let time pass", |text| whole(text).map(Step::Tick)),
    ("add", "POOL=AMOUNT", "Add to a pool, or take from it", |text| amount(text, Step::Add)),
    ("spend", "POOL=AMOUNT", "Take all of an amount out of a pool, or fail", |text| amount(text, Step::Spend)),
    ("then", "NAME=VALUE", "Set an input or a pool", |text| {
        assignment(text).map(|(name, value)| Step::Then(name, value))
    }),
];

fn whole(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "the count must be a whole number, and not negative")
}

fn counted(text: &str, step: fn(Object, u32) -> Step) -> Result<Step, &'static str> {
    let (item, count) = text.rsplit_once('=').unwrap_or((text, "1"));
    Ok(step(Object::parse(item).map_err(|_| "write it like ITEM:Sword or ITEM:Arrow=20")?, whole(count)?))
}

fn amount(text: &str, step: fn(String, f64) -> Step) -> Result<Step, &'static str> {
    let usage = "write it like Life=30 or Life=-2.5";
    let (pool, amount) = text.split_once('=').ok_or(usage)?;
    Ok(step(pool.trim().to_owned(), amount.trim().parse().map_err(|_| usage)?))
}

/// In the order they were given, which clap only keeps within one flag.
#[derive(Clone, Default)]
pub(crate) struct Steps {
    all: Vec<Step>,
    /// The values that are given before any step.
    pub(crate) leading: Vec<(String, String)>,
}

impl Steps {
    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty() && self.leading.is_empty()
    }

    pub(crate) fn apply(&self, instance: &mut Instance, setting: Setting<'_>) -> Result<(), Failure> {
        if let Some((name, _)) = self.leading.first() {
            return Err(Failure::Message(format!("`--with {name}=…` must follow a grant, a revoke or an install")));
        }
        self.all.iter().try_for_each(|step| step.apply(instance, setting))
    }

    fn add(&mut self, step: Step) -> Result<(), &'static str> {
        match (step, self.all.last_mut()) {
            (Step::With(name, value), None) => self.leading.push((name, value)),
            (
                Step::With(name, value),
                Some(
                    Step::Grant(object) | Step::Revoke(object) | Step::Install(object, _) | Step::Uninstall(object, _),
                ),
            ) => {
                object.values.push((name, value));
            }
            (Step::With(..), _) => return Err("`--with` must follow a grant, a revoke or an install\n"),
            (Step::For(ticks), Some(Step::Grant(object) | Step::Revoke(object))) => object.ticks = Some(ticks),
            (Step::For(_), _) => return Err("`--for` must follow a grant or a revoke\n"),
            (step, _) => self.all.push(step),
        }
        Ok(())
    }
}

impl Step {
    fn apply(&self, sheet: &mut Instance, setting: Setting<'_>) -> Result<(), Failure> {
        let stat = |name| setting.rules.stat(setting.sheet, name);
        match self {
            Self::Grant(object) => object.with(setting, |scope, named| sheet.grant(scope, named))?,
            Self::Revoke(object) => object.with(setting, |scope, named| sheet.revoke(scope, named))?,
            Self::Install(item, most) => {
                _ = item.with(setting, |scope, named| sheet.install_up_to(scope, named, *most))?
            }
            Self::Uninstall(item, most) => {
                _ = item.with(setting, |scope, named| sheet.uninstall(scope, named, *most))?
            }
            Self::Tick(ticks) => _ = sheet.tick(*ticks)?,
            Self::Add(pool, amount) => _ = sheet.add(stat(pool)?, *amount)?,
            Self::Spend(pool, amount) => sheet.spend(stat(pool)?, *amount)?,
            Self::Then(name, text) => sheet.set(name, &setting.interpreter.parse_input(setting.sheet, name, text)?)?,
            Self::With(..) | Self::For(_) => unreachable!("it has become a part of the step before it"),
        }
        Ok(())
    }
}

impl FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let of_flag = |&(flag, ..): &Flag| {
            matches.indices_of(flag).into_iter().flatten().zip(matches.get_many::<Step>(flag).into_iter().flatten())
        };
        let mut given: Vec<_> = FLAGS.iter().flat_map(of_flag).collect();
        given.sort_by_key(|&(position, _)| position);
        let mut steps = Self::default();
        for (_, step) in given {
            steps.add(step.clone()).map_err(|message| clap::Error::raw(ErrorKind::ArgumentConflict, message))?;
        }
        Ok(steps)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|steps| *self = steps)
    }
}

impl Args for Steps {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(name, value, help, parse)| {
            let flag = Arg::new(name).long(name).action(ArgAction::Append).help_heading("Steps, which apply in order");
            flag.help(help).value_name(value).value_parser(parse)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
