//! `.xls` and `.xlsb`, whose reader gives values and formulas apart, and no number formats.

use super::writer::{Stored, Writer};
use super::{Opened, Workbook, worksheets};
use crate::source::tab::{Address, DefinedName};
use calamine::{CellType, Data, DataRef, Dimensions, Range, Reader, Xls, Xlsb};
use std::error::Error;
use std::io::Cursor;

pub(super) trait Binary<'b>: Reader<Cursor<&'b [u8]>, Error: Error + 'static> {
    fn merges(&mut self, tab: &str) -> Opened<Vec<Dimensions>>;
}

impl<'b> Binary<'b> for Xls<Cursor<&'b [u8]>> {
    fn merges(&mut self, tab: &str) -> Opened<Vec<Dimensions>> {
        Ok(self.merge_cells_by_sheet_name(tab)?)
    }
}

impl<'b> Binary<'b> for Xlsb<Cursor<&'b [u8]>> {
    fn merges(&mut self, tab: &str) -> Opened<Vec<Dimensions>> {
        Ok(self.merge_cells_by_sheet_name(tab)?)
    }
}

pub(super) fn read<'b>(mut reader: impl Binary<'b>, workbook: &mut Workbook<'_>) -> Opened<Vec<DefinedName>> {
    for name in worksheets(&reader) {
        workbook.add(name.clone(), |writer| {
            writer.tab.hides_percentages = true;
            writer.add_merges(reader.merges(&name)?);
            write_cells(&reader.worksheet_range(&name)?, &reader.worksheet_formula(&name)?, writer)
        })?;
    }
    let names = reader.defined_names().iter().cloned();
    Ok(names.map(|(name, meaning)| DefinedName { name, meaning, tab: None }).collect())
}

fn write_cells(values: &Range<Data>, formulas: &Range<String>, writer: &mut Writer) -> Opened<()> {
    // A formula with no value beside it gave empty text.
    let empty_text = Stored::Text("".into());
    let mut formulas = addressed(formulas).peekable();
    for (address, value) in addressed(values) {
        while let Some((earlier, formula)) = formulas.next_if(|(next, _)| *next < address) {
            writer.cell(earlier, &empty_text, Some(formula))?;
        }
        let formula = formulas.next_if(|(next, _)| *next == address).map(|(_, formula)| formula.as_str());
        writer.cell(address, &borrowed(value).into(), formula)?;
    }
    formulas.try_for_each(|(address, formula)| writer.cell(address, &empty_text, Some(formula)))
}

fn addressed<T: CellType>(range: &Range<T>) -> impl Iterator<Item = (Address, &T)> {
    let corner = Address::from(range.start().unwrap_or_default());
    let address = move |row, column| Address { row: corner.row + row, column: corner.column + column };
    range.used_cells().map(move |(row, column, cell)| (address(row, column), cell))
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) => DataRef::SharedString(text),
        Data::Bool(boolean) => DataRef::Bool(*boolean),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::DateTimeIso(moment) => DataRef::DateTimeIso(moment.clone()),
        Data::DurationIso(duration) => DataRef::DurationIso(duration.clone()),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}
