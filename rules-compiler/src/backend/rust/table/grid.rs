//! Several columns of numbers as one, row after row, for a column that is chosen at run time.

use super::Uses;
use super::column::{cells, stored_type};
use crate::backend::rust::Emitter;
use crate::backend::rust::expression::{Expression, plain, register_type};
use crate::base::id::{ColumnId, TableId};
use crate::lang::table::Column;
use crate::lang::{Format, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

fn function(columns: &[ColumnId]) -> Ident {
    format_ident!("grid{}", columns.iter().map(|column| format!("_{}", column.index())).collect::<String>())
}

impl Emitter<'_> {
    fn grid_type(&self, table: TableId, columns: &[ColumnId]) -> Type {
        let is_whole = |&column: &ColumnId| stored_type(&self.schema.tables[table].columns[column]) == Type::Whole;
        if columns.iter().all(is_whole) { Type::Whole } else { Type::Number }
    }

    /// The functions that read a table's grids.
    pub(super) fn grids(&self, id: TableId, uses: &Uses) -> TokenStream {
        let table = &self.schema.tables[id];
        let grids = uses.grids.range((id, [].into())..).take_while(|(table, _)| *table == id).map(|(_, columns)| {
            let row = |row: usize| columns.iter().map(move |&column| table.columns[column].cells[row].clone());
            let joined =
                Column::new(String::new(), table.span, Format::Number, (0..table.len()).flat_map(row).collect());
            let name = function(columns);
            let ty = register_type(self.grid_type(id, columns));
            let width = plain(columns.len());
            let statics = cells(&joined).named(&quote!(CELLS));
            quote! {
                #[inline(always)]
                pub fn #name(row: usize, position: i64) -> #ty {
                    #statics
                    CELLS.at(row * #width + position as usize)
                }
            }
        });
        grids.collect()
    }

    pub(in crate::backend::rust) fn grid_cell(
        &self,
        table: TableId,
        columns: &[ColumnId],
        operands: &[Expression],
    ) -> Expression {
        let module = &self.idents.tables[table].module;
        let function = function(columns);
        Expression::atom(quote!(#module::#function(#(#operands),*)), self.grid_type(table, columns))
    }
}
