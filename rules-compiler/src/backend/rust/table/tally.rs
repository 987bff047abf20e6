//! The loop of `countif` and `sumif`.

use crate::backend::rust::Emitter;
use crate::backend::rust::value::Code;
use crate::lang::Type;
use crate::lang::operation::Tally;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// An `Option` of the total.
    pub(in crate::backend::rust) fn tally(
        &self,
        Tally { table, tested, summed }: Tally,
        operands: &[Code],
    ) -> TokenStream {
        let constructor = if operands.len() == 1 { quote!(read) } else { quote!(compare) };
        let operands = operands.iter().map(Code::borrowed);
        let rows = self.schema.tables[table].len();
        let row = Code::atom(quote!(row), Type::Row(table));
        let cell = self.cell(table, tested, &row);
        let value = Code::atom(self.dynamic(cell.clone()), cell.ty);
        let value = match self.schema.tables[table].columns[tested].summary().has_blanks {
            true => self.if_filled(table, tested, &row, &value),
            false => quote!(rt::Some(#value)),
        };
        let amount = summed.map_or(quote!(|_| 1.0), |summed| {
            let amount = self.cell(table, summed, &row).into_type(Type::Number);
            quote!(|row| #amount)
        });
        quote!(rt::criterion::Criterion::#constructor(#(#operands),*).sum(#rows, |row| #value, #amount))
    }
}
