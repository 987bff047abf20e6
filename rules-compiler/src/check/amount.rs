//! Where a value is expected, it may be written as in a cell or as a formula.

use super::formula::Checker;
use super::literal;
use super::sheet::Stats;
use super::term::Formula;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, slip};
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::formula::{Expr, ExprKind, parse};
use crate::syntax::literal::Literal;
use crate::syntax::model::cell::{Cell, Content, Notation, Shape};
use crate::syntax::number;

pub(super) enum Amount {
    Constant(Formula),
    Formula(Expr),
}

impl Amount {
    /// Its formula, if it is a constant that needs no checker.
    pub(super) fn constant(&self, wanted: Option<Format>) -> Option<&Formula> {
        match self {
            Self::Constant(constant) if wanted.is_none_or(|wanted| wanted == constant.result().format) => {
                Some(constant)
            }
            _ => None,
        }
    }

    pub(super) fn check(&self, mut checker: Checker<'_>, wanted: Option<Format>) -> Outcome<Formula> {
        match (self, wanted) {
            (Self::Formula(expr), _) => checker.finish(expr, wanted),
            (Self::Constant(constant), Some(wanted)) if wanted != constant.result().format => {
                checker.mismatch(constant.result().format, wanted, constant.span)
            }
            (Self::Constant(constant), _) => Ok(constant.clone()),
        }
    }
}

pub(super) struct Reader<'r> {
    pub(super) stats: &'r Stats,
    pub(super) tables: &'r Tables,
    pub(super) diagnostics: &'r mut Diagnostics,
}

impl Reader<'_> {
    /// Reads `cell` as a constant of `format` if it is one. The locals of the scope `owner` have bare names.
    pub(super) fn amount(&mut self, cell: &Cell<'_>, format: Option<Format>, owner: Option<usize>) -> Outcome<Amount> {
        self.read(cell, format.map_or(Format::Number, Format::in_formulas), owner)
            .map_err(|problem| self.diagnostics.report(problem))
    }

    fn read(&mut self, cell: &Cell<'_>, format: Format, owner: Option<usize>) -> Result<Amount, Diagnostic> {
        let text = &cell.text;
        if format == Format::Number
            && let Some(number) = plain_number(cell)
        {
            return number.map(Amount::Constant);
        }
        let formula = parse(text);
        let owner = owner.map(|scope| &self.stats.scopes[scope]);
        let is_variable = |expr: &Expr| {
            let is_owned = |name| {
                owner.is_some_and(|scope| {
                    scope.local_names.get(name).is_some() || self.tables[scope.table].column_names.get(name).is_some()
                })
            };
            matches!(&expr.kind, ExprKind::Name(name) if self.stats.names.get(name).is_some() || is_owned(name))
        };
        let is_bare = !text.contains(['"', '(', '[', '&']) && !text.starts_with('=');
        let mut reads_variable = false;
        if format != Format::Number {
            formula.iter().for_each(|formula| formula.walk(&mut |expr| reads_variable |= is_variable(expr)));
        }
        let may_be_constant = match format {
            Format::Text => {
                let is_slip = |name: &str| slip(name, self.stats.names.iter()).is_some();
                is_bare
                    && !reads_variable
                    && !matches!(&formula, Ok(Expr { kind: ExprKind::Name(name), .. }) if is_slip(name))
            }
            Format::Number => false,
            _ => !formula.as_ref().is_ok_and(is_variable),
        };
        if may_be_constant {
            if let Some(datum) = literal::parse(cell.into(), format, self.tables) {
                return Ok(Amount::Constant(Formula::constant(datum, format, text.span)));
            }
            if is_bare && !reads_variable && matches!(format, Format::Row(_) | Format::Pair) {
                return Err(literal::refusal(cell.into(), format, self.tables, self.diagnostics).placed(text.span));
            }
        }
        if let (Ok(_), Content::Text(notation @ (Notation::Comma | Notation::Unsure))) = (&formula, cell.content) {
            refuse_decimal_comma(text, notation)?;
        }
        formula.map(Amount::Formula)
    }
}

/// The number that `cell` is, if it is written as one. Most amounts are, and need no parser.
fn plain_number(cell: &Cell<'_>) -> Option<Result<Formula, Diagnostic>> {
    let text = &cell.text;
    let in_a_formula = text.parse::<f64>().ok();
    match cell.content {
        Content::Number(number) if number.shape == Shape::TooLong => None,
        // A formula's point is always a decimal point, whatever the cells around it have.
        Content::Number(number) if let Some(other) = in_a_formula.filter(|&other| other != number.value) => {
            let problem = Diagnostic::at(text.span, format!("`{text}` could be {other} or {}", number.value));
            Some(Err(problem.help(format!("write `{text}0` or `{}`", number.value))))
        }
        Content::Number(number) => {
            Some(Ok(Formula::constant(Datum::Number(number.value), Format::Number, text.span).in_unit(number.into())))
        }
        _ if number::with_comma(text).is_some() => {
            Some(Err(Literal::from(cell).refusal(Format::Number).placed(text.span)))
        }
        _ => None,
    }
}

/// Where cells have decimal commas, `floor(Level*1,5)` is not meant to have two arguments, and `Level*2,5` may not be.
fn refuse_decimal_comma(text: &Snippet<'_>, notation: Notation) -> Result<(), Diagnostic> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    // Every other piece is between quotes, and a formula with a decimal point knows better.
    let pieces = text.split('"').step_by(2).filter(|_| !text.contains('.'));
    for factor in pieces.flat_map(|piece| piece.split(['*', '/', '^']).skip(1)).map(str::trim_start) {
        let (whole, rest) = factor.split_at(digits(factor));
        let fraction = rest.strip_prefix(',').map_or("", |rest| &rest[..digits(rest)]);
        let is_likely = matches!(whole, "0" | "1") || !whole.is_empty() && notation == Notation::Comma;
        if is_likely && !fraction.trim_matches('0').is_empty() {
            let problem =
                Diagnostic::at(text.span, format!("`{whole},{fraction}` could be one number or two arguments"));
            return Err(
                problem.help(format!("write `{whole}.{fraction}` for one number, or `{whole}, {fraction}` for two"))
            );
        }
    }
    Ok(())
}
