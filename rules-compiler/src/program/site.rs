//! Where and why a rule faults, as the runtime is told.

use super::Fault;
use crate::base::Span;
use crate::source::Sources;
use rules_runtime::error::HOLE;

impl Fault {
    /// The runtime's description of this fault in the rule of `stat`.
    pub(crate) fn site(&self, stat: &str, sources: &Sources) -> String {
        site(stat, self.span, &self.message, sources)
    }
}

pub(crate) fn site(stat: &str, span: Span, message: &str, sources: &Sources) -> String {
    let line = |text: &str| text.replace(char::is_control, " ");
    format!("{}\n{}\n{message}", line(stat), line(&sources.place(span)))
}

/// The site that refuses a value of the wrong format for an input.
pub(crate) fn wrong_format_site(
    input: &super::schema::Variable,
    tables: &crate::lang::table::Tables,
    sources: &Sources,
) -> String {
    site(&input.name, input.span, &format!("{HOLE} is not {}", tables.described(input.format)), sources)
}

/// A fault's message, from one that has `{}` for each value and no text of the user's.
pub(crate) fn with_holes(message: &str) -> String {
    message.replace("{}", HOLE.encode_utf8(&mut [0; 4]))
}
