//! What a designer is told. Each file in `mistakes/` has a snapshot beside it, of its source and its report.

use rules_compiler::{Rules, Sources};
use rules_test_support::{Files, files_in};

fn report(files: &Files) -> String {
    let report = files.compile().map_or_else(|report| report.to_string(), |rules| rules.warnings().to_string());
    assert!(!report.is_empty(), "nothing is said about\n{files}");
    report
}

#[test]
fn mistakes() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../mistakes/snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for (name, text) in files_in("mistakes").0 {
        let name = name.strip_suffix(".case").expect("only cases");
        insta::assert_snapshot!(name, format!("{text}\n== report ==\n{}", report(&Files::parse(&text))));
    }
}

#[test]
fn a_file_that_is_not_utf8_is_the_only_mistake() {
    let mut sources = Sources::default();
    sources.add("items.csv", b"Name,Price\nAxe,1\n\xc9p\xe9e,2\n");
    sources.add("hero.csv", b"Stat,Formula\nCost,\"Items[\"\"\xc3\x89p\xc3\xa9e\"\"].Price\"\n");
    let report = Rules::compile(sources).unwrap_err();
    let [problem] = report.problems() else { panic!("{report}") };
    assert_eq!(problem.place, Some(("items.csv".to_owned(), 3, 1)));
    assert!(problem.rendered.contains("save it as UTF-8"), "{report}");
}

/// A designer's file is half written most of the time.
#[test]
fn no_half_written_file_panics() {
    for (_, text) in files_in("mistakes").0 {
        let files = Files::parse(&text);
        for (file, (_, text)) in files.0.iter().enumerate() {
            for (end, _) in text.char_indices().step_by(3) {
                let mut cut = files.clone();
                cut.0[file].1.truncate(end);
                if let Err(report) = cut.compile() {
                    assert!(report.problems().iter().any(|problem| !problem.is_warning), "no error for\n{cut}");
                }
            }
        }
    }
}
