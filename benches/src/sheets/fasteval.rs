//! fasteval3 at its fastest: compiled formulas that read their variables through pointers.

use std::cell::Cell;

use fasteval3::{Compiler, EmptyNamespace, Evaler, Instruction, Parser, Slab};

use super::entities::{COUNT, Entities, Table};
use crate::harness::{Contender, batch};

struct Formulas {
    slab: Slab,
    compiled: Vec<Instruction>,
    /// The inputs, then the stats. The compiled formulas point into this.
    variables: Vec<Cell<f64>>,
    tables: &'static [Table],
}

/// `script` has a line `name = formula` for each stat, in order, and calls tables as functions.
pub fn contender<const N: usize>(entities: &Entities<N>, tables: &'static [Table], script: &str) -> Contender {
    let formulas = Formulas::compile(entities, tables, script);
    let job = batch(
        entities.float_inputs(),
        vec![vec![0.0; entities.stat_names.len()]; COUNT],
        move |inputs, stats| formulas.evaluate(inputs, stats),
        Vec::clone,
    );
    Contender::new("fasteval3", job).reordering_floats()
}

impl Formulas {
    fn compile<const N: usize>(entities: &Entities<N>, tables: &'static [Table], script: &str) -> Self {
        let names = [&entities.input_names[..], &entities.stat_names].concat();
        let variables = vec![Cell::new(0.0); names.len()];
        let mut slab = Slab::with_capacity(1024);
        for (name, variable) in names.into_iter().zip(&variables) {
            // SAFETY: the slab keeps a pointer to the variable. Both live in `Self`, which never
            // resizes the vector, and never writes a variable while a formula runs.
            unsafe { slab.ps.add_unsafe_var(name, &*variable.as_ptr()) };
        }

        let compile = |line: &str| {
            let (_, formula) = line.split_once(" = ").expect("a line is `name = formula`");
            let parsed = Parser::new().parse(formula, &mut slab.ps);
            let expression = parsed.expect("the formula parses").from(&slab.ps);
            expression.compile(&slab.ps, &mut slab.cs, &mut EmptyNamespace)
        };
        let lines = script.lines().filter(|line| !line.starts_with('#'));
        let compiled = lines.map(compile).collect();
        Self { slab, compiled, variables, tables }
    }

    fn evaluate(&self, inputs: &[f64], stats: &mut [f64]) {
        let mut look_up = |name: &str, keys: Vec<f64>| {
            let (_, values) = self.tables.iter().find(|(table, _)| *table == name)?;
            values.get(*keys.first()? as usize).copied()
        };
        let (input_variables, stat_variables) = self.variables.split_at(inputs.len());
        for (variable, &input) in input_variables.iter().zip(inputs) {
            variable.set(input);
        }
        for ((formula, variable), stat) in self.compiled.iter().zip(stat_variables).zip(stats) {
            *stat = formula.eval(&self.slab, &mut look_up).expect("the formula runs");
            variable.set(*stat);
        }
    }
}
