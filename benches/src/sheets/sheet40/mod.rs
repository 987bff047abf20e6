//! A d20-style character: 8 inputs and 40 chained formulas.

mod by_hand;

use std::iter;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::entities::{COUNT, Entities};
use super::ours::{Generated, NO_FAULT};
use super::{batches, derived, fasteval, luajit, ours, plain, rhai};
use crate::harness::{Contender, Work, batch, not_inlined};
use by_hand::TABLES;
use rules::{Sheet40, Sheet40Batch, Sheet40Inputs};

mod rules {
    include_rules::include_rules!("data/sheet40/", batches);
}

ours::generated!(Sheet40, Sheet40Inputs { level, bstr, bdex, bcon, bint, bwis, armor, size });

macro_rules! status {
    ($name:ident, $whole:ty) => {
        derived::derived!($name, "data/sheet40/", [level, bstr, bdex, bcon, bint, bwis, armor, size], {
            stre: $whole, dexe: $whole, cone: $whole, inte: $whole, wise: $whole, strm: $whole, dexm: $whole, conm: $whole, intm: $whole, wism: $whole,
            prof: $whole, bab: $whole, szm: f64, cap: f64, light: $whole, load: f64, enc: $whole, dexcap: $whole, ac: $whole, touch: $whole,
            hp: $whole, mp: f64, fort: $whole, refl: $whole, will: $whole, melee: $whole, ranged: $whole, speed: f64, crit: f64, dmg: f64,
            hit: f64, dps: f64, mit: f64, ehp: f64, regen: f64, dc: $whole, skill: $whole, nxt: $whole, bounty: $whole, power: $whole,
        });
    };
}

status!(Status, f64);
status!(WholeStatus, i32);

const MAX_ARMOR: i32 = 8;

pub fn recompute() -> Work {
    let entities = draw(0..=MAX_ARMOR);
    Work {
        name: "Sheet40",
        items: COUNT,
        rounds: Work::ROUNDS,
        ours: every_interface(&entities),
        peers: vec![
            plain::contender(&entities, not_inlined(by_hand::compute)).with_target(3.0),
            luajit::contender(&entities, TABLES, include_str!("formulas.lua")).with_target(3.0),
            fasteval::contender(&entities, TABLES, include_str!("fasteval.txt")).with_target(25.0),
        ],
    }
}

/// The same API, with the interpreter behind it.
pub fn interpreted() -> Work {
    mod live {
        include_rules::include_rules!("data/sheet40/", live);
    }
    use live::Sheet40Inputs as Inputs;
    ours::generated!(live::Sheet40, Inputs { level, bstr, bdex, bcon, bint, bwis, armor, size });

    let entities = draw(0..=MAX_ARMOR);
    Work {
        name: "Sheet40, live",
        items: COUNT,
        rounds: 9,
        ours: ours::called::<live::Sheet40, _>(&entities),
        peers: vec![
            plain::contender(&entities, not_inlined(by_hand::compute)).without_target(),
            fasteval::contender(&entities, TABLES, include_str!("fasteval.txt")).with_target(1.0),
            rhai::contender(&entities, TABLES, include_str!("formulas.rhai")).with_target(10.0),
        ],
    }
}

/// Inputs too large for integer arithmetic, so that the generated code takes its general path.
pub fn huge_inputs() -> Work {
    let entities = draw(100_000_000..=200_000_000);
    Work {
        name: "Sheet40, huge inputs",
        items: COUNT,
        rounds: Work::ROUNDS,
        ours: every_interface(&entities),
        peers: vec![plain::contender(&entities, not_inlined(by_hand::compute)).without_target()],
    }
}

/// A setter recomputes only its dependents, where hand-written code recomputes everything.
pub fn set_one_input() -> Work {
    let entities = draw(0..=MAX_ARMOR);
    Work {
        name: "Sheet40, one input changed",
        items: COUNT,
        rounds: Work::ROUNDS,
        ours: vec![set_armor(&entities)],
        peers: vec![set_armor_by_hand(&entities).without_target()],
    }
}

pub fn batches() -> Vec<Work> {
    let names = ["Sheet40, batch of 100,000", "Sheet40, batch of 1,000"];
    batches::works(
        names,
        |len| Sheet40Batch::new(Sheet40::create(Sheet40Inputs::default()), len),
        &draw(0..=MAX_ARMOR),
        by_hand::compute,
    )
}

fn every_interface(entities: &Entities<8>) -> Vec<Contender> {
    let mut contenders = ours::called::<Sheet40, _>(entities);
    contenders.push(derived::called::<Status, _>(derived::NAME, entities));
    contenders.push(derived::called::<WholeStatus, _>("include-rules, `calculate` into `i32`s", entities));
    contenders
}

fn set_armor(entities: &Entities<8>) -> Contender {
    let create = |&inputs| Sheet40::create(Sheet40::inputs_from(inputs));
    let sheets = entities.inputs.iter().map(create).collect();
    let step = not_inlined(|&armor, sheet: &mut Sheet40| sheet.set_armor(armor).expect(NO_FAULT));
    let read = ours::reader(entities.stat_names.clone());
    let job = batch(armor_changes().collect(), sheets, step, read);
    Contender::new("include-rules, `set_armor`", job)
}

fn set_armor_by_hand(entities: &Entities<8>) -> Contender {
    let sheets = entities.float_inputs().into_iter().map(|inputs| (inputs, [0.0; 40]));
    let step = not_inlined(|&new_armor, (inputs, stats): &mut ([f64; 8], _)| {
        let [.., armor, _size] = inputs;
        *armor = new_armor;
        by_hand::compute(inputs, stats);
    });
    let armors = armor_changes().map(f64::from).collect();
    let job = batch(armors, sheets.collect(), step, |&(_, stats)| stats);
    Contender::new(plain::NAME, job)
}

/// Neighbours differ, and a sheet alternates between neighbours, so each call is a real change.
fn armor_changes() -> impl Iterator<Item = i32> {
    let mut rng = Rng::with_seed(5);
    let next = move |armor: &i32| Some((armor + rng.i32(1..=MAX_ARMOR)) % (MAX_ARMOR + 1));
    iter::successors(Some(0), next).take(COUNT)
}

fn draw(armor: RangeInclusive<i32>) -> Entities<8> {
    let score = || 3..=18;
    Entities::draw(
        include_str!("../../../data/sheet40/sheet40.csv"),
        [1..=20, score(), score(), score(), score(), score(), armor, 0..=8],
    )
}
