//! The Rust that a game writes.

mod rules {
    include_rules::include_rules!("data/game/", live);
}

use include_rules::{Dice, ErrorKind, Pair, Sheet, Value};
use rules::*;

fn dice(text: &str) -> Dice {
    text.parse().unwrap()
}

fn hero(level: i32) -> Hero {
    Hero::new(HeroInputs { level, ..Default::default() }).unwrap()
}

#[test]
fn cells_have_the_types_of_their_formats() {
    let axe = Weapons::STONE_AXE;
    assert_eq!((axe.name(), axe.damage(), axe.weight(), axe.two_handed()), ("Stone Axe", dice("1d8+1"), 6.0, true));
    assert_eq!(Weapons::DAGGER.reach(), Pair { x: 0.0, y: 5.0 });
    assert_eq!((Weapons::DAGGER.price(), axe.price()), (Some(2), None));
}

#[test]
fn text_keys_ignore_case_and_nothing_else() {
    assert_eq!(Weapons::get("sTONE aXE"), Some(Weapons::STONE_AXE));
    assert_eq!(["StoneAxe", "Stone Axe ", ""].map(Weapons::get), [None; 3]);
    // These two would have the same constant, so neither has one.
    assert_eq!(["Sword+1", "Sword-1"].map(|name| Weapons::get(name).unwrap().price()), [Some(100), Some(1)]);
}

#[test]
fn number_keys_forgive_noise() {
    let capacity = |strength| CarryingCapacity::get(strength).map(CarryingCapacity::capacity);
    assert_eq!([15.0, 15_f64.next_up(), 2.5].map(capacity), [Some(200.0), Some(200.0), Some(25.0)]);
    assert_eq!([2.0, 15.001, f64::NAN, f64::INFINITY].map(capacity), [None; 4]);
}

#[test]
fn a_key_can_have_several_columns() {
    assert_eq!(Experience::get(2, 3).map(Experience::total), Some(27));
    let missing = [(1, 3), (3, 1), (0, 0), (i32::MIN, i32::MAX)];
    assert_eq!(missing.map(|(pace, level)| Experience::get(pace, level)), [None; 4]);
}

#[test]
fn rows_iterate_as_they_are_written() {
    assert_eq!(Weapons::iter().map(Weapons::name).collect::<Vec<_>>(), ["Dagger", "Stone Axe", "Sword+1", "Sword-1"]);
    assert_eq!(Experience::iter().next_back(), Experience::get(2, 3));
    assert_eq!(Rumours::iter().len(), 2);
    assert_eq!(format!("{:?}", Weapons::DAGGER), r#"Weapons("Dagger")"#);
    assert_eq!(format!("{:>10} {}", Weapons::STONE_AXE, CarryingCapacity::get(2.5).unwrap()), " Stone Axe 2.5");
}

#[test]
fn references_are_handles() {
    assert_eq!(Monsters::GOBLIN.weapon(), Weapons::DAGGER);
    assert_eq!([Monsters::GOBLIN, Monsters::ORC].map(Monsters::leader), [Some(Monsters::ORC), None]);
}

#[test]
fn stats_follow_their_inputs() {
    let mut hero = hero(1);
    assert_eq!((hero.max_hp(), hero.veteran(), hero.damage(), hero.greeting()), (7, false, dice("1d4+1"), "Hail, Ada"));
    hero.set_level(3).unwrap();
    hero.set_weapon(Weapons::STONE_AXE).unwrap();
    hero.set_name("Grace").unwrap();
    assert_eq!((hero.max_hp(), hero.veteran(), hero.damage(), hero.worth()), (22, true, dice("1d8+4"), 0.0));
    assert_eq!(hero.greeting(), "Hail, Grace");
    hero.update(|inputs| inputs.level -= 1).unwrap();
    hero.refresh().unwrap();
    assert_eq!((hero.level(), hero.max_hp(), hero.pace()), (2, 15, 8.0));
}

#[test]
fn a_getter_includes_modifiers_and_inputs_do_not() {
    let hero = hero(1);
    assert_eq!((hero.inputs().allies, hero.allies(), hero.share()), (1.0, 2.0, 45.0));
}

#[test]
fn an_error_names_the_stat_the_place_and_the_values() {
    let error = hero(1).set_level(4).unwrap_err();
    assert_eq!((error.kind(), error.stat(), error.place()), (ErrorKind::MissingRow, "Pace", "data/game/hero.csv:8:7"));
    assert_eq!(error.values(), [2.into(), 4.into()]);
    let shown = (Box::new(error) as Box<dyn std::error::Error + Send + Sync>).to_string();
    assert!(shown.starts_with("Pace: ") && shown.ends_with(" (at data/game/hero.csv:8:7)"), "{shown}");
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut hero = hero(2);
    let before = format!("{hero:?} {:?}", hero.inputs());
    let refusals = [
        hero.set_level(21),
        hero.set_allies(0.0),
        hero.set_allies(f64::NAN),
        hero.update(|inputs| (inputs.level, inputs.allies) = (3, -0.0)),
    ];
    let kinds = [ErrorKind::OutOfRange, ErrorKind::DivisionByZero, ErrorKind::NotFinite, ErrorKind::DivisionByZero];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), kinds);
    assert_eq!(format!("{hero:?} {:?}", hero.inputs()), before);
    assert!(before.contains("Max HP: 15"), "{before}");
}

#[test]
fn sheets_are_plain_values() {
    let original = hero(1);
    let mut copy = original.clone();
    assert_eq!(copy, original);
    std::thread::scope(|scope| scope.spawn(|| copy.set_level(original.level() + 1)).join()).unwrap().unwrap();
    assert_eq!((copy, original), (hero(2), hero(1)));
}

#[test]
fn the_sheet_trait_reaches_stats_by_name() {
    let sheet: &mut dyn Sheet = &mut hero(1);
    assert_eq!(sheet.names().take(5).collect::<Vec<_>>(), ["Level", "Allies", "Name", "Weapon", "Max HP"]);
    sheet.set("LEVEL", 2.into()).unwrap();
    sheet.set("weapon", "stone axe".into()).unwrap();
    assert_eq!(
        ["max_hp", "Weapon", "Mana"].map(|name| sheet.get(name)),
        [Some(15.into()), Some("Stone Axe".into()), None]
    );

    let mut refusal = |name, value: Value| sheet.set(name, value).unwrap_err().kind();
    assert_eq!(refusal("Mana", 1.into()), ErrorKind::UnknownName);
    assert_eq!(refusal("Max HP", 1.into()), ErrorKind::NotAnInput);
    assert_eq!(refusal("Level", 1.5.into()), ErrorKind::WrongFormat);
    assert_eq!(refusal("Level", true.into()), ErrorKind::WrongFormat);
    assert_eq!(refusal("Weapon", "Spoon".into()), ErrorKind::WrongFormat);
}

#[test]
fn exported_functions_take_sheets_rows_and_text() {
    let dummy = Dummy::new(DummyInputs::default()).unwrap();
    assert_eq!([2.0, 0.0].map(|power| blow(&hero(1), &dummy, power)), [Ok(3.0), Ok(1.0)]);
    assert_eq!(armed("orc"), Ok(Weapons::STONE_AXE));
    assert_eq!(armed("Troll").unwrap_err().values(), ["Troll".into()]);
    assert_eq!(price_of(Weapons::DAGGER), Ok(2.0));
    let error = price_of(Weapons::STONE_AXE).unwrap_err();
    assert_eq!((error.kind(), error.stat()), (ErrorKind::EmptyCell, "Price Of"));
}
