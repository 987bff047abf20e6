//! A made-up game in which every kind of rule grows with one factor.

use std::fmt::Write;

use fastrand::Rng;

use crate::words::phrase;

const ROWS: usize = 1_000;
const FORMULAS: usize = 100;
const OBJECTS: usize = 250;
const LISTS: usize = 25;
const INPUTS: usize = 8;
const LINES: usize = 8;

/// The file with the cell that [`edit`] changes.
pub const EDITED: &str = "data/goods0.csv";

/// Each part has a table of 1,000 rows, a sheet of 100 formulas that reads it, a scope of 250 objects
/// that modify the sheet, and 25 lists that drop the table's rows.
pub fn files(parts: usize) -> Vec<(String, String)> {
    let rng = &mut Rng::with_seed(7);
    let mut files = Vec::new();
    for part in 0..parts {
        files.push((format!("data/goods{part}.csv"), table(rng)));
        files.push((format!("data/unit{part}.csv"), sheet(part, rng)));
        files.push((format!("data/perk{part}.lst"), objects(part, rng)));
        files.extend((0..LISTS).map(|index| (format!("data/drops{part}/d{index}.list"), list(part, index, rng))));
    }
    files
}

/// `table` with another price in its first row.
pub fn edit(table: &str, price: u32) -> String {
    let (before, after) = table.split_once("\ng0,").expect("a first row");
    format!("{before}\ng0,{price},{}", after.split_once(',').expect("a price").1)
}

/// A `main.rs` that uses every table, sheet, scope and list of a module `rules`. `note` is printed too.
pub fn program(parts: usize, note: u32) -> String {
    let mut functions = String::new();
    let mut calls = String::new();
    for part in 0..parts {
        _ = write!(
            functions,
            "fn part{part}(level: i32, rng: &mut include_rules::Rng) -> f64 {{
    let mut sum = 0.0;
    let mut unit = rules::Unit{part}::new(Default::default()).unwrap();
    unit.set_in0(level).unwrap();
    rules::Perk{part}::iter().step_by(50).for_each(|perk| unit.grant(perk).unwrap());
    sum += std::hint::black_box(&unit).s{last}();
    for row in rules::Goods{part}::iter() {{
        sum += f64::from(row.price() + row.level()) + row.weight() + row.title().bytes().map(f64::from).sum::<f64>();
    }}
",
            last = FORMULAS - 1
        );
        for list in 0..LISTS {
            _ = writeln!(functions, "    sum += drop_of(rules::Drops{part}D{list}List::generate(rng));");
        }
        functions += "    sum\n}\n\n";
        _ = write!(calls, "part{part}, ");
    }
    format!(
        "mod rules;

fn drop_of(loot: Option<rules::Loot>) -> f64 {{
    loot.map_or(0.0, |loot| loot.archetype().name().len() as f64)
}}

{functions}fn total(level: i32, rng: &mut include_rules::Rng) -> f64 {{
    [{calls}].iter().map(|part| part(level, rng)).sum()
}}

fn note() -> u32 {{
    {note}
}}

fn main() {{
    let level = std::env::args().count() as i32;
    println!(\"{{}} {{}}\", total(level, &mut include_rules::Rng::new(1)), note());
}}
"
    )
}

fn table(rng: &mut Rng) -> String {
    let rows = (0..ROWS).map(|row| {
        let price = rng.u32(1..10_000);
        let level = rng.u32(1..=100);
        let weight = rng.f64() * 50.0;
        format!("g{row},{price},{level},{weight:.2},{}\n", phrase(rng, 3))
    });
    format!("Name,Price,Level,Weight,Title\n{}", rows.collect::<String>())
}

fn sheet(part: usize, rng: &mut Rng) -> String {
    let mut text = format!("Stat,Formula,Type,Default\nHeld,,Goods{part},g0\n");
    text.extend((0..INPUTS).map(|input| format!("In{input},,INTEGER,{}\n", input + 1)));
    for stat in 0..FORMULAS {
        let [a, b] = [(); 2].map(|()| match rng.usize(..INPUTS + stat) {
            input @ ..INPUTS => format!("In{input}"),
            earlier => format!("S{}", earlier - INPUTS),
        });
        let number = rng.u32(2..30);
        let formula = match stat % 5 {
            0 => format!("{a}*0.6+{b}*0.4+{number}"),
            1 => format!("floor(({a}+{b})/{number})"),
            2 => format!("if({a}>{number}, {b}, {a}+1)"),
            3 => format!("max({a}, {b})+Held.Weight"),
            _ => format!("min({a}*1.5, {b}+{number})"),
        };
        _ = writeln!(text, "S{stat},\"{formula}\"");
    }
    text
}

fn objects(part: usize, rng: &mut Rng) -> String {
    let mut text = format!("SHEET:Unit{part}\nDYNAMICSCOPE:PERK{part}\n");
    for object in 0..OBJECTS {
        _ = write!(text, "PERK{part}:p{object}");
        for operation in ["ADD", "PERCENT"] {
            _ = write!(text, "\tMODIFY:S{}|{operation}|{}", rng.usize(..FORMULAS), rng.u32(1..20));
        }
        if object % 10 == 0 {
            _ = write!(text, "\tMODIFY:S{}|ADD|In{}*2", rng.usize(..FORMULAS), rng.usize(..INPUTS));
        }
        text.push('\n');
    }
    text
}

fn list(part: usize, index: usize, rng: &mut Rng) -> String {
    let line = |_| format!("goods{part}/g{} chance={} random-amount=1..6\n", rng.usize(..ROWS), rng.u32(1..20));
    let mut text: String = (0..LINES).map(line).collect();
    if !index.is_multiple_of(5) {
        _ = writeln!(text, "list:drops{part}/d{} chance=2", index - 1);
    }
    text
}
