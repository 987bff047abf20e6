//! A variable's stack of modifiers.

use super::amount::Amount;
use super::formula::Checker;
use super::object::{Aimed, Settled};
use super::sheet::Stats;
use super::term::{self, Condition, Formula, Node, Term, Traits};
use super::{Checked, tidy};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome, is_one_edit};
use crate::base::id::ObjectId;
use crate::base::names::significant;
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::syntax::model::Operation;
use rules_runtime::modifier::neutral;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Modifier {
    /// Where its amount is written.
    pub(crate) span: Span,
    pub(crate) operation: Operation,
    pub(crate) priority: i32,
    pub(crate) amount: Arc<Formula>,
    pub(crate) condition: Option<Arc<Condition>>,
    /// Its `TYPE`, if its operation has bonuses and penalties.
    pub(crate) kind: Option<String>,
    /// What a breakdown calls it.
    pub(crate) label: Option<Arc<str>>,
    /// The object that it belongs to, unless it is always active.
    pub(crate) source: Option<ObjectId>,
    /// The object whose locals it sees, which must be active too.
    pub(crate) owner: Option<Owner>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Owner {
    pub(crate) object: ObjectId,
    pub(crate) row: usize,
}

impl Modifier {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&*self.amount].into_iter().chain(self.condition.as_ref().map(|condition| &condition.formula))
    }

    pub(crate) fn adds_dice(&self) -> bool {
        self.operation == Operation::Add && self.amount.result().format == Format::Dice
    }

    /// Whether it reads a parameter, and so applies once for each effect of its object.
    pub(crate) fn is_for_each_effect(&self) -> bool {
        self.formulas().flat_map(|formula| &formula.nodes).any(|node| matches!(node.term, Term::Given(..)))
    }

    /// Where it reads `value()`, if it does.
    pub(crate) fn running_span(&self) -> Option<Span> {
        if let (None, [Node { term: Term::Constant(_), .. }]) = (&self.condition, self.amount.nodes.as_slice()) {
            return None;
        }
        self.formulas()
            .flat_map(|formula| &formula.nodes)
            .find(|node| matches!(node.term, Term::Running))
            .map(|node| node.span)
    }
}

/// The variable that modifiers aim at.
pub(super) struct Target<'t> {
    pub(super) name: &'t str,
    pub(super) format: Format,
    /// They go from those of its start to those of its end.
    pub(super) traits: &'t mut Traits,
}

/// The modifiers of one variable, each with its amount, sorted by stage and then by declaration.
pub(super) fn check(
    Target { name, format, traits }: Target<'_>,
    mut ordered: Vec<(&Aimed<'_, '_>, &Outcome<Amount>)>,
    checked: &Checked,
    stats: &Stats,
    diagnostics: &mut Diagnostics,
) -> Outcome<Vec<Modifier>> {
    ordered.sort_by_key(|(aimed, _)| (aimed.written.priority, aimed.written.operation, aimed.written.declared));
    let mut stack = Vec::with_capacity(ordered.len());
    let mut settled = Settled::default();
    diagnostic::all(ordered.into_iter().map(|(Aimed { written, source, owners }, amount)| {
        let condition = written.condition.as_ref().map(|condition| Ok(Amount::Formula(Arc::clone(&condition.tree))));
        let operation = written.operation;
        let wanted = format.in_formulas();
        let adds_dice = operation == Operation::Add && format == Format::Dice;
        if let Some(kind) = written.kind.as_ref().filter(|_| adds_dice) {
            return diagnostics
                .fail(Diagnostic::at(kind.span, "of two rolls neither is the better, so dice cannot have a `TYPE`"));
        }
        if operation != Operation::Set && !format.is_numeric() && !adds_dice {
            let possible = if format == Format::Dice { "be `SET`, or have dice added" } else { "be `SET`" };
            let message = format!("`{name}` is {}, so it can only {possible}", checked.tables.described(format));
            return diagnostics.fail(Diagnostic::at(written.amount.cell.text.span, message));
        }
        if let (Some(kind), Operation::Set) = (&written.kind, operation) {
            let problem =
                Diagnostic::at(kind.span, "`SET` is neither a bonus nor a penalty, so it cannot have a `TYPE`");
            return diagnostics.fail(problem.help("for the best of several values, use `MAX`"));
        }
        let owner =
            owners.as_ref().map(|(scope, rows)| (*scope, if let [only] = rows[..] { Some(only) } else { None }));
        let needs_no_object = source.is_none() && owners.is_none();
        let always_applies = needs_no_object && condition.is_none();
        let mut typed = |amount: &Outcome<Amount>, format: Format, is_percent: bool, is_needed: bool| {
            let amount = amount.as_ref().map_err(|&reported| reported)?;
            let constant = amount.constant(Some(format));
            if let Some(constant) = constant.filter(|constant| !is_percent || constant.result().unit == Unit::Plain) {
                return Ok(constant.clone());
            }
            let checker = Checker::new(checked, Some(stats), diagnostics);
            let checker = checker
                .with_owner(owner)
                .with_source(source.map(|source| stats.scopes.position_of(source)))
                .with_running(Some((wanted, traits)));
            let checker = if is_needed { checker.needed_by(name) } else { checker };
            if is_percent { checker.finish_percent(amount) } else { amount.check(checker, Some(format)) }
        };
        let amount = typed(amount, wanted, operation == Operation::Percent, always_applies);
        let condition = condition
            .as_ref()
            .map(|condition| typed(condition, Format::Boolean, false, needs_no_object))
            .transpose()?;
        let amount = Arc::new(amount?);
        if operation == Operation::Divide && amount.as_constant().or(amount.value.as_ref()) == Some(&Datum::Number(0.0))
        {
            return diagnostics
                .fail(Diagnostic::at(written.amount.cell.text.span, format!("this divides `{name}` by zero")));
        }
        traits.value = None;
        if operation == Operation::Set && always_applies {
            *traits = Traits { value: amount.value.clone(), ..Traits::default() };
        }
        if matches!(operation, Operation::Set | Operation::Add | Operation::Max | Operation::Min) {
            traits.unit = Unit::common([traits.unit, amount.result().telling_unit()]);
        }
        // Thousands of objects may each set a constant, and no two of those have one place, so they need no comparing.
        match amount.as_constant() {
            Some(Datum::Number(_)) => {}
            Some(_) => traits.texts.extend_from_slice(&amount.result().texts),
            None => term::merge(&mut traits.texts, &amount.result().texts),
        }

        let condition = written
            .condition
            .as_ref()
            .zip(condition)
            .map(|(written, formula)| Arc::new(Condition { written: tidy(&written.text), formula }));
        let kind = written.kind.as_ref().filter(|_| neutral(operation).is_some()).map(|kind| tidy(kind));
        let span = written.amount.cell.text.span;
        let priority = written.priority;
        let label = written.label.as_ref().map(|label| tidy(label).into());
        let modifier =
            Modifier { span, operation, priority, amount, condition, kind, label, source: *source, owner: None };
        let Some((scope, rows)) = owners else {
            stack.push(modifier);
            return Ok(());
        };
        let owner = |row| Some(Owner { object: stats.scopes[*scope].object(row), row });
        let is_for_local = stats.names.get(name).is_none();
        let first = stack.len();
        if is_for_local {
            stack.extend(
                settled
                    .of(&modifier, *scope, rows, &checked.tables)
                    .into_iter()
                    .map(|(row, modifier)| Modifier { owner: owner(row), ..modifier }),
            );
        } else {
            stack.extend(rows.iter().map(|&row| Modifier { owner: owner(row), ..modifier.clone() }));
        }
        let copies = stack[first..].iter().skip(1).flat_map(Modifier::formulas);
        diagnostics.spend(copies.map(|formula| formula.nodes.len()).sum(), span)?;
        Ok(())
    }))?;
    Ok(stack)
}

/// A `TYPE` that is misspelt competes with nothing, so its bonus adds to the one that it should replace.
pub(super) fn warn_of_misspelt_types<'m>(modifiers: impl Iterator<Item = &'m Modifier>, diagnostics: &mut Diagnostics) {
    let mut uses: BTreeMap<String, (&str, BTreeSet<Span>)> = BTreeMap::new();
    for (kind, span) in modifiers.filter_map(|modifier| Some((modifier.kind.as_ref()?, modifier.span))) {
        uses.entry(significant(kind)).or_insert((kind, BTreeSet::new())).1.insert(span);
    }
    for (kind, places) in uses.values().filter(|(kind, places)| kind.len() > 3 && places.len() == 1) {
        let is_meant = |(other, others): &&(&str, BTreeSet<Span>)| {
            (others.len() > 1 || others < places) && is_one_edit(kind, other)
        };
        let meant = diagnostics.candidates(uses.values()).find(is_meant);
        if let Some(((meant, others), &span)) = meant.zip(places.first()) {
            let problem =
                Diagnostic::at(span, format!("only this modifier has the type `{kind}`, so it competes with none"));
            let problem = others
                .first()
                .iter()
                .fold(problem, |problem, &&other| problem.related(other, format!("this has `{meant}`")));
            diagnostics.warn(problem.help(format!("did you mean `TYPE={meant}`?")));
        }
    }
}
