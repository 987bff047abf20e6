//! bevy_gauge, as one running system sees it. It has no timers or pools, so those are kept by hand beside it.

use bevy::ecs::system::SystemState;
use bevy::prelude::{App, Entity};
use bevy_gauge::attribute_id::Interner;
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Modifier, TagMask};

use super::frame::{Effect, UNITS, apply, framed, level};
use super::rules::{self, Tagged};
use super::tree::{ALLOCATED, Pick, damage};
use crate::harness::Contender;
use crate::objects::passing;

/// The attribute that each kind of effect changes, and the sign of its power there.
const CHANGED: [(&str, f64); 4] = [("Regen", -1.0), ("Attack", 1.0), ("Speed", -1.0), ("MaxLife", 1.0)];

fn app() -> App {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin);
    app
}

struct Unit {
    entity: Entity,
    life: f64,
    effects: Vec<Effect>,
}

pub fn frame() -> Contender {
    let mut app = app();
    let entities: Vec<Entity> = (0..UNITS).map(|_| app.world_mut().spawn(Attributes::new()).id()).collect();
    let mut system = SystemState::<AttributesMut>::new(app.world_mut());
    let mut attributes = system.get_mut(app.world_mut()).unwrap();
    let mut units = Vec::new();
    for (unit, entity) in entities.into_iter().enumerate() {
        for (name, base) in [("Level", level(unit) as f32), ("Regen", 0.5), ("Speed", 20.0)] {
            attributes.flat_attribute(entity, name, base);
        }
        attributes.add_expr_modifier(entity, "MaxLife", "100 + 10 * Level").unwrap();
        attributes.add_expr_modifier(entity, "Attack", "10 + 2 * Level").unwrap();
        units.push(Unit { entity, life: attributes.value(entity, "MaxLife").into(), effects: Vec::new() });
    }
    let ids = CHANGED.map(|(name, _)| Interner::global().get_or_intern(name));
    framed("bevy_gauge", move |events, seen| {
        let mut attributes = system.get_mut(app.world_mut()).unwrap();
        let modifier = |kind: usize, power: f64| Modifier::Flat((CHANGED[kind].1 * power) as f32);
        let end = |attributes: &mut AttributesMut, entity, Effect { kind, power, .. }| {
            attributes.remove_modifier(entity, CHANGED[kind].0, &modifier(kind, power));
        };
        let read = |attributes: &AttributesMut, entity| {
            let own = attributes.get_attributes(entity).unwrap();
            ids.map(|id| f64::from(own.get(id)))
        };
        for &event in events {
            let Unit { entity, effects, life } = &mut units[event.unit];
            apply(event, effects).into_iter().for_each(|ended| end(&mut attributes, *entity, ended));
            if let Some(power) = event.power {
                attributes.add_modifier(*entity, CHANGED[event.kind].0, modifier(event.kind, power));
            }
            *life = life.min(read(&attributes, *entity)[3]);
        }
        for (Unit { entity, life, effects }, seen) in units.iter_mut().zip(seen) {
            let mut stats = read(&attributes, *entity);
            *life = (*life + stats[0]).max(0.0).min(stats[3]);
            effects.iter_mut().for_each(|effect| effect.ticks -= 1);
            for ended in effects.extract_if(.., |effect| effect.ticks == 0) {
                end(&mut attributes, *entity, ended);
                stats = read(&attributes, *entity);
            }
            *life = life.min(stats[3]);
            *seen = *life + stats[1] + stats[2];
        }
    })
}

pub fn tree(picks: &[Pick]) -> Contender {
    let mut app = app();
    let hero = app.world_mut().spawn(Attributes::new()).id();
    let mut system = SystemState::<AttributesMut>::new(app.world_mut());
    let passives = rules::passives();
    let skills = rules::skills();
    let mut attributes = system.get_mut(app.world_mut()).unwrap();
    for &Tagged { amount, tags } in &passives[..ALLOCATED] {
        attributes.add_modifier_tagged(hero, "Increased", amount as f32, TagMask(tags));
    }
    let picks: Vec<_> = picks.iter().map(|pick| (passives[pick.passive], skills[pick.skill])).collect();
    passing("bevy_gauge's tag query", move |results| {
        let mut attributes = system.get_mut(app.world_mut()).unwrap();
        let read = |attributes: &mut AttributesMut, skill: Tagged| {
            damage(skill, attributes.evaluate_tagged(hero, "Increased", TagMask(skill.tags)).into())
        };
        for (result, &(Tagged { amount, tags }, skill)) in results.iter_mut().zip(&picks) {
            attributes.add_modifier_tagged(hero, "Increased", amount as f32, TagMask(tags));
            let with = read(&mut attributes, skill);
            attributes.remove_modifier_tagged(hero, "Increased", &Modifier::Flat(amount as f32), TagMask(tags));
            *result = [with, read(&mut attributes, skill)];
        }
    })
}
