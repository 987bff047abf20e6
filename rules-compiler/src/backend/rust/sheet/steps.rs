//! The code that recomputes a sheet, in chunks of steps that each have a bit in a mask.

use crate::backend::rust::Emitter;
use crate::backend::rust::body;
use crate::backend::rust::expression::{Expression, hexadecimal, plain};
use crate::backend::rust::routine::{Surroundings, path_parameter};
use crate::backend::rust::sites::Sites;
use crate::base::id::{SheetId, VariableId};
use crate::lang::Type;
use crate::program::{Body, Instruction, Place, Step, Storage};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::HashMap;

/// How many steps, or groups of them, one test of the mask can skip.
const GROUP: usize = 4;

/// A float stays in a variable until the next multiple of this many steps.
const NEARBY: usize = GROUP * GROUP;

/// A setter holds its own copy of up to this many steps, which then test no mask.
const MOST_INLINED: u32 = 64;

/// A mask is written with up to this many words, or runs of them.
const MOST_RUNS: usize = 16;

/// Code that runs if any of some steps is dirty.
struct Guarded {
    mask: u64,
    comment: Option<TokenStream>,
    code: TokenStream,
    /// The variables that it defines for later steps, each with its value if the code is skipped.
    kept: Vec<(TokenStream, TokenStream)>,
}

impl Guarded {
    fn statement(&self) -> TokenStream {
        let mask = hexadecimal(self.mask);
        let comment = &self.comment;
        let code = &self.code;
        let (variables, stored): (Vec<_>, Vec<_>) = self.kept.iter().cloned().unzip();
        match variables.len() {
            0 => quote!(#comment if dirty & #mask != 0 { #code }),
            _ => {
                quote!(#comment let (#(#variables,)*) = if dirty & #mask != 0 { #code (#(#variables,)*) } else { (#(#stored,)*) };)
            }
        }
    }

    fn group(members: &[Self]) -> Self {
        Self {
            mask: members.iter().fold(0, |mask, member| mask | member.mask),
            comment: if let [only] = members { only.comment.clone() } else { None },
            code: if let [only] = members { only.code.clone() } else { members.iter().map(Self::statement).collect() },
            kept: members.iter().flat_map(|member| member.kept.clone()).collect(),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn steps(&self, sheet: SheetId, sites: &mut Sites) -> TokenStream {
        let layout = &self.layouts[sheet];
        let limits = self.limits(sheet, layout);
        let numbers: Vec<_> = (0..layout.schedule.chunks.len()).map(plain).collect();
        let chunks = layout.schedule.chunks.iter().map(|steps| {
            self.chunk(
                sheet,
                &steps.iter().map(|&step| &self.code.sheets[sheet].steps[step]).collect::<Vec<_>>(),
                sites,
            )
        });
        // A short sheet is inlined into each setter, where its mask is a constant.
        let fast = match numbers.len() {
            // After one test for run-time modifiers, the optimiser drops that of each `OPEN` stat.
            1 if !layout.catalog.open.is_empty() => quote! {
                if self.additions.has_modifiers() {
                    ::core::hint::cold_path();
                    return sheet::called::<0>(self, dirty[0]);
                }
                sheet::inlined::<0>(self, dirty[0])
            },
            1 => quote!(sheet::inlined::<0>(self, dirty[0])),
            _ => quote!(#(sheet::fast::<#numbers>(self, dirty[#numbers])?;)* Some(())),
        };
        let keep_result = (layout.catalog.has_immunity || !layout.catalog.pools.is_empty()).then(|| {
            quote!(
                #[inline(always)]
                fn keep_result(&mut self, is_last: bool) {
                    rt::objects::keep_result(self, is_last);
                }
            )
        });
        let count = plain(numbers.len());
        quote! {
            pub const ALL: &[u64] = &[u64::MAX; #count];

            impl Recompute for Values {
                #[inline(always)]
                fn fast(&mut self, dirty: &[u64]) -> Option<()> {
                    #fast
                }

                #[inline]
                fn general(&mut self, dirty: &[u64]) -> Result<(), Error> {
                    #(sheet::general::<#numbers>(self, dirty[#numbers])?;)*
                    Ok(())
                }

                #keep_result
                #limits
            }

            #(impl Chunk<#numbers> for Values { #chunks })*
        }
    }

    /// The body of the setter of `input`, which makes the steps of `dirty` run.
    pub(super) fn setting(&self, sheet: SheetId, input: VariableId, dirty: &[u64]) -> TokenStream {
        let field = &self.idents.sheets[sheet].variables[input].field;
        let mask = mask(dirty);
        let arguments = quote!(|values| &mut values.inputs.#field, value, &#mask);
        let count: u32 = dirty.iter().map(|word| word.count_ones()).sum();
        if dirty.len() == 1 || !(1..=MOST_INLINED).contains(&count) {
            return quote!(self.state.set(#arguments));
        }
        let chunks = dirty.iter().enumerate().filter(|&(_, &word)| word != 0).map(|(chunk, &word)| {
            let chunk = plain(chunk);
            let word = hexadecimal(word);
            quote!(sheet::inlined::<#chunk>(values, #word)?;)
        });
        quote!(self.state.set_with(#arguments, |values| { #(#chunks)* Some(()) }))
    }

    fn chunk(&self, sheet: SheetId, steps: &[&Step], sites: &mut Sites) -> TokenStream {
        let rounds = steps.iter().any(|step| body::rounds(&step.routine.general)).then(|| {
            quote!(
                const ROUNDS: bool = true;
            )
        });
        let path = path_parameter(steps.iter().map(|step| &step.routine));
        let dirty = if steps.is_empty() { quote!(_) } else { quote!(dirty) };
        let mut guarded = self.guarded_steps(sheet, steps, sites);
        while guarded.len() > 2 * GROUP {
            guarded = guarded.chunks(GROUP).map(Guarded::group).collect();
        }
        let statements = guarded.iter().map(Guarded::statement);
        quote! {
            #rounds

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn run<P: Path>(&mut self, #path, #dirty: u64) -> Result<(), P::Stop> {
                #(#statements)*
                Ok(())
            }
        }
    }

    fn guarded_steps(&self, sheet: SheetId, steps: &[&Step], sites: &mut Sites) -> Vec<Guarded> {
        // The stats whose values are also in a variable, with its name and type.
        let mut variables: HashMap<VariableId, Expression> = HashMap::new();
        let mut guarded = Vec::new();
        for (bit, &&Step { variable: id, ref routine }) in steps.iter().enumerate() {
            if bit % NEARBY == 0 {
                variables.retain(|_, variable| variable.ty == Type::Whole);
            }
            let read = |place: Place, ty: Type| match place {
                Place::Stat(stat) if let Some(variable) = variables.get(&stat).filter(|variable| variable.ty == ty) => {
                    variable.clone()
                }
                _ => self.read_place(sheet, place, ty, &quote!(self)),
            };
            let variable = self.variable_for(sheet, steps, bit);
            let finish = |result: Expression| match &variable {
                None => self.store(sheet, id, result),
                Some(variable) if variable.ty == result.ty => {
                    let store = self.store(sheet, id, variable.clone());
                    quote!(let #variable = #result; #store #variable)
                }
                // Only the fast path reads a variable of its own type.
                Some(variable) => {
                    let store = self.store(sheet, id, result);
                    let stored = self.read_place(sheet, Place::Stat(id), variable.ty, &quote!(self));
                    quote!(#store #stored)
                }
            };
            let is_stored = matches!(self.code.sheets[sheet].storage[id], Storage::Narrow | Storage::Field(_));
            let stat = &self.schema.sheets[sheet].variables[id];
            let around = Surroundings { subject: &stat.name, read: &read, finish: is_stored.then_some(&finish) };
            let code = self.routine(routine, &around, sites);
            let mut step =
                Guarded { mask: 1 << bit, comment: self.comment(|| self.recipe(stat)), code, kept: Vec::new() };
            if let Some(variable) = variable {
                let code = step.code;
                step.code = quote!(let #variable = { #code };);
                let stored = self.read_place(sheet, Place::Stat(id), variable.ty, &quote!(self));
                step.kept.push((variable.borrowed(), stored.borrowed()));
                variables.insert(id, variable);
            }
            guarded.push(step);
        }
        guarded
    }

    /// The variable that also holds the result of the step at `bit`, if later steps are quicker with one.
    fn variable_for(&self, sheet: SheetId, steps: &[&Step], bit: usize) -> Option<Expression> {
        let id = steps[bit].variable;
        let body = steps[bit].routine.fastest();
        if self.code.sheets[sheet].storage[id] != Storage::Field(Type::Number) {
            return None;
        }
        // An integer that is stored as a float, for the general path's sake, would have to be converted back.
        let is_converted = body.result_type() == Type::Whole;
        // Readers may load two neighbouring floats at once, and must then wait for the store of the one that changed.
        let mut nearby = steps.iter().skip(bit + 1).take(NEARBY - 1 - bit % NEARBY);
        let would_stall = self.layouts[sheet].schedule.chunks.len() == 1
            && reads(body, |place| matches!(place, Place::Accumulator(_)))
            && nearby.any(|later| reads(later.routine.fastest(), |place| place == Place::Stat(id)));
        let name = self.idents.sheets[sheet].variables[id].getter.prefixed("_new_");
        (is_converted || would_stall).then(|| Expression::atom(quote!(#name), body.result_type()))
    }
}

/// A long mask is written as its runs of equal words, so that code does not grow with inputs times stats.
fn mask(dirty: &[u64]) -> TokenStream {
    if dirty.len() <= MOST_RUNS {
        let words = dirty.iter().copied().map(hexadecimal);
        return quote!([#(#words),*]);
    }
    let mut runs: Vec<(usize, usize, u64)> = Vec::new();
    for (chunk, &word) in dirty.iter().enumerate().filter(|&(_, &word)| word != 0) {
        match runs.last_mut() {
            Some((_, end, last)) if *end == chunk && *last == word => *end += 1,
            _ => runs.push((chunk, chunk + 1, word)),
        }
    }
    // Steps that are so scattered are most of the work, and running the others changes nothing.
    if runs.len() > MOST_RUNS {
        runs = vec![(runs[0].0, runs[runs.len() - 1].1, u64::MAX)];
    }
    let length = plain(dirty.len());
    let runs = runs.iter().map(|&(start, end, word)| {
        let [start, end] = [start, end].map(plain);
        let word = hexadecimal(word);
        quote!((#start..#end, #word))
    });
    quote!(sheet::mask::<#length>(&[#(#runs),*]))
}

fn reads(body: &Body, is_sought: impl Fn(Place) -> bool) -> bool {
    body.instructions().any(|instruction| matches!(instruction, &Instruction::Read(place) if is_sought(place)))
}
