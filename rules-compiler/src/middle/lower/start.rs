//! Refuses an input whose default can never be accepted, because the rules alone put an end of its range past it.

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::check::Sheet;
use crate::lang::Datum;
use crate::lang::operation::{Aspect, Op, Question};
use crate::lang::table::Tables;
use crate::program::machine::{Host, Machine};
use crate::program::schema::LimitKind;
use crate::program::{Body, Instruction, KnownTexts, Place, SheetCode, Storage};
use rules_runtime::modifier::neutral;
use rules_runtime::number::{self, Digits};

pub(super) fn check_defaults(sheet: &Sheet, program: &SheetCode, tables: &Tables, diagnostics: &mut Diagnostics) {
    let mut known = None;
    for limit in &sheet.holdable.limits {
        let LimitKind::RangeEnd { input, end, is_least } = limit.kind else { continue };
        let known = known.get_or_insert_with(|| fixed_at_start(sheet, program, tables));
        let input = &sheet.variables[input];
        // An input without a default of its own is 0, and the game may well give it another value.
        let default = input.input_default().and_then(Datum::as_number).filter(|&default| default != 0.0);
        let Some((default, end)) = default.zip(known[end].as_ref().and_then(Datum::as_number)) else { continue };
        if if is_least { number::less(default, end) } else { number::less(end, default) } {
            let message = format!("the default of `{}`, {}, is outside its range", input.name, Digits(default));
            let label = format!("its {} starts as {}", if is_least { "minimum" } else { "maximum" }, Digits(end));
            diagnostics.report(Diagnostic::at(input.span, message).label(label));
        }
    }
}

/// The value that each variable has in every new sheet, if that owes nothing to inputs or to granted objects.
fn fixed_at_start(sheet: &Sheet, program: &SheetCode, tables: &Tables) -> Vec<Option<Datum>> {
    let constant = |storage: &Storage| if let Storage::Constant(datum) = storage { Some(datum.clone()) } else { None };
    let mut known: Vec<Option<Datum>> = program.storage.iter().map(constant).collect();
    for step in &program.steps {
        let body = &step.routine.general;
        let is_known = |instruction: &Instruction| match instruction {
            Instruction::Read(Place::Stat(read)) => known[*read].is_some(),
            Instruction::Read(Place::Accumulator(position)) if *position < sheet.holdable.pools.len() => false,
            Instruction::Read(Place::Accumulator(_) | Place::Effect(_)) | Instruction::Apply(Op::Ask(_), _) => {
                sheet.holdable.always.is_empty() && sheet.holdable.gates.is_empty()
            }
            Instruction::Read(_) => false,
            _ => true,
        };
        if body.instructions().all(is_known) {
            known[step.variable] = run_holding_nothing(body, &known, program, tables);
        }
    }
    known
}

fn run_holding_nothing(body: &Body, known: &[Option<Datum>], program: &SheetCode, tables: &Tables) -> Option<Datum> {
    let read = |place| match place {
        Place::Accumulator(position) => Datum::Number(neutral(program.accumulators[position].operation).unwrap_or(0.0)),
        Place::Stat(stat) => known[stat].clone().expect("it reads only what is known"),
        _ => unreachable!("it reads only what is known"),
    };
    Machine::new(tables, &KnownTexts::default(), &mut Vec::new(), &read).with_host(&HoldingNothing).run(body).ok()
}

struct HoldingNothing;

impl Host for HoldingNothing {
    fn answer(&self, question: &Question, operand: &Datum) -> Option<Datum> {
        Some(match question {
            Question::Object(Aspect::Stacks, _) => Datum::Number(0.0),
            Question::Object(..) => Datum::Boolean(false),
            _ => operand.clone(),
        })
    }
}
