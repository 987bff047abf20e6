//! [`Program`] → Rust.
//!
//! Everything goes into one private module. It reaches the runtime as `rt`, and by a bare name only the
//! runtime's arithmetic, so neither the game's items nor the rules' own can shadow what it uses.

mod blob;
mod body;
mod derive;
mod fmt;
#[cfg(feature = "format")]
mod format;
mod function;
mod ident;
mod list;
mod live;
mod name_search;
mod perfect_hash;
mod sheet;
mod slot;
mod table;
mod value;

pub(crate) use derive::Binding;
pub use derive::{Calculation, HostField};
#[cfg(feature = "format")]
pub(crate) use format::Pieces;
pub(crate) use ident::{Declared, Idents};
#[cfg(feature = "live")]
pub(crate) use table::constant_keys;

use crate::base::Span;
use crate::base::id::{TableId, with_ids};
use crate::lang::operation::Op;
use crate::lang::{Format, Type};
use crate::program::schema::{ParameterKind, Schema};
use crate::program::{BatchCode, Program};
use crate::program::{Body, Code, Instruction, Layout, Pages, Routine, SheetProgram};
use crate::source::Sources;
use proc_macro2::TokenStream;
use quote::quote;
use std::cell::RefCell;
use std::collections::BTreeSet;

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
    pages: &'e Pages,
    idents: Idents,
    output: &'e Output,
    /// Whether the public items call the interpreter, and not code of their own.
    is_live: bool,
    /// The tables whose modules the code of the present sheet has named.
    tables_read: RefCell<BTreeSet<TableId>>,
}

impl<'e> Emitter<'e> {
    pub(crate) fn new(program: &'e Program, lanes: Vec<BatchCode>, idents: Idents, output: &'e Output) -> Self {
        Self {
            sources: &program.sources,
            schema: &program.schema,
            code: &program.code,
            layouts: &program.layouts,
            arrays: program.code.sheets.iter().map(sheet::Arrays::new).collect(),
            lanes,
            pages: &program.pages,
            idents,
            output,
            is_live: false,
            tables_read: RefCell::default(),
        }
    }

    pub(crate) fn items(mut self, allow_unused: &TokenStream) -> TokenStream {
        let native = self.module(allow_unused, &TokenStream::new());
        if !self.output.live {
            return native;
        }
        self.is_live = true;
        let live = self.module(allow_unused, &self.controls());
        let crate_path = &self.output.crate_path;
        quote!(#crate_path::__native_or_live! { { #native } { #live } })
    }

    fn module(&self, allow_unused: &TokenStream, more_items: &TokenStream) -> TokenStream {
        self.frame(allow_unused, self.pieces().chain([more_items.clone()]).collect())
    }

    /// The items of the private module, a table or sheet at a time.
    fn pieces(&self) -> impl Iterator<Item = TokenStream> {
        let uses = table::Uses::of(self.bodies());
        let constants = (!self.is_live).then(|| [self.names(), self.constants_module()]).into_iter().flatten();
        let tables = with_ids(&self.schema.tables.all).map(move |(table, _)| self.table(table, &uses));
        let sheets = with_ids(&self.schema.sheets).map(|(sheet, _)| self.sheet(sheet));
        let functions = (0..self.schema.exports.len()).map(|export| self.function(export));
        constants.chain(self.slot_type()).chain(tables).chain(sheets).chain(functions).chain(self.random_lists())
    }

    /// The exports, and then the private module, which ends with `pieces`.
    fn frame(&self, allow_unused: &TokenStream, pieces: TokenStream) -> TokenStream {
        let module = ident::module(&self.output.name);
        let crate_path = &self.output.crate_path;
        let version = env!("CARGO_PKG_VERSION");
        let items = self.idents.public_items(self.output.batches);
        // The game's names are in scope for its derives, and for nothing else.
        let (derives, aliases): (Vec<_>, Vec<_>) = self.derives().unzip();
        let derives_in_scope = (!derives.is_empty())
            .then(|| quote!(mod derives { pub(super) use super::super::*; #(pub(super) use #derives as #aliases;)* }));
        let needs_alloc = self.makes_text().then_some("these rules take or make text at run time");
        let runtime = match needs_alloc.or(self.output.batches.then_some("a batch grows at run time")) {
            Some(reason) => quote!(#crate_path::__runtime::require_alloc! { rt, #reason }),
            None => quote!(use #crate_path::__runtime as rt;),
        };
        let arithmetic = arithmetic();
        let controls = self.is_live.then(|| quote!(#allow_unused pub use #module::__controls as live;));
        let exports = (!items.is_empty()).then(|| quote!(#allow_unused pub use #module::{#(#items),*};));
        quote! {
            #exports
            #controls
            #allow_unused
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            mod #module {
                #derives_in_scope
                #runtime
                use rt::number::{self, #arithmetic};
                const _: () = rt::require_version(#version);
                #pieces
            }
        }
    }

    fn table_module(&self, table: TableId) -> &ident::Name {
        self.tables_read.borrow_mut().insert(table);
        &self.idents.tables[table].module
    }

    /// What a sheet's private module needs of the outer one. A glob would cost rustc each name for each sheet.
    fn sheet_imports(&self) -> TokenStream {
        if self.is_live {
            return quote!(
                use super::{live, rt};
            );
        }
        let tables = self.tables_read.take().into_iter().map(|table| &self.idents.tables[table].module);
        let arithmetic = arithmetic();
        quote!(use super::{constants, names, number, rt, #arithmetic #(#tables),*};)
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.code
            .sheets
            .iter()
            .flat_map(SheetProgram::bodies)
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

    /// The pool of the texts that the IR holds as indices.
    fn names(&self) -> TokenStream {
        let (statics, read) = blob::texts("NAMES", self.code.names.iter().map(|name| name.as_str()), &quote!(name));
        quote! {
            mod names {
                use super::rt;
                #statics
                #[inline]
                pub(super) fn text(name: usize) -> &'static str { #read }
            }
        }
    }

    /// Documentation: the user's description or else `summary`, and where the item comes from.
    fn doc(&self, summary: &str, description: Option<&str>, span: Span) -> TokenStream {
        let text = format!(
            " {} ({})",
            description.map_or_else(|| summary.to_owned(), prose),
            prose(&self.sources.place(span))
        );
        quote!(#[doc = #text])
    }
}

/// The names of [`body::ARITHMETIC`], each with a comma.
fn arithmetic() -> TokenStream {
    let modules = body::ARITHMETIC.map(|module| quote::format_ident!("{module}"));
    quote!(#(#modules,)*)
}

/// The user's text as one line of Markdown that shows exactly that text.
fn prose(text: &str) -> String {
    let is_hidden = |character: char| {
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut escaped = String::new();
    for (position, word) in text
        .split(|character: char| character.is_whitespace() || is_hidden(character))
        .filter(|word| !word.is_empty())
        .enumerate()
    {
        escaped.extend((position > 0).then_some(' '));
        for (at, character) in word.char_indices() {
            let starts_block = position == 0 && matches!(character, '-' | '+' | '=' | ')')
                || position == 0 && character == '.' && at + 1 == word.len();
            let starts_link = character == ':' && word[at..].starts_with("://");
            escaped.extend((starts_block || starts_link || "\\`*_[]<>#|~&!".contains(character)).then_some('\\'));
            escaped.push(character);
        }
    }
    escaped
}
