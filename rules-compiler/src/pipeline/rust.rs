//! Compiled rules as Rust.

use super::{Rules, Tuning, Written};
#[cfg(feature = "format")]
use crate::backend::rust::Pieces;
use crate::backend::rust::{Declared, Emitter, Idents, Output};
use crate::base::diagnostic::Diagnostics;
use crate::middle::optimize::lanes;
use crate::program::BatchCode;
use crate::source::Report;
use proc_macro2::TokenStream;

impl Rules {
    /// The Rust items for these rules, for a macro to expand to.
    ///
    /// # Errors
    /// If two of their names would be one in Rust.
    pub fn to_tokens(&self, output: &Output) -> Result<TokenStream, Report> {
        Ok(self.emitter(output)?.items())
    }

    pub(super) fn emitter<'e>(&'e self, output: &'e Output) -> Result<Emitter<'e>, Report> {
        let mut diagnostics = Diagnostics::default();
        let idents = Idents::new(self.schema(), &mut diagnostics);
        if diagnostics.outcome().is_err() {
            return Err(diagnostics.into_report(self.sources()));
        }
        let batches = if output.batches { self.batches() } else { Vec::new() };
        Ok(Emitter::new(self.program(Tuning::Optimized), batches, idents, output))
    }

    fn batches(&self) -> Vec<BatchCode> {
        let schema = self.schema();
        let sheets = self.code(Tuning::Plain).sheets.iter().zip(&schema.sheets);
        sheets.map(|(code, sheet)| lanes(code, sheet, &schema.tables)).collect()
    }
}

#[cfg(feature = "format")]
impl Rules {
    /// The Rust items for these rules, formatted as a file.
    ///
    /// # Errors
    /// As for [`Rules::to_tokens`], or if a path in `output` is not valid Rust.
    pub fn to_rust(&self, output: &Output) -> Result<String, String> {
        self.to_rust_after(output, None)
    }

    /// [`Rules::to_rust`], where `pieces` holds those of an earlier run, and then those of this one.
    pub(super) fn to_rust_after(&self, output: &Output, pieces: Option<&mut Pieces>) -> Result<String, String> {
        // Parsing and printing nested branches takes more stack than a thread usually has. Tokens cross as text.
        let Output { name, crate_path, derives, batches, live } = output;
        let crate_path = crate_path.to_string();
        let derives: Vec<String> = derives.iter().map(ToString::to_string).collect();
        let format = || {
            let tokens = |text: &String| text.parse().unwrap_or_default();
            let output = Output {
                name: name.clone(),
                crate_path: tokens(&crate_path),
                derives: derives.iter().map(tokens).collect(),
                batches: *batches,
                live: *live,
            };
            self.emitter(&output).map_err(|report| report.to_string())?.file(pieces)
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(crate::base::limits::FORMATTER_STACK);
            let thread = thread.spawn_scoped(scope, format);
            let thread = thread.map_err(|cause| format!("error: cannot start a thread: {cause}"))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

/// The mistakes in the rules, with the Rust items that they would have declared.
pub(super) fn failure(Written { model, sources, diagnostics }: &mut Written<'_>) -> Report {
    let with_locals = model.scopes.iter().filter(|scope| !scope.locals.is_empty());
    let declared = Declared {
        tables: model.tables.iter().map(|table| &*table.name).collect(),
        sheets: model.sheets.iter().map(|sheet| &*sheet.name).collect(),
        functions: model.functions.iter().map(|function| &*function.name).collect(),
        lists: model.lists.iter().map(|list| &*list.name).collect(),
        locals: with_locals.flat_map(|scope| scope.sheets.iter().map(|sheet| (&**sheet, &*scope.name))).collect(),
        has_slots: model.sheets.iter().any(|sheet| !sheet.slots.is_empty()),
    };
    let mut report = std::mem::take(diagnostics).into_report(sources);
    report.items = declared.items();
    report
}
