//! All the lists of one set of rules, and finding things in them by name.

use super::record::{
    Archetype, Column, Group, Line, Link, List, Parameter, Record, Records, Run, RunningTotal, Scan, Setting, Shortcut,
    Stretch,
};
use crate::error::{Cause, Sites};
use crate::table::search;
use crate::{Error, Text, Value, case};
use core::cmp::Ordering;

/// The lists, as records that refer to each other by index.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each kind of record is described")]
pub struct ListData<'b> {
    /// In the order of the significant characters of their names.
    pub lists: Records<'b, List>,
    pub parameters: Records<'b, Parameter>,
    pub groups: Records<'b, Group>,
    pub lines: Records<'b, Line>,
    pub shortcuts: Records<'b, Shortcut>,
    pub settings: Records<'b, Setting>,
    /// The name of each property.
    pub properties: Records<'b, Run>,
    /// In the order of their names.
    pub archetypes: Records<'b, Archetype>,
    pub tickets: Records<'b, u16>,
    pub columns: Records<'b, Column>,
    pub totals: Records<'b, RunningTotal>,
    pub scans: Records<'b, Scan>,
    pub stretches: Records<'b, Stretch>,
    pub classes: Records<'b, u16>,
    /// Those that formulas choose among.
    pub texts: Records<'b, Run>,
    /// The lines, grouped by target: each list after all those that use it, and then the archetypes.
    pub by_target: Records<'b, u32>,
    pub sites: Sites<'b>,
    pub text: &'b str,
    /// Makes a part of `text` outlive the list data.
    pub keep: fn(&'b str) -> Text,
}

impl ListData<'static> {
    /// Generated code takes from this the kinds of record that its lists have none of.
    pub const EMPTY: Self = Self {
        lists: Records::new(&[]),
        parameters: Records::new(&[]),
        groups: Records::new(&[]),
        lines: Records::new(&[]),
        shortcuts: Records::new(&[]),
        settings: Records::new(&[]),
        properties: Records::new(&[]),
        archetypes: Records::new(&[]),
        tickets: Records::new(&[]),
        columns: Records::new(&[]),
        totals: Records::new(&[]),
        scans: Records::new(&[]),
        stretches: Records::new(&[]),
        classes: Records::new(&[]),
        texts: Records::new(&[]),
        by_target: Records::new(&[]),
        sites: Sites::Static(&[]),
        text: "",
        keep: Text::from_static,
    };
}

impl<'b> ListData<'b> {
    /// A part of the list data's text.
    #[inline]
    pub fn text(&self, run: Run) -> &'b str {
        &self.text[run.start as usize..][..run.count as usize]
    }

    pub(super) fn kept(&self, run: Run) -> Text {
        (self.keep)(self.text(run))
    }

    /// The running totals of the fixed weights of a group that also has formula weights.
    #[inline(always)]
    pub fn totals_of(&self, start: u32, count: u32) -> Records<'b, RunningTotal> {
        self.totals.part(Run { start, count })
    }

    /// The name of `list`.
    pub fn list_name(&self, list: u32) -> &'b str {
        self.text(self.lists.at(list).name)
    }

    /// The list called `name`, with or without `.list`.
    pub fn find_list(&self, name: &str) -> Option<u32> {
        let named =
            |name| find(self.lists, |list| case::significant(self.text(list.name)).cmp(case::significant(name)));
        named(name).or_else(|| named(without_extension(name)))
    }

    /// The names of the parameters of `list`.
    pub fn parameter_names(self, list: u32) -> impl ExactSizeIterator<Item = &'b str> + Clone {
        self.parameters.part(self.lists.at(list).parameters).iter().map(move |parameter| self.text(parameter.name))
    }

    /// Fills `slots` with the value of each parameter of `list`. `set` fails for a value of another format.
    pub fn bind<'a, T>(
        &self,
        list: u32,
        arguments: &'a [(&str, Value)],
        mut slots: T,
        set: impl Fn(&mut T, u32, &'a Value) -> Option<()>,
    ) -> Result<T, Error> {
        let list = self.lists.at(list);
        for parameter in self.parameters.part(list.parameters).iter() {
            let is_named = |(name, _): &&(&str, Value)| case::same_name(name, self.text(parameter.name));
            let Some((_, value)) = arguments.iter().rfind(is_named) else {
                let names = [list.name, parameter.name].map(|name| self.kept(name).into());
                return Err(Cause::MissingArgument.error(&names));
            };
            set(&mut slots, parameter.slot, value)
                .ok_or_else(|| self.sites.error(parameter.wrong_format as usize, core::slice::from_ref(value)))?;
        }
        Ok(slots)
    }

    /// The name of `archetype`.
    #[inline]
    pub fn archetype_name(&self, archetype: u32) -> &'b str {
        self.text(self.archetypes.at(archetype).name)
    }

    /// The archetype with exactly this name.
    pub fn find_archetype(&self, name: &str) -> Option<u32> {
        find(self.archetypes, |archetype| self.text(archetype.name).cmp(name))
    }

    /// The row of `table` that `archetype` stands for.
    #[inline]
    pub fn row(&self, archetype: u32, table: u32) -> Option<u32> {
        match self.archetypes.at(archetype).link {
            Link::Row(linked, row) if linked == table => Some(row),
            _ => None,
        }
    }
}

/// The name of a list without the `.list` that it may end in.
pub fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("list")).map_or(name, |(name, _)| name)
}

fn find<T: Record>(sorted: Records<'_, T>, compare: impl Fn(T) -> Ordering) -> Option<u32> {
    search::exact(sorted.count() as usize, |_| Ordering::Equal, |index| compare(sorted.at(index as u32)))
        .map(|index| index as u32)
}
