mod rules {
    include_rules::include_rules!("data/");
}

use include_rules::{Error, ErrorKind, Rng, Sheet};
use rules::{Buff, ChestList, Hero, HeroInputs, Item, Monsters, damage};

fn main() -> Result<(), Error> {
    let troll = Monsters::CAVE_TROLL;
    assert_eq!((troll.health(), troll.bite().max()), (40, 13));
    assert_eq!(Monsters::get("rat"), Some(Monsters::RAT));

    let mut hero = Hero::new(HeroInputs { level: 2 })?;
    assert_eq!((hero.max_hp(), hero.attack()), (30, 6));
    hero.set_level(4)?;
    assert_eq!((hero.max_hp(), hero.attack()), (40, 8));
    assert_eq!(hero.set_level(99).unwrap_err().kind(), ErrorKind::OutOfRange);

    assert_eq!(damage(&hero, troll)?, 6.0);

    hero.grant(Buff::RAGE)?;
    assert_eq!(hero.attack(), 12);
    assert!(hero.tick(3)?.contains(Buff::RAGE));
    assert_eq!(hero.attack(), 8);

    hero.install(Item::SWORD, 1)?;
    assert_eq!(hero.install(Item::GREATAXE, 1).unwrap_err().kind(), ErrorKind::NoRoom);
    assert!(hero.swap(Item::GREATAXE)?.contains(Item::SWORD));
    println!("{}", hero.explain("Attack").unwrap());

    let mut rng = Rng::new(7);
    let loot = ChestList::generate(&mut rng).unwrap();
    match loot.to::<Item>() {
        Some(item) => println!("The chest holds a {item}."),
        None => println!("The chest holds {} gold.", loot.amount().unwrap_or(0)),
    }
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
