//! Where and why a rule faults, as the runtime is told.

use super::Fault;
use super::schema::Variable;
use crate::base::Span;
use crate::lang::operation::Reason;
use crate::lang::table::Tables;
use crate::source::Sources;
use rules_runtime::error::{Cause, OwnedSite};

impl Fault {
    /// The site of this fault in the rule of `subject`.
    pub(crate) fn site(&self, subject: &str, sources: &Sources) -> OwnedSite {
        site(subject, self.span, &self.reason, sources)
    }
}

pub(crate) fn site(subject: &str, span: Span, reason: &Reason, sources: &Sources) -> OwnedSite {
    let one_line = |text: &str| text.replace(char::is_control, " ");
    OwnedSite {
        cause: reason.cause,
        subject: one_line(subject),
        place: one_line(&sources.place(span)),
        names: reason.names().map(one_line).collect(),
    }
}

/// The site that refuses a value of the wrong format for an input.
pub(crate) fn wrong_format_site(input: &Variable, tables: &Tables, sources: &Sources) -> OwnedSite {
    site(&input.name, input.span, &Reason::naming(Cause::WrongFormat, [&*tables.described(input.format)]), sources)
}
