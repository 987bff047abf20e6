//! What can lie on the ground.

use crate::rules::{self, Hero, Item, Loot, Potions, Ring, RingEffect, Slot};
use include_rules::{Effects, Error};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Item(Item),
    Potion(Potions),
    Ring(RingEffect),
    Treasure(&'static str, i32),
}

impl From<Loot> for Thing {
    fn from(loot: Loot) -> Self {
        let known = loot.to().map(Self::Item).or(loot.to().map(Self::Potion)).or(loot.to().map(Self::Ring));
        known.unwrap_or(Self::Treasure(loot.archetype().name(), loot.amount().unwrap_or(0)))
    }
}

impl Thing {
    /// The hero after wearing, drinking or pocketing this, and what had to be put down for it.
    pub fn taken_by(&self, hero: &Hero) -> Result<(Hero, Vec<Self>), Error> {
        let mut hero = hero.clone();
        let mut put_down = Vec::new();
        match *self {
            Self::Item(item) => {
                for (object, count) in hero.swap(item)? {
                    put_down.extend((0..count).filter_map(|_| object.to().map(Self::Item)));
                }
            }
            Self::Potion(potion) => {
                hero.add_health(rules::healing(&hero, potion)?)?;
                potion.grants().map_or(Ok(()), |buff| hero.grant(buff))?;
            }
            Self::Ring(ring) => {
                let weakest = hero.effects::<Ring>().min_by_key(|worn| worn.bonus());
                if let Some(weakest) = weakest.filter(|_| hero.free_space(Slot::RING) == 0) {
                    hero.uninstall(weakest, 1)?;
                    put_down.push(Self::Ring(weakest));
                }
                hero.install(ring, 1)?;
            }
            Self::Treasure(_, amount) => hero.update(|inputs| inputs.gold += amount)?,
        }
        Ok((hero, put_down))
    }
}

impl Display for Thing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(item) => write!(f, "{item}"),
            Self::Potion(potion) => write!(f, "Potion of {}", potion.name()),
            Self::Ring(ring) => write!(f, "Ring of {} {:+}", ring.object(), ring.bonus()),
            Self::Treasure(name, amount) => write!(f, "{name} ({amount})"),
        }
    }
}
