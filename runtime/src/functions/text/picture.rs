//! Writes a number after a spreadsheet's picture of it, like `#,##0.00` or `+0%;-0%`.

use super::{LIMIT, Text, made};
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::repeat_n;

/// `x` as `picture` shows it. A picture that is not understood fails whatever the number is.
pub fn format(x: f64, picture: &str) -> Option<Text> {
    let sections = sections(picture).filter(|_| x.is_finite())?;
    made(&match &sections[..] {
        [_, _, zero] if x == 0.0 => zero.write(0.0, "")?,
        [_, negative] | [_, negative, _] if x < 0.0 => negative.write(-x, "")?,
        [first] | [first, _] | [first, _, _] => first.write(x.abs(), if x < 0.0 { "-" } else { "" })?,
        _ => return None,
    })
}

/// The picture for positive numbers, negative ones, or zero.
#[derive(Default)]
struct Section {
    prefix: String,
    suffix: String,
    /// `None` if it is only text.
    digits: Option<Digits>,
    is_percentage: bool,
}

struct Digits {
    least_whole: usize,
    least_decimals: usize,
    most_decimals: usize,
    is_grouped: bool,
    /// Each comma after the last digit divides by 1000.
    thousands: usize,
}

fn sections(picture: &str) -> Option<Vec<Section>> {
    let mut sections = Vec::new();
    let mut section = Section::default();
    let mut rest = (picture.len() <= LIMIT).then_some(picture)?;
    while let Some(mark) = rest.chars().next() {
        let (written, after) = rest.split_at(mark.len_utf8());
        let literal;
        (literal, rest) = match mark {
            ';' => {
                sections.push(core::mem::take(&mut section));
                ("", after)
            }
            '0' | '#' | '.' if section.digits.is_none() => {
                let after = rest.trim_start_matches(['0', '#', '.', ',']);
                section.digits = Some(Digits::read(&rest[..rest.len() - after.len()])?);
                ("", after)
            }
            '%' if !section.is_percentage => {
                section.is_percentage = true;
                (written, after)
            }
            '"' => after.split_once('"')?,
            '\\' if !after.is_empty() => super::split(after, 1),
            // These stand for dates, exponents, fractions, padding or colours.
            _ if mark.is_ascii_alphanumeric() || "#.%?@*_/[]\\".contains(mark) => return None,
            _ => (written, after),
        };
        if section.digits.is_some() { &mut section.suffix } else { &mut section.prefix }.push_str(literal);
    }
    sections.push(section);
    Some(sections)
}

impl Section {
    fn write(&self, size: f64, sign: &str) -> Option<String> {
        let number = match &self.digits {
            Some(digits) => digits.write(size, if self.is_percentage { 2 } else { 0 })?,
            None => String::new(),
        };
        let sign = if number.contains(|digit| matches!(digit, '1'..='9')) { sign } else { "" };
        Some([sign, &self.prefix, &number, &self.suffix].concat())
    }
}

impl Digits {
    fn read(marks: &str) -> Option<Self> {
        let unscaled = marks.trim_end_matches(',');
        let (whole, decimals) = unscaled.split_once('.').unwrap_or((unscaled, ""));
        let required = whole.trim_start_matches(['#', ',']);
        let optional = decimals.trim_start_matches('0');
        let is_in_order = !required.contains('#') && optional.bytes().all(|mark| mark == b'#');
        (is_in_order && unscaled != "." && !whole.ends_with(',')).then(|| Self {
            least_whole: required.matches('0').count(),
            least_decimals: decimals.len() - optional.len(),
            most_decimals: decimals.len(),
            is_grouped: whole.contains(','),
            thousands: marks.len() - unscaled.len(),
        })
    }

    /// `size` times ten to the `power`.
    fn write(&self, size: f64, power: isize) -> Option<String> {
        let mut digits = rounded(size, power - 3 * self.thousands as isize + self.most_decimals as isize)?;
        let missing = (self.least_whole + self.most_decimals).saturating_sub(digits.len());
        digits.splice(..0, repeat_n(0, missing));
        let (whole, mut decimals) = digits.split_at(digits.len() - self.most_decimals);
        while let [kept @ .., 0] = decimals
            && kept.len() >= self.least_decimals
        {
            decimals = kept;
        }
        let mut text = String::new();
        let spelt = |digit: &u8| char::from(b'0' + digit);
        for (position, group) in whole.rchunks(3).rev().enumerate() {
            text.extend((self.is_grouped && position > 0).then_some(','));
            text.extend(group.iter().map(spelt));
        }
        text.extend((!decimals.is_empty()).then_some('.'));
        text.extend(decimals.iter().map(spelt));
        Some(text)
    }
}

/// The digits of the whole number nearest to `size` times ten to the `power`, and none for zero.
/// Starting from 15 significant digits forgives binary noise.
fn rounded(size: f64, power: isize) -> Option<Vec<u8>> {
    let scientific = alloc::format!("{size:.14e}");
    let (significand, exponent) = scientific.split_once('e')?;
    let Ok(kept) = usize::try_from(exponent.parse::<isize>().ok()? + power + 1) else { return Some(Vec::new()) };
    // The leading zero takes a carry.
    let significant = significand.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
    let mut digits: Vec<u8> = [0].into_iter().chain(significant).collect();
    digits.resize(kept + 2, 0);
    if digits.pop()? >= 5 {
        let last = digits.iter().rposition(|&digit| digit != 9)?;
        digits[last] += 1;
        digits[last + 1..].fill(0);
    }
    Some(digits.into_iter().skip_while(|&digit| digit == 0).collect())
}
