//! The groups of one list.

use super::line::{Expanded, Place};
use super::subject::Subject;
use super::{Group, Line, ListChecker, Stretch, Unique};
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::limits;
use crate::check::formula::Role;
use crate::syntax::model::list::{self as model, Mode};
use rules_runtime::list::UNIT;
use rules_runtime::list::record::{Amount, Quantity};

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

    fn group(&mut self, list: usize, written: &model::Group<'_>) -> Outcome<Group> {
        let rolls = match &written.rolls {
            Some(rolls) => self.amounts(Subject::plain(list), rolls, Role::Rolls).map(|amounts| amounts[0]),
            None => Ok(Amount::Exactly(Quantity::Fixed(1))),
        };
        let role = if written.mode == Mode::One { Role::Weight(self.greatest_weight(written)) } else { Role::Percent };
        let unique =
            if let Some(model::Unique::Values(formula)) = &written.unique { Some(&*formula.tree) } else { None };
        let place = Place { list, role, unique };
        let mut expanded = diagnostic::all(written.lines.iter().map(|line| self.line(place, line)))?;
        let rolls = rolls?;
        if self.written[list].damaged {
            return Err(self.diagnostics.earlier());
        }
        let unique = self.unique(place, written, &mut expanded)?;
        let stretches = stretches(&expanded);
        let lines = expanded.into_iter().flat_map(|expanded| expanded.lines).collect();
        let group = Group { mode: written.mode, span: written.span, rolls, unique, lines, stretches, steps: 0 };

        let fixed = |line: &Line| if let Quantity::Fixed(chance) = line.chance { i128::from(chance) } else { 0 };
        let problem = |message: &str, help: &str| Diagnostic::at(group.span, message).help(help);
        let problem = if written.lines.is_empty() {
            problem("there are no lines under this", "add some, or remove it")
        } else if group.lines.iter().all(|line| line.chance == Quantity::Fixed(0)) {
            problem(
                "no line here can ever drop",
                "raise a chance above 0; the line `nothing` is for a miss that is meant",
            )
        } else if group.mode == Mode::One
            && group.lines.iter().map(fixed).sum::<i128>() > i128::from(u32::MAX) * i128::from(UNIT)
        {
            problem("the weights here add up to more than 4294967295", "weights are relative, so scale them all down")
        } else if group.has_formula_rolls() && self.written[list].parameters.is_empty() {
            problem("in a list without parameters, `rolls` cannot be this formula", "write a number, a range or dice")
        } else if group.stretches.iter().filter(|stretch| stretch.window.is_some()).count() > limits::WINDOWS {
            let message = format!("the rows of more than {} lines here depend on a parameter", limits::WINDOWS);
            problem(&message, "move some of them into a list of their own")
        } else {
            return Ok(group);
        };
        self.diagnostics.fail(problem)
    }

    fn unique(
        &mut self,
        place: Place<'_>,
        written: &model::Group<'_>,
        expanded: &mut [Expanded],
    ) -> Outcome<Option<Unique>> {
        if written.unique.is_none() || written.lines.is_empty() {
            return Ok(None);
        }
        if let Some(expr) = place.unique.filter(|_| expanded.iter().all(|expanded| expanded.keys.is_none())) {
            let table = written.lines.iter().find_map(|line| Some(self.members_of(line)?.ok()?.table));
            return self.refuse_idle(Subject { table, ..Subject::plain(place.list) }, expr);
        }
        let lines = expanded.iter().map(|expanded| expanded.lines.len()).sum();
        let keys = |expanded: &mut Expanded| expanded.keys.take().unwrap_or_else(|| vec![None; expanded.lines.len()]);
        let keys = place.unique.map(|_| expanded.iter_mut().flat_map(keys).collect());
        self.classes(keys, lines, written.span).map(Some)
    }

    /// The most that a formula of `group` can weigh, so that their total cannot overflow.
    fn greatest_weight(&self, group: &model::Group<'_>) -> u32 {
        let is_formula = |line: &&model::Line<'_>| {
            line.condition.is_some() || matches!(line.chance, Some(model::Quantity::Formula(_)))
        };
        let lines = |line| self.members_of(line).and_then(Result::ok).map_or(1, |members| members.most_at_once());
        let formulas = group.lines.iter().filter(is_formula).map(lines).sum::<usize>().max(1);
        u32::try_from(limits::FORMULA_WEIGHTS / formulas as u64).unwrap_or(u32::MAX)
    }
}

/// One for each window, and one for all the lines between two.
fn stretches(expanded: &[Expanded]) -> Vec<Stretch> {
    let mut start = 0;
    let stretch = |neighbours: &[Expanded]| {
        let lines = start..start + neighbours.iter().map(|expanded| expanded.lines.len()).sum::<usize>();
        start = lines.end;
        Stretch { lines, window: neighbours[0].window }
    };
    expanded.chunk_by(|a, b| a.window.is_none() && b.window.is_none()).map(stretch).collect()
}

impl Group {
    fn has_formula_rolls(&self) -> bool {
        matches!(
            self.rolls,
            Amount::Exactly(Quantity::Formula(_)) | Amount::Between(_, Quantity::Formula(_)) | Amount::ComputedDice(_)
        )
    }

    /// Whether a roll goes through its lines, since no table that is made in advance can pick among them.
    pub(crate) fn is_scanned(&self) -> bool {
        let weighs_rows = || self.lines.iter().any(|line| matches!(line.chance, Quantity::OfRow(..)));
        self.unique.is_some()
            || self.stretches.iter().any(|stretch| stretch.window.is_some())
            || self.mode == Mode::One && weighs_rows()
    }
}
