//! The methods that work out a formula for one effect: its `REQUIRES`, its `DURATION`, and its `EXPLANATION`.

use super::catalog::range;
use crate::backend::rust::body::{Context, Role};
use crate::backend::rust::expression::plain;
use crate::backend::rust::sites::Sites;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::{ColumnId, SheetId};
use crate::lang::table::EXPLANATION;
use crate::lang::{Format, Type};
use crate::program::ObjectCode;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// The arms of a `match` on an object, which read `values` and `_given`. With `gives_ticks`, each has its result.
    fn object_arms(
        &self,
        id: SheetId,
        bodies: &ObjectCode,
        gives_ticks: bool,
        sites: &mut Sites,
    ) -> Option<TokenStream> {
        let read = |place, ty| self.read_place(id, place, ty, &quote!(values));
        let arms = bodies.iter().map(|(&object, body)| {
            let subject = self.schema.sheets[id].scopes.object_name(object, &self.schema.tables);
            let context = Context { subject, role: Role::OfObject, read: &read, needs_result: gives_ticks };
            let (statements, result) = self.body(body, &context, sites);
            let ticks = gives_ticks.then(|| result.into_type(Type::Whole).cast(&quote!(u32)));
            let object = plain(object);
            quote!(#object => { #statements #ticks })
        });
        (!bodies.is_empty()).then(|| arms.collect())
    }

    pub(super) fn requirements(&self, id: SheetId, sites: &mut Sites) -> Option<TokenStream> {
        let bodies = &self.code.sheets[id].requirements;
        let arms = self.object_arms(id, bodies, false, sites)?;
        let is_demanding: Vec<bool> =
            (0..self.layouts[id].catalog.object_count).map(|object| bodies.contains_key(&object)).collect();
        let is_demanding = blob::bits(&is_demanding).named(&quote!(DEMANDING));
        Some(quote! {
            #[inline(always)]
            fn requirement(&self, object: u32, given: &Self::Given) -> Result<(), Error> {
                #[inline]
                fn check<P: Path>(values: &Values, object: u32, _given: &[u64]) -> Result<(), P::Stop> {
                    match object { #arms _ => _ = values }
                    Ok(())
                }
                #is_demanding
                if DEMANDING.at(object as usize) { check::<rt::path::General>(self, object, given) } else { Ok(()) }
            }
        })
    }

    pub(super) fn durations(&self, id: SheetId, sites: &mut Sites) -> Option<TokenStream> {
        let arms = self.object_arms(id, &self.code.sheets[id].durations, true, sites)?;
        Some(quote! {
            #[inline]
            fn duration(&self, object: u32, given: &Self::Given) -> Result<u32, Error> {
                #[inline]
                fn ticks<P: Path>(values: &Values, object: u32, _given: &[u64]) -> Result<u32, P::Stop> {
                    Ok(match object { #arms _ => { _ = values; 1 } })
                }
                ticks::<rt::path::General>(self, object, given)
            }
        })
    }

    pub(super) fn holes(&self, id: SheetId, sites: &mut Sites) -> Option<TokenStream> {
        let arms = self.object_arms(id, &self.code.sheets[id].holes, false, sites)?;
        Some(quote! {
            fn note_holes(&self, object: u32, given: &Self::Given, note: &mut impl FnMut(u32, Value)) -> Result<(), Error> {
                fn holes<P: Path>(values: &Values, object: u32, _given: &[u64], note: &mut impl FnMut(u32, Value)) -> Result<(), P::Stop> {
                    match object { #arms _ => _ = values }
                    Ok(())
                }
                holes::<rt::path::General>(self, object, given, note)
            }
        })
    }

    /// The method `explanation`, unless no object has one.
    pub(super) fn explanations(&self, id: SheetId) -> Option<TokenStream> {
        let tables = &self.schema.tables;
        let mut arms = Vec::new();
        for scope in self.schema.sheets[id].scopes.iter().filter(|scope| !scope.objects.is_empty()) {
            let columns = &tables[scope.table].columns;
            let is_text =
                |&column: &ColumnId| columns[column].format == Format::Text && columns[column].list_names.is_none();
            let Some(original) = tables[scope.table].column_names.get(EXPLANATION).filter(is_text) else { continue };
            let idents = &self.idents.tables[scope.table];
            let handle = &idents.handle;
            let objects = range(&scope.objects);
            let first = plain(scope.objects.start);
            let translations = columns[original]
                .translations
                .iter()
                .filter_map(|&(row, column)| Some((tables.row_name(tables.languages?, row), column)));
            for (language, column) in [(String::new(), original)].into_iter().chain(translations) {
                let getter = &idents.columns[column];
                arms.push(quote!(#objects if case::same_name(language, #language) => Into::into(super::#handle { row: object - #first }.#getter()),));
            }
        }
        (!arms.is_empty()).then(|| {
            quote!(#[inline] fn explanation(object: u32, language: &str) -> Option<&'static str> { match object { #(#arms)* _ => None } })
        })
    }
}
