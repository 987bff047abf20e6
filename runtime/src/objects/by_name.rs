//! Between the numbers of objects and their names.

use super::{Contents, Object};
use crate::error::{Cause, name_value};
use crate::sheet::State;
use crate::{Error, Value};

impl<Values: Contents> State<Values> {
    /// The object that the game names.
    pub fn find(&self, scope: &str, name: &str) -> Result<u32, Error> {
        self.values.find(scope, name).ok_or_else(|| match self.values.scope(scope) {
            Some(_) => Cause::UnknownObject.error(&[name_value(scope), name_value(name)]),
            None => Cause::UnknownScope.error(&[name_value(scope)]),
        })
    }

    /// Every active object, with its stacks or pieces.
    pub fn held(&self) -> impl Iterator<Item = (Object, u32)> {
        self.values.view().active().map(|object| (self.values.object(object), self.values.view().stacks(object)))
    }

    pub(crate) fn name_of(&self, object: u32) -> Value {
        Value::Text(self.values.object(object).into_name())
    }
}
