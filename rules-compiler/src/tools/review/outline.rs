//! The rules as they were written, sorted by what they are about.

use super::domain::{Domain, Free};
use crate::check::{Sheet, Start};
use crate::lang::operation::Op;
use crate::pipeline::{Purpose, Rules, Tuning, Written};
use crate::program::{Instruction, SheetCode};
use crate::source::{Report, Snippet, Sources};
use crate::syntax::model::{self, Model};
use rules_runtime::{Value, case};
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Everything but the tables, which [`Rules::tables`] has.
#[derive(Clone, Debug)]
pub struct Outline {
    /// In the order they were read.
    pub sheets: Vec<SheetOutline>,
    /// In the order they were read.
    pub functions: Vec<FunctionOutline>,
    /// In the order of their names.
    pub lists: Vec<ListOutline>,
}

/// One sheet.
#[derive(Clone, Debug, Serialize)]
pub struct SheetOutline {
    /// As it was written.
    pub name: String,
    /// As they were declared.
    pub stats: Vec<StatOutline>,
    /// The kinds of object that it can hold.
    pub scopes: Vec<ScopeOutline>,
    /// Its slots, limits and bare grants, in words.
    pub terms: Vec<String>,
}

/// One stat.
#[derive(Clone, Debug, Serialize)]
pub struct StatOutline {
    /// As it was written.
    pub name: String,
    /// Its format's name.
    pub format: String,
    /// `file:line:column`, or `file:Tab!B2`.
    pub place: String,
    /// Its description or `EXPLANATION`.
    pub description: Option<String>,
    /// The formula or default that it starts from, unless it is an input.
    pub formula: Option<String>,
    /// Its least and greatest value, as they were written.
    pub bounds: [Option<String>; 2],
    /// For an input, its default and the values it can take.
    #[serde(skip)]
    pub input: Option<(Value, Domain)>,
    /// Each of its modifiers in words, after the object that it belongs to, if any.
    pub modifiers: Vec<(Option<String>, String)>,
    /// The positions of the stats that it reads, also through the locals of objects.
    pub reads: BTreeSet<usize>,
    /// The names of the tables that it reads at run time.
    pub tables: BTreeSet<String>,
}

/// A scope as one sheet has it.
#[derive(Clone, Debug, Serialize)]
pub struct ScopeOutline {
    /// Also the name of the table whose rows are its objects.
    pub name: String,
    /// Whether granting one object replaces the other.
    pub is_exclusive: bool,
    /// For each row, the object's name and its effects and conditions in words.
    pub objects: Vec<(String, Vec<String>)>,
}

/// One `FUNCTION`.
#[derive(Clone, Debug, Serialize)]
pub struct FunctionOutline {
    /// Its name, with its parameters if it declares them.
    pub signature: String,
    /// As it was written.
    pub formula: String,
    /// Its `EXPLANATION`.
    pub description: Option<String>,
}

/// One random list.
#[derive(Clone, Debug)]
pub struct ListOutline {
    /// Its path within its layer, without `.list`.
    pub name: String,
    /// The name and the values of each parameter.
    pub parameters: Vec<(String, Domain)>,
}

fn written(text: Option<&Snippet<'_>>) -> Option<String> {
    text.map(Snippet::to_string)
}

impl Rules {
    /// [`Rules::compile`], which also gives the sheets, objects, functions and lists for a tool to show.
    ///
    /// # Errors
    /// With every mistake in `sources`.
    pub fn compile_with_outline(sources: Sources) -> Result<(Self, Outline), Report> {
        let sources = Arc::new(sources);
        let mut written = Written::read(&sources);
        let rules = Self::of(&mut written, &sources, Purpose::Any)?;
        let outline = rules.outline(&written.model);
        Ok((rules, outline))
    }

    fn outline(&self, model: &Model<'_>) -> Outline {
        let checked = &self.checked();
        let sheets = checked.sheets.iter().zip(&model.sheets).zip(&self.code(Tuning::Plain).sheets);
        let lists = checked.lists.all.iter().map(|list| {
            let parameters = list.parameters.iter().filter_map(Free::parameter);
            let parameters = parameters.map(|free| (free.name.to_owned(), free.domain(&checked.tables)));
            ListOutline { name: list.name.clone(), parameters: parameters.collect() }
        });
        Outline {
            sheets: sheets.map(|((sheet, own), program)| self.sheet_outline(sheet, own, program, model)).collect(),
            functions: model.functions.iter().map(function_outline).collect(),
            lists: lists.collect(),
        }
    }

    fn sheet_outline(
        &self,
        sheet: &Sheet,
        own: &model::Sheet<'_>,
        program: &SheetCode,
        model: &Model<'_>,
    ) -> SheetOutline {
        let tables = &self.checked().tables;
        let mut stats = self.stat_outlines(sheet, own, program);
        let mut note = |modifier: &model::Modifier<'_>, source: Option<&Snippet<'_>>| {
            if let Some(stat) = sheet.stats.names.get(&modifier.variable).filter(|_| modifier.others.is_none()) {
                stats[stat].modifiers.push((written(source), modification(modifier)));
            }
        };
        own.modifiers.iter().for_each(|modifier| note(modifier, None));
        let scopes = sheet.stats.scopes.iter().map(|scope| {
            let name = tables[scope.table].name.clone();
            let mut objects: Vec<_> = scope
                .objects
                .clone()
                .map(|id| (sheet.stats.scopes.object_name(id, tables).to_owned(), Vec::new()))
                .collect();
            let declared = model.scopes.iter().filter(|written| case::same_name(&written.name, &name));
            for object in declared.flat_map(|scope| &scope.objects).filter(|object| object.is_for(&sheet.name)) {
                let Ok(row) = scope.find(&object.name, tables) else { continue };
                object.modifiers.iter().for_each(|modifier| note(modifier, Some(&object.name)));
                objects[row].1.extend(effects(object));
            }
            ScopeOutline { name, is_exclusive: scope.is_exclusive, objects }
        });
        let scopes = scopes.collect();
        let slots = own.slots.iter().map(|slot| format!("has the slot {} of size {}", slot.name, slot.size.text));
        let limits = own.limits.iter().map(|limit| format!("must keep {}", limit.text));
        let terms = slots.chain(limits).chain(own.grants.iter().map(granting)).collect();
        SheetOutline { name: sheet.name.clone(), stats, scopes, terms }
    }

    fn stat_outlines(&self, sheet: &Sheet, own: &model::Sheet<'_>, program: &SheetCode) -> Vec<StatOutline> {
        let tables = &self.checked().tables;
        let declared = sheet.declared();
        let mut sources: Vec<(BTreeSet<usize>, BTreeSet<String>)> = vec![Default::default(); sheet.variables.len()];
        for step in &program.steps {
            let mut reads = BTreeSet::new();
            let mut read_tables = BTreeSet::new();
            for stat in step.routine.general.stats_read() {
                if stat.index() < declared.len() {
                    reads.insert(stat.index());
                } else {
                    reads.extend(&sources[stat].0);
                    read_tables.extend(sources[stat].1.iter().cloned());
                }
            }
            read_tables.extend(step.routine.general.instructions().filter_map(|instruction| match instruction {
                Instruction::Apply(Op::Cell(table, _), _)
                | Instruction::Attempt(Op::Cell(table, _) | Op::Search(table, _), ..) => {
                    Some(tables[*table].name.clone())
                }
                _ => None,
            }));
            sources[step.variable] = (reads, read_tables);
        }
        let schema = self.schema().sheet_names.get(&sheet.name).map(|id| self.schema().sheets[id].stats());
        let stats = declared.iter().zip(&own.variables).zip(sources).zip(schema.unwrap_or_default());
        let stats = stats.map(|(((variable, own), (reads, read_tables)), stat)| StatOutline {
            name: variable.name.clone(),
            format: tables.format_name(variable.format).to_owned(),
            place: self.sources().place(variable.span),
            description: variable.description.clone(),
            formula: match (&own.start, &variable.start) {
                (model::Start::Formula(formula), _) => Some(formula.cell.text.to_string()),
                (_, Start::Formula(default)) => {
                    let value = default.as_constant().and_then(|default| tables.value(default, variable.format));
                    Some(value.map(|value| value.to_string()).unwrap_or_default())
                }
                (_, Start::Pool(_)) => Some(
                    own.regen
                        .as_ref()
                        .map_or("a pool".to_owned(), |rate| format!("a pool that gains {}", rate.cell.text)),
                ),
                (_, Start::Input(_)) => None,
            },
            bounds: [&own.min, &own.max].map(|bound| written(bound.as_ref().map(|bound| &bound.cell.text))),
            input: Free::input(stat)
                .and_then(|free| Some((tables.value(variable.input_default()?, free.format)?, free.domain(tables)))),
            modifiers: Vec::new(),
            reads,
            tables: read_tables,
        });
        stats.collect()
    }
}

fn function_outline(function: &model::Function<'_>) -> FunctionOutline {
    let parameters = function.parameters.as_ref().map(|parameters| {
        let parameters: Vec<String> = parameters.iter().map(|(name, format)| format!("{name}: {format}")).collect();
        format!("({})", parameters.join(", "))
    });
    FunctionOutline {
        signature: format!("{}{}", function.name, parameters.unwrap_or_default()),
        formula: written(function.body.as_ref().map(|body| &body.text)).unwrap_or_default(),
        description: written(function.description.as_ref()),
    }
}

/// "ADD 2 (Morale) if Level>3"
fn modification(modifier: &model::Modifier<'_>) -> String {
    let parts = [
        Some(format!("{} {}", modifier.operation, modifier.amount.cell.text)),
        modifier.kind.as_ref().map(|kind| format!("({kind})")),
        (modifier.priority != 0).then(|| format!("at priority {}", modifier.priority)),
        modifier.condition.as_ref().map(|condition| format!("if {}", condition.text)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn granting(grant: &model::Grant<'_>) -> String {
    let condition = grant.condition.as_ref().map(|condition| format!(" if {}", condition.text));
    format!("grants {}: {}{}", grant.scope, grant.object, condition.unwrap_or_default())
}

fn effects(object: &model::Object<'_>) -> Vec<String> {
    let modifiers = object.modifiers.iter().map(|modifier| {
        let owner = modifier.others.as_ref().map(|(scope, which)| format!("{scope}[{which}]."));
        format!("{}{}: {}", owner.unwrap_or_default(), modifier.variable, modification(modifier))
    });
    let slots: Vec<&str> = object.slots.iter().map(|slot| &**slot).collect();
    let traits = [
        (!slots.is_empty()).then(|| format!("goes in {}", slots.join(" or "))),
        object.size.as_ref().map(|size| format!("has size {}", size.text)),
        object.stacks.as_ref().map(|most| format!("stacks up to {}", most.text)),
        object.duration.as_ref().map(|ticks| format!("lasts {} ticks", ticks.cell.text)),
        object.stacking.as_ref().map(|(_, word)| format!("stacks as {word}")),
    ];
    let requirements = object.requirements.iter().map(|requirement| format!("requires {}", requirement.text));
    modifiers
        .chain(object.grants.iter().map(granting))
        .chain(requirements)
        .chain(object.conditions.iter().map(|condition| format!("acts while {}", condition.text)))
        .chain(object.immunities.iter().map(|blocked| format!("is immune to {}: {}", blocked.scope, blocked.object)))
        .chain(traits.into_iter().flatten())
        .collect()
}
