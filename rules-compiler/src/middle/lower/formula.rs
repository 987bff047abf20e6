//! Orders a formula's terms, so that each is worked out once and only if it is needed.

use super::Lowering;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::{Reg, TermId};
use crate::base::limits;
use crate::check::term::{Formula, Term};
use crate::lang::operation::{Among, Aspect, Builtin, Op, Question};
use crate::lang::{Datum, Type};
use crate::program::{Block, Instruction, OfEffect, Place};

/// The terms of one formula that have been worked out on the way to the current instruction.
struct Available<'f> {
    formula: &'f Formula,
    running: Option<Reg>,
    registers: Vec<Option<Reg>>,
    /// In the order they became available, to forget those of a branch when it ends.
    log: Vec<TermId>,
    /// The size of the body at which this formula has grown too large.
    limit: usize,
}

impl Lowering<'_, '_> {
    /// `running` is what `value()` reads.
    pub(super) fn formula(&mut self, formula: &Formula, running: Option<Reg>) -> Result<Reg, Diagnostic> {
        let limit = self.code.len() + limits::EXPANDED_TERMS * 4;
        let mut available =
            Available { formula, running, registers: vec![None; formula.nodes.len()], log: Vec::new(), limit };
        self.term(formula.root, &mut available).ok_or_else(|| {
            let problem = Diagnostic::at(formula.span, "this formula is too large once its functions are expanded");
            problem.help("move a part of it into a stat of its own")
        })
    }

    /// Only branches recurse, so a long sum costs no stack.
    fn term(&mut self, root: TermId, available: &mut Available<'_>) -> Option<Reg> {
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            if available.registers[id].is_some() {
                pending.pop();
                continue;
            }
            let operands = available.formula.nodes[id].term.operands();
            let Some(values) =
                operands.iter().map(|&operand| available.registers[operand]).collect::<Option<Vec<Reg>>>()
            else {
                pending.extend(operands.iter().rev());
                continue;
            };
            if self.code.len() > available.limit {
                return None;
            }
            available.registers[id] = Some(self.node(id, &values, available)?);
            available.log.push(id);
        }
        available.registers[root]
    }

    fn node(&mut self, id: TermId, operands: &[Reg], available: &mut Available<'_>) -> Option<Reg> {
        let node = &available.formula.nodes[id];
        let ty = Type::of(node.format);
        let instruction = match &node.term {
            Term::Constant(datum) => Instruction::Constant(datum.clone()),
            &Term::Variable(variable) => Instruction::Read(Place::Stat(variable)),
            &Term::Input(input) => Instruction::Read(Place::Input(input)),
            &Term::StatOf(parameter, sheet, variable) => Instruction::Read(Place::StatOf(parameter, sheet, variable)),
            &Term::Given(position, format) => Instruction::Read(Place::Effect(OfEffect::Given(position, format))),
            Term::Owner => Instruction::Constant(Datum::Row(self.owner?.row)),
            &Term::Local { scope, local, .. } => return Some(self.local(scope, local, operands[0], ty)),
            &Term::Draw(position) => {
                return Some(self.code.push(Instruction::Read(Place::Draw(position)), Type::RandomBits));
            }
            Term::Series(_) => unreachable!("the checker lets no list be a value"),
            Term::Running => return available.running,
            &Term::Parameter(position) | &Term::Sheet(position, _) => return self.parameters[position],
            Term::After { .. } => return Some(operands[1]),
            Term::Apply(Op::Ask(Question::Object(Aspect::Stacks, Among { objects, parameter: None })), _) => {
                return Some(self.stacks(objects, operands[0]));
            }
            Term::Apply(op, _) => return Some(self.operation(op, operands, ty, node.span)),
            Term::Require { reason, .. } => {
                let fault = self.fault(reason.clone(), &operands[1..], node.span);
                Instruction::Attempt(Op::Builtin(Builtin::Require), vec![operands[0]], Some(fault))
            }
            &Term::If { then, otherwise, .. } => Instruction::If(
                operands[0],
                Box::new([self.branch(then, available)?, self.branch(otherwise, available)?]),
            ),
            &Term::Recover { attempt, fallback } => {
                Instruction::Recover(Box::new([self.branch(attempt, available)?, self.branch(fallback, available)?]))
            }
        };
        Some(self.code.push(instruction, ty))
    }

    fn branch(&mut self, id: TermId, available: &mut Available<'_>) -> Option<Block> {
        let before = available.log.len();
        self.code.open();
        let result = self.term(id, available)?;
        available.log.drain(before..).for_each(|term| available.registers[term] = None);
        Some(Block { order: self.code.close(), result })
    }
}
