//! What a cell of Luban's row `##type` says.

use crate::lang::Format;
use crate::syntax::table::formats;

/// What may stand between the numbers of a vector.
const VECTOR_SEPARATORS: &str = ",;|";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// The table has no types.
    #[default]
    Untyped,
    Single,
    List,
    Vector,
    /// A map, or what only Luban's own schema defines: a bean or an enum.
    Other,
}

#[derive(Clone, Default)]
pub(super) struct Type {
    pub(super) kind: Kind,
    /// The format of its value or of each member, if we have one.
    pub(super) format: Option<String>,
    pub(super) separators: Option<String>,
    pub(super) is_nullable: bool,
}

impl Type {
    /// Reads `int?`, `int#ref=Items`, `list,int`, `(array#sep=;),int` and their like.
    pub(super) fn read(written: &str) -> Self {
        let (outer, after_word) = first_word(written);
        let plain = |word: &str| formats::plain(word).map(|_| word.to_owned());
        let mut read = Self { is_nullable: after_word.starts_with('?'), ..Self::default() };
        match outer {
            "" => {}
            "list" | "array" | "set" => {
                let (own, rest) = match after_word.split_once(')').filter(|_| written.starts_with('(')) {
                    Some(parts) => parts,
                    // What follows a bracket is said of the member.
                    None => (after_word.split('(').next().unwrap_or_default(), after_word),
                };
                let member = rest.split_once(',').map(|(_, member)| first_word(member.trim_start_matches(',')).0);
                read.kind = Kind::List;
                read.format = member.and_then(plain);
                read.separators = separators(own).or_else(|| read.format.as_ref().and(separators(rest)));
            }
            "vector2" | "vector3" | "vector4" | "vec2" | "vec3" | "vec4" => {
                read.kind = Kind::Vector;
                read.format = plain("float");
                read.separators = separators(after_word).or(Some(VECTOR_SEPARATORS.to_owned()));
            }
            _ => {
                read.format = plain(outer);
                read.kind = if read.format.is_some() || outer == "datetime" { Kind::Single } else { Kind::Other };
            }
        }
        read
    }

    /// Whether its value may take several cells.
    pub(super) fn is_compound(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Vector | Kind::Other)
    }

    pub(super) fn holds_text(&self) -> bool {
        self.format.as_deref().and_then(formats::plain) == Some(Format::Text)
    }

    /// What our row of formats would say.
    pub(super) fn column_format(&self) -> Option<String> {
        self.format.as_ref().map(|format| if self.is_compound() { format!("{format}[]") } else { format.clone() })
    }
}

/// The word that `text` starts with, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(['(', ' ']);
    text.split_at(text.find(|next: char| !next.is_alphanumeric() && !"._".contains(next)).unwrap_or(text.len()))
}

/// The signs after `sep=`, each of which separates.
pub(super) fn separators(attributes: &str) -> Option<String> {
    let (_, rest) = attributes.split_once("sep=")?;
    let mut signs = rest.char_indices().skip(1);
    let ends = |&(at, sign): &(usize, char)| {
        let starts_member = sign == ',' && rest[at + 1..].trim_start().starts_with(char::is_alphabetic);
        sign.is_alphanumeric() || "#&)".contains(sign) || starts_member
    };
    let signs = &rest[..signs.find(ends).map_or(rest.len(), |(at, _)| at)];
    (!signs.is_empty()).then(|| signs.to_owned())
}
