//! What the designer's tools want to know about rules that compile. No build needs any of it.

mod cases;
mod conditions;
mod domain;
mod outline;
mod overridden;
mod partial;
mod risk;

pub use domain::Domain;
pub use outline::{FunctionOutline, ListOutline, Outline, ScopeOutline, SheetOutline, StatOutline};
pub use risk::Risk;

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::pipeline::Rules;
use crate::source::Report;
use std::collections::BTreeMap;

impl Rules {
    /// A warning for each rule that can never take effect, whatever the inputs and objects are.
    pub fn idle_rules(&self) -> Report {
        let mut verdicts = Verdicts::default();
        let mut diagnostics = Diagnostics::default();
        for sheet in &self.checked().sheets {
            sheet.variables.iter().for_each(|variable| overridden::judge(variable, &mut verdicts));
        }
        conditions::judge(self, &mut verdicts);
        verdicts.0.into_values().flatten().for_each(|warning| diagnostics.warn(warning));
        diagnostics.into_report(self.sources())
    }
}

/// One line can serve several sheets or objects. It is only idle if it is so for all of them.
#[derive(Default)]
struct Verdicts(BTreeMap<(Span, Aspect), Option<Diagnostic>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aspect {
    Effect,
    Holds,
    Fails,
}

impl Verdicts {
    fn record(&mut self, span: Span, aspect: Aspect, warning: Option<Diagnostic>) {
        if warning.is_some() {
            self.0.entry((span, aspect)).or_insert(warning);
        } else {
            self.0.insert((span, aspect), None);
        }
    }
}
