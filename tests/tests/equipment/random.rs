//! No sequence of operations loses, duplicates or overfills anything.
//!
//! A ledger records only what each call says it did. The ship must always match it.

use crate::rules::{Hull, Item, Ship, Slot};
use crate::{Gadget, gadget, interpreted, ship};
use include_rules::{Error, PieceId, Sheet};
use rules_compiler::{Instance, Tuning};
use std::collections::BTreeMap;

/// Each item with its mass and its size, as the rules give them.
const ITEMS: [(Item, u32, u32); 8] = [
    (Item::DRIVE, 10, 1),
    (Item::REACTOR, 25, 1),
    (Item::BOOSTER, 1, 1),
    (Item::RACK, 1, 1),
    (Item::POD, 3, 2),
    (Item::MISSILE, 1, 1),
    (Item::CANNON, 4, 1),
    (Item::ORE, 2, 1),
];

#[derive(Default)]
struct Ledger {
    items: BTreeMap<Item, u32>,
    /// The slot, mass and count of each.
    pieces: BTreeMap<PieceId, (Slot, u32, u32)>,
}

impl Ledger {
    fn count(&mut self, item: Item) -> &mut u32 {
        self.items.entry(item).or_default()
    }

    /// Which of its pieces gave way is the ship's choice, but it must have told of as many.
    fn swap(&mut self, item: Item, displaced: Vec<(include_rules::Object, u32)>, ship: &Ship) {
        let mut pieces: u32 = self.pieces.values().map(|piece| piece.2).sum();
        for (old, count) in displaced {
            *old.to().map_or(&mut pieces, |old| self.count(old)) -= count;
        }
        *self.count(item) += 1;
        self.pieces
            .retain(|&id, piece| ship.pieces().find(|left| left.id == id).map(|left| piece.2 = left.count).is_some());
        assert_eq!(pieces, self.pieces.values().map(|piece| piece.2).sum::<u32>());
    }

    fn check(&mut self, ship: &Ship) {
        let mut mass: u32 = self.pieces.values().map(|(_, mass, count)| mass * count).sum();
        for (item, each, _) in ITEMS {
            let placed: u32 = Slot::iter().map(|slot| ship.count_in(slot, item)).sum();
            assert_eq!([ship.count(item), ship.stacks(item), placed], [*self.count(item); 3], "{item:?}");
            mass += each * placed;
            let fits = ship.fits(item);
            assert!(fits == 0 || ship.clone().install(item, fits).is_ok());
            assert!(ship.clone().install(item, fits + 1).is_err());
        }
        assert!(ship.mass() == f64::from(mass) && ship.mass() <= ship.capacity());
        assert_eq!(ship.slot_size(Slot::MISSILE), 2 * *self.count(Item::RACK));
        let listed = ship.pieces().map(|piece| (piece.id, piece.slot, piece.count));
        assert!(listed.eq(self.pieces.iter().map(|(&id, &(slot, _, count))| (id, slot, count))));
        for slot in Slot::iter() {
            let pieces = self.pieces.values().filter(|piece| piece.0 == slot).map(|piece| piece.2);
            let taken: u32 = ITEMS.iter().map(|&(item, _, size)| size * ship.count_in(slot, item)).chain(pieces).sum();
            assert_eq!(taken + ship.free_space(slot), ship.slot_size(slot), "{slot:?}");
        }
        // A ship that is built afresh has no history.
        let rebuilt = Ship::from_save(&ship.to_save::<Gadget>().unwrap()).unwrap();
        assert_eq!((&rebuilt, format!("{rebuilt:?}")), (ship, format!("{ship:?}")));
    }
}

/// The operations before this one are those that the interpreter has too.
const BY_NAME: usize = 5;
const OPERATIONS: usize = 10;

fn operate(ship: &mut Ship, twins: &mut [Instance], ledger: &mut Ledger, rng: &mut fastrand::Rng) -> Result<(), Error> {
    fn agreed<T: PartialEq + std::fmt::Debug>(
        result: Result<T, Error>,
        twins: &mut [Instance],
        same: impl Fn(&mut Instance) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let kind = |result: &Result<T, Error>| result.as_ref().err().map(Error::kind);
        for other in twins.iter_mut().map(same) {
            assert_eq!((other.as_ref().ok(), kind(&other)), (result.as_ref().ok(), kind(&result)));
        }
        result
    }
    let item = rng.choice(ITEMS).unwrap().0;
    let slot = rng.choice(Slot::iter()).unwrap();
    let name = item.name();
    let count = rng.choice([0, 1, 1, 1, 2, 3, 12, u32::MAX]).unwrap();
    match rng.usize(..if twins.is_empty() { OPERATIONS } else { BY_NAME }) {
        0 => {
            agreed(ship.install(item, count), twins, |twin| twin.install("Item", name, count))?;
            *ledger.count(item) += count;
        }
        1 => {
            let fits = ship.fits(item).min(count);
            let result = agreed(ship.install_up_to(item, count), twins, |twin| twin.install_up_to("Item", name, count));
            assert_eq!(result.clone().unwrap_or(0), fits);
            *ledger.count(item) += result?;
        }
        2 => {
            *ledger.count(item) -=
                agreed(ship.uninstall(item, count), twins, |twin| twin.uninstall("Item", name, count))?
        }
        3 => {
            let displaced = agreed(ship.swap(item).map(Vec::from_iter), twins, |twin| twin.swap("Item", name))?;
            ledger.swap(item, displaced, ship);
        }
        4 => {
            let hull = if rng.u8(..8) == 0 { Hull::BARGE } else { Hull::TUG };
            agreed(ship.grant(hull), twins, |twin| twin.grant("Hull", hull.name()))?;
        }
        5 => *ledger.count(item) += ship.install_in(slot, item, count).map(|()| count)?,
        6 => *ledger.count(item) -= ship.uninstall_from(slot, item, count)?,
        7 => {
            let displaced = ship.swap_in(slot, item)?.collect();
            ledger.swap(item, displaced, ship);
        }
        8 => {
            let mass = rng.u32(..5);
            let answer = rng.choice([None, None, Some(0), Some(1), Some(u32::MAX)]).unwrap();
            let piece = ship.install_piece_in(slot, &Gadget { answer, ..gadget(mass.into()) }, count)?;
            assert!(piece.count <= count && ledger.pieces.insert(piece.id, (slot, mass, piece.count)).is_none());
        }
        _ => {
            let Some((&id, piece)) = rng.choice(&mut ledger.pieces) else { return Ok(()) };
            piece.2 -= ship.uninstall_piece::<Gadget>(id, count)?.1;
            ledger.pieces.retain(|_, piece| piece.2 > 0);
        }
    }
    Ok(())
}

#[test]
fn the_ship_always_matches_the_ledger() {
    let mut both = [Tuning::Plain, Tuning::Optimized].map(|tuning| interpreted("data/equipment", tuning));
    both.iter_mut().for_each(|twin| twin.set("Licence", &1.into()).unwrap());
    let mut refused = 0;
    let mut changed = 0;
    for seed in 0..40 {
        let mut ship = ship();
        let mut ledger = Ledger::default();
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut twins = if seed % 2 == 0 { both.to_vec() } else { Vec::new() };
        ship.set_licence(1).unwrap();
        println!("seed {seed}");
        for _ in 0..120 {
            let before = ship.clone();
            let is_refused = operate(&mut ship, &mut twins, &mut ledger, &mut rng).is_err();
            assert!(!is_refused || ship == before);
            refused += u32::from(is_refused);
            changed += u32::from(ship != before);
            ledger.check(&ship);
            twins.iter().flat_map(Instance::stats).for_each(|(stat, value)| assert_eq!(ship.get(stat), Some(value)));
        }
    }
    assert!(refused > 800 && changed > 800, "{refused} refusals and {changed} changes");
}
