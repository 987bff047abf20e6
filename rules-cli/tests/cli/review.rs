//! The review of random rules, against what the interpreter does in every state of a sheet.

use rules_compiler::{ErrorKind, Instance, Interpreter, Rng, Rules, Sources, Tuning, Value};
use rules_runtime::random::Generator;

struct Writer(Rng);

impl Writer {
    fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[(self.0.next_u64() % choices.len() as u64) as usize]
    }

    /// Fills in each `#` with a number, and each `?` with a condition.
    fn fill(&mut self, pattern: &str, depth: u32) -> String {
        let part = |character| {
            let choices: &[&str] = match (character, depth) {
                ('#', 0) => &["A", "B", "Free", "Boosted", "1", "2", "3"],
                ('#', _) => &[
                    "A",
                    "Boosted",
                    "(#+#)",
                    "(#-#)",
                    "(#*#)",
                    "(#/#)",
                    "max(#,#)",
                    "if(?,#,#)",
                    "iferror(#,#)",
                    "T[#].V",
                    "lookup(T,#,\"V\",\"LASTLTEQ\")",
                    "clamp(floor(#),1,4)",
                ],
                ('?', _) => &["(#>#)", "(#=#)", "(#<=#)", "(#>#&&#<#)"],
                _ => return character.to_string(),
            };
            let choice = self.pick(choices);
            self.fill(choice, depth.saturating_sub(1))
        };
        pattern.chars().map(part).collect()
    }

    fn modifier(&mut self) -> String {
        let source = self.pick(&["", "", "BUFF:One  ", "BUFF:Two  "]);
        let effect = self.pick(&["ADD|#", "SET|#", "ADD|1|TYPE=x", "ADD|2|TYPE=x", "ADD|-1|TYPE=x", "SET|value()+1"]);
        let options = self.pick(&["", "", "|PRIORITY=1", "|IF=?"]);
        self.fill(&format!("{source}MODIFY:Result|{effect}{options}"), 2)
    }
}

const START: &str = "SHEET:S\nINPUT:INTEGER=A  RANGE:1..4\nINPUT:INTEGER=B  RANGE:0..2\nINPUT:NUMBER=Free\n\
    GLOBAL:NUMBER=Boosted  DEFAULT:1\nGLOBAL:NUMBER=Result\nDYNAMICSCOPE:BUFF\nBUFF:Boost  MODIFY:Boosted|ADD|-1\n";

/// Each modifier gets a line of its own.
fn compile(modifiers: &[String]) -> Option<Rules> {
    let mut text = START.to_owned();
    for source in ["BUFF:One", "BUFF:Two"] {
        text += &format!("{source}\n");
        modifiers.iter().filter_map(|line| line.strip_prefix(source)).for_each(|rest| text += &format!("{rest}\n"));
    }
    modifiers.iter().filter(|line| line.starts_with("MODIFY")).for_each(|line| text += &format!("{line}\n"));
    let mut sources = Sources::default();
    sources.add("s.lst", text.as_bytes());
    sources.add("T.csv", b"K,V\n1,0\n2,\n3,5\n4,2\n");
    Rules::compile(sources).ok()
}

/// `Result`, or the fault, for a spread of inputs with each set of objects.
fn outcomes(rules: &Rules) -> Vec<Result<Option<Value>, rules_compiler::Error>> {
    let interpreter = Interpreter::new(rules, Tuning::Plain);
    let outcome = |case: i32| {
        let free = [-1.0, 0.0, 2.5][(case / 12 % 3) as usize];
        let inputs = [("A", (case % 4 + 1).into()), ("B", (case / 4 % 3).into()), ("Free", free.into())];
        let mut sheet: Instance = interpreter.instantiate("S", &inputs)?;
        let mut granted =
            ["Boost", "One", "Two"].into_iter().enumerate().filter(|(bit, _)| (case / 36) >> bit & 1 == 1);
        granted.try_for_each(|(_, name)| sheet.grant("BUFF", name)).map(|()| sheet.get("Result"))
    };
    (0..36 * 8).map(outcome).collect()
}

#[test]
fn no_fault_is_unlisted_and_no_idle_modifier_matters() {
    let mut faults = 0;
    let mut idle = 0;
    for seed in 0..250 {
        let mut writer = Writer(Rng::new(seed));
        let modifiers: Vec<String> = (0..3).map(|_| writer.modifier()).collect();
        let Some(rules) = compile(&modifiers) else { continue };
        let before = outcomes(&rules);
        let risks = rules.risks();
        let kinds = [ErrorKind::DivisionByZero, ErrorKind::MissingRow, ErrorKind::EmptyCell];
        for fault in
            before.iter().filter_map(|outcome| outcome.as_ref().err()).filter(|fault| kinds.contains(&fault.kind()))
        {
            faults += 1;
            assert!(risks.iter().any(|risk| risk.place == fault.place()), "{fault} is unlisted in {modifiers:#?}");
        }
        for warning in
            rules.idle_rules().problems().iter().filter(|warning| warning.message.starts_with("this modifier"))
        {
            // The lines are in the order that `compile` wrote them.
            let mut ordered = modifiers.clone();
            let group =
                |line: &String| ["BUFF:One", "BUFF:Two", "MODIFY"].iter().position(|start| line.starts_with(start));
            ordered.sort_by_key(group);
            let number = |(position, line)| START.lines().count() + 2 + position + group(line).unwrap().min(1);
            let position =
                ordered.iter().enumerate().position(|each| number(each) == warning.place.as_ref().unwrap().1);
            ordered.remove(position.unwrap());
            let after = outcomes(&compile(&ordered).unwrap());
            let is_same = before.iter().zip(&after).all(|(a, b)| a.is_err() || a.as_ref().ok() == b.as_ref().ok());
            assert!(is_same, "{}\nin {modifiers:#?}", warning.rendered);
            idle += 1;
        }
    }
    assert!(faults > 1000 && idle > 20, "only {faults} faults and {idle} idle modifiers were tried");
}
