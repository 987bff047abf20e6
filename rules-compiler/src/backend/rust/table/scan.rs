//! The loops of functions like `countifs` and `contains`.

use super::column::stored_type;
use crate::backend::rust::Emitter;
use crate::backend::rust::expression::{Expression, TextForm};
use crate::backend::rust::value::variant;
use crate::lang::Type;
use crate::lang::operation::{Cells, Filter};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The rows from the last but one of `operands` to the last.
fn run(operands: &[Expression]) -> TokenStream {
    let [start, end] = [2, 1].map(|back| operands[operands.len() - back].cast(&quote!(usize)));
    quote!(#start..#end)
}

impl Emitter<'_> {
    /// An `Option` of what `use_cell` makes of the cell in `row`, unless that is blank.
    fn with_cell(&self, cells: &Cells, use_cell: impl FnOnce(Expression) -> TokenStream) -> TokenStream {
        let row = Expression::atom(quote!(row), Type::Name);
        let (cell, is_filled) = match cells {
            &Cells::Column(table, column) => (self.cell(table, column, &row), self.is_filled(table, column, &row)),
            Cells::Constants(list) => {
                let flags = format_ident!("LIST_{}_FILLED", list.number);
                (Self::element(list, &row), quote!(constants::#flags.at(row)))
            }
        };
        let value = use_cell(cell.with_text(TextForm::Static));
        if cells.column(&self.schema.tables).summary().has_blanks {
            quote!(#is_filled.then(|| #value))
        } else {
            quote!(Some(#value))
        }
    }

    /// An `Option` of the total.
    pub(in crate::backend::rust) fn filter(&self, filter: &Filter, operands: &[Expression]) -> TokenStream {
        let mut given = operands.iter();
        let criteria = filter.tests.iter().map(|test| {
            let arguments = given.by_ref().take(1 + usize::from(test.is_comparison)).map(Expression::borrowed);
            let constructor = if test.is_comparison { quote!(compare) } else { quote!(read) };
            quote!(Criterion::#constructor(#(#arguments),*))
        });
        let criteria: Vec<TokenStream> = criteria.collect();
        let tests = filter.tests.iter().enumerate().map(|(position, test)| {
            let position = crate::backend::rust::expression::plain(position);
            let cell = self.with_cell(&test.cells, |cell| self.dynamic(cell));
            quote!(criteria[#position].passes(#cell.as_ref())?)
        });
        let amount = filter.amounts.as_ref().map_or(quote!(|_| Some(1.0)), |amounts| {
            let amount = self.with_cell(amounts, |cell| cell.into_type(Type::Number).borrowed());
            quote!(|row| #amount)
        });
        let total = variant(filter.total);
        let run = run(operands);
        quote!({
            use rt::functions::criterion::{Criterion, Total};
            let criteria = [#(#criteria),*];
            Total::#total.of(#run, |row| Some(#(#tests)&*), #amount)
        })
    }

    /// Where the first operand is among `cells`, as a whole number.
    pub(in crate::backend::rust) fn find(&self, cells: &Cells, operands: &[Expression]) -> Expression {
        let wanted = operands[0].borrowed();
        let is_wanted = self.with_cell(cells, |cell| match stored_type(cells.column(&self.schema.tables)) {
            Type::Number | Type::Whole => {
                let cell = cell.into_type(Type::Number);
                quote!(number::equal(#cell, wanted))
            }
            Type::Text | Type::Name => quote!(case::equal(#cell, wanted)),
            Type::Pair => quote!(pair::equal(#cell, wanted)),
            _ => quote!(#cell == wanted),
        });
        let run = run(operands);
        let position = quote!({
            let wanted = #wanted;
            (#run).position(|row| #is_wanted == Some(true)).map_or(0, |position| position as i64 + 1)
        });
        Expression::compound(position, Type::Whole)
    }
}
