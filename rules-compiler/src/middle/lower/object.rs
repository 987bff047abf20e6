//! Reading objects: whether they are active, their locals, and the formulas of one effect.

use super::Lowering;
use super::sheet::SheetData;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::{ObjectId, Reg, VariableId};
use crate::check::Condition;
use crate::check::term::Formula;
use crate::check::{Start, Variable};
use crate::lang::operation::{Among, Aspect, Builtin, Op, Question, Reason, Rounding};
use crate::lang::{Datum, Type};
use crate::program::{Block, Body, Instruction, Place, Storage};
use rules_runtime::error::Cause;
use std::ops::Range;

impl<'s> Lowering<'_, 's> {
    pub(super) fn data(&mut self) -> &mut SheetData<'s> {
        self.sheet.as_mut().expect("only the formulas of a sheet can read objects")
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub(super) fn when<E>(
        &mut self,
        condition: Option<Reg>,
        otherwise: Reg,
        then: impl FnOnce(&mut Self) -> Result<Reg, E>,
    ) -> Result<Reg, E> {
        let Some(condition) = condition else { return then(self) };
        self.code.open();
        let result = then(self)?;
        let blocks = [Block { order: self.code.close(), result }, Block { order: Vec::new(), result: otherwise }];
        Ok(self.code.push(Instruction::If(condition, Box::new(blocks)), self.code.type_of(otherwise)))
    }

    fn either(&mut self, condition: Option<Reg>, then: Reg, otherwise: Reg) -> Reg {
        let Ok(result) = self.when::<std::convert::Infallible>(condition, otherwise, |_| Ok(then));
        result
    }

    pub(super) fn ask(&mut self, object: ObjectId, aspect: Aspect, ty: Type) -> Reg {
        let scope = self.data().checked.stats.scopes.of_object(object);
        let row = self.code.constant(Datum::Row((object - scope.objects.start) as usize), Type::Row(scope.table));
        self.ask_row(&scope.objects, row, aspect, ty)
    }

    fn ask_row(&mut self, objects: &Range<ObjectId>, row: Reg, aspect: Aspect, ty: Type) -> Reg {
        self.code.push(Instruction::Apply(Op::Ask(Question::Object(aspect, Among::own(objects))), vec![row]), ty)
    }

    /// The stacks of the one of `objects` in `row`. An object has at least one while its own modifiers apply.
    pub(super) fn stacks(&mut self, objects: &Range<ObjectId>, row: Reg) -> Reg {
        let object = self.code.as_constant(row).and_then(Datum::as_row).map(|row| objects.start + row as ObjectId);
        let stacks = self.ask_row(objects, row, Aspect::Stacks, Type::Number);
        if !object.is_some_and(|object| self.acting.contains(&object)) {
            return stacks;
        }
        let one = self.code.number(1.0);
        self.code.apply(Builtin::Max, &[stacks, one])
    }

    /// Whether an object is active, unless that is certain.
    pub(super) fn is_active(&mut self, object: ObjectId) -> Option<Reg> {
        self.active.is_none_or(|active| active.object != object).then(|| self.ask(object, Aspect::Acts, Type::Boolean))
    }

    /// The step of a local that is not a constant. It has its default while its object is not active.
    pub(super) fn local_instance(mut self, id: VariableId, variable: &Variable) -> Result<Body, Diagnostic> {
        let Start::Formula(default) = &variable.start else { return self.variable(id, variable) };
        let default = self.formula(default, None)?;
        let is_active = variable.owner.and_then(|owner| self.is_active(owner.object));
        let value = self.when(is_active, default, |lowering| lowering.value(id, variable))?;
        Ok(self.code.finish(value))
    }

    /// A local of the object in `row`.
    pub(super) fn local(&mut self, scope: usize, local: usize, row: Reg, ty: Type) -> Reg {
        let sheet = self.data().checked;
        let held = &sheet.stats.scopes[scope];
        let checked = &sheet.holdable.locals[scope][local];
        let default = self.code.constant(checked.default.clone(), ty);
        if let Some(row) = self.code.as_constant(row).and_then(Datum::as_row) {
            let Some(&instance) = checked.instances.get(&row) else { return default };
            let Storage::Constant(value) = self.data().storage[instance].clone() else {
                return self.code.push(Instruction::Read(Place::Stat(instance)), ty);
            };
            let value = self.code.constant(value, ty);
            let is_active = self.is_active(held.object(row));
            return self.either(is_active, value, default);
        }
        let constants = self.data().constants(scope, local);
        let mut value = self.code.push(Instruction::Apply(Op::Element(constants), vec![row]), ty);
        for (&candidate, &instance) in &checked.instances {
            if !matches!(self.data().storage[instance], Storage::Constant(_)) {
                let candidate = self.code.constant(Datum::Row(candidate), Type::Row(held.table));
                let is_meant = self.code.push(Instruction::Apply(Op::Same, vec![row, candidate]), Type::Boolean);
                let computed = self.code.push(Instruction::Read(Place::Stat(instance)), ty);
                value = self.either(Some(is_meant), computed, value);
            }
        }
        let is_active = self.ask_row(&held.objects, row, Aspect::Acts, Type::Boolean);
        self.either(Some(is_active), value, default)
    }

    pub(super) fn requirements(mut self, requirements: &[Condition]) -> Result<Body, Diagnostic> {
        let mut result = self.code.constant(Datum::Boolean(true), Type::Boolean);
        for Condition { written, formula } in requirements {
            let holds = self.formula(formula, None)?;
            let fault = self.fault(Reason::naming(Cause::Requirement, [&**written]), &[], formula.span);
            result = self.check(Builtin::Require, &[holds], fault);
        }
        Ok(self.finish(result))
    }

    /// A duration rounds down, and is at least 1.
    pub(super) fn duration(mut self, formula: &Formula) -> Result<Body, Diagnostic> {
        let ticks = self.formula(formula, None)?;
        let [least, greatest] = [1, i32::MAX].map(|end| self.code.number(end.into()));
        let ticks = self.code.apply(Builtin::Max, &[ticks, least]);
        let ticks = self.code.apply(Builtin::Min, &[ticks, greatest]);
        let floor = Op::Round { rounding: Rounding::Floor, is_bounded: false };
        let whole = self.code.push(Instruction::Apply(floor, vec![ticks]), Type::Number);
        Ok(self.code.finish(whole))
    }

    pub(super) fn holes(mut self, holes: &[Formula]) -> Result<Body, Diagnostic> {
        self.takes_notes = true;
        for (position, hole) in (0..).zip(holes) {
            let value = self.formula(hole, None)?;
            self.note(position, value);
        }
        let done = self.code.constant(Datum::Boolean(true), Type::Boolean);
        Ok(self.code.finish(done))
    }
}
