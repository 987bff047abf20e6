//! Calls, and the expansion of the user's functions.

use super::library::{Call, find_built_in};
use super::{Checker, Context, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome, count};
use crate::check::function::{Function, Signature};
use crate::check::term::Term;
use crate::lang::Format;
use crate::lang::operation::Rounding;
use crate::program::schema::{Parameter, ParameterKind};
use crate::syntax::formula::{Expr, ExprKind, Name};
use std::ops::RangeInclusive;

impl<'c> Checker<'c> {
    pub(super) fn call(&mut self, callee: &Name, arguments: &[Expr], wanted: Option<Format>, span: Span) -> Typed {
        let functions = &self.rules.functions;
        if let Some(id) = functions.names.refer(&callee.text, callee.span, self.diagnostics) {
            let function = functions.all[id].as_ref().map_err(|&reported| reported)?;
            return self.expand(function, callee, arguments, wanted, span);
        }
        let built_in = find_built_in(callee, functions, self.diagnostics).or_else(|problem| {
            for argument in arguments {
                _ = self.anything(argument, None);
            }
            self.diagnostics.fail(problem)
        })?;
        self.count_arguments(callee, arguments, built_in.arguments.clone(), built_in.usage, span)?;
        (built_in.check)(self, &Call { arguments, wanted, span })
    }

    fn count_arguments(
        &mut self,
        callee: &Name,
        given: &[Expr],
        takes: RangeInclusive<usize>,
        usage: &str,
        span: Span,
    ) -> Outcome<()> {
        if takes.contains(&given.len()) {
            return Ok(());
        }
        let takes = match (*takes.start(), *takes.end()) {
            (least, usize::MAX) => format!("at least {}", count(least, "argument")),
            (least, most) if least == most => count(least, "argument"),
            (least, most) => format!("{least} to {most} arguments"),
        };
        let problem = Diagnostic::at(span, format!("`{}` takes {takes}, but has {} here", callee.text, given.len()));
        self.fail(if usage.is_empty() { problem } else { problem.help(format!("write `{usage}`")) })
    }

    fn expand(
        &mut self,
        function: &'c Function,
        callee: &Name,
        arguments: &[Expr],
        wanted: Option<Format>,
        span: Span,
    ) -> Typed {
        // The body may guard any of its arguments with `if` or `iferror`.
        let expected_faults = std::mem::replace(&mut self.expects_faults, true);
        let result = self.context_of(function, callee, arguments, span).and_then(|context| {
            let caller = std::mem::replace(&mut self.context, context);
            self.calls.push(span);
            let result = self.value(&function.body, wanted);
            self.calls.pop();
            self.context = caller;
            result
        });
        self.expects_faults = expected_faults;
        result
    }

    fn context_of(
        &mut self,
        function: &'c Function,
        callee: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Outcome<Context<'c>> {
        match &function.signature {
            &Signature::Positional(arity) => {
                let terms = diagnostic::all(arguments.iter().map(|argument| self.anything(argument, None)));
                self.count_arguments(callee, arguments, arity..=arity, "", span)?;
                Ok(Context { arguments: terms?, bindings: Vec::new(), ..self.context.clone() })
            }
            Signature::Typed(parameters) => {
                let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
                self.count_arguments(
                    callee,
                    arguments,
                    names.len()..=names.len(),
                    &format!("{}({})", function.name, names.join(", ")),
                    span,
                )?;
                let terms = diagnostic::all(
                    parameters.iter().zip(arguments).map(|(parameter, argument)| self.pass(parameter, argument)),
                )?;
                Ok(Context { parameters: parameters.iter().zip(terms).collect(), ..Context::default() })
            }
        }
    }

    fn pass(&mut self, parameter: &Parameter, argument: &Expr) -> Typed {
        match parameter.kind {
            ParameterKind::Value(Format::Integer) => {
                let number = self.expect(argument, Format::Number)?;
                Ok(self.round(Rounding::Floor, number, argument.span))
            }
            ParameterKind::Value(format) => self.expect(argument, format),
            ParameterKind::Sheet(wanted) => {
                let term = self.anything(argument, None)?;
                if matches!(self.nodes[term].term, Term::Sheet(_, sheet) if sheet == wanted) {
                    return Ok(term);
                }
                let sheet = self.rules.sheet_names.name(wanted.index());
                let problem = Diagnostic::at(argument.span, format!("`{}` must be a whole `{sheet}`", parameter.name));
                self.fail(problem.help(match self.is_query {
                    true => format!("write `{sheet}`"),
                    false => "only the game, or a function that was given one, can pass a sheet".to_owned(),
                }))
            }
        }
    }

    /// `arg(n)`
    pub(super) fn argument(&mut self, call: &Call<'_>) -> Typed {
        let position = match call.arguments[0].kind {
            ExprKind::Number(position) if position.fract() == 0.0 => position as usize,
            _ => {
                return self
                    .fail(Diagnostic::at(call.arguments[0].span, "`arg` takes a plain whole number, counted from 0"));
            }
        };
        let problem = || Diagnostic::at(call.span, "`arg` can only be used in a `FUNCTION` without named parameters");
        self.context.arguments.get(position).copied().map_or_else(|| self.fail_for_want_of_context(problem()), Ok)
    }

    /// `value()`
    pub(super) fn running(&mut self, call: &Call<'_>) -> Typed {
        match self.context.running {
            Some((format, traits)) => Ok(self.source(Term::Running, format, traits, call.span)),
            None => {
                self.fail_for_want_of_context(Diagnostic::at(call.span, "`value()` can only be used in a modifier"))
            }
        }
    }
}
