//! Seeded random lists with `rows:`, `unique` and arguments, and what the manual says that they do.
//!
//! Its odds come from going through every way that a roll can go, one pick at a time.

use crate::model::below;
use include_rules::Rng;
use std::collections::BTreeMap;
use std::fmt::Write;

pub(crate) const LISTS: usize = 96;
pub(crate) const OWNERS: i64 = 4;
/// The first table is small enough to go through every way. The second takes many blocks of lines.
const ROWS: [usize; 2] = [6, 150];

#[derive(Clone, Copy)]
pub(crate) struct Arguments {
    pub(crate) depth: i64,
    pub(crate) owner: i64,
}

/// A row, or a written line with the same names as properties.
#[derive(Clone)]
struct Row {
    name: String,
    family: i64,
    /// In halves.
    weight: i64,
    least_depth: i64,
    owner: i64,
}

enum Line {
    Nothing,
    Item(Row),
    /// With how much deeper it is.
    List(usize, i64),
    Rows {
        table: usize,
        is_owned: bool,
        has_condition: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Unique {
    No,
    Lines,
    Families,
}

struct Group {
    is_each: bool,
    /// The text, and each equally likely number.
    rolls: (&'static str, &'static [usize]),
    unique: Unique,
    lines: Vec<Line>,
}

pub(crate) struct Model {
    tables: [Vec<Row>; 2],
    lists: Vec<Group>,
}

/// A line, once rows are spelt out.
struct Entry<'m> {
    line: &'m Line,
    name: String,
    weight: i64,
    class: i64,
}

fn row(rng: &mut Rng, name: String, families: i64) -> Row {
    let weight = if below(rng, 8) == 0 { below(rng, 6) } else { 2 + 2 * below(rng, 4) };
    Row { name, family: below(rng, families), weight, least_depth: below(rng, 5), owner: below(rng, OWNERS - 1) }
}

fn group(rng: &mut Rng, list: usize) -> Group {
    const ROLLS: [(&str, &[usize]); 6] = [
        ("1", &[1]),
        ("2", &[2]),
        ("3", &[3]),
        ("0..3", &[0, 1, 2, 3]),
        ("2d2-1", &[1, 2, 2, 3]),
        ("1d3+1d2-2", &[0, 1, 1, 2, 2, 3]),
    ];
    let is_large = list % 4 == 3;
    let is_each = below(rng, 4) == 0;
    let first = match list % 4 {
        0 => Line::Item(Row { weight: 2, ..row(rng, "first".to_owned(), 3) }),
        _ => Line::Rows { table: is_large.into(), is_owned: below(rng, 2) == 0, has_condition: below(rng, 3) > 0 },
    };
    let others = (0..below(rng, if is_each { 2 } else { 4 })).map(|_| match below(rng, 5) {
        0 => Line::Nothing,
        1 if list >= 16 => Line::List(below(rng, 5) as usize * 3 / 4 * 4 + below(rng, 3) as usize, below(rng, 3)),
        2 => Line::Rows { table: 0, is_owned: true, has_condition: true },
        _ => {
            let name = format!("item{}", below(rng, 3));
            Line::Item(row(rng, name, 3))
        }
    });
    let mut lines: Vec<Line> = others.collect();
    lines.insert(below(rng, lines.len() as i64 + 1) as usize, first);
    let unique = [Unique::No, Unique::Lines, Unique::Lines, Unique::Families, Unique::Families][below(rng, 5) as usize];
    let rolls = if is_large && below(rng, 2) == 0 { ("40", &[40][..]) } else { ROLLS[below(rng, 6) as usize] };
    Group { is_each, rolls, unique, lines }
}

impl Model {
    pub(crate) fn new() -> Self {
        let rng = &mut Rng::new(2027);
        let tables = ROWS.map(|rows| (0..rows).map(|at| row(rng, format!("r{at}"), rows as i64 / 2)).collect());
        Self { tables, lists: (0..LISTS).map(|list| group(rng, list)).collect() }
    }

    /// The name and the text of each file.
    pub(crate) fn files(&self) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        let mut schema = String::new();
        for (table, rows) in self.tables.iter().enumerate() {
            let mut text = String::from("Name,Family,Weight,Least,Of\nSTRING,INTEGER,NUMBER,INTEGER,Owners\n");
            for Row { name, family, weight, least_depth, owner } in rows {
                _ = writeln!(text, "{name},{family},{},{least_depth},o{owner}", *weight as f64 / 2.0);
            }
            files.insert(format!("t{table}.csv"), text);
            _ = writeln!(schema, "COLUMN:Owners|T{table}[]=Own{table}\tFROM:Of");
        }
        files.insert("schema.lst".to_owned(), schema);
        files.insert("owners.csv".to_owned(), (0..OWNERS).fold("Name".to_owned(), |text, at| format!("{text}\no{at}")));
        files.extend(self.lists.iter().enumerate().map(|(list, group)| (format!("u{list}.list"), text(group))));
        files
    }

    fn entries<'m>(&self, group: &'m Group, arguments: Arguments) -> Vec<Entry<'m>> {
        let mut entries = Vec::new();
        for line in &group.lines {
            let mut add = |name: String, weight: i64, family: Option<i64>| {
                let own = -1 - entries.len() as i64;
                let class = family.filter(|_| group.unique == Unique::Families).unwrap_or(own);
                entries.push(Entry { line, name, weight, class });
            };
            match *line {
                Line::Nothing | Line::List(..) => add(String::new(), 2, None),
                Line::Item(ref row) => add(row.name.clone(), row.weight, Some(row.family)),
                Line::Rows { table, is_owned, has_condition } => {
                    for row in self.tables[table].iter().filter(|row| !is_owned || row.owner == arguments.owner) {
                        let weight = if has_condition && row.least_depth > arguments.depth { 0 } else { row.weight };
                        add(format!("t{table}/{}", row.name), weight, Some(row.family));
                    }
                }
            }
        }
        entries
    }

    /// Whether the manual says enough for this model to give the very same drops.
    pub(crate) fn knows_draws(&self, list: usize) -> bool {
        let group = &self.lists[list];
        let knows = |line: &Line| if let Line::List(inner, _) = *line { self.knows_draws(inner) } else { true };
        let is_computed =
            |line: &Line| matches!(*line, Line::Rows { is_owned, has_condition, .. } if is_owned || has_condition);
        // Fixed weights that may repeat are scaled by a power of ten, which the other model covers.
        (group.is_each || group.unique != Unique::No || group.lines.iter().any(is_computed))
            && group.lines.iter().all(knows)
    }

    pub(crate) fn roll(&self, list: usize, arguments: Arguments, rng: &mut Rng, drops: &mut Vec<String>) {
        let group = &self.lists[list];
        let entries = self.entries(group, arguments);
        let rolls = match group.rolls {
            (_, &[only]) => only as i64,
            ("0..3", _) => below(rng, 4),
            ("2d2-1", _) => [1, 2, 2, 3][below(rng, 4) as usize],
            _ => below(rng, 3) + below(rng, 2),
        };
        let mut hand_out = |entry: &Entry<'_>, rng: &mut Rng| match *entry.line {
            Line::Nothing => {}
            Line::List(inner, deeper) => {
                self.roll(inner, Arguments { depth: arguments.depth + deeper, ..arguments }, rng, drops)
            }
            _ => drops.push(entry.name.clone()),
        };
        let per_half = if entries.iter().all(|entry| entry.weight % 2 == 0) { 0.5 } else { 5e6 };
        let tickets = |entry: &Entry<'_>| (entry.weight as f64 * per_half) as i64;
        let mut taken = Vec::new();
        for _ in 0..rolls {
            let is_free =
                |entry: &Entry<'_>, taken: &[i64]| group.unique == Unique::No || !taken.contains(&entry.class);
            if group.is_each {
                for entry in entries.iter().filter(|entry| entry.weight > 0) {
                    if is_free(entry, &taken) && below(rng, 1_000_000_000) < entry.weight * 100_000_000 {
                        taken.push(entry.class);
                        hand_out(entry, rng);
                    }
                }
                continue;
            }
            let free: Vec<_> = entries.iter().filter(|entry| is_free(entry, &taken)).collect();
            let total @ 1.. = free.iter().map(|entry| tickets(entry)).sum() else { continue };
            let mut ticket = below(rng, total);
            let picked = free.into_iter().find(|entry| {
                ticket -= tickets(entry);
                ticket < 0
            });
            taken.extend(picked.map(|entry| entry.class));
            picked.into_iter().for_each(|entry| hand_out(entry, rng));
        }
    }

    /// Adds the mean number of each archetype in `times` rolls. `None` if there are too many ways to go through.
    pub(crate) fn means(
        &self,
        list: usize,
        arguments: Arguments,
        times: f64,
        sums: &mut BTreeMap<String, f64>,
    ) -> Option<()> {
        let group = &self.lists[list];
        let mut entries = self.entries(group, arguments);
        entries.retain(|entry| entry.weight > 0);
        let (_, counts) = group.rolls;
        if entries.len() > 14 || counts[0] > 3 {
            return None;
        }
        let mut ways = Ways { group, entries: &entries, taken: Vec::new(), means: vec![0.0; entries.len()] };
        for &rolls in counts {
            let steps = if group.is_each { rolls * entries.len() } else { rolls };
            ways.go(0..steps, times / counts.len() as f64);
        }
        for (entry, mean) in entries.iter().zip(ways.means) {
            match *entry.line {
                Line::Nothing => {}
                Line::List(inner, deeper) => {
                    self.means(inner, Arguments { depth: arguments.depth + deeper, ..arguments }, mean, sums)?
                }
                _ => *sums.entry(entry.name.clone()).or_default() += mean,
            }
        }
        Some(())
    }
}

struct Ways<'w> {
    group: &'w Group,
    entries: &'w [Entry<'w>],
    taken: Vec<i64>,
    means: Vec<f64>,
}

impl Ways<'_> {
    fn is_free(&self, entry: usize) -> bool {
        self.group.unique == Unique::No || !self.taken.contains(&self.entries[entry].class)
    }

    /// Goes through the `steps` that are left of a way that has these `odds`.
    fn go(&mut self, mut steps: std::ops::Range<usize>, odds: f64) {
        let Some(step) = steps.next() else { return };
        if self.group.is_each {
            let entry = step % self.entries.len();
            let chance = if self.is_free(entry) { self.entries[entry].weight as f64 / 10.0 } else { 0.0 };
            if self.group.unique == Unique::No {
                self.means[entry] += odds * chance;
                return self.go(steps, odds);
            }
            if chance > 0.0 {
                self.take(entry, steps.clone(), odds * chance);
            }
            return self.go(steps, odds * (1.0 - chance));
        }
        let free: Vec<usize> = (0..self.entries.len()).filter(|&entry| self.is_free(entry)).collect();
        let total: i64 = free.iter().map(|&entry| self.entries[entry].weight).sum();
        for entry in free {
            self.take(entry, steps.clone(), odds * self.entries[entry].weight as f64 / total as f64);
        }
    }

    fn take(&mut self, entry: usize, steps: std::ops::Range<usize>, odds: f64) {
        self.means[entry] += odds;
        self.taken.push(self.entries[entry].class);
        self.go(steps, odds);
        self.taken.pop();
    }
}

fn text(group: &Group) -> String {
    let mode = if group.is_each { "each" } else { "one" };
    let unique = ["", " unique", " unique=(Family)"][group.unique as usize];
    let mut text = format!("@params depth:INTEGER owner:Owners\n@{mode} rolls={}{unique}", group.rolls.0);
    let chance =
        |weight: &str| if group.is_each { format!("percent=({weight}*20)") } else { format!("chance=({weight})") };
    for line in &group.lines {
        _ = match *line {
            Line::Nothing => write!(text, "\nnothing {}", chance("1")),
            Line::Item(ref row) => {
                write!(text, "\n{} family={} {}", row.name, row.family, chance(&format!("{}/2", row.weight)))
            }
            Line::List(inner, deeper) => write!(text, "\nlist:u{inner} depth=(depth+{deeper}) {}", chance("1")),
            Line::Rows { table, is_owned, has_condition } => {
                let rows = if is_owned { format!("(owner.Own{table})") } else { format!("T{table}") };
                write!(
                    text,
                    "\nrows:{rows} {}{}",
                    chance("Weight"),
                    if has_condition { " if=(Least<=depth)" } else { "" }
                )
            }
        };
    }
    text
}
