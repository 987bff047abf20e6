//! The functions of text.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::lang::operation::{Builtin, Op};
use crate::lang::{Datum, Format, Type};
use crate::syntax::formula::Expr;
use rules_runtime::functions::text::make_text;

impl Checker<'_> {
    /// An argument that is text, or that `&` would write as text.
    fn text_argument(&mut self, expr: &Expr) -> Typed {
        let term = self.value(expr, Some(Format::Text))?;
        match self.format(term) {
            Format::Boolean => self.mismatch(Format::Boolean, Format::Text, expr.span),
            _ => self.spelled(term, expr.span),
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
