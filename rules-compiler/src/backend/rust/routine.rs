//! The fast and the general body of a routine → code for a function that is generic over its `Path`.

use super::Emitter;
use super::body::{self, Context, Reader, Role};
use super::expression::{Expression, register_type};
use super::sites::Sites;
use super::twins;
use crate::lang::Type;
use crate::program::Routine;
use proc_macro2::TokenStream;
use quote::quote;

/// What a routine is part of.
pub(super) struct Surroundings<'s> {
    /// The stat, function or list, for faults.
    pub(super) subject: &'s str,
    pub(super) read: Reader<'s>,
    /// Gives what follows the statements of a body. Without it, the result is not needed.
    pub(super) finish: Option<&'s dyn Fn(Expression) -> TokenStream>,
}

/// The parameter that takes the path. Only code that rounds has a use for its value.
pub(super) fn path_parameter<'r>(mut routines: impl Iterator<Item = &'r Routine>) -> TokenStream {
    if routines.any(|routine| body::rounds(&routine.general)) { quote!(path: P) } else { quote!(_: P) }
}

impl Emitter<'_> {
    /// The inside of a block.
    pub(super) fn routine(&self, routine: &Routine, around: &Surroundings<'_>, sites: &mut Sites) -> TokenStream {
        let mut write = |body, role| {
            let context =
                Context { subject: around.subject, role, read: around.read, needs_result: around.finish.is_some() };
            let (statements, result) = self.body(body, &context, sites);
            let end = around.finish.map(|finish| finish(result));
            quote!(#statements #end)
        };
        if let Some(admissions) = twins::admissions(&routine.general, routine.fastest()) {
            return write(&routine.general, Role::AnyPath { admissions });
        }
        let fast = write(routine.fastest(), Role::FastPath);
        let general = write(&routine.general, Role::AnyPath { admissions: Default::default() });
        if general.is_empty() {
            quote!(if P::IS_FAST { #fast })
        } else {
            quote!(if P::IS_FAST { #fast } else { #general })
        }
    }

    /// All that follows the name of a function that works out `routine`. It takes `given`, and gives a `result`.
    pub(super) fn routine_function(
        &self,
        routine: &Routine,
        subject: &str,
        given: &TokenStream,
        result: Type,
        read: Reader<'_>,
        sites: &mut Sites,
    ) -> TokenStream {
        let finish = |value: Expression| {
            let value = value.into_type(result).owned();
            quote!(Ok(#value))
        };
        let code = self.routine(routine, &Surroundings { subject, read, finish: Some(&finish) }, sites);
        let path = path_parameter([routine].into_iter());
        let result = register_type(result);
        quote!(<P: Path>(#path, #given) -> Result<#result, P::Stop> { #code })
    }
}
