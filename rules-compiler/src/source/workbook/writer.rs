//! Lays a tab's cells out as text, whichever kind of file they come from.

use super::{Opened, time};
use crate::base::limits;
use crate::source::size::TooLarge;
use crate::source::tab::{Address, Area, Special, Tab};
use calamine::{DataRef, Dimensions};
use std::borrow::Cow;
use std::fmt::Write;

/// What a cell holds.
pub(super) enum Stored<'v> {
    /// In a cell with a formula, that has not been worked out.
    Nothing,
    Number(f64),
    /// A number that is shown with `%`.
    Percentage(f64),
    Boolean(bool),
    Text(Cow<'v, str>),
    Error(String),
}

impl<'v> From<DataRef<'v>> for Stored<'v> {
    fn from(value: DataRef<'v>) -> Self {
        match value {
            DataRef::Empty => Self::Nothing,
            DataRef::Int(number) => Self::Number(number as f64),
            DataRef::Float(number) => Self::Number(number),
            DataRef::Bool(boolean) => Self::Boolean(boolean),
            DataRef::SharedString(text) => Self::Text(text.into()),
            DataRef::String(text) => Self::Text(text.into()),
            DataRef::DateTime(moment) => Self::Text(time::from_excel(&moment).into()),
            DataRef::DateTimeIso(moment) => Self::Text(time::from_iso_date(&moment).into()),
            DataRef::DurationIso(duration) => Self::Text(time::from_iso_duration(&duration).into()),
            DataRef::Error(error) => Self::Error(error.to_string()),
        }
    }
}

impl From<(u32, u32)> for Address {
    fn from((row, column): (u32, u32)) -> Self {
        Self { row: row as usize, column: column as usize }
    }
}

pub(super) struct Writer {
    pub(super) tab: Tab,
    pub(super) text: String,
    /// The cell that the text ends in.
    at: Address,
    last_written: Option<Address>,
    /// How many cells the text has, empty ones included.
    cells: usize,
}

impl Writer {
    pub(super) fn new(name: String) -> Self {
        Self { tab: Tab::new(name), text: String::new(), at: Address::default(), last_written: None, cells: 0 }
    }

    pub(super) fn add_merges(&mut self, merges: Vec<Dimensions>) {
        let area = |merge: Dimensions| Area { first: merge.start.into(), last: merge.end.into() };
        self.tab.merges.extend(merges.into_iter().map(area));
    }

    /// Cells must come row by row, from the left.
    pub(super) fn cell(&mut self, address: Address, value: &Stored<'_>, formula: Option<&str>) -> Opened<()> {
        if matches!((value, formula), (Stored::Nothing, None)) {
            return Ok(());
        }
        self.advance(address)?;
        self.value(value)?;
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

    fn value(&mut self, value: &Stored<'_>) -> Opened<()> {
        match *value {
            // Writing an integer is several times as fast.
            Stored::Number(number) if f64::from(number as i32) == number => write!(self.text, "{}", number as i32)?,
            Stored::Number(number) => write!(self.text, "{number}")?,
            Stored::Percentage(number) => write!(self.text, "{}%", in_hundredths(number))?,
            Stored::Boolean(boolean) => self.text.push_str(if boolean { "TRUE" } else { "FALSE" }),
            Stored::Text(ref text) => {
                if !text.starts_with(char::is_alphabetic) {
                    self.mark(Special::Text);
                }
                self.push(text);
            }
            Stored::Error(ref error) => {
                self.mark(Special::Error);
                self.push(if error.trim().is_empty() { "#N/A" } else { error });
            }
            Stored::Nothing => {
                self.mark(Special::Uncalculated);
                self.text.push('?');
            }
        }
        Ok(())
    }

    fn mark(&mut self, special: Special) {
        self.tab.specials.push((self.text.len() as u32, special));
    }

    fn advance(&mut self, to: Address) -> Opened<()> {
        if to.column >= limits::COLUMNS || to.row >= limits::ROWS {
            let limit = format!("{} columns or {} rows", limits::COLUMNS, limits::ROWS);
            return Err(TooLarge(format!("the cell {to} is past {limit}")).into());
        } else if self.text.len() > limits::FILE_BYTES {
            return Err(TooLarge(format!("the cells hold more than {} MiB", limits::FILE_BYTES >> 20)).into());
        } else if self.cells > limits::CELLS {
            return Err(TooLarge(format!("there are more than {} cells", limits::CELLS)).into());
        } else if self.last_written.replace(to).is_some_and(|last| last >= to) {
            return Err(format!("the cell {to} is stored out of order").into());
        }
        let before = self.text.len();
        while self.at.row < to.row {
            self.text.push(Tab::ROW_END.into());
            self.at = Address { row: self.at.row + 1, column: 0 };
        }
        while self.at.column < to.column {
            self.text.push(Tab::CELL_END.into());
            self.at.column += 1;
        }
        self.cells += self.text.len() - before;
        Ok(())
    }

    fn push(&mut self, text: &str) {
        if !text.bytes().any(|byte| byte < b' ') {
            return self.text.push_str(text);
        }
        let separators = [Tab::FORMULA_START, Tab::ROW_END, Tab::CELL_END].map(char::from);
        self.text.push_str(&crate::source::with_newlines(text.replace(separators, " ")));
    }
}

/// The digits of `number` with the point two places further right. Multiplying by 100 would change the last ones.
fn in_hundredths(number: f64) -> String {
    let size = number.abs().to_string();
    let (whole, fraction) = size.split_once('.').unwrap_or((&size, ""));
    let (moved, rest) = fraction.split_at(fraction.len().min(2));
    let whole = format!("{whole}{moved:0<2}");
    let zeros = whole.len() - whole.trim_start_matches('0').len().max(1);
    let sign = if number < 0.0 { "-" } else { "" };
    let point = if rest.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{rest}", &whole[zeros..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_percentage_keeps_its_digits() {
        for (number, shown) in
            [(0.07, "7"), (0.2, "20"), (-1.2345, "-123.45"), (0.001, "0.1"), (0.0, "0"), (3.0, "300")]
        {
            assert_eq!(super::in_hundredths(number), shown);
        }
    }
}
