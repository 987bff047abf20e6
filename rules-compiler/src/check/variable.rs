//! One variable: its start, its modifiers and its bounds.

use super::amount::{Amount, Reader, Seen};
use super::default::{FormatDefaults, default_of, usable_format};
use super::faults::certain::Fault;
use super::formula::Checker;
use super::function::Functions;
use super::modifier::{self, Modifier, Owner};
use super::object::Aimed;
use super::sheet::Stats;
use super::stack::Stack;
use super::term::{Formula, Origin, Term, Traits};
use super::{Checked, pool, tidy};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::VariableId;
use crate::base::names::Names;
use crate::lang::operation::{Reason, Rounding};
use crate::lang::table::Tables;
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::model;
use crate::syntax::model::cell::Cell;
use rules_runtime::cpu::Portable;
use rules_runtime::error::Cause;
use rules_runtime::number::{self, Digits};

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) format: Format,
    pub(crate) description: Option<String>,
    pub(crate) start: Start,
    pub(crate) stack: Stack,
    /// The least and the greatest value. They refuse an input, and clamp anything else.
    pub(crate) bounds: [Option<Formula>; 2],
    pub(crate) is_open: bool,
    /// For a local, its object.
    pub(crate) owner: Option<Owner>,
}

impl Variable {
    /// A variable that only the compiler reads.
    pub(super) fn hidden(name: String, span: Span, format: Format, formula: Formula) -> Self {
        Self {
            name,
            span,
            format,
            description: None,
            start: Start::Formula(formula),
            stack: Stack::default(),
            bounds: [None, None],
            is_open: false,
            owner: None,
        }
    }

    /// Keeps the place of a variable that has a reported mistake, so that the others can still be found.
    pub(super) fn stand_in(name: &Snippet<'_>) -> Self {
        Self::hidden(tidy(name), name.span, Format::Number, Formula::of_numbers([Term::Running], name.span))
    }

    /// Each of its formulas, with the row whose locals it sees.
    pub(super) fn formulas(&self) -> impl Iterator<Item = (&Formula, Option<usize>)> {
        let start = if let Start::Formula(formula) = &self.start { Some(formula) } else { None };
        let own = start.into_iter().chain(self.bounds.iter().flatten()).map(|formula| (formula, None));
        own.chain(
            self.stack.modifiers().flat_map(|modifier| {
                modifier.formulas().map(|formula| (formula, modifier.owner.map(|owner| owner.row)))
            }),
        )
    }

    /// Whether its value is its input, so that its step only checks it.
    pub(crate) fn is_plain_input(&self) -> bool {
        matches!(self.start, Start::Input(_))
            && !self.has_breakdown()
            && self.format != Format::Pair
            && self.moving_ends().iter().all(Option::is_none)
    }

    /// Whether anything stands between its start and its value.
    pub(crate) fn has_breakdown(&self) -> bool {
        !self.stack.members.is_empty() || self.is_open || self.clamps().iter().any(Option::is_some)
    }

    /// The bounds, unless they refuse an input and so do not clamp.
    pub(crate) fn clamps(&self) -> &[Option<Formula>] {
        if self.input_default().is_some() { &[] } else { &self.bounds }
    }

    /// The ends of an input's range that are formulas. They act like limits, and its stat stays between them.
    pub(crate) fn moving_ends(&self) -> [Option<&Formula>; 2] {
        let moves = |end: &&Formula| self.input_default().is_some() && end.as_constant().is_none();
        self.bounds.each_ref().map(|end| end.as_ref().filter(moves))
    }

    /// The least and the greatest value, as far as they are constant.
    pub(crate) fn constant_range(&self) -> [f64; 2] {
        constant_bounds(&self.bounds)
    }

    /// The number that it starts from, if that is constant. For the size of a slot, that is its value.
    pub(crate) fn constant_start(&self) -> Option<f64> {
        if let Start::Formula(formula) = &self.start { formula.as_constant()?.as_number() } else { None }
    }

    /// The default of an input.
    pub(crate) fn input_default(&self) -> Option<&Datum> {
        if let Start::Input(default) = &self.start { Some(default) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Input(Datum),
    /// Its first level, before that is brought into its range.
    Pool(f64),
    Formula(Formula),
}

/// A variable as it was written, with the modifiers that aim at it.
pub(super) struct Draft<'m, 'a> {
    pub(super) written: &'m model::Variable<'a>,
    /// `None` if its formula is to tell.
    format: Outcome<Option<Format>>,
    pub(super) modifiers: Vec<Aimed<'m, 'a>>,
}

/// A [`Draft`] that has passed its checks. Its stack is planned once the objects are known.
pub(super) struct Typed {
    pub(super) variable: Variable,
    pub(super) modifiers: Vec<Modifier>,
    /// What is known of its value.
    pub(super) traits: Traits,
}

/// The amounts of a [`Draft`].
pub(super) struct Amounts {
    start: Option<Outcome<Amount>>,
    modifiers: Vec<Outcome<Amount>>,
    bounds: [Option<Outcome<Amount>>; 2],
}

impl<'m, 'a> Draft<'m, 'a> {
    pub(super) fn new(written: &'m model::Variable<'a>, tables: &Tables, diagnostics: &mut Diagnostics) -> Self {
        let format = match (&written.format, &written.start) {
            _ if written.damaged => Err(diagnostics.earlier()),
            (Some(format), _) => usable_format(format, tables, diagnostics).map(Some),
            (None, model::Start::Formula(_)) => Ok(None),
            (None, _) => Ok(Some(Format::Number)),
        };
        Self { written, format, modifiers: Vec::new() }
    }

    pub(super) fn is_input(&self) -> bool {
        matches!(self.written.start, model::Start::Input)
    }

    pub(super) fn declared_format(&self) -> Option<Format> {
        self.format.ok().flatten()
    }

    pub(super) fn amounts(&self, stats: &Stats, tables: &Tables, diagnostics: &mut Diagnostics) -> Amounts {
        let written = self.written;
        let format = self.declared_format();
        let reader = &mut Reader { stats, tables, diagnostics };
        let seen = |aimed: &Aimed<'_, '_>| Seen {
            owner: aimed.owners.as_ref().map(|&(scope, _)| scope),
            source: aimed.source.map(|source| stats.scopes.position_of(source)),
        };
        let modifiers =
            self.modifiers.iter().map(|aimed| reader.amount(&aimed.written.amount, format, seen(aimed))).collect();
        let mut read = |text: Option<&model::formula::Amount<'_>>, format| {
            Some(reader.amount(text.filter(|_| !written.damaged)?, format, Seen::default()))
        };
        let start = read(if let model::Start::Formula(text) = &written.start { Some(text) } else { None }, format);
        Amounts { start, modifiers, bounds: [&written.min, &written.max].map(|bound| read(bound.as_ref(), None)) }
    }

    /// The variables that its formulas read, and where.
    pub(super) fn reads(
        &self,
        amounts: &Amounts,
        names: &Names<VariableId>,
        functions: &Functions,
    ) -> Vec<(usize, Span)> {
        let amounts = amounts.start.iter().chain(&amounts.modifiers).chain(amounts.bounds.iter().flatten());
        let formulas =
            amounts.filter_map(|amount| if let Ok(Amount::Formula(tree)) = amount { Some(tree) } else { None });
        let conditions = self.modifiers.iter().filter_map(|aimed| Some(&aimed.written.condition.as_ref()?.tree));
        let mut reads = Vec::new();
        for tree in formulas.chain(conditions) {
            functions.names_in(tree, &mut |name, span| reads.extend(names.get(name).map(|read| (read.index(), span))));
        }
        reads
    }

    pub(super) fn check(
        &self,
        amounts: &Amounts,
        checked: &Checked,
        stats: &Stats,
        defaults: &FormatDefaults,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<Typed> {
        let name = tidy(&self.written.name);
        let mut typed = |amount: &Outcome<Amount>, format: Option<Format>| {
            amount.as_ref().map_err(|&reported| reported)?.check(
                Checker::new(checked, Some(stats), diagnostics).needed_by(&name),
                format.map(Format::in_formulas),
            )
        };
        let formula = amounts.start.as_ref().map(|start| typed(start, self.declared_format()));
        let bounds =
            amounts.bounds.each_ref().map(|bound| bound.as_ref().map(|bound| typed(bound, Some(Format::Number))));
        let format = match (self.format?, &formula) {
            (Some(format), _) => format,
            (None, Some(formula)) => formula.as_ref().map_err(|&reported| reported)?.result().format,
            (None, None) => Format::Number,
        };
        let mut bounds = self.bounds(bounds, format, &checked.tables, diagnostics);
        if let model::Start::Pool = self.written.start {
            pool::admit(self, format, &checked.tables, diagnostics)?;
            bounds = bounds.map(|bounds| pool::range(bounds, self.written.name.span));
        } else {
            pool::refuse_rate(self, diagnostics)?;
        }
        let start = match formula {
            Some(formula) => formula.map(Start::Formula),
            None => self.default(format, bounds.as_ref().ok(), checked, defaults, diagnostics),
        };
        if let (Some(default), Some(_)) = (&self.written.default, &amounts.start) {
            diagnostics
                .warn(Diagnostic::at(default.text.span, "this default is not used, because the stat has a formula"));
        }

        let mut traits = start.as_ref().map(|start| self.traits_at(start)).unwrap_or_default();
        let span = self.written.name.span;
        let is_open = self.written.is_open;
        if is_open && !format.is_numeric() {
            diagnostics.report(Diagnostic::at(
                span,
                format!("only a number can be `OPEN`, but `{name}` is {}", checked.tables.described(format)),
            ));
        }
        let target = modifier::Target { name: &name, format, traits: &mut traits };
        let modifiers = self.modifiers.iter().zip(&amounts.modifiers).collect();
        let modifiers = modifier::check(target, modifiers, checked, stats, diagnostics)?;
        let mut bound_units = bounds.iter().flatten().flatten().filter_map(|bound| bound.result().telling_unit());
        traits.unit = match self.written.stored.map(Unit::from) {
            _ if format == Format::Integer => Some(Unit::Plain),
            Some(shown) if shown != Unit::Plain => Some(shown),
            _ => traits.unit.or(bound_units.find(|&unit| unit == Unit::Percentage)),
        };
        let may_change = is_open || !stats.has_all_modifiers || amounts.bounds.iter().any(Option::is_some);
        traits.value = traits.value.filter(|_| !may_change).and_then(|value| self.rounded(value, format, diagnostics));
        let description = self.written.description.as_ref().map(Snippet::to_string);
        let variable = Variable {
            name,
            span,
            format,
            description,
            start: start?,
            stack: Stack::default(),
            bounds: bounds?,
            is_open,
            owner: None,
        };
        Ok(Typed { variable, modifiers, traits })
    }

    /// The `value` of a stat that never changes, as its format holds it. Reports one that does not fit.
    fn rounded(&self, value: Datum, format: Format, diagnostics: &mut Diagnostics) -> Option<Datum> {
        let (Format::Integer, Some(number)) = (format, value.as_number()) else { return Some(value) };
        let whole = Rounding::Floor.apply(Portable, number);
        if number::within(whole, i32::MIN.into(), i32::MAX.into()).is_none() {
            let message = Reason::from(Cause::NotAnInteger).message(&[Some(whole.into())]);
            diagnostics.report(Fault { span: self.written.name.span, message }.problem(&tidy(&self.written.name)));
            return None;
        }
        Some(Datum::Number(whole))
    }

    fn traits_at(&self, start: &Start) -> Traits {
        let default = self.written.default.as_ref();
        let number = default
            .and_then(Cell::number)
            .filter(|number| number.value != 0.0 || Unit::from(*number) == Unit::Percentage);
        let unit = number.map(Unit::from);
        match start {
            Start::Formula(formula) if matches!(self.written.start, model::Start::Formula(_)) => Traits::of(formula),
            Start::Formula(formula) => Traits { unit, ..Traits::of(formula) },
            Start::Input(Datum::Text(text)) if !text.is_empty() => {
                let span = default.map_or(self.written.name.span, |default| default.text.span);
                Traits { unit, texts: vec![Origin::Open, Origin::Literal(text.clone(), span, None)], value: None }
            }
            Start::Input(_) | Start::Pool(_) => Traits { unit, texts: vec![Origin::Open], value: None },
        }
    }

    fn bounds(
        &self,
        [min, max]: [Option<Outcome<Formula>>; 2],
        format: Format,
        tables: &Tables,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<[Option<Formula>; 2]> {
        let bounds = [min.transpose()?, max.transpose()?];
        let Some(span) = self.written.min.as_ref().or(self.written.max.as_ref()).map(|bound| bound.cell.text.span)
        else {
            return Ok(bounds);
        };
        let [low, high] = constant_bounds(&bounds);
        if !format.is_numeric() {
            diagnostics.fail(Diagnostic::at(
                span,
                format!("`{}` is {}, so it has no range", self.written.name, tables.format_name(format)),
            ))
        } else if low > high || format == Format::Integer && low.ceil() > high {
            diagnostics.fail(Diagnostic::at(
                span,
                format!("no value of `{}` is from {} to {}", self.written.name, Digits(low), Digits(high)),
            ))
        } else {
            Ok(bounds)
        }
    }

    fn default(
        &self,
        format: Format,
        bounds: Option<&[Option<Formula>; 2]>,
        checked: &Checked,
        defaults: &FormatDefaults,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<Start> {
        let written = self.written;
        let is_pool = matches!(written.start, model::Start::Pool);
        let range = bounds.filter(|_| self.is_input() || is_pool).map_or([f64::MIN, f64::MAX], constant_bounds);
        let datum = default_of(written, format, range, &checked.tables, defaults, diagnostics)?;
        if is_pool {
            let starts_full = written.default.is_none() && written.max.is_some();
            return Ok(Start::Pool(datum.as_number().filter(|_| !starts_full).unwrap_or(f64::MAX)));
        }
        let span = written.default.as_ref().map_or(written.name.span, |default| default.text.span);
        Ok(if self.is_input() {
            Start::Input(datum)
        } else {
            Start::Formula(Formula::constant(datum, format.in_formulas(), span))
        })
    }
}

fn constant_bounds([min, max]: &[Option<Formula>; 2]) -> [f64; 2] {
    [(min, f64::MIN), (max, f64::MAX)]
        .map(|(bound, open)| bound.as_ref().and_then(|bound| bound.as_constant()?.as_number()).unwrap_or(open))
}
