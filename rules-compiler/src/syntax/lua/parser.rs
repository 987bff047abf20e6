//! Tokens → assignments of constants. Anything else is code, which is reported and skipped.

use super::lexer::{Kind, Token, tokens};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::{Span, limits};
use crate::source::Snippet;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(super) struct Value<'a> {
    pub(super) data: Data<'a>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Data<'a> {
    Nil,
    Boolean(bool),
    Number(f64),
    Text(Snippet<'a>),
    Table(Rc<[Entry<'a>]>),
    /// The table of a `…Type.new`.
    Item(Rc<[Entry<'a>]>),
    /// Names joined by dots that are not a constant, and so must be an item.
    Path(Vec<Snippet<'a>>),
    /// What was reported as code.
    Reported,
}

#[derive(Debug)]
pub(super) struct Entry<'a> {
    /// None in the array part.
    pub(super) key: Option<Snippet<'a>>,
    pub(super) value: Value<'a>,
}

pub(super) struct Assignment<'a> {
    /// The names between the dots. There is at least one.
    pub(super) target: Vec<Snippet<'a>>,
    pub(super) value: Value<'a>,
    /// Whether a later value uses it as a constant.
    pub(super) is_used: bool,
}

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];
const OPENERS: [&str; 7] = ["(", "{", "[", "function", "if", "do", "repeat"];
const CLOSERS: [&str; 5] = [")", "}", "]", "end", "until"];

/// The assignments in `text`, and whether they are all of it. As in Lua, a syntax error ends the reading.
pub(super) fn parse<'a>(text: &Snippet<'a>, diagnostics: &mut Diagnostics) -> (Vec<Assignment<'a>>, bool) {
    let mut parser = Parser {
        tokens: tokens(text),
        at: 0,
        depth: 0,
        entries: 0,
        assignments: Vec::new(),
        constants: HashMap::new(),
        diagnostics,
    };
    let mut is_whole = true;
    while parser.peek().kind != Kind::End {
        let Ok(is_read) = parser.statement() else { return (parser.assignments, false) };
        is_whole &= is_read;
    }
    (parser.assignments, is_whole)
}

/// The problem that only running the file could tell what is at `span`.
pub(super) fn needs_running(span: Span, what: &str) -> Diagnostic {
    Diagnostic::at(span, format!("{what} needs running, and Lua files are only read"))
        .help("write a constant; for behaviour, implement `include_rules::Piece` in Rust")
}

struct Parser<'a, 'd> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// How many entries this statement has so far, with those of the constants that it uses.
    entries: usize,
    assignments: Vec<Assignment<'a>>,
    /// For each plain name, its assignment and the number of entries in that.
    constants: HashMap<String, (usize, usize)>,
    diagnostics: &'d mut Diagnostics,
}

impl<'a> Parser<'a, '_> {
    fn ahead(&self, count: usize) -> &Token<'a> {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    fn eat(&mut self, written: &str) -> bool {
        let is_next = self.peek().is(written);
        self.at += usize::from(is_next);
        is_next
    }

    fn unexpected<T>(&mut self, wanted: &str) -> Outcome<T> {
        self.diagnostics.fail(self.peek().unexpected(wanted))
    }

    fn expect(&mut self, written: &str) -> Outcome<()> {
        if self.eat(written) { Ok(()) } else { self.unexpected(&format!("`{written}`")) }
    }

    fn is_name(&self, ahead: usize) -> bool {
        self.ahead(ahead).kind == Kind::Word && !KEYWORDS.contains(&&*self.ahead(ahead).written)
    }

    /// Reads one statement, and tells whether it was not code.
    fn statement(&mut self) -> Outcome<bool> {
        let start = self.at;
        self.entries = 0;
        if self.eat(";") {
            return Ok(true);
        }
        // A module ends by returning its tables, which says nothing new.
        if self.eat("return") && self.tokens[start..].iter().all(|token| !token.is("(") && !is_new(token)) {
            return self.skip_code(start, |token| token.is_last()).map(|()| true);
        }
        let is_local = self.eat("local");
        let target = self.path();
        if is_local && self.ahead(1).is("const") && self.eat("<") && self.eat("const") {
            self.expect(">")?;
        }
        if !target.is_empty() && self.eat("=") {
            let value = self.value(|token| token.starts_line && token.kind == Kind::Word || token.is(";"))?;
            let is_read = !matches!(value.data, Data::Reported);
            if let ([name], false) = (&target[..], matches!(value.data, Data::Item(_))) {
                self.constants.insert(name.to_string(), (self.assignments.len(), self.entries));
            }
            self.assignments.push(Assignment { target, value, is_used: false });
            return Ok(is_read);
        }
        let next = self.peek();
        let is_code = match target.is_empty() {
            true => next.kind == Kind::Word && !next.is("end") || next.is("("),
            false => matches!(next.kind, Kind::Text(_)) || ["(", "{", "[", ":", ","].iter().any(|sign| next.is(sign)),
        };
        if !is_code {
            return self.unexpected(if target.is_empty() { "`name = …`" } else { "`=`" });
        }
        self.diagnostics.report(needs_running(self.tokens[start].written.span, "this statement"));
        self.skip_code(start, |token| token.starts_line && token.kind == Kind::Word).map(|()| false)
    }

    /// Reads `a.b["c"]`, or nothing.
    fn path(&mut self) -> Vec<Snippet<'a>> {
        let mut path = Vec::new();
        loop {
            let (name, length) = match self.bracketed_key() {
                _ if path.is_empty() && self.is_name(0) => (self.peek().written.clone(), 1),
                _ if path.is_empty() => return path,
                Some(key) => (key, 3),
                None if self.peek().is(".") && self.is_name(1) => (self.ahead(1).written.clone(), 2),
                None => return path,
            };
            path.push(name);
            self.at += length;
        }
    }

    fn bracketed_key(&self) -> Option<Snippet<'a>> {
        let key = Some(self.ahead(1)).filter(|_| self.peek().is("[") && self.ahead(2).is("]"))?;
        match &key.kind {
            Kind::Text(text) => Some(string(text, key)),
            Kind::Number(_) => Some(key.written.clone()),
            _ => None,
        }
    }

    /// Moves from the token `start` to the next outside all brackets and blocks that `ends` accepts.
    fn skip_code(&mut self, start: usize, ends: fn(&Token<'_>) -> bool) -> Outcome<()> {
        let mut depth = 0_usize;
        let mut is_open = true;
        self.at = start;
        while !self.peek().is_last() {
            let token = self.peek();
            let closes = CLOSERS.contains(&&*token.written);
            if depth == 0 && self.at > start && (closes || !is_open && ends(token) && !is_operator(token)) {
                return Ok(());
            }
            depth = (depth + usize::from(OPENERS.contains(&&*token.written))).saturating_sub(closes.into());
            is_open = is_operator(token);
            self.at += 1;
        }
        if depth == 0 && self.peek().kind == Kind::End { Ok(()) } else { self.unexpected("`end` or a closing bracket") }
    }

    /// Reads a constant, or reports code and skips to what `ends` it.
    fn value(&mut self, ends: fn(&Token<'_>) -> bool) -> Outcome<Value<'a>> {
        let start = self.at;
        let first = self.peek().written.span;
        let data = self.constant()?;
        let next = self.peek();
        if next.is(":") && !self.is_name(1) {
            return self.diagnostics.fail(next.unexpected("`=`").help("an entry is written like `mass = 2`"));
        }
        let is_called = matches!(data, Some(Data::Path(_)))
            && (matches!(next.kind, Kind::Text(_)) || ["(", "{", "["].iter().any(|sign| next.is(sign)));
        if let Some(data) = data.filter(|_| !is_called && !is_operator(next)) {
            return Ok(Value { data, span: first.to(self.tokens[self.at - 1].written.span) });
        }
        let what = match (self.tokens[start].is("function"), is_called || next.is(":")) {
            (true, _) => "a function",
            (_, true) => "a call",
            _ => "an expression",
        };
        self.diagnostics.report(needs_running(first, what));
        self.skip_code(start, ends).map(|()| Value { data: Data::Reported, span: first })
    }

    /// Gives nothing for the start of code.
    fn constant(&mut self) -> Outcome<Option<Data<'a>>> {
        let token = self.peek();
        let (data, length) = match (&token.kind, &*token.written, &self.ahead(1).kind) {
            (Kind::Number(number), ..) => (Data::Number(*number), 1),
            (_, "-", Kind::Number(number)) => (Data::Number(0.0 - number), 2),
            (Kind::Text(text), ..) => (Data::Text(string(text, token)), 1),
            (_, "nil", _) => (Data::Nil, 1),
            (_, "true" | "false", _) => (Data::Boolean(token.is("true")), 1),
            (_, "{", _) => return Ok(Some(Data::Table(self.table()?))),
            (_, "function" | "not" | "-" | "#" | "~" | "(" | "...", _) => return Ok(None),
            _ if self.is_name(0) => return self.named(),
            _ => return self.unexpected("a value"),
        };
        self.at += length;
        Ok(Some(data))
    }

    /// Reads a constructor, the name of a constant, or that of an item.
    fn named(&mut self) -> Outcome<Option<Data<'a>>> {
        let path = self.path();
        let is_constructor =
            matches!(&path[..], [.., kind, _] if kind.ends_with("Type")) && is_new(&self.tokens[self.at - 1]);
        if is_constructor {
            let has_brackets = self.eat("(");
            let entries = match self.peek().is("{") {
                true => self.table()?,
                false => return self.unexpected("the item's table, `{ slots = … }`"),
            };
            if has_brackets {
                self.expect(")")?;
            }
            return Ok(Some(Data::Item(entries)));
        }
        let Some(&(position, entries)) = self.constants.get(&*path[0]).filter(|_| path.len() == 1) else {
            return Ok(Some(Data::Path(path)));
        };
        // Constants that are made of constants could otherwise double with every line.
        if entries > limits::COLUMNS {
            let message = format!("`{}` has more than {} entries, so it cannot be reused", path[0], limits::COLUMNS);
            return self.diagnostics.fail(Diagnostic::at(path[0].span, message));
        }
        self.entries += entries;
        self.assignments[position].is_used = true;
        Ok(Some(self.assignments[position].value.data.clone()))
    }

    fn table(&mut self) -> Outcome<Rc<[Entry<'a>]>> {
        if self.depth == limits::NESTING {
            return self.diagnostics.fail(too_deep(self.peek().written.span));
        }
        let opening = self.peek().written.span;
        let mut entries = Vec::new();
        self.at += 1;
        self.depth += 1;
        while !self.eat("}") {
            let key = match self.bracketed_key() {
                Some(key) => Some((key, 3)),
                None => (self.is_name(0) && self.ahead(1).is("=")).then(|| (self.peek().written.clone(), 1)),
            };
            if let Some((_, length)) = key {
                self.at += length;
                self.expect("=")?;
            } else if self.peek().is("[") {
                return self.diagnostics.fail(needs_running(self.peek().written.span, "a computed key"));
            }
            let value = self.value(|token| token.is(",") || token.is(";"))?;
            entries.push(Entry { key: key.map(|(key, _)| key), value });
            if !self.eat(",") && !self.eat(";") && !self.peek().is("}") {
                return self.diagnostics.fail(self.peek().unexpected("`,` or `}`").related(opening, "in this table"));
            }
        }
        self.depth -= 1;
        self.entries += entries.len();
        Ok(entries.into())
    }
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("tables are nested more than {} deep", limits::NESTING))
}

fn is_new(token: &Token<'_>) -> bool {
    token.is("new") || token.is("New")
}

/// Whether `token` joins what is before it to what follows.
fn is_operator(token: &Token<'_>) -> bool {
    let is_sign = token.kind == Kind::Symbol && !"(){}[],;=".contains(&*token.written);
    is_sign || token.is("and") || token.is("or")
}

/// A string's text, which keeps its exact place unless it has escapes.
fn string<'a>(text: &str, token: &Token<'a>) -> Snippet<'a> {
    let inside = 1..token.written.len() - 1;
    match token.written[inside.clone()] == *text {
        true => token.written.slice(inside),
        false => Snippet::standing_for(text.to_owned(), token.written.span),
    }
}
