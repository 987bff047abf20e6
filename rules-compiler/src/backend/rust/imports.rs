//! What an inner module takes from the outer one. A glob would cost rustc each name for each module.

use super::Emitter;
use crate::base::id::TableId;
use crate::lang::operation::{Cells, Op};
use crate::lang::{Format, Type};
use crate::program::Body;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeSet;

impl Emitter<'_> {
    /// For a module that holds `bodies`, and shows values of `formats`.
    pub(super) fn imports<'b>(
        &self,
        bodies: impl Iterator<Item = &'b Body>,
        formats: impl Iterator<Item = Format>,
    ) -> TokenStream {
        let mut tables = BTreeSet::new();
        formats.for_each(|format| self.add_table_of(format, &mut tables));
        for (instruction, ty) in bodies.flat_map(Body::typed_instructions) {
            for cells in instruction.op().into_iter().flat_map(Op::scanned) {
                if let &Cells::Column(table, _) = cells {
                    self.add_table_of(Format::Row(table), &mut tables);
                }
                self.add_table_of(cells.column(&self.schema.tables).format, &mut tables);
            }
            if let Type::Row(table) = ty {
                self.add_table_of(Format::Row(table), &mut tables);
            }
        }
        let tables = tables.into_iter().map(|table| &self.idents.tables[table].module);
        let constants = self.has_constants.then(|| quote!(constants,));
        quote!(use super::{rt, rt::prelude::*, #constants #(#tables),*};)
    }

    /// A row is shown by its key, which may be a row of another table.
    fn add_table_of(&self, format: Format, tables: &mut BTreeSet<TableId>) {
        if let Format::Row(table) = format
            && tables.insert(table)
        {
            self.schema.tables[table].key_columns().for_each(|key| self.add_table_of(key.format, tables));
        }
    }
}
