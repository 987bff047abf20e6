//! Writes the data that the runtime needs about a sheet. Both back ends use these same bytes.

mod breakdown;
mod objects;
mod targets;

pub(crate) use breakdown::line;

use super::{Schedule, SheetProgram, site};
use crate::check::{Checked, Sheet};
use crate::source::Sources;
use rules_runtime::error::HOLE;
use rules_runtime::objects::catalog::{Breakdowns, Catalog};
use rules_runtime::{ErrorKind, Text};
use std::ops::Range;

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) schedule: Schedule,
    pub(crate) catalog: Catalog<Vec<u8>>,
    pub(crate) breakdowns: Breakdowns<Vec<u8>>,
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
        let layout = Self {
            schedule,
            catalog: Catalog::default(),
            breakdowns: Breakdowns::default(),
            cell_count,
            labels: Vec::new(),
            violations: Vec::new(),
        };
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
}
