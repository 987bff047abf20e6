//! The lines that `explain` replays.

use super::{Writer, write};
use crate::check::stack::PartKind;
use crate::check::{Modifier, Start, Variable};
use crate::lang::{Datum, Format};
use crate::middle::lower::line;
use rules_runtime::dice;
use rules_runtime::explain::Role;
use rules_runtime::objects::catalog::{Amount, Instance, Line, NONE, halves};
use rules_runtime::{Operation, Value};

impl Writer<'_> {
    pub(super) fn breakdowns(&mut self) {
        let mut count = 0;
        for variable in self.sheet.explained() {
            write(&mut self.layout.breakdowns.stacks, &[count]);
            let lines = if variable.has_breakdown() { self.lines(variable) } else { Vec::new() };
            lines.iter().for_each(|line| write(&mut self.layout.breakdowns.lines, &line.words()));
            count += lines.len() as u32;
        }
        write(&mut self.layout.breakdowns.stacks, &[count]);
        for (scope, locals) in self.sheet.stats.scopes.iter().zip(&self.sheet.holdable.locals) {
            for local in locals.iter().filter(|local| !local.instances.is_empty()) {
                let name = self.label(&local.name);
                for &row in local.instances.keys() {
                    write(
                        &mut self.layout.breakdowns.instances,
                        &Instance { object: scope.object(row), local: name }.words(),
                    );
                }
            }
        }
    }

    /// A line without an `amount` has it noted by code.
    fn line(&mut self, role: Role, operation: Operation, amount: Option<&Datum>, format: Format) -> Line {
        let (amount, bits) = match amount.and_then(|amount| self.checked.tables.value(amount, format.in_formulas())) {
            None => (Amount::Noted, 0),
            Some(Value::Number(number)) => (Amount::Number, number.to_bits()),
            Some(Value::Boolean(boolean)) => (Amount::Boolean, boolean.into()),
            Some(Value::Dice(roll)) => (Amount::Dice, dice::pack(roll) as u64),
            Some(Value::Pair(pair)) => {
                let pairs = &mut self.layout.breakdowns.pairs;
                let position = pairs.len() / size_of_val(&pair);
                pairs.extend([pair.x, pair.y].into_iter().flat_map(f64::to_le_bytes));
                (Amount::Pair, position as u64)
            }
            Some(Value::Text(text)) => (Amount::Text, self.label(&text).into()),
            Some(other) => unreachable!("a stat cannot be {other}"),
        };
        let [low, high] = halves(bits);
        Line {
            role: role as u32,
            object: NONE,
            owner: NONE,
            source: NONE,
            condition: NONE,
            kind: NONE,
            operation: operation as u32,
            priority: 0,
            part: NONE,
            scale: 0,
            amount: amount as u32,
            low,
            high,
        }
    }

    /// What a breakdown calls a modifier, unless that is just the name of its object.
    fn source_of(&self, modifier: &Modifier, variable: &Variable) -> Option<String> {
        let name = |object| self.sheet.stats.scopes.object_name(object, &self.checked.tables);
        let label = modifier.label.as_deref().map(str::to_owned);
        let own = label.or_else(|| modifier.source.is_none().then(|| self.sources.place(modifier.amount.span)));
        let target = modifier.owner.filter(|_| variable.owner.is_none()).map(|owner| owner.object);
        match target.filter(|&target| Some(target) != modifier.source) {
            Some(target) => Some(format!("{}, for {}", own.as_deref().or(modifier.source.map(name))?, name(target))),
            None => own,
        }
    }

    /// In the order that [`mod@line`] gives.
    fn lines(&mut self, variable: &Variable) -> Vec<Line> {
        let format = variable.format;
        let mut lines = vec![match &variable.start {
            Start::Formula(formula) => self.line(Role::Base, Operation::Set, formula.as_constant(), format),
            Start::Input(_) => self.line(Role::Input, Operation::Set, None, format),
            Start::Pool(_) => self.line(Role::Pool, Operation::Set, None, format),
        }];
        for part in variable.stack.parts() {
            let applies_as_one = matches!(part.kind, PartKind::Gathered { .. } | PartKind::Rivals);
            let scale = if let PartKind::Gathered { scale } = part.kind { scale } else { None };
            for member in &variable.stack.members[part.members.clone()] {
                let modifier = &member.modifier;
                let line = self.line(Role::Modifier, modifier.operation, member.constant(), format);
                lines.push(Line {
                    object: modifier.source.unwrap_or(NONE),
                    owner: modifier.owner.map_or(NONE, |owner| owner.object),
                    source: self.source_of(modifier, variable).map_or(NONE, |source| self.label(&source)),
                    condition: modifier.condition.as_ref().map_or(NONE, |condition| self.label(&condition.written)),
                    kind: modifier.kind.as_ref().map_or(NONE, |kind| self.label(kind)),
                    priority: modifier.priority as u32,
                    part: if applies_as_one { line::modifier(part.members.start) } else { NONE },
                    scale: scale.unwrap_or(0),
                    amount: if modifier.is_for_each_effect() { Amount::NotedForEach as u32 } else { line.amount },
                    ..line
                });
            }
        }
        let ends = [(Role::Minimum, Operation::Max), (Role::Maximum, Operation::Min)];
        for (bound, (role, operation)) in variable.clamps().iter().zip(ends) {
            lines.extend(bound.as_ref().map(|bound| self.line(role, operation, bound.as_constant(), format)));
        }
        if format == Format::Integer {
            lines.push(self.line(Role::Rounding, Operation::Set, Some(&Datum::Number(0.0)), format));
        }
        lines
    }
}
