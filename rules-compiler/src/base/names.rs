//! Names match ignoring case, spaces, `-` and `_`, and keys ignoring case alone.

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::limits::NAME_BYTES;
use rules_runtime::case;
use std::borrow::Cow;
use std::collections::HashMap;
use std::marker::PhantomData;

const FEW: usize = 24;

/// One kind of names. Each gets the next id.
#[derive(Clone, Debug)]
pub(crate) struct Names<Id> {
    /// What these are names of, for messages.
    noun: &'static str,
    positions: HashMap<String, usize>,
    declared: Vec<(String, Span)>,
    id: PhantomData<Id>,
}

/// What is the same for all spellings of `name`.
pub(crate) fn significant(name: &str) -> String {
    // Most names have nothing to leave out, and the macro runs unoptimised.
    let mut rest = name.as_bytes();
    while let [b'.'..=b'^' | b'a'..=b'z', after @ ..] = rest {
        rest = after;
    }
    if rest.is_empty() {
        return name.to_ascii_lowercase();
    }
    // Control characters count as the spaces that names are shown with.
    case::significant(name).filter(|character| !character.is_control()).collect()
}

/// What is the same for all spellings of the key of a row or an object.
pub(crate) fn folded(key: &str) -> String {
    if key.is_ascii() { key.to_ascii_lowercase() } else { with_plain_spaces(key).chars().map(case::fold).collect() }
}

/// A key as it would be typed. One that was pasted may hold spaces that do not break, and look the same.
pub(crate) fn with_plain_spaces(key: &str) -> Cow<'_, str> {
    if key.is_ascii() { key.into() } else { key.replace(case::FIXED_SPACES, " ").into() }
}

impl<Id: From<usize>> Names<Id> {
    pub(crate) fn new(noun: &'static str) -> Self {
        Self { noun, positions: HashMap::new(), declared: Vec::new(), id: PhantomData }
    }

    /// Adds a name, or reports that it is taken.
    pub(crate) fn declare(&mut self, name: &str, span: Span, diagnostics: &mut Diagnostics) -> Outcome<Id> {
        let key = significant(name);
        if key.is_empty() {
            return diagnostics.fail(Diagnostic::at(span, format!("this {} has no name", self.noun)));
        }
        if name.len() > NAME_BYTES {
            diagnostics.report(Diagnostic::at(span, format!("this name is longer than {NAME_BYTES} bytes")));
        }
        if let Some(&first) = self.positions.get(&key) {
            let (spelling, first) = &self.declared[first];
            let mut problem = Diagnostic::at(span, format!("there are two {}s called `{name}`", self.noun));
            if spelling != name {
                problem = problem.help("names match ignoring case, spaces, `-` and `_`");
            }
            return diagnostics.fail(problem.label("declared again here").related(*first, "first declared here"));
        }
        self.positions.insert(key, self.declared.len());
        self.declared.push((name.to_owned(), span));
        Ok((self.declared.len() - 1).into())
    }

    pub(crate) fn get(&self, name: &str) -> Option<Id> {
        self.position(name).map(Id::from)
    }

    /// [`Names::get`] for a name that is written at `usage`, which is recorded.
    pub(crate) fn refer(&self, name: &str, usage: Span, diagnostics: &mut Diagnostics) -> Option<Id> {
        let position = self.position(name)?;
        diagnostics.refer(usage, self.declared[position].1);
        Some(position.into())
    }

    fn position(&self, name: &str) -> Option<usize> {
        // Among few names, finding the very spelling is quicker than hashing, where the macro runs unoptimised.
        let count = self.declared.len();
        let mut rest = self.declared.as_slice();
        while count <= FEW
            && let [(spelling, _), after @ ..] = rest
        {
            if spelling.as_str() == name {
                return Some(count - rest.len());
            }
            rest = after;
        }
        if count == 0 { None } else { self.positions.get(&significant(name)).copied() }
    }

    pub(crate) fn len(&self) -> usize {
        self.declared.len()
    }

    /// The name at `position`, as it was declared.
    pub(crate) fn name(&self, position: usize) -> &str {
        &self.declared[position].0
    }

    /// The names as they were declared.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.declared.iter().map(|(name, _)| name.as_str())
    }

    /// The id of `name`, or the problem that there is none, which is for the caller to place and report.
    pub(crate) fn resolve(&self, name: &str, diagnostics: &mut Diagnostics) -> Result<Id, Diagnostic> {
        let unknown = || Diagnostic::general(format!("there is no {} called `{name}`", self.noun));
        self.get(name).ok_or_else(|| unknown().suggest(name, diagnostics.candidates(self.iter())))
    }

    /// [`Names::resolve`] for a name from outside the rules.
    pub(crate) fn find(&self, name: &str) -> Result<Id, Diagnostic> {
        self.resolve(name, &mut Diagnostics::default())
    }
}
