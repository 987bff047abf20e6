//! Lists → the records that the runtime rolls. Their formulas are lowered like exported functions.

mod scan;
mod shortcuts;
mod weights;

use crate::check::Checked;
use crate::check::list::{Given, Group, Line, List};
use crate::lang::operation::Reason;
use crate::lang::{Datum, Format};
use crate::program::{ListBytes, site};
use crate::source::Sources;
use crate::syntax::model::list::Mode;
use rules_runtime::error::Cause;
use rules_runtime::list::UNIT;
use rules_runtime::list::record::{self, Link, Method, Quantity, Run, RunningTotal, Target};
use rules_runtime::number::unsigned_zero;
use shortcuts::Shortcuts;

pub(crate) fn list_bytes(checked: &Checked, sources: &Sources) -> ListBytes {
    let lists = &checked.lists;
    let mut writer =
        Writer { checked, sources, list_bytes: ListBytes::default(), shortcuts: Shortcuts::new(&lists.all) };
    lists.all.iter().for_each(|list| writer.list(list));
    let mut list_bytes = writer.list_bytes;
    let shortcuts = writer.shortcuts.records(&list_bytes.data());
    list_bytes.shortcuts.add(&shortcuts);
    for property in &lists.properties {
        let name = list_bytes.add_text(&property.name);
        list_bytes.properties.add(&[name]);
    }
    for text in &lists.texts {
        let text = list_bytes.add_text(text);
        list_bytes.texts.add(&[text]);
    }
    for archetype in &lists.archetypes {
        let link = archetype.row.map_or(Link::None, |(table, row)| Link::Row(table.index() as u32, row as u32));
        let name = list_bytes.add_text(&archetype.name);
        list_bytes.archetypes.add(&[record::Archetype { name, link }]);
    }

    let mut of_lists = vec![Vec::new(); lists.all.len()];
    let mut of_archetypes = vec![Vec::new(); lists.archetypes.len()];
    for (line, index) in lists.lines().zip(0..) {
        match line.target {
            Target::List(list) => of_lists[list as usize].push(index),
            Target::Archetype(archetype) => of_archetypes[archetype as usize].push(index),
            Target::Nothing => {}
        }
    }
    for lines in lists.order.iter().rev().map(|&list| &of_lists[list]).chain(&of_archetypes) {
        list_bytes.by_target.add(lines);
    }
    list_bytes
}

struct Writer<'w> {
    checked: &'w Checked,
    sources: &'w Sources,
    list_bytes: ListBytes,
    shortcuts: Shortcuts,
}

impl Writer<'_> {
    fn list(&mut self, list: &List) {
        let parameters = list.parameters.iter().zip(&list.slots).map(|(parameter, &slot)| {
            let format = self.checked.tables.described(self.checked.lists.slots[slot].1);
            let reason = Reason::naming(Cause::WrongArgument, [&*parameter.name, &format]);
            let wrong_format = self.list_bytes.add_site(site(&list.name, parameter.span, &reason, self.sources));
            record::Parameter { name: self.list_bytes.add_text(&parameter.name), slot: slot as u32, wrong_format }
        });
        let parameters: Vec<_> = parameters.collect();
        let groups = Run { start: self.list_bytes.groups.count(), count: list.groups.len() as u32 };
        list.groups.iter().for_each(|group| self.group(group, list));
        let name = self.list_bytes.add_text(&list.name);
        let parameters = self.list_bytes.parameters.add(&parameters);
        self.list_bytes.lists.add(&[record::List { name, groups, parameters }]);
    }

    fn group(&mut self, group: &Group, list: &List) {
        let lines: Vec<_> = group.lines.iter().map(|line| self.line(line)).collect();
        let too_many = match group.steps {
            0 => 0,
            _ => self.list_bytes.add_site(site(&list.name, group.span, &Cause::TooManyRolls.into(), self.sources)),
        };
        let record = record::Group {
            method: self.method(group),
            rolls: group.rolls,
            lines: self.list_bytes.lines.add(&lines),
            depth: self.shortcuts.add(group),
            steps: group.steps,
            too_many,
        };
        self.list_bytes.groups.add(&[record]);
    }

    fn method(&mut self, group: &Group) -> Method {
        if group.is_scanned() {
            return Method::Scanned(scan::add(group, &self.checked.lists, &mut self.list_bytes));
        }
        if group.mode == Mode::Each {
            return Method::Each;
        }
        let Some(weights) = weights::whole(group) else {
            let mut total = RunningTotal { fixed: 0, fractions: 0, formulas: 0 };
            let totals = group.lines.iter().map(|line| {
                match line.chance {
                    Quantity::Fixed(weight) => {
                        total.fixed += weight;
                        total.fractions += u32::from(weight % UNIT != 0);
                    }
                    Quantity::Formula(_) | Quantity::OfRow(..) => total.formulas += 1,
                }
                total
            });
            return Method::Weighed(self.list_bytes.totals.add(&totals.collect::<Vec<_>>()));
        };
        let total = weights.iter().sum();
        match weights::tickets(&weights, total) {
            Some(tickets) => Method::Tickets(self.list_bytes.tickets.add(&tickets)),
            None => Method::Alias(self.list_bytes.columns.add(&weights::alias(&weights, total)), total),
        }
    }

    fn line(&mut self, line: &Line) -> record::Line {
        let lists = &self.checked.lists;
        let mut words = 0;
        let settings = line.settings.iter().map(|setting| {
            let slot = if let Target::List(list) = line.target {
                Some(lists.all[list as usize].slots[setting.property])
            } else {
                None
            };
            let format = slot.map_or_else(|| lists.properties[setting.property].format, |slot| lists.slots[slot].1);
            let value = match (&setting.value, format) {
                (&Given::Rolled(encoding, amount), _) => {
                    let position = words as u8;
                    words += encoding.width();
                    record::Given::Rolled(position, encoding, amount)
                }
                (&Given::Fixed(Datum::Row(row)), _) => record::Given::Integer(row as i32),
                (&Given::Fixed(Datum::Number(whole)), Format::Integer) => record::Given::Integer(whole as i32),
                (&Given::Fixed(Datum::Number(number)), _) => record::Given::Number(unsigned_zero(number)),
                (&Given::Fixed(Datum::Boolean(boolean)), _) => record::Given::Boolean(boolean),
                (&Given::Fixed(Datum::Dice(dice)), _) => record::Given::Dice(dice),
                (Given::Fixed(text), _) => {
                    record::Given::Text(self.list_bytes.add_text(text.as_text().map_or("", |text| text)))
                }
            };
            record::Setting { property: slot.unwrap_or(setting.property) as u32, value }
        });
        let settings: Vec<_> = settings.collect();
        let group = self.list_bytes.groups.count();
        let settings = self.list_bytes.settings.add(&settings);
        record::Line { target: line.target, group, chance: line.chance, settings }
    }
}
