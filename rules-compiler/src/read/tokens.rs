//! Token files: `SHEET`, `INPUT`, `GLOBAL`, `MODIFY`, `FUNCTION` and their options.

use super::fields::{self, Piece};
use super::{keyword, table};
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, closest};
use crate::model::{FormatDefault, Function, Model, Modifier, Operation, Sheet, Start, Variable};
use crate::source::Snippet;
use rules_runtime::case;

/// The sheet of tokens that follow no `SHEET`.
const DEFAULT_SHEET: &str = "Character";

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Sheet,
    Input,
    Global,
    Modify,
    Function,
    FormatDefault,
    Default,
    Range,
    Explanation,
    Value,
}

const TOKENS: [(&str, Token); 10] = [
    ("SHEET", Token::Sheet),
    ("INPUT", Token::Input),
    ("GLOBAL", Token::Global),
    ("MODIFY", Token::Modify),
    ("FUNCTION", Token::Function),
    ("DEFAULTVARIABLEVALUE", Token::FormatDefault),
    ("DEFAULT", Token::Default),
    ("RANGE", Token::Range),
    ("EXPLANATION", Token::Explanation),
    ("VALUE", Token::Value),
];

impl Token {
    /// Whether it describes the token before it.
    fn is_option(self) -> bool {
        matches!(self, Self::Default | Self::Range | Self::Explanation | Self::Value)
    }
}

struct Field<'a> {
    token: Token,
    word: Snippet<'a>,
    value: Snippet<'a>,
}

pub(super) fn read<'a>(text: &Snippet<'a>, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    let mut reader = Reader { model, diagnostics, sheets: Vec::new() };
    for piece in fields::pieces(text, |word| keyword::find(word, &TOKENS).is_some()) {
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
fn declared<'a>(declaration: &Snippet<'a>, start: Start<'a>) -> Variable<'a> {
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
}

impl<'a> Reader<'a, '_> {
    fn statement(&mut self, fields: &[Snippet<'a>]) {
        let fields: Vec<Outcome<Field<'a>>> = fields.iter().map(|field| self.field(field)).collect();
        if fields[0].is_err() {
            return;
        }
        let fields: Vec<Field<'a>> = fields.into_iter().flatten().collect();
        for group in fields.chunk_by(|_, next| next.token.is_option()) {
            let (Field { token, word, value }, mut options) = (&group[0], Options(group[1..].iter().collect()));
            match token {
                Token::Sheet => self.select_sheets(value),
                Token::Input => self.variable(value, Start::Input, &mut options),
                Token::Global => self.variable(value, Start::Default, &mut options),
                Token::Modify => self.modify(value),
                Token::Function => self.function(value, &mut options),
                Token::FormatDefault => self.format_default(value),
                Token::Default | Token::Range | Token::Explanation | Token::Value => {
                    let problem = Diagnostic::at(word.span, format!("`{word}` cannot start a line"));
                    self.diagnostics.report(problem.help("indent it, so that it continues the line above"));
                    continue;
                }
            }
            options.take(Token::Explanation);
            for option in options.0 {
                let repeated = group.iter().filter(|other| other.token == option.token).count() > 1;
                let problem = if repeated { "is given twice for" } else { "does not go with" };
                self.diagnostics
                    .report(Diagnostic::at(option.word.span, format!("`{}` {problem} `{word}`", option.word)));
            }
        }
    }

    fn field(&mut self, field: &Snippet<'a>) -> Outcome<Field<'a>> {
        let Some((word, value)) = field.split_around(":") else {
            let problem = Diagnostic::at(field.span, format!("expected `TOKEN:value`, but found `{field}`"));
            let hint = if field.starts_with('#') {
                "a comment needs a line of its own"
            } else {
                "a token ends with a colon, as in `GLOBAL:Speed`"
            };
            return self.diagnostics.fail(problem.help(hint));
        };
        // Reading a misspelt token as the one it resembles keeps its names from seeming unknown.
        let token = keyword::resolve(&word, "token", &TOKENS, self.diagnostics).or_else(|reported| {
            closest(&word, TOKENS.map(|(name, _)| name)).and_then(|name| keyword::find(name, &TOKENS)).ok_or(reported)
        })?;
        Ok(Field { token, word, value })
    }

    fn select_sheets(&mut self, names: &Snippet<'a>) {
        self.sheets.clear();
        for name in names.parts(b'|') {
            if !self.sheets.iter().any(|earlier| case::same_name(earlier, &name)) {
                self.model.sheet(&name);
                self.sheets.push(name);
            }
        }
    }

    /// Adds something that stands at `place` to each current sheet.
    fn each_sheet(&mut self, place: &Snippet<'a>, add: impl Fn(&mut Sheet<'a>)) {
        if self.sheets.is_empty() {
            self.sheets.push(Snippet::new(DEFAULT_SHEET, place.span));
        }
        self.sheets.iter().for_each(|name| add(self.model.sheet(name)));
    }

    fn variable(&mut self, declaration: &Snippet<'a>, start: Start<'a>, options: &mut Options<'_, 'a>) {
        let mut variable = declared(declaration, start);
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
        self.each_sheet(declaration, |sheet| sheet.variables.push(variable.clone()));
    }

    fn modify(&mut self, text: &Snippet<'a>) {
        if let Ok(modifier) = modifier(text, self.diagnostics) {
            self.each_sheet(text, |sheet| sheet.modifiers.push(modifier.clone()));
        }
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

/// Reads `Variable|OPERATION|amount|PRIORITY=n`.
fn modifier<'a>(text: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Outcome<Modifier<'a>> {
    let parts = text.parts(b'|');
    let [variable, operation, amount, options @ ..] = &parts[..] else {
        let problem = Diagnostic::at(text.span, "a modifier needs a variable, an operation and an amount");
        return diagnostics.fail(problem.help("write it like `MODIFY:Speed|ADD|5`"));
    };
    let operation = keyword::resolve(operation, "operation", &Operation::ALL, diagnostics);
    let mut priority = None;
    for option in options {
        let Some((name, value)) = option.split_around("=") else {
            let problem = Diagnostic::at(option.span, format!("expected an option, but found `{option}`"));
            return diagnostics.fail(problem.help("write it like `PRIORITY=100`"));
        };
        keyword::resolve(&name, "option", &[("PRIORITY", ())], diagnostics)?;
        let Ok(number) = value.parse() else {
            return diagnostics.fail(Diagnostic::at(
                value.span,
                format!("the priority `{value}` is not a whole number that fits 32 bits"),
            ));
        };
        if priority.replace(number).is_some() {
            return diagnostics.fail(Diagnostic::at(option.span, "this modifier has two priorities"));
        }
    }
    Ok(Modifier {
        variable: variable.clone(),
        operation: operation?,
        amount: amount.clone(),
        priority: priority.unwrap_or(0),
    })
}
