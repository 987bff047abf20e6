//! A sheet's batch: a block with an array for each value, and loops over its lanes that vectorise.

use crate::backend::rust::body::{Context, Role};
use crate::backend::rust::expression::{Expression, TextForm, register_type};
use crate::backend::rust::sites::Sites;
use crate::backend::rust::value::entry_type;
use crate::backend::rust::{Emitter, fmt, prose};
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::Type;
use crate::lang::operation::{Aspect, Builtin, Op, Question};
use crate::lang::table::Search;
use crate::program::{Body, Instruction, Place, Storage};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// Steps wait for each other. In a short loop, the CPU overlaps them with those of the next lanes.
const STEPS_IN_A_LOOP: usize = 5;
const LOOPS_IN_A_FUNCTION: usize = 12;

/// Whether a loop that holds this body can still be vectorised.
fn vectorises(body: &Body) -> bool {
    body.typed_instructions().all(|(instruction, ty)| match instruction {
        _ if matches!(ty, Type::Text | Type::Dice | Type::Pair) => false,
        Instruction::Apply(op, operands) | Instruction::Attempt(op, operands, _) => match op {
            Op::Builtin(builtin) => {
                !builtin.is_costly()
                    && !matches!(builtin, Builtin::Less | Builtin::Equal | Builtin::Add | Builtin::Subtract)
            }
            Op::Search(_, search) => {
                *search == Search::Exact && operands.iter().all(|&key| body.type_of(key) != Type::Text)
            }
            Op::Round { .. }
            | Op::Same
            | Op::Select
            | Op::Cell(..)
            | Op::Element(_)
            | Op::Ask(Question::Object(Aspect::Acts, _)) => true,
            _ => false,
        },
        Instruction::Each(..) => false,
        _ => true,
    })
}

impl Emitter<'_> {
    /// The public types of a batch. `getter` gives a stat of the entity `self`.
    pub(in crate::backend::rust) fn batch_types(
        &self,
        id: SheetId,
        getter: impl Fn(VariableId) -> TokenStream,
    ) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let module = &idents.module;
        let [batch, entity] = &idents.batch;
        let getters = with_ids::<VariableId, _>(sheet.stats()).map(|(variable, stat)| {
            let name = &idents.variables[variable].getter;
            let doc = self.variable_doc(id, stat, "The stat");
            let ty = self.public_type(stat.format, &quote!(&'a str));
            let value = getter(variable);
            quote!(#doc #[inline] pub fn #name(self) -> #ty { #value })
        });
        let batch_doc = format!(" Many of the sheet {} that share their objects.", prose(&sheet.name));
        let entity_doc = format!(" The stats of one entity in a [`{}`].", batch.as_str());
        let debug_name = entity.as_str();
        let debug = fmt::debug(
            &quote!(#entity<'_>),
            &quote!(f.debug_tuple(#debug_name).field(&rt::batch::Block::inputs(self.block, self.lane)).finish()),
        );
        quote! {
            #[doc = #batch_doc]
            pub type #batch = rt::batch::Batch<#module::Block>;

            #[doc = #entity_doc]
            #[derive(Clone, Copy)]
            pub struct #entity<'a> {
                block: &'a #module::Block,
                lane: usize,
            }

            impl<'a> #entity<'a> { #(#getters)* }

            #debug
        }
    }

    /// The parts of `impl Block` that do not depend on how it stores its lanes.
    pub(in crate::backend::rust) fn block_basics(&self, id: SheetId) -> TokenStream {
        let idents = &self.idents.sheets[id];
        let sheet = &idents.sheet;
        let inputs = &idents.inputs;
        let [_, entity] = &idents.batch;
        quote! {
            type Sheet = super::#sheet;
            type Inputs = super::#inputs;
            type Entity<'a> = super::#entity<'a>;

            #[inline]
            fn single(shared: &Self::Sheet, inputs: Self::Inputs) -> Result<Self::Sheet, Error> {
                let mut sheet = Clone::clone(shared);
                super::#sheet::update(&mut sheet, |old| *old = inputs).map(|()| sheet)
            }

            #[inline(always)]
            fn given(&self) -> &Self::Given {
                &self.given
            }

            #[inline(always)]
            fn entity(&self, lane: usize) -> Self::Entity<'_> {
                super::#entity { block: self, lane }
            }
        }
    }

    /// How a block holds a stat, unless it is an input or a constant: the type in its array, and in a register.
    fn lane_type(&self, id: SheetId, variable: VariableId) -> Option<(TokenStream, Type)> {
        match self.code.sheets[id].storage[variable] {
            Storage::Input | Storage::Constant(_) => None,
            Storage::Narrow => Some((quote!(i32), Type::Whole)),
            Storage::Field(ty) => Some(Type::of(ty.format())).map(|ty| (register_type(ty), ty)),
        }
    }

    fn lane_input(&self, id: SheetId, input: VariableId, [block, lane]: &[TokenStream; 2]) -> Expression {
        let field = &self.idents.sheets[id].variables[input].field;
        self.from_public_type(
            quote!(#block.given.#field[#lane]),
            self.schema.sheets[id].variables[input].format,
            TextForm::Place,
        )
    }

    fn lane_stat(&self, id: SheetId, variable: VariableId, at @ [block, lane]: &[TokenStream; 2]) -> Expression {
        let field = self.idents.sheets[id].variables[variable].stored();
        match (self.lane_type(id, variable), &self.code.sheets[id].storage[variable]) {
            (Some((_, Type::Whole)), _) => Expression::widened(quote!(#block.#field[#lane]), Type::Whole),
            (Some((_, ty)), _) => Expression::atom(quote!(#block.#field[#lane]), ty).with_text(TextForm::Place),
            (None, Storage::Constant(datum)) => {
                Expression::constant(datum, entry_type(self.schema.sheets[id].variables[variable].format))
            }
            (None, _) => self.lane_input(id, variable, at),
        }
    }

    /// `value` as an element of a stat's array.
    fn as_element(&self, id: SheetId, variable: VariableId, value: Expression) -> Option<TokenStream> {
        let (_, ty) = self.lane_type(id, variable)?;
        Some(if ty == Type::Whole { value.into_type(ty).narrowed() } else { value.into_type(ty).owned() })
    }

    /// The public types, and the block for the sheet's private module.
    pub(super) fn batch(&self, id: SheetId) -> (TokenStream, TokenStream) {
        let sheet = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let public = |variable, at| self.lane_stat(id, variable, &at).unsigned();
        let types = self.batch_types(id, |variable| {
            self.to_public_type(
                public(variable, [quote!(self.block), quote!(self.lane)]),
                sheet.variables[variable].format,
            )
            .borrowed()
        });
        let by_name = self.stat_arms(id, |variable| Some(public(variable, [quote!(self), quote!(lane)])));
        let fields: Vec<_> = sheet.inputs().map(|(input, _)| &idents.variables[input].field).collect();
        let input_types = sheet.inputs().map(|(_, input)| self.public_type_inside(input.format, &quote!(rt::Text)));
        let mut stats = Vec::new();
        let mut stat_types = Vec::new();
        let mut singles = Vec::new();
        for (variable, _) in with_ids::<VariableId, _>(&sheet.variables) {
            let Some((element, _)) = self.lane_type(id, variable) else { continue };
            stats.push(idents.variables[variable].stored());
            stat_types.push(element);
            singles.push(self.as_element(id, variable, self.stat(id, variable, &quote!(values))));
        }
        let parts = self.wide_parts(id);
        let basics = self.block_basics(id);
        let names: Vec<_> = (0..parts.len()).map(|part| format_ident!("Wide{part}")).collect();
        let block = quote! {
            #[derive(Clone, Debug)]
            #[repr(align(64))]
            pub struct Given {
                #(pub(super) #fields: [#input_types; rt::cpu::LANES],)*
            }

            #[derive(Clone, Debug)]
            pub struct Block {
                pub(super) given: Given,
                #(pub(super) #stats: [#stat_types; rt::cpu::LANES],)*
            }

            impl rt::batch::Block for Block {
                type Given = Given;
                #basics

                #[inline]
                fn filled(sheet: &Self::Sheet) -> Self {
                    let values = &sheet.state.values;
                    _ = values;
                    Self {
                        given: Given { #(#fields: ::core::array::repeat(Clone::clone(&values.inputs.#fields))),* },
                        #(#stats: ::core::array::repeat(#singles),)*
                    }
                }

                #[inline]
                fn store(&mut self, lane: usize, sheet: &Self::Sheet) {
                    let values = &sheet.state.values;
                    self.set_inputs(lane, Clone::clone(&values.inputs));
                    #(self.#stats[lane] = #singles;)*
                }

                #[inline(always)]
                fn inputs_in(given: &Given, lane: usize) -> Self::Inputs {
                    _ = (given, lane);
                    Self::Inputs { #(#fields: Clone::clone(&given.#fields[lane])),* }
                }

                #[inline(always)]
                fn set_inputs(&mut self, lane: usize, inputs: Self::Inputs) {
                    _ = (lane, &inputs);
                    #(self.given.#fields[lane] = inputs.#fields;)*
                }

                #[inline]
                fn stat(&self, lane: usize, name: &str) -> Option<Value> {
                    _ = lane;
                    let value = match <Values as sheet::Stats>::position(name)? { #by_name _ => Value::Boolean(false) };
                    Some(value)
                }

                #[inline]
                fn compute(&mut self, shared: &Self::Sheet, strays: &mut rt::cpu::Strays, next: Option<&Self>) {
                    #(rt::cpu::wide::<#names>(self, &shared.state.values, strays, next);)*
                }
            }

            #(
                struct #names;

                impl rt::cpu::Wide for #names {
                    type Block = Block;
                    type Shared = Values;

                    #[inline(always)]
                    fn run(block: &mut Block, values: &Values, strays: &mut rt::cpu::Strays, fetch: impl ::core::ops::Fn(usize, usize)) {
                        _ = (&block, values, &strays, &fetch);
                        #parts
                    }
                }
            )*
        };
        (types, block)
    }

    /// The loops of each function. A step that cannot be vectorised gets a loop apart, so the others still are.
    fn wide_parts(&self, id: SheetId) -> Vec<TokenStream> {
        let bodies = &self.lanes[id];
        let at = [quote!(block), quote!(lane)];
        let read = |place, ty| match place {
            Place::Stat(stat) => self.lane_stat(id, stat, &at).cast_to_type(ty),
            Place::Input(input) => self.lane_input(id, input, &at).cast_to_type(ty),
            _ => self.read_place(id, place, ty, &quote!(values)),
        };
        let step = |(variable, body): &(VariableId, Body)| {
            let (statements, result) = self.body(
                body,
                &Context { subject: "", role: Role::Lane, read: &read, needs_result: true },
                &mut Sites::default(),
            );
            let field = self.idents.sheets[id].variables[*variable].stored();
            let store =
                self.as_element(id, *variable, result.clone()).map(|element| quote!(block.#field[lane] = #element;));
            let result = result.borrowed();
            let limit = self.lane_limit(id, *variable, &at);
            let store = store.unwrap_or_else(|| quote!(_ = #result;));
            quote!({ #statements #store #limit })
        };
        let in_loop = |steps: &[(VariableId, Body)]| {
            let steps = steps.iter().map(step);
            quote!('lanes: for lane in 0..rt::cpu::LANES { if false { continue 'lanes; } let mut strayed = strays[lane]; _ = &mut strayed; #(#steps)* strays[lane] = strayed; })
        };
        let runs = bodies.chunk_by(|a, b| vectorises(&a.1) == vectorises(&b.1));
        let loops: Vec<TokenStream> = runs.flat_map(|run| run.chunks(STEPS_IN_A_LOOP)).map(in_loop).collect();
        let count = loops.len();
        let loops: Vec<_> =
            loops.iter().enumerate().map(|(position, code)| quote!(fetch(#position, #count); #code)).collect();
        let chunks = loops.chunks(LOOPS_IN_A_FUNCTION).map(|loops| quote!(#(#loops)*));
        chunks.chain(bodies.is_empty().then(TokenStream::new)).collect()
    }

    /// Leaves it to the single sheet to judge a lane that exceeds a limit or a slot, or in which other objects would act.
    fn lane_limit(&self, id: SheetId, variable: VariableId, at: &[TokenStream; 2]) -> Option<TokenStream> {
        let holdings = &self.schema.sheets[id].holdable;
        let value = self.lane_stat(id, variable, at).into_type(Type::Number).operand();
        if holdings.gate_of(variable).is_some() {
            let shared = self.stat(id, variable, &quote!(values));
            return Some(quote!(strayed |= (#value != #shared) as u64;));
        }
        let slot = holdings.slots.iter().position(|&size| size == Some(variable));
        let is_over = slot.map(|slot| quote!(values.holdings.cells[#slot] as f64 > #value));
        let is_over = is_over
            .or_else(|| holdings.limits.iter().any(|limit| limit.excess == variable).then(|| quote!(#value > 0.0)))?;
        Some(quote!(strayed |= (#is_over) as u64;))
    }
}
