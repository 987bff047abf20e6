//! Expiry among more timers than a word has bits, which the runtime then finds another way.

use rules::{Hero, Spark};

mod rules {
    include_rules::include_rules!("data/timers/", live);
}

/// Spark `n` adds `n` and lasts `n` ticks.
#[test]
fn each_of_seventy_expires_on_its_tick() {
    let mut hero = Hero::new(Default::default()).unwrap();
    Spark::iter().for_each(|spark| hero.grant(spark).unwrap());
    for now in (2..=70).step_by(2) {
        let expired: Vec<String> = hero.tick(2).unwrap().map(|(spark, _)| spark.to_string()).collect();
        assert_eq!(expired, [format!("s{}", now - 1), format!("s{now}")]);
        assert_eq!(hero.glow(), f64::from((now + 1..=70).sum::<u32>()));
        assert_eq!(hero.ticks_left(Spark::S70), Some(70 - now).filter(|&left| left > 0));
    }
}
