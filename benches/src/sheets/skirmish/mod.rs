//! A unit in a monster-battling tactics game: 30 formulas, nearly all of which round.

mod by_hand;

use super::entities::{COUNT, Entities};
use super::ours::Generated;
use super::{batches, fasteval, luajit, ours, plain};
use crate::harness::{Work, not_inlined};
use by_hand::TABLES;
use rules::{Skirmish, SkirmishBatch, SkirmishInputs};

mod rules {
    include_rules::include_rules!("data/skirmish/", batches);
}

ours::generated!(Skirmish, SkirmishInputs { level, rank, vigor, might, guard, agility, training, wounds, foe_guard });

fn draw() -> Entities<9> {
    let base = || 20..=150;
    Entities::draw(
        include_str!("../../../data/skirmish/skirmish.csv"),
        [1..=100, 0..=5, base(), base(), base(), base(), 0..=252, 0..=100, 20..=300],
    )
}

pub fn batches() -> Vec<Work> {
    let names = ["Skirmish, batch of 100,000", "Skirmish, batch of 1,000"];
    batches::works(
        names,
        |len| SkirmishBatch::new(Skirmish::create(SkirmishInputs::default()), len),
        &draw(),
        by_hand::compute,
    )
}

pub fn recompute() -> Work {
    let entities = draw();
    Work {
        name: "Skirmish",
        items: COUNT,
        rounds: Work::ROUNDS,
        ours: ours::called::<Skirmish, _>(&entities),
        peers: vec![
            plain::contender(&entities, not_inlined(by_hand::compute)).with_target(3.0),
            luajit::contender(&entities, TABLES, include_str!("formulas.lua")).with_target(3.0),
            fasteval::contender(&entities, TABLES, include_str!("fasteval.txt")).with_target(25.0),
        ],
    }
}
