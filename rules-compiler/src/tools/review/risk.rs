//! The lookups and divisions that could fault: those whose checks the optimiser had to keep, less those that
//! trying the cases rules out.

use super::cases::{Case, Environment};
use super::domain::wholes;
use crate::base::Span;
use crate::base::id::Reg;
use crate::lang::operation::{Builtin, Op};
use crate::lang::table::{Search, Tables};
use crate::lang::{Datum, Type};
use crate::pipeline::{Rules, Tuning};
use crate::program::{Body, Fault, Instruction, Place};
use crate::tools::review::partial::{self, MaybeKnown, PossibleFault};
use rules_runtime::error::Cause;
use rules_runtime::number::TOLERANCE;
use rules_runtime::{ErrorKind, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

/// Keys to try for one lookup.
const MOST_KEYS: usize = 1 << 16;

/// A lookup or a division that nothing keeps from faulting.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Risk {
    /// The stat, object, function or list whose rule it is in.
    pub subject: String,
    /// `file:line:column`, or `file:Tab!B2`.
    pub place: String,
    /// How it would fault.
    pub message: String,
    /// Inputs with which it does fault, if any were found.
    pub example: Option<String>,
}

impl Rules {
    /// The lookups and divisions that could fault, given the inputs' ranges, in the order of their files.
    ///
    /// None is missing, but one without an example may be safe for a reason that is not understood.
    pub fn risks(&self) -> Vec<Risk> {
        let schema = self.schema();
        let program = &self.code(Tuning::Optimized);
        let tables = &schema.tables;
        let mut risks = BTreeMap::new();
        let mut examine = |subject: &str, body, environment: &Environment<'_>| {
            for (span, (message, example)) in findings(body, environment) {
                let subject = subject.to_owned();
                let place = self.sources().place(span);
                let key = (span, subject.clone());
                risks.entry(key).or_insert(Risk { subject, place, message, example });
            }
        };
        for (sheet, code) in schema.sheets.iter().zip(&program.sheets) {
            let environment = Environment::of_sheet(sheet, code, tables, &program.names);
            for step in &code.steps {
                examine(&sheet.variables[step.variable].name, &step.routine.general, &environment);
            }
            for (object, body) in [&code.requirements, &code.durations, &code.holes].into_iter().flatten() {
                examine(sheet.scopes.object_name(*object, tables), body, &environment);
            }
        }
        let functions = schema.exports.iter().chain(schema.lists.formulas.iter().map(|(_, formula)| formula));
        let rows = schema.exports.iter().map(|_| &None).chain(&self.checked().lists.formula_rows);
        for ((function, routine), rows) in functions.zip(program.exports.iter().chain(&program.list_formulas)).zip(rows)
        {
            let mut environment = Environment::of_function(&function.parameters, tables, &program.names);
            environment.rows = rows.as_deref();
            examine(&function.name, &routine.general, &environment);
        }
        risks.into_values().collect()
    }
}

/// The message for each place in `body` that could fault, and perhaps an example.
fn findings(body: &Body, environment: &Environment<'_>) -> BTreeMap<Span, (String, Option<String>)> {
    let mut findings = BTreeMap::new();
    let mut open: BTreeSet<Reg> = suspects(body, environment.tables);
    if open.is_empty() {
        return findings;
    }
    environment.cases(body, |case| {
        _ = case.run(body, &mut |doubt| {
            let Instruction::Attempt(op, operands, Some(fault)) = body.instruction(doubt.reg) else { return };
            if !open.contains(&doubt.reg) {
                return;
            }
            let message = if operands.iter().all(|&operand| doubt.registers[operand].is_some()) || needs_a_member(fault)
            {
                filled_in(fault, doubt.registers)
            } else if is_guarded(&doubt, body, case, environment) {
                return;
            } else {
                general_message(op, environment.tables)
            };
            if doubt.is_certain {
                open.remove(&doubt.reg);
                findings.insert(fault.span, (message, case.described()));
            } else {
                findings.entry(fault.span).or_insert((message, None));
            }
        });
        if open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    findings
}

/// The attempts that ranges alone do not clear.
fn suspects(body: &Body, tables: &Tables) -> BTreeSet<Reg> {
    let attempts =
        crate::base::id::with_ids::<Reg, _>(&body.registers).filter_map(|(reg, (instruction, _))| match instruction {
            Instruction::Attempt(op, operands, Some(fault)) => Some((reg, op, operands, fault)),
            _ => None,
        });
    // Interpolating divides by the distance between two keys, which differ.
    let interpolations: BTreeSet<Span> = attempts
        .clone()
        .filter_map(|(_, op, _, fault)| matches!(op, Op::Search(_, Search::AtMostOrFirst)).then_some(fault.span))
        .collect();
    let suspects = attempts.filter(|&(_, op, operands, fault)| match (op, fault.reason.cause.kind()) {
        (Op::Search(..), _) => !finds_every_key(op, operands, fault, body, tables),
        (_, ErrorKind::DivisionByZero) => !interpolations.contains(&fault.span),
        (_, kind) => matches!(kind, ErrorKind::EmptyCell | ErrorKind::UnknownName) || needs_a_member(fault),
    });
    suspects.map(|(reg, ..)| reg).collect()
}

/// Whether it is `current` with no object that acts, or a statistic of too few numbers.
fn needs_a_member(fault: &Fault) -> bool {
    matches!(fault.reason.cause, Cause::NoneActs | Cause::TooFewNumbers)
}

fn finds_every_key(op: &Op, operands: &[Reg], fault: &Fault, body: &Body, tables: &Tables) -> bool {
    let mut keys: Vec<Vec<Datum>> = vec![Vec::new()];
    for (position, (&operand, range)) in operands.iter().zip(&fault.ranges).enumerate() {
        let is_ordered = position == operands.len() - 1 && !matches!(op, Op::Search(_, Search::Exact));
        let values = match (&body.registers[operand], *range) {
            ((Instruction::Constant(datum), _), _) => Some(vec![datum.clone()]),
            // What finds the least key finds any. A range is widened by more noise than a search forgives.
            (_, Some([low, _])) if is_ordered => {
                let low = low.max(f64::MIN);
                Some(vec![Datum::Number(low + low.abs() * 2.0 * TOLERANCE)])
            }
            ((_, Type::Whole), Some([low, high])) => wholes(low, high, MOST_KEYS / keys.len().max(1)),
            ((_, Type::Boolean), _) => Some([false, true].map(Datum::Boolean).into()),
            (&(_, Type::Row(table)), _) => Some((0..tables[table].len()).map(Datum::Row).collect()),
            _ => None,
        };
        let Some(values) = values.filter(|values| values.len() * keys.len() <= MOST_KEYS) else { return false };
        let longer = |key: &Vec<Datum>, value: &Datum| [key, std::slice::from_ref(value)].concat();
        keys = keys.iter().flat_map(|key| values.iter().map(move |value| longer(key, value))).collect();
    }
    keys.iter().all(|key| op.apply(key.iter(), tables, &[]).is_some())
}

/// Whether this divides by a plain name, and is not reached when that is zero, as in `if(x = 0, 0, 1/x)`.
fn is_guarded(doubt: &PossibleFault<'_>, body: &Body, case: &Case<'_>, environment: &Environment<'_>) -> bool {
    let Instruction::Attempt(Op::Builtin(Builtin::Nonzero | Builtin::WholeNonzero), operands, _) =
        body.instruction(doubt.reg)
    else {
        return false;
    };
    let Some(divisor) = source(operands[0], body) else { return false };
    let read = |place| if place == divisor { Some(Datum::Number(0.0)) } else { case.read(place) };
    let mut is_reached = false;
    _ = partial::run(body, environment.tables, environment.names, &read, &mut |other| {
        is_reached |= other.reg == doubt.reg
    });
    !is_reached
}

/// The place whose value `reg` holds unchanged.
fn source(reg: Reg, body: &Body) -> Option<Place> {
    match body.instruction(reg) {
        Instruction::Read(place) => Some(*place),
        Instruction::Apply(Op::Builtin(Builtin::FromWhole | Builtin::ToWhole), operands)
        | Instruction::Attempt(Op::Builtin(Builtin::Finite), operands, _) => source(operands[0], body),
        _ => None,
    }
}

fn filled_in(fault: &Fault, registers: &[MaybeKnown]) -> String {
    let values: Vec<Option<Value>> = fault.values.iter().map(|&reg| registers[reg].as_ref()?.as_value()).collect();
    fault.reason.message(&values).replace(char::is_control, " ")
}

fn general_message(op: &Op, tables: &Tables) -> String {
    match *op {
        Op::Search(table, _) => format!("the table `{}` may have no such row", tables[table].name),
        Op::Cell(table, column) => {
            format!("the table `{}` has rows with no `{}`", tables[table].name, tables[table].columns[column].name)
        }
        Op::Pick { .. } | Op::Translate(_) => "the text may name no table or column".to_owned(),
        _ => "the divisor may be zero".to_owned(),
    }
}
