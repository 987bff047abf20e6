//! The lines that `explain` replays.

use super::{Writer, write};
use crate::base::id::{VariableId, with_ids};
use crate::check::{Modifier, Start, Variable};
use crate::lang::{Datum, Format};
use rules_runtime::objects::catalog::{Amount, Line, NONE, Role, halves};
use rules_runtime::{Operation, Value};

/// The positions of a variable's lines in its breakdown.
pub(crate) mod line {
    pub(crate) const START: u32 = 0;

    pub(crate) fn modifier(position: usize) -> u32 {
        position as u32 + 1
    }

    pub(crate) fn bound(variable: &crate::check::Variable, which: usize) -> u32 {
        modifier(variable.modifiers.len() + variable.bounds[..which].iter().flatten().count())
    }
}

impl Writer<'_> {
    pub(super) fn breakdowns(&mut self) {
        let mut count = 0;
        for (_, variable) in with_ids::<VariableId, _>(self.sheet.declared()) {
            write(&mut self.layout.breakdowns.stacks, &[count]);
            let lines = if variable.has_breakdown() { self.lines(variable) } else { Vec::new() };
            lines.iter().for_each(|line| write(&mut self.layout.breakdowns.lines, &line.words()));
            count += lines.len() as u32;
        }
        write(&mut self.layout.breakdowns.stacks, &[count]);
    }

    fn line(
        &mut self,
        role: Role,
        operation: Operation,
        source: Option<&str>,
        amount: Option<&Datum>,
        format: Format,
    ) -> Line {
        let (amount, [low, high]) =
            match amount.and_then(|amount| self.checked.tables.value(amount, format.in_formulas())) {
                None => (Amount::Noted, [0; 2]),
                Some(Value::Number(number)) => (Amount::Number, halves(number.to_bits())),
                // With all its digits, since it is read back.
                Some(Value::Pair(pair)) => (Amount::Label, [self.label(&format!("{},{}", pair.x, pair.y)), 0]),
                Some(other) => (Amount::Label, [self.label(&other.to_string()), 0]),
            };
        let role = role as u32;
        let operation = operation as u32;
        let amount = amount as u32;
        let source = source.map_or(NONE, |source| self.label(source));
        Line {
            role,
            object: NONE,
            owner: NONE,
            source,
            condition: NONE,
            kind: NONE,
            operation,
            priority: 0,
            amount,
            low,
            high,
        }
    }

    /// What a breakdown calls a modifier, unless that is just the name of its object.
    fn source_of(&self, modifier: &Modifier) -> Option<String> {
        let name = |object| self.sheet.stats.scopes.object_name(object, &self.checked.tables);
        let place = || self.sources.place(modifier.amount.span);
        match modifier.owner.map(|owner| owner.object).filter(|&target| Some(target) != modifier.source) {
            Some(target) => Some(format!(
                "{}, for {}",
                modifier.source.map_or_else(place, |source| name(source).to_owned()),
                name(target)
            )),
            None => modifier.source.is_none().then(place),
        }
    }

    /// In the order that [`mod@line`] gives.
    fn lines(&mut self, variable: &Variable) -> Vec<Line> {
        let format = variable.format;
        let (source, start) = if let Start::Formula(formula) = &variable.start {
            ("Base", formula.as_constant())
        } else {
            ("Input", None)
        };
        let mut lines = vec![self.line(Role::Start, Operation::Set, Some(source), start, format)];
        for modifier in &variable.modifiers {
            let place = self.source_of(modifier);
            lines.push(Line {
                object: modifier.source.unwrap_or(NONE),
                owner: modifier.owner.map_or(NONE, |owner| owner.object),
                condition: modifier.condition.as_ref().map_or(NONE, |condition| self.label(&condition.0)),
                kind: modifier.kind.as_ref().map_or(NONE, |kind| self.label(kind)),
                priority: modifier.priority as u32,
                ..self.line(Role::Modifier, modifier.operation, place.as_deref(), modifier.as_constant(), format)
            });
        }
        for (bound, (source, operation)) in
            variable.clamps().iter().zip([("Minimum", Operation::Max), ("Maximum", Operation::Min)])
        {
            lines.extend(
                bound
                    .as_ref()
                    .map(|bound| self.line(Role::Bound, operation, Some(source), bound.as_constant(), format)),
            );
        }
        if format == Format::Integer {
            lines.push(self.line(
                Role::RoundDown,
                Operation::Set,
                Some("Rounded down"),
                Some(&Datum::Number(0.0)),
                format,
            ));
        }
        lines
    }
}
