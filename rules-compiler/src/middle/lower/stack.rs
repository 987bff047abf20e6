//! A stack of modifiers, stage by stage. A stage is those that share a priority and an operation.

use super::Lowering;
use super::accumulator::Entry;
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::Reg;
use crate::check::Modifier;
use crate::lang::Type;
use crate::lang::operation::{Ask, Builtin, Op};
use crate::middle::layout::line;
use crate::program::Instruction;
use crate::syntax::model::Operation;
use rules_runtime::case;
use rules_runtime::error::Cause;
use rules_runtime::modifier::neutral;
use rules_runtime::objects::catalog::Fold;
use rules_runtime::objects::stage;
use std::collections::BTreeMap;

/// The most modifiers, or groups of them, that are tested one after another.
const FAN_OUT: usize = 24;

type Lowered = Result<Reg, Diagnostic>;
/// A modifier, and its line in the breakdown.
type Numbered<'m> = (&'m Modifier, u32);

/// The place where the game's own modifiers join a stack.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub(super) number: u32,
    pub(super) span: Span,
}

fn builtin(operation: Operation) -> Option<Builtin> {
    Some(match operation {
        Operation::Set => return None,
        Operation::Multiply => Builtin::Multiply,
        Operation::Divide => Builtin::Divide,
        Operation::Add | Operation::Percent => Builtin::Add,
        Operation::Max => Builtin::Max,
        Operation::Min => Builtin::Min,
    })
}

impl Lowering<'_, '_> {
    pub(super) fn stack(
        &mut self,
        modifiers: &[Modifier],
        open: Option<Open>,
        is_rounded: bool,
        mut running: Reg,
    ) -> Lowered {
        let numbered: Vec<Numbered<'_>> =
            modifiers.iter().enumerate().map(|(position, modifier)| (modifier, line::modifier(position))).collect();
        // The game's modifiers follow the declared ones of their stage.
        let mut waiting = i64::MIN + 1;
        for members in numbered.chunk_by(|(a, _), (b, _)| (a.priority, a.operation) == (b.priority, b.operation)) {
            let Modifier { priority, operation, amount, .. } = members[0].0;
            running = self.join(open, [waiting, stage(*priority, *operation) - 1], running);
            waiting = stage(*priority, *operation) + i64::from(*operation == Operation::Percent);
            running = match operation {
                Operation::Set | Operation::Max | Operation::Min => self.overriding(members, running)?,
                Operation::Add | Operation::Multiply | Operation::Divide => {
                    self.building(members, open, running, None)?
                }
                Operation::Percent => {
                    let span = amount.span;
                    let hundred = self.code.number(100.0);
                    let mut total = self.building(members, open, hundred, Some(running))?;
                    if let Some(open) = open {
                        total =
                            self.ask_game(Ask::AddPercent { open: open.number, priority: *priority }, total, open.span);
                    }
                    let nothing = self.code.number(0.0);
                    total = self.code.apply(Builtin::Max, &[total, nothing]);
                    // Dividing last keeps whole results exact. No percentage at all must leave no noise, unless it is rounded off.
                    let is_none = self.code.apply(Builtin::Equal, &[total, hundred]);
                    let is_any = (!is_rounded).then(|| self.code.apply(Builtin::Not, &[is_none]));
                    self.when(is_any, running, |lowering| {
                        let scaled = lowering.arithmetic(Builtin::Multiply, &[running, total], span);
                        Ok(lowering.arithmetic(Builtin::Divide, &[scaled, hundred], span))
                    })?
                }
            };
        }
        Ok(self.join(open, [waiting, i64::MAX], running))
    }

    fn join(&mut self, open: Option<Open>, stages: [i64; 2], running: Reg) -> Reg {
        open.filter(|_| stages[0] <= stages[1])
            .map_or(running, |open| self.ask_game(Ask::Apply { open: open.number, stages }, running, open.span))
    }

    fn ask_game(&mut self, question: Ask, before: Reg, span: Span) -> Reg {
        let after = self.code.push(Instruction::Apply(Op::Ask(question), vec![before]), Type::Number);
        let fault = self.fault(Cause::ModifiersOverflow.into(), &[before], span);
        self.check(Builtin::Finite, &[after], fault)
    }

    fn combine(&mut self, modifier: &Modifier, value: Reg, amount: Reg) -> Reg {
        builtin(modifier.operation)
            .map_or(amount, |builtin| self.arithmetic(builtin, &[value, amount], modifier.amount.span))
    }

    /// What `then` makes of a modifier's amount if that applies, and else `otherwise`.
    fn coded(
        &mut self,
        (modifier, line): Numbered<'_>,
        running: Reg,
        otherwise: Reg,
        then: impl FnOnce(&mut Self, Reg) -> Reg,
    ) -> Lowered {
        let objects = modifier
            .source
            .into_iter()
            .chain(modifier.owner.map(|owner| owner.object).filter(|&owner| Some(owner) != modifier.source));
        self.acting = objects.clone().collect();
        let tests: Vec<Reg> = objects.filter_map(|object| self.is_active(object)).collect();
        let is_active = tests.into_iter().reduce(|a, b| self.code.apply(Builtin::And, &[a, b]));
        self.owner = modifier.owner;
        let result = self.when(is_active, otherwise, |lowering| {
            let holds = modifier
                .condition
                .as_ref()
                .map(|condition| lowering.formula(&condition.1, Some(running)))
                .transpose()?;
            lowering.when(holds, otherwise, |lowering| {
                let amount = lowering.formula(&modifier.amount, Some(running))?;
                let amount = lowering.with_stacks(modifier, amount);
                if modifier.as_constant().is_none() {
                    lowering.note(line, amount);
                }
                Ok(then(lowering, amount))
            })
        });
        self.acting.clear();
        result
    }

    /// Applies `members` to `total` one by one. That is also what `value()` reads, unless `running` is given.
    ///
    /// Many of them go in nested groups, and one test skips a group of which no object acts.
    fn in_turn(&mut self, members: &[Numbered<'_>], mut total: Reg, running: Option<Reg>) -> Lowered {
        for group in members.chunks(members.len().div_ceil(FAN_OUT).max(1)) {
            let before = total;
            total = match *group {
                [(modifier, line)] => {
                    self.coded((modifier, line), running.unwrap_or(before), before, |lowering, amount| {
                        lowering.combine(modifier, before, amount)
                    })?
                }
                _ => {
                    let modifiers: Vec<&Modifier> = group.iter().map(|&(modifier, _)| modifier).collect();
                    let is_any = self.any_acts(&modifiers);
                    self.when(is_any, before, |lowering| lowering.in_turn(group, before, running))?
                }
            };
        }
        Ok(total)
    }

    fn with_stacks(&mut self, modifier: &Modifier, amount: Reg) -> Reg {
        let source = modifier.source.filter(|&source| self.most_of(modifier, source) > 1);
        let Some((source, neutral)) = source.zip(neutral(modifier.operation)) else { return amount };
        let stacks = self.ask(source, Ask::Stacks, Type::Number);
        self.arithmetic(
            if neutral == 0.0 { Builtin::Multiply } else { Builtin::Power },
            &[amount, stacks],
            modifier.amount.span,
        )
    }

    /// A stage of `SET`, `MAX` or `MIN`, where one modifier of each run of constants decides.
    fn overriding(&mut self, mut members: &[Numbered<'_>], mut running: Reg) -> Lowered {
        while let Some(&(first, _)) = members.first() {
            let before = running;
            let run: Vec<Entry<'_>> = members.iter().map_while(|(modifier, _)| self.entry(modifier)).collect();
            let formulas = members.iter().take_while(|(modifier, _)| self.entry(modifier).is_none()).count();
            running = if run.is_empty() {
                self.in_turn(&members[..formulas], before, None)?
            } else {
                let (is_any, amount) = self.deciding(&run);
                self.when(Some(is_any), before, |lowering| Ok(lowering.combine(first, before, amount)))?
            };
            members = &members[run.len() + formulas..];
        }
        Ok(running)
    }

    /// A stage whose amounts build up in `total`. That is also what `value()` reads, unless `running` is given.
    fn building(
        &mut self,
        members: &[Numbered<'_>],
        open: Option<Open>,
        mut total: Reg,
        running: Option<Reg>,
    ) -> Lowered {
        let kind_of =
            |modifier: &Modifier| modifier.kind.as_ref().map(|kind| case::significant(kind).collect::<String>());
        let mut kinds: BTreeMap<String, Vec<Numbered<'_>>> = BTreeMap::new();
        members.iter().for_each(|&member| {
            kind_of(member.0).into_iter().for_each(|kind| kinds.entry(kind).or_default().push(member))
        });
        let mut waiting: Vec<Numbered<'_>> = Vec::new();
        // Only `value()` can tell the order, so constants are gathered up to each use of it.
        for segment in members.chunk_by(|(a, _), (b, _)| a.running_span().is_none() && b.running_span().is_none()) {
            let run: Vec<Entry<'_>> = segment
                .iter()
                .filter(|(modifier, _)| modifier.kind.is_none())
                .filter_map(|(modifier, _)| self.entry(modifier))
                .collect();
            if !run.is_empty() {
                total = self.in_turn(&std::mem::take(&mut waiting), total, running)?;
                let gathered = self.gather(&run, Fold::Total);
                total = self.combine(segment[0].0, total, gathered);
            }
            for &(modifier, line) in segment {
                if let Some(rivals) = kind_of(modifier).and_then(|kind| kinds.remove(&kind)) {
                    total = self.in_turn(&std::mem::take(&mut waiting), total, running)?;
                    for amount in self.strongest(&rivals, open, running.unwrap_or(total))? {
                        total = self.combine(modifier, total, amount);
                    }
                } else if modifier.kind.is_none() && self.entry(modifier).is_none() {
                    waiting.push((modifier, line));
                }
            }
        }
        self.in_turn(&waiting, total, running)
    }

    /// The best bonus and the worst penalty among modifiers of one `TYPE`.
    fn strongest(&mut self, rivals: &[Numbered<'_>], open: Option<Open>, running: Reg) -> Result<[Reg; 2], Diagnostic> {
        let origin = neutral(rivals[0].0.operation).unwrap_or(0.0);
        let run: Vec<Entry<'_>> = rivals.iter().filter_map(|(modifier, _)| self.entry(modifier)).collect();
        let nothing: Reg = self.code.number(origin);
        let is_needed = |is_bonus: bool| run.iter().any(|entry| entry.may_be(is_bonus, origin));
        let mut ends = [(Fold::Greatest, true), (Fold::Least, false)]
            .map(|(fold, is_bonus)| if is_needed(is_bonus) { self.gather(&run, fold) } else { nothing });
        for &rival in rivals {
            if self.entry(rival.0).is_none() {
                let amount = self.coded(rival, running, nothing, |_, amount| amount)?;
                ends = [
                    self.code.apply(Builtin::Max, &[ends[0], amount]),
                    self.code.apply(Builtin::Min, &[ends[1], amount]),
                ];
            }
        }
        if let Some(open) = open {
            for (end, is_bonus) in ends.iter_mut().zip([true, false]) {
                *end = self.ask_game(
                    Ask::Strongest { open: open.number, rivalry: rivals[0].1, is_bonus },
                    *end,
                    open.span,
                );
            }
        }
        Ok(ends)
    }

    pub(super) fn note(&mut self, line: u32, amount: Reg) {
        if self.takes_notes {
            let shown = self.showable(amount);
            self.code.push(Instruction::Apply(Op::Note(line), shown), Type::Boolean);
        }
    }
}
