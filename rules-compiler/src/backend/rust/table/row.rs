//! What every handle has: its position, and a form for the game's own saves.

use crate::backend::rust::Emitter;
use crate::base::id::TableId;
use crate::lang::Format;
use crate::lang::table::{Column, Kind};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// Longer tuples are not `Debug`.
const MOST_IN_TUPLE: usize = 12;

impl Emitter<'_> {
    pub(super) fn row(&self, id: TableId) -> TokenStream {
        let handle = &self.idents.tables[id].handle;
        let number = self.row_number(id, &quote!(row));
        let index = match self.is_live {
            true => {
                quote!(|row| Iterator::position(&mut Self::iter(), |other| other == row).unwrap_or(#number as usize))
            }
            false => quote!(|row| #number as usize),
        };
        let [key, find] = self.by_key(id);
        let language = (self.schema.tables.languages == Some(id))
            .then(|| quote!(impl rt::table::Language for #handle { fn code(self) -> &'static str { #key(self) } }));
        quote!(rt::row!(#handle, #index, #key, #find); #language)
    }

    /// A function from a row to what is saved of it, and one that finds it by that.
    fn by_key(&self, id: TableId) -> [TokenStream; 2] {
        let tables = &self.schema.tables;
        let table = &tables[id];
        let has_serde =
            |column: &Column| !matches!(column.format, Format::Row(other) if tables[other].kind == Kind::Record);
        if table.key.is_empty() {
            return [quote!(rt::table::Row::index), quote!(|&index: &usize| rt::table::Row::from_index(index))];
        }
        if table.key.len() > MOST_IN_TUPLE || !table.key_columns().all(has_serde) {
            let find =
                quote!(|key: &rt::String| Iterator::find(&mut Self::iter(), |&row| rt::save::spelt(row) == *key));
            return [quote!(rt::save::spelt), find];
        }
        let getters: Vec<_> = table.key.iter().map(|&column| &self.idents.tables[id].columns[column]).collect();
        let types = table.key_columns().map(|column| self.public_type(column.format, &quote!(rt::String)));
        let names: Vec<_> = (0..getters.len()).map(|position| format_ident!("key{position}")).collect();
        let former = self.schema.former_keys[id].iter().map(|[old, present]| quote!((#old, #present)));
        let arguments = names.iter().zip(table.key_columns()).map(|(name, column)| match column.format {
            Format::Text if former.len() > 0 => {
                let former = former.clone();
                quote!(rt::table::present(#name, &[#(#former),*]))
            }
            Format::Text => quote!(#name),
            _ => quote!(*#name),
        });
        match &getters[..] {
            [only] => [quote!(Self::#only), quote!(|key0: &#(#types)*| Self::get(#(#arguments)*))],
            _ => [
                quote!(|row| (#(Self::#getters(row)),*)),
                quote!(|(#(#names),*): &(#(#types),*)| Self::get(#(#arguments),*)),
            ],
        }
    }
}
