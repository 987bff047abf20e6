//! Random lists as a game uses them.

#![forbid(unsafe_code)]
#![deny(warnings)]

use include_rules::rand_core::{self, Rng as _, SeedableRng};
use include_rules::{Dice, ErrorKind, Pair, Rng, Value};
use rules_compiler::{Argument, Interpreter, Rules, Sources, Tuning};
use std::collections::BTreeMap;
use std::path::Path;

mod game {
    include_rules::include_rules!("data/lists/game/", live);
}
mod modded {
    include_rules::include_rules!("data/lists/game/", "data/lists/mod/", live);
}
mod ship {
    include_rules::include_rules!("data/lists/ship/", live);
}
mod awkward {
    include_rules::include_rules!("data/lists/awkward/", live);
}

use game::*;

fn interpreters() -> [Interpreter; 2] {
    let rules = Rules::compile(Sources::load(Path::new(env!("CARGO_MANIFEST_DIR")), &["data/lists/game/"])).unwrap();
    [Tuning::Plain, Tuning::Optimized].map(|tuning| Interpreter::new(&rules, tuning))
}

/// A generator that gives these words, and no more.
struct Script(std::vec::IntoIter<u64>);

impl Script {
    fn new(words: &[u64]) -> Self {
        Self(Vec::from(words).into_iter())
    }
}

impl rand_core::TryRng for Script {
    type Error = rand_core::Infallible;

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(self.0.next().expect("no more words should be drawn"))
    }

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        panic!("only whole words should be drawn")
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
        panic!("only whole words should be drawn")
    }
}

/// The word in the middle of those that give `outcome` of `outcomes`.
fn word(outcome: u64, outcomes: u64) -> u64 {
    ((u128::from(2 * outcome + 1) << 63) / u128::from(outcomes)) as u64
}

/// What each of `count` rolls from seed 1 drops, which the interpreter must agree with.
fn rolls(list: &str, arguments: &[(&str, Value)], count: usize) -> Vec<String> {
    let run = |roll: &dyn Fn(&mut Rng, &mut Vec<String>)| -> Vec<String> {
        let mut rng = Rng::new(1);
        let once = |_| {
            let mut drops = Vec::new();
            roll(&mut rng, &mut drops);
            drops.join(", ")
        };
        (0..count).map(once).collect()
    };
    let generated =
        run(&|rng, drops| List::get(list).unwrap().roll(rng, arguments, |loot| drops.push(loot.to_string())).unwrap());
    for interpreter in interpreters() {
        let list = interpreter.list(list).unwrap();
        assert_eq!(
            run(&|rng, drops| list.roll(rng, arguments, |loot| drops.push(loot.to_string())).unwrap()),
            generated
        );
    }
    generated
}

fn odds(list: &str, arguments: &[(&str, Value)]) -> Result<String, include_rules::Error> {
    let mut all = Vec::new();
    List::get(list).unwrap().odds(arguments, |archetype, odds| all.push(format!("{archetype} {odds}")))?;
    Ok(all.join(", "))
}

#[test]
fn the_generator_is_xoshiro256_plus_plus() {
    // The reference implementation's first words from the state 1, 2, 3, 4, and SplitMix64's first from 0.
    let mut rng = Rng::from_seed(std::array::from_fn(|byte| if byte % 8 == 0 { byte as u8 / 8 + 1 } else { 0 }));
    assert_eq!([(); 4].map(|()| rng.next_u64()), [41943041, 58720359, 3588806011781223, 3591011842654386]);
    assert_eq!(Rng::new(0).to_seed()[..8], 0xe220_a839_7b1d_cdaf_u64.to_le_bytes());
    assert_eq!(Rng::from_seed(rng.to_seed()), rng);
    assert_eq!(Rng::seed_from_u64(7), Rng::new(7));
    assert_ne!(Rng::from_seed([0; 32]).next_u64(), 0);
}

/// These were worked out from the manual's rules by a separate program. They must never change.
#[test]
fn golden_sequences() {
    let mut rng = Rng::new(1);
    let dice =
        ["2d6", "1d20+3", "30d6", "7", "3d1", "5d10000"].map(|dice| dice.parse::<Dice>().unwrap().roll(&mut rng));
    assert_eq!(dice, [11, 18, 110, 7, 3, 36306]);
    assert_eq!(
        rolls("weapons", &[], 12).join(" ").replace("weapons/", ""),
        "orcish_bow orcish_bow stone_axe orcish_bow stone_axe stone_axe bullwhip stone_axe stone_axe stone_axe bullwhip stone_axe"
    );
    assert_eq!(
        rolls("goblin", &[("depth", 4.into()), ("luck", 2.into())], 8),
        [
            "gold amount=11, weapons/bullwhip",
            "gold amount=8",
            "gold amount=10",
            "gold amount=5, potions/healing, gems/ruby value=821",
            "gold amount=6",
            "gold amount=5, gems/ruby value=806",
            "gold amount=8, weapons/Sword+1, gems/ruby value=661",
            "gold amount=5, weapons/Sword+1"
        ]
    );
    let rare = rolls("rarity", &[], 100).into_iter().enumerate().filter(|(_, name)| name != "common");
    assert_eq!(rare.map(|(roll, _)| roll).collect::<Vec<_>>(), [5, 7, 16, 30, 32, 44, 45, 51, 69, 75, 81, 85, 86, 92]);
}

fn tally<K: Ord>(outcomes: u64, draw: impl Fn(&mut Script) -> K) -> Vec<(K, u64)> {
    let mut counts = BTreeMap::new();
    (0..outcomes)
        .for_each(|outcome| *counts.entry(draw(&mut Script::new(&[word(outcome, outcomes)]))).or_insert(0) += 1);
    counts.into_iter().collect()
}

#[test]
fn every_kind_of_pick_is_exact_when_its_outcomes_are_counted() {
    let name = |loot: Option<Loot>| loot.unwrap().archetype().name().trim_start_matches("weapons/");
    assert_eq!(
        tally(8, |rng| name(WeaponsList::generate(rng))),
        [("bullwhip", 1), ("orcish_bow", 2), ("stone_axe", 5)]
    );
    assert_eq!(
        tally(40_000, |rng| name(RarityList::generate(rng))),
        [("common", 36_000), ("rare", 3996), ("unique", 4)]
    );
    assert_eq!(tally(6, |rng| name(ArmsList::generate(rng, 4).unwrap())), [("Sword+1", 4), ("bullwhip", 2)]);
    let ways = tally(216, |rng| Dice::new(3, 6, 0).unwrap().roll(rng));
    assert_eq!(ways, (3..).zip([1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1]).collect::<Vec<_>>());
    assert_eq!(tally(4, |rng| between(rng, -1.5, 2.5).unwrap() as i32), [(-1, 1), (0, 1), (1, 1), (2, 1)]);
}

#[test]
fn an_unfair_word_is_drawn_again() {
    // 2^64 is 1 more than a multiple of 3, and this word is the one too many.
    let mut rng = Script::new(&[u64::MAX / 3, word(2, 3)]);
    assert_eq!(Dice::new(1, 3, 0).unwrap().roll(&mut rng), 3);
    assert_eq!([0, u64::MAX].map(|word| Dice::new(1, 3, 0).unwrap().roll(&mut Script::new(&[word]))), [1, 3]);
}

#[test]
fn properties_have_typed_getters_and_names() {
    let line = |words: &[u64]| WizFooBarList::generate(&mut Script::new(words)).unwrap();
    let dragon = line(&[word(0, 5)]);
    assert_eq!((dragon.title(), dragon.flies(), dragon.weight()), (Some("Old \"Red\""), Some(true), Some(2.5)));
    assert_eq!((dragon.breath(), dragon.quantity(), dragon.to::<Weapons>()), (Dice::new(3, 6, 0), None, None));
    assert_eq!(line(&[word(1, 5)]).get("Color"), Some("#f00".into()));
    assert_eq!([0, 19].map(|end| line(&[word(2, 5), word(end, 20)]).quantity()), [Some(1), Some(20)]);
    let diamond = line(&[word(3, 5), word(500, 501)]);
    assert_eq!(diamond.properties().collect::<Vec<_>>(), [("value", 1000.into()), ("weight", 2.into())]);
    assert_eq!((diamond.weight(), Some(diamond.archetype())), (Some(2.0), Archetype::get("objects/treasure/diamond")));
    assert_eq!(Weapons::try_from(line(&[word(4, 5)])).ok(), Weapons::get("Sword+1"));
    assert_eq!(Archetype::get("weapons/stone_axe").unwrap().to(), Some(Weapons::STONE_AXE));
    #[cfg(not(feature = "live"))]
    assert_eq!(size_of::<Loot>(), 12);
}

#[test]
fn lists_are_found_by_name() {
    assert_eq!(List::get("wiz/foo/bar"), Some(WizFooBarList::list()));
    assert_eq!(List::get("Wiz/Foo/Bar.list").map(List::name), Some("wiz/foo/bar"));
    assert_eq!(List::get("bar"), None);
    assert!(List::iter().all(|list| List::get(list.name()) == Some(list)));
    assert_eq!(GoblinList::list().parameters().collect::<Vec<_>>(), ["luck", "depth"]);
    let refusal = |arguments: &[(&str, Value)]| odds("arms", arguments).unwrap_err().to_string();
    assert_eq!(refusal(&[("dept", 1.into())]), "the list \"arms\" needs a value for \"depth\"");
    assert_eq!(
        refusal(&[("depth", 1.5.into())]),
        "arms: `depth` must be an INTEGER, but is 1.5 (at data/lists/game/arms.list:1:9)"
    );
}

#[test]
fn odds_are_exact() {
    assert_eq!(odds("weapons", &[]).unwrap(), "weapons/bullwhip 1/8, weapons/orcish_bow 1/4, weapons/stone_axe 5/8");
    assert_eq!(odds("rarity", &[]).unwrap(), "common 9/10, rare 999/10000, unique 1/10000");
    assert_eq!(
        odds("goblin", &[("depth", 4.into()), ("luck", 2.into())]).unwrap(),
        "gems/ruby 3/8, gold 1, potions/healing 1/4, weapons/Sword+1 1/4, weapons/bullwhip 1/8"
    );
    assert_eq!(odds("hoard", &[("rolls", 4.9.into())]).unwrap(), "gold 10");
    for (luck, lucky) in [(-1.0, ""), (1.0, ", lucky 1/800"), (1e300, ", lucky 1")] {
        assert_eq!(odds("chances", &[("luck", luck.into())]).unwrap(), format!("fixed 7/10000{lucky}"));
    }
    assert_eq!(odds("whim", &[]).unwrap_err().kind(), ErrorKind::NoExactOdds);
}

#[test]
fn odds_through_many_routes_are_quick_and_never_rounded() {
    let mut sources = Sources::default();
    for level in 0..90 {
        let next = level + 1;
        sources.add(&format!("l{level}.list"), format!("list:l{next}\nlist:l{next}\nnothing").as_bytes());
    }
    sources.add("l90.list", b"gem");
    let interpreter = Interpreter::new(&Rules::compile(sources).unwrap(), Tuning::Plain);
    let mut found = None;
    let mut odds = |list| interpreter.list(list).unwrap().odds(&[], |_, odds: include_rules::Odds| found = Some(odds));
    odds("l20").unwrap();
    assert_eq!(odds("l0").unwrap_err().kind(), ErrorKind::NoExactOdds);
    assert_eq!(found.map(|odds| (odds.numerator(), odds.denominator())), Some((1 << 70, 3_u128.pow(70))));
}

#[test]
fn formulas_fault_instead_of_running_away() {
    let roll = |rolls| {
        HoardList::roll(&mut Rng::new(1), rolls, |_| {}).map_err(|error| (error.kind(), error.stat().to_owned()))
    };
    assert_eq!(roll(-3.0), Ok(()));
    assert_eq!(roll(1e9), Err((ErrorKind::OutOfRange, "hoard".to_owned())));
    assert_eq!(roll(5000.0), Err((ErrorKind::OutOfRange, "purse".to_owned())));
    assert_eq!(roll(f64::NAN), Err((ErrorKind::NotFinite, "hoard".to_owned())));
    let empty = PurseList::roll(&mut Rng::new(1), 0.0, |_| {}).unwrap_err();
    assert_eq!(empty.to_string(), "purse: the range 1..0 is empty (at data/lists/game/purse.list:2:17)");
}

#[test]
fn a_pick_with_nothing_left_drops_nothing() {
    assert_eq!(WhimList::generate(&mut Script::new(&[word(3, 4)])), None);
    let gold = WhimList::generate(&mut Script::new(&[word(0, 4), 0, word(35, 36)]));
    assert_eq!(gold.unwrap().amount(), Some(120));
}

#[test]
fn any_generator_will_do() {
    let rng: &mut dyn rand_core::Rng = &mut Rng::new(3);
    assert_eq!(WeaponsList::generate(rng), WeaponsList::generate(&mut Rng::new(3)));
    let weapon = Weapons::get("Sword+1").unwrap();
    let mut a = Rng::new(4);
    let mut b = Rng::new(4);
    assert!(
        (0..100).all(|_| hit(&mut a as &mut dyn rand_core::Rng, weapon) == Ok(weapon.damage().roll(&mut b).into()))
    );
}

#[test]
fn a_later_layer_replaces_a_list() {
    let loot = modded::ArmsList::generate(&mut Rng::new(1)).unwrap();
    assert_eq!(loot.to(), Some(modded::Weapons::BULLWHIP));
    assert_eq!(modded::List::iter().len(), List::iter().len());
}

#[test]
fn a_drop_can_be_granted_or_installed() {
    use ship::{Buff, Item, Ship, WreckList};
    let mut ship = Ship::new(Default::default()).unwrap();
    WreckList::roll(&mut Rng::new(1), |loot| match (loot.to::<Item>(), loot.to::<Buff>()) {
        (Some(item), None) => ship.install(item, loot.count().unwrap() as u32).unwrap(),
        (None, Some(buff)) => ship.grant(buff).unwrap(),
        other => panic!("{other:?}"),
    });
    assert_eq!((ship.count(Item::HOMING_MISSILE), ship.power()), (3, 16.0));
}

#[test]
fn awkward_names_compile() {
    let at = Pair { x: 10.0, y: 0.0 };
    let dice = Dice::new(1, 6, 0).unwrap();
    let loot: awkward::Loot_ =
        awkward::_1stList::generate(&mut Rng::new(1), 100, "X", awkward::Loot::FUR, at, dice, true).unwrap().unwrap();
    assert_eq!((loot.r#type(), loot.archetype_(), loot.get_()), (Some("a"), Some("b"), Some(1)));
    assert_eq!((loot.chance(), loot.change(), loot.total()), (Some(7), Some(2), Some(117)));
}

#[test]
fn each_random_call_takes_one_word_in_the_order_written() {
    let interpreters = interpreters();
    let [eighth, quarter, half] = [1 << 61, 1 << 62, 1 << 63];
    let check = |name, argument: Option<Value>, words: &[u64], call: &dyn Fn(&mut Script) -> Value, expected: Value| {
        let mut rng = Script::new(words);
        assert_eq!((call(&mut rng), rng.0.len()), (expected.clone(), 0), "{name}");
        let arguments: Vec<_> = argument.into_iter().map(Argument::Value).collect();
        for interpreter in &interpreters {
            let mut rng = Script::new(words);
            assert_eq!(
                (interpreter.call_with(Some(&mut rng), name, &arguments), rng.0.len()),
                (Ok(expected.clone()), 0)
            );
            assert!(interpreter.call(name, &arguments).is_err());
        }
    };
    check("Unit", None, &[u64::MAX], &|rng| unit(rng).unwrap().into(), (1.0 - f64::EPSILON / 2.0).into());
    check("IsFirstGreater", None, &[half, quarter], &|rng| is_first_greater(rng).unwrap().into(), true.into());
    for (flag, twice, chosen) in [(true, 0.5, 0.125), (false, 0.25, 0.5)] {
        check("Doubled", Some(flag.into()), &[quarter], &|rng| doubled(rng, flag).unwrap().into(), twice.into());
        check(
            "Either",
            Some(flag.into()),
            &[eighth, quarter, half],
            &|rng| either(rng, flag).unwrap().into(),
            chosen.into(),
        );
    }
    // The second is too large for the fast path, so the formula runs twice.
    for scale in [8.0, 8e200] {
        check(
            "Scaled",
            Some(scale.into()),
            &[quarter],
            &|rng| scaled(rng, scale).unwrap().into(),
            (scale / 4.0).into(),
        );
    }
    for (low, high) in [(2.0, 1.0), (1.2, 1.8), (0.0, 3e9)] {
        assert_eq!(between(&mut Rng::new(1), low, high).unwrap_err().kind(), ErrorKind::OutOfRange);
    }
}
