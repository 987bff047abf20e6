//! `#[derive(Formulas)]` at run time.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]
#![allow(clippy::float_cmp, reason = "results are exact")]

use include_rules::{ErrorKind, Formulas};
use rules_compiler::{Interpreter, Rules, Sources, Tuning};
use std::path::Path;

/// It shares its name with its sheet, and a field's name with a table.
#[derive(Clone, Debug, Default, PartialEq, Formulas)]
#[formulas("data/derive/classes/fighter.csv")]
#[formulas(mage = "data/derive/classes", "data/derive/ranks.csv")]
#[formulas(warrior = "data/derive/classes", sheet = "Fighter")]
struct Fighter {
    #[formula]
    hp: f64,
    ranks: Vec<String>,
    title: Option<char>,
    level: i32,
    #[formula]
    str: f64,
}

#[test]
fn each_set_has_its_method() {
    let start = Fighter { level: 4, ranks: vec!["kept".to_owned()], ..Fighter::default() };
    let [mut fighter, mut mage, mut warrior] = [start.clone(), start.clone(), start.clone()];
    fighter.calculate().unwrap();
    mage.calculate_mage().unwrap();
    warrior.calculate_warrior().unwrap();
    assert_eq!(fighter, Fighter { hp: 5.0 * (22.0 * 0.5 + 14.0 * 0.39), str: 22.0, ..start.clone() });
    assert_eq!(mage, Fighter { hp: 40.5, str: 8.0, ..start });
    assert_eq!(warrior, fighter);
}

#[test]
fn both_paths_and_their_faults_match_the_interpreter() {
    let sources = Sources::load(Path::new(env!("CARGO_MANIFEST_DIR")), &["data/derive/classes/fighter.csv"]);
    let interpreter = Interpreter::new(&Rules::compile(sources).unwrap(), Tuning::Plain);
    for level in (-1..200).chain([1 << 24, (1 << 24) + 1, i32::MAX - 10, i32::MAX]) {
        let mut fighter = Fighter { level, ..Fighter::default() };
        let found = fighter.calculate().map(|()| [fighter.hp, fighter.str].map(|stat| Some(stat.into())));
        let expected = interpreter.instantiate("Fighter", &[("Level", level.into())]);
        assert_eq!(found, expected.map(|sheet| [sheet.get("HP"), sheet.get("STR")]), "{level}");
    }
}

type Speed = u8;

#[derive(Clone, Debug, PartialEq, Formulas)]
#[formulas("data/derive/runner.csv", crate = include_rules)]
struct Runner<'a, Extra: Clone, const N: usize>
where
    Extra: Default,
{
    #[formula]
    half: i16,
    #[formula]
    whole: usize,
    #[formula]
    r#type: Speed,
    #[formula]
    is_fast: bool,
    r#move: bool,
    base: core::primitive::u16,
    extra: &'a [Extra; N],
}

fn runner(base: u16) -> Runner<'static, (), 1> {
    Runner { half: -1, whole: 1, r#type: 1, is_fast: false, r#move: true, base, extra: &[()] }
}

#[test]
fn integer_fields_round_down_and_forgive_noise() {
    let [mut even, mut odd] = [runner(100), runner(7)];
    even.calculate().unwrap();
    odd.calculate().unwrap();
    assert_eq!(even, Runner { half: 50, whole: 100, r#type: 115, is_fast: true, ..runner(100) });
    assert_eq!(odd, Runner { half: 3, whole: 7, r#type: 8, ..runner(7) });
}

#[test]
fn an_error_leaves_the_struct_unchanged() {
    for (base, message) in [
        (300, "Type: 345 does not fit the field `type: Speed` (at data/derive/runner.csv:2:1)"),
        (0, "Share: 1 / 0 is a division by zero (at data/derive/runner.csv:6:8)"),
    ] {
        let mut refused = runner(base);
        assert_eq!(refused.calculate().unwrap_err().to_string(), message);
        assert_eq!(refused, runner(base));
    }
}

#[derive(Default, Formulas)]
#[formulas("data/derive/whole_copy.csv")]
struct Narrowing {
    source: i32,
    #[formula]
    copy: u16,
}

#[test]
fn a_whole_result_keeps_to_its_range() {
    for source in [-1, 0, 65_535, 65_536, i32::MAX] {
        let mut narrowing = Narrowing { source, copy: 7 };
        let fits = narrowing.calculate().is_ok();
        assert_eq!((fits, narrowing.copy), u16::try_from(source).map_or((false, 7), |copy| (true, copy)));
    }
}

#[derive(Formulas)]
#[formulas(number = "data/derive/copy.csv", integer = "data/derive/whole_copy.csv")]
struct Copier<From, To> {
    source: From,
    #[formula]
    copy: To,
}

macro_rules! copied {
    ($method:ident: $source:expr => $to:ty) => {{
        let mut copier = Copier { source: $source, copy: <$to>::default() };
        copier.$method().map(|()| copier.copy).map_err(|error| error.kind())
    }};
}

#[test]
fn every_integer_type_keeps_to_its_range() {
    macro_rules! check {
        ($($ty:ty),*) => {$({
            #![allow(clippy::cast_precision_loss, clippy::cast_lossless, clippy::cast_possible_truncation, clippy::cast_sign_loss)]
            let least = <$ty>::MIN as f64;
            let beyond = <$ty>::MAX as f64 + 1.0;
            let greatest = beyond.next_down().floor();
            assert_eq!(copied!(calculate_number: <$ty>::MIN => $ty), Ok(<$ty>::MIN));
            assert_eq!(copied!(calculate_number: greatest => $ty), Ok(greatest as $ty));
            assert_eq!(copied!(calculate_number: beyond => $ty), Err(ErrorKind::OutOfRange));
            assert_eq!(copied!(calculate_number: (least - 1.0).next_down() => $ty), Err(ErrorKind::OutOfRange));
            assert_eq!(copied!(calculate_number: <$ty>::MAX => $ty).ok(), (<$ty>::BITS <= 32).then_some(<$ty>::MAX));
            assert_eq!(copied!(calculate_integer: <$ty>::MAX => $ty).ok(), i32::try_from(<$ty>::MAX).ok().map(|_| <$ty>::MAX));
        })*};
    }
    check!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
    assert_eq!(copied!(calculate_number: 1_u64 << 53 => u64), Ok(1 << 53));
    assert_eq!(copied!(calculate_number: (1_u64 << 53) + 1 => u64), Err(ErrorKind::OutOfRange));
    assert_eq!(copied!(calculate_number: -2.5_f64 => i8), Ok(-3));
    assert_eq!(copied!(calculate_integer: -1_i32 => u32), Err(ErrorKind::OutOfRange));
}

#[test]
fn floats_must_be_finite_and_suit_their_stat() {
    assert_eq!(copied!(calculate_number: 0.1_f64 => f32), Ok(0.1));
    assert_eq!(copied!(calculate_number: -1e-60_f64 => f32).map(f32::to_bits), Ok(0));
    assert_eq!(copied!(calculate_number: 1e39_f64 => f32), Err(ErrorKind::OutOfRange));
    assert_eq!(copied!(calculate_number: f32::NAN => f64), Err(ErrorKind::NotFinite));
    assert_eq!(copied!(calculate_integer: 3.0_f32 => f32), Ok(3.0));
    for unsuitable in [3.5, 3e9, f64::NAN] {
        assert_eq!(copied!(calculate_integer: unsuitable => f64), Err(ErrorKind::OutOfRange));
    }
}

#[test]
fn an_f32_is_the_decimal_that_it_prints_as() {
    #[derive(Formulas)]
    #[formulas("data/derive/share.csv")]
    struct Share {
        share: f32,
        #[formula]
        percent: i32,
    }
    for percent in 0..=100_u8 {
        let mut share = Share { share: f32::from(percent) / 100.0, percent: 0 };
        share.calculate().unwrap();
        assert_eq!(share.percent, percent.into());
    }
}
