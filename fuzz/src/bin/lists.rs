//! A random list, beside another and a table that it can name.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rules_fuzz::exercise(&[
        ("chest.list", bytes),
        ("gems.list", b"@params depth:INTEGER\nruby chance=(depth)\nopal"),
        ("weapons.csv", b"Name,Damage\nAxe,1d8\nDagger,1d4"),
    ]);
});
