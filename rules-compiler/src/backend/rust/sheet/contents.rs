//! `Contents`, through which the runtime reaches a sheet's objects.

use super::catalog::{catalog, range};
use crate::backend::rust::body::{Context, Role};
use crate::backend::rust::expression::{Expression, plain};
use crate::backend::rust::sites::Sites;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::SheetId;
use crate::lang::Type;
use crate::program::Layout;
use proc_macro2::TokenStream;
use quote::quote;

/// Up to this many instructions, running every step costs less than choosing among them at run time.
const SHORT_SHEET: usize = 64;

/// The types of the words and of the cells of a sheet's holdings.
pub(super) fn holdings_types(layout: &Layout) -> [TokenStream; 2] {
    let [words, cells] = [layout.catalog.word_count(), layout.cell_count].map(plain);
    [quote!([u64; #words]), quote!([u32; #cells])]
}

impl Emitter<'_> {
    pub(super) fn holds_anything(&self, id: SheetId) -> bool {
        let sheet = &self.schema.sheets[id];
        !sheet.scopes.is_empty() || sheet.takes_additions()
    }

    pub(super) fn contents(&self, id: SheetId, sites: &mut Sites) -> TokenStream {
        let layout = &self.layouts[id];
        let chunks = plain(layout.schedule.chunks.len());
        let labels = blob::texts(layout.labels.iter().map(|label| label.as_str())).named(&quote!(LABELS));
        if !self.holds_anything(id) {
            let label = (!layout.labels.is_empty())
                .then(|| quote!(#[inline] fn label(label: u32) -> &'static str { #labels LABELS.at(label as usize) }));
            return quote! {
                impl HoldsNothing for Values {
                    type Dirty = [u64; #chunks];
                    const ALL: Self::Dirty = [u64::MAX; _];
                    #label
                }
            };
        }

        let [words, cells] = holdings_types(layout);
        let catalog = catalog(&layout.catalog);
        let scopes = self.held_scopes(id);
        let requirements = self.requirements(id, sites);
        let slots = self.slot_sizes(id);
        let steps = self.code.sheets[id].steps.iter();
        let is_short = steps.flat_map(|step| step.routine.general.instructions()).nth(SHORT_SHEET).is_none();
        let least = if is_short { quote!(u64::MAX) } else { quote!(0) };
        let additions = self.schema.sheets[id].takes_additions().then(|| {
            quote! {
                #[inline(always)]
                fn additions(&self) -> Option<&Additions> { Some(&self.additions) }
                #[inline(always)]
                fn additions_mut(&mut self) -> Option<&mut Additions> { Some(&mut self.additions) }
            }
        });
        quote! {
            #catalog

            impl Contents for Values {
                type Bytes = &'static [u8];
                type Words = #words;
                type Cells = #cells;
                type Dirty = [u64; #chunks];
                #scopes

                #[inline(always)]
                fn view(&self) -> View<'_, Self::Bytes> { self.holdings.view(CATALOG) }
                #[inline(always)]
                fn parts(&mut self) -> Parts<'_, Self::Bytes> { self.holdings.parts(CATALOG) }
                #[inline(always)]
                fn holdings(&self) -> HoldingsOf<Self> { self.holdings }
                #[inline(always)]
                fn clean(&self) -> Self::Dirty { [#least; _] }
                #[inline]
                fn label(&self, label: u32) -> rt::Text {
                    #labels
                    rt::Text::from_static(LABELS.at(label as usize))
                }

                #requirements
                #slots
                #additions
            }
        }
    }

    fn held_scopes(&self, id: SheetId) -> Option<TokenStream> {
        let scopes = &self.schema.sheets[id].scopes;
        let held = scopes.iter().map(|scope| {
            let name = &self.schema.tables[scope.table].name;
            let objects = range(&scope.objects);
            let locals = scope.local_names.iter();
            let key = self.cell(scope.table, 0.into(), &Expression::atom(quote!(row), Type::Row(scope.table)));
            let module = &self.idents.tables[scope.table].module;
            quote! {
                HeldScope { name: #name, objects: #objects, locals: &[#(#locals),*], key: |row| #key, row: #module::exact }
            }
        });
        (!scopes.is_empty()).then(|| quote!(const SCOPES: &[HeldScope] = &[#(#held),*];))
    }

    fn requirements(&self, id: SheetId, sites: &mut Sites) -> Option<TokenStream> {
        let sheet = &self.schema.sheets[id];
        let requirements = &self.code.sheets[id].requirements;
        if requirements.is_empty() {
            return None;
        }
        let read = |place, ty| self.read_place(id, place, ty, &quote!(values));
        let mut is_demanding = vec![false; sheet.holdable.objects.len()];
        let mut arms = Vec::new();
        for (object, body) in requirements {
            is_demanding[*object as usize] = true;
            let subject = sheet.scopes.object_name(*object, &self.schema.tables);
            let context = Context { subject, role: Role::Requirement, read: &read, needs_result: false };
            let (check, _) = self.body(body, &context, sites);
            let object = plain(*object);
            arms.push(quote!(#object => { #check }));
        }
        let is_demanding = blob::bits(&is_demanding).named(&quote!(DEMANDING));
        Some(quote! {
            #[inline(always)]
            fn requirement(&self, object: u32) -> Result<(), Error> {
                #[inline]
                fn check<P: Path>(values: &Values, object: u32) -> Result<(), P::Stop> {
                    match object { #(#arms)* _ => _ = values }
                    Ok(())
                }
                #is_demanding
                if DEMANDING.at(object as usize) { check::<rt::path::General>(self, object) } else { Ok(()) }
            }
        })
    }
}
