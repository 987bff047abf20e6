//! The tokens that describe an object, whether they stand in a token file or head a table's column.

use super::formula::Dialect;
use super::grant::grants;
use super::token::{Field, TOKENS, Token};
use super::{keyword, name};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, closest, is_one_edit};
use crate::source::Snippet;
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::model::formula::{Amount, Formula};
use crate::syntax::model::{Modifier, Object, Operation};
use rules_runtime::modifier::OPERATIONS;
use rules_runtime::objects::Stacking;

#[derive(Clone, Copy)]
enum ModifierOption {
    Priority,
    Type,
    If,
    Label,
}

const OPTIONS: [(&str, ModifierOption); 4] = [
    ("PRIORITY", ModifierOption::Priority),
    ("TYPE", ModifierOption::Type),
    ("IF", ModifierOption::If),
    ("LABEL", ModifierOption::Label),
];

const STACKINGS: [(&str, Stacking); 4] = [
    ("REFRESH", Stacking::Refresh),
    ("EXTEND", Stacking::Extend),
    ("DECAY", Stacking::Decay),
    ("SEPARATE", Stacking::Separate),
];

/// What people write for an operation, and how it is written here.
const OTHER_SPELLINGS: [(&[&str], &str); 6] = [
    (&["SUBTRACT", "SUB", "MINUS", "-"], "`ADD` a negative amount, as in `ADD|-5`"),
    (&["PLUS", "+"], "write `ADD`"),
    (&["TIMES", "*", "X"], "write `MULTIPLY`"),
    (&["/"], "write `DIVIDE`"),
    (&["%"], "write `PERCENT`"),
    (&["="], "write `SET`"),
];

/// Whether `word` names an option of a modifier.
pub(super) fn is_option(word: &str) -> bool {
    keyword::find(word, &OPTIONS).is_some()
}

/// A column heading that is the start of a token, which each cell completes.
pub(crate) struct Heading<'a>(Field<'a>);

impl<'a> Heading<'a> {
    pub(crate) fn of(heading: &Snippet<'a>) -> Option<Self> {
        let (word, value) =
            heading.split_around(":").unwrap_or_else(|| (heading.clone(), heading.after(heading.len())));
        let is_common_word = |token: Token| token.is_common_word() && word.contains(char::is_lowercase);
        let token = Token::find(&word)
            .filter(|&token| token.describes_object() && (heading.contains(':') || !is_common_word(token)))?;
        (token != Token::Explanation).then_some(Self(Field { token, word, value }))
    }

    /// The problem with a heading that looks like a token but is none. `previous` is the token right before it.
    pub(crate) fn misspelt(heading: &Snippet<'a>, previous: Option<&Self>) -> Option<Diagnostic> {
        let word = heading.split_around(":").map_or(heading.clone(), |(word, _)| word);
        let is_capitals = !word.contains(char::is_lowercase);
        let follows_modifier =
            previous.is_some_and(|Self(field)| matches!(field.token, Token::Modify | Token::ModifyOther));
        if follows_modifier && is_capitals && is_option(&word) && !matches!(&*word, "TYPE" | "LABEL") {
            let problem = Diagnostic::at(word.span, format!("`{word}` is an option of a modifier, not a column"));
            return Some(problem.help(format!("end the modifier's cell or its column's name with `|{word}=…`")));
        }
        if let Some(meant) = as_modifier(heading) {
            let problem = Diagnostic::at(heading.span, "this column would be a property, and change no stat");
            return Some(problem.help(format!("did you mean `{meant}`?")));
        }
        let is_telling = heading.contains(':') || is_capitals && word.len() > 4;
        let is_plain_word = |token: &&str| !heading.contains(':') && matches!(*token, "STACKING" | "WHILE" | "IMMUNE");
        let token = closest(&word, heading_tokens().filter(|token| !is_plain_word(token))).filter(|_| is_telling)?;
        let problem = Diagnostic::at(word.span, format!("unknown token `{word}` in a column's name"));
        Some(problem.help(format!("did you mean `{token}`?")))
    }

    /// The doubt about a property that is called like `Duraton` or `SLOT`. Near the short tokens are many plain words.
    pub(crate) fn doubted(heading: &Snippet<'a>) -> Option<Diagnostic> {
        let is_meant = |token: &&str| {
            let has_same_end = heading.to_ascii_uppercase().ends_with(&token[token.len() - 1..]);
            let is_singular =
                |singular: &str| singular == &**heading || singular.len() > 6 && singular.eq_ignore_ascii_case(heading);
            token.len() > 6 && has_same_end && is_one_edit(heading, token)
                || matches!(*token, "STACKING" | "WHILE") && token.eq_ignore_ascii_case(heading)
                || token.strip_suffix('S').is_some_and(is_singular)
        };
        let token = heading_tokens().find(is_meant)?;
        let problem = Diagnostic::at(heading.span, format!("`{heading}` is a property, so it does nothing by itself"));
        Some(problem.help(format!("did you mean `{token}`?")))
    }

    /// Whether `heading` is a token in a way that no plain column is, like `MODIFY:Speed|ADD`.
    pub(crate) fn is_unmistakable(heading: &Snippet<'a>) -> bool {
        let acts = |Self(field)| matches!(field.token, Token::Modify | Token::ModifyOther | Token::Grant);
        heading.contains(':') && Self::of(heading).is_some_and(acts)
    }

    pub(crate) fn describe(&self, object: &mut Object<'a>, cell: &Cell<'a>, diagnostics: &mut Diagnostics) {
        let mut parts = if self.0.value.is_empty() { Vec::new() } else { self.0.value.parts(b'|') };
        parts.retain(|part| !part.is_empty());
        // Options in the heading, as in `MODIFY:Attack|ADD|TYPE=Morale`, follow the cell.
        let options = parts.iter().position(|part| part.split_around("=").is_some_and(|(name, _)| is_option(&name)));
        let options = options.unwrap_or(parts.len());
        parts.splice(options..options, cell.text.parts(b'|'));
        describe_own(object, &self.0, parts, cell, diagnostics);
    }
}

fn heading_tokens() -> impl Iterator<Item = &'static str> {
    TOKENS.iter().filter(|(_, token)| token.describes_object() && *token != Token::Explanation).map(|&(name, _)| name)
}

/// The heading that `Speed|ADD` or `MODIFY Speed ADD` is meant as.
fn as_modifier(heading: &str) -> Option<String> {
    let mut words: Vec<&str> = heading.split([' ', '|', ';', '=', '：']).filter(|word| !word.is_empty()).collect();
    let operation = words.pop().filter(|last| keyword::find(last, &OPERATIONS).is_some() && !heading.contains(':'))?;
    let has_token = words.first()?.eq_ignore_ascii_case("MODIFY");
    let variable = words[usize::from(has_token)..].join(" ");
    (has_token || heading.contains('|')).then(|| format!("MODIFY:{variable}|{operation}"))
}

/// [`describe`] outside a campaign, whose groups are not ours to name.
pub(super) fn describe_own<'a>(
    object: &mut Object<'a>,
    field: &Field<'a>,
    mut parts: Vec<Snippet<'a>>,
    value: &Cell<'a>,
    diagnostics: &mut Diagnostics,
) {
    if let Token::Group = field.token {
        for group in &mut parts {
            *group = name::without(&[',', ';'], group, "group", "put `|` between names", diagnostics);
        }
    }
    describe(object, field, &parts, value, Dialect::Common, diagnostics);
}

/// Adds one token to `object`. `parts` is `value` split at each `|`.
pub(super) fn describe<'a>(
    object: &mut Object<'a>,
    field: &Field<'a>,
    parts: &[Snippet<'a>],
    value: &Cell<'a>,
    dialect: Dialect,
    diagnostics: &mut Diagnostics,
) {
    let span = value.text.span;
    let earlier = match field.token {
        Token::Modify | Token::ModifyOther => {
            return object.modifiers.extend(modifier(field.token, parts, value, dialect, diagnostics));
        }
        Token::Grant => return object.grants.extend(grants(field.token, parts, span, dialect, diagnostics)),
        Token::Immune => return object.immunities.extend(grants(field.token, parts, span, dialect, diagnostics)),
        Token::Group => return object.groups.extend_from_slice(parts),
        Token::Alias => return object.aliases.extend_from_slice(parts),
        Token::Slots => return object.slots.extend_from_slice(parts),
        Token::Requires => return object.requirements.push(Formula::read(value.text.clone(), dialect)),
        Token::While => return object.conditions.push(Formula::read(value.text.clone(), dialect)),
        Token::Stacks => object.stacks.replace(value.clone()).map(|first| first.text),
        Token::Size => object.size.replace(value.clone()).map(|first| first.text),
        Token::Duration => object.duration.replace(Amount::read(value.clone(), dialect)).map(|first| first.cell.text),
        Token::Stacking => {
            let Ok(stacking) = keyword::resolve(&value.text, "way of stacking", &STACKINGS, diagnostics) else {
                return;
            };
            object.stacking.replace((stacking, value.text.clone())).map(|(_, first)| first)
        }
        _ => {
            let name = match field.word.split_once('@') {
                Some((_, language)) => Snippet::standing_for(format!("Explanation@{language}"), field.word.span),
                None => Snippet::new("Explanation", field.word.span),
            };
            return object.properties.push((name, Cell::of_property(value.text.clone())));
        }
    };
    if let Some(first) = earlier {
        let problem = Diagnostic::at(span, format!("`{}` is given twice", field.word));
        diagnostics.report(problem.related(first.span, "the first one"));
    }
}

/// A scope's name, without the prefix that PCGen gives it.
pub(crate) fn scope_name<'a>(name: &Snippet<'a>) -> Snippet<'a> {
    if name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("PC.")) { name.after(3) } else { name.clone() }
}

/// Reads `Variable|OPERATION|amount|OPTION=value…`, after `SCOPE|objects` for `MODIFYOTHER`. Its amount is a part of `value`.
pub(super) fn modifier<'a>(
    token: Token,
    parts: &[Snippet<'a>],
    value: &Cell<'a>,
    dialect: Dialect,
    diagnostics: &mut Diagnostics,
) -> Outcome<Modifier<'a>> {
    let span = value.text.span;
    let (others, own) = parts.split_at(if token == Token::ModifyOther { parts.len().min(2) } else { 0 });
    let [variable, operation, amount, options @ ..] = own else {
        return diagnostics.fail(match token {
            Token::ModifyOther => {
                Diagnostic::at(span, "`MODIFYOTHER` needs a scope, its objects, a variable, an operation and an amount")
                    .help("write it like `MODIFYOTHER:VISION|Darkvision|Range|SET|60`")
            }
            _ => Diagnostic::at(span, "a modifier needs a variable, an operation and an amount")
                .help("write it like `MODIFY:Speed|ADD|5`"),
        });
    };
    let (variable, operation) = match keyword::find(operation, &OPERATIONS) {
        Some(operation) => (variable, Ok(operation)),
        None => match keyword::find(variable, &OPERATIONS) {
            Some(swapped) => (operation, Ok(swapped)),
            None => (variable, unknown_operation(operation, diagnostics)),
        },
    };

    let mut values: [Option<Snippet<'a>>; OPTIONS.len()] = Default::default();
    for option in options {
        let Some((name, value)) = option.split_around("=").filter(|(_, value)| !value.is_empty()) else {
            let problem = Diagnostic::at(option.span, format!("expected an option, but found `{option}`"));
            return diagnostics.fail(problem.help("write it like `PRIORITY=100`, `TYPE=Morale` or `IF=Level>5`"));
        };
        if values[keyword::resolve(&name, "option", &OPTIONS, diagnostics)? as usize].replace(value).is_some() {
            return diagnostics.fail(Diagnostic::at(option.span, format!("this modifier has `{name}` twice")));
        }
    }
    let [priority, kind, condition, label] = values;
    let kind = kind.map(|kind| name::without(&['='], &kind, "type", "put `|` before each option", diagnostics));
    let priority = priority.map_or(Ok(0), |text| {
        let problem =
            || Diagnostic::at(text.span, format!("the priority `{text}` is not a whole number that fits 32 bits"));
        text.parse().map_err(|_| diagnostics.report(problem()))
    });

    let read_part =
        |notation| Amount::read(Cell { text: amount.clone(), content: Content::of(amount, notation) }, dialect);
    let amount = match value.content {
        _ if amount.span == span => Amount::read_whole_cell(value.clone(), dialect),
        Content::Text(notation) => read_part(notation),
        _ => read_part(Notation::Point),
    };
    let condition = condition.map(|condition| Formula::read(condition, dialect));
    let others = if let [scope, objects] = others { Some((scope_name(scope), objects.clone())) } else { None };
    Ok(Modifier {
        others,
        priority: priority?,
        kind,
        condition,
        label,
        ..Modifier::new(variable.clone(), operation?, amount)
    })
}

fn unknown_operation(word: &Snippet<'_>, diagnostics: &mut Diagnostics) -> Outcome<Operation> {
    match OTHER_SPELLINGS.iter().find(|(spellings, _)| spellings.iter().any(|known| word.eq_ignore_ascii_case(known))) {
        Some(&(_, help)) => {
            diagnostics.fail(Diagnostic::at(word.span, format!("unknown operation `{word}`")).help(help))
        }
        None => keyword::resolve(word, "operation", &OPERATIONS, diagnostics),
    }
}
