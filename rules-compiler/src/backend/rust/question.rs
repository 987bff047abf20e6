//! What a body asks of a sheet.

use super::Emitter;
use super::expression::{Expression, plain};
use super::function::parameter;
use crate::lang::Type;
use crate::lang::operation::{Among, Aspect, Question};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Emitter<'_> {
    /// `own` holds the values of the body's own sheet.
    pub(super) fn ask(&self, question: &Question, operand: &Expression, ty: Type, own: &TokenStream) -> Expression {
        let call = match *question {
            Question::Object(aspect, ref among) => return self.aspect(aspect, among, operand, own).into_type(ty),
            Question::Apply { open, stages: [first, last] } => {
                let arguments = [i64::from(open), first, last].map(plain);
                quote!(#own.additions.apply(#(#arguments,)* #operand))
            }
            Question::Strongest { open, rivalry, is_bonus } => {
                let arguments = [open, rivalry].map(plain);
                quote!(#own.additions.strongest(#(#arguments,)* #is_bonus, #operand))
            }
            Question::AddPercent { open, priority } => {
                let arguments = [plain(open), plain(priority)];
                quote!(#own.additions.add_percent(#(#arguments,)* #operand))
            }
        };
        Expression::atom(call, ty)
    }

    fn aspect(&self, aspect: Aspect, among: &Among, row: &Expression, own: &TokenStream) -> Expression {
        let values = among.parameter.map_or_else(|| own.clone(), |position| parameter(position).into_token_stream());
        let [first, end] = [among.objects.start, among.objects.end].map(plain);
        let object = match row.as_integer() {
            Some(row) => plain(i64::from(among.objects.start) + row),
            None => {
                let row = row.narrowed();
                quote!(#first + #row)
            }
        };
        let view = quote!(#values.view());
        match aspect {
            Aspect::Acts => Expression::atom(quote!(#view.has(#object)), Type::Boolean),
            Aspect::Stacks => Expression::atom(quote!(i64::from(#view.stacks(#object))), Type::Whole),
            Aspect::IsHeld => Expression::atom(quote!(#view.holds(#object)), Type::Boolean),
            Aspect::AnyActs => Expression::atom(quote!(#view.current(#first..#end).is_some()), Type::Boolean),
            Aspect::Current => Expression::atom(quote!(#view.current(#first..#end).unwrap_or(0)), row.ty),
            Aspect::Local { sheet, scope, local } => {
                let value = self.local(sheet, scope, local, &values);
                let default =
                    Expression::constant(&self.schema.sheets[sheet].holdable.locals[scope][local].default, value.ty);
                let choice =
                    quote!({ let row: usize = #row; if #view.has(#first + row as u32) { #value } else { #default } });
                Expression::compound(choice, value.ty).with_text(value.text)
            }
        }
    }
}
