//! Seeded random lists, and what the manual says that they do, in the plainest code.

use include_rules::Rng;
use include_rules::rand_core::Rng as _;
use std::collections::BTreeMap;
use std::fmt::Write;

/// `depth` and `luck`.
pub(crate) type Arguments = [i64; 2];

/// A formula, and its value.
type Formula = (&'static str, fn(Arguments) -> i64);

const FORMULAS: [Formula; 5] = [
    ("(depth)", |[depth, _]| depth),
    ("(3 - luck)", |[_, luck]| 3 - luck),
    ("(max(depth, luck) - 1)", |[depth, luck]| depth.max(luck) - 1),
    ("(if(luck>1, 2, 0))", |[_, luck]| if luck > 1 { 2 } else { 0 }),
    ("(floor(depth*luck/4))", |[depth, luck]| (depth * luck).div_euclid(4)),
];
const BILLION: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
enum Amount {
    Fixed(i64),
    Formula(Formula),
    Range(i64, i64),
    Dice(u32, i64),
}

enum Target {
    Nothing,
    List(usize),
    Item(i64, Vec<Amount>),
}

struct Line {
    target: Target,
    chance: Amount,
    least_depth: Option<i64>,
}

pub(crate) struct Group {
    is_each: bool,
    rolls: Amount,
    lines: Vec<Line>,
}

pub(crate) fn below(rng: &mut Rng, bound: i64) -> i64 {
    loop {
        let product = u128::from(rng.next_u64()) * bound as u128;
        let bound = bound as u128;
        if product % (1 << 64) < (1 << 64) / bound * bound {
            return (product >> 64) as i64;
        }
    }
}

/// Lists in four ranks of sixteen, each of which only uses lower ranks.
pub(crate) fn lists() -> Vec<Vec<Group>> {
    let rng = &mut Rng::new(2024);
    (0..64).map(|list| (0..=below(rng, 2)).map(|_| group(rng, list / 16 * 16)).collect()).collect()
}

fn amount(rng: &mut Rng) -> Amount {
    match (below(rng, 4), below(rng, 3)) {
        (0, low) => Amount::Range(low, low + below(rng, 3)),
        (1, _) => Amount::Dice(1 + below(rng, 2) as u32, 2 + below(rng, 2)),
        (2, _) => Amount::Formula(FORMULAS[below(rng, 5) as usize]),
        (_, fixed) => Amount::Fixed(fixed),
    }
}

fn group(rng: &mut Rng, usable_lists: i64) -> Group {
    let is_each = below(rng, 4) == 0;
    let has_formulas = below(rng, 2) == 0;
    let most = if is_each { 101 } else { [4, 30, 5000][below(rng, 3) as usize] };
    let longest = if is_each || below(rng, 3) > 0 { 5 } else { 40 };
    let lines = (0..=below(rng, longest)).map(|position| Line {
        target: match below(rng, 6) {
            0 => Target::Nothing,
            1 if usable_lists > 0 => Target::List(below(rng, usable_lists) as usize),
            _ => Target::Item(below(rng, 30), (0..below(rng, 5) - 2).map(|_| amount(rng)).collect()),
        },
        chance: match has_formulas && below(rng, 3) == 0 {
            true => Amount::Formula(FORMULAS[below(rng, 5) as usize]),
            false => Amount::Fixed(below(rng, most).max((position == 0).into())),
        },
        least_depth: (has_formulas && below(rng, 5) == 0).then(|| below(rng, 5)),
    });
    Group { is_each, lines: lines.collect(), rolls: if below(rng, 2) == 0 { Amount::Fixed(1) } else { amount(rng) } }
}

pub(crate) fn text(list: &[Group]) -> String {
    let written = |amount: &Amount| match amount {
        Amount::Fixed(number) => number.to_string(),
        Amount::Formula((text, _)) => text.to_string(),
        Amount::Range(low, high) => format!("{low}..{high}"),
        Amount::Dice(count, sides) => format!("{count}d{sides}"),
    };
    let mut text =
        String::from(["@params depth:INTEGER luck:INTEGER", "@params luck:INTEGER depth:INTEGER"][list.len() % 2]);
    for group in list {
        let (mode, chance) = if group.is_each { ("each", "percent") } else { ("one", "chance") };
        _ = write!(text, "\n@{mode} rolls={}", written(&group.rolls));
        for line in &group.lines {
            _ = match &line.target {
                Target::Nothing => write!(text, "\nnothing"),
                Target::List(list) => write!(text, "\nlist:l{list}"),
                Target::Item(item, amounts) => write!(text, "\nitem{item}").and_then(|()| {
                    amounts.iter().enumerate().try_for_each(|(property, amount)| {
                        let prefix =
                            if matches!(amount, Amount::Range(..) | Amount::Dice(..)) { "random-" } else { "" };
                        write!(text, " {prefix}p{property}={}", written(amount))
                    })
                }),
            };
            _ = write!(text, " {chance}={}", written(&line.chance));
            _ = line.least_depth.map(|least| write!(text, " if=(depth>={least})"));
        }
    }
    text
}

impl Amount {
    fn ends(self, arguments: Arguments) -> [i64; 2] {
        match self {
            Self::Fixed(number) => [number; 2],
            Self::Formula((_, value)) => [value(arguments); 2],
            Self::Range(low, high) => [low, high],
            Self::Dice(count, sides) => [count.into(), sides * i64::from(count)],
        }
    }

    fn roll(self, arguments: Arguments, rng: &mut Rng) -> i64 {
        match (self, self.ends(arguments)) {
            (Self::Dice(count, sides), _) => {
                let faces = below(rng, sides.pow(count));
                (0..count).map(|die| faces / sides.pow(die) % sides + 1).sum()
            }
            (_, [low, high]) if low == high => low,
            (_, [low, high]) => low + below(rng, high - low + 1),
        }
    }
}

impl Group {
    /// The weight of each line, or its percentage.
    fn chances(&self, arguments: Arguments) -> Vec<i64> {
        let holds = |line: &Line| line.least_depth.is_none_or(|least| arguments[0] >= least);
        self.lines.iter().map(|line| if holds(line) { line.chance.ends(arguments)[0].max(0) } else { 0 }).collect()
    }

    fn pick(&self, weights: &[i64], rng: &mut Rng) -> Option<usize> {
        let count = weights.len();
        let total = weights.iter().sum::<i64>();
        let is_fixed = |line: &Line| matches!(line.chance, Amount::Fixed(_)) && line.least_depth.is_none();
        if total <= 2048 || !self.lines.iter().all(is_fixed) {
            let ticket = (total > 0).then(|| below(rng, total))?;
            return (0..count).find(|&line| weights[..=line].iter().sum::<i64>() > ticket);
        }
        let ticket = below(rng, count as i64 * total);
        let mut units: Vec<i64> = weights.iter().map(|weight| weight * count as i64).collect();
        let (mut short, mut long): (Vec<usize>, Vec<usize>) = (0..count).partition(|&line| units[line] < total);
        while let Some(line) = short.pop() {
            let donor = long.pop()?;
            if line as i64 == ticket / total {
                return Some(if ticket % total < units[line] { line } else { donor });
            }
            units[donor] -= total - units[line];
            if units[donor] < total { short.push(donor) } else { long.push(donor) }
        }
        Some((ticket / total) as usize)
    }
}

pub(crate) fn roll(lists: &[Vec<Group>], list: usize, arguments: Arguments, rng: &mut Rng, drops: &mut Vec<String>) {
    let mut hand_out = |line: &Line, rng: &mut Rng| match &line.target {
        Target::Nothing => {}
        Target::List(list) => roll(lists, *list, arguments, rng, drops),
        Target::Item(item, amounts) => {
            let properties =
                amounts.iter().enumerate().map(|(at, amount)| format!(" p{at}={}", amount.roll(arguments, rng)));
            drops.push(format!("item{item}{}", properties.collect::<String>()));
        }
    };
    for group in &lists[list] {
        let chances = group.chances(arguments);
        for _ in 0..group.rolls.roll(arguments, rng) {
            if !group.is_each {
                group.pick(&chances, rng).into_iter().for_each(|line| hand_out(&group.lines[line], rng));
                continue;
            }
            for (line, &percent) in group.lines.iter().zip(&chances) {
                if percent >= 100 || percent > 0 && below(rng, BILLION) < percent * BILLION / 100 {
                    hand_out(line, rng);
                }
            }
        }
    }
}

/// Adds the mean number of each item in `times` rolls of a list.
pub(crate) fn means(
    lists: &[Vec<Group>],
    list: usize,
    arguments: Arguments,
    times: f64,
    sums: &mut BTreeMap<String, f64>,
) {
    for group in &lists[list] {
        let chances = group.chances(arguments);
        let [low, high] = group.rolls.ends(arguments);
        let total = if group.is_each { 100 } else { chances.iter().sum() };
        for (line, &chance) in group.lines.iter().zip(&chances).filter(|&(_, &chance)| chance > 0 && high > 0) {
            let times = times * (low + high) as f64 / 2.0 * chance as f64 / total as f64;
            match line.target {
                Target::Nothing => {}
                Target::List(list) => means(lists, list, arguments, times, sums),
                Target::Item(item, _) => *sums.entry(format!("item{item}")).or_default() += times,
            }
        }
    }
}
