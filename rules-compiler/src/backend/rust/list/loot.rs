//! The types of what lists drop.

use super::handle_derives;
use crate::backend::rust::expression::plain;
use crate::backend::rust::fmt::shown;
use crate::backend::rust::ident::ListIdents;
use crate::backend::rust::{Emitter, prose};
use crate::base::id::TableId;
use crate::lang::Format;
use crate::program::schema::Property;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;

impl Emitter<'_> {
    pub(super) fn loot(&self, idents: &ListIdents) -> TokenStream {
        let ListIdents { loot, archetype, .. } = idents;
        let lists = &self.schema.lists;
        let amounts = Literal::usize_unsuffixed(lists.most_rolled);
        let getters = lists.properties.iter().zip(&idents.properties).zip((0_u32..).map(plain)).map(
            |((property, name), index)| {
                let Property { format, span, .. } = *property;
                let doc =
                    self.doc(&format!("The property {}, if this drop has it.", prose(&property.name)), None, span);
                let ty = self.public_type(format, &quote!(&'static str));
                let arms = property_arms(format);
                let written = &property.name;
                let typed = self.from_live(&quote!(value), format);
                let value = match self.is_live {
                    true => quote!(self.loot.get(#written).map(|value| #typed)),
                    false => quote!(match self.loot.property(&lists::DATA, #index)? { #arms _ => None }),
                };
                quote!(#doc #[inline] pub fn #name(self) -> Option<#ty> { #value })
            },
        );
        // A live drop needs no list data, because it must outlive that.
        let (inner, data, borrowed_book) = match self.is_live {
            true => (quote!(live::Loot), None, None),
            false => (quote!(rt::list::Loot<#amounts>), Some(quote!(lists::DATA,)), Some(quote!(&lists::DATA))),
        };
        let former = self.former_archetypes();
        let restore = match self.is_live {
            true => quote!(LIVE.restore_loot(saved.archetype(#former), &saved.properties()?)),
            false => quote!(rt::list::Loot::restored(lists::DATA, saved.archetype(#former), &saved.properties()?)),
        };
        let derives = handle_derives();
        let shown = shown(loot, &quote!(self.loot.show(#data f)));
        quote! {
                    /// One drop from a random list.
                    #derives
                    pub struct #loot {
                        loot: #inner,
                    }

                    #shown

                    rt::by_key!(
         #loot,
         |loot: Self| rt::save::SavedLoot::of(loot.archetype().name(), loot.properties()),
         |saved: &rt::save::SavedLoot| #restore.map(|loot| Self { loot })
        );

                    impl #loot {
                        /// What dropped.
                        #[inline]
                        pub fn archetype(self) -> #archetype {
                            #archetype { index: self.loot.archetype(#borrowed_book) }
                        }

                        /// The row, object or effect that dropped, if it is one of this type.
                        #[inline]
                        pub fn to<__T: TryFrom<Self>>(self) -> Option<__T> {
                            <__T as TryFrom<Self>>::try_from(self).ok()
                        }

                        /// The name and value of each property, in the order they were written.
                        #[inline]
                        pub fn properties(self) -> impl ExactSizeIterator<Item = (&'static str, Value)> {
                            self.loot.properties(#data)
                        }

                        /// The value of the property called `name`.
                        #[inline]
                        pub fn get(self, name: &str) -> Option<Value> {
                            self.loot.get(#data name)
                        }

                        #(#getters)*
                    }
                }
    }

    /// The former key of each row that can drop, with the name of its archetype.
    fn former_archetypes(&self) -> TokenStream {
        let data = self.list_bytes.data();
        let mut pairs = Vec::new();
        for (position, archetype) in (0..).zip(&self.schema.lists.archetypes) {
            let Some((table, row)) = archetype.row else { continue };
            let is_its = |[_, present]: &&[String; 2]| self.schema.tables[table].row_called(present) == Some(row);
            let name = data.archetype_name(position);
            pairs.extend(self.schema.former_keys[table].iter().filter(is_its).map(|[old, _]| quote!((#old, #name))));
        }
        quote!(&[#(#pairs),*])
    }

    /// For a scope, the conversion in which each property that is named like a parameter fills it.
    fn effect_of_drop(&self, table: TableId, loot: &impl ToTokens) -> Option<TokenStream> {
        let effect = &self.idents.scopes[self.schema.scopes.iter().position(|kind| kind.table == table)?].effect;
        let handle = &self.idents.tables[table].handle;
        Some(quote! {
            impl TryFrom<#loot> for kinds::#effect {
                type Error = #loot;

                #[inline]
                fn try_from(source: #loot) -> Result<Self, #loot> {
                    let object = <#handle as TryFrom<#loot>>::try_from(source)?;
                    rt::objects::Effect::filled(object, |name| source.get(name)).map(Into::into).ok_or(source)
                }
            }
        })
    }

    pub(super) fn archetype(&self, idents: &ListIdents) -> TokenStream {
        let ListIdents { loot, archetype, .. } = idents;
        let directory = self.directory();
        let each = self.each(&quote!(archetypes));
        let rows = self.schema.lists.archetypes.iter().filter_map(|archetype| archetype.row);
        let conversions = rows.map(|(table, _)| table).collect::<BTreeSet<_>>().into_iter().map(|table| {
            let handle = &self.idents.tables[table].handle;
            let found = self.handle_of(table, &quote!(Self), &quote!(row));
            let effect = self.effect_of_drop(table, loot);
            let table = plain(table.index());
            let sources = [archetype, loot];
            let indices = [quote!(source.index), quote!(source.archetype().index)];
            quote! {#(
                impl TryFrom<#sources> for #handle {
                    type Error = #sources;

                    #[inline]
                    fn try_from(source: #sources) -> Result<Self, #sources> {
                        #directory.row(#indices, #table).map(|row| #found).ok_or(source)
                    }
                }
            )* #effect}
        });
        let derives = handle_derives();
        let shown = shown(archetype, &quote!(f.pad(self.name())));
        quote! {
            /// Something that a random list can drop.
            #derives
            #[derive(PartialOrd, Ord)]
            pub struct #archetype {
                index: u32,
            }

            #shown

            impl #archetype {
                /// The archetype with exactly this name.
                #[inline]
                pub fn get(name: &str) -> Option<Self> {
                    #directory.find_archetype(name).map(|index| Self { index })
                }

                /// Every archetype, in the order of their names.
                #[inline]
                pub fn iter() -> rt::Rows<Self> {
                    #each
                }

                /// Its path or class name, as it was written.
                #[inline]
                pub fn name(self) -> &'static str {
                    #directory.archetype_name(self.index)
                }

                /// The row or object that it stands for, if that is one of this type.
                #[inline]
                pub fn to<__T: TryFrom<Self>>(self) -> Option<__T> {
                    <__T as TryFrom<Self>>::try_from(self).ok()
                }
            }

            #(#conversions)*
        }
    }
}

/// The variant of the runtime's `Property` for a value of `format`.
pub(super) fn variant(format: Format) -> TokenStream {
    match format {
        Format::Integer => quote!(Integer),
        Format::Boolean => quote!(Boolean),
        Format::Text => quote!(Text),
        Format::Dice => quote!(Dice),
        _ => quote!(Number),
    }
}

/// The arms that turn the runtime's value of a property into the type of its getter.
fn property_arms(format: Format) -> TokenStream {
    let variant = variant(format);
    let rolled = (format == Format::Number).then(|| quote!(rt::list::Property::Integer(value) => Some(value as f64),));
    quote!(rt::list::Property::#variant(value) => Some(value), #rolled)
}
