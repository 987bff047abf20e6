//! A computed column that reads whole columns goes through indices. It must give what plain loops do.

use include_rules::{Rng, Value, rand_core::Rng as _};
use rules_compiler::{Rules, Sources};

const ROWS: usize = 300;

#[derive(Clone, Copy)]
struct Row {
    kind: u64,
    level: u64,
    price: Option<u64>,
}

type Model = fn(&[Row], Row) -> u64;

fn prices(rows: &[Row], passes: impl Fn(&Row) -> bool) -> impl Iterator<Item = u64> {
    rows.iter().filter(move |row| passes(row)).filter_map(|row| row.price)
}

const COLUMNS: [(&str, Model); 7] = [
    (r#"countif(T.Level, ">" & Level)"#, |rows, own| rows.iter().filter(|row| row.level > own.level).count() as u64),
    (r#"sumif(T.Level, "<=" & Level, T.Price)"#, |rows, own| prices(rows, |row| row.level <= own.level).sum()),
    (r#"minifs(T.Price, T.Level, ">=" & Level)"#, |rows, own| {
        prices(rows, |row| row.level >= own.level).min().unwrap_or(0)
    }),
    (r#"maxifs(T.Price, T.Level, "<" & Level)"#, |rows, own| {
        prices(rows, |row| row.level < own.level).max().unwrap_or(0)
    }),
    ("sumif(T.Kind, upper(Kind), T.Price)", |rows, own| prices(rows, |row| row.kind == own.kind).sum()),
    (r#"sumifs(T.Price, T.Level, "<>" & Level, T.Kind, Kind)"#, |rows, own| {
        prices(rows, |row| row.kind == own.kind && row.level != own.level).sum()
    }),
    ("match(Level, T.Level, 0)", |rows, own| rows.iter().position(|row| row.level == own.level).unwrap() as u64 + 1),
];

#[test]
fn indices_give_the_results_of_plain_loops() {
    let mut rng = Rng::new(15);
    let mut below = |end: u64| rng.next_u64() % end;
    let rows: Vec<Row> =
        (0..ROWS).map(|_| Row { kind: below(20), level: below(60), price: below(100).checked_sub(10) }).collect();
    let line = |(id, row): (usize, &Row)| {
        format!("{id},k{},{},{}\n", row.kind, row.level, row.price.map(|price| price.to_string()).unwrap_or_default())
    };
    let table: String = rows.iter().enumerate().map(line).collect();
    let schema =
        COLUMNS.iter().enumerate().map(|(number, (formula, _))| format!("COLUMN:T|C{number}\tVALUE:{formula}\n"));
    let mut sources = Sources::default();
    sources.add("t.csv", format!("Id,Kind,Level,Price\n{table}").as_bytes());
    sources.add("schema.lst", schema.collect::<String>().as_bytes());
    let rules = Rules::compile(sources).unwrap();
    let found: Vec<_> = rules.table("T").unwrap().rows().map(|cells| cells[4..].to_vec()).collect();
    let expected =
        rows.iter().map(|&own| COLUMNS.map(|(_, model)| Some(Value::Number(model(&rows, own) as f64))).to_vec());
    assert_eq!(found, expected.collect::<Vec<_>>());
}
