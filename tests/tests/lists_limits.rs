//! No list, however deep or garbled, crashes the compiler or a roll.

use include_rules::Rng;
use include_rules::rand_core::Rng as _;
use rules_compiler::{Interpreter, Rules, Sources, Tuning};

#[test]
fn nesting_has_a_limit() {
    let mut sources = Sources::default();
    (0..2000).for_each(|level| sources.add(&format!("l{level}.list"), format!("list:l{}", level + 1).as_bytes()));
    sources.add("l2000.list", b"gem");
    let report = Rules::compile(sources).map(drop).unwrap_err();
    let messages: Vec<&str> = report.problems().iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(messages, ["`l1899` nests more than 100 lists deep"]);
}

#[test]
fn the_deepest_nesting_rolls_on_a_small_stack() {
    let mut sources = Sources::default();
    (0..100).for_each(|level| sources.add(&format!("l{level}.list"), format!("@each\nlist:l{}", level + 1).as_bytes()));
    sources.add("l100.list", b"gem");
    let interpreter = Interpreter::new(&Rules::compile(sources).unwrap(), Tuning::Plain);
    let roll = move || {
        let mut drops = Vec::new();
        interpreter.list("l0").unwrap().roll(&mut Rng::new(1), &[], |loot| drops.push(loot.to_string())).map(|()| drops)
    };
    let drops = std::thread::Builder::new().stack_size(1 << 20).spawn(roll).unwrap().join().unwrap();
    assert_eq!(drops.unwrap(), ["gem"]);
}

#[test]
fn any_text_is_refused_or_rolls() {
    const PIECES: &[&str] = &[
        " ",
        " ",
        " ",
        "\n",
        "\n",
        "a",
        "é",
        "\u{a0}",
        "/",
        "=",
        "\"",
        "\\",
        "(",
        ")",
        "..",
        "#",
        ":",
        "-",
        "0",
        "7",
        "2d6",
        "(n)",
        "list:",
        "nothing",
        " chance=",
        " percent=",
        " if=",
        " random-x=",
        " x=",
        "\n@one rolls=",
        "\n@each\n",
        "rand()",
        "1e99",
    ];
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for _ in 0..10_000 {
        let text: String = (0..rng.next_u32() % 8).map(|_| PIECES[rng.next_u32() as usize % PIECES.len()]).collect();
        let mut sources = Sources::default();
        sources.add("b.list", format!("@params n:INTEGER\nb{text}").as_bytes());
        let Ok(rules) = Rules::compile(sources) else { continue };
        let interpreter = Interpreter::new(&rules, Tuning::Optimized);
        let roll =
            interpreter.list("b").unwrap().roll(&mut rng, &[("n", 7.into())], |loot| assert_ne!(loot.to_string(), ""));
        accepted += usize::from(roll.is_ok());
    }
    assert!((1000..9000).contains(&accepted), "{accepted}");
}
