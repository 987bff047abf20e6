//! The state of a run, and its turns.

use crate::cave::{Cave, Square, distance, moved};
use crate::rules::{self, Hero, Monster, MonsterInputs, SpawnList};
use crate::thing::Thing;
use include_rules::{Error, Rng};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Walks in a direction, or attacks what stands there.
    Move(Square),
    /// Takes the thing at this position in [`Game::things`].
    Take(usize),
    Descend,
    Wait,
}

pub struct Game {
    pub hero: Hero,
    pub position: Square,
    pub cave: Cave,
    pub stairs: Square,
    pub monsters: Vec<(Square, Monster)>,
    pub things: Vec<(Square, Thing)>,
    /// What has happened since it was last drained.
    pub news: Vec<String>,
    pub is_won: bool,
    seed: u64,
    rng: Rng,
}

impl Game {
    /// Puts the hero on the floor of its depth, which the seed decides.
    pub fn new(seed: u64, hero: Hero) -> Result<Self, Error> {
        let depth = hero.depth();
        let mut rng = Rng::new(seed.rotate_left(8) ^ depth as u64);
        let cave = Cave::dig(&mut rng);
        let squares = cave.shuffled(&mut rng);
        let mut monsters = Vec::new();
        for &square in squares[2..].iter().take(hero.crowd() as usize) {
            if let Some(kind) = SpawnList::generate(&mut rng, depth)?.and_then(|spawn| spawn.to()) {
                monsters.push((square, Monster::new(MonsterInputs { kind, depth })?));
            }
        }
        let position = squares[0];
        let stairs = squares[1];
        let news = vec![format!("Floor {depth}.")];
        Ok(Self { hero, position, cave, stairs, monsters, things: Vec::new(), news, is_won: false, seed, rng })
    }

    /// The run as JSON. Loading it starts the present floor again.
    pub fn save(&self) -> Result<String, Box<dyn std::error::Error>> {
        Ok(serde_json::to_string(&(self.seed, &self.hero))?)
    }

    pub fn load(json: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let (seed, hero) = serde_json::from_str(json)?;
        Ok(Self::new(seed, hero)?)
    }

    pub fn is_over(&self) -> bool {
        self.is_won || !self.hero.alive()
    }

    pub fn monster_at(&self, square: Square) -> Option<usize> {
        self.monsters.iter().position(|&(at, _)| at == square)
    }

    /// What lies where the hero stands, with its position in [`Self::things`].
    pub fn underfoot(&self) -> impl Iterator<Item = (usize, &Thing)> {
        let here = self.things.iter().enumerate().filter(|(_, (at, _))| *at == self.position);
        here.map(|(index, (_, thing))| (index, thing))
    }

    /// Moves everyone to reloaded rules.
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.hero.refresh()?;
        self.monsters.iter_mut().try_for_each(|(_, monster)| monster.refresh())
    }

    /// Plays one turn. If the rules refuse the action, or have no place for someone, no time passes.
    pub fn play(&mut self, action: Action) -> Result<(), Error> {
        self.refresh()?;
        match action {
            Action::Move(direction) => self.walk(moved(self.position, direction))?,
            Action::Take(index) => self.take(index)?,
            Action::Descend if self.position == self.stairs => return self.descend(),
            Action::Descend | Action::Wait => {}
        }
        self.news.extend(self.hero.tick(1)?.map(|(buff, _)| format!("{buff} wears off.")));
        (0..self.monsters.len()).try_for_each(|index| self.monster_turn(index))
    }

    fn walk(&mut self, to: Square) -> Result<(), Error> {
        match self.monster_at(to) {
            Some(index) => return self.attack(index),
            None if self.cave.is_open(to) => self.position = to,
            None => {}
        }
        Ok(())
    }

    fn attack(&mut self, index: usize) -> Result<(), Error> {
        let monster = &mut self.monsters[index].1;
        let kind = monster.kind();
        let damage = rules::hero_blow(&self.hero, monster)?;
        monster.add_health(-damage)?;
        if monster.alive() {
            self.news.push(format!("You hit the {} for {damage}.", kind.name()));
            return Ok(());
        }
        let (square, monster) = self.monsters.remove(index);
        self.news.push(format!("You slay the {}.", kind.name()));
        let most = self.hero.max_hp();
        self.hero.update(|inputs| inputs.xp += monster.xp())?;
        // A new level comes with the health that it adds.
        self.hero.add_health((self.hero.max_hp() - most).into())?;
        let arguments = [("depth", self.hero.depth().into()), ("luck", self.hero.luck().into())];
        kind.loot().roll(&mut self.rng, &arguments, |loot| self.things.push((square, loot.into())))
    }

    fn take(&mut self, index: usize) -> Result<(), Error> {
        let put_down;
        (self.hero, put_down) = self.things[index].1.taken_by(&self.hero)?;
        self.news.push(format!("You take the {}.", self.things.remove(index).1));
        for thing in put_down {
            self.news.push(format!("You put down the {thing}."));
            self.things.push((self.position, thing));
        }
        Ok(())
    }

    fn descend(&mut self) -> Result<(), Error> {
        self.is_won = self.hero.on_last_floor();
        if !self.is_won {
            self.hero.update(|inputs| inputs.depth += 1)?;
            let above = std::mem::replace(self, Self::new(self.seed, self.hero.clone())?);
            self.news.splice(..0, above.news);
        }
        Ok(())
    }

    fn monster_turn(&mut self, index: usize) -> Result<(), Error> {
        let (square, ref monster) = self.monsters[index];
        let kind = monster.kind();
        let gap = distance(square, self.position);
        if gap == 1 {
            let damage = rules::monster_blow(monster, &self.hero)?;
            self.hero.add_health(-damage)?;
            self.news.push(format!("The {} hits you for {damage}.", kind.name()));
            kind.inflicts().map_or(Ok(()), |buff| self.hero.grant(buff))?;
        } else if rules::notices(gap)? {
            let next = self.cave.direction_to(square, |goal| goal == self.position).map(|step| moved(square, step));
            self.monsters[index].0 = next.filter(|&next| self.monster_at(next).is_none()).unwrap_or(square);
        }
        Ok(())
    }
}
