//! What each object changes, and which steps must then run.

use super::{Writer, write};
use crate::base::id::{ObjectId, VariableId};
use crate::lang::operation::{Op, Question};
use crate::program::{Instruction, Place, SheetCode};
use rules_runtime::Operation;
use rules_runtime::objects::catalog::{Contribution, Fold, Steps, Target, halves};
use std::collections::{BTreeMap, BTreeSet};

impl Writer<'_> {
    /// Writes the targets, and gives each object's contributions to them.
    pub(super) fn targets(&mut self, program: &SheetCode) -> Vec<Vec<Contribution>> {
        let mut readers: Vec<Option<VariableId>> = vec![None; program.accumulators.len()];
        let mut watchers: BTreeMap<VariableId, BTreeSet<ObjectId>> = BTreeMap::new();
        for (step, body) in program.steps.iter().flat_map(|step| step.routine.bodies().map(move |body| (step, body))) {
            for instruction in body.instructions() {
                match instruction {
                    &Instruction::Read(Place::Accumulator(accumulator)) => readers[accumulator] = Some(step.variable),
                    Instruction::Apply(Op::Ask(Question::Object(aspect, among)), row) => {
                        let row =
                            if let Instruction::Constant(row) = body.instruction(row[0]) { Some(row) } else { None };
                        watchers.entry(step.variable).or_default().extend(among.watched(*aspect, row));
                    }
                    &Instruction::Each(object, ..) => _ = watchers.entry(step.variable).or_default().insert(object),
                    _ => {}
                }
            }
        }
        let accumulators = program
            .accumulators
            .iter()
            .zip(readers)
            .map(|(accumulator, reader)| (accumulator.fold, accumulator.operation, reader));
        let watched = self
            .sheet
            .open()
            .chain(watchers.keys().copied())
            .map(|variable| (Fold::Watch, Operation::Set, Some(variable)));
        let targets: Vec<_> = accumulators.chain(watched).collect();
        let seeds: Vec<VariableId> =
            targets.iter().filter_map(|&(.., reader)| reader).collect::<BTreeSet<_>>().into_iter().collect();

        let catalog = &mut self.layout.catalog;
        let masks = self.layout.schedule.masks(program, &seeds);
        let watches: Vec<Target> = masks.iter().map(|mask| watching(mask, &mut catalog.steps)).collect();
        for &(fold, operation, reader) in &targets {
            let seed = reader.and_then(|reader| seeds.binary_search(&reader).ok());
            let watch = seed.map_or_else(|| watching(&[], &mut catalog.steps), |seed| watches[seed]);
            write(&mut catalog.targets, &Target { fold: fold as u32, operation: operation as u32, ..watch }.words());
        }
        catalog.accumulators = program.accumulators.len() as u32;

        let mut contributions = vec![Vec::new(); self.sheet.holdable.objects.len()];
        for (target, accumulator) in (0..).zip(program.accumulators.iter()) {
            for &(object, amount) in &accumulator.amounts {
                let [low, high] =
                    halves(if accumulator.fold == Fold::Tally { amount as i64 as u64 } else { amount.to_bits() });
                contributions[object as usize].push(Contribution { target, low, high });
            }
        }
        for (target, objects) in ((targets.len() - watchers.len()) as u32..).zip(watchers.values()) {
            objects
                .iter()
                .for_each(|&object| contributions[object as usize].push(Contribution { target, low: 0, high: 0 }));
        }
        let is_tally = |given: &Contribution| targets[given.target as usize].0 == Fold::Tally;
        catalog.only_tallies = contributions.iter().flatten().all(is_tally);
        contributions
    }
}

/// A target that only makes the steps of `mask` run. Those after its first chunk are added to `records`.
fn watching(mask: &[u64], records: &mut Vec<u8>) -> Target {
    let mut chunks = (0..).zip(mask).filter(|&(_, &word)| word != 0).map(|(chunk, &word)| {
        let [low, high] = halves(word);
        Steps { chunk, low, high }
    });
    let first = chunks.next().unwrap_or(Steps { chunk: 0, low: 0, high: 0 });
    let count = |records: &[u8]| (records.len() / size_of_val(&first.words())) as u32;
    let Steps { chunk, low, high } = first;
    let steps = count(records);
    chunks.for_each(|later| write(records, &later.words()));
    Target {
        fold: Fold::Watch as u32,
        operation: Operation::Set as u32,
        chunk,
        low,
        high,
        steps,
        steps_end: count(records),
    }
}
