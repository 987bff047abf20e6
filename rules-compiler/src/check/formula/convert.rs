//! The few conversions between formats.

use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::check::literal;
use crate::check::term::Origin;
use crate::lang::operation::Builtin;
use crate::lang::table::{Column, Search};
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;

/// Adds to `problem` the cell that made `column` text, if it looks like amounts.
pub(super) fn with_first_non_number(problem: Diagnostic, column: &Column) -> Diagnostic {
    let Some((text, span)) = &column.first_non_number else { return problem };
    let problem =
        problem.related(*span, format!("`{text}` is not a plain number, so the column `{}` holds text", column.name));
    problem.help(
        "write only numbers in the column, all in one unit, and put the unit in its name or in a column of its own",
    )
}

impl<'c> Checker<'c> {
    /// Types `expr`, which must have `format`.
    pub(super) fn expect(&mut self, expr: &Expr, format: Format) -> Typed {
        let term = self.value(expr, Some(format))?;
        self.convert(term, format, expr.span)
    }

    pub(super) fn expect_all(&mut self, exprs: &[Expr], format: Format) -> Outcome<Vec<TermId>> {
        diagnostic::all(exprs.iter().map(|expr| self.expect(expr, format)))
    }

    /// The format of the key that stands for a row of this format.
    pub(super) fn key_format(&self, format: Format) -> Option<Format> {
        let Format::Row(table) = format else { return None };
        Some(self.rules.tables[table].single_key()?.format.in_formulas())
    }

    /// A whole number is also dice, a key is also its row, and a row is also its text key.
    pub(super) fn converts(&self, from: Format, to: Format) -> bool {
        from == to
            || (from, to) == (Format::Number, Format::Dice)
            || self.key_format(to).is_some_and(|key| self.converts(from, key))
            || to == Format::Text && self.key_format(from).is_some_and(|key| self.converts(key, to))
    }

    pub(super) fn convert(&mut self, term: TermId, format: Format, span: Span) -> Typed {
        let found = self.format(term);
        match format {
            _ if found == format => Ok(term),
            Format::Number | Format::Dice if let Some(column) = self.column_of_mostly_numbers(term) => {
                let wanted = self.rules.tables.described(format);
                self.fail(with_first_non_number(
                    Diagnostic::at(span, format!("expected {wanted}, but this is a STRING")),
                    column,
                ))
            }
            _ if !self.converts(found, format) => self.mismatch(found, format, span),
            Format::Row(table) => {
                for origin in self.nodes[term].texts.clone() {
                    if let Origin::Literal(key, written, _) = origin
                        && !self.expects_faults
                        && literal::parse(key.as_str().into(), format, &self.rules.tables).is_none()
                    {
                        let problem = literal::no_row(&key, table, &self.rules.tables, self.diagnostics);
                        return self.fail(problem.placed(written));
                    }
                }
                self.row(table, &[(term, span)], Search::Exact, span)
            }
            Format::Dice => {
                let none = self.constant(Format::Dice.zero(), Format::Dice, span);
                Ok(self.apply(Builtin::DicePlus, [none, term], span))
            }
            _ => {
                let key = self.key_of(term, span);
                self.convert(key, format, span)
            }
        }
    }

    /// The column that `term` is read from, if that is text only for a cell like `5 kg`.
    pub(super) fn column_of_mostly_numbers(&self, term: TermId) -> Option<&'c Column> {
        let mut columns = self.nodes[term].texts.iter().filter_map(|origin| match *origin {
            Origin::Column(table, column) | Origin::Literal(.., Some((table, column))) => {
                Some(&self.rules.tables[table].columns[column])
            }
            _ => None,
        });
        columns.find(|column| column.first_non_number.is_some())
    }

    /// The key of a row. Anything else stays as it is.
    pub(super) fn key_of(&mut self, term: TermId, span: Span) -> TermId {
        match self.format(term) {
            Format::Row(table) => match self.rules.tables[table].key[..] {
                [column] => self.cell(table, column, term, span),
                _ => term,
            },
            _ => term,
        }
    }

    pub(in crate::check) fn mismatch<T>(&mut self, found: Format, wanted: Format, span: Span) -> Outcome<T> {
        let [found_name, wanted_name] = [found, wanted].map(|format| self.rules.tables.described(format));
        let problem = Diagnostic::at(span, format!("expected {wanted_name}, but this is {found_name}"));
        self.fail(match (found, wanted) {
            (Format::Number, Format::Boolean) => {
                problem.help("a number is not a condition: compare it, as in `Level > 0`")
            }
            (Format::Boolean, Format::Number) => problem.help("write `if(condition, 1, 0)`"),
            (Format::Text, Format::Number) => problem.help("text is never a number; to join it to one, write `&`"),
            (Format::Number, Format::Text) => problem.help("`\"\" & x` writes a number as text"),
            (Format::Dice, Format::Number) => {
                problem.help("`mean(dice)` is the average roll, and `roll(dice)` rolls them")
            }
            (Format::Pair, Format::Number) => problem
                .help("`.x` and `.y` read its parts")
                .help("if its comma is a decimal one, give its column the format `NUMBER`"),
            (Format::Row(_), _) => problem.help("name one of its columns after a `.`"),
            _ => problem,
        })
    }

    /// Converts the possible results of one choice to a single format.
    pub(super) fn unify(&mut self, terms: &[(TermId, Span)], wanted: Option<Format>) -> Outcome<Vec<TermId>> {
        let formats: Vec<Format> = terms.iter().map(|&(term, _)| self.format(term)).collect();
        let suits_all = |format: &Format| formats.iter().all(|&other| self.converts(other, *format));
        let rows_first = formats.iter().filter(|format| matches!(format, Format::Row(_))).chain(&formats);
        let is_spoilt = formats.contains(&Format::Number)
            && terms.iter().any(|&(term, _)| self.column_of_mostly_numbers(term).is_some());
        let format = rows_first
            .copied()
            .find(suits_all)
            .or(is_spoilt.then_some(Format::Number))
            .or(wanted)
            .unwrap_or(formats[0]);
        diagnostic::all(terms.iter().map(|&(term, span)| self.convert(term, format, span)))
    }

    /// An operand of arithmetic, where a BOOLEAN counts as 0 or 1.
    pub(super) fn arithmetic(&mut self, term: TermId, span: Span) -> Typed {
        match self.format(term) {
            Format::Boolean => Ok(self.apply(Builtin::FromBoolean, [term], span)),
            _ => self.convert(term, Format::Number, span),
        }
    }

    /// An operand of `&`.
    pub(super) fn spelled(&mut self, term: TermId, span: Span) -> Typed {
        let term = self.key_of(term, span);
        match self.format(term) {
            Format::Number => Ok(self.apply(Builtin::NumberText, [term], span)),
            Format::Dice => Ok(self.apply(Builtin::DiceText, [term], span)),
            Format::Boolean => {
                self.fail(Diagnostic::at(span, "`&` joins text, but this is a BOOLEAN").help("for \"and\", write `&&`"))
            }
            _ => self.convert(term, Format::Text, span),
        }
    }

    /// The text of a term that must be known at build time.
    pub(super) fn constant_text(&mut self, expr: &Expr) -> Outcome<String> {
        let term = self.expect(expr, Format::Text)?;
        match self.as_constant(term) {
            Some(Datum::Text(text)) => Ok(text.to_string()),
            _ => self.fail(Diagnostic::at(expr.span, "this must be a fixed text in quotes")),
        }
    }
}
