//! The values that a line gives to the properties of its drop, or to the parameters of its list.

use super::subject::{Subject, tree};
use super::{ListChecker, format};
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::check::formula::{Proviso, Role};
use crate::check::literal;
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
use crate::syntax::model::list::{self as model, Phrase};
use rules_runtime::list::record::{Amount, Encoding, Quantity};
use rules_runtime::{case, dice};

/// A property or an argument on one line.
#[derive(Debug)]
pub(crate) struct Setting {
    /// For an argument, the position of its parameter.
    pub(crate) property: usize,
    pub(crate) value: Given,
}

#[derive(Clone, Debug)]
pub(crate) enum Given {
    Fixed(Datum),
    Rolled(Encoding, Amount),
}

impl Given {
    pub(super) fn fixed(&self) -> Option<&Datum> {
        if let Self::Fixed(datum) = self { Some(datum) } else { None }
    }
}

/// What a `name=value` comes to on each line that its own stands for.
pub(super) struct Values {
    pub(super) property: usize,
    pub(super) each: Vec<Given>,
}

impl ListChecker<'_> {
    pub(super) fn property(&mut self, subject: Subject<'_>, setting: &model::Setting<'_>) -> Outcome<Values> {
        let property = self.properties.index(&setting.name);
        if let model::Given::Fixed(word) = &setting.value {
            self.refuse_bare_formula(subject, word, setting)?;
            self.refuse_misspelt_row(word, setting.span)?;
        }
        let format = self.properties.format(property)?;
        Ok(Values { property, each: self.values(subject, setting, format)? })
    }

    /// A value for a parameter of the list `callee`.
    pub(super) fn argument(&mut self, list: usize, callee: usize, setting: &model::Setting<'_>) -> Outcome<Values> {
        let subject = Subject::plain(list);
        let parameters = self.parameters[callee].clone()?;
        let Some(position) = parameters.iter().position(|known| case::same_name(&known.name, &setting.name)) else {
            let message = format!("the list `{}` has no parameter `{}`", self.written[callee].name, setting.name);
            let known = parameters.iter().map(|parameter| parameter.name.as_str());
            let problem = Diagnostic::at(setting.span, message).suggest(&setting.name, known);
            return self.diagnostics.fail(problem.help("only an archetype has properties"));
        };
        let parameter = &parameters[position];
        let wanted = format(parameter);
        let described = self.checked.tables.described(wanted);
        let misfit = |help: &str| {
            Diagnostic::at(setting.span, format!("`{}` is {described}", parameter.name))
                .related(parameter.span, "declared here")
                .help(help)
        };
        if wanted == Format::Pair {
            let help = "that can only be passed on by its name: give this list the same parameter, or pass two numbers";
            return self.diagnostics.fail(misfit(help));
        }
        if setting.format.is_some_and(|declared| declared != wanted) {
            return self.diagnostics.fail(misfit("leave out the format here"));
        }
        if let model::Given::Fixed(word) = &setting.value {
            self.refuse_bare_formula(subject, word, setting)?;
        }
        Ok(Values { property: position, each: self.values(subject, setting, wanted)? })
    }

    /// Refuses text like `depth` or `Weight*2`: a formula of nothing but parameters, columns and numbers.
    fn refuse_bare_formula(
        &mut self,
        subject: Subject<'_>,
        word: &Phrase,
        setting: &model::Setting<'_>,
    ) -> Outcome<()> {
        let parameters = self.written[subject.list].parameters.iter().map(|(name, _)| &**name);
        let known = parameters.chain(subject.table.iter().flat_map(|&table| self.checked.tables[table].field_names()));
        if word.is_quoted || known.clone().next().is_none() {
            return Ok(());
        }
        let is_known = |word: &str| known.clone().any(|name| case::equal(name, word));
        let words = word.text.split(['+', '-', '*', '/', '^', '(', ')']);
        let mut names = words.filter(|word| !word.is_empty() && word.parse::<f64>().is_err());
        if !(is_known(&word.text) || names.next().is_some_and(is_known) && names.all(is_known)) {
            return Ok(());
        }
        let problem = Diagnostic::at(setting.span, format!("`{}` could be text or a formula", word.text));
        self.diagnostics.fail(problem.help(format!("write `({0})` or `\"{0}\"`", word.text)))
    }

    fn values(&mut self, subject: Subject<'_>, setting: &model::Setting<'_>, format: Format) -> Outcome<Vec<Given>> {
        let tables = &self.checked.tables;
        let amount = match &setting.value {
            model::Given::Fixed(word) => {
                let written = word.text.as_str().into();
                let Some(datum) = literal::parse(written, format, tables) else {
                    let problem = literal::refusal(written, format, tables, self.diagnostics);
                    return self.diagnostics.fail(problem.placed(setting.span));
                };
                return Ok(vec![Given::Fixed(datum); subject.rows.len()]);
            }
            model::Given::Rolled(model::Amount::Exactly(value)) => return self.computed(subject, &tree(value), format),
            model::Given::Rolled(amount) => amount,
        };
        if !format.is_numeric() || format == Format::Integer && amount.has_decimals() {
            let drawn = if amount.has_decimals() { "fractions" } else { "a number" };
            let message = format!("`{}` is {}, but this draws {drawn}", setting.name, tables.described(format));
            let help = format!("write a formula that chooses, like `{}=(if(rand()<0.5, a, b))`", setting.name);
            return self.diagnostics.fail(Diagnostic::at(setting.span, message).help(help));
        }
        let has_fractions = format == Format::Number && self.asks_for_fractions(subject.table, setting);
        let amounts = self.amounts(subject, amount, if has_fractions { Role::Fraction } else { Role::Integer })?;
        let given = |amount| match amount {
            Amount::Between(..) if has_fractions => Given::Rolled(Encoding::Units, amount),
            _ => Given::Rolled(Encoding::Integer, amount),
        };
        Ok(amounts.into_iter().map(given).collect())
    }

    /// `name=(formula)`
    fn computed(&mut self, subject: Subject<'_>, expr: &Expr, format: Format) -> Outcome<Vec<Given>> {
        let role = if format == Format::Integer { Role::Integer } else { Role::Value(format) };
        let folded = self.fold(subject, &[expr], |checker| checker.quantity(expr, role, None))?;
        let known = folded.known.clone();
        let encoding = match format {
            Format::Number => Encoding::Number,
            Format::Boolean => Encoding::Boolean,
            Format::Dice => Encoding::Dice,
            Format::Text => Encoding::Text,
            _ => Encoding::Integer,
        };
        let amounts = match encoding {
            Encoding::Text => self.chosen_texts(subject, folded)?,
            _ => self.settle(subject, folded, format == Format::Number)?.into_iter().map(Amount::Exactly).collect(),
        };
        let given =
            |(known, amount): (Option<Datum>, Amount)| known.map_or(Given::Rolled(encoding, amount), Given::Fixed);
        Ok(known.into_iter().zip(amounts).map(given).collect())
    }

    /// A whole number for each row, which may be random.
    pub(super) fn amounts(
        &mut self,
        subject: Subject<'_>,
        amount: &model::Amount<'_>,
        role: Role,
    ) -> Outcome<Vec<Amount>> {
        match amount {
            model::Amount::Exactly(model::Quantity::Formula(formula)) | model::Amount::UpTo(formula)
                if self.natural_format(subject, &formula.tree) == Some(Format::Dice) =>
            {
                let role = if role == Role::Rolls { Role::RollDice } else { Role::Value(Format::Dice) };
                let expr = &formula.tree;
                let folded = self.fold(subject, &[expr], |checker| checker.quantity(expr, role, None))?;
                let amount = |packed| match packed {
                    Quantity::Fixed(packed) => Amount::Dice(dice::unpack(packed)),
                    formula => Amount::ComputedDice(formula),
                };
                Ok(self.settle(subject, folded, false)?.into_iter().map(amount).collect())
            }
            model::Amount::Exactly(value) => {
                Ok(self.quantities(subject, value, role, None)?.into_iter().map(Amount::Exactly).collect())
            }
            model::Amount::Between(low, high) => self.ranges(subject, low, high, role),
            model::Amount::UpTo(top) => {
                let one = model::Quantity::Fixed(1.0, top.tree.span);
                self.ranges(subject, &one, &model::Quantity::Formula(top.clone()), role)
            }
            model::Amount::Dice(dice) => Ok(vec![Amount::Dice(*dice); subject.rows.len()]),
        }
    }

    fn ranges(
        &mut self,
        subject: Subject<'_>,
        low: &model::Quantity<'_>,
        high: &model::Quantity<'_>,
        role: Role,
    ) -> Outcome<Vec<Amount>> {
        let is_fixed = low.number().and(high.number()).is_some();
        let proviso = (!is_fixed).then(|| Proviso::AtLeast(tree(low)));
        let lows = self.quantities(subject, low, role, None);
        // A row that has no low end would be reported again.
        let highs = if lows.is_err() && subject.table.is_some() {
            lows.clone()
        } else {
            self.quantities(subject, high, role, proviso)
        };
        Ok(lows?.into_iter().zip(highs?).map(|(low, high)| Amount::Between(low, high)).collect())
    }
}
