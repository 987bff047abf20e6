//! The columns that hold lists.

use crate::backend::rust::expression::plain;
use crate::backend::rust::ident::Name;
use crate::backend::rust::{Emitter, blob, prose};
use crate::base::id::TableId;
use crate::lang::Format;
use crate::lang::table::Kind;
use crate::program::members::{MemberBytes, mask};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    fn list_static(&self, table: TableId, list: usize, part: &str) -> Name {
        self.idents.tables[table].lists[list].numbered_constant(list, part)
    }

    /// Whether a list's members are rows of so few that a word can tell which it holds.
    fn has_masks(&self, format: Format) -> bool {
        matches!(format, Format::Row(table) if self.has_few_rows(table))
    }

    fn has_few_rows(&self, table: TableId) -> bool {
        self.schema.tables[table].len() <= 64
    }

    /// The statics of a list.
    pub(super) fn list_data(&self, table: TableId, position: usize) -> TokenStream {
        let of = &self.schema.tables[table];
        let list = &of.lists[position];
        let name = |part| self.list_static(table, position, part);
        let MemberBytes { bytes, texts } = MemberBytes::of(list.members.cells.iter().flatten(), list.members.format);
        let members = name("_MEMBERS");
        let length = plain(bytes.len());
        let bytes = Literal::byte_string(&bytes);
        let starts =
            blob::indices(&list.starts.iter().map(|&start| start.into()).collect::<Vec<_>>()).named(&name("_STARTS"));
        let texts_name = name("_TEXTS");
        let texts = (list.members.format == Format::Text).then(|| quote!(pub static #texts_name: &str = #texts;));
        let masks = self.has_masks(list.members.format).then(|| {
            let masks =
                (0..of.len()).map(|row| mask(list.members.cells[list.range(row)].iter().flatten()).cast_signed());
            blob::integers(&masks.collect::<Vec<_>>()).named(&name("_MASKS"))
        });
        quote!(pub static #members: [u8; #length] = *#bytes; #starts #texts #masks)
    }

    pub(super) fn list_getter(&self, table: TableId, position: usize) -> TokenStream {
        let of = &self.schema.tables[table];
        let members = &of.lists[position].members;
        let idents = &self.idents.tables[table];
        let name = &idents.lists[position];
        let doc = self.member_doc(
            &format!("The list {}.", prose(&members.name)),
            members.description.as_deref(),
            members.span,
            of.span,
        );
        let ty = self.public_type(members.format, &quote!(&'static str));
        let row = self.row_number(table, &quote!(self));
        let body = if self.is_live {
            let table = table.index();
            quote!(LIVE.members(#table, #position, #row))
        } else {
            let module = &idents.module;
            let [bytes, starts, texts, masks] =
                ["_MEMBERS", "_STARTS", "_TEXTS", "_MASKS"].map(|part| self.list_static(table, position, part));
            let texts = if members.format == Format::Text { quote!(#module::#texts) } else { quote!("") };
            let mask = if self.has_masks(members.format) { quote!(#module::#masks.at(row) as u64) } else { quote!(!0) };
            quote! {
                let row = #row as usize;
                rt::table::list::list(&#module::#bytes, #module::#starts.at(row)..#module::#starts.at(row + 1), #texts, #mask)
            }
        };
        quote!(#doc #[inline] pub fn #name(self) -> rt::List<#ty> { #body })
    }

    /// What lets lists hold the rows of `table`.
    pub(super) fn numbered(&self, table: TableId) -> TokenStream {
        let handle = &self.idents.tables[table].handle;
        // A reload can add rows, but not to an enum.
        let is_few = self.has_few_rows(table) && (!self.is_live || self.schema.tables[table].kind == Kind::Enum);
        let from_number = self.handle_of(table, &quote!(Self), &quote!(row));
        let number = self.row_number(table, &quote!(self));
        quote! {
            impl rt::table::list::Numbered for #handle {
                const IS_FEW: bool = #is_few;
                #[inline(always)]
                fn from_number(row: u32) -> Self { #from_number }
                #[inline(always)]
                fn number(self) -> u32 { #number }
            }
        }
    }
}
