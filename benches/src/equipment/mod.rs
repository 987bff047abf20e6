//! Installing an item, reading the ship's range, uninstalling it and reading that again.

use std::hint::black_box;

use fastrand::Rng;
use mlua::{Function, Lua};

use crate::harness::{Contender, Work, batch};
use rules::{Equipment, Ship};

mod rules {
    include_rules::include_rules!("data/outfit/");
}

const SHIPS: usize = 256;

pub fn works() -> Vec<Work> {
    let mut rng = Rng::with_seed(4);
    let spares = Equipment::iter().count() - 1;
    let picks: Vec<usize> = (0..SHIPS).map(|_| rng.usize(..spares)).collect();
    let items: Vec<Equipment> = picks.iter().filter_map(|&pick| Equipment::iter().nth(pick)).collect();
    let missile = Equipment::iter().position(|item| item == Equipment::MISSILE).expect("it is in the catalogue");
    let against_lua = |name, ours, picks| Work {
        name,
        items: 2 * SHIPS,
        rounds: Work::ROUNDS,
        ours: vec![ours],
        peers: vec![luajit(picks).expect("the Lua script loads").with_target(10.0)],
    };
    let named = ours("include-rules", items.clone(), |_| Equipment::MISSILE, 1, |ranges| ranges);
    let chosen = ours("include-rules", items, |item| item, 1, |ranges| ranges);
    // These agree only on the range that is left afterwards.
    let shields = |name, count| ours(name, vec![Equipment::SHIELD; SHIPS], |item| item, count, |[_, after]| [after; 2]);
    vec![
        against_lua("Install or uninstall an item named in code", named, vec![missile; SHIPS]),
        against_lua("Install or uninstall an item chosen at run time", chosen, picks),
        Work {
            name: "Install or uninstall 9,999 pieces",
            items: 2 * SHIPS,
            rounds: Work::ROUNDS,
            ours: vec![shields("include-rules", 9_999)],
            peers: vec![shields("the same with one piece", 1).with_target(0.9)],
        },
    ]
}

fn ours(
    name: &'static str,
    items: Vec<Equipment>,
    choose: impl Fn(Equipment) -> Equipment + 'static,
    count: u32,
    compared: fn([f64; 2]) -> [f64; 2],
) -> Contender {
    let mut ship = Ship::new(Default::default()).expect("an empty ship breaks no rule");
    ship.install(Equipment::DRIVE, 1).expect("the drive fits");
    let count = black_box(count);
    let step = move |&item: &Equipment, (ship, ranges): &mut (Ship, [f64; 2])| {
        let item = choose(item);
        ship.install(item, count).expect("the item fits");
        // Otherwise the optimiser could let the two changes cancel.
        let ship = black_box(ship);
        ranges[0] = ship.range();
        ship.uninstall(item, count).expect("the item comes out");
        ranges[1] = ship.range();
    };
    Contender::new(name, batch(items, vec![(ship, [0.0; 2]); SHIPS], step, move |&(_, ranges)| compared(ranges)))
}

/// One call from Rust makes each change and returns the range.
fn luajit(picks: Vec<usize>) -> mlua::Result<Contender> {
    let lua = Lua::new();
    let names: Vec<&str> = Equipment::iter().map(Equipment::name).collect();
    let (install, uninstall): (Function, Function) =
        lua.load(include_str!("outfit.lua")).call((include_str!("../../data/outfit/ship.lua"), names, SHIPS))?;
    let step = move |&pick: &usize, (ship, ranges): &mut (usize, [f64; 2])| {
        // The functions work only while their state lives.
        let _lua = &lua;
        *ranges = [&install, &uninstall].map(|change| change.call((*ship, pick + 1)).expect("Lua accepts the change"));
    };
    let ships = (1..=SHIPS).map(|ship| (ship, [0.0; 2])).collect();
    Ok(Contender::new("LuaJIT, called from Rust", batch(picks, ships, step, |&(_, ranges)| ranges)))
}
