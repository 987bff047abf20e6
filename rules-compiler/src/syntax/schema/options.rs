//! The tokens after the head of a line.

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Snippet, schema};
use crate::syntax::{comment, keyword};

pub(super) struct Options<'a>(Vec<(&'static str, Snippet<'a>)>);

impl<'a> Options<'a> {
    /// Keeps those of `fields` that have one of the `known` tokens, and reports the others.
    pub(super) fn read(
        head: &str,
        fields: &[Snippet<'a>],
        known: &[&'static str],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut options = Self(Vec::new());
        for field in fields {
            match options.field(head, field, known) {
                Ok(option) => options.0.push(option),
                Err(problem) => _ = diagnostics.report(problem),
            }
        }
        options
    }

    fn field(
        &self,
        head: &str,
        field: &Snippet<'a>,
        known: &[&'static str],
    ) -> Result<(&'static str, Snippet<'a>), Diagnostic> {
        if let Some(problem) = comment::misplaced(field) {
            return Err(problem);
        }
        let Some((word, value)) = field.split_around(":") else {
            return Err(Diagnostic::at(field.span, format!("expected `TOKEN:value`, but found `{field}`")));
        };
        let Some(&token) = known.iter().find(|token| token.eq_ignore_ascii_case(&word)) else {
            let problem = Diagnostic::at(word.span, format!("`{word}` does not go with `{head}`"));
            return Err(match schema::head(field) {
                Some(_) => problem.help("start a line of its own with it, and do not indent that"),
                None => problem.suggest(&word, known.iter().copied()),
            });
        };
        if self.get(token).is_some() {
            return Err(Diagnostic::at(word.span, format!("`{word}` is given twice for `{head}`")));
        }
        if value.is_empty() {
            return Err(Diagnostic::at(field.span, format!("`{word}` has no value")));
        }
        Ok((token, value))
    }

    /// Each as it is written.
    pub(super) fn fields(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(token, value)| format!("{token}:{value}"))
    }

    pub(super) fn get(&self, token: &str) -> Option<Snippet<'a>> {
        self.0.iter().find(|(known, _)| *known == token).map(|(_, value)| value.clone())
    }

    /// A name or a path, which may be in quotes.
    pub(super) fn name(&self, token: &str) -> Option<Snippet<'a>> {
        self.get(token).map(schema::unquoted)
    }

    /// The names in `A|B`.
    pub(super) fn names(&self, token: &str) -> Vec<Snippet<'a>> {
        self.get(token).iter().flat_map(|names| names.parts(b'|')).map(schema::unquoted).collect()
    }

    pub(super) fn flag(&self, token: &str, diagnostics: &mut Diagnostics) -> Option<(Snippet<'a>, bool)> {
        self.get(token).map(|text| (text.clone(), keyword::flag(&text, diagnostics)))
    }
}
