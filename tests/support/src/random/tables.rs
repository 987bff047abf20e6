//! Random tables: one of each shape of key, all with the same columns of every format.

use super::values::{DICE, WORDS, pick};
use crate::Files;
use fastrand::Rng;

pub(super) const ITEMS: &[&str] = &["Axe", "Bow", "Épée", "Sword+1", "a long name of an item"];
/// The tables with one numeric key.
pub(super) const TABLE_NAMES: &[&str] = &["Dense", "Sparse", "Curve"];
/// The numeric columns.
pub(super) const COLUMN_NAMES: &[&str] = &["Whole", "Real", "Gappy"];

const COLUMNS: &str = "Whole,Real,Gappy,Flag,Word,Roll,Spot,Link,Next";
const FORMATS: &str = "INTEGER,NUMBER,NUMBER,BOOLEAN,STRING,DICE,ORDEREDPAIR,Items,STRING";

pub(super) fn files(rng: &mut Rng) -> Files {
    let first = rng.i32(-3..3);
    let rows = pick(rng, &[1, 4, 14, 14, 40, 300]);
    let dense = texts(first..first + rows);
    let far = [i32::MIN, -1000, 100, 5000, 1 << 24, i32::MAX].into_iter().filter(|_| rng.bool());
    let mut sparse = texts(far.chain([-1, 2, 3, 5, 8, 10]));
    rng.shuffle(&mut sparse);
    let curve = texts([-2.5, 0.1, 0.3, 1.0, 3.0, 4.5, 1e9].into_iter().filter(|_| rng.bool()).chain([0.0, 2.0, 10.0]));
    let levels = texts(0..rng.i32(1..13));
    let gaps = pick(rng, &[0, 0, 3]);
    let mut pairs = |firsts: Vec<String>| {
        let all = firsts.iter().flat_map(|first| levels.iter().map(move |level| format!("{first},{level}")));
        all.enumerate().filter(|(row, _)| *row == 0 || rng.usize(..10) >= gaps).map(|(_, key)| key).collect()
    };
    let tables = [
        ("Grid", "*Key,*Level", "INTEGER,INTEGER", pairs(texts(-1..6))),
        ("Ranks", "*Key,*Level", "STRING,NUMBER", pairs(texts(ITEMS))),
        ("Upgrades", "*Key,*Level", "Items,INTEGER", pairs(texts(ITEMS))),
        ("Dense", "Key", "INTEGER", dense),
        ("Sparse", "Key", "INTEGER", sparse),
        ("Curve", "Key", "NUMBER", curve),
        ("Items", "Key", "STRING", texts(ITEMS)),
        ("Rolls", "Key", "DICE", texts(&DICE[1..])),
        ("Switches", "Key", "BOOLEAN", texts([true, false])),
    ];
    let mut files = Files::default();
    for (name, key, key_formats, keys) in tables {
        let text = format!("{key},{COLUMNS}\n{key_formats},{FORMATS}\n{}", self::rows(rng, &keys));
        let is_block = !key.contains('*') && rng.bool();
        files.add(
            format!("{name}.csv"),
            if is_block { format!("STARTTABLE:{name}\n{text}ENDTABLE:{name}\n") } else { text },
        );
    }
    files
}

fn texts(keys: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    keys.into_iter().map(|key| key.to_string()).collect()
}

fn rows(rng: &mut Rng, keys: &[String]) -> String {
    // Each of these spans is stored in another width.
    let spans = [(7, 7), (0, 9), (0, 255), (-128, 127), (0, 65_535), (-40_000, 9), (i32::MIN, i32::MAX)];
    let (low, high) = pick(rng, &spans);
    let [real_over, gappy_over] = [(); 2].map(|()| pick(rng, &[1.0, 4.0, 100.0, 1e-9]));
    let has_blanks = rng.usize(..3) == 0;
    // Without gaps, a computed column is one read.
    let has_gaps = has_blanks || rng.bool();
    let row = |key: &String| {
        let cells = [
            pick(&mut rng.fork(), &[low, high, rng.i32(low..=high)]).to_string(),
            (f64::from(rng.i32(-50..300)) / real_over).to_string(),
            if has_gaps && rng.usize(..4) == 0 {
                "-".to_owned()
            } else {
                (f64::from(rng.i32(0..20)) / gappy_over).to_string()
            },
            rng.bool().to_string(),
            pick(rng, WORDS).to_owned(),
            pick(rng, DICE).to_owned(),
            format!("\"{},{}\"", rng.i32(-5..5), f64::from(rng.i32(0..50)) / 10.0),
            pick(rng, ITEMS).to_owned(),
        ];
        let cells = cells.map(|cell| if has_blanks && rng.usize(..8) == 0 { String::new() } else { cell });
        format!("{key},{},{}\n", cells.join(","), pick(rng, COLUMN_NAMES))
    };
    keys.iter().map(row).collect()
}
