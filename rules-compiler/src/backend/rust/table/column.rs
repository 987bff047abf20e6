//! A column's data, and the expressions that read a cell.

use crate::backend::rust::Emitter;
use crate::backend::rust::blob::{self, Blob};
use crate::backend::rust::expression::{Expression, TextForm};
use crate::backend::rust::ident::Name;
use crate::base::id::{ColumnId, TableId};
use crate::lang::operation::{Cells, Constants, Op};
use crate::lang::table::Column;
use crate::lang::{Datum, Type};
use crate::program::{Body, Instruction};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rules_runtime::dice;
use std::collections::BTreeMap;

/// The type that a column is stored as.
pub(super) fn stored_type(column: &Column) -> Type {
    if column.summary().is_whole { Type::Whole } else { Type::of(column.format) }
}

/// A cell that is stored as an integer.
#[inline]
pub(super) fn integer(cell: &Option<Datum>) -> i64 {
    match *cell {
        Some(Datum::Number(whole)) => whole as i64,
        Some(Datum::Boolean(boolean)) => boolean.into(),
        Some(Datum::Dice(roll)) => dice::pack(roll),
        Some(Datum::Row(row)) => row as i64,
        _ => 0,
    }
}

pub(super) fn text(cell: &Option<Datum>) -> &str {
    if let Some(Datum::Text(text)) = cell { text } else { "" }
}

/// A blank cell reads as zero.
pub(super) fn cells(column: &Column) -> Blob {
    let cells = column.cells.iter();
    let integers = || cells.clone().map(integer).collect::<Vec<_>>();
    match stored_type(column) {
        Type::Number => {
            blob::floats(&cells.map(|cell| cell.as_ref().and_then(Datum::as_number).unwrap_or(0.0)).collect::<Vec<_>>())
        }
        Type::Text | Type::Name => blob::texts(cells.map(text)),
        Type::Boolean => blob::bits(&cells.map(|cell| integer(cell) != 0).collect::<Vec<_>>()),
        Type::Pair => {
            let numbers =
                |cell: &Option<Datum>| if let Some(Datum::Pair(pair)) = cell { [pair.x, pair.y] } else { [0.0; 2] };
            blob::pairs(&cells.map(numbers).collect::<Vec<_>>())
        }
        Type::Whole | Type::RandomBits => blob::integers(&integers()),
        Type::Dice => blob::integers(&integers()).wrapped(&quote!(Rolls)),
        Type::Row(_) => blob::indices(&integers()),
    }
}

/// Whether each cell has a value, unless all do.
fn filled(column: &Column) -> Option<Blob> {
    column.summary().has_blanks.then(|| blob::bits(&column.cells.iter().map(Option::is_some).collect::<Vec<_>>()))
}

/// The statics that a column can have.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Cells,
    /// Whether each cell has a value.
    Filled,
    /// The position of each cell's text among those known at build time.
    Names,
}

impl Emitter<'_> {
    /// The lists of constants that are not columns of a table.
    fn constant_lists(&self) -> BTreeMap<usize, &Column> {
        let used = self.bodies().flat_map(Body::instructions).filter_map(Instruction::op).flat_map(|op| {
            let scanned = op
                .scanned()
                .into_iter()
                .filter_map(|cells| if let Cells::Constants(list) = cells { Some(list) } else { None });
            scanned.chain(if let Op::Element(list) = op { Some(list) } else { None })
        });
        let locals = self.code.sheets.iter().flat_map(|sheet| sheet.locals.iter().flatten());
        used.chain(locals).map(|list| (list.number, &list.values)).collect()
    }

    pub(in crate::backend::rust) fn needs_constants(&self) -> bool {
        !self.code.names.is_empty() || !self.constant_lists().is_empty()
    }

    /// Those lists, and the texts that the IR holds as indices.
    pub(in crate::backend::rust) fn constants_module(&self) -> TokenStream {
        let names = &self.code.names;
        let texts =
            (!names.is_empty()).then(|| blob::texts(names.iter().map(|name| name.as_str())).named(&quote!(TEXTS)));
        let lists = self.constant_lists().into_iter().flat_map(|(number, values)| {
            let filled = filled(values).map(|flags| flags.named(&format_ident!("LIST_{number}_FILLED")));
            [cells(values).named(&format_ident!("LIST_{number}"))].into_iter().chain(filled)
        });
        quote!(mod constants { use super::rt::prelude::*; #texts #(#lists)* })
    }

    pub(in crate::backend::rust) fn element(list: &Constants, position: &Expression) -> Expression {
        let name = format_ident!("LIST_{}", list.number);
        let position = if matches!(position.ty, Type::Row(_) | Type::Name) {
            position.argument()
        } else {
            position.cast(&quote!(usize))
        };
        Expression::atom(quote!(constants::#name.at(#position)), stored_type(&list.values)).with_text(TextForm::Static)
    }

    pub(super) fn static_name(&self, table: TableId, column: ColumnId, part: Part) -> Name {
        let suffix = match part {
            Part::Cells => "",
            Part::Filled => "_FILLED",
            Part::Names => "_NAMES",
        };
        self.idents.tables[table].columns[column].numbered_constant(column.index(), suffix)
    }

    /// The statics of a column.
    pub(super) fn column(&self, table: TableId, id: ColumnId, as_names: bool) -> TokenStream {
        let column = &self.schema.tables[table].columns[id];
        let named = |blob: Blob, part| blob.named(&self.static_name(table, id, part));
        let values = named(cells(column), Part::Cells);
        let filled = filled(column).map(|flags| named(flags, Part::Filled));
        let names = as_names.then(|| {
            let index = |cell: &Option<Datum>| self.code.names.index_of(cell.as_ref()?.as_text()?);
            let indices: Vec<i64> = column.cells.iter().map(|cell| index(cell).unwrap_or(0) as i64).collect();
            named(blob::indices(&indices), Part::Names)
        });
        quote!(#values #filled #names)
    }

    fn read_column(&self, table: TableId, column: ColumnId, part: Part, row: &Expression) -> TokenStream {
        let module = &self.idents.tables[table].module;
        let data = self.static_name(table, column, part);
        let row = row.argument();
        quote!(#module::#data.at(#row))
    }

    pub(in crate::backend::rust) fn cell(&self, table: TableId, column: ColumnId, row: &Expression) -> Expression {
        let ty = stored_type(&self.schema.tables[table].columns[column]);
        Expression::atom(self.read_column(table, column, Part::Cells, row), ty).with_text(TextForm::Static)
    }

    /// The cell as `ty`.
    pub(in crate::backend::rust) fn cell_as(
        &self,
        table: TableId,
        column: ColumnId,
        row: &Expression,
        ty: Type,
    ) -> Expression {
        match ty {
            Type::Name => Expression::atom(self.read_column(table, column, Part::Names, row), ty),
            _ => self.cell(table, column, row).into_type(ty),
        }
    }

    pub(super) fn is_filled(&self, table: TableId, column: ColumnId, row: &Expression) -> TokenStream {
        self.read_column(table, column, Part::Filled, row)
    }

    /// `Some(value)` unless the cell is blank.
    pub(in crate::backend::rust) fn if_filled(
        &self,
        table: TableId,
        column: ColumnId,
        row: &Expression,
        value: &Expression,
    ) -> Expression {
        let is_filled = self.is_filled(table, column, row);
        Expression::atom(quote!(#is_filled.then(|| #value)), value.ty).with_text(TextForm::Static)
    }
}
