//! A quicker way to run fast bodies whose values each fit a word, which most do.
//!
//! A body becomes a flat list of calls over the sheet's frame: its stats, its constants and some scratch.
//! The calls are the built-ins that [`Machine`](crate::program::machine::Machine) uses, without the cost of tagged values.

use super::Values;
use super::stats::{fits_word, to_datum, to_word};
use crate::base::id::{Reg, VariableId};
use crate::lang::operation::{Op, Rounding, Word, WordFn};
use crate::lang::{Datum, Type};
use crate::program::machine::Host;
use crate::program::{Block, Body, Instruction, Place, SheetCode, Storage};
use rules_runtime::cpu::Bounded;
use rules_runtime::number::whole;
use std::collections::HashMap;

/// A position in the frame.
type Slot = u32;

/// With more variants, the loop would jump through a table before each call.
#[derive(Debug)]
enum Action {
    Call(WordFn, [Slot; 3]),
    Rare(Box<Rare>),
}

#[derive(Debug)]
enum Rare {
    Read(Place, Type),
    /// An operation on tables or a question to the sheet, which take tagged values.
    Apply(Op, Vec<(Slot, Type)>, Type),
    /// Skips this many actions unless the slot holds true.
    SkipUnless(usize),
    Skip(usize),
}

/// One body.
#[derive(Debug)]
pub(super) struct Calls {
    /// Each with the slot that it writes or tests.
    actions: Vec<(Action, Slot)>,
    result: Slot,
}

/// The flat form of a sheet. Each stat is also kept as a word, in the type that fast bodies give and read it in.
#[derive(Debug)]
pub(super) struct Flat {
    /// The body of each step, unless it needs text, pairs, recovery or a loop, with the stat and the type that it gives.
    pub(super) steps: Vec<Option<(Calls, VariableId, Type)>>,
    /// The inputs that are their own stats, and so may have no step that writes their word.
    pub(super) inputs: Vec<(VariableId, Type)>,
    /// What each sheet's frame starts as.
    pub(super) frame: Vec<u64>,
}

impl Flat {
    pub(super) fn new(program: &SheetCode) -> Self {
        let bodies = program.steps.iter().map(|step| (step.variable, step.routine.fastest()));
        let is_input = |stat: VariableId| program.storage[stat] == Storage::Input;
        let inputs = bodies.clone().filter(|&(stat, _)| is_input(stat));
        let mut frame = Frame { words: vec![0; program.storage.len()], ..Frame::default() };
        let steps = bodies.map(|(stat, body)| {
            let input = is_input(stat).then_some(stat);
            let slots = vec![None; body.registers.len()];
            let mut flattener = Flattener { body, input, frame: &mut frame, actions: Vec::new(), slots, scratch: 0 };
            let result = flattener.block(&body.root)?;
            Some((Calls { actions: flattener.actions, result }, stat, body.result_type()))
        });
        Self {
            steps: steps.collect(),
            inputs: inputs.map(|(input, body)| (input, body.result_type())).collect(),
            frame: frame.words,
        }
    }
}

impl Calls {
    #[inline(always)]
    pub(super) fn run(&self, frame: &mut [u64], sheet: &Values) -> Option<u64> {
        let mut actions = self.actions.iter();
        while let Some(&(ref action, slot)) = actions.next() {
            match *action {
                Action::Call(function, [a, b, c]) => {
                    frame[slot as usize] = function(frame[a as usize], frame[b as usize], frame[c as usize])?;
                }
                Action::Rare(ref rare) => actions = actions.as_slice()[rare.run(slot, frame, sheet)?..].iter(),
            }
        }
        Some(frame[self.result as usize])
    }
}

impl Rare {
    /// Gives the number of actions to skip. Inlined, it would take the registers of the loop that calls it.
    #[cold]
    #[inline(never)]
    fn run(&self, slot: Slot, frame: &mut [u64], sheet: &Values) -> Option<usize> {
        frame[slot as usize] = match *self {
            Self::Read(place, ty) => to_word(&sheet.read(place), ty)?,
            Self::Apply(ref op, ref operands, ty) => to_word(&apply(op, operands, frame, sheet)?, ty)?,
            Self::SkipUnless(_) if bool::of(frame[slot as usize]) => return Some(0),
            Self::SkipUnless(count) | Self::Skip(count) => return Some(count),
        };
        Some(0)
    }
}

fn apply(op: &Op, operands: &[(Slot, Type)], frame: &[u64], sheet: &Values) -> Option<Datum> {
    let datum = |&(slot, ty): &(Slot, Type)| to_datum(frame[slot as usize], ty);
    match (op, operands) {
        (Op::Ask(question), [only]) => sheet.answer(question, &datum(only)),
        (_, [only]) => op.apply([&datum(only)].into_iter(), sheet.tables(), &[]),
        _ => op.apply(operands.iter().map(datum).collect::<Vec<_>>().iter(), sheet.tables(), &[]),
    }
}

#[derive(Default)]
struct Frame {
    words: Vec<u64>,
    constants: HashMap<u64, Slot>,
    /// The slots that all bodies use for their registers.
    scratch: Vec<Slot>,
}

fn push(words: &mut Vec<u64>, word: u64) -> Slot {
    words.push(word);
    words.len() as Slot - 1
}

struct Flattener<'b> {
    body: &'b Body,
    /// The input that this body checks, if that is its own stat.
    input: Option<VariableId>,
    frame: &'b mut Frame,
    actions: Vec<(Action, Slot)>,
    slots: Vec<Option<Slot>>,
    /// How many of the frame's scratch slots this body has taken.
    scratch: usize,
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
    fn fresh(&mut self) -> Slot {
        if self.scratch == self.frame.scratch.len() {
            self.frame.scratch.push(push(&mut self.frame.words, 0));
        }
        self.scratch += 1;
        self.frame.scratch[self.scratch - 1]
    }

    fn act(&mut self, action: Action) -> Slot {
        let slot = self.fresh();
        self.actions.push((action, slot));
        slot
    }

    fn block(&mut self, block: &Block) -> Option<Slot> {
        for &reg in &block.order {
            let ty = Some(self.body.type_of(reg)).filter(|&ty| fits_word(ty))?;
            self.slots[reg] = Some(match self.body.instruction(reg) {
                Instruction::Constant(datum) => {
                    let word = to_word(datum, ty)?;
                    let Frame { words, constants, .. } = &mut *self.frame;
                    *constants.entry(word).or_insert_with(|| push(words, word))
                }
                Instruction::Read(Place::Stat(stat)) => stat.index() as Slot,
                &Instruction::Read(Place::Input(input))
                    if self.input == Some(input) && ty == self.body.result_type() =>
                {
                    input.index() as Slot
                }
                Instruction::Read(place) => self.act(Action::Rare(Rare::Read(*place, ty).into())),
                Instruction::Apply(op, operands) | Instruction::Attempt(op, operands, _) => {
                    self.act(self.operation(op, operands, ty)?)
                }
                Instruction::If(condition, blocks) => self.branches(*condition, blocks)?,
                Instruction::Recover(_) | Instruction::Each(..) => return None,
            });
        }
        self.slots[block.result]
    }

    fn operation(&self, op: &Op, operands: &[Reg], ty: Type) -> Option<Action> {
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
                let operands = operands.iter().map(|&operand| Some((self.slots[operand]?, self.body.type_of(operand))));
                return Some(Action::Rare(Rare::Apply(op.clone(), operands.collect::<Option<_>>()?, ty).into()));
            }
        };
        let slot = |position: usize| operands.get(position).map_or(Some(0), |&operand| self.slots[operand]);
        Some(Action::Call(function, [slot(0)?, slot(1)?, slot(2)?]))
    }

    fn branches(&mut self, condition: Reg, blocks: &[Block; 2]) -> Option<Slot> {
        let condition = self.slots[condition]?;
        let result = self.fresh();
        let mut starts = [0; 2];
        for (start, block) in starts.iter_mut().zip(blocks) {
            *start = self.actions.len();
            // How far to skip is not known yet.
            self.actions.push((Action::Rare(Rare::Skip(0).into()), condition));
            let value = self.block(block)?;
            self.actions.push((Action::Call(COPY, [value; 3]), result));
        }
        self.actions[starts[0]].0 = Action::Rare(Rare::SkipUnless(starts[1] - starts[0]).into());
        self.actions[starts[1]].0 = Action::Rare(Rare::Skip(self.actions.len() - starts[1] - 1).into());
        Some(result)
    }
}
