//! The plan of a stack of modifiers → code.

use super::Lowering;
use super::accumulator::may_be;
use super::line;
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::{Reg, VariableId};
use crate::check::stack::{Member, Part, PartKind, Stack, Stage};
use crate::check::{Modifier, Variable};
use crate::lang::operation::{Aspect, Builtin, Op, Question};
use crate::lang::{Format, Type};
use crate::program::{Block, Instruction, OfEffect, Place};
use crate::syntax::model::Operation;
use rules_runtime::error::Cause;
use rules_runtime::explain::STACKS_NOTE;
use rules_runtime::modifier::neutral;
use rules_runtime::objects::stage;
use std::ops::Range;

/// The most modifiers, or groups of them, that are tested one after another.
const FAN_OUT: usize = 24;

type Lowered = Result<Reg, Diagnostic>;

/// Neighbours in the stack of one variable.
#[derive(Clone, Copy)]
pub(super) struct Members<'s> {
    pub(super) variable: VariableId,
    stack: &'s Stack,
    start: usize,
    end: usize,
}

impl<'s> Members<'s> {
    pub(super) fn positions(self) -> Range<usize> {
        self.start..self.end
    }

    pub(super) fn all(self) -> &'s [Member] {
        &self.stack.members[self.positions()]
    }

    pub(super) fn first(self) -> &'s Modifier {
        &self.all()[0].modifier
    }

    fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        self.positions().step_by(size).map(move |start| Self { start, end: self.end.min(start + size), ..self })
    }
}

/// The variable whose stack is being lowered.
#[derive(Clone, Copy)]
struct Target<'v> {
    id: VariableId,
    variable: &'v Variable,
    /// Its number among the `OPEN` variables, if it is one.
    open: Option<u32>,
}

impl<'v> Target<'v> {
    fn members(self, part: &Part) -> Members<'v> {
        Members { variable: self.id, stack: &self.variable.stack, start: part.members.start, end: part.members.end }
    }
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
    /// Applies the modifiers of `variable` to `running`.
    pub(super) fn stack(&mut self, id: VariableId, variable: &Variable, mut running: Reg) -> Lowered {
        let open = if variable.is_open { self.data().checked.open().position(|open| open == id) } else { None };
        let target = Target { id, variable, open: open.map(|number| number as u32) };
        // The game's modifiers follow the declared ones of their stage, but its percentages add up with them.
        let mut first_waiting = i64::MIN;
        for planned @ &Stage { priority, operation, .. } in &variable.stack.stages {
            running = self.apply_games(target, [first_waiting, stage(priority, operation) - 1], running);
            first_waiting = stage(priority, operation) + i64::from(operation == Operation::Percent);
            running = match operation {
                Operation::Percent => self.percentages(target, planned, running)?,
                _ => self.parts(target, planned, running, None)?,
            };
        }
        Ok(self.apply_games(target, [first_waiting, i64::MAX], running))
    }

    fn percentages(&mut self, target: Target<'_>, stage: &Stage, running: Reg) -> Lowered {
        let span = target.members(&stage.parts[0]).first().amount.span;
        let hundred = self.code.number(100.0);
        let mut total = self.parts(target, stage, hundred, Some(running))?;
        if let Some(open) = target.open {
            total = self.ask_game(Question::AddPercent { open, priority: stage.priority }, total, target.variable.span);
        }
        let nothing = self.code.number(0.0);
        total = self.code.apply(Builtin::Max, &[total, nothing]);
        // Dividing last keeps whole results exact. No percentage at all must leave no noise, unless it is rounded off.
        let is_none = self.code.apply(Builtin::Equal, &[total, hundred]);
        let is_any = (target.variable.format != Format::Integer).then(|| self.code.apply(Builtin::Not, &[is_none]));
        self.when(is_any, running, |lowering| {
            let scaled = lowering.arithmetic(Builtin::Multiply, &[running, total], span);
            Ok(lowering.arithmetic(Builtin::Divide, &[scaled, hundred], span))
        })
    }

    /// Applies a stage to `total`. That is also what `value()` reads, unless `running` is given.
    fn parts(&mut self, target: Target<'_>, stage: &Stage, mut total: Reg, running: Option<Reg>) -> Lowered {
        for part in &stage.parts {
            let members = target.members(part);
            let before = total;
            total = match part.kind {
                PartKind::InTurn => self.in_turn(members, before, running)?,
                PartKind::Deciding => {
                    let (is_any, amount) = self.deciding(members);
                    self.when(Some(is_any), before, |lowering| Ok(lowering.combine(members.first(), before, amount)))?
                }
                PartKind::Gathered { scale } => {
                    let gathered = self.total(members, scale);
                    self.combine(members.first(), before, gathered)
                }
                PartKind::Rivals => {
                    let [bonus, penalty] = self.strongest(target, members, running.unwrap_or(before))?;
                    let raised = self.combine(members.first(), before, bonus);
                    self.combine(members.first(), raised, penalty)
                }
            };
        }
        Ok(total)
    }

    /// Applies the game's own modifiers from one stage to another.
    fn apply_games(&mut self, target: Target<'_>, stages: [i64; 2], running: Reg) -> Reg {
        match target.open.filter(|_| stages[0] <= stages[1]) {
            Some(open) => self.ask_game(Question::Apply { open, stages }, running, target.variable.span),
            None => running,
        }
    }

    fn ask_game(&mut self, question: Question, before: Reg, span: Span) -> Reg {
        let after = self.code.push(Instruction::Apply(Op::Ask(question), vec![before]), Type::Number);
        let fault = self.fault(Cause::ModifiersOverflow.into(), &[before], span);
        self.check(Builtin::Finite, &[after], fault)
    }

    fn combine(&mut self, modifier: &Modifier, value: Reg, amount: Reg) -> Reg {
        if modifier.adds_dice() {
            return self.operation(&Op::Builtin(Builtin::DiceSum), &[value, amount], Type::Dice, modifier.amount.span);
        }
        builtin(modifier.operation)
            .map_or(amount, |builtin| self.arithmetic(builtin, &[value, amount], modifier.amount.span))
    }

    /// Applies the one modifier in `only`, if its objects act: `then` makes the next value of the last and an amount.
    fn if_applies(
        &mut self,
        only: Members<'_>,
        running: Reg,
        before: Reg,
        then: impl Fn(&mut Self, Reg, Reg) -> Reg,
    ) -> Lowered {
        let modifier = only.first();
        let aimed_at = modifier.owner.map(|owner| owner.object).filter(|&owner| Some(owner) != modifier.source);
        let objects = modifier.source.into_iter().chain(aimed_at);
        self.acting = objects.clone().collect();
        let tests: Vec<Reg> = objects.filter_map(|object| self.is_active(object)).collect();
        let is_active = tests.into_iter().reduce(|a, b| self.code.apply(Builtin::And, &[a, b]));
        self.owner = modifier.owner;
        let apply = |lowering: &mut Self, so_far: Reg, stacks: Option<Reg>| {
            let condition = modifier.condition.as_ref();
            let holds = condition.map(|condition| lowering.formula(&condition.formula, Some(running))).transpose()?;
            lowering.when(holds, so_far, |lowering| {
                let amount = lowering.amount(only, running, stacks)?;
                Ok(then(lowering, so_far, amount))
            })
        };
        let result =
            self.when(is_active, before, |lowering| match modifier.source.filter(|_| modifier.is_for_each_effect()) {
                None => apply(lowering, before, None),
                Some(source) => {
                    let ty = lowering.code.type_of(before);
                    lowering.code.open();
                    let carried =
                        lowering.code.push(Instruction::Read(Place::Effect(OfEffect::Carried(ty.format()))), ty);
                    let stacks = lowering.code.push(Instruction::Read(Place::Effect(OfEffect::Stacks)), Type::Number);
                    let result = apply(lowering, carried, Some(stacks))?;
                    let turn = Block { order: lowering.code.close(), result };
                    Ok(lowering.code.push(Instruction::Each(source, before, Box::new(turn)), ty))
                }
            });
        self.acting.clear();
        result
    }

    /// The amount of the one modifier in `only`, with the stacks of one effect or else with all of its object's.
    fn amount(&mut self, only: Members<'_>, running: Reg, of_effect: Option<Reg>) -> Lowered {
        let member @ Member { modifier, most_stacks, .. } = &only.all()[0];
        let mut amount = self.formula(&modifier.amount, Some(running))?;
        if let Some((source, neutral)) = modifier.source.filter(|_| *most_stacks > 1).zip(neutral(modifier.operation)) {
            let stacks = of_effect.unwrap_or_else(|| self.ask(source, Aspect::Stacks, Type::Number));
            let repeated = match neutral {
                _ if modifier.adds_dice() => Builtin::DiceRepeat,
                0.0 => Builtin::Multiply,
                _ => Builtin::Power,
            };
            amount = self.operation(&Op::Builtin(repeated), &[amount, stacks], repeated.result(), modifier.amount.span);
        }
        if member.constant().is_none() {
            let line = line::modifier(only.start);
            self.note(line, amount);
            of_effect.into_iter().for_each(|stacks| self.note(line | STACKS_NOTE, stacks));
        }
        Ok(amount)
    }

    /// Many modifiers go in nested groups, and one test skips a group of which no object acts.
    fn in_turn(&mut self, members: Members<'_>, mut total: Reg, running: Option<Reg>) -> Lowered {
        for group in members.chunks(members.all().len().div_ceil(FAN_OUT)) {
            let before = total;
            total = if group.all().len() == 1 {
                let apply = |lowering: &mut Self, so_far, amount| lowering.combine(group.first(), so_far, amount);
                self.if_applies(group, running.unwrap_or(before), before, apply)?
            } else {
                let is_any = self.any_acts(group);
                self.when(is_any, before, |lowering| lowering.in_turn(group, before, running))?
            };
        }
        Ok(total)
    }

    /// The best bonus and the worst penalty among `rivals`.
    fn strongest(&mut self, target: Target<'_>, rivals: Members<'_>, running: Reg) -> Result<[Reg; 2], Diagnostic> {
        let nothing = self.code.number(neutral(rivals.first().operation).unwrap_or(0.0));
        let mut ends = [true, false].map(|is_bonus| {
            let is_needed = rivals.all().iter().any(|rival| may_be(rival, is_bonus));
            if is_needed { self.strongest_data(rivals, is_bonus) } else { nothing }
        });
        for rival in rivals.chunks(1).filter(|rival| !rival.all()[0].is_data) {
            let [bonus, penalty] = ends;
            ends = if rival.first().is_for_each_effect() {
                let stronger =
                    |side| move |lowering: &mut Self, so_far, amount| lowering.code.apply(side, &[so_far, amount]);
                let bonus = self.if_applies(rival, running, bonus, stronger(Builtin::Max))?;
                // The first time round has noted each amount.
                let takes_notes = std::mem::replace(&mut self.takes_notes, false);
                let penalty = self.if_applies(rival, running, penalty, stronger(Builtin::Min));
                self.takes_notes = takes_notes;
                [bonus, penalty?]
            } else {
                let amount = self.if_applies(rival, running, nothing, |_, _, amount| amount)?;
                [self.code.apply(Builtin::Max, &[bonus, amount]), self.code.apply(Builtin::Min, &[penalty, amount])]
            };
        }
        if let Some(open) = target.open {
            for (end, is_bonus) in ends.iter_mut().zip([true, false]) {
                let question = Question::Strongest { open, rivalry: line::modifier(rivals.start), is_bonus };
                *end = self.ask_game(question, *end, target.variable.span);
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
