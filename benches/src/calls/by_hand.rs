//! `data/hero` as a Rust programmer would write it.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Buff {
    Bless,
    Rage,
    Shield,
    Haste,
    Curse,
    Stun,
}

impl Buff {
    /// Its name, what it adds to attack, armor and speed, and its duration.
    fn rules(self) -> (&'static str, [f64; 3], u32) {
        const LONG: u32 = 10_000_000;
        match self {
            Self::Bless => ("Bless", [2.0, 0.0, 0.0], LONG),
            Self::Rage => ("Rage", [5.0, 0.0, 0.0], LONG),
            Self::Shield => ("Shield", [0.0, 4.0, 0.0], LONG),
            Self::Haste => ("Haste", [0.0, 0.0, 10.0], LONG),
            Self::Curse => ("Curse", [-3.0, 0.0, 0.0], LONG),
            Self::Stun => ("Stun", [0.0, 0.0, -30.0], 1),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Active {
    buff: Buff,
    ticks_left: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Hero {
    level: i32,
    strength: i32,
    buffs: Vec<Active>,
    #[serde(skip)]
    stats: [f64; 3],
}

/// A source, its amount and the value so far.
pub type Step = (&'static str, f64, f64);

impl Hero {
    pub fn buffed(level: i32) -> Self {
        let mut hero = Self { level, strength: 10, buffs: Vec::new(), stats: [0.0; 3] };
        [Buff::Bless, Buff::Rage, Buff::Shield, Buff::Haste].into_iter().for_each(|buff| hero.grant(buff));
        hero
    }

    pub fn load(json: &str) -> serde_json::Result<Self> {
        let mut hero: Self = serde_json::from_str(json)?;
        hero.recompute();
        Ok(hero)
    }

    pub fn stats(&self) -> [f64; 3] {
        self.stats
    }

    pub fn ticks_left(&self, buff: Buff) -> Option<u32> {
        self.buffs.iter().find(|active| active.buff == buff).map(|active| active.ticks_left)
    }

    pub fn damage(&self, target: &Self, power: f64) -> f64 {
        (power * self.stats[0] - target.stats[1]).max(1.0)
    }

    pub fn set(&mut self, name: &str, value: i32) -> Option<()> {
        match name {
            "Level" => self.level = value,
            "Strength" => self.strength = value,
            _ => return None,
        }
        self.recompute();
        Some(())
    }

    pub fn grant(&mut self, buff: Buff) {
        self.buffs.retain(|active| active.buff != buff);
        self.buffs.push(Active { buff, ticks_left: buff.rules().2 });
        self.recompute();
    }

    pub fn tick(&mut self, ticks: u32) {
        let before = self.buffs.len();
        self.buffs.retain_mut(|active| {
            active.ticks_left = active.ticks_left.saturating_sub(ticks);
            active.ticks_left > 0
        });
        if self.buffs.len() < before {
            self.recompute();
        }
    }

    pub fn explain_attack(&self) -> Vec<Step> {
        let mut value = f64::from(self.level + self.strength);
        let mut steps = vec![("Default", 0.0, 0.0), ("Level+Strength", value, value)];
        for (name, [attack, ..], _) in self.buffs.iter().map(|active| active.buff.rules()) {
            if attack != 0.0 {
                value += attack;
                steps.push((name, attack, value));
            }
        }
        steps
    }

    pub fn attack_tooltip(&self) -> String {
        let mut text = format!("Attack = {}", self.stats[0]);
        for (position, (source, amount, value)) in self.explain_attack().into_iter().enumerate() {
            let operation = if position < 2 { "SET" } else { "ADD" };
            write!(text, "\n  {source:14}  {operation:8} {amount:>2}  → {value}").expect("a string takes any text");
        }
        text
    }

    fn recompute(&mut self) {
        self.stats = [f64::from(self.level + self.strength), f64::from(self.level * 2), 30.0];
        for active in &self.buffs {
            self.stats.iter_mut().zip(active.buff.rules().1).for_each(|(stat, amount)| *stat += amount);
        }
    }
}
