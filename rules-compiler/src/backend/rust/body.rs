//! One body → statements and a result.

use super::value::{self, Code, TextForm};
use super::{Emitter, name_search};
use crate::base::id::Reg;
use crate::lang::operation::{Ask, Builtin, Op, Syntax};
use crate::lang::{Datum, Type};
use crate::program::{Block, Body, Fault, Instruction, Place};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::ops::Range;

/// How deeply values that are used once are written into their users.
const INLINED_DEPTH: usize = 12;
/// Each `let` opens a scope in the debug info, and a few thousand of those crash rustc.
const MOST_LETS: usize = 100;

/// The modules inside the runtime's `number`, which generated code imports along with that.
pub(super) const ARITHMETIC: [&str; 4] = ["math", "round", "small", "whole"];

/// What a body is part of.
pub(super) struct Context<'c> {
    /// The stat or function, for faults.
    pub(super) subject: &'c str,
    /// The expression for the CPU that rounds.
    pub(super) cpu: TokenStream,
    pub(super) read: &'c dyn Fn(Place, Type) -> Code,
}

impl Emitter<'_> {
    /// Faults `return` an `Err`, and other failures `None`.
    pub(super) fn body(&self, body: &Body, context: &Context<'_>) -> (TokenStream, Code) {
        self.write(body, context, false)
    }

    /// For the loop `'lanes`, which must not branch: a failure sets `strayed` and goes on with a blank value.
    pub(super) fn lane_body(&self, body: &Body, context: &Context<'_>) -> (TokenStream, Code) {
        self.write(body, context, true)
    }

    fn write(&self, body: &Body, context: &Context<'_>, is_lane: bool) -> (TokenStream, Code) {
        let mut uses = vec![0_u32; body.registers.len()];
        let results = body.instructions().flat_map(Instruction::blocks).chain([&body.root]).map(|block| block.result);
        body.instructions().flat_map(Instruction::operands).chain(results).for_each(|reg| uses[reg] += 1);
        let values = vec![None; body.registers.len()];
        Writer { emitter: self, body, context, is_lane, uses, values, recovering: Vec::new(), variables: 0 }
            .block(&body.root)
    }
}

/// Whether a body has a use for the CPU's own rounding.
pub(super) fn rounds(body: &Body) -> bool {
    body.instructions()
        .any(|instruction| matches!(instruction, Instruction::Apply(Op::Round { is_bounded: false, .. }, _)))
}

/// An instruction that is not written into its user.
struct Statement {
    /// None if nobody reads its value.
    variable: Option<Ident>,
    code: Code,
    /// If `code` is an `Option`, what to do about `None`.
    failure: Option<TokenStream>,
    /// That form is the least work for rustc.
    suits_let_else: bool,
}

impl Statement {
    fn tokens(&self, is_declared: bool) -> TokenStream {
        let Self { variable, code, .. } = self;
        let pattern = variable.as_ref().map_or_else(|| quote!(_), ToTokens::to_token_stream);
        let keyword = (variable.is_some() && !is_declared).then(|| quote!(let));
        match &self.failure {
            None => quote!(#keyword #pattern = #code;),
            Some(failure) if self.suits_let_else && !is_declared => {
                quote!(let rt::Some(#pattern) = #code else { #failure };)
            }
            Some(failure) => {
                quote!(#keyword #pattern = match #code { rt::Some(value) => value, rt::None => #failure };)
            }
        }
    }
}

struct Writer<'w> {
    emitter: &'w Emitter<'w>,
    body: &'w Body,
    context: &'w Context<'w>,
    is_lane: bool,
    uses: Vec<u32>,
    /// The expression for each register, and how deep it is.
    values: Vec<Option<(Code, usize)>>,
    /// The labels of the enclosing attempts, and whether anything breaks to each.
    recovering: Vec<(TokenStream, bool)>,
    variables: usize,
}

impl Writer<'_> {
    fn get(&self, reg: Reg) -> Code {
        self.values[reg].clone().expect("a register is defined before it is used").0
    }

    fn block(&mut self, block: &Block) -> (TokenStream, Code) {
        let mut statements: Vec<Statement> = Vec::new();
        for &reg in &block.order {
            let instruction = self.body.instruction(reg);
            let ty = self.body.type_of(reg);
            let depth = instruction
                .operands()
                .filter_map(|operand| Some(self.values[operand].as_ref()?.1 + 1))
                .max()
                .unwrap_or(0);
            let code = self.instruction(instruction, ty);
            let is_inlined = match instruction {
                Instruction::Constant(_) | Instruction::Read(_) => true,
                Instruction::Apply(..) => self.uses[reg] == 1 && depth < INLINED_DEPTH,
                _ => false,
            };
            if is_inlined {
                self.values[reg] = Some((code, depth));
                continue;
            }
            let variable = (self.uses[reg] > 0).then(|| format_ident!("v{}", self.variables));
            self.variables += usize::from(variable.is_some());
            let text = if code.text == TextForm::Owned { TextForm::Place } else { code.text };
            self.values[reg] = Some((Code::atom(quote!(#variable), code.ty).with_text(text), 0));
            let (failure, is_call) = match instruction {
                Instruction::Attempt(op, _, fault) => {
                    (Some(self.failure(fault.as_ref(), ty)), matches!(op, Op::Builtin(_)))
                }
                _ => (None, false),
            };
            statements.push(Statement { variable, code, failure, suits_let_else: is_call && !self.is_lane });
        }

        let variables: Vec<&Ident> = statements.iter().filter_map(|statement| statement.variable.as_ref()).collect();
        let declaration = (variables.len() > MOST_LETS).then(|| quote!(let (#(#variables),*);));
        let statements = statements.iter().map(|statement| statement.tokens(declaration.is_some()));
        (quote!(#declaration #(#statements)*), self.get(block.result))
    }

    fn branch(&mut self, block: &Block) -> (TokenStream, TokenStream) {
        let (statements, result) = self.block(block);
        (statements, result.owned())
    }

    /// The expression of an instruction. That of an attempt is an `Option`.
    fn instruction(&mut self, instruction: &Instruction, ty: Type) -> Code {
        match instruction {
            Instruction::Constant(Datum::Text(text)) if ty == Type::Name => {
                let index = self.emitter.code.names.index_of(text);
                Code::atom(quote!(#index), ty)
            }
            Instruction::Constant(datum) => value::constant(datum, ty),
            Instruction::Read(Place::Draw(position)) => Code::atom(quote!(_words[#position]), ty),
            Instruction::Read(place) => (self.context.read)(*place, ty),
            &Instruction::Attempt(Op::Cell(table, column), ref row, _) => {
                self.emitter.optional_cell(table, column, &self.get(row[0]), ty)
            }
            Instruction::Apply(op, operands) | Instruction::Attempt(op, operands, _) => {
                self.apply(op, &operands.iter().map(|&operand| self.get(operand)).collect::<Vec<_>>(), ty)
            }
            Instruction::If(condition, blocks) => {
                let condition = self.get(*condition);
                let (first, then) = self.branch(&blocks[0]);
                let (second, otherwise) = self.branch(&blocks[1]);
                Code::compound(quote!(if #condition { #first #then } else { #second #otherwise }), ty)
            }
            Instruction::Recover(blocks) => {
                let [done, failed] = ["done", "failed"].map(|name| label(&format!("{name}{}", self.variables)));
                self.variables += 1;
                self.recovering.push((failed.clone(), false));
                let (attempt, result) = self.branch(&blocks[0]);
                let can_fail = self.recovering.pop().is_some_and(|(_, is_used)| is_used);
                let (fallback, otherwise) = self.branch(&blocks[1]);
                let keep_label = (!can_fail).then(|| quote!(if false { break #failed; }));
                Code::compound(
                    quote!(#done: { #failed: { #keep_label #attempt break #done #result; } #fallback #otherwise }),
                    ty,
                )
            }
        }
    }

    fn failure(&mut self, fault: Option<&Fault>, ty: Type) -> TokenStream {
        if let Some((label, is_used)) = self.recovering.last_mut() {
            *is_used = true;
            return quote!(break #label);
        }
        if self.is_lane {
            let has_no_blank = matches!(ty, Type::Row(table) if self.emitter.schema.tables[table].len() == 0);
            return match has_no_blank {
                true => quote!(if true {
                    strays[lane] = 1;
                    continue 'lanes;
                } else {
                    0
                }),
                false => quote!({
                    strayed = 1;
                    rt::Default::default()
                }),
            };
        }
        let Some(fault) = fault else { return quote!(return rt::None) };
        let site = value::site(&fault.site(self.context.subject, self.emitter.sources));
        let values = fault.values.iter().map(|&value| self.get(value));
        // Plain numbers need no dropping, which spares rustc much work.
        let (function, values): (_, Vec<_>) =
            match values.clone().all(|value| matches!(value.ty, Type::Number | Type::Whole)) {
                true => (quote!(numeric_error), values.map(|value| value.into_type(Type::Number).borrowed()).collect()),
                false => (quote!(error), values.map(|value| self.emitter.dynamic(value)).collect()),
            };
        quote!(return rt::Err(rt::error::Site::#function(&const { #site }, &[#(#values),*])))
    }

    fn apply(&self, op: &Op, operands: &[Code], ty: Type) -> Code {
        let first = &operands[0];
        let arguments = operands.iter().map(Code::borrowed);
        let call = match op {
            Op::Builtin(Builtin::FromWhole) if self.is_lane => return first.clone().into_lane_type(ty),
            Op::Builtin(Builtin::FromWhole | Builtin::ToWhole) | Op::Spell => return first.clone().into_type(ty),
            Op::Builtin(builtin) => return builtin_call(*builtin, operands),
            Op::Same => return infix("==", operands, ty),
            &Op::Cell(table, column) if ty == Type::Name => return self.emitter.name_cell(table, column, first),
            &Op::Cell(table, column) => return self.emitter.cell(table, column, first).into_type(ty),
            Op::Grid(table, columns) => return self.emitter.grid_cell(*table, columns, operands).into_type(ty),
            &Op::Search(table, search) => self.emitter.search(table, search, operands),
            &Op::Tally(tally) => self.emitter.tally(tally, operands),
            &Op::NextRow(table) => {
                let module = self.emitter.table_module(table);
                quote!(#module::next_row(#first))
            }
            Op::Round { rounding, is_bounded } => {
                let cpu = if *is_bounded { &quote!(rt::cpu::Bounded) } else { &self.context.cpu };
                let function = format_ident!("{}", rounding.function());
                quote!(round::#function(#cpu, #first))
            }
            // After a blank value, nothing that was proved of a lane holds.
            Op::Element(list) if self.is_lane => {
                let position = first.cast(&quote!(usize));
                let last = list.values.cells.len() - 1;
                let position = Code::atom(quote!(::core::cmp::min(#position, #last)), Type::Name);
                return Emitter::element(list, &position).into_type(ty);
            }
            Op::Element(list) => return Emitter::element(list, first).into_type(ty),
            Op::Ask(question) => return ask(question, first, ty),
            Op::Note(line) => {
                let amount = self.emitter.dynamic(first.clone());
                quote!(notes.add(#line, #amount))
            }
            Op::FloorDivide => quote!(whole::floor_divide(#(#arguments),*)),
            Op::Select if ty == Type::Number && !self.is_lane => quote!(number::select(#(#arguments),*)),
            Op::Select => quote!(rt::select(#(#arguments),*)),
            Op::Pick { names, .. } => {
                name_search::pick(&names.iter().map(|name| name.as_str()).collect::<Vec<_>>(), &first.borrowed())
            }
            Op::Translate(positions) => {
                let arms = positions.iter().map(|&(name, position)| {
                    let name = Literal::usize_unsuffixed(name);
                    quote!(#name => rt::Some(#position),)
                });
                quote!(match #first { #(#arms)* _ => rt::None::<i64> })
            }
        };
        Code::atom(call, ty)
    }
}

/// A question to the sheet in the variable `values`, inside its private module.
fn ask(question: &Ask, operand: &Code, ty: Type) -> Code {
    match question {
        Ask::Has(Range { start, .. }) => Code::atom(quote!(has(values, #start, #operand)), ty),
        Ask::Stacks(Range { start, .. }) => {
            Code::atom(quote!(stacks(values, #start, #operand)), Type::Whole).into_type(ty)
        }
        Ask::Apply { open, stages: [first, last] } => {
            Code::atom(quote!(values.extras.apply(#open, #first, #last, #operand)), ty)
        }
        Ask::Strongest { open, rivalry, is_bonus } => {
            Code::atom(quote!(values.extras.strongest(#open, #rivalry, #is_bonus, #operand)), ty)
        }
        Ask::AddPercent { open, priority } => {
            Code::atom(quote!(values.extras.add_percent(#open, #priority, #operand)), ty)
        }
    }
}

fn label(name: &str) -> TokenStream {
    let tick = proc_macro2::Punct::new('\'', proc_macro2::Spacing::Joint);
    let name = format_ident!("{name}");
    quote!(#tick #name)
}

fn punctuation(operator: &str) -> TokenStream {
    let last = operator.len() - 1;
    let spacing = |at: usize| if at == last { proc_macro2::Spacing::Alone } else { proc_macro2::Spacing::Joint };
    operator
        .char_indices()
        .map(|(at, mark)| proc_macro2::TokenTree::from(proc_macro2::Punct::new(mark, spacing(at))))
        .collect()
}

fn infix(operator: &str, operands: &[Code], ty: Type) -> Code {
    let left = operands[0].operand();
    let operator = punctuation(operator);
    let right = operands[1].operand();
    Code::compound(quote!(#left #operator #right), ty)
}

fn builtin_call(builtin: Builtin, operands: &[Code]) -> Code {
    match builtin.syntax() {
        Syntax::Infix(operator) => infix(operator, operands, builtin.result()),
        Syntax::Prefix(operator) => {
            let operator = punctuation(operator);
            let operand = operands[0].operand();
            Code::compound(quote!(#operator #operand), builtin.result())
        }
        Syntax::Call(module, function) => {
            let parent = (module != "number" && !ARITHMETIC.contains(&module)).then(|| quote!(rt::));
            let module = format_ident!("{module}");
            let function = format_ident!("{function}");
            let arguments = operands.iter().map(Code::borrowed);
            let arguments = if builtin.takes_list() { quote!([#(#arguments),*]) } else { quote!(#(#arguments),*) };
            Code::atom(quote!(#parent #module::#function(#arguments)), builtin.result())
        }
    }
}
