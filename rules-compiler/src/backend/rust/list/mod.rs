//! Random lists: a type for each, and a private module with their list data and their formulas.

mod extension;
mod formulas;
mod loot;

use super::fmt::shown;
use super::ident::ListIdents;
use super::{Emitter, prose};
use crate::program::Routine;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use rules_runtime::list::record::Depth;

/// The kinds of record that are constants, so that the optimiser can read them wherever a list is rolled.
const CONSTANT_PAGES: [&str; 3] = ["lists", "groups", "totals"];

/// A copy of the code that rolls a list costs a release build about 30 ms.
const FEW_LISTS: u32 = 64;

/// The type of a parameter that takes any generator.
pub(super) fn generator() -> TokenStream {
    quote!(&mut (impl rt::Generator + ?Sized))
}

fn handle_derives() -> TokenStream {
    quote! {
        #[derive(Clone, Copy, Hash, PartialEq, Eq)]
    }
}

impl Emitter<'_> {
    pub(super) fn random_lists(&self) -> Option<TokenStream> {
        let idents = self.idents.lists.as_ref()?;
        let types = (0..idents.lists.len()).map(|list| self.list(list, idents));
        let loot = self.loot(idents);
        let archetype = self.archetype(idents);
        let handle = self.handle(idents);
        let private = (!self.is_live).then(|| self.private_lists(idents));
        Some(quote!(#(#types)* #handle #loot #archetype #private))
    }

    fn private_lists(&self, idents: &ListIdents) -> TokenStream {
        let data = self.data();
        let formulas = self.list_formulas();
        let imports = self.imports(self.code.list_formulas.iter().flat_map(Routine::bodies), std::iter::empty());
        let loot = &idents.loot;
        let loot = quote!(super::#loot);
        let generator = generator();
        let archetype_type = &idents.archetype;
        let archetype_type = quote!(super::#archetype_type);
        let groups = Literal::u32_unsuffixed(self.list_bytes.groups.count());
        quote! {
            mod lists {
                #imports
                #data
                #formulas

                #[inline(always)]
                pub fn generate<const INLINED: bool>(
                    arguments: &Arguments<'_>,
                    list: u32,
                    rng: #generator,
                ) -> Result<Option<#loot>, Error> {
                    rt::list::generate::<_, INLINED>(arguments, list, rng).map(|loot| loot.map(|loot| #loot { loot }))
                }

                #[inline(always)]
                pub fn roll<const INLINED: bool>(
                    arguments: &Arguments<'_>,
                    list: u32,
                    rng: #generator,
                    sink: &mut impl FnMut(#loot),
                ) -> Result<(), Error> {
                    rt::list::roll::<_, INLINED>(arguments, list, rng, |loot| sink(#loot { loot }))
                }

                #[inline]
                pub fn odds(
                    arguments: &Arguments<'_>,
                    list: u32,
                    visit: &mut dyn FnMut(#archetype_type, rt::list::Odds),
                ) -> Result<(), Error> {
                    rt::list::odds(arguments, list, &mut [None; #groups], |index, odds| visit(#archetype_type { index }, odds))
                }
            }
        }
    }

    /// The bodies of `roll` and `odds`. `arguments` are in the form that this kind of code takes.
    fn roll_and_odds(
        &self,
        idents: &ListIdents,
        list: &TokenStream,
        arguments: &TokenStream,
        is_inlined: bool,
    ) -> [TokenStream; 2] {
        let ListIdents { loot, archetype, .. } = idents;
        match self.is_live {
            true => [
                quote!(LIVE.roll(#list, rng, #arguments, |loot| sink(#loot { loot }))),
                quote!(LIVE.odds(#list, #arguments, |index, odds| visit(#archetype { index }, odds))),
            ],
            false => [
                quote!(lists::roll::<#is_inlined>(#arguments, #list, rng, &mut sink)),
                quote!(lists::odds(#arguments, #list, &mut visit)),
            ],
        }
    }

    /// What finds lists and archetypes. Both kinds have the same methods.
    fn directory(&self) -> TokenStream {
        if self.is_live { quote!(LIVE) } else { quote!(lists::DATA) }
    }

    /// Iterates over all `lists` or all `archetypes`.
    fn each(&self, kind: &TokenStream) -> TokenStream {
        match self.is_live {
            true => quote!(LIVE.#kind(|index| Self { index })),
            false => quote!(rt::table::rows(lists::DATA.#kind.count(), |index| Self { index })),
        }
    }

    fn data(&self) -> TokenStream {
        let (statics, fields): (TokenStream, Vec<TokenStream>) = self
            .list_bytes
            .bytes()
            .filter(|(_, bytes)| !bytes.is_empty())
            .map(|(name, bytes)| {
                let field = format_ident!("{name}");
                let data = format_ident!("{}", name.to_uppercase());
                let length = Literal::usize_unsuffixed(bytes.len());
                let bytes = Literal::byte_string(bytes);
                let is_constant = CONSTANT_PAGES.contains(&name);
                let keyword = if is_constant { quote!(const) } else { quote!(static) };
                (quote!(#keyword #data: [u8; #length] = *#bytes;), quote!(#field: Records::new(&#data)))
            })
            .unzip();
        let text = &self.list_bytes.text;
        let sites = self.list_bytes.sites.iter().map(super::sites::definition);
        quote! {
            use rt::list::record::Records;
            #statics
            const LIST_SITES: &[Site] = &[#(#sites),*];
            static TEXT: &str = #text;
            pub const DATA: rt::list::ListData<'static> =
                rt::list::ListData { #(#fields,)* sites: rt::error::Sites::Static(LIST_SITES), text: TEXT, ..rt::list::ListData::EMPTY };
        }
    }

    /// Among many lists, only those that shrink to a pick or two get a copy of the code that rolls.
    fn is_inlined(&self, list: usize) -> bool {
        let data = self.list_bytes.data();
        let mut groups = data.groups.part(data.lists.at(list as u32).groups).iter();
        data.lists.count() <= FEW_LISTS
            || groups.len() == 1 && groups.all(|group| !matches!(group.depth, Depth::Deep(_)))
    }

    fn list(&self, index: usize, idents: &ListIdents) -> TokenStream {
        let list = &self.schema.lists.all[index];
        let (name, parameters) = &idents.lists[index];
        let ListIdents { loot, archetype, handle, .. } = idents;
        let is_inlined = self.is_inlined(index);
        let index = Literal::usize_unsuffixed(index);
        let generator = generator();
        let formats = list.slots.iter().map(|&slot| self.schema.lists.slots[slot].1);
        let types: Vec<_> = formats.map(|format| self.public_type(format, &quote!(&str))).collect();
        let slots = list.slots.iter().map(|&slot| formulas::slot(slot));
        let (arguments, generating) = if self.is_live {
            let values = parameters
                .iter()
                .zip(&list.slots)
                .map(|(name, &slot)| self.to_live(&quote!(#name), self.schema.lists.slots[slot].1));
            let arguments = quote!(live::Arguments::Typed(&[#(#values),*]));
            (
                arguments.clone(),
                quote!(LIVE.generate(#index, rng, #arguments).map(|loot| loot.map(|loot| #loot { loot }))),
            )
        } else {
            let arguments = match parameters.is_empty() {
                true => quote!(&lists::BLANK),
                false => quote!(&lists::Arguments { #(#slots: #parameters,)* ..lists::BLANK }),
            };
            (arguments.clone(), quote!(lists::generate::<#is_inlined>(#arguments, #index, rng)))
        };
        let [roll, odds] = self.roll_and_odds(idents, &quote!(#index), &arguments, is_inlined);

        let (generated, rolled, settle) = match list.may_fault {
            false => (quote!(Option<#loot>), None, Some(quote!(.unwrap_or_default()))),
            true => (quote!(Result<Option<#loot>, Error>), Some(quote!(-> Result<(), Error>)), None),
        };
        let generate = list.drops_at_most_one.then(|| {
            quote! {
                /// Rolls the list, which drops at most one thing.
                #[inline]
                pub fn generate(rng: #generator, #(#parameters: #types),*) -> #generated {
                    #generating #settle
                }
            }
        });
        let doc = self.doc(&format!("The random list {}.", prose(&list.name)), None, list.span);
        quote! {
            #doc
            #[derive(Clone, Copy, Debug)]
            pub enum #name {}

            impl #name {
                #generate

                /// Rolls the list, and hands each drop to `sink`.
                #[inline]
                pub fn roll(rng: #generator, #(#parameters: #types,)* mut sink: impl FnMut(#loot)) #rolled {
                    #roll #settle
                }

                /// Visits each archetype with how many one roll drops on average. It fails without exact odds.
                #[inline]
                pub fn odds(
                    #(#parameters: #types,)*
                    mut visit: impl FnMut(#archetype, rt::list::Odds),
                ) -> Result<(), Error> {
                    #odds
                }

                /// The list as a value.
                #[inline]
                pub fn list() -> #handle {
                    #handle { index: #index }
                }
            }
        }
    }

    fn handle(&self, idents: &ListIdents) -> TokenStream {
        let ListIdents { loot, archetype, handle, .. } = idents;
        let derives = handle_derives();
        let generator = generator();
        let shown = shown(handle, &quote!(f.pad(self.name())));
        let arguments = match self.is_live {
            true => quote!(live::Arguments::Named(arguments)),
            false => quote!(&lists::bind(self.index, arguments)?),
        };
        let [roll, odds] = self.roll_and_odds(idents, &quote!(self.index), &arguments, false);
        let directory = self.directory();
        let each = self.each(&quote!(lists));
        quote! {
            /// A random list that is chosen at run time.
            #derives
            pub struct #handle {
                index: u32,
            }

            #shown

            impl #handle {
                /// The list with this path, with or without `.list`.
                #[inline]
                pub fn get(name: &str) -> Option<Self> {
                    #directory.find_list(name).map(|index| Self { index })
                }

                /// Every list, in the order of their names.
                #[inline]
                pub fn iter() -> rt::Rows<Self> {
                    #each
                }

                /// Its path, without `.list`.
                #[inline]
                pub fn name(self) -> &'static str {
                    #directory.list_name(self.index)
                }

                /// The names of its parameters.
                #[inline]
                pub fn parameters(self) -> impl ExactSizeIterator<Item = &'static str> {
                    #directory.parameter_names(self.index)
                }

                /// Rolls the list, and hands each drop to `sink`. It takes those of `arguments` that it names.
                /// It fails if one is missing or has the wrong format, or if a formula faults.
                #[inline]
                pub fn roll(
                    self,
                    rng: #generator,
                    arguments: &[(&str, Value)],
                    mut sink: impl FnMut(#loot),
                ) -> Result<(), Error> {
                    #roll
                }

                /// Visits each archetype with how many one roll drops on average. It fails without exact odds.
                #[inline]
                pub fn odds(
                    self,
                    arguments: &[(&str, Value)],
                    mut visit: impl FnMut(#archetype, rt::list::Odds),
                ) -> Result<(), Error> {
                    #odds
                }
            }
        }
    }
}
