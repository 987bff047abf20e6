//! The odds where a list is reached with several sets of arguments, or a line's odds depend on the other lines.

use super::unique::{self, Budget, Entry};
use super::{Exact, Reader, Rolls};
use crate::error::Cause;
use crate::list::amount::pass;
use crate::list::candidates::Candidates;
use crate::list::record::{Group, Method, Target, Uniqueness};
use crate::list::{CERTAIN, Formulas, ListData, Property, UNIT};
use crate::{Error, dice};
use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry::{Occupied, Vacant};
use alloc::rc::Rc;
use alloc::vec::Vec;

/// The most lines that are read with arguments from other lines. The wording of its error states it.
const MOST_LINES: u32 = 1_000_000;
/// A set of arguments counts as this many more.
const LINES_PER_ROUTE: u32 = 100;

/// A list with the arguments that lines have given it. Each comes after all that can lead to it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Route<'b> {
    rank: usize,
    list: u32,
    /// By slot.
    arguments: BTreeMap<u32, Argument<'b>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Argument<'b> {
    Bits(u64),
    Text(&'b str),
}

impl<'b> From<Property<'b>> for Argument<'b> {
    fn from(value: Property<'b>) -> Self {
        match value {
            Property::Integer(whole) => Self::Bits(f64::from(whole).to_bits()),
            Property::Number(number) => Self::Bits(number.to_bits()),
            Property::Boolean(boolean) => Self::Bits(boolean.into()),
            Property::Dice(roll) => Self::Bits(dice::pack(roll) as u64),
            Property::Text(text) => Self::Text(text),
        }
    }
}

struct Reached<F, T> {
    /// `None` where the game's own arguments hold.
    formulas: Option<Rc<F>>,
    /// How often it is rolled on average.
    times: T,
}

/// How often one roll of its group comes to a line, on average.
struct Share<T> {
    line: u32,
    times: T,
}

struct Search<'s, 'b, F, T> {
    root: &'s Reader<'s, F>,
    ranks: BTreeMap<u32, usize>,
    pending: BTreeMap<Route<'b>, Reached<F, T>>,
    /// By archetype.
    sums: BTreeMap<u32, T>,
    lines_left: u32,
    budget: Budget,
}

/// Whether any group is scanned, or any line has arguments.
pub(super) fn are_needed(data: &ListData<'_>) -> bool {
    let lines = data.by_target.iter().map(|line| data.lines.at(line));
    let mut nested = lines.take_while(|line| matches!(line.target, Target::List(_)));
    data.scans.count() > 0 || nested.any(|line| line.settings.count > 0)
}

pub(super) fn odds<'b, F: Formulas<'b>, T: Exact>(
    root: &Reader<'_, F>,
    visit: &mut dyn FnMut(u32, T),
) -> Result<(), Error> {
    let start = Route { rank: 0, list: root.list, arguments: BTreeMap::new() };
    let mut search = Search {
        root,
        ranks: ranks(root.formulas.data()),
        pending: BTreeMap::from([(start, Reached { formulas: None, times: T::ratio(1, 1) })]),
        sums: BTreeMap::new(),
        lines_left: MOST_LINES,
        budget: Budget::default(),
    };
    while let Some((route, reached)) = search.pending.pop_first() {
        search.follow(&route, &reached)?;
    }
    search.sums.into_iter().for_each(|(archetype, sum)| visit(archetype, sum));
    Ok(())
}

/// For each list that another uses, a number that is greater than those of its users.
fn ranks(data: &ListData<'_>) -> BTreeMap<u32, usize> {
    let used = |line| if let Target::List(list) = data.lines.at(line).target { Some(list) } else { None };
    data.by_target.iter().map_while(used).zip(1..).collect()
}

impl<'b, F: Formulas<'b>, T: Exact> Search<'_, 'b, F, T> {
    fn follow(&mut self, route: &Route<'b>, reached: &Reached<F, T>) -> Result<(), Error> {
        let reader = Reader { formulas: reached.formulas.as_deref().unwrap_or(self.root.formulas), ..*self.root };
        let data = reader.formulas.data();
        for group in data.groups.part(data.lists.at(route.list).groups).iter() {
            for share in shares::<F, T>(&reader, &group, &mut self.budget)? {
                let line = data.lines.at(share.line);
                let times = || reader.fitting(reached.times.times(&share.times));
                match line.target {
                    Target::Nothing => {}
                    Target::Archetype(archetype) => {
                        let sum = self.sums.entry(archetype).or_insert_with(|| T::ratio(0, 1));
                        *sum = reader.fitting(sum.plus(&times()?))?;
                    }
                    Target::List(list) => {
                        let mut next = self.onward(route, list);
                        let note = |slot, value: Property<'b>| _ = next.arguments.insert(slot, value.into());
                        let passed = reader.without_draws(|rng| pass(reader.formulas, line.settings, rng, note))?;
                        let formulas = passed.map(Rc::new).or_else(|| reached.formulas.clone());
                        self.reach(next, Reached { formulas, times: times()? })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The route on to `list`. It keeps only the arguments that the list can read, so that more routes meet.
    fn onward(&self, from: &Route<'b>, list: u32) -> Route<'b> {
        let data = self.root.formulas.data();
        let slots = data.parameters.part(data.lists.at(list).parameters).iter().map(|parameter| parameter.slot);
        let arguments = slots.filter_map(|slot| Some((slot, *from.arguments.get(&slot)?))).collect();
        Route { rank: self.ranks[&list], list, arguments }
    }

    fn reach(&mut self, route: Route<'b>, reached: Reached<F, T>) -> Result<(), Error> {
        let data = self.root.formulas.data();
        match self.pending.entry(route) {
            Occupied(mut known) => known.get_mut().times = self.root.fitting(known.get().times.plus(&reached.times))?,
            Vacant(new) => {
                if !new.key().arguments.is_empty() {
                    let groups = data.groups.part(data.lists.at(new.key().list).groups).iter();
                    let lines = groups.map(|group| group.lines.count).sum::<u32>() + LINES_PER_ROUTE;
                    let left = self.lines_left.checked_sub(lines);
                    self.lines_left = left.ok_or_else(|| self.root.refusal(Cause::TooManyRoutes))?;
                }
                new.insert(reached);
            }
        }
        Ok(())
    }
}

/// Those of the lines of `group` that can drop.
fn shares<'b, F: Formulas<'b>, T: Exact>(
    reader: &Reader<'_, F>,
    group: &Group,
    budget: &mut Budget,
) -> Result<Vec<Share<T>>, Error> {
    let data = reader.formulas.data();
    let rolls @ Rolls { most: 1.., .. } = reader.rolls(group.rolls)? else { return Ok(Vec::new()) };
    let scan = if let Method::Scanned(scan) = group.method { Some(data.scans.at(scan)) } else { None };
    let candidates = scan.map(|scan| Candidates::of(reader.formulas, group, scan)).transpose()?;
    let lines: Vec<u32> =
        candidates.as_ref().map_or_else(|| group.lines.indices().collect(), |all| all.lines().collect());
    let mut entries = Vec::new();
    for line in lines {
        let chance @ 1.. = reader.settled(data.lines.at(line).chance)? else { continue };
        entries.push(Entry { line, chance, class: candidates.as_ref().map_or(line, |all| all.class(line)) });
    }
    let is_each = scan.map_or(group.method == Method::Each, |scan| scan.is_each);
    let odds = match (scan.is_some_and(|scan| scan.uniqueness != Uniqueness::None), is_each) {
        _ if entries.is_empty() => Ok(Vec::new()),
        (true, true) => unique::of_each(&entries, rolls, budget),
        (true, false) => unique::of_picks(&entries, rolls, budget),
        (false, _) => {
            let total = if is_each { CERTAIN.into() } else { entries.iter().map(|entry| entry.chance).sum() };
            let per_unit: T = rolls.per_unit(total);
            let odds = |entry: &Entry| per_unit.times(&T::ratio(entry.chance, UNIT as u64)).ok_or(Cause::OddsTooFine);
            entries.iter().map(odds).collect()
        }
    };
    let odds = odds.map_err(|cause| reader.refusal(cause))?;
    Ok(entries.iter().zip(odds).map(|(entry, times)| Share { line: entry.line, times }).collect())
}
