//! Saves that are opened under rules with other numbers.

use include_rules::{Error, ErrorKind, LoadError, Save};

mod before {
    include_rules::include_rules!("data/rebalance/before.lst", live);
}

mod after {
    include_rules::include_rules!("data/rebalance/after.lst", live);
}

fn saved(play: impl FnOnce(&mut before::Character) -> Result<(), Error>) -> Save {
    let mut hero = before::Character::new(Default::default()).unwrap();
    play(&mut hero).unwrap();
    serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap()
}

fn reported(save: &Save) -> Vec<String> {
    after::Character::from_save_lenient(save).unwrap().1.iter().map(ToString::to_string).collect()
}

#[test]
fn an_input_beyond_a_range_that_moved_is_kept_as_a_violation() {
    let mut hero = after::Character::from_save(&saved(|hero| hero.set_hp(50.0))).unwrap();
    assert_eq!((hero.inputs().hp, hero.hp()), (50.0, 49.0));
    assert!(hero.violations().map(|violation| violation.kind()).eq([ErrorKind::OutOfRange]));
    hero.set_hp(49.0).unwrap();
    assert_eq!(hero.violations().count(), 0);
}

#[test]
fn only_a_lenient_load_brings_an_input_into_a_constant_range() {
    let save = saved(|hero| hero.set_level(60));
    let refusal = after::Character::from_save(&save);
    assert!(matches!(refusal, Err(LoadError::Refused(error)) if error.kind() == ErrorKind::OutOfRange));
    assert_eq!(after::Character::from_save_lenient(&save).unwrap().0.level(), 50);
    assert_eq!(reported(&save), ["Level (60 is outside its range, and became 50)"]);
}

#[test]
fn timers_and_stacks_are_cut_to_their_new_sizes() {
    let save = saved(|hero| (0..5).try_for_each(|_| hero.grant(before::Buff::POISON)));
    let hero = after::Character::from_save(&save).unwrap();
    assert_eq!((hero.stacks(after::Buff::POISON), hero.ticks_left(after::Buff::POISON)), (3, Some(8)));
    assert_eq!(reported(&save), ["BUFF:Poison (its 5 stacks became 3, and its 10 ticks left became 8)"]);
}

#[test]
fn a_timed_grant_ends_if_it_would_become_permanent() {
    let save = saved(|hero| hero.grant(before::Buff::STUN));
    assert!(!after::Character::from_save(&save).unwrap().has(after::Buff::STUN));
    assert_eq!(reported(&save), ["BUFF:Stun (it no longer has a duration, so it ended)"]);
}

#[test]
fn a_broken_limit_is_kept_until_it_is_loosened() {
    let save = saved(|hero| {
        hero.grant(before::Buff::LIGHT)?;
        hero.grant(before::Buff::LADEN)?;
        hero.tick(1).map(drop)
    });
    assert_eq!(before::Character::from_save(&save).unwrap().violations().count(), 1);
    let hero = after::Character::from_save(&save).unwrap();
    assert_eq!((hero.load(), hero.violations().count()), (15.0, 0));
}
