//! Precedence, and the spellings that mean one thing in a spreadsheet and another elsewhere.

use super::lexer::{self, Kind, Token};
use super::{Expr, ExprKind, Infix, Link, Name, Prefix, salvage};
use crate::base::diagnostic::Diagnostic;
use crate::base::{Span, limits};
use crate::source::Snippet;

/// What can be asked of a sheet after a `.`. Any other call there is a function with a dot in its name.
const QUESTIONS: [&str; 3] = ["has", "stacks", "current"];

type Parsed<T> = Result<T, Diagnostic>;

const PLAIN_NUMBERS: &str = "a formula's numbers have a decimal point, and no separators";

/// What other languages write as words.
const WORDS: [(&str, &str); 5] = [("and", "&&"), ("or", "||"), ("not", "!"), ("mod", "%"), ("x", "*")];

/// Each operator with its level, loosest first. Prefix operators and `^` bind tighter than all.
pub(super) const OPERATORS: [(&str, Infix, u8); 17] = [
    ("&&", Infix::And, 0),
    ("||", Infix::Or, 0),
    ("==", Infix::Identical, 1),
    ("!=", Infix::NotIdentical, 1),
    ("=", Infix::Equal, 1),
    ("<>", Infix::NotEqual, 1),
    ("<", Infix::Less, 2),
    ("<=", Infix::LessOrEqual, 2),
    (">", Infix::Greater, 2),
    (">=", Infix::GreaterOrEqual, 2),
    ("&", Infix::Join, 3),
    ("+", Infix::Add, 4),
    ("-", Infix::Subtract, 4),
    ("*", Infix::Multiply, 5),
    ("/", Infix::Divide, 5),
    ("%", Infix::Remainder, 5),
    ("\\", Infix::Quotient, 5),
];

pub(super) const POWER_LEVEL: u8 = 6;

/// The spellings of formulas differ in what `%` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// It is a remainder if a value follows it, and else a percent sign.
    Common,
    OnlyPercent,
    OnlyRemainder,
}

/// The tree of `formula`, which is an [`ExprKind::Error`] if it is not one.
pub(crate) fn parse(formula: &Snippet<'_>, dialect: Dialect) -> Expr {
    if formula.len() > limits::FORMULA_BYTES {
        let message = format!("this formula is longer than {} bytes", limits::FORMULA_BYTES);
        let start = formula.slice(0..formula.ceil_char_boundary(1));
        return Expr::error(Diagnostic::at(start.span, message), formula.span);
    }
    parse_tokens(formula, lexer::tokens(formula), dialect)
}

/// [`parse`], for a reader that finds the tokens itself.
pub(crate) fn parse_tokens(formula: &Snippet<'_>, tokens: Vec<Token>, dialect: Dialect) -> Expr {
    let mut parser = Parser { text: formula, dialect, tokens, next: 0, depth: 0 };
    parser.whole().unwrap_or_else(|problem| {
        // A stray token is the likelier cause of whatever else went wrong.
        let stray = parser.tokens.iter().find_map(|token| match &token.kind {
            Kind::Stray(stray) => Some(stray.clone().placed(token.span)),
            _ => None,
        });
        let names = salvage::names(formula, &parser.tokens, parser.next);
        Expr { kind: ExprKind::Error(Box::new(stray.unwrap_or(problem)), names), span: formula.span }
    })
}

struct Parser<'t> {
    text: &'t str,
    dialect: Dialect,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn whole(&mut self) -> Parsed<Expr> {
        self.eat("=");
        let expr = self.expression(0)?;
        if self.peek().is_end() { Ok(expr) } else { Err(self.expected("an operator")) }
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.next]
    }

    fn symbol_at(&self, position: usize) -> Option<&'static str> {
        if let Kind::Symbol(symbol) = self.tokens[position].kind { Some(symbol) } else { None }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol_at(self.next) == Some(symbol);
        self.next += usize::from(found);
        found
    }

    /// The span from the token at `first` to the last one taken.
    fn span_from(&self, first: usize) -> Span {
        self.tokens[first].span.to(self.tokens[self.next - 1].span)
    }

    /// The text of the tokens from `first` up to `end`.
    fn written(&self, first: usize, end: usize) -> &str {
        &self.text[self.tokens[first].range.start..self.tokens[end - 1].range.end]
    }

    fn node(&self, first: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(first) }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let problem = Diagnostic::at(self.peek().span, format!("this formula nests deeper than {}", limits::NESTING));
        Err(problem.help("move a part of it into a stat of its own"))
    }

    fn operator(&self) -> Option<(Infix, u8)> {
        let symbol = self.symbol_at(self.next)?;
        OPERATORS.iter().find(|(known, ..)| *known == symbol).map(|&(_, operator, level)| (operator, level))
    }

    /// Parses operators of `loosest` level and tighter.
    fn expression(&mut self, loosest: u8) -> Parsed<Expr> {
        let first = self.next;
        let mut left = self.prefixed()?;
        while let Some((_, level)) = self.operator().filter(|&(_, level)| level >= loosest) {
            let mut links = Vec::new();
            let mut last_or = None;
            while let Some((operator, _)) = self.operator().filter(|&(_, next)| next == level) {
                let at = self.next;
                self.next += 1;
                links.push(Link { operator, span: self.tokens[at].span, operand: self.expression(level + 1)? });
                match (operator, last_or) {
                    (Infix::Or, _) => last_or = Some(at),
                    (Infix::And, Some(or)) => return Err(self.and_after_or(first, or, at)),
                    _ => {}
                }
            }
            left = self.node(first, ExprKind::Chain(Box::new(left), links));
        }
        Ok(left)
    }

    fn prefix(&mut self) -> Option<Prefix> {
        [("-", Prefix::Minus), ("+", Prefix::Plus), ("!", Prefix::Not)]
            .into_iter()
            .find_map(|(symbol, prefix)| self.eat(symbol).then_some(prefix))
    }

    /// A power, with any prefix operators before it.
    fn prefixed(&mut self) -> Parsed<Expr> {
        let first = self.next;
        let base = self.signed()?;
        let mut links = Vec::new();
        while self.eat("^") {
            links.push(Link { operator: Infix::Power, span: self.tokens[self.next - 1].span, operand: self.signed()? });
        }
        Ok(if links.is_empty() { base } else { self.node(first, ExprKind::Chain(Box::new(base), links)) })
    }

    /// An operand of `^`. A minus on a base is refused, so it may bind either way.
    fn signed(&mut self) -> Parsed<Expr> {
        let first = self.next;
        let depth = self.depth;
        self.deepen()?;
        let expr = match self.prefix() {
            None => self.postfixed()?,
            Some(prefix) => {
                let operand = self.signed()?;
                if prefix == Prefix::Minus && self.symbol_at(self.next) == Some("^") {
                    return Err(self.minus_before_power(first));
                }
                self.node(first, ExprKind::Prefix(prefix, Box::new(operand)))
            }
        };
        self.depth = depth;
        Ok(expr)
    }

    fn postfixed(&mut self) -> Parsed<Expr> {
        let first = self.next;
        let mut expr = self.atom()?;
        loop {
            let kind = if self.eat(".") {
                self.after_dot(Box::new(expr))?
            } else if self.symbol_at(self.next) == Some("%") && self.is_percent(first)? {
                self.next += 1;
                ExprKind::Percent(Box::new(expr))
            } else {
                return Ok(expr);
            };
            self.deepen()?;
            expr = self.node(first, kind);
        }
    }

    fn after_dot(&mut self, owner: Box<Expr>) -> Parsed<ExprKind> {
        let is_question = match self.tokens.get(self.next + 1).and_then(|_| self.symbol_at(self.next + 1)) {
            Some("(") => true,
            Some("[") => !self.tokens.get(self.next + 2).is_some_and(|key| matches!(key.kind, Kind::Number(_))),
            _ => false,
        };
        Ok(if is_question {
            ExprKind::Of(owner, Box::new(self.atom()?))
        } else {
            ExprKind::Member(owner, self.member()?)
        })
    }

    /// The name after a `.`. It may have a numbered group before it, as in `Group[1].Name`.
    fn member(&mut self) -> Parsed<Name> {
        let first = self.next;
        let group = self.word().ok_or_else(|| self.expected("a name after `.`"))?;
        if !self.eat("[") {
            return Ok(group);
        }
        let Kind::Number(number) = self.peek().kind else { return Err(self.expected("a plain number")) };
        self.next += 1;
        self.close(first + 1, "]")?;
        let name = self.eat(".").then(|| self.word()).flatten().ok_or_else(|| self.expected("`.` and a name"))?;
        Ok(Name { text: format!("{}[{number}].{}", group.text, name.text), span: self.span_from(first) })
    }

    /// Whether the next `%` is a percent sign and not a remainder. Its operand starts at `first`.
    fn is_percent(&mut self, first: usize) -> Parsed<bool> {
        let after_literal = matches!(self.tokens[self.next - 1].kind, Kind::Number(_));
        match (self.dialect, &self.tokens[self.next + 1].kind) {
            (Dialect::OnlyPercent, _) => Ok(true),
            (Dialect::OnlyRemainder, Kind::Symbol("-" | "+")) | (_, Kind::Symbol("(" | "!")) => Ok(false),
            (Dialect::OnlyRemainder, Kind::Symbol(_) | Kind::End) => {
                let message = "in this kind of file `%` is a remainder, so a value must follow it";
                Err(Diagnostic::at(self.peek().span, message).help("for a percentage, divide by 100"))
            }
            (_, Kind::Symbol("-")) if !after_literal => Err(self.percent_before_minus(first)),
            (_, Kind::Symbol(_) | Kind::End) => Ok(true),
            _ => Ok(false),
        }
    }

    fn word(&mut self) -> Option<Name> {
        let token @ Token { kind: Kind::Name, .. } = self.peek() else { return None };
        let name = Name { text: token.name(self.text), span: token.span };
        self.next += 1;
        Some(name)
    }

    /// The name of a function like `FLOOR.MATH`, before its opening bracket.
    fn dotted_function(&mut self) -> Option<Name> {
        let first = self.next;
        let kinds = self.tokens[first..].first_chunk::<4>()?.each_ref().map(|token| &token.kind);
        let [Kind::Name, Kind::Symbol("."), Kind::Name, Kind::Symbol("(")] = kinds else { return None };
        if QUESTIONS.iter().any(|question| question.eq_ignore_ascii_case(self.written(first + 2, first + 3))) {
            return None;
        }
        self.next += 3;
        Some(Name { text: self.written(first, self.next).to_owned(), span: self.span_from(first) })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let first = self.next;
        let kind = if let Some(word) = self.dotted_function().or_else(|| self.word()) {
            if self.eat("(") {
                ExprKind::Call(word, self.arguments(")")?)
            } else if self.eat("[") {
                ExprKind::Index(word, self.arguments("]")?)
            } else {
                ExprKind::Name(word.text)
            }
        } else if self.eat("(") {
            let inner = self.expression(0)?;
            self.close(first, ")")?;
            inner.kind
        } else {
            let literal = match &self.peek().kind {
                Kind::Number(number) => ExprKind::Number(*number),
                Kind::Dice(dice) => ExprKind::Dice(*dice),
                Kind::Text(text) => ExprKind::Text(text.clone()),
                _ => return Err(self.expected("a value")),
            };
            self.next += 1;
            literal
        };
        Ok(self.node(first, kind))
    }

    fn arguments(&mut self, closing: &str) -> Parsed<Vec<Expr>> {
        let opening = self.next - 1;
        let mut arguments = Vec::new();
        if self.eat(closing) {
            return Ok(arguments);
        }
        loop {
            arguments.push(self.expression(0)?);
            self.refuse_grouped_digits()?;
            if !self.eat(",") {
                return self.close(opening, closing).map(|()| arguments);
            }
        }
    }

    /// Among arguments, `1,000` would be two of them. Nobody writes a 0 like that.
    fn refuse_grouped_digits(&self) -> Parsed<()> {
        let [before @ Token { kind: Kind::Number(_), .. }, Token { kind: Kind::Symbol(","), .. }, after, ..] =
            &self.tokens[self.next - 1..]
        else {
            return Ok(());
        };
        let is_group = matches!(self.text.as_bytes()[after.range.clone()], [b'0', b'0'..=b'9', b'0'..=b'9']);
        if !is_group || before.range.end + 1 != after.range.start {
            return Ok(());
        }
        let message = format!("`{}` would be two arguments", self.written(self.next - 1, self.next + 2));
        Err(Diagnostic::at(before.span.to(after.span), message).help(PLAIN_NUMBERS))
    }

    fn close(&mut self, opening: usize, closing: &str) -> Parsed<()> {
        if self.eat(closing) {
            Ok(())
        } else if self.peek().is_end() {
            let problem = Diagnostic::at(self.tokens[opening].span, "this bracket is never closed");
            Err(problem.help(format!("add `{closing}`")))
        } else {
            Err(self.expected(&format!("an operator or `{closing}`")))
        }
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let found = self.peek();
        if found.is_end() {
            return Diagnostic::at(found.span, format!("expected {wanted}, but the formula ends"));
        }
        let text = self.written(self.next, self.next + 1);
        let problem = Diagnostic::at(found.span, format!("expected {wanted}, but found `{text}`"));
        if self.symbol_at(self.next) == Some("[") {
            return problem.help("brackets that group are round, and a name with spaces is written without them");
        }
        let Some(previous) = self.next.checked_sub(1) else { return problem };
        let is_written = |word: &str| match word {
            "not" => self.written(previous, self.next).eq_ignore_ascii_case(word),
            _ => text.eq_ignore_ascii_case(word) && !self.tokens[self.next + 1].is_end(),
        };
        if let Some((word, symbol)) = WORDS.into_iter().find(|(word, _)| is_written(word)) {
            return problem.help(format!("in place of `{word}`, write `{symbol}`"));
        }
        match (&self.tokens[previous].kind, &found.kind) {
            (Kind::Name, Kind::Name) => {
                let joined = format!("{}{text}", self.written(previous, self.next));
                problem.help(format!("write a name without its spaces, like `{joined}`"))
            }
            (Kind::Symbol("/"), Kind::Symbol("/")) => {
                problem.help("a formula holds no comments; to divide and drop the fraction, write `\\`")
            }
            (Kind::Symbol("*"), Kind::Symbol("*")) => problem.help("write a power with `^`"),
            (Kind::Symbol("="), Kind::Symbol("<" | ">")) => problem.help(format!("write `{text}=`")),
            (Kind::Number(_), Kind::Symbol(",")) => problem.help(PLAIN_NUMBERS),
            (Kind::Number(_) | Kind::Name | Kind::Symbol(")"), Kind::Number(_) | Kind::Name | Kind::Symbol("(")) => {
                problem.help("to multiply, write `*`")
            }
            _ => problem,
        }
    }

    fn ambiguous(&self, first: usize, what: &str, readings: [String; 2]) -> Diagnostic {
        let problem =
            Diagnostic::at(self.span_from(first), format!("{what} means different things to different people"));
        problem.help(format!("write `{}` or `{}`", readings[0], readings[1]))
    }

    fn and_after_or(&self, first: usize, or: usize, and: usize) -> Diagnostic {
        let a = self.written(first, or);
        let b = self.written(or + 1, and);
        let c = self.written(and + 1, self.next);
        self.ambiguous(first, "`&&` after `||`", [format!("({a} || {b}) && {c}"), format!("{a} || ({b} && {c})")])
    }

    fn minus_before_power(&mut self, minus: usize) -> Diagnostic {
        let caret = self.next;
        self.next += 1;
        self.prefix();
        if let Err(problem) = self.postfixed() {
            return problem;
        }
        let base = self.written(minus + 1, caret);
        let exponent = self.written(caret + 1, self.next);
        self.ambiguous(
            minus,
            "a minus before a power",
            [format!("(-{base})^{exponent}"), format!("-({base}^{exponent})")],
        )
    }

    fn percent_before_minus(&mut self, first: usize) -> Diagnostic {
        let percent = self.next;
        self.next += 2;
        if let Err(problem) = self.signed() {
            return problem;
        }
        let a = self.written(first, percent);
        let b = self.written(percent + 2, self.next);
        self.ambiguous(first, "`%` before a minus", [format!("({a}%)-{b}"), format!("{a}%(-{b})")])
    }
}
