//! `rules check`

use crate::failure::Failure;
use crate::load::Paths;
use std::io::Write;

pub(crate) fn run(paths: &Paths, out: &mut impl Write) -> Result<(), Failure> {
    let rules = paths.compile()?;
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
    if rules.function_count() > 0 {
        writeln!(out, "  {}", count(rules.function_count(), "function"))?;
    }
    for path in rules.sources().ignored() {
        writeln!(out, "  ignored {path}")?;
    }
    Ok(())
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
