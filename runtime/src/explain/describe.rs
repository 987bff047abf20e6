//! An object's `EXPLANATION`, with its holes filled.

use super::notes::Notes;
use crate::Error;
use crate::number::unsigned_zero;
use crate::objects::Request;
use crate::sheet::{Inspect, State};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// A part of a text with holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage<'t> {
    /// It is shown as it is.
    Plain(&'t str),
    /// What stands between `{` and `}`.
    Hole(&'t str),
}

impl<'t> Passage<'t> {
    /// The formula of a hole. One like `{0}` or `{}` has none, and is left for the game to fill.
    pub fn formula(self) -> Option<&'t str> {
        let Self::Hole(inside) = self else { return None };
        Some(inside.trim()).filter(|inside| !inside.bytes().all(|byte| byte.is_ascii_digit()))
    }
}

/// Splits `text`, in which `{{` and `}}` each stand for one brace.
pub fn passages(mut text: &str) -> impl Iterator<Item = Passage<'_>> {
    core::iter::from_fn(move || {
        let (passage, length) = match text.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (Passage::Plain(&text[..1]), 2),
            [b'{', ..] if let Some(end) = text.find('}') => (Passage::Hole(&text[1..end]), end + 1),
            [b'{', ..] => (Passage::Plain(text), text.len()),
            [b'}', ..] => (Passage::Plain(&text[..1]), 1),
            _ => {
                let end = text.find(['{', '}']).unwrap_or(text.len());
                (Passage::Plain(&text[..end]), end)
            }
        };
        text = &text[length..];
        Some(passage)
    })
}

impl<Values: Inspect> State<Values> {
    /// The `EXPLANATION` of an object, in `language` if it has been translated to that.
    pub fn describe(&self, request: Request<Values::Given>, language: &str) -> Result<String, Error> {
        let object = request.object;
        let Some(original) = self.values.explanation(object, "") else { return Ok(String::new()) };
        let mut notes = Notes::default();
        self.values.note_holes(object, &self.values_to_show(&request)?, &mut |hole, value| notes.add(hole, value))?;
        let formulas: Vec<&str> = passages(&original).filter_map(Passage::formula).collect();
        let filled = |hole: Passage<'_>| {
            let formula = hole.formula()?;
            let value = notes.get(formulas.iter().position(|known| *known == formula)? as u32)?;
            Some(value.as_number().map_or(value, |number| unsigned_zero(number).into()).to_string())
        };
        let translation = self.values.explanation(object, language);
        let mut text = String::new();
        for passage in passages(translation.as_ref().unwrap_or(&original)) {
            match (passage, filled(passage)) {
                (_, Some(value)) => text.push_str(&value),
                (Passage::Plain(plain), _) => text.push_str(plain),
                (Passage::Hole(inside), _) => text.extend(["{", inside, "}"]),
            }
        }
        Ok(text)
    }

    /// An object that is given no values is shown with those of its effect, if it has one.
    pub(super) fn values_to_show(&self, request: &Request<Values::Given>) -> Result<Values::Given, Error> {
        let view = self.values.view();
        match view.listed(request.object) {
            [only] if request.chosen == 0 => Ok(only.values),
            _ => self.values_for(request, &view.catalog.traits_of(request.object)),
        }
    }
}
