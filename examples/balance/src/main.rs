//! Which way to spend 99 points deals the most damage before the duellist falls?

use rayon::prelude::*;
use rules::{Duellist, DuellistBatch, DuellistInputs};
use std::error::Error;

mod rules {
    include_rules::include_rules!("data/", batches);
}

const POINTS: i32 = 99;

fn best_build() -> Result<(DuellistInputs, f64), Box<dyn Error>> {
    let splits = (0..=POINTS).flat_map(|might| (0..=POINTS - might).map(move |grace| (might, grace)));
    let builds: Vec<_> =
        splits.map(|(might, grace)| DuellistInputs { might, grace, vigour: POINTS - might - grace }).collect();

    let mut batch = DuellistBatch::new(Duellist::new(Default::default())?, builds.len());
    let parts = batch.parts(1024).par_bridge();
    parts.try_for_each(|mut part| part.update(|entity, inputs| *inputs = builds[entity]))?;

    let scores = builds.into_iter().zip(batch.iter().map(|duellist| duellist.dealt()));
    Ok(scores.max_by(|a, b| a.1.total_cmp(&b.1)).ok_or("there are no builds")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (build, dealt) = best_build()?;
    println!("{build:?} deals {dealt:.1}");
    Ok(())
}

#[test]
fn threads_find_the_best_build() {
    let (build, dealt) = best_build().unwrap();
    assert_eq!(
        (build, format!("{dealt:.2}")),
        (DuellistInputs { might: 48, grace: 11, vigour: 40 }, "122.00".to_owned())
    );
}
