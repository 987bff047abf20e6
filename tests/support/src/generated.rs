//! Generated code as a [`Backend`]. A [`Bundle`](crate::Bundle) writes the glue that uses this.

use crate::backend::downcast;
use crate::{Argument, Backend, Inputs, Subject};
use rules_runtime::{Dice, Error, Pair, Sheet, Text, Value};

pub use rules_runtime::case::same_name;

type Constructor = fn(&Inputs<'_>) -> Result<Box<dyn Subject>, Error>;
type Function = fn(&[Argument<'_>]) -> Result<Value, Error>;

/// The code of one set of rules.
pub struct Generated {
    /// The name that it has in its bundle.
    pub name: &'static str,
    /// Its sheets, by their Rust names.
    pub sheets: &'static [(&'static str, Constructor)],
    /// Its exported functions, by their Rust names.
    pub functions: &'static [(&'static str, Function)],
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
}

/// The part of a generated sheet that the trait `Sheet` does not reach.
pub trait GeneratedSheet: Sheet + 'static {
    /// Calls `update`.
    fn update_by_name(&mut self, inputs: &Inputs<'_>) -> Result<(), Error>;
}

impl<S: GeneratedSheet> Subject for S {
    fn get(&self, name: &str) -> Option<Value> {
        Sheet::get(self, name)
    }

    fn stats(&self) -> Vec<(&str, Value)> {
        self.names().map(|name| (name, Sheet::get(self, name).unwrap())).collect()
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        Sheet::set(self, name, value.clone())
    }

    fn update(&mut self, inputs: &Inputs<'_>) -> Result<(), Error> {
        self.update_by_name(inputs)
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
