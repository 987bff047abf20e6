//! What every contender is given: a sheet's names and tables, and random inputs.

use std::ops::RangeInclusive;

use fastrand::Rng;

pub const COUNT: usize = 16_384;

/// A name, and the values for the keys 0, 1, 2 and so on.
pub type Table = (&'static str, &'static [f64]);

/// Entities of one sheet that has `N` inputs.
pub struct Entities<const N: usize> {
    pub input_names: Vec<String>,
    pub stat_names: Vec<String>,
    pub inputs: Vec<[i32; N]>,
}

impl<const N: usize> Entities<N> {
    /// `csv` is a formula table that starts with its inputs; `ranges` are theirs.
    pub fn draw(csv: &str, ranges: [RangeInclusive<i32>; N]) -> Self {
        let mut names = csv.lines().skip(1).map(|row| {
            let (name, _) = row.split_once(',').expect("a row has several cells");
            name.to_lowercase().replace(' ', "_")
        });
        let mut rng = Rng::with_seed(4);
        let draw = |_| ranges.clone().map(|range| rng.i32(range));
        Self {
            input_names: names.by_ref().take(N).collect(),
            stat_names: names.collect(),
            inputs: (0..COUNT).map(draw).collect(),
        }
    }

    /// `count` entities, which repeat these if they are too few.
    pub fn repeated(&self, count: usize) -> Self {
        let inputs = self.inputs.iter().cycle().take(count).copied().collect();
        Self { input_names: self.input_names.clone(), stat_names: self.stat_names.clone(), inputs }
    }

    /// The inputs as the peers want them, so that converting is not timed.
    pub fn float_inputs(&self) -> Vec<[f64; N]> {
        self.inputs.iter().map(|inputs| inputs.map(f64::from)).collect()
    }
}
