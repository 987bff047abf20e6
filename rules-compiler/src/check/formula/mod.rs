//! Types one formula: [`Expr`] → [`Formula`].

mod call;
mod column;
mod convert;
mod library;
mod logic;
mod lookup;
mod math;
mod object;
mod operator;
mod other;
mod percentage;
mod random;
mod statistics;
mod text;

pub use library::built_in_functions;
pub(super) use library::find_built_in;
pub(super) use random::{Proviso, Role};

use super::Checked;
use super::amount::Amount;
use crate::program::schema::{Parameter, ParameterKind};

use super::sheet::Stats;
use super::term::{self, Formula, Node, Origin, Term, Traits};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, Reported};
use crate::base::id::{SheetId, TermId, VariableId};
use crate::base::{Span, limits};
use crate::lang::operation::{Builtin, Op, Reason};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind, Word, spelt};
use rules_runtime::{Dice, case};

type Typed = Outcome<TermId>;

/// Gives the value of a stat of a sheet.
pub(crate) type StatOf<'c> = &'c dyn Fn(SheetId, VariableId) -> Result<Datum, Diagnostic>;

pub(in crate::check) struct Checker<'c> {
    rules: &'c Checked,
    diagnostics: &'c mut Diagnostics,
    nodes: Vec<Node>,
    scope: Scope<'c>,
    /// The calls that are being expanded, outermost first.
    calls: Vec<Span>,
    /// Whether a missing row may be meant, as in `iferror`.
    expects_faults: bool,
    depth: usize,
    visited: usize,
    /// Operations that are yet to be counted towards the limit of the run.
    unspent: usize,
    /// Set once a limit is passed, which ends all further work.
    exhausted: Option<Reported>,
    /// `None` where nothing may be random.
    draws: Option<Vec<random::Draw>>,
    /// Set for a formula that is not part of the rules, where the name of a sheet stands for one of that kind.
    stat_of: Option<StatOf<'c>>,
}

/// What names mean.
#[derive(Clone, Default)]
struct Scope<'c> {
    stats: Option<&'c Stats>,
    parameters: Vec<(&'c str, TermId)>,
    /// What `arg(n)` reads.
    arguments: Vec<TermId>,
    /// The scope, and perhaps the one row, whose locals and properties have bare names.
    owner: Option<(usize, Option<usize>)>,
    /// The object that `getOther` has made the owner.
    other: Option<TermId>,
    /// What `value()` is.
    running: Option<(Format, &'c Traits)>,
}

impl<'c> Checker<'c> {
    pub(super) fn new(rules: &'c Checked, stats: Option<&'c Stats>, diagnostics: &'c mut Diagnostics) -> Self {
        let nodes = Vec::new();
        let calls = Vec::new();
        let scope = Scope { stats, ..Scope::default() };
        Self {
            rules,
            diagnostics,
            nodes,
            scope,
            calls,
            expects_faults: false,
            depth: 0,
            visited: 0,
            unspent: 0,
            exhausted: None,
            draws: None,
            stat_of: None,
        }
    }

    pub(super) fn with_running(mut self, running: Option<(Format, &'c Traits)>) -> Self {
        self.scope.running = running;
        self
    }

    pub(super) fn with_sheets(self, stat_of: StatOf<'c>) -> Self {
        Self { stat_of: Some(stat_of), ..self }
    }

    pub(super) fn with_parameters(mut self, parameters: &'c [Parameter]) -> Self {
        self.draws = Some(Vec::new());
        for (position, Parameter { name, span, kind }) in parameters.iter().enumerate() {
            let term = match *kind {
                ParameterKind::Value(format) => {
                    self.source(Term::Parameter(position), format, &Traits::open(Unit::Plain), *span)
                }
                ParameterKind::Sheet(sheet) => self.push(Term::Sheet(position, sheet), Format::Number, *span),
            };
            self.scope.parameters.push((name, term));
        }
        self
    }

    pub(super) fn finish(mut self, expr: &Expr, format: Option<Format>) -> Outcome<Formula> {
        let root = match format {
            Some(format) => self.expect(expr, format)?,
            None => self.value(expr, None)?,
        };
        self.into_formula(root, expr.span)
    }

    /// The amount of a `PERCENT`, as a number of hundredths.
    pub(super) fn finish_percent(mut self, amount: &Amount) -> Outcome<Formula> {
        let (term, span) = match amount {
            Amount::Formula(expr) => (self.expect(expr, Format::Number)?, expr.span),
            Amount::Constant(constant) => {
                self.nodes.clone_from(&constant.nodes);
                (constant.root, constant.span)
            }
        };
        let root = self.hundredths(term, span)?;
        self.into_formula(root, span)
    }

    fn into_formula(mut self, root: TermId, span: Span) -> Outcome<Formula> {
        self.spend(span)?;
        self.number_draws();
        if self.nodes[root].branch_depth > limits::BRANCH_DEPTH {
            let problem =
                Diagnostic::at(span, format!("this formula chains more than {} conditions", limits::BRANCH_DEPTH));
            return self.fail(problem.help("put the cases in a table, and look them up"));
        }
        self.nodes.shrink_to_fit();
        let span = Some(self.nodes[root].span).filter(|&result| span.contains(result)).unwrap_or(span);
        Ok(Formula { nodes: self.nodes, root, span })
    }

    /// Types `expr`. `wanted` is only a hint, for what cannot tell its own format.
    fn value(&mut self, expr: &Expr, wanted: Option<Format>) -> Typed {
        let term = self.value_or_sheet(expr, wanted)?;
        let Term::Sheet(_, sheet) = self.nodes[term].term else { return Ok(term) };
        let problem =
            Diagnostic::at(expr.span, format!("this is a whole `{}`, not a value", self.rules.sheets[sheet].name));
        self.fail(problem.help("name one of its stats after a `.`"))
    }

    fn value_or_sheet(&mut self, expr: &Expr, wanted: Option<Format>) -> Typed {
        self.enter(expr.span)?;
        let span = expr.span;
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
        };
        self.depth -= 1;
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

    /// Whether `name` is a parameter or a stat here.
    fn is_bound(&self, name: &str) -> bool {
        self.parameter(name).is_some() || self.scope.stats.is_some_and(|stats| stats.names.get(name).is_some())
    }

    fn parameter(&self, name: &str) -> Option<TermId> {
        self.scope.parameters.iter().find(|(known, _)| case::same_name(known, name)).map(|&(_, term)| term)
    }

    fn name(&mut self, name: &str, span: Span) -> Typed {
        if let Some(term) = self.parameter(name) {
            return Ok(term);
        }
        if let Some((stats, variable)) = self.scope.stats.and_then(|stats| Some((stats, stats.names.get(name)?))) {
            let (format, traits) = stats.types[variable].as_ref().ok_or_else(|| self.diagnostics.earlier())?;
            return Ok(self.source(Term::Variable(variable), *format, traits, span));
        }
        if let Some(term) = self.of_owner(name, span) {
            return term;
        }
        if ["true", "false", "pi"].iter().any(|constant| name.eq_ignore_ascii_case(constant)) {
            return self.call(&Word { text: name.to_owned(), span }, &[], None, span);
        }
        if let Some(sheet) = self.stat_of.and_then(|_| self.rules.sheet_names.get(name)) {
            return Ok(self.push(Term::Sheet(0, sheet), Format::Number, span));
        }
        if self.scope.stats.is_some_and(|stats| stats.damaged) {
            return Err(self.diagnostics.earlier());
        }
        let problem = self.unknown_name(name, span);
        self.fail(problem)
    }

    fn unknown_name(&mut self, name: &str, span: Span) -> Diagnostic {
        let parameters = self.scope.parameters.iter().map(|&(name, _)| name);
        let known = parameters
            .chain(self.scope.stats.into_iter().flat_map(|stats| stats.names.iter()))
            .chain(self.owner_names());
        // The message leaves out the sheet, so that a line which several sheets use is one mistake.
        let label = self.scope.stats.map(|stats| format!("not a stat of the sheet `{}`", stats.sheet));
        let problem = Diagnostic::at(span, format!("there is nothing called `{name}` here"));
        let problem = problem.label(label.unwrap_or_default());

        let owner = self.scope.parameters.iter().find(|&&(_, term)| {
            matches!(self.nodes[term].term, Term::Sheet(_, sheet) if self.rules.sheets[sheet].stats.names.get(name).is_some())
        });
        if let Some((owner, _)) = owner {
            problem.help(format!("did you mean `{owner}.{name}`?"))
        } else if name.starts_with('d') && name.parse::<Dice>().is_ok() {
            problem.help(format!("dice in a formula start with their count: `1{name}`"))
        } else if let Some(close) = crate::base::diagnostic::closest(name, self.diagnostics.candidates(known)) {
            problem.help(match spelt(close) {
                quoted if quoted.starts_with('`') => {
                    format!("did you mean {quoted}? A formula writes that name with its backticks")
                }
                plain => format!("did you mean `{plain}`?"),
            })
        } else if let Some(scope) = self
            .scope
            .stats
            .iter()
            .flat_map(|stats| stats.scopes.iter())
            .find(|scope| scope.local_names.get(name).is_some())
        {
            problem.help(format!(
                "`{name}` is a local: read it like `{}[\"Name\"].{name}`",
                self.rules.tables[scope.table].name
            ))
        } else if self.rules.tables.names.get(name).is_some() {
            problem.help(format!("`{name}` is a table: read it like `{name}[key].Column`"))
        } else if self.scope.stats.is_some() {
            problem.help(format!("if the game sets it, add a row `{name}` with no formula, or the line `INPUT:{name}`"))
        } else {
            problem.help("text goes in double quotes, and a function with parameters sees only those")
        }
    }

    fn member(&mut self, owner: &Expr, member: &Word, span: Span) -> Typed {
        let owner = self.value_or_sheet(owner, None)?;
        if let Term::Sheet(parameter, sheet) = self.nodes[owner].term {
            let stats = &self.rules.sheets[sheet].stats;
            let variable = stats
                .names
                .resolve(&member.text, self.diagnostics)
                .or_else(|problem| self.fail(problem.placed(member.span)))?;
            let (format, traits) = stats.types[variable].as_ref().ok_or_else(|| self.diagnostics.earlier())?;
            if let Some(stat_of) = self.stat_of {
                let datum = stat_of(sheet, variable).or_else(|problem| self.fail(problem.placed(span)))?;
                let value = self.constant(datum, *format, span);
                return Ok(self.in_unit(value, traits.unit.unwrap_or_default()));
            }
            return Ok(self.source(Term::StatOf(parameter, sheet, variable), *format, traits, span));
        }
        match (self.format(owner), member.text.to_ascii_lowercase().as_str()) {
            (Format::Row(table), _) => self
                .local(table, owner, &member.text, span)
                .unwrap_or_else(|| self.named_cell(table, owner, member, span)),
            (Format::Pair, "x") => Ok(self.apply(Builtin::PairX, [owner], span)),
            (Format::Pair, "y") => Ok(self.apply(Builtin::PairY, [owner], span)),
            (format, _) => {
                let message = format!("{} has no part called `{}`", self.rules.tables.format_name(format), member.text);
                self.fail(
                    Diagnostic::at(member.span, message)
                        .help("`.` reads a column of a row, or `x` or `y` of an ORDEREDPAIR"),
                )
            }
        }
    }

    fn fail<T>(&mut self, problem: Diagnostic) -> Outcome<T> {
        let problem = self.calls.first().iter().fold(problem, |problem, &&call| problem.related(call, "in this call"));
        self.diagnostics.fail(problem)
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
        self.nodes.push(Node { term, format, unit, span, texts, branch_depth });
        (self.nodes.len() - 1).into()
    }

    /// Every text that joining two terms can give, if they are few.
    fn joined_texts(&self, left: TermId, right: TermId, span: Span) -> Vec<Origin> {
        let left = &self.nodes[left].texts;
        let right = &self.nodes[right].texts;
        let join = |a: &Origin, b: &Origin| match (a, b) {
            (Origin::Literal(a, ..), Origin::Literal(b, ..)) => {
                Some(Origin::Literal(rules_runtime::text::join(a, b)?, span, None))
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
