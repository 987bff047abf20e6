//! Structs that derive `Formulas`, as contenders.

use super::entities::{COUNT, Entities};
use crate::harness::{Contender, batch, not_inlined};

pub const NAME: &str = "include-rules, `calculate`";

/// A struct with `N` inputs, for generic code.
pub trait Derived<const N: usize>: Clone + Default + 'static {
    fn recompute(&mut self, inputs: [i32; N]);
    fn stats(&self) -> Vec<f64>;
}

/// Declares a [`Derived`] struct, given its inputs and its stats in the order of their rows.
macro_rules! derived {
    ($name:ident, $path:literal, [$($input:ident),+], { $($stat:ident: $ty:ty),+ $(,)? }) => {
        #[derive(Clone, Default, include_rules::Formulas)]
        #[formulas($path)]
        struct $name {
            $($input: i32,)+
            $(#[formula] $stat: $ty,)+
        }

        impl $crate::sheets::derived::Derived<{ [$(stringify!($input)),+].len() }> for $name {
            #[inline(always)]
            fn recompute(&mut self, inputs: [i32; [$(stringify!($input)),+].len()]) {
                [$(self.$input),+] = inputs;
                self.calculate().expect($crate::sheets::ours::NO_FAULT);
            }

            fn stats(&self) -> Vec<f64> {
                vec![$(self.$stat.into()),+]
            }
        }
    };
}
pub(super) use derived;

/// At one call per entity.
pub fn called<D: Derived<N>, const N: usize>(name: &'static str, entities: &Entities<N>) -> Contender {
    contender(name, entities, not_inlined(recompute::<D, N>))
}

/// With the compiler free to inline it into the loop.
pub fn inlined<D: Derived<N>, const N: usize>(name: &'static str, entities: &Entities<N>) -> Contender {
    contender(name, entities, recompute::<D, N>)
}

#[inline(always)]
fn recompute<D: Derived<N>, const N: usize>(inputs: &[i32; N], slot: &mut D) {
    slot.recompute(*inputs);
}

fn contender<D: Derived<N>, const N: usize>(
    name: &'static str,
    entities: &Entities<N>,
    step: impl Fn(&[i32; N], &mut D) + 'static,
) -> Contender {
    let job = batch(entities.inputs.clone(), vec![D::default(); COUNT], step, D::stats);
    Contender::new(name, job)
}
