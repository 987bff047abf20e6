//! The values at which an input or a parameter is tried.

use crate::failure::Failure;
use rules_compiler::{Domain, Outline, Value};
use rules_runtime::case::same_name;

/// How far a number without a range is plotted.
const USUAL_REACH: f64 = 20.0;

/// A name, and its least and greatest value.
pub(super) type Range = (String, [f64; 2]);

pub(super) fn range(text: &str) -> Result<Range, &'static str> {
    let parse = || {
        let (name, (low, high)) = text.split_once('=').and_then(|(name, ends)| Some((name, ends.split_once("..")?)))?;
        let [low, high] = [low, high].map(|end| end.trim().parse().ok().filter(|end: &f64| end.is_finite()));
        Some((name.to_owned(), [low?, high?])).filter(|(_, [low, high])| low < high)
    };
    parse().ok_or("write it like Level=1..60, with the lesser number first")
}

/// The ranges that were asked for.
pub(super) struct Ranges<'a>(&'a [Range]);

/// Refuses a `name` given with `flag` that is none of `known`.
pub(super) fn expect_among(flag: &str, name: &str, mut known: Vec<&str>) -> Result<(), Failure> {
    if known.iter().any(|known| same_name(known, name)) {
        return Ok(());
    }
    known.sort_unstable();
    known.dedup();
    let choices = if known.is_empty() { "nothing in these rules".to_owned() } else { known.join(", ") };
    Err(Failure::Message(format!("{flag} cannot be given for `{name}`; it applies to {choices}")))
}

impl<'a> Ranges<'a> {
    pub(super) fn new(ranges: &'a [Range], outline: &Outline) -> Result<Self, Failure> {
        let stats = outline.sheets.iter().flat_map(|sheet| &sheet.stats);
        let inputs = stats.filter_map(|stat| Some((&stat.name, &stat.input.as_ref()?.1)));
        let parameters = outline.lists.iter().flat_map(|list| &list.parameters).map(|(name, domain)| (name, domain));
        let numbers = inputs.chain(parameters).filter(|(_, domain)| matches!(domain, Domain::Numbers { .. }));
        let known: Vec<&str> = numbers.map(|(name, _)| name.as_str()).collect();
        ranges.iter().try_for_each(|(name, _)| expect_among("--range", name, known.clone()))?;
        Ok(Self(ranges))
    }

    /// At most `most` values for `name`, which is usually `usual`.
    pub(super) fn samples(&self, name: &str, domain: &Domain, usual: &Value, most: usize) -> Vec<Value> {
        let (low, high, is_whole) = match *domain {
            Domain::Numbers { low, high, is_whole } => (low, high, is_whole),
            Domain::Choices(ref choices) => return choices.iter().take(most).cloned().collect(),
            Domain::Other(_) => return Vec::new(),
        };
        let asked = self.0.iter().rfind(|(asked, _)| same_name(asked, name));
        let [low, high] = asked.map_or_else(|| ends(low, high, usual.as_number().unwrap_or(0.0)), |&(_, ends)| ends);
        let [low, high] = if is_whole { [low.ceil(), high.floor()] } else { [low, high] };
        // Dividing first keeps the widest ranges finite.
        let step = round_step(high / (most - 1) as f64 - low / (most - 1) as f64, is_whole);
        let inner = (1..most).map(|count| ((low / step).floor() + count as f64) * step);
        let inner = inner.filter(|&x| low < x && x < high - step * 1e-9);
        let mut samples: Vec<f64> = [low].into_iter().chain(inner).chain([high.max(low)]).collect();
        samples.dedup();
        samples.into_iter().map(Value::from).collect()
    }
}

/// A range around `usual`, where the rules leave an end open.
fn ends(low: Option<f64>, high: Option<f64>, usual: f64) -> [f64; 2] {
    let reach = (usual.abs() * 2.0).clamp(USUAL_REACH, f64::MAX);
    let reach = if usual.abs() < 1.0 && usual != 0.0 { 1.0 } else { reach };
    // What starts at 1, such as a level, seldom means anything at 0.
    let start = if usual < 0.0 { -reach } else { f64::from(u8::from(usual == 1.0)) };
    let low = low.unwrap_or(if high.is_some_and(|high| high <= start) { -reach } else { start });
    [low, high.unwrap_or(reach)]
}

/// The least of 1, 2, 5, 10 and so on, or of their tenths, that is not below `least`.
fn round_step(least: f64, is_whole: bool) -> f64 {
    let least = least.max(if is_whole { 1.0 } else { f64::MIN_POSITIVE });
    let unit = 10_f64.powf(least.log10().floor());
    unit * [1.0, 2.0, 5.0].into_iter().find(|factor| unit * factor >= least * (1.0 - 1e-9)).unwrap_or(10.0)
}
