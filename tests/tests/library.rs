//! Text and statistics at run time, in generated code and in both forms of the interpreter.
//!
//! The expected values are LibreOffice's where it has the function, and else the manual's.

use include_rules::{Error, ErrorKind, Value};
use rules_compiler::{Argument, Interpreter, Rules, Sources, Tuning};
use std::path::Path;
use std::sync::LazyLock;

mod rules {
    include_rules::include_rules!("data/library/", live);
}

fn sources() -> Sources {
    Sources::load(Path::new(env!("CARGO_MANIFEST_DIR")), &["data/library/"])
}

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::compile(sources()).unwrap());

/// What every back end gives, with a fault as `!` and its message.
#[track_caller]
fn agreed(function: &str, arguments: &[Value], generated: Result<Value, Error>) -> String {
    let arguments: Vec<_> = arguments.iter().cloned().map(Argument::Value).collect();
    for tuning in [Tuning::Plain, Tuning::Optimized] {
        assert_eq!(Interpreter::new(&RULES, tuning).call(function, &arguments), generated, "{function}, {tuning:?}");
    }
    generated.map_or_else(|error| format!("!{error}"), |value| value.to_string())
}

macro_rules! cases {
    ($($function:ident($($argument:expr),*) => $expected:expr;)*) => {$(
        let generated = rules::$function($($argument),*).map(Value::from);
        let found = agreed(stringify!($function), &[$($argument.into()),*], generated);
        let call = stringify!($function($($argument),*));
        match $expected.strip_prefix('!') {
            Some(cause) => assert!(found.starts_with('!') && found.contains(cause), "{call} is {found}"),
            None => assert_eq!(found, $expected, "{call}"),
        }
    )*};
}

#[test]
fn numbers_follow_their_pictures() {
    cases! {
        picture(1.005, "0.00") => "1.01";
        picture(999.995, "#,##0.00") => "1,000.00";
        picture(-1234.5, "#,##0") => "-1,235";
        picture(0.5, "#.0") => ".5";
        picture(0.0, "#") => "";
        picture(0.04, "0.0") => "0.0";
        picture(-0.001, "0.00") => "0.00";
        picture(5.0, "0.##") => "5";
        picture(5.126, "0.0#") => "5.13";
        picture(3.0, "+0;-0;0") => "+3";
        picture(-3.0, "+0;-0;0") => "-3";
        picture(0.0, "+0;-0;0") => "0";
        picture(-3.0, "0;(0)") => "(3)";
        picture(0.0, "0;-0;\"none\"") => "none";
        picture(0.125, "0.0%") => "12.5%";
        picture(-5.0, "$0.00") => "-$5.00";
        picture(12500.0, "0.0,\"k\"") => "12.5k";
        picture(7.0, "0,000") => "0,007";
        picture(2.5, "0\\x") => "3x";
        picture(1e20, "0") => "100000000000000000000";
    }
    for unknown in ["yyyy", "0.0E+00", "0.0.0", "0-0", "0;0;0;0", "\"open", "0\\", "# ?/?", "[Red]0", "0.#0", "0%%"] {
        cases!(picture(1.0, unknown) => "!not understood";);
    }
}

#[test]
fn pictures_round_as_exact_arithmetic_does() {
    for thousandths in (0..30_000).chain(99_990..100_010) {
        let hundredths = (thousandths + 5) / 10;
        let expected = format!("{}.{:02}", hundredths / 100, hundredths % 100);
        assert_eq!(rules::picture(f64::from(thousandths) * 0.001, "0.00").unwrap(), expected);
    }
}

#[test]
fn text_is_read_by_characters() {
    cases! {
        length("鉄の剣") => "3";
        code_of("épée") => "233";
        code_of("") => "!\"\" has no first character";
        found("剣", "鉄の剣", 2.0) => "3";
        found("a", "abc", 2.0) => "!\"a\" is not found in \"abc\" from position 2";
        found("a", "abc", 0.0) => "!not found";
        found("", "abc", 1e300) => "!not found";
        sought("s*d", "Iron Sword") => "6";
        sought("?w", "Iron Sword") => "6";
        sought("~*", "2*3") => "2";
        sought("É", "une épée") => "5";
        parsed(" 12.5% ") => "0.125";
        parsed("1e3") => "1000";
    }
    for no_number in ["", "inf", "NaN", "1e999", "1,5", "5 gold"] {
        cases!(parsed(no_number) => "!is not a number";);
    }
}

#[test]
fn text_is_made_by_characters() {
    cases! {
        char_of(9733.0) => "★";
        char_of(55296.0) => "!no character has the code 55296";
        head("abc", 1.9) => "a";
        head("鉄の剣", 0.1 * 3.0 / 0.15) => "鉄の";
        head("abc", 1e300) => "abc";
        head("abc", -1.0) => "!negative count";
        tail("épée", 2) => "ée";
        tail("abc", 0) => "";
        middle("鉄の剣", 2.0, 1.0) => "の";
        middle("abc", 0.0, 1.0) => "!start below 1";
        replaced("abc", 9.0, 1.0) => "abcx";
        replaced("abc", 2.0, 0.0) => "axbc";
        swapped("aaa", "aa", "b") => "ba";
        swapped("abc", "", "x") => "abc";
        swapped_once("a-b-c", 2.0) => "a-b+c";
        swapped_once("a-b-c", 0.0) => "!occurrence below 1";
        repeated("", 1e300) => "";
        cases("o'neil's 2nd-best ÉPÉE") => "o'neil's 2nd-best épée/O'NEIL'S 2ND-BEST ÉPÉE/O'Neil'S 2Nd-Best Épée";
        trimmed("  a   b ") => "a b";
        first_word("Iron Sword") => "Iron";
        first_word("Bow") => "Bow";
    }
}

#[test]
fn text_stops_at_its_limit() {
    let longest = "a".repeat(65_536);
    let longest = longest.as_str();
    cases! {
        repeated("a", 65_536.0) => longest;
        repeated("a", 65_537.0) => "!longer than 65536 bytes";
        repeated("ab", 1e300) => "!longer than 65536 bytes";
        swapped(longest, "a", longest) => "!longer than 65536 bytes";
        replaced(longest, 1.0, 0.0) => "!longer than 65536 bytes";
        sought(longest, longest) => "!255 characters";
    }
    assert_eq!(rules::repeated("a", 1e9).unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
fn statistics_take_values_and_columns() {
    cases! {
        median_of(10.0, 1, 5.0) => "3.5";
        median_of(1.5e308, 0, 1.6e308) => "7.5e307";
        variance(1_000_000_001.0, 1_000_000_002.0, 1_000_000_003.0) => "1";
        variance(1e200, 0.0, 0.0) => "!too large";
        deviation(0.1, 0.1, 0.1) => "0";
        spread(-3, 2) => "7";
        share(true) => "2";
        counted(1.0) => "5";
        counted(0.0) => "!division by zero";
        price_median(5.0) => "8";
        price_deviation(5.0) => "2.60768096208106";
    }
}

#[test]
fn criteria_test_each_format() {
    cases! {
        priced(">5") => "3";
        priced("<>8") => "3";
        priced("<=8") => "3";
        priced("<>") => "4";
        priced("") => "1";
        priced("=") => "1";
        priced(">") => "!cannot test";
        priced(">five") => "!the criterion \">five\" cannot test `weapons.Price`, which is a NUMBER";
        priced_at(8.0) => "2";
        priced_at(8.000_000_000_000_002) => "2";
        worth_above(5.0) => "26.5";
        named("iron*") => "2";
        named("<>iron*") => "3";
        named("iron") => "0";
        named("?agger") => "1";
        named(">=iron b") => "2";
        worth_named("iron*") => "18.5";
        worth_named("net") => "0";
        enchanted(false) => "3";
        dealing("d8") => "2";
        dealing(">1d6") => "!cannot test";
        gold_of_wielders("dagger") => "5";
        richer(3) => "2";
    }
}

#[test]
fn a_long_column_adds_up_without_drift() {
    let mut sources = Sources::default();
    let rows: String = (0..2_000).map(|row| format!("{row},0.1\n")).collect();
    sources.add("coins.csv", format!("Id,Worth\n{rows}").as_bytes());
    sources.add("purse.lst", b"INPUT:Extra");
    let rules = Rules::compile(sources).unwrap();
    let interpreter = Interpreter::new(&rules, Tuning::Plain);
    for (formula, expected) in [
        ("floor(sum(Coins.Worth))", 200),
        (r#"floor(sumif(Coins.Id, "<1000", Coins.Worth))"#, 100),
        ("median(Coins.Id, 0)", 999),
    ] {
        assert_eq!(interpreter.evaluate(&rules.query(None, formula).unwrap(), None), Ok(expected.into()));
    }
    let report = rules.query(Some("Character"), "median(Coins.Id, Extra)").unwrap_err();
    assert_eq!(report.problems()[0].message, "this would go through more than 1000 numbers at run time");
}

#[test]
fn each_mistake_is_one_error_at_its_place() {
    for (formula, column, message) in [
        ("sum(Weapons.Prize)", 13, "the table `weapons` has no column called `Prize`"),
        ("sum(Weapons.Name)", 5, "expected numbers, but `Name` is a STRING"),
        ("average(Weapons.Magic)", 9, "expected numbers, but `Magic` is a BOOLEAN"),
        ("countif(Weapon.Price, 1)", 9, "there is no table called `Weapon`"),
        ("countblank(3)", 12, "this must be a list, or a column of a table"),
        ("countif(Weapons.Name, 3)", 23, "expected a STRING, but this is a NUMBER"),
        (
            r#"countif(Weapons.Magic, "yes")"#,
            24,
            "the criterion \"yes\" cannot test `weapons.Magic`, which is a BOOLEAN",
        ),
        (r#"sumif(Weapons.Name, "Bow")"#, 7, "expected numbers, but `Name` is a STRING"),
        ("sumif(Weapons.Price, 1, Monsters.Gold)", 25, "this must be a column of `weapons`, like `Price`"),
        ("stdev(1)", 1, "this needs at least 2 numbers, but has 1"),
        ("text(1, 0.00)", 9, "expected a STRING, but this is a NUMBER"),
        (r#"text(1, "0 HP")"#, 9, "`0 HP` is not a picture of a number"),
        ("len(true)", 5, "expected a STRING, but this is a BOOLEAN"),
    ] {
        let report = RULES.query(None, formula).unwrap_err();
        let found: Vec<_> = report
            .problems()
            .iter()
            .map(|problem| (problem.place.as_ref().unwrap().2, problem.message.as_str()))
            .collect();
        assert_eq!(found, [(column, message)], "{formula}");
    }
}
