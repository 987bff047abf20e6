//! One line of an object file: which object it is about, and what it says of it.

use super::line::{self, Skipped, value_of};
use super::scope::{ABILITY, EQUIPMENT};
use super::variables::FACE;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits;
use crate::source::Snippet;
use crate::syntax::formula::Dialect;
use crate::syntax::model::formula::Amount;
use crate::syntax::model::{Modifier, Object, Operation};
use crate::syntax::object;
use crate::syntax::token::{Field, Token};

/// What a line does. Each kind waits for all lines of the kinds before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Define,
    Copy,
    Modify,
    Forget,
}

#[derive(Clone)]
pub(super) struct Record<'a> {
    /// Its name is the key.
    pub(super) object: Object<'a>,
    pub(super) title: Snippet<'a>,
    pub(super) category: Option<Snippet<'a>>,
    /// The `SOURCEDATE`, whose text sorts by time.
    pub(super) date: Option<Snippet<'a>>,
    /// Each with its part, from 1.
    pub(super) part_modifiers: Vec<(usize, Modifier<'a>)>,
}

impl<'a> Record<'a> {
    pub(super) fn new(name: Snippet<'a>) -> Self {
        let object = Object::new(name.clone(), Vec::new());
        Self { object, title: name, category: None, date: None, part_modifiers: Vec::new() }
    }

    pub(super) fn has_effects(&self) -> bool {
        !(self.object.modifiers.is_empty() && self.object.grants.is_empty() && self.part_modifiers.is_empty())
    }

    /// Adds what a later line says.
    pub(super) fn extend(&mut self, later: Self) {
        self.object.modifiers.extend(later.object.modifiers);
        self.object.grants.extend(later.object.grants);
        self.object.groups.extend(later.object.groups);
        self.part_modifiers.extend(later.part_modifiers);
    }

    /// Reads a token that modifies, grants or groups, and tells whether `field` is one.
    pub(super) fn describe(&mut self, field: &Snippet<'a>, diagnostics: &mut Diagnostics) -> bool {
        const TOKENS: [(&str, Token); 4] = [
            ("MODIFY", Token::Modify),
            ("MODIFYOTHER", Token::ModifyOther),
            ("GRANT", Token::Grant),
            ("GROUP", Token::Group),
        ];
        for (word, token) in TOKENS {
            if let Some(value) = value_of(field, word) {
                line::refuse_spaced(field, diagnostics);
                let field = Field { token, word: field.slice(0..word.len()), value };
                object::describe(
                    &mut self.object,
                    &field,
                    &field.value.parts(b'|'),
                    &field.value.clone().into(),
                    Dialect::OnlyRemainder,
                    diagnostics,
                );
                return true;
            }
        }
        false
    }

    /// Reads `n|TOKEN:value`.
    fn describe_part(&mut self, text: &Snippet<'a>, skipped: &mut Skipped, diagnostics: &mut Diagnostics) {
        let numbered = text.split_around("|").and_then(|(number, field)| Some((number.parse().ok()?, field)));
        let Some((number @ 1..=limits::PARTS, field)) = numbered else {
            let problem =
                Diagnostic::at(text.span, format!("`PART` needs a number from 1 to {}, and a token", limits::PARTS));
            diagnostics.report(problem.help("write it like `PART:1|MODIFY:Damage|SET|1d6`"));
            return;
        };
        let mut part = Self::new(text.clone());
        if part.describe(&field, diagnostics) {
            self.part_modifiers.extend(part.object.modifiers.drain(..).map(|modifier| (number, modifier)));
            self.extend(part);
        } else {
            skipped.add(&field, diagnostics);
        }
    }
}

pub(super) struct Statement<'a> {
    pub(super) action: Action,
    /// The key of the object that it copies, modifies or forgets.
    pub(super) target: Snippet<'a>,
    pub(super) target_category: Option<Snippet<'a>>,
    pub(super) record: Record<'a>,
}

impl<'a> Statement<'a> {
    /// Reads a line of `scope` that starts with `head`.
    pub(super) fn read(
        scope: &str,
        head: &Snippet<'a>,
        fields: &[Snippet<'a>],
        skipped: &mut Skipped,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        line::refuse_spaced(head, diagnostics);
        let markers = [(".COPY=", Action::Copy), (".MOD", Action::Modify), (".FORGET", Action::Forget)];
        let marked = markers.into_iter().find_map(|(marker, action)| Some((action, head.split_around(marker)?)));
        let (action, (target, new_name)) = marked.unwrap_or_else(|| (Action::Define, (head.clone(), head.clone())));
        let (target_category, target) = match target.split_around("|") {
            Some((category, key)) if category.starts_with("CATEGORY=") => {
                (Some(category.after("CATEGORY=".len())), key)
            }
            _ => (None, target),
        };

        let mut record = Record::new(if action == Action::Copy { new_name } else { target.clone() });
        record.category.clone_from(&target_category);
        let mut key = None;
        let mut abbreviation = None;
        for field in fields {
            if let Some(value) = value_of(field, "KEY") {
                key = Some(value);
            } else if let Some(value) = value_of(field, "ABB").filter(|_| scope == "Size") {
                abbreviation = Some(value);
            } else if let Some(value) = value_of(field, "CATEGORY").filter(|_| scope == ABILITY) {
                record.category = Some(value);
            } else if let Some(value) = value_of(field, "SOURCEDATE") {
                record.date = Some(value);
            } else if let Some((value, priority)) = value_of(field, "FACE").zip(face_priority(scope)) {
                record.object.modifiers.push(face(value, priority));
            } else if let Some(value) = value_of(field, "PART") {
                if scope != EQUIPMENT {
                    diagnostics.report(Diagnostic::at(field.span, "only equipment has parts"));
                    continue;
                }
                record.describe_part(&value, skipped, diagnostics);
            } else if !record.describe(field, diagnostics) {
                skipped.add(field, diagnostics);
            }
        }
        if let Some(key) = key.or(abbreviation) {
            line::refuse_spaced(&key, diagnostics);
            record.object.name = key;
        }
        Self { action, target, target_category, record }
    }
}

/// The priority at which the token `FACE` sets `Face`, in the scopes that have that token.
fn face_priority(scope: &str) -> Option<i32> {
    match scope {
        "Race" => Some(10),
        "Template" => Some(100),
        _ => None,
    }
}

/// What `FACE:width` or `FACE:width,depth` stands for.
fn face(value: Snippet<'_>, priority: i32) -> Modifier<'_> {
    let variable = Snippet::standing_for(FACE.to_owned(), value.span);
    let pair = if value.contains(',') { value } else { Snippet::standing_for(format!("{value},0"), value.span) };
    Modifier { priority, ..Modifier::new(variable, Operation::Set, Amount::read(pair.into(), Dialect::OnlyRemainder)) }
}
