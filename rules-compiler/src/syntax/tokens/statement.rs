//! Tells the token of each field of a statement, and which declaration it belongs to.

use super::{Reader, indent};
use crate::base::diagnostic::{Diagnostic, Outcome, closest, is_one_edit};
use crate::source::Snippet;
use crate::source::schema::HEADS;
use crate::syntax::model::table::translated;
use crate::syntax::token::{Field, TOKENS, Token};
use crate::syntax::{comment, name, object};

impl<'a> Reader<'a, '_> {
    pub(super) fn statement(&mut self, fields: &[Snippet<'a>]) {
        let mut read = Vec::with_capacity(fields.len());
        let mut has_head = true;
        let mut comment_end = 0;
        for (position, field) in fields.iter().enumerate() {
            if field.span.start < comment_end {
                continue;
            }
            if let Some(problem) = comment::misplaced(field) {
                self.diagnostics.report(problem);
                let rest = indent::part(self.text, field.span.start, self.text.span.end);
                comment_end = field.span.start + rest.find('\n').unwrap_or(rest.len()) as u32;
                has_head &= position > 0;
                continue;
            }
            match self.field(field, position == 0) {
                Ok(field) => read.push(field),
                Err(_) => has_head &= position > 0,
            }
        }
        self.refuse_orphans(&read);
        if has_head {
            self.declarations(&read);
        }
    }

    fn declarations(&mut self, fields: &[Field<'a>]) {
        if let (Some(object), [modifier @ Field { token: Token::Modify, .. }, ..]) = (self.bare_object.take(), fields)
            && let Some(warning) = indent::unindented(self.text, &object, modifier)
        {
            self.diagnostics.warn(warning);
        }
        if let [object @ Field { token: Token::Object, .. }] = fields {
            self.bare_object = Some(object.clone());
        }
        let mut rest = fields;
        while let [head, following @ ..] = rest {
            let mut options = Vec::with_capacity(following.len());
            let is_object = matches!(head.token, Token::Object);
            let mut is_refused = false;
            rest = following;
            while let [next, after @ ..] = rest {
                if is_object && next.token.describes_object() || !next.token.stands_alone() {
                    options.push(next);
                } else {
                    if !is_object || next.token == Token::Object {
                        break;
                    }
                    is_refused = is_refused
                        || indent::within_object(self.text, head, next)
                            .map(|problem| self.diagnostics.report(problem))
                            .is_some();
                    // These two were meant for the object. What another declares must not seem unknown.
                    if !is_refused || !matches!(next.token, Token::Slot | Token::Limit) {
                        break;
                    }
                }
                rest = after;
            }
            self.declaration(head, &options);
        }
    }

    fn refuse_orphans(&mut self, fields: &[Field<'a>]) {
        for Field { token, word, value } in fields {
            let from = std::mem::replace(&mut self.read_to, value.span.end);
            let has_room_for_a_comment = word.span.start > from + "#A:\n".len() as u32;
            if has_room_for_a_comment && (token.describes_object() || !token.stands_alone()) {
                let declares = |word: &str| {
                    use Token::*;
                    matches!(Token::find(word), Some(Input | Global | Pool | Local | Parameter | Function | Scope))
                        || self.model.find_scope(word).is_some()
                };
                indent::orphaned(self.text, from, word.span, declares).map(|problem| self.diagnostics.report(problem));
            }
        }
    }

    fn field(&mut self, field: &Snippet<'a>, is_first: bool) -> Outcome<Field<'a>> {
        let Some((word, value)) = field.split_around(":") else {
            let problem = Diagnostic::at(field.span, format!("expected `TOKEN:value`, but found `{field}`"));
            return self.diagnostics.fail(problem.help(match field.contains('：') {
                true => "a token ends with a plain `:`, but this one is full-width",
                false => "a token ends with a colon, as in `GLOBAL:Speed`",
            }));
        };
        if is_first && self.same_scope(&word).is_some() {
            return Ok(Field { token: Token::Object, word, value });
        }
        if !is_first && translated(&word).is_some_and(|(token, _)| Token::find(&token) == Some(Token::Explanation)) {
            return Ok(Field { token: Token::Translation, word, value });
        }
        let token = match Token::find(&word) {
            Some(token) if (!is_first || token.stands_alone()) && !token.yields_to_scope() => Some(token),
            token => self.model.find_scope(&word).map(|_| Token::Object).or(token),
        };
        if let Some(Token::Explanation) = token
            && let Some(warning) = name::token_in_prose(&value)
        {
            self.diagnostics.warn(warning);
        }
        match token {
            Some(token) => Ok(Field { token, word, value }),
            None => self.unknown(word, value, is_first),
        }
    }

    /// Reports a field, and reads it as what it resembles, which keeps its names from seeming unknown.
    fn unknown(&mut self, word: Snippet<'a>, value: Snippet<'a>, is_first: bool) -> Outcome<Field<'a>> {
        let problem = Diagnostic::at(word.span, format!("unknown token `{word}`"));
        if let Some(head) = closest(&word, HEADS)
            .filter(|head| head.eq_ignore_ascii_case(&word) || is_first && is_one_edit(head, &word))
        {
            return self.diagnostics.fail(problem.help(match is_first {
                true => format!("did you mean `{head}`?"),
                false => format!("`{head}` starts a line of its own, which is not indented"),
            }));
        }
        if !is_first && object::is_option(&word) {
            return self
                .diagnostics
                .fail(problem.help(format!("it is an option: end the modifier with `|{word}={value}`")));
        }
        let tokens =
            TOKENS.iter().filter(|(name, token)| !is_first || token.stands_alone() || is_one_edit(name, &word));
        let scopes =
            self.diagnostics.candidates(self.model.scopes.iter().filter(|_| is_first).map(|scope| &*scope.name));
        let Some(meant) = closest(&word, tokens.map(|&(name, _)| name).chain(scopes)) else {
            if !is_first {
                let help = "an object's own properties are columns of a table that is named like its scope";
                return self.diagnostics.fail(problem.help(help));
            }
            let help = format!("if it is a kind of object, declare it with `DYNAMICSCOPE:{word}`");
            let reported = self.diagnostics.report(problem.help(help));
            return self.assume_scope(&word).then_some(Field { token: Token::Object, word, value }).ok_or(reported);
        };
        self.diagnostics.report(problem.help(format!("did you mean `{meant}`?")));
        let scope = self.model.scopes.iter().find(|scope| &*scope.name == meant).map(|scope| scope.name.clone());
        let word = scope.map_or(word.clone(), |scope| Snippet::standing_for(scope.to_string(), word.span));
        Ok(Field { token: Token::find(meant).unwrap_or(Token::Object), word, value })
    }
}
