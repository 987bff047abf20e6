//! Token files: what each statement declares.

mod indent;
mod statement;
mod variable;

pub(super) use variable::declared;

use super::formula::Dialect;
use super::object;
use super::table::{self, TableNames};
use super::token::{Field, Token};
use super::{grant, keyword, name, schema};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, closest};
use crate::base::limits::{KINDS, SHARING_SHEETS};
use crate::source::Snippet;
use crate::source::fields::{self, Piece};
use crate::syntax::model::formula::Formula;
use crate::syntax::model::schema::Explanation;
use crate::syntax::model::table::translated;
use crate::syntax::model::{FormatDefault, Function, Model, Object, Scope, Sheet, Slot, Start};
use rules_runtime::case;

/// The sheet of tokens that follow no `SHEET`.
pub(super) const DEFAULT_SHEET: &str = "Character";

fn pieces<'a>(text: &Snippet<'a>) -> Vec<Piece<'a>> {
    fields::pieces(text, |word| Token::find(word).is_some())
}

/// Declares the scopes in `text`, and nothing else.
pub(super) fn declare_scopes<'a>(text: &Snippet<'a>, model: &mut Model<'a>) {
    let mut rest = text.as_bytes();
    while let [_, after @ ..] = rest {
        let [b'S' | b's', b'C' | b'c', b'O' | b'o', b'P' | b'p', b'E' | b'e', ..] = rest else {
            rest = after;
            continue;
        };
        let at = text.len() - rest.len();
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        rest = &rest[end - at..];
        for piece in pieces(&text.slice(text[..at].rfind('\n').map_or(0, |before| before + 1)..end)) {
            let Piece::Statement(fields) = piece else { continue };
            let scopes = fields
                .iter()
                .filter_map(|field| field.split_around(":"))
                .filter(|(word, _)| Token::find(word) == Some(Token::Scope));
            scopes.for_each(|(_, name)| _ = model.scope(&own_scope_name(&name, &mut Diagnostics::default())));
        }
    }
}

fn own_scope_name<'a>(written: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Snippet<'a> {
    name::without(&['|', ','], written, "scope", "give each scope a `DYNAMICSCOPE` line of its own", diagnostics)
}

pub(super) fn read<'a>(
    text: &Snippet<'a>,
    dialect: Dialect,
    names: &TableNames<'_, 'a>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    let mut reader = Reader {
        text,
        dialect,
        model,
        diagnostics,
        sheets: Vec::new(),
        last_scope: None,
        bare_object: None,
        read_to: text.span.start,
    };
    for piece in pieces(text) {
        match piece {
            Piece::Tables(text) => table::read(&text, "", names, reader.model, reader.diagnostics),
            Piece::Statement(fields)
                if dialect == Dialect::Common && schema::head(&fields[0], reader.model).is_some() =>
            {
                reader.read_to = fields[fields.len() - 1].span.end;
            }
            Piece::Statement(fields) => reader.statement(&fields),
        }
    }
}

/// Declares an input in every sheet that has no such variable.
pub(super) fn add_input<'a>(declaration: &Snippet<'a>, model: &mut Model<'a>) {
    let input = declared(declaration, Start::Input);
    if model.sheets.is_empty() {
        model.sheet(&Snippet::new(DEFAULT_SHEET, declaration.span));
    }
    for sheet in &mut model.sheets {
        if !sheet.variables.iter().any(|variable| case::same_name(&variable.name, &input.name)) {
            sheet.variables.push(input.clone());
        }
    }
}

struct Reader<'a, 'r> {
    text: &'r Snippet<'a>,
    dialect: Dialect,
    model: &'r mut Model<'a>,
    diagnostics: &'r mut Diagnostics,
    /// The names after the last `SHEET`.
    sheets: Vec<Snippet<'a>>,
    /// How the last object spelt its scope, and the position of that. Objects come in long runs.
    last_scope: Option<(Snippet<'a>, usize)>,
    /// The last statement, if that was only an object's name.
    bare_object: Option<Field<'a>>,
    /// Where the last field ended.
    read_to: u32,
}

impl<'a> Reader<'a, '_> {
    fn declaration(&mut self, Field { token, word, value }: &Field<'a>, given: &[&Field<'a>]) {
        let mut options = Options(given.to_vec());
        // Those of an object are its properties.
        if *token != Token::Object {
            self.explanation(&mut options);
        }
        match token {
            Token::Sheet => self.select_sheets(value),
            Token::Input => self.stat(value, Start::Input, &mut options),
            Token::Global => self.stat(value, Start::Default, &mut options),
            Token::Pool => self.stat(value, Start::Pool, &mut options),
            Token::Modify | Token::ModifyOther => {
                if let Ok(modifier) =
                    object::modifier(*token, &value.parts(b'|'), &value.clone().into(), self.dialect, self.diagnostics)
                {
                    self.each_sheet(value, |sheet| sheet.modifiers.push(modifier.clone()));
                }
            }
            Token::Grant => {
                let grants = grant::grants(*token, &value.parts(b'|'), value.span, self.dialect, self.diagnostics);
                self.each_sheet(value, |sheet| sheet.grants.extend_from_slice(&grants));
            }
            Token::Limit => {
                let limit = Formula::read(value.clone(), self.dialect);
                self.each_sheet(value, |sheet| sheet.limits.push(limit.clone()));
            }
            Token::Slot => self.slot(value),
            Token::Function => self.function(value, &mut options),
            Token::FormatDefault => self.format_default(value),
            Token::Scope => self.scope(value, &mut options),
            Token::Local | Token::Parameter => self.of_scope(*token, value, &mut options),
            Token::Object => self.object(word, value, &mut options),
            _ => {
                let problem = Diagnostic::at(word.span, format!("`{word}` cannot start a line"));
                self.diagnostics.report(problem.help("indent it, so that it continues the line above"));
                return;
            }
        }
        options.take(Token::Explanation);
        for option in options.0 {
            let is_repeated = given.iter().filter(|other| other.token == option.token).count() > 1;
            let problem = if is_repeated { "is given twice for" } else { "does not go with" };
            let problem = Diagnostic::at(option.word.span, format!("`{}` {problem} `{word}`", option.word));
            self.diagnostics.report(match (token, option.token) {
                (Token::Global, Token::Value) => problem.help("give a stat its formula with `MODIFY:Name|SET|formula`"),
                (Token::Input | Token::Global, Token::Regen) => problem.help("only a `POOL` refills"),
                _ => problem,
            });
        }
    }

    /// Takes the translations out of `options`.
    fn explanation(&mut self, options: &mut Options<'_, 'a>) {
        let original =
            options.0.iter().find(|field| field.token == Token::Explanation).map(|field| field.value.clone());
        let translations = options.0.extract_if(.., |field| field.token == Token::Translation);
        let translations: Vec<_> =
            translations.filter_map(|field| Some((translated(&field.word)?.1, field.value.clone()))).collect();
        if original.is_some() || !translations.is_empty() {
            self.model.explanations.push(Explanation { original, translations });
        }
    }

    fn select_sheets(&mut self, names: &Snippet<'a>) {
        self.sheets.clear();
        let names = name::own(names, self.diagnostics);
        let has_commas =
            name::without(&[','], &names, "sheet", "put `|` between names", self.diagnostics).len() < names.len();
        let names = names.parts(if has_commas { b',' } else { b'|' });
        if let Some(extra) = names.get(SHARING_SHEETS) {
            self.diagnostics
                .report(Diagnostic::at(extra.span, format!("more than {SHARING_SHEETS} sheets share these lines")));
        }
        for name in names.into_iter().take(SHARING_SHEETS) {
            if !self.sheets.iter().any(|earlier| case::same_name(earlier, &name)) {
                self.model.sheet(&name);
                self.sheets.push(name);
            }
        }
    }

    /// The sheets of something that stands at `place`.
    fn current_sheets(&self, place: &Snippet<'a>) -> Vec<Snippet<'a>> {
        if self.sheets.is_empty() { vec![Snippet::new(DEFAULT_SHEET, place.span)] } else { self.sheets.clone() }
    }

    fn each_sheet(&mut self, place: &Snippet<'a>, add: impl Fn(&mut Sheet<'a>)) {
        self.current_sheets(place).iter().for_each(|name| add(self.model.sheet(name)));
    }

    fn flag(&mut self, option: Option<Snippet<'a>>) -> bool {
        option.is_some_and(|text| keyword::flag(&text, self.diagnostics))
    }

    fn scope(&mut self, name: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let name = &own_scope_name(name, self.diagnostics);
        let is_exclusive = self.flag(options.take(Token::Exclusive));
        let sheets = self.current_sheets(name);
        if Token::find(name).is_some_and(|token| token.stands_alone() && !token.yields_to_scope()) {
            self.diagnostics
                .report(Diagnostic::at(name.span, format!("a scope cannot be called `{name}`, which is a token")));
        }
        self.each_sheet(name, |_| {});
        let scope = self.model.scope(name);
        scope.is_exclusive |= is_exclusive;
        scope.sheets.extend(sheets);
    }

    /// Declares a scope that was reported as unknown, if `name` can be one, so that its other lines pass.
    fn assume_scope(&mut self, name: &Snippet<'a>) -> bool {
        let is_word = name.starts_with(char::is_alphabetic) && Token::find(name).is_none();
        let is_possible = is_word && self.model.scopes.len() < KINDS;
        if is_possible {
            self.scope(name, &mut Options(Vec::new()));
        }
        is_possible
    }

    fn declared_scope(&mut self, name: &Snippet<'a>) -> Option<&mut Scope<'a>> {
        if self.model.find_scope(name).is_none() {
            let problem = Diagnostic::at(name.span, format!("there is no scope called `{name}`"));
            let scopes = self.diagnostics.candidates(self.model.scopes.iter().map(|scope| &*scope.name));
            if let Some(meant) = closest(name, scopes) {
                self.diagnostics.report(problem.help(format!("did you mean `{meant}`?")));
            } else {
                self.diagnostics.report(problem.help(format!("declare it with `DYNAMICSCOPE:{name}`")));
                self.assume_scope(name);
            }
        }
        let position = self.model.find_scope(name)?;
        self.model.scopes.get_mut(position)
    }

    fn object(&mut self, scope: &Snippet<'a>, name: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let mut object = Object::new(name::own(name, self.diagnostics), self.sheets.clone());
        for field in options.0.extract_if(.., |field| field.token.describes_object()) {
            object::describe_own(
                &mut object,
                field,
                field.value.parts(b'|'),
                &field.value.clone().into(),
                self.diagnostics,
            );
        }
        object.modifiers.shrink_to_fit();
        if let Some(position) = self.same_scope(scope) {
            return self.model.scopes[position].objects.push(object);
        }
        self.model.scope(scope).objects.push(object);
        self.last_scope = self.model.find_scope(scope).map(|position| (scope.clone(), position));
    }

    /// The position of the last object's scope, if `word` spells it the same.
    fn same_scope(&self, word: &str) -> Option<usize> {
        self.last_scope.as_ref().filter(|(last, _)| &**last == word).map(|&(_, position)| position)
    }

    fn slot(&mut self, text: &Snippet<'a>) {
        let (name, size) = text.split_around("|").unwrap_or_else(|| (text.clone(), Snippet::new("1", text.span)));
        let name = name::without(&[':', '=', ','], &name, "slot", "write it like `SLOT:hand|2`", self.diagnostics);
        let size = Formula::read(size, self.dialect);
        self.each_sheet(text, |sheet| sheet.slots.push(Slot { name: name.clone(), size: size.clone() }));
    }

    fn function(&mut self, signature: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let (name, parameters) = match signature.split_around("(") {
            Some((name, rest)) => (name, parameters(&rest, self.diagnostics).map(Some)),
            None => (signature.clone(), Ok(None)),
        };
        let body = options.take(Token::Value);
        if body.is_none() {
            let problem = Diagnostic::at(name.span, format!("the function `{name}` has no `VALUE`"));
            self.diagnostics.report(problem.help("add a tab or two spaces, then `VALUE:` and its formula"));
        }
        let body = body.filter(|_| parameters.is_ok()).map(|body| Formula::read(body, self.dialect));
        let description = options.take(Token::Explanation);
        self.model.functions.push(Function { name, parameters: parameters.unwrap_or_default(), body, description });
    }

    fn format_default(&mut self, text: &Snippet<'a>) {
        let (format, value) = text.split_around("|").unwrap_or_else(|| (text.clone(), text.after(text.len())));
        self.model.format_defaults.push(FormatDefault { format, value });
    }
}

/// The options after a token that it has not used yet.
struct Options<'f, 'a>(Vec<&'f Field<'a>>);

impl<'a> Options<'_, 'a> {
    fn take(&mut self, token: Token) -> Option<Snippet<'a>> {
        let position = self.0.iter().position(|option| option.token == token)?;
        Some(self.0.remove(position).value.clone())
    }
}

/// Reads `name:FORMAT, …)`.
fn parameters<'a>(list: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Outcome<Vec<(Snippet<'a>, Snippet<'a>)>> {
    if !list.ends_with(')') {
        return diagnostics.fail(Diagnostic::at(list.span, "the list of parameters does not end with `)`"));
    }
    let list = list.slice(0..list.len() - 1).trimmed();
    let parameters = if list.is_empty() { Vec::new() } else { list.parts(b',') };
    crate::base::diagnostic::all(parameters.iter().map(|parameter| {
        parameter.split_around(":").ok_or_else(|| {
            let problem = Diagnostic::at(parameter.span, format!("the parameter `{parameter}` has no format"));
            diagnostics.report(problem.help(format!("write it like `{parameter}:NUMBER`")))
        })
    }))
}
