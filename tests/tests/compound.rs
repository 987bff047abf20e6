//! Lists, records, enums, child rows and translations, through the generated API.

use include_rules::{Member, Pair, Sheet, Value};
use rules::{Drops, Element, Fight, FightBatch, Items, Language, Monsters};

mod rules {
    include_rules::include_rules!("data/compound/", live, batches);
}

fn all<T: Member>(list: include_rules::List<T>) -> Vec<T> {
    list.iter().collect()
}

#[test]
fn a_list_of_each_format_has_its_members() {
    let orc = Monsters::ORC;
    assert_eq!(all(orc.waves()), [3, 5, 8]);
    assert_eq!(all(orc.tags()), ["Big", "a;b", "é"]);
    assert_eq!(all(orc.odds()), [0.5, 0.25]);
    assert_eq!(all(orc.flags()), [true, false]);
    assert_eq!(format!("{}", orc.rolls().get(1).unwrap()), "2d4+1");
    assert_eq!(all(orc.spots()), [Pair { x: 1.0, y: 2.0 }, Pair { x: 3.5, y: 4.0 }]);
    assert_eq!(all(Monsters::IMP.waves()), [-2]);
    assert!(Monsters::SLIME.waves().is_empty() && Monsters::SLIME.tags().get(0).is_none());
    assert!(orc.tags().contains("BIG") && !orc.tags().contains("a") && orc.waves().contains(5));
}

#[test]
fn an_enum_can_be_exhausted() {
    let letter = |element| match element {
        Element::Fire => 'f',
        Element::Frost => 'i',
        Element::Default => 'd',
        Element::DarkMagic => 'm',
    };
    assert_eq!(Element::iter().map(letter).collect::<String>(), "fidm");
    assert_eq!(Element::get("DARK MAGIC").map(Element::name), Some("dark magic"));
    let resisted: Vec<Element> = Element::iter().filter(|element| Monsters::ORC.resists().contains(element)).collect();
    assert_eq!(resisted, [Element::Fire, Element::Default]);
    assert_eq!(rules::opposite(Element::Fire), Ok(Element::Frost));
}

#[test]
fn records_of_one_value_are_equal() {
    let bribe = Monsters::ORC.bribe();
    assert_eq!((bribe.item(), bribe.count(), all(bribe.notes())), (Items::ORE, 2, vec!["raw", "heavy"]));
    assert_eq!(Monsters::IMP.bribe(), Monsters::SLIME.bribe());
    assert_eq!(Monsters::IMP.bribe().to_string(), "(Item=Gem, Count=1, Notes=[])");
}

#[test]
fn children_computed_columns_and_translations_are_getters() {
    assert_eq!(Monsters::ORC.loot().iter().map(Drops::item).collect::<Vec<_>>(), [Items::ORE, Items::GEM]);
    assert_eq!(Monsters::iter().map(Monsters::rank).collect::<Vec<_>>(), [1, 3, 1]);
    let names = |language| Items::iter().map(|item| item.name_in(language)).collect::<Vec<_>>();
    assert_eq!([names(Language::DE), names(Language::PT_BR)], [["Erz", "Gem"], ["Ore", "Gema"]]);
}

#[test]
fn stats_follow_the_lists_of_their_row() {
    let mut fight = Fight::new(Default::default()).unwrap();
    let stats = |fight: &Fight| (fight.resisted(), fight.tagged(), fight.size(), fight.later(), fight.worth());
    assert_eq!(stats(&fight), (false, true, 5.0, 2.0, 67.0));
    FightBatch::new(fight.clone(), 2).update(|_, _| {}).unwrap();
    fight.set_foe(Monsters::IMP).unwrap();
    assert_eq!(stats(&fight), (true, false, -1.0, 0.0, 100.0));
    assert_eq!((fight.weakness(), fight.price().item()), (Element::DarkMagic, Items::GEM));
    fight.set("Attack", Value::Text("fire".into())).unwrap();
    assert_eq!((fight.attack(), fight.resisted()), (Element::Fire, false));
    assert_eq!([8.0, 4.0].map(|size| rules::wave_of(Monsters::ORC, size).unwrap()), [3.0, 0.0]);
}
