//! `.list` files.

mod amount;
mod line;
mod slip;
mod words;

use super::{comment, keyword};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome, is_one_edit};
use crate::base::id::FileId;
use crate::source::{Snippet, Sources};
use crate::syntax::model::list::{Group, List, Mode, Unique};

#[derive(Clone, Copy)]
enum Directive {
    Parameters,
    Group(Mode),
}

const DIRECTIVES: [(&str, Directive); 3] = [
    ("@params", Directive::Parameters),
    ("@one", Directive::Group(Mode::One)),
    ("@each", Directive::Group(Mode::Each)),
];

#[derive(Clone, Copy)]
enum GroupOption {
    Rolls,
    Unique,
}

const OPTIONS: [(&str, GroupOption); 2] = [("rolls", GroupOption::Rolls), ("unique", GroupOption::Unique)];

pub(super) fn read<'a>(sources: &'a Sources, file: FileId, diagnostics: &mut Diagnostics) -> List<'a> {
    let text = sources.whole(file);
    let layer = sources.files[file].layer;
    let name = Snippet::new(&sources.files[file].name, Span::new(file, 0..0));
    let mut list =
        List { name, layer, parameters: Vec::new(), groups: Vec::new(), damaged: false, lacks_parameters: false };
    let mut start = 0;
    let mut is_lost = false;
    for length in text.split('\n').map(str::len) {
        let line = text.slice(start..start + length).trimmed();
        let words = comment::foreign(&line).map_or_else(|| words::words(&line), Err);
        start += length + 1;
        let outcome = words.map_err(|problem| diagnostics.report(problem)).and_then(|words| match &words[..] {
            [first, rest @ ..] if first.starts_with('@') => {
                // After an unknown directive, nothing tells how the lines are meant.
                let directive = keyword::resolve(first, "directive", &DIRECTIVES, diagnostics);
                is_lost = directive.is_err();
                list.lacks_parameters |= is_lost;
                match directive? {
                    Directive::Parameters => parameters(&mut list, rest, diagnostics),
                    Directive::Group(mode) => group(&mut list, mode, first.span, rest, diagnostics),
                }
            }
            [first, rest @ ..] if !is_lost => add_line(&mut list, first, rest, diagnostics),
            _ => Ok(()),
        });
        list.damaged |= outcome.is_err();
    }
    for problem in list.groups.iter().filter_map(|group| slip::weights(group, &text)) {
        diagnostics.report(problem);
    }
    list
}

fn parameters<'a>(list: &mut List<'a>, words: &[Snippet<'a>], diagnostics: &mut Diagnostics) -> Outcome<()> {
    let parameters = words.iter().map(|word| {
        let parameter = words::split(word, ':').unwrap_or_else(|| (word.clone(), Snippet::new("", word.span)));
        if parameter.1.is_empty() {
            let problem = Diagnostic::at(word.span, format!("the parameter `{}` has no format", parameter.0));
            return diagnostics.fail(problem.help(format!("write it like `{}:INTEGER`, without spaces", parameter.0)));
        }
        Ok(parameter)
    });
    list.parameters.extend(parameters.collect::<Outcome<Vec<_>>>().inspect_err(|_| list.lacks_parameters = true)?);
    Ok(())
}

fn group<'a>(
    list: &mut List<'a>,
    mode: Mode,
    span: Span,
    options: &[Snippet<'a>],
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let group = list.groups.push_mut(Group { mode, span, rolls: None, unique: None, lines: Vec::new() });
    let options = options.iter().map(|option| {
        group.span = span.to(option.span);
        add_option(group, option, diagnostics)
    });
    diagnostic::all(options).map(drop)
}

fn add_option<'a>(group: &mut Group<'a>, option: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Outcome<()> {
    let (name, value) = match line::assignment(option) {
        Ok((name, value)) => (name, Some(value)),
        Err(_) if option.eq_ignore_ascii_case("unique") || is_one_edit(option, "unique") => (option.clone(), None),
        Err(problem) => return diagnostics.fail(problem),
    };
    let is_repeated = match (keyword::resolve(&name, "option", &OPTIONS, diagnostics)?, value) {
        (GroupOption::Rolls, Some(value)) => amount::rolls(&value).map(|rolls| group.rolls.replace(rolls).is_some()),
        (_, None) => Ok(group.unique.replace(Unique::Lines).is_some()),
        (GroupOption::Unique, Some(value)) => line::bracketed("unique", &value, "what must not repeat")
            .map(|formula| group.unique.replace(Unique::Values(formula)).is_some())
            .map_err(|problem| problem.help("`unique` alone repeats no line")),
    };
    match is_repeated {
        Ok(false) => Ok(()),
        Ok(true) => diagnostics.fail(line::repeated(&name, option.span)),
        Err(problem) => diagnostics.fail(problem),
    }
}

fn add_line<'a>(
    list: &mut List<'a>,
    name: &Snippet<'a>,
    fields: &[Snippet<'a>],
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let group = match list.groups.last_mut() {
        Some(group) => group,
        None => list.groups.push_mut(Group {
            mode: Mode::One,
            span: name.span,
            rolls: None,
            unique: None,
            lines: Vec::new(),
        }),
    };
    group.lines.push(line::line(name, fields, group.mode, diagnostics)?);
    Ok(())
}
