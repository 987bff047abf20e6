//! One forward pass over a body, which folds constants and chooses each operation's cheapest form.

use super::facts::Facts;
use super::grid::Grid;
use super::known::{Known, Number, Summary};
use super::prune::prune;
use super::whole::Whole;
use crate::base::id::Reg;
use crate::lang::operation::{Aspect, Builtin, Op, Question};
use crate::lang::table::{Column, Tables};
use crate::lang::{Datum, Type};
use crate::program::{Block, Body, Builder, Fault, Instruction, KnownTexts, Place};
use rules_runtime::objects::MOST_PIECES;
use rules_runtime::{Text, table};

/// Longer columns of text stay out of the names, which would repeat them.
const MOST_NAMED_ROWS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Path {
    General,
    Fast,
    /// Guarded too, but all in floats and without names, which is what vectorises.
    Lanes,
}

/// The new body so far, and the arithmetic that appends to it.
pub(super) struct Arithmetic {
    pub(super) builder: Builder,
    pub(super) path: Path,
    /// How many `Recover`s would catch a failure here.
    recovering: usize,
    /// The result and the operands of the latest division.
    pub(super) last_quotient: Option<(Reg, [Number; 2])>,
}

impl Arithmetic {
    /// Whether a guard here would leave the fast path.
    pub(super) fn can_guard(&self) -> bool {
        self.path != Path::General && self.recovering == 0
    }

    pub(super) fn attempt(&mut self, builtin: Builtin, operands: &[Reg], fault: Option<Fault>) -> Reg {
        self.builder.push(Instruction::Attempt(Op::Builtin(builtin), operands.to_vec(), fault), builtin.result())
    }

    /// All the forms of a register.
    fn know(&mut self, reg: Reg, facts: Facts) -> Known {
        match self.builder.type_of(reg) {
            Type::Number => Known::Number(self.of_float(reg, facts)),
            Type::Whole => {
                let number = self.of_whole(Whole { reg, low: facts.low as i64, high: facts.high as i64 });
                Known::Number(Number {
                    facts: Facts { is_checked_nonzero: facts.is_checked_nonzero, ..number.facts },
                    ..number
                })
            }
            Type::Name => Known::Text {
                text: self.builder.push(Instruction::Apply(Op::Spell, vec![reg]), Type::Text),
                name: Some(reg),
            },
            Type::Text => Known::Text { text: reg, name: None },
            _ => Known::Other(reg),
        }
    }

    /// The form of a value that costs nothing more.
    fn cheapest(&self, known: Known) -> Reg {
        known.as_number().and_then(|number| self.native_whole(number)).map_or(known.plain(), |whole| whole.reg)
    }
}

pub(super) struct Rewriter<'r> {
    old: &'r Body,
    tables: &'r Tables,
    names: &'r mut KnownTexts,
    read: &'r dyn Fn(Place) -> Summary,
    code: Arithmetic,
    known: Vec<Option<Known>>,
    /// Whether an operation that is always reached has failed on constants.
    always_fails: bool,
}

/// A body whose result has yet to be given its form.
pub(super) struct Rewritten {
    code: Arithmetic,
    result: Known,
    always_fails: bool,
}

impl<'r> Rewriter<'r> {
    pub(super) fn run(
        old: &'r Body,
        path: Path,
        tables: &'r Tables,
        names: &'r mut KnownTexts,
        read: &'r dyn Fn(Place) -> Summary,
    ) -> Rewritten {
        let code = Arithmetic { builder: Builder::default(), path, recovering: 0, last_quotient: None };
        let mut rewriter =
            Self { old, tables, names, read, code, known: vec![None; old.registers.len()], always_fails: false };
        let result = rewriter.block(&old.root);
        Rewritten { code: rewriter.code, result, always_fails: rewriter.always_fails }
    }

    fn get(&self, reg: Reg) -> Known {
        self.known[reg].expect("a register is defined before it is used")
    }

    fn block(&mut self, block: &Block) -> Known {
        for &reg in &block.order {
            self.known[reg] = Some(self.instruction(reg));
        }
        self.get(block.result)
    }

    fn branch(&mut self, block: &Block) -> (Vec<Reg>, Known) {
        self.code.builder.open();
        let result = self.block(block);
        (self.code.builder.close(), result)
    }

    fn instruction(&mut self, reg: Reg) -> Known {
        let ty = self.old.type_of(reg);
        match self.old.instruction(reg) {
            Instruction::Constant(datum) => self.constant(datum, ty),
            read @ Instruction::Read(Place::Draw(_)) => Known::Other(self.code.builder.push(read.clone(), ty)),
            &Instruction::Read(place) => match (self.read)(place) {
                Summary { constant: Some(datum), .. } => self.constant(&datum, ty),
                Summary { ty, facts, .. } => {
                    let reg = self.code.builder.push(Instruction::Read(place), ty);
                    self.code.know(reg, facts)
                }
            },
            Instruction::Apply(op, operands) => self.operation(op, operands, false, None, ty),
            Instruction::Attempt(op, operands, fault) => self.operation(op, operands, true, fault.as_ref(), ty),
            Instruction::If(condition, blocks) => {
                let condition = self.get(*condition).plain();
                if let Some(&Datum::Boolean(holds)) = self.code.builder.as_constant(condition) {
                    return self.block(&blocks[usize::from(!holds)]);
                }
                if let Some(cell) = Grid::of(self.old, reg).and_then(|grid| self.grid(grid)) {
                    return cell;
                }
                let branches = [self.branch(&blocks[0]), self.branch(&blocks[1])];
                self.merge(branches, |blocks| Instruction::If(condition, blocks))
            }
            Instruction::Recover(blocks) => {
                self.code.recovering += 1;
                let attempt = self.branch(&blocks[0]);
                self.code.recovering -= 1;
                let is_simple = |&reg: &Reg| {
                    matches!(
                        self.code.builder.instruction(reg),
                        Instruction::Constant(_) | Instruction::Read(_) | Instruction::Apply(..)
                    )
                };
                if attempt.0.iter().all(is_simple) {
                    self.code.builder.splice(attempt.0);
                    return attempt.1;
                }
                let branches = [attempt, self.branch(&blocks[1])];
                self.merge(branches, Instruction::Recover)
            }
            Instruction::Each(object, first, block) => {
                let first = self.get(*first).plain();
                let (order, result) = self.branch(block);
                let turn = Box::new(Block { order, result: result.plain() });
                let reg = self.code.builder.push(Instruction::Each(*object, first, turn), ty);
                self.code.know(reg, Facts::FINITE)
            }
        }
    }

    fn grid(&mut self, Grid { table, columns, row, position }: Grid) -> Option<Known> {
        // A row that is only found inside a branch is not known yet.
        let row = self.known[row]?.plain();
        let position = self.get(position).as_number()?;
        let is_within = position.facts.low >= 0.0 && position.facts.high < columns.len() as f64;
        let position = self.code.as_index(position).filter(|_| is_within && self.code.path != Path::Lanes)?;
        let tables = self.tables;
        let forms = columns.iter().map(|&column| self.cell_form(&tables[table].columns[column], Type::Number, false));
        let (ty, facts) = forms.reduce(|a, b| (if a.0 == b.0 { a.0 } else { Type::Number }, a.1.either(b.1)))?;
        let reg = self.code.builder.push(Instruction::Apply(Op::Grid(table, columns.into()), vec![row, position]), ty);
        Some(self.code.know(reg, facts))
    }

    /// Joins two branches in the best form that both results have.
    fn merge(
        &mut self,
        branches: [(Vec<Reg>, Known); 2],
        instruction: impl FnOnce(Box<[Block; 2]>) -> Instruction,
    ) -> Known {
        let [(first, a), (second, b)] = branches;
        let numbers = a.as_number().zip(b.as_number());
        let wholes = numbers.and_then(|(a, b)| Some([self.code.native_whole(a)?.reg, self.code.native_whole(b)?.reg]));
        let names = a.as_name().zip(b.as_name()).map(<[Reg; 2]>::from);
        let [a, b] = wholes.or(names).unwrap_or([a.plain(), b.plain()]);
        let blocks = Box::new([Block { order: first, result: a }, Block { order: second, result: b }]);
        let reg = self.code.builder.push(instruction(blocks), self.code.builder.type_of(a));
        self.code.know(reg, numbers.map_or(Facts::ANYTHING, |(a, b)| a.facts.either(b.facts)))
    }

    fn constant(&mut self, datum: &Datum, ty: Type) -> Known {
        if let Some(number) = datum.as_number() {
            return Known::Number(self.code.constant(number));
        }
        let reg = self.code.builder.constant(datum.clone(), ty);
        let Datum::Text(text) = datum else { return Known::Other(reg) };
        let name = (self.code.path != Path::Lanes).then(|| {
            self.names.intern(text);
            self.code.builder.constant(datum.clone(), Type::Name)
        });
        Known::Text { text: reg, name }
    }

    fn operation(&mut self, op: &Op, operands: &[Reg], can_fail: bool, fault: Option<&Fault>, ty: Type) -> Known {
        let operands: Vec<Known> = operands.iter().map(|&operand| self.get(operand)).collect();
        let constants: Option<Vec<&Datum>> =
            operands.iter().map(|operand| self.code.builder.as_constant(operand.plain())).collect();
        match constants.map(|constants| op.apply(constants.into_iter(), self.tables, &[])) {
            Some(Some(datum)) => return self.constant(&datum, ty),
            Some(None) => self.always_fails |= fault.is_some() && !self.code.builder.is_in_branch(),
            None => {}
        }
        let is_reported = self.code.path == Path::General && self.code.recovering == 0;
        let fault = fault.filter(|_| is_reported).map(|fault| Fault {
            values: fault.values.iter().map(|&value| self.code.cheapest(self.get(value))).collect(),
            ranges: operands.iter().map(|operand| operand.as_number().map(|x| [x.facts.low, x.facts.high])).collect(),
            ..fault.clone()
        });
        if let Some(numbers) = operands.iter().map(|operand| operand.as_number()).collect::<Option<Vec<Number>>>()
            && let Some(known) = self.code.numeric(op, &numbers, fault.as_ref())
        {
            return known;
        }

        let plain = || operands.iter().map(|operand| operand.plain()).collect();
        let names: Option<Vec<Reg>> = operands.iter().map(|operand| operand.as_name()).collect();
        let (op, operands, ty, facts) = match (op, names) {
            (Op::Builtin(Builtin::FromBoolean), _) => {
                (Op::Builtin(Builtin::WholeFromBoolean), plain(), Type::Whole, Facts::whole(0.0, 1.0))
            }
            (Op::Builtin(Builtin::TextIdentical), Some(names)) => (Op::Same, names, ty, Facts::ANYTHING),
            (Op::Pick { names: options, .. }, name) => {
                let facts = Facts::whole(0.0, (options.len() - 1) as f64);
                name.map_or_else(
                    || (op.clone(), plain(), Type::Whole, facts),
                    |name| (self.translation(options), name, Type::Whole, facts),
                )
            }
            (&Op::Cell(table, column), _) => {
                let (ty, facts) =
                    self.cell_form(&self.tables[table].columns[column], ty, self.code.path != Path::Lanes);
                (op.clone(), plain(), ty, facts)
            }
            (Op::Element(list), _) => {
                let (ty, facts) = self.cell_form(&list.values, ty, false);
                let position = operands[0].as_number().and_then(|position| self.code.as_index(position));
                (op.clone(), position.map_or_else(plain, |position| vec![position]), ty, facts)
            }
            (Op::Find(cells), _) => {
                (op.clone(), plain(), Type::Whole, Facts::whole(0.0, cells.column(self.tables).cells.len() as f64))
            }
            (Op::Ask(Question::Object(Aspect::Local { .. }, _)), _) => (op.clone(), plain(), ty, Facts::FINITE),
            (Op::Ask(Question::Object(Aspect::Stacks, _)), _) => {
                (op.clone(), plain(), Type::Whole, Facts::whole(0.0, MOST_PIECES.into()))
            }
            (Op::Search(..), _) => {
                let keys = operands
                    .iter()
                    .map(|&key| key.as_number().and_then(|key| self.code.as_index(key)).unwrap_or(key.plain()));
                (op.clone(), keys.collect(), ty, Facts::ANYTHING)
            }
            (Op::Builtin(builtin), _) => (op.clone(), plain(), ty, Arithmetic::range_of(*builtin)),
            _ => (op.clone(), plain(), ty, Facts::ANYTHING),
        };
        let instruction =
            if can_fail { Instruction::Attempt(op, operands, fault) } else { Instruction::Apply(op, operands) };
        let reg = self.code.builder.push(instruction, ty);
        self.code.know(reg, facts)
    }

    fn cell_form(&mut self, column: &Column, ty: Type, can_name: bool) -> (Type, Facts) {
        let summary = column.summary();
        match ty {
            Type::Number if summary.is_whole => (Type::Whole, Facts::whole(summary.low, summary.high)),
            Type::Text if can_name && column.cells.len() <= MOST_NAMED_ROWS => {
                column.cells.iter().flatten().filter_map(Datum::as_text).for_each(|text| _ = self.names.intern(text));
                (Type::Name, Facts::ANYTHING)
            }
            _ => (ty, Facts { may_be_negative_zero: false, ..Facts::range(summary.low, summary.high) }),
        }
    }

    /// Every name that can reach this point is already among the names.
    fn translation(&self, options: &[Text]) -> Op {
        let positions =
            self.names.iter().enumerate().filter_map(|(name, text)| Some((name, table::pick(text, options)?)));
        Op::Translate(positions.collect())
    }
}

impl Rewritten {
    pub(super) fn has_name(&self) -> bool {
        self.result.as_name().is_some()
    }

    pub(super) fn guard_input(&mut self) {
        if let Known::Number(number) = self.result {
            self.result = Known::Number(self.code.small_input(number));
        }
    }

    /// The body, for a result that no later step reads.
    pub(super) fn into_body(self) -> Body {
        let result = self.code.cheapest(self.result);
        prune(self.code.builder.finish(result))
    }

    pub(super) fn finish(self, is_name: bool, prefers_whole: bool) -> (Body, Summary) {
        let number = self.result.as_number();
        let whole =
            number.filter(|_| prefers_whole).and_then(|number| self.code.as_whole(number)).map(|whole| whole.reg);
        let result =
            self.result.as_name().filter(|_| is_name).or(whole).unwrap_or_else(|| self.code.cheapest(self.result));
        let constant = self.code.builder.as_constant(self.result.plain()).filter(|_| !self.always_fails).cloned();
        let summary = Summary {
            ty: self.code.builder.type_of(result),
            facts: number.map_or(Facts::ANYTHING, |number| number.facts),
            constant,
        };
        (prune(self.code.builder.finish(result)), summary)
    }
}
