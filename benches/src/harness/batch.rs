//! The loop that every contender written in Rust runs in.

use std::hint::black_box;

use super::Job;

/// A job that calls `step` with each input and a slot for its outputs, which `read` lists.
///
/// Every other pass shifts the inputs by one. No slot then gets the same input twice running, so
/// nothing is gained by skipping work that was already done.
pub fn batch<Input: Clone, Slot, Outputs: IntoIterator<Item = f64>>(
    mut inputs: Vec<Input>,
    slots: Vec<Slot>,
    step: impl Fn(&Input, &mut Slot),
    read: impl Fn(&Slot) -> Outputs,
) -> impl Job {
    assert_eq!(inputs.len(), slots.len());
    inputs.push(inputs[0].clone());
    Batch { inputs, shift: 0, slots, step, read }
}

/// Makes `step` cost one real call, as it does where a game recomputes entities one at a time.
pub fn not_inlined<Input, Slot>(step: impl Fn(&Input, &mut Slot)) -> impl Fn(&Input, &mut Slot) {
    #[inline(never)]
    fn call<Input, Slot>(step: &impl Fn(&Input, &mut Slot), input: &Input, slot: &mut Slot) {
        step(input, slot);
    }
    move |input, slot| call(&step, input, slot)
}

struct Batch<Input, Slot, Step, Read> {
    inputs: Vec<Input>,
    shift: usize,
    slots: Vec<Slot>,
    step: Step,
    read: Read,
}

impl<Input, Slot, Step, Read, Outputs> Job for Batch<Input, Slot, Step, Read>
where
    Step: Fn(&Input, &mut Slot),
    Read: Fn(&Slot) -> Outputs,
    Outputs: IntoIterator<Item = f64>,
{
    fn run(&mut self) {
        apply(&self.step, &self.inputs[self.shift..], &mut self.slots);
        black_box(&mut self.slots);
        self.shift ^= 1;
    }

    fn results(&self) -> Vec<f64> {
        self.slots.iter().flat_map(&self.read).collect()
    }
}

/// As arguments, these are known not to overlap, so what `step` captures can stay in registers.
#[inline(never)]
fn apply<Input, Slot>(step: &impl Fn(&Input, &mut Slot), inputs: &[Input], slots: &mut [Slot]) {
    for (input, slot) in inputs.iter().zip(slots) {
        step(input, slot);
    }
}
