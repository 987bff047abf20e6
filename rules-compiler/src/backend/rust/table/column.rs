//! A column's data, and the expressions that read a cell.

use crate::backend::rust::value::{Code, TextForm, register_type};
use crate::backend::rust::{Emitter, blob};
use crate::base::id::{ColumnId, TableId};
use crate::lang::operation::{Constants, Op};
use crate::lang::table::Column;
use crate::lang::{Datum, Format, Type};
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

/// The statics that hold a column's cells under the name `data`, and an expression for the cell in `row`.
pub(super) fn cells(column: &Column, data: &str) -> (TokenStream, TokenStream) {
    let cells = column.cells.iter();
    let row = quote!(row);
    let floats = |suffix: &str, part: fn(&Datum) -> Option<f64>| {
        blob::floats(
            &format!("{data}{suffix}"),
            &cells.clone().map(|cell| cell.as_ref().and_then(part).unwrap_or(0.0)).collect::<Vec<_>>(),
            &row,
        )
    };
    let ty = stored_type(column);
    match ty {
        Type::Number => floats("", Datum::as_number),
        Type::Text | Type::Name => blob::texts(data, cells.clone().map(text), &row),
        Type::Boolean => blob::bits(data, &cells.clone().map(|cell| integer(cell) != 0).collect::<Vec<_>>(), &row),
        Type::Pair => {
            let (xs, x) = floats("_X", |cell| if let Datum::Pair(pair) = cell { Some(pair.x) } else { None });
            let (ys, y) = floats("_Y", |cell| if let Datum::Pair(pair) = cell { Some(pair.y) } else { None });
            (quote!(#xs #ys), quote!(rt::Pair { x: #x, y: #y }))
        }
        Type::Whole | Type::Word | Type::Dice | Type::Row(_) => {
            let (statics, read) = blob::integers(data, &cells.clone().map(integer).collect::<Vec<_>>(), &row);
            match ty {
                Type::Dice => (statics, quote!(rt::dice::unpack(#read))),
                Type::Row(_) => (statics, quote!(#read as usize)),
                _ => (statics, read),
            }
        }
    }
}

pub(super) fn static_name(column: ColumnId) -> String {
    format!("COLUMN_{}", column.index())
}

fn cell_type(column: &Column) -> TokenStream {
    if column.format == Format::Text { quote!(&'static str) } else { register_type(stored_type(column)) }
}

impl Emitter<'_> {
    /// The lists of constants that are not columns of a table.
    pub(in crate::backend::rust) fn constants_module(&self) -> TokenStream {
        let used = self.bodies().flat_map(Body::instructions).filter_map(|instruction| match instruction {
            Instruction::Apply(Op::Element(list), _) => Some(list),
            _ => None,
        });
        let locals = self.code.sheets.iter().flat_map(|sheet| sheet.locals.iter().flatten());
        let lists: BTreeMap<usize, &Column> = used.chain(locals).map(|list| (list.number, &list.values)).collect();
        let readers = lists.iter().map(|(number, values)| {
            let name = format_ident!("list{number}");
            let ty = cell_type(values);
            let (statics, read) = cells(values, &format!("LIST_{number}"));
            quote!(#statics #[inline(always)] pub(super) fn #name(row: usize) -> #ty { #read })
        });
        quote!(mod constants { use super::rt; #(#readers)* })
    }

    pub(in crate::backend::rust) fn element(list: &Constants, position: &Code) -> Code {
        let name = format_ident!("list{}", list.number);
        let position = if matches!(position.ty, Type::Row(_) | Type::Name) {
            quote!(#position)
        } else {
            position.cast(&quote!(usize))
        };
        Code::atom(quote!(constants::#name(#position)), stored_type(&list.values)).with_text(TextForm::Static)
    }

    /// The statics of a column, and the functions that read them. A blank cell reads as zero.
    pub(super) fn column(&self, table: TableId, id: ColumnId, as_names: bool) -> TokenStream {
        let column = &self.schema.tables[table].columns[id];
        let name = &self.idents.tables[table].columns[id];
        let cells = column.cells.iter();
        let row = quote!(row);
        let data = static_name(id);
        let reader = |prefix: &str, ty: TokenStream, (statics, read): (TokenStream, TokenStream)| {
            let name = name.prefixed(prefix);
            quote!(#statics #[inline(always)] pub(super) fn #name(row: usize) -> #ty { #read })
        };
        let cell = reader("cell_", cell_type(column), self::cells(column, &data));
        let filled = column.summary().has_blanks.then(|| {
            reader(
                "filled_",
                quote!(bool),
                blob::bits(&format!("{data}_FILLED"), &cells.clone().map(Option::is_some).collect::<Vec<_>>(), &row),
            )
        });
        let names = as_names.then(|| {
            let index = |cell: &Option<Datum>| self.code.names.index_of(cell.as_ref()?.as_text()?);
            let indices: Vec<i64> = cells.clone().map(|cell| index(cell).unwrap_or(0) as i64).collect();
            let (statics, read) = blob::integers(&format!("{data}_NAMES"), &indices, &row);
            reader("name_", quote!(usize), (statics, quote!(#read as usize)))
        });
        quote!(#cell #filled #names)
    }

    fn read_column(&self, prefix: &str, table: TableId, column: ColumnId, row: &Code) -> TokenStream {
        let module = self.table_module(table);
        let function = self.idents.tables[table].columns[column].prefixed(prefix);
        quote!(#module::#function(#row))
    }

    pub(in crate::backend::rust) fn cell(&self, table: TableId, column: ColumnId, row: &Code) -> Code {
        let ty = stored_type(&self.schema.tables[table].columns[column]);
        Code::atom(self.read_column("cell_", table, column, row), ty).with_text(TextForm::Static)
    }

    pub(in crate::backend::rust) fn name_cell(&self, table: TableId, column: ColumnId, row: &Code) -> Code {
        Code::atom(self.read_column("name_", table, column, row), Type::Name)
    }

    /// `Some(value)` unless the cell is blank.
    pub(super) fn if_filled(&self, table: TableId, column: ColumnId, row: &Code, value: &Code) -> TokenStream {
        let is_filled = self.read_column("filled_", table, column, row);
        quote!(if #is_filled { rt::Some(#value) } else { rt::None })
    }

    /// An `Option` of the cell as `ty`.
    pub(in crate::backend::rust) fn optional_cell(
        &self,
        table: TableId,
        column: ColumnId,
        row: &Code,
        ty: Type,
    ) -> Code {
        let cell = if ty == Type::Name {
            self.name_cell(table, column, row)
        } else {
            self.cell(table, column, row).into_type(ty)
        };
        Code::compound(self.if_filled(table, column, row, &cell), ty).with_text(TextForm::Static)
    }
}
