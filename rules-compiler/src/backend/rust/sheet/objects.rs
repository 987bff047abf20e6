//! The typed and the by-name access to a sheet's objects and their locals.

use super::catalog::range;
use crate::backend::rust::expression::{Expression, TextForm, plain};
use crate::backend::rust::ident::Name;
use crate::backend::rust::value::entry_type;
use crate::backend::rust::{Emitter, fmt, prose};
use crate::base::id::SheetId;
use crate::lang::Type;
use crate::program::Storage;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Emitter<'_> {
    /// The methods that the sheet's objects, slots, limits and open stats bring.
    pub(super) fn holder_methods(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let module = &self.idents.sheets[id].module;
        let slot = &self.idents.slot;
        let objects = match sheet.scopes.is_empty() {
            true => sheet.feels_time().then(|| quote!(rt::time_methods!(#module::Values);)),
            false => Some(quote!(rt::object_methods!(#module::Values);)),
        };
        let equipment = sheet.has_slots().then(|| quote!(rt::equipment_methods!(#module::Values, #slot);));
        let limits = sheet.has_limits().then(|| quote!(rt::limit_methods!();));
        let open = sheet.open().next().map(|_| quote!(rt::open_methods!();));
        quote!(#objects #equipment #limits #open)
    }

    pub(super) fn scopes(&self, id: SheetId) -> Option<TokenStream> {
        let scopes = &self.schema.sheets[id].scopes;
        let typed = (0..scopes.len()).map(|scope| self.scope_of(id, scope));
        (!scopes.is_empty()).then(|| {
            let sheet = &self.idents.sheets[id].sheet;
            let live = self.is_live.then(|| {
                quote!(
                    fn local_names(&self, scope: &str) -> Option<rt::Names> {
                        self.state.local_names(scope)
                    }
                )
            });
            quote!(#(#typed)* impl sheet::WithScopes for #sheet { #live })
        })
    }

    /// The method `local_at` of `Stats`, if the sheet has locals.
    pub(super) fn local_at(&self, id: SheetId) -> Option<TokenStream> {
        let mut arms = Vec::new();
        for (scope, locals) in self.schema.sheets[id].holdable.locals.iter().enumerate() {
            for local in 0..locals.len() {
                let value = self.dynamic(self.local(id, scope, local, &quote!(self)).unsigned());
                let [scope, local] = [scope, local].map(plain);
                arms.push(quote!((#scope, #local) => Some(#value),));
            }
        }
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn local_at(&self, scope: usize, local: usize, row: usize) -> Option<Value> {
                    match (scope, local) { #(#arms)* _ => None }
                }
            }
        })
    }

    /// A local of the active object in `row`, out of `values`.
    pub(in crate::backend::rust) fn local(
        &self,
        id: SheetId,
        scope: usize,
        local: usize,
        values: &TokenStream,
    ) -> Expression {
        let checked = &self.schema.sheets[id].holdable.locals[scope][local];
        let program = &self.code.sheets[id];
        let ty = entry_type(checked.format);
        let constant =
            Self::element(&program.locals[scope][local], &Expression::atom(quote!(row), Type::Row(0.into())))
                .into_type(ty);
        // The optimiser may have found more constants, but the list holds only those that lowering did.
        let computed = checked.instances.iter().filter(|&(&row, &instance)| {
            !matches!(&program.storage[instance], Storage::Constant(value) if program.locals[scope][local].values.cells[row].as_ref() == Some(value))
        });
        let arms: Vec<TokenStream> = computed
            .map(|(&row, &instance)| {
                let row = plain(row);
                let value = self.stat(id, instance, values).into_type(ty).borrowed();
                if ty == Type::Text { quote!(#row => #value as &str,) } else { quote!(#row => #value,) }
            })
            .collect();
        if arms.is_empty() {
            constant
        } else {
            Expression::compound(quote!(match row { #(#arms)* _ => #constant }), ty).with_text(TextForm::Borrowed)
        }
    }

    fn local_getter(&self, id: SheetId, scope: usize, position: usize, getter: &Name) -> TokenStream {
        let local = &self.schema.sheets[id].holdable.locals[scope][position];
        let doc = self.doc(&format!("The local {}.", prose(&local.name)), local.description.as_deref(), local.span);
        let ty = self.public_type(local.format, &quote!(&'a str));
        let value = match self.is_live {
            true => self.live_local(id, scope, position),
            false => self
                .to_public_type(self.local(id, scope, position, &quote!(_values)).unsigned(), local.format)
                .into_token_stream(),
        };
        quote!(#doc #[inline] pub fn #getter(self) -> #ty { let Self { values: _values, row } = self; #value })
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
            #[derive(Clone, Copy)]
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
        let values = if self.is_live { quote!(&_sheet.state) } else { quote!(&_sheet.state.values) };
        let (locals_type, locals, definition) = match &idents.locals[scope] {
            None => (quote!(()), TokenStream::new(), None),
            Some((name, getters)) => (
                quote!(#name<'a>),
                quote!(#name { values: #values, row: self.row as usize }),
                Some(self.locals_type(id, scope, name, getters)),
            ),
        };
        let objects = if self.is_live { quote!(_sheet.state.objects(#scope)) } else { objects };
        // A reload moves objects, and can remove them.
        let numbers = self.is_live.then(|| {
            quote! {
                fn number(self, sheet: &#sheet) -> Option<u32> { sheet.state.object_number(#scope, self.row) }
                fn from_number(number: u32, sheet: &#sheet) -> Self { Self { row: sheet.state.object_row(#scope, number) } }
                fn incoming<__G: rt::objects::Given>(request: &mut rt::objects::Request<__G>, sheet: &#sheet) -> Result<(), Error> {
                    sheet.state.incoming_values(#scope, ::core::convert::AsMut::as_mut(&mut request.values), &mut request.chosen)
                }
                fn outgoing(values: &mut [u64], sheet: &#sheet) { sheet.state.outgoing_values(#scope, values); }
            }
        });
        quote! {
            #definition

            impl rt::objects::ScopeOf<#sheet> for #handle {
                type Locals<'a> = #locals_type;

                #[inline(always)]
                fn objects(_sheet: &#sheet) -> ::core::ops::Range<u32> { #objects }
                #numbers
                #[inline(always)]
                fn locals(self, _sheet: &#sheet) -> Self::Locals<'_> { #locals }
            }
        }
    }
}
