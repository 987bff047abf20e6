//! `rules check`

use crate::failure::{Failure, print_problems};
use crate::load::Paths;
use std::io::Write;

pub(crate) fn run(paths: &Paths, out: &mut impl Write) -> Result<(), Failure> {
    let rules = paths.compile()?;
    let comparison = rules.compare_with_workbooks();
    print_problems(&comparison.report);
    writeln!(out, "Read {} without mistakes.", count(rules.sources().loaded().len(), "file"))?;
    for table in rules.tables() {
        writeln!(
            out,
            "  table {}: {}, {}",
            table.name(),
            count(table.rows().len(), "row"),
            count(table.columns().count(), "column")
        )?;
    }
    for sheet in rules.sheets() {
        writeln!(
            out,
            "  sheet {}: {}, of which {}",
            sheet.name(),
            count(sheet.stats().count(), "stat"),
            count(sheet.inputs().count(), "input")
        )?;
    }
    for list in rules_compiler::Interpreter::new(&rules, rules_compiler::Tuning::Plain).lists() {
        writeln!(out, "  list {}: {}", list.name(), count(list.parameters().len(), "parameter"))?;
    }
    if rules.function_count() > 0 {
        writeln!(out, "  {}", count(rules.function_count(), "function"))?;
    }
    if let compared @ 1.. = comparison.same + comparison.different {
        writeln!(out, "  {} of {} as stored in the workbook", comparison.same, count(compared, "result"))?;
    }
    for path in rules.sources().ignored() {
        writeln!(out, "  ignored {path}")?;
    }
    // The process is about to end, and freeing a large table cell by cell takes a while.
    std::mem::forget(rules);
    Ok(())
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
