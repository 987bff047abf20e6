//! A command that runs rules, carried out on every back end.
//!
//! Its formulas become further stats of its sheet, so that generated code works them out too.
//! One that passes the sheet to a function becomes a function itself.

use super::Command;
use super::wanted::Outcome;
use crate::generated::Generated;
use crate::{Argument, Backend, Change, on_each_backend};
use rules_compiler::{Interpreter, Report, Rules, Sources, Tuning};

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Eval,
    Explain,
    Describe,
    Odds,
}

/// The meaning of a command's words.
pub struct Trial<'c> {
    pub(super) command: &'c Command,
    verb: Verb,
    layers: Vec<&'c str>,
    sheet: Option<&'c str>,
    inputs: Vec<(&'c str, &'c str)>,
    /// Each flag with its value.
    steps: Vec<(&'c str, &'c str)>,
    /// The formulas, the stat to explain, the object to describe or the list.
    operands: Vec<&'c str>,
}

impl<'c> Trial<'c> {
    /// Reads `command`, unless it runs no rules.
    pub fn of(command: &'c Command) -> Option<Self> {
        let mut words = command.words.iter().map(String::as_str);
        let verb = match words.next()? {
            "eval" => Verb::Eval,
            "explain" => Verb::Explain,
            "describe" => Verb::Describe,
            "odds" => Verb::Odds,
            _ => return None,
        };
        let mut trial = Self {
            command,
            verb,
            layers: vec![words.next().unwrap()],
            sheet: None,
            inputs: Vec::new(),
            steps: Vec::new(),
            operands: Vec::new(),
        };
        while let Some(word) = words.next() {
            match word {
                "--layer" => trial.layers.extend(words.next()),
                "--sheet" => trial.sheet = words.next(),
                "--set" => trial.inputs.push(words.next().unwrap().split_once('=').unwrap()),
                "--" => trial.operands.extend(&mut words),
                _ if word.starts_with("--") => trial.steps.push((word, words.next().unwrap())),
                _ => trial.operands.push(word),
            }
        }
        Some(trial)
    }

    fn sources(&self) -> Sources {
        Sources::load(&self.command.folder, &self.layers)
    }

    fn sheet<'s>(&'s self, rules: &'s Rules) -> &'s str {
        self.sheet.or(rules.sheets().next().map(|sheet| sheet.name())).unwrap_or("Answers")
    }

    /// The rules, with a stat for each formula.
    pub(super) fn compile(&self) -> Result<Rules, Report> {
        let rules = Rules::compile(self.sources())?;
        if self.operands.is_empty() || self.verb != Verb::Eval {
            return Ok(rules);
        }
        let sheet = self.sheet(&rules);
        let plain = self.with_answers(sheet, |formula| formula.to_owned())?;
        if self.steps.is_empty() || Interpreter::new(&plain, Tuning::Plain).instantiate(sheet, &[]).is_ok() {
            return Ok(plain);
        }
        // A number that only has a value after the steps needs one before them too.
        self.with_answers(sheet, |formula| format!("iferror({formula}, -0.125)")).or(Ok(plain))
    }

    fn with_answers(&self, sheet: &str, stat: impl Fn(&str) -> String) -> Result<Rules, Report> {
        let mut table = "Stat,Formula\n".to_owned();
        let mut functions = String::new();
        for (position, formula) in self.operands.iter().enumerate() {
            if passes(sheet, formula) {
                functions += &format!("FUNCTION:Answer{position}({sheet}:{sheet})\tVALUE:{formula}\n");
            } else {
                table += &format!("Answer{position},\"{}\"\n", stat(formula).replace('"', "\"\""));
            }
        }
        let mut sources = self.sources();
        sources.add(&format!("answers/{sheet}.csv"), table.as_bytes());
        if !functions.is_empty() {
            sources.add("answers/functions.lst", functions.as_bytes());
        }
        Rules::compile(sources)
    }

    /// How each back end falls short of what is wanted.
    pub fn problems(&self, bundle: &[Generated]) -> Vec<String> {
        let Command { name, wanted, .. } = self.command;
        let mut outcomes = Vec::new();
        match self.compile() {
            Err(report) => outcomes.push(("the compiler".to_owned(), Err(report.to_string()))),
            Ok(rules) => on_each_backend(&rules, Some(Generated::find(bundle, name)), |place, backend| {
                let outcome =
                    if self.verb == Verb::Odds { self.odds(&rules, backend) } else { self.evaluate(&rules, backend) };
                outcomes.push((place.to_owned(), outcome));
            }),
        }
        let problem = |(place, outcome)| Some(format!("{name} in {place}: {}", wanted.problem(&outcome)?));
        outcomes.into_iter().filter_map(problem).collect()
    }

    fn odds(&self, rules: &Rules, backend: &dyn Backend) -> Outcome {
        let parser = Interpreter::new(rules, Tuning::Plain);
        let list = parser.list(self.operands[0]).map_err(|report| report.to_string())?;
        let arguments = self.inputs.iter().map(|&(name, text)| Ok((name, list.parse_argument(name, text)?)));
        let arguments = arguments.collect::<Result<Vec<_>, Report>>().map_err(|report| report.to_string())?;
        let odds = backend.odds(list.name(), &arguments).map_err(|error| error.to_string())?;
        Ok(odds.iter().map(|(archetype, odds)| format!("{archetype}\t{odds}\n")).collect())
    }

    fn evaluate(&self, rules: &Rules, backend: &dyn Backend) -> Outcome {
        let sheet = self.sheet(rules);
        let parser = Interpreter::new(rules, Tuning::Plain);
        let inputs = self.inputs.iter().map(|&(name, text)| Ok((name, parser.parse_input(sheet, name, text)?)));
        let inputs = inputs.collect::<Result<Vec<_>, Report>>().map_err(|report| report.to_string())?;
        let (pools, inputs): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|(name, _)| parser.is_pool(sheet, name));
        let steps = Change::parse_all(&self.steps, sheet, &parser).map_err(|report| report.to_string())?;
        let mut subject = backend.instantiate(sheet, &inputs).map_err(|error| error.to_string())?;
        for change in pools.into_iter().map(|(pool, level)| Change::Set(pool.to_owned(), level)).chain(steps) {
            subject.change(&change).map_err(|error| error.to_string())?;
        }
        if self.verb == Verb::Describe {
            let (scope, name) = self.operands[0].split_once(':').unwrap();
            return subject.describe(scope, name).map(|text| text + "\n").map_err(|error| error.to_string());
        }
        if self.verb == Verb::Explain {
            return Ok(subject.explain(self.operands[0]).ok_or("there is no such stat")?.to_string());
        }
        if self.operands.is_empty() {
            return Ok(subject.stats().iter().map(|(name, value)| format!("{name}\t{value}\n")).collect());
        }
        let answer = |position| {
            let name = format!("Answer{position}");
            let answer = subject.get(&name).map_or_else(|| backend.call(&name, &[Argument::Sheet(&*subject)]), Ok);
            answer.map(|answer| format!("{answer}\n")).map_err(|error| error.to_string())
        };
        (0..self.operands.len()).map(answer).collect()
    }
}

/// Whether `formula` has the whole `sheet` as the first argument of a call.
fn passes(sheet: &str, formula: &str) -> bool {
    [",", ")"].iter().any(|end| formula.contains(&format!("({sheet}{end}")))
}
