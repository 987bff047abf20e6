//! The faults that stop a build. They are found in typed formulas, so no optimiser or back end has a say in them.

pub(super) mod certain;
pub(super) mod possible;

use crate::lang::Datum;
use crate::lang::operation::{Op, Refusal};
use crate::lang::table::Tables;

/// What an operation makes of operands that are all known.
enum Evaluated {
    Value(Datum),
    Fault(Refusal),
    /// It also depends on the state of a sheet.
    Unknown,
}

fn evaluate(op: &Op, operands: &[&Datum], tables: &Tables) -> Evaluated {
    judge(op, operands, op.apply(operands.iter().copied(), tables, &[]), tables)
}

/// What it means that `op` gave `result`.
fn judge(op: &Op, operands: &[&Datum], result: Option<Datum>, tables: &Tables) -> Evaluated {
    if let Some(refusal) = op.division_by_zero().filter(|_| operands[1].as_number() == Some(0.0)) {
        return Evaluated::Fault(refusal);
    }
    let refusal = match result {
        Some(Datum::Number(number)) if !number.is_finite() => op.no_finite_result(),
        Some(datum) => return Evaluated::Value(datum),
        None => op.refusal(tables),
    };
    refusal.map_or(Evaluated::Unknown, Evaluated::Fault)
}
