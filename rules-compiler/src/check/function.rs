//! `FUNCTION`s. A call is expanded in place, so a body is typed anew for each call.

use super::formula::{self, Checker};
use super::term::Formula;
use super::{Checked, literal, order, table, tidy};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::id::{FunctionId, SheetId};
use crate::base::names::Names;
use crate::lang::Format;
use crate::lang::table::Tables;
use crate::program::schema::{Parameter, ParameterKind};
use crate::source::Snippet;
use crate::syntax::formula::{Expr, ExprKind};
use crate::syntax::model;
use rules_runtime::case;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Functions {
    pub(super) names: Names<FunctionId>,
    pub(super) all: Vec<Outcome<Function>>,
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) span: Span,
    description: Option<String>,
    pub(super) signature: Signature,
    pub(super) body: Arc<Expr>,
    /// The names that it reads from its caller, also through other functions.
    free_names: BTreeSet<String>,
}

#[derive(Debug)]
pub(super) enum Signature {
    /// This many arguments, read with `arg(n)`.
    Positional(usize),
    Typed(Vec<Parameter>),
}

/// A function with typed parameters, which the game can call.
#[derive(Debug)]
pub(crate) struct Export {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) description: Option<String>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) formula: Formula,
}

impl Functions {
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// Visits each name that `expr` may read as a variable, with the place that leads to it.
    pub(super) fn names_in(&self, expr: &Expr, visit: &mut impl FnMut(&str, Span)) {
        let bound = self.bound_by_let(expr);
        let is_bound = |name: &str, span: Span| {
            bound.iter().any(|(known, reach)| reach.contains(span) && case::same_name(known, name))
        };
        expr.walk(&mut |expr| match &expr.kind {
            ExprKind::Name(name) if !is_bound(name, expr.span) => visit(name, expr.span),
            ExprKind::Call(callee, _) => {
                let function = self.names.get(&callee.text).and_then(|id| self.all[id].as_ref().ok());
                function.iter().flat_map(|function| &function.free_names).for_each(|name| visit(name, callee.span));
            }
            _ => {}
        });
    }

    /// Each name that a `let` in `expr` gives, with each place where it means that.
    fn bound_by_let<'e>(&self, expr: &'e Expr) -> Vec<(&'e str, Span)> {
        let mut bound = Vec::new();
        expr.walk(&mut |expr| {
            let ExprKind::Call(callee, arguments) = &expr.kind else { return };
            if !callee.text.eq_ignore_ascii_case("let") || self.names.get("let").is_some() {
                return;
            }
            for (position, name) in arguments.iter().enumerate().step_by(2) {
                if let (ExprKind::Name(text), Some(next)) = (&name.kind, arguments.get(position + 2)) {
                    bound.extend(
                        [name.span, next.span.to(arguments[arguments.len() - 1].span)]
                            .map(|reach| (text.as_str(), reach)),
                    );
                }
            }
        });
        bound
    }
}

pub(super) fn declare(
    written: &[model::Function<'_>],
    tables: &Tables,
    sheets: &Names<SheetId>,
    diagnostics: &mut Diagnostics,
) -> Functions {
    let mut functions = Functions { names: Names::new("function"), all: Vec::new() };
    for function in written {
        if functions.names.declare(&function.name, function.name.span, diagnostics).is_ok() {
            functions.all.push(read(function, tables, sheets, diagnostics));
        }
    }

    let callees: Vec<Vec<usize>> =
        functions.all.iter().map(|function| callees(function, &functions, diagnostics)).collect();
    let order = order::sort(callees.len(), 0..callees.len(), |function| callees[function].iter().copied());
    for cycle in &order.cycles {
        let message = format!(
            "a function cannot call itself: {}",
            order::route(cycle, |function| functions.names.name(function))
        );
        let Ok(first) = &functions.all[cycle[0]] else { continue };
        functions.all[cycle[0]] = diagnostics.fail(Diagnostic::at(first.span, message));
    }
    for id in order.sorted {
        let mut free_names = BTreeSet::new();
        if let Ok(Function { signature: Signature::Positional(_), body, .. }) = &functions.all[id] {
            functions.names_in(body, &mut |name, _| _ = free_names.insert(name.to_owned()));
        }
        if let Ok(function) = &mut functions.all[id] {
            function.free_names = free_names;
        }
    }
    functions
}

/// Checks each function that has typed parameters, whether or not anything calls it.
pub(super) fn exports(checked: &Checked, diagnostics: &mut Diagnostics) -> Vec<Export> {
    let export = |function: &Function| {
        let Signature::Typed(parameters) = &function.signature else { return None };
        let formula = Checker::new(checked, None, diagnostics)
            .needed_by(&function.name)
            .with_parameters(parameters)
            .finish(&function.body, None)
            .ok()?;
        let name = function.name.clone();
        let description = function.description.clone();
        Some(Export { name, span: function.span, description, parameters: parameters.clone(), formula })
    };
    checked.functions.all.iter().flatten().filter_map(export).collect()
}

/// Checks the other functions as far as that can be done without a caller, if they have none.
pub(super) fn check_uncalled(checked: &Checked, diagnostics: &mut Diagnostics) {
    let functions = || checked.functions.all.iter().flatten();
    let mut uncalled: BTreeSet<Span> = functions().map(|function| function.span).collect();
    diagnostics.references.iter().for_each(|reference| _ = uncalled.remove(&reference.declaration));
    for function in functions().filter(|function| matches!(function.signature, Signature::Positional(_))) {
        if uncalled.contains(&function.span) {
            Checker::new(checked, None, diagnostics).check_without_caller(&function.body);
        }
    }
}

fn read(
    function: &model::Function<'_>,
    tables: &Tables,
    sheets: &Names<SheetId>,
    diagnostics: &mut Diagnostics,
) -> Outcome<Function> {
    let parameters = function.parameters.as_ref().map(|written| parameters(written, tables, sheets, diagnostics));
    let Some(body) = &function.body else { return Err(diagnostics.earlier()) };
    if let (ExprKind::Error(problem, _), None) = (&body.tree.kind, &parameters) {
        // Its arguments cannot be counted, so its calls cannot be checked.
        return diagnostics.fail(Diagnostic::clone(problem));
    }
    let body = Arc::clone(&body.tree);
    let signature = match parameters {
        Some(parameters) => Signature::Typed(parameters?),
        None => Signature::Positional(arity(&body)),
    };
    let name = tidy(&function.name);
    let description = function.description.as_ref().map(Snippet::to_string);
    Ok(Function { name, span: function.name.span, description, signature, body, free_names: BTreeSet::new() })
}

pub(super) fn parameters(
    written: &[(Snippet<'_>, Snippet<'_>)],
    tables: &Tables,
    sheets: &Names<SheetId>,
    diagnostics: &mut Diagnostics,
) -> Outcome<Vec<Parameter>> {
    let mut names = Names::<usize>::new("parameter");
    diagnostic::all(written.iter().map(|(name, format)| {
        names.declare(name, name.span, diagnostics)?;
        let kind = match (sheets.get(format), literal::find_format(format, &tables.names)) {
            (Some(sheet), _) => ParameterKind::Sheet(sheet),
            (None, Some(known)) => {
                table::refer(known, format.span, tables, diagnostics).map(|()| ParameterKind::Value(known))?
            }
            (None, None) if crate::source::schema::member_format(format).is_some() => {
                return diagnostics.fail(literal::only_in_tables().placed(format.span));
            }
            (None, None) => {
                let problem =
                    Diagnostic::at(format.span, format!("there is no format, sheet or table called `{format}`"));
                let known = Format::names().chain(sheets.iter()).chain(tables.names.iter());
                let problem = problem.suggest(format, diagnostics.candidates(known));
                return diagnostics.fail(problem);
            }
        };
        Ok(Parameter { name: tidy(name), span: name.span, kind })
    }))
}

/// One more than the highest `n` in an `arg(n)`.
fn arity(body: &Expr) -> usize {
    let mut arity = 0;
    body.walk(&mut |expr| {
        if let ExprKind::Call(callee, arguments) = &expr.kind
            && let [Expr { kind: ExprKind::Number(position), .. }] = arguments[..]
            && case::same_name(&callee.text, "arg")
        {
            arity = arity.max((position as usize).saturating_add(1));
        }
    });
    arity
}

/// The user's functions that `function` calls. Reports unknown ones, even if nothing calls `function`.
fn callees(function: &Outcome<Function>, functions: &Functions, diagnostics: &mut Diagnostics) -> Vec<usize> {
    let mut callees = Vec::new();
    let Ok(function) = function else { return callees };
    function.body.walk(&mut |expr| {
        if let ExprKind::Call(callee, _) = &expr.kind {
            match functions.names.get(&callee.text) {
                Some(id) => callees.push(id.index()),
                None => {
                    _ = formula::find_built_in(callee, functions, diagnostics)
                        .map_err(|problem| diagnostics.report(problem))
                }
            }
        }
    });
    callees
}
