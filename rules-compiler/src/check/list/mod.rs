//! Random lists: their references to each other and to tables, their formulas and their properties.

mod archetype;
mod column;
mod group;
mod line;
mod nesting;
mod property;
mod rows;
mod setting;
mod slip;
mod subject;
mod text;
mod unique;

pub(super) use rows::{Members, Selection};
pub(crate) use setting::{Given, Setting};
pub(crate) use unique::Unique;

use super::table::computed::Work;
use super::{Checked, Export, function};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::names::{Names, significant};
use crate::lang::Format;
use crate::program::schema::{Archetype, Parameter, ParameterKind, Property, Purpose};
use crate::syntax::model::list::{self as model, Mode};
use rules_runtime::list::record::{Amount, Quantity, Target};
use rules_runtime::list::without_extension;
use rules_runtime::{Text, case};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

/// All lists. It is empty if a problem was reported for any.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    /// In the order of the significant characters of their names.
    pub(crate) all: Vec<List>,
    /// Each list comes after all that it uses.
    pub(crate) order: Vec<usize>,
    /// In the order of their names.
    pub(crate) archetypes: Vec<Archetype>,
    pub(crate) properties: Vec<Property>,
    /// The name and format of each parameter. Lists that agree on both share it.
    pub(crate) slots: Vec<(String, Format)>,
    pub(crate) formulas: Vec<(Purpose, Export)>,
    /// For each formula, the rows that it is worked out for while rolling, if it takes one.
    #[cfg_attr(not(feature = "review"), expect(dead_code))]
    pub(crate) formula_rows: Vec<Option<Vec<usize>>>,
    /// Those that formulas choose among.
    pub(crate) texts: Vec<Text>,
}

#[derive(Debug)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Parameter>,
    /// For each parameter.
    pub(crate) slots: Vec<usize>,
    pub(crate) groups: Vec<Group>,
    pub(crate) drops_at_most_one: bool,
    /// Whether it, or a list in it, has parameters. Any other is proved not to fault.
    pub(crate) may_fault: bool,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub(crate) mode: Mode,
    pub(crate) span: Span,
    pub(crate) rolls: Amount,
    pub(crate) unique: Option<Unique>,
    /// With one for each row of a `rows:` line.
    pub(crate) lines: Vec<Line>,
    /// They cover all its lines.
    pub(crate) stretches: Vec<Stretch>,
    /// If a formula sets `rolls`, the most steps that one roll takes. Otherwise 0.
    pub(crate) steps: u32,
}

/// Consecutive lines of a group. Without a window, they all take part in every roll.
#[derive(Debug)]
pub(crate) struct Stretch {
    pub(crate) lines: Range<usize>,
    pub(crate) window: Option<rows::Window>,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) target: Target,
    pub(crate) chance: Quantity,
    pub(crate) settings: Vec<Setting>,
}

impl Lists {
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.all.iter().flat_map(|list| &list.groups).flat_map(|group| &group.lines)
    }
}

impl Line {
    /// How many words a drop needs for the properties that are rolled.
    pub(crate) fn rolled_words(&self) -> usize {
        let width =
            |setting: &Setting| if let Given::Rolled(encoding, _) = setting.value { encoding.width() } else { 0 };
        if matches!(self.target, Target::Archetype(_)) { self.settings.iter().map(width).sum() } else { 0 }
    }
}

struct ListChecker<'c> {
    checked: &'c Checked,
    diagnostics: &'c mut Diagnostics,
    written: &'c [&'c model::List<'c>],
    names: Names<usize>,
    /// For each list.
    parameters: Vec<Outcome<Vec<Parameter>>>,
    archetypes: archetype::Archetypes,
    known: slip::Known,
    properties: property::Properties,
    formulas: Vec<(Purpose, Export)>,
    formula_rows: Vec<Option<Vec<usize>>>,
    texts: text::Texts,
    /// By the place of each `rows:` line.
    members: HashMap<Span, Outcome<Rc<Members>>>,
    work: Work,
    /// For formulas that are only typed to learn their format.
    unheard: Diagnostics,
}

pub(super) fn check(written: &[model::List<'_>], checked: &Checked, diagnostics: &mut Diagnostics) -> Lists {
    let mut names = Names::new("list");
    let mut written = in_effect(written);
    written.retain(|list| names.declare(&list.name, list.name.span, diagnostics).is_ok());
    let parameters = written.iter().map(|list| parameters(list, checked, diagnostics)).collect();
    let checker = ListChecker {
        checked,
        diagnostics,
        written: &written,
        names,
        parameters,
        archetypes: archetype::Archetypes::default(),
        known: slip::Known::default(),
        properties: property::Properties::default(),
        formulas: Vec::new(),
        formula_rows: Vec::new(),
        texts: text::Texts::default(),
        members: HashMap::new(),
        work: Work::default(),
        unheard: Diagnostics::default(),
    };
    checker.finish().unwrap_or_default()
}

/// The lists that no later layer replaces, in the order of their names.
fn in_effect<'w, 'a>(written: &'w [model::List<'a>]) -> Vec<&'w model::List<'a>> {
    let mut by_name = BTreeMap::<String, Vec<&model::List<'_>>>::new();
    for list in written {
        let namesakes = by_name.entry(significant(&list.name)).or_default();
        // Two in one layer stay, to be reported.
        if matches!(namesakes[..], [earlier] if earlier.layer < list.layer) {
            namesakes.clear();
        }
        namesakes.push(list);
    }
    by_name.into_values().flatten().collect()
}

fn parameters(list: &model::List<'_>, checked: &Checked, diagnostics: &mut Diagnostics) -> Outcome<Vec<Parameter>> {
    let parameters = function::parameters(&list.parameters, &checked.tables, &checked.sheet_names, diagnostics)?;
    if list.lacks_parameters {
        return Err(diagnostics.earlier());
    }
    diagnostic::all(parameters.into_iter().map(|parameter| {
        match parameter.kind {
            ParameterKind::Value(_) => Ok(parameter),
            ParameterKind::Sheet(_) => diagnostics.fail(
                Diagnostic::at(parameter.span, "a list cannot take a whole sheet")
                    .help("give it a parameter for each stat that it needs"),
            ),
        }
    }))
}

/// The format of a list's parameter.
fn format(parameter: &Parameter) -> Format {
    match parameter.kind {
        ParameterKind::Value(format) => format,
        ParameterKind::Sheet(_) => unreachable!("a list takes no sheets"),
    }
}

impl ListChecker<'_> {
    fn finish(mut self) -> Outcome<Lists> {
        self.find_members();
        self.infer_properties();
        self.columns();
        let mut groups: Vec<_> = (0..self.written.len()).map(|list| self.groups(list)).collect();
        let order = self.order(&mut groups);
        let sizes = nesting::measure(&order, &mut groups, self.written, self.diagnostics)?;
        let (archetypes, renumbered) = self.archetypes.sorted(&self.checked.tables);
        let mut all = Vec::new();
        let mut slots = Vec::<(String, Format)>::new();
        for (((written, groups), parameters), size) in self.written.iter().zip(groups).zip(self.parameters).zip(sizes) {
            let mut groups = groups?;
            let parameters = parameters?;
            for line in groups.iter_mut().flat_map(|group| &mut group.lines) {
                if let Target::Archetype(archetype) = &mut line.target {
                    *archetype = renumbered[*archetype as usize];
                }
            }
            let slot = |parameter: &Parameter| {
                let key = (significant(&parameter.name), format(parameter));
                slots.iter().position(|known| *known == key).unwrap_or_else(|| {
                    slots.push(key);
                    slots.len() - 1
                })
            };
            let name = super::tidy(&written.name);
            let span = written.name.span;
            let slots = parameters.iter().map(slot).collect();
            let drops_at_most_one = size.drops <= 1;
            all.push(List { name, span, parameters, slots, groups, drops_at_most_one, may_fault: size.may_fault });
        }
        let properties = self.properties.finish()?;
        Ok(Lists {
            all,
            order,
            archetypes,
            properties,
            slots,
            formulas: self.formulas,
            formula_rows: self.formula_rows,
            texts: self.texts.all,
        })
    }

    fn get(&self, name: &str) -> Option<usize> {
        self.names.get(name).or_else(|| self.names.get(without_extension(name)))
    }

    fn find(&mut self, name: &str) -> Result<usize, Diagnostic> {
        self.get(name).map_or_else(|| self.names.resolve(without_extension(name), self.diagnostics), Ok)
    }

    /// The list that a line of `user` names, which gets from there the parameters that the line does not set.
    fn nested(&mut self, user: usize, name: &str, line: &model::Line<'_>) -> Outcome<usize> {
        let span = line.span;
        let list = self.find(name).map_err(|problem| {
            let ends_so = |path: &&str| path.rsplit_once('/').is_some_and(|(_, end)| case::same_name(end, name));
            let problem = match self.diagnostics.candidates(self.names.iter()).find(ends_so) {
                Some(path) => problem.help(format!("a list is named by its whole path, like `list:{path}`")),
                None => problem,
            };
            self.diagnostics.report(problem.placed(span))
        })?;
        self.diagnostics.refer(span, self.written[list].name.span);
        let (Ok(given), Ok(wanted)) = (&self.parameters[user], &self.parameters[list]) else {
            return Ok(list);
        };
        let is_set = |wanted: &Parameter| line.settings.iter().any(|set| case::same_name(&set.name, &wanted.name));
        let passed =
            wanted.iter().filter(|wanted| !is_set(wanted)).map(|wanted| {
                let declaration = format!("{}:{}", wanted.name, self.checked.tables.format_name(format(wanted)));
                let problem = Diagnostic::at(span, format!("the list `{name}` needs the parameter `{declaration}`"))
                    .related(wanted.span, "declared here");
                match given.iter().find(|given| case::same_name(&given.name, &wanted.name)) {
                    Some(given) if format(given) == format(wanted) => Ok(()),
                    Some(given) => self.diagnostics.fail(problem.related(given.span, "this has another format")),
                    None => self.diagnostics.fail(problem.help(format!(
                        "add `@params {declaration}` to this list, or `{}=(…)` to this line",
                        wanted.name
                    ))),
                }
            });
        diagnostic::all(passed).map(|_| list)
    }
}
