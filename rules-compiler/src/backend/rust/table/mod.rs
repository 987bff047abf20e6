//! A table: its handle type, and a private module that reads its data by row number.

mod column;
mod grid;
mod handle;
mod index;
mod list;
mod row;
mod scan;
mod scope;

use super::expression::{Expression, TextForm};
use super::{Emitter, ident, prose};
use crate::backend::rust::fmt;
use crate::base::id::{ColumnId, TableId, with_ids};
use crate::lang::operation::Op;
use crate::lang::table::{Field, Kind, Search, Table};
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
    let column = table
        .single_key()
        .filter(|column| column.format == Format::Text && table.len() <= MOST_CONSTANTS && table.kind == Kind::Plain);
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
    /// The tables whose rows the game can give by their keys, as inputs, parameters or the arguments of lists.
    given: BTreeSet<TableId>,
    /// The tables whose rows are members of lists.
    listed: BTreeSet<TableId>,
}

impl Uses {
    pub(super) fn of<'b>(bodies: impl Iterator<Item = &'b Body>, schema: &Schema) -> Self {
        let mut uses = Self::default();
        let inputs = schema.sheets.iter().flat_map(|sheet| sheet.inputs()).map(|(_, input)| input.format);
        let parameters = schema.scopes.iter().flat_map(|kind| &kind.parameters).map(|parameter| parameter.format);
        for mut format in inputs.chain(parameters).chain(schema.lists.slots.iter().map(|&(_, format)| format)) {
            while let Format::Row(table) = format {
                uses.given.insert(table);
                format = schema.tables[table].single_key().map_or(Format::Text, |key| key.format);
            }
        }
        for list in schema.tables.all.iter().flat_map(|table| &table.lists) {
            if let Format::Row(table) = list.members.format {
                uses.listed.insert(table);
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
        let declaration = self.handle_type(id);
        let constants = self.constants(id);
        let finders = (table.kind != Kind::Record).then(|| self.finders(id));
        let getters = table.fields.iter().map(|&field| match field {
            Field::Column(column) => {
                [self.getter(id, column), self.translated(id, column).unwrap_or_default()].into_iter().collect()
            }
            Field::List(list) => self.list_getter(id, list),
        });
        let shown = self.shown(id);
        let scope = self.scope(id);
        let row = (table.kind != Kind::Record).then(|| self.row(id));
        let from_value = (uses.given.contains(&id) && table.kind != Kind::Record).then(|| self.found_by_value(id));
        let numbered = uses.listed.contains(&id).then(|| self.numbered(id));
        let data = (!self.is_live).then(|| {
            let columns =
                with_ids(&table.columns).map(|(column, _)| self.column(id, column, uses.names.contains(&(id, column))));
            let lists = (0..table.lists.len()).map(|list| self.list_data(id, list));
            let indices = self.indices(id, uses);
            let grids = self.grids(id, uses);
            quote!(mod #module { use super::{rt, rt::prelude::*}; #(#columns)* #(#lists)* #indices #grids })
        });
        quote! {
            #declaration

            impl #handle {
                #constants
                #finders
                #(#getters)*
            }

            #shown
            #row
            #scope
            #from_value
            #numbered
            #data
        }
    }

    /// `get` and `iter`.
    fn finders(&self, id: TableId) -> TokenStream {
        let get = self.get(id);
        let index = id.index();
        let rows = Literal::usize_unsuffixed(self.schema.tables[id].len());
        let handle = self.handle_of(id, &quote!(Self), &quote!(row));
        let iter = if self.is_live {
            quote!(LIVE.rows(#index, |row| #handle))
        } else {
            quote!(rt::table::rows(#rows, |row| #handle))
        };
        quote! {
            #get

            /// Every row, as they were written.
            #[inline]
            pub fn iter() -> rt::Rows<Self> {
                #iter
            }
        }
    }

    /// `Debug` and `Display`.
    fn shown(&self, id: TableId) -> TokenStream {
        let table = &self.schema.tables[id];
        let idents = &self.idents.tables[id];
        let handle = &idents.handle;
        let name = handle.as_str();
        if table.kind == Kind::Record {
            let spelling = self.cell_value(id, table.key[0]);
            let debug = fmt::debug(handle, &quote!(f.write_str(#name)?; Display::fmt(self, f)));
            return [debug, fmt::display(handle, &quote!({ let spelling: &str = #spelling; spelling }))]
                .into_iter()
                .collect();
        }
        let keys = table.key.iter().map(|&column| &idents.columns[column]);
        let fields =
            if table.key.is_empty() { quote!(.field(&self.row)) } else { quote!(#(.field(&#handle::#keys(*self)))*) };
        let debug =
            (table.kind == Kind::Plain).then(|| fmt::debug(handle, &quote!(f.debug_tuple(#name) #fields .finish())));
        let display = table.single_key().map(|_| {
            let key = &idents.columns[table.key[0]];
            fmt::display(handle, &quote!(#handle::#key(*self)))
        });
        quote!(#debug #display)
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

    fn constants(&self, id: TableId) -> TokenStream {
        let constants = constants(&self.schema.tables[id]).map(|(row, key, name)| {
            let place = (!self.is_file).then(|| self.sources.place(self.schema.tables[id].row_spans[row]));
            let doc = place
                .map_or_else(|| format!(" {}", prose(key)), |place| format!(" {} ({})", prose(key), prose(&place)));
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
            .map(|(name, column)| self.from_public_type(quote!(#name), column.format, TextForm::Borrowed))
            .collect();
        (!keys.is_empty()).then(|| {
            let search =
                if self.is_live { self.live_search(id) } else { self.search(id, Search::Exact, &keys).operand() };
            let handle = self.handle_of(id, &quote!(Self), &quote!(row as u32));
            quote! {
                /// The row with this key, ignoring case.
                #[inline]
                pub fn get(#(#names: #types),*) -> Option<Self> {
                    #search.map(|row| #handle)
                }
            }
        })
    }

    fn getter(&self, table: TableId, id: ColumnId) -> TokenStream {
        let column = &self.schema.tables[table].columns[id];
        let name = &self.idents.tables[table].columns[id];
        let summary = format!("The column {}.", prose(&column.name));
        let doc = self.member_doc(&summary, column.description.as_deref(), column.span, self.schema.tables[table].span);
        let ty = match self.idents.lists.as_ref().filter(|_| column.list_names.is_some()) {
            Some(ident::ListIdents { handle, .. }) => quote!(#handle),
            None => self.public_type(column.format, &quote!(&'static str)),
        };
        let ty = if column.summary().has_blanks { quote!(Option<#ty>) } else { ty };
        let value = self.cell_value(table, id);
        quote!(#doc #[inline] pub fn #name(self) -> #ty { #value })
    }

    /// The cell of the row `self`, as the game sees it.
    fn cell_value(&self, table: TableId, id: ColumnId) -> TokenStream {
        if self.is_live {
            return self.live_cell(table, id);
        }
        let column = &self.schema.tables[table].columns[id];
        let row = Expression::widened(self.row_number(table, &quote!(self)), Type::Row(table));
        let mut value = self.to_public_type(self.cell(table, id, &row), column.format);
        if let Some(ident::ListIdents { handle, .. }) =
            self.idents.lists.as_ref().filter(|_| column.list_names.is_some())
        {
            // The checker has found every name.
            value = Expression::atom(quote!(#handle::get(#value).unwrap_or(#handle { index: 0 })), value.ty);
        }
        if column.summary().has_blanks { self.if_filled(table, id, &row, &value).borrowed() } else { quote!(#value) }
    }

    /// The getter like `name_in`, if the column is translated.
    fn translated(&self, table: TableId, id: ColumnId) -> Option<TokenStream> {
        let idents = &self.idents.tables[table];
        let columns = &self.schema.tables[table].columns;
        let name = idents.translated[id].as_ref()?;
        let languages = self.schema.tables.languages?;
        let ty = &self.idents.tables[languages].handle;
        let language = self.row_number(languages, &quote!(language));
        let translation = if self.is_live {
            let row = self.row_number(table, &quote!(self));
            let [table, id] = [table.index(), id.index()];
            quote!(LIVE.translation(#table, #id, #row, #language))
        } else {
            let arms = columns[id].translations.iter().map(|&(language, column)| {
                let language = Literal::usize_unsuffixed(language);
                let getter = &idents.columns[column];
                let text = if columns[column].summary().has_blanks {
                    quote!(self.#getter())
                } else {
                    quote!(Some(self.#getter()))
                };
                quote!(#language => #text,)
            });
            quote!(match #language { #(#arms)* _ => None })
        };
        let original = &idents.columns[id];
        let (result, or) = match columns[id].summary().has_blanks {
            true => (quote!(Option<&'static str>), quote!(or_else)),
            false => (quote!(&'static str), quote!(unwrap_or_else)),
        };
        let doc = format!(" {} in `language`, or else as it was written.", prose(&columns[id].name));
        Some(quote! {
            #[doc = #doc]
            #[inline]
            pub fn #name(self, language: #ty) -> #result {
                let translation = #translation;
                translation.#or(|| self.#original())
            }
        })
    }
}
