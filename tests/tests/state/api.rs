//! Each part of the API by itself, with figures that are worked out from the rules in `data/`.

use crate::arena::{Buff, BuffEffect, BuffGroup, Feature, Hero, HeroInputs, Item, Language, Slot};
use crate::spells::{self, Charm, CharmEffect, ChestList, Dummy, Loot, Mage, School, Spell};
use include_rules::prelude::*;
use include_rules::{Compact, Error, ErrorKind, Operation, Rng, Stacking, Terms};
use serde::Serialize;
use serde::de::DeserializeOwned;

type Tested = Result<(), Box<dyn std::error::Error>>;

fn hero(level: i32) -> Hero {
    Hero::new(HeroInputs { level }).unwrap()
}

fn mage() -> Mage {
    let mut mage = Mage::new(Default::default()).unwrap();
    [Spell::SPARK, Spell::NOVA].into_iter().for_each(|spell| mage.grant(spell).unwrap());
    mage
}

fn kind<T>(result: Result<T, Error>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn a_pool_gives_what_applied_and_spends_all_or_nothing() -> Tested {
    let mut hero = hero(1);
    assert_eq!([hero.add_life(-30.0)?, hero.add_life(50.0)?, hero.add_life(-500.0)?], [-30.0, 30.0, -100.0]);
    assert_eq!(kind(hero.spend_mana(5.5)), Some(ErrorKind::NotEnough));
    assert_eq!(kind(hero.spend_mana(-1.0)), Some(ErrorKind::OutOfRange));
    assert_eq!(kind(hero.add_life(f64::NAN)), Some(ErrorKind::NotFinite));
    hero.spend_mana(4.5)?;
    assert_eq!(hero.mana(), 0);
    hero.tick(2)?;
    hero.set("Life", 1e9.into())?;
    assert_eq!((hero.mana(), hero.life()), (1, 100.0));
    Ok(())
}

#[test]
fn a_transaction_keeps_life_through_a_dip_in_its_maximum() -> Tested {
    let mut hero = hero(1);
    hero.grant(Buff::WARD.with_power(5.0))?;
    hero.set_life(120.0)?;
    hero.change(|hero| {
        hero.revoke(Buff::WARD)?;
        hero.grant(Buff::WARD.with_power(4.0))
    })?;
    assert_eq!(hero.life(), 116.0);
    Ok(())
}

#[test]
fn a_huge_tick_takes_time_by_its_expiries() -> Tested {
    let mut hero = hero(1);
    hero.grant(Buff::IGNITE.with_power(90.0).lasting(2_000_000_000))?;
    let expired = hero.tick(u32::MAX)?;
    assert_eq!(hero.lost::<Buff>(&expired).map(BuffEffect::power).collect::<Vec<_>>(), [90.0]);
    assert_eq!((hero.life(), hero.mana(), hero.is_idle()), (100.0, 10, true));
    Ok(())
}

#[test]
fn several_stacks_at_once_extend_as_several_grants_do() -> Tested {
    let mut hero = hero(1);
    hero.grant_stacks(Buff::SHIELD, 3)?;
    assert_eq!(hero.ticks_left(Buff::SHIELD), Some(9));
    Ok(())
}

#[test]
fn a_sheet_with_only_a_pool_feels_time() -> Tested {
    let mut dummy = Dummy::new(Default::default())?;
    dummy.tick(10)?;
    assert_eq!((dummy.life(), dummy.is_idle()), (30.0, false));
    dummy.tick(99)?;
    assert_eq!((dummy.life(), dummy.is_idle()), (0.0, true));
    Ok(())
}

#[test]
fn a_change_tells_whether_a_stat_moved() -> Tested {
    let mut hero = hero(1);
    assert!(hero.moves_stats(|hero| hero.grant(Buff::AURA.with_power(5.0)))?);
    assert!(!hero.moves_stats(|hero| hero.grant(Buff::AURA.with_power(3.0)))?);
    Ok(())
}

#[test]
fn conditions_follow_the_stats() -> Tested {
    let mut hero = hero(1);
    hero.install(Item::SWORD, 1)?;
    assert_eq!((hero.has(Feature::SURGE), hero.has(Item::SWORD), hero.count(Item::SWORD)), (false, false, 1));
    hero.set_level(5)?;
    assert_eq!((hero.has(Feature::SURGE), hero.has(Item::SWORD), hero.attack()), (true, true, 8.0));
    Ok(())
}

#[test]
fn a_grant_can_be_tried_repeated_and_revoked_by_its_group() -> Tested {
    let mut hero = hero(1);
    assert_eq!(kind(hero.accepts(Buff::IGNITE.with_power(101.0))), Some(ErrorKind::OutOfRange));
    hero.grant_stacks(Buff::IGNITE, 3)?;
    hero.grant_named_with("buff", "bleed", Terms { values: &[("power", 2.5.into())], ticks: Some(9) })?;
    assert_eq!((hero.regen(), hero.ticks_left(Buff::BLEED)), (-5.0, Some(9)));
    assert_eq!(hero.revoke_group(BuffGroup::HARM)?, 4);
    hero.grant(Buff::CLEANSE)?;
    assert_eq!(kind(hero.accepts(Buff::IGNITE)), Some(ErrorKind::Immune));
    Ok(())
}

#[test]
fn a_swap_hands_back_a_rolled_ring() -> Tested {
    let mut hero = hero(3);
    hero.install(Item::RING.with_bonus(2), 2)?;
    let removed = hero.swap(Item::RING.with_bonus(5))?;
    assert_eq!(hero.lost::<Item>(&removed).collect::<Vec<_>>(), [Item::RING.with_bonus(2)]);
    assert_eq!(hero.strength(), 10 + 3 + 2 + 5);
    Ok(())
}

#[test]
fn an_object_describes_itself() -> Tested {
    let hero = hero(6);
    assert_eq!(hero.describe(Buff::WARD)?, "+4 life for 7 turns");
    assert_eq!(hero.describe_in(Buff::WARD.with_power(2.0), Language::DE)?, "8 Runden lang +8 Leben");
    let about = hero.about(Buff::BLEED)?;
    assert_eq!((about.duration, about.stacking, about.most_stacks), (Some(5), Stacking::Separate, Some(2)));
    assert!(about.is_in(BuffGroup::HARM));
    let ring = hero.about(Item::RING)?;
    let modifiers: Vec<_> =
        ring.modifiers.iter().map(|own| (own.stat.as_str(), own.operation, own.amount.clone())).collect();
    assert_eq!(modifiers, [("Strength", Operation::Add, None), ("Load", Operation::Add, Some(6.0.into()))]);
    assert_eq!(ring.slots().collect::<Vec<Slot>>(), [Slot::RING]);
    Ok(())
}

#[test]
fn a_breakdown_shows_each_effect_and_a_label() -> Tested {
    let mut hero = hero(2);
    [3.0, 5.0].into_iter().try_for_each(|power| hero.grant(Buff::AURA.with_power(power)))?;
    let steps = hero.explain("Attack").unwrap().steps;
    let auras: Vec<_> = steps[1..].iter().map(|step| (step.amount.clone(), step.suppressed.is_some())).collect();
    assert_eq!(auras, [(Some(3.0.into()), true), (Some(5.0.into()), false)]);
    assert_eq!(hero.explain("Strength").unwrap().steps[1].source.as_str(), "Training");
    Ok(())
}

#[test]
fn parameters_have_every_format() -> Tested {
    let mut mage = mage();
    let totem = Charm::TOTEM.with_kind(School::Fire).with_extra("2d8".parse()?).with_blessed(true).with_roll(7);
    mage.install(totem, 2)?;
    mage.install(Charm::RUNE.with_aim(Spell::NOVA).with_roll(20), 1)?;
    assert_eq!((mage.focus(), mage.bolt(), mage.ward()), (School::Fire, "1d6+4d8".parse()?, 14.0));
    assert_eq!([Spell::SPARK, Spell::NOVA].map(|spell| mage.of(spell).unwrap().damage()), [10.0, 30.0]);
    assert_eq!(
        mage.effects::<Charm>().map(CharmEffect::aim).collect::<Vec<_>>(),
        [Spell::SPARK, Spell::SPARK, Spell::NOVA]
    );
    assert_eq!(mage.explain_local(Spell::NOVA, "Damage").unwrap().steps[2].source.as_str(), "Rune");
    assert_eq!(through_json(&mage), mage);
    assert_eq!(through_json(&totem), totem);
    Ok(())
}

#[test]
fn a_function_sees_the_objects_of_its_sheet() -> Tested {
    let mut mage = mage();
    mage.install(Charm::RUNE, 1)?;
    assert_eq!((mage.known(), spells::best(&mage)?), (2.0, 25.0));
    assert_eq!([spells::cast(&mage, Spell::SPARK)?, spells::cast(&mage, Spell::BLIZZARD)?], [12.0, 1.0]);
    assert!(spells::best(&Mage::new(Default::default())?).is_err());
    Ok(())
}

#[test]
fn a_drop_is_an_effect_and_can_be_saved() -> Tested {
    let loot = ChestList::generate(&mut Rng::new(3)).unwrap();
    assert_eq!(loot.to::<CharmEffect>(), Some(Charm::RUNE.with_aim(Spell::NOVA).with_roll(loot.roll().unwrap())));
    assert_eq!(through_json(&loot), loot);
    let old = serde_json::to_string(&loot)?.replace("charm/rune", "charm/glyph").replace("red", "blue");
    assert_eq!(serde_json::from_str::<Loot>(&old)?, loot);
    assert!(serde_json::from_str::<Loot>(&old.replace("colour", "weight")).is_err());
    Ok(())
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn handles_are_saved_by_key_and_found_by_former_names() -> Tested {
    let all = (Buff::IGNITE, Slot::HAND, School::Frost, HeroInputs { level: 7 });
    assert_eq!(serde_json::to_string(&(all.0, all.1, all.2))?, r#"["Ignite","hand","Frost"]"#);
    assert_eq!(through_json(&all), all);
    let effect = Buff::IGNITE.with_power(3.0).lasting(8);
    let old = serde_json::to_string(&effect)?.replace("Ignite", "Burn").replace("Power", "Potency");
    assert_eq!(serde_json::from_str::<BuffEffect>(&old)?, effect);
    assert!(serde_json::from_str::<Buff>(r#""Frostbite""#).unwrap_err().to_string().contains("Frostbite"));
    assert_eq!([Spell::from_index(Spell::NOVA.index()), Spell::from_index(3)], [Some(Spell::NOVA), None]);
    Ok(())
}

#[test]
fn a_save_is_fitted_to_a_rebalance() -> Tested {
    let mut hero = hero(1);
    hero.grant(Buff::IGNITE.with_power(77.0))?;
    hero.set_life(66.0)?;
    let old =
        serde_json::to_string(&hero)?.replace("77.0", "500.0").replace("66.0", "250.0").replace("Power", "Potency");
    let loaded: Hero = serde_json::from_str(&old)?;
    assert_eq!((loaded.life(), loaded.regen(), loaded.ticks_left(Buff::IGNITE)), (100.0, -99.5, Some(4)));
    Ok(())
}

#[test]
fn the_compact_form_is_small_and_refused_under_other_rules() -> Tested {
    let mut hero = hero(4);
    hero.grant(Buff::IGNITE)?;
    let sent = postcard::to_allocvec(&Compact(&hero))?;
    assert!(sent.len() * 3 < postcard::to_allocvec(&hero)?.len() * 2, "it takes {} bytes", sent.len());
    let refusal = serde_json::from_str::<Compact<Mage>>(&serde_json::to_string(&Compact(&hero))?).unwrap_err();
    assert!(refusal.to_string().contains("other rules"));
    Ok(())
}

#[test]
#[cfg(not(feature = "live"))]
fn a_few_effects_need_no_allocation() {
    let mut hero = hero(1);
    let counted = allocation_counter::measure(|| {
        hero.grant(Buff::IGNITE.with_power(12.0)).unwrap();
        hero.install(Item::RING.with_bonus(3), 1).unwrap();
        hero.tick(9).unwrap();
        hero.change(|hero| hero.spend_mana(1.0)).unwrap();
    });
    assert_eq!((counted.count_total, hero.life()), (0, 56.5));
}
