//! `modifiers.tsv`. Each row is a stack of modifiers on one number.

use super::Command;
use super::command::write_afresh;
use super::wanted::Wanted;
use crate::Files;
use std::path::Path;

/// Rows that work share a sheet, because every sheet takes rustc a while.
const ROWS_IN_A_SHEET: usize = 50;

/// The rows as they are written, and again with their plain amounts as inputs.
pub fn stacks(scratch: &Path) -> Vec<Command> {
    let rows = super::rows("modifiers.tsv");
    let (faulty, sound): (Vec<_>, Vec<_>) = rows.into_iter().partition(|[_, _, expected]| expected == "ERROR");
    let sheets = faulty.chunks(1).chain(sound.chunks(ROWS_IN_A_SHEET));
    sheets.flat_map(|rows| [false, true].map(|takes_inputs| command(rows, takes_inputs, scratch))).collect()
}

fn command(rows: &[[String; 3]], takes_inputs: bool, scratch: &Path) -> Command {
    let mut text = String::new();
    let mut words = vec!["eval".to_owned(), ".".to_owned()];
    let mut wanted = Wanted::default();
    for [id, stack, expected] in rows {
        let variable = id.replace('-', "_");
        text += &format!("GLOBAL:NUMBER={variable}\n");
        for (position, modifier) in stack.split(" ;; ").enumerate() {
            let mut parts = modifier.split('|').collect::<Vec<_>>();
            let input = format!("{variable}_amount{position}x");
            if let Some(amount) = parts.get_mut(1).filter(|amount| takes_inputs && amount.parse::<f64>().is_ok()) {
                text += &format!("INPUT:NUMBER={input}\n");
                words.extend(["--set".to_owned(), format!("{input}={amount}")]);
                *amount = &input;
            }
            text += &format!("MODIFY:{variable}|{}\n", parts.join("|"));
        }
        words.push(variable);
        wanted.0.extend(Wanted::recorded(expected).0);
    }
    let name = format!("modifiers.tsv from {}{}", rows[0][0], if takes_inputs { ", with inputs" } else { "" });
    let folder = scratch.join(&name);
    write_afresh(&Files(vec![("stacks.lst".to_owned(), text)]), &folder);
    Command { name, folder, words, wanted }
}
