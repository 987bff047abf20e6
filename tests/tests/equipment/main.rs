//! Slots, items, Lua catalogues and the game's own pieces.

mod items;
mod known_bugs;
mod lua;
mod pieces;
mod random;

mod rules {
    include_rules::include_rules!("data/equipment/", live);
}

use include_rules::{Error, ErrorKind, Modifier, Operation, Piece};
use rules::{Ship, Slot};
use rules_compiler::{Instance, Interpreter, Tuning};
use rules_test_support::files_in;
use std::fmt::Debug;

fn ship() -> Ship {
    Ship::new(Default::default()).unwrap()
}

fn interpreted(folder: &str, tuning: Tuning) -> Instance {
    Interpreter::new(&files_in(folder).compile().unwrap(), tuning).instantiate("Ship", &[]).unwrap()
}

/// Why `change` is refused. It must leave the ship as it was.
#[track_caller]
fn refusal<T: Debug>(ship: &mut Ship, change: impl FnOnce(&mut Ship) -> Result<T, Error>) -> ErrorKind {
    let before = ship.clone();
    let kind = change(ship).unwrap_err().kind();
    assert_eq!((&*ship, format!("{ship:?}")), (&before, format!("{before:?}")));
    kind
}

/// A piece for the rear or the cargo bay, whose hooks answer what they are told to.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Gadget {
    mass: f64,
    answer: Option<u32>,
    /// How many more positions it takes once its hook has run.
    growth: u32,
    is_stowed: bool,
    offers: Vec<u32>,
}

impl Piece for Gadget {
    type Slot = Slot;

    fn name(&self) -> &str {
        "Gadget"
    }

    fn is_valid_slot(&self, slot: Slot) -> bool {
        slot == Slot::CARGO || !self.is_stowed && [Slot::FRONT, Slot::REAR].contains(&slot)
    }

    fn default_slot(&self) -> Slot {
        Slot::REAR
    }

    fn size(&self) -> u32 {
        if self.offers.is_empty() { 1 } else { self.growth.saturating_add(1) }
    }

    fn modifiers(&self) -> Vec<Modifier> {
        vec![Modifier::new("Mass", Operation::Add, self.mass)]
    }

    fn install(&mut self, count: u32, _: Slot) -> u32 {
        self.offers.push(count);
        self.answer.unwrap_or(count)
    }

    fn uninstall(&mut self, count: u32, slot: Slot) -> u32 {
        self.install(count, slot)
    }
}

fn gadget(mass: f64) -> Gadget {
    Gadget { mass, ..Gadget::default() }
}
