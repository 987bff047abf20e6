//! One variable: its start, its modifiers and its bounds.

use super::amount::{Amount, Reader};
use super::formula::Checker;
use super::function::Functions;
use super::modifier::{self, Modifier, Owner};
use super::object::Aimed;
use super::sheet::Stats;
use super::term::{Formula, Origin, Traits};
use super::{Checked, literal, table, tidy};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::VariableId;
use crate::base::names::Names;
use crate::lang::table::Tables;
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::literal::Literal;
use crate::syntax::model;
use crate::syntax::model::cell::Cell;
use rules_runtime::number::{self, Digits};
use std::collections::HashMap;

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) format: Format,
    pub(crate) description: Option<String>,
    pub(crate) start: Start,
    /// In the order they apply.
    pub(crate) modifiers: Vec<Modifier>,
    /// The least and the greatest value. They refuse an input, and clamp anything else.
    pub(crate) bounds: [Option<Formula>; 2],
    pub(crate) is_open: bool,
    /// For a local, its object.
    pub(crate) owner: Option<Owner>,
}

impl Variable {
    /// A variable that only the compiler reads.
    pub(super) fn hidden(name: String, span: Span, format: Format, formula: Formula) -> Self {
        let (description, modifiers, bounds, is_open, owner) = Default::default();
        Self { name, span, format, description, start: Start::Formula(formula), modifiers, bounds, is_open, owner }
    }

    /// Each of its formulas, with the row whose locals it sees.
    pub(super) fn formulas(&self) -> impl Iterator<Item = (&Formula, Option<usize>)> {
        let start = if let Start::Formula(formula) = &self.start { Some(formula) } else { None };
        let own = start.into_iter().chain(self.bounds.iter().flatten()).map(|formula| (formula, None));
        own.chain(
            self.modifiers.iter().flat_map(|modifier| {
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
        !self.modifiers.is_empty() || self.is_open || self.clamps().iter().any(Option::is_some)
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
    Formula(Formula),
}

pub(super) type FormatDefaults = HashMap<Format, (Datum, Span)>;

pub(super) fn format_defaults(
    written: &[model::FormatDefault<'_>],
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> FormatDefaults {
    let mut defaults = FormatDefaults::new();
    for model::FormatDefault { format, value } in written {
        let Ok(format) = usable_format(format, tables, diagnostics) else { continue };
        let Ok(datum) = constant(&value.clone().into(), format, tables, diagnostics) else { continue };
        let (first, first_span) = defaults.entry(format).or_insert((datum.clone(), value.span));
        if *first != datum {
            let problem = Diagnostic::at(value.span, format!("{} has two defaults", tables.format_name(format)));
            diagnostics.report(problem.related(*first_span, "the first one"));
        }
    }
    defaults
}

fn usable_format(text: &Snippet<'_>, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<Format> {
    let format = literal::format(text, &tables.names, diagnostics)
        .map_err(|problem| diagnostics.report(problem.placed(text.span)))?;
    table::refer(format, text.span, tables, diagnostics).map(|()| format)
}

fn constant(cell: &Cell<'_>, format: Format, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<Datum> {
    let cell = cell.text.unquoted().map_or_else(|| cell.clone(), Cell::from);
    literal::parse((&cell).into(), format, tables).ok_or_else(|| {
        let problem = literal::refusal((&cell).into(), format, tables, diagnostics);
        diagnostics.report(problem.placed(cell.text.span))
    })
}

/// A variable as it was written, with the modifiers that aim at it.
pub(super) struct Draft<'m, 'a> {
    pub(super) written: &'m model::Variable<'a>,
    /// `None` if its formula is to tell.
    format: Outcome<Option<Format>>,
    pub(super) modifiers: Vec<Aimed<'m, 'a>>,
}

/// The amounts of a [`Draft`].
pub(super) struct Parsed {
    start: Option<Outcome<Amount>>,
    modifiers: Vec<modifier::Parsed>,
    bounds: [Option<Outcome<Amount>>; 2],
}

impl Parsed {
    /// The variables that these amounts read, and where.
    pub(super) fn reads(&self, names: &Names<VariableId>, functions: &Functions) -> Vec<(usize, Span)> {
        let mut reads = Vec::new();
        let modifiers = self.modifiers.iter().filter(|parsed| !matches!(parsed, (Ok(Amount::Constant(..)), None)));
        let modifiers = modifiers.flat_map(|(amount, condition)| [amount].into_iter().chain(condition));
        for amount in self.start.iter().chain(modifiers).chain(self.bounds.iter().flatten()) {
            if let Ok(Amount::Formula(expr)) = amount {
                functions
                    .names_in(expr, &mut |name, span| reads.extend(names.get(name).map(|read| (read.index(), span))));
            }
        }
        reads
    }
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

    pub(super) fn parse(&self, stats: &Stats, tables: &Tables, diagnostics: &mut Diagnostics) -> Parsed {
        let written = self.written;
        let format = self.declared_format();
        let reader = &mut Reader { stats, tables, diagnostics };
        let modifiers = self.modifiers.iter().map(|aimed| modifier::parse(aimed, format, reader)).collect();
        let mut read =
            |text: Option<&Cell<'_>>, format| Some(reader.amount(text.filter(|_| !written.damaged)?, format, None));
        let start = read(if let model::Start::Formula(text) = &written.start { Some(text) } else { None }, format);
        Parsed { start, modifiers, bounds: [&written.min, &written.max].map(|bound| read(bound.as_ref(), None)) }
    }

    /// The checked variable, and what is known of its value.
    pub(super) fn check(
        &self,
        parsed: &Parsed,
        checked: &Checked,
        stats: &Stats,
        defaults: &FormatDefaults,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<(Variable, Traits)> {
        let mut typed = |amount: &Outcome<Amount>, format: Option<Format>| {
            amount
                .as_ref()
                .map_err(|&reported| reported)?
                .check(Checker::new(checked, Some(stats), diagnostics), format.map(Format::in_formulas))
        };
        let formula = parsed.start.as_ref().map(|start| typed(start, self.declared_format()));
        let bounds =
            parsed.bounds.each_ref().map(|bound| bound.as_ref().map(|bound| typed(bound, Some(Format::Number))));
        let format = match (self.format?, &formula) {
            (Some(format), _) => format,
            (None, Some(formula)) => formula.as_ref().map_err(|&reported| reported)?.result().format,
            (None, None) => Format::Number,
        };
        let bounds = self.bounds(bounds, format, &checked.tables, diagnostics);
        let start = match formula {
            Some(formula) => formula.map(Start::Formula),
            None => self.default(format, bounds.as_ref().ok(), checked, defaults, diagnostics),
        };
        if let (Some(default), Some(_)) = (&self.written.default, &parsed.start) {
            diagnostics
                .warn(Diagnostic::at(default.text.span, "this default is not used, because the stat has a formula"));
        }

        let mut traits = start.as_ref().map(|start| self.traits_at(start)).unwrap_or_default();
        let name = tidy(&self.written.name);
        let span = self.written.name.span;
        let is_open = self.written.is_open;
        if is_open && !format.is_numeric() {
            diagnostics.report(Diagnostic::at(
                span,
                format!("only a number can be `OPEN`, but `{name}` is {}", checked.tables.described(format)),
            ));
        }
        let modifiers: Vec<_> = self.modifiers.iter().zip(&parsed.modifiers).collect();
        let modifiers = modifier::check((&name, format), &modifiers, &mut traits, (checked, stats), diagnostics)?;
        let mut bound_units = bounds.iter().flatten().flatten().filter_map(|bound| bound.result().telling_unit());
        traits.unit = match self.written.stored.map(Unit::from) {
            _ if format == Format::Integer => Some(Unit::Plain),
            Some(shown) if shown != Unit::Plain => Some(shown),
            _ => traits.unit.or(bound_units.find(|&unit| unit == Unit::Percentage)),
        };
        let description = self.written.description.as_ref().map(Snippet::to_string);
        Ok((
            Variable {
                name,
                span,
                format,
                description,
                start: start?,
                modifiers,
                bounds: bounds?,
                is_open,
                owner: None,
            },
            traits,
        ))
    }

    fn traits_at(&self, start: &Start) -> Traits {
        let default = self.written.default.as_ref();
        let number = default
            .and_then(Cell::number)
            .filter(|number| number.value != 0.0 || Unit::from(*number) == Unit::Percentage);
        let unit = number.map(Unit::from);
        match start {
            Start::Formula(formula) if matches!(self.written.start, model::Start::Formula(_)) => {
                Traits::of(formula.result())
            }
            Start::Formula(formula) => Traits { unit, ..Traits::of(formula.result()) },
            Start::Input(Datum::Text(text)) if !text.is_empty() => {
                let span = default.map_or(self.written.name.span, |default| default.text.span);
                Traits { unit, texts: vec![Origin::Open, Origin::Literal(text.clone(), span, None)] }
            }
            Start::Input(_) => Traits { unit, texts: vec![Origin::Open] },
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
        let Some(span) = self.written.min.as_ref().or(self.written.max.as_ref()).map(|bound| bound.text.span) else {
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
        let tables = &checked.tables;
        let [low, high] = bounds.filter(|_| self.is_input()).map_or([f64::MIN, f64::MAX], constant_bounds);
        let datum = match (&written.default, defaults.get(&format).or(defaults.get(&format.in_formulas()))) {
            (Some(text), _) => {
                if written.format.is_none() && Literal::from(text).value(format).is_none() {
                    let problem = Literal::from(text).refusal(format).placed(text.text.span);
                    return diagnostics
                        .fail(problem.help(format!("`{}` names no format, so it is a NUMBER", written.name)));
                }
                let datum = constant(text, format, tables, diagnostics)?;
                if datum.as_number().is_some_and(|default| number::within(default, low, high).is_none()) {
                    return diagnostics.fail(Diagnostic::at(
                        text.text.span,
                        format!("the default of `{}` is outside its range", written.name),
                    ));
                }
                datum
            }
            (None, None) if matches!(format, Format::Row(table) if tables[table].len() == 0) => {
                return diagnostics.fail(Diagnostic::at(
                    written.name.span,
                    format!("`{}` refers to a table with no rows", written.name),
                ));
            }
            // An input with no default of its own starts as near to the usual one as its range allows.
            (None, usual) => match usual.map_or(format.zero(), |(datum, _)| datum.clone()) {
                Datum::Number(x) if format == Format::Integer => {
                    Datum::Number(x.floor().max(low.ceil()).min(high.floor()) + 0.0)
                }
                Datum::Number(x) => Datum::Number(x.max(low).min(high)),
                other => other,
            },
        };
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
