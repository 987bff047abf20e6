//! The rules of `data/arena` as plain Rust, written from the manual. It shares no code with the product.

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Kind {
    Ignite,
    Bleed,
    Aura,
    Ward,
    Shield,
    Weak,
    Cleanse,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// With a power, and perhaps a time.
    Grant(Kind, f64, Option<u32>),
    /// Perhaps only one of this power.
    Revoke(Kind, Option<f64>),
    PutOnRing(i32),
    TakeOffRing(i32),
    Draw(i32),
    Sheathe,
    Level(i32),
    Hurt(f64),
    Cast(f64),
    Tick(u32),
    Together(Vec<Step>),
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub(crate) kind: Kind,
    pub(crate) power: f64,
    pub(crate) stacks: u32,
    pub(crate) ticks: Option<u32>,
    /// What the timer of a decaying one starts again from.
    period: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    level: i32,
    pub(crate) life: f64,
    pub(crate) mana: f64,
    pub(crate) effects: Vec<Effect>,
    rings: Vec<i32>,
    sword: Option<i32>,
}

impl Model {
    pub(crate) fn new() -> Self {
        Self { level: 1, life: 100.0, mana: 5.0, effects: Vec::new(), rings: Vec::new(), sword: None }
    }

    fn all(&self, kind: Kind) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(move |effect| effect.kind == kind)
    }

    pub(crate) fn stacks(&self, kind: Kind) -> u32 {
        self.all(kind).map(|effect| effect.stacks).sum()
    }

    fn power(&self, kind: Kind) -> f64 {
        self.all(kind).map(|effect| effect.power * f64::from(effect.stacks)).sum()
    }

    pub(crate) fn strength(&self) -> i32 {
        let surge = if self.level >= 5 { 2 } else { 0 };
        10 + self.level + surge + self.rings.iter().sum::<i32>() - self.stacks(Kind::Weak) as i32
    }

    pub(crate) fn max_life(&self) -> f64 {
        100.0 + 4.0 * self.power(Kind::Ward)
    }

    pub(crate) fn regen(&self) -> f64 {
        0.5 - self.power(Kind::Ignite) - self.power(Kind::Bleed)
    }

    pub(crate) fn attack(&self) -> f64 {
        let aura = self.all(Kind::Aura).map(|effect| effect.power).fold(0.0, f64::max);
        let sword = self.sword.filter(|_| self.strength() >= 15).map_or(0, |bonus| 8 + bonus);
        aura + f64::from(self.stacks(Kind::Shield)) + f64::from(sword)
    }

    fn overload(&self) -> i32 {
        (6 * self.rings.len() as i32 - self.strength()).max(0)
    }

    fn bring_into_range(&mut self) {
        self.life = self.life.clamp(0.0, self.max_life());
        self.mana = self.mana.clamp(0.0, f64::from(10 * self.level));
    }

    /// The model after `step`, unless that is refused.
    pub(crate) fn after(&self, step: &Step) -> Option<Self> {
        let mut next = self.clone();
        next.take(step)?;
        next.bring_into_range();
        (matches!(step, Step::Tick(_)) || next.overload() <= self.overload()).then_some(next)
    }

    fn take(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Grant(kind, power, ticks) => self.grant(kind, power, ticks)?,
            Step::Revoke(kind, power) => self.end_first(kind, power),
            Step::PutOnRing(bonus) if self.rings.len() < 2 => self.rings.push(bonus),
            Step::TakeOffRing(bonus) => {
                _ = self.rings.iter().position(|&worn| worn == bonus).map(|ring| self.rings.remove(ring))
            }
            Step::Draw(bonus) if self.sword.is_none() => self.sword = Some(bonus),
            Step::PutOnRing(_) | Step::Draw(_) => return None,
            Step::Sheathe => self.sword = None,
            Step::Level(level) => self.level = level,
            Step::Hurt(amount) => self.life -= amount,
            Step::Cast(cost) if cost > self.mana => return None,
            Step::Cast(cost) => self.mana -= cost,
            Step::Tick(ticks) => (0..ticks).for_each(|_| self.tick()),
            Step::Together(ref steps) => steps.iter().try_for_each(|step| self.take(step))?,
        }
        Some(())
    }

    /// Ends one stack of the effect with least time left.
    fn end_first(&mut self, kind: Kind, power: Option<f64>) {
        let is_meant = |effect: &&mut Effect| effect.kind == kind && power.is_none_or(|power| power == effect.power);
        let first = self
            .effects
            .iter_mut()
            .filter(is_meant)
            .min_by_key(|effect| (effect.ticks.unwrap_or(u32::MAX), effect.power.to_bits()));
        first.into_iter().for_each(|effect| effect.stacks -= 1);
        self.effects.retain(|effect| effect.stacks > 0);
    }

    fn grant(&mut self, kind: Kind, power: f64, chosen: Option<u32>) -> Option<()> {
        let is_harm = |kind| matches!(kind, Kind::Ignite | Kind::Bleed);
        if is_harm(kind) && self.stacks(Kind::Cleanse) > 0 {
            return None;
        }
        self.effects.retain(|effect| kind != Kind::Cleanse || !is_harm(effect.kind));
        if kind == Kind::Bleed && self.stacks(kind) == 2 {
            self.end_first(kind, None);
        }
        let ticks = chosen.or(match kind {
            Kind::Ignite => Some(4),
            Kind::Bleed => Some(5),
            Kind::Aura => None,
            Kind::Ward => Some((f64::from(self.level) + power) as u32),
            Kind::Shield => Some(3),
            Kind::Weak | Kind::Cleanse => Some(2),
        });
        let fresh = Effect { kind, power, stacks: 1, ticks, period: ticks };
        match (kind, self.effects.iter_mut().find(|effect| effect.kind == kind)) {
            (Kind::Ward, Some(old)) => *old = Effect { stacks: (old.stacks + 1).min(3), ..fresh },
            (Kind::Shield, Some(old)) => *old = Effect { ticks: Some(old.ticks? + ticks?), ..fresh },
            (Kind::Weak, Some(old)) => *old = Effect { stacks: (old.stacks + 1).min(4), ticks: old.ticks, ..fresh },
            (Kind::Cleanse, Some(old)) => *old = fresh,
            _ => self.effects.push(fresh),
        }
        Some(())
    }

    fn tick(&mut self) {
        self.life += self.regen();
        self.mana += 0.25;
        self.bring_into_range();
        for effect in &mut self.effects {
            effect.ticks = effect.ticks.map(|ticks| ticks - 1);
            if effect.ticks == Some(0) {
                effect.stacks = if effect.kind == Kind::Weak { effect.stacks - 1 } else { 0 };
                effect.ticks = effect.period;
            }
        }
        self.effects.retain(|effect| effect.stacks > 0);
        self.bring_into_range();
    }
}
