//! The objects of one scope, as lines define, copy, modify and forget them.

use super::record::{Action, Record, Statement};
use crate::base::diagnostic::{Diagnostic, Diagnostics, list};
use crate::base::names::folded;
use crate::source::{Snippet, Sources};
use rules_runtime::case;
use std::collections::{HashMap, HashSet};

pub(super) struct Roster<'a> {
    pub(super) scope: Snippet<'a>,
    /// Whether a repeated key adds to its object, which is otherwise defined only once.
    accumulates: bool,
    /// `None` where one was forgotten.
    records: Vec<Option<Record<'a>>>,
    /// The records of each key, which differ in their categories.
    positions: HashMap<String, Vec<usize>>,
    /// Keys that a filter kept out, or whose lines were refused. Lines about them are dropped in silence.
    absent: HashSet<String>,
    waiting: Vec<Statement<'a>>,
}

impl<'a> Roster<'a> {
    pub(super) fn new(scope: Snippet<'a>, accumulates: bool) -> Self {
        Self {
            scope,
            accumulates,
            records: Vec::new(),
            positions: HashMap::new(),
            absent: HashSet::new(),
            waiting: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, statement: Statement<'a>) {
        self.waiting.push(statement);
    }

    pub(super) fn leave_out(&mut self, key: &str) {
        self.absent.insert(folded(key));
    }

    /// Carries out the lines of one layer.
    pub(super) fn settle(&mut self, sources: &Sources, diagnostics: &mut Diagnostics) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_by_key(|statement| statement.action);
        for statement in waiting {
            if statement.action == Action::Define {
                self.define(statement.record, sources, diagnostics);
                continue;
            }
            let Some(position) = self.target(&statement, diagnostics) else { continue };
            let Statement { action, target, record: later, .. } = statement;
            let is_renamed = !case::equal(&later.object.name, &target);
            let original =
                if action == Action::Copy { self.records[position].clone() } else { self.records[position].take() };
            let Some(mut record) = original.filter(|_| action != Action::Forget) else { continue };
            if action == Action::Copy || is_renamed {
                record.object.name = later.object.name.clone();
            }
            if action == Action::Copy {
                record.title = later.title.clone();
                record.date = later.date.clone();
                record.category = later.category.clone().or(record.category);
            }
            record.extend(later);
            if action == Action::Copy || is_renamed {
                self.define(record, sources, diagnostics);
            } else {
                self.records[position] = Some(record);
            }
        }
    }

    /// The records called `key`, of `category` if that is given.
    fn matching(&self, key: &str, category: Option<&str>) -> Vec<(usize, &Record<'a>)> {
        let positions = self.positions.get(&folded(key)).into_iter().flatten();
        let records = positions.filter_map(|&position| Some((position, self.records[position].as_ref()?)));
        let suits = |own: Option<&str>| own.zip(category).is_none_or(|(own, wanted)| case::equal(own, wanted));
        records.filter(|(_, record)| suits(record.category.as_deref())).collect()
    }

    fn define(&mut self, record: Record<'a>, sources: &Sources, diagnostics: &mut Diagnostics) {
        let known = self.matching(&record.object.name, record.category.as_deref()).first().map(|&(at, _)| at);
        let Some(earlier) = known.and_then(|position| self.records[position].as_mut()) else {
            self.positions.entry(folded(&record.object.name)).or_default().push(self.records.len());
            return self.records.push(Some(record));
        };
        if self.accumulates {
            return earlier.extend(record);
        }
        let [first, second] = [&*earlier, &record].map(|record| record.object.name.span);
        let is_newer = earlier.date.as_deref() < record.date.as_deref();
        // One file can be listed twice, with filters that overlap.
        let is_same_line = sources.place(first) == sources.place(second);
        if sources.files[first.file].layer < sources.files[second.file].layer && !is_same_line || is_newer {
            *earlier = record;
        } else if record.has_effects() && !is_same_line {
            let problem =
                Diagnostic::at(second, format!("`{}` is already defined, so this line is dropped", record.object.name));
            diagnostics.warn(problem.related(first, "this one stays").help("to add to it, write `.MOD` after its key"));
        }
    }

    fn target(&self, statement: &Statement<'a>, diagnostics: &mut Diagnostics) -> Option<usize> {
        let key = &statement.target;
        let category = statement.target_category.as_deref();
        let categories = |records: &[(usize, &Record<'a>)]| {
            list(records.iter().filter_map(|(_, record)| record.category.as_ref()), "and")
        };
        let problem = match &self.matching(key, category)[..] {
            &[(only, _)] => return Some(only),
            [] if statement.action == Action::Forget || self.absent.contains(&folded(key)) => return None,
            [] => {
                let within = category.map_or(String::new(), |category| format!(" in the category `{category}`"));
                let problem = Diagnostic::at(
                    key.span,
                    format!("the scope `{}` has no object called `{key}`{within}", self.scope),
                );
                match &self.matching(key, None)[..] {
                    [] => {
                        let known = self.records.iter().flatten().map(|record| &*record.object.name);
                        problem.suggest(key, diagnostics.candidates(known))
                    }
                    others => problem.help(format!("there is one in {}", categories(others))),
                }
            }
            several => Diagnostic::at(key.span, format!("there is a `{key}` in {}", categories(several)))
                .help(format!("say which is meant, with `CATEGORY=…|{key}`")),
        };
        diagnostics.report(problem);
        None
    }

    /// The objects that remain. Each that has a category also goes by `Category|Key`, and only by that if others share its key.
    pub(super) fn finish(self) -> Vec<Record<'a>> {
        let mut records = self.records;
        for positions in self.positions.values() {
            let is_shared = positions.iter().filter(|&&position| records[position].is_some()).count() > 1;
            for &position in positions {
                let Some(Record { object, category: Some(category), .. }) = &mut records[position] else { continue };
                let qualified = format!("{category}|{}", object.name);
                if is_shared {
                    object.name = Snippet::standing_for(qualified, object.name.span);
                } else {
                    object.other_key = Some(qualified);
                }
            }
        }
        records.into_iter().flatten().collect()
    }
}
