//! A campaign, and after it the files that it can list.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    rules_fuzz::exercise(&rules_fuzz::files("game.pcc", text));
});
