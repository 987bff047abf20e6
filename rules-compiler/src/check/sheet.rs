//! Declares a sheet's variables, and checks them in dependency order.

use super::default::FormatDefaults;
use super::dependencies::{Ordered, order_with_hidden, sorted};
use super::object::{self, Aim, Declared, ObjectFormulas, aliases, instantiate, memberships};
use super::stack::Stack;
use super::term::Traits;
use super::variable::{Draft, Typed, Variable};
use super::{Checked, Modifier, tidy};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::VariableId;
use crate::base::names::Names;
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::program::schema::{Holdable, Scope, Scopes};
use crate::syntax::model;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) stats: Stats,
    /// The stats as they were declared, then locals, sizes and limits.
    pub(crate) variables: Vec<Variable>,
    /// Each variable comes after all that it reads.
    pub(crate) order: Vec<VariableId>,
    pub(crate) holdable: Arc<Holdable>,
    /// For each variable, the gates that bear on the objects that it reads. It is empty if the sheet has none.
    pub(crate) awaits: Vec<Vec<VariableId>>,
    pub(crate) formulas: ObjectFormulas,
}

impl Sheet {
    /// The variables that the game sees by name.
    pub(crate) fn declared(&self) -> &[Variable] {
        &self.variables[..self.stats.types.len()]
    }

    /// Those, and then the locals that modifiers aim at.
    pub(crate) fn explained(&self) -> &[Variable] {
        let locals: usize = self.holdable.locals.iter().flatten().map(|local| local.instances.len()).sum();
        &self.variables[..self.stats.types.len() + locals]
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = (VariableId, &Variable)> + Clone {
        crate::base::id::with_ids(self.declared()).filter(|(_, variable)| variable.input_default().is_some())
    }

    /// The `OPEN` variables, in the order that the runtime numbers them.
    pub(crate) fn open(&self) -> impl Iterator<Item = VariableId> {
        crate::base::id::with_ids(self.declared()).filter(|(_, variable)| variable.is_open).map(|(id, _)| id)
    }
}

/// What formulas know of a sheet.
#[derive(Debug)]
pub(crate) struct Stats {
    pub(super) sheet: String,
    pub(crate) names: Names<VariableId>,
    /// The format of each, and what else is known of it. `None` until it is known.
    pub(super) types: Vec<Option<(Format, Traits)>>,
    pub(crate) scopes: Scopes,
    /// For each local of each scope. It is `None` after a reported problem.
    pub(super) local_formats: Vec<Vec<Option<Format>>>,
    pub(super) local_units: LocalUnits,
    /// Whether an unknown name may be one whose declaration could not be read.
    pub(super) damaged: bool,
    /// Whether no mistake can have kept a modifier from its stat, which would then seem to be a constant.
    pub(super) has_all_modifiers: bool,
}

/// For each local of each scope.
type LocalUnits = Vec<Vec<Unit>>;

/// How often a sheet is checked again because a local has turned out to be a percentage.
const UNIT_PASSES: usize = 8;

/// A sheet as it was written, among the rest of the rules.
pub(super) struct Written<'m, 'a> {
    pub(super) sheet: &'m model::Sheet<'a>,
    /// Those whose objects it can hold.
    pub(super) scopes: &'m [&'m model::Scope<'a>],
    pub(super) all_sheets: &'m [&'m model::Sheet<'a>],
    pub(super) tables: &'m [model::table::Table<'a>],
}

pub(super) fn check(
    written: &Written<'_, '_>,
    checked: &Checked,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> Sheet {
    // Stats read locals and locals read stats, so the units of locals are assumed until a pass confirms them.
    let mut assumed = LocalUnits::new();
    let has_locals = written.scopes.iter().any(|scope| !scope.locals.is_empty());
    for _ in (0..UNIT_PASSES).filter(|_| has_locals) {
        let confirmed = diagnostics.attempt(|diagnostics| {
            let (sheet, found) = check_assuming(written, &assumed, checked, defaults, diagnostics);
            assumed = found;
            (sheet.stats.local_units == assumed).then_some(sheet)
        });
        if let Some(sheet) = confirmed {
            return sheet;
        }
    }
    assumed.iter_mut().for_each(|units| units.fill(Unit::Mixed));
    check_assuming(written, &assumed, checked, defaults, diagnostics).0
}

fn check_assuming(
    &Written { sheet: written, scopes: held, all_sheets, tables }: &Written<'_, '_>,
    assumed: &LocalUnits,
    checked: &Checked,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> (Sheet, LocalUnits) {
    let mut stats = Stats {
        sheet: tidy(&written.name),
        names: Names::new("stat"),
        types: Vec::new(),
        scopes: Scopes::default(),
        local_formats: Vec::new(),
        local_units: Vec::new(),
        damaged: written.damaged,
        has_all_modifiers: checked.has_all_lines,
    };
    let mut drafts = declare(&written.variables, &mut stats.names, checked, diagnostics);
    let (mut locals, declared) = declare_scopes(held, &mut stats, checked, diagnostics);
    if !assumed.is_empty() {
        stats.local_units.clone_from(assumed);
    }

    let groups = object::groups(&declared);
    let own = written.modifiers.iter().map(|modifier| (modifier, None));
    for (modifier, source) in own.chain(
        declared
            .iter()
            .flat_map(|object| object.written.modifiers.iter().map(move |modifier| (modifier, Some(object)))),
    ) {
        match object::aim(modifier, source, &groups, &stats, all_sheets, checked, diagnostics) {
            Ok((Aim::Stat(stat), aimed)) => drafts[stat].modifiers.push(aimed),
            Ok((Aim::Local(scope, local), aimed)) => locals[scope][local].modifiers.push(aimed),
            Err(_) => stats.has_all_modifiers = false,
        }
    }
    let (typed, order) = check_stats(&drafts, &mut stats, checked, defaults, diagnostics);

    let formulas = object::formulas(&declared, tables, &stats, checked, diagnostics);
    let mut holdable = Holdable {
        objects: object::objects(&declared, &stats, checked, diagnostics),
        groups: memberships(&groups, &stats),
        aliases: aliases(&drafts, &declared, &stats, checked, diagnostics),
        ..Holdable::default()
    };
    let planned =
        |typed: Typed| Variable { stack: Stack::plan(typed.modifiers, None, &holdable.objects), ..typed.variable };
    let mut variables: Vec<Option<Variable>> = typed.into_iter().map(|typed| typed.map(planned)).collect();
    let mut local_units = LocalUnits::new();
    for (scope, drafts) in locals.iter().enumerate() {
        let templates = drafts.iter().map(|draft| {
            draft.check(&draft.amounts(&stats, &checked.tables, diagnostics), checked, &stats, defaults, diagnostics)
        });
        let templates: Vec<_> = templates.collect();
        let unit = |template: &Typed| template.traits.unit.unwrap_or_default();
        local_units.push(templates.iter().map(|template| template.as_ref().map(unit).unwrap_or_default()).collect());
        let instantiate = |template| instantiate(template, scope, &holdable.objects, &stats, checked, &mut variables);
        holdable.locals.push(templates.into_iter().flatten().map(instantiate).collect());
    }
    if !written.slots.is_empty() || holdable.objects.iter().any(|object| !object.slots.is_empty()) {
        holdable.slots = object::slots(written, &stats, checked, &mut variables, diagnostics);
    }
    holdable.limits = object::limits(written, &stats, checked, &mut variables, diagnostics);
    holdable.limits.extend(object::range_ends(&mut variables, &stats));
    holdable.pools = super::pool::pools(&drafts, &stats, checked, &mut variables, diagnostics);
    let links = object::links(written, &declared, &groups, &stats, checked, &mut holdable, &mut variables, diagnostics);

    refuse_stacked_value(&variables, &holdable, diagnostics);
    super::modifier::warn_of_misspelt_types(
        variables.iter().flatten().flat_map(|variable| variable.stack.modifiers()),
        diagnostics,
    );
    let has_all_locals = holdable.locals.iter().zip(&locals).all(|(checked, written)| checked.len() == written.len());
    let has_hidden = (variables.len() > order.len() || holdable.has_immunity()) && has_all_locals;
    let Ordered { order, awaits } = match has_hidden {
        true => order_with_hidden(&variables, &order, &holdable, links.as_ref(), &stats, &checked.tables, diagnostics),
        false => Ordered { order, awaits: Vec::new() },
    };
    let stand_in =
        |position: usize| Variable::stand_in(drafts.get(position).map_or(&written.name, |draft| &draft.written.name));
    let variables = variables
        .into_iter()
        .enumerate()
        .map(|(position, variable)| variable.unwrap_or_else(|| stand_in(position)))
        .collect();
    (
        Sheet {
            name: stats.sheet.clone(),
            span: written.name.span,
            stats,
            variables,
            order,
            holdable: Arc::new(holdable),
            awaits,
            formulas,
        },
        local_units,
    )
}

fn declare<'m, 'a, Id: From<usize>>(
    written: &'m [model::Variable<'a>],
    names: &mut Names<Id>,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Vec<Draft<'m, 'a>> {
    let declared: Vec<_> = written
        .iter()
        .filter(|variable| names.declare(&variable.name, variable.name.span, diagnostics).is_ok())
        .collect();
    declared.into_iter().map(|variable| Draft::new(variable, &checked.tables, diagnostics)).collect()
}

/// Adds the sheet's scopes to `stats`. Gives the locals of each, and the objects' declarations.
fn declare_scopes<'m, 'a>(
    held: &[&'m model::Scope<'a>],
    stats: &mut Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> (Vec<Vec<Draft<'m, 'a>>>, Vec<Declared<'m, 'a>>) {
    let mut locals = Vec::new();
    let mut declared = Vec::new();
    for written in held {
        let Some(kind) = checked.tables.names.get(&written.name).and_then(|table| checked.kind_of(table)) else {
            continue;
        };
        let table = kind.table;
        let mut local_names = Names::new("local");
        let drafts = declare(&written.locals, &mut local_names, checked, diagnostics);
        for local in drafts.iter().map(|draft| draft.written) {
            let other = stats
                .names
                .get(&local.name)
                .map(|_| "stat")
                .or(checked.tables[table].column_names.get(&local.name).map(|_| "property"));
            let problem = match other {
                Some(other) => format!(
                    "the local `{}` has the name of a {other}, so formulas could not tell them apart",
                    local.name
                ),
                None if local.is_open => "a local cannot be `OPEN`".to_owned(),
                None => continue,
            };
            diagnostics.report(Diagnostic::at(local.name.span, problem));
        }
        let first = stats.scopes.last().map_or(0, |previous| previous.objects.end);
        let objects = first..first + checked.tables[table].len() as u32;
        let scope = Scope { table, objects, is_exclusive: written.is_exclusive, local_names, kind: Arc::clone(kind) };
        object::refuse_clashes(&scope, stats, &checked.tables, diagnostics);
        stats.local_formats.push(drafts.iter().map(Draft::declared_format).collect());
        stats.local_units.push(vec![Unit::Plain; drafts.len()]);
        let own = written.objects.iter().enumerate().filter(|(_, object)| object.is_for(&stats.sheet));
        let keys = checked.tables[table].single_key().map_or(&[][..], |column| &column.cells);
        declared.extend(own.filter_map(|(position, written)| {
            // Objects mostly come in the order of their rows, which saves a search.
            let is_in_order =
                matches!(keys.get(position), Some(Some(Datum::Text(key))) if key.as_str() == &*written.name);
            let row = if is_in_order { position } else { scope.row(&written.name, &checked.tables)? };
            Some(Declared { scope: locals.len(), row, written })
        }));
        stats.scopes.0.push(scope);
        locals.push(drafts);
    }
    (locals, declared)
}

fn check_stats(
    drafts: &[Draft<'_, '_>],
    stats: &mut Stats,
    checked: &Checked,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> (Vec<Option<Typed>>, Vec<VariableId>) {
    let amounts: Vec<_> = drafts.iter().map(|draft| draft.amounts(stats, &checked.tables, diagnostics)).collect();
    let reads: Vec<Vec<(usize, Span)>> = drafts
        .iter()
        .zip(&amounts)
        .map(|(draft, amounts)| draft.reads(amounts, &stats.names, &checked.functions))
        .collect();
    // Inputs go first, so that a refused input is reported before the faults that it would cause.
    let (inputs, others): (Vec<usize>, Vec<usize>) =
        (0..drafts.len()).partition(|&variable| drafts[variable].is_input());
    let order = sorted(
        inputs.into_iter().chain(others),
        &reads,
        |variable| (&drafts[variable].written.name, !drafts[variable].modifiers.is_empty()),
        diagnostics,
    );

    stats.types =
        drafts.iter().map(|draft| draft.declared_format().map(|format| (format, Traits::default()))).collect();
    let mut variables: Vec<Option<Typed>> = drafts.iter().map(|_| None).collect();
    for &id in &order {
        if let Ok(typed) = drafts[id].check(&amounts[id], checked, stats, defaults, diagnostics) {
            stats.types[id] = Some((typed.variable.format, typed.traits.clone()));
            variables[id] = Some(typed);
        }
    }
    (variables, order)
}

fn refuse_stacked_value(variables: &[Option<Variable>], holdable: &Holdable, diagnostics: &mut Diagnostics) {
    let stacked = variables
        .iter()
        .flatten()
        .flat_map(|variable| variable.stack.modifiers())
        .filter(|modifier| modifier.source.is_some_and(|source| holdable.objects[source as usize].most > 1));
    for span in stacked.filter_map(Modifier::running_span) {
        let problem = Diagnostic::at(span, "`value()` cannot be used by an object that stacks");
        diagnostics.report(
            problem.help("all its stacks or pieces apply in one step; `PERCENT` or `MULTIPLY` scales the value so far"),
        );
    }
}
