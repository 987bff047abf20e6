//! The game as text.

use crate::cave::{HEIGHT, Square, WIDTH, distance};
use crate::game::Game;
use crate::rules::{Buff, Hero, Item, Ring};
use crate::thing::Thing;
use include_rules::{Effects, Sheet};

pub fn screen(game: &Game) -> String {
    let rows = (0..HEIGHT).map(|y| (0..WIDTH).map(|x| glyph(game, (x, y))).collect());
    let things = game.underfoot().zip(1..).map(|((_, thing), key)| format!("[{key}] {}", tooltip(&game.hero, thing)));
    rows.chain([status(&game.hero), belongings(&game.hero)]).chain(things).collect::<Vec<String>>().join("\n")
}

fn glyph(game: &Game, square: Square) -> &str {
    let is_seen = distance(square, game.position) <= game.hero.sight_squares();
    match game.monster_at(square) {
        _ if square == game.position => "@",
        Some(index) if is_seen => game.monsters[index].1.kind().glyph(),
        _ if game.things.iter().any(|&(at, _)| at == square) => "*",
        _ if square == game.stairs => ">",
        _ if !game.cave.is_open(square) => "#",
        _ if is_seen => ".",
        _ => " ",
    }
}

pub fn status(hero: &Hero) -> String {
    let stats = ["Depth", "Level", "Health", "Max HP", "Attack", "Armor", "Gold"];
    stats.map(|stat| hero.get(stat).map_or(String::new(), |value| format!("{stat} {value}"))).join("  ")
}

fn belongings(hero: &Hero) -> String {
    let times = |name: &str, count| if count > 1 { format!("{name} x{count}") } else { name.to_owned() };
    let items = hero.granted::<Item>().map(|item| times(item.name(), hero.count(item)));
    let rings = hero.effects::<Ring>().map(|ring| Thing::Ring(ring).to_string());
    let buffs = hero.granted::<Buff>().filter_map(|buff| {
        Some(format!("{} ({} turns)", times(buff.name(), hero.stacks(buff)), hero.ticks_left(buff)?))
    });
    items.chain(rings).chain(buffs).collect::<Vec<_>>().join(", ")
}

/// What taking `thing` would change, or why the rules refuse it.
pub fn tooltip(hero: &Hero, thing: &Thing) -> String {
    let after = match thing.taken_by(hero) {
        Ok((after, _)) => after,
        Err(refusal) => return refusal.to_string(),
    };
    let changes = hero.names().filter_map(|stat| {
        let old = hero.get(stat)?;
        let new = after.get(stat)?;
        // Fractions are the rules' bookkeeping.
        let is_whole = [&old, &new].iter().all(|value| value.as_number().is_none() || value.as_integer().is_some());
        (old != new && is_whole).then(|| format!("{stat} {old} → {new}"))
    });
    [thing.to_string()].into_iter().chain(changes).collect::<Vec<_>>().join(", ")
}

pub fn ending(game: &Game) -> String {
    let fate = if game.is_won { "You carry the ember out of the deep." } else { "You die." };
    format!("{fate}\n{}", status(&game.hero))
}
