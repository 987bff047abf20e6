//! [`Checked`] → [`Code`]: modifier stacks become straight-line code, and every fault a check.

mod accumulator;
mod fault;
mod formula;
pub(super) mod line;
mod object;
mod sheet;
mod stack;
mod start;
mod variable;

use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::id::{ObjectId, Reg};
use crate::check::term::Formula;
use crate::check::{Checked, Export, Owner, Sheet};
use crate::lang::Type;
use crate::lang::operation::{Builtin, Reason};
use crate::lang::table::Tables;
use crate::program::schema::ParameterKind;
use crate::program::{Body, Builder, Code, Instruction, Place, Routine};
use rules_runtime::error::Cause;
use sheet::SheetData;

pub(crate) fn lower(checked: &Checked, diagnostics: &mut Diagnostics) -> Outcome<Code> {
    let mut lists = checked.derived.len();
    let sheets = diagnostic::all(
        checked.sheets.iter().map(|sheet| sheet::lower(sheet, &checked.tables, &mut lists, diagnostics)),
    );
    let mut routine = |export| match Lowering::new(&checked.tables).export(export) {
        Ok(general) => Ok(Routine { general, fast: None }),
        Err(problem) => diagnostics.fail(problem),
    };
    let exports = diagnostic::all(checked.exports.iter().map(&mut routine));
    let list_formulas = diagnostic::all(checked.lists.formulas.iter().map(|(_, formula)| routine(formula)))?;
    diagnostics.outcome()?;
    Ok(Code { sheets: sheets?, exports: exports?, list_formulas, names: Default::default() })
}

/// A formula that stands alone. It may read a sheet, which comes with its lowered form.
pub(crate) fn query(
    formula: &Formula,
    tables: &Tables,
    sheet: Option<(&Sheet, &crate::program::SheetCode)>,
) -> Result<Body, Diagnostic> {
    let mut data = sheet.map(|(sheet, program)| SheetData::finished(sheet, program));
    let mut lowering = Lowering { sheet: data.as_mut(), ..Lowering::new(tables) };
    let result = lowering.formula(formula, None)?;
    Ok(lowering.finish(result))
}

struct Lowering<'t, 's> {
    tables: &'t Tables,
    code: Builder,
    /// The checked values of an exported function's parameters.
    parameters: Vec<Option<Reg>>,
    sheet: Option<&'t mut SheetData<'s>>,
    /// The object that is known to be active wherever this body runs.
    active: Option<Owner>,
    /// The object whose locals the current formula sees.
    owner: Option<Owner>,
    /// The objects that must act for the present modifier to apply.
    acting: Vec<ObjectId>,
    /// Whether this body is for a breakdown, or for the holes of an explanation.
    takes_notes: bool,
}

impl<'t> Lowering<'t, '_> {
    fn new(tables: &'t Tables) -> Self {
        Self {
            tables,
            code: Builder::default(),
            parameters: Vec::new(),
            sheet: None,
            active: None,
            owner: None,
            acting: Vec::new(),
            takes_notes: false,
        }
    }

    fn export(mut self, export: &Export) -> Result<Body, Diagnostic> {
        for (position, parameter) in export.parameters.iter().enumerate() {
            let value = match parameter.kind {
                ParameterKind::Value(format) => {
                    let value = self.code.push(Instruction::Read(Place::Parameter(position)), Type::of(format));
                    let reason = Reason::naming(Cause::ParameterNotFinite, [&*parameter.name]);
                    Some(self.check_finite(value, reason, parameter.span))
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
