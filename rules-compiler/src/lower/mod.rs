//! [`Checked`] → [`Program`]: modifier stacks become straight-line code, and every fault a check.

mod fault;
mod formula;
mod variable;

use crate::check::term::Formula;
use crate::check::{Checked, Export, ParameterKind};
use crate::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::id::Reg;
use crate::ir::{Body, Builder, Builtin, Instruction, Place, Program, Routine, SheetProgram, Step, Storage, Type};
use crate::table::Tables;

pub(crate) fn lower(checked: &Checked, diagnostics: &mut Diagnostics) -> Outcome<Program> {
    let mut routine = |body: Result<Body, Diagnostic>| match body {
        Ok(general) => Ok(Routine { general, tuned: None }),
        Err(problem) => diagnostics.fail(problem),
    };
    let sheets = diagnostic::all(checked.sheets.iter().map(|sheet| {
        let steps = diagnostic::all(sheet.order.iter().map(|&variable| {
            let body = Lowering::new(&checked.tables).variable(variable, &sheet.variables[variable]);
            Ok(Step { variable, routine: routine(body)? })
        }))?;
        let storage = sheet.variables.iter().map(|variable| match variable::is_plain_input(variable) {
            true => Storage::Input,
            false => Storage::Field(Type::of(variable.format)),
        });
        Ok(SheetProgram { steps, storage: storage.collect() })
    }));
    let exports =
        diagnostic::all(checked.exports.iter().map(|export| routine(Lowering::new(&checked.tables).export(export))));
    Ok(Program { sheets: sheets?, exports: exports?, names: Default::default() })
}

/// A formula that stands alone.
pub(crate) fn query(formula: &Formula, tables: &Tables) -> Result<Body, Diagnostic> {
    let mut lowering = Lowering::new(tables);
    let result = lowering.formula(formula, None)?;
    Ok(lowering.finish(result))
}

struct Lowering<'t> {
    tables: &'t Tables,
    code: Builder,
    /// The checked values of an exported function's parameters.
    parameters: Vec<Option<Reg>>,
}

impl<'t> Lowering<'t> {
    fn new(tables: &'t Tables) -> Self {
        Self { tables, code: Builder::default(), parameters: Vec::new() }
    }

    fn export(mut self, export: &Export) -> Result<Body, Diagnostic> {
        for (position, parameter) in export.parameters.iter().enumerate() {
            let value = match parameter.kind {
                ParameterKind::Value(format) => {
                    let value = self.code.push(Instruction::Read(Place::Parameter(position)), Type::of(format));
                    Some(self.sound(value, &format!("`{}`", parameter.name), parameter.span))
                }
                ParameterKind::Sheet(_) => None,
            };
            self.parameters.push(value);
        }
        let result = self.formula(&export.formula, None)?;
        Ok(self.finish(result))
    }

    fn finish(mut self, result: Reg) -> Body {
        let is_number = self.code.type_of(result) == Type::Number;
        let result = if is_number { self.code.apply(Builtin::UnsignedZero, &[result]) } else { result };
        self.code.finish(result)
    }
}
