//! Text within quotes, as JSON, Python and Unreal write it.

use crate::source::Snippet;

/// Unreal's wrappers of text that can be translated, and how many arguments each has. The text is the last.
const WRAPPERS: [(&str, usize); 3] = [("NSLOCTEXT", 3), ("LOCTEXT", 2), ("INVTEXT", 1)];

/// Whether the `'` that starts `text` opens a quotation. It does if the next one ends a value, and not as in `'tis`.
pub(super) fn starts_in_single_quotes(text: &[u8]) -> bool {
    let mut at = 1;
    while at < text.len() && text[at] != b'\'' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    let after = text.get(at + 1..).map(<[u8]>::trim_ascii_start);
    matches!(after, Some([] | [b'|' | b';' | b',' | b':' | b'=' | b')' | b']' | b'}', ..]))
}

/// A member without its quotes. Within those, a quote is doubled, or a backslash starts an escape.
pub(crate) fn unquoted(text: Snippet<'_>) -> Snippet<'_> {
    let inside = match text.as_bytes() {
        [b'"', inner @ .., b'"'] if inner.contains(&b'\\') => text.slice(1..text.len() - 1),
        [b'"', ..] => return text.unquoted().unwrap_or(text),
        whole @ [b'\'', .., b'\''] if starts_in_single_quotes(whole) => text.slice(1..text.len() - 1),
        _ => return text,
    };
    // What has a backslash that escapes nothing, like `C:\Games\new`, was not written with escapes.
    let plain = decoded(&inside).unwrap_or_else(|| inside.replace("\\\"", "\""));
    Snippet::standing_for(plain, text.span)
}

fn decoded(text: &str) -> Option<String> {
    let mut units: Vec<u16> = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let (unit, length) = match *after.as_bytes().first()? {
            sign @ (b'\\' | b'"' | b'\'' | b'/') => (sign.into(), 1),
            b'n' => (b'\n'.into(), 1),
            b'r' => (b'\r'.into(), 1),
            b't' => (b'\t'.into(), 1),
            b'b' => (0x8, 1),
            b'f' => (0xC, 1),
            b'u' => (u16::from_str_radix(after.get(1..5)?, 16).ok()?, 5),
            _ => return None,
        };
        units.push(unit);
        rest = &after[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).ok()
}

/// The text in `NSLOCTEXT("Items", "Axe", "War axe")` and its like.
#[inline]
pub(crate) fn localized<'a>(text: &Snippet<'a>) -> Option<Snippet<'a>> {
    let [b'N' | b'L' | b'I', .., b')'] = text.as_bytes() else { return None };
    let &(word, count) = WRAPPERS.iter().find(|(word, _)| text.starts_with(word))?;
    let mut arguments = super::split(&super::inside(&text.after(word.len()))?, b',').ok()?;
    let is_whole = arguments.len() == count && arguments.iter().all(|argument| argument.starts_with('"'));
    arguments.pop().filter(|_| is_whole).map(unquoted)
}
