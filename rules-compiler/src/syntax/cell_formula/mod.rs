//! The formulas of a workbook's cells: rewrites `=5*B2` into the formula language, with names for its references.

mod reference;
mod resolve;

pub(super) use resolve::{Book, StatCells};

use crate::base::diagnostic::Diagnostic;
use crate::base::{Span, limits};
use crate::source::Snippet;
use reference::Reference;
use resolve::Resolver;

type Rewritten<T> = Result<T, Diagnostic>;

/// The functions in which a range means the same as a list of its cells.
const TAKE_RANGES: &[&str] = &[
    "AND", "AVERAGE", "AVERAGEA", "CONCAT", "COUNT", "COUNTA", "MAX", "MAXA", "MEDIAN", "MIN", "MINA", "OR", "PRODUCT",
    "STDEV", "STDEVA", "STDEVP", "STDEVPA", "SUM", "VAR", "VARA", "VARP", "VARPA",
];
/// What files put before the names of newer functions.
const FUNCTION_PREFIXES: [&str; 2] = ["_xlfn.", "COM.MICROSOFT."];
/// Functions with two names.
const SYNONYMS: [(&str, &str); 5] =
    [("STDEV.S", "STDEV"), ("STDEV.P", "STDEVP"), ("VAR.S", "VAR"), ("VAR.P", "VARP"), ("CONCAT", "CONCATENATE")];

/// A cell formula in the formula language.
pub(super) struct Formula {
    pub(super) text: Snippet<'static>,
    /// Where each stat that it reads is declared.
    pub(super) reads: Vec<Span>,
}

/// Rewrites `formula`, which is in a formula table that has `stats`.
pub(super) fn rewrite(formula: &Snippet<'_>, book: &Book<'_, '_>, stats: &[StatCells<'_>]) -> Rewritten<Formula> {
    // What calamine gives for the parts of an `.xls` formula that it cannot decode.
    if formula.starts_with("=Unrecognised formula") || formula.contains("[PtgNameX]") {
        let problem = Diagnostic::at(formula.span, "this formula is stored in a form that cannot be read");
        return Err(problem.help("save the workbook as .xlsx"));
    }
    let resolver = Resolver::new(book, formula.span.file, stats);
    let mut rewriter = Rewriter { formula, rest: &formula[1..], resolver };
    let pieces = rewriter.pieces(0)?;
    if !rewriter.rest.is_empty() {
        return Err(rewriter.unreadable(rewriter.rest));
    }
    let text = format!("={}", rewriter.value(&pieces)?);
    Ok(Formula { text: Snippet::standing_for(text, formula.span), reads: rewriter.resolver.reads })
}

/// What a range means depends on the function that it is passed to, so it waits for that.
enum Piece {
    Text(String),
    Cells(Reference, Span),
}

struct Rewriter<'f, 'a> {
    formula: &'f Snippet<'f>,
    rest: &'f str,
    resolver: Resolver<'f, 'a>,
}

impl<'f> Rewriter<'f, '_> {
    /// The span of what has been taken since `start` was the rest.
    fn since(&self, start: &str) -> Span {
        self.formula.slice(self.formula.len() - start.len()..self.formula.len() - self.rest.len()).span
    }

    fn take(&mut self, length: usize) -> &'f str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn unreadable(&self, start: &str) -> Diagnostic {
        let span = self.formula.after(self.formula.len() - start.len()).span;
        if start.contains("#REF!") {
            return Diagnostic::at(span, "this formula refers to a cell that was deleted");
        }
        Diagnostic::at(span, "this part of a cell formula cannot be compiled").help(resolve::ALLOWED)
    }

    /// Reads up to the end of an argument.
    fn pieces(&mut self, depth: usize) -> Rewritten<Vec<Piece>> {
        let mut pieces = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            let start = self.rest;
            let Some(first) = start.chars().next().filter(|first| !",;)".contains(*first)) else { return Ok(pieces) };
            if let Some((reference, rest)) = reference::parse(start, &self.resolver.tab_names) {
                self.rest = rest;
                pieces.push(Piece::Cells(reference, self.since(start)));
                continue;
            }
            pieces.push(match first {
                // A doubled quote makes two texts that touch, which join up again.
                '"' => Piece::Text(self.take(start[1..].find('"').map_or(start.len(), |end| end + 2)).to_owned()),
                '(' => Piece::Text(self.call("", start, depth)?),
                '0'..='9' | '.' => Piece::Text(self.take(number_length(start)).to_owned()),
                '+' | '-' | '*' | '/' | '^' | '&' | '%' | '=' | '<' | '>' => Piece::Text(self.take(1).to_owned()),
                _ if is_wordy(first) => self.word(depth)?,
                _ => return Err(self.unreadable(start)),
            });
        }
    }

    fn word(&mut self, depth: usize) -> Rewritten<Piece> {
        let start = self.rest;
        // `.xls` stores a newer function as `User(_xlfn.NAME,…)`.
        let wrapped = start.strip_prefix("User(").filter(|inside| inside.starts_with(FUNCTION_PREFIXES[0]));
        self.rest = wrapped.unwrap_or(start);
        let word = self.take(leading(self.rest, is_wordy).0.len());
        if self.rest.starts_with('(') || wrapped.is_some() {
            let name = FUNCTION_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
            return self.call(&name.to_uppercase(), start, depth).map(Piece::Text);
        }
        if self.rest.starts_with(['!', '[', ':']) {
            return Err(self.unreadable(start));
        }
        let span = self.since(start);
        // Any other name is left to the checker, so that a formula can also name a stat outright.
        Ok(self.resolver.defined(word, span)?.unwrap_or_else(|| Piece::Text(format!("{word} "))))
    }

    /// Reads the brackets after `function`, which is empty for plain brackets.
    fn call(&mut self, function: &str, start: &str, depth: usize) -> Rewritten<String> {
        if depth >= limits::NESTING {
            return Err(Diagnostic::at(
                self.formula.span,
                format!("this formula nests deeper than {}", limits::NESTING),
            ));
        }
        let mut arguments = Vec::new();
        while self.rest.starts_with(['(', ',', ';']) {
            self.take(1);
            arguments.push(self.pieces(depth + 1)?);
        }
        self.rest = self.rest.strip_prefix(')').ok_or_else(|| self.unreadable(start))?;
        let span = self.since(start);
        if function == "VLOOKUP" {
            return self.vlookup(&arguments, span);
        }
        let name = SYNONYMS.iter().find(|(synonym, _)| *synonym == function).map_or(function, |(_, name)| name);
        if name.contains('.') {
            return Err(Diagnostic::at(span, format!("there is no function called `{name}`")));
        }
        let arguments = arguments.iter().enumerate().map(|(position, argument)| match &argument[..] {
            // LibreOffice may save the `TRUE` of a last case as 1.
            [Piece::Text(one)] if name == "IFS" && position % 2 == 0 && one == "1" => Ok("TRUE()".to_owned()),
            [Piece::Cells(range, span)] if TAKE_RANGES.contains(&function) || TAKE_RANGES.contains(&name) => {
                self.resolver.stats(range, *span)
            }
            [Piece::Cells(range, span)] if range.single().is_none() && !name.is_empty() => {
                let problem = Diagnostic::at(*span, format!("`{name}` cannot be compiled with a range of cells"));
                Err(problem.help(resolve::ALLOWED))
            }
            _ => self.value(argument),
        });
        Ok(format!("{name}({})", arguments.collect::<Rewritten<Vec<_>>>()?.join(",")))
    }

    fn value(&mut self, pieces: &[Piece]) -> Rewritten<String> {
        let texts = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => Ok(text.clone()),
            Piece::Cells(cell, span) if cell.single().is_some() => Ok(self.resolver.stats(cell, *span)? + " "),
            Piece::Cells(_, span) => {
                Err(Diagnostic::at(*span, "a range of cells cannot be used here").help(resolve::ALLOWED))
            }
        });
        let text: String = texts.collect::<Rewritten<_>>()?;
        if text.len() > limits::FORMULA_BYTES {
            let message = format!("with its ranges written out, this formula passes {} bytes", limits::FORMULA_BYTES);
            return Err(Diagnostic::at(self.formula.span, message));
        }
        Ok(text.trim_end().to_owned())
    }

    fn vlookup(&mut self, arguments: &[Vec<Piece>], span: Span) -> Rewritten<String> {
        let misuse = || {
            Diagnostic::at(span, "this `VLOOKUP` cannot be compiled")
                .help("give it a key, a table's range, a column's number written out, and `FALSE`, `TRUE` or nothing")
        };
        let ([key, range, column] | [key, range, column, _]) = arguments else { return Err(misuse()) };
        let [Piece::Cells(range, range_span)] = &range[..] else { return Err(misuse()) };
        let column = self.value(column)?.trim_matches(['(', ')']).parse().map_err(|_| misuse())?;
        let is_sorted = arguments.get(3).map(|is_sorted| self.value(is_sorted)).transpose()?;
        let mode = match is_sorted.as_deref().map(|is_sorted| is_sorted.trim_end_matches("()")) {
            None | Some("TRUE" | "1") => "LASTLTEQ",
            Some("FALSE" | "0" | "") => "EXACT",
            Some(_) => return Err(misuse()),
        };
        let [table, column] = self.resolver.column(range, column, *range_span)?.map(|name| name.replace('"', "\"\""));
        Ok(format!("lookup(\"{table}\",{},\"{column}\",\"{mode}\")", self.value(key)?))
    }
}

fn is_wordy(character: char) -> bool {
    unicode_ident::is_xid_continue(character) || character == '.'
}

/// Splits `text` after the characters at its start that `fit`.
fn leading(text: &str, fit: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !fit(next)).unwrap_or(text.len()))
}

/// Taking `1E5` whole keeps its `E5` from being read as a cell.
fn number_length(text: &str) -> usize {
    leading(text, |next| next.is_ascii_digit() || matches!(next, '.' | 'e' | 'E')).0.len()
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
