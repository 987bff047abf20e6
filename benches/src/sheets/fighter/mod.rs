//! Five short formulas, where any overhead of the generated API shows.

use super::entities::{COUNT, Entities};
use super::{derived, luajit, ours, plain};
use crate::harness::{Work, not_inlined};
use rules::{Fighter, FighterInputs};

mod rules {
    include_rules::include_rules!("data/fighter/");
}

ours::generated!(Fighter, FighterInputs { skill_level });
derived::derived!(Status, "data/fighter/", [skill_level], { str: f64, dex: f64, itl: f64, hp: f64, mp: f64 });

pub fn called() -> Work {
    let entities = draw();
    Work {
        name: "Fighter, a call per entity",
        items: COUNT,
        rounds: Work::ROUNDS,
        ours: ours::called::<Fighter, _>(&entities)
            .into_iter()
            .chain([derived::called::<Status, _>(derived::NAME, &entities)])
            .collect(),
        peers: vec![plain::contender(&entities, not_inlined(by_hand)).with_target(1.0)],
    }
}

pub fn inlined() -> Work {
    let entities = draw();
    Work {
        name: "Fighter, inlined in the loop",
        items: COUNT,
        rounds: Work::ROUNDS,
        ours: ours::inlined::<Fighter, _>(&entities)
            .into_iter()
            .chain([derived::inlined::<Status, _>(derived::NAME, &entities)])
            .collect(),
        peers: vec![
            plain::contender(&entities, by_hand).with_target(1.0),
            luajit::contender(&entities, &[], include_str!("formulas.lua")).without_target(),
        ],
    }
}

fn draw() -> Entities<1> {
    Entities::draw(include_str!("../../../data/fighter/fighter.csv"), [0..=100])
}

#[inline(always)]
fn by_hand(&[skill_level]: &[f64; 1], stats: &mut [f64; 5]) {
    let str = (5.0 * (skill_level * 0.6)).round() + 10.0;
    let dex = (5.0 * (skill_level * 0.2)).round() + 10.0;
    let itl = (5.0 * (skill_level * 0.2)).round() + 10.0;
    let hp = 5.0 * (str * 0.5 + dex * 0.39 + itl * 0.23);
    let mp = 5.0 * (str * 0.01 + dex * 0.12 + itl * 0.87);
    *stats = [str, dex, itl, hp, mp];
}
