//! The twelve rules of README.md, each with the figures that the designer gave.

#![cfg(not(feature = "hard"))]

use emberdeep::game::{Action, Game};
use emberdeep::rules::*;
use emberdeep::thing::Thing;
use emberdeep::view;
use include_rules::{Effects, Error, ErrorKind, Rng, Sheet, Suppression};
use std::collections::{BTreeMap, BTreeSet};

mod hard {
    include_rules::include_rules!("data/", "hard/");
}

fn hero(xp: f64, items: &[Item]) -> Hero {
    let mut hero = Hero::new(HeroInputs { xp, ..Default::default() }).unwrap();
    items.iter().for_each(|&item| hero.install(item, 1).unwrap());
    hero
}

fn monster(kind: Monsters, depth: i32) -> Monster {
    Monster::new(MonsterInputs { kind, depth }).unwrap()
}

/// Has every kind of bonus to Attack, and is hurt enough to rage.
fn berserker() -> Hero {
    let mut hero = hero(0.0, &[Item::SWORD, Item::GAUNTLETS]);
    [Buff::BLESS, Buff::HEROISM, Buff::MIGHT].into_iter().for_each(|buff| hero.grant(buff).unwrap());
    hero.set_health(14).unwrap();
    hero
}

fn rings() -> impl Iterator<Item = Thing> {
    let mut rng = Rng::new(1);
    let drops = (0..500).filter_map(move |_| LootVerminList::generate(&mut rng));
    drops.map(Thing::from).filter(|thing| matches!(thing, Thing::Ring(_)))
}

#[test]
fn a_monster_names_a_weapon_an_element_and_a_loot_list() {
    let goblin = Monsters::GOBLIN;
    assert_eq!((goblin.weapon(), goblin.element()), (Item::DAGGER, Elements::STEEL));
    assert_eq!((goblin.loot(), Monsters::RAT.loot()), (LootGoblinList::list(), LootVerminList::list()));
}

#[test]
fn gear_applies_before_max_hp_rounds_down() {
    assert_eq!([hero(300.0, &[]).max_hp(), hero(300.0, &[Item::AMULET, Item::BELT]).max_hp()], [82, 101]);
}

#[test]
fn levels_step_and_monsters_scale_smoothly() {
    assert_eq!([0.0, 299.0, 300.0].map(|xp| hero(xp, &[]).level()), [1, 2, 3]);
    assert_eq!([1, 3, 5, 10].map(|depth| monster(Monsters::RAT, depth).scale()), [1.0, 1.5, 2.0, 4.5]);
}

#[test]
fn the_greataxe_takes_both_hands_and_needs_strength() -> Result<(), Error> {
    let axe = Thing::Item(Item::GREATAXE);
    let both = [Item::SWORD, Item::SHIELD];
    assert_eq!(axe.taken_by(&hero(600.0, &both)).unwrap_err().kind(), ErrorKind::Requirement);
    let (strong, put_down) = axe.taken_by(&hero(1000.0, &both))?;
    assert_eq!((strong.str(), put_down), (14, both.map(Thing::Item).to_vec()));
    Ok(())
}

#[test]
fn the_best_morale_counts_percentages_add_and_rage_multiplies() {
    assert_eq!(berserker().attack(), 56);
}

#[test]
fn poison_stacks_to_five_and_rage_needs_low_health() -> Result<(), Error> {
    let mut hero = hero(0.0, &[]);
    for _ in 0..6 {
        hero.tick(2)?;
        hero.grant(Buff::POISON)?;
    }
    assert_eq!((hero.stacks(Buff::POISON), hero.ticks_left(Buff::POISON)), (5, Some(3)));
    assert!(hero.tick(3)?.contains(Buff::POISON));

    // 30% of 74 is 22.2.
    hero.set_health(23)?;
    assert_eq!((hero.health(), hero.attack()), (23, 20));
    hero.set_health(22)?;
    assert_eq!((hero.health(), hero.attack()), (22, 30));
    Ok(())
}

#[test]
fn damage_weighs_attack_armor_and_elements() {
    assert_eq!(hero_blow(&berserker(), &monster(Monsters::ICE_GOLEM, 1)), Ok(60.0));
    assert_eq!(damage(1.0, 900.0, Elements::FIRE, Elements::FIRE), Ok(1.0));
}

#[test]
fn goblin_loot_follows_depth_and_luck() -> Result<(), Error> {
    let mut odds = BTreeMap::new();
    LootGoblinList::odds(4, 2, |archetype, chance| _ = odds.insert(archetype.name(), chance.to_string()))?;
    let expected =
        [("gem", "1/4"), ("gold", "1"), ("item/dagger", "1/12"), ("item/sword", "1/6"), ("potions/healing", "1/4")];
    assert_eq!(odds, expected.map(|(name, odds)| (name, odds.to_owned())).into());
    Ok(())
}

#[test]
fn rings_roll_their_bonus_and_goggles_add_to_darkvision() -> Result<(), Error> {
    let strengths: BTreeSet<i32> = rings().map(|ring| ring.taken_by(&hero(0.0, &[])).unwrap().0.str()).collect();
    assert_eq!(strengths, [11, 12, 13].into());
    let worn = rings().take(3).try_fold(hero(0.0, &[]), |hero, ring| ring.taken_by(&hero).map(|(hero, _)| hero))?;
    assert_eq!(worn.effects::<Ring>().count(), 2);

    let mut elf = hero(0.0, &[]);
    elf.grant(Race::ELF)?;
    assert_eq!([elf.sight(), Thing::Item(Item::GOGGLES).taken_by(&elf)?.0.sight()], [60, 90]);
    Ok(())
}

#[test]
fn a_stat_shows_its_sources_and_an_item_its_change() {
    let steps = berserker().explain("Attack").unwrap().steps;
    let bless = steps.iter().find(|step| step.source.as_str() == "Bless").unwrap();
    assert!(matches!(&bless.suppressed, Some(Suppression::Outranked { by, .. }) if by.as_str() == "Heroism"));
    assert_eq!(view::tooltip(&hero(0.0, &[]), &Thing::Item(Item::SWORD)), "Sword, Attack 20 → 25");
}

#[test]
fn a_save_loads_after_a_rename() -> Result<(), Box<dyn std::error::Error>> {
    let (hero, _) = rings().next().unwrap().taken_by(&berserker())?;
    let mut game = Game::new(7, hero)?;
    game.play(Action::Wait)?;
    let save = game.save()?;
    let before = "\"Strength\"";
    let old = save.replace("\"Might\"", before);
    assert!(old.contains(before));
    let loaded = Game::load(&old)?;
    assert_eq!((loaded.hero, loaded.stairs), (game.hero, game.stairs));
    Ok(())
}

#[test]
fn hard_mode_patches_a_few_cells() {
    assert_eq!([Monsters::GOBLIN.health(), hard::Monsters::GOBLIN.health()], [32, 48]);
    assert_eq!((hard::Monsters::RAT.health(), hard::Monsters::RAT.inflicts()), (24, Some(hard::Buff::POISON)));
}
