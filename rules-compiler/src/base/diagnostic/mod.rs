//! Problems in the rules, kept as plain data until they are shown.

mod suggest;

pub(crate) use suggest::{closest, is_one_edit, slip};

use crate::base::references::Reference;
use crate::base::{Span, limits};
use std::collections::HashSet;
use std::fmt::Display;

/// Proof that a problem was reported. Whoever gets one stays silent, so mistakes do not cascade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reported(());

impl Reported {
    /// For a part that cannot be checked, such as an argument of a function that nothing calls, or not yet. It is no mistake.
    pub(crate) const UNKNOWABLE: Self = Self(());
}

/// A result, unless a problem was reported.
pub(crate) type Outcome<T> = Result<T, Reported>;

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) message: String,
    pub(crate) span: Option<Span>,
    pub(crate) label: String,
    /// The other parties to the problem.
    pub(crate) related: Vec<(Span, String)>,
    pub(crate) helps: Vec<String>,
    pub(crate) is_warning: bool,
}

impl Diagnostic {
    pub(crate) fn at(span: Span, message: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::general(message) }
    }

    /// A problem with no place in a file.
    pub(crate) fn general(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { message, span: None, label: String::new(), related: Vec::new(), helps: Vec::new(), is_warning: false }
    }

    /// Gives a general problem its place.
    pub(crate) fn placed(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(crate) fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// Suggests the one of `known` that `written` looks like, or lists them if they are few.
    pub(crate) fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        match closest(written, known.iter().copied()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if (1..=12).contains(&known.len()) => self.help(format!("the choices are {}", list(known, "and"))),
            None => self,
        }
    }
}

/// Collects what one run finds: every problem, and what each name refers to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostics {
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) references: Vec<Reference>,
    /// A function that is called twice, or a line shared by two sheets, is still one mistake.
    seen: HashSet<(Option<Span>, String)>,
    /// Errors past [`limits::KEPT_ERRORS`].
    pub(crate) dropped: usize,
    /// How much of [`limits::OPERATIONS`] the run has used.
    operations: usize,
    /// And how much of [`limits::CANDIDATES`].
    candidates: usize,
}

impl Diagnostics {
    pub(crate) fn report(&mut self, problem: Diagnostic) -> Reported {
        if self.errors.len() == limits::KEPT_ERRORS {
            self.dropped += 1;
        } else if self.seen.insert((problem.span, problem.message.clone())) {
            self.errors.push(problem);
        }
        Reported(())
    }

    pub(crate) fn fail<T>(&mut self, problem: Diagnostic) -> Outcome<T> {
        Err(self.report(problem))
    }

    pub(crate) fn warn(&mut self, problem: Diagnostic) {
        if self.seen.insert((problem.span, problem.message.clone())) {
            self.warnings.push(Diagnostic { is_warning: true, ..problem });
        }
    }

    pub(crate) fn refer(&mut self, usage: Span, declaration: Span) {
        self.references.push(Reference { usage, declaration });
    }

    /// Runs `work`, and forgets all that it found unless it gives a result.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut references = std::mem::take(&mut self.references);
        let mut trial = self.clone();
        let result = work(&mut trial);
        if result.is_some() {
            references.append(&mut trial.references);
            *self = trial;
        }
        self.references = references;
        result
    }

    /// Counts `operations` towards the limit of the run. Only the place that first passes it is reported.
    pub(crate) fn spend(&mut self, operations: usize, span: Span) -> Outcome<()> {
        let before = self.operations;
        self.operations = before.saturating_add(operations);
        if self.operations <= limits::OPERATIONS {
            return Ok(());
        } else if before > limits::OPERATIONS {
            return Err(Reported(()));
        }
        let problem = Diagnostic::at(span, format!("the rules come to more than {} operations", limits::OPERATIONS));
        self.fail(problem.label("the limit is passed here").help(
            "a function counts at each call, and a modifier for each object that it aims at: work out what they share in a stat",
        ))
    }

    /// All of `known`, to be searched for what a mistake meant, or none once that is not worth the time:
    /// when further errors will only be counted, or many names have been searched already.
    pub(crate) fn candidates<T>(&mut self, known: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let is_worthwhile = self.errors.len() < limits::DIAGNOSTICS && self.candidates < limits::CANDIDATES;
        is_worthwhile.then_some(known).into_iter().flatten().inspect(|_| self.candidates += 1)
    }

    pub(crate) fn error_count(&self) -> usize {
        self.errors.len() + self.dropped
    }

    /// The proof for a problem that an earlier stage reported.
    pub(crate) fn earlier(&mut self) -> Reported {
        self.outcome().err().unwrap_or_else(|| self.report(Diagnostic::general("the compiler lost track of an error")))
    }

    pub(crate) fn outcome(&self) -> Outcome<()> {
        if self.errors.is_empty() { Ok(()) } else { Err(Reported(())) }
    }
}

/// Runs through all of `outcomes`, so that each can report, and then fails if one did.
pub(crate) fn all<T>(outcomes: impl IntoIterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    let outcomes = outcomes.into_iter();
    let mut values = Vec::with_capacity(outcomes.size_hint().0);
    let mut failure = None;
    for outcome in outcomes {
        match outcome {
            Ok(value) => values.push(value),
            Err(reported) => failure = Some(reported),
        }
    }
    failure.map_or(Ok(values), Err)
}

/// "`a`, `b` and `c`".
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| format!("`{item}`")).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "1 row", "2 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
