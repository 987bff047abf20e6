//! `.xlsx` and `.xlsm`.

use super::archive::{self, attribute};
use super::writer::{Stored, Writer};
use super::{Opened, Workbook, excel_tables, worksheets};
use crate::source::tab::{Address, DefinedName};
use calamine::{Reader, Style, Xlsx, XlsxFormulaMetadata, expand_shared_formula};
use quick_xml::events::{BytesStart, Event};
use std::collections::HashMap;
use std::io::Cursor;

type File<'b> = Xlsx<Cursor<&'b [u8]>>;

pub(super) fn read(bytes: &[u8], workbook: &mut Workbook<'_>) -> Opened<Vec<DefinedName>> {
    let mut file = File::new(Cursor::new(bytes))?;
    let settings = Settings::read(&archive::part(bytes, "xl/workbook.xml")?)?;
    let parts = excel_tables::relations(bytes, "xl/workbook.xml")?;
    for name in worksheets(&file) {
        workbook.add(name.clone(), |writer| {
            if let Some(part) = parts.iter().find(|part| settings.tab_parts.get(&name) == Some(&part.id)) {
                writer.tab.excel_tables = excel_tables::on_tab(bytes, &part.path)?;
            }
            writer.add_merges(file.merge_cells_by_sheet_name(&name)?);
            write_cells(&mut file, &name, settings.results, writer)
        })?;
    }
    Ok(settings.defined_names)
}

fn write_cells(file: &mut File<'_>, tab: &str, results: Results, writer: &mut Writer) -> Opened<()> {
    let percentages = percentages(file, tab)?;
    let mut shared = SharedFormulas::default();
    let mut cells = file.worksheet_cells_reader(tab)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let address = Address::from(cell.pos);
        let formula = cell.formula.map(|formula| shared.text_of(formula, cell.pos)).transpose()?;
        let value = match Stored::from(cell.value) {
            value if formula.is_some() && !results.can_trust(&value) => Stored::Nothing,
            Stored::Number(number) if percentages.binary_search(&address).is_ok() => Stored::Percentage(number),
            value => value,
        };
        writer.cell(address, &value, formula.as_deref())?;
    }
    Ok(())
}

/// The cells of `tab` that are formatted as percentages, in order.
fn percentages(file: &mut File<'_>, tab: &str) -> Opened<Vec<Address>> {
    let mut cells = file.worksheet_cells_reader(tab)?;
    let is_percentage: Vec<bool> = cells.styles().iter().map(shows_percentage).collect();
    let mut found = Vec::new();
    let has_any = is_percentage.contains(&true);
    while has_any && let Some((row, column, style)) = cells.next_style_id()? {
        if is_percentage.get(style) == Some(&true) {
            found.push(Address::from((row, column)));
        }
    }
    Ok(found)
}

/// Whether a style multiplies by 100. A `%` in quotes, or after a sign that escapes it, is only printed.
fn shows_percentage(style: &Style) -> bool {
    let Some(format) = &style.number_format else { return false };
    let mut unquoted = format.format_code.split('"').step_by(2);
    unquoted.any(|part| part.match_indices('%').any(|(at, _)| !part[..at].ends_with(['\\', '_', '*'])))
}

/// A formula that was filled down is stored once. The other cells have it as seen from the cell that stores it.
#[derive(Default)]
struct SharedFormulas(HashMap<usize, (String, (u32, u32))>);

impl SharedFormulas {
    fn text_of(&mut self, formula: XlsxFormulaMetadata, position: (u32, u32)) -> Opened<String> {
        match formula {
            XlsxFormulaMetadata::Normal { formula } => Ok(formula),
            XlsxFormulaMetadata::Shared { shared_index, formula, .. } => {
                self.0.insert(shared_index, (formula.clone(), position));
                Ok(formula)
            }
            other => match other.shared_index().and_then(|index| self.0.get(&index)) {
                Some((formula, origin)) => Ok(expand_shared_formula(formula, *origin, position)?),
                None => Ok("#REF!".to_owned()),
            },
        }
    }
}

/// What the workbook says of the results that it stores beside its formulas.
#[derive(Clone, Copy, Default)]
enum Results {
    #[default]
    Calculated,
    /// A script wrote it, and such scripts store 0 for each formula.
    AwaitCalculation,
    /// It was saved in the middle of a calculation, or with calculation turned off.
    Stale,
}

impl Results {
    fn of(calculation: &BytesStart<'_>) -> Opened<Self> {
        let flag = |name| Opened::Ok(attribute(calculation, name)?.map(|value| matches!(&*value, "1" | "true")));
        Ok(if flag("calcCompleted")? == Some(false) {
            Self::Stale
        } else if flag("fullCalcOnLoad")? == Some(true) {
            Self::AwaitCalculation
        } else {
            Self::Calculated
        })
    }

    fn can_trust(self, result: &Stored<'_>) -> bool {
        match self {
            Self::Calculated => true,
            Self::AwaitCalculation => !matches!(result, Stored::Number(0.0)),
            Self::Stale => false,
        }
    }
}

/// What calamine does not tell of a workbook.
#[derive(Default)]
struct Settings {
    defined_names: Vec<DefinedName>,
    results: Results,
    /// For the name of each tab, the id of its part.
    tab_parts: HashMap<String, String>,
}

impl Settings {
    fn read(text: &str) -> Opened<Self> {
        let mut settings = Self::default();
        let mut tabs: Vec<String> = Vec::new();
        let mut xml = archive::xml(text);
        loop {
            let tag = match xml.read_event()? {
                Event::Start(tag) => tag,
                Event::Eof => return Ok(settings),
                _ => continue,
            };
            let name = attribute(&tag, "name")?.unwrap_or_default().into_owned();
            match tag.local_name().as_ref() {
                "sheet" => {
                    settings.tab_parts.extend(attribute(&tag, "r:id")?.map(|id| (name.clone(), id.into_owned())));
                    tabs.push(name);
                }
                "calcPr" => settings.results = Results::of(&tag)?,
                "definedName" => {
                    let position = attribute(&tag, "localSheetId")?.and_then(|position| position.parse::<usize>().ok());
                    let tab = position.and_then(|position| tabs.get(position).cloned());
                    let meaning = quick_xml::escape::unescape(&xml.read_text(tag.name())?)?.into_owned();
                    settings.defined_names.push(DefinedName { name, meaning, tab });
                }
                _ => {}
            }
        }
    }
}
