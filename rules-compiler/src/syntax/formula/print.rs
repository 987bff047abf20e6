//! A tree as text, for showing a formula that was written in another dialect.

use super::parser::{OPERATORS, POWER_LEVEL};
use super::{Expr, ExprKind, Infix, Prefix};
use rules_runtime::number::Digits;
use std::fmt::{Display, Formatter, Result};

/// A stat's name as a formula writes it.
pub(crate) fn spelt(name: &str) -> String {
    let joined: String = name.chars().filter(|character| !character.is_whitespace() && *character != '-').collect();
    let is_plain = joined.starts_with(char::is_alphabetic) && joined.chars().all(unicode_ident::is_xid_continue);
    if is_plain { joined } else { format!("`{name}`") }
}

fn symbol_and_level(operator: Infix) -> (&'static str, u8) {
    let listed = OPERATORS.iter().find(|(_, known, _)| *known == operator);
    listed.map_or(("^", POWER_LEVEL), |&(symbol, _, level)| (symbol, level))
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.kind {
            ExprKind::Number(number) => write!(f, "{}", Digits(*number)),
            ExprKind::Text(text) => write!(f, "\"{}\"", text.replace('"', "\"\"")),
            ExprKind::Dice(dice) => write!(f, "{dice}"),
            ExprKind::Name(name) => f.write_str(&spelt(name)),
            ExprKind::Prefix(prefix, operand) => {
                f.write_str(match prefix {
                    Prefix::Minus => "-",
                    Prefix::Plus => "+",
                    Prefix::Not => "!",
                })?;
                write_operand(f, operand, POWER_LEVEL)
            }
            ExprKind::Percent(operand) => {
                write_operand(f, operand, POWER_LEVEL)?;
                f.write_str("%")
            }
            ExprKind::Chain(first, links) => {
                write_operand(f, first, symbol_and_level(links[0].operator).1)?;
                for link in links {
                    let (symbol, level) = symbol_and_level(link.operator);
                    f.write_str(symbol)?;
                    write_operand(f, &link.operand, level)?;
                }
                Ok(())
            }
            ExprKind::Call(callee, arguments) => write!(f, "{}({})", callee.text, listed(arguments)),
            ExprKind::Index(table, keys) => write!(f, "{}[{}]", spelt(&table.text), listed(keys)),
            ExprKind::Member(owner, member) => {
                write_operand(f, owner, POWER_LEVEL)?;
                write!(f, ".{}", spelt(&member.text))
            }
            ExprKind::Of(sheet, question) => write!(f, "{sheet}.{question}"),
            ExprKind::Error(..) => f.write_str("…"),
        }
    }
}

/// Writes an operand of an operator of `level`, in brackets if it needs them.
fn write_operand(f: &mut Formatter<'_>, operand: &Expr, level: u8) -> Result {
    let needs_brackets = match &operand.kind {
        ExprKind::Chain(_, links) => symbol_and_level(links[0].operator).1 <= level,
        ExprKind::Prefix(..) => level == POWER_LEVEL,
        &ExprKind::Number(number) => number < 0.0,
        _ => false,
    };
    if needs_brackets { write!(f, "({operand})") } else { write!(f, "{operand}") }
}

fn listed(parts: &[Expr]) -> String {
    parts.iter().map(Expr::to_string).collect::<Vec<_>>().join(",")
}
