//! What the front end decides and records, which no later stage has a say in.

use rules_compiler::{Analysis, Mark, Rules, Sources};

fn sources(files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    files.iter().for_each(|(path, text)| sources.add(path, text.as_bytes()));
    sources
}

fn errors(files: &[(&str, &str)]) -> Vec<String> {
    let report = Analysis::of(&sources(files)).report;
    report.problems().iter().filter(|problem| !problem.is_warning).map(|problem| problem.message.clone()).collect()
}

/// These cases are the language's definition of "might fault". Moving one to the other list breaks games.
#[test]
fn a_list_without_parameters_takes_the_formulas_that_cannot_fault() {
    let safe = [
        "10/randbetween(1,5)",
        "10/(randbetween(1,5)*2-3)",
        "1000/randbetween(1,1000000)",
        "iferror(1000/randbetween(0,1000000),0)",
        "100*rand()^2",
        "sqrt(rand())*10",
        "ln(1+rand())*10",
        "roll(3d6)*roll(100d100)",
        "mod(randbetween(-5000,5000),7)",
        "10/(randbetween(1,100000)%6+1)",
        "10*sin(rand()*100)",
        "if(rand()<0.5,1,randbetween(5,50000))",
        "randbetween(1,roll(2d6))",
        "clamp(iferror(1/rand(),0),1,100)",
        "choose(randbetween(1,3),10,20,50)",
        "Prize[randbetween(1,3)].Gold",
    ];
    let risky = [
        "10/randbetween(0,5)",
        "10/(randbetween(1,5)*2-4)",
        "10/randbetween(-100000,100000)",
        "1/rand()",
        "iferror(1/rand(),0)",
        "sqrt(rand()-0.5)",
        "ln(rand())",
        "randbetween(1,100000)*randbetween(1,100000)",
        "randbetween(3,roll(2d6))",
        "choose(randbetween(1,4),10,20,50)",
        "Prize[randbetween(1,4)].Gold",
    ];
    let check =
        |formula| errors(&[("a.list", &format!("coin n=({formula})")), ("Prize.csv", "Rank,Gold\n1,5\n2,9\n3,20\n")]);
    for formula in safe {
        assert_eq!(check(formula), [""; 0], "{formula}");
    }
    for formula in risky {
        assert_eq!(check(formula), ["this might fault, which a list without parameters cannot report"], "{formula}");
    }
}

/// And these are its definition of "can never be worked out".
#[test]
fn a_fault_is_certain_if_constants_cause_it_and_no_condition_avoids_it() {
    let is_refused = |formula: &str| {
        let rules = format!(
            "INPUT:Level\nGLOBAL:Zero\nGLOBAL:Two\nMODIFY:Two|SET|Zero+2\nGLOBAL:Open  OPEN:YES\n\
             GLOBAL:Raised\nDYNAMICSCOPE:BUFF\nBUFF:Up  MODIFY:Raised|ADD|1\nGLOBAL:X\nMODIFY:X|SET|{formula}\n"
        );
        match &errors(&[("a.lst", &rules)])[..] {
            [] => false,
            [only] if only.starts_with("`X` can never be worked out") => true,
            others => panic!("{formula}: {others:?}"),
        }
    };
    for certain in
        ["1/0", "Level/Zero", "1/(Two-2)", "sqrt(-Two)", "if(Two>1,1/0,1)", "iferror(1/0,2/Zero)", "1/value()"]
    {
        assert!(is_refused(certain), "{certain}");
    }
    for avoidable in ["1/Level", "1/Open", "1/Raised", "if(Level>0,1/0,1)", "if(Two<1,1/0,1)", "iferror(1/Zero,2)"] {
        assert!(!is_refused(avoidable), "{avoidable}");
    }
}

#[test]
fn a_lost_modifier_does_not_make_its_stat_a_constant() {
    let rules = "GLOBAL:Speed\nMODIFY:Sped|SET|2\nGLOBAL:Delay\nMODIFY:Delay|SET|10/Speed\n";
    assert_eq!(errors(&[("a.lst", rules)]), ["there is no stat called `Sped`"]);
}

#[test]
fn names_are_resolved_beside_mistakes_and_through_folding() {
    let files = [
        ("Gear.csv", "Name,Damage\nAxe,7\n"),
        (
            "hero.lst",
            "INPUT:Level\nGLOBAL:Attack\nMODIFY:Attack|SET|Twice(Gear[\"Axe\"].Damage)+Level+Levl\nFUNCTION:Twice(x:NUMBER)  VALUE:2*x\n",
        ),
    ];
    let analysis = Analysis::of(&sources(&files));
    assert_eq!(analysis.report.problems().len(), 1);
    let place = |mark: &Mark| format!("{}:{}:{}", mark.file, mark.start.0, mark.start.1);
    let references: Vec<String> =
        analysis.references.iter().map(|[usage, declared]| format!("{} {}", place(usage), place(declared))).collect();
    let expected = [
        "hero.lst:3:8 hero.lst:2:8",
        "hero.lst:3:19 hero.lst:4:10",
        "hero.lst:3:25 Gear.csv:1:1",
        "hero.lst:3:37 Gear.csv:1:6",
        "hero.lst:3:45 hero.lst:1:7",
        "hero.lst:4:35 hero.lst:4:16",
    ];
    assert_eq!(references, expected);
}

#[test]
fn a_clash_of_rust_names_comes_with_the_other_mistakes() {
    let rules = sources(&[("a.lst", "GLOBAL:Fire/Res\nGLOBAL:Fire.Res\nGLOBAL:X\nMODIFY:X|SET|Levl\n")]);
    assert_eq!(Rules::compile_for_rust(rules).unwrap_err().problems().len(), 2);
}
