//! `Contents`, through which the runtime reaches a sheet's objects.

use super::catalog::catalog;
use crate::backend::rust::body::Context;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::SheetId;
use crate::program::{Body, Instruction, Layout};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use std::ops::Range;

/// Up to this many instructions, running every step costs less than choosing among them at run time.
const SHORT_SHEET: usize = 64;

pub(super) fn range(range: &Range<u32>) -> TokenStream {
    let start = Literal::u32_unsuffixed(range.start);
    let end = Literal::u32_unsuffixed(range.end);
    quote!(#start..#end)
}

impl Emitter<'_> {
    pub(super) fn holdings_type(layout: &Layout) -> [TokenStream; 2] {
        let [words, cells] = [layout.catalog.word_count(), layout.cell_count].map(Literal::usize_unsuffixed);
        [quote!([u64; #words]), quote!([u32; #cells])]
    }

    pub(super) fn contents(&self, id: SheetId, layout: &Layout) -> TokenStream {
        let [words, cells] = Self::holdings_type(layout);
        let chunks = Literal::usize_unsuffixed(layout.schedule.chunks.len());
        let catalog = catalog(layout);
        let (labels, label) =
            blob::texts("LABELS", layout.labels.iter().map(|label| label.as_str()), &quote!(label as usize));
        let objects = self.object_names(id);
        let requirements = self.requirements(id);
        let slots = self.slot_sizes(id);
        let steps = self.code.sheets[id].steps.iter();
        let is_short = steps.flat_map(|step| step.routine.general.instructions()).nth(SHORT_SHEET).is_none();
        let least = if is_short { quote!(u64::MAX) } else { quote!(0) };
        let extras = self.schema.sheets[id].has_extras().then(|| {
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
        let scopes = &self.schema.sheets[id].scopes;
        let names: Vec<&str> = scopes.iter().map(|scope| self.schema.tables[scope.table].name.as_str()).collect();
        let ranges: Vec<TokenStream> = scopes.iter().map(|scope| range(&scope.objects)).collect();
        let keys = scopes.iter().map(|scope| {
            let handle = &self.idents.tables[scope.table].handle;
            let key = &self.idents.tables[scope.table].columns[0];
            let first = scope.objects.start;
            let end = scope.objects.end;
            quote!(if object < #end { return rt::objects::Object::of(<super::#handle as rt::objects::Scope>::NAME, super::#handle::#key(super::#handle { row: object - #first })); })
        });
        let keys = keys.zip(scopes.iter()).filter(|(_, scope)| !scope.objects.is_empty()).map(|(key, _)| key);
        let finds = scopes.iter().map(|scope| {
            let handle = &self.idents.tables[scope.table].handle;
            let first = scope.objects.start;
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
        let sheet = &self.schema.sheets[id];
        let requirements = &self.code.sheets[id].requirements;
        let mut is_demanding = vec![false; sheet.holdable.objects.len()];
        let arms: Vec<TokenStream> = requirements
            .iter()
            .map(|(object, body)| {
                is_demanding[*object as usize] = true;
                let check = self.reading(id, sheet.scopes.object_name(*object, &self.schema.tables), body);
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
}
