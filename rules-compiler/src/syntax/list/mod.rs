//! `.list` files.

mod amount;
mod line;
mod slip;
mod words;

use super::{comment, keyword};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::id::FileId;
use crate::source::{Snippet, Sources};
use crate::syntax::model::list::{Group, List, Mode};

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
    let group = list.groups.push_mut(Group { mode, span, rolls: None, lines: Vec::new() });
    let options = options.iter().map(|option| {
        let (name, value) = line::assignment(option).map_err(|problem| diagnostics.report(problem))?;
        keyword::resolve(&name, "option", &[("rolls", ())], diagnostics)?;
        let rolls = amount::rolls(&value).map_err(|problem| diagnostics.report(problem))?;
        group.span = span.to(option.span);
        group.rolls.replace(rolls).map_or(Ok(()), |_| diagnostics.fail(line::repeated(&name, option.span)))
    });
    diagnostic::all(options).map(drop)
}

fn add_line<'a>(
    list: &mut List<'a>,
    name: &Snippet<'a>,
    fields: &[Snippet<'a>],
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let group = match list.groups.last_mut() {
        Some(group) => group,
        None => list.groups.push_mut(Group { mode: Mode::One, span: name.span, rolls: None, lines: Vec::new() }),
    };
    group.lines.push(line::line(name, fields, group.mode, diagnostics)?);
    Ok(())
}
