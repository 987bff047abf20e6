//! Rules with thousands of stats or objects, whose code takes other forms than that of small ones.

use rules_compiler::{Interpreter, Output, Tuning};
use rules_test_support::{Files, Host, Route};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// `S{n}` is the sum of the inputs up to `I{n}`.
fn running_sums(count: usize) -> String {
    let sum = |n| if n == 0 { "S0,I0\n".to_owned() } else { format!("S{n},S{}+I{n}\n", n - 1) };
    format!("-- data/sums.csv --\nStat,Formula\n{}{}", each(count, |n| format!("I{n},\n")), each(count, sum))
}

#[test]
fn code_grows_with_the_rules_even_if_each_input_feeds_most_stats() {
    let size = |count| {
        let rules = Files::parse(&running_sums(count)).compile().unwrap();
        rules.to_tokens(&Output::default()).unwrap().to_string().len()
    };
    assert!(size(3300) * 10 < size(1100) * 33);
}

#[test]
fn a_setter_of_a_long_sheet_reaches_all_that_depends_on_it() {
    let main = r#"
-- src/main.rs --
{rules}
fn main() {
    let mut sums = rules::Sums::new(Default::default()).unwrap();
    sums.set_i3(1.0).and(sums.set_i500(10.0)).and(sums.set_i1098(100.0)).unwrap();
    print!("{:?}", [sums.s2(), sums.s3(), sums.s499(), sums.s500(), sums.s1097(), sums.s1099()]);
}"#;
    let host = Route::Macro.host("long-sheet", &(running_sums(1100) + main));
    assert_eq!(host.succeed("run"), "[0.0, 1.0, 1.0, 11.0, 11.0, 111.0]");
}

#[test]
fn each_of_many_formula_modifiers_applies_in_its_turn() {
    let objects = each(700, |n| format!("B:o{n}  MODIFY:Sum|ADD|X*{n}  MODIFY:Last|SET|X+{n}\n"));
    let text = format!("-- a.lst --\nINPUT:X DEFAULT:2\nGLOBAL:Sum\nGLOBAL:Last\nDYNAMICSCOPE:B\n{objects}");
    let rules = Files::parse(&text).compile().unwrap();
    for tuning in [Tuning::Plain, Tuning::Optimized] {
        let mut sheet = Interpreter::new(&rules, tuning).instantiate("Character", &[]).unwrap();
        let mut sum = 0;
        for n in (0..700).rev().step_by(13) {
            sheet.grant("B", &format!("o{n}")).unwrap();
            sum += 2 * n;
            assert_eq!([sheet.get("Sum"), sheet.get("Last")], [Some(sum.into()), Some(701.into())]);
        }
    }
}

#[test]
fn a_save_among_ten_thousand_timed_objects_fits_a_threads_usual_stack() {
    let objects = each(10_000, |n| format!("BUFF:b{n}  MODIFY:Attack|ADD|1  STACKS:3  DURATION:9\n"));
    let files = format!(
        r#"
-- dependencies --
include-rules = {{ path = '{{checkout}}', features = ["serde"] }}
serde_json = "1"
-- data/buffs.lst --
GLOBAL:Attack
DYNAMICSCOPE:BUFF
{objects}
-- src/main.rs --
mod rules {{ include_rules::include_rules!("data/buffs.lst"); }}
fn round_trip() {{
    let mut hero = rules::Character::new(Default::default()).unwrap();
    hero.grant(rules::Buff::get("b9999").unwrap()).unwrap();
    let loaded: rules::Character = serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
    print!("{{}} {{}}", loaded == hero, loaded.attack());
}}
fn main() {{ std::thread::Builder::new().stack_size(2 << 20).spawn(round_trip).unwrap().join().unwrap(); }}"#
    );
    assert_eq!(Host::new("many-timers", &files).succeed("run"), "true 1");
}
