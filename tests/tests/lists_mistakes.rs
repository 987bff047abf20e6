//! Mistakes in random lists. The snapshot shows each set of files beside what its author is told.

use include_rules::Rng;
use include_rules::rand_core::Rng as _;
use rules_compiler::{Interpreter, Rules, Sources, Tuning};
use std::fmt::Write;

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lists_mistakes.txt");

/// Each is a set of files, and how many errors it has.
const CASES: &[(&[(&str, &str)], usize)] = &[
    (&[("empty.list", "# to do"), ("zero.list", "a chance=0\nb if=(1>2)"), ("bare.list", "a\n@each")], 3),
    (
        &[(
            "a.list",
            "a chance=-1\nb chance=0.5\nc chance=5%\nd chance=1+luck\ne chance=1 chance=2\nf random-chance=3",
        )],
        6,
    ),
    (&[("sum.list", "a chance=4294967295\nb"), ("slip.list", "a chnace=5\n@each\nb precent=5")], 3),
    (&[("a.list", "a percent=5\nb rolls=2\n@each\nc chance=2\nd percent=101\ne percent=0.00000001\nf if=true")], 6),
    (
        &[("a.list", "a random-x=10..5\nb x=5..10\nc random-x=0\nd random-x=1-5\ne random-x=0.5..2\nf x=1 random-x=2")],
        6,
    ),
    (&[("a.list", "a x=\"open\nb x=(1\nc x = 1\nchance=3\nd x=\"a\\b\"\ne x=(1)+2\nnothing x=1\ngems/")], 8),
    (
        &[
            ("a.list", "@one roll=2\na\n@one rolls=1d4-2\nb\n@eahc\nc percent=5"),
            ("b.list", "@params depth\na chance=(depth)"),
        ],
        4,
    ),
    (
        &[
            ("a.list", "a size=3\nb size=1.5"),
            ("b.list", "c Size=big"),
            ("c.list", "@params depth:INTEGER\nd level=depth"),
        ],
        2,
    ),
    (
        &[
            ("a.list", "list:b"),
            ("b.list", "x\nlist:a"),
            ("c.list", "list:a"),
            ("d.list", "list:gem"),
            ("rare/gem.list", "x"),
        ],
        2,
    ),
    (
        &[
            ("a.list", "@one rolls=200\nlist:b"),
            ("b.list", "@one rolls=1..200\nlist:c"),
            ("c.list", "@each rolls=2d100\nx"),
            ("d.list", "list:a"),
        ],
        1,
    ),
    (
        &[
            ("a.list", "list:c"),
            ("b.list", "@params depth:NUMBER\nlist:c"),
            ("c.list", "@params depth:INTEGER\nx chance=(dept) if=(depth)"),
        ],
        4,
    ),
    (
        &[
            ("furs.csv", "Name,Price\nDirty Fur,1\nFur+1,2\nFur-1,3"),
            ("a.list", "furs/dirty_furr\nfurs/fur1\nfurs/\"Fur+2\""),
        ],
        3,
    ),
    (&[("a.list", "x n=(10/randbetween(0, 1))\ny n=(1/0)\nz n=(iferror(10/randbetween(0, 1), 0))")], 2),
    (&[("a.list", "@one rolls=(roll(1d4))\nx"), ("b.list", "x random-n=(roll(1d4))..9")], 2),
    (&[("gem_bag.list", "x"), ("Gem Bag.list", "y")], 1),
    (&[("gem_bag.list", "x"), ("gem/bag.list", "y")], 1),
    (&[("a.lst", "FUNCTION:Luck\tVALUE:rand()\nGLOBAL:A\nMODIFY:A|SET|Luck()+roll(1d6)")], 2),
];

#[test]
fn mistakes_are_explained() {
    let mut shown = String::new();
    for &(files, errors) in CASES {
        let mut sources = Sources::default();
        for (path, text) in files {
            sources.add(path, text.as_bytes());
            writeln!(shown, "-- {path} --\n{text}").unwrap();
        }
        let report = Rules::compile(sources).map(drop).expect_err(files[0].1);
        let problems: Vec<&str> = report.problems().iter().map(|problem| problem.rendered.as_str()).collect();
        assert_eq!(problems.len(), errors, "{}", problems.join("\n"));
        writeln!(shown, "\n{}\n", problems.join("\n")).unwrap();
    }
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(SNAPSHOT, &shown).unwrap();
    }
    let expected = std::fs::read_to_string(SNAPSHOT).unwrap();
    assert!(shown.lines().eq(expected.lines()), "set UPDATE_SNAPSHOTS, and review the change:\n{shown}");
}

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
    let (mut rng, mut accepted) = (Rng::new(1), 0);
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
