//! Keeps the manual's pages on formulas true.
//!
//! An example is written `` `formula` → `value` ``, `` → fault `` or `` → error ``. It reads the code
//! blocks of its page that have a file name after their language.

use include_rules::Value;
use rules_compiler::{Interpreter, Rules, Sources, Tuning, built_in_functions};
use std::collections::BTreeSet;

const FUNCTIONS: &str = include_str!("../../docs/functions.md");
const FORMULAS: &str = include_str!("../../docs/formulas.md");

fn rules_of(page: &str) -> Rules {
    let mut sources = Sources::default();
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, text) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(' ') {
            sources.add(file.trim(), text.as_bytes());
        }
    }
    Rules::compile(sources).unwrap()
}

/// Each formula, and what it is said to give.
fn examples(text: &str) -> Vec<(String, &str)> {
    let examples = text.match_indices(" → ").map(|(at, arrow)| {
        let formula = text[..at].rsplit('`').nth(1).unwrap();
        let after = &text[at + arrow.len()..];
        let expected = match after.strip_prefix('`') {
            Some(quoted) => quoted.split('`').next(),
            None => after.split(|next: char| !next.is_alphabetic()).next(),
        };
        (formula.replace("\\|", "|"), expected.unwrap())
    });
    examples.collect()
}

#[test]
fn every_example_gives_what_it_says() {
    let mut wrong = Vec::new();
    for (page, sheet) in [(FUNCTIONS, "Character"), (FORMULAS, "Hero")] {
        let rules = rules_of(page);
        let interpreter = Interpreter::new(&rules, Tuning::Optimized);
        let instance = interpreter.instantiate(sheet, &[]).unwrap();
        assert!(!examples(page).is_empty());
        for (formula, expected) in examples(page) {
            let query = rules.query(Some(sheet), &formula);
            let found = match query.map(|query| interpreter.evaluate(&query, Some(&instance))) {
                Ok(Ok(Value::Text(text))) => format!("\"{text}\""),
                Ok(Ok(value)) => value.to_string(),
                Ok(Err(_)) => "fault".to_owned(),
                Err(_) => "error".to_owned(),
            };
            wrong.extend((found != expected).then(|| format!("{formula} gives {found}, not {expected}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_function_is_listed_with_an_example() {
    let mut listed = BTreeSet::new();
    for row in FUNCTIONS.lines().filter_map(|line| line.strip_prefix("| `")) {
        let usage = row.split('`').next().unwrap();
        let Some((name, _)) = usage.split_once('(') else { continue };
        assert!(
            examples(row).iter().any(|(formula, _)| formula.contains(&format!("{name}("))),
            "{name} has no example"
        );
        listed.insert(usage.replace(['[', ']'], ""));
    }
    let built_in: BTreeSet<String> = built_in_functions().map(str::to_owned).collect();
    let differing: Vec<_> = listed.symmetric_difference(&built_in).collect();
    assert!(differing.is_empty(), "either listed or built in, but not both: {differing:?}");
}
