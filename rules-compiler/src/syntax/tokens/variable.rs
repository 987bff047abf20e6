//! The tokens that declare a variable: a stat, a pool, a local or a parameter.

use super::{Options, Reader};
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::literal::built_in_format;
use crate::syntax::model::cell::Cell;
use crate::syntax::model::formula::Amount;
use crate::syntax::model::{Start, Variable};
use crate::syntax::object::scope_name;
use crate::syntax::token::Token;
use crate::syntax::{amount, name};

/// Reads `FORMAT=Name` or `Name`.
pub(in crate::syntax) fn declared<'a>(declaration: &Snippet<'a>, start: Start<'a>) -> Variable<'a> {
    match declaration.split_around("=") {
        Some((format, name)) => Variable::new(name, Some(format), start),
        None => Variable::new(declaration.clone(), None, start),
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn stat(&mut self, declaration: &Snippet<'a>, start: Start<'a>, options: &mut Options<'_, 'a>) {
        let variable = declared(&name::own(declaration, self.diagnostics), start);
        let variable = self.variable(variable, options);
        self.each_sheet(declaration, |sheet| sheet.variables.push(variable.clone()));
    }

    /// Reads a local or a parameter: `SCOPE|FORMAT|Name`, `SCOPE|FORMAT=Name` or `SCOPE|Name`.
    pub(super) fn of_scope(&mut self, token: Token, text: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let mut parts = text.parts(b'|');
        if let Some(last) = parts.last_mut() {
            *last = name::own(last, self.diagnostics);
        }
        let variable = match &parts[..] {
            [_, declaration] => declared(declaration, Start::Default),
            [_, format, name] => Variable::new(name.clone(), Some(format.clone()), Start::Default),
            _ => {
                let (noun, example) = match token {
                    Token::Local => ("local", "LOCAL:VISION|NUMBER|Range"),
                    _ => ("parameter", "PARAM:BUFF|NUMBER=Power"),
                };
                let problem = Diagnostic::at(text.span, format!("a {noun} needs a scope and a name"));
                self.diagnostics.report(problem.help(format!("write it like `{example}`")));
                return;
            }
        };
        let variable = self.variable(variable, options);
        if let Some(scope) = self.declared_scope(&scope_name(&parts[0])) {
            if token == Token::Local { scope.locals.push(variable) } else { scope.parameters.push(variable) }
        }
    }

    fn variable(&mut self, mut variable: Variable<'a>, options: &mut Options<'_, 'a>) -> Variable<'a> {
        let usage = "write `FORMAT=Name`, and put a tab or two spaces before each further token";
        let own = name::without(&[':', '|', '=', '#'], &variable.name, "variable", usage, self.diagnostics);
        variable.damaged = own.len() < variable.name.len();
        variable.name = own;
        if let Some((problem, name)) = misdeclared(&variable) {
            self.diagnostics.report(problem);
            variable.name = name;
            variable.damaged = true;
        }
        variable.default = options.take(Token::Default).map(Cell::from);
        variable.description = options.take(Token::Explanation);
        if let Some(range) = options.take(Token::Range) {
            match amount::range_ends(&range) {
                Ok(ends) => {
                    [variable.min, variable.max] = ends.map(|end| Some(Amount::read(end?.into(), self.dialect)))
                }
                Err(problem) => _ = self.diagnostics.report(problem),
            }
        }
        if let Start::Pool = variable.start {
            variable.regen = options.take(Token::Regen).map(|rate| Amount::read(rate.into(), self.dialect));
        }
        variable.is_open = self.flag(options.take(Token::Open));
        variable.aliases = options.take(Token::Alias).map(|aliases| aliases.parts(b'|')).unwrap_or_default();
        variable
    }
}

/// The problem with `INTEGER Mana`, `Mana=INTEGER` or `Mana=5`, and the name that is meant.
fn misdeclared<'a>(variable: &Variable<'a>) -> Option<(Diagnostic, Snippet<'a>)> {
    let is_format = |word: &str| !word.contains(char::is_lowercase) && built_in_format(word).is_some();
    let (span, name, fix) = match (&variable.format, &variable.name) {
        (Some(name), value) if built_in_format(name).is_none() && value.parse::<f64>().is_ok_and(f64::is_finite) => {
            (name.span.to(value.span), name.clone(), format!("{name}   DEFAULT:{value}"))
        }
        (Some(name), format) if !is_format(name) && is_format(format) && name.contains(char::is_lowercase) => {
            (name.span.to(format.span), name.clone(), format!("{format}={name}"))
        }
        (None, both) => {
            let (format, name) = both.split_around(" ")?;
            let fix = format!("{format}={name}");
            (is_format(&format) && name.contains(char::is_lowercase)).then_some((both.span, name, fix))?
        }
        _ => return None,
    };
    Some((Diagnostic::at(span, "expected `Name` or `FORMAT=Name`").help(format!("did you mean `{fix}`?")), name))
}
