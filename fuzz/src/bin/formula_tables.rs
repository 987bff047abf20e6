//! The rows of a formula table.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rules_fuzz::exercise(&[("hero.csv", &[b"Stat,Formula,Type,Default,Min,Max,Description\n", bytes].concat())]);
});
