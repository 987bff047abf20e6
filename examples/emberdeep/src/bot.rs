//! A player who clears each floor, rests between fights, and takes whatever makes the hero better.

use crate::cave::distance;
use crate::game::{Action, Game};
use crate::rules::Hero;
use crate::thing::Thing;

fn worth(hero: &Hero) -> i32 {
    4 * hero.attack() + hero.armor() + hero.health() + hero.max_hp() + hero.sight() + hero.gold()
}

pub fn choose(game: &Game) -> Action {
    let is_wanted =
        |thing: &Thing| thing.taken_by(&game.hero).is_ok_and(|(after, _)| worth(&after) > worth(&game.hero));
    let is_threatened = game.monsters.iter().any(|&(at, _)| distance(at, game.position) == 1);
    if let Some((index, _)) = game.underfoot().find(|(_, thing)| !is_threatened && is_wanted(thing)) {
        return Action::Take(index);
    }
    if !is_threatened && game.hero.max_hp() - game.hero.health() > 10 && game.hero.regen() > 0.0 {
        return Action::Wait;
    }
    let wanted = game.things.iter().filter(|(_, thing)| !is_threatened && is_wanted(thing)).map(|&(at, _)| at);
    let mut goals: Vec<_> = wanted.chain(game.monsters.iter().map(|&(at, _)| at)).collect();
    if goals.is_empty() {
        goals.push(game.stairs);
    }
    game.cave.direction_to(game.position, |square| goals.contains(&square)).map_or(Action::Descend, Action::Move)
}
