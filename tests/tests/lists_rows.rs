//! Lists over rows, picks that do not repeat, arguments for nested lists, and properties of every format.

#![forbid(unsafe_code)]
#![deny(warnings)]

use include_rules::{Dice, Error, ErrorKind, Odds, Rng, Value};
use rules_compiler::{Interpreter, Rules, Sources, Tuning};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

mod game {
    include_rules::include_rules!("data/lists/rows/", live);
}
mod modded {
    include_rules::include_rules!("data/lists/rows/", "data/lists/rows-mod/", live);
}

use game::*;

type Arguments<'a> = &'a [(&'a str, Value)];

static INTERPRETERS: LazyLock<[Interpreter; 2]> = LazyLock::new(|| {
    let rules = Rules::compile(Sources::load(Path::new(env!("CARGO_MANIFEST_DIR")), &["data/lists/rows/"])).unwrap();
    [Tuning::Plain, Tuning::Optimized].map(|tuning| Interpreter::new(&rules, tuning))
});

/// The drops of `count` rolls from seed 1, which the interpreter must agree with.
fn rolls(list: &str, arguments: Arguments<'_>, count: usize) -> Result<Vec<Vec<Loot>>, Error> {
    let mut rng = Rng::new(1);
    let once = |_| {
        let mut drops = Vec::new();
        let before = rng.clone();
        let outcome = List::get(list).unwrap().roll(&mut rng, arguments, |loot| drops.push(loot));
        for interpreter in &*INTERPRETERS {
            let mut same = Vec::new();
            let mut twin = before.clone();
            let list = interpreter.list(list).unwrap();
            assert_eq!(list.roll(&mut twin, arguments, |loot| same.push(loot.to_string())), outcome);
            assert_eq!((same, &twin), (drops.iter().map(Loot::to_string).collect(), &rng));
        }
        outcome.map(|()| drops)
    };
    (0..count).map(once).collect()
}

fn drops(list: &str, arguments: Arguments<'_>, count: usize) -> Vec<Loot> {
    rolls(list, arguments, count).unwrap().concat()
}

fn odds(list: &str, arguments: Arguments<'_>) -> Result<String, Error> {
    let mut all = Vec::new();
    let outcome = List::get(list).unwrap().odds(arguments, |archetype, odds| all.push(format!("{archetype} {odds}")));
    for interpreter in &*INTERPRETERS {
        let mut same = Vec::new();
        let visit = |archetype: rules_compiler::Archetype<'_>, odds: Odds| same.push(format!("{archetype:?} {odds}"));
        assert_eq!(interpreter.list(list).unwrap().odds(arguments, visit), outcome);
        assert_eq!(same, all);
    }
    outcome.map(|()| all.join(", "))
}

fn depth(depth: i32) -> [(&'static str, Value); 1] {
    [("depth", depth.into())]
}

fn dice(text: &str) -> Dice {
    text.parse().unwrap()
}

#[test]
fn a_ring_gets_affixes_of_different_families_with_rolls_from_their_rows() {
    let mut seen = BTreeMap::<_, BTreeSet<i32>>::new();
    for ring in rolls("ring", &depth(9), 500).unwrap() {
        let families: BTreeSet<_> =
            ring.iter().map(|loot| loot.to::<Affix>().unwrap().family().to_lowercase()).collect();
        assert!(families.len() == ring.len() && (2..=3).contains(&ring.len()), "{ring:?}");
        ring.iter().for_each(|loot| _ = seen.entry(loot.archetype().name()).or_default().insert(loot.roll().unwrap()));
    }
    let expected =
        [("affix/keen_edge", 4..=6), ("affix/kingly", 1..=1), ("affix/sharp", 1..=3), ("affix/sturdy", 5..=9)];
    assert_eq!(seen, expected.map(|(name, range)| (name, range.collect())).into());
    assert!(drops("ring", &depth(0), 5).is_empty());
}

#[test]
fn odds_are_those_worked_out_by_hand() {
    // Two picks among the families 2, 2 and 4 take a light one 7 times in 12, and three picks always do.
    assert_eq!(
        odds("ring", &depth(9)).unwrap(),
        "affix/keen_edge 19/48, affix/kingly 11/12, affix/sharp 19/48, affix/sturdy 19/24"
    );
    // One ring at depth 7, without a crown, and one at depth 9.
    assert_eq!(
        odds("boss", &depth(7)).unwrap(),
        "affix/keen_edge 43/48, affix/kingly 11/12, affix/sharp 43/48, affix/sturdy 43/24"
    );
    assert_eq!(odds("outfit", &[]).unwrap(), "boots 1, cap 1/4, gold 1, helm 3/4");
    // 2d2 is two picks one time in four.
    assert_eq!(odds("handful", &[("n", 2.into())]).unwrap(), "a 43/48, b 43/48, c 23/24");
    for (random, arguments) in [("moody", &depth(1)[..]), ("wild", &[])] {
        assert_eq!(odds(random, arguments).unwrap_err().kind(), ErrorKind::NoExactOdds);
    }
}

#[test]
fn a_parameter_chooses_the_rows() {
    let slain = |name: &str| [("slain", name.into())];
    assert_eq!(odds("corpse", &slain("Orc")).unwrap(), "items/gem 1/5, items/ore 3/5");
    assert_eq!(odds("corpse", &slain("Imp")).unwrap(), "items/gem 1/2");
    assert_eq!(odds("corpse", &slain("Slime")).unwrap(), "");
    assert_eq!(odds("spill", &slain("Orc")).unwrap(), "drops/orc:gem 1/4, drops/orc:ore 3/4");
    let found =
        drops("corpse", &slain("Orc"), 500).into_iter().map(|loot| (loot.to().unwrap(), loot.amount().unwrap()));
    let expected = (2..=8).map(|amount| (Items::ORE, amount)).chain([(Items::GEM, 1)]);
    assert_eq!(found.collect::<BTreeSet<_>>(), expected.collect());
    let spilt = drops("spill", &slain("Imp"), 40).into_iter().map(|loot| loot.to::<Drops>().unwrap());
    assert_eq!(spilt.collect::<BTreeSet<_>>(), Monsters::IMP.loot().iter().collect());
    assert_eq!(CorpseList::generate(&mut Rng::new(1), Monsters::SLIME), Ok(None));
}

#[test]
fn every_row_has_a_name_of_its_own() {
    let names = ["ore", "gem", "sword+1", "sword-1", "big_gem", "big_gem#6"];
    let rows = names.map(|name| Archetype::get(&format!("items/{name}")).unwrap().to::<Items>().unwrap());
    assert!(Items::iter().eq(rows));
    assert_eq!(BlessingList::generate(&mut Rng::new(1)).unwrap().to(), Some(Buff::HASTE));
}

#[test]
fn records_members_of_enums_and_rows_without_keys_are_rows_too() {
    let nail = [("recipe", "Nail".into())];
    let scrap = drops("scrap", &nail, 1);
    assert_eq!((scrap[0].to(), scrap[0].amount()), (Some(Items::ORE), Some(3)));
    assert_eq!(scrap[1].to::<Cost>(), Recipes::NAIL.needs().get(0));
    assert!(odds("scrap", &nail).unwrap().ends_with(" 1, items/ore 3/2"));
    assert_eq!(odds("portent", &[]).unwrap(), "element/fire 1, element/frost 1, omens/#1 1/4, omens/#2 1/2");
    let portents = drops("portent", &[], 50);
    assert_eq!(portents.iter().filter(|loot| loot.to() == Some(Element::Frost)).count(), 50);
    let omens = portents.iter().filter_map(|loot| Some((loot.to::<Omens>()?.sign(), loot.luck()?)));
    assert!(
        omens.clone().count() > 20 && omens.into_iter().all(|(sign, luck)| (sign.min()..=sign.max()).contains(&luck))
    );
}

#[test]
fn cells_become_properties_of_their_formats() {
    let fiery = drops("fiery", &[], 100);
    let affixes: BTreeSet<Affix> = fiery.iter().map(|loot| loot.to().unwrap()).collect();
    assert_eq!(affixes, [Affix::KEEN_EDGE, Affix::KINGLY].into());
    let keen = fiery.iter().find(|loot| loot.to() == Some(Affix::KEEN_EDGE)).unwrap();
    assert_eq!((keen.family(), keen.scale(), keen.cursed()), (Some("Edge"), Some(1.5), Some(false)));
    assert_eq!((keen.bonus(), keen.half()), (Some(dice("1d8+2d6+3")), Some(2)));
    assert_eq!(keen.get("Scale"), Some(1.5.into()));
    assert_eq!(fiery.iter().map(|loot| loot.luck().unwrap()).collect::<BTreeSet<_>>(), [1, 4, 5, 6].into());
}

#[test]
fn random_weights_still_repeat_nothing() {
    let all = rolls("moody", &depth(1), 3000).unwrap();
    assert!(all.iter().all(|drops| drops.iter().map(|loot| loot.archetype()).collect::<BTreeSet<_>>().len() == 3));
    assert!(all.iter().all(|drops| drops.len() == 3));
    // The mean of 2c/(a+b+2c), for three numbers from 1 to 3.
    let shares = (0..27).map(|n| [n % 3 + 1, n / 3 % 3 + 1, n / 9 + 1].map(f64::from));
    let expected = shares.map(|[a, b, c]| 2.0 * c / (a + b + 2.0 * c)).sum::<f64>() / 27.0;
    let first = all.iter().filter(|drops| drops[0].to() == Some(Affix::STURDY)).count() as f64 / 3000.0;
    assert!((first - expected).abs() < 0.03, "{first} {expected}");
}

#[test]
fn a_computed_property_has_the_format_of_its_formula() {
    let gem = |depth: i32, slain: &str| drops("gem", &[("depth", depth.into()), ("slain", slain.into())], 1)[0];
    let deep = gem(5, "Imp");
    assert_eq!((deep.floored(), deep.carats(), deep.mass()), (Some(2), Some(2.5), Some(1.25)));
    assert_eq!((deep.deep(), deep.fuse()), (Some(true), Some(dice("5d6+1d8"))));
    assert_eq!((deep.layer(), deep.source(), deep.epithet()), (Some("deep"), Some("Imp"), Some("the Small")));
    assert_eq!(
        gem(0, "Orc").to_string(),
        r#"gem floored=0 carats=0 mass=0 deep=false fuse=1d8 layer="" source=Orc epithet="the Cruel""#
    );
    let fault = GemList::generate(&mut Rng::new(1), -1, Monsters::ORC).unwrap_err();
    assert_eq!((fault.kind(), fault.values()), (ErrorKind::OutOfRange, &[(-1).into(), 6.into()][..]));
}

#[test]
fn a_range_with_fractions_is_even_and_includes_its_ends() {
    let luck = |luck: f64| [("luck", luck.into())];
    let dust = drops("spread", &luck(-1.5), 4000);
    let mut quarters = [0; 4];
    dust.iter().for_each(|loot| quarters[((loot.size().unwrap() - 0.5) * 4.0) as usize] += 1);
    assert!(quarters.iter().all(|count| (900..1100).contains(count)), "{quarters:?}");
    assert!(dust.iter().all(|loot| (-1.5..=2.25).contains(&loot.shine().unwrap())));
    assert!(dust.iter().any(|loot| loot.shine().unwrap() < -1.4));
    assert_eq!(dust.iter().map(|loot| loot.whole().unwrap()).collect::<BTreeSet<_>>(), (-2..=3).collect());
    let ends = drops("spread", &luck(2.2499999), 50).into_iter().map(|loot| loot.shine().unwrap().to_string());
    assert_eq!(ends.collect::<BTreeSet<_>>(), ["2.2499999", "2.25"].map(String::from).into());
    let empty = rolls("spread", &luck(2.5), 1).unwrap_err();
    assert!(empty.to_string().starts_with("spread: the range 2.5..2.25 is empty"), "{empty}");
    assert!(drops("spread", &luck(-2e9), 20).iter().all(|loot| (-2e9..0.0).contains(&loot.shine().unwrap())));
}

#[test]
fn a_nested_list_takes_arguments_of_every_format() {
    let echoes = drops("deeper", &[("depth", 4.into()), ("luck", 1.5.into())], 1);
    assert_eq!(
        echoes.iter().map(Loot::to_string).collect::<Vec<_>>(),
        [
            "echo told=1 lucky=0.5 long=6 source=Orc kind=Frost fuse=4d4 deep=true",
            "echo told=4 lucky=1.5 long=3 source=Slime kind=Fire fuse=1d8+1d6 deep=true",
            "echo told=7 lucky=1 long=1 source=Orc kind=Fire fuse=2 deep=false"
        ]
    );
    assert!(drops("wild", &[], 100).iter().any(|loot| loot.to() == Some(Affix::KINGLY)));
    assert_eq!(rolls("boss", &depth(i32::MAX), 1).unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
fn a_list_without_parameters_reports_the_faults_of_one_that_it_gives_arguments() {
    assert_eq!(DoomedList::generate(&mut Rng::new(1)).unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
fn the_greatest_formula_weights_are_exact() {
    let odds = odds("scales", &[("mass", 4e9.into())]).unwrap();
    assert_eq!(odds, "heavy 4000000000/4000000001, light 1/4000000001");
}

#[test]
fn a_layer_adds_rows_to_a_list_that_it_does_not_touch() {
    let mut all = Vec::new();
    modded::RingList::odds(1, |archetype, odds| all.push((archetype.to(), odds.to_string()))).unwrap();
    assert_eq!(all.last(), Some(&(Some(modded::Affix::VILE), "11/12".to_owned())));
}

#[test]
fn dice_are_computed_and_added() {
    let blow = Character::new(Default::default()).unwrap().blow();
    assert_eq!((blow, Affix::KEEN_EDGE.bonus()), (dice("1d8+2d6+3"), blow));
    assert_eq!((blow.min(), blow.max(), blow.mean()), (6, 23, 14.5));
    assert_eq!(serde_json::to_string(&blow).unwrap(), "\"1d8+2d6+3\"");
    assert_eq!(postcard::from_bytes::<Dice>(&postcard::to_allocvec(&blow).unwrap()), Ok(blow));
    assert_eq!(volley(3, blow).unwrap().to_string(), "1d8+5d6+2d4+5");
    let too_varied = volley(5000, dice("99d100+99d20")).unwrap_err();
    assert!(too_varied.to_string().contains("5000d6 and 99d100+99d20 are too much for one roll"), "{too_varied}");
}

#[cfg(not(feature = "live"))]
#[test]
fn rolling_allocates_nothing() {
    let mut count = 0;
    let rng = &mut Rng::new(1);
    let allocations = allocation_counter::measure(|| {
        BossList::roll(rng, 9, |_| count += 1).unwrap();
        DeeperList::roll(rng, 4, 1.0, |_| count += 1).unwrap();
        GemList::roll(rng, 4, Monsters::ORC, |_| count += 1).unwrap();
        SpillList::roll(rng, Monsters::ORC, |_| count += 1).unwrap();
    });
    assert!(count >= 8);
    assert_eq!(allocations.count_total, 0);
}
