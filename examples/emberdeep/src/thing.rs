//! What can lie on the ground.

use crate::rules::{self, Hero, Item, Loot, Potions, Slot};
use include_rules::{Error, Modifier, Operation, Piece};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// Each ring has its own bonus, so it is a [`Piece`] and not a row of `item.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    stat: String,
    bonus: i32,
}

impl Piece for Ring {
    type Slot = Slot;

    fn name(&self) -> &str {
        "Ring"
    }

    fn is_valid_slot(&self, slot: Slot) -> bool {
        slot == Slot::RING
    }

    fn default_slot(&self) -> Slot {
        Slot::RING
    }

    fn modifiers(&self) -> Vec<Modifier> {
        vec![Modifier::new(self.stat.as_str(), Operation::Add, self.bonus.into())]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Item(Item),
    Potion(Potions),
    Ring(Ring),
    Treasure(&'static str, i32),
}

impl From<Loot> for Thing {
    fn from(loot: Loot) -> Self {
        let ring = || Some(Self::Ring(Ring { stat: loot.stat()?.to_owned(), bonus: loot.bonus()? }));
        let known = loot.to().map(Self::Item).or(loot.to().map(Self::Potion)).or_else(ring);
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
                hero.set_wounds(rules::wounds_after_potion(&hero, potion)?)?;
                potion.grants().map_or(Ok(()), |buff| hero.grant(buff))?;
            }
            Self::Ring(ref ring) => {
                let oldest = hero.pieces().next();
                if let Some(oldest) = oldest.filter(|_| hero.free_space(Slot::RING) == 0) {
                    put_down.push(Self::Ring(hero.uninstall_piece(oldest.id, 1)?.0));
                }
                hero.install_piece(ring, 1)?;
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
            Self::Ring(Ring { stat, bonus }) => write!(f, "Ring of {stat} {bonus:+}"),
            Self::Treasure(name, amount) => write!(f, "{name} ({amount})"),
        }
    }
}
