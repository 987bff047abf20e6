//! Splits a cell into the members of its list, or the fields of its record.

mod quoted;

pub(crate) use quoted::{localized, unquoted};

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::source::Snippet;

/// What can stand between members, in the order that they are looked for.
const SEPARATORS: &[u8] = b"|;,";

/// What a member is, as far as its spelling goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Simple,
    /// It has a comma of its own, and may have brackets.
    Pair,
    /// It may have brackets of its own.
    Record,
}

/// The separator of a column that has these `cells`.
pub(crate) fn separator<'c>(cells: impl Iterator<Item = &'c str>, shape: Shape) -> u8 {
    let usable = if shape == Shape::Pair { &SEPARATORS[..2] } else { SEPARATORS };
    first_held(cells, usable).unwrap_or(SEPARATORS[0])
}

/// The first of `marks` that any of `texts` holds outside brackets and quotes.
fn first_held<'t>(texts: impl Iterator<Item = &'t str>, marks: &[u8]) -> Option<u8> {
    let mut best = marks.len();
    for text in texts {
        _ = scan(text, |_, byte| best = marks[..best].iter().position(|&mark| mark == byte).unwrap_or(best));
        if best == 0 {
            break;
        }
    }
    marks.get(best).copied()
}

/// Visits each sign that could separate, unless it is within brackets or quotes. Fails with where one of those is left open.
fn scan(text: &str, mut visit: impl FnMut(usize, u8)) -> Result<(), usize> {
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
    let mut opened = 0;
    let mut quote = None;
    // Elsewhere a quote is a plain character, as in `6" nail`.
    let mut starts_value = true;
    let mut at = 0;
    while at < bytes.len() {
        let byte = bytes[at];
        let was_quoted = quote.is_some();
        match byte {
            b'\\' if quote.is_some() => at += 1,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' if starts_value && (byte == b'"' || quoted::starts_in_single_quotes(&bytes[at..])) => {
                quote = Some(byte);
                opened = if depth == 0 { at } else { opened };
            }
            b'(' | b'[' | b'{' => {
                opened = if depth == 0 { at } else { opened };
                depth += 1;
            }
            b')' | b']' | b'}' => {
                depth = depth.saturating_sub(1);
                if depth == 0 {
                    visit(at, byte);
                }
            }
            b'|' | b';' | b',' | b':' | b'=' if depth == 0 => visit(at, byte),
            _ => {}
        }
        starts_value = matches!(byte, b'|' | b';' | b',' | b':' | b'=' | b'(' | b'[' | b'{')
            || starts_value && byte == b' '
            // A doubled quote ends its quotation, and starts it again.
            || byte == b'"' && was_quoted;
        at += 1;
    }
    if depth > 0 || quote.is_some() { Err(opened) } else { Ok(()) }
}

fn split<'a>(text: &Snippet<'a>, separator: u8) -> Result<Vec<Snippet<'a>>, Diagnostic> {
    let mut parts = Vec::new();
    let mut start = 0;
    let cut = |at, byte| {
        if byte == separator && parts.len() <= limits::MEMBERS {
            parts.push(text.trimmed_slice(start..at));
            start = at + 1;
        }
    };
    if let Err(at) = scan(text, cut) {
        let problem = Diagnostic::at(text.slice(at..at + 1).span, format!("this `{}` is not closed", &text[at..=at]));
        return Err(problem.help("if it is a part of the text, put that member in quotes"));
    }
    // A separator at the end starts nothing.
    let last = text.after(start);
    if !last.is_empty() {
        parts.push(last);
    }
    if let Some(extra) = parts.get(limits::MEMBERS) {
        return Err(too_many(extra));
    }
    Ok(parts)
}

/// The problem with the member that is one too many.
pub(crate) fn too_many(extra: &Snippet<'_>) -> Diagnostic {
    Diagnostic::at(extra.span, format!("this list has more than {} members", limits::MEMBERS))
        .help("give them a table of their own, and list its rows with `FROM`")
}

/// What is within the brackets, if one pair of them holds all of `text`.
pub(crate) fn inside<'a>(text: &Snippet<'a>) -> Option<Snippet<'a>> {
    let ([b'(', .., b')'] | [b'[', .., b']'] | [b'{', .., b'}']) = text.as_bytes() else { return None };
    let mut first_outside = None;
    scan(text, |at, _| _ = first_outside.get_or_insert(at)).ok()?;
    (first_outside == Some(text.len() - 1)).then(|| text.trimmed_slice(1..text.len() - 1))
}

pub(crate) struct List<'a> {
    pub(crate) members: Vec<Snippet<'a>>,
    /// What stands between them, or would.
    pub(crate) separator: char,
}

impl<'a> List<'a> {
    fn new(members: Vec<Snippet<'a>>, separator: char) -> Result<Self, Diagnostic> {
        match members.iter().find(|member| member.is_empty()) {
            Some(empty) => Err(Diagnostic::at(empty.span, "a member of this list is empty")
                .help("take away the separator that is too many")),
            None => Ok(Self { members, separator }),
        }
    }
}

/// The members in `text`, whose file declares that each of `signs` separates wherever it stands.
pub(crate) fn list_at<'a>(text: &Snippet<'a>, signs: &str) -> Result<List<'a>, Diagnostic> {
    let mut members = Vec::new();
    let mut start = 0;
    for (at, sign) in text.match_indices(|next| signs.contains(next)).take(limits::MEMBERS + 1) {
        members.push(text.trimmed_slice(start..at));
        start = at + sign.len();
    }
    members.extend(Some(text.after(start)).filter(|last| !last.is_empty()));
    List::new(members, signs.chars().next().unwrap_or(SEPARATORS[0].into()))
}

/// The members in `text`, in a column that has this `separator`.
pub(crate) fn list<'a>(text: &Snippet<'a>, separator: u8, shape: Shape) -> Result<List<'a>, Diagnostic> {
    let (members, separator) = match inside(text) {
        Some(inner) if shape == Shape::Simple || inner.is_empty() || holds_several(text, &inner, shape) => {
            let has_bare_pairs = shape == Shape::Pair && !inner.starts_with(['(', '[']);
            let marks: &[u8] = if has_bare_pairs { b"|;" } else { b",|;" };
            let separator = first_held([&*inner].into_iter(), marks).unwrap_or(SEPARATORS[0]);
            (split(&inner, separator)?, separator)
        }
        _ => (split(text, separator)?, separator),
    };
    List::new(members, separator.into())
}

/// Whether the brackets of `text` are those of a list, and not those of its only member.
fn holds_several(text: &str, inner: &str, shape: Shape) -> bool {
    let mark = first_held([inner].into_iter(), b"=:");
    inner.starts_with(['(', '[', '{'])
        || text.starts_with('[') && (shape == Shape::Pair || mark != Some(b'='))
        || text.starts_with('(') && mark == Some(b':')
}

/// One field of a record.
pub(crate) struct Field<'a> {
    pub(crate) name: Option<Snippet<'a>>,
    pub(crate) value: Snippet<'a>,
}

/// The fields in `sword:2`, `(sword, 2)`, `(Item=sword, Count=2)` or `{"Item": "sword", "Count": 2}`. The record has `count` of them.
pub(crate) fn fields<'a>(text: &Snippet<'a>, count: usize) -> Result<Vec<Field<'a>>, Diagnostic> {
    let (parts, sign) = match inside(text) {
        Some(inner) => {
            let marks: &[u8] = if text.starts_with('{') { b"," } else { b",:" };
            let parts = split(&inner, first_held([&*inner].into_iter(), marks).unwrap_or(b','))?;
            (parts, if text.starts_with('{') { &b"=:"[..] } else { b"=" })
        }
        None if count == 1 => (vec![text.clone()], &b""[..]),
        None => (split(text, first_held([&**text].into_iter(), b":,;|").unwrap_or(b':'))?, &b"="[..]),
    };
    let field = |part: Snippet<'a>| {
        let mut found = None;
        _ = scan(&part, |at, byte| found = found.or(sign.contains(&byte).then_some(at)));
        match found {
            Some(at) => Field { name: Some(unquoted(part.trimmed_slice(0..at))), value: part.after(at + 1) },
            None => Field { name: None, value: part },
        }
    };
    Ok(parts.into_iter().map(field).collect())
}
