//! The bytes of a workbook → the text of its tabs.

mod archive;
mod binary;
mod excel_tables;
mod ods;
mod time;
mod writer;
mod xlsx;

use super::size::{Size, TooLarge};
use super::tab::{DefinedName, Tab};
use calamine::{Reader, SheetType, Xls, Xlsb};
use std::error::Error;
use std::io::Cursor;
use std::sync::Arc;
use writer::Writer;

type Opened<T> = Result<T, Box<dyn Error>>;

/// A tab and its text. A tab of notes is not read, so it has none.
pub(super) struct TabText {
    pub(super) tab: Tab,
    pub(super) text: Option<String>,
}

pub(super) fn tabs(extension: &str, bytes: &[u8], size: &mut Size) -> Opened<Vec<TabText>> {
    archive::check_size(bytes)?;
    let mut workbook = Workbook { tabs: Vec::new(), size };
    let defined_names: Arc<[DefinedName]> = match extension.to_ascii_lowercase().as_str() {
        "xls" => binary::read(Xls::new(Cursor::new(bytes))?, &mut workbook)?,
        "xlsb" => binary::read(Xlsb::new(Cursor::new(bytes))?, &mut workbook)?,
        "ods" => ods::read(bytes, &mut workbook)?,
        _ => xlsx::read(bytes, &mut workbook)?,
    }
    .into();
    for read in &mut workbook.tabs {
        read.tab.defined_names = defined_names.clone();
    }
    Ok(workbook.tabs)
}

/// The tabs that have been read so far.
struct Workbook<'s> {
    tabs: Vec<TabText>,
    size: &'s mut Size,
}

impl Workbook<'_> {
    /// Adds the tab `name`. Unless it holds notes, `fill` writes its cells.
    fn add(&mut self, name: String, fill: impl FnOnce(&mut Writer) -> Opened<()>) -> Opened<()> {
        let mut writer = Writer::new(name);
        if writer.tab.name.trim_start().starts_with('#') {
            self.tabs.push(TabText { tab: writer.tab, text: None });
            return Ok(());
        }
        if let Err(cause) = fill(&mut writer) {
            let placed = format!("in the tab `{}`, {cause}", writer.tab.name);
            return Err(if cause.is::<TooLarge>() { TooLarge(placed).into() } else { placed.into() });
        }
        self.size.add_bytes(writer.text.len())?;
        self.tabs.push(TabText { tab: writer.tab, text: Some(writer.text) });
        Ok(())
    }
}

/// The names of the tabs that hold cells, as opposed to charts or macros.
fn worksheets<'b>(reader: &impl Reader<Cursor<&'b [u8]>>) -> Vec<String> {
    let tabs = reader.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    tabs.map(|tab| tab.name.clone()).collect()
}
