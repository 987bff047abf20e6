//! A duel between two entities whose sheets are components. Run it with `cargo run` in this folder.

mod rules {
    include_rules::include_rules!("data/", derive(bevy_ecs::component::Component, bevy_reflect::Reflect));
}

use bevy_ecs::prelude::*;
use include_rules::Changes;
use rules::{Buff, Unit, UnitInputs};

fn fight(mut units: Query<&mut Unit>) -> Result {
    let mut pairs = units.iter_combinations_mut();
    while let Some([mut first, mut second]) = pairs.fetch_next() {
        let blows = [rules::damage(&second, &first)?, rules::damage(&first, &second)?];
        first.add_health(-blows[0])?;
        second.add_health(-blows[1])?;
    }
    Ok(())
}

fn pass_time(mut units: Query<(&Name, &mut Unit)>) -> Result {
    // Asking takes no `&mut`, so an idle unit does not count as changed.
    for (name, mut unit) in units.iter_mut().filter(|(_, unit)| !unit.is_idle()) {
        unit.tick(1)?.for_each(|(buff, _)| println!("{name}'s {buff} ends"));
    }
    Ok(())
}

fn report(mut commands: Commands, units: Query<(Entity, &Name, &Unit), Changed<Unit>>) {
    for (entity, name, unit) in &units {
        if unit.health() > 0 {
            println!("{name} has {} health", unit.health());
        } else {
            println!("{name} falls");
            commands.entity(entity).despawn();
        }
    }
}

fn main() -> Result {
    let mut boar = Unit::new(UnitInputs { level: 2 })?;
    boar.grant(Buff::CHARGE)?;

    let mut world = World::new();
    world.spawn((Name::new("Boar"), boar));
    world.spawn((Name::new("Knight"), Unit::new(UnitInputs { level: 3 })?));

    let mut turn = Schedule::default();
    turn.add_systems((fight, pass_time, report).chain());
    while world.query::<&Unit>().iter(&world).count() > 1 {
        turn.run(&mut world);
    }
    Ok(())
}
