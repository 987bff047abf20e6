//! What a case expects.

/// The output of a command, or its diagnostics.
pub(super) type Outcome = Result<String, String>;

/// The lines that follow a command in a `.case` file:
///
/// - `VALUE` or `=VALUE`: the next line of the output. Numbers compare to 1e-12.
/// - `? TEXT`: the output holds this text.
/// - `! WORD…`: it fails, and the diagnostics hold each word, ignoring case.
#[derive(Clone, Debug, Default)]
pub(super) struct Wanted(pub(super) Vec<String>);

impl Wanted {
    /// From the expected field of a row.
    pub(super) fn recorded(field: &str) -> Self {
        let text = field.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        Self(vec![if field == "ERROR" { "!".to_owned() } else { format!("={}", text.unwrap_or(field)) }])
    }

    /// How `outcome` falls short, if it does.
    pub(super) fn problem(&self, outcome: &Outcome) -> Option<String> {
        let is_met = match (self.0.first().and_then(|line| line.strip_prefix('!')), outcome) {
            (Some(words), Err(said)) => {
                shlex::split(words).unwrap().iter().all(|word| said.to_lowercase().contains(&word.to_lowercase()))
            }
            (None, Ok(output)) => self.suits(output),
            _ => false,
        };
        (!is_met).then(|| format!("wanted {:?}, but got {outcome:?}", self.0))
    }

    fn suits(&self, output: &str) -> bool {
        let (texts, values): (Vec<_>, Vec<_>) = self.0.iter().partition(|line| line.starts_with("? "));
        let has_values = output.lines().count() == values.len()
            && output.lines().zip(&values).all(|(line, value)| same(line, value.strip_prefix('=').unwrap_or(value)));
        (values.is_empty() || has_values) && texts.iter().all(|text| output.contains(&text[2..]))
    }
}

fn same(got: &str, wanted: &str) -> bool {
    match (got.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(got), Ok(wanted)) => (got - wanted).abs() <= 1e-12 * wanted.abs().max(1.0),
        _ => got == wanted,
    }
}
