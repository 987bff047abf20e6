//! The groups and lines of one list.

use super::{Given, Group, Line, ListChecker, Setting};
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::limits;
use crate::check::faults::possible;
use crate::check::formula::{Checker, Proviso, Role};
use crate::check::{Export, tidy};
use crate::source::Snippet;
use crate::syntax::formula::{Expr, ExprKind};
use crate::syntax::model::list::{self as model, Mode};
use rules_runtime::case;
use rules_runtime::list::UNIT;
use rules_runtime::list::record::{Amount, Quantity, Target};
use std::sync::Arc;

impl ListChecker<'_> {
    pub(super) fn groups(&mut self, list: usize) -> Outcome<Vec<Group>> {
        let written = self.written[list];
        let groups = diagnostic::all(written.groups.iter().map(|group| self.group(list, group)))?;
        if written.damaged {
            return Err(self.diagnostics.earlier());
        }
        if groups.is_empty() {
            let problem = Diagnostic::at(written.name.span, format!("the list `{}` is empty", written.name));
            return self.diagnostics.fail(problem.help("if it is meant to drop nothing, write the line `nothing`"));
        }
        Ok(groups)
    }

    fn group(&mut self, list: usize, group: &model::Group<'_>) -> Outcome<Group> {
        let once = Ok(Amount::Exactly(Quantity::Fixed(1)));
        let rolls = group.rolls.as_ref().map_or(once, |rolls| self.amount(list, rolls, Role::Rolls));
        let role = if group.mode == Mode::One { Role::Weight(greatest_weight(group)) } else { Role::Percent };
        let lines = diagnostic::all(group.lines.iter().map(|line| self.line(list, role, line)))?;
        let group = Group { mode: group.mode, span: group.span, rolls: rolls?, lines, steps: 0 };
        if self.written[list].damaged {
            return Err(self.diagnostics.earlier());
        }
        let fixed = |line: &Line| if let Quantity::Fixed(chance) = line.chance { i128::from(chance) } else { 0 };
        let (message, help) = if group.lines.is_empty() {
            ("there are no lines under this", "add some, or remove it")
        } else if group.lines.iter().all(|line| line.chance == Quantity::Fixed(0)) {
            ("no line here can ever drop", "raise a chance above 0; the line `nothing` is for a miss that is meant")
        } else if group.mode == Mode::One
            && group.lines.iter().map(fixed).sum::<i128>() > i128::from(u32::MAX) * i128::from(UNIT)
        {
            ("the weights here add up to more than 4294967295", "weights are relative, so scale them all down")
        } else if group.has_formula_rolls() && self.written[list].parameters.is_empty() {
            ("in a list without parameters, `rolls` cannot be this formula", "write a number, a range or dice")
        } else {
            return Ok(group);
        };
        self.diagnostics.fail(Diagnostic::at(group.span, message).help(help))
    }

    fn line(&mut self, list: usize, role: Role, line: &model::Line<'_>) -> Outcome<Line> {
        let target = match &line.target {
            model::Target::Nothing => Ok(Target::Nothing),
            model::Target::List(name) => self.nested(list, name, line.span).map(|list| Target::List(list as u32)),
            model::Target::Archetype(path) => self
                .refuse_slip(list, path, line.span)
                .and_then(|()| self.archetypes.add(path, line.span, &self.checked.tables, self.diagnostics))
                .map(Target::Archetype),
        };
        let usual = model::Quantity::Fixed(if role == Role::Percent { 100.0 } else { 1.0 }, line.span);
        let condition = line.condition.as_ref().map(|condition| Proviso::Condition(Arc::clone(&condition.tree)));
        let chance = self.quantity(list, line.chance.as_ref().unwrap_or(&usual), role, condition);
        let settings = diagnostic::all(line.settings.iter().map(|setting| self.setting(list, setting)));
        let line = Line { target: target?, span: line.span, chance: chance?, settings: settings? };
        if line.amounts() > limits::ROLLED_PROPERTIES {
            let message =
                format!("this line has more than {} random or computed properties", limits::ROLLED_PROPERTIES);
            return self.diagnostics.fail(Diagnostic::at(line.span, message));
        }
        Ok(line)
    }

    fn setting(&mut self, list: usize, setting: &model::Setting<'_>) -> Outcome<Setting> {
        let property = self.properties.index(&setting.name);
        let value = match &setting.value {
            model::Given::Rolled(amount) => Given::Rolled(self.amount(list, amount, Role::Property)?),
            model::Given::Fixed(word) => {
                if !word.is_quoted && reads_parameters(&word.text, &self.written[list].parameters) {
                    let problem = Diagnostic::at(setting.span, format!("`{}` could be text or a formula", word.text));
                    return self.diagnostics.fail(problem.help(format!("write `({0})` or `\"{0}\"`", word.text)));
                }
                self.refuse_misspelt_row(word, setting.span)?;
                Given::Fixed(self.properties.value(property, word)?)
            }
        };
        Ok(Setting { property, value })
    }

    fn amount(&mut self, list: usize, amount: &model::Amount<'_>, role: Role) -> Outcome<Amount> {
        Ok(match amount {
            model::Amount::Exactly(value) => Amount::Exactly(self.quantity(list, value, role, None)?),
            model::Amount::Between(low, high) => {
                let is_fixed = [low, high].iter().all(|end| matches!(end, model::Quantity::Fixed(..)));
                let proviso = (!is_fixed).then(|| Proviso::AtLeast(tree(low)));
                let low = self.quantity(list, low, role, None);
                let high = self.quantity(list, high, role, proviso);
                Amount::Between(low?, high?)
            }
            model::Amount::Dice(dice) => Amount::Dice(*dice),
        })
    }

    fn quantity(
        &mut self,
        list: usize,
        quantity: &model::Quantity<'_>,
        role: Role,
        proviso: Option<Proviso>,
    ) -> Outcome<Quantity> {
        if let (model::Quantity::Fixed(number, _), None) = (quantity, &proviso) {
            return Ok(Quantity::Fixed((number * role.scale()).round() as i64));
        }
        let expr = tree(quantity);
        let parameters = self.parameters[list].clone()?;
        let name = tidy(&self.written[list].name);
        let errors_before = self.diagnostics.error_count();
        let checker = Checker::new(self.checked, None, self.diagnostics).needed_by(&name).with_parameters(&parameters);
        let formula = checker.quantity(&expr, role, proviso.as_ref())?;
        if let Some(number) = formula.as_constant().filter(|_| formula.draws() == 0).and_then(|datum| datum.as_number())
        {
            return Ok(Quantity::Fixed(number as i64));
        }
        if parameters.is_empty() && self.diagnostics.error_count() == errors_before {
            possible::refuse(&formula, &self.checked.tables, self.diagnostics)?;
        }
        self.formulas.push((list, Export { name, span: expr.span, description: None, parameters, formula }));
        Ok(Quantity::Formula(self.formulas.len() as u32 - 1))
    }
}

fn tree(quantity: &model::Quantity<'_>) -> Arc<Expr> {
    match quantity {
        &model::Quantity::Fixed(number, span) => Arc::new(Expr { kind: ExprKind::Number(number), span }),
        model::Quantity::Formula(formula) => Arc::clone(&formula.tree),
    }
}

/// The most that a formula of `group` can weigh, so that their total cannot overflow.
fn greatest_weight(group: &model::Group<'_>) -> u32 {
    let is_formula =
        |line: &&model::Line<'_>| line.condition.is_some() || matches!(line.chance, Some(model::Quantity::Formula(_)));
    let formulas = group.lines.iter().filter(is_formula).count().max(1);
    u32::try_from(limits::FORMULA_WEIGHTS / formulas as u64).unwrap_or(u32::MAX)
}

/// Whether `text` is like `depth` or `depth*2`: a formula of nothing but `parameters` and numbers.
fn reads_parameters(text: &str, parameters: &[(Snippet<'_>, Snippet<'_>)]) -> bool {
    let is_parameter = |word: &str| parameters.iter().any(|(name, _)| case::equal(name, word));
    let words = text.split(['+', '-', '*', '/', '^', '(', ')']);
    let mut names = words.filter(|word| !word.is_empty() && word.parse::<f64>().is_err());
    !parameters.is_empty() && (is_parameter(text) || names.next().is_some_and(is_parameter) && names.all(is_parameter))
}

impl Group {
    pub(super) fn has_formula_rolls(&self) -> bool {
        matches!(self.rolls, Amount::Exactly(Quantity::Formula(_)) | Amount::Between(_, Quantity::Formula(_)))
    }
}
