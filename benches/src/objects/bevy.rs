//! bevy_gauge, as one running system sees it, so that scheduling is not timed.

use bevy::ecs::system::SystemState;
use bevy::prelude::App;
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Modifier};

use super::gear::{Effect, STATS, effect};
use crate::harness::Contender;

pub fn contender(picks: &[usize]) -> Contender {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin);
    let hero = app.world_mut().spawn(Attributes::new()).id();
    let mut system = SystemState::<AttributesMut>::new(app.world_mut());

    let mut attributes = system.get_mut(app.world_mut()).unwrap();
    STATS.iter().for_each(|&(name, base, _)| attributes.flat_attribute(hero, name, base));
    let hp = STATS.map(|(name, _, weight)| format!("{name} * {weight}")).join(" + ");
    attributes.add_expr_modifier(hero, "HP", &hp).unwrap();

    let effects: Vec<Effect> = picks.iter().copied().map(effect).collect();
    super::passing("bevy_gauge", move |results| {
        let mut attributes = system.get_mut(app.world_mut()).unwrap();
        for (result, &Effect { stat, amount, .. }) in results.iter_mut().zip(&effects) {
            attributes.add_modifier(hero, STATS[stat].0, amount);
            let with = attributes.value(hero, "HP");
            attributes.remove_modifier(hero, STATS[stat].0, &Modifier::Flat(amount));
            *result = [with, attributes.value(hero, "HP")].map(f64::from);
        }
    })
}
