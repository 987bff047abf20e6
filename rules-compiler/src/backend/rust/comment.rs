//! The user's own words in generated code, as documentation and as comments.

use super::Emitter;
use crate::base::Span;
use crate::base::diagnostic::count;
use crate::program::schema::Variable;
use crate::source::FileKind;
use proc_macro2::TokenStream;
use quote::quote;

/// A comment quotes this many characters of a formula.
const LONGEST_QUOTE: usize = 120;

impl Emitter<'_> {
    /// Documentation: the user's description or else `summary`, and where the item comes from.
    pub(super) fn doc(&self, summary: &str, description: Option<&str>, span: Span) -> TokenStream {
        documented(summary, description, &self.sources.place(span))
    }

    /// [`Emitter::doc`] for a member of a type at `owner`, whose own documentation tells the folder that they share.
    pub(super) fn member_doc(&self, summary: &str, description: Option<&str>, span: Span, owner: Span) -> TokenStream {
        let owners_path = &self.sources.files[owner.file].path;
        let folder = &owners_path[..owners_path.rfind('/').map_or(0, |slash| slash + 1)];
        let place = self.sources.place(span);
        documented(summary, description, place.strip_prefix(folder).unwrap_or(&place))
    }

    /// A line comment before a statement or an item. Tokens cannot hold one, so only a file gets it, from its formatter.
    pub(super) fn comment(&self, text: impl FnOnce() -> String) -> Option<TokenStream> {
        let text = self.is_file.then(|| format!(" {}", words(&text()).collect::<Vec<_>>().join(" ")))?;
        Some(quote!(#[comment = #text]))
    }

    /// What is written at `span`.
    pub(super) fn quoted(&self, span: Span) -> String {
        let file = &self.sources.files[span.file];
        let written = &file.text[span.range()];
        // A cell with a quote in it is itself in quotes, and has each of its own twice.
        let written = if file.kind == FileKind::Table { written.replace("\"\"", "\"") } else { written.to_owned() };
        match written.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("{}…", &written[..end]),
            None => written,
        }
    }

    /// "Attack = 2*Str, then MULTIPLY 1.5, and 3 more modifiers"
    pub(super) fn recipe(&self, variable: &Variable) -> String {
        let recipe = &variable.recipe;
        let mut text = match recipe.start {
            Some(start) => format!("{} = {}", variable.name, self.quoted(start)),
            None if variable.is_input() => format!("{} is an input", variable.name),
            None => format!("{} starts from its default", variable.name),
        };
        for &(operation, amount) in &recipe.modifiers {
            text += &format!(", then {operation} {}", self.quoted(amount));
        }
        if recipe.other_modifiers > 0 {
            let noun = if recipe.modifiers.is_empty() { "modifier" } else { "other modifier" };
            text += &format!(", with {}", count(recipe.other_modifiers, noun));
        }
        text
    }
}

fn documented(summary: &str, description: Option<&str>, place: &str) -> TokenStream {
    let text = format!(" {} ({})", description.map_or_else(|| summary.to_owned(), prose), prose(place));
    quote!(#[doc = #text])
}

/// The words of `text`, without what would end a line or turn its direction.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |character: char| {
        character.is_whitespace()
            || character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// The user's text as one line of Markdown that shows exactly that text.
pub(super) fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for (position, word) in words(text).enumerate() {
        escaped.extend((position > 0).then_some(' '));
        for (at, character) in word.char_indices() {
            let starts_block = position == 0 && matches!(character, '-' | '+' | '=' | ')')
                || position == 0 && character == '.' && at + 1 == word.len();
            let starts_link = character == ':' && word[at..].starts_with("://");
            escaped.extend((starts_block || starts_link || "\\`*_[]<>#|~&!".contains(character)).then_some('\\'));
            escaped.push(character);
        }
    }
    escaped
}
