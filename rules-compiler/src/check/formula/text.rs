//! The functions of text.

use super::library::Call;
use super::series::Series;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::lang::operation::{Builtin, Op};
use crate::lang::{Datum, Format, Type};
use crate::syntax::formula::Expr;
use rules_runtime::functions::text::{LIMIT, make_text};
use std::ops::Range;

impl Checker<'_> {
    /// An argument that is text, or that `&` would write as text.
    fn text_argument(&mut self, expr: &Expr) -> Typed {
        let term = self.value(expr, Some(Format::Text))?;
        self.written_out(term, expr.span)
    }

    fn written_out(&mut self, term: TermId, span: Span) -> Typed {
        match self.format(term) {
            Format::Boolean => self.mismatch(Format::Boolean, Format::Text, span),
            _ => self.spelled(term, span),
        }
    }

    /// A count or a position that is left out is 1.
    fn text_operands(&mut self, call: &Call<'_>, builtin: Builtin) -> Outcome<Vec<TermId>> {
        diagnostic::all(builtin.operands().iter().enumerate().map(|(position, ty)| {
            match (call.arguments.get(position), ty) {
                (Some(argument), Type::Text) => self.text_argument(argument),
                (Some(argument), _) => self.expect(argument, ty.format()),
                (None, _) => Ok(self.number(1.0, call.span)),
            }
        }))
    }

    /// A function of text that is one operation.
    pub(super) fn textual(&mut self, call: &Call<'_>, builtin: Builtin) -> Typed {
        let operands = self.text_operands(call, builtin)?;
        Ok(self.operate(Op::Builtin(builtin), operands, builtin.result().format(), call.span))
    }

    pub(super) fn concatenate(&mut self, call: &Call<'_>) -> Typed {
        let parts = diagnostic::all(call.arguments.iter().map(|argument| self.text_argument(argument)))?;
        Ok(self.fold_terms(Builtin::Join, &parts, call.span))
    }

    /// `textjoin(separator, skips_empty, text, …)`
    pub(super) fn join_texts(&mut self, call: &Call<'_>) -> Typed {
        let span = call.span;
        let separator = self.text_argument(&call.arguments[0]);
        let skips_empty =
            self.value(&call.arguments[1], Some(Format::Boolean)).and_then(|flag| match self.as_constant(flag) {
                Some(&Datum::Number(flag @ (0.0 | 1.0))) => Ok(self.boolean(flag == 1.0, span)),
                _ => self.convert(flag, Format::Boolean, call.arguments[1].span),
            });
        let given = diagnostic::all(
            call.arguments[2..].iter().map(|argument| self.series_or_value(argument, Some(Format::Text))),
        );
        let separator = separator?;
        let skips_empty = skips_empty?;
        let empty = self.constant(Format::Text.zero(), Format::Text, span);
        // Each piece brings the separator before it, and the first of those is cut off at the end.
        let pieces =
            diagnostic::all(given?.into_iter().zip(&call.arguments[2..]).map(|(given, argument)| match given {
                Ok(series) => self.joined_members(&series, separator, skips_empty, argument.span),
                Err(term) => {
                    let text = self.written_out(term, argument.span)?;
                    let is_empty = self.apply(Builtin::TextIdentical, [text, empty], span);
                    let is_skipped = self.apply(Builtin::And, [skips_empty, is_empty], span);
                    let piece = self.apply(Builtin::Join, [separator, text], span);
                    Ok(self.branch(is_skipped, empty, piece, span))
                }
            }))?;
        let joined = self.fold_terms(Builtin::Join, &pieces, span);
        let cut = self.apply(Builtin::Length, [separator], span);
        let one = self.number(1.0, span);
        Ok(self.apply(Builtin::Replace, [joined, one, cut, empty], span))
    }

    /// The members of `series`, each after `separator`.
    fn joined_members(&mut self, series: &Series, separator: TermId, skips_empty: TermId, span: Span) -> Typed {
        let (Some(Datum::Text(separator)), Some(&Datum::Boolean(skips_empty))) =
            (self.as_constant(separator).cloned(), self.as_constant(skips_empty))
        else {
            return self.fail(Diagnostic::at(
                span,
                "to join a list or a column, the separator and the flag after it must be fixed",
            ));
        };
        let tables = &*self.rules.tables;
        let column = series.cells.column(tables);
        let text = |cell: &Option<Datum>| {
            cell.as_ref()
                .and_then(|cell| tables.value(cell, column.format))
                .map(|value| value.to_string())
                .unwrap_or_default()
        };
        let join = |run: Range<usize>| {
            let texts = column.cells[run].iter().map(text).filter(|text| !(skips_empty && text.is_empty()));
            let mut joined = String::new();
            // Past the limit the join faults, so no more is needed.
            for text in texts {
                joined.extend([&*separator, &*text]);
                if joined.len() > LIMIT * 2 {
                    break;
                }
            }
            Datum::Text(joined.into())
        };
        Ok(self.of_run(series, &format!("joined {skips_empty} {separator}"), Format::Text, span, join))
    }

    /// `t(x)`
    pub(super) fn only_text(&mut self, call: &Call<'_>) -> Typed {
        let term = self.value(&call.arguments[0], None)?;
        let term = self.key_of(term, call.span);
        if self.format(term) == Format::Text {
            return Ok(term);
        }
        let empty = self.constant(Format::Text.zero(), Format::Text, call.span);
        Ok(self.after(term, empty))
    }

    /// `value(text)`
    pub(super) fn read_number(&mut self, call: &Call<'_>) -> Typed {
        let term = self.value(&call.arguments[0], None)?;
        let term = self.key_of(term, call.span);
        if self.format(term) == Format::Number {
            return Ok(term);
        }
        let text = self.convert(term, Format::Text, call.arguments[0].span)?;
        Ok(self.apply(Builtin::TextNumber, [text], call.span))
    }

    /// `text(x, picture)`
    pub(super) fn write_number(&mut self, call: &Call<'_>) -> Typed {
        // The picture `0.00` without its quotes would be the number 0.
        let x = self.expect(&call.arguments[0], Format::Number);
        let picture = self.expect(&call.arguments[1], Format::Text);
        let x = x?;
        let picture = picture?;
        if let Some(Datum::Text(picture)) = self.as_constant(picture)
            && make_text::format(0.0, picture).is_none()
        {
            let problem = Diagnostic::at(call.arguments[1].span, format!("`{picture}` is not a picture of a number"));
            return self
                .fail(problem.help("write one like `0.00`, `#,##0`, `0%` or `+0;-0`, and join words to it with `&`"));
        }
        Ok(self.apply(Builtin::FormatNumber, [x, picture], call.span))
    }
}
