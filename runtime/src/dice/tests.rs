use super::*;
use crate::random::{Rng, below};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

fn dice(text: &str) -> Dice {
    text.parse().unwrap()
}

#[test]
fn spellings() {
    let equal =
        [("d8", "1d8"), ("2D6 + 1", "2d6+1"), ("1d8-1", "1d8-1"), ("-3", "-3"), ("0d6", "0"), ("3+d6", "1d6+3")];
    let unlike = [("2d6 + 3 + d8", "1d8+2d6+3"), ("d6+d6", "2d6"), ("d4-5+d6+2", "1d6+1d4-3"), ("0d4+d6", "1d6")];
    for (text, shown) in equal.into_iter().chain(unlike) {
        assert_eq!(dice(text).to_string(), shown);
        assert_eq!(unpack(pack(dice(text))), dice(shown));
    }
    let garbled =
        ["", "2d", "1d0", "1d-4", "1d6+", "1d6+-1", "+1d6", "-1d6", "1.5", "d", "1+2", "1-2", "1d6d6", "1 d6"];
    for text in garbled.into_iter().chain(["10001d6", "1d6+2147483647", "1d6+10001d8"]) {
        assert!(text.parse::<Dice>().unwrap_err().to_string().starts_with("dice are written like"), "{text}");
    }
    assert!("1d8-1d4".parse::<Dice>().unwrap_err().to_string().contains("subtracted"));
    for text in ["5000d2+5001d3", "5000d6+5001d6", "d1+d2+d3+d4+d5+d6+d7+d8+d9+d10", "999d99+999d9999+9999"] {
        assert!(text.parse::<Dice>().unwrap_err().to_string().contains("64 bits"), "{text}");
    }
}

#[test]
fn equal_dice_pack_as_bonus_count_and_sides() {
    assert_eq!(pack(dice("2d6+1")), 0x1_0002_0006);
    assert_eq!(pack(dice("10000d10000-1")).cast_unsigned(), 0xffff_ffff_2710_2710);
    assert!([dice("9"), dice("1d20+5"), dice("2d4-1"), dice("2d4"), dice("2d6")].is_sorted());
}

/// Adds up `terms`, and compares all that can be asked of the sum with a plain count of them.
fn check_sum(terms: &[Kind], bonus: i32) -> Option<Dice> {
    let parts = || terms.iter().map(|kind| Dice::new(kind.count, kind.sides, 0).unwrap());
    let forwards = parts().try_fold(Dice::new(0, 0, bonus)?, sum);
    let backwards = parts().rev().try_fold(Dice::default(), sum).and_then(|dice| plus(dice, bonus.into()));
    assert_eq!(forwards, backwards);
    let total = forwards?;

    let mut counts = BTreeMap::new();
    terms.iter().for_each(|kind| *counts.entry(kind.sides).or_insert(0) += kind.count);
    assert!(total.kinds().map(|kind| (kind.sides, kind.count)).eq(counts.clone().into_iter().rev()));
    assert_eq!(total.bonus(), bonus);
    assert_eq!(total.count(), counts.values().sum());
    assert_eq!(Some(&total.sides()), counts.keys().last());
    assert_eq!(total.min(), parts().map(Dice::min).sum::<i32>() + bonus);
    assert_eq!(total.max(), parts().map(Dice::max).sum::<i32>() + bonus);
    assert_eq!(total.mean(), parts().map(Dice::mean).sum::<f64>() + f64::from(bonus));
    let written: String = parts().map(|part| format!("+{part}")).collect();
    assert_eq!([dice(&format!("0{written}{bonus:+}")), dice(&total.to_string()), unpack(pack(total))], [total; 3]);
    Some(total)
}

#[test]
fn a_sum_is_its_parts_in_any_order() {
    let rng = &mut Rng::new(1);
    let mut up_to_bits = |bits| {
        let width = below(rng, bits);
        1 + below(rng, 1 << width) as u32
    };
    let mut fitting = 0;
    for round in 0..20_000 {
        let terms: Vec<_> = (0..=round % 9).map(|_| Kind { count: up_to_bits(8), sides: up_to_bits(9) }).collect();
        let bonus = (up_to_bits(24) as i32 - 1) * if round % 2 == 0 { 1 } else { -1 };
        fitting += usize::from(check_sum(&terms, bonus).is_some());
    }
    assert!((5_000..15_000).contains(&fitting), "{fitting}");
}

/// Visits each choice of `more` further sides up to `most`.
fn each_choice(chosen: &mut Vec<u32>, more: usize, most: u32, visit: &mut dyn FnMut(&[u32])) {
    if more == 0 {
        return visit(chosen);
    }
    for sides in chosen.last().map_or(1, |last| last + 1)..=most {
        chosen.push(sides);
        each_choice(chosen, more - 1, most, visit);
        chosen.pop();
    }
}

#[test]
fn what_the_manual_promises_fits() {
    let check = |sides: &[u32], count, bonus: i32| {
        let kinds: Vec<_> = sides.iter().map(|&sides| Kind { count, sides }).collect();
        assert!([bonus, -bonus].iter().all(|&bonus| packing::encode(&kinds, bonus).is_some()), "{sides:?}");
    };
    for (kinds, most, count, bonus) in [(2, 100, 250, 32_767), (3, 100, 60, 63), (4, 20, 28, 2047)] {
        each_choice(&mut Vec::new(), kinds, most, &mut |sides| check(sides, count, bonus));
    }
    check(&[4, 6, 8, 10, 12, 20], 12, 127);
    check(&[4, 6, 8, 10, 12, 20, 100], 4, 15);
}

#[test]
fn repeating_is_adding_again() {
    let blow = dice("1d8+2d6-1");
    for times in 0..40 {
        assert_eq!(repeat(blow, times.into()), (0..times).try_fold(Dice::default(), |total, _| sum(total, blow)));
    }
    assert_eq!(repeat(blow, 3.0), Some(dice("3d8+6d6-3")));
    assert_eq!([-1.0, 1.5, 4e9, 1e300, f64::NAN].map(|times| repeat(blow, times)), [None; 5]);
}

#[test]
fn unlike_dice_roll_from_the_most_sides_down() {
    let mut together = Rng::new(1);
    let mut apart = Rng::new(1);
    for _ in 0..100 {
        let parts = ["1d20", "30d6", "2d4-3"].map(|part| dice(part).roll(&mut apart));
        assert_eq!(dice("2d4+1d20+30d6-3").roll(&mut together), parts.iter().sum());
    }
}
