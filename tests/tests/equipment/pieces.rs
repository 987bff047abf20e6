//! The game's own pieces and run-time modifiers.

use crate::rules::{Item, Ship, Slot};
use crate::{Gadget, gadget, interpreted, refusal, ship};
use include_rules::{ErrorKind, LoadError, Modifier, NoPieces, Operation, Piece, PieceId, Save, Sheet, Value};
use rules_compiler::Tuning;

/// A rack of the game's own, with a modifier on any stat.
#[derive(Clone, Debug)]
struct Tuner(&'static str);

impl Piece for Tuner {
    type Slot = Slot;

    fn name(&self) -> &str {
        "Tuner"
    }

    fn is_valid_slot(&self, _: Slot) -> bool {
        true
    }

    fn default_slot(&self) -> Slot {
        Slot::PYLON
    }

    fn modifiers(&self) -> Vec<Modifier> {
        vec![Modifier::new("Mass", Operation::Add, 1.0), Modifier::new(self.0, Operation::Multiply, 2.0)]
    }
}

#[test]
fn pieces_share_slots_and_limits_with_items() {
    let mut ship = ship();
    ship.install_in(Slot::REAR, Item::CANNON, 1).unwrap();
    let rear = ship.install_piece(&gadget(2.0), 5).unwrap();
    let stowed = ship.install_piece_in(Slot::CARGO, &gadget(5.0), 100).unwrap();
    assert_eq!((rear.slot, rear.count, stowed.count, ship.mass()), (Slot::REAR, 1, 4, 26.0));
    assert_eq!(ship.piece::<Gadget>(stowed.id).unwrap().offers, [4]);
    assert_eq!(ship.pieces().collect::<Vec<_>>(), [rear.clone(), stowed.clone()]);
    assert_eq!(refusal(&mut ship, |ship| ship.install_in(Slot::REAR, Item::CANNON, 1)), ErrorKind::NoRoom);

    let (piece, count) = ship.uninstall_piece::<Gadget>(stowed.id, 9).unwrap();
    assert_eq!((piece.offers, count, ship.mass(), ship.piece::<Gadget>(stowed.id)), (vec![4, 4], 4, 6.0, None));
    assert_eq!(refusal(&mut ship, |ship| ship.uninstall_piece::<Gadget>(stowed.id, 1)), ErrorKind::UnknownName);
    assert_eq!(refusal(&mut ship, |ship| ship.uninstall_piece::<Tuner>(rear.id, 1)), ErrorKind::UnknownName);
}

#[test]
fn every_refusal_of_a_piece_has_its_kind() {
    let ship = &mut ship();
    let answering = |answer| Gadget { answer: Some(answer), ..gadget(1.0) };
    assert_eq!(refusal(ship, |ship| ship.install_piece_in(Slot::ENGINE, &gadget(1.0), 1)), ErrorKind::WrongSlot);
    assert_eq!(refusal(ship, |ship| ship.install_piece(&gadget(31.0), 2)), ErrorKind::Limit);
    assert_eq!(refusal(ship, |ship| ship.install_piece(&gadget(f64::NAN), 1)), ErrorKind::NotFinite);
    assert_eq!(refusal(ship, |ship| ship.install_piece(&answering(0), 1)), ErrorKind::Declined);
    assert_eq!(refusal(ship, |ship| ship.install_piece(&Tuner("Cooling"), 1)), ErrorKind::NotOpen);
    assert_eq!(refusal(ship, |ship| ship.install_piece_in(Slot::MISSILE, &Tuner("Power"), 1)), ErrorKind::NoRoom);
}

#[test]
fn a_hook_cannot_take_more_than_it_was_offered() {
    let mut ship = ship();
    for growth in [1, u32::MAX] {
        let swelling = Gadget { growth, ..gadget(1.0) };
        assert_eq!(refusal(&mut ship, |ship| ship.install_piece(&swelling, 2)), ErrorKind::NoRoom);
    }
    let greedy = ship.install_piece(&Gadget { answer: Some(u32::MAX), ..gadget(1.0) }, 7).unwrap();
    assert_eq!((greedy.count, ship.free_space(Slot::REAR), ship.mass()), (2, 0, 2.0));
    assert_eq!(ship.uninstall_piece::<Gadget>(greedy.id, 1).unwrap().1, 1);
    assert_eq!((ship.free_space(Slot::REAR), ship.mass()), (1, 1.0));

    ship.update_piece(greedy.id, |piece: &mut Gadget| piece.answer = Some(0)).unwrap();
    assert_eq!((ship.uninstall_piece::<Gadget>(greedy.id, 1).unwrap().1, ship.mass()), (0, 1.0));
}

#[test]
fn a_piece_has_its_own_state_in_each_clone() {
    fn shared<T: Clone + Send + Sync>(sheet: &T) -> T {
        sheet.clone()
    }
    let mut ship = ship();
    let id = ship.install_piece(&gadget(1.0), 2).unwrap().id;
    let twin = shared(&ship);
    ship.update_piece(id, |piece: &mut Gadget| piece.mass = 4.0).unwrap();
    assert_eq!((ship.mass(), twin.mass(), twin.piece::<Gadget>(id).unwrap().mass), (8.0, 2.0, 1.0));
    let mut update = |change: fn(&mut Gadget)| refusal(&mut ship, |ship| ship.update_piece(id, change));
    assert_eq!(update(|piece| piece.mass = 16.0), ErrorKind::Limit);
    assert_eq!(update(|piece| piece.is_stowed = true), ErrorKind::WrongSlot);
    assert_eq!(ship.piece::<Gadget>(id).unwrap().mass, 4.0);
}

#[test]
fn modifiers_join_the_stack_by_priority_and_never_by_arrival() {
    let power = |operation, amount, priority| Modifier::new("power", operation, amount).with_priority(priority);
    let modifiers = [
        ("Early", power(Operation::Add, 2.0, -1)),
        ("Double", power(Operation::Multiply, 2.0, 0)),
        ("Aura", power(Operation::Add, 1.0, 0)),
        ("Aura", power(Operation::Percent, 40.0, 0)),
        ("A set", power(Operation::Max, 3.0, 10)),
        ("Late", power(Operation::Add, 0.5, 11)),
    ];
    // ((10 + 2) * 2 + 5 + 1) * (100% + 10% + 40%) + 0.5
    let values = [10.0, 12.0, 24.0, 29.0, 30.0, 33.0, 45.0, 45.0, 45.5].map(Value::Number);
    let sources = ["Early", "Double", "Drive", "Aura", "Booster", "Aura", "A set", "Late"];
    for (turn, tuning) in (0..modifiers.len()).flat_map(|turn| [(turn, Tuning::Plain), (turn, Tuning::Optimized)]) {
        let mut ship = ship();
        let mut twin = interpreted("data/equipment", tuning);
        let mut arriving = modifiers.clone();
        arriving.rotate_left(turn);
        for (source, modifier) in arriving {
            twin.add_modifier(source, &modifier).unwrap();
            ship.add_modifier(source, modifier).unwrap();
        }
        for item in [Item::BOOSTER, Item::DRIVE] {
            ship.install(item, 1).unwrap();
            twin.install("Item", item.name(), 1).unwrap();
        }
        let steps = ship.explain("Power").unwrap().steps;
        assert_eq!((ship.power(), twin.get("Power")), (45.5, Some(Value::Number(45.5))));
        assert_eq!(steps.iter().map(|step| step.value.clone()).collect::<Vec<_>>(), values);
        assert_eq!(steps[1..].iter().map(|step| step.source.as_str()).collect::<Vec<_>>(), sources);
        assert_eq!(twin.explain("Power").unwrap().steps, steps);
        assert_eq!((ship.remove_modifiers("Aura"), ship.remove_modifiers("Aura")), (Ok(2), Ok(0)));
        assert_eq!(ship.power(), 29.0 * 110.0 / 100.0 + 0.5);
    }
}

#[test]
fn a_bad_modifier_is_refused() {
    let mut ship = ship();
    ship.add_modifier("Cap", Modifier::new("Power", Operation::Min, 50.0)).unwrap();
    for (stat, operation, amount, kind) in [
        ("Cooling", Operation::Add, 1.0, ErrorKind::NotOpen),
        ("Mas", Operation::Add, 1.0, ErrorKind::NotOpen),
        ("Mass", Operation::Add, 31.0, ErrorKind::Limit),
        ("Power", Operation::Divide, 0.0, ErrorKind::DivisionByZero),
        ("Power", Operation::Max, f64::INFINITY, ErrorKind::NotFinite),
        ("Power", Operation::Multiply, f64::MAX, ErrorKind::NotFinite),
    ] {
        assert_eq!(refusal(&mut ship, |ship| ship.add_modifier("Bad", Modifier::new(stat, operation, amount))), kind);
    }
}

#[test]
fn a_pieces_modifiers_stack_and_leave_only_with_it() {
    let mut ship = ship();
    ship.install_piece(&Tuner("Power"), 3).unwrap();
    assert_eq!((ship.remove_modifiers("Tuner"), ship.power()), (Ok(0), 80.0));
    let step = ship.explain("Power").unwrap().steps.pop().unwrap();
    assert_eq!((step.source.as_str(), step.stacks, step.amount), ("Tuner", 3, Some(Value::Number(8.0))));
}

#[test]
fn a_save_never_drops_a_piece_silently() {
    let mut ship = ship();
    ship.install(Item::CANNON, 2).unwrap();
    ship.add_modifier("Aura", Modifier::new("Power", Operation::Add, 0.1)).unwrap();
    ship.install_piece(&gadget(2.5), 1).unwrap();
    assert!(serde_json::to_string(&ship).unwrap_err().to_string().contains("Gadget"));
    assert_eq!(ship.to_save::<NoPieces>().unwrap_err().kind(), ErrorKind::UnsavedPiece);

    let text = serde_json::to_string(&ship.to_save::<Gadget>().unwrap()).unwrap();
    let read = |text: &str| serde_json::from_str::<Save<Gadget>>(text).unwrap();
    let loaded = Ship::from_save(&read(&text)).unwrap();
    let piece = loaded.piece::<Gadget>(loaded.pieces().next().unwrap().id).unwrap();
    assert_eq!((&loaded, loaded.mass(), piece), (&ship, 10.5, &Gadget { offers: vec![1], ..gadget(2.5) }));
    assert!(serde_json::from_str::<Ship>(&text).is_err());

    let misplaced = read(&text.replace(r#""is_stowed":false"#, r#""is_stowed":true"#));
    assert!(matches!(Ship::from_save(&misplaced), Err(LoadError::LeftOut(parts)) if parts.len() == 1));
    let (rest, left_out) = Ship::from_save_lenient(&misplaced).unwrap();
    assert_eq!((rest.mass(), left_out[0].name.as_str()), (8.0, "a piece in rear"));

    ship.install_piece(&Tuner("Power"), 1).unwrap();
    assert_eq!(ship.to_save::<Gadget>().unwrap_err().kind(), ErrorKind::UnsavedPiece);
}

#[test]
fn the_id_of_a_piece_survives_a_save() {
    let mut ship = ship();
    let ids = [1.0, 2.0, 3.0].map(|mass| ship.install_piece_in(Slot::CARGO, &gadget(mass), 1).unwrap().id);
    ship.uninstall_piece::<Gadget>(ids[0], 1).and(ship.uninstall_piece::<Gadget>(ids[2], 1)).unwrap();
    let text = serde_json::to_string(&(ship.to_save::<Gadget>().unwrap(), ids)).unwrap();
    let (save, ids): (Save<Gadget>, [PieceId; 3]) = serde_json::from_str(&text).unwrap();

    let mut loaded = Ship::from_save(&save).unwrap();
    loaded.install_piece_in(Slot::CARGO, &gadget(4.0), 1).unwrap();
    assert_eq!(ids.map(|id| loaded.piece::<Gadget>(id).map(|piece| piece.mass)), [None, Some(2.0), None]);
}
