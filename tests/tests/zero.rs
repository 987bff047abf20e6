//! Zero has no sign, by whichever way the game reads a stat that arithmetic has made -0.

use include_rules::{Formulas, Objects, Sheet, Value};
use rules::{Aura, Hero, HeroBatch};

mod rules {
    include_rules::include_rules!("data/zero/hero.lst", live, batches);
}

#[derive(Formulas)]
#[formulas("data/zero/plain.csv")]
struct Own {
    luck: f64,
    #[formula]
    curse: f64,
}

#[test]
fn no_reader_sees_a_negative_zero() {
    let mut hero = Hero::new(Default::default()).unwrap();
    [Aura::GLOOM, Aura::FROST].into_iter().for_each(|aura| hero.grant(aura).unwrap());
    let mut batch = HeroBatch::new(hero.clone(), 1);
    batch.update(|_, _| {}).unwrap();
    let mut own = Own { luck: 0.0, curse: 1.0 };
    own.calculate().unwrap();

    let typed = [
        hero.curse(),
        hero.fixed(),
        hero.of(Aura::GLOOM).unwrap().drain(),
        rules::curse_of(&hero).unwrap(),
        rules::cold_of(&hero).unwrap(),
        batch.get(0).unwrap().curse(),
        own.curse,
    ];
    assert_eq!(typed.map(f64::to_bits), [0; 7]);
    let named = [
        hero.get("Curse"),
        hero.get("Fixed"),
        hero.local("AURA", "Gloom", "Drain"),
        batch.stat(0, "Curse"),
        hero.explain("Curse").unwrap().value().cloned(),
    ];
    assert_eq!(named.map(|value| value.as_ref().and_then(Value::as_number).map(f64::to_bits)), [Some(0); 5]);
    // With a sign, this would be minus pi.
    assert_eq!(hero.angle(), std::f64::consts::PI);
}
