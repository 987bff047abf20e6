//! A whole sheet. Locals that turn out to be constants become data, and need no step.

use super::Lowering;
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::id::ObjectId;
use crate::base::id::{VariableId, with_ids};
use crate::check::Sheet;
use crate::lang::operation::Constants;
use crate::lang::table::{Column, Tables};
use crate::lang::{Datum, Format, Type};
use crate::program::ObjectCode;
use crate::program::{Accumulator, Body, Routine, SheetCode, Step, Storage};
use rules_runtime::Operation;
use rules_runtime::objects::catalog::Fold;
use std::collections::BTreeMap;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// What an accumulator is made for.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Gathering {
    pub(super) variable: VariableId,
    /// Positions in its stack.
    pub(super) members: Range<usize>,
    pub(super) fold: Fold,
}

#[derive(Clone)]
pub(super) struct Gathered {
    /// Among the accumulators.
    pub(super) position: usize,
    /// The amounts that its values stand for, if it holds ranks.
    pub(super) by_rank: Option<Arc<Constants>>,
}

/// What the bodies of one sheet share.
pub(super) struct SheetData<'s> {
    pub(super) checked: &'s Sheet,
    pub(super) storage: Vec<Storage>,
    pub(super) accumulators: Vec<Accumulator>,
    /// A variable can be lowered twice. Both times it reads the same accumulators.
    pub(super) gathered: HashMap<Gathering, Gathered>,
    locals: HashMap<(usize, usize), Arc<Constants>>,
    lists: usize,
}

impl<'s> SheetData<'s> {
    fn new(checked: &'s Sheet, storage: Vec<Storage>, lists: usize) -> Self {
        let level = |_| Accumulator {
            fold: Fold::Pool,
            operation: Operation::Add,
            amounts: Vec::new(),
            range: Some([f64::MIN, f64::MAX]),
            is_whole: false,
        };
        let accumulators = checked.holdable.pools.iter().map(level).collect();
        Self { checked, storage, accumulators, gathered: HashMap::new(), locals: HashMap::new(), lists }
    }

    pub(super) fn finished(checked: &'s Sheet, program: &SheetCode) -> Self {
        Self::new(checked, program.storage.clone(), 0)
    }

    pub(super) fn list(&mut self, format: Format, values: impl Iterator<Item = Datum>, span: Span) -> Arc<Constants> {
        // Like those of a table, its zeros have no sign.
        let values = values.map(|value| if value.as_number() == Some(0.0) { Datum::Number(0.0) } else { value });
        self.lists += 1;
        Arc::new(Constants {
            number: self.lists - 1,
            values: Column::new(String::new(), span, format, values.map(Some).collect()),
        })
    }

    /// A local's value in each object where that is a constant. All its instances must have been lowered.
    pub(super) fn constants(&mut self, scope: usize, local: usize) -> Arc<Constants> {
        if let Some(list) = self.locals.get(&(scope, local)) {
            return list.clone();
        }
        let checked = &self.checked.holdable.locals[scope][local];
        let mut values = vec![checked.default.clone(); self.checked.stats.scopes[scope].objects.len()];
        for (&row, &instance) in &checked.instances {
            if let Storage::Constant(value) = &self.storage[instance] {
                values[row] = value.clone();
            }
        }
        let list = self.list(checked.format, values.into_iter(), checked.span);
        self.locals.entry((scope, local)).or_insert(list).clone()
    }

    fn lowering<'t>(&'t mut self, tables: &'t Tables) -> Lowering<'t, 's> {
        Lowering { sheet: Some(self), ..Lowering::new(tables) }
    }

    fn of_objects<T>(
        &mut self,
        formulas: &BTreeMap<ObjectId, T>,
        tables: &Tables,
        diagnostics: &mut Diagnostics,
        lower: impl Fn(Lowering<'_, 's>, &T) -> Result<Body, Diagnostic>,
    ) -> Outcome<ObjectCode> {
        let bodies = diagnostic::all(formulas.iter().map(|(&object, formula)| {
            Ok((object, lower(self.lowering(tables), formula).map_err(|problem| diagnostics.report(problem))?))
        }));
        bodies.map(ObjectCode::from_iter)
    }

    fn step(&mut self, id: VariableId, tables: &Tables) -> Result<Option<Body>, Diagnostic> {
        let variable = &self.checked.variables[id];
        if variable.owner.is_some() {
            let while_active = self.lowering(tables).variable(id, variable)?;
            if let Some(constant) = crate::program::machine::constant(&while_active, tables) {
                self.storage[id] = Storage::Constant(constant);
                return Ok(None);
            }
            return self.lowering(tables).local_instance(id, variable).map(Some);
        }
        self.lowering(tables).variable(id, variable).map(Some)
    }
}

/// `lists` counts those of the whole program.
pub(super) fn lower(
    sheet: &Sheet,
    tables: &Tables,
    lists: &mut usize,
    diagnostics: &mut Diagnostics,
) -> Outcome<SheetCode> {
    let storage = sheet.variables.iter().map(|variable| {
        if variable.is_plain_input() { Storage::Input } else { Storage::Field(Type::of(variable.format)) }
    });
    let mut data = SheetData::new(sheet, storage.collect(), *lists);
    let steps = diagnostic::all(sheet.order.iter().map(|&variable| {
        let body = data.step(variable, tables).map_err(|problem| diagnostics.report(problem))?;
        Ok(body.map(|general| Step { variable, routine: Routine { general, fast: None } }))
    }))?;
    let requirements =
        data.of_objects(&sheet.formulas.requirements, tables, diagnostics, |lowering, all| lowering.requirements(all))?;
    let durations =
        data.of_objects(&sheet.formulas.durations, tables, diagnostics, |lowering, ticks| lowering.duration(ticks))?;
    let holes = data.of_objects(&sheet.formulas.holes, tables, diagnostics, |lowering, all| lowering.holes(all))?;
    let explained = with_ids(sheet.explained()).filter(|(_, variable)| variable.has_breakdown());
    let breakdowns =
        explained.filter_map(|(id, variable)| Some((id, data.lowering(tables).breakdown(id, variable)?))).collect();
    let locals = sheet
        .holdable
        .locals
        .iter()
        .enumerate()
        .map(|(scope, locals)| (0..locals.len()).map(|local| data.constants(scope, local)).collect());
    let locals = locals.collect();
    let steps = steps.into_iter().flatten().collect();
    *lists = data.lists;
    let program = SheetCode {
        steps,
        storage: data.storage,
        accumulators: data.accumulators.into(),
        locals,
        requirements,
        durations,
        holes,
        breakdowns,
        awaits: sheet.awaits.as_slice().into(),
    };
    super::start::check_defaults(sheet, &program, tables, diagnostics);
    Ok(program)
}
