//! Generated code as a [`Backend`]. A [`Bundle`](crate::Bundle) writes the glue that uses this.

use crate::backend::downcast;
use crate::{Action, Argument, Backend, Change, Chosen, Inputs, Moved, Subject};
use rules_runtime::explain::Explanation;
use rules_runtime::list::Odds;
use rules_runtime::objects::{Effect, Object, Scope};
use rules_runtime::sheet::Stateful;
use rules_runtime::{Changes, Dice, Error, Objects, Pair, Sheet, Text, Value};

pub use crate::backend::expired;
pub use rules_runtime::case::same_name;

type Constructor = fn(&Inputs<'_>) -> Result<Box<dyn Subject>, Error>;
type Function = fn(&[Argument<'_>]) -> Result<Value, Error>;
type ListOdds = fn(&str, &Inputs<'_>, &mut dyn FnMut(&str, Odds)) -> Result<(), Error>;

/// The code of one set of rules.
pub struct Generated {
    /// The name that it has in its bundle.
    pub name: &'static str,
    /// Its sheets, by their Rust names.
    pub sheets: &'static [(&'static str, Constructor)],
    /// Its exported functions, by their Rust names.
    pub functions: &'static [(&'static str, Function)],
    /// The odds of a list by its name, if it has lists.
    pub odds: Option<ListOdds>,
}

impl Generated {
    /// The one of `bundle` that is called `name`.
    pub fn find<'b>(bundle: &'b [Self], name: &str) -> &'b Self {
        bundle.iter().find(|code| code.name == name).unwrap_or_else(|| panic!("`{name}` has no generated code"))
    }
}

fn named<T: Copy>(items: &[(&str, T)], name: &str) -> T {
    items.iter().find(|(other, _)| same_name(other, name)).unwrap_or_else(|| panic!("`{name}` was not generated")).1
}

impl Backend for Generated {
    fn instantiate(&self, sheet: &str, inputs: &Inputs<'_>) -> Result<Box<dyn Subject>, Error> {
        named(self.sheets, sheet)(inputs)
    }

    fn call(&self, function: &str, arguments: &[Argument<'_>]) -> Result<Value, Error> {
        named(self.functions, function)(arguments)
    }

    fn odds(&self, list: &str, arguments: &Inputs<'_>) -> Result<Vec<(String, Odds)>, Error> {
        let mut all = Vec::new();
        self.odds.expect("lists")(list, arguments, &mut |archetype, odds| all.push((archetype.to_owned(), odds)))?;
        Ok(all)
    }
}

/// The part of a generated sheet that the trait `Sheet` does not reach.
pub trait GeneratedSheet: Stateful + PartialEq + 'static {
    /// Calls `update`.
    fn update_by_name(&mut self, inputs: &Inputs<'_>) -> Result<(), Error>;

    /// Panics unless a batch of this sheet takes `changes` as the sheet would, if it has a batch.
    fn check_batch(&self, _changes: &Inputs<'_>) {}

    /// Calls the typed method for a change to an object.
    fn change_object(&mut self, action: Action, scope: &str, name: &str, _chosen: &Chosen) -> Result<Moved, Error> {
        panic!("a sheet without scopes cannot {action:?} {scope}:{name}")
    }

    /// Calls `tick`.
    fn pass(&mut self, _ticks: u32) -> Result<Moved, Error> {
        panic!("time does not pass for a sheet without scopes or pools")
    }

    /// The sheet itself, if it has scopes.
    fn as_objects(&self) -> Option<&dyn Objects> {
        None
    }

    /// Calls `violations`, if it has limits or slots.
    fn all_violations(&self) -> Vec<Error> {
        Vec::new()
    }
}

/// The effect of an object, if that is one of the scope `S`.
pub fn effect<S: Scope>(scope: &str, name: &str, chosen: &Chosen) -> Option<Effect<S>> {
    let plain = Effect::from(same_name(scope, S::NAME).then(|| S::get(name))??);
    let timed = chosen.ticks.map_or(plain, |ticks| plain.lasting(ticks));
    Some(chosen.values.iter().fold(timed, |effect, (name, value)| effect.with_named(name, value).expect("a parameter")))
}

impl<S: GeneratedSheet> Subject for S {
    fn get(&self, name: &str) -> Option<Value> {
        Sheet::get(self, name)
    }

    fn stats(&self) -> Vec<(&str, Value)> {
        self.check_batch(&[]);
        self.names().map(|name| (name, Sheet::get(self, name).unwrap())).collect()
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        Sheet::set(self, name, value.clone())
    }

    fn update(&mut self, inputs: &Inputs<'_>) -> Result<(), Error> {
        self.check_batch(inputs);
        self.update_by_name(inputs)
    }

    fn change(&mut self, change: &Change) -> Result<Moved, Error> {
        match change {
            Change::Tick(ticks) => self.pass(*ticks),
            Change::Add(pool, amount) => self.add_named(pool, *amount).map(|_| Moved::new()),
            Change::Spend(pool, amount) => self.spend_named(pool, *amount).map(|()| Moved::new()),
            Change::Set(name, value) => Sheet::set(self, name, value.clone()).map(|()| Moved::new()),
            Change::Object(..) | Change::Effect(..) => {
                let (action, scope, name, chosen) = change.of_object().unwrap();
                self.change_object(action, scope, name, &chosen)
            }
        }
    }

    fn describe(&self, scope: &str, name: &str) -> Result<String, Error> {
        self.__state().describe(self.__state().request(scope, name, Default::default())?, "")
    }

    fn explain(&self, name: &str) -> Option<Explanation> {
        Sheet::explain(self, name)
    }

    fn granted(&self) -> Vec<(Object, u32)> {
        let mut granted = Vec::new();
        self.as_objects().inspect(|sheet| sheet.for_each_granted(&mut |object, count| granted.push((object, count))));
        granted
    }

    fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value> {
        self.as_objects()?.local(scope, name, local)
    }

    fn violations(&self) -> Vec<Error> {
        self.all_violations()
    }

    fn equals(&self, other: &dyn Subject) -> bool {
        self == downcast(other)
    }
}

/// A Rust type that generated code takes.
pub trait Typed<'a> {
    /// Panics if the type cannot hold `argument`.
    fn typed(argument: Argument<'a>) -> Self;
}

impl<'a, S: GeneratedSheet> Typed<'a> for &'a S {
    fn typed(argument: Argument<'a>) -> Self {
        let Argument::Sheet(sheet) = argument else { panic!("a value was passed for a sheet") };
        downcast(sheet)
    }
}

macro_rules! typed {
    ($($target:ty => $convert:expr,)*) => {$(
        impl<'a> Typed<'a> for $target {
            fn typed(argument: Argument<'a>) -> Self {
                let Argument::Value(value) = argument else { panic!("a sheet was passed for a value") };
                Some(value).and_then($convert).unwrap_or_else(|| panic!("{value:?} is no {}", stringify!($target)))
            }
        }
    )*};
}

typed! {
    f64 => Value::as_number,
    i32 => Value::as_integer,
    bool => Value::as_boolean,
    Dice => Value::as_dice,
    Pair => Value::as_pair,
    Text => |value| value.as_text().cloned(),
    &'a str => |value| value.as_text().map(Text::as_str),
}
