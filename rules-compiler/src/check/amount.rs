//! Where a value is expected, it may be written as in a cell or as a formula.

use super::formula::Checker;
use super::literal;
use super::sheet::Stats;
use super::term::Formula;
use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, slip};
use crate::formula::{Expr, ExprKind, parse};
use crate::model::Notation;
use crate::read::number::{self, NotRead};
use crate::source::{Snippet, Span};
use crate::table::Tables;

pub(super) enum Amount {
    Constant(Datum, Format, Span),
    Formula(Expr),
}

impl Amount {
    /// Its formula, if it is a constant that needs no checker.
    pub(super) fn constant(&self, wanted: Option<Format>) -> Option<Formula> {
        match self {
            Self::Constant(datum, format, span) if wanted.is_none_or(|wanted| wanted == *format) => {
                Some(Formula::constant(datum.clone(), *format, *span))
            }
            _ => None,
        }
    }

    pub(super) fn check(&self, mut checker: Checker<'_>, wanted: Option<Format>) -> Outcome<Formula> {
        match self {
            _ if let Some(constant) = self.constant(wanted) => Ok(constant),
            Self::Constant(_, format, span) => checker.mismatch(*format, wanted.unwrap_or(*format), *span),
            Self::Formula(expr) => checker.finish(expr, wanted),
        }
    }
}

pub(super) struct Reader<'r> {
    pub(super) stats: &'r Stats,
    pub(super) tables: &'r Tables,
    pub(super) diagnostics: &'r mut Diagnostics,
}

impl Reader<'_> {
    /// Reads `text` as a constant of `format` if it is one. The locals of the scope `owner` have bare names.
    pub(super) fn amount(
        &mut self,
        text: &Snippet<'_>,
        format: Option<Format>,
        notation: Notation,
        owner: Option<usize>,
    ) -> Outcome<Amount> {
        self.read(text, format.map_or(Format::Number, Format::in_formulas), notation, owner)
            .map_err(|problem| self.diagnostics.report(problem))
    }

    fn read(
        &mut self,
        text: &Snippet<'_>,
        format: Format,
        notation: Notation,
        owner: Option<usize>,
    ) -> Result<Amount, Diagnostic> {
        // Most amounts are a plain number, which needs no parser.
        if let Some(number) = text.parse::<f64>().ok().filter(|number| format == Format::Number && number.is_finite()) {
            if !matches!(notation, Notation::Point)
                && let Err(NotRead::Ambiguous(_, grouped)) = number::parse(text, Notation::Unsure)
            {
                let problem = Diagnostic::at(text.span, format!("`{text}` could be {number} or {grouped}"));
                return Err(problem.help(format!("write `{text}0` or `{grouped}`")));
            }
            return Ok(Amount::Constant(Datum::Number(number + 0.0), format, text.span));
        }
        let (formula, owner) = (parse(text), owner.map(|scope| &self.stats.scopes[scope]));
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
            // A formula's point is always a decimal point.
            Format::Number => formula.is_err(),
            _ => !formula.as_ref().is_ok_and(is_variable),
        };
        if may_be_constant {
            if let Some(datum) = literal::parse(text, format, notation, self.tables) {
                return Ok(Amount::Constant(datum, format, text.span));
            }
            let is_ambiguous = format == Format::Number && literal::plain(text, format, Notation::Comma).is_some();
            if is_ambiguous || is_bare && !reads_variable && matches!(format, Format::Row(_) | Format::Pair) {
                return Err(literal::placed_refusal(text, format, notation, self.tables, self.diagnostics));
            }
        }
        if formula.is_ok() && notation != Notation::Point {
            self.refuse_decimal_comma(text, notation)?;
        }
        formula.map(Amount::Formula)
    }

    /// Where cells have decimal commas, `floor(Level*1,5)` is not meant to have two arguments, and `Level*2,5` may not be.
    fn refuse_decimal_comma(&mut self, text: &Snippet<'_>, notation: Notation) -> Result<(), Diagnostic> {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        // Every other piece is between quotes, and a formula with a decimal point knows better.
        let pieces = text.split('"').step_by(2).filter(|_| !text.contains('.'));
        for factor in pieces.flat_map(|piece| piece.split(['*', '/', '^']).skip(1)).map(str::trim_start) {
            let (whole, rest) = factor.split_at(digits(factor));
            let fraction = rest.strip_prefix(',').map_or("", |rest| &rest[..digits(rest)]);
            if whole.is_empty() || fraction.trim_matches('0').is_empty() {
                continue;
            }
            let problem = Diagnostic::at(text.span, format!("`{whole},{fraction}` is read as two arguments"))
                .help(format!("write `{whole}.{fraction}` for one number, or `{whole}, {fraction}` for two"));
            if matches!(whole, "0" | "1") {
                return Err(problem);
            } else if notation == Notation::Comma {
                self.diagnostics.warn(problem);
            }
        }
        Ok(())
    }
}
