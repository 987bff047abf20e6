//! Types one formula: [`Expr`] → [`Formula`].

mod acting;
mod binding;
mod call;
mod convert;
mod criteria;
mod finish;
mod holdings;
mod library;
mod limit;
mod logic;
mod lookup;
mod math;
mod missing;
mod name;
mod object;
mod operator;
mod other;
mod percentage;
mod random;
mod row;
mod search;
mod series;
mod statistics;
mod text;

pub use library::built_in_functions;
pub(super) use library::find_built_in;
pub(super) use limit::Excess;
pub(super) use random::{Proviso, Role};
pub(super) use row::Awaited;
pub(crate) use series::Derived;

use super::Checked;
use crate::program::schema::{Parameter, ParameterKind};

use super::sheet::Stats;
use super::term::{self, Node, Origin, Term, Traits};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, Reported};
use crate::base::id::{TableId, TermId};
use crate::base::{Span, limits};
use crate::lang::operation::{Builtin, Op, Reason};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind};

type Typed = Outcome<TermId>;

pub(in crate::check) struct Checker<'c> {
    rules: &'c Checked,
    diagnostics: &'c mut Diagnostics,
    nodes: Vec<Node>,
    /// What each [`Term::Series`] stands for.
    series: Vec<series::Series>,
    /// For a computed column: the others that it reads, and that have no cells yet.
    awaited: Option<&'c mut Vec<Awaited>>,
    context: Context<'c>,
    /// The calls that are being expanded, outermost first.
    calls: Vec<Span>,
    /// Whether a missing row may be meant, as in `iferror`.
    expects_faults: bool,
    /// The name of the stat, function or list that always needs the formula, if any does.
    subject: Option<&'c str>,
    /// How many of the calls and operators around the present term may leave it out.
    conditions_around: usize,
    /// The terms that no condition can leave out.
    unconditional: Vec<TermId>,
    lacks_caller: bool,
    depth: usize,
    visited: usize,
    /// Operations that are yet to be counted towards the limit of the run.
    unspent: usize,
    /// Set once a limit is passed, which ends all further work.
    exhausted: Option<Reported>,
    /// `None` where nothing may be random.
    draws: Option<Vec<random::Draw>>,
    /// Whether the formula is no part of the rules. The name of a sheet is then a parameter, with that sheet's number.
    is_query: bool,
}

/// What names mean.
#[derive(Clone, Default)]
struct Context<'c> {
    stats: Option<&'c Stats>,
    parameters: Vec<(&'c Parameter, TermId)>,
    /// The names that `let` has given, the latest last.
    bindings: Vec<binding::Binding>,
    /// The row whose cells have bare names, in a computed column or a check.
    row: Option<(TableId, TermId)>,
    /// What `arg(n)` reads.
    arguments: Vec<TermId>,
    /// The scope, and perhaps the one row, whose locals and properties have bare names.
    owner: Option<(usize, Option<usize>)>,
    /// The object that `getOther` has made the owner.
    other: Option<TermId>,
    /// The scope whose parameters have bare names.
    source: Option<usize>,
    /// What `value()` is.
    running: Option<(Format, &'c Traits)>,
}

impl<'c> Checker<'c> {
    pub(super) fn new(rules: &'c Checked, stats: Option<&'c Stats>, diagnostics: &'c mut Diagnostics) -> Self {
        Self {
            rules,
            diagnostics,
            nodes: Vec::new(),
            series: Vec::new(),
            awaited: None,
            context: Context { stats, ..Context::default() },
            calls: Vec::new(),
            expects_faults: false,
            subject: None,
            conditions_around: 0,
            unconditional: Vec::new(),
            lacks_caller: false,
            depth: 0,
            visited: 0,
            unspent: 0,
            exhausted: None,
            draws: None,
            is_query: false,
        }
    }

    pub(super) fn with_running(mut self, running: Option<(Format, &'c Traits)>) -> Self {
        self.context.running = running;
        self
    }

    pub(super) fn for_query(self) -> Self {
        Self { is_query: true, ..self }
    }

    pub(super) fn with_parameters(mut self, parameters: &'c [Parameter]) -> Self {
        self.draws = Some(Vec::new());
        for (position, parameter @ Parameter { span, kind, .. }) in parameters.iter().enumerate() {
            let term = match *kind {
                ParameterKind::Value(format) => {
                    self.source(Term::Parameter(position), format, &Traits::open(Unit::Plain), *span)
                }
                ParameterKind::Sheet(sheet) => self.push(Term::Sheet(position, sheet), Format::Number, *span),
            };
            self.context.parameters.push((parameter, term));
        }
        self
    }

    /// Says that the formula is worked out whenever `subject` is, so that a certain fault in it is a mistake.
    pub(super) fn needed_by(self, subject: &'c str) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Checks the body of a function that nothing calls. Whatever a caller would settle is left out.
    pub(super) fn check_without_caller(mut self, body: &Expr) {
        self.lacks_caller = true;
        self.expects_faults = true;
        self.draws = Some(Vec::new());
        _ = self.anything(body, None);
    }

    /// Types `expr`. `wanted` is only a hint, for what cannot tell its own format.
    fn value(&mut self, expr: &Expr, wanted: Option<Format>) -> Typed {
        let term = self.anything(expr, wanted)?;
        self.only_value(term, expr.span)
    }

    fn only_value(&mut self, term: TermId, span: Span) -> Typed {
        match self.nodes[term].term {
            Term::Sheet(_, sheet) => {
                let problem =
                    Diagnostic::at(span, format!("this is a whole `{}`, not a value", self.rules.sheets[sheet].name));
                self.fail(problem.help("name one of its stats after a `.`"))
            }
            Term::Series(series) => self.fail(self.series[series].not_a_value(span, &self.rules.tables)),
            _ => Ok(term),
        }
    }

    /// [`Checker::value`], which may also be a whole sheet, a list or a column.
    fn anything(&mut self, expr: &Expr, wanted: Option<Format>) -> Typed {
        self.enter(expr.span)?;
        let span = expr.span;
        let is_conditional = self.may_skip_parts(expr);
        self.conditions_around += usize::from(is_conditional);
        let term = match &expr.kind {
            ExprKind::Number(number) => Ok(self.number(*number, span)),
            ExprKind::Text(text) => Ok(self.constant(Datum::Text(text.into()), Format::Text, span)),
            ExprKind::Dice(dice) => Ok(self.constant(Datum::Dice(*dice), Format::Dice, span)),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            ExprKind::Percent(operand) => self.percent(operand, span),
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, wanted, span),
            ExprKind::Index(table, keys) => self.index(table, keys, span),
            ExprKind::Member(owner, member) => self.member(owner, member, span),
            ExprKind::Of(sheet, question) => self.of_sheet(sheet, question, span),
            ExprKind::Error(problem, names) => self.unreadable(problem, names),
        };
        self.depth -= 1;
        self.conditions_around -= usize::from(is_conditional);
        self.unconditional.extend(term.ok().filter(|_| self.conditions_around == 0));
        term
    }

    fn enter(&mut self, span: Span) -> Outcome<()> {
        self.visited += 1;
        // One level of brackets can hold a chain of every precedence.
        let too_deep = self.depth > limits::NESTING * 4 || self.calls.len() > limits::NESTING;
        if self.exhausted.is_none() && (too_deep || self.visited.max(self.nodes.len()) > limits::EXPANDED_TERMS) {
            let what = match too_deep {
                true => format!("nests deeper than {}", limits::NESTING),
                false => format!("has more than {} operations", limits::EXPANDED_TERMS),
            };
            let problem = Diagnostic::at(
                self.calls.first().copied().unwrap_or(span),
                format!("this formula {what} once its functions are expanded"),
            );
            self.exhausted = Some(self.diagnostics.report(problem.help("move a part of it into a stat of its own")));
        }
        self.exhausted.map_or(Ok(()), Err)?;
        self.spend(span)?;
        self.depth += 1;
        Ok(())
    }

    /// Counts the terms since the last time. A step that made none still took time.
    fn spend(&mut self, span: Span) -> Outcome<()> {
        self.diagnostics.spend(std::mem::take(&mut self.unspent).max(1), self.calls.first().copied().unwrap_or(span))
    }

    fn fail<T>(&mut self, problem: Diagnostic) -> Outcome<T> {
        let problem = self.calls.first().iter().fold(problem, |problem, &&call| problem.related(call, "in this call"));
        self.diagnostics.fail(problem)
    }

    /// Fails with `problem`, unless a caller that is not known could make up for it.
    fn fail_for_want_of_context<T>(&mut self, problem: Diagnostic) -> Outcome<T> {
        if self.lacks_caller { Err(Reported::UNKNOWABLE) } else { self.fail(problem) }
    }

    fn format(&self, term: TermId) -> Format {
        self.nodes[term].format
    }

    fn as_constant(&self, term: TermId) -> Option<&Datum> {
        if let Term::Constant(datum) = &self.nodes[term].term { Some(datum) } else { None }
    }

    fn push(&mut self, term: Term, format: Format, span: Span) -> TermId {
        let depth = |term: TermId| self.nodes[term].branch_depth;
        let branches = term.branches().into_iter().flatten();
        let branch_depth =
            term.operands().into_iter().map(depth).chain(branches.map(|branch| depth(branch) + 1)).max().unwrap_or(0);
        let mut texts = Vec::new();
        if format == Format::Text {
            match &term {
                Term::Constant(Datum::Text(text)) => texts.push(Origin::Literal(text.clone(), span, None)),
                Term::Apply(Op::Cell(table, column), _) => texts.push(Origin::Column(*table, *column)),
                Term::Apply(Op::Builtin(Builtin::Join), parts) => texts = self.joined_texts(parts[0], parts[1], span),
                Term::Apply(..) => texts.push(Origin::Open),
                Term::After { then, .. } => texts.clone_from(&self.nodes[*then].texts),
                _ => term
                    .branches()
                    .into_iter()
                    .flatten()
                    .for_each(|branch| term::merge(&mut texts, &self.nodes[branch].texts)),
            }
        }
        let length = |text: &Origin| if let Origin::Literal(text, ..) = text { text.len() } else { 0 };
        self.unspent += 1 + texts.iter().map(length).sum::<usize>() / limits::TEXT_PER_OPERATION;
        let unit = match term {
            Term::After { then, .. } => self.unit(then),
            _ => term.branches().map_or(Unit::Plain, |branches| self.common_unit(&branches)),
        };
        self.nodes.push(Node { term, format, unit, span, texts, branch_depth, is_written_case: false });
        (self.nodes.len() - 1).into()
    }

    /// Every text that joining two terms can give, if they are few.
    fn joined_texts(&self, left: TermId, right: TermId, span: Span) -> Vec<Origin> {
        let left = &self.nodes[left].texts;
        let right = &self.nodes[right].texts;
        let join = |a: &Origin, b: &Origin| match (a, b) {
            (Origin::Literal(a, ..), Origin::Literal(b, ..)) => {
                Some(Origin::Literal(rules_runtime::functions::text::make_text::join(a, b)?, span, None))
            }
            _ => None,
        };
        let joined = (left.len() * right.len() <= 64)
            .then(|| left.iter().flat_map(|a| right.iter().map(move |b| join(a, b))).collect());
        joined.flatten().unwrap_or_else(|| vec![Origin::Open])
    }

    /// A value from outside the formula.
    fn source(&mut self, term: Term, format: Format, traits: &Traits, span: Span) -> TermId {
        let id = self.push(term, format.in_formulas(), span);
        self.nodes[id].texts = if format == Format::Text { traits.texts.clone() } else { Vec::new() };
        self.nodes[id].unit = traits.unit.unwrap_or_default();
        id
    }

    fn constant(&mut self, datum: Datum, format: Format, span: Span) -> TermId {
        self.push(Term::Constant(datum), format.in_formulas(), span)
    }

    fn number(&mut self, number: f64, span: Span) -> TermId {
        self.constant(Datum::Number(number), Format::Number, span)
    }

    fn boolean(&mut self, boolean: bool, span: Span) -> TermId {
        self.constant(Datum::Boolean(boolean), Format::Boolean, span)
    }

    fn apply<const N: usize>(&mut self, builtin: Builtin, operands: [TermId; N], span: Span) -> TermId {
        self.operate(Op::Builtin(builtin), operands.to_vec(), builtin.result().format(), span)
    }

    /// Applies `op`, at once if its operands are constants, so that computed names and keys can be checked.
    fn operate(&mut self, op: Op, operands: Vec<TermId>, format: Format, span: Span) -> TermId {
        let constants: Option<Vec<&Datum>> = operands.iter().map(|&operand| self.as_constant(operand)).collect();
        let folded = constants.and_then(|constants| op.apply(constants.into_iter(), &self.rules.tables, &[]));
        let unit = self.unit_after(&op, &operands);
        let result = match folded.map(|datum| datum.as_number().map_or(datum, Datum::Number)) {
            Some(datum) if datum.as_number().is_none_or(f64::is_finite) => self.constant(datum, format, span),
            _ => self.push(Term::Apply(op, operands), format.in_formulas(), span),
        };
        self.nodes[result].unit = unit;
        result
    }

    fn branch(&mut self, condition: TermId, then: TermId, otherwise: TermId, span: Span) -> TermId {
        match self.as_constant(condition) {
            Some(&Datum::Boolean(holds)) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            _ => self.push(Term::If { condition, then, otherwise }, self.format(then), span),
        }
    }

    fn after(&mut self, first: TermId, then: TermId) -> TermId {
        if self.as_constant(first).is_some() {
            then
        } else {
            self.push(Term::After { first, then }, self.format(then), self.nodes[then].span)
        }
    }

    /// A term that faults unless `condition` holds. The fault shows `values`.
    fn require(&mut self, condition: TermId, reason: Reason, values: &[TermId], span: Span) -> TermId {
        if self.as_constant(condition) == Some(&Datum::Boolean(true)) {
            return condition;
        }
        self.push(Term::Require { condition, reason, values: values.to_vec() }, Format::Boolean, span)
    }
}
