//! The `Sheet` trait.

use crate::backend::rust::name_search::name_search;
use crate::backend::rust::value::Code;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::Format;
use crate::program::schema::Variable;
use crate::program::{self, Storage};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// Up to this many inputs, copying them all or comparing a name with each is quicker than a jump.
const FEW_INPUTS: usize = 12;

impl Emitter<'_> {
    /// The arms of a `match` on a stat's position, for each stat that `read` gives.
    pub(super) fn stat_arms(&self, id: SheetId, read: impl Fn(VariableId) -> Option<Code>) -> TokenStream {
        let arms = with_ids::<VariableId, _>(self.schema.sheets[id].stats()).filter_map(|(variable, _)| {
            let position = Literal::usize_unsuffixed(variable.index());
            let value = self.dynamic(read(variable)?);
            Some(quote!(#position => #value,))
        });
        arms.collect()
    }

    /// The function `value`, which gives the stat at a position.
    fn value_by_position(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let arrays = &self.arrays[id];
        let values = quote!(values);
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
        let arms = self
            .stat_arms(id, |variable| index(variable).is_none().then(|| self.stat(id, variable, &values).unsigned()));
        let indices = with_ids(sheet.stats()).map(|(variable, _)| index(variable).unwrap_or(0) as i64);
        let (statics, index) = blob::integers("INDICES", &indices.collect::<Vec<_>>(), &quote!(position));
        let [floats, integers] =
            inputs.each_ref().map(|inputs| inputs.iter().map(|&input| &self.idents.sheets[id].variables[input].field));
        quote! {
            #statics

            #[inline(always)]
            pub(super) fn value(values: &Values, position: usize) -> rt::Value {
                match position {
                    #arms
                    _ => rt::sheet::number_at(
                        rt::sheet::Numbers(&values.floats, &values.wholes, &values.narrow),
                        rt::sheet::Numbers(&[#(values.inputs.#floats),*], &[], &[#(values.inputs.#integers),*]),
                        #index as usize,
                    ),
                }
            }
        }
    }

    /// The trait's implementation, and what it needs in the sheet's private module.
    pub(super) fn by_name(&self, id: SheetId) -> (TokenStream, TokenStream) {
        let variables = self.schema.sheets[id].stats();
        let idents = &self.idents.sheets[id];
        let sheet = &idents.sheet;
        let module = &idents.module;
        let position = |variable: VariableId| Literal::usize_unsuffixed(variable.index());
        let sets: Vec<TokenStream> = self.schema.sheets[id]
            .inputs()
            .map(|(variable, input)| {
                let position = position(variable);
                let typed = self.typed_value(input.format);
                let setter = &idents.variables[variable].setter;
                let site = crate::backend::rust::value::site(&program::wrong_format_site(
                    input,
                    &self.schema.tables,
                    self.sources,
                ));
                quote! {
                    rt::Some(#position) => match #typed {
                        rt::Some(typed) => #sheet::#setter(self, typed),
                        rt::None => rt::Err(rt::error::Site::error(&const { #site }, &[value])),
                    },
                }
            })
            .collect();
        let few_inputs = self.schema.sheets[id].inputs().filter(|_| sets.len() <= FEW_INPUTS);
        let (names, positions): (Vec<_>, Vec<_>) = few_inputs.map(|(id, input)| (&input.name, position(id))).unzip();
        let value = if sets.is_empty() { quote!(_) } else { quote!(value) };
        let implementation = quote! {
            impl rt::Sheet for #sheet {
                #[inline]
                fn get(&self, name: &str) -> rt::Option<rt::Value> {
                    rt::Some(#module::value(self.state.values(), #module::position(name)?))
                }

                #[inline]
                fn set(&mut self, name: &str, #value: rt::Value) -> rt::Result<(), rt::Error> {
                    let position = match name { #(#names => rt::Some(#positions),)* _ => #module::position(name) };
                    match position {
                        #(#sets)*
                        _ => rt::Err(rt::sheet::not_settable(name, position.is_some())),
                    }
                }

                #[inline]
                fn names(&self) -> rt::Names {
                    rt::sheet::names(&#module::NAMES)
                }

                rt::with_alloc! {
                    #[inline]
                    fn explain(&self, name: &str) -> rt::Option<rt::explain::Explanation> {
                        #module::explain(self.state.values(), #module::position(name)?)
                    }
                }
            }
        };
        let (statics, search) =
            name_search(&variables.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>());
        let value = self.value_by_position(id);
        let explain = self.explain(id);
        (implementation, quote!(pub(super) #statics #[inline] pub(super) #search #value #explain))
    }
}
