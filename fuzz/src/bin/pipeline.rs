//! Files of every kind together, as far as generated code, which must parse.

#![no_main]

use rules_compiler::Output;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(rules) = rules_fuzz::exercise(&rules_fuzz::files("notes.txt", text)) {
        rules.to_rust(&Output { batches: true, live: true, ..Output::default() }).unwrap();
    }
});
