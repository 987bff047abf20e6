//! Refuses a small workbook that stands for a huge one, before it is opened.

use super::size::TooLarge;
use super::workbook::Opened;
use crate::limits;
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor};
use zip::ZipArchive;

/// Adds up the sizes that an archive states, which `zip` never reads past.
///
/// What cannot be unpacked is left for the workbook's reader to explain.
pub(super) fn check_archive(bytes: &[u8]) -> Result<(), TooLarge> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let sizes = (0..archive.len()).filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > limits::TOTAL_BYTES as u64 {
        return Err(TooLarge(format!("it unpacks to more than {} MiB", limits::TOTAL_BYTES >> 20)));
    }
    Ok(())
}

/// Measures an `.ods`, which stores equal rows and cells once with a count, and whose reader copies them all.
pub(super) fn check_repeats(bytes: &[u8]) -> Opened<()> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let Ok(content) = archive.by_name("content.xml") else { return Ok(()) };
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let mut extent = Extent::default();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => extent.open(&tag),
            Ok(Event::Text(text)) if !text.trim().is_empty() => extent.fill(text.len()),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
        if extent.cells() > limits::CELLS {
            return Err(TooLarge(format!("it has more than {} cells", limits::CELLS)).into());
        } else if extent.bytes > limits::TOTAL_BYTES {
            return Err(TooLarge(format!("its cells hold more than {} MiB", limits::TOTAL_BYTES >> 20)).into());
        }
    }
}

/// The part of an `.ods` that has been seen.
#[derive(Default)]
struct Extent {
    /// The cells of the tabs before this one.
    earlier: usize,
    /// The rows and the columns up to the last that hold anything.
    filled: [usize; 2],
    /// The rows and the columns up to the end of the present cell.
    reached: [usize; 2],
    /// How often the present row and the present cell repeat.
    repeats: [usize; 2],
    bytes: usize,
}

impl Extent {
    fn cells(&self) -> usize {
        self.earlier.saturating_add(self.filled[0].saturating_mul(self.filled[1]))
    }

    fn open(&mut self, tag: &BytesStart<'_>) {
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten().map(|found| found.value);
        // A count that cannot be read here may still be one to the reader.
        let count = |name| attribute(name).map_or(1, |count| count.parse().unwrap_or(usize::MAX));
        match tag.name().0 {
            "table:table" => *self = Self { earlier: self.cells(), bytes: self.bytes, ..Self::default() },
            "table:table-row" => {
                self.repeats = [count("table:number-rows-repeated"), 0];
                self.reached = [self.reached[0].saturating_add(self.repeats[0]), 0];
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.repeats[1] = count("table:number-columns-repeated");
                self.reached[1] = self.reached[1].saturating_add(self.repeats[1]);
                let holds_value = |name: &str| name.contains("value") || name == "table:formula";
                let values = tag.attributes().flatten().filter(|found| holds_value(found.key.0));
                values.for_each(|found| self.fill(found.value.len()));
            }
            "text:s" => self.fill(count("text:c")),
            _ => {}
        }
    }

    /// Adds `bytes` to the present cell.
    fn fill(&mut self, bytes: usize) {
        self.filled = [self.reached[0], self.filled[1].max(self.reached[1])];
        self.bytes = self.bytes.saturating_add(self.repeats.into_iter().fold(bytes, usize::saturating_mul));
    }
}
