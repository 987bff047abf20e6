//! [`Program`] → Rust.
//!
//! Everything goes into one private module, which holds the public items. Each table, sheet and function also gets an
//! inner module for its data and code. All of them reach the runtime as `rt`, and by the names of its `prelude`.

mod blob;
mod body;
mod comment;
mod derive;
mod expression;
mod fmt;
#[cfg(feature = "format")]
mod format;
mod function;
mod ident;
mod imports;
mod list;
mod live;
mod name_search;
mod perfect_hash;
mod question;
#[cfg(feature = "format")]
mod reflow;
mod routine;
mod sheet;
mod sites;
mod slot;
mod table;
mod twins;
mod value;

pub(crate) use derive::Binding;
pub use derive::{Calculation, HostField};
#[cfg(feature = "format")]
pub(crate) use format::Pieces;
pub(crate) use ident::{Declared, Idents};
#[cfg(feature = "live")]
pub(crate) use table::constant_keys;

use crate::base::id::with_ids;
use crate::lang::operation::Op;
use crate::lang::{Format, Type};
use crate::program::schema::{ParameterKind, Schema};
use crate::program::{BatchCode, Program};
use crate::program::{Body, Code, Instruction, Layout, ListBytes, Routine, SheetCode};
use crate::source::Sources;
use comment::prose;
use proc_macro2::TokenStream;
use quote::quote;

/// How generated code fits into the crate that holds it.
#[derive(Clone, Debug)]
pub struct Output {
    /// Tells this code's private module from that of other rules in the same place.
    pub name: String,
    /// The path of the `include-rules` crate.
    pub crate_path: TokenStream,
    /// Further derives for each sheet.
    pub derives: Vec<TokenStream>,
    /// Whether each sheet gets a batch type.
    pub batches: bool,
    /// Whether the rules can be reloaded where the `live` feature is on.
    pub live: bool,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            name: "data".to_owned(),
            crate_path: quote!(::include_rules),
            derives: Vec::new(),
            batches: false,
            live: false,
        }
    }
}

/// Writes one [`Program`].
pub(crate) struct Emitter<'e> {
    sources: &'e Sources,
    schema: &'e Schema,
    code: &'e Code,
    layouts: &'e [Layout],
    arrays: Vec<sheet::Arrays>,
    /// The steps of each sheet's batch, if there are batches.
    lanes: Vec<BatchCode>,
    list_bytes: &'e ListBytes,
    idents: Idents,
    output: &'e Output,
    /// Whether the public items call the interpreter, and not code of their own.
    is_live: bool,
    /// Whether the code is to be formatted, and so can have comments.
    is_file: bool,
    /// Whether there is a module `constants`.
    has_constants: bool,
}

impl<'e> Emitter<'e> {
    pub(crate) fn new(program: &'e Program, lanes: Vec<BatchCode>, idents: Idents, output: &'e Output) -> Self {
        let emitter = Self {
            sources: &program.sources,
            schema: &program.schema,
            code: &program.code,
            layouts: &program.layouts,
            arrays: program.code.sheets.iter().map(sheet::Arrays::new).collect(),
            lanes,
            list_bytes: &program.list_bytes,
            idents,
            output,
            is_live: false,
            is_file: false,
            has_constants: false,
        };
        Self { has_constants: emitter.needs_constants(), ..emitter }
    }

    /// The items for a macro to expand to.
    pub(crate) fn items(mut self) -> TokenStream {
        let native = self.module(&TokenStream::new());
        if !self.output.live {
            return native;
        }
        self.is_live = true;
        let live = self.module(&TokenStream::new());
        let crate_path = &self.output.crate_path;
        quote!(#crate_path::__native_or_live! { { #native } { #live } })
    }

    fn module(&self, more_items: &TokenStream) -> TokenStream {
        // rustc does not lint a macro's output for being unused, and `allow` would clash with `forbid`.
        self.frame(&TokenStream::new(), self.pieces().chain([more_items.clone()]).collect())
    }

    /// The items of the private module, a table or sheet at a time.
    fn pieces(&self) -> impl Iterator<Item = TokenStream> {
        let uses = table::Uses::of(self.bodies(), self.schema);
        let first =
            if self.is_live { Some(self.controls()) } else { self.has_constants.then(|| self.constants_module()) };
        let tables = with_ids(&self.schema.tables.all).map(move |(table, _)| self.table(table, &uses));
        let sheets = with_ids(&self.schema.sheets).map(|(sheet, _)| self.sheet(sheet));
        let functions = (0..self.schema.exports.len()).map(|export| self.function(export));
        first
            .into_iter()
            .chain(self.fingerprint())
            .chain(self.kinds())
            .chain(self.slot_type())
            .chain(tables)
            .chain(sheets)
            .chain(functions)
            .chain(self.random_lists())
    }

    /// It is a piece by itself, since every edit changes it.
    fn fingerprint(&self) -> Option<TokenStream> {
        let fingerprint = (!self.is_live && !self.schema.sheets.is_empty()).then(|| self.sources.fingerprint())?;
        Some(self.with_serde(&quote!(const FINGERPRINT: u64 = #fingerprint;)))
    }

    /// The exports, and then the private module, which ends with `pieces`.
    fn frame(&self, allow_unused: &TokenStream, pieces: TokenStream) -> TokenStream {
        let module = ident::module(&self.output.name);
        let crate_path = &self.output.crate_path;
        let version = env!("CARGO_PKG_VERSION");
        let items =
            self.idents.public_items(self.output.batches).into_iter().map(ident::Name::exported).collect::<Vec<_>>();
        // The game's names are in scope for its derives, and for nothing else.
        let (derives, aliases): (Vec<_>, Vec<_>) = self.derives().unzip();
        let derives_in_scope = (!derives.is_empty())
            .then(|| quote!(mod derives { pub(super) use super::super::*; #(pub(super) use #derives as #aliases;)* }));
        let needs_alloc = self.makes_text().then_some("these rules take or make text at run time");
        let is_unbounded = self.layouts.iter().any(|layout| layout.room.is_some_and(|room| room.most.is_none()));
        let needs_alloc =
            needs_alloc.or(is_unbounded.then_some("no `STACKS` or constant slot bounds the effects of these rules"));
        let runtime = match needs_alloc.or(self.output.batches.then_some("a batch grows at run time")) {
            Some(reason) => quote!(#crate_path::__runtime::require_alloc! { rt, #reason }),
            None => quote!(use #crate_path::__runtime as rt;),
        };
        let controls = self.is_live.then(|| quote!(#allow_unused pub use #module::__controls as live;));
        let exports = (!items.is_empty()).then(|| quote!(#allow_unused pub use #module::{#(#items),*};));
        let kinds = (!self.schema.scopes.is_empty()).then(|| quote!(#allow_unused pub use #module::kinds::*;));
        quote! {
            #exports
            #kinds
            #controls
            #allow_unused
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            mod #module {
                #derives_in_scope
                #runtime
                use self::rt::prelude::*;
                // A glob would not win over the game's own derives of these names.
                use ::core::{cmp::{Eq, PartialEq}, fmt::Debug};
                const _: () = rt::require_version(#version);
                #pieces
            }
        }
    }

    /// `items` that only the `serde` feature keeps. A formatter leaves the inside of a macro as it is, so in a file they
    /// are first written as a module.
    fn with_serde(&self, items: &TokenStream) -> TokenStream {
        if self.is_file { quote!(mod with_serde { #items }) } else { quote!(rt::with_serde! { #items }) }
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.code
            .sheets
            .iter()
            .flat_map(SheetCode::bodies)
            .chain(self.code.exports.iter().chain(&self.code.list_formulas).flat_map(Routine::bodies))
            .chain(self.lanes.iter().flatten().map(|(_, body)| body))
    }

    fn makes_text(&self) -> bool {
        let allocates = |instruction: &Instruction| {
            matches!(instruction, Instruction::Apply(op, _) | Instruction::Attempt(op, ..)
                if matches!(op, Op::Builtin(builtin) if builtin.makes_text()))
        };
        let takes_text = |export: &crate::program::schema::Signature| {
            export.parameters.iter().any(|parameter| matches!(parameter.kind, ParameterKind::Value(Format::Text)))
        };
        let may_copy_parameter = |body: &Body| body.result_type() == Type::Text;
        self.bodies().flat_map(Body::instructions).any(allocates)
            || self
                .schema
                .exports
                .iter()
                .zip(&self.code.exports)
                .any(|(export, code)| takes_text(export) && may_copy_parameter(&code.general))
    }
}
