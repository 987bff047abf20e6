//! One interface to every way of running rules.

use crate::generated::Generated;
use crate::{Action, Change, Moved};
use rules_compiler::{Error, Explanation, Instance, Interpreter, Named, Object, Rules, Terms, Tuning, Value};
use rules_runtime::cpu::Level;
use rules_runtime::list::Odds;
use std::any::Any;
use std::sync::{Mutex, PoisonError};

/// Values for some of a sheet's inputs.
pub type Inputs<'a> = [(&'a str, Value)];

/// Something that runs one set of rules.
pub trait Backend {
    /// A sheet with these inputs, and the defaults of all others.
    fn instantiate(&self, sheet: &str, inputs: &Inputs<'_>) -> Result<Box<dyn Subject>, Error>;

    /// Calls an exported function.
    fn call(&self, function: &str, arguments: &[Argument<'_>]) -> Result<Value, Error>;

    /// The archetypes that a list can drop, with their odds.
    fn odds(&self, list: &str, arguments: &Inputs<'_>) -> Result<Vec<(String, Odds)>, Error>;
}

/// One sheet of a [`Backend`].
pub trait Subject: Any {
    /// The value of one stat.
    fn get(&self, name: &str) -> Option<Value>;

    /// The values of all stats, as they were declared.
    fn stats(&self) -> Vec<(&str, Value)>;

    /// Calls one input's setter.
    fn set(&mut self, name: &str, value: &Value) -> Result<(), Error>;

    /// Changes several inputs at once.
    fn update(&mut self, inputs: &Inputs<'_>) -> Result<(), Error>;

    /// Takes one step.
    fn change(&mut self, change: &Change) -> Result<Moved, Error>;

    /// An object's explanation, with its holes filled.
    fn describe(&self, scope: &str, name: &str) -> Result<String, Error>;

    /// How a stat came to its value.
    fn explain(&self, name: &str) -> Option<Explanation>;

    /// Each granted or installed object, with its stacks or pieces.
    fn granted(&self) -> Vec<(Object, u32)>;

    /// A local of a granted object.
    fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value>;

    /// The limits and slots that are exceeded.
    fn violations(&self) -> Vec<Error>;

    /// Whether it equals another sheet of its back end.
    fn equals(&self, other: &dyn Subject) -> bool;
}

/// What a tick reported.
pub fn expired(objects: impl IntoIterator<Item = (Object, u32)>) -> Moved {
    objects.into_iter().map(|(object, count)| (object.name().to_owned(), count)).collect()
}

/// What is passed for one parameter of an exported function.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// For a parameter with a format.
    Value(&'a Value),
    /// For a parameter that is a sheet, which must come from the same back end.
    Sheet(&'a dyn Subject),
}

pub(crate) fn downcast<S: Subject>(subject: &dyn Subject) -> &S {
    (subject as &dyn Any).downcast_ref().expect("a sheet of the parameter's type")
}

/// Runs `test` with the name of each back end and that back end, starting with the plain interpreter.
pub fn on_each_backend(rules: &Rules, generated: Option<&Generated>, mut test: impl FnMut(&str, &dyn Backend)) {
    test("the plain interpreter", &Interpreter::new(rules, Tuning::Plain));
    test("the optimised interpreter", &Interpreter::new(rules, Tuning::Optimized));
    if let Some(generated) = generated {
        on_each_cpu_path(|path| test(&format!("generated code on the {path} path"), generated));
    }
}

/// Runs `test` with the name of each CPU path, while generated code takes that path.
pub fn on_each_cpu_path(mut test: impl FnMut(&str)) {
    // The choice holds for the whole process.
    static CHOICE: Mutex<()> = Mutex::new(());
    let _choice = CHOICE.lock().unwrap_or_else(PoisonError::into_inner);
    for (path, level) in [("portable", Level::Portable), ("AVX2", Level::Avx2), ("best", Level::Best)] {
        rules_runtime::cpu::limit(level);
        test(path);
    }
}

impl Backend for Interpreter {
    fn instantiate(&self, sheet: &str, inputs: &Inputs<'_>) -> Result<Box<dyn Subject>, Error> {
        Ok(Box::new(Interpreter::instantiate(self, sheet, inputs)?))
    }

    fn call(&self, function: &str, arguments: &[Argument<'_>]) -> Result<Value, Error> {
        let arguments = arguments.iter().map(|argument| match *argument {
            Argument::Value(value) => rules_compiler::Argument::Value(value.clone()),
            Argument::Sheet(sheet) => rules_compiler::Argument::Sheet(downcast(sheet)),
        });
        Interpreter::call(self, function, &arguments.collect::<Vec<_>>())
    }

    fn odds(&self, list: &str, arguments: &Inputs<'_>) -> Result<Vec<(String, Odds)>, Error> {
        let mut all = Vec::new();
        self.list(list).unwrap().odds(arguments, |archetype, odds| all.push((archetype.name().to_owned(), odds)))?;
        Ok(all)
    }
}

impl Subject for Instance {
    fn get(&self, name: &str) -> Option<Value> {
        Instance::get(self, name)
    }

    fn stats(&self) -> Vec<(&str, Value)> {
        Instance::stats(self).collect()
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        Instance::set(self, name, value)
    }

    fn update(&mut self, inputs: &Inputs<'_>) -> Result<(), Error> {
        Instance::update(self, inputs)
    }

    fn change(&mut self, change: &Change) -> Result<Moved, Error> {
        match change {
            Change::Tick(ticks) => return self.tick(*ticks).map(expired),
            Change::Add(pool, amount) => return self.add(pool, *amount).map(|_| Moved::new()),
            Change::Spend(pool, amount) => return self.spend(pool, *amount).map(|()| Moved::new()),
            Change::Set(name, value) => return self.set(name, value).map(|()| Moved::new()),
            Change::Object(..) | Change::Effect(..) => {}
        }
        let (action, scope, name, chosen) = change.of_object().unwrap();
        let moved = |count| vec![(name.to_owned(), count)];
        let values: Vec<_> = chosen.values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        let name = Named { name, terms: Terms { values: &values, ticks: chosen.ticks } };
        match action {
            Action::Grant => self.grant(scope, name).map(|()| Moved::new()),
            Action::Revoke => self.revoke(scope, name).map(|()| Moved::new()),
            Action::Install(most) => self.install_up_to(scope, name, most).map(moved),
            Action::Uninstall(most) => self.uninstall(scope, name, most).map(moved),
        }
    }

    fn describe(&self, scope: &str, name: &str) -> Result<String, Error> {
        Instance::describe(self, scope, name, "")
    }

    fn explain(&self, name: &str) -> Option<Explanation> {
        Instance::explain(self, name)
    }

    fn granted(&self) -> Vec<(Object, u32)> {
        Instance::granted(self).collect()
    }

    fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value> {
        Instance::local(self, scope, name, local)
    }

    fn violations(&self) -> Vec<Error> {
        Instance::violations(self).collect()
    }

    fn equals(&self, other: &dyn Subject) -> bool {
        Subject::stats(self) == other.stats() && Subject::granted(self) == other.granted()
    }
}
