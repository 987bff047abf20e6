//! What can happen to a sheet.

use rules_compiler::{Interpreter, Report, Value};

/// One step, as the `rules` command takes them.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Something is done to the object with this scope and name.
    Object(Action, String, String),
    /// The same, for an effect with these values and this time.
    Effect(Action, String, String, Chosen),
    /// An amount is added to a pool.
    Add(String, f64),
    /// An amount is spent from a pool.
    Spend(String, f64),
    /// An input or a pool is set.
    Set(String, Value),
    /// Time passes.
    Tick(u32),
}

/// What is chosen for an effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chosen {
    /// Each parameter with its value.
    pub values: Vec<(String, Value)>,
    /// How long it lasts.
    pub ticks: Option<u32>,
}

/// What is done to one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// `grant`
    Grant,
    /// `revoke`
    Revoke,
    /// `install_up_to`
    Install(u32),
    /// `uninstall`
    Uninstall(u32),
}

/// What a [`Change`] reported: the names of the objects that expired, went in or came out, and how many of each.
pub type Moved = Vec<(String, u32)>;

impl Change {
    /// What it does to which object, and what is chosen for that.
    pub fn of_object(&self) -> Option<(Action, &str, &str, Chosen)> {
        match self {
            Self::Object(action, scope, name) => Some((*action, scope, name, Chosen::default())),
            Self::Effect(action, scope, name, chosen) => Some((*action, scope, name, chosen.clone())),
            _ => None,
        }
    }

    /// Reads the steps of a `rules` command, each a flag and its value.
    pub(crate) fn parse_all(steps: &[(&str, &str)], sheet: &str, parser: &Interpreter) -> Result<Vec<Self>, Report> {
        let mut changes = Vec::new();
        for &(flag, text) in steps {
            let (name, value) = text.rsplit_once('=').unwrap_or((text, "1"));
            let object = |action| {
                let (scope, name) = name.split_once(':').expect("SCOPE:Name");
                Self::Effect(action, scope.to_owned(), name.to_owned(), Chosen::default())
            };
            match (flag, changes.last_mut()) {
                ("--with", Some(Self::Effect(_, scope, _, chosen))) => {
                    chosen.values.push((name.to_owned(), parser.parse_parameter(scope, name, value)?));
                }
                ("--for", Some(Self::Effect(.., chosen))) => chosen.ticks = text.parse().ok(),
                ("--grant", _) => changes.push(object(Action::Grant)),
                ("--revoke", _) => changes.push(object(Action::Revoke)),
                ("--install", _) => changes.push(object(Action::Install(value.parse().unwrap()))),
                ("--uninstall", _) => changes.push(object(Action::Uninstall(value.parse().unwrap()))),
                ("--tick", _) => changes.push(Self::Tick(text.parse().unwrap())),
                ("--add", _) => changes.push(Self::Add(name.to_owned(), value.parse().unwrap())),
                ("--spend", _) => changes.push(Self::Spend(name.to_owned(), value.parse().unwrap())),
                ("--then", _) => changes.push(Self::Set(name.to_owned(), parser.parse_input(sheet, name, value)?)),
                _ => panic!("the case runner does not know `{flag}` here"),
            }
        }
        Ok(changes)
    }
}
