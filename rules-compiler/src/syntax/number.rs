//! Numbers as spreadsheets save them: with either decimal mark, grouped digits, or a percent sign.

use crate::syntax::model::cell::{Notation, Number, Shape, Shown};

const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const SPACES: [char; 3] = [' ', '\u{a0}', '\u{202f}'];

/// The decimal marks with which a text is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    /// `250`, which is the same with both.
    Any,
    Point,
    Comma,
    /// `1.250` or `1,250`, which is another number with each.
    Either,
}

/// `None` if `text` is no number at all.
#[inline]
pub(crate) fn marks(text: &str) -> Option<Marks> {
    if let Some(short) = Short::of(text) {
        return Some(match short.decimals {
            None => Marks::Any,
            Some(3) if (5..=7).contains(&text.len()) && !text.starts_with('0') => Marks::Either,
            Some(_) => Marks::Point,
        });
    }
    match (with_point(text), with_comma(text)) {
        (None, None) => None,
        (Some(_), None) => Some(Marks::Point),
        (None, Some(_)) => Some(Marks::Comma),
        (point, comma) => Some(if point == comma { Marks::Any } else { Marks::Either }),
    }
}

#[inline]
pub(crate) fn is_number(text: &str) -> bool {
    marks(text).is_some()
}

#[inline]
pub(crate) fn read(text: &str, notation: Notation) -> Option<Number> {
    if let Some(short) = Short::of(text).filter(|short| short.decimals.is_none() || matches!(notation, Notation::Point))
    {
        return Some(short.number(text));
    }
    let value = match notation {
        Notation::Point => with_point(text)?,
        Notation::Comma => with_comma(text)?,
        Notation::Unsure => match (with_point(text), with_comma(text)) {
            (Some(point), Some(comma)) if point != comma => return None,
            (point, comma) => point.or(comma)?,
        },
    };
    let shown = if text.ends_with(['%', '％']) { Shown::Percentage } else { Shown::Plain };
    Some(Number { value, shown, shape: shape(text) })
}

/// A few plain digits, perhaps with a point among them, which is what most cells are.
struct Short {
    digits: i64,
    decimals: Option<u32>,
}

impl Short {
    #[inline]
    fn of(text: &str) -> Option<Self> {
        let mut rest = text.as_bytes();
        if rest.len() > 15 || matches!(rest, [] | [b'.']) {
            return None;
        }
        let mut short = Self { digits: 0, decimals: None };
        while let [next, after @ ..] = rest {
            match *next {
                digit @ b'0'..=b'9' => short.digits = short.digits * 10 + (digit - b'0') as i64,
                b'.' if short.decimals.is_none() => short.decimals = Some(after.len() as u32),
                _ => return None,
            }
            rest = after;
        }
        Some(short)
    }

    #[inline]
    fn number(self, text: &str) -> Number {
        let Some(decimals) = self.decimals else {
            let shape = if let [b'0', _, ..] = text.as_bytes() { Shape::Code } else { Shape::Digits };
            return Number { value: self.digits as f64, shown: Shown::Plain, shape };
        };
        // Both are exact as `f64`, so their quotient is rounded correctly.
        let value = self.digits as f64 / 10_i64.pow(decimals) as f64;
        Number { value, shown: Shown::Plain, shape: Shape::Marked }
    }
}

pub(crate) fn with_point(text: &str) -> Option<f64> {
    with_marks(text, '.', ',')
}

pub(crate) fn with_comma(text: &str) -> Option<f64> {
    with_marks(text, ',', '.')
}

#[inline]
fn with_marks(text: &str, decimal: char, group: char) -> Option<f64> {
    if is_surely_no_number(text.as_bytes()) {
        return None;
    }
    let plain = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0);
    if (decimal == '.' || !text.contains('.'))
        && let Some(number) = plain(text)
    {
        return Some(number);
    }
    if let Some(digits) = hexadecimal_digits(text) {
        return u32::from_str_radix(digits, 16).ok().map(f64::from);
    }
    let (text, exponent) = text.strip_suffix(['%', '％']).map_or((text, ""), |size| (size.trim_end(), "e-2"));
    let (sign, size) = match text.strip_prefix(MINUS_SIGNS) {
        Some(size) => ("-", size),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    if !size.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        return None;
    }
    let (whole, fraction) = size.split_once(decimal).unwrap_or((size, ""));
    let groups: Vec<&str> =
        whole.split(|next| next == group || SPACES.contains(&next) || "'’".contains(next)).collect();
    let point = if fraction.is_empty() { "" } else { "." };
    is_grouped_well(&groups).then(|| plain(&format!("{sign}{}{point}{fraction}{exponent}", groups.concat())))?
}

/// Rules out words, lists and records before the slower search, which the macro runs unoptimised.
#[inline]
fn is_surely_no_number(mut rest: &[u8]) -> bool {
    if let [] | [b'a'..=b'z' | b'A'..=b'Z' | b'(' | b'[' | b'{', ..] = rest {
        return true;
    }
    while let [next, after @ ..] = rest {
        if let b'|' | b';' | b':' = next {
            return true;
        }
        rest = after;
    }
    false
}

fn is_grouped_well(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let is_western = middle.iter().all(|group| group.len() == 3);
    let is_indian = first.len() < 3 && middle.iter().all(|group| group.len() == 2);
    (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3 && (is_western || is_indian)
}

fn hexadecimal_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X")).filter(|digits| !digits.starts_with('+'))
}

/// The shape of a `text` that is a number.
fn shape(text: &str) -> Shape {
    let size = text.strip_prefix(MINUS_SIGNS).unwrap_or(text);
    if size.bytes().all(|byte| byte.is_ascii_digit()) {
        return match size.parse::<f64>() {
            _ if text.starts_with('0') => Shape::Code,
            Ok(number) if size.len() > 15 && number.to_string() != size => Shape::TooLong,
            _ => Shape::Digits,
        };
    }
    // A colour whose only letter is an `E` would be a power of ten.
    let is_colour = matches!(text.len(), 6 | 8) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_colour || hexadecimal_digits(text).is_some() {
        Shape::Code
    } else if is_list(text) && !is_grouped_unlike_a_list(size) {
        Shape::ListLike
    } else if text.contains([',', '.']) || text.contains(SPACES) {
        Shape::Marked
    } else {
        Shape::Digits
    }
}

/// Whether `text` can be several whole numbers, with a comma or a space between them.
pub(crate) fn is_list(text: &str) -> bool {
    let is_whole = |part: &str| {
        let size = part.strip_prefix('-').unwrap_or(part);
        matches!(size.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) && size.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.contains([',', ' ']) && (text.split(',').map(str::trim).all(is_whole) || text.split(' ').all(is_whole))
}

/// As in `1,250`: thousands start with fewer digits than follow, where the ids in a list would be alike.
fn is_grouped_unlike_a_list(text: &str) -> bool {
    let mut groups = text.split([',', ' ']);
    groups.next().is_some_and(|first| first.len() < 3 && first != "0") && groups.all(|group| group.len() == 3)
}
