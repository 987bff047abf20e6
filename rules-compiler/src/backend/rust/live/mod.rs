//! What stands behind the public items under `live`: calls to the interpreter, through the static `LIVE`.

mod sheet;

use super::Emitter;
use crate::base::id::{ColumnId, TableId};
use crate::lang::Format;
use crate::program::schema::ParameterKind;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    /// A value of the public API as an `rt::Value`. Text is only borrowed.
    pub(super) fn to_live(&self, value: &TokenStream, format: Format) -> TokenStream {
        match format {
            Format::Text => quote!(Value::Text(<rt::Text as From<&str>>::from(&#value))),
            Format::Row(table) => {
                let row = self.row_number(table, value);
                quote!(Value::Number(#row as f64))
            }
            _ => quote!(<Value as From<_>>::from(#value)),
        }
    }

    /// The inverse of [`Emitter::to_live`].
    #[expect(clippy::wrong_self_convention, reason = "it makes the code of a conversion")]
    pub(super) fn from_live(&self, value: &TokenStream, format: Format) -> TokenStream {
        let Format::Row(table) = format else { return quote!(live::typed(&#value)) };
        let handle = &self.idents.tables[table].handle;
        self.handle_of(table, handle, &quote!(live::typed(&#value)))
    }

    /// The files as they are now, and the controls that reload them.
    pub(super) fn controls(&self) -> TokenStream {
        let crate_path = &self.output.crate_path;
        let record = &self.sources.record;
        let layers = record.layers.iter().map(|(number, path, files)| {
            let files = files.iter().map(|[path, inside]| quote!([#path, #inside]));
            quote!((#number, #path, &[#(#files),*]))
        });
        let (paths, contents): (Vec<_>, Vec<_>) =
            record.contents().map(|(path, bytes)| (path, Literal::byte_string(bytes))).unzip();
        quote! {
            use #crate_path::__live as live;

            static LIVE: live::Live = live::Live::new(&live::Embedded {
                base: ::core::env!("CARGO_MANIFEST_DIR"),
                layers: &[#(#layers),*],
                files: &[#((#paths, #contents)),*],
            });

            /// The controls that reload these rules.
            #[inline]
            pub fn __controls() -> &'static live::Live {
                &LIVE
            }
        }
    }

    /// An `Option` of the row whose key is in the parameters.
    pub(super) fn live_search(&self, id: TableId) -> TokenStream {
        let table = &self.schema.tables[id];
        let index = id.index();
        let key = table.key.iter().map(|&column| {
            let name = &self.idents.tables[id].columns[column];
            self.to_live(&quote!(#name), table.columns[column].format)
        });
        quote!(LIVE.find_row(#index, &[#(#key),*]))
    }

    pub(super) fn live_cell(&self, table: TableId, id: ColumnId) -> TokenStream {
        let column = &self.schema.tables[table].columns[id];
        let row = self.row_number(table, &quote!(self));
        let table = table.index();
        let id = id.index();
        let typed = match self.idents.lists.as_ref().filter(|_| column.list_names.is_some()).map(|lists| &lists.handle)
        {
            Some(list) => quote!(#list { index: LIVE.list_in(&cell) }),
            None => self.from_live(&quote!(cell), column.format),
        };
        let filled = (!column.summary().has_blanks).then(|| quote!(.expect("a reload keeps a full column full")));
        quote!(LIVE.cell(#table, #id, #row).map(|cell| #typed) #filled)
    }

    pub(super) fn live_call(&self, index: usize) -> TokenStream {
        let export = &self.schema.exports[index];
        let arguments =
            export.parameters.iter().zip(&self.idents.functions[index].parameters).map(|(parameter, name)| {
                let ParameterKind::Value(format) = parameter.kind else {
                    return quote!(live::Argument::Sheet(&#name.state));
                };
                let value = self.to_live(&quote!(#name), format);
                quote!(live::Argument::Value(#value))
            });
        let rng = if export.draws > 0 { quote!(Some(&mut &mut *rng)) } else { quote!(None) };
        let typed = self.from_live(&quote!(result), export.result);
        quote!(LIVE.call(#index, #rng, &[#(#arguments),*]).map(|result| #typed))
    }
}
