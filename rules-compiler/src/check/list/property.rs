//! The properties of drops. Each has one format in all lists: the narrowest that fits all its values.

use super::ListChecker;
use super::subject::Subject;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::TableId;
use crate::base::names::significant;
use crate::check::tidy;
use crate::lang::Format;
use crate::program::schema::Property;
use crate::syntax::literal::Literal;
use crate::syntax::model::cell::{Notation, Shape};
use crate::syntax::model::list::{self as model, Phrase};
use crate::syntax::number;
use rules_runtime::Dice;
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Properties {
    all: Vec<Outcome<Property>>,
    indices: HashMap<String, usize>,
}

/// The formats that a property can have, narrowest first.
static FORMATS: [Format; 5] = [Format::Integer, Format::Number, Format::Dice, Format::Boolean, Format::Text];

/// A property on one line, with the formats that its value can have.
struct Use<'u> {
    setting: &'u model::Setting<'u>,
    formats: &'static [Format],
}

/// Nothing but `format`, if a property can have it.
fn only(format: Format) -> Option<&'static [Format]> {
    FORMATS.iter().find(|&&known| known == format).map(std::slice::from_ref)
}

fn formats_of_word(word: &Phrase) -> &'static [Format] {
    let is = |format| Literal::from(word.text.as_str()).value(format).is_some();
    let is_code = number::read(&word.text, Notation::Point)
        .is_some_and(|number| matches!(number.shape, Shape::Code | Shape::TooLong));
    match () {
        // `1,250` may be a place on a map.
        () if word.is_quoted || word.text.contains(',') || is_code => &[Format::Text],
        () if word.text.parse::<i32>().is_ok() => &[Format::Integer, Format::Number, Format::Dice],
        () if is(Format::Number) => &[Format::Number],
        // Among other texts, a sum of unlike dice is one more.
        () if word.text.parse::<Dice>().is_ok_and(|dice| dice.kinds().len() > 1) => &[Format::Dice, Format::Text],
        () if is(Format::Dice) => &[Format::Dice],
        () if ["true", "false"].iter().any(|boolean| word.text.eq_ignore_ascii_case(boolean)) => &[Format::Boolean],
        () => &[Format::Text],
    }
}

impl ListChecker<'_> {
    pub(super) fn infer_properties(&mut self) {
        let mut indices = HashMap::new();
        let mut uses = Vec::<Vec<Use<'_>>>::new();
        for (list, written) in self.written.iter().enumerate() {
            let lines = written.groups.iter().flat_map(|group| &group.lines);
            for line in lines.filter(|line| !matches!(line.target, model::Target::List(_))) {
                let table = self.members_of(line).and_then(Result::ok).map(|members| members.table);
                for setting in &line.settings {
                    let index = *indices.entry(significant(&setting.name)).or_insert(uses.len());
                    uses.resize_with(uses.len().max(index + 1), Vec::new);
                    let formats = self.formats(Subject { table, ..Subject::plain(list) }, setting);
                    uses[index].push(Use { setting, formats: formats.unwrap_or(&FORMATS) });
                }
            }
        }
        self.properties = Properties { all: uses.iter().map(|uses| unify(uses, self.diagnostics)).collect(), indices };
    }

    /// Those that the value of `setting` can have, unless it is a mistake.
    fn formats(&mut self, subject: Subject<'_>, setting: &model::Setting<'_>) -> Option<&'static [Format]> {
        if let Some(declared) = setting.format {
            return only(declared);
        }
        let format = match &setting.value {
            model::Given::Fixed(word) => return Some(formats_of_word(word)),
            model::Given::Rolled(model::Amount::Exactly(value)) => {
                self.natural_format(subject, &value.formula()?.tree)?
            }
            model::Given::Rolled(_) => Format::Number,
        };
        match format {
            Format::Number if !self.asks_for_fractions(subject.table, setting) => Some(&FORMATS[..2]),
            Format::Row(_) => only(Format::Text),
            _ => only(format),
        }
    }

    /// Whether `setting` is declared a `NUMBER`, has a range with decimals, or reads a column of `table` with fractions.
    pub(super) fn asks_for_fractions(&self, table: Option<TableId>, setting: &model::Setting<'_>) -> bool {
        let model::Given::Rolled(amount) = &setting.value else { return false };
        let mut has_fractions = setting.format == Some(Format::Number) || amount.has_decimals();
        let Some(table) = table.map(|table| &self.checked.tables[table]) else { return has_fractions };
        for formula in amount.formulas() {
            self.names_in(&formula.tree, |name, _| {
                let list = || Some(&table.lists[table.list_called(name)?].members);
                let column = table.column_names.get(name).map(|column| &table.columns[column]).or_else(list);
                has_fractions |= column.is_some_and(|column| column.format.is_numeric() && !column.summary().is_whole);
            });
        }
        has_fractions
    }
}

impl Properties {
    pub(super) fn index(&self, name: &str) -> usize {
        self.indices[&significant(name)]
    }

    pub(super) fn format(&self, property: usize) -> Outcome<Format> {
        self.all[property].as_ref().map(|property| property.format).map_err(|&reported| reported)
    }

    pub(super) fn finish(self) -> Outcome<Vec<Property>> {
        self.all.into_iter().collect()
    }
}

fn unify(uses: &[Use<'_>], diagnostics: &mut Diagnostics) -> Outcome<Property> {
    let first = uses[0].setting;
    let name = tidy(&first.name);
    // The last value that ruled a format out is the one that a later value disagrees with.
    let mut possible = uses[0].formats.to_vec();
    let mut decisive = first;
    for &Use { setting, formats: own } in &uses[1..] {
        let shared: Vec<Format> = possible.iter().copied().filter(|format| own.contains(format)).collect();
        if shared.is_empty() {
            let problem = Diagnostic::at(setting.span, format!("the property `{name}` has two formats"))
                .label(format!("{} here", own[0].name()))
                .related(decisive.span, format!("{} here", possible[0].name()));
            return diagnostics.fail(problem.help("it has one format in all lists: rename one, or put both in quotes"));
        }
        if shared.len() < possible.len() {
            possible = shared;
            decisive = setting;
        }
    }
    Ok(Property { name, span: first.span, format: possible[0] })
}
