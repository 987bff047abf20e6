//! Objects' constant modifiers are data. A part of a stack reads them as one number that the runtime keeps.

use super::Lowering;
use super::sheet::{Gathered, Gathering};
use super::stack::Members;
use crate::base::id::{ObjectId, Reg};
use crate::check::stack::Member;
use crate::lang::operation::{Builtin, Op};
use crate::lang::{Datum, Type};
use crate::program::{Accumulator, Instruction, Place};
use crate::syntax::model::Operation;
use rules_runtime::modifier::neutral;
use rules_runtime::objects::catalog::Fold;
use std::collections::BTreeSet;

/// The object and the amount of a member that is data.
fn datum_of(member: &Member) -> Option<(ObjectId, &Datum)> {
    member.modifier.source.zip(member.modifier.amount.as_constant()).filter(|_| member.is_data)
}

fn amounts(members: Members<'_>) -> Vec<(ObjectId, f64)> {
    members
        .all()
        .iter()
        .filter_map(datum_of)
        .filter_map(|(object, amount)| Some((object, amount.as_number()?)))
        .collect()
}

/// Whether `member` is data that can be a bonus, or else a penalty. A negative factor changes sides as it stacks.
pub(super) fn may_be(member: &Member, is_bonus: bool) -> bool {
    let origin = neutral(member.modifier.operation).unwrap_or(0.0);
    let amount = datum_of(member).and_then(|(_, amount)| amount.as_number());
    amount.is_some_and(|amount| (amount > origin) == is_bonus || amount < -origin && origin > 0.0)
}

impl Lowering<'_, '_> {
    /// Reads the accumulator for `members`, which `make` adds the first time.
    fn read(&mut self, members: Members<'_>, fold: Fold, make: impl FnOnce(&mut Self) -> Gathered) -> (Reg, Gathered) {
        let key = Gathering { variable: members.variable, members: members.positions(), fold };
        let gathered = self.data().gathered.get(&key).cloned().unwrap_or_else(|| {
            let gathered = make(self);
            self.data().gathered.insert(key, gathered.clone());
            gathered
        });
        (self.code.push(Instruction::Read(Place::Accumulator(gathered.position)), Type::Number), gathered)
    }

    fn add(&mut self, accumulator: Accumulator) -> Gathered {
        let accumulators = &mut self.data().accumulators;
        accumulators.push(accumulator);
        Gathered { position: accumulators.len() - 1, by_rank: None }
    }

    /// Whether the object of any of `members` acts, unless one of them needs none.
    pub(super) fn any_acts(&mut self, members: Members<'_>) -> Option<Reg> {
        let objects: BTreeSet<ObjectId> =
            members.all().iter().map(|member| member.modifier.source).collect::<Option<_>>()?;
        let traits = &self.data().checked.holdable.objects;
        let most: f64 = objects.iter().map(|&object| f64::from(traits[object as usize].most)).sum();
        let stacks = Accumulator {
            fold: Fold::Tally,
            operation: Operation::Add,
            amounts: objects.into_iter().map(|object| (object, 1.0)).collect(),
            range: Some([0.0, most]),
            is_whole: true,
        };
        let (stacks, _) = self.read(members, Fold::Watch, |lowering| lowering.add(stacks));
        let none = self.code.number(0.0);
        Some(self.code.apply(Builtin::Less, &[none, stacks]))
    }

    /// The sum or the product of `members`.
    pub(super) fn total(&mut self, members: Members<'_>, scale: Option<u32>) -> Reg {
        let operation = members.first().operation;
        let amounts = amounts(members);
        let accumulator = match scale.map(f64::from) {
            Some(scale) => {
                let extremes = members.all().iter().filter_map(Member::extreme);
                let range =
                    [f64::min, f64::max].map(|side| extremes.clone().map(|extreme| side(extreme, 0.0)).sum::<f64>());
                Accumulator {
                    fold: Fold::Tally,
                    operation,
                    amounts: amounts.into_iter().map(|(object, amount)| (object, (amount * scale).round())).collect(),
                    range: Some(range.map(|end| (end * scale).round())),
                    is_whole: true,
                }
            }
            None => Accumulator { fold: Fold::Total, operation, amounts, range: None, is_whole: false },
        };
        let (total, _) = self.read(members, Fold::Total, |lowering| lowering.add(accumulator));
        match scale.filter(|&scale| scale != 1).map(|scale| self.code.number(scale.into())) {
            Some(scale) => self.code.apply(Builtin::Divide, &[total, scale]),
            None => total,
        }
    }

    /// The best bonus, or else the worst penalty, among those of `rivals` that are data.
    pub(super) fn strongest_data(&mut self, rivals: Members<'_>, is_bonus: bool) -> Reg {
        let operation = rivals.first().operation;
        let origin = neutral(operation).unwrap_or(0.0);
        let data = rivals.all().iter().filter(|member| member.is_data);
        // The powers of a factor do not all lie between it and its greatest.
        let is_bounded = origin == 0.0 || data.clone().all(|member| member.most_stacks == 1);
        let range = [f64::min, f64::max].map(|side| data.clone().filter_map(Member::extreme).fold(origin, side));
        let amounts = amounts(rivals);
        let is_whole = is_bounded && amounts.iter().all(|(_, amount)| amount.fract() == 0.0);
        let fold = if is_bonus { Fold::Greatest } else { Fold::Least };
        let accumulator = Accumulator { fold, operation, amounts, range: is_bounded.then_some(range), is_whole };
        self.read(rivals, fold, |lowering| lowering.add(accumulator)).0
    }

    /// Of data of `SET`, `MAX` or `MIN`: whether any is active, and the amount of the one that decides.
    pub(super) fn deciding(&mut self, members: Members<'_>) -> (Reg, Reg) {
        let operation = members.first().operation;
        let first = members.first().amount.result();
        let (rank, gathered) = self.read(members, Fold::Greatest, |lowering| {
            let mut ranked: Vec<_> = members.all().iter().filter_map(datum_of).collect();
            match operation {
                Operation::Max => ranked.sort_by(|(_, a), (_, b)| a.sort_order(b)),
                Operation::Min => ranked.sort_by(|(_, a), (_, b)| b.sort_order(a)),
                _ => {}
            }
            // Rank 0 stands for none, and its amount is never used.
            let by_rank = ranked[..1].iter().chain(&ranked).map(|&(_, amount)| amount.clone());
            let by_rank = Some(lowering.data().list(first.format, by_rank, first.span));
            let ranks = Accumulator {
                fold: Fold::Greatest,
                operation,
                amounts: ranked.iter().zip(1..).map(|(&(object, _), rank)| (object, f64::from(rank))).collect(),
                range: Some([0.0, ranked.len() as f64]),
                is_whole: true,
            };
            Gathered { by_rank, ..lowering.add(ranks) }
        });
        let none = self.code.number(0.0);
        let is_any = self.code.apply(Builtin::Less, &[none, rank]);
        let element = |list| self.code.push(Instruction::Apply(Op::Element(list), vec![rank]), Type::of(first.format));
        (is_any, gathered.by_rank.map_or(rank, element))
    }
}
