//! Catalogues in Lua.

mod rules {
    include_rules::include_rules!("data/lua/", live);
}

use crate::interpreted;
use include_rules::{Modifier, Operation, Sheet, Value};
use rules::{Cargo, Equipment, Ship, Slot};
use rules_compiler::{Interpreter, Rules, Sources, Tuning};
use rules_test_support::Files;

#[test]
fn properties_keep_their_lua_types() {
    let ecm = Equipment::ECM_BASIC;
    let laser = Equipment::LASER;
    assert_eq!((ecm.name(), ecm.price(), ecm.description()), ("Basic ECM", Some(600_000.0), None));
    assert_eq!((Equipment::get("ecm_basic"), Equipment::get("Basic ECM")), (Some(ecm), None));
    assert_eq!((laser.name(), laser.model(), laser.dual(), laser.price()), ("1942", Some("7"), Some(true), Some(0.5)));
    assert_eq!(laser.description(), Some("Two lines,\n\"quoted\" -- and no comment"));
    assert_eq!((laser.beam_damage(), laser.beam_colour_2()), (Some(1000), Some(0.25)));
    assert_eq!((Equipment::DRIVE.fuel(), Equipment::DRIVE.key()), (Some(Cargo::HYDROGEN), Some("k1")));
    assert_eq!((Cargo::HYDROGEN.name(), Cargo::ORE.name(), Cargo::ORE.price()), ("H₂ 'pure'!", "ore", -3.5));
}

#[test]
fn modifiers_add_to_open_stats() {
    let mut ship = Ship::new(Default::default()).unwrap();
    let mut twin = interpreted("data/lua", Tuning::Optimized);
    ship.install(Equipment::LASER, 2).unwrap();
    twin.install("Equipment", "laser", 2).unwrap();
    assert_eq!((ship.install_up_to(Cargo::ORE, 9), twin.install_up_to("Cargo", "ore", 9)), (Ok(3), Ok(3)));
    assert_eq!((ship.mass(), twin.get("mass")), (83.375, Some(Value::Number(83.375))));

    ship.install(Equipment::ECM_BASIC, 1).unwrap();
    assert_eq!((ship.ecm_power(), ship.get("ecm_power"), ship.get("ecm")), (2.0, Some(Value::Number(2.0)), None));
    ship.swap(Equipment::BAY).unwrap();
    ship.add_modifier("Refit", Modifier::new("Hold", Operation::Add, 1.5)).unwrap();
    assert_eq!((ship.hold(), ship.free_space(Slot::CARGO)), (14, 11));
}

#[test]
fn layers_replace_slots_items_and_variables_in_either_kind_of_file() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("lua-layers");
    Files::parse(
        "-- core/ship.lst --\nSHEET:Ship\nSLOT:bay|1\nEQUIPMENT:crate   SLOTS:bay   MODIFY:mass|ADD|100\n\
         -- more/ship.lua --\nslots = {bay=4, rear=0}\ncrate = EquipType.new{slots={'bay', 'rear'}, modifiers={mass=2}}\n\
         -- last/ship.lst --\nSHEET:Ship\nSLOT:rear|3\nGLOBAL:mass   DEFAULT:50\n",
    )
    .write(&folder);
    let rules = Rules::compile(Sources::load(&folder, &["core", "more", "last"])).unwrap();
    let mut ship = Interpreter::new(&rules, Tuning::Plain).instantiate("Ship", &[]).unwrap();
    assert_eq!((ship.install_up_to("Equipment", "crate", 99), ship.get("mass")), (Ok(7), Some(Value::Number(64.0))));
}

#[test]
fn tables_without_end_are_refused() {
    let chain = |link: &str, count| -> String {
        (0..count).map(|at| format!("local t{} = {}\n", at + 1, link.replace('@', &format!("t{at}")))).collect()
    };
    let item = |link, count| format!("local t0 = 1\n{}a = EquipType.new{{slots='x', p=t{count}}}", chain(link, count));
    for (text, said) in [
        (format!("a = {}", "{".repeat(100_000)), "nested more than"),
        (item("{@}", 500), "nested more than"),
        (item("{@, @}", 90), "cannot be reused"),
        (format!("a = {}", "(".repeat(100_000)), "needs running"),
    ] {
        let report = Files(vec![("ship.lua".to_owned(), text)]).compile().unwrap_err().to_string();
        assert!(report.contains(said), "{said}");
    }
}

#[test]
fn no_cut_of_a_catalogue_panics() {
    let text = include_str!("../../data/lua/items.lua");
    let compiles = |text: &str| Files(vec![("items.lua".to_owned(), text.to_owned())]).compile().is_ok();
    let whole = text.char_indices().filter(|&(at, _)| compiles(&text[..at]) | compiles(&text[at..])).count();
    assert!((1..text.len() / 2).contains(&whole), "{whole}");
}
