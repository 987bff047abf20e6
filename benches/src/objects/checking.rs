//! `cargo check` of many objects, as data and as a chain of `if`s.

use fastrand::Rng;

use crate::build_time::scratch::Workspace;
use crate::harness::{Contender, Work};

const OBJECTS: usize = 2_000;
const MODIFIERS: usize = 5;
const STATS: usize = 20;

/// Each modifier's stat and amount.
type Object = [(usize, i32); MODIFIERS];

pub fn work() -> Work {
    let mut rng = Rng::with_seed(5);
    let objects: Vec<Object> =
        (0..OBJECTS).map(|_| [(); MODIFIERS].map(|()| (rng.usize(..STATS), rng.i32(1..20)))).collect();
    let workspace = Workspace::create();
    let by_macro = workspace.add(
        "objects-by-macro",
        "[dependencies]\ninclude-rules.workspace = true",
        &[("data/gear.lst", &tokens(&objects)), ("src/main.rs", &through_macro())],
    );
    let by_ifs = workspace.add("objects-by-ifs", "", &[("src/main.rs", &chain_of_ifs(&objects))]);
    Work {
        name: "`cargo check`, 2,000 objects × 5 modifiers",
        items: 1,
        rounds: 9,
        ours: vec![Contender::new("include-rules", by_macro.only_checked())],
        peers: vec![Contender::new("A chain of `if`s", by_ifs.only_checked()).with_target(2.0)],
    }
}

fn each_stat(text: impl Fn(usize) -> String) -> String {
    (0..STATS).map(text).collect()
}

fn tokens(objects: &[Object]) -> String {
    let lines = objects.iter().enumerate().map(|(object, modifiers)| {
        let modifiers = modifiers.map(|(stat, amount)| format!("\tMODIFY:s{stat}|ADD|{amount}"));
        format!("GEAR:g{object}{}\n", modifiers.concat())
    });
    format!("{}DYNAMICSCOPE:GEAR\n{}", each_stat(|stat| format!("GLOBAL:s{stat}\n")), lines.collect::<String>())
}

/// Prints a checksum of the stats of `hero`. `call` follows each one's name.
fn print_checksum(call: &str) -> String {
    format!(r#"println!("{{}}", 0.0{});"#, each_stat(|stat| format!(" + hero.s{stat}{call} * {}.0", stat + 1)))
}

fn through_macro() -> String {
    format!(
        r#"include_rules::include_rules!("data/");
fn main() {{
    let mut hero = Character::new(Default::default()).unwrap();
    Gear::iter().step_by(3).for_each(|gear| hero.grant(gear).unwrap());
    {}
}}"#,
        print_checksum("()")
    )
}

fn chain_of_ifs(objects: &[Object]) -> String {
    let ifs = objects.iter().enumerate().map(|(object, modifiers)| {
        let modifiers = modifiers.map(|(stat, amount)| format!("hero.s{stat} += {amount}.0; "));
        format!("    if has[{object}] {{ {}}}\n", modifiers.concat())
    });
    format!(
        "#[derive(Default)]
struct Hero {{ {} }}
fn stats(has: &[bool]) -> Hero {{
    let mut hero = Hero::default();
{}    hero
}}
fn main() {{
    let hero = stats(&Vec::from_iter((0..{OBJECTS}).map(|gear| gear % 3 == 0)));
    {}
}}",
        each_stat(|stat| format!("s{stat}: f64, ")),
        ifs.collect::<String>(),
        print_checksum("")
    )
}
