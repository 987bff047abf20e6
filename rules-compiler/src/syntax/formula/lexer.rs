//! The text of a formula → tokens.

use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while};
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::{IResult, Parser};
use rules_runtime::Dice;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number(f64),
    Dice(Dice),
    Text(String),
    Name,
    Symbol(&'static str),
    /// What is no token at all.
    Stray(Box<Diagnostic>),
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    /// Where it is in the formula's text.
    pub(crate) range: Range<usize>,
    pub(crate) span: Span,
}

impl Token {
    pub(super) fn is_end(&self) -> bool {
        matches!(self.kind, Kind::End)
    }

    /// The name that it is, in a formula of this `text`.
    pub(super) fn name(&self, text: &str) -> String {
        text[self.range.clone()].trim_matches('`').to_owned()
    }
}

/// Longest first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 25] = [
    "&&", "||", "==", "!=", "<>", "<=", ">=", "=", "<", ">", "&", "+", "-", "*", "/", "%", "\\", "^", "!", "(", ")",
    "[", "]", ",", ".",
];

/// The tokens of `formula` up to the first stray one, and then [`Kind::End`].
pub(super) fn tokens(formula: &Snippet<'_>) -> Vec<Token> {
    let locate = formula.locator();
    let mut tokens = Vec::new();
    let mut rest = formula.trim_start();
    while !rest.is_empty() {
        let start = formula.len() - rest.len();
        let (length, kind) = token(rest);
        let range = start..start + length;
        let span = locate(range.clone());
        rest = if matches!(kind, Kind::Stray(_)) { "" } else { rest[length..].trim_start() };
        tokens.push(Token { kind, range, span });
    }
    let end = formula.trim_end().len();
    tokens.push(Token { kind: Kind::End, range: end..end, span: locate(end..end) });
    tokens
}

/// The length and meaning of the token that starts `rest`.
pub(crate) fn token(rest: &str) -> (usize, Kind) {
    // Symbols go first, because a parser that fails is slow in the unoptimised macro.
    if let Some(symbol) = symbol(rest) {
        return (symbol.len(), Kind::Symbol(symbol));
    }
    if let Ok((_, name)) = name(rest) {
        return (name.len(), Kind::Name);
    }
    if let Ok((after, literal)) = alt((dice, number)).parse(rest) {
        let run_on = after.len() - after.trim_start_matches(|next| continues_name(next) || next == '.').len();
        let length = literal.len() + run_on;
        return (length, numeric(&rest[..length], run_on).unwrap_or_else(|problem| Kind::Stray(problem.into())));
    }
    if let Ok((_, quoted)) = text(rest) {
        return (quoted.len(), Kind::Text(quoted[1..quoted.len() - 1].replace("\"\"", "\"")));
    }

    let stray = rest.chars().next().unwrap_or_default();
    (stray.len_utf8(), Kind::Stray(unexpected(stray).into()))
}

fn symbol(rest: &str) -> Option<&'static str> {
    let first = match *rest.as_bytes() {
        [b'.', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..] | [] => return None,
        [first, ..] => first,
    };
    SYMBOLS.iter().copied().find(|symbol| symbol.as_bytes()[0] == first && rest.starts_with(symbol))
}

fn continues_name(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

fn name(input: &str) -> IResult<&str, &str> {
    let quoted = recognize((char('`'), is_not("`"), char('`')));
    alt((recognize((satisfy(char::is_alphabetic), take_while(continues_name))), quoted)).parse(input)
}

fn dice(input: &str) -> IResult<&str, &str> {
    recognize((digit1, one_of("dD"), digit1)).parse(input)
}

fn number(input: &str) -> IResult<&str, &str> {
    let digits = alt((recognize((digit1, opt((char('.'), opt(digit1))))), recognize((char('.'), digit1))));
    recognize((digits, opt((one_of("eE"), opt(one_of("+-")), digit1)))).parse(input)
}

fn text(input: &str) -> IResult<&str, &str> {
    recognize((char('"'), many0_count(alt((is_not("\""), tag("\"\"")))), char('"'))).parse(input)
}

fn numeric(literal: &str, run_on: usize) -> Result<Kind, Diagnostic> {
    let problem = |what: &str| Diagnostic::general(format!("`{literal}` is {what}"));
    if run_on > 0 {
        let problem = problem("not a number");
        Err(if literal.contains(char::is_alphabetic) {
            problem.help("to multiply, write `*`; names start with a letter")
        } else {
            problem
        })
    } else if literal.contains(['d', 'D']) {
        literal.parse().map(Kind::Dice).map_err(|why| problem("not a possible roll").help(format!("{why}")))
    } else {
        literal
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Kind::Number)
            .ok_or_else(|| problem("too large"))
    }
}

fn unexpected(stray: char) -> Diagnostic {
    let help = match stray {
        '"' => return Diagnostic::general("this text has no closing quote"),
        '\'' | '“' | '”' | '„' | '‘' | '’' => "text goes between straight double quotes, like `\"Dagger\"`",
        '|' => "for \"or\", write `||`",
        '?' => "write a choice as `if(condition, a, b)`",
        ';' => "separate arguments with `,`, whatever separates the cells",
        '×' | '·' => "to multiply, write `*`",
        '÷' => "to divide, write `/`",
        '−' | '–' | '—' => "to subtract, write a plain `-`",
        '≤' | '≥' | '≠' => "write `<=`, `>=` or `<>`",
        '²' | '³' => "write a power with `^`",
        '$' => "name the stat: only a workbook's own formulas can refer to cells",
        '_' => "names start with a letter",
        '#' => "a spreadsheet writes `#NAME?` or `#REF!` for a formula that it could not work out",
        _ => "a formula holds numbers, names, text in quotes, operators and brackets",
    };
    Diagnostic::general(format!("`{}` has no meaning in a formula", stray.escape_debug())).help(help)
}
