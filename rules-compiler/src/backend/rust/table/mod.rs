//! A table: its handle type, and a private module that reads its data by row number.

mod column;
mod grid;
mod index;
mod sum_if;

use super::expression::{Expression, TextForm};
use super::{Emitter, ident, prose, value};
use crate::backend::rust::fmt;
use crate::base::id::{ColumnId, TableId, with_ids};
use crate::lang::operation::Op;
use crate::lang::table::{Search, Table};
use crate::lang::{Datum, Format, Type};
use crate::program::schema::Schema;
use crate::program::{Body, Instruction};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Longer tables get no constants, which would only slow the build.
const MOST_CONSTANTS: usize = 10_000;

/// A constant for each text key, except for those that would share a name.
fn constants(table: &Table) -> impl Iterator<Item = (usize, &str, ident::Name)> {
    let column = table.single_key().filter(|column| column.format == Format::Text && table.len() <= MOST_CONSTANTS);
    let keys = column.into_iter().flat_map(|column| column.cells.iter().flatten().filter_map(Datum::as_text));
    ident::constants(keys.map(|key| key.as_str()))
}

/// The keys of the rows that the game can name in its code.
#[cfg(feature = "live")]
pub(crate) fn constant_keys(table: &Table) -> impl Iterator<Item = &str> {
    constants(table).map(|(_, key, _)| key)
}

/// What the rules need of their tables, besides the cells.
#[derive(Default)]
pub(super) struct Uses {
    searches: BTreeSet<(TableId, Search)>,
    next_rows: BTreeSet<TableId>,
    names: BTreeSet<(TableId, ColumnId)>,
    grids: BTreeSet<(TableId, Arc<[ColumnId]>)>,
    /// The tables whose rows the game can give by their keys, as inputs or as the arguments of lists.
    given: BTreeSet<TableId>,
}

impl Uses {
    pub(super) fn of<'b>(bodies: impl Iterator<Item = &'b Body>, schema: &Schema) -> Self {
        let mut uses = Self::default();
        let inputs = schema.sheets.iter().flat_map(|sheet| sheet.inputs()).map(|(_, input)| input.format);
        for mut format in inputs.chain(schema.lists.slots.iter().map(|&(_, format)| format)) {
            while let Format::Row(table) = format {
                uses.given.insert(table);
                format = schema.tables[table].single_key().map_or(Format::Text, |key| key.format);
            }
        }
        for (instruction, ty) in bodies.flat_map(Body::typed_instructions) {
            let (Instruction::Apply(op, _) | Instruction::Attempt(op, ..)) = instruction else { continue };
            _ = match *op {
                Op::Search(table, search) => uses.searches.insert((table, search)),
                Op::NextRow(table) => uses.next_rows.insert(table),
                Op::Cell(table, column) if ty == Type::Name => uses.names.insert((table, column)),
                Op::Grid(table, ref columns) => uses.grids.insert((table, columns.clone())),
                _ => false,
            };
        }
        uses
    }
}

impl Emitter<'_> {
    pub(super) fn table(&self, id: TableId, uses: &Uses) -> TokenStream {
        let table = &self.schema.tables[id];
        let idents = &self.idents.tables[id];
        let handle = &idents.handle;
        let module = &idents.module;
        let name = idents.handle.as_str();
        let doc = self.doc(&format!("A row of the table {}.", prose(&table.name)), None, table.span);
        let rows = Literal::usize_unsuffixed(table.len());
        let constants = self.constants(id);
        let get = self.get(id);
        let getters = with_ids(&table.columns).map(|(column, _)| self.getter(id, column));
        let scope = self.scope(id);
        let from_value = (uses.given.contains(&id) && !self.is_live).then(|| self.found_by_value(id));
        let index = id.index();
        let (iter, data) = if self.is_live {
            (quote!(LIVE.rows(#index, |row| Self { row })), None)
        } else {
            let columns =
                with_ids(&table.columns).map(|(column, _)| self.column(id, column, uses.names.contains(&(id, column))));
            let indices = self.indices(id, uses);
            let grids = self.grids(id, uses);
            (
                quote!(rt::table::rows(#rows, |row| Self { row })),
                Some(quote!(mod #module { use super::{rt, rt::prelude::*}; #(#columns)* #indices #grids })),
            )
        };
        let keys = table.key.iter().map(|&column| &idents.columns[column]);
        let shown =
            if table.key.is_empty() { quote!(.field(&self.row)) } else { quote!(#(.field(&#handle::#keys(*self)))*) };
        let display = table.single_key().map(|_| {
            let key = &idents.columns[table.key[0]];
            fmt::display(handle, &quote!(#handle::#key(*self)))
        });
        let debug = fmt::debug(&quote!(#handle), &quote!(f.debug_tuple(#name) #shown .finish()));
        quote! {
            #doc
            #[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
            pub struct #handle {
                row: u32,
            }

            impl #handle {
                #constants
                #get

                /// Every row, as they were written.
                #[inline]
                pub fn iter() -> rt::Rows<Self> {
                    #iter
                }

                #(#getters)*
            }

            #debug

            #display
            #scope
            #from_value
            #data
        }
    }

    fn found_by_value(&self, id: TableId) -> TokenStream {
        let handle = &self.idents.tables[id].handle;
        let key = match self.schema.tables[id].single_key().map(|key| key.format) {
            Some(Format::Text) => quote!(value.as_text()?),
            _ => quote!(rt::FromValue::from_value(value)?),
        };
        quote! {
            impl rt::FromValue for #handle {
                #[inline]
                fn from_value(value: &Value) -> Option<Self> { Self::get(#key) }
            }
        }
    }

    /// What makes a table's rows objects.
    fn scope(&self, id: TableId) -> Option<TokenStream> {
        let handle = &self.idents.tables[id].handle;
        let name = &self.schema.tables[id].name;
        self.schema.scopes.contains(&id).then(|| {
            quote! {
                            impl rt::objects::Scope for #handle {
                                const NAME: &str = #name;

                                #[inline]
                                fn get(key: &str) -> Option<Self> { #handle::get(key) }
            #[inline(always)]
            fn __row(self) -> u32 { self.row }
            #[inline(always)]
            fn __from_row(row: u32) -> Self { Self { row } }
                            }
                        }
        })
    }

    fn constants(&self, id: TableId) -> TokenStream {
        let constants = constants(&self.schema.tables[id]).map(|(row, key, name)| {
            let doc = format!(" {}", prose(key));
            let row = Literal::usize_unsuffixed(row);
            quote!(#[doc = #doc] pub const #name: Self = Self { row: #row };)
        });
        constants.collect()
    }

    fn get(&self, id: TableId) -> Option<TokenStream> {
        let table = &self.schema.tables[id];
        let idents = &self.idents.tables[id];
        let names: Vec<_> = table.key.iter().map(|&column| &idents.columns[column]).collect();
        let types = table.key_columns().map(|column| self.public_type(column.format, &quote!(&str)));
        let keys: Vec<Expression> = names
            .iter()
            .zip(table.key_columns())
            .map(|(name, column)| value::from_public_type(quote!(#name), column.format, TextForm::Borrowed))
            .collect();
        (!keys.is_empty()).then(|| {
            let search =
                if self.is_live { self.live_search(id) } else { self.search(id, Search::Exact, &keys).operand() };
            quote! {
                /// The row with this key, ignoring case.
                #[inline]
                pub fn get(#(#names: #types),*) -> Option<Self> {
                    #search.map(|row| Self { row: row as u32 })
                }
            }
        })
    }

    fn getter(&self, table: TableId, id: ColumnId) -> TokenStream {
        let column = &self.schema.tables[table].columns[id];
        let name = &self.idents.tables[table].columns[id];
        let row = Expression::widened(quote!(self.row), Type::Row(table));
        let ty = self.public_type(column.format, &quote!(&'static str));
        let value = self.to_public_type(self.cell(table, id, &row), column.format);
        let (ty, value) = match self.idents.lists.as_ref().filter(|_| column.list_names.is_some()) {
            // The checker has found every name.
            Some(ident::ListIdents { handle, .. }) => (
                quote!(#handle),
                Expression::atom(quote!(#handle::get(#value).unwrap_or(#handle { index: 0 })), value.ty),
            ),
            None => (ty, value),
        };
        let doc = self.member_doc(
            &format!("The column {}.", prose(&column.name)),
            None,
            column.span,
            self.schema.tables[table].span,
        );
        let has_blanks = column.summary().has_blanks;
        let value = match has_blanks {
            _ if self.is_live => self.live_cell(table, id),
            true => self.if_filled(table, id, &row, &value).borrowed(),
            false => quote!(#value),
        };
        let ty = if has_blanks { quote!(Option<#ty>) } else { ty };
        quote!(#doc #[inline] pub fn #name(self) -> #ty { #value })
    }
}
