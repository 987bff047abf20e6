//! The typed and the by-name access to a sheet's objects and their locals.

use super::contents::range;
use crate::backend::rust::ident::Name;
use crate::backend::rust::value::{Code, TextForm, entry_type};
use crate::backend::rust::{Emitter, fmt, prose};
use crate::base::id::SheetId;
use crate::lang::Type;
use crate::program::Storage;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

impl Emitter<'_> {
    /// The methods that the sheet's objects, slots, limits and open stats bring.
    pub(super) fn holder_methods(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let module = &self.idents.sheets[id].module;
        let slot = &self.idents.slot;
        let objects = (!sheet.scopes.is_empty()).then(|| quote!(rt::object_methods!(#module::Values);));
        let equipment = sheet.has_slots().then(|| quote!(rt::equipment_methods!(#module::Values, #slot);));
        let limits = sheet.has_limits().then(|| quote!(rt::limit_methods!();));
        let open = sheet.open().next().map(|_| quote!(rt::open_methods!();));
        quote!(#objects #equipment #limits #open)
    }

    pub(super) fn scopes(&self, id: SheetId) -> Option<TokenStream> {
        let scopes = &self.schema.sheets[id].scopes;
        let sheet = &self.idents.sheets[id].sheet;
        let typed = (0..scopes.len()).map(|scope| self.scope_of(id, scope));
        let names: Vec<&str> = scopes.iter().map(|scope| self.schema.tables[scope.table].name.as_str()).collect();
        let local_names = scopes.iter().map(|scope| {
            let names = scope.local_names.iter();
            quote!(&[#(#names),*])
        });
        let locals = self.schema.sheets[id].holdable.locals.iter().enumerate().flat_map(|(scope, locals)| {
            let objects = range(&scopes[scope].objects);
            let names = locals.iter().map(|local| &local.name);
            names.enumerate().map(move |(local, name)| {
                let first = scopes[scope].objects.start;
                let value = self.dynamic(self.local(id, scope, local).unsigned());
                quote! {
                    if (#objects).contains(&object) && rt::case::same_name(#name, local) {
                        let row = (object - #first) as usize;
                        return rt::Some(#value);
                    }
                }
            })
        });
        let (local_names, local) = match self.is_live {
            true => (quote!(self.state.local_names(scope)), quote!(self.state.instance.local(scope, name, local))),
            false => (
                quote! {
                    #(if rt::case::same_name(#names, scope) { return rt::Some(rt::sheet::names(#local_names)); })*
                    rt::None
                },
                quote! {
                    let values = self.state.values();
                    let object = rt::objects::Contents::find(values, scope, name).filter(|&object| rt::objects::Contents::view(values).has(object))?;
                    #(#locals)*
                    _ = (object, local);
                    rt::None
                },
            ),
        };
        (!scopes.is_empty()).then(|| {
            quote! {
                #(#typed)*

                impl rt::Objects for #sheet {
                    #[inline]
                    fn grant_named(&mut self, scope: &str, name: &str) -> rt::Result<(), rt::Error> {
                        let object = self.state.find(scope, name)?;
                        self.state.add(object)
                    }
                    #[inline]
                    fn revoke_named(&mut self, scope: &str, name: &str) -> rt::Result<(), rt::Error> {
                        let object = self.state.find(scope, name)?;
                        self.state.remove(object)
                    }
                    #[inline]
                    fn for_each_granted(&self, visit: &mut dyn ::core::ops::FnMut(rt::objects::Object, u32)) {
                        for (object, stacks) in self.state.held() { visit(object, stacks); }
                    }
                    #[inline]
                    fn local_names(&self, scope: &str) -> rt::Option<rt::Names> {
                        #local_names
                    }
                    #[inline]
                    fn local(&self, scope: &str, name: &str, local: &str) -> rt::Option<rt::Value> {
                        #local
                    }
                }
            }
        })
    }

    /// A local of the active object in `row`, out of `values`.
    fn local(&self, id: SheetId, scope: usize, local: usize) -> Code {
        let checked = &self.schema.sheets[id].holdable.locals[scope][local];
        let program = &self.code.sheets[id];
        let ty = entry_type(checked.format);
        let constant =
            Self::element(&program.locals[scope][local], &Code::atom(quote!(row), Type::Row(0.into()))).into_type(ty);
        // The optimiser may have found more constants, but the list holds only those that lowering did.
        let computed = checked.instances.iter().filter(|&(&row, &instance)| {
            !matches!(&program.storage[instance], Storage::Constant(value) if program.locals[scope][local].values.cells[row].as_ref() == Some(value))
        });
        let arms: Vec<TokenStream> = computed
            .map(|(&row, &instance)| {
                let row = Literal::usize_unsuffixed(row);
                let value = self.stat(id, instance, &quote!(values)).into_type(ty).borrowed();
                if ty == Type::Text { quote!(#row => #value as &str,) } else { quote!(#row => #value,) }
            })
            .collect();
        if arms.is_empty() {
            constant
        } else {
            Code::compound(quote!(match row { #(#arms)* _ => #constant }), ty).with_text(TextForm::Borrowed)
        }
    }

    fn local_getter(&self, id: SheetId, scope: usize, position: usize, getter: &Name) -> TokenStream {
        let local = &self.schema.sheets[id].holdable.locals[scope][position];
        let doc = self.doc(&format!("The local {}.", prose(&local.name)), local.description.as_deref(), local.span);
        let ty = self.public_type(local.format, &quote!(&'a str));
        let value = match self.is_live {
            true => self.live_local(id, scope, position),
            false => self.leaving(self.local(id, scope, position).unsigned(), local.format).into_token_stream(),
        };
        quote!(#doc #[inline] pub fn #getter(self) -> #ty { let Self { values, row } = self; _ = values; #value })
    }

    fn locals_type(&self, id: SheetId, scope: usize, name: &Name, getters: &[Name]) -> TokenStream {
        let handle = &self.idents.tables[self.schema.sheets[id].scopes[scope].table].handle;
        let getters =
            getters.iter().enumerate().map(|(position, getter)| self.local_getter(id, scope, position, getter));
        let doc = format!(" The locals of one granted [`{}`].", handle.as_str());
        let debug_name = name.as_str();
        let module = &self.idents.sheets[id].module;
        let values = if self.is_live { quote!(live::Sheet) } else { quote!(#module::Values) };
        let debug = fmt::debug(
            &quote!(#name<'_>),
            &quote!(f.debug_tuple(#debug_name).field(&#handle { row: self.row as u32 }).finish()),
        );
        quote! {
            #[doc = #doc]
            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            pub struct #name<'a> {
                values: &'a #values,
                row: usize,
            }

            impl<'a> #name<'a> { #(#getters)* }

            #debug
        }
    }

    fn scope_of(&self, id: SheetId, scope: usize) -> TokenStream {
        let checked = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let held = &checked.scopes[scope];
        let sheet = &idents.sheet;
        let handle = &self.idents.tables[held.table].handle;
        let objects = range(&held.objects);
        let first = held.objects.start;
        let values = if self.is_live { quote!(&sheet.state) } else { quote!(sheet.state.values()) };
        let (locals_type, locals, definition) = match &idents.locals[scope] {
            None => (quote!(()), quote!(_ = sheet;), None),
            Some((name, getters)) => (
                quote!(#name<'a>),
                quote!(#name { values: #values, row: self.row as usize }),
                Some(self.locals_type(id, scope, name, getters)),
            ),
        };
        let (objects, number, row) = match self.is_live {
            true => (
                quote!(_sheet.state.objects(#scope)),
                quote!(_sheet.state.object_number(#scope, self.row)),
                quote!(_sheet.state.object_row(#scope, number)),
            ),
            false => (objects, quote!(rt::Some(#first + self.row)), quote!(number - #first)),
        };
        quote! {
            #definition

            impl rt::objects::ScopeOf<#sheet> for #handle {
                type Locals<'a> = #locals_type;

                #[inline(always)]
                fn objects(_sheet: &#sheet) -> ::core::ops::Range<u32> { #objects }
                #[inline(always)]
                fn number(self, _sheet: &#sheet) -> rt::Option<u32> { #number }
                #[inline(always)]
                fn from_number(number: u32, _sheet: &#sheet) -> Self { Self { row: #row } }
                #[inline(always)]
                fn locals(self, sheet: &#sheet) -> Self::Locals<'_> { #locals }
            }
        }
    }
}
