//! The loop of `countif` and `sumif`.

use crate::backend::rust::Emitter;
use crate::backend::rust::expression::{Expression, plain};
use crate::lang::Type;
use crate::lang::operation::SumIf;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// An `Option` of the total.
    pub(in crate::backend::rust) fn sum_if(
        &self,
        SumIf { table, tested, summed }: SumIf,
        operands: &[Expression],
    ) -> TokenStream {
        let constructor = if operands.len() == 1 { quote!(read) } else { quote!(compare) };
        let operands = operands.iter().map(Expression::borrowed);
        let rows = plain(self.schema.tables[table].len());
        let row = Expression::atom(quote!(row), Type::Row(table));
        let cell = self.cell(table, tested, &row);
        let value = Expression::atom(self.dynamic(cell), Type::Boolean);
        let value = match self.schema.tables[table].columns[tested].summary().has_blanks {
            true => self.if_filled(table, tested, &row, &value).borrowed(),
            false => quote!(Some(#value)),
        };
        let amount = summed.map_or(quote!(|_| 1.0), |summed| {
            let amount = self.cell(table, summed, &row).into_type(Type::Number);
            quote!(|row| #amount)
        });
        quote!(rt::functions::criterion::Criterion::#constructor(#(#operands),*).sum(#rows, |row| #value, #amount))
    }
}
