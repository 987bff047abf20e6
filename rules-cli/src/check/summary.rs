//! What `rules check` tells a person.

use crate::review::Review;
use crate::show;
use crate::words::count;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use rules_compiler::{Comparison, Coverage, Interpreter, Rules, Tuning};
use std::io::{self, Write};

/// Rules can share a folder with thousands of pictures.
const MOST_IGNORED: usize = 20;

pub(super) fn write(rules: &Rules, review: &Review, out: &mut impl Write) -> io::Result<()> {
    let is_coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let [good, doubtful] = [AnsiColor::Green, AnsiColor::Yellow]
        .map(|colour| if is_coloured { colour.on_default().bold() } else { Style::new() });
    writeln!(out, "{good}Read {} without mistakes.{good:#}", count(rules.sources().loaded().len(), "file"))?;
    for table in rules.tables() {
        let rows = table.rows().len();
        let columns = table.columns().count();
        let size = match table.noun() {
            "enum" => count(rows, "member"),
            "record" => count(columns, "field"),
            _ => format!("{}, {}, {}", count(rows, "row"), count(columns, "column"), show::key(table)),
        };
        writeln!(out, "  {} {}: {size}", table.noun(), table.name())?;
    }
    for Coverage { language, texts, missing } in rules.coverage() {
        writeln!(out, "  language {language}: {missing} of {} missing", count(*texts, "text"))?;
    }
    for sheet in rules.sheets() {
        let stats = count(sheet.stats().count(), "stat");
        let inputs = count(sheet.inputs().count(), "input");
        writeln!(out, "  sheet {}: {stats}, of which {inputs}", sheet.name())?;
    }
    for list in Interpreter::new(rules, Tuning::Plain).lists() {
        writeln!(out, "  list {}: {}", list.name(), count(list.parameters().len(), "parameter"))?;
    }
    if rules.function_count() > 0 {
        writeln!(out, "  {}", count(rules.function_count(), "function"))?;
    }
    let Comparison { same, different, .. } = review.comparison;
    if same + different > 0 {
        writeln!(out, "  {same} of {} as stored in the workbook", count(same + different, "result"))?;
    }
    let ignored = rules.sources().ignored();
    let (shown, rest) = ignored.split_at(ignored.len().min(MOST_IGNORED));
    for path in shown {
        writeln!(out, "  ignored {path}")?;
    }
    if !rest.is_empty() {
        writeln!(out, "  ignored {}, which --json lists", count(rest.len(), "more file"))?;
    }
    if !review.risks.is_empty() {
        writeln!(out, "{doubtful}{} could fault:{doubtful:#}", count(review.risks.len(), "rule"))?;
    }
    for risk in &review.risks {
        let example = risk.example.as_ref().map(|inputs| format!(", when {inputs}")).unwrap_or_default();
        writeln!(out, "  {}: {}: {}{example}", risk.place, risk.subject, risk.message)?;
    }
    Ok(())
}
