//! The code that recomputes a sheet, in chunks of steps that each have a bit in a mask.

use crate::emit::Emitter;
use crate::emit::body::{self, Context};
use crate::emit::value::Code;
use crate::id::SheetId;
use crate::ir::{Body, Layout, Place, Step, Storage, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::collections::HashMap;

impl Emitter<'_> {
    pub(super) fn steps(&self, sheet: SheetId, layout: &Layout) -> TokenStream {
        let (plan, limits) = (&layout.schedule, self.limits(sheet, layout));
        let names: Vec<_> = (0..plan.chunks.len()).map(|chunk| format_ident!("Chunk{chunk}")).collect();
        let words: Vec<_> = (0..plan.chunks.len()).map(Literal::usize_unsuffixed).collect();
        let chunks = plan.chunks.iter().map(|steps| {
            self.chunk(sheet, &steps.iter().map(|&step| &self.program.sheets[sheet].steps[step]).collect::<Vec<_>>())
        });
        // A short sheet is inlined into each setter, where its mask is a constant.
        let tuned = match &names[..] {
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

            #(struct #names; impl rt::sheet::Chunk for #names { #chunks })*
        }
    }

    fn chunk(&self, sheet: SheetId, steps: &[&Step]) -> TokenStream {
        let rounds = steps.iter().any(|step| body::rounds(&step.routine.general));
        let cpu = if rounds { quote!(cpu) } else { quote!(_) };
        let tuned = self.path(
            sheet,
            steps,
            |step| step.routine.tuned.as_ref().unwrap_or(&step.routine.general),
            &quote!(rt::cpu::Portable),
        );
        let general = self.path(sheet, steps, |step| &step.routine.general, &cpu);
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

    /// One of the two forms of each step.
    fn path(&self, sheet: SheetId, steps: &[&Step], body: impl Fn(&Step) -> &Body, cpu: &TokenStream) -> TokenStream {
        let (values, storage) = (quote!(values), &self.program.sheets[sheet].storage);
        // Integers that must be stored as floats, for the general path's sake, also stay in a variable.
        let mut integers = HashMap::new();
        let mut code = TokenStream::new();
        for (bit, step) in steps.iter().enumerate() {
            let read = |place: Place, ty: Type| match place {
                Place::Stat(stat) if let (Some(variable), Type::Whole) = (integers.get(&stat), ty) => {
                    Code::atom(quote!(#variable), ty)
                }
                _ => self.read_place(sheet, place, ty),
            };
            let (id, bit) = (step.variable, Literal::usize_unsuffixed(bit));
            let context =
                Context { subject: &self.checked.sheets[sheet].variables[id].name, cpu: cpu.clone(), read: &read };
            let (statements, result) = self.body(body(step), &context);
            let is_dirty = quote!(dirty & (1 << #bit) != 0);
            if (result.ty, &storage[id]) == (Type::Whole, &Storage::Field(Type::Number)) {
                let variable = self.idents.sheets[sheet].variables[id].getter.prefixed("_whole_");
                let (store, stored) = (
                    self.store(sheet, id, Code::atom(quote!(whole), Type::Whole)),
                    self.stat(sheet, id, &values).into_type(Type::Whole),
                );
                code.extend(quote!(let #variable = if #is_dirty { #statements let whole = #result; #store whole } else { #stored };));
                integers.insert(id, variable);
            } else if let Some(store) = self.store(sheet, id, result.clone()) {
                code.extend(quote!(if #is_dirty { #statements #store }));
            } else if !statements.is_empty() {
                let result = result.borrowed();
                code.extend(quote!(if #is_dirty { #statements _ = #result; }));
            }
        }
        if code.is_empty() { quote!(_ = (values, dirty);) } else { code }
    }
}
