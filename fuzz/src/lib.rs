//! What every target does with its files.

use rules_compiler::{Interpreter, Odds, Rng, Rules, Sources, Tuning, Value};

/// Splits `text` at lines like `-- hero.csv --`. What comes before them is the file `first`.
pub fn files<'t>(first: &'t str, text: &'t str) -> Vec<(&'t str, &'t [u8])> {
    let mut files = Vec::new();
    let mut name = first;
    let mut start = 0;
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        if let Some(next) = line.strip_prefix("-- ").and_then(|line| line.strip_suffix(" --\n")) {
            files.push((name, &text.as_bytes()[start..at]));
            name = next;
            start = at + line.len();
        }
        at += line.len();
    }
    files.push((name, &text.as_bytes()[start..]));
    files.retain(|(_, bytes)| !bytes.is_empty());
    files
}

/// Compiles `files`, and if they are accepted, runs them.
///
/// # Panics
/// If a refusal gives no reason, or optimising changes a result.
pub fn exercise(files: &[(&str, &[u8])]) -> Option<Rules> {
    let mut sources = Sources::default();
    sources.add_folder(files);
    match Rules::compile_for_rust(sources) {
        Ok(rules) => {
            assert_eq!(play(&rules, Tuning::Plain), play(&rules, Tuning::Optimized));
            Some(rules)
        }
        Err(report) => {
            let first = &report.problems()[0];
            assert!(!first.is_warning && !first.message.contains("lost track"), "{report}");
            None
        }
    }
}

/// Everything that comes of using the rules in a fixed way.
fn play(rules: &Rules, tuning: Tuning) -> Vec<String> {
    let interpreter = Interpreter::new(rules, tuning);
    let mut log = Vec::new();
    for sheet in rules.sheets() {
        let Ok(mut instance) = interpreter.instantiate(sheet.name(), &[]) else { continue };
        for input in sheet.inputs().take(8) {
            for value in [Value::from(-2), 0.5.into(), i32::MAX.into(), true.into(), 7.into()] {
                let outcome = instance.set(input, &value).is_ok();
                log.push(format!("{outcome} {:?}", instance.stats().collect::<Vec<_>>()));
            }
        }
        for table in rules.tables() {
            for name in table.rows().take(8).filter_map(|row| Some(row.first()?.as_ref()?.to_string())) {
                let outcome =
                    (instance.grant(table.name(), &name).is_ok(), instance.install_up_to(table.name(), &name, 3).ok());
                log.push(format!("{outcome:?} {:?}", instance.stats().collect::<Vec<_>>()));
            }
        }
        log.push(format!("{:?}", instance.tick(5).map(|expired| expired.len()).ok()));
        log.extend(sheet.stats().take(8).filter_map(|stat| Some(instance.explain(stat)?.to_string())));
    }
    for list in interpreter.lists() {
        let arguments: Vec<_> = list.parameters().map(|name| (name, Value::from(3))).collect();
        let rolled = list.roll(&mut Rng::new(1), &arguments, |loot| log.push(loot.to_string()));
        let counted = list.odds(&arguments, |archetype, odds: Odds| log.push(format!("{} {odds}", archetype.name())));
        log.push(format!("{} {}", rolled.is_ok(), counted.is_ok()));
    }
    log
}
