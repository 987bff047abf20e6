//! What `rules check --json` tells a program.

use crate::review::Review;
use rules_compiler::{Mark, Problem, Report, Rules};
use serde_json::{Value, json};

pub(super) fn of(compiled: &Result<Rules, Report>) -> Value {
    let rules = match compiled {
        Ok(rules) => rules,
        Err(report) => {
            let problems: Value = report.problems().iter().map(problem).collect();
            return json!({ "ok": false, "problems": problems, "risks": [], "files": [], "ignored": [] });
        }
    };
    let review = Review::of(rules);
    json!({
        "ok": true,
        "problems": review.problems(rules).map(problem).collect::<Value>(),
        "risks": review.risks,
        "files": rules.sources().loaded().iter().map(|path| path.to_string_lossy()).collect::<Value>(),
        "ignored": rules.sources().ignored(),
    })
}

fn problem(problem: &Problem) -> Value {
    let place = problem.place.as_ref();
    json!({
        "severity": if problem.is_warning { "warning" } else { "error" },
        "message": problem.message,
        "file": place.map(|(file, ..)| file),
        "tab": problem.tab,
        "line": place.map(|(_, line, _)| line),
        "column": place.map(|(.., column)| column),
        "marks": problem.marks.iter().map(mark).collect::<Value>(),
        "helps": problem.helps,
        "rendered": problem.rendered,
    })
}

fn mark(mark: &Mark) -> Value {
    json!({ "file": mark.file, "tab": mark.tab, "start": mark.start, "end": mark.end, "label": mark.label })
}
