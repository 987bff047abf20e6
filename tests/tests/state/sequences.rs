//! Seeded sequences of changes, against the model and against each other.

use crate::arena::{Buff, Hero, HeroInputs, Item};
use crate::model::{Kind, Model, Step};
use fastrand::Rng;
use include_rules::prelude::*;
use include_rules::{Compact, Error, Value};

const SEEDS: u64 = 150;
const KINDS: [(Kind, Buff); 7] = [
    (Kind::Ignite, Buff::IGNITE),
    (Kind::Bleed, Buff::BLEED),
    (Kind::Aura, Buff::AURA),
    (Kind::Ward, Buff::WARD),
    (Kind::Shield, Buff::SHIELD),
    (Kind::Weak, Buff::WEAK),
    (Kind::Cleanse, Buff::CLEANSE),
];

fn hero() -> Hero {
    Hero::new(HeroInputs::default()).unwrap()
}

/// Amounts are quarters, so that the model's sums are exact in any order.
fn quarters(rng: &mut Rng, most: u32) -> f64 {
    f64::from(rng.u32(..=most * 4)) / 4.0
}

fn change(rng: &mut Rng) -> Step {
    let (kind, _) = KINDS[rng.usize(..KINDS.len())];
    match rng.u32(..12) {
        0..5 => Step::Grant(kind, quarters(rng, 2), (rng.u32(..4) == 0).then(|| rng.u32(1..9))),
        5 | 6 => Step::Revoke(kind, rng.bool().then(|| quarters(rng, 2))),
        7 => Step::PutOnRing(rng.i32(-2..3)),
        8 => Step::TakeOffRing(rng.i32(-2..3)),
        9 if rng.bool() => Step::Sheathe,
        9 => Step::Draw(rng.i32(0..3)),
        _ => Step::Level(rng.i32(1..7)),
    }
}

fn step(rng: &mut Rng) -> Step {
    match rng.u32(..12) {
        0 | 1 => Step::Tick(rng.u32(..7)),
        2 => Step::Hurt(quarters(rng, 80) - 30.0),
        3 => Step::Cast(quarters(rng, 6)),
        4 => Step::Together((0..rng.u32(..5)).map(|_| change(rng)).collect()),
        _ => change(rng),
    }
}

fn take(hero: &mut Hero, step: &Step) -> Result<(), Error> {
    let buff = |kind: Kind| KINDS[kind as usize].1;
    match *step {
        Step::Grant(kind, power, None) => hero.grant(buff(kind).with_power(power)),
        Step::Grant(kind, power, Some(ticks)) => hero.grant(buff(kind).with_power(power).lasting(ticks)),
        Step::Revoke(kind, None) => hero.revoke(buff(kind)),
        Step::Revoke(kind, Some(power)) => hero.revoke(buff(kind).with_power(power)),
        Step::PutOnRing(bonus) => hero.install(Item::RING.with_bonus(bonus), 1),
        Step::TakeOffRing(bonus) => hero.uninstall(Item::RING.with_bonus(bonus), 1).map(drop),
        Step::Draw(bonus) => hero.install(Item::SWORD.with_bonus(bonus), 1),
        Step::Sheathe => hero.uninstall(Item::SWORD, 1).map(drop),
        Step::Level(level) => hero.set_level(level),
        Step::Hurt(amount) => hero.add_life(-amount).map(drop),
        Step::Cast(cost) => hero.spend_mana(cost),
        Step::Tick(ticks) => hero.tick(ticks).map(drop),
        Step::Together(ref steps) => hero.change(|hero| steps.iter().try_for_each(|step| take(hero, step))),
    }
}

/// `==` takes it for granted that stats follow from the state, so this compares them too.
#[track_caller]
fn assert_same(a: &Hero, b: &Hero) {
    let bits = |hero: &Hero| hero.names().map(|name| hero.get(name)?.as_number().map(f64::to_bits)).collect::<Vec<_>>();
    assert_eq!(a, b);
    assert_eq!(bits(a), bits(b));
}

/// Calls `check` with the sheet after each step of each seed's sequence.
fn after_each_step(mut check: impl FnMut(&Hero, &mut Rng)) {
    for seed in 0..SEEDS / 5 {
        let mut rng = Rng::with_seed(seed);
        let mut hero = hero();
        for _ in 0..60 {
            _ = take(&mut hero, &step(&mut rng));
            check(&hero, &mut rng);
        }
    }
}

#[test]
fn the_sheet_follows_the_model_and_a_refusal_changes_nothing() {
    let mut refusals = 0;
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let mut hero = hero();
        let mut model = Model::new();
        for _ in 0..120 {
            let step = step(&mut rng);
            let before = hero.clone();
            let result = take(&mut hero, &step);
            let expected = model.after(&step);
            let place = format!("seed {seed}: {step:?} on {model:?}");
            assert_eq!(result.is_ok(), expected.is_some(), "{place}: {result:?}");
            if result.is_err() {
                refusals += 1;
                assert_same(&hero, &before);
            }
            model = expected.unwrap_or(model);
            assert_eq!(
                [hero.life(), hero.mana().into(), hero.strength().into(), hero.max_life(), hero.regen(), hero.attack()],
                [
                    model.life,
                    model.mana.floor(),
                    model.strength().into(),
                    model.max_life(),
                    model.regen(),
                    model.attack()
                ],
                "{place}"
            );
            assert_eq!(KINDS.map(|(_, buff)| hero.stacks(buff)), KINDS.map(|(kind, _)| model.stacks(kind)), "{place}");
            let mut held: Vec<_> = hero
                .effects::<Buff>()
                .map(|effect| (effect.object().index(), effect.power().to_bits(), effect.ticks_left()))
                .collect();
            let mut wanted: Vec<_> = model
                .effects
                .iter()
                .map(|effect| (effect.kind as usize, effect.power.to_bits(), effect.ticks))
                .collect();
            held.sort_unstable();
            wanted.sort_unstable();
            assert_eq!(held, wanted, "{place}");
        }
    }
    assert!(refusals > 500, "only {refusals} changes were refused");
}

#[test]
fn the_order_of_grants_leaves_no_trace() {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let grant =
            |_| Step::Grant(if rng.bool() { Kind::Ignite } else { Kind::Aura }, rng.f64() * 9.0, Some(rng.u32(1..4)));
        let mut steps: Vec<Step> = (0..12).map(grant).collect();
        steps.extend([Step::Draw(1), Step::Level(5), Step::PutOnRing(1), Step::PutOnRing(2)]);
        let [first, second] = [(); 2].map(|()| {
            let mut hero = hero();
            rng.shuffle(&mut steps);
            steps.iter().for_each(|step| take(&mut hero, step).unwrap());
            hero
        });
        assert_same(&first, &second);
    }
}

#[test]
fn a_save_and_a_load_change_nothing() {
    after_each_step(|hero, _| {
        assert_same(&serde_json::from_str(&serde_json::to_string(hero).unwrap()).unwrap(), hero);
        assert_same(&postcard::from_bytes(&postcard::to_allocvec(hero).unwrap()).unwrap(), hero);
        let Compact(sent) = postcard::from_bytes(&postcard::to_allocvec(&Compact(hero)).unwrap()).unwrap();
        assert_same(&sent, hero);
    });
}

#[test]
fn time_can_be_split_anywhere() {
    after_each_step(|hero, rng| {
        let parts = [rng.u32(..9), rng.u32(..9)];
        let mut at_once = hero.clone();
        let mut in_parts = hero.clone();
        at_once.tick(parts[0] + parts[1]).unwrap();
        parts.into_iter().for_each(|ticks| _ = in_parts.tick(ticks).unwrap());
        assert_same(&at_once, &in_parts);
    });
}

#[test]
fn a_breakdown_ends_on_its_stat() {
    after_each_step(|hero, _| {
        for name in hero.names() {
            assert_eq!(
                hero.explain(name).unwrap().value().and_then(Value::as_number),
                hero.get(name).unwrap().as_number(),
                "{name}"
            );
        }
    });
}
