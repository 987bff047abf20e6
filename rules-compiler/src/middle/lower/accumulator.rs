//! Objects' constant modifiers are data. A run of them is read as one number that the runtime keeps.

use super::Lowering;
use crate::base::id::{ObjectId, Reg};
use crate::check::Modifier;
use crate::lang::operation::{Builtin, Constants, Op};
use crate::lang::{Datum, Type};
use crate::program::{Accumulator, Instruction, Place};
use crate::syntax::model::Operation;
use rules_runtime::modifier::{neutral, stacked};
use rules_runtime::number::whole::LIMIT;
use rules_runtime::objects::catalog::Fold;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A tally counts in the first of these fractions that makes all its amounts whole.
const SCALES: [f64; 3] = [1.0, 100.0, 1e6];

/// A constant modifier of an object.
#[derive(Clone, Copy)]
pub(super) struct Entry<'m> {
    modifier: &'m Modifier,
    object: ObjectId,
    amount: &'m Datum,
}

impl Entry<'_> {
    /// Whether it can be a bonus, or else a penalty. A negative factor changes sides as it stacks.
    pub(super) fn may_be(self, is_bonus: bool, origin: f64) -> bool {
        self.amount.as_number().is_some_and(|amount| (amount > origin) == is_bonus || amount < -origin && origin > 0.0)
    }
}

impl Lowering<'_, '_> {
    pub(super) fn entry<'m>(&mut self, modifier: &'m Modifier) -> Option<Entry<'m>> {
        let object = modifier.source?;
        let amount = modifier.amount.as_constant()?;
        let is_certain = |object| self.active.is_some_and(|active| active.object == object);
        let needs_only_source = modifier.owner.is_none_or(|owner| owner.object == object || is_certain(owner.object));
        // An object's constant in its own local stays a constant, unless it stacks.
        let varies = !is_certain(object) || self.most(object) > 1;
        (modifier.condition.is_none() && needs_only_source && varies).then_some(Entry { modifier, object, amount })
    }

    pub(super) fn most(&mut self, object: ObjectId) -> u32 {
        self.data().checked.holdable.objects[object as usize].most
    }

    /// The most stacks that `modifier` of `object` can have. Under a `TYPE`, each piece of an item is a rival.
    pub(super) fn most_of(&mut self, modifier: &Modifier, object: ObjectId) -> u32 {
        let is_item = !self.data().checked.holdable.objects[object as usize].slots.is_empty();
        if is_item && modifier.kind.is_some() { 1 } else { self.most(object) }
    }

    fn read(
        &mut self,
        first: &Modifier,
        count: usize,
        fold: Fold,
        make: impl FnOnce(&mut Self) -> (Accumulator, Option<Arc<Constants>>),
    ) -> (Reg, Option<Arc<Constants>>) {
        let key = (std::ptr::from_ref(first).addr(), count, fold as u8);
        let (position, list) = self.data().gathered.get(&key).cloned().unwrap_or_else(|| {
            let (accumulator, list) = make(self);
            let data = self.data();
            data.accumulators.push(accumulator);
            data.gathered.entry(key).or_insert((data.accumulators.len() - 1, list)).clone()
        });
        (self.code.push(Instruction::Read(Place::Accumulator(position)), Type::Number), list)
    }

    /// Whether the object of any of `modifiers` acts, unless one of them needs none.
    pub(super) fn any_acts(&mut self, modifiers: &[&Modifier]) -> Option<Reg> {
        let objects: BTreeSet<ObjectId> = modifiers.iter().map(|modifier| modifier.source).collect::<Option<_>>()?;
        let most: f64 = objects.iter().map(|&object| f64::from(self.most(object))).sum();
        let stacks = Accumulator {
            fold: Fold::Tally,
            operation: Operation::Add,
            amounts: objects.into_iter().map(|object| (object, 1.0)).collect(),
            range: Some([0.0, most]),
            is_whole: true,
        };
        let (stacks, _) = self.read(modifiers[0], modifiers.len(), Fold::Watch, |_| (stacks, None));
        let none = self.code.number(0.0);
        Some(self.code.apply(Builtin::Less, &[none, stacks]))
    }

    /// The sum or product of a run, or its best bonus or worst penalty.
    pub(super) fn gather(&mut self, run: &[Entry<'_>], fold: Fold) -> Reg {
        let operation = run[0].modifier.operation;
        let origin = neutral(operation).unwrap_or(0.0);
        let is_sum = neutral(operation) == Some(0.0);
        let amounts: Vec<(ObjectId, f64)> =
            run.iter().filter_map(|entry| Some((entry.object, entry.amount.as_number()?))).collect();
        let extremes: Vec<f64> = amounts
            .iter()
            .map(|&(object, amount)| stacked(operation, amount, self.most_of(run[0].modifier, object)))
            .collect();
        let [low, high] =
            [f64::min, f64::max].map(|side| extremes.iter().map(|&extreme| side(extreme, 0.0)).sum::<f64>());
        let is_whole_in = |scale: f64| amounts.iter().all(|&(_, amount)| (amount * scale).round() / scale == amount);
        let scale = SCALES
            .into_iter()
            .find(|&scale| is_sum && fold == Fold::Total && (high - low) * scale < LIMIT as f64 && is_whole_in(scale));

        let accumulator = match (scale, fold) {
            (Some(scale), _) => {
                let amounts = amounts.iter().map(|&(object, amount)| (object, (amount * scale).round())).collect();
                Accumulator {
                    fold: Fold::Tally,
                    operation,
                    amounts,
                    range: Some([low, high].map(|end| (end * scale).round())),
                    is_whole: true,
                }
            }
            (None, Fold::Greatest | Fold::Least)
                if is_sum || run.iter().all(|entry| self.most_of(entry.modifier, entry.object) == 1) =>
            {
                let range = [f64::min, f64::max].map(|side| extremes.iter().copied().fold(origin, side));
                Accumulator { fold, operation, range: Some(range), is_whole: is_whole_in(1.0), amounts }
            }
            (None, _) => Accumulator { fold, operation, amounts, range: None, is_whole: false },
        };
        let (gathered, _) = self.read(run[0].modifier, run.len(), fold, |_| (accumulator, None));
        match scale.filter(|&scale| scale != 1.0).map(|scale| self.code.number(scale)) {
            Some(scale) => self.code.apply(Builtin::Divide, &[gathered, scale]),
            None => gathered,
        }
    }

    /// Of a run of `SET`, `MAX` or `MIN`: whether any is active, and the amount of the one that decides.
    pub(super) fn deciding(&mut self, run: &[Entry<'_>]) -> (Reg, Reg) {
        let operation = run[0].modifier.operation;
        let first = run[0].modifier.amount.result();
        let (rank, list) = self.read(run[0].modifier, run.len(), Fold::Greatest, |lowering| {
            let mut ranked = run.to_vec();
            match operation {
                Operation::Max => ranked.sort_by(|a, b| a.amount.sort_order(b.amount)),
                Operation::Min => ranked.sort_by(|a, b| b.amount.sort_order(a.amount)),
                _ => {}
            }
            // Rank 0 stands for none, and its amount is never used.
            let list = lowering.data().list(
                first.format,
                ranked[..1].iter().chain(&ranked).map(|entry| entry.amount.clone()),
                first.span,
            );
            let amounts = ranked.iter().zip(1..).map(|(entry, rank)| (entry.object, f64::from(rank))).collect();
            (
                Accumulator {
                    fold: Fold::Greatest,
                    operation,
                    amounts,
                    range: Some([0.0, run.len() as f64]),
                    is_whole: true,
                },
                Some(list),
            )
        });
        let none = self.code.number(0.0);
        let is_any = self.code.apply(Builtin::Less, &[none, rank]);
        (
            is_any,
            list.map_or(rank, |list| {
                self.code.push(Instruction::Apply(Op::Element(list), vec![rank]), Type::of(first.format))
            }),
        )
    }
}
