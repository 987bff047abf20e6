//! `rules show`

use crate::failure::Failure;
use crate::load::Paths;
use crate::words::count;
use rules_compiler::{TableView, Value};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// One long cell should not push the others off the screen.
const WIDEST_PADDING: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// The table to show; without it, all of them
    table: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments.paths.compile()?;
    let tables = match &arguments.table {
        Some(name) => vec![rules.table(name)?],
        None => rules.tables().filter(|table| table.noun() != "record").collect(),
    };
    for (position, &table) in tables.iter().enumerate() {
        writeln!(out, "{}{}", if position > 0 { "\n" } else { "" }, heading(table))?;
        write_grid(table, out)?;
    }
    Ok(())
}

fn heading(table: TableView<'_>) -> String {
    format!("{} ({}, {})", table.name(), count(table.rows().len(), "row"), key(table))
}

/// "key: Kind, Level"
pub(crate) fn key(table: TableView<'_>) -> String {
    let key: Vec<&str> = table.key().collect();
    if key.is_empty() { "no key".to_owned() } else { format!("key: {}", key.join(", ")) }
}

fn write_grid(table: TableView<'_>, out: &mut impl Write) -> io::Result<()> {
    let (names, formats): (Vec<String>, Vec<String>) =
        table.columns().map(|(name, format)| (name.to_owned(), format)).unzip();
    let mut widths = vec![0; names.len()];
    let lines: Vec<Vec<String>> =
        [names, formats].into_iter().chain(table.rows().map(|row| row.iter().map(cell).collect())).collect();
    for (column, text) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        widths[column] = widths[column].max(text.width().min(WIDEST_PADDING));
    }
    for line in &lines {
        let padded = line
            .iter()
            .zip(&widths)
            .map(|(text, width)| format!("{text}{:1$}", "", width.saturating_sub(text.width())));
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

fn cell(value: &Option<Value>) -> String {
    let visible = |character: char| {
        if character.is_control() { character.escape_default().collect() } else { character.to_string() }
    };
    value.as_ref().map_or("-".to_owned(), |value| value.to_string().chars().map(visible).collect())
}
