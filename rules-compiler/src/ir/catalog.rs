//! Writes the data that the runtime needs about a sheet. Both back ends use these same bytes.

use super::{Ask, Instruction, Op, Place, Schedule, SheetProgram, site};
use crate::check::object::ObjectId;
use crate::check::{Checked, Sheet, Start, Variable};
use crate::datum::{Datum, Format};
use crate::id::{VariableId, with_ids};
use crate::source::Sources;
use rules_runtime::error::HOLE;
use rules_runtime::objects::Catalog;
use rules_runtime::objects::catalog::{Amount, Effect, Fold, Line, NONE, Role, Steps, Target, Traits, halves};
use rules_runtime::{ErrorKind, Operation, Text};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

/// The positions of a variable's lines in its breakdown.
pub(crate) mod line {
    pub(crate) const START: u32 = 0;

    pub(crate) fn modifier(position: usize) -> u32 {
        position as u32 + 1
    }

    pub(crate) fn bound(variable: &crate::check::Variable, which: usize) -> u32 {
        modifier(variable.modifiers.len() + variable.bounds[..which].iter().flatten().count())
    }
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) schedule: Schedule,
    pub(crate) catalog: Catalog<Vec<u8>>,
    pub(crate) cell_count: usize,
    pub(crate) labels: Vec<Text>,
    /// The kind and the site of the error for each limit, and then each slot.
    pub(crate) violations: Vec<(ErrorKind, String)>,
}

fn write(bytes: &mut Vec<u8>, words: &[u32]) {
    for word in words {
        bytes.extend_from_slice(&word.to_le_bytes());
    }
}

struct Writer<'w> {
    checked: &'w Checked,
    sheet: &'w Sheet,
    sources: &'w Sources,
    layout: Layout,
}

impl Layout {
    pub(crate) fn new(program: &SheetProgram, sheet: &Sheet, checked: &Checked, sources: &Sources) -> Self {
        let (schedule, cell_count) = (Schedule::new(program), sheet.holdings.slots.len());
        let layout =
            Self { schedule, catalog: Catalog::default(), cell_count, labels: Vec::new(), violations: Vec::new() };
        let mut writer = Writer { checked, sheet, sources, layout };
        let effects = writer.targets(program);
        writer.objects(&effects);
        writer.names();
        writer.breakdowns();
        writer.layout
    }
}

impl Writer<'_> {
    fn label(&mut self, text: &str) -> u32 {
        self.layout.labels.push(text.into());
        self.layout.labels.len() as u32 - 1
    }

    fn labels<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Range<u32> {
        let first = self.layout.labels.len() as u32;
        self.layout.labels.extend(texts.into_iter().map(Text::from));
        first..self.layout.labels.len() as u32
    }

    fn links(&mut self, links: &[u32]) -> Range<u32> {
        let first = if links.is_empty() { 0 } else { self.layout.catalog.links.len() as u32 / 4 };
        write(&mut self.layout.catalog.links, links);
        first..first + links.len() as u32
    }

    fn cells(&mut self, count: usize) -> u32 {
        self.layout.cell_count += count;
        if count == 0 { NONE } else { (self.layout.cell_count - count) as u32 }
    }

    /// Writes the targets, and gives each object's effects on them.
    fn targets(&mut self, program: &SheetProgram) -> Vec<Vec<Effect>> {
        let mut readers: Vec<Option<VariableId>> = vec![None; program.accumulators.len()];
        let mut watchers: BTreeMap<VariableId, BTreeSet<ObjectId>> = BTreeMap::new();
        for (step, body) in program.steps.iter().flat_map(|step| step.routine.bodies().map(move |body| (step, body))) {
            for instruction in body.instructions() {
                match instruction {
                    &Instruction::Read(Place::Accumulator(accumulator)) => readers[accumulator] = Some(step.variable),
                    Instruction::Apply(Op::Ask(Ask::Has(objects) | Ask::Stacks(objects)), row) => {
                        let only = if let Instruction::Constant(Datum::Row(row)) = body.instruction(row[0]) {
                            Some(objects.start + *row as u32)
                        } else {
                            None
                        };
                        watchers
                            .entry(step.variable)
                            .or_default()
                            .extend(only.map_or(objects.clone(), |only| only..only + 1));
                    }
                    _ => {}
                }
            }
        }
        let accumulators = program
            .accumulators
            .iter()
            .zip(readers)
            .map(|(accumulator, reader)| (accumulator.fold, accumulator.operation, reader));
        let watched = self
            .sheet
            .open()
            .chain(watchers.keys().copied())
            .map(|variable| (Fold::Watch, Operation::Set, Some(variable)));
        let targets: Vec<_> = accumulators.chain(watched).collect();
        let seeds: Vec<VariableId> =
            targets.iter().filter_map(|&(.., reader)| reader).collect::<BTreeSet<_>>().into_iter().collect();

        let (catalog, mut count) = (&mut self.layout.catalog, 0);
        let ranges: Vec<Range<u32>> = self
            .layout
            .schedule
            .masks(program, &seeds)
            .iter()
            .map(|mask| {
                let first = count;
                for (chunk, &word) in (0..).zip(mask).filter(|&(_, &word)| word != 0) {
                    let [low, high] = halves(word);
                    write(&mut catalog.steps, &Steps { chunk, low, high }.words());
                    count += 1;
                }
                first..count
            })
            .collect();
        for &(fold, operation, reader) in &targets {
            let steps =
                reader.and_then(|reader| seeds.binary_search(&reader).ok()).map_or(0..0, |seed| ranges[seed].clone());
            write(
                &mut catalog.targets,
                &Target { fold: fold as u32, operation: operation as u32, steps: steps.start, steps_end: steps.end }
                    .words(),
            );
        }
        catalog.accumulators = program.accumulators.len() as u32;

        let mut effects = vec![Vec::new(); self.sheet.holdings.objects.len()];
        for (target, accumulator) in (0..).zip(program.accumulators.iter()) {
            for &(object, amount) in &accumulator.amounts {
                let [low, high] =
                    halves(if accumulator.fold == Fold::Tally { amount as i64 as u64 } else { amount.to_bits() });
                effects[object as usize].push(Effect { target, low, high });
            }
        }
        for (target, objects) in ((targets.len() - watchers.len()) as u32..).zip(watchers.values()) {
            objects.iter().for_each(|&object| effects[object as usize].push(Effect { target, low: 0, high: 0 }));
        }
        effects
    }

    fn objects(&mut self, effects: &[Vec<Effect>]) {
        let holdings = &self.sheet.holdings;
        let grantable: BTreeSet<ObjectId> =
            holdings.objects.iter().flat_map(|object| &object.grants).chain(&holdings.always).copied().collect();
        let (own_cell, grantors_cell, timer_cell, choice_cell) = (NONE, NONE, NONE, NONE);
        let (rivals, rivals_end, grants, grants_end, slots, slots_end) = Default::default();
        let plain = Traits {
            most: 1,
            own_cell,
            grantors_cell,
            duration: 0,
            timer_cell,
            choice_cell,
            rivals,
            rivals_end,
            grants,
            grants_end,
            slots,
            slots_end,
            size: 1,
        };
        let (mut numbers, mut effect_count) = (HashMap::from([(plain, 0)]), 0);
        write(&mut self.layout.catalog.traits, &plain.words());
        for scope in &self.sheet.stats.scopes {
            let mut rivals: Vec<ObjectId> =
                grantable.range(scope.objects.clone()).copied().filter(|_| scope.is_exclusive).collect();
            rivals.sort_by_key(|&rival| holdings.objects[rival as usize].span);
            let (rivals, choice_cell) = (self.links(&rivals), self.cells(if scope.is_exclusive { 2 } else { 0 }));
            for id in scope.objects.clone() {
                let (object, is_grantable) = (&holdings.objects[id as usize], grantable.contains(&id));
                let (grants, slots) = (self.links(&object.grants), self.links(&object.slots));
                let traits = Traits {
                    most: object.most,
                    own_cell: self.cells(usize::from(object.most > 1 || is_grantable) + object.slots.len()),
                    grantors_cell: self.cells(is_grantable.into()),
                    duration: object.duration,
                    timer_cell: self.cells((object.duration > 0).into()),
                    choice_cell,
                    rivals: rivals.start,
                    rivals_end: rivals.end,
                    grants: grants.start,
                    grants_end: grants.end,
                    slots: slots.start,
                    slots_end: slots.end,
                    size: object.size,
                };
                let (catalog, next) = (&mut self.layout.catalog, numbers.len() as u32);
                let number = if traits == plain { 0 } else { *numbers.entry(traits).or_insert(next) };
                if number == next {
                    write(&mut catalog.traits, &traits.words());
                }
                write(&mut catalog.objects, &[effect_count, number]);
                effects[id as usize].iter().for_each(|effect| write(&mut catalog.effects, &effect.words()));
                effect_count += effects[id as usize].len() as u32;
            }
        }
        write(&mut self.layout.catalog.objects, &[effect_count]);
        (self.layout.catalog.always, self.layout.catalog.object_count) =
            (self.links(&holdings.always), holdings.objects.len() as u32);
    }

    fn names(&mut self) {
        let (sheet, holdings) = (self.sheet, &self.sheet.holdings);
        let slots: Vec<&str> = self.checked.slot_names.iter().take(holdings.slots.len()).collect();
        let limits = self.labels(holdings.limits.iter().map(|limit| limit.text.as_str()));
        self.layout.catalog.slots = self.labels(slots.iter().copied());
        self.layout.catalog.limits = limits.start..self.layout.catalog.slots.end;
        self.layout.catalog.open = self.labels(sheet.open().map(|open| sheet.variables[open].name.as_str()));
        self.layout.catalog.inputs = self.labels(sheet.inputs().map(|(_, input)| input.name.as_str()));
        self.layout.catalog.aliases = self.labels(holdings.aliases.as_flattened().iter().map(String::as_str));

        for limit in &holdings.limits {
            let amount = if limit.is_measured { format!(" by {HOLE}") } else { String::new() };
            self.layout.violations.push((
                ErrorKind::Limit,
                site("", limit.span, &format!("the limit `{}` is broken{amount}", limit.text), self.sources),
            ));
        }
        for (name, size) in slots.iter().zip(&holdings.slots) {
            let span = size.map_or(sheet.span, |size| sheet.variables[size].span);
            self.layout.violations.push((
                ErrorKind::NoRoom,
                site("", span, &format!("the slot `{name}` is too small for its contents by {HOLE}"), self.sources),
            ));
        }
    }

    fn breakdowns(&mut self) {
        let mut count = 0;
        for (_, variable) in with_ids::<VariableId, _>(self.sheet.declared()) {
            write(&mut self.layout.catalog.stacks, &[count]);
            let lines = if variable.has_breakdown() { self.lines(variable) } else { Vec::new() };
            lines.iter().for_each(|line| write(&mut self.layout.catalog.lines, &line.words()));
            count += lines.len() as u32;
        }
        write(&mut self.layout.catalog.stacks, &[count]);
    }

    fn line(
        &mut self,
        role: Role,
        operation: Operation,
        source: Option<&str>,
        amount: Option<&Datum>,
        format: Format,
    ) -> Line {
        let (amount, [low, high]) = match amount {
            None => (Amount::Noted, [0; 2]),
            Some(Datum::Number(number)) => (Amount::Number, halves(number.to_bits())),
            Some(other) => (
                Amount::Label,
                [
                    self.label(
                        &self.checked.tables.value(other, format).map(|value| value.to_string()).unwrap_or_default(),
                    ),
                    0,
                ],
            ),
        };
        let (role, operation, amount, source) =
            (role as u32, operation as u32, amount as u32, source.map_or(NONE, |source| self.label(source)));
        Line { role, object: NONE, source, condition: NONE, kind: NONE, operation, priority: 0, amount, low, high }
    }

    /// In the order that [`line`] gives.
    fn lines(&mut self, variable: &Variable) -> Vec<Line> {
        let format = variable.format;
        let (source, start) = if let Start::Formula(formula) = &variable.start {
            ("Base", formula.as_constant())
        } else {
            ("Input", None)
        };
        let mut lines = vec![self.line(Role::Start, Operation::Set, Some(source), start, format)];
        for modifier in &variable.modifiers {
            let place = modifier.source.is_none().then(|| self.sources.place(modifier.amount.result().span));
            lines.push(Line {
                object: modifier.source.unwrap_or(NONE),
                condition: modifier.condition.as_ref().map_or(NONE, |condition| self.label(&condition.0)),
                kind: modifier.kind.as_ref().map_or(NONE, |kind| self.label(kind)),
                priority: modifier.priority as u32,
                ..self.line(Role::Modifier, modifier.operation, place.as_deref(), modifier.as_constant(), format)
            });
        }
        for (bound, (source, operation)) in
            variable.clamps().iter().zip([("Minimum", Operation::Max), ("Maximum", Operation::Min)])
        {
            lines.extend(
                bound
                    .as_ref()
                    .map(|bound| self.line(Role::Bound, operation, Some(source), bound.as_constant(), format)),
            );
        }
        if format == Format::Integer {
            lines.push(self.line(
                Role::RoundDown,
                Operation::Set,
                Some("Rounded down"),
                Some(&Datum::Number(0.0)),
                format,
            ));
        }
        lines
    }
}
