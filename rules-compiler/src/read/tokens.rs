//! Token files: what each statement declares.

use super::fields::{self, Piece};
use super::object::{self, scope_name};
use super::table;
use super::token::{Field, TOKENS, Token};
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, closest};
use crate::limits::SHARING_SHEETS;
use crate::model::{FormatDefault, Function, Model, Object, Scope, Sheet, Slot, Start, Variable};
use crate::source::Snippet;
use rules_runtime::case;

/// The sheet of tokens that follow no `SHEET`.
pub(super) const DEFAULT_SHEET: &str = "Character";

fn pieces<'a>(text: &Snippet<'a>) -> Vec<Piece<'a>> {
    fields::pieces(text, |word| Token::find(word).is_some())
}

/// Declares the scopes in `text`, and nothing else.
pub(super) fn declare_scopes<'a>(text: &Snippet<'a>, model: &mut Model<'a>) {
    let (capitals, mut end) = (text.to_ascii_uppercase(), 0);
    while let Some(at) = capitals[end..].find("SCOPE").map(|at| end + at) {
        end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        for piece in pieces(&text.slice(text[..at].rfind('\n').map_or(0, |before| before + 1)..end)) {
            let Piece::Statement(fields) = piece else { continue };
            let scopes = fields
                .iter()
                .filter_map(|field| field.split_around(":"))
                .filter(|(word, _)| Token::find(word) == Some(Token::Scope));
            scopes.for_each(|(_, name)| _ = model.scope(&name));
        }
    }
}

pub(super) fn read<'a>(text: &Snippet<'a>, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    let mut reader = Reader { model, diagnostics, sheets: Vec::new(), last_scope: None };
    for piece in pieces(text) {
        match piece {
            Piece::Tables(text) => table::read(&text, "", reader.model, reader.diagnostics),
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

/// Reads `FORMAT=Name` or `Name`.
pub(super) fn declared<'a>(declaration: &Snippet<'a>, start: Start<'a>) -> Variable<'a> {
    match declaration.split_around("=") {
        Some((format, name)) => Variable::new(name, Some(format), start),
        None => Variable::new(declaration.clone(), None, start),
    }
}

struct Reader<'a, 'r> {
    model: &'r mut Model<'a>,
    diagnostics: &'r mut Diagnostics,
    /// The names after the last `SHEET`.
    sheets: Vec<Snippet<'a>>,
    /// How the last object spelt its scope, and the position of that. Objects come in long runs.
    last_scope: Option<(Snippet<'a>, usize)>,
}

impl<'a> Reader<'a, '_> {
    fn statement(&mut self, fields: &[Snippet<'a>]) {
        let (mut read, mut has_head) = (Vec::with_capacity(fields.len()), true);
        for (position, field) in fields.iter().enumerate() {
            match self.field(field, position == 0) {
                Ok(field) => read.push(field),
                Err(_) => has_head &= position > 0,
            }
        }
        let mut rest = if has_head { &read[..] } else { &[] };
        while let [head, following @ ..] = rest {
            let belongs = |next: &&Field<'a>| {
                !next.token.stands_alone() || head.token == Token::Object && next.token.describes_object()
            };
            let options;
            (options, rest) = following.split_at(following.iter().take_while(belongs).count());
            self.declaration(head, options);
        }
    }

    fn declaration(&mut self, Field { token, word, value }: &Field<'a>, given: &[Field<'a>]) {
        let mut options = Options(given.iter().collect());
        match token {
            Token::Sheet => self.select_sheets(value),
            Token::Input | Token::Global => {
                let variable = self.variable(
                    declared(value, if *token == Token::Input { Start::Input } else { Start::Default }),
                    &mut options,
                );
                self.each_sheet(value, |sheet| sheet.variables.push(variable.clone()));
            }
            Token::Modify | Token::ModifyOther => {
                if let Ok(modifier) = object::modifier(*token, &value.parts(b'|'), value.span, self.diagnostics) {
                    self.each_sheet(value, |sheet| sheet.modifiers.push(modifier.clone()));
                }
            }
            Token::Grant => {
                let grants = object::grants(&value.parts(b'|'), value.span, self.diagnostics);
                self.each_sheet(value, |sheet| sheet.grants.extend_from_slice(&grants));
            }
            Token::Limit => self.each_sheet(value, |sheet| sheet.limits.push(value.clone())),
            Token::Slot => self.slot(value),
            Token::Function => self.function(value, &mut options),
            Token::FormatDefault => self.format_default(value),
            Token::Scope => self.scope(value, &mut options),
            Token::Local => self.local(value, &mut options),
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
            self.diagnostics.report(Diagnostic::at(option.word.span, format!("`{}` {problem} `{word}`", option.word)));
        }
    }

    fn field(&mut self, field: &Snippet<'a>, is_first: bool) -> Outcome<Field<'a>> {
        let Some((word, value)) = field.split_around(":") else {
            let problem = Diagnostic::at(field.span, format!("expected `TOKEN:value`, but found `{field}`"));
            let hint = if field.starts_with('#') {
                "a comment needs a line of its own"
            } else {
                "a token ends with a colon, as in `GLOBAL:Speed`"
            };
            return self.diagnostics.fail(problem.help(hint));
        };
        if is_first && self.same_scope(&word).is_some() {
            return Ok(Field { token: Token::Object, word, value });
        }
        let is_scope = || self.model.find_scope(&word).is_some();
        let token = match Token::find(&word) {
            Some(token) if !is_first || token.stands_alone() => Some(token),
            token => is_scope().then_some(Token::Object).or(token),
        };
        if let Some(token) = token {
            return Ok(Field { token, word, value });
        }
        let scopes = self.diagnostics.candidates(self.model.scopes.iter().map(|scope| &*scope.name));
        let meant = closest(&word, TOKENS.iter().map(|&(name, _)| name).chain(scopes));
        let problem = Diagnostic::at(word.span, format!("unknown token `{word}`"));
        let reported = self.diagnostics.report(match meant {
            Some(meant) => problem.help(format!("did you mean `{meant}`?")),
            None if is_first => {
                problem.help(format!("if it is a kind of object, declare it with `DYNAMICSCOPE:{word}`"))
            }
            None => problem,
        });
        // Reading a misspelt token as the one it resembles keeps its names from seeming unknown.
        let meant = meant.ok_or(reported)?;
        let scope = self.model.scopes.iter().find(|scope| &*scope.name == meant).map(|scope| scope.name.clone());
        Ok(Field { token: Token::find(meant).unwrap_or(Token::Object), word: scope.unwrap_or(word), value })
    }

    fn select_sheets(&mut self, names: &Snippet<'a>) {
        self.sheets.clear();
        let names = names.parts(b'|');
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
        let Some(text) = option else { return false };
        let flag = ["NO", "YES", "FALSE", "TRUE"].iter().position(|word| text.eq_ignore_ascii_case(word));
        if flag.is_none() {
            self.diagnostics.report(Diagnostic::at(text.span, format!("expected `YES` or `NO`, but found `{text}`")));
        }
        flag.is_some_and(|position| position % 2 == 1)
    }

    fn scope(&mut self, name: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let (is_exclusive, sheets) = (self.flag(options.take(Token::Exclusive)), self.current_sheets(name));
        if Token::find(name).is_some_and(Token::stands_alone) {
            self.diagnostics
                .report(Diagnostic::at(name.span, format!("a scope cannot be called `{name}`, which is a token")));
        }
        self.each_sheet(name, |_| {});
        let scope = self.model.scope(name);
        scope.is_exclusive |= is_exclusive;
        scope.sheets.extend(sheets);
    }

    fn declared_scope(&mut self, name: &Snippet<'a>) -> Option<&mut Scope<'a>> {
        let position = self.model.find_scope(name);
        if position.is_none() {
            let problem = Diagnostic::at(name.span, format!("there is no scope called `{name}`"));
            let problem =
                problem.suggest(name, self.diagnostics.candidates(self.model.scopes.iter().map(|scope| &*scope.name)));
            self.diagnostics.report(problem);
        }
        self.model.scopes.get_mut(position?)
    }

    /// Reads `SCOPE|FORMAT|Name`, `SCOPE|FORMAT=Name` or `SCOPE|Name`.
    fn local(&mut self, text: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let parts = text.parts(b'|');
        let variable = match &parts[..] {
            [_, declaration] => declared(declaration, Start::Default),
            [_, format, name] => Variable::new(name.clone(), Some(format.clone()), Start::Default),
            _ => {
                let problem = Diagnostic::at(text.span, "a local needs a scope and a name");
                self.diagnostics.report(problem.help("write it like `LOCAL:VISION|NUMBER|Range`"));
                return;
            }
        };
        let variable = self.variable(variable, options);
        self.declared_scope(&scope_name(&parts[0])).into_iter().for_each(|scope| scope.locals.push(variable.clone()));
    }

    fn object(&mut self, scope: &Snippet<'a>, name: &Snippet<'a>, options: &mut Options<'_, 'a>) {
        let mut object = Object::new(name.clone(), self.sheets.clone());
        for field in options.0.extract_if(.., |field| field.token.describes_object()) {
            object::describe(&mut object, field, &field.value.parts(b'|'), &field.value, self.diagnostics);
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
        self.each_sheet(text, |sheet| sheet.slots.push(Slot { name: name.clone(), size: size.clone() }));
    }

    fn variable(&mut self, mut variable: Variable<'a>, options: &mut Options<'_, 'a>) -> Variable<'a> {
        if let Some(stray) = variable.name.find([':', '|', '=', '#']) {
            let problem = Diagnostic::at(variable.name.after(stray).span, "a variable's name cannot hold this");
            self.diagnostics
                .report(problem.help("write `FORMAT=Name`, and put a tab or two spaces before each further token"));
            variable.name = variable.name.slice(0..stray).trimmed();
            variable.damaged = true;
        }
        variable.default = options.take(Token::Default);
        variable.description = options.take(Token::Explanation);
        if let Some(range) = options.take(Token::Range) {
            match range.split_around("..").filter(|(_, max)| !max.starts_with('.')) {
                Some((min, max)) => {
                    [variable.min, variable.max] = [min, max].map(|end| Some(end).filter(|end| !end.is_empty()))
                }
                None => {
                    let problem = Diagnostic::at(range.span, format!("`{range}` is not a range"));
                    self.diagnostics
                        .report(problem.help("write it like `1..20`, `0..` or `..100`; both ends are included"));
                }
            }
        }
        variable.is_open = self.flag(options.take(Token::Open));
        variable.aliases = options.take(Token::Alias).map(|aliases| aliases.parts(b'|')).unwrap_or_default();
        variable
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
        let (body, description) = (body.filter(|_| parameters.is_ok()), options.take(Token::Explanation));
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
    crate::diagnostic::all(parameters.iter().map(|parameter| {
        parameter.split_around(":").ok_or_else(|| {
            let problem = Diagnostic::at(parameter.span, format!("the parameter `{parameter}` has no format"));
            diagnostics.report(problem.help(format!("write it like `{parameter}:NUMBER`")))
        })
    }))
}
