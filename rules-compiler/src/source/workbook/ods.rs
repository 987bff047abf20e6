//! `.ods`. calamine would lose its percentages and merges, and take the text of a picture for that of its cell.

use super::archive::{self, Xml, attribute};
use super::writer::{Stored, Writer};
use super::{Opened, Workbook, time};
use crate::base::limits;
use crate::source::size::TooLarge;
use crate::source::tab::{Address, Area, DefinedName};
use quick_xml::events::{BytesStart, Event};

pub(super) fn read(bytes: &[u8], workbook: &mut Workbook<'_>) -> Opened<Vec<DefinedName>> {
    let content = archive::part(bytes, "content.xml")?;
    let mut reader = Reader { xml: archive::xml(&content), defined_names: Vec::new() };
    let mut is_spreadsheet = false;
    loop {
        let tag = match reader.xml.read_event()? {
            Event::Start(tag) => tag,
            Event::Eof if is_spreadsheet => return Ok(reader.defined_names),
            Event::Eof => return Err("it holds no spreadsheet".into()),
            _ => continue,
        };
        match tag.name().0 {
            "office:spreadsheet" => is_spreadsheet = true,
            "table:table" => reader.tab(&tag, workbook)?,
            "table:dde-links" | "table:tracked-changes" => reader.skip(&tag)?,
            _ => reader.define(&tag, None)?,
        }
    }
}

struct Reader<'t> {
    xml: Xml<'t>,
    defined_names: Vec<DefinedName>,
}

/// Equal cells that stand side by side are stored once.
struct Run {
    first_column: usize,
    length: usize,
    value: Stored<'static>,
    formula: Option<String>,
    /// The rows and columns that each cell is merged over.
    extent: Address,
}

impl<'t> Reader<'t> {
    fn skip(&mut self, tag: &BytesStart<'_>) -> Opened<()> {
        self.xml.read_to_end(tag.name())?;
        Ok(())
    }

    /// The next element inside the one called `parent`, at any depth.
    fn next_in(&mut self, parent: &str) -> Opened<Option<BytesStart<'t>>> {
        loop {
            match self.xml.read_event()? {
                Event::Start(tag) => return Ok(Some(tag)),
                Event::End(tag) if tag.name().0 == parent => return Ok(None),
                Event::Eof => return Err("it ends too early".into()),
                _ => {}
            }
        }
    }

    /// Notes the name that `tag` defines, if it does, for one tab or for all.
    fn define(&mut self, tag: &BytesStart<'_>, tab: Option<&str>) -> Opened<()> {
        let meaning = match tag.name().0 {
            "table:named-range" => attribute(tag, "table:cell-range-address")?,
            "table:named-expression" => attribute(tag, "table:expression")?,
            _ => return Ok(()),
        };
        self.defined_names.push(DefinedName {
            name: attribute(tag, "table:name")?.unwrap_or_default().into_owned(),
            meaning: meaning.unwrap_or_default().into_owned(),
            tab: tab.map(str::to_owned),
        });
        Ok(())
    }

    fn tab(&mut self, tag: &BytesStart<'_>, workbook: &mut Workbook<'_>) -> Opened<()> {
        let name = attribute(tag, "table:name")?.unwrap_or_default();
        // A formula that reads another file leaves a hidden copy of its cells, called `'path'#Tab`.
        let is_copy = name.starts_with('\'') && name.contains("'#");
        let mut is_read = false;
        if !is_copy {
            workbook.add(name.into_owned(), |writer| {
                is_read = true;
                self.rows(writer)
            })?;
        }
        if is_read { Ok(()) } else { self.skip(tag) }
    }

    fn rows(&mut self, writer: &mut Writer) -> Opened<()> {
        let mut next_row = 0_usize;
        while let Some(tag) = self.next_in("table:table")? {
            match tag.name().0 {
                "table:table-row" => {
                    let first_row = next_row;
                    next_row = first_row.saturating_add(count(&tag, "table:number-rows-repeated")?);
                    let runs = self.runs()?;
                    if !runs.is_empty() {
                        (first_row..next_row).try_for_each(|row| write_row(row, &runs, writer))?;
                    }
                }
                "table:shapes" => self.skip(&tag)?,
                _ => self.define(&tag, Some(&writer.tab.name))?,
            }
        }
        Ok(())
    }

    /// The cells of one row that hold anything.
    fn runs(&mut self) -> Opened<Vec<Run>> {
        let mut runs = Vec::new();
        let mut next_column = 0_usize;
        let mut bytes = 0;
        while let Some(tag) = self.next_in("table:table-row")? {
            let first_column = next_column;
            let length = count(&tag, "table:number-columns-repeated")?;
            next_column = first_column.saturating_add(length);
            // The other kind of cell is hidden under a merge.
            if tag.name().0 != "table:table-cell" {
                self.skip(&tag)?;
                continue;
            }
            let shown = self.paragraphs(limits::FILE_BYTES - bytes)?;
            bytes += shown.as_ref().map_or(0, String::len);
            let value = value(&tag, shown)?;
            let formula = attribute(&tag, "table:formula")?.map(|formula| formula.into_owned());
            if formula.is_some() || !matches!(value, Stored::Nothing) {
                let row = count(&tag, "table:number-rows-spanned")?;
                let column = count(&tag, "table:number-columns-spanned")?;
                runs.push(Run { first_column, length, value, formula, extent: Address { row, column } });
            }
        }
        Ok(runs)
    }

    /// The text that a cell shows, in at most `room` bytes. Comments and pictures have paragraphs of their own.
    fn paragraphs(&mut self, room: usize) -> Opened<Option<String>> {
        let mut shown: Option<String> = None;
        while let Some(tag) = self.next_in("table:table-cell")? {
            if matches!(tag.name().0, "text:p" | "text:h") {
                if let Some(earlier) = &mut shown {
                    earlier.push('\n');
                }
                self.paragraph(&tag, shown.get_or_insert_default(), room)?;
            } else {
                self.skip(&tag)?;
            }
        }
        Ok(shown)
    }

    fn paragraph(&mut self, start: &BytesStart<'_>, text: &mut String, room: usize) -> Opened<()> {
        while text.len() <= room {
            match self.xml.read_event()? {
                Event::Start(tag) => match tag.name().0 {
                    "text:s" => text.extend(std::iter::repeat_n(' ', count(&tag, "text:c")?.min(room + 1))),
                    "text:tab" => text.push('\t'),
                    "text:line-break" => text.push('\n'),
                    name if name.starts_with("text:") => {}
                    _ => self.skip(&tag)?,
                },
                Event::End(tag) if tag.name() == start.name() => return Ok(()),
                Event::Eof => return Err("it ends too early".into()),
                other => archive::push_characters(&other, text)?,
            }
        }
        Err(TooLarge(format!("the cells hold more than {} MiB", limits::FILE_BYTES >> 20)).into())
    }
}

/// An attribute that counts something, and is 1 if it is left out.
fn count(tag: &BytesStart<'_>, name: &str) -> Opened<usize> {
    Ok(attribute(tag, name)?.map_or(1, |count| count.parse().unwrap_or(usize::MAX).max(1)))
}

fn value(cell: &BytesStart<'_>, shown: Option<String>) -> Opened<Stored<'static>> {
    let required = |name| Opened::Ok(attribute(cell, name)?.ok_or_else(|| format!("a cell lacks its `{name}`"))?);
    if attribute(cell, "calcext:value-type")?.as_deref() == Some("error") {
        return Ok(Stored::Error(shown.unwrap_or_default()));
    }
    Ok(match attribute(cell, "office:value-type")?.as_deref() {
        Some("float" | "currency") => Stored::Number(required("office:value")?.parse()?),
        Some("percentage") => Stored::Percentage(required("office:value")?.parse()?),
        Some("boolean") => Stored::Boolean(required("office:boolean-value")?.eq_ignore_ascii_case("true")),
        Some("date") => Stored::Text(time::from_iso_date(&required("office:date-value")?).into()),
        Some("time") => Stored::Text(time::from_iso_duration(&required("office:time-value")?).into()),
        _ => {
            let exact = attribute(cell, "office:string-value")?.map(|text| text.into_owned());
            exact.or(shown).map_or(Stored::Nothing, |text| Stored::Text(text.into()))
        }
    })
}

fn write_row(row: usize, runs: &[Run], writer: &mut Writer) -> Opened<()> {
    for run in runs {
        for column in run.first_column..run.first_column.saturating_add(run.length) {
            let first = Address { row, column };
            writer.cell(first, &run.value, run.formula.as_deref())?;
            let last = Address {
                row: row.saturating_add(run.extent.row - 1),
                column: column.saturating_add(run.extent.column - 1),
            };
            if last != first {
                writer.tab.merges.push(Area { first, last });
            }
        }
    }
    Ok(())
}
