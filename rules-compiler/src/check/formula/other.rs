//! PCGen's functions of objects: `getOther`, `this` and `key`.

use super::library::Call;
use super::{Checker, Context, Typed};
use crate::base::diagnostic::Diagnostic;
use crate::lang::Format;
use crate::source::Snippet;
use crate::syntax::object::scope_name;

impl Checker<'_> {
    /// `getOther(scope, object, formula)`, whose formula sees the locals of `object`.
    pub(super) fn get_other(&mut self, call: &Call<'_>) -> Typed {
        let name = self.constant_text(&call.arguments[0])?;
        let span = call.arguments[0].span;
        let Some(stats) = self.context.stats else {
            return self.fail_for_want_of_context(Diagnostic::at(
                call.span,
                "`getOther` can only be used in a formula of a sheet",
            ));
        };
        let scope = stats.scopes.find(&scope_name(&Snippet::new(&name, span)), &stats.sheet, &self.rules.tables);
        let scope = scope.or_else(|problem| self.fail(problem.placed(span)))?;
        let object = self.expect(&call.arguments[1], Format::Row(stats.scopes[scope].table))?;
        let inner = Context { owner: Some((scope, None)), other: Some(object), ..self.context.clone() };
        let outer = std::mem::replace(&mut self.context, inner);
        let value = self.value(&call.arguments[2], call.wanted);
        self.context = outer;
        Ok(self.after(object, value?))
    }

    /// `this()`
    pub(super) fn this(&mut self, call: &Call<'_>) -> Typed {
        match self.owner(call.span).or(self.context.row) {
            Some((_, owner)) => Ok(owner),
            None => self.fail_for_want_of_context(Diagnostic::at(
                call.span,
                "`this()` can only be used in a modifier of an object",
            )),
        }
    }

    /// `key(row)`
    pub(super) fn key(&mut self, call: &Call<'_>) -> Typed {
        let row = self.value(&call.arguments[0], None)?;
        if self.key_format(self.format(row)).is_none() {
            let problem = "`key` takes an object, or a row of a table whose key is one column";
            return self.fail(Diagnostic::at(call.arguments[0].span, problem));
        }
        Ok(self.key_of(row, call.span))
    }
}
