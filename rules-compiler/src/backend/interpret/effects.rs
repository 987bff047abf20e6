//! The objects of an interpreted sheet, by name.

use super::Instance;
use crate::program::machine::Given;
use rules_runtime::Error;
use rules_runtime::objects::{Object, Request, Terms};

/// An object's name, with any values and time that its effect is to have.
#[derive(Clone, Copy, Debug)]
pub struct Named<'n> {
    /// The object's key.
    pub name: &'n str,
    /// What is chosen for it.
    pub terms: Terms<'n>,
}

impl<'n, Name: AsRef<str> + ?Sized> From<&'n Name> for Named<'n> {
    fn from(name: &'n Name) -> Self {
        Self { name: name.as_ref(), terms: Terms::default() }
    }
}

impl Instance {
    fn request<'n>(&self, scope: &str, name: impl Into<Named<'n>>) -> Result<Request<Given>, Error> {
        let Named { name, terms } = name.into();
        self.0.request(scope, name, terms)
    }

    /// Grants an object.
    ///
    /// # Errors
    /// If there is no such object, or the sheet refuses it.
    pub fn grant<'n>(&mut self, scope: &str, name: impl Into<Named<'n>>) -> Result<(), Error> {
        self.0.grant(self.request(scope, name)?)
    }

    /// Takes back one grant of an object.
    ///
    /// # Errors
    /// If there is no such object, or the sheet refuses to lose it.
    pub fn revoke<'n>(&mut self, scope: &str, name: impl Into<Named<'n>>) -> Result<(), Error> {
        self.0.revoke(self.request(scope, name)?)
    }

    /// Installs all `count` pieces of an item.
    ///
    /// # Errors
    /// If there is no such item, or not all of them fit.
    pub fn install<'n>(&mut self, scope: &str, name: impl Into<Named<'n>>, count: u32) -> Result<(), Error> {
        self.0.install(self.request(scope, name)?, None, count)
    }

    /// Installs as many pieces as fit, up to `most`, and tells how many.
    ///
    /// # Errors
    /// If there is no such item, or none fits.
    pub fn install_up_to<'n>(&mut self, scope: &str, name: impl Into<Named<'n>>, most: u32) -> Result<u32, Error> {
        self.0.install_up_to(self.request(scope, name)?, None, most)
    }

    /// Takes out up to `most` pieces, and tells how many came out.
    ///
    /// # Errors
    /// If there is no such item, or the sheet refuses to lose them.
    pub fn uninstall<'n>(&mut self, scope: &str, name: impl Into<Named<'n>>, most: u32) -> Result<u32, Error> {
        self.0.uninstall(self.request(scope, name)?, None, most)
    }

    /// Installs one piece, and hands back the items that had to make way for it.
    ///
    /// # Errors
    /// If there is no such item, or it does not fit even so.
    pub fn swap<'n>(&mut self, scope: &str, name: impl Into<Named<'n>>) -> Result<Vec<(Object, u32)>, Error> {
        self.0.swap(self.request(scope, name)?, None).map(Iterator::collect)
    }

    /// An object's `EXPLANATION` with its holes filled, in `language` if it has been translated to that.
    ///
    /// # Errors
    /// If there is no such object, or a hole faults.
    pub fn describe<'n>(&self, scope: &str, name: impl Into<Named<'n>>, language: &str) -> Result<String, Error> {
        self.0.describe(self.request(scope, name)?, language)
    }
}
