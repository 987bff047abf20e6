//! A frame of many units: all tick, a twentieth gain or lose an effect, and all are read.

use fastrand::Rng;

use crate::harness::{Contender, Job, Work};

mod generated {
    include_rules::include_rules!("data/skirmishers");
}

pub const UNITS: usize = 100_000;
/// After so many frames, as many effects end as begin.
const WARM_UP: usize = 100;
/// The ticks that each kind of effect lasts. The first is separate, and has two stacks.
const DURATIONS: [u32; 4] = [40, 60, 30, 90];

/// What happens to one unit.
#[derive(Clone, Copy)]
pub struct Event {
    pub unit: usize,
    pub kind: usize,
    /// Without one, the effect is lost.
    pub power: Option<f64>,
}

pub fn level(unit: usize) -> i32 {
    1 + (unit % 30) as i32
}

/// `frame` applies the events in their order, which is that of their units, and writes a sum of each unit's stats.
pub fn framed(name: &'static str, frame: impl FnMut(&[Event], &mut [f64]) + 'static) -> Contender {
    struct Frames<Frame> {
        frame: Frame,
        script: Vec<Vec<Event>>,
        number: usize,
        seen: Vec<f64>,
    }

    impl<Frame: FnMut(&[Event], &mut [f64])> Job for Frames<Frame> {
        fn run(&mut self) {
            self.number += 1;
            (self.frame)(&self.script[self.number % self.script.len()], &mut self.seen);
        }

        fn results(&self) -> Vec<f64> {
            self.seen.clone()
        }
    }

    let mut rng = Rng::with_seed(10);
    let mut event = |unit| {
        let power = (rng.u32(..4) > 0).then(|| f64::from(rng.u32(1..12)) / 4.0);
        (rng.u32(..20) == 0).then(|| Event { unit, kind: rng.usize(..DURATIONS.len()), power })
    };
    let script = (0..WARM_UP).map(|_| (0..UNITS).filter_map(&mut event).collect()).collect();
    let mut frames = Frames { frame, script, number: 0, seen: vec![0.0; UNITS] };
    (0..WARM_UP).for_each(|_| frames.run());
    Contender::new(name, frames)
}

pub fn works() -> Vec<Work> {
    println!("| Size of a unit | include-rules | {} bytes | | | |", size_of::<generated::Unit>());
    vec![Work {
        name: "A frame of 100,000 units",
        items: UNITS,
        rounds: Work::ROUNDS,
        ours: vec![ours()],
        peers: vec![
            by_hand().with_target(2.0),
            #[cfg(feature = "bevy")]
            super::bevy::frame().with_target(20.0),
        ],
    }]
}

fn ours() -> Contender {
    let buffs = Vec::from_iter(generated::Buff::iter());
    let unit = |unit| generated::Unit::new(generated::UnitInputs { level: level(unit) }).unwrap();
    let mut units: Vec<_> = (0..UNITS).map(unit).collect();
    framed("include-rules", move |events, seen| {
        for &Event { unit, kind, power } in events {
            match power {
                Some(power) => units[unit].grant(buffs[kind].with_power(power)).unwrap(),
                None => units[unit].revoke(buffs[kind]).unwrap(),
            }
        }
        for (unit, seen) in units.iter_mut().zip(seen) {
            unit.tick(1).unwrap();
            *seen = unit.life() + unit.attack() + unit.speed();
        }
    })
}

#[derive(Clone, Copy)]
pub struct Effect {
    pub kind: usize,
    pub power: f64,
    pub ticks: u32,
}

/// Applies `event` to a unit's effects, and gives the one that has ended.
pub fn apply(Event { kind, power, .. }: Event, effects: &mut Vec<Effect>) -> Option<Effect> {
    let own = effects.iter().enumerate().filter(|(_, effect)| effect.kind == kind);
    let has_room = power.is_some() && kind == 0 && own.clone().count() < 2;
    let first = own.min_by_key(|(_, effect)| effect.ticks).filter(|_| !has_room).map(|(position, _)| position);
    let ended = first.map(|position| effects.swap_remove(position));
    effects.extend(power.map(|power| Effect { kind, power, ticks: DURATIONS[kind] }));
    ended
}

#[derive(Default)]
struct Unit {
    level: i32,
    is_dirty: bool,
    life: f64,
    max_life: f64,
    regen: f64,
    attack: f64,
    speed: f64,
    effects: Vec<Effect>,
}

impl Unit {
    fn refresh(&mut self) {
        if std::mem::take(&mut self.is_dirty) {
            let mut powers = [0.0; DURATIONS.len()];
            self.effects.iter().for_each(|effect| powers[effect.kind] += effect.power);
            self.regen = 0.5 - powers[0];
            self.attack = f64::from(10 + 2 * self.level) + powers[1];
            self.speed = 20.0 - powers[2];
            self.max_life = f64::from(100 + 10 * self.level) + powers[3];
            self.life = self.life.min(self.max_life);
        }
    }

    fn tick(&mut self) {
        self.refresh();
        self.life = (self.life + self.regen).max(0.0).min(self.max_life);
        for effect in &mut self.effects {
            effect.ticks -= 1;
            self.is_dirty |= effect.ticks == 0;
        }
        if self.is_dirty {
            self.effects.retain(|effect| effect.ticks > 0);
            self.refresh();
        }
    }
}

fn by_hand() -> Contender {
    let mut units: Vec<_> =
        (0..UNITS).map(|unit| Unit { level: level(unit), is_dirty: true, life: f64::MAX, ..Unit::default() }).collect();
    units.iter_mut().for_each(Unit::refresh);
    framed("A `Vec` of effects and a dirty flag", move |events, seen| {
        for &event in events {
            apply(event, &mut units[event.unit].effects);
            units[event.unit].is_dirty = true;
        }
        for (unit, seen) in units.iter_mut().zip(seen) {
            unit.tick();
            *seen = unit.life + unit.attack + unit.speed;
        }
    })
}
