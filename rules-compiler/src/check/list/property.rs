//! The properties of drops. Each has one format in all lists: the narrowest that fits all its values.

use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::names::significant;
use crate::check::tidy;
use crate::lang::{Datum, Format};
use crate::program::schema::Property;
use crate::syntax::literal::Literal;
use crate::syntax::model::cell::{Notation, Shape};
use crate::syntax::model::list::{self as model, Phrase};
use crate::syntax::number;
use rules_runtime::list::record::Amount;
use std::collections::HashMap;

/// A property on one line.
#[derive(Debug)]
pub(crate) struct Setting {
    pub(crate) property: usize,
    pub(crate) value: Given,
}

#[derive(Debug)]
pub(crate) enum Given {
    Fixed(Datum),
    Rolled(Amount),
}

pub(super) struct Properties {
    all: Vec<Outcome<Property>>,
    indices: HashMap<String, usize>,
}

/// The formats that a value can have, narrowest first.
fn formats(value: &model::Given<'_>) -> &'static [Format] {
    let word = match value {
        model::Given::Fixed(word) => word,
        // A formula is rounded down, which would surprise among fractions.
        model::Given::Rolled(model::Amount::Exactly(_)) => return &[Format::Integer],
        model::Given::Rolled(_) => return &[Format::Integer, Format::Number],
    };
    let is = |format| Literal::from(word.text.as_str()).value(format).is_some();
    let is_code = number::read(&word.text, Notation::Point)
        .is_some_and(|number| matches!(number.shape, Shape::Code | Shape::TooLong));
    match () {
        // `1,250` may be a place on a map.
        () if word.is_quoted || word.text.contains(',') || is_code => &[Format::Text],
        () if word.text.parse::<i32>().is_ok() => &[Format::Integer, Format::Number, Format::Dice],
        () if is(Format::Number) => &[Format::Number],
        () if is(Format::Dice) => &[Format::Dice],
        () if ["true", "false"].iter().any(|boolean| word.text.eq_ignore_ascii_case(boolean)) => &[Format::Boolean],
        () => &[Format::Text],
    }
}

impl Properties {
    pub(super) fn infer(lists: &[&model::List<'_>], diagnostics: &mut Diagnostics) -> Self {
        let mut indices = HashMap::new();
        let mut uses = Vec::<Vec<&model::Setting<'_>>>::new();
        let lines = lists.iter().flat_map(|list| &list.groups).flat_map(|group| &group.lines);
        for setting in lines.flat_map(|line| &line.settings) {
            let index = *indices.entry(significant(&setting.name)).or_insert(uses.len());
            uses.resize_with(uses.len().max(index + 1), Vec::new);
            uses[index].push(setting);
        }
        Self { all: uses.iter().map(|uses| unify(uses, diagnostics)).collect(), indices }
    }

    pub(super) fn index(&self, name: &str) -> usize {
        self.indices[&significant(name)]
    }

    pub(super) fn value(&self, property: usize, word: &Phrase) -> Outcome<Datum> {
        let format = self.all[property].as_ref().map_err(|&reported| reported)?.format;
        Ok(Literal::from(word.text.as_str()).value(format).expect("a property's format fits all its values"))
    }

    pub(super) fn finish(self) -> Outcome<Vec<Property>> {
        self.all.into_iter().collect()
    }
}

fn unify(uses: &[&model::Setting<'_>], diagnostics: &mut Diagnostics) -> Outcome<Property> {
    let first = uses[0];
    let name = tidy(&uses[0].name);
    // The last value that ruled a format out is the one that a later value disagrees with.
    let mut possible = formats(&first.value).to_vec();
    let mut decisive = first;
    for &setting in &uses[1..] {
        let own = formats(&setting.value);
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
