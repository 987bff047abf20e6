//! Lua text → tokens. It knows all of Lua's, so that code can be skipped and named as such.

use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, hex_digit1, multispace0, one_of, satisfy};
use nom::combinator::{peek, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A name or a keyword.
    Word,
    Number(f64),
    Text(String),
    Symbol,
    /// What Lua itself could not read, with the reason. No token follows it.
    Malformed(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) written: Snippet<'a>,
    pub(super) starts_line: bool,
}

impl Token<'_> {
    pub(super) fn is(&self, written: &str) -> bool {
        &*self.written == written
    }

    pub(super) fn is_last(&self) -> bool {
        matches!(self.kind, Kind::End | Kind::Malformed(_))
    }

    /// The problem that this stands where `wanted` should.
    pub(super) fn unexpected(&self, wanted: &str) -> Diagnostic {
        let message = match self.kind {
            Kind::Malformed(reason) => reason.to_owned(),
            Kind::End => format!("expected {wanted}, but the file ends"),
            Kind::Text(_) => format!("expected {wanted}, but found a string"),
            _ => format!("expected {wanted}, but found `{}`", self.written),
        };
        Diagnostic::at(self.written.span, message)
    }
}

/// The tokens of `text`, up to one that [is the last](Token::is_last).
pub(super) fn tokens<'a>(text: &Snippet<'a>) -> Vec<Token<'a>> {
    let mut tokens = Vec::<Token<'a>>::new();
    let mut at = 0;
    let mut previous_end = 0;
    while tokens.last().is_none_or(|token| !token.is_last()) {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let (length, kind) = next(rest);
        at = start + length;
        let Some(kind) = kind else { continue };
        let range = if kind == Kind::End { previous_end..previous_end } else { start..at };
        let starts_line = text[previous_end..start].contains('\n');
        // At the start of a line, that is no division.
        let is_comment = rest.starts_with("/*") || rest.starts_with("//") && (starts_line || tokens.is_empty());
        let kind = if is_comment { Kind::Malformed("in Lua, a comment starts with `--`") } else { kind };
        tokens.push(Token { kind, written: text.slice(range), starts_line });
        previous_end = at;
    }
    tokens
}

/// The length and kind of what starts `rest`. A comment has no kind.
fn next(rest: &str) -> (usize, Option<Kind>) {
    let Some(first) = rest.chars().next() else { return (0, Some(Kind::End)) };
    let up_to = |after: &str| rest.len() - after.len();
    if let Some(comment) = rest.strip_prefix("--") {
        return match long_brackets(comment) {
            Some(Ok((after, _))) => (up_to(after), None),
            Some(Err(opening)) => (2 + opening, Some(Kind::Malformed("this comment is never closed"))),
            None => (rest.find('\n').unwrap_or(rest.len()), None),
        };
    }
    let (length, kind) = match long_brackets(rest) {
        Some(Ok((after, text))) => (up_to(after), Kind::Text(text.strip_prefix('\n').unwrap_or(text).to_owned())),
        Some(Err(opening)) => (opening, Kind::Malformed("this string is never closed")),
        None if matches!(first, '"' | '\'') => quoted(rest, first),
        None => match (numeral(rest), word(rest), symbol(rest)) {
            (Ok((after, _)), ..) => (up_to(after), number(&rest[..up_to(after)])),
            (_, Ok((_, word)), _) => (word.len(), Kind::Word),
            (.., Ok((after, ()))) => (up_to(after), Kind::Symbol),
            _ if "“”„‘’".contains(first) => {
                (first.len_utf8(), Kind::Malformed("Lua needs straight quotes, `\"` or `'`"))
            }
            _ => (first.len_utf8(), Kind::Malformed("Lua allows this character only in strings and comments")),
        },
    };
    (length, Some(kind))
}

/// The rest and the inside of `[[…]]` or `[==[…]==]`, or the length of an opening that is never closed.
fn long_brackets(rest: &str) -> Option<Result<(&str, &str), usize>> {
    let opening: IResult<_, _, ()> = delimited(char('['), take_while(|next| next == '='), char('[')).parse(rest);
    let (inside, level) = opening.ok()?;
    Some(inside.split_once(&format!("]{level}]")).map(|(inside, after)| (after, inside)).ok_or(level.len() + 2))
}

fn continues_word(next: char) -> bool {
    next.is_alphanumeric() || next == '_'
}

fn word(rest: &str) -> IResult<&str, &str, ()> {
    take_while1(continues_word).parse(rest)
}

fn symbol(rest: &str) -> IResult<&str, (), ()> {
    let long = alt([tag("..."), tag(".."), tag("=="), tag("~="), tag("<="), tag(">=")]);
    alt((value((), long), value((), one_of("+-*/%^#&~|<>=(){}[];:,.")))).parse(rest)
}

/// As in Lua, whatever runs on from a digit is part of the number.
fn numeral(rest: &str) -> IResult<&str, usize, ()> {
    let digit = || satisfy(|next| next.is_ascii_digit());
    let part = alt((preceded(one_of("eE"), one_of("+-")), satisfy(|next| continues_word(next) || next == '.')));
    preceded(peek(alt((digit(), preceded(char('.'), digit())))), many0_count(part)).parse(rest)
}

fn number(numeral: &str) -> Kind {
    let hexadecimal: IResult<_, _, ()> = preceded(tag_no_case("0x"), hex_digit1).parse(numeral);
    let number = match hexadecimal {
        Ok(("", digits)) => u64::from_str_radix(digits, 16).map_or(Ok(f64::INFINITY), |whole| Ok(whole as f64)),
        _ => numeral.parse::<f64>(),
    };
    match number {
        Ok(number) if number.is_finite() => Kind::Number(number),
        Ok(_) => Kind::Malformed("this number is too large"),
        Err(_) => Kind::Malformed("this is not a number"),
    }
}

fn quoted(text: &str, quote: char) -> (usize, Kind) {
    let mut bytes = Vec::new();
    let mut rest = &text[1..];
    loop {
        let (plain, special) = rest.split_at(rest.find([quote, '\\', '\n']).unwrap_or(rest.len()));
        bytes.extend(plain.bytes());
        let length = text.len() - special.len();
        if special.starts_with(quote) {
            let malformed = Kind::Malformed("the escapes in this string are not UTF-8");
            return (length + 1, String::from_utf8(bytes).map_or(malformed, Kind::Text));
        }
        let Some(escaped) = special.strip_prefix('\\') else {
            return (length, Kind::Malformed("this string is not closed on its line"));
        };
        let Ok((after, meant)) = escape(escaped) else {
            return (length + 1, Kind::Malformed("this string ends in an unknown escape; a backslash is `\\\\`"));
        };
        bytes.extend(meant);
        rest = after;
    }
}

/// The bytes that what follows a backslash stands for.
fn escape(rest: &str) -> IResult<&str, Vec<u8>, ()> {
    const LETTERS: &str = "abfnrtv\\\"'\n";
    const MEANINGS: &[u8] = b"\x07\x08\x0c\n\r\t\x0b\\\"'\n";
    let byte = |radix| move |digits| u8::from_str_radix(digits, radix).ok().map(|byte| vec![byte]);
    let character = |digits| Some(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?.to_string().into_bytes());
    alt((
        one_of(LETTERS).map_opt(|letter| Some(vec![MEANINGS[LETTERS.find(letter)?]])),
        take_while_m_n(1, 3, |next: char| next.is_ascii_digit()).map_opt(byte(10)),
        preceded(char('x'), take_while_m_n(2, 2, |next: char| next.is_ascii_hexdigit())).map_opt(byte(16)),
        delimited(tag("u{"), hex_digit1, char('}')).map_opt(character),
        value(Vec::new(), (char('z'), multispace0)),
    ))
    .parse(rest)
}
