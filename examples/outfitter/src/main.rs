//! Outfits a ship from a Lua catalogue, and plans its jumps.

mod rules {
    include_rules::include_rules!("data/");
}

use include_rules::{Error, Sheet};
use rules::{Cargo, Equipment, Hull, Ship, Slot, jump_days, jump_fuel};

fn outfit(hull: Hull, drive: Equipment) -> Result<Ship, Error> {
    let mut ship = Ship::new(Default::default())?;
    ship.grant(hull)?;
    ship.install(drive, 1)?;
    Ok(ship)
}

fn main() -> Result<(), Error> {
    let mut ship = outfit(Hull::TRADER, Equipment::DRIVE_1)?;
    for (old, count) in ship.swap(Equipment::DRIVE_2)? {
        println!("Traded in {count} {}", old.to::<Equipment>().map_or(old.name(), |item| item.name()));
    }
    ship.install(Equipment::PULSE_CANNON, 2)?;
    ship.install(Equipment::ECM_BASIC, 1)?;
    println!("{} of 8 missiles fit", ship.install_up_to(Equipment::MISSILE, 8)?);
    ship.install(Cargo::HYDROGEN, 4)?;
    println!("Loaded {} t of ore", ship.install_up_to(Cargo::ORE, u32::MAX)?);

    for slot in Slot::iter() {
        ship.contents(slot).for_each(|(item, count)| println!("  {}: {count} × {item}", slot.name()));
    }
    if let Some(breakdown) = ship.explain("mass") {
        println!("{breakdown}");
    }
    let fuel = jump_fuel(&ship, 10.0)?;
    let days = jump_days(&ship, 10.0)?;
    println!("Range {:.1} ly; 10 ly take {fuel} t and {days:.1} days", ship.range());

    if let Err(refusal) = ship.install(Equipment::SHIELD_GENERATOR, 1) {
        println!("No shield: {refusal}");
    }
    if let Err(refusal) = ship.grant(Hull::COURIER) {
        println!("No smaller hull: {refusal}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_match_figures_worked_out_from_the_formulas() -> Result<(), Error> {
        for (hull, drive, ore, distance, [mass, range, fuel, days]) in [
            (Hull::COURIER, Equipment::DRIVE_1, 0, Some(10.0), [27.0, 23.148148, 1.0, 8.081056]),
            (Hull::TRADER, Equipment::DRIVE_2, 0, Some(10.0), [64.0, 39.0625, 2.0, 3.6864]),
            (Hull::TRADER, Equipment::DRIVE_2, 66, Some(10.0), [130.0, 19.230769, 3.0, 10.672042]),
            (Hull::FREIGHTER, Equipment::DRIVE_3, 0, None, [204.0, 27.573529, 9.0, 47.259453]),
        ] {
            let mut ship = outfit(hull, drive)?;
            ship.install(Cargo::ORE, ore)?;
            let distance = distance.unwrap_or(ship.max_range());
            let found = [ship.total_mass(), ship.max_range(), jump_fuel(&ship, distance)?, jump_days(&ship, distance)?];
            assert_eq!(found.map(|value| (value * 1e6).round() / 1e6), [mass, range, fuel, days]);
        }
        Ok(())
    }

    /// Plain floats ask for one tonne more in some of these.
    #[test]
    fn a_jump_to_the_edge_of_the_range_burns_the_fuel_on_board() -> Result<(), Error> {
        for (ore, fuel) in (0..370).flat_map(|ore| (1..=9).map(move |fuel| (ore, fuel))) {
            let mut ship = outfit(Hull::FREIGHTER, Equipment::DRIVE_3)?;
            ship.install(Cargo::ORE, ore)?;
            ship.install(Cargo::HYDROGEN, fuel)?;
            assert_eq!(jump_fuel(&ship, ship.range())?, f64::from(fuel));
        }
        Ok(())
    }
}
