//! Where a value is expected, it may be written as in a cell or as a formula.

use super::formula::Checker;
use super::literal;
use super::sheet::Stats;
use super::term::Formula;
use crate::base::diagnostic::{Diagnostics, Outcome, slip};
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind};
use crate::syntax::model::formula as model;
use std::sync::Arc;

pub(super) enum Amount {
    Constant(Formula),
    Formula(Arc<Expr>),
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

/// The scopes whose names an amount can use.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// For its locals and properties.
    pub(super) owner: Option<usize>,
    /// For its parameters.
    pub(super) source: Option<usize>,
}

pub(super) struct Reader<'r> {
    pub(super) stats: &'r Stats,
    pub(super) tables: &'r Tables,
    pub(super) diagnostics: &'r mut Diagnostics,
}

impl Reader<'_> {
    /// Takes `written` for a constant of `format` if it is one.
    pub(super) fn amount(
        &mut self,
        written: &model::Amount<'_>,
        format: Option<Format>,
        seen: Seen,
    ) -> Outcome<Amount> {
        let model::Amount { cell, tree } = written;
        let text = &cell.text;
        let format = format.map_or(Format::Number, Format::in_formulas);
        if format == Format::Number {
            let Some(number) = written.number() else { return Ok(Amount::Formula(Arc::clone(tree))) };
            let constant = Formula::constant(Datum::Number(number.value), format, text.span);
            return Ok(Amount::Constant(constant.in_unit(number.into())));
        }

        let is_bare = !text.contains(['"', '(', '[', '&']) && !text.starts_with('=');
        let mut reads_variable = false;
        if !tree.is_error() {
            tree.walk(&mut |expr| reads_variable |= self.is_variable(expr, seen));
        }
        let may_be_constant = match format {
            Format::Text => is_bare && !reads_variable && !self.is_misspelt_stat(tree),
            _ => !self.is_variable(tree, seen),
        };
        if may_be_constant {
            if let Some(datum) = literal::parse(cell.into(), format, self.tables) {
                return Ok(Amount::Constant(Formula::constant(datum, format, text.span)));
            }
            if is_bare && !reads_variable && matches!(format, Format::Row(_) | Format::Pair) {
                let problem = literal::refusal(cell.into(), format, self.tables, self.diagnostics);
                return self.diagnostics.fail(problem.placed(text.span));
            }
        }
        Ok(Amount::Formula(Arc::clone(tree)))
    }

    fn is_variable(&self, expr: &Expr, seen: Seen) -> bool {
        let ExprKind::Name(name) = &expr.kind else { return false };
        let is_of = |scope: usize| {
            let scope = &self.stats.scopes[scope];
            scope.local_names.get(name).is_some() || self.tables[scope.table].column_names.get(name).is_some()
        };
        let is_parameter = |scope: usize| self.stats.scopes[scope].kind.parameter(name).is_some();
        self.stats.names.get(name).is_some() || seen.owner.is_some_and(is_of) || seen.source.is_some_and(is_parameter)
    }

    fn is_misspelt_stat(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Name(name) if slip(name, self.stats.names.iter()).is_some())
    }
}
