//! `Contents`, through which the runtime reaches a sheet's objects.

use super::catalog::{catalog, range};
use crate::backend::rust::expression::{Expression, plain};
use crate::backend::rust::sites::Sites;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::SheetId;
use crate::lang::{Format, Type};
use crate::program::Room;
use proc_macro2::TokenStream;
use quote::quote;

/// Up to this many instructions, running every step costs less than choosing among them at run time.
const SHORT_SHEET: usize = 64;

/// Where the objects that act are a list, it holds this many in place.
const USUALLY_ACTING: usize = 16;

/// The type of a list of `item`s with this room.
fn few(item: &TokenStream, Room { usual, most }: Room) -> TokenStream {
    let [usual, most] = [usual, most.unwrap_or(usual)].map(plain);
    quote!(rt::objects::Few<#item, { rt::objects::room(#usual, #most) }>)
}

impl Emitter<'_> {
    pub(super) fn contents(&self, id: SheetId, sites: &mut Sites) -> TokenStream {
        let layout = &self.layouts[id];
        let chunks = plain(layout.schedule.chunks.len());
        let labels = blob::texts(layout.labels.iter().map(|label| label.as_str())).named(&quote!(LABELS));
        if !self.schema.sheets[id].holds_anything() {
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

        let [words, cells] = [layout.catalog.word_count(), layout.cell_count].map(plain);
        let given =
            plain(self.schema.sheets[id].scopes.iter().map(|scope| scope.kind.parameters.len()).max().unwrap_or(0));
        let held = quote!(Held<Self::Given>);
        let effects = layout.room.map_or_else(|| quote!(Rare<#held>), |room| few(&held, room));
        let acting = Room { usual: USUALLY_ACTING, most: Some(layout.catalog.object_count as usize) };
        let acting = if layout.catalog.is_sparse { few(&quote!(u32), acting) } else { quote!(Unused<u32>) };
        let catalog = catalog(&layout.catalog);
        let scopes = self.held_scopes(id);
        let requirements = self.requirements(id, sites);
        let durations = self.durations(id, sites);
        let flows = self.flows(id);
        let rows = self.rows_of_parameters(id);
        let slots = self.slot_sizes(id);
        let steps = self.code.sheets[id].steps.iter();
        let mut instructions = steps.flat_map(|step| step.routine.general.instructions());
        // Going through a list of effects is never quick, and a pool's steps run at each tick.
        let is_steady = layout.catalog.pools.is_empty() && layout.room.is_none();
        let is_short = is_steady && instructions.nth(SHORT_SHEET).is_none();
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
                type Words = [u64; #words];
                type Cells = [u32; #cells];
                type Given = [u64; #given];
                type Effects = #effects;
                type Acting = #acting;
                type Dirty = [u64; #chunks];
                #scopes

                #[inline(always)]
                fn view(&self) -> View<'_, Self> { self.holdings.view(CATALOG) }
                #[inline(always)]
                fn parts(&mut self) -> (&Catalog<Self::Bytes>, &mut Holdings<Self>) { (CATALOG, &mut self.holdings) }
                #[inline(always)]
                fn clean(&self) -> Self::Dirty { [#least; _] }
                #[inline]
                fn label(&self, label: u32) -> rt::Text {
                    #labels
                    rt::Text::from_static(LABELS.at(label as usize))
                }

                #requirements
                #durations
                #flows
                #rows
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

    /// The methods that translate the parameters whose values are rows, if there are any.
    fn rows_of_parameters(&self, id: SheetId) -> Option<TokenStream> {
        let all = self.schema.sheets[id]
            .scopes
            .iter()
            .flat_map(|scope| scope.kind.parameters.iter().enumerate().map(move |parameter| (scope, parameter)));
        let mut numbers = Vec::new();
        let mut scopes = Vec::new();
        let mut positions = Vec::new();
        for (number, (scope, (position, parameter))) in all.enumerate() {
            if let Format::Row(_) = parameter.format {
                let handle = &self.idents.tables[scope.table].handle;
                numbers.push(plain(number));
                scopes.push(quote!(<super::#handle as rt::objects::Scope>));
                positions.push(plain(position));
            }
        }
        (!numbers.is_empty()).then(|| {
            quote! {
                fn row_with_key(&self, parameter: u32, key: &Value) -> Option<usize> {
                    match parameter { #(#numbers => Some(#scopes::__word(#positions, key)? as usize),)* _ => None }
                }
                fn key_of_row(&self, parameter: u32, row: usize) -> Value {
                    match parameter { #(#numbers => #scopes::__value(#positions, row as u64),)* _ => Value::Boolean(false) }
                }
            }
        })
    }
}
