//! The part of the checked rules that the game sees.

use super::list::{Line, Lists};
use super::{Checked, Export, Sheet, Start, Variable};
use crate::program::schema::{self, Recipe, Schema, Signature};
use std::sync::Arc;

impl Checked {
    pub(crate) fn schema(&self) -> Schema {
        Schema {
            tables: Arc::clone(&self.tables),
            scopes: self.scopes.clone(),
            former_keys: self.former_keys.clone(),
            sheet_names: self.sheet_names.clone(),
            sheets: self.sheets.iter().map(sheet).collect(),
            slot_names: self.slot_names.clone(),
            exports: self.exports.iter().map(signature).collect(),
            lists: lists(&self.lists),
        }
    }
}

fn sheet(sheet: &Sheet) -> schema::Sheet {
    schema::Sheet {
        name: sheet.name.clone(),
        span: sheet.span,
        stat_names: sheet.stats.names.clone(),
        variables: sheet.variables.iter().map(variable).collect(),
        scopes: sheet.stats.scopes.clone(),
        holdable: Arc::clone(&sheet.holdable),
    }
}

fn variable(variable: &Variable) -> schema::Variable {
    schema::Variable {
        name: variable.name.clone(),
        span: variable.span,
        format: variable.format,
        description: variable.description.clone(),
        input_default: variable.input_default().cloned(),
        bounds: variable.bounds.each_ref().map(|bound| bound.as_ref()?.as_constant()?.as_number()),
        constant_start: variable.constant_start(),
        is_open: variable.is_open,
        recipe: recipe(variable),
    }
}

fn recipe(variable: &Variable) -> Recipe {
    const MOST_QUOTED: usize = 3;
    let start = if let Start::Formula(formula) = &variable.start { Some(formula) } else { None };
    // A default that nobody wrote has the place of the name.
    let start = start.filter(|start| start.written != variable.span || start.as_constant().is_none());
    let coded = variable.stack.members.iter().filter(|member| !member.is_data).map(|member| &member.modifier);
    let modifiers: Vec<_> = coded.take(MOST_QUOTED).map(|modifier| (modifier.operation, modifier.span)).collect();
    Recipe {
        start: start.map(|start| start.written),
        other_modifiers: variable.stack.members.len() - modifiers.len(),
        modifiers,
    }
}

fn signature(export: &Export) -> Signature {
    Signature {
        name: export.name.clone(),
        span: export.span,
        description: export.description.clone(),
        parameters: export.parameters.clone(),
        formula: export.formula.written,
        result: export.formula.result().format,
        draws: export.formula.draws(),
    }
}

fn lists(lists: &Lists) -> schema::Lists {
    let all = lists.all.iter().map(|list| schema::List {
        name: list.name.clone(),
        span: list.span,
        parameters: list.parameters.clone(),
        slots: list.slots.clone(),
        drops_at_most_one: list.drops_at_most_one,
        may_fault: list.may_fault,
    });
    schema::Lists {
        all: all.collect(),
        archetypes: lists.archetypes.clone(),
        properties: lists.properties.clone(),
        slots: lists.slots.clone(),
        formulas: lists.formulas.iter().map(|(purpose, formula)| (*purpose, signature(formula))).collect(),
        most_rolled: lists.lines().map(Line::rolled_words).max().unwrap_or(0),
    }
}
