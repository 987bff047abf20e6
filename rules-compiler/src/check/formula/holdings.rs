//! What formulas can ask of the objects in a sheet: their own, or one that a function was given.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::{SheetId, TableId, TermId};
use crate::check::sheet::Stats;
use crate::check::term::{Formula, Term, Traits};
use crate::lang::operation::{Among, Aspect, Op, Question, Reason};
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind, Name};
use rules_runtime::error::Cause;

/// A sheet that is asked about its objects.
#[derive(Clone, Copy)]
pub(super) struct Holder<'c> {
    stats: &'c Stats,
    /// The position of the parameter that it is, unless it is the formula's own sheet.
    parameter: Option<(usize, SheetId)>,
}

impl Holder<'_> {
    fn scope_of(self, table: TableId) -> Option<usize> {
        self.stats.scopes.iter().position(|scope| scope.table == table)
    }
}

/// A number that only counts while its object acts.
#[derive(Clone, Copy)]
pub(super) struct WhileActing {
    pub(super) acts: TermId,
    pub(super) value: TermId,
}

impl<'c> Checker<'c> {
    pub(super) fn own_sheet(&self) -> Option<Holder<'c>> {
        Some(Holder { stats: self.context.stats?, parameter: None })
    }

    /// The sheet that stands before a `.`.
    fn other_sheet(&mut self, sheet: &Expr) -> Outcome<Holder<'c>> {
        let term = self.anything(sheet, None)?;
        let Term::Sheet(position, id) = self.nodes[term].term else {
            let problem = Diagnostic::at(sheet.span, "this is no sheet, so it holds no objects");
            return self.fail(problem.help("a function is given one like `FUNCTION:Hit(target:Hero)`"));
        };
        Ok(Holder { stats: &self.rules.sheets[id].stats, parameter: Some((position, id)) })
    }

    fn ask(
        &mut self,
        holder: Holder<'_>,
        aspect: Aspect,
        scope: usize,
        row: TermId,
        format: Format,
        span: Span,
    ) -> TermId {
        let objects = holder.stats.scopes[scope].objects.clone();
        let among = Among { objects, parameter: holder.parameter.map(|(position, _)| position) };
        self.push(Term::Apply(Op::Ask(Question::Object(aspect, among)), vec![row]), format, span)
    }

    fn object_in(&mut self, holder: Holder<'_>, scope: usize, row: usize, span: Span) -> TermId {
        self.constant(Datum::Row(row), Format::Row(holder.stats.scopes[scope].table), span)
    }

    /// `sheet.has(…)` and the like.
    pub(super) fn of_sheet(&mut self, sheet: &Expr, question: &Expr, span: Span) -> Typed {
        let holder = Some(self.other_sheet(sheet)?);
        let ExprKind::Call(callee, arguments) = &question.kind else { return self.value(question, None) };
        let call = Call { arguments, wanted: None, span };
        match (callee.text.to_ascii_lowercase().as_str(), arguments.len()) {
            ("has", 1) => self.object_question(holder, &call, Aspect::Acts),
            ("stacks", 1) => self.object_question(holder, &call, Aspect::Stacks),
            ("current", 1) => self.current_in(holder, &call),
            _ => self.fail(
                Diagnostic::at(question.span, "a sheet cannot be asked this")
                    .help("it answers `has(object)`, `stacks(object)` and `current(Scope)`"),
            ),
        }
    }

    /// `has(object)`, or `stacks(object)`.
    pub(super) fn holds(&mut self, call: &Call<'_>, counts: bool) -> Typed {
        self.object_question(self.own_sheet(), call, if counts { Aspect::Stacks } else { Aspect::Acts })
    }

    fn object_question(&mut self, holder: Option<Holder<'_>>, call: &Call<'_>, aspect: Aspect) -> Typed {
        let object = self.value(&call.arguments[0], None)?;
        let table = if let Format::Row(table) = self.format(object) { Some(table) } else { None };
        let Some((holder, scope)) = holder.and_then(|holder| Some((holder, holder.scope_of(table?)?))) else {
            let problem = Diagnostic::at(call.arguments[0].span, "this is not an object of one of the sheet's scopes");
            return self.fail_for_want_of_context(
                problem.help("write it like `Buff[\"Rage\"]`, in a formula of a sheet that has that scope"),
            );
        };
        let format = if aspect == Aspect::Stacks { Format::Number } else { Format::Boolean };
        Ok(self.ask(holder, aspect, scope, object, format, call.span))
    }

    /// `current(Scope)`
    pub(super) fn current(&mut self, call: &Call<'_>) -> Typed {
        self.current_in(self.own_sheet(), call)
    }

    fn current_in(&mut self, holder: Option<Holder<'_>>, call: &Call<'_>) -> Typed {
        let Expr { kind, span } = &call.arguments[0];
        let (Some(holder), ExprKind::Name(name)) = (holder, kind) else {
            let problem = Diagnostic::at(*span, "this is not the name of one of the sheet's scopes");
            return self.fail_for_want_of_context(
                problem.help("write it like `current(Race)`, in a formula of a sheet that has that scope"),
            );
        };
        let tables = &self.rules.tables;
        let scope = holder
            .stats
            .scopes
            .find(name, &holder.stats.sheet, tables)
            .or_else(|problem| self.fail(problem.placed(*span)))?;
        let held = &holder.stats.scopes[scope];
        let name = &tables[held.table].name;
        if !held.is_exclusive {
            let problem = Diagnostic::at(
                *span,
                format!("several objects of `{name}` can act at once, so none is the current one"),
            );
            return self.fail(problem.help("to allow only one, give the scope `EXCLUSIVE:YES`"));
        }
        if held.objects.is_empty() {
            return self.fail(Diagnostic::at(*span, format!("`{name}` has no objects")));
        }
        let any = self.object_in(holder, scope, 0, call.span);
        let acts = self.ask(holder, Aspect::AnyActs, scope, any, Format::Boolean, call.span);
        let checked = self.require(acts, Reason::naming(Cause::NoneActs, [&**name]), &[], call.span);
        let current = self.ask(holder, Aspect::Current, scope, any, Format::Row(held.table), call.span);
        Ok(self.after(checked, current))
    }

    /// `object.Local`, if the sheet has such a local.
    pub(super) fn local(
        &mut self,
        holder: Holder<'_>,
        table: TableId,
        object: TermId,
        name: &str,
        span: Span,
    ) -> Option<Typed> {
        let stats = holder.stats;
        let scope = holder.scope_of(table)?;
        let local = stats.scopes[scope].local_names.refer(name, span, self.diagnostics)?;
        let Some(format) = stats.local_formats[scope][local] else { return Some(Err(self.diagnostics.earlier())) };
        let term = match holder.parameter {
            None => Term::Local { scope, local, object },
            Some((position, sheet)) => {
                let among = Among { objects: stats.scopes[scope].objects.clone(), parameter: Some(position) };
                Term::Apply(Op::Ask(Question::Object(Aspect::Local { sheet, scope, local }, among)), vec![object])
            }
        };
        Some(Ok(self.source(term, format, &Traits::open(stats.local_units[scope][local]), span)))
    }

    /// `sheet.Scope[key].Local` or `sheet.current(Scope).Local`, if `object` is written like that.
    pub(super) fn local_of_sheet(&mut self, object: &Expr, name: &Name, span: Span) -> Option<Typed> {
        let ExprKind::Of(sheet, _) = &object.kind else { return None };
        let mut read = || {
            let holder = self.other_sheet(sheet)?;
            let row = self.value(object, None)?;
            let Format::Row(table) = self.format(row) else {
                return self
                    .fail(Diagnostic::at(name.span, format!("only an object has a part called `{}`", name.text)));
            };
            self.local(holder, table, row, &name.text, span).unwrap_or_else(|| self.named_cell(table, row, name, span))
        };
        Some(read())
    }

    /// If `expr` is `Scope.Local` or `sheet.Scope.Local`, that local of each object.
    pub(super) fn all_of_local(&mut self, expr: &Expr) -> Option<Outcome<Vec<WhileActing>>> {
        let ExprKind::Member(owner, name) = &expr.kind else { return None };
        let is_scope =
            |name: &str| self.rules.tables.names.get(name).is_some_and(|table| self.rules.kind_of(table).is_some());
        let (holder, scope) = match &owner.kind {
            ExprKind::Name(scope) if !self.is_known(scope) => (self.own_sheet()?, scope),
            ExprKind::Member(sheet, scope) if is_scope(&scope.text) && self.is_sheet(sheet) => {
                (self.other_sheet(sheet).ok()?, &scope.text)
            }
            _ => return None,
        };
        let scope = holder.stats.scopes.get(scope, &self.rules.tables)?;
        let held = &holder.stats.scopes[scope];
        held.local_names.get(&name.text)?;
        let each = (0..held.objects.len()).map(|row| {
            self.enter(expr.span)?;
            self.depth -= 1;
            let object = self.object_in(holder, scope, row, expr.span);
            let value = self
                .local(holder, held.table, object, &name.text, expr.span)
                .ok_or_else(|| self.diagnostics.earlier())??;
            Ok(WhileActing { acts: self.ask(holder, Aspect::Acts, scope, object, Format::Boolean, expr.span), value })
        });
        Some(each.collect())
    }

    fn is_sheet(&self, expr: &Expr) -> bool {
        let ExprKind::Name(name) = &expr.kind else { return false };
        match self.parameter(name) {
            Some((_, term)) => matches!(self.nodes[term].term, Term::Sheet(..)),
            None => self.is_query && !self.is_bound(name) && self.rules.sheet_names.get(name).is_some(),
        }
    }

    /// Refuses `Scope.Local` where no statistic takes it.
    pub(super) fn refuse_whole_local(&mut self, scope: &str, local: &Name, span: Span) -> Outcome<()> {
        let held =
            self.context.stats.and_then(|stats| Some(&stats.scopes[stats.scopes.get(scope, &self.rules.tables)?]));
        if held.is_none_or(|held| held.local_names.get(&local.text).is_none()) {
            return Ok(());
        }
        let local = &local.text;
        let problem = Diagnostic::at(span, format!("each object of `{scope}` has its own `{local}`"));
        self.fail(
            problem.help(format!(
                "read one like `{scope}[\"Name\"].{local}`, or all that act with a statistic like `sum`"
            )),
        )
    }

    /// The formula of a gate: all `conditions` hold. They are only worked out while the owner, if any, has the `guard` aspect.
    pub(in crate::check) fn finish_gate(mut self, guard: Aspect, conditions: &[&Expr]) -> Outcome<Formula> {
        let span = conditions[0].span;
        let mut terms = Vec::new();
        if let (Some(holder), Some((scope, Some(row)))) = (self.own_sheet(), self.context.owner) {
            let owner = self.object_in(holder, scope, row, span);
            terms.push(Ok(self.ask(holder, guard, scope, owner, Format::Boolean, span)));
        }
        terms.extend(conditions.iter().map(|condition| self.expect(condition, Format::Boolean)));
        let fails = self.boolean(false, span);
        let all = terms.into_iter().rev().reduce(|later, term| Ok(self.branch(term?, later?, fails, span)));
        self.into_formula(all.unwrap_or(Ok(fails)), span)
    }
}
