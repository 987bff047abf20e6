//! Files of objects: which lines are objects, of which scope, and which of them a filter lets through.

use super::Reader;
use super::line::{Line, lines, token, value_of};
use super::record::{Action, Statement};
use super::roster::Roster;
use super::scope::{self, ABILITY};
use crate::base::diagnostic::{Diagnostic, closest};
use crate::base::names::folded;
use crate::source::{Content, Filter, Listing, Snippet, TAGS};
use crate::syntax::object::scope_name;
use rules_runtime::case;
use std::collections::HashMap;

/// The scopes whose objects start with one of some tokens. Their other lines, such as a class's levels, are not objects.
const PREFIXED: [(&str, &[&str]); 3] =
    [("Class", &["CLASS"]), ("Kit", &["STARTPACK"]), ("CompanionMod", &["FOLLOWER", "MASTERBONUSRACE"])];

impl<'a> Reader<'a, '_> {
    /// Reads a file whose objects are all of the scope `own`, or else each start with their scope.
    pub(super) fn objects(&mut self, text: &Snippet<'a>, own: Option<&'static str>, listing: &Listing) {
        let prefixes = PREFIXED.iter().find(|&&(scope, _)| Some(scope) == own).map(|&(_, prefixes)| prefixes);
        let own = own.and_then(|own| self.roster(&Snippet::new(own, listing.span), prefixes.is_some()));
        let mut sieve = listing.filter.as_ref().map(Sieve::new);
        let mut date = None;
        for Line { fields, .. } in lines(text, own.is_some() && prefixes.is_none()) {
            if token(&fields[0]).is_some_and(|word| word.starts_with("SOURCE")) {
                date = fields.iter().find_map(|field| value_of(field, "SOURCEDATE")).or(date);
                continue;
            }
            let (roster, head) = match (own, prefixes) {
                (Some(roster), None) => (roster, fields[0].clone()),
                (Some(roster), Some(prefixes)) => match prefixes.iter().find_map(|word| value_of(&fields[0], word)) {
                    Some(head) => (roster, head),
                    None => {
                        self.skipped.add_all(&fields[usize::from(token(&fields[0]).is_none())..], self.diagnostics);
                        continue;
                    }
                },
                (None, _) => match self.dynamic(&fields[0]) {
                    Some(found) => found,
                    None => continue,
                },
            };
            let roster = &mut self.rosters[roster];
            let mut statement =
                Statement::read(&roster.scope, &head, &fields[1..], &mut self.skipped, self.diagnostics);
            statement.record.date = statement.record.date.or(date.clone());
            if listing.content == Content::Feats {
                let feat = statement.target_category.get_or_insert(Snippet::new("FEAT", listing.span));
                statement.record.category.get_or_insert(feat.clone());
            }
            let key = &statement.record.object.name;
            if !sieve.as_mut().is_none_or(|sieve| sieve.passes(&statement)) {
                roster.leave_out(key);
            } else if &*roster.scope == ABILITY
                && statement.action == Action::Define
                && statement.record.category.is_none()
            {
                let problem = Diagnostic::at(head.span, format!("the ability `{head}` has no category"));
                self.diagnostics.report(problem.help("add a tab and `CATEGORY:FEAT`, or another category"));
                roster.leave_out(key);
            } else {
                roster.add(statement);
            }
        }
        sieve.into_iter().flat_map(Sieve::unused).for_each(|problem| self.diagnostics.warn(problem));
    }

    /// Reads `SCOPE:Name`.
    fn dynamic(&mut self, field: &Snippet<'a>) -> Option<(usize, Snippet<'a>)> {
        let Some((scope, name)) = field.split_around(":") else {
            let problem = Diagnostic::at(field.span, format!("expected `SCOPE:Name`, but found `{field}`"));
            self.diagnostics.report(problem.help("write it like `VISION:Darkvision`"));
            return None;
        };
        Some((self.roster(&scope_name(&scope), true)?, name))
    }

    /// The position of the roster of the scope `name`.
    fn roster(&mut self, name: &Snippet<'a>, accumulates: bool) -> Option<usize> {
        let scope = self.scope(name)?;
        let known = self.rosters.iter().position(|roster| *roster.scope == *scope);
        Some(known.unwrap_or_else(|| {
            self.rosters.push(Roster::new(scope, accumulates));
            self.rosters.len() - 1
        }))
    }

    /// The name that the scope `name` was declared with.
    pub(super) fn scope(&mut self, name: &Snippet<'a>) -> Option<Snippet<'a>> {
        let declared = scope::find(name, self.model).map(|scope| scope.name.clone());
        if declared.is_none() {
            let known = self.model.scopes.iter().map(|scope| &*scope.name).chain(TAGS.iter().map(|&(tag, _)| tag));
            let help = match closest(name, known) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("to declare it, put `DYNAMICSCOPE:{name}` in a `DATACONTROL` file"),
            };
            self.diagnostics.report(Diagnostic::at(name.span, format!("there is no scope called `{name}`")).help(help));
        }
        declared
    }
}

/// A filter, and which of its keys have matched a line.
struct Sieve<'f> {
    filter: &'f Filter,
    /// The positions of its keys, by their folded text.
    positions: HashMap<String, Vec<usize>>,
    used: Vec<bool>,
}

impl<'f> Sieve<'f> {
    fn new(filter: &'f Filter) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (position, named) in filter.keys.iter().enumerate() {
            positions.entry(folded(&named.key)).or_default().push(position);
        }
        Self { filter, positions, used: vec![false; filter.keys.len()] }
    }

    fn passes(&mut self, Statement { record, .. }: &Statement<'_>) -> bool {
        let mut is_named = false;
        for &position in self.positions.get(&folded(&record.object.name)).into_iter().flatten() {
            let categories = self.filter.keys[position].category.as_deref().zip(record.category.as_deref());
            if categories.is_none_or(|(a, b)| case::equal(a, b)) {
                is_named = true;
                self.used[position] = true;
            }
        }
        is_named == self.filter.includes
    }

    fn unused(self) -> impl Iterator<Item = Diagnostic> {
        let unused = self.filter.keys.iter().zip(self.used).filter(|(_, used)| !used);
        unused.map(|(named, _)| {
            Diagnostic::at(named.span, format!("this file has no object whose key is `{}`", named.key))
        })
    }
}
