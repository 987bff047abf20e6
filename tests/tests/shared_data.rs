//! Other people's tables, unmodified, on machines that have them beside the checkout.

#![cfg(shared_data)]

mod rules {
    include_rules::include_rules!("../../shared/data/pokeapi", "data/growth", live);
}

mod quicksheet {
    include_rules::include_rules!(
        "../../shared/data/unity-quicksheet/fighter_formula.csv",
        "data/skill_level.lst",
        live
    );
}

use quicksheet::{FighterFormula, FighterFormulaInputs};
use rules::{Experience, Growth, GrowthInputs, GrowthRates, Moves};
use rules_test_support::{on_each_cpu_path, shared_data};

/// The rows of a file that holds only numbers, read without the compiler.
fn numbers(path: &str) -> Vec<Vec<f64>> {
    let text = std::fs::read_to_string(shared_data().unwrap().join(path)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn pokeapi_is_typed() {
    assert_eq!(Moves::get(85).map(|row| (row.identifier(), row.power())), Some(("thunderbolt", Some(90))));
    assert_eq!(Moves::get(14).unwrap().power(), None);
    assert!(GrowthRates::iter().any(|rate| rate.formula().contains('\n')));
}

#[test]
fn six_formulas_give_the_whole_experience_table() {
    let rows = numbers("pokeapi/experience.csv");
    assert_eq!((rows.len(), Experience::iter().len()), (600, 600));
    on_each_cpu_path(|_| {
        for row in &rows {
            let [rate, n, total] = [0, 1, 2].map(|column| row[column] as i32);
            assert_eq!(Growth::new(GrowthInputs { rate, n }).unwrap().total(), total, "{row:?}");
            assert_eq!(Experience::get(rate, n).unwrap().experience(), total, "{row:?}");
        }
    });
}

#[test]
fn the_quicksheet_fighter_gives_its_workbook_values() {
    let rows = numbers("unity-quicksheet/fighter_expected.csv");
    assert!(!rows.is_empty());
    for row in rows {
        let fighter = FighterFormula::new(FighterFormulaInputs { skill_level: row[0] }).unwrap();
        let stats = [fighter.str(), fighter.dex(), fighter.itl(), fighter.hp(), fighter.mp()];
        assert!(stats.iter().zip(&row[1..]).all(|(got, wanted)| (got - wanted).abs() < 1e-12), "{stats:?} {row:?}");
    }
}
