//! Real game crates outside the checkout, built by cargo.

use rules_compiler::Output;
use rules_test_support::{Files, Host, Route, checkout};
use std::fs;

const PRICES: &str = "-- data/prices.csv --\nName,Price\nAxe,7\n";
const PRINT_PRICE: &str = r#"fn main() { print!("{}", rules::Prices::AXE.price()); }"#;

/// The files of folders in `tests/data`, as a host's `data`.
fn data(folders: &[&str]) -> Files {
    let files = folders.iter().flat_map(|folder| rules_test_support::files_in(&format!("data/{folder}")).0);
    Files(files.map(|(name, text)| (format!("data/{name}"), text)).collect())
}

/// The first lines of the errors, without cargo's own last one.
fn errors(stderr: &str) -> Vec<&str> {
    let is_error = |line: &&str| line.starts_with("error") && !line.contains("could not compile");
    stderr.lines().map(str::trim_start).filter(is_error).collect()
}

#[track_caller]
fn assert_fresh(host: &Host) {
    let run = host.cargo("build --verbose");
    assert!(run.succeeded && !run.stderr.contains("Compiling") && !run.stderr.contains("Running"), "{}", run.stderr);
}

#[test]
fn without_a_build_script_no_file_is_missed_and_the_cure_is_shown() {
    let host = Host::new("edited", &format!("{PRICES}-- src/main.rs --\n{}\n{PRINT_PRICE}", Route::Macro.module()));
    host.write("older.lst", "NONSENSE:1");
    assert_eq!(host.succeed("run"), "7");
    host.write("data/prices.csv", "Name,Price\nAxe,8\n");
    assert_eq!(host.succeed("run"), "8");
    fs::create_dir(host.folder().join("data/more")).unwrap();
    fs::rename(host.folder().join("older.lst"), host.folder().join("data/more/older.lst")).unwrap();
    assert!(host.fail("build").contains("NONSENSE"));

    fs::remove_file(host.folder().join("data/more/older.lst")).unwrap();
    let said = host.cargo("build").stderr;
    host.write("build.rs", said.lines().find(|line| line.contains("fn main()")).expect(&said));
    assert!(!host.cargo("build").stderr.contains("warning"));
    assert_fresh(&host);
}

#[test]
fn a_single_file_needs_no_build_script() {
    let rules = r#"mod rules { include_rules::include_rules!("data/prices.csv"); }"#;
    let host = Host::new("one-file", &format!("{PRICES}-- src/main.rs --\n{rules}\n{PRINT_PRICE}"));
    assert_eq!(host.succeed("run"), "7");
    assert_fresh(&host);
}

#[test]
fn adding_editing_and_removing_a_file_rebuilds_and_idling_does_not() {
    let files = r#"
-- data/hero.lst --
GLOBAL:Speed   DEFAULT:30
-- src/main.rs --
{rules}
fn main() { print!("{}", rules::Character::new(Default::default()).unwrap().speed()); }"#;
    for host in Route::ALL.map(|route| route.host("watched", files)) {
        assert_eq!(host.succeed("run"), "30");
        assert_fresh(&host);
        for (bonus, speed) in [(5, "35"), (6, "36")] {
            host.write("data/items/boots.lst", &format!("MODIFY:Speed|ADD|{bonus}"));
            assert_eq!(host.succeed("run"), speed);
        }
        fs::remove_file(host.folder().join("data/items/boots.lst")).unwrap();
        assert_eq!(host.succeed("run"), "30");
        assert_fresh(&host);
    }
}

#[test]
fn paths_start_at_the_member_of_a_workspace() {
    let [expanded, built] = Route::ALL.map(Route::module);
    let files = format!(
        r#"
-- Cargo.toml --
workspace = {{ members = ["game"], resolver = "3" }}
-- data/prices.csv --
Name,Price
Axe,999
-- game/Cargo.toml --
package = {{ name = "member", edition = "2021" }}
dependencies.include-rules.path = '{{checkout}}'
build-dependencies.rules-compiler.path = '{{checkout}}/rules-compiler'
-- game/build.rs --
fn main() {{ rules_compiler::Build::new("data").run(); }}
-- game/data/prices.csv --
Name,Price
Axe,7
-- game/src/main.rs --
mod built {{ pub {built} }}
mod outer {{ include_rules::include_rules!("../data/prices.csv"); }}
{expanded}
fn main() {{ print!("{{:?}}", [rules::Prices::AXE.price(), built::rules::Prices::AXE.price(), outer::Prices::AXE.price()]); }}"#
    );
    let host = Host::new("workspace", &files);
    assert_eq!(host.succeed("run"), "[7, 7, 999]");
    fs::remove_dir_all(host.folder().join("game/data")).unwrap();
    let said = host.fail("build");
    assert!(said.contains(&format!("cannot read `{}", host.folder().join("game/data").display())), "{said}");
}

#[test]
fn the_dependency_can_be_renamed() {
    let built = Route::BuildScript.module();
    let files = format!(
        r#"{}
-- dependencies --
balance = {{ package = "include-rules", path = '{{checkout}}' }}
-- build.rs --
fn main() {{ rules_compiler::Build::new("data").crate_path("::balance").run(); }}
-- src/main.rs --
mod expanded {{ balance::include_rules!("data/"); }}
{built}
fn main() {{ print!("{{}} {{}}", expanded::Weapons::DAGGER.damage(), rules::Weapons::DAGGER.damage()); }}"#,
        data(&["game"])
    );
    assert_eq!(Host::new("renamed", &files).succeed("run"), "1d4 1d4");
}

#[test]
fn two_sets_of_rules_can_share_a_module() {
    let files = r#"
-- land/data/carts.csv --
Name,Speed
Cart,3
-- sea/data/ships.csv --
Name,Speed
Ship,9
-- build.rs --
use rules_compiler::Build;
fn main() { Build::new("land/data").run(); Build::new("sea/data").name("sea").run(); }
-- src/main.rs --
mod expanded { include_rules::include_rules!("land/data"); include_rules::include_rules!("sea/data"); }
include!(concat!(env!("OUT_DIR"), "/data.rs"));
include!(concat!(env!("OUT_DIR"), "/sea.rs"));
fn main() {
    print!("{:?}", [expanded::Carts::CART.speed(), expanded::Ships::SHIP.speed(), Carts::CART.speed(), Ships::SHIP.speed()]);
}"#;
    let host = Host::new("twice", files);
    assert_eq!(host.succeed("run"), "[3, 9, 3, 9]");
    host.write(
        "build.rs",
        r#"fn main() { for path in ["land/data", "sea/data"] { rules_compiler::Build::new(path).run() } }"#,
    );
    assert!(host.fail("build").contains("give one of them a `name`"));
}

/// A library that is linked with no allocator, and whose panic handler would clash with `std`'s.
const BARE_LIBRARY: &str = "
-- src/lib.rs --
#![no_std]
pub {rules}
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! { loop {} }
";

#[test]
fn numbers_and_fixed_text_need_neither_std_nor_an_allocator() {
    for route in Route::ALL {
        let files = format!("{}{BARE_LIBRARY}", data(&["awkward", "awkward-objects", "growth", "objects"]));
        let host = route.host_with("bare", ", default-features = false", &files);
        host.succeed("rustc --crate-type staticlib -- -Cpanic=abort");

        let host = route.host_with(
            "bare-text",
            ", default-features = false",
            &format!("{}{BARE_LIBRARY}", data(&["objects"])),
        );
        host.write("data/greet.lst", r#"FUNCTION:Greet(name:STRING)   VALUE:"Hail, " & name"#);
        let said = host.fail("build");
        assert!(matches!(errors(&said)[..], [only] if only.contains("the `alloc` feature")), "{said}");
    }
}

#[test]
fn effects_need_an_allocator_only_if_nothing_bounds_them() {
    let host = |rules| {
        Route::Macro.host_with("bare-state", ", default-features = false", &format!("{}{BARE_LIBRARY}", data(&[rules])))
    };
    host("spells").succeed("rustc --crate-type staticlib -- -Cpanic=abort");
    let said = host("arena").fail("build");
    assert!(matches!(errors(&said)[..], [only] if only.contains("`STACKS`") && only.contains("`alloc`")), "{said}");
}

#[test]
fn joined_text_needs_an_allocator_but_not_std() {
    for route in Route::ALL {
        let files = format!("{}{BARE_LIBRARY}", data(&["game"]));
        route.host_with("alloc", ", default-features = false, features = ['alloc']", &files).succeed("build");
    }
}

#[test]
fn objects_and_saves_need_no_std() {
    for route in Route::ALL {
        let files = format!("{}{BARE_LIBRARY}", data(&["awkward-objects", "objects"]));
        for feature in ["alloc", "serde"] {
            let options = format!(", default-features = false, features = ['{feature}']");
            route.host_with("saved", &options, &files).succeed("check");
        }
    }
}

#[test]
fn the_strictest_lints_have_nothing_to_say() {
    let library = "
-- src/lib.rs --
//! A game.
#![forbid(unsafe_code, missing_docs, missing_debug_implementations, non_snake_case, unused_variables, unused_mut)]
#![deny(warnings, rust_2018_idioms, unreachable_pub, unused_qualifications, clippy::pedantic, clippy::nursery)]
/// Rules that are exported.
pub {rules}
mod unused { {rules} }
";
    for route in Route::ALL {
        let host = route.host("strict", &format!("{}{library}", data(&["game", "growth", "spells"])));
        host.succeed("clippy");
        data(&["awkward"]).write(host.folder());
        host.succeed("clippy");
        host.succeed("doc --no-deps");

        let objects = format!("{}{library}", data(&["awkward-objects", "objects"]));
        for options in [", default-features = false", ", features = ['serde']"] {
            let host = route.host_with("strict-objects", options, &objects);
            host.succeed("clippy");
            host.succeed("doc --no-deps");
        }
    }
}

#[test]
fn nothing_in_the_game_shadows_what_generated_code_uses() {
    let shadows = "struct Option; struct Result; struct Some; struct None; struct Ok; struct Err; struct Default; \
                   struct Clone; struct Into; struct FnOnce; struct f64; struct i32; struct usize; struct str; struct bool; \
                   mod core {} mod rt {} mod std {} const value: () = (); const row: () = (); fn drop() {} \
                   macro_rules! matches { () => {} } macro_rules! concat { () => {} }";
    let files = format!(
        r#"{}{MARKER}
-- dependencies --
include-rules = {{ path = '{{checkout}}', features = ['serde'] }}
marker.path = 'marker'
-- src/lib.rs --
#![allow(warnings)]
mod plain {{ {shadows} ::include_rules::include_rules!("data/"); }}
mod derived {{ {shadows} ::include_rules::include_rules!("data/", derive(::marker::Component)); }}
mod no_prelude {{ #![no_implicit_prelude] ::include_rules::include_rules!("data/"); }}"#,
        data(&["awkward-objects", "game", "growth"])
    );
    Host::new("shadowed", &files).succeed("build");
}

/// A crate with a derive, as a game engine has.
const MARKER: &str = r#"
-- marker/Cargo.toml --
package = { name = "marker", edition = "2024" }
lib.proc-macro = true
-- marker/src/lib.rs --
#[proc_macro_derive(Component)]
pub fn derive(item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let name = item.into_iter().skip_while(|token| token.to_string() != "struct").nth(1).unwrap();
    format!("impl {name} {{ pub const COMPONENT: &::core::primitive::str = \"{name}\"; }}").parse().unwrap()
}"#;

#[test]
fn derives_are_added_to_each_sheet() {
    let built = Route::BuildScript.module();
    let files = format!(
        r#"{}{MARKER}
-- dependencies --
include-rules.path = '{{checkout}}'
marker.path = 'marker'
-- build.rs --
fn main() {{ rules_compiler::Build::new("data").derive("marker::Component").run(); }}
-- src/main.rs --
mod expanded {{ use marker::Component; include_rules::include_rules!("data/", derive(Component, Debug)); }}
{built}
fn main() {{ print!("{{}} {{}} {{}}", expanded::Hero::COMPONENT, expanded::Dummy::COMPONENT, rules::Hero::COMPONENT); }}"#,
        data(&["game"])
    );
    assert_eq!(Host::new("derived", &files).succeed("run"), "Hero Dummy Hero");
}

#[test]
fn two_checkouts_give_the_same_code_with_no_absolute_path() {
    let main = r#"
-- src/main.rs --
{rules}
mod expanded { include_rules::include_rules!("data/"); }
fn main() {
    let refusal = expanded::Hero::new(Default::default()).unwrap().set_level(0).unwrap_err();
    print!("{refusal}\n{}", include_str!(concat!(env!("OUT_DIR"), "/data.rs")));
    assert!(!std::fs::read(std::env::current_exe().unwrap()).unwrap().utf8_chunks().any(|chunk| {
        chunk.valid().contains(std::env::current_dir().unwrap().to_str().unwrap())
    }));
}"#;
    let mut files = data(&["game", "awkward"]);
    let [first, second] = ["here", "somewhere-else"].map(|name| {
        // Folders may list their files in the order they were made.
        files.0.reverse();
        Route::BuildScript.host(name, &format!("{files}{main}")).succeed("run")
    });
    assert!(first == second && first.contains("(at data/hero.csv:2:"), "{first}");
    assert!(!first.contains(checkout().to_str().unwrap()));
}

#[test]
fn a_failed_build_shows_the_mistakes_in_the_data_and_nothing_else() {
    let files = r#"
-- data/hero.csv --
Stat,Formula
Level,
HP,Levl*5
MP,flor(Level)
-- data/prices.csv --
Name,Price
Axe,7
-- src/main.rs --
{rules}
use rules::{Hero, Prices};
mod glob { use crate::rules::*; pub fn inputs() -> HeroInputs { HeroInputs { level: 2.0 } } }
fn main() { print!("{} {}", Hero::new(glob::inputs()).unwrap().hp(), Prices::AXE.price()); }"#;
    for host in Route::ALL.map(|route| route.host("mistaken", files)) {
        let said = host.fail("build");
        let errors: Vec<&str> =
            errors(&said).into_iter().filter(|line| !line.contains("custom build command")).collect();
        assert!(
            matches!(errors[..], [first, second] if first.contains("`Levl`") && second.contains("`flor`")),
            "{said}"
        );
        assert!(
            said.contains("data/hero.csv:3:4") && said.contains("HP,Levl*5") && !said.contains("panicked"),
            "{said}"
        );

        host.write("data/hero.csv", "Stat,Formula\nLevel,\nHP,Level*5\n");
        assert_eq!(host.succeed("run"), "10 7");
    }
}

#[test]
fn a_failed_build_does_not_miss_the_items_of_its_options_and_locals() {
    let files = r#"
-- data/hero.csv --
Stat,Formula
HP,Levl*5
-- data/visions.lst --
SHEET:Hero
DYNAMICSCOPE:VISION
LOCAL:VISION|Range
-- src/main.rs --
mod rules { include_rules::include_rules!("data/", batches, live); }
fn main() { let _: (rules::HeroBatch, rules::HeroVisionLocals); rules::live().watch().unwrap(); }"#;
    let said = Host::new("optional", files).fail("build");
    assert!(matches!(errors(&said)[..], [only] if only.contains("`Levl`")), "{said}");
}

#[test]
fn a_warning_is_shown_by_every_build_and_stops_none() {
    let files =
        format!("{PRICES}-- data/spare.csv --\n-- src/main.rs --\n#![deny(warnings)]\n{{rules}}\n{PRINT_PRICE}");
    for host in Route::ALL.map(|route| route.host("warned", &files)) {
        for run in [host.cargo("run"), host.cargo("run")] {
            assert_eq!(run.stdout, "7", "{}", run.stderr);
            assert!(
                ["makes no table", "data/spare.csv:1:1"].iter().all(|part| run.stderr.contains(part)),
                "{}",
                run.stderr
            );
        }
    }
}

#[test]
fn a_wrong_path_or_argument_is_one_error() {
    let host = Host::new("misspelt", &format!("{PRICES}-- src/main.rs --\n"));
    for (arguments, wanted) in
        [(r#""dta/""#, "cannot read"), (r#""data/", derives(Clone)"#, "expected paths and options")]
    {
        host.write(
            "src/main.rs",
            &format!("mod rules {{ include_rules::include_rules!({arguments}); }}\n{PRINT_PRICE}"),
        );
        let said = host.fail("build");
        assert!(matches!(errors(&said)[..], [only] if only.contains(wanted)), "{said}");
    }
}

#[test]
fn code_from_another_version_of_the_compiler_is_refused() {
    let code = Files::parse(PRICES).compile().unwrap().to_rust(&Output::default()).unwrap();
    let host =
        Host::new("skewed", &format!("-- src/main.rs --\nmod rules;\n{PRINT_PRICE}\n-- src/rules.rs --\n{code}"));
    assert_eq!(host.succeed("run"), "7");
    host.write("src/rules.rs", &code.replace("require_version(\"", "require_version(\"9"));
    assert!(host.fail("build").contains("must have the same version"));
}
