mod rules {
    include_rules::include_rules!("data/");
}

use rules::{Fighter, FighterInputs, Weapons, blows};

fn main() -> Result<(), include_rules::Error> {
    let mut hero = Fighter::new(FighterInputs { level: 4, ..Default::default() })?;
    let rival = hero.clone();
    println!("{} HP, {} blows to win", hero.max_hp(), blows(&hero, &rival)?);

    hero.set_weapon(Weapons::STONE_AXE)?;
    println!("{} blows with the {}", blows(&hero, &rival)?, hero.weapon().name());
    Ok(())
}
