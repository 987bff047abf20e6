//! The sheet as a Rust programmer would write it.

use crate::sheets::entities::Table;
use crate::sheets::plain::NUDGE;

const RANKS: &[f64] = &[100.0, 105.0, 115.0, 130.0, 150.0, 175.0];

pub const TABLES: &[Table] = &[("ranks", RANKS)];

#[inline(always)]
pub fn compute(inputs: &[f64; 9], stats: &mut [f64; 30]) {
    let [level, rank, vigor, might, guard, agility, training, wounds, foe_guard] = *inputs;
    let effort = (training / 4.0).floor();
    let max_hp = ((2.0 * vigor + effort) * level / 100.0).floor() + level + 10.0;
    let raw_attack = ((2.0 * might + effort) * level / 100.0).floor() + 5.0;
    let raw_defense = ((2.0 * guard + effort) * level / 100.0).floor() + 5.0;
    let raw_speed = ((2.0 * agility + effort) * level / 100.0).floor() + 5.0;
    let rank_percent = RANKS[rank as usize];
    let attack = (raw_attack * rank_percent / 100.0).floor();
    let defense = (raw_defense * 1.15 + NUDGE).floor();
    let hp = (max_hp - wounds).max(1.0);
    let hp_percent = (hp * 100.0 / max_hp).ceil();
    let desperate = if hp_percent <= 25.0 { 1.0 } else { 0.0 };
    let speed = if desperate > 0.0 { (raw_speed * 0.7 + NUDGE).floor() } else { raw_speed };
    let fury = (attack * 0.35 + NUDGE).floor() * desperate;
    let technique = (2.0 * level / 5.0).floor() + 2.0;
    let damage = ((technique * 80.0 * (attack + fury) / foe_guard).floor() / 50.0).floor() + 2.0;
    let min_damage = (damage * 0.85 + NUDGE).floor().max(1.0);
    let crit_damage = (damage * 1.5).floor();
    let crit_chance = ((speed / 8.0).floor() + rank * 2.0).min(50.0);
    let mean_damage = ((min_damage + damage) / 2.0 + (crit_damage - damage) * crit_chance / 100.0).round();
    let evasion = (speed * 0.12).round().min(40.0);
    let block = (defense * 100.0 / (defense + 150.0)).floor();
    let toughness = (hp * 100.0 / (100.0 - block)).floor();
    let stride = (3.0 + (speed / 60.0).floor()).min(8.0);
    let turn_delay = (1000.0 / (speed + 20.0)).ceil();
    let regen = (max_hp / 16.0).floor().max(1.0);
    let rest_turns = ((max_hp - hp) / regen).ceil();
    let potion_heal = (max_hp * 0.35 + NUDGE).floor().min(max_hp - hp);
    let catch_rate = ((3.0 * max_hp - 2.0 * hp) * 45.0 / (3.0 * max_hp)).floor();
    let upkeep = (level * 1.1 - NUDGE).ceil() + rank * 5.0;
    let rating = ((mean_damage * 12.0 + toughness) * (100.0 + evasion) / 100.0).floor() + stride * 10.0;
    *stats = [
        effort,
        max_hp,
        raw_attack,
        raw_defense,
        raw_speed,
        rank_percent,
        attack,
        defense,
        hp,
        hp_percent,
        desperate,
        speed,
        fury,
        technique,
        damage,
        min_damage,
        crit_damage,
        crit_chance,
        mean_damage,
        evasion,
        block,
        toughness,
        stride,
        turn_delay,
        regen,
        rest_turns,
        potion_heal,
        catch_rate,
        upkeep,
        rating,
    ];
}
