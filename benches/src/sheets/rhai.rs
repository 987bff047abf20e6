//! rhai at its fastest: one compiled script, with its checks off and the inputs in a scope that is reused.

use std::cell::RefCell;

use rhai::{Array, Engine, OptimizationLevel, Scope};

use super::entities::{COUNT, Entities, Table};
use crate::harness::{Contender, batch};

pub fn contender<const N: usize>(entities: &Entities<N>, tables: &'static [Table], script: &str) -> Contender {
    let mut engine = Engine::new();
    engine.set_optimization_level(OptimizationLevel::Full);
    for &(name, values) in tables {
        engine.register_fn(name, move |key: f64| values[key as usize]);
    }
    let script = engine.compile(script).expect("the script compiles");
    let names = entities.input_names.clone();
    let names: Vec<rhai::ImmutableString> = names.into_iter().map(Into::into).collect();
    let scope = RefCell::new(Scope::new());
    let step = move |inputs: &[f64; N], stats: &mut Array| {
        let scope = &mut *scope.borrow_mut();
        names.iter().zip(inputs).fold(scope.clear(), |scope, (name, &input)| scope.push(name.clone(), input));
        *stats = engine.eval_ast_with_scope(scope, &script).expect("the script runs");
    };
    let read = |stats: &Array| stats.iter().map(|stat| stat.as_float().expect("a float")).collect::<Vec<_>>();
    Contender::new("rhai", batch(entities.float_inputs(), vec![Array::new(); COUNT], step, read))
}
