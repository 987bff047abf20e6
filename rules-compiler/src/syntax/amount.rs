//! Reads the text of a cell or a token into a [`Formula`] or an [`Amount`].

use super::formula::{Dialect, Expr, ExprKind, parse};
use super::literal::Literal;
use super::model::cell::{Cell, Content, Notation, Shape};
use super::model::formula::{Amount, Formula};
use super::number;
use crate::base::diagnostic::Diagnostic;
use crate::lang::Format;
use crate::source::Snippet;
use std::sync::Arc;

impl<'a> Formula<'a> {
    pub(super) fn read(text: Snippet<'a>, dialect: Dialect) -> Self {
        Self { tree: Arc::new(parse(&text, dialect)), text }
    }
}

impl<'a> Amount<'a> {
    pub(super) fn read(cell: Cell<'a>, dialect: Dialect) -> Self {
        let tree = as_formula(&cell, dialect).unwrap_or_else(|problem| Expr::error(problem, cell.text.span));
        Self { cell, tree: Arc::new(tree) }
    }

    /// An amount that fills a cell of a table, where a spreadsheet may have written -2.5 as `(2.5)`.
    pub(super) fn read_whole_cell(cell: Cell<'a>, dialect: Dialect) -> Self {
        let bracketed = cell.text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map(str::trim);
        let Some(number) = bracketed.filter(|inner| !inner.starts_with('-') && number::is_number(inner)) else {
            return Self::read(cell, dialect);
        };
        let problem = Diagnostic::at(cell.text.span, format!("`{}` could be {number} or -{number}", cell.text))
            .help("accounting formats put negative numbers in brackets; write the one that you mean");
        Self { tree: Arc::new(Expr::error(problem, cell.text.span)), cell }
    }
}

fn as_formula(cell: &Cell<'_>, dialect: Dialect) -> Result<Expr, Diagnostic> {
    let text = &cell.text;
    match cell.content {
        Content::Number(number) if number.shape == Shape::TooLong => Ok(parse(text, dialect)),
        _ if dialect == Dialect::OnlyRemainder && text.contains('%') => Ok(parse(text, dialect)),
        // A formula's point is always a decimal point, whatever the cells around it have.
        Content::Number(number) => match text.parse::<f64>() {
            Ok(other) if other != number.value => {
                let problem = Diagnostic::at(text.span, format!("`{text}` could be {other} or {}", number.value));
                Err(problem.help(format!("write `{text}0` or `{}`", number.value)))
            }
            _ => Ok(Expr { kind: ExprKind::Number(number.value), span: text.span }),
        },
        _ if number::with_comma(text).is_some() => Err(Literal::from(cell).refusal(Format::Number).placed(text.span)),
        Content::Text(notation @ (Notation::Comma | Notation::Unsure)) => {
            let tree = parse(text, dialect);
            if !tree.is_error() {
                refuse_decimal_comma(text, notation)?;
            }
            Ok(tree)
        }
        _ => Ok(parse(text, dialect)),
    }
}

/// Where cells have decimal commas, `floor(Level*1,5)` is not meant to have two arguments, and `Level*2,5` may not be.
fn refuse_decimal_comma(text: &Snippet<'_>, notation: Notation) -> Result<(), Diagnostic> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    // Every other piece is between quotes, and a formula with a decimal point knows better.
    let pieces = text.split('"').step_by(2).filter(|_| !text.contains('.'));
    for factor in pieces.flat_map(|piece| piece.split(['*', '/', '^']).skip(1)).map(str::trim_start) {
        let (whole, rest) = factor.split_at(digits(factor));
        let fraction = rest.strip_prefix(',').map_or("", |rest| &rest[..digits(rest)]);
        let is_likely = matches!(whole, "0" | "1") || !whole.is_empty() && notation == Notation::Comma;
        if is_likely && !fraction.trim_matches('0').is_empty() {
            let problem =
                Diagnostic::at(text.span, format!("`{whole},{fraction}` could be one number or two arguments"));
            return Err(
                problem.help(format!("write `{whole}.{fraction}` for one number, or `{whole}, {fraction}` for two"))
            );
        }
    }
    Ok(())
}

/// The ends of `1..20`, `0..` or `..100`.
pub(super) fn range_ends<'a>(range: &Snippet<'a>) -> Result<[Option<Snippet<'a>>; 2], Diagnostic> {
    match range.split_around("..").filter(|(_, max)| !max.starts_with('.')) {
        Some((min, max)) => Ok([min, max].map(|end| (!end.is_empty()).then_some(end))),
        None => Err(Diagnostic::at(range.span, format!("`{range}` is not a range"))
            .help("write it like `1..20`, `0..` or `..100`; both ends are included")),
    }
}
