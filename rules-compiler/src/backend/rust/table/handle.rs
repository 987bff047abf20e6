//! The type that stands for a row: a struct that holds its number, or an `enum`.

use crate::backend::rust::expression::plain;
use crate::backend::rust::{Emitter, prose};
use crate::base::id::TableId;
use crate::lang::table::Kind;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Emitter<'_> {
    fn is_enum(&self, table: TableId) -> bool {
        self.schema.tables[table].kind == Kind::Enum
    }

    /// The `u32` of the handle in `place`.
    pub(in crate::backend::rust) fn row_number(&self, table: TableId, place: &TokenStream) -> TokenStream {
        if self.is_enum(table) { quote!(#place.__row()) } else { quote!(#place.row) }
    }

    /// The handle of the `u32` in `row`. `ty` is how its type is written there.
    pub(in crate::backend::rust) fn handle_of(
        &self,
        table: TableId,
        ty: &impl ToTokens,
        row: &TokenStream,
    ) -> TokenStream {
        match row.to_string() == "row" {
            _ if self.is_enum(table) => quote!(#ty::__from_row(#row)),
            true => quote!(#ty { row }),
            false => quote!(#ty { row: #row }),
        }
    }

    pub(super) fn handle_type(&self, id: TableId) -> TokenStream {
        let table = &self.schema.tables[id];
        let idents = &self.idents.tables[id];
        let handle = &idents.handle;
        let summary = match table.kind {
            Kind::Plain => "A row of the table",
            Kind::Enum => "A member of",
            Kind::Record => "A record of the format",
        };
        let doc = self.doc(&format!("{summary} {}.", prose(&table.name)), table.description.as_deref(), table.span);
        let derives = quote!(#[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]);
        if !self.is_enum(id) {
            return quote!(#doc #derives pub struct #handle { row: u32, });
        }
        let variants: Vec<_> = idents.variants.iter().map(|variant| variant.unchanged()).collect();
        let docs = table.key_columns().flat_map(|key| key.texts()).map(|name| format!(" {}", prose(name)));
        let numbers = (1..variants.len()).map(|position| plain(position - 1)).chain([quote!(_)]);
        quote! {
            #doc
            #derives
            #[derive(Debug)]
            pub enum #handle {
                #(#[doc = #docs] #variants,)*
            }

            impl #handle {
                #[inline(always)]
                const fn __row(self) -> u32 { self as u32 }

                #[inline(always)]
                const fn __from_row(row: u32) -> Self {
                    match row { #(#numbers => Self::#variants,)* }
                }
            }
        }
    }
}
