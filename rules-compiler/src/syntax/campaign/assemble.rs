//! Puts what the campaigns said into the model, in terms that it already has.

use super::Reader;
use super::record::Record;
use super::scope::{self, ALWAYS_GRANTED, EQUIPMENT, EQUIPMENT_MODIFIER, PART, of_part};
use super::translate::Translator;
use super::variables::{Declaration, FACE};
use crate::base::Span;
use crate::source::Snippet;
use crate::syntax::formula::{Expr, ExprKind};
use crate::syntax::model::cell::Cell;
use crate::syntax::model::formula::Formula;
use crate::syntax::model::table::Table;
use crate::syntax::model::{Grant, Model, Modifier, Object, Operation, Start, Variable};
use rules_runtime::case;
use std::sync::Arc;

struct Assembler<'a, 'r> {
    model: &'r mut Model<'a>,
    sheet: Snippet<'a>,
    translator: Translator<'a, 'r>,
    /// How many parts each item has.
    parts: usize,
}

pub(super) fn assemble(reader: Reader<'_, '_>) {
    let Reader { model, diagnostics, sheet, declarations, functions, global, rosters, .. } = reader;
    let scopes: Vec<_> = rosters.into_iter().map(|roster| (roster.scope.clone(), roster.finish())).collect();
    let part_modifiers = scopes.iter().flat_map(|(_, records)| records).flat_map(|record| &record.part_modifiers);
    let parts = part_modifiers.map(|&(part, _)| part).max().unwrap_or(1);
    let mut assembler = Assembler { model, sheet, translator: Translator { declarations, diagnostics }, parts };

    for mut function in functions {
        if let Some(body) = &mut function.body {
            assembler.translator.translate(Arc::make_mut(&mut body.tree), None);
        }
        assembler.model.functions.push(function);
    }
    let global = assembler.object(global, None);
    let own = assembler.model.sheet(&assembler.sheet);
    own.modifiers.extend(global.modifiers);
    own.grants.extend(global.grants);
    for (scope, records) in scopes {
        assembler.scope(&scope, records);
    }
    assembler.declare();
}

impl<'a> Assembler<'a, '_> {
    fn scope(&mut self, name: &Snippet<'a>, records: Vec<Record<'a>>) {
        let objects: Vec<_> = records.into_iter().map(|record| self.object(record, Some(name))).collect();
        if ALWAYS_GRANTED.contains(&&**name) {
            let grants = objects.iter().map(|object| Grant {
                scope: name.clone(),
                object: object.name.clone(),
                condition: None,
            });
            self.model.sheet(&self.sheet).grants.extend(grants);
        }
        self.model.scope(name).objects.extend(objects);
        if scope::built_in(name).is_some() && !self.model.tables.iter().any(|table| case::same_name(&table.name, name))
        {
            self.model.tables.push(Table::of_scope(name, "Key"));
        }
    }

    fn object(&mut self, record: Record<'a>, scope: Option<&str>) -> Object<'a> {
        let Record { mut object, title, category, part_modifiers, .. } = record;
        let own = std::mem::take(&mut object.modifiers).into_iter().map(|modifier| (None, modifier));
        for (part, mut modifier) in own.chain(part_modifiers.into_iter().map(|(part, modifier)| (Some(part), modifier)))
        {
            // A `.MOD` line wins a tie with its object's own line, wherever the two stand.
            modifier.declared = object.name.span;
            let (target, parts) = match &mut modifier.others {
                None => (scope.map(str::to_owned), vec![part]),
                Some((others, _)) if case::same_name(others, PART) => {
                    *others = Snippet::new(EQUIPMENT, others.span);
                    (None, (1..=self.parts).map(Some).collect())
                }
                Some((others, _)) => {
                    scope::find(others, self.model);
                    (Some(others.to_string()), vec![None])
                }
            };
            let translated =
                parts.into_iter().map(|part| self.translator.modifier(modifier.clone(), target.as_deref(), part));
            object.modifiers.extend(translated);
        }
        for (name, value) in [("Name", Some(title)), ("Category", category)] {
            object.properties.extend(value.map(|value| (Snippet::new(name, value.span), Cell::of_property(value))));
        }
        object
    }

    fn declare(&mut self) {
        let channels =
            self.translator.declarations.all.iter().map(|known| self.translator.channel_name(&known.variable.name));
        let channels: Vec<String> = channels.collect();
        for (declaration, channel) in std::mem::take(&mut self.translator.declarations).all.into_iter().zip(channels) {
            let is_channel = declaration.is_channel();
            let Declaration { scope, variable } = declaration;
            let name = variable.name.clone();
            match scope {
                None => {
                    let variable = if is_channel { renamed(&variable, channel) } else { variable };
                    self.model.sheet(&self.sheet).variables.push(variable);
                }
                Some(scope) if is_channel => self.local_channel(&scope, &variable, channel),
                Some(scope) => {
                    if matches!(&*scope, PART | EQUIPMENT) {
                        self.lend_to_equipment_modifiers(&variable);
                    }
                    if &*scope == PART {
                        let locals = (1..=self.parts).map(|part| renamed(&variable, of_part(part, &name)));
                        self.model.scope(&Snippet::new(EQUIPMENT, scope.span)).locals.extend(locals);
                    } else {
                        self.model.scope(&scope).locals.push(variable);
                    }
                }
            }
        }
        self.predeclare_face();
    }

    /// One input for each object, and a local through which formulas read their own object's.
    fn local_channel(&mut self, scope: &Snippet<'a>, channel: &Variable<'a>, local: String) {
        let local = Variable { start: Start::Default, ..renamed(channel, local) };
        let scope = self.model.scope(scope);
        let mut inputs = Vec::new();
        for object in &mut scope.objects {
            let name = format!("{}.{}", object.name, channel.name);
            let span = channel.name.span;
            let tree = Arc::new(Expr { kind: ExprKind::Name(name.clone()), span });
            let amount = Formula { text: Snippet::standing_for(tree.to_string(), span), tree }.into();
            object
                .modifiers
                .push(Modifier { priority: i32::MIN, ..Modifier::new(local.name.clone(), Operation::Set, amount) });
            inputs.push(Variable { name: Snippet::standing_for(name, object.name.span), ..channel.clone() });
        }
        scope.locals.push(local);
        self.model.sheet(&self.sheet).variables.extend(inputs);
    }

    /// An equipment modifier is not attached to an item here, so it has its own copy of the item's locals that it uses.
    fn lend_to_equipment_modifiers(&mut self, local: &Variable<'a>) {
        if let Some(scope) = self.model.scopes.iter_mut().find(|scope| &*scope.name == EQUIPMENT_MODIFIER)
            && scope
                .objects
                .iter()
                .flat_map(|object| &object.modifiers)
                .any(|modifier| use_in_modifier(modifier, &local.name).is_some())
        {
            scope.locals.push(local.clone());
        }
    }

    /// Only rules that use `Face` pay for it.
    fn predeclare_face(&mut self) {
        let is_face = |variable: &Variable<'_>| case::same_name(&variable.name, FACE);
        let model = &*self.model;
        let objects = model.scopes.iter().flat_map(|scope| &scope.objects).flat_map(|object| &object.modifiers);
        let modifiers = model.sheets.iter().flat_map(|sheet| &sheet.modifiers).chain(objects);
        let bodies = model.functions.iter().flat_map(|function| &function.body);
        let used = modifiers.filter_map(|modifier| use_in_modifier(modifier, FACE));
        let used = used.chain(bodies.filter_map(|body| use_in(&body.tree, FACE))).next();
        let locals = model.scopes.iter().flat_map(|scope| &scope.locals);
        if !model.sheets.iter().flat_map(|sheet| &sheet.variables).chain(locals).any(is_face)
            && let Some(span) = used
        {
            let mut face =
                Variable::new(Snippet::new(FACE, span), Some(Snippet::new("ORDEREDPAIR", span)), Start::Default);
            face.default = Some(Snippet::standing_for("5,0".to_owned(), span).into());
            self.model.sheet(&self.sheet).variables.push(face);
        }
    }
}

fn renamed<'a>(variable: &Variable<'a>, name: String) -> Variable<'a> {
    Variable { name: Snippet::standing_for(name, variable.name.span), ..variable.clone() }
}

/// Where `modifier` changes or reads the variable `name`, if it does.
fn use_in_modifier(modifier: &Modifier<'_>, name: &str) -> Option<Span> {
    let changed = case::same_name(&modifier.variable, name).then_some(modifier.variable.span);
    changed.or_else(|| use_in(&modifier.amount.tree, name)).or_else(|| use_in(&modifier.condition.as_ref()?.tree, name))
}

fn use_in(formula: &Expr, name: &str) -> Option<Span> {
    let mut place = None;
    formula.walk(&mut |expr| match &expr.kind {
        ExprKind::Name(read) if case::same_name(read, name) => place = place.or(Some(expr.span)),
        ExprKind::Member(_, read) if case::same_name(&read.text, name) => place = place.or(Some(read.span)),
        _ => {}
    });
    place
}
