//! A file of tokens.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rules_fuzz::exercise(&[("rules.lst", bytes)]);
});
