//! `let`

use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::syntax::formula::ExprKind;
use rules_runtime::case;

#[derive(Clone)]
pub(super) struct Binding {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) term: Typed,
}

impl Checker<'_> {
    /// A value is worked out where it is first needed, so one that is never needed cannot fault.
    pub(super) fn bind(&mut self, call: &Call<'_>) -> Typed {
        let (pairs, [result]) = call.arguments.as_chunks::<2>() else {
            let problem = Diagnostic::at(call.span, "`let` takes pairs of a name and a value, and then its result");
            return self.fail(problem.help("write it like `let(half, Gold/2, half*half)`"));
        };
        let outer = self.context.bindings.len();
        let mut outcome = Ok(());
        for [name, value] in pairs {
            let ExprKind::Name(text) = &name.kind else {
                self.context.bindings.truncate(outer);
                return self.fail(Diagnostic::at(name.span, "this must be a name for the value after it"));
            };
            // Its uses may be guarded by `if` or `iferror`.
            let expected_faults = std::mem::replace(&mut self.expects_faults, true);
            let term = self.anything(value, None);
            self.expects_faults = expected_faults;
            outcome = outcome.and(term.map(drop));
            self.context.bindings.push(Binding { name: text.clone(), span: name.span, term });
        }
        let result = self.value(result, call.wanted);
        self.context.bindings.truncate(outer);
        outcome.and(result)
    }

    pub(super) fn binding(&self, name: &str) -> Option<&Binding> {
        self.context.bindings.iter().rfind(|binding| case::same_name(&binding.name, name))
    }
}
