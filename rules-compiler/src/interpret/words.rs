//! A quicker way to run tuned bodies whose values each fit a word, which most do.
//!
//! A body becomes a flat list of calls over a small frame. The calls are the same built-ins that
//! [`Machine`](super::machine::Machine) uses, without the cost of tagged values.

use crate::datum::Datum;
use crate::id::{Reg, VariableId};
use crate::ir::{Ask, Block, Body, Instruction, Op, Place, Rounding, SheetProgram, Storage, Type, Word, WordFn};
use crate::table::Tables;
use rules_runtime::cpu::Bounded;
use rules_runtime::number::whole;

/// A position in the frame. Being a byte, it needs no bounds check.
type Slot = u8;
/// Where a call finds its own constant.
const IMMEDIATE: Slot = Slot::MAX;

pub(super) type Frame = [u64; 256];

#[derive(Debug)]
enum Action {
    /// Puts the constant in [`IMMEDIATE`] first.
    Call(WordFn, [Slot; 3], u64),
    /// A stat, out of the sheet's words.
    Load(VariableId),
    Read(Place, Type),
    /// An operation on tables, which takes tagged values.
    Other(Box<(Op, Vec<(Slot, Type)>, Type)>),
    /// Skips this many actions unless the slot holds true.
    SkipUnless(usize),
    Skip(usize),
}

#[derive(Debug)]
pub(super) struct Words {
    /// Each with the slot that it writes or tests.
    actions: Vec<(Action, Slot)>,
    result: Slot,
}

#[inline(always)]
pub(super) fn to_word(datum: &Datum, ty: Type) -> Option<u64> {
    Some(match (datum, ty) {
        (&Datum::Number(number), Type::Whole) => (number as i64).word(),
        (&Datum::Whole(whole), Type::Number) => (whole as f64).word(),
        (&Datum::Number(number), _) => number.word(),
        (&Datum::Whole(whole), _) => whole.word(),
        (&Datum::Boolean(boolean), _) => boolean.word(),
        (&Datum::Dice(dice), _) => dice.word(),
        (&Datum::Row(row), _) => row as u64,
        _ => return None,
    })
}

#[inline(always)]
pub(super) fn to_datum(word: u64, ty: Type) -> Datum {
    match ty {
        Type::Whole => Datum::Number(word as i64 as f64),
        Type::Boolean => Datum::Boolean(Word::of(word)),
        Type::Dice => Datum::Dice(Word::of(word)),
        Type::Row(_) => Datum::Row(word as usize),
        _ => Datum::Number(Word::of(word)),
    }
}

/// The quick form of a sheet. Each stat is also kept as a word, in the type that tuned bodies give and read it in.
#[derive(Debug)]
pub(crate) struct Quick {
    /// For each step, the type of its word, and its body if that has a quick form.
    pub(super) steps: Vec<(Type, Option<Words>)>,
    /// The inputs that are their own stats, and so may have no step that writes their word.
    pub(super) inputs: Vec<(VariableId, Type)>,
}

impl Quick {
    pub(crate) fn new(program: &SheetProgram) -> Self {
        let tuned = program
            .steps
            .iter()
            .map(|step| (step.variable, step.routine.tuned.as_ref().unwrap_or(&step.routine.general)));
        let inputs = tuned.clone().filter(|&(stat, _)| program.storage[stat] == Storage::Input);
        Self {
            steps: tuned.map(|(_, body)| (body.result_type(), Words::new(body))).collect(),
            inputs: inputs.map(|(input, body)| (input, body.result_type())).collect(),
        }
    }
}

impl Words {
    /// Unless the body needs text, pairs, recovery or a larger frame.
    fn new(body: &Body) -> Option<Self> {
        let mut flattener = Flattener { body, actions: Vec::new(), slots: vec![None; body.registers.len()], next: 0 };
        let result = flattener.block(&body.root)?;
        Some(Self { actions: flattener.actions, result })
    }

    /// `read` gives a place's value, and `ask` answers what only the sheet can.
    #[inline(always)]
    pub(super) fn run(
        &self,
        frame: &mut Frame,
        tables: &Tables,
        stats: &[u64],
        read: impl Fn(Place) -> Datum,
        ask: impl Fn(&Ask, &Datum) -> Option<Datum>,
    ) -> Option<u64> {
        let mut actions = self.actions.iter();
        while let Some((action, slot)) = actions.next() {
            frame[usize::from(*slot)] = match action {
                Action::Call(function, [a, b, c], constant) => {
                    frame[usize::from(IMMEDIATE)] = *constant;
                    function(frame[usize::from(*a)], frame[usize::from(*b)], frame[usize::from(*c)])?
                }
                Action::Load(stat) => stats[*stat],
                Action::Read(place, ty) => to_word(&read(*place), *ty)?,
                Action::Other(other) => {
                    let (op, operands, ty) = &**other;
                    let datum = |&(slot, ty): &(Slot, Type)| to_datum(frame[usize::from(slot)], ty);
                    let result = match (op, &operands[..]) {
                        (Op::Ask(question), [only]) => ask(question, &datum(only)),
                        (_, [only]) => op.apply([&datum(only)].into_iter(), tables, &[]),
                        _ => op.apply(operands.iter().map(datum).collect::<Vec<_>>().iter(), tables, &[]),
                    };
                    to_word(&result?, *ty)?
                }
                Action::SkipUnless(_) if frame[usize::from(*slot)] != 0 => continue,
                Action::SkipUnless(count) | Action::Skip(count) => {
                    actions = actions.as_slice()[*count..].iter();
                    continue;
                }
            };
        }
        Some(frame[usize::from(self.result)])
    }
}

struct Flattener<'b> {
    body: &'b Body,
    actions: Vec<(Action, Slot)>,
    slots: Vec<Option<Slot>>,
    next: Slot,
}

const COPY: WordFn = |word, _, _| Some(word);

fn rounding(rounding: Rounding) -> WordFn {
    macro_rules! each {
        ($($variant:ident),*) => {
            match rounding { $(Rounding::$variant => |x, _, _| Some(Rounding::$variant.apply(Bounded, Word::of(x)).word())),* }
        };
    }
    each!(Floor, Ceil, TowardZero, AwayFromZero, HalfAway)
}

impl Flattener<'_> {
    fn fresh(&mut self) -> Option<Slot> {
        self.next = self.next.checked_add(1)?;
        Some(self.next - 1)
    }

    fn constant(&self, reg: Reg) -> Option<u64> {
        if let Instruction::Constant(datum) = self.body.instruction(reg) {
            to_word(datum, self.body.type_of(reg))
        } else {
            None
        }
    }

    /// The slot of a register. A constant only gets one where it cannot be an immediate.
    fn slot(&mut self, reg: Reg) -> Option<Slot> {
        let Some(constant) = self.constant(reg) else { return self.slots[reg] };
        let slot = self.fresh()?;
        self.actions.push((Action::Call(COPY, [IMMEDIATE; 3], constant), slot));
        Some(slot)
    }

    fn call(&mut self, function: WordFn, operands: &[Reg]) -> Option<Action> {
        let (mut slots, mut immediate) = ([IMMEDIATE; 3], None);
        for (position, &operand) in operands.iter().enumerate() {
            match self.constant(operand) {
                Some(constant) if immediate.is_none() => immediate = Some(constant),
                _ => *slots.get_mut(position)? = self.slot(operand)?,
            }
        }
        Some(Action::Call(function, slots, immediate.unwrap_or(0)))
    }

    fn block(&mut self, block: &Block) -> Option<Slot> {
        for &reg in &block.order {
            let ty = Some(self.body.type_of(reg)).filter(|ty| !matches!(ty, Type::Text | Type::Name | Type::Pair))?;
            let action = match self.body.instruction(reg) {
                Instruction::Constant(_) => continue,
                Instruction::Read(Place::Stat(stat)) => Action::Load(*stat),
                Instruction::Read(place) => Action::Read(*place, ty),
                Instruction::Apply(op, operands) | Instruction::Attempt(op, operands, _) => {
                    self.operation(op, operands, ty)?
                }
                Instruction::If(condition, blocks) => {
                    self.slots[reg] = Some(self.branches(*condition, blocks)?);
                    continue;
                }
                Instruction::Recover(_) => return None,
            };
            self.slots[reg] = Some(self.fresh()?);
            self.actions.push((action, self.slots[reg]?));
        }
        self.slot(block.result)
    }

    fn operation(&mut self, op: &Op, operands: &[Reg], ty: Type) -> Option<Action> {
        let function: WordFn = match op {
            Op::Builtin(builtin) => builtin.on_words()?,
            Op::Round { rounding: mode, is_bounded: true } => rounding(*mode),
            Op::Same if self.body.type_of(operands[0]) == Type::Number => {
                |a, b, _| Some((f64::of(a) == f64::of(b)).word())
            }
            Op::Same => |a, b, _| Some((a == b).word()),
            Op::Select => |holds, then, otherwise| Some(std::hint::select_unpredictable(holds != 0, then, otherwise)),
            Op::FloorDivide => |a, b, _| Some(whole::floor_divide(Word::of(a), Word::of(b)).word()),
            _ => {
                let operands = operands.iter().map(|&operand| Some((self.slot(operand)?, self.body.type_of(operand))));
                return Some(Action::Other(Box::new((op.clone(), operands.collect::<Option<_>>()?, ty))));
            }
        };
        self.call(function, operands)
    }

    fn branches(&mut self, condition: Reg, blocks: &[Block; 2]) -> Option<Slot> {
        let (condition, result) = (self.slot(condition)?, self.fresh()?);
        let mut starts = [0; 2];
        for (start, block) in starts.iter_mut().zip(blocks) {
            *start = self.actions.len();
            self.actions.push((Action::Skip(0), condition));
            let value = self.block(block)?;
            self.actions.push((Action::Call(COPY, [value; 3], 0), result));
        }
        self.actions[starts[0]].0 = Action::SkipUnless(starts[1] - starts[0]);
        self.actions[starts[1]].0 = Action::Skip(self.actions.len() - starts[1] - 1);
        Some(result)
    }
}
