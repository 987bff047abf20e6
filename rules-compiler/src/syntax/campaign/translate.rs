//! Translates the trees of a campaign's formulas into the common language.

use super::scope::{EQUIPMENT, EQUIPMENT_MODIFIER, PART, of_part};
use super::variables::{Declaration, Declarations};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Snippet;
use crate::syntax::formula::{Expr, ExprKind};
use crate::syntax::model::{Modifier, Start, Variable};
use rules_runtime::case;
use std::sync::Arc;

/// The channels that PCGen declares by itself.
const CHANNELS: [&str; 3] = ["Age", "Gold", "Height"];

pub(super) struct Translator<'a, 'r> {
    pub(super) declarations: Declarations<'a>,
    pub(super) diagnostics: &'r mut Diagnostics,
}

impl<'a> Translator<'a, '_> {
    /// The variable that holds `channel`. A channel may share its name with a variable, and then makes way.
    pub(super) fn channel_name(&self, channel: &str) -> String {
        let is_taken = self.variables(channel).next().is_some();
        if is_taken { format!("{channel}Input") } else { channel.to_owned() }
    }

    fn variables(&self, name: &str) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.called(name).filter(|known| !known.is_channel())
    }

    /// The variable that `name` is for an object of `scope`.
    fn variable(&self, name: &str, scope: Option<&str>) -> Option<&Declaration<'a>> {
        let visible: &[&str] = match &scope {
            Some(PART | EQUIPMENT_MODIFIER) => &[PART, EQUIPMENT],
            scope => scope.as_slice(),
        };
        let known: Vec<_> = self.variables(name).collect();
        let local = known.iter().find(|known| visible.iter().any(|scope| known.is_in(scope)));
        local.or_else(|| known.iter().find(|known| known.scope.is_none())).copied()
    }

    /// Translates a modifier that is read in `scope`, or in one `part` of an item.
    pub(super) fn modifier(
        &mut self,
        mut modifier: Modifier<'a>,
        scope: Option<&str>,
        part: Option<usize>,
    ) -> Modifier<'a> {
        let target = self.variable(&modifier.variable, part.map(|_| PART).or(scope));
        let is_text = target.is_some_and(|target| case::same_name(target.format(), "STRING"));
        if let Some(part) = part.filter(|_| target.is_some_and(|target| target.is_in(PART))) {
            modifier.variable = Snippet::standing_for(of_part(part, &modifier.variable), modifier.variable.span);
        }
        let written = &modifier.amount.cell.text;
        if is_text {
            modifier.amount.tree = Arc::new(Expr { kind: ExprKind::Text(written.to_string()), span: written.span });
        } else {
            self.translate(Arc::make_mut(&mut modifier.amount.tree), part);
        }
        if let Some(condition) = &mut modifier.condition {
            self.translate(Arc::make_mut(&mut condition.tree), part);
        }
        modifier
    }

    /// Translates a formula that is read in one `part` of an item, or in none.
    pub(super) fn translate(&mut self, expr: &mut Expr, part: Option<usize>) {
        match &mut expr.kind {
            // Its names have lost their arguments, so only its problem is kept.
            ExprKind::Error(_, names) => names.clear(),
            ExprKind::Call(callee, _) if callee.text.eq_ignore_ascii_case("round") => {
                callee.text = "roundHalfUp".to_owned();
            }
            ExprKind::Call(callee, arguments) if callee.text.eq_ignore_ascii_case("input") => {
                let channel = match &arguments[..] {
                    [Expr { kind: ExprKind::Text(name), span }] => self.channel(name, *span),
                    _ => Err(Diagnostic::at(callee.span, "`input` takes the name of a channel, in quotes")
                        .help("write it like `input(\"StatScore\")`")),
                };
                expr.kind = channel.map_or_else(|problem| ExprKind::Error(problem.into(), Vec::new()), ExprKind::Name);
            }
            ExprKind::Name(name) => {
                if let Some(part) = part.filter(|_| self.variables(name).any(|known| known.is_in(PART))) {
                    *name = of_part(part, name);
                }
            }
            _ => {}
        }
        expr.parts_mut().into_iter().for_each(|inner| self.translate(inner, part));
    }

    /// The variable that holds the channel `name`, which is written at `span`.
    fn channel(&mut self, name: &str, span: Span) -> Result<String, Diagnostic> {
        if !self.declarations.called(name).any(Declaration::is_channel) {
            let Some(own) = CHANNELS.iter().find(|own| case::same_name(own, name)) else {
                let problem = Diagnostic::at(span, format!("there is no channel called `{name}`"));
                let channels = self.diagnostics.candidates(&self.declarations.all).filter(|known| known.is_channel());
                let problem = problem.suggest(name, channels.map(|known| &*known.variable.name).chain(CHANNELS));
                return Err(problem);
            };
            let variable = Variable::new(Snippet::new(own, span), None, Start::Input);
            self.declarations.add(Declaration { scope: None, variable });
        }
        Ok(self.channel_name(name))
    }
}
