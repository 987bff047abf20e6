//! The formulas of a workbook's cells, like `=5*B2`. In their trees, the names of stats take the place of cells.

mod lexer;
mod lookups;
mod reference;
mod resolve;
mod tables;

pub(super) use resolve::{StatCells, Workbook};

use super::formula::{Dialect, Expr, ExprKind, Name, parse_tokens};
use super::model::formula::Formula;
use crate::base::diagnostic::Diagnostic;
use crate::base::{Span, limits};
use crate::source::Snippet;
use lexer::without_prefix;
use reference::Reference;
use resolve::{Meaning, Resolver};
use std::sync::Arc;

type Resolved<T> = Result<T, Diagnostic>;

/// The functions in which a range means the same as a list of its cells.
const TAKE_RANGES: &[&str] = &[
    "AND", "AVERAGE", "AVERAGEA", "CONCAT", "COUNT", "COUNTA", "MAX", "MAXA", "MEDIAN", "MIN", "MINA", "OR", "PRODUCT",
    "STDEV", "STDEVA", "STDEVP", "STDEVPA", "SUM", "VAR", "VARA", "VARP", "VARPA", "TEXTJOIN", "XOR",
];
/// The functions that take columns whose rows go together.
const TAKE_COLUMNS: &[&str] = &[
    "AVERAGEIF",
    "AVERAGEIFS",
    "COUNTIF",
    "COUNTIFS",
    "LARGE",
    "MAXIFS",
    "MINIFS",
    "SMALL",
    "SUMIF",
    "SUMIFS",
    "SUMPRODUCT",
];
/// What files put before the names of newer functions.
const FUNCTION_PREFIXES: [&str; 2] = ["_xlfn.", "COM.MICROSOFT."];
/// Functions with two names.
const SYNONYMS: [(&str, &str); 5] =
    [("STDEV.S", "STDEV"), ("STDEV.P", "STDEVP"), ("VAR.S", "VAR"), ("VAR.P", "VARP"), ("CONCAT", "CONCATENATE")];

pub(super) struct CellFormula {
    pub(super) formula: Formula<'static>,
    /// Where each stat that it reads is declared.
    pub(super) reads: Vec<Span>,
}

/// Reads `written`, which is in a formula table that has `stats`.
pub(super) fn read(written: &Snippet<'_>, book: &Workbook<'_, '_>, stats: &[StatCells<'_>]) -> Resolved<CellFormula> {
    // What calamine gives for the parts of an `.xls` formula that it cannot decode.
    if written.starts_with("=Unrecognised formula") || written.contains("[PtgNameX]") {
        let problem = Diagnostic::at(written.span, "this formula is stored in a form that cannot be read");
        return Err(problem.help("save the workbook as .xlsx"));
    }
    let resolver = Resolver::new(book, written.span.file, stats);
    let mut tree = parse_tokens(written, lexer::tokens(written, &resolver.tab_names)?, Dialect::OnlyPercent);
    let mut translator = Translator { resolver, span: written.span, named_bytes: 0 };
    translator.value(&mut tree)?;
    let text = Snippet::standing_for(format!("={tree}"), written.span);
    Ok(CellFormula { formula: Formula { text, tree: Arc::new(tree) }, reads: translator.resolver.reads })
}

struct Translator<'f, 'a> {
    resolver: Resolver<'f, 'a>,
    /// Of the whole formula.
    span: Span,
    /// The length of the names that have taken the place of cells.
    named_bytes: usize,
}

impl Translator<'_, '_> {
    /// Translates an expression that must be one value.
    fn value(&mut self, expr: &mut Expr) -> Resolved<()> {
        let span = expr.span;
        match (self.meaning(expr)?, &mut expr.kind) {
            (Some(Meaning::Number(number)), kind) => *kind = ExprKind::Number(number),
            (Some(Meaning::Cells(cell)), _) if let Some(address) = cell.single() => {
                *expr = self
                    .resolver
                    .table_cell(&cell, address, span)
                    .map_or_else(|| Ok(self.stats(&cell, span)?.remove(0)), Ok)?;
            }
            (None, ExprKind::Name(name)) if let Some(bound) = name.strip_prefix("_xlpm.") => *name = bound.to_owned(),
            (Some(Meaning::Cells(_)), _) => {
                return Err(Diagnostic::at(span, "a range of cells cannot be used here").help(resolve::ALLOWED));
            }
            (None, ExprKind::Name(name)) if name.is_empty() => {
                return Err(Diagnostic::at(span, "an argument is left out here").help("write its value"));
            }
            (None, ExprKind::Call(callee, arguments)) => {
                expr.kind = self.call(callee.clone(), std::mem::take(arguments), span)?;
            }
            // Any other name is left to the checker, so that a formula can also name a stat outright.
            (None, _) => expr.parts_mut().into_iter().try_for_each(|part| self.value(part))?,
        }
        Ok(())
    }

    /// What `expr` stands for, if it is a reference or a defined name.
    fn meaning(&self, expr: &Expr) -> Resolved<Option<Meaning>> {
        let ExprKind::Name(name) = &expr.kind else { return Ok(None) };
        match reference::parse(name, &self.resolver.tab_names) {
            Some((cells, "")) => Ok(Some(Meaning::Cells(cells))),
            _ => match self.resolver.structured(name, expr.span)? {
                Some(cells) => Ok(Some(Meaning::Cells(cells))),
                None => self.resolver.defined(name, expr.span),
            },
        }
    }

    /// The stats in `cells`, of which there is at least one.
    fn stats(&mut self, cells: &Reference, span: Span) -> Resolved<Vec<Expr>> {
        let names = self.resolver.stats(cells, span)?;
        self.named_bytes += names.iter().map(|name| name.len() + 1).sum::<usize>();
        if self.named_bytes > limits::FORMULA_BYTES {
            let message = format!("with its ranges written out, this formula passes {} bytes", limits::FORMULA_BYTES);
            return Err(Diagnostic::at(self.span, message));
        }
        Ok(names.into_iter().map(|name| Expr { kind: ExprKind::Name(name), span }).collect())
    }

    fn call(&mut self, mut callee: Name, mut arguments: Vec<Expr>, span: Span) -> Resolved<ExprKind> {
        // `.xls` stores a newer function as `User(_xlfn.NAME,…)`.
        if let Some(Expr { kind: ExprKind::Name(wrapped), .. }) = arguments.first()
            && callee.text == "User"
            && without_prefix(wrapped).is_some()
        {
            callee.text = wrapped.clone();
            arguments.remove(0);
        }
        let written = without_prefix(&callee.text).unwrap_or(&callee.text).to_uppercase();
        match &*written {
            "VLOOKUP" => return self.vlookup(callee, arguments, span),
            "XLOOKUP" => return Ok(self.cross_lookup(arguments, span)?.kind),
            "INDEX" => return Ok(self.index(arguments, span)?.kind),
            "MATCH" => return Ok(self.matching(arguments, span)?.kind),
            _ => {}
        }
        let name = SYNONYMS.iter().find(|(synonym, _)| *synonym == written).map_or(&*written, |(_, name)| name);
        let takes_ranges = TAKE_RANGES.contains(&&*written) || TAKE_RANGES.contains(&name);
        let mut values = Vec::new();
        let mut first_row = None;
        for (position, mut argument) in arguments.into_iter().enumerate() {
            match self.meaning(&argument)? {
                Some(Meaning::Cells(range)) if range.single().is_none() && TAKE_COLUMNS.contains(&name) => {
                    values.push(self.aligned_column(&argument, &mut first_row)?);
                }
                Some(Meaning::Cells(range)) if takes_ranges && self.resolver.table_in(&range).is_some() => {
                    match range.single() {
                        Some(_) => {
                            self.value(&mut argument)?;
                            values.push(argument);
                        }
                        // These would count the header too, or join it.
                        None if name == "TEXTJOIN" || name.ends_with('A') => {
                            values.push(Self::counted(self.resolver.whole_column(&range, argument.span)?)?);
                        }
                        None => values.push(self.resolver.whole_column(&range, argument.span)?.expr),
                    }
                }
                Some(Meaning::Cells(range)) if takes_ranges => values.extend(self.stats(&range, argument.span)?),
                Some(Meaning::Cells(range)) if range.single().is_none() => {
                    let message = format!("`{name}` cannot be compiled with a range of cells");
                    return Err(Diagnostic::at(argument.span, message).help(resolve::ALLOWED));
                }
                // LibreOffice may save the `TRUE` of a last case as 1.
                None if name == "IFS" && position % 2 == 0 && matches!(argument.kind, ExprKind::Number(1.0)) => {
                    let always = Name { text: "TRUE".to_owned(), span: argument.span };
                    values.push(Expr { kind: ExprKind::Call(always, Vec::new()), ..argument });
                }
                _ => {
                    self.value(&mut argument)?;
                    values.push(argument);
                }
            }
        }
        Ok(ExprKind::Call(Name { text: name.to_owned(), ..callee }, values))
    }

    fn vlookup(&mut self, callee: Name, mut arguments: Vec<Expr>, span: Span) -> Resolved<ExprKind> {
        let misuse = || {
            Diagnostic::at(span, "this `VLOOKUP` cannot be compiled")
                .help("give it a key, a table's range, a column's number written out, and `FALSE`, `TRUE` or nothing")
        };
        let is_sorted = arguments.get(3).map_or(Some(true), written_truth).ok_or_else(misuse)?;
        let ([key, range, column] | [key, range, column, _]) = &mut arguments[..] else { return Err(misuse()) };
        let Some(Meaning::Cells(cells)) = self.meaning(range)? else { return Err(misuse()) };
        self.value(column)?;
        let number = match column.kind {
            ExprKind::Number(number) if number.fract() == 0.0 && number >= 0.0 => number as usize,
            _ => return Err(misuse()),
        };
        let [table_name, column_name] = self.resolver.column(&cells, number, range.span)?;
        self.value(key)?;
        let text = |text: &str, span| Expr { kind: ExprKind::Text(text.to_owned()), span };
        let mode = text(if is_sorted { "LASTLTEQ" } else { "EXACT" }, span);
        let arguments = vec![text(table_name, range.span), key.clone(), text(column_name, column.span), mode];
        Ok(ExprKind::Call(Name { text: "lookup".to_owned(), ..callee }, arguments))
    }
}

/// Whether `expr` is true, if that is written out. An argument that is left out is false.
fn written_truth(expr: &Expr) -> Option<bool> {
    let word = match &expr.kind {
        ExprKind::Number(number @ (0.0 | 1.0)) => return Some(*number == 1.0),
        ExprKind::Name(word) => word,
        ExprKind::Call(callee, arguments) if arguments.is_empty() => &callee.text,
        _ => return None,
    };
    match &*word.to_uppercase() {
        "TRUE" => Some(true),
        "FALSE" | "" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{SYNONYMS, TAKE_RANGES};

    #[test]
    fn the_listed_functions_exist_and_take_any_number_of_arguments() {
        for listed in TAKE_RANGES.iter().chain(SYNONYMS.iter().map(|(synonym, _)| synonym)) {
            let name = SYNONYMS.iter().find(|(synonym, _)| synonym == listed).map_or(listed, |(_, name)| name);
            let start = format!("{}(", name.to_lowercase());
            assert!(
                crate::built_in_functions().any(|usage| usage.starts_with(&start) && usage.ends_with("…)")),
                "{listed}"
            );
        }
    }
}
