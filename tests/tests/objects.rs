//! The typed API for objects, over `data/objects`.

use include_rules::{ErrorKind, Modifier, Objects, Operation, Sheet, Suppression, Value};
use rules::{Buff, Charm, Hero, Item, Monster, Race, Vision};

mod rules {
    include_rules::include_rules!("data/objects", live);
}

mod layered {
    include_rules::include_rules!("data/layered-objects/core", "data/layered-objects/hard", live);
}

fn hero_with(buffs: &[Buff]) -> Hero {
    let mut hero = Hero::new(Default::default()).unwrap();
    buffs.iter().for_each(|&buff| hero.grant(buff).unwrap());
    hero
}

fn ranges(hero: &Hero) -> Vec<(&'static str, f64)> {
    hero.granted::<Vision>().map(|vision| (vision.name(), hero.of(vision).unwrap().range())).collect()
}

#[test]
fn an_exclusive_object_replaces_its_rival_and_all_that_it_granted() {
    let mut hero = hero_with(&[]);
    hero.grant(Race::ELF).unwrap();
    assert_eq!(ranges(&hero), [("Low-Light Vision", 60.0), ("Normal", 30.0)]);
    hero.grant(Race::DWARF).unwrap();
    assert_eq!(ranges(&hero), [("Darkvision", 90.0), ("Normal", 30.0)]);
    assert!(!hero.has(Race::ELF) && hero.of(Vision::LOW_LIGHT_VISION).is_none());
    hero.revoke(Race::DWARF).unwrap();
    assert_eq!(hero, hero_with(&[]));
}

#[test]
fn an_object_leaves_with_its_last_grantor() {
    let mut hero = hero_with(&[]);
    hero.grant(Race::DWARF).unwrap();
    hero.grant(Charm::LAMP).unwrap();
    hero.revoke(Vision::DARKVISION).unwrap();
    hero.revoke(Race::DWARF).unwrap();
    assert_eq!(ranges(&hero)[0], ("Darkvision", 0.0));
    assert!(hero.tick(4).unwrap().contains(Charm::LAMP));
    assert!(!hero.has(Vision::DARKVISION));
}

#[test]
fn groupings_reach_locals_of_every_format() {
    let mut hero = hero_with(&[]);
    hero.grant(Race::DWARF).unwrap();
    assert_eq!([Vision::DARKVISION, Vision::NORMAL].map(|vision| hero.of(vision).unwrap().tint()), ["grey", "plain"]);
    hero.grant(Buff::GLOOM).unwrap();
    let locals = hero.granted::<Vision>().map(|vision| hero.of(vision).unwrap());
    let locals: Vec<_> = locals.map(|vision| (vision.squares(), vision.cost(), vision.tint())).collect();
    assert_eq!(locals, [(22, 2.0, "black"), (7, 0.0, "dim")]);
}

#[test]
fn a_modifier_reads_a_stat_that_is_declared_after_its_own() {
    let mut hero = hero_with(&[Buff::ATTUNED]);
    hero.set_level(6).unwrap();
    assert_eq!(hero.mana(), 2.0);
}

#[test]
fn the_order_of_grants_does_not_matter() {
    for buffs in [[Buff::CLEAR, Buff::KEEN], [Buff::KEEN, Buff::CLEAR]] {
        assert_eq!(ranges(&hero_with(&buffs)), [("Normal", 60.0)]);
    }
}

#[test]
fn only_the_best_bonus_of_a_type_counts() {
    let mut hero = hero_with(&[Buff::INSIGHT, Buff::HUNCH]);
    assert_eq!(hero.attack(), 13);
    hero.revoke(Buff::INSIGHT).unwrap();
    assert_eq!(hero.attack(), 12);
}

#[test]
fn a_capped_stat_gets_its_base_back() {
    let mut hero = hero_with(&[Buff::FLOODED]);
    assert_eq!(hero.mp(), 99.0);
    hero.revoke(Buff::FLOODED).unwrap();
    assert_eq!(hero.mp(), 20.0);
}

#[test]
fn a_duration_lasts_exactly_its_ticks_and_ends_all_stacks() {
    let mut hero = hero_with(&[Buff::POISON; 2]);
    for left in [3, 2] {
        assert_eq!((hero.ticks_left(Buff::POISON), hero.speed()), (Some(left), 24.0));
        assert!(hero.tick(1).unwrap().is_empty());
    }
    let expired: Vec<_> = hero.tick(1).unwrap().map(|(object, stacks)| (object.to(), stacks)).collect();
    assert_eq!(expired, [(Some(Buff::POISON), 2)]);
    assert_eq!(hero, hero_with(&[]));
}

#[test]
fn stacks_stop_at_their_most_and_each_grant_restarts_them() {
    let mut hero = hero_with(&[Buff::POISON; 5]);
    hero.tick(2).unwrap();
    hero.grant(Buff::POISON).unwrap();
    assert_eq!((hero.stacks(Buff::POISON), hero.ticks_left(Buff::POISON), hero.speed()), (5, Some(3), 15.0));
    hero.revoke(Buff::POISON).unwrap();
    assert_eq!((hero.stacks(Buff::POISON), hero.speed()), (4, 18.0));
    assert_eq!(hero.tick(u32::MAX).unwrap().count(), 1);
}

#[test]
fn a_shared_scope_can_mean_something_else_to_each_sheet() {
    let hero = hero_with(&[Buff::HASTE, Buff::BLESSED]);
    let mut monster = Monster::new(Default::default()).unwrap();
    [Buff::HASTE, Buff::BLESSED, Buff::WINGED].into_iter().for_each(|buff| monster.grant(buff).unwrap());
    assert_eq!((hero.speed(), hero.attack(), monster.speed(), monster.attack()), (60.0, 14, 60.0, 6));
}

#[test]
fn a_table_defines_objects_and_a_refused_grant_changes_nothing() {
    let mut hero = hero_with(&[Buff::INSIGHT]);
    hero.grant(Charm::AMULET).unwrap();
    assert_eq!((hero.attack(), hero.load(), Charm::AMULET.price()), (15, 1.0, 120));
    let before = hero.clone();
    assert_eq!(hero.grant(Charm::CROWN).unwrap_err().kind(), ErrorKind::Requirement);
    assert_eq!(hero.grant(Charm::ANVIL).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(hero.grant(Item::SWORD).unwrap_err().kind(), ErrorKind::WrongSlot);
    assert_eq!((&hero, hero.load()), (&before, 1.0));
}

#[test]
fn a_later_layer_replaces_an_object_and_patches_a_table_of_them() {
    use layered::{Buff, Character, Charm};
    let mut hero = Character::new(Default::default()).unwrap();
    hero.grant(Buff::BLESS).unwrap();
    Charm::iter().for_each(|charm| hero.grant(charm).unwrap());
    assert_eq!((hero.attack(), hero.ticks_left(Charm::AMULET)), (106.0, Some(1)));
}

#[test]
fn after_expiry_breaks_a_limit_only_what_makes_it_worse_is_refused() {
    let mut hero = hero_with(&[Buff::STRONG]);
    [Charm::ANVIL, Charm::LAMP].into_iter().for_each(|charm| hero.grant(charm).unwrap());
    hero.tick(1).unwrap();
    assert_eq!(hero.violations().next().unwrap().values(), [Value::Number(7.0)]);
    assert!(hero.grant(Charm::AMULET).is_err());
    hero.grant(Buff::RAGE).unwrap();
    hero.revoke(Charm::LAMP).unwrap();
    hero.revoke(Charm::ANVIL).unwrap();
    assert_eq!(hero.violations().count(), 0);
}

#[test]
fn objects_are_reached_by_name() {
    let hero: &mut dyn Objects = &mut hero_with(&[Buff::POISON; 2]);
    hero.grant_named("race", "ELF").unwrap();
    hero.grant_named("Item", "Sword").unwrap();
    hero.revoke_named("BUFF", "poison").unwrap();
    let mut held = Vec::new();
    hero.for_each_granted(&mut |object, stacks| held.push(format!("{}:{object} {stacks}", object.scope())));
    assert_eq!(held, ["BUFF:Poison 1", "VISION:Low-Light Vision 1", "VISION:Normal 1", "RACE:Elf 1", "ITEM:Sword 1"]);
    assert!(hero.local_names("Vision").unwrap().eq(["Range", "Cost", "Squares", "Tint"]));
    assert_eq!(hero.local("Vision", "low-light vision", "squares"), Some(Value::Number(15.0)));
    assert_eq!(hero.local("Vision", "Darkvision", "Range"), None);
    for (scope, name) in [("Race", "Orc"), ("Spell", "Elf")] {
        assert_eq!(hero.grant_named(scope, name).unwrap_err().kind(), ErrorKind::UnknownName);
    }
}

#[test]
fn a_breakdown_shows_each_source_and_why_it_is_suppressed() {
    let mut hero = hero_with(&[Buff::RAGE, Buff::HUNCH, Buff::INSIGHT]);
    let reasons: Vec<_> = hero.explain("attack").unwrap().steps.into_iter().map(|step| step.suppressed).collect();
    let outranked = Suppression::Outranked { kind: "Insight".into(), by: "Insight".into() };
    assert_eq!(reasons, [None, None, Some(outranked), Some(Suppression::Condition("Level>=5".into()))]);
    hero.set_level(5).unwrap();
    insta::assert_snapshot!(hero.explain("Attack").unwrap(), @r"
    Attack = 19
      Base          SET       10  → 10
      Insight       ADD        3  → 13
      Hunch         ADD        2  (suppressed: Insight is the Insight modifier that counts)
      Rage          MULTIPLY 1.5  → 19.5
      Rounded down  SET       19  → 19
    ");
    assert_eq!(hero.explain("Atack"), None);
}

#[test]
fn a_breakdown_leaves_out_what_aims_at_an_absent_object() {
    let mut hero = hero_with(&[]);
    assert_eq!(hero.explain("Mana").unwrap().steps.len(), 1);
    hero.grant(Race::ELF).unwrap();
    assert_eq!(hero.explain("Mana").unwrap().steps.len(), 2);
}

#[test]
fn the_steps_of_a_breakdown_have_the_format_of_their_stat() {
    let plain = hero_with(&[]);
    let winged = hero_with(&[Buff::WINGED]);
    for stat in ["Flies", "Punch", "Title", "Face", "Form"] {
        let steps: Vec<_> =
            winged.explain(stat).unwrap().steps.into_iter().map(|step| (step.amount, step.value)).collect();
        assert_eq!(steps, [&plain, &winged].map(|hero| (hero.get(stat), hero.get(stat).unwrap())));
        assert_ne!(steps[0], steps[1]);
    }
}

#[test]
fn zero_has_no_sign_in_a_breakdown() {
    let mut hero = hero_with(&[]);
    hero.add_modifier("Nothing", Modifier::new("Load", Operation::Add, -0.0)).unwrap();
    hero.grant(Buff::DRAINED).unwrap();
    let steps = hero.explain("Load").unwrap().steps;
    assert_eq!(steps.len(), 3);
    assert!(steps.iter().all(|step| step.amount.as_ref().and_then(Value::as_number).map(f64::to_bits) == Some(0)));
}

#[test]
fn the_games_own_modifiers_show_in_a_breakdown() {
    let mut hero = hero_with(&[]);
    hero.add_modifier("Rain", Modifier::new("Load", Operation::Percent, 50.0)).unwrap();
    hero.install(Item::SWORD, 2).unwrap();
    let steps = hero.explain("Load").unwrap().steps;
    let steps: Vec<_> = steps.iter().map(|step| format!("{} {} {}", step.source, step.stacks, step.value)).collect();
    assert_eq!(steps, ["Base 1 0", "Sword 2 6", "Rain 1 9"]);
}

#[test]
#[cfg_attr(feature = "live", ignore = "it measures native code")]
fn nothing_allocates_to_grant_revoke_refuse_or_tick() {
    let mut hero = hero_with(&[]);
    let counted = allocation_counter::measure(|| {
        Buff::iter().for_each(|buff| hero.grant(buff).unwrap());
        Race::iter().for_each(|race| hero.grant(race).unwrap());
        assert_eq!(Charm::iter().filter(|&charm| hero.grant(charm).is_err()).count(), 1);
        assert_eq!((0..5).map(|_| hero.tick(1).unwrap().count()).sum::<usize>(), 4);
        assert!(hero.grant(Item::SWORD).is_err() && hero.set_level(0).is_err());
        Buff::iter().for_each(|buff| hero.revoke(buff).unwrap());
    });
    assert_eq!(counted.count_total, 0);
    assert_ne!(allocation_counter::measure(|| drop(hero.explain("Attack"))).count_total, 0);
}
