//! A small sheet with four buffs running: functions, time, breakdowns, clones and saves.

use std::hint::black_box;

use include_rules::Sheet;

use super::by_hand::{self, Hero as ByHand};
use super::{OURS, answering, changing, work};
use crate::harness::{Contender, Work};
use rules::{Buff, Hero, HeroInputs};

mod rules {
    include_rules::include_rules!("data/hero/");
}

const HEROES: usize = 256;
const PLAIN: &str = "Plain Rust";
const DERIVED: &str = "A struct that derives serde's traits";
const NO_FAULT: &str = "no rule faults";

pub fn buffed(level: i32) -> Hero {
    let mut hero = Hero::new(HeroInputs { level, ..Default::default() }).expect(NO_FAULT);
    [Buff::BLESS, Buff::RAGE, Buff::SHIELD, Buff::HASTE].into_iter().for_each(|buff| hero.grant(buff).expect(NO_FAULT));
    hero
}

pub fn stats(hero: &Hero) -> [f64; 3] {
    [hero.attack(), hero.armor(), hero.speed()]
}

fn party<H>(buffed: fn(i32) -> H) -> Vec<H> {
    (0..HEROES as i32).map(|hero| buffed(1 + hero % 20)).collect()
}

pub fn works() -> Vec<Work> {
    let ours = party(buffed);
    let theirs = party(ByHand::buffed);
    let against = |name, ours, peer| work(name, HEROES, ours, [peer]);
    let timed = |hero: &Hero| stats(hero).into_iter().chain(hero.ticks_left(Buff::RAGE).map(f64::from));
    let timed_by_hand =
        |hero: &ByHand| hero.stats().into_iter().chain(hero.ticks_left(by_hand::Buff::Rage).map(f64::from));
    let stun = |hero: &mut Hero| {
        hero.grant(Buff::STUN).expect(NO_FAULT);
        black_box(hero).tick(1).expect(NO_FAULT);
    };
    let stun_by_hand = |hero: &mut ByHand| {
        hero.grant(by_hand::Buff::Stun);
        black_box(hero).tick(1);
    };
    let explain = |hero: &Hero| hero.explain(black_box("Attack")).expect("it is a stat");
    let load = |json: &str| serde_json::from_str::<Hero>(json).expect("it was just saved");
    let load_by_hand = |json: &str| ByHand::load(json).expect("it was just saved");
    let last_number = |text: &String| text.rsplit(' ').next().and_then(|number| number.parse().ok());
    vec![
        against(
            "Exported function of two sheets",
            answering(OURS, &ours, |hero| rules::damage(hero, hero, 1.5).expect(NO_FAULT)),
            answering(PLAIN, &theirs, |hero| hero.damage(hero, 1.5)),
        ),
        against(
            "`tick`, nothing expires",
            changing(OURS, ours.clone(), |hero| _ = hero.tick(1).expect(NO_FAULT), timed),
            changing(PLAIN, theirs.clone(), |hero| hero.tick(1), timed_by_hand),
        ),
        against(
            "Grant, then `tick` until it expires",
            changing(OURS, ours.clone(), stun, timed),
            changing(PLAIN, theirs.clone(), stun_by_hand, timed_by_hand),
        ),
        against(
            "Clone, with four buffs",
            making(OURS, &ours, Hero::clone, timed),
            making(PLAIN, &theirs, ByHand::clone, timed_by_hand),
        ),
        against(
            "`explain`, as data",
            making(OURS, &ours, explain, |why| {
                Vec::from_iter(why.steps.iter().filter_map(|step| step.value.as_number()))
            }),
            making(PLAIN, &theirs, ByHand::explain_attack, |steps| Vec::from_iter(steps.iter().map(|step| step.2))),
        ),
        against(
            "`explain`, as text",
            making(OURS, &ours, move |hero| explain(hero).to_string(), last_number),
            making(PLAIN, &theirs, ByHand::attack_tooltip, last_number),
        ),
        against(
            "Save as JSON",
            making(OURS, &ours, save, move |json| timed(&load(json))),
            making(DERIVED, &theirs, save, move |json| timed_by_hand(&load_by_hand(json))),
        ),
        against(
            "Load from JSON",
            making(OURS, &Vec::from_iter(ours.iter().map(save)), move |json| load(json), timed),
            making(DERIVED, &Vec::from_iter(theirs.iter().map(save)), move |json| load_by_hand(json), timed_by_hand),
        ),
    ]
}

fn save(hero: &impl serde::Serialize) -> String {
    serde_json::to_string(hero).expect("JSON can hold it")
}

/// A contender that makes something of each source, and drops what it made before.
fn making<Source: Clone + 'static, Made: 'static, Results: IntoIterator<Item = f64> + 'static>(
    name: &'static str,
    sources: &[Source],
    make: impl Fn(&Source) -> Made + 'static,
    read: impl Fn(&Made) -> Results + 'static,
) -> Contender {
    let states = sources.iter().map(|source| (source.clone(), make(source))).collect();
    changing(name, states, move |(source, made)| *made = make(source), move |(_, made)| read(made))
}
