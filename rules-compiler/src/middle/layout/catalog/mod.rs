//! Writes the data that the runtime needs about a sheet. Both back ends use these same bytes.

mod breakdown;
mod objects;
mod room;
mod state;
mod targets;

use crate::check::{Checked, Sheet, Variable};
use crate::lang::Format;
use crate::lang::operation::Reason;
use crate::middle::lower::line;
use crate::program::schema::{self, LimitKind};
use crate::program::{Layout, Schedule, SheetCode, site};
use crate::source::Sources;
use rules_runtime::Text;
use rules_runtime::error::Cause;
use rules_runtime::objects::catalog::{Breakdowns, Catalog, Rivalry};
use rules_runtime::save::{Alias, Input};
use std::collections::HashMap;
use std::ops::Range;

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
    known_labels: HashMap<String, u32>,
}

pub(super) fn layout(program: &SheetCode, sheet: &Sheet, checked: &Checked, sources: &Sources) -> Layout {
    let schedule = Schedule::new(program);
    let cell_count = sheet.holdable.slots.len();
    let layout = Layout {
        schedule,
        catalog: Catalog::default(),
        breakdowns: Breakdowns::default(),
        cell_count,
        room: None,
        labels: Vec::new(),
        inputs: sheet.inputs().map(|(_, variable)| input(variable)).collect(),
        aliases: sheet.holdable.aliases.iter().map(alias).collect(),
        limit_sites: Vec::new(),
    };
    let mut writer = Writer { checked, sheet, sources, layout, known_labels: HashMap::new() };
    let contributions = writer.targets(program);
    writer.objects(&contributions);
    writer.pools();
    writer.groups();
    writer.names();
    writer.rivalries();
    writer.breakdowns();
    writer.layout
}

fn input(variable: &Variable) -> Input {
    let [least, greatest] = variable.constant_range();
    let range = if variable.format == Format::Integer { [least.ceil(), greatest.floor()] } else { [least, greatest] };
    Input { name: variable.name.as_str().into(), range: (range != [f64::MIN, f64::MAX]).then_some(range) }
}

fn alias(schema::Alias { context, old, present }: &schema::Alias) -> Alias {
    Alias { context: context.as_str().into(), old: old.as_str().into(), present: present.as_str().into() }
}

impl Writer<'_> {
    fn label(&mut self, text: &str) -> u32 {
        let labels = &mut self.layout.labels;
        *self.known_labels.entry(text.to_owned()).or_insert_with(|| {
            labels.push(text.into());
            labels.len() as u32 - 1
        })
    }

    fn labels<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Range<u32> {
        let first = self.layout.labels.len() as u32;
        self.layout.labels.extend(texts.into_iter().map(Text::from));
        first..self.layout.labels.len() as u32
    }

    fn rivalries(&mut self) {
        for (open, variable) in self.sheet.open().zip(0..) {
            let stack = &self.sheet.variables[open].stack;
            for part in stack.parts() {
                let first = &stack.members[part.members.start].modifier;
                let Some(kind) = &first.kind else { continue };
                let rivalry = Rivalry {
                    variable,
                    operation: first.operation as u32,
                    priority: first.priority as u32,
                    kind: self.label(kind),
                    number: line::modifier(part.members.start),
                };
                write(&mut self.layout.catalog.rivalries, &rivalry.words());
            }
        }
    }

    fn names(&mut self) {
        let sheet = self.sheet;
        let holdable = &self.sheet.holdable;
        let slots: Vec<&str> = self.checked.slot_names.iter().take(holdable.slots.len()).collect();
        self.layout.catalog.slots = self.labels(slots.iter().copied());
        self.layout.catalog.open = self.labels(sheet.open().map(|open| sheet.variables[open].name.as_str()));

        for limit in &holdable.limits {
            let (subject, reason) = match &limit.kind {
                LimitKind::Written { text, is_measured } => {
                    let cause = if *is_measured { Cause::LimitExceeded } else { Cause::LimitBroken };
                    ("", Reason::naming(cause, [&**text]))
                }
                LimitKind::RangeEnd { input, is_least, .. } => {
                    let cause = if *is_least { Cause::BelowMinimum } else { Cause::AboveMaximum };
                    (sheet.variables[*input].name.as_str(), cause.into())
                }
            };
            self.layout.limit_sites.push(site(subject, limit.span, &reason, self.sources));
        }
        for (&name, size) in slots.iter().zip(&holdable.slots) {
            let span = size.map_or(sheet.span, |size| sheet.variables[size].span);
            self.layout.limit_sites.push(site("", span, &Reason::naming(Cause::SlotTooSmall, [name]), self.sources));
        }
    }
}
