//! `INDEX`, `MATCH` and `XLOOKUP`, whose ranges are columns of tables.

use super::lexer::without_prefix;
use super::reference::Reference;
use super::resolve::{ALLOWED, Meaning};
use super::tables::{WholeColumn, call};
use super::{Resolved, Translator, written_truth};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::syntax::formula::{Expr, ExprKind};

fn is_left_out(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if name.is_empty())
}

impl Translator<'_, '_> {
    fn range(&self, expr: &Expr) -> Resolved<Reference> {
        match self.meaning(expr)? {
            Some(Meaning::Cells(range)) => Ok(range),
            _ => Err(Diagnostic::at(expr.span, "this must be a range of cells").help(ALLOWED)),
        }
    }

    fn whole_column(&self, expr: &Expr) -> Resolved<WholeColumn> {
        self.resolver.whole_column(&self.range(expr)?, expr.span)
    }

    /// The column, for a use that counts its rows.
    pub(super) fn counted(column: WholeColumn) -> Resolved<Expr> {
        let problem =
            Diagnostic::at(column.expr.span, "to count its rows, this range must hold only those of its table");
        if column.counts_alike {
            Ok(column.expr)
        } else {
            Err(problem.help("leave out its header, and any blank rows"))
        }
    }

    /// The arguments of `MATCH`, but for its column, which is given beside them.
    fn matched(&mut self, arguments: Vec<Expr>, span: Span) -> Resolved<(Expr, WholeColumn, Expr)> {
        let mut arguments = arguments.into_iter();
        let (Some(mut wanted), Some(range), mode, None) =
            (arguments.next(), arguments.next(), arguments.next(), arguments.next())
        else {
            return Err(Diagnostic::at(span, "`MATCH` takes a value, a range and a mode"));
        };
        let number = |number| Expr { kind: ExprKind::Number(number), span };
        let mut mode =
            mode.map_or(number(1.0), |mode| written_truth(&mode).map_or(mode, |holds| number(u8::from(holds).into())));
        self.value(&mut wanted)?;
        self.value(&mut mode)?;
        Ok((wanted, self.whole_column(&range)?, mode))
    }

    pub(super) fn matching(&mut self, arguments: Vec<Expr>, span: Span) -> Resolved<Expr> {
        let (wanted, column, mode) = self.matched(arguments, span)?;
        Ok(call("MATCH", vec![wanted, Self::counted(column)?, mode], span))
    }

    pub(super) fn index(&mut self, mut arguments: Vec<Expr>, span: Span) -> Resolved<Expr> {
        let misuse = || {
            Diagnostic::at(span, "this `INDEX` cannot be compiled")
                .help("give it a table's range, a row, and a column's number written out")
        };
        let ([written, _] | [written, _, _]) = &arguments[..] else { return Err(misuse()) };
        let mut range = self.range(written)?;
        if let Some(column) = arguments.get(2) {
            let ExprKind::Number(number @ 1.0..) = column.kind else { return Err(misuse()) };
            let column = range.columns.clone().nth(number as usize - 1).ok_or_else(misuse)?;
            range.columns = column..=column;
        }
        let results = self.resolver.whole_column(&range, written.span)?;
        let mut position = arguments.swap_remove(1);
        match position.kind {
            // Two ranges that start in one row of one table agree, whatever else they hold.
            ExprKind::Call(callee, arguments)
                if without_prefix(&callee.text).unwrap_or(&callee.text).eq_ignore_ascii_case("MATCH") =>
            {
                let (wanted, keys, mode) = self.matched(arguments, position.span)?;
                if keys.table != results.table || keys.first_row != results.first_row {
                    let position = call("MATCH", vec![wanted, Self::counted(keys)?, mode], position.span);
                    return Ok(call("INDEX", vec![Self::counted(results)?, position], span));
                }
                Ok(match mode.kind {
                    ExprKind::Number(0.0) => call("XLOOKUP", vec![wanted, keys.expr, results.expr], span),
                    _ => call(
                        "INDEX",
                        vec![results.expr, call("MATCH", vec![wanted, keys.expr, mode], position.span)],
                        span,
                    ),
                })
            }
            _ => {
                self.value(&mut position)?;
                Ok(call("INDEX", vec![Self::counted(results)?, position], span))
            }
        }
    }

    pub(super) fn cross_lookup(&mut self, mut arguments: Vec<Expr>, span: Span) -> Resolved<Expr> {
        // It searches from the top unless told otherwise.
        arguments.pop_if(|last| is_left_out(last));
        if arguments.len() == 6 && matches!(arguments[5].kind, ExprKind::Number(1.0)) {
            arguments.pop();
        }
        let mut first_row = None;
        for (position, argument) in arguments.iter_mut().enumerate() {
            match position {
                1 | 2 => *argument = self.aligned_column(argument, &mut first_row)?,
                3 if is_left_out(argument) => *argument = call("NA", Vec::new(), span),
                4 if is_left_out(argument) => argument.kind = ExprKind::Number(0.0),
                _ => self.value(argument)?,
            }
        }
        Ok(call("XLOOKUP", arguments, span))
    }

    /// One of several columns whose rows go together, so that their ranges must start in the same `first_row`.
    pub(super) fn aligned_column(&self, range: &Expr, first_row: &mut Option<usize>) -> Resolved<Expr> {
        let column = self.whole_column(range)?;
        if *first_row.get_or_insert(column.first_row) != column.first_row {
            return Err(Diagnostic::at(range.span, "this range starts in another row than the one before it"));
        }
        Ok(column.expr)
    }
}
