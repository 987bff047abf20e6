//! `.case` files: data files, and under `-- run --` calls of the `rules` command with what each must give.
//!
//! A command's formulas become further stats of its sheet, so that generated code works them out too.

use super::wanted::{Outcome, Wanted};
use crate::generated::Generated;
use crate::{Backend, Change, Files, files_in, on_each_backend, shared_data};
use rules_compiler::{Interpreter, Output, Report, Rules, Sources, Tuning};
use std::path::Path;

/// One line that starts with `$`.
#[derive(Debug, Default)]
pub struct Command {
    /// Its file and its words.
    pub name: String,
    files: Files,
    verb: String,
    layers: Vec<String>,
    sheet: Option<String>,
    inputs: Vec<(String, String)>,
    changes: Vec<Change>,
    /// Or the stat to explain.
    formulas: Vec<String>,
    wanted: Wanted,
}

/// The commands of every `.case` file, but for those that need data which this machine lacks.
pub fn scenarios() -> Vec<Command> {
    let mut commands = Vec::new();
    for (file, text) in files_in("cases").0.iter().filter(|(file, _)| file.ends_with(".case")) {
        let mut files = Files::parse(text);
        let run = format!("\n{}", files.take("run").unwrap_or_else(|| panic!("{file} runs nothing")));
        files.0.sort_by(|(a, _), (b, _)| Path::new(a).cmp(Path::new(b)));
        for step in run.split("\n$ ").skip(1) {
            let mut lines = step.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            let (line, wanted) = (lines.next().unwrap(), Wanted(lines.map(str::to_owned).collect()));
            commands.extend(Command::new(
                format!("{file}: {line}"),
                files.clone(),
                shlex::split(line).unwrap(),
                wanted,
            ));
        }
    }
    commands
}

impl Command {
    pub(super) fn new(name: String, files: Files, words: Vec<String>, wanted: Wanted) -> Option<Self> {
        let mut words = words.into_iter();
        let (verb, layers) = (words.next().unwrap(), vec![words.next().unwrap()]);
        let mut command = Self { name, files, verb, layers, wanted, ..Self::default() };
        while let Some(word) = words.next() {
            match word.as_str() {
                "--layer" => command.layers.extend(words.next()),
                "--sheet" => command.sheet = words.next(),
                "--set" => {
                    let assignment = words.next().unwrap();
                    let (name, value) = assignment.split_once('=').unwrap();
                    command.inputs.push((name.to_owned(), value.to_owned()));
                }
                "--" => command.formulas.extend(&mut words),
                _ if word.starts_with("--") => {
                    let change = words.next().and_then(|value| Change::parse(&word, &value));
                    let unknown = || panic!("{}: the case runner does not know `{word}`", command.name);
                    command.changes.push(change.unwrap_or_else(unknown));
                }
                _ => command.formulas.push(word),
            }
        }
        for layer in command.layers.iter_mut().filter(|layer| layer.contains("{data}")) {
            *layer = layer.replace("{data}", shared_data()?.to_str()?);
        }
        Some(command)
    }

    pub(super) fn runs_rules(&self) -> bool {
        matches!(self.verb.as_str(), "eval" | "explain")
    }

    /// Layers that are not among the case's own files are on disk, and come first.
    fn sources(&self) -> Sources {
        let inside = |layer: &str| {
            let files = self.files.0.iter().filter(|(path, _)| layer == "." || Path::new(path).starts_with(layer));
            files.collect::<Vec<_>>()
        };
        let on_disk: Vec<&String> = self.layers.iter().filter(|layer| inside(layer).is_empty()).collect();
        let mut sources = Sources::load(Path::new(""), &on_disk);
        let own = self.layers.iter().flat_map(|layer| inside(layer)).map(|(path, text)| (&**path, text.as_bytes()));
        sources.add_folder(&own.collect::<Vec<_>>());
        sources
    }

    fn sheet<'s>(&'s self, rules: &'s Rules) -> &'s str {
        self.sheet.as_deref().or(rules.sheets().next().map(|sheet| sheet.name())).unwrap_or("Answers")
    }

    /// The rules, with a stat for each formula.
    pub(super) fn compile(&self) -> Result<Rules, Report> {
        let rules = Rules::compile(self.sources())?;
        if self.formulas.is_empty() || self.verb == "explain" {
            return Ok(rules);
        }
        let row =
            |(position, formula): (usize, &String)| format!("Answer{position},\"{}\"\n", formula.replace('"', "\"\""));
        let table = "Stat,Formula\n".to_owned() + &self.formulas.iter().enumerate().map(row).collect::<String>();
        let mut sources = self.sources();
        sources.add(&format!("answers/{}.csv", self.sheet(&rules)), table.as_bytes());
        Rules::compile(sources)
    }

    /// Runs the command, on every back end if it runs rules.
    pub fn problems(&self, bundle: &[Generated]) -> Vec<String> {
        let mut outcomes = Vec::new();
        match (self.compile(), self.verb.as_str()) {
            (Err(report), _) => outcomes.push(("the compiler".to_owned(), Err(report.to_string()))),
            (Ok(_), "check") => outcomes.push(("the compiler".to_owned(), Ok(String::new()))),
            (Ok(rules), "emit") => outcomes.push(("the emitter".to_owned(), rules.to_rust(&Output::default()))),
            (Ok(rules), "eval" | "explain") => {
                on_each_backend(&rules, Some(Generated::find(bundle, &self.name)), |name, backend| {
                    outcomes.push((name.to_owned(), self.evaluate(&rules, backend)));
                })
            }
            (_, verb) => panic!("{}: the case runner does not know `{verb}`", self.name),
        }
        let problem = |(name, outcome)| Some(format!("{} in {name}: {}", self.name, self.wanted.problem(&outcome)?));
        outcomes.into_iter().filter_map(problem).collect()
    }

    fn evaluate(&self, rules: &Rules, backend: &dyn Backend) -> Outcome {
        let (sheet, parser) = (self.sheet(rules), Interpreter::new(rules, Tuning::Plain));
        let inputs = self.inputs.iter().map(|(name, text)| Ok((name.as_str(), parser.parse_input(sheet, name, text)?)));
        let inputs = inputs.collect::<Result<Vec<_>, Report>>().map_err(|report| report.to_string())?;
        let mut subject = backend.instantiate(sheet, &inputs).map_err(|error| error.to_string())?;
        for change in &self.changes {
            subject.change(change).map_err(|error| error.to_string())?;
        }
        if self.verb == "explain" {
            return Ok(subject.explain(&self.formulas[0]).ok_or("there is no such stat")?.to_string());
        }
        if self.formulas.is_empty() {
            return Ok(subject.stats().iter().map(|(name, value)| format!("{name}\t{value}\n")).collect());
        }
        let answers = (0..self.formulas.len()).map(|position| subject.get(&format!("Answer{position}")).unwrap());
        Ok(answers.map(|answer| format!("{answer}\n")).collect())
    }
}
