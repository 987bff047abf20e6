//! Catalogue items through the typed API.

use crate::rules::{Hull, Item, Pilot, Ship, Slot};
use crate::{gadget, refusal, ship};
use include_rules::{ErrorKind, Object, Sheet, Value};

fn typed(items: impl Iterator<Item = (Object, u32)>) -> Vec<(Item, u32)> {
    items.map(|(item, count)| (item.to().unwrap(), count)).collect()
}

#[test]
fn pieces_fill_the_first_slot_and_leave_the_last() {
    let mut ship = ship();
    let counts = |ship: &Ship| [Slot::FRONT, Slot::REAR].map(|slot| ship.count_in(slot, Item::CANNON));
    ship.install(Item::CANNON, 3).unwrap();
    assert_eq!((counts(&ship), ship.count(Item::CANNON), ship.mass()), ([1, 2], 3, 12.0));
    assert_eq!((ship.uninstall(Item::CANNON, 1), counts(&ship)), (Ok(1), [1, 1]));
    assert_eq!((ship.uninstall_from(Slot::FRONT, Item::CANNON, 5), counts(&ship)), (Ok(1), [0, 1]));
    ship.install_in(Slot::REAR, Item::CANNON, 1).unwrap();
    assert_eq!(typed(ship.contents(Slot::REAR)), [(Item::CANNON, 2)]);
    assert_eq!((ship.uninstall(Item::CANNON, u32::MAX), ship.uninstall(Item::CANNON, 1)), (Ok(2), Ok(0)));
    assert_eq!(ship, crate::ship());
}

#[test]
fn a_size_follows_its_formula() {
    let mut ship = ship();
    assert_eq!((ship.slot_size(Slot::MISSILE), ship.fits(Item::MISSILE)), (0, 0));
    ship.install(Item::RACK, 2).unwrap();
    assert_eq!(ship.install_up_to(Item::MISSILE, 3), Ok(3));
    assert_eq!((ship.slot_size(Slot::MISSILE), ship.free_space(Slot::MISSILE)), (4, 1));
    assert_eq!(refusal(&mut ship, |ship| ship.uninstall(Item::RACK, 1)), ErrorKind::NoRoom);
    assert_eq!((Slot::get("MISSILE"), Slot::get("missiles"), Slot::iter().len()), (Some(Slot::MISSILE), None, 6));
}

#[test]
fn every_refusal_has_its_kind() {
    let ship = &mut ship();
    assert_eq!(refusal(ship, |ship| ship.install(Item::CANNON, 4)), ErrorKind::NoRoom);
    assert_eq!(refusal(ship, |ship| ship.install(Item::POD, u32::MAX)), ErrorKind::NoRoom);
    assert_eq!(refusal(ship, |ship| ship.install_up_to(Item::MISSILE, 1)), ErrorKind::NoRoom);
    assert_eq!(refusal(ship, |ship| ship.swap(Item::MISSILE)), ErrorKind::NoRoom);
    assert_eq!(refusal(ship, |ship| ship.install(Item::ORE, 16)), ErrorKind::Limit);
    assert_eq!(refusal(ship, |ship| ship.install(Item::REACTOR, 1)), ErrorKind::Requirement);
    assert_eq!(refusal(ship, |ship| ship.swap(Item::REACTOR)), ErrorKind::Requirement);
    assert_eq!(refusal(ship, |ship| ship.install_in(Slot::CARGO, Item::CANNON, 1)), ErrorKind::WrongSlot);
    assert_eq!(refusal(ship, |ship| ship.uninstall_from(Slot::CARGO, Item::CANNON, 1)), ErrorKind::WrongSlot);
    assert_eq!(refusal(ship, |ship| ship.swap_in(Slot::CARGO, Item::CANNON)), ErrorKind::WrongSlot);
    assert_eq!(refusal(ship, |ship| ship.install(Hull::BARGE, 1)), ErrorKind::WrongSlot);
    assert_eq!(refusal(ship, |ship| ship.grant(Item::ORE)), ErrorKind::WrongSlot);
    ship.install(Item::ORE, 11).unwrap();
    assert_eq!(refusal(ship, |ship| ship.install(Item::CANNON, 3)), ErrorKind::Limit);
}

#[test]
fn a_swap_hands_back_what_made_way() {
    let mut ship = ship();
    ship.set_licence(1).unwrap();
    assert!(ship.swap(Item::DRIVE).unwrap().is_empty());
    // Both together would be too heavy.
    assert_eq!(typed(ship.swap(Item::REACTOR).unwrap()), [(Item::DRIVE, 1)]);
    assert_eq!(typed(ship.swap(Item::REACTOR).unwrap()), [(Item::REACTOR, 1)]);
    assert_eq!(typed(ship.swap(Item::DRIVE).unwrap()), [(Item::REACTOR, 1)]);

    ship.install(Item::BOOSTER, 2).unwrap();
    ship.install(Item::RACK, 1).unwrap();
    assert_eq!(typed(ship.swap_in(Slot::PYLON, Item::POD).unwrap()), [(Item::BOOSTER, 1), (Item::RACK, 1)]);
    ship.install(Item::ORE, 1).unwrap();
    assert_eq!(refusal(&mut ship, |ship| ship.swap(Item::REACTOR)), ErrorKind::Limit);
}

#[test]
fn a_swap_hands_back_the_games_own_piece() {
    let mut ship = ship();
    ship.install_piece_in(Slot::FRONT, &gadget(1.0), 1).unwrap();
    assert!(
        ship.contents(Slot::FRONT)
            .map(|(piece, count)| (piece.name().to_owned(), count))
            .eq([("Gadget".to_owned(), 1)])
    );
    let removed = ship.swap_in(Slot::FRONT, Item::CANNON).unwrap();
    assert!(removed.pieces::<crate::Gadget>().map(|(_, count)| count).eq([1]));
    assert_eq!((ship.count_in(Slot::FRONT, Item::CANNON), ship.pieces().count()), (1, 0));
}

#[test]
fn a_breakdown_names_items_and_their_counts() {
    let mut ship = ship();
    ship.install(Item::CANNON, 3).unwrap();
    let cannon = ship.explain("mass").unwrap().steps.pop().unwrap();
    assert_eq!((cannon.source.as_str(), cannon.stacks, cannon.amount), ("Cannon", 3, Some(Value::Number(12.0))));
    assert_eq!(ship.get("mass"), Some(Value::Number(12.0)));
}

#[test]
#[cfg_attr(feature = "live", ignore = "it measures native code")]
fn catalogue_items_never_allocate() {
    let mut ship = ship();
    let measured = allocation_counter::measure(|| {
        ship.grant(Hull::BARGE).unwrap();
        ship.install(Item::ORE, 9_999).unwrap();
        assert_eq!((ship.fits(Item::BOOSTER), ship.install_up_to(Item::BOOSTER, 9)), (2, Ok(2)));
        assert!(ship.install(Item::CANNON, 3).is_err() && ship.install(Item::MISSILE, 1).is_err());
        assert_eq!(ship.uninstall(Item::ORE, 9_999), Ok(9_999));
        assert_eq!(ship.swap_in(Slot::PYLON, Item::POD).unwrap().count(), 1);
    });
    assert_eq!(measured.count_total, 0);
}

#[test]
#[cfg_attr(feature = "live", ignore = "it measures native code")]
fn a_sheet_without_slots_holds_only_its_numbers() {
    // The flag says which path recomputes it.
    assert_eq!(size_of::<Pilot>(), size_of::<([f64; 2], bool)>());
    assert!(!std::mem::needs_drop::<Pilot>());
}
