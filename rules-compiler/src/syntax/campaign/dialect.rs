//! Rewrites a campaign's formulas into the common language. One that reads the same in both keeps its exact places.

use super::scope::{EQUIPMENT, EQUIPMENT_MODIFIER, PART};
use super::variables::{Declaration, Declarations};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::source::Snippet;
use crate::syntax::formula::lexer::{self, Kind, Token};
use crate::syntax::formula::of_part;
use crate::syntax::model::{Modifier, Start, Variable};
use rules_runtime::case;

/// The channels that PCGen declares by itself.
const CHANNELS: [&str; 3] = ["Age", "Gold", "Height"];

pub(super) struct Dialect<'a, 'r> {
    pub(super) declarations: Declarations<'a>,
    pub(super) diagnostics: &'r mut Diagnostics,
}

impl<'a> Dialect<'a, '_> {
    /// The variable that holds `channel`. A channel may share its name with a variable, and then makes way.
    pub(super) fn channel_name(&self, channel: &str) -> String {
        let is_taken = self.variables(channel).next().is_some();
        if is_taken { format!("{channel}Input") } else { channel.to_owned() }
    }

    fn variables(&self, name: &str) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.called(name).filter(|known| !known.is_channel())
    }

    /// The variable that `name` is for an object of `scope`.
    fn variable(&self, name: &str, scope: Option<&str>) -> Option<&Declaration<'a>> {
        let visible: &[&str] = match &scope {
            Some(PART | EQUIPMENT_MODIFIER) => &[PART, EQUIPMENT],
            scope => scope.as_slice(),
        };
        let known: Vec<_> = self.variables(name).collect();
        let local = known.iter().find(|known| visible.iter().any(|scope| known.is_in(scope)));
        local.or_else(|| known.iter().find(|known| known.scope.is_none())).copied()
    }

    /// Translates a modifier that is read in `scope`, or in one `part` of an item.
    pub(super) fn modifier(
        &mut self,
        mut modifier: Modifier<'a>,
        scope: Option<&str>,
        part: Option<usize>,
    ) -> Outcome<Modifier<'a>> {
        let target = self.variable(&modifier.variable, part.map(|_| PART).or(scope));
        let is_text = target.is_some_and(|target| case::same_name(target.format(), "STRING"));
        if let Some(part) = part.filter(|_| target.is_some_and(|target| target.is_in(PART))) {
            modifier.variable = Snippet::standing_for(of_part(part, &modifier.variable), modifier.variable.span);
        }
        let amount = modifier.amount.text;
        modifier.amount = if is_text {
            Snippet::standing_for(format!("\"{}\"", amount.replace('"', "\"\"")), amount.span).into()
        } else {
            self.formula(amount, part)?.into()
        };
        modifier.condition = modifier.condition.map(|condition| self.formula(condition, part)).transpose()?;
        Ok(modifier)
    }

    pub(super) fn formula(&mut self, text: Snippet<'a>, part: Option<usize>) -> Outcome<Snippet<'a>> {
        if part.is_none() && !text.contains(['(', '%']) {
            return Ok(text);
        }
        // The checker reports what is not a formula, unless it is a constant.
        let Ok(tokens) = lexer::tokens(&text) else { return Ok(text) };
        let mut rewritten = String::new();
        let mut copied = 0;
        for position in 0..tokens.len() {
            let is_member = position > 0 && tokens[position - 1].kind == Kind::Symbol(".");
            if let Some((length, new)) = self.replacement(&text, &tokens[position..], part.filter(|_| !is_member))? {
                rewritten.extend([&text[copied..tokens[position].range.start], &new]);
                copied = tokens[position + length - 1].range.end;
            }
        }
        Ok(if copied == 0 { text } else { Snippet::standing_for(rewritten + &text[copied..], text.span) })
    }

    /// How many of `tokens` to replace, and with what.
    fn replacement(&mut self, text: &str, tokens: &[Token], part: Option<usize>) -> Outcome<Option<(usize, String)>> {
        let word = &text[tokens[0].range.clone()];
        let kinds: Vec<&Kind> = tokens.iter().take(4).map(|token| &token.kind).collect();
        Ok(match kinds[..] {
            // A remainder has the sign of its left side, so a sign on the right only makes `%` look like a percentage.
            [Kind::Symbol("%"), Kind::Symbol("-" | "+"), Kind::Name | Kind::Number(_) | Kind::Symbol("("), ..] => {
                Some((2, "%".to_owned()))
            }
            [Kind::Symbol("%"), Kind::Symbol("("), ..] => None,
            [Kind::Symbol("%"), Kind::Symbol(_) | Kind::End, ..] => {
                let problem =
                    Diagnostic::at(tokens[0].span, "in a campaign `%` is a remainder, so a value must follow it");
                return self.diagnostics.fail(problem.help("for a percentage, divide by 100"));
            }
            [Kind::Name, Kind::Symbol("("), ..] if word.eq_ignore_ascii_case("round") => {
                Some((1, "roundHalfUp".to_owned()))
            }
            [Kind::Name, Kind::Symbol("("), ref rest @ ..] if word.eq_ignore_ascii_case("input") => {
                let [Kind::Text(name), Kind::Symbol(")")] = rest else {
                    let problem = Diagnostic::at(tokens[0].span, "`input` takes the name of a channel, in quotes");
                    return self.diagnostics.fail(problem.help("write it like `input(\"StatScore\")`"));
                };
                Some((4, format!("`{}`", self.channel(name, &tokens[2])?)))
            }
            [Kind::Name, Kind::Symbol("(" | "["), ..] => None,
            [Kind::Name, ..] => part
                .filter(|_| self.variables(word).any(|known| known.is_in(PART)))
                .map(|part| (1, format!("`{}`", of_part(part, word)))),
            _ => None,
        })
    }

    fn channel(&mut self, name: &str, written: &Token) -> Outcome<String> {
        if !self.declarations.called(name).any(Declaration::is_channel) {
            let Some(own) = CHANNELS.iter().find(|own| case::same_name(own, name)) else {
                let problem = Diagnostic::at(written.span, format!("there is no channel called `{name}`"));
                let channels = self.diagnostics.candidates(&self.declarations.all).filter(|known| known.is_channel());
                let problem = problem.suggest(name, channels.map(|known| &*known.variable.name).chain(CHANNELS));
                return self.diagnostics.fail(problem);
            };
            let variable = Variable::new(Snippet::new(own, written.span), None, Start::Input);
            self.declarations.add(Declaration { scope: None, variable });
        }
        Ok(self.channel_name(name))
    }
}
