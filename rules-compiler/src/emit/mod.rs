//! [`Program`] → Rust.
//!
//! Everything goes into one private module. It reaches the runtime as `rt`, and by a bare name only the
//! runtime's arithmetic, so neither the game's items nor the rules' own can shadow what it uses.

mod blob;
mod body;
mod fmt;
#[cfg(feature = "format")]
mod format;
mod function;
mod host;
mod ident;
mod list;
mod live;
mod name_search;
mod perfect_hash;
mod sheet;
mod slot;
mod table;
mod value;

#[cfg(feature = "format")]
pub(crate) use format::Pieces;
pub(crate) use ident::{Idents, items};
#[cfg(feature = "live")]
pub(crate) use table::constant_keys;

use crate::check::{Checked, ParameterKind};
use crate::datum::Format;
use crate::id::{TableId, VariableId, with_ids};
use crate::ir::{Body, Instruction, Layout, Op, Pages, Program, Routine, SheetProgram, Type};
use crate::optimize;
use crate::rules::Rules;
use crate::source::{Sources, Span};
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

impl Rules {
    /// The Rust items for these rules, for a macro to expand to.
    pub fn to_tokens(&self, output: &Output) -> TokenStream {
        // rustc does not lint a macro's output for being unused, and `allow` would clash with `forbid`.
        self.items(output, &TokenStream::new())
    }

    fn items(&self, output: &Output, allow_unused: &TokenStream) -> TokenStream {
        let (mut emitter, crate_path) = (self.emitter(output), &output.crate_path);
        let native = emitter.module(allow_unused, &TokenStream::new());
        if !output.live {
            return native;
        }
        emitter.is_live = true;
        let live = emitter.module(allow_unused, &emitter.controls());
        quote!(#crate_path::__native_or_live! { { #native } { #live } })
    }

    fn emitter<'e>(&'e self, output: &'e Output) -> Emitter<'e> {
        let (checked, plain) = (&self.0.checked, &self.0.plain.sheets);
        let batched = plain.iter().zip(&checked.sheets).filter(|_| output.batches);
        let optimized = self.0.optimized.sheets.iter().zip(&checked.sheets);
        Emitter {
            lanes: batched.map(|(plain, sheet)| optimize::lanes(plain, sheet, &checked.tables)).collect(),
            sources: &self.0.sources,
            checked,
            program: &self.0.optimized,
            layouts: optimized.map(|(program, sheet)| Layout::new(program, sheet, checked, &self.0.sources)).collect(),
            arrays: self.0.optimized.sheets.iter().map(sheet::Arrays::new).collect(),
            pages: &self.0.pages,
            idents: &self.0.idents,
            output,
            is_live: false,
            tables_read: RefCell::default(),
        }
    }
}

struct Emitter<'e> {
    sources: &'e Sources,
    checked: &'e Checked,
    program: &'e Program,
    layouts: Vec<Layout>,
    arrays: Vec<sheet::Arrays>,
    /// The steps of each sheet's batch, if there are batches.
    lanes: Vec<Vec<(VariableId, Body)>>,
    pages: &'e Pages,
    idents: &'e Idents,
    output: &'e Output,
    /// Whether the public items call the interpreter, and not code of their own.
    is_live: bool,
    /// The tables whose modules the code of the present sheet has named.
    tables_read: RefCell<BTreeSet<TableId>>,
}

impl Emitter<'_> {
    fn module(&self, allow_unused: &TokenStream, more_items: &TokenStream) -> TokenStream {
        self.frame(allow_unused, self.pieces().chain([more_items.clone()]).collect())
    }

    /// The items of the private module, a table or sheet at a time.
    fn pieces(&self) -> impl Iterator<Item = TokenStream> {
        let uses = table::Uses::of(self.bodies());
        let constants = (!self.is_live).then(|| [self.names(), self.constants_module()]).into_iter().flatten();
        let tables = with_ids(&self.checked.tables.all).map(move |(table, _)| self.table(table, &uses));
        let sheets = with_ids(&self.checked.sheets).map(|(sheet, _)| self.sheet(sheet));
        let functions = (0..self.checked.exports.len()).map(|export| self.function(export));
        constants.chain(self.slot_type()).chain(tables).chain(sheets).chain(functions).chain(self.random_lists())
    }

    /// The exports, and then the private module, which ends with `pieces`.
    fn frame(&self, allow_unused: &TokenStream, pieces: TokenStream) -> TokenStream {
        let (module, crate_path) = (ident::module(&self.output.name), &self.output.crate_path);
        let (version, items) = (env!("CARGO_PKG_VERSION"), self.idents.public_items(self.output.batches));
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
        self.program
            .sheets
            .iter()
            .flat_map(SheetProgram::bodies)
            .chain(self.program.exports.iter().chain(&self.program.list_formulas).flat_map(Routine::bodies))
            .chain(self.lanes.iter().flatten().map(|(_, body)| body))
    }

    fn makes_text(&self) -> bool {
        let allocates = |instruction: &Instruction| {
            matches!(instruction, Instruction::Apply(op, _) | Instruction::Attempt(op, ..)
                if matches!(op, Op::Builtin(builtin) if builtin.makes_text()))
        };
        let takes_text = |export: &crate::check::Export| {
            export.parameters.iter().any(|parameter| matches!(parameter.kind, ParameterKind::Value(Format::Text)))
        };
        let may_copy_parameter = |body: &Body| body.result_type() == Type::Text;
        self.bodies().flat_map(Body::instructions).any(allocates)
            || self
                .checked
                .exports
                .iter()
                .zip(&self.program.exports)
                .any(|(export, code)| takes_text(export) && may_copy_parameter(&code.general))
    }

    /// The pool of the texts that the IR holds as indices.
    fn names(&self) -> TokenStream {
        let (statics, read) = blob::texts("NAMES", self.program.names.iter().map(|name| name.as_str()), &quote!(name));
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
