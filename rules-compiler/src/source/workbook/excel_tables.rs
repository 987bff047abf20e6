//! Where the Excel Tables of an `.xlsx` file are. calamine would read a whole tab again for each of them.

use super::Opened;
use super::archive::{self, attribute};
use crate::source::tab::{Area, ExcelTable};
use quick_xml::events::{BytesStart, Event};

/// What one part of the archive says of another.
pub(super) struct Relation {
    pub(super) id: String,
    kind: String,
    pub(super) path: String,
}

/// The relations of the part at `path`. One that has none needs no file for them.
pub(super) fn relations(bytes: &[u8], path: &str) -> Opened<Vec<Relation>> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let Ok(text) = archive::part(bytes, &format!("{folder}/_rels/{name}.rels")) else { return Ok(Vec::new()) };
    elements(&text, "Relationship", |tag| {
        let value = |name| Opened::Ok(attribute(tag, name)?.unwrap_or_default().into_owned());
        let target = value("Target")?;
        let path = match target.strip_prefix('/') {
            Some(from_root) => from_root.to_owned(),
            None => crate::source::load::shown(&crate::source::access::follow(folder.as_ref(), &target)),
        };
        Ok(Some(Relation { id: value("Id")?, kind: value("Type")?, path }))
    })
}

/// Those on the tab whose part is at `path`, from the top. One without a header is only cells.
pub(super) fn on_tab(bytes: &[u8], path: &str) -> Opened<Vec<ExcelTable>> {
    let mut tables = Vec::new();
    for relation in relations(bytes, path)?.iter().filter(|relation| relation.kind.ends_with("/table")) {
        tables.extend(elements(&archive::part(bytes, &relation.path)?, "table", table)?);
    }
    tables.sort_by_key(|table| table.area.first);
    Ok(tables)
}

fn table(tag: &BytesStart<'_>) -> Opened<Option<ExcelTable>> {
    let name = attribute(tag, "displayName")?.ok_or("an Excel Table has no name")?.into_owned();
    let mut area = attribute(tag, "ref")?.and_then(|cells| Area::parse(&cells)).ok_or("an Excel Table has no cells")?;
    let has_header = attribute(tag, "headerRowCount")?.is_none_or(|count| count != "0");
    let has_totals = attribute(tag, "totalsRowCount")?.is_some_and(|count| count != "0");
    area.last.row = area.last.row.saturating_sub(has_totals.into());
    Ok(has_header.then_some(ExcelTable { name, area, has_totals }))
}

/// What `read` makes of each element called `name`.
fn elements<T>(text: &str, name: &str, read: impl Fn(&BytesStart<'_>) -> Opened<Option<T>>) -> Opened<Vec<T>> {
    let mut found = Vec::new();
    let mut xml = archive::xml(text);
    loop {
        match xml.read_event()? {
            Event::Start(tag) if tag.local_name().as_ref() == name => found.extend(read(&tag)?),
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}
