//! Generated sheets as contenders.

use include_rules::Sheet;

use super::entities::Entities;
use crate::harness::{Contender, batch, not_inlined};

pub const NO_FAULT: &str = "no entity faults";

/// The inherent methods of a generated sheet with `N` inputs, for generic code.
pub trait Generated<const N: usize>: Sheet + Clone + 'static {
    type Inputs: Clone + Default + 'static;

    fn inputs_from(values: [i32; N]) -> Self::Inputs;
    fn create(inputs: Self::Inputs) -> Self;
    fn replace_inputs(&mut self, inputs: &Self::Inputs);
}

/// Implements [`Generated`], given the input fields in the order of their rows.
macro_rules! generated {
    ($sheet:ty, $inputs:ident { $($field:ident),+ }) => {
        const _: () = {
            use $crate::sheets::ours::{Generated, NO_FAULT};
            const N: usize = [$(stringify!($field)),+].len();

            impl Generated<N> for $sheet {
                type Inputs = $inputs;

                fn inputs_from([$($field),+]: [i32; N]) -> $inputs {
                    $inputs { $($field),+ }
                }

                #[inline(always)]
                fn create(inputs: $inputs) -> Self {
                    Self::new(inputs).expect(NO_FAULT)
                }

                #[inline(always)]
                fn replace_inputs(&mut self, inputs: &$inputs) {
                    self.update(|old| *old = inputs.clone()).expect(NO_FAULT);
                }
            }
        };
    };
}
pub(super) use generated;

const NEW: &str = "include-rules, `new`";
const UPDATE: &str = "include-rules, `update`";

/// Both ways to recompute a whole sheet, at one call per entity.
pub fn called<S: Generated<N>, const N: usize>(entities: &Entities<N>) -> Vec<Contender> {
    vec![
        recomputing(NEW, entities, not_inlined(create::<S, N>)),
        recomputing(UPDATE, entities, not_inlined(update::<S, N>)),
    ]
}

/// The same, with the compiler free to inline them into the loop.
pub fn inlined<S: Generated<N>, const N: usize>(entities: &Entities<N>) -> Vec<Contender> {
    vec![recomputing(NEW, entities, create::<S, N>), recomputing(UPDATE, entities, update::<S, N>)]
}

/// Reads a sheet's stats in the order that the peers store them.
pub fn reader<S: Sheet>(stat_names: Vec<String>) -> impl Fn(&S) -> Vec<f64> {
    move |sheet| {
        let number = |name: &String| sheet.get(name.as_str())?.as_number();
        let stats: Option<_> = stat_names.iter().map(number).collect();
        stats.expect("every stat is a number")
    }
}

#[inline(always)]
fn create<S: Generated<N>, const N: usize>(inputs: &S::Inputs, slot: &mut S) {
    *slot = S::create(inputs.clone());
}

#[inline(always)]
fn update<S: Generated<N>, const N: usize>(inputs: &S::Inputs, sheet: &mut S) {
    sheet.replace_inputs(inputs);
}

fn recomputing<S: Generated<N>, const N: usize>(
    name: &'static str,
    entities: &Entities<N>,
    step: impl Fn(&S::Inputs, &mut S) + 'static,
) -> Contender {
    let inputs = entities.inputs.iter().copied().map(S::inputs_from).collect();
    let sheets = vec![S::create(S::Inputs::default()); entities.inputs.len()];
    let read = reader(entities.stat_names.clone());
    Contender::new(name, batch(inputs, sheets, step, read))
}
