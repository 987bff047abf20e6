//! `VARIABLE` and `DATACONTROL` files.

use super::Reader;
use super::line::{Line, lines, value_of};
use super::scope::{self, EQUIPMENT, PART};
use crate::base::diagnostic::Diagnostic;
use crate::base::names::{folded, significant};
use crate::source::Snippet;
use crate::syntax::formula::Dialect;
use crate::syntax::model::{Start, Variable};
use crate::syntax::object::scope_name;
use crate::syntax::table::TableNames;
use crate::syntax::tokens;
use rules_runtime::case;
use std::collections::HashMap;

/// A format that PCGen has for one of a few words.
const HANDED: &str = "HANDED";

/// The variable that PCGen has without its being declared: the space that a creature takes.
pub(super) const FACE: &str = "Face";

pub(super) struct Declaration<'a> {
    /// `None` for a global.
    pub(super) scope: Option<Snippet<'a>>,
    /// An input, if it is a channel.
    pub(super) variable: Variable<'a>,
}

impl Declaration<'_> {
    pub(super) fn is_channel(&self) -> bool {
        matches!(self.variable.start, Start::Input)
    }

    pub(super) fn is_in(&self, scope: &str) -> bool {
        self.scope.as_ref().is_some_and(|own| case::same_name(own, scope))
    }

    pub(super) fn format(&self) -> &str {
        self.variable.format.as_deref().unwrap_or("NUMBER")
    }

    fn repeats(&self, other: &Self) -> bool {
        case::equal(&self.variable.name, &other.variable.name)
            && self.scope.as_deref() == other.scope.as_deref()
            && self.is_channel() == other.is_channel()
            && case::same_name(self.format(), other.format())
    }
}

/// The variables and channels of all campaigns, in the order they are declared.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub(super) all: Vec<Declaration<'a>>,
    positions: HashMap<String, Vec<usize>>,
}

impl<'a> Declarations<'a> {
    /// Adds `declaration`, unless it only repeats one.
    pub(super) fn add(&mut self, declaration: Declaration<'a>) {
        if !self.called(&declaration.variable.name).any(|earlier| earlier.repeats(&declaration)) {
            self.positions.entry(significant(&declaration.variable.name)).or_default().push(self.all.len());
            self.all.push(declaration);
        }
    }

    pub(super) fn called(&self, name: &str) -> impl Iterator<Item = &Declaration<'a>> {
        self.positions.get(&significant(name)).into_iter().flatten().map(|&position| &self.all[position])
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn controls(&mut self, text: &Snippet<'a>, names: &TableNames<'_, 'a>) {
        const TOKENS: [&str; 3] = ["FUNCTION", "DYNAMICSCOPE", "DEFAULTVARIABLEVALUE"];
        for Line { text, fields } in lines(text, false) {
            if !TOKENS.iter().any(|word| value_of(&fields[0], word).is_some()) {
                self.skipped.add_all(&fields, self.diagnostics);
                continue;
            }
            let functions = self.model.functions.len();
            let defaults = self.model.format_defaults.len();
            tokens::read(&text, Dialect::OnlyRemainder, names, self.model, self.diagnostics);
            self.defaults.extend(self.model.format_defaults.drain(defaults..));
            for function in self.model.functions.drain(functions..) {
                let written = function.body.as_ref().map(|body| [&function.name, &body.text].map(|text| folded(text)));
                if written.is_none_or(|written| self.written_functions.insert(written)) {
                    self.functions.push(function);
                }
            }
        }
    }

    pub(super) fn variables(&mut self, text: &Snippet<'a>) {
        for Line { fields, .. } in lines(text, false) {
            if fields[0].starts_with("SOURCE") && fields[0].contains(':') {
                continue;
            }
            let Some(mut declaration) = self.declaration(&fields[0]) else {
                self.model.sheet(&self.sheet).damaged = true;
                continue;
            };
            for field in &fields[1..] {
                match value_of(field, "EXPLANATION") {
                    Some(text) => declaration.variable.description = Some(text),
                    None => {
                        let problem = Diagnostic::at(field.span, "only `EXPLANATION` can follow a variable");
                        self.diagnostics.report(problem.help("each variable needs a line of its own"));
                        self.model.sheet(&self.sheet).damaged = true;
                    }
                }
            }
            if let Some(format) = &mut declaration.variable.format
                && let Some(own) = scope::built_in(format)
            {
                *format = Snippet::new(own, format.span);
                scope::find(format, self.model);
            }
            self.declarations.add(declaration);
        }
    }

    fn declaration(&mut self, field: &Snippet<'a>) -> Option<Declaration<'a>> {
        const TOKENS: [&str; 3] = ["GLOBAL", "LOCAL", "CHANNEL"];
        let (word, value) = field.split_around(":").unwrap_or((Snippet::new("GLOBAL", field.span), field.clone()));
        let token = word.to_ascii_uppercase();
        let start = if token == "CHANNEL" { Start::Input } else { Start::Default };
        let problem = match (token.as_str(), &value.parts(b'|')[..]) {
            ("GLOBAL", [name]) => return Some(Declaration { scope: None, variable: tokens::declared(name, start) }),
            ("LOCAL" | "CHANNEL", [scope, rest @ ..]) if matches!(rest.len(), 1 | 2) => {
                let variable = match rest {
                    [format, name] => Variable::new(name.clone(), Some(format.clone()), start),
                    _ => tokens::declared(&rest[0], start),
                };
                let scope = scope_name(scope);
                if scope.eq_ignore_ascii_case("PC") {
                    return Some(Declaration { scope: None, variable });
                } else if !case::same_name(&scope, PART) {
                    return Some(Declaration { scope: Some(self.scope(&scope)?), variable });
                } else if token == "LOCAL" {
                    self.scope(&Snippet::new(EQUIPMENT, scope.span));
                    return Some(Declaration { scope: Some(Snippet::new(PART, scope.span)), variable });
                }
                Diagnostic::at(scope.span, "a part cannot have a channel").help("give it to `PC.EQUIPMENT`")
            }
            (token, _) if TOKENS.contains(&token) => Diagnostic::at(value.span, "this does not declare a variable")
                .help("write it like `GLOBAL:NUMBER=Speed`, `LOCAL:PC.SKILL|NUMBER=Rank` or `CHANNEL:PC|NUMBER=Age`"),
            _ => Diagnostic::at(word.span, format!("unknown token `{word}`")).suggest(&word, TOKENS),
        };
        self.diagnostics.report(problem);
        None
    }

    /// Hands over the defaults of formats. Those of PCGen's own kinds of objects only matter to variables that have them.
    pub(super) fn finish_formats(&mut self) {
        let (handed, defaults): (Vec<_>, Vec<_>) =
            self.defaults.drain(..).partition(|default| case::same_name(&default.format, HANDED));
        for Declaration { variable, .. } in &mut self.declarations.all {
            if let Some(format) = variable.format.as_mut().filter(|format| case::same_name(format, HANDED)) {
                *format = Snippet::new("STRING", format.span);
                variable.default = handed.last().map(|default| default.value.clone().into());
            }
        }
        for mut default in defaults {
            if let Some(own) = scope::built_in(&default.format) {
                if !self.declarations.all.iter().any(|declaration| declaration.format() == own) {
                    continue;
                }
                default.format = Snippet::new(own, default.format.span);
            }
            self.model.format_defaults.push(default);
        }
    }
}
