//! Faults that Pioneer's equipment has had, each ruled out.

use crate::rules::{Item, Ship, Slot};
use crate::{Gadget, gadget, refusal, ship};
use include_rules::{ErrorKind, Sheet};
use rules_test_support::Files;

#[test]
fn selling_a_booster_restores_the_multiplier() {
    let mut ship = ship();
    for count in [1, 3, 2] {
        ship.install(Item::BOOSTER, count).unwrap();
        assert!(ship.cooling() > 1.0);
        (0..count).for_each(|_| assert_eq!(ship.uninstall(Item::BOOSTER, 1), Ok(1)));
        assert_eq!(ship.cooling(), 1.0);
    }
}

#[test]
fn a_misspelt_slot_stops_the_build() {
    let files = Files::parse("-- ship.lua --\nslots = {cargo_scoop=1}\nscoop = EquipType.new{slots='cargo_scop'}");
    assert!(files.compile().unwrap_err().to_string().contains("did you mean `cargo_scoop`?"));
}

#[test]
fn what_is_said_to_fit_is_what_installs() {
    let mut ship = ship();
    ship.install(Item::DRIVE, 1).unwrap();
    ship.install(Item::POD, 1).unwrap();
    assert_eq!((ship.free_space(Slot::CARGO), ship.fits(Item::ORE)), (9_999, 8));
    assert_eq!(refusal(&mut ship, |ship| ship.install(Item::ORE, 9)), ErrorKind::Limit);
    assert_eq!((ship.install_up_to(Item::ORE, 10), ship.mass()), (Ok(8), 29.0));
}

#[test]
fn a_shop_learns_that_nothing_was_installed_and_why() {
    let mut ship = ship();
    ship.install(Item::ORE, 15).unwrap();
    let reason = |result: Result<u32, include_rules::Error>| result.unwrap_err().to_string();
    assert!(reason(ship.install_up_to(Item::DRIVE, 1)).contains("Mass<=Capacity"));
    assert!(reason(ship.install_up_to(Item::MISSILE, 1)).contains("no room"));
    assert!(reason(ship.install_up_to(Item::REACTOR, 1)).contains("Licence>0"));
}

#[test]
fn a_save_holds_names_and_no_definitions() {
    let mut saved = ship();
    saved.install(Item::ORE, 7).unwrap();
    let text = serde_json::to_string(&saved).unwrap();
    assert!(text.contains("Ore") && !text.contains("Mass") && !text.contains("14"), "{text}");
    assert_eq!(serde_json::from_str::<Ship>(&text).unwrap().mass(), 14.0);
    assert_eq!((ship().mass(), ship().fits(Item::ORE)), (0.0, 15));
}

#[test]
fn names_that_nothing_shares_and_items_that_fit_nowhere_are_reported() {
    let files = "-- ship.lua --\nslots = {ecm=1, rear=0}\n\
        a = EquipType.new{slots='ecm', modifiers={mass=1, ecm_power=2}}\n\
        b = EquipType.new{slots='rear', modifiers={mas=1}}\n";
    let warnings = Files::parse(files).compile().unwrap().warnings().to_string();
    assert!(warnings.contains("did you mean `mass`?") && warnings.contains("`b` fits no slot"), "{warnings}");
    let reading = Files::parse(&format!("{files}-- ship.lst --\nSHEET:Ship\nLIMIT:ecm<5"));
    assert!(reading.compile().unwrap_err().to_string().contains("did you mean `ecm_power`?"));
    assert_eq!(ship().get("Mas"), None);
}

#[test]
fn modifiers_count_the_pieces_that_went_in() {
    let mut ship = ship();
    assert_eq!((ship.install_up_to(Item::BOOSTER, 50), ship.mass()), (Ok(3), 3.0));
    let modest = Gadget { answer: Some(2), ..gadget(3.0) };
    assert_eq!((ship.install_piece_in(Slot::CARGO, &modest, 50).unwrap().count, ship.mass()), (2, 9.0));
}
