//! Generates the code of the rules that are not folders in `data/`: random ones, and those of the cases.

// As a build dependency that is never published, it would make `cargo package --workspace` fail.
#[allow(dead_code, unreachable_pub, unused_imports, reason = "the tests use the rest")]
#[path = "support/src/lib.rs"]
mod support;

use std::env;
use std::path::Path;
use support::*;

fn main() {
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=data");
    println!("cargo::rerun-if-env-changed=RULES_SHARED_DATA");
    println!("cargo::rustc-check-cfg=cfg(shared_data)");
    if let Some(folder) = shared_data() {
        println!("cargo::rerun-if-changed={}", folder.display());
        println!("cargo::rustc-cfg=shared_data");
    }

    let mut bundle = Bundle::with_batches();
    random::compiled().for_each(|set| bundle.add(&set.name, &set.rules));
    bundle.write("random.rs");

    let mut bundle = Bundle::with_batches();
    objects::compiled().for_each(|set| bundle.add(&set.name, &set.rules));
    bundle.write("objects.rs");

    // Rules that are refused have no code. The tests judge whether they should have been.
    let mut bundle = Bundle::default();
    for (name, rules) in cases::rule_sets(&Path::new(&env::var_os("OUT_DIR").unwrap()).join("cases")) {
        rules.iter().for_each(|rules| bundle.add(&name, rules));
    }
    bundle.write("cases.rs");
}
