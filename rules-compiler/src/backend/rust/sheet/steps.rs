//! The code that recomputes a sheet, in chunks of steps that each have a bit in a mask.

use crate::backend::rust::Emitter;
use crate::backend::rust::body::{self, Context};
use crate::backend::rust::value::Code;
use crate::base::id::{SheetId, VariableId};
use crate::lang::Type;
use crate::program::{Body, Instruction, Layout, Place, Step, Storage};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::collections::HashMap;

/// How many steps, or groups of them, one test of the mask can skip.
const GROUP: usize = 4;

/// A float stays in a variable until the next multiple of this many steps.
const NEARBY: usize = GROUP * GROUP;

/// How many steps share a test of the mask on the general path.
const GENERAL_RUN: usize = 8;

/// A setter holds its own copy of up to this many steps, which then test no mask.
const MOST_INLINED: u32 = 64;

/// A mask is written with up to this many words, or runs of them.
const MOST_RUNS: usize = 16;

/// Code that runs if any of some steps is dirty.
struct Guarded {
    mask: u64,
    code: TokenStream,
    /// The variables that it defines for later steps, each with its value if the code is skipped.
    kept: Vec<(TokenStream, TokenStream)>,
}

impl Guarded {
    fn statement(&self) -> TokenStream {
        let mask = Literal::u64_unsuffixed(self.mask);
        let code = &self.code;
        let (variables, stored): (Vec<_>, Vec<_>) = self.kept.iter().cloned().unzip();
        match variables.len() {
            0 => quote!(if dirty & #mask != 0 { #code }),
            _ => {
                quote!(let (#(#variables,)*) = if dirty & #mask != 0 { #code (#(#variables,)*) } else { (#(#stored,)*) };)
            }
        }
    }

    fn group(members: &[Self]) -> Self {
        Self {
            mask: members.iter().fold(0, |mask, member| mask | member.mask),
            code: if let [only] = members { only.code.clone() } else { members.iter().map(Self::statement).collect() },
            kept: members.iter().flat_map(|member| member.kept.clone()).collect(),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn steps(&self, sheet: SheetId, layout: &Layout) -> TokenStream {
        let plan = &layout.schedule;
        let limits = self.limits(sheet, layout);
        let names: Vec<_> = (0..plan.chunks.len()).map(|chunk| format_ident!("Chunk{chunk}")).collect();
        let words: Vec<_> = (0..plan.chunks.len()).map(Literal::usize_unsuffixed).collect();
        let chunks = plan.chunks.iter().map(|steps| {
            self.chunk(sheet, &steps.iter().map(|&step| &self.code.sheets[sheet].steps[step]).collect::<Vec<_>>())
        });
        // A short sheet is inlined into each setter, where its mask is a constant.
        let tuned = match &names[..] {
            // After one test for run-time modifiers, the optimiser drops that of each `OPEN` stat.
            [only] if !layout.catalog.open.is_empty() => quote! {
                if self.extras.has_modifiers() {
                    ::core::hint::cold_path();
                    return rt::sheet::called::<#only>(self, dirty[0]);
                }
                <#only as rt::sheet::Chunk>::tuned(self, dirty[0])
            },
            [only] => quote!(<#only as rt::sheet::Chunk>::tuned(self, dirty[0])),
            _ => quote!(#(rt::sheet::tuned::<#names>(self, dirty[#words])?;)* rt::Some(())),
        };
        let count = Literal::usize_unsuffixed(plan.chunks.len());
        quote! {
            pub(super) const ALL: &[u64] = &[u64::MAX; #count];

            impl rt::sheet::Recompute for Values {
                #[inline(always)]
                fn tuned(&mut self, dirty: &[u64]) -> rt::Option<()> {
                    #tuned
                }

                #[inline]
                fn general(&mut self, dirty: &[u64]) -> rt::Result<(), rt::Error> {
                    #(rt::sheet::general::<#names>(self, dirty[#words])?;)*
                    rt::Ok(())
                }

                #limits
            }

            #(pub(super) struct #names; impl rt::sheet::Chunk for #names { #chunks })*
        }
    }

    /// The body of the setter of `input`, which makes the steps of `dirty` run.
    pub(super) fn setting(&self, sheet: SheetId, input: VariableId, dirty: &[u64]) -> TokenStream {
        let module = &self.idents.sheets[sheet].module;
        let field = &self.idents.sheets[sheet].variables[input].field;
        let mask = mask(dirty);
        let arguments = quote!(|values| &mut values.inputs.#field, value, &#mask);
        let count: u32 = dirty.iter().map(|word| word.count_ones()).sum();
        if dirty.len() == 1 || !(1..=MOST_INLINED).contains(&count) {
            return quote!(self.state.set(#arguments));
        }
        let chunks = dirty.iter().enumerate().filter(|&(_, &word)| word != 0).map(|(chunk, word)| {
            let name = format_ident!("Chunk{chunk}");
            quote!(<#module::#name as rt::sheet::Chunk>::tuned(values, #word)?;)
        });
        quote!(self.state.set_with(#arguments, |values| { #(#chunks)* rt::Some(()) }))
    }

    fn chunk(&self, sheet: SheetId, steps: &[&Step]) -> TokenStream {
        let rounds = steps.iter().any(|step| body::rounds(&step.routine.general));
        let cpu = if rounds { quote!(cpu) } else { quote!(_) };
        let tuned = self.tuned_path(sheet, steps);
        let general = self.general_path(sheet, steps, &cpu);
        quote! {
            type Values = Values;
            const ROUNDS: bool = #rounds;

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn tuned(values: &mut Values, dirty: u64) -> rt::Option<()> {
                #tuned
                rt::Some(())
            }

            #[inline(always)]
            fn general(#cpu: impl rt::cpu::Cpu, values: &mut Values, dirty: u64) -> rt::Result<(), rt::Error> {
                #general
                rt::Ok(())
            }
        }
    }

    /// The statements and the result of one form of a step.
    fn step(
        &self,
        sheet: SheetId,
        id: VariableId,
        body: &Body,
        cpu: &TokenStream,
        read: &dyn Fn(Place, Type) -> Code,
    ) -> (TokenStream, Code) {
        let subject = &self.schema.sheets[sheet].variables[id].name;
        self.body(body, &Context { subject, cpu: cpu.clone(), read })
    }

    /// The end of a step whose value is `result`.
    fn concluded(&self, sheet: SheetId, id: VariableId, result: Code) -> TokenStream {
        let unused = result.borrowed();
        self.store(sheet, id, result).unwrap_or_else(|| quote!(_ = #unused;))
    }

    /// Running a step that is not dirty changes nothing, so this rarer path spends few tests on the mask.
    fn general_path(&self, sheet: SheetId, steps: &[&Step], cpu: &TokenStream) -> TokenStream {
        let runs = steps.chunks(GENERAL_RUN).enumerate().map(|(run, steps)| {
            let steps = steps.iter().map(|step| {
                let read = |place, ty| self.read_place(sheet, place, ty);
                let (statements, result) = self.step(sheet, step.variable, &step.routine.general, cpu, &read);
                let end = self.concluded(sheet, step.variable, result);
                if statements.is_empty() { end } else { quote!({ #statements #end }) }
            });
            Guarded { mask: ((1 << GENERAL_RUN) - 1) << (run * GENERAL_RUN), code: steps.collect(), kept: Vec::new() }
        });
        statements(&runs.collect::<Vec<_>>())
    }

    fn tuned_path(&self, sheet: SheetId, steps: &[&Step]) -> TokenStream {
        let storage = &self.code.sheets[sheet].storage;
        let is_short = self.layouts[sheet].schedule.chunks.len() == 1;
        // Integers that must be stored as floats, for the general path's sake, also stay in a variable.
        let mut integers = HashMap::new();
        // So do a short sheet's floats that objects modify, for nearby readers: they would load two at once,
        // and wait for the store of one.
        let mut floats = HashMap::new();
        let mut guarded = Vec::new();
        for (bit, step) in steps.iter().enumerate() {
            if bit % NEARBY == 0 {
                floats.clear();
            }
            let read = |place: Place, ty: Type| match place {
                Place::Stat(stat) if let (Some(variable), Type::Whole) = (integers.get(&stat), ty) => {
                    Code::atom(quote!(#variable), ty)
                }
                Place::Stat(stat) if let (Some(variable), Type::Number) = (floats.get(&stat), ty) => {
                    Code::atom(quote!(#variable), ty)
                }
                _ => self.read_place(sheet, place, ty),
            };
            let id = step.variable;
            let body = step.routine.fastest();
            let (statements, result) = self.step(sheet, id, body, &quote!(rt::cpu::Portable), &read);
            let mut nearby = steps.iter().skip(bit + 1).take(NEARBY - 1 - bit % NEARBY);
            let is_read = |later: &&Step| reads(later.routine.fastest(), |place| place == Place::Stat(id));
            let is_modified = || reads(body, |place| matches!(place, Place::Accumulator(_)));
            let kept = match result.ty {
                _ if storage[id] != Storage::Field(Type::Number) => None,
                Type::Whole => Some((&mut integers, "_whole_")),
                _ => (is_short && is_modified() && nearby.any(is_read)).then_some((&mut floats, "_float_")),
            };
            let Some((variables, prefix)) = kept else {
                let end = self.concluded(sheet, id, result);
                guarded.push(Guarded { mask: 1 << bit, code: quote!(#statements #end), kept: Vec::new() });
                continue;
            };
            let variable = self.idents.sheets[sheet].variables[id].getter.prefixed(prefix);
            let store = self.store(sheet, id, Code::atom(quote!(#variable), result.ty));
            let kept = vec![(quote!(#variable), self.read_place(sheet, Place::Stat(id), result.ty).borrowed())];
            guarded.push(Guarded { mask: 1 << bit, code: quote!(#statements let #variable = #result; #store), kept });
            variables.insert(id, variable);
        }
        while guarded.len() > 2 * GROUP {
            guarded = guarded.chunks(GROUP).map(Guarded::group).collect();
        }
        statements(&guarded)
    }
}

/// A long mask is written as its runs of equal words, so that code does not grow with inputs times stats.
fn mask(dirty: &[u64]) -> TokenStream {
    if dirty.len() <= MOST_RUNS {
        return quote!([#(#dirty),*]);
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
    let length = dirty.len();
    let runs = runs.iter().map(|(start, end, word)| quote!((#start..#end, #word)));
    quote!(rt::sheet::mask::<#length>(&[#(#runs),*]))
}

fn statements(guarded: &[Guarded]) -> TokenStream {
    let statements = guarded.iter().map(Guarded::statement);
    quote!(_ = (&values, dirty); #(#statements)*)
}

fn reads(body: &Body, is_sought: impl Fn(Place) -> bool) -> bool {
    body.instructions().any(|instruction| matches!(instruction, &Instruction::Read(place) if is_sought(place)))
}
