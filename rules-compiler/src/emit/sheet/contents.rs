//! What the runtime needs to know of a sheet's values: its catalogue, limits, slots and inputs.

use crate::emit::body::Context;
use crate::emit::value::TextForm;
use crate::emit::{Emitter, blob};
use crate::id::{SheetId, VariableId};
use crate::ir::{Body, Instruction, Layout, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::ops::Range;

/// Up to this many instructions, running every step costs less than choosing among them at run time.
const SHORT_SHEET: usize = 64;

pub(super) fn range(range: &Range<u32>) -> TokenStream {
    let (start, end) = (Literal::u32_unsuffixed(range.start), Literal::u32_unsuffixed(range.end));
    quote!(#start..#end)
}

impl Emitter<'_> {
    pub(super) fn holdings_type(layout: &Layout) -> [TokenStream; 2] {
        let [words, cells] = [layout.catalog.word_count(), layout.cell_count].map(Literal::usize_unsuffixed);
        [quote!([u64; #words]), quote!([u32; #cells])]
    }

    pub(super) fn contents(&self, id: SheetId, layout: &Layout) -> TokenStream {
        let ([words, cells], chunks) =
            (Self::holdings_type(layout), Literal::usize_unsuffixed(layout.schedule.chunks.len()));
        let (catalog, (labels, label)) = (
            catalog(layout),
            blob::texts("LABELS", layout.labels.iter().map(|label| label.as_str()), &quote!(label as usize)),
        );
        let (objects, requirements, slots) = (self.object_names(id), self.requirements(id), self.slot_sizes(id));
        let steps = self.program.sheets[id].steps.iter();
        let is_short = steps.flat_map(|step| step.routine.general.instructions()).nth(SHORT_SHEET).is_none();
        let least = if is_short { quote!(u64::MAX) } else { quote!(0) };
        let extras = self.checked.sheets[id].has_extras().then(|| {
            quote! {
                #[inline(always)]
                fn extras(&self) -> rt::Option<&rt::objects::Extras> { rt::Some(&self.extras) }
                #[inline(always)]
                fn extras_mut(&mut self) -> rt::Option<&mut rt::objects::Extras> { rt::Some(&mut self.extras) }
            }
        });
        quote! {
            #catalog
            #labels

            impl rt::objects::Contents for Values {
                type Bytes = &'static [u8];
                type Words = #words;
                type Cells = #cells;
                type Dirty = [u64; #chunks];

                #[inline(always)]
                fn view(&self) -> rt::objects::View<'_, Self::Bytes> { self.holdings.view(CATALOG) }
                #[inline(always)]
                fn parts(&mut self) -> (&rt::objects::Catalog<Self::Bytes>, &mut rt::objects::Holdings<Self::Words, Self::Cells>) {
                    (CATALOG, &mut self.holdings)
                }
                #[inline(always)]
                fn clean(&self) -> Self::Dirty { [#least; #chunks] }
                #[inline]
                fn label(&self, label: u32) -> rt::Text { rt::Text::from_static(#label) }

                #objects
                #requirements
                #slots
                #extras
            }
        }
    }

    fn object_names(&self, id: SheetId) -> Option<TokenStream> {
        let scopes = &self.checked.sheets[id].stats.scopes;
        let names: Vec<&str> = scopes.iter().map(|scope| self.checked.tables[scope.table].name.as_str()).collect();
        let ranges: Vec<TokenStream> = scopes.iter().map(|scope| range(&scope.objects)).collect();
        let keys = scopes.iter().map(|scope| {
            let (handle, key) = (&self.idents.tables[scope.table].handle, &self.idents.tables[scope.table].columns[0]);
            let (first, end) = (scope.objects.start, scope.objects.end);
            quote!(if object < #end { return rt::objects::Object::of(<super::#handle as rt::objects::Scope>::NAME, super::#handle::#key(super::#handle { row: object - #first })); })
        });
        let keys = keys.zip(scopes).filter(|(_, scope)| !scope.objects.is_empty()).map(|(key, _)| key);
        let finds = scopes.iter().map(|scope| {
            let (handle, first) = (&self.idents.tables[scope.table].handle, scope.objects.start);
            quote!(super::#handle::get(key).map(|object| #first + object.row))
        });
        (!scopes.is_empty()).then(|| {
            quote! {
                #[inline]
                fn object(&self, object: u32) -> rt::objects::Object {
                    #(#keys)*
                    _ = object;
                    rt::objects::Object::of("", "")
                }
                #[inline]
                fn scope(&self, scope: &str) -> rt::Option<::core::ops::Range<u32>> {
                    #(if rt::case::same_name(#names, scope) { return rt::Some(#ranges); })*
                    rt::None
                }
                #[inline]
                fn find(&self, scope: &str, key: &str) -> rt::Option<u32> {
                    #(if rt::case::same_name(#names, scope) { return #finds; })*
                    rt::None
                }
            }
        })
    }

    /// A body that only reads the sheet, as statements that return its fault.
    pub(super) fn reading(&self, id: SheetId, subject: &str, body: &Body) -> TokenStream {
        let read = |place, ty| self.read_place(id, place, ty);
        let (statements, result) = self.body(body, &Context { subject, cpu: quote!(rt::cpu::Portable), read: &read });
        let is_constant = matches!(body.instruction(body.root.result), Instruction::Constant(_));
        let result = (!is_constant).then(|| result.borrowed()).into_iter();
        quote!(#statements #(_ = #result;)*)
    }

    fn requirements(&self, id: SheetId) -> Option<TokenStream> {
        let (sheet, requirements) = (&self.checked.sheets[id], &self.program.sheets[id].requirements);
        let mut is_demanding = vec![false; sheet.holdings.objects.len()];
        let arms: Vec<TokenStream> = requirements
            .iter()
            .map(|(object, body)| {
                is_demanding[*object as usize] = true;
                let check = self.reading(id, sheet.object_name(*object, &self.checked.tables), body);
                quote!(#object => { #check })
            })
            .collect();
        let (statics, is_demanding) = blob::bits("DEMANDING", &is_demanding, &quote!(object as usize));
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline(always)]
                fn requirement(&self, object: u32) -> rt::Result<(), rt::Error> {
                    #statics
                    #[inline]
                    fn check(values: &Values, object: u32) -> rt::Result<(), rt::Error> {
                        match object { #(#arms)* _ => _ = values }
                        rt::Ok(())
                    }
                    if #is_demanding { check(self, object) } else { rt::Ok(()) }
                }
            }
        })
    }

    fn size_of(&self, id: SheetId, size: Option<VariableId>) -> TokenStream {
        size.map_or(quote!(0), |size| self.stat(id, size, &quote!(self)).into_type(Type::Whole).operand())
    }

    fn slot_sizes(&self, id: SheetId) -> Option<TokenStream> {
        let slots = &self.checked.sheets[id].holdings.slots;
        let arms = (0_u32..).zip(slots).filter(|(_, size)| size.is_some()).map(|(slot, &size)| {
            let size = self.stat(id, size?, &quote!(self)).into_type(Type::Whole);
            Some(quote!(#slot => #size,))
        });
        self.checked.sheets[id]
            .has_slots()
            .then(|| quote!(#[inline] fn slot_size(&self, slot: u32) -> i64 { match slot { #(#arms)* _ => 0 } }))
    }

    /// The part of `Recompute` for a sheet with limits or slots.
    pub(super) fn limits(&self, id: SheetId, layout: &Layout) -> Option<TokenStream> {
        let holdings = &self.checked.sheets[id].holdings;
        let limits = holdings
            .limits
            .iter()
            .map(|limit| self.stat(id, limit.excess, &quote!(self)).into_type(Type::Number).borrowed());
        let (kept, sheet) = (limits.clone(), &self.checked.sheets[id]);
        let changing = holdings.slots.iter().enumerate().filter_map(|(slot, &size)| {
            let size = self.size_of(id, Some(size.filter(|&size| sheet.variables[size].constant_start().is_none())?));
            Some(quote!(self.holdings.cells[#slot] as i64 <= #size))
        });
        let slots = holdings.slots.iter().enumerate().map(|(slot, &size)| {
            let size = self.size_of(id, size);
            quote!((self.holdings.cells[#slot] as i64 - #size) as f64)
        });
        let (excesses, kinds) =
            (limits.chain(slots), layout.violations.iter().map(|(kind, _)| format_ident!("{}", format!("{kind:?}"))));
        let sites = layout.violations.iter().map(|(_, site)| site);
        (!layout.violations.is_empty()).then(|| {
            quote! {
                #[inline(always)]
                fn excesses(&self) -> impl ::core::iter::Iterator<Item = f64> {
                    ::core::iter::IntoIterator::into_iter([#(#excesses),*])
                }
                #[inline(always)]
                fn is_within_limits(&self) -> bool { true #(& (#kept <= 0.0))* #(& (#changing))* }
                #[inline]
                fn site(&self, limit: usize) -> (rt::ErrorKind, rt::Text) {
                    let (kind, site) = [#((rt::ErrorKind::#kinds, #sites)),*][limit];
                    (kind, rt::Text::from_static(site))
                }
            }
        })
    }

    /// Saving and loading, which only the `serde` feature keeps.
    pub(super) fn saves(&self, id: SheetId) -> TokenStream {
        let (checked, idents) = (&self.checked.sheets[id], &self.idents.sheets[id]);
        let (sheet, name, module) = (&idents.sheet, &checked.name, &idents.module);
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for (number, (variable, input)) in (0_u32..).zip(checked.inputs()) {
            let field = &idents.variables[variable].field;
            let (value, typed) = (
                self.dynamic(self.entering(quote!(self.inputs.#field), input.format, TextForm::Place)),
                self.typed_value(input.format),
            );
            reads.push(quote!(#number => rt::Some(#value),));
            writes.push(quote!(#number => #typed.map(|typed| self.inputs.#field = typed),));
        }
        quote! {
            rt::with_serde! {
                rt::saves!(#sheet, #name, #module::Values::new(rt::Default::default()), |state| Self { state });

                impl rt::save::Inputs for #module::Values {
                    #[inline]
                    fn input(&self, input: u32) -> rt::Option<rt::Value> {
                        match input { #(#reads)* _ => rt::None }
                    }
                    #[inline]
                    fn put_input(&mut self, input: u32, value: &rt::Value) -> rt::Option<()> {
                        match input { #(#writes)* _ => { _ = value; rt::None } }
                    }
                }
            }
        }
    }
}

fn catalog(layout: &Layout) -> TokenStream {
    let catalog = &layout.catalog;
    let lists = [
        ("objects", &catalog.objects),
        ("effects", &catalog.effects),
        ("targets", &catalog.targets),
        ("steps", &catalog.steps),
        ("traits", &catalog.traits),
        ("links", &catalog.links),
    ];
    let (fields, names): (Vec<_>, Vec<_>) =
        lists.iter().map(|(name, _)| (format_ident!("{name}"), format_ident!("{}", name.to_uppercase()))).unzip();
    let statics = lists.iter().map(|(name, bytes)| blob::raw(&name.to_uppercase(), bytes));
    let (object_count, accumulators, only_tallies) =
        (catalog.object_count, catalog.accumulators, catalog.has_only_tallies());
    let [always, timers, timed, slots, open, limits, inputs, aliases] = [
        &catalog.always,
        &catalog.timers,
        &catalog.timed,
        &catalog.slots,
        &catalog.open,
        &catalog.limits,
        &catalog.inputs,
        &catalog.aliases,
    ]
    .map(range);
    quote! {
        #(#statics)*
        const CATALOG: &rt::objects::Catalog<&[u8]> = &rt::objects::Catalog {
            #(#fields: &#names,)*
            object_count: #object_count,
            accumulators: #accumulators,
            only_tallies: #only_tallies,
            always: #always,
            timers: #timers,
            timed: #timed,
            slots: #slots,
            open: #open,
            limits: #limits,
            inputs: #inputs,
            aliases: #aliases,
        };
    }
}
