//! The lines that describe tables, over tables that use each of their formats.

#![no_main]

const MONSTERS: &[u8] = include_bytes!("../../../docs/data/bestiary/monsters.csv");
const ITEMS: &[u8] = include_bytes!("../../../docs/data/bestiary/items.csv");
const DROPS: &[u8] = include_bytes!("../../../docs/data/bestiary/drops.csv");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut files = rules_fuzz::files("schema.lst", text);
    files.extend([("monsters.csv", MONSTERS), ("items.csv", ITEMS), ("drops.csv", DROPS)]);
    rules_fuzz::exercise(&files);
});
