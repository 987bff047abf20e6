//! One line of a list: what drops, how often, and with which properties.

use super::words::{split, unquoted};
use super::{amount, slip};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::lang::Format;
use crate::source::Snippet;
use crate::syntax::model::formula::Formula;
use crate::syntax::model::list::{Amount, Given, Line, Mode, Quantity, Setting, Source, Target};
use rules_runtime::case;

pub(super) fn line<'a>(
    name: &Snippet<'a>,
    fields: &[Snippet<'a>],
    mode: Mode,
    diagnostics: &mut Diagnostics,
) -> Outcome<Line<'a>> {
    let target = target(name).map_err(|problem| diagnostics.report(problem))?;
    let mut line = Line { target, span: name.span, chance: None, condition: None, dropped: None, settings: Vec::new() };
    if let Some(unique) = fields.iter().find(|field| field.eq_ignore_ascii_case("unique")) {
        let problem = Diagnostic::at(unique.span, "`unique` cannot be used here");
        return diagnostics.fail(problem.help("put it on a line above, like `@one rolls=2 unique`"));
    }
    // After a stray space, the rest of the line is in pieces.
    let fields: Result<Vec<_>, _> = fields.iter().map(assignment).collect();
    let fields = fields.map_err(|problem| diagnostics.report(problem))?;
    let added = fields
        .iter()
        .map(|(name, value)| add(&mut line, name, value, mode).map_err(|problem| diagnostics.report(problem)));
    diagnostic::all(added).map(|_| line)
}

fn target<'a>(name: &Snippet<'a>) -> Result<Target<'a>, Diagnostic> {
    if name.eq_ignore_ascii_case("nothing") {
        return Ok(Target::Nothing);
    }
    if let Some((_, list)) = split(name, ':').filter(|(kind, _)| kind.eq_ignore_ascii_case("list")) {
        return Ok(Target::List(unquoted(&list)?.text));
    }
    if let Some((_, rows)) = split(name, ':').filter(|(kind, _)| kind.eq_ignore_ascii_case("rows")) {
        return source(&rows, name.span).map(Target::Rows);
    }
    let mut parts = Vec::new();
    let mut rest = name.clone();
    while let Some((part, after)) = split(&rest, '/') {
        parts.push(unquoted(&part)?);
        rest = after;
    }
    parts.push(unquoted(&rest)?);
    if parts.iter().any(|part| !part.is_quoted && part.text.contains('=')) {
        let problem = Diagnostic::at(name.span, "this line does not start with what it drops");
        return Err(problem.help("put an archetype, `list:name` or `nothing` first"));
    }
    if rest.is_empty() || parts.iter().all(|part| part.text.is_empty()) {
        return Err(Diagnostic::at(name.span, format!("`{name}` does not end in a name")));
    }
    Ok(Target::Archetype(parts))
}

fn source<'a>(rows: &Snippet<'a>, span: Span) -> Result<Source<'a>, Diagnostic> {
    if rows.is_empty() {
        let problem = Diagnostic::at(span, "`rows:` names no rows");
        return Err(problem.help("write `rows:Table` or `rows:(monster.Loot)`, without a space"));
    }
    amount::formula(rows)
        .map_or_else(|| Ok(Source::Table(unquoted(rows)?.text)), |formula| formula.map(Source::Formula))
}

/// The formula of a field that can be nothing else. `what` is what it gives.
pub(super) fn bracketed<'a>(name: &str, value: &Snippet<'a>, what: &str) -> Result<Formula<'a>, Diagnostic> {
    let unbracketed =
        || Diagnostic::at(value.span, format!("{what} goes in brackets")).help(format!("write `{name}=({value})`"));
    amount::formula(value).ok_or_else(unbracketed)?
}

/// The two sides of `name=value`.
pub(super) fn assignment<'a>(field: &Snippet<'a>) -> Result<(Snippet<'a>, Snippet<'a>), Diagnostic> {
    split(field, '=').filter(|(name, value)| !name.is_empty() && !value.is_empty()).ok_or_else(|| {
        crate::syntax::comment::foreign(field).unwrap_or_else(|| {
            Diagnostic::at(field.span, format!("expected `name=value`, but this is `{field}`"))
                .help("leave no space around `=`, put text with spaces in quotes, and put a formula in brackets")
        })
    })
}

pub(super) fn repeated(name: &str, span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("this line sets `{name}` twice"))
}

fn add<'a>(line: &mut Line<'a>, name: &Snippet<'a>, value: &Snippet<'a>, mode: Mode) -> Result<(), Diagnostic> {
    let misplaced = |help: &str| Err(Diagnostic::at(name.span, format!("`{name}` cannot be used here")).help(help));
    let is_repeated = match (name.to_ascii_lowercase().as_str(), mode) {
        ("chance", Mode::One) => line.chance.replace(amount::weight(value)?).is_some(),
        ("percent", Mode::Each) => line.chance.replace(amount::percent(value)?).is_some(),
        ("chance", Mode::Each) => {
            return misplaced("under `@each`, lines have a `percent`; `@one` starts a weighted pick");
        }
        ("percent", Mode::One) => {
            return misplaced("in a weighted pick, lines have a `chance`; `@each` allows `percent`");
        }
        ("rolls", _) => return misplaced("put it on a line above, like `@one rolls=2`"),
        ("random-chance" | "random-percent" | "random-if" | "random-rolls", _) => {
            return misplaced("only a property can be `random-`");
        }
        ("if", _) => line.condition.replace(bracketed("if", value, "a condition")?).is_some(),
        ("as", _) if matches!(line.target, Target::Rows(_)) => {
            line.dropped.replace(bracketed("as", value, "the column of `as`")?).is_some()
        }
        _ => return add_setting(line, name, value),
    };
    if is_repeated { Err(repeated(name, name.span.to(value.span))) } else { Ok(()) }
}

/// The two sides of `name:NUMBER`. Only capitals make a format, since a property may be called `card:number`.
fn declaration<'a>(written: &Snippet<'a>) -> Option<(Snippet<'a>, Format)> {
    let (name, format) = split(written, ':')?;
    Format::BUILT_IN.iter().find(|(known, _)| *known == &*format).map(|&(_, format)| (name, format))
}

fn add_setting<'a>(line: &mut Line<'a>, written: &Snippet<'a>, value: &Snippet<'a>) -> Result<(), Diagnostic> {
    let span = written.span.to(value.span);
    slip::in_name(written, value, line.chance.is_some()).map_or(Ok(()), Err)?;
    if matches!(line.target, Target::Nothing) {
        let problem = Diagnostic::at(span, "only an archetype has properties");
        return Err(problem.help("this line takes `chance` or `percent`, and `if`"));
    }
    let declared = declaration(written);
    if matches!(declared, Some((_, Format::Pair))) {
        return Err(Diagnostic::at(span, "a line cannot set an ORDEREDPAIR").help("give each of its parts a name"));
    }
    let name = unquoted(declared.as_ref().map_or(written, |(name, _)| name))?.text;
    let (name, value) = match name.split_once('-').filter(|(prefix, _)| prefix.eq_ignore_ascii_case("random")) {
        Some((_, name)) => (name.to_owned(), Given::Rolled(amount::random(value)?)),
        None if let Some(problem) = slip::in_value(&name, value) => return Err(problem.placed(span)),
        None => match amount::formula(value) {
            Some(formula) => (name, Given::Rolled(Amount::Exactly(Quantity::Formula(formula?)))),
            None => (name, Given::Fixed(unquoted(value)?)),
        },
    };
    if case::significant(&name).next().is_none() {
        return Err(Diagnostic::at(written.span, "this property has no name"));
    }
    if line.settings.len() == crate::base::limits::PROPERTIES {
        return Err(Diagnostic::at(line.span, format!("this line has more than {} properties", line.settings.len())));
    }
    if let Some(first) = line.settings.iter().find(|setting| case::same_name(&setting.name, &name)) {
        return Err(repeated(&name, span).related(first.span, "first set here"));
    }
    line.settings.push(Setting { name, span, format: declared.map(|(_, format)| format), value });
    Ok(())
}
