//! A table.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rules_fuzz::exercise(&[("table.csv", bytes)]);
});
