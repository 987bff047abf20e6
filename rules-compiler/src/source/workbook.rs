//! The bytes of a workbook → the text of its tabs.

use super::size::{Size, TooLarge};
use super::tab::{Address, Flaw, Tab};
use super::unpacked;
use crate::limits;
use calamine::{Data, DataRef, ExcelDateTime, Ods, Reader, SheetType, Sheets, Xls, Xlsx};
use std::error::Error;
use std::fmt::Write;
use std::io::Cursor;
use std::sync::Arc;

pub(super) type Opened<T> = Result<T, Box<dyn Error>>;

/// Each tab with its text. A tab of notes is not read, so it has none.
pub(super) fn tabs(extension: &str, bytes: &[u8], size: &mut Size) -> Opened<Vec<(Tab, Option<String>)>> {
    let mut workbook = match extension.to_ascii_lowercase().as_str() {
        "xls" => Sheets::Xls(Xls::new(Cursor::new(bytes))?),
        "ods" => {
            unpacked::check_archive(bytes)?;
            unpacked::check_repeats(bytes)?;
            Sheets::Ods(Ods::new(Cursor::new(bytes))?)
        }
        _ => {
            unpacked::check_archive(bytes)?;
            Sheets::Xlsx(Xlsx::new(Cursor::new(bytes))?)
        }
    };
    let defined_names: Arc<[_]> = workbook.defined_names().into();
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let read = |name: String| {
        let tab = Tab { name, formulas: Vec::new(), flaws: Vec::new(), defined_names: defined_names.clone() };
        if tab.name.trim_start().starts_with('#') {
            return Ok((tab, None));
        }
        let mut writer = Writer { tab, text: String::new(), at: Address::default(), last: None };
        writer.read(&mut workbook).map_err(|cause| -> Box<dyn Error> {
            let placed = format!("in the tab `{}`, {cause}", writer.tab.name);
            if cause.is::<TooLarge>() { TooLarge(placed).into() } else { placed.into() }
        })?;
        size.add_bytes(writer.text.len())?;
        Ok((writer.tab, Some(writer.text)))
    };
    names.into_iter().map(read).collect()
}

struct Writer {
    tab: Tab,
    text: String,
    /// The cell that the text ends in.
    at: Address,
    last: Option<Address>,
}

impl Writer {
    fn read(&mut self, workbook: &mut Sheets<Cursor<&[u8]>>) -> Opened<()> {
        // Only this kind can be streamed, which gives values and formulas in one pass.
        if let Sheets::Xlsx(workbook) = workbook {
            let mut cells = workbook.worksheet_cells_reader(&self.tab.name)?;
            while let Some(cell) = cells.next_cell_with_formula()? {
                let address = Address { row: cell.pos.0 as usize, column: cell.pos.1 as usize };
                self.cell(address, &cell.value, cell.formula.as_deref())?;
            }
            return Ok(());
        }
        let (values, formulas) =
            (workbook.worksheet_range(&self.tab.name)?, workbook.worksheet_formula(&self.tab.name)?);
        let has_value = |at: Address| {
            values.get_value((at.row as u32, at.column as u32)).is_some_and(|value| *value != Data::Empty)
        };
        let is_calculated = addressed(&formulas).any(|(address, _)| has_value(address));
        // In `.ods`, a result of empty text is stored as no result at all.
        let missing = |formula: &str| {
            if is_calculated || formula.contains("\"\"") { DataRef::SharedString("") } else { DataRef::Empty }
        };
        let mut formulas = addressed(&formulas).peekable();
        for (address, value) in addressed(&values) {
            while let Some((earlier, formula)) = formulas.next_if(|(next, _)| *next < address) {
                self.cell(earlier, &missing(formula), Some(formula))?;
            }
            let formula = formulas.next_if(|(next, _)| *next == address).map(|(_, formula)| formula.as_str());
            self.cell(address, &borrowed(value), formula)?;
        }
        formulas.try_for_each(|(address, formula)| self.cell(address, &missing(formula), Some(formula)))
    }

    fn cell(&mut self, address: Address, value: &DataRef<'_>, formula: Option<&str>) -> Opened<()> {
        if matches!((value, formula), (DataRef::Empty, None)) {
            return Ok(());
        }
        self.advance(address)?;
        let start = self.text.len() as u32;
        match value {
            DataRef::Int(number) => write!(self.text, "{number}")?,
            DataRef::Float(number) if *number as i32 as f64 == *number => write!(self.text, "{}", *number as i32)?,
            DataRef::Float(number) => write!(self.text, "{number}")?,
            DataRef::Bool(boolean) => self.text.push_str(if *boolean { "TRUE" } else { "FALSE" }),
            DataRef::SharedString(text) => self.push(text),
            DataRef::String(text) => self.push(text),
            DataRef::DateTime(moment) => self.push(&iso(moment)),
            DataRef::DateTimeIso(moment) => self.push(moment.trim_end_matches("T00:00:00")),
            DataRef::DurationIso(span) => self.push(&iso_seconds(span).map_or_else(|| span.clone(), clock)),
            DataRef::Error(error) => {
                self.tab.flaws.push((start, Flaw::Error));
                self.push(
                    Some(error.to_string()).filter(|error| !error.trim().is_empty()).as_deref().unwrap_or("#N/A"),
                );
            }
            DataRef::Empty => {
                self.tab.flaws.push((start, Flaw::Uncalculated));
                self.text.push('?');
            }
        }
        if let Some(formula) = formula {
            self.text.push(Tab::FORMULA_START.into());
            let start = self.text.len();
            self.text.push('=');
            let formula = formula.strip_prefix("of:").unwrap_or(formula);
            self.push(formula.strip_prefix('=').unwrap_or(formula));
            self.tab.formulas.push((address, start..self.text.len()));
        }
        Ok(())
    }

    fn advance(&mut self, to: Address) -> Opened<()> {
        if to.column >= limits::COLUMNS || to.row >= limits::ROWS {
            let limit = format!("{} columns or {} rows", limits::COLUMNS, limits::ROWS);
            return Err(TooLarge(format!("the cell {to} is past {limit}")).into());
        } else if self.text.len() > limits::FILE_BYTES {
            return Err(TooLarge(format!("the cells hold more than {} MiB", limits::FILE_BYTES >> 20)).into());
        } else if self.last.replace(to).is_some_and(|last| last >= to) {
            return Err(format!("the cell {to} is stored out of order").into());
        }
        while self.at.row < to.row {
            self.text.push(Tab::ROW_END as char);
            self.at = Address { row: self.at.row + 1, column: 0 };
        }
        while self.at.column < to.column {
            self.text.push(Tab::CELL_END as char);
            self.at.column += 1;
        }
        Ok(())
    }

    fn push(&mut self, text: &str) {
        if !text.bytes().any(|byte| byte < b' ') {
            return self.text.push_str(text);
        }
        let separators = [Tab::FORMULA_START, Tab::ROW_END, Tab::CELL_END].map(char::from);
        self.text.push_str(&super::with_newlines(text.replace(separators, " ")));
    }
}

fn addressed<T: calamine::CellType>(range: &calamine::Range<T>) -> impl Iterator<Item = (Address, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    let address = move |row, column| Address { row: top as usize + row, column: left as usize + column };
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
        Data::DurationIso(span) => DataRef::DurationIso(span.clone()),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// `2020-10-31`, `2020-10-31T23:59:59`, or `23:59:59` for a time with no day.
fn iso(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock(moment.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let seconds = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + f64::from(second) + f64::from(milli) / 1000.0;
    let time = if seconds > 0.0 { format!("T{}", clock(seconds)) } else { String::new() };
    format!("{year:04}-{month:02}-{day:02}{time}")
}

fn clock(seconds: f64) -> String {
    let (sign, millis) = (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1000.0).round() as u64);
    let fraction = format!(".{:03}", millis % 1000);
    let (whole, fraction) = (millis / 1000, fraction.trim_end_matches(['0', '.']));
    format!("{sign}{:02}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60)
}

/// The seconds in `PT01H30M00S`, which is how `.ods` stores a time.
fn iso_seconds(span: &str) -> Option<f64> {
    let (sign, span) = span.strip_prefix('-').map_or((1.0, span), |size| (-1.0, size));
    let (hours, rest) = span.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let parts = [hours, minutes, seconds].into_iter();
    Some(sign * parts.map(str::parse::<f64>).try_fold(0.0, |sum, part| Some(sum * 60.0 + part.ok()?))?)
}
