//! What a case expects.

/// The output of a command, or its diagnostics.
pub(super) type Outcome = Result<String, String>;

/// The lines that follow a command in a `.case` file:
///
/// - `VALUE` or `=VALUE`: the next line of the output. Numbers compare to 1e-12.
/// - `~ NAME 5/8`: a line of the output starts with this name, a tab and this fraction.
/// - `? TEXT`: the output holds this text.
/// - `! WORD…`: it fails, and the diagnostics hold each word, ignoring case.
/// - `or ! WORD…`, after the others: such a failure is right too.
#[derive(Clone, Debug, Default)]
pub struct Wanted(pub(super) Vec<String>);

impl Wanted {
    /// From the expected field of a row.
    pub(super) fn recorded(field: &str) -> Self {
        let text = field.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        Self(vec![if field == "ERROR" { "!".to_owned() } else { format!("={}", text.unwrap_or(field)) }])
    }

    /// How `outcome` falls short, if it does.
    pub fn problem(&self, outcome: &Outcome) -> Option<String> {
        let failure = self.0.iter().find_map(|line| line.trim_start_matches("or ").strip_prefix('!'));
        let is_met = match outcome {
            Ok(output) => !self.0.iter().any(|line| line.starts_with('!')) && self.suits(output),
            Err(said) => failure.is_some_and(|words| {
                shlex::split(words).unwrap().iter().all(|word| said.to_lowercase().contains(&word.to_lowercase()))
            }),
        };
        (!is_met).then(|| format!("wanted {:?}, but got {outcome:?}", self.0))
    }

    fn suits(&self, output: &str) -> bool {
        let marked = |mark: &'static str| self.0.iter().filter_map(move |line| line.strip_prefix(mark));
        let is_value = |line: &&String| !["? ", "~ ", "or !"].iter().any(|mark| line.starts_with(mark));
        let values: Vec<&String> = self.0.iter().filter(is_value).collect();
        let has_values = output.lines().count() == values.len()
            && output.lines().zip(&values).all(|(line, value)| same(line, value.strip_prefix('=').unwrap_or(value)));
        (values.is_empty() || has_values)
            && marked("? ").all(|text| output.contains(text))
            && marked("~ ").all(|odds| has_odds(output, odds))
    }
}

fn has_odds(output: &str, wanted: &str) -> bool {
    let (name, fraction) = wanted.rsplit_once(' ').expect("a name and a fraction");
    output.lines().any(|line| line.split('\t').take(2).eq([name, fraction]))
}

fn same(got: &str, wanted: &str) -> bool {
    match (got.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(got), Ok(wanted)) => (got - wanted).abs() <= 1e-12 * wanted.abs().max(1.0),
        _ => got == wanted,
    }
}
