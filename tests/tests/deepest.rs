//! Rules at the limits of nesting and length fit a thread's usual stack, and rustc's.

use rules_compiler::{Interpreter, Output, Tuning};
use rules_test_support::{Files, Host};

/// Stats that are all 7 when `x` is 1, each nested or chained in its own way as far as is allowed.
fn rules() -> String {
    let nested = |open: &str, close: &str| format!("7*{}x{}", open.repeat(98), close.repeat(98));
    let each = |count: usize, piece: &dyn Fn(usize) -> String| (0..count).map(piece).collect::<String>();
    let formulas = [
        nested("abs(", ")"),
        nested("(0+x*x^", ")"),
        nested("if(x>1,1/x,", ")"),
        nested("iferror(1/", ",x)"),
        format!("ifs({}true,7)", each(256, &|n| format!("x={},{n}/x,", n + 2))),
        format!("if({}true,7,0)", each(250, &|n| format!("1/x>-{n}&&"))),
        format!("7{}", "+x-x".repeat(1000)),
        "7*f99(x)".to_owned(),
    ];
    let stats = each(formulas.len(), &|n| format!("GLOBAL:v{n}\nMODIFY:v{n}|SET|{}\n", formulas[n]));
    let functions = each(99, &|n| format!("FUNCTION:f{}\tVALUE:abs(abs(abs(f{n}(arg(0)))))\n", n + 1));
    let grants = each(100, &|n| format!("B:o{n}\tGRANT:B|o{}\n", n + 1));
    let lists = each(100, &|n| format!("-- data/l{n}.list --\nlist:l{}\n", n + 1));
    format!(
        "-- data/hero.lst --\nINPUT:x\tDEFAULT:1\n{stats}FUNCTION:f0\tVALUE:arg(0)\n{functions}\
         DYNAMICSCOPE:B\nGRANT:B|o0\n{grants}B:o100\tMODIFY:z|ADD|7\nGLOBAL:z\n\
         -- data/ship.lua --\nslots = {{bay=1}}\nbox = EquipType.new{{slots='bay', p={}1{}}}\n\
         {lists}-- data/l100.list --\ngem\n",
        "{q=".repeat(98),
        "}".repeat(98),
    )
}

#[test]
fn they_compile_and_run_on_a_small_stack() {
    let work = || {
        let rules = Files::parse(&rules().replace("-- data/", "-- ")).compile().unwrap();
        let output = Output { batches: true, ..Output::default() };
        assert!(!rules.to_tokens(&output).unwrap().is_empty() && rules.to_rust(&output).is_ok());
        for tuning in [Tuning::Plain, Tuning::Optimized] {
            let hero = Interpreter::new(&rules, tuning).instantiate("Character", &[]).unwrap();
            assert_eq!(hero.stats().filter(|(_, value)| *value == 7.into()).count(), 9);
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn rustc_compiles_them_by_both_routes() {
    let game = r#"
-- src/main.rs --
use include_rules::Sheet;
{modules}
fn sevens(hero: impl Sheet) -> usize { hero.names().filter(|name| hero.get(name) == Some(7.into())).count() }
fn main() {
    let (first, second) = (expanded::Character::new(Default::default()), built::Character::new(Default::default()));
    print!("{} {}", sevens(first.unwrap()), sevens(second.unwrap()));
}"#;
    assert_eq!(Host::by_both_routes("deepest", &(rules() + game)).succeed("run"), "9 9");
}
