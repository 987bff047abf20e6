//! The large table, as data and as Rust source.

use fastrand::Rng;

use crate::words::phrase;

/// Each column's name and Rust type.
pub const COLUMNS: [(&str, &str); 8] = [
    ("id", "i32"),
    ("level", "i32"),
    ("price", "i32"),
    ("stock", "i32"),
    ("weight", "f64"),
    ("rarity", "f64"),
    ("title", "&'static str"),
    ("flavor", "&'static str"),
];

/// A row's cells, spelled so that each is both a CSV field and a Rust literal.
pub type Item = [String; COLUMNS.len()];

pub fn draw(rows: i32) -> Vec<Item> {
    let mut rng = Rng::with_seed(3);
    let item = |id: i32| {
        [
            id.to_string(),
            rng.i32(1..=100).to_string(),
            rng.i32(1..1_000_000).to_string(),
            rng.i32(0..1_000).to_string(),
            format!("{:.2}", rng.f64() * 100.0),
            format!("{:.4}", rng.f64()),
            format!("{:?}", phrase(&mut rng, 2)),
            format!("{:?}", phrase(&mut rng, 4)),
        ]
    };
    (1..=rows).map(item).collect()
}

pub fn csv(items: &[Item]) -> String {
    let mut lines = vec![COLUMNS.map(|(name, _)| name).join(",")];
    lines.extend(items.iter().map(|item| item.join(",")));
    lines.join("\n")
}

/// With one more column, `tiers`, of up to four numbers.
pub fn csv_with_list(items: &[Item]) -> String {
    let mut rng = Rng::with_seed(4);
    let mut tiers = || (0..rng.usize(..=4)).map(|_| rng.i32(1..1_000).to_string()).collect::<Vec<_>>().join("|");
    let line = |(row, line): (usize, &str)| format!("{line},{}\n", if row == 0 { "tiers".to_owned() } else { tiers() });
    csv(items).lines().enumerate().map(line).collect()
}

/// A module with the rows in a static array, `ITEMS`.
pub fn literals(items: &[Item]) -> String {
    let fields = COLUMNS.map(|(name, ty)| format!("pub {name}: {ty}")).join(", ");
    let rows: String = items.iter().map(literal).collect();
    let count = items.len();
    format!("pub struct Item {{ {fields} }}\npub static ITEMS: [Item; {count}] = [\n{rows}];")
}

fn literal(item: &Item) -> String {
    let cells = COLUMNS.iter().zip(item);
    let fields: Vec<String> = cells.map(|((name, _), cell)| format!("{name}: {cell}")).collect();
    format!("Item {{ {} }},\n", fields.join(", "))
}

/// A `main.rs` that prints a checksum of every cell in `rows`. `call` follows each column's name.
pub fn checksum_program(rows: &str, call: &str) -> String {
    let cells = COLUMNS.map(|(name, _)| format!("row.{name}{call}")).join(", ");
    format!(
        r#"mod table;

fn main() {{
    let mut checksum = 0_u32;
    for row in {rows} {{
        for byte in format!("{{:?}}", ({cells})).bytes() {{
            checksum = checksum.wrapping_mul(31).wrapping_add(byte.into());
        }}
    }}
    println!("{{checksum}}");
}}
"#
    )
}
