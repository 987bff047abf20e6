//! What the runtime needs to offer a sheet's stats by name.

use crate::backend::rust::expression::{Expression, plain};
use crate::backend::rust::sites::Sites;
use crate::backend::rust::{Emitter, blob, name_search};
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::Format;
use crate::program::schema::Variable;
use crate::program::{self, Storage};
use proc_macro2::TokenStream;
use quote::quote;

/// Up to this many inputs, copying them all or comparing a name with each is quicker than a jump.
const FEW_INPUTS: usize = 12;
/// Up to this many stats, a `match` is as quick as reading numbers without a branch.
const FEW_STATS: usize = 8;

impl Emitter<'_> {
    /// The arms of a `match` on a stat's position, for each stat that `read` gives.
    pub(super) fn stat_arms(&self, id: SheetId, read: impl Fn(VariableId) -> Option<Expression>) -> TokenStream {
        let arms = with_ids::<VariableId, _>(self.schema.sheets[id].stats()).filter_map(|(variable, _)| {
            let position = plain(variable.index());
            let value = self.dynamic(read(variable)?);
            Some(quote!(#position => #value,))
        });
        arms.collect()
    }

    /// The body of the method `value`, which gives the stat at a position.
    fn value_by_position(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let arrays = &self.arrays[id];
        let stat = |variable| self.named_stat(id, variable, &quote!(self)).unsigned();
        if sheet.stats().len() <= FEW_STATS {
            let arms = self.stat_arms(id, |variable| Some(stat(variable)));
            return quote!(match position { #arms _ => Value::Boolean(false) });
        }
        // A few inputs are copied into arrays of their own.
        let own_stats = |format| {
            let is_own = |&(input, variable): &(VariableId, &Variable)| {
                variable.format == format && self.code.sheets[id].storage[input] == Storage::Input
            };
            sheet.inputs().filter(is_own).map(|(input, _)| input).take(FEW_INPUTS).collect::<Vec<_>>()
        };
        let inputs = [Format::Number, Format::Integer].map(own_stats);
        let index = |variable: VariableId| {
            let input = inputs.iter().flatten().position(|&input| input == variable);
            input.map(|input| arrays.len() + input).or(arrays.overall_index(variable))
        };
        let arms = self.stat_arms(id, |variable| index(variable).is_none().then(|| stat(variable)));
        let indices: Vec<i64> =
            with_ids(sheet.stats()).map(|(variable, _)| index(variable).unwrap_or(0) as i64).collect();
        let indices = blob::indices(&indices).named(&quote!(INDICES));
        let [floats, integers] =
            inputs.each_ref().map(|inputs| inputs.iter().map(|&input| &self.idents.sheets[id].variables[input].field));
        let stats = arrays.slices();
        quote! {
            #indices
            match position {
                #arms
                _ => sheet::number_at(
                    Numbers(#(#stats),*),
                    Numbers(&[#(self.inputs.#floats),*], &[], &[#(self.inputs.#integers),*]),
                    INDICES.at(position),
                ),
            }
        }
    }

    /// The trait `Stats`, for the sheet's private module.
    pub(super) fn stats(&self, id: SheetId, sites: &mut Sites) -> TokenStream {
        let names: Vec<&str> = self.schema.sheets[id].stats().iter().map(|stat| stat.name.as_str()).collect();
        let position = name_search::indexed(&names, &quote!(Self::NAMES))
            .map(|search| quote!(#[inline] fn position(name: &str) -> Option<usize> { #search }));
        let value = self.value_by_position(id);
        let breakdowns = self.breakdowns(id);
        let notes = self.notes(id);
        let locals = self.local_at(id);
        let explanations = self.explanations(id);
        let holes = self.holes(id, sites);
        quote! {
            impl Stats for Values {
                const NAMES: &[&str] = &[#(#names),*];
                #breakdowns
                #position
                #[inline(always)]
                fn value(&self, position: usize) -> Value { #value }
                #notes
                #locals
                #explanations
                #holes
            }
        }
    }

    /// The trait `Generated`, from which the runtime makes `Sheet`.
    pub(super) fn generated(&self, id: SheetId, sites: &mut Sites) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let public = &idents.sheet;
        let module = &idents.module;
        let mut sets = Vec::new();
        for (variable, input) in sheet.inputs() {
            let position = plain(variable.index());
            let setter = &idents.variables[variable].setter;
            let site = sites.add(program::wrong_format_site(input, &self.schema.tables, self.sources));
            let text = (input.format == Format::Text).then(|| quote!(::<rt::Text>));
            sets.push(quote!(Some(#position) => Self::#setter(self, #module::#site.typed #text(value)?),));
        }
        for (number, pool) in sheet.holdable.pools.iter().enumerate() {
            let [position, number] = [pool.variable.index(), number].map(plain);
            let site = sites.add(program::wrong_format_site(
                &sheet.variables[pool.variable],
                &self.schema.tables,
                self.sources,
            ));
            sets.push(quote!(Some(#position) => self.state.set_pool(#number, #module::#site.typed(value)?),));
        }
        let mut position = quote!(<Self::Values as sheet::Stats>::position(name));
        if (1..=FEW_INPUTS).contains(&sets.len()) && sheet.stats().len() > FEW_STATS {
            let names = sheet.inputs().map(|(_, input)| &input.name);
            let positions = sheet.inputs().map(|(input, _)| plain(input.index()));
            position = quote!(match name { #(#names => Some(#positions),)* _ => #position });
        }
        let value = if sets.is_empty() { quote!(_) } else { quote!(value) };
        quote! {
            impl sheet::Generated for #public {
                type Values = #module::Values;

                #[inline(always)]
                fn state(&self) -> &sheet::State<Self::Values> { &self.state }
                #[inline(always)]
                fn state_mut(&mut self) -> &mut sheet::State<Self::Values> { &mut self.state }

                #[inline]
                fn set_by_name(&mut self, name: &str, #value: Value) -> Result<(), Error> {
                    let position = #position;
                    match position {
                        #(#sets)*
                        _ => Err(sheet::not_settable(name, position.is_some())),
                    }
                }
            }
        }
    }
}
