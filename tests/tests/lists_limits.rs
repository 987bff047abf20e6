//! No list, however deep or garbled, crashes the compiler or a roll.

use include_rules::rand_core::Rng as _;
use include_rules::{Odds, Rng};
use rules_compiler::{Interpreter, Output, Rules, Sources, Tuning};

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
        ".5",
        " unique",
        "\nrows:T",
        "\nrows:(T[n].Next)",
        " as=",
        "(Id)",
        ":NUMBER=",
        "\nlist:c n=",
    ];
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for _ in 0..10_000 {
        let text: String = (0..rng.next_u32() % 8).map(|_| PIECES[rng.next_u32() as usize % PIECES.len()]).collect();
        let mut sources = Sources::default();
        sources.add("b.list", format!("@params n:INTEGER\nb{text}").as_bytes());
        sources.add("c.list", b"@params n:INTEGER\nore chance=(n)");
        sources.add("t.csv", b"Id,Next\nINTEGER,T[]\n1,\n7,1|7");
        let Ok(rules) = Rules::compile(sources) else { continue };
        let interpreter = Interpreter::new(&rules, Tuning::Optimized);
        let roll =
            interpreter.list("b").unwrap().roll(&mut rng, &[("n", 7.into())], |loot| assert_ne!(loot.to_string(), ""));
        _ = interpreter.list("b").unwrap().odds(&[("n", 7.into())], |_, odds: Odds| assert_ne!(odds.numerator(), 0));
        accepted += usize::from(roll.is_ok());
    }
    assert!((1000..9000).contains(&accepted), "{accepted}");
}

fn over_rows(rows: usize, list: &str) -> Rules {
    let lines = (0..rows).map(|row| format!("\nr{row},{},{}", row + 1, row % 7));
    let mut sources = Sources::default();
    sources.add("t.csv", format!("Name,Weight,Least{}", lines.collect::<String>()).as_bytes());
    sources.add("a.list", list.as_bytes());
    Rules::compile(sources).unwrap()
}

#[test]
fn all_rows_share_their_formulas() {
    let list = "@params n:INTEGER\n@one rolls=3 unique\nrows:T chance=(Weight) if=(Least<=n) x=(Least*n) y=(Least*2)";
    let [table_alone, with_list] = ["gem", list].map(|list| over_rows(3000, list).to_rust(&Output::default()).unwrap());
    assert_eq!(with_list.matches("fn formula").count(), 2);
    assert!(with_list.lines().count() < table_alone.lines().count() + 200);
}

#[test]
fn a_unique_pick_goes_through_thousands_of_rows_once_each() {
    let interpreter =
        Interpreter::new(&over_rows(2000, "@one rolls=5000 unique\nrows:T chance=(Weight)"), Tuning::Plain);
    let list = interpreter.list("a").unwrap();
    let mut rows = Vec::new();
    list.roll(&mut Rng::new(1), &[], |loot| rows.push(loot.archetype().row().unwrap().1)).unwrap();
    assert!(rows[..100].iter().sum::<usize>() > 2 * rows[1900..].iter().sum::<usize>());
    rows.sort();
    assert!(rows.into_iter().eq(0..2000));
    list.odds(&[], |_, odds: Odds| assert_eq!(odds.to_string(), "1")).unwrap();
}

#[test]
fn the_odds_of_unique_picks_stop_at_the_stated_sizes() {
    let refusal = |picks: usize, weights: usize| {
        // It is most work where every pick can have the same weight.
        let lines = "\nrows:T chance=(Weight)".repeat(picks.min(6));
        let rules = over_rows(weights, &format!("@one rolls={picks} unique{lines}"));
        let outcome = Interpreter::new(&rules, Tuning::Plain).list("a").unwrap().odds(&[], |_, _: Odds| {});
        outcome.is_err_and(|error| error.to_string().contains("too many ways"))
    };
    for (picks, weights) in [(2, 499), (3, 59), (4, 23), (5, 13), (6, 9)] {
        assert_eq!([refusal(picks, weights), refusal(picks, weights + 1)], [false, true], "{picks}");
    }
    assert!(refusal(200, 2000));
}

#[test]
fn odds_follow_each_set_of_arguments_once_and_stop_when_there_are_too_many() {
    let odds = |second: &str| {
        let mut sources = Sources::default();
        for level in 0..40 {
            let next = level + 1;
            let text = format!("@params n:NUMBER\nlist:l{next} n=(n+1)\nlist:l{next} n=({second})");
            sources.add(&format!("l{level}.list"), text.as_bytes());
        }
        sources.add("l40.list", b"@params n:NUMBER\ngem if=(n=1)");
        let interpreter = Interpreter::new(&Rules::compile(sources).unwrap(), Tuning::Plain);
        let mut found = None;
        let outcome = interpreter.list("l0").unwrap().odds(&[("n", 0.into())], |_, odds: Odds| found = Some(odds));
        outcome.map(|()| found.unwrap().to_string())
    };
    // Exactly one of 40 even choices adds 1.
    assert_eq!(odds("n").unwrap(), format!("5/{}", 1_u64 << 37));
    assert!(odds("n*3").unwrap_err().to_string().contains("too many different values"));
}
