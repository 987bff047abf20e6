//! The form of a sheet's steps for a batch.

use super::known::Summary;
use super::rewrite::{Path, Rewriter};
use crate::check::Sheet;
use crate::id::VariableId;
use crate::ir::{Body, Names, SheetProgram, Step};
use crate::table::Tables;

/// Each stat of an unoptimised sheet with its body, in the order of the steps.
pub(crate) fn lanes(plain: &SheetProgram, sheet: &Sheet, tables: &Tables) -> Vec<(VariableId, Body)> {
    let mut stats: Vec<Summary> = sheet.variables.iter().map(|variable| Summary::of_format(variable.format)).collect();
    let step = |&Step { variable, ref routine }: &Step| {
        let read = |place| Summary::of_place(place, &stats, plain, sheet);
        let (body, summary) =
            Rewriter::run(&routine.general, Path::Lanes, tables, &mut Names::default(), &read).finish(false, false);
        stats[variable] = summary;
        (variable, body)
    };
    plain.steps.iter().map(step).collect()
}
