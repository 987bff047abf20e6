//! Seeded random rules, and random things to do with them.

mod formula;
mod script;
mod tables;
mod values;

pub use script::Tally;
pub(crate) use script::identical;

use crate::Files;
use fastrand::Rng;
use formula::Writer;
use rules_compiler::Rules;
use values::{Domain, Kind};

const SHEET: &str = "Hero";

/// How large a set of rules is, and what it is made of.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Stats that are not inputs.
    pub stats: usize,
    /// Exported functions.
    pub functions: usize,
    /// Whether to keep to the arithmetic that the optimiser rewrites.
    pub is_arithmetic: bool,
}

impl Shape {
    /// Whether the stats must be kept from faulting, or the sheet would never get to its end.
    fn is_long(self) -> bool {
        self.stats > 20
    }
}

/// Tables, functions and one sheet.
pub struct RuleSet {
    /// Its seed and shape.
    pub name: String,
    /// What was compiled.
    pub files: Files,
    /// The compiled rules.
    pub rules: Rules,
    seed: u64,
    inputs: Vec<(String, Domain)>,
    /// Each takes the sheet, if it says so, and then values.
    functions: Vec<(String, bool, Vec<Domain>)>,
}

/// The sets that are also compiled to Rust.
pub fn compiled() -> impl Iterator<Item = RuleSet> {
    let shape = |stats, functions, is_arithmetic| Shape { stats, functions, is_arithmetic };
    let shapes =
        [(1, shape(140, 0, false)), (1, shape(70, 0, true)), (5, shape(12, 12, false)), (8, shape(5, 12, true))];
    let shapes = shapes.into_iter().flat_map(|(count, shape)| std::iter::repeat_n(shape, count));
    let first = option_env!("RULES_FIRST_COMPILED_SEED").map_or(0, |seed| seed.parse().unwrap());
    (first..).zip(shapes).map(|(seed, shape)| RuleSet::new(seed, shape))
}

/// The forms of one line, in the order they are tried. A formula that must fault is refused, and so gives way.
type Line = Vec<String>;

impl RuleSet {
    /// The rules of this seed and shape.
    pub fn new(seed: u64, shape: Shape) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut files = if shape.is_arithmetic { Files::default() } else { tables::files(&mut rng) };
        let mut writer = Writer::new(rng, shape.is_arithmetic);
        let mut lines = vec![vec![format!("SHEET:{SHEET}")], vec![formula::FUNCTIONS.join("\t")]];
        let inputs = inputs(&mut writer, shape, &mut lines);
        (0..shape.stats).for_each(|stat| self::stat(&mut writer, &format!("S{stat}"), shape, &mut lines));
        if shape.is_long() {
            // A fault in the last step has all the others to undo.
            lines.push(vec!["GLOBAL:Last\tMODIFY:Last|SET|1/(mod(In1+In2,7)-1)".to_owned()]);
        }
        let functions = (0..shape.functions).map(|function| export(&mut writer, format!("F{function}"), &mut lines));
        let functions = functions.collect();
        let name = format!("seed {seed} of {shape:?}");
        let rules = settle(&name, &mut files, lines);
        Self { name, files, rules, seed, inputs, functions }
    }
}

fn inputs(writer: &mut Writer, shape: Shape, lines: &mut Vec<Line>) -> Vec<(String, Domain)> {
    let mut kinds = vec![Kind::Integer, Kind::Integer, Kind::Integer, Kind::Number, Kind::Boolean];
    if !shape.is_arithmetic {
        kinds.extend([Kind::Number, Kind::Text, Kind::Dice, Kind::Pair, Kind::Row, Kind::Table, Kind::Column]);
    }
    let input = |(position, kind)| {
        let name = format!("In{position}");
        let domain = Domain::new(kind, &mut writer.rng);
        lines.push(vec![format!("INPUT:{}={name}{}", domain.kind.format(), domain.options())]);
        writer.names.push((name.clone(), kind));
        (name, domain)
    };
    kinds.into_iter().enumerate().map(input).collect()
}

fn stat(writer: &mut Writer, name: &str, shape: Shape, lines: &mut Vec<Line>) {
    let kind = writer.kind();
    let range = ["\tRANGE:0..100", "\tRANGE:-2.5..", "\tRANGE:..1000000"].get(writer.rng.usize(..20));
    let range = range.filter(|range| kind == Kind::Number || kind == Kind::Integer && !range.contains(".5"));
    let options = range.map_or(kind.default_option(), |range| range.to_string());
    lines.push(vec![format!("GLOBAL:{}={name}{options}", kind.format())]);
    let further = if kind.is_numeric() && writer.rng.usize(..4) == 0 { writer.rng.usize(1..4) } else { 0 };
    for position in 0..=further {
        let operations = ["SET", "MULTIPLY", "DIVIDE", "ADD", "ADD", "PERCENT", "MAX", "MIN"];
        let (operation, priority) = match position {
            0 => ("SET", -1),
            _ => (writer.pick(&operations), writer.rng.i32(-1..2)),
        };
        writer.has_running_value = position > 0;
        let depth = if position == 0 { writer.rng.usize(1..4) } else { writer.rng.usize(..2) };
        let mut forms = writer.forms(kind, depth);
        // One fault hides all other stats, so few of a sheet's stats may have one.
        if shape.is_long() || writer.rng.usize(..shape.stats) >= 4 {
            forms.remove(0);
        }
        let line = |form: String| match (operation, kind) {
            // Its parts may mix percentages with plain numbers.
            ("PERCENT", _) if kind != Kind::Integer || !shape.is_long() => {
                format!("MODIFY:{name}|PERCENT|({form})*1%|PRIORITY={priority}")
            }
            ("DIVIDE", _) if shape.is_long() => format!("MODIFY:{name}|DIVIDE|1+abs({form})|PRIORITY={priority}"),
            (_, Kind::Integer) if shape.is_long() => {
                format!("MODIFY:{name}|{operation}|mod({form},99)|PRIORITY={priority}")
            }
            _ => format!("MODIFY:{name}|{operation}|({form})|PRIORITY={priority}"),
        };
        lines.push(forms.into_iter().map(line).collect());
    }
    writer.has_running_value = false;
    writer.names.push((name.to_owned(), kind));
}

fn export(writer: &mut Writer, name: String, lines: &mut Vec<Line>) -> (String, bool, Vec<Domain>) {
    let stats = std::mem::take(&mut writer.names);
    let takes_sheet = writer.rng.usize(..3) > 0;
    let mut parameters = Vec::new();
    if takes_sheet {
        parameters.push(format!("hero:{SHEET}"));
        writer.names.extend(stats.iter().map(|(stat, kind)| (format!("hero.{stat}"), *kind)));
    }
    let kinds = [Kind::Integer, Kind::Number, writer.kind()];
    for (position, kind) in kinds.into_iter().enumerate() {
        parameters.push(format!("p{position}:{}", kind.format()));
        writer.names.push((format!("p{position}"), kind));
    }
    let result = Some(writer.kind()).filter(|&kind| kind != Kind::Row);
    let depth = writer.rng.usize(1..4);
    let line = |form| format!("FUNCTION:{name}({})\tVALUE:{form}", parameters.join(", "));
    lines.push(writer.forms(result.unwrap_or(Kind::Number), depth).into_iter().map(line).collect());
    writer.names = stats;
    (name, takes_sheet, kinds.map(Domain::whole_format).into())
}

/// Compiles the lines, moving on to the next form of each that is certain to fault.
fn settle(name: &str, files: &mut Files, mut lines: Vec<Line>) -> Rules {
    loop {
        files.take("hero.lst");
        let text = lines.iter().map(|forms| format!("{}\n", forms.first().map_or("", String::as_str)));
        files.add("hero.lst", text.collect::<String>());
        let report = match files.compile() {
            Ok(rules) => return rules,
            Err(report) => report,
        };
        for problem in report.problems().iter().filter(|problem| !problem.is_warning) {
            let is_certain_fault =
                ["can never be worked out", "has no row", "this divides"].iter().any(|it| problem.message.contains(it));
            let line = problem.place.as_ref().filter(|_| is_certain_fault).map(|(_, line, _)| line - 1);
            let line = line.unwrap_or_else(|| panic!("{name} is refused:\n{files}\n{}", problem.rendered));
            // A stat's own line answers for the value that its modifiers give.
            let is_modifier = |line: &usize| lines[*line].first().is_some_and(|form| !form.starts_with("GLOBAL"));
            let line = (line..lines.len()).find(is_modifier).unwrap_or_else(|| panic!("{name}:\n{files}\n{report}"));
            lines[line].remove(0);
        }
    }
}
