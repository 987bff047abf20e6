//! The zip archive that most workbooks are, and the XML inside it.

use super::Opened;
use crate::base::limits;
use crate::source::size::TooLarge;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::io::{Cursor, Read};
use zip::ZipArchive;

pub(super) type Xml<'t> = quick_xml::Reader<&'t [u8]>;

/// Refuses a small archive that stands for a huge one, by the sizes that it states. `zip` never reads past those.
///
/// What cannot be unpacked is left for the workbook's reader to explain.
pub(super) fn check_size(bytes: &[u8]) -> Result<(), TooLarge> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let sizes = (0..archive.len()).filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > limits::TOTAL_BYTES as u64 {
        return Err(TooLarge(format!("it unpacks to more than {} MiB", limits::TOTAL_BYTES >> 20)));
    }
    Ok(())
}

/// The text of the file at `path` in an archive.
pub(super) fn part(bytes: &[u8], path: &str) -> Opened<String> {
    let mut text = String::new();
    ZipArchive::new(Cursor::new(bytes))?.by_name(path)?.read_to_string(&mut text)?;
    Ok(text)
}

/// A reader for which every element has a start and an end.
pub(super) fn xml(text: &str) -> Xml<'_> {
    let mut reader = Xml::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader
}

pub(super) fn attribute<'t>(tag: &'t BytesStart<'_>, name: &str) -> Opened<Option<Cow<'t, str>>> {
    let Some(found) = tag.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0)?))
}

/// Adds the characters that `event` stands for, if any, to `text`.
pub(super) fn push_characters(event: &Event<'_>, text: &mut String) -> Opened<()> {
    match event {
        Event::Text(plain) => text.push_str(plain),
        Event::CData(plain) => text.push_str(plain),
        Event::GeneralRef(reference) => match reference.resolve_char_ref()? {
            Some(character) => text.push(character),
            None => text.push_str(resolve_predefined_entity(reference).ok_or("it holds an unknown XML entity")?),
        },
        _ => {}
    }
    Ok(())
}
