//! Saves, in a self-describing and a binary format.
//!
//! The files in `saves/` were written by each format version. Every later release must open them, so never rewrite them.

use include_rules::{LoadError, Modifier, Operation, Save};
use serde_json::{Value as Json, json};

mod first {
    include_rules::include_rules!("data/saves/first", live);
}

mod later {
    include_rules::include_rules!("data/saves/later", live);
}

use first::{Buff, Hero, HeroInputs, Item, Race, Weapons};

const JSON: &str = include_str!("../saves/version-1.json");
const BINARY: &[u8] = include_bytes!("../saves/version-1.postcard");
const JSON_2: &str = include_str!("../saves/version-2.json");
const BINARY_2: &[u8] = include_bytes!("../saves/version-2.postcard");

/// The hero of the files.
fn hero() -> Hero {
    let mut hero = Hero::new(HeroInputs {
        level: 4,
        health: 0.1 + 0.2,
        awake: true,
        motto: "Onwärds \"now\"".into(),
        punch: "2d6+1".parse().unwrap(),
        face: (2.5, -1.0).into(),
        favourite: Weapons::SWORD,
        disguise: Race::ELF,
    })
    .unwrap();
    hero.grant(Race::ELF).unwrap();
    [Buff::POISON; 2].into_iter().for_each(|buff| hero.grant(buff).unwrap());
    hero.tick(2).unwrap();
    hero.install(Item::DAGGER, 3).unwrap();
    hero.add_modifier("Shrine", Modifier::new("Attack", Operation::Multiply, 1.5).with_priority(10)).unwrap();
    hero
}

/// Its limit was broken by expiry.
fn overloaded() -> Hero {
    let mut hero = hero();
    [Buff::STRONG, Buff::LADEN].into_iter().for_each(|buff| hero.grant(buff).unwrap());
    hero.tick(1).unwrap();
    hero
}

fn edited(hero: &Hero, edit: impl FnOnce(&mut Json)) -> Json {
    let mut json = serde_json::to_value(hero).unwrap();
    edit(&mut json);
    json
}

#[test]
fn a_sheet_comes_back_as_it_was() {
    for hero in [Hero::new(Default::default()).unwrap(), hero(), overloaded()] {
        let from_json: Hero = serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
        let from_binary: Hero = postcard::from_bytes(&postcard::to_allocvec(&hero).unwrap()).unwrap();
        for loaded in [from_json, from_binary] {
            assert_eq!((&loaded, loaded.attack()), (&hero, hero.attack()));
            assert!(loaded.violations().eq(hero.violations()));
        }
    }
}

#[test]
fn version_1_opens() {
    assert_eq!(serde_json::from_str::<Hero>(JSON).unwrap(), hero());
    assert_eq!(postcard::from_bytes::<Hero>(BINARY).unwrap(), hero());
}

#[test]
fn version_2_opens_and_is_what_is_written() {
    assert_eq!(serde_json::from_str::<Hero>(JSON_2).unwrap(), hero());
    assert_eq!(postcard::from_bytes::<Hero>(BINARY_2).unwrap(), hero());
    assert_eq!(postcard::to_allocvec(&hero()).unwrap(), BINARY_2);
}

#[test]
fn every_number_survives_json_with_its_default_features() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut hero = hero();
    for _ in 0..20_000 {
        hero.set_health(rng.f64() * 10_f64.powi(rng.i32(-30..30))).unwrap();
        let loaded: Hero = serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
        assert_eq!(loaded.health().to_bits(), hero.health().to_bits());
    }
}

#[test]
fn nothing_derived_is_saved() {
    let text = serde_json::to_string(&hero()).unwrap();
    assert!(text.contains("Poison") && !text.contains("Keen") && !text.contains("Capacity"), "{text}");
}

#[test]
fn a_save_outlives_added_reordered_and_renamed_rows() {
    use later::{Buff, Hero, Item, Race, Slot, Weapons};
    for hero in [serde_json::from_str::<Hero>(JSON).unwrap(), postcard::from_bytes(BINARY).unwrap()] {
        assert_eq!(
            (hero.rank(), hero.luck(), hero.favourite(), hero.disguise()),
            (4, 7, Weapons::LONGSWORD, Race::HIGH_ELF)
        );
        assert_eq!((hero.stacks(Buff::VENOM), hero.ticks_left(Buff::VENOM)), (2, Some(3)));
        assert_eq!([Slot::HAND, Slot::BELT].map(|slot| hero.count_in(slot, Item::KNIFE)), [2, 1]);
        assert_eq!(hero.might(), (20.0 + 1.0 - 4.0) * 1.5);
    }
}

#[test]
fn lost_names_are_all_listed_and_a_lenient_load_leaves_them_out() {
    let json = edited(&overloaded(), |json| json["inputs"][1][0] = json!("Vigour"));
    let save: Save = serde_json::from_value(json).unwrap();
    let (hero, left_out) = later::Hero::from_save_lenient(&save).unwrap();
    assert!(left_out.iter().map(|part| &part.name).eq(["Vigour", "BUFF:Laden"]));
    assert_eq!((hero.rank(), hero.health(), hero.load()), (4, 0.0, 3.0));
    assert_eq!(later::Hero::from_save(&save), Err(LoadError::LeftOut(left_out)));
}

#[test]
fn a_newer_or_impossible_save_says_what_is_wrong() {
    let object = |scope, name| json!({"scope": scope, "name": name, "slot": null, "count": 1, "ticks_left": null});
    let edits = [
        ("/version", json!(3), "format version 3"),
        ("/sheet", json!("Monster"), "another sheet, Monster"),
        ("/inputs/0/1", json!({"Number": 21}), "outside the range 1..20"),
        ("/inputs/0/1", json!({"Number": 1.5}), "cannot be 1.5"),
        ("/inputs/0/1", json!({"Text": "four"}), "cannot be four"),
        ("/inputs/1/0", json!("level"), "saved twice"),
        ("/inputs/1/0", json!("Attack"), "no such input"),
        ("/inputs/4/1", json!({"Dice": "2x6"}), "not dice"),
        ("/inputs/6/1", json!({"Text": "Spoon"}), "cannot be Spoon"),
        ("/objects/1", object("RACE", "Dwarf"), "only one object"),
        ("/objects/1", object("ITEM", "Dagger"), "goes in a slot"),
        ("/objects/1", object("RACE", "Elf"), "saved twice"),
        ("/objects/1/count", json!(0), "cannot hold 0"),
        ("/objects/1/ticks_left", json!(0), "0 ticks"),
        ("/objects/1/slot", json!("hand"), "does not go in that slot"),
        ("/objects/2/slot", json!("foot"), "no slot called foot"),
        ("/objects/2/count", json!(u32::MAX), "cannot hold"),
        ("/modifiers/0/stat", json!("Load"), "OPEN"),
        ("/modifiers/0/amount", json!(1e308), "finite"),
    ];
    for (pointer, value, wanted) in edits {
        let json = edited(&hero(), |json| *json.pointer_mut(pointer).unwrap() = value);
        let said = serde_json::from_value::<Hero>(json).expect_err(wanted).to_string();
        assert!(said.contains(wanted), "{pointer}: {said}");
    }
}

#[test]
fn damage_gives_an_error_or_a_sound_sheet() {
    for end in 0..BINARY.len() {
        assert!(postcard::from_bytes::<Hero>(&BINARY[..end]).is_err(), "{end} bytes");
    }
    for end in (0..JSON.trim_end().len()).filter(|&end| JSON.is_char_boundary(end)) {
        assert!(serde_json::from_str::<Hero>(&JSON[..end]).is_err(), "{end} bytes");
    }
    // A save has no checksum, so a flipped bit in a number is only another number.
    for bit in 0..BINARY.len() * 8 {
        let mut bytes = BINARY.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let Ok(loaded) = postcard::from_bytes::<Hero>(&bytes) else { continue };
        assert!(loaded.health().is_finite() && loaded.attack().is_finite());
        assert_eq!(postcard::from_bytes::<Hero>(&postcard::to_allocvec(&loaded).unwrap()).unwrap(), loaded);
    }
}

#[test]
fn values_and_a_generator_carry_on_from_a_games_own_save() {
    use include_rules::rand_core::Rng as _;
    use include_rules::{Dice, Pair, Rng, Text};
    type Own = (Text, Dice, Pair, Rng);

    let mut own: Own = ("Ring".into(), "2d6+1".parse().unwrap(), (2.5, -1.0).into(), Rng::new(7));
    own.3.next_u64();
    let json = serde_json::to_value(&own).unwrap();
    assert_eq!(json.as_array().unwrap()[..3], [json!("Ring"), json!("2d6+1"), json!({"x": 2.5, "y": -1.0})]);
    assert_eq!(serde_json::from_value::<Own>(json).unwrap(), own);
    assert_eq!(postcard::from_bytes::<Own>(&postcard::to_allocvec(&own).unwrap()).unwrap(), own);
    assert!(serde_json::from_str::<Dice>("\"2x6\"").is_err());
}
