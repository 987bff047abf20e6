//! One body → statements and a result.

use super::expression::{Expression, TextForm, plain, register_type};
use super::sites::Sites;
use super::value::from_word;
use super::{Emitter, name_search};
use crate::base::id::Reg;
use crate::lang::operation::{Builtin, Op, Syntax};
use crate::lang::{Datum, Type};
use crate::program::{Block, Body, Fault, Instruction, OfEffect, Place};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::HashSet;

/// How deeply values that are used once are written into their users.
const INLINED_DEPTH: usize = 12;
/// Each `let` opens a scope in the debug info, and a few thousand of those crash rustc.
const MOST_LETS: usize = 100;

/// Gives the value of a place, as a type.
pub(super) type Reader<'r> = &'r dyn Fn(Place, Type) -> Expression;

/// What a body is part of.
pub(super) struct Context<'c> {
    /// The stat or function, for faults.
    pub(super) subject: &'c str,
    pub(super) role: Role,
    pub(super) read: Reader<'c>,
    pub(super) needs_result: bool,
}

/// What kind of function a body is in, which decides how it fails and how it rounds.
pub(super) enum Role {
    /// It has the path `P` in `path`. That makes the checks of these registers.
    AnyPath { admissions: HashSet<Reg> },
    /// It only runs where `P` is the fast path.
    FastPath,
    /// It runs for one effect, and has the type `P` but no value of it.
    OfObject,
    /// It cannot fail.
    Plain,
    /// It hands amounts to `note`, and returns `None` if it fails.
    Notes,
    /// It is in the loop `'lanes`, which must not branch: a failure sets `strayed` and goes on with a blank value.
    Lane,
}

impl Emitter<'_> {
    /// The statements of `body`, and its result.
    pub(super) fn body(&self, body: &Body, context: &Context<'_>, sites: &mut Sites) -> (TokenStream, Expression) {
        let mut uses = vec![0_u32; body.registers.len()];
        let root = context.needs_result.then_some(&body.root);
        let results = body.instructions().flat_map(Instruction::blocks).chain(root).map(|block| block.result);
        body.instructions().flat_map(Instruction::operands).chain(results).for_each(|reg| uses[reg] += 1);
        let values = vec![None; body.registers.len()];
        let is_lane = matches!(context.role, Role::Lane);
        Writer { emitter: self, body, context, sites, is_lane, uses, values, recovering: Vec::new(), variables: 0 }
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
    code: Expression,
    /// If `code` is an `Option`, what to do about `None`.
    failure: Option<TokenStream>,
    /// That form is the least work for rustc.
    suits_let_else: bool,
    is_note: bool,
}

impl Statement {
    fn tokens(&self, is_declared: bool) -> TokenStream {
        let Self { variable, code, is_note, .. } = self;
        let pattern = variable.as_ref().map_or_else(|| quote!(_), ToTokens::to_token_stream);
        let keyword = (variable.is_some() && !is_declared).then(|| quote!(let));
        match &self.failure {
            None if *is_note => quote!(#code;),
            None => quote!(#keyword #pattern = #code;),
            Some(failure) if self.suits_let_else && !is_declared => {
                quote!(let Some(#pattern) = #code else { #failure };)
            }
            Some(failure) => {
                quote!(#keyword #pattern = match #code { Some(value) => value, None => #failure };)
            }
        }
    }
}

struct Writer<'w> {
    emitter: &'w Emitter<'w>,
    body: &'w Body,
    context: &'w Context<'w>,
    sites: &'w mut Sites,
    is_lane: bool,
    uses: Vec<u32>,
    /// The expression for each register, and how deep it is.
    values: Vec<Option<(Expression, usize)>>,
    /// The labels of the enclosing attempts, and whether anything breaks to each.
    recovering: Vec<(TokenStream, bool)>,
    variables: usize,
}

impl Writer<'_> {
    fn get(&self, reg: Reg) -> Expression {
        self.values[reg].clone().expect("a register is defined before it is used").0
    }

    fn block(&mut self, block: &Block) -> (TokenStream, Expression) {
        let mut statements: Vec<Statement> = Vec::new();
        for &reg in &block.order {
            let instruction = self.body.instruction(reg);
            let ty = self.body.type_of(reg);
            let depth = instruction
                .operands()
                .filter_map(|operand| Some(self.values[operand].as_ref()?.1 + 1))
                .max()
                .unwrap_or(0);
            let code = self.instruction(reg);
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
            self.values[reg] = Some((Expression::atom(quote!(#variable), code.ty).with_text(text), 0));
            let failure = match instruction {
                Instruction::Attempt(_, _, fault) => Some(self.failure(fault.as_ref(), ty)),
                _ => None,
            };
            let is_note = variable.is_none() && matches!(instruction, Instruction::Apply(Op::Note(_), _));
            statements.push(Statement {
                variable,
                suits_let_else: code.is_atom() && !self.is_lane,
                code,
                failure,
                is_note,
            });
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
    fn instruction(&mut self, reg: Reg) -> Expression {
        let ty = self.body.type_of(reg);
        let is_admission = matches!(&self.context.role, Role::AnyPath { admissions } if admissions.contains(&reg));
        match self.body.instruction(reg) {
            Instruction::Constant(Datum::Text(text)) if ty == Type::Name => {
                Expression::integer(self.emitter.code.names.index_of(text).unwrap_or(0) as i64, ty)
            }
            Instruction::Constant(datum) => Expression::constant(datum, ty),
            Instruction::Read(Place::Draw(position)) => {
                let position = plain(*position);
                Expression::atom(quote!(_words[#position]), ty)
            }
            &Instruction::Read(Place::Effect(part)) => match part {
                OfEffect::Given(position, format) => {
                    let position = plain(position);
                    from_word(&quote!(_given[#position]), format).into_type(ty)
                }
                OfEffect::Stacks => Expression::widened(quote!(_stacks), Type::Whole).into_type(ty),
                OfEffect::Carried(_) => Expression::atom(quote!(carried), ty).with_text(TextForm::Place),
            },
            Instruction::Read(place) => (self.context.read)(*place, ty),
            &Instruction::Attempt(Op::Cell(table, column), ref row, _) => {
                let row = self.get(row[0]);
                self.emitter.if_filled(table, column, &row, &self.emitter.cell_as(table, column, &row, ty))
            }
            Instruction::Attempt(_, operands, _) if is_admission => {
                let number = self.get(operands[0]);
                Expression::atom(quote!(P::admit(#number)), ty)
            }
            Instruction::Apply(op, operands) | Instruction::Attempt(op, operands, _) => {
                self.apply(op, &operands.iter().map(|&operand| self.get(operand)).collect::<Vec<_>>(), ty)
            }
            Instruction::If(condition, blocks) => {
                let condition = self.get(*condition);
                let (first, then) = self.branch(&blocks[0]);
                let (second, otherwise) = self.branch(&blocks[1]);
                Expression::compound(quote!(if #condition { #first #then } else { #second #otherwise }), ty)
            }
            Instruction::Each(object, first, block) => {
                let first = self.get(*first).owned();
                let (statements, next) = self.branch(block);
                let sheet = self.sheet();
                let object = plain(*object);
                let ty_of_carried = register_type(ty);
                let each =
                    quote!(for (_given, _stacks) in #sheet.view().each(#object) { #statements carried = #next; });
                Expression::compound(quote!({ let mut carried: #ty_of_carried = #first; #each carried }), ty)
            }
            Instruction::Recover(blocks) => {
                let [done, failed] = ["done", "failed"].map(|name| label(&format!("{name}{}", self.variables)));
                self.variables += 1;
                self.recovering.push((failed.clone(), false));
                let (attempt, result) = self.branch(&blocks[0]);
                let can_fail = self.recovering.pop().is_some_and(|(_, is_used)| is_used);
                let (fallback, otherwise) = self.branch(&blocks[1]);
                let keep_label = (!can_fail).then(|| quote!(if false { break #failed; }));
                Expression::compound(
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
                    Default::default()
                }),
            };
        }
        let Some(fault) = fault else {
            return if matches!(self.context.role, Role::Notes) {
                quote!(return None)
            } else {
                quote!(return P::give_up())
            };
        };
        let site = self.sites.add(fault.site(self.context.subject, self.emitter.sources));
        let values = fault.values.iter().map(|&value| self.get(value));
        // Plain numbers need no dropping, which spares rustc much work.
        if values.clone().all(|value| matches!(value.ty, Type::Number | Type::Whole)) {
            let numbers = values.map(|value| value.cast_to_type(Type::Number));
            return quote!(return P::fault(&#site, &[#(#numbers),*]));
        }
        let values = values.map(|value| self.emitter.dynamic(value));
        quote!(return P::fault_with(&#site, &[#(#values),*]))
    }

    fn apply(&self, op: &Op, operands: &[Expression], ty: Type) -> Expression {
        let first = &operands[0];
        let arguments = operands.iter().map(Expression::argument);
        let call = match op {
            Op::Builtin(Builtin::FromWhole) if self.is_lane => return first.clone().cast_to_type(ty),
            Op::Builtin(Builtin::FromWhole | Builtin::ToWhole) | Op::Spell => return first.clone().into_type(ty),
            Op::Builtin(builtin) => return builtin_call(*builtin, operands),
            Op::Same => return Expression::infix(first, "==", &operands[1], ty),
            &Op::Cell(table, column) => return self.emitter.cell_as(table, column, first, ty),
            Op::Grid(table, columns) => return self.emitter.grid_cell(*table, columns, operands).into_type(ty),
            &Op::Search(table, search) => return self.emitter.search(table, search, operands),
            Op::Filter(filter) => return Expression::compound(self.emitter.filter(filter, operands), ty),
            Op::Find(cells) => return self.emitter.find(cells, operands).into_type(ty),
            &Op::NextRow(table) => {
                let module = &self.emitter.idents.tables[table].module;
                quote!(#module::next_row(#(#arguments),*))
            }
            Op::Round { rounding, is_bounded } => {
                let cpu = match self.context.role {
                    _ if *is_bounded => quote!(Bounded),
                    Role::AnyPath { .. } => quote!(path),
                    _ => quote!(Portable),
                };
                let function = format_ident!("{}", rounding.function());
                quote!(round::#function(#cpu, #first))
            }
            // After a blank value, nothing that was proved of a lane holds.
            Op::Element(list) if self.is_lane => {
                let position = first.cast(&quote!(usize));
                let last = list.values.cells.len().saturating_sub(1);
                let position = Expression::atom(quote!(::core::cmp::min(#position, #last)), Type::Name);
                return Emitter::element(list, &position).into_type(ty);
            }
            Op::Element(list) => return Emitter::element(list, first).into_type(ty),
            Op::Ask(question) => return self.emitter.ask(question, first, ty, &self.sheet()),
            Op::Note(line) => {
                let amount = self.emitter.dynamic(first.clone());
                let line = plain(*line);
                quote!(note(#line, #amount))
            }
            Op::FloorDivide => quote!(whole::floor_divide(#(#arguments),*)),
            Op::Select if ty == Type::Number && !self.is_lane => quote!(number::select(#(#arguments),*)),
            Op::Select => {
                let choices = operands.iter().map(Expression::borrowed);
                quote!(select(#(#choices),*))
            }
            Op::Pick { names, .. } => {
                name_search::pick(&names.iter().map(|name| name.as_str()).collect::<Vec<_>>(), &first.borrowed())
            }
            Op::Translate(positions) => {
                let arms = positions.iter().map(|&(name, position)| {
                    let name = plain(name);
                    let position = plain(position);
                    quote!(#name => Some(#position),)
                });
                return Expression::compound(quote!(match #first { #(#arms)* _ => None::<i64> }), ty);
            }
        };
        Expression::atom(call, ty)
    }

    /// The variable that holds the sheet's values.
    fn sheet(&self) -> TokenStream {
        if matches!(self.context.role, Role::Lane | Role::OfObject) { quote!(values) } else { quote!(self) }
    }
}

fn label(name: &str) -> TokenStream {
    let tick = proc_macro2::Punct::new('\'', proc_macro2::Spacing::Joint);
    let name = format_ident!("{name}");
    quote!(#tick #name)
}

fn builtin_call(builtin: Builtin, operands: &[Expression]) -> Expression {
    let ty = builtin.result();
    match builtin.syntax() {
        Syntax::Infix(operator) => Expression::infix(&operands[0], operator, &operands[1], ty),
        Syntax::Prefix(operator) => Expression::prefix(operator, &operands[0], ty),
        Syntax::Call(module, function) => {
            let module = format_ident!("{module}");
            let function = format_ident!("{function}");
            let arguments = operands.iter().map(Expression::argument);
            let arguments = if builtin.takes_list() { quote!([#(#arguments),*]) } else { quote!(#(#arguments),*) };
            Expression::atom(quote!(#module::#function(#arguments)), ty)
        }
    }
}
