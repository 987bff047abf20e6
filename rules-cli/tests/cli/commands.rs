//! Exit codes, and what goes to which stream.

use crate::{assert_fails, command, output};
use std::process::Stdio;

#[test]
fn check_sums_up_what_was_read_and_ignored() {
    let summary = output("check game");
    for line in
        ["Read 2 files", "weapons: 2 rows, 3 columns", "hero: 4 stats, of which 2 inputs", "ignored game/notes.txt"]
    {
        assert!(summary.contains(line), "{summary}");
    }
}

#[test]
fn eval_prints_a_value_a_line() {
    assert_eq!(
        output("eval game --set level=3 HP 0.1+0.2 1/3 Weapon.Damage HP>1"),
        "30\n0.3\n0.333333333333333\n1d4\ntrue\n"
    );
    assert_eq!(output("eval game --set Weapon=axe -- -HP Weapon.Name"), "-10\nAxe\n");
    assert_eq!(output("eval game/weapons.csv Weapons[\"Axe\"].Price"), "7\n");
}

#[test]
fn eval_passes_sheets_to_functions() {
    let damage = |options: &str| output(&format!("eval duel.lst {options} Damage(Hero,Monster,1.5)+1"));
    assert_eq!(damage(""), "12\n");
    assert_eq!(damage("--set Hero.Attack=2 --set monster.armor=1"), "3\n");
    assert_eq!(damage("--sheet Hero --set Hero.Attack=4 --grant BUFF:Rage --set Monster.Armor=0"), "13\n");
    assert_eq!(output("eval duel.lst --sheet Hero --set Attack=3 Attack+Hero.Attack+Monster.Armor"), "10\n");
    assert_fails("eval duel.lst Damage(Monster,Monster,1)", 1, &["`attacker` must be a whole `Hero`", "write `Hero`"]);
    assert_fails("eval duel.lst --set Monster.Armour=1 Monster.Armor", 1, &["Armour", "`Armor`"]);
    assert_fails("eval duel.lst Ghost.Speed", 1, &["division by zero"]);
}

#[test]
fn eval_without_formulas_prints_every_stat() {
    assert_eq!(output("eval game"), "Level\t1\nWeapon\tDagger\nHP\t10\nShare\t-25\n");
}

#[test]
fn layers_sheets_and_inputs_are_chosen_by_options() {
    assert_eq!(output("eval game --layer ship.csv --input Crew --sheet ship --set Crew=4 Speed"), "8\n");
    assert_fails("eval game --layer ship.csv --input Crew Speed", 1, &["--sheet", "hero", "ship"]);
    assert_fails("eval game --sheet heor HP", 1, &["heor", "hero"]);
}

#[test]
fn show_prints_formats_and_rows() {
    let shown = output("show game weapons");
    assert!(["DICE", "INTEGER", "Dagger", "1d8"].iter().all(|word| shown.contains(word)), "{shown}");
    assert_eq!(output("show game"), shown);
    assert_fails("show game wepons", 1, &["wepons", "weapons"]);
}

#[test]
fn emit_prints_rust() {
    let code = output("emit game");
    assert!(code.starts_with("// @generated") && code.contains("pub struct HeroInputs"), "{code}");
}

#[test]
fn mistakes_unknown_names_and_faults_exit_with_1() {
    for verb in ["check", "eval", "show", "emit"] {
        assert_fails(&format!("{verb} ship.csv"), 1, &["ship.csv:2:7", "Crew"]);
        assert_fails(&format!("{verb} nowhere"), 1, &["nowhere"]);
    }
    assert_fails("eval game HP Levl", 1, &["Levl", "Level"]);
    assert_fails("eval game --set Levl=1 HP", 1, &["Levl", "Level"]);
    assert_fails("eval game --set Level=high HP", 1, &["high", "INTEGER"]);
    assert_fails("eval game --set HP=1 HP", 1, &["HP", "calculated"]);
    assert_fails("eval game --set Level=21 HP", 1, &["Level", "21", "20"]);
    assert_fails("eval game --set Level=5 HP", 1, &["Share", "zero", "game/hero.csv:5:"]);
}

#[test]
fn a_malformed_command_line_exits_with_2() {
    for arguments in ["", "chek game", "check", "check game --fast", "eval game --set Level"] {
        assert_fails(arguments, 2, &["--help"]);
    }
    assert_fails("eval game --grant Rage", 2, &["like BUFF:Rage"]);
    assert_fails("eval game --install Arrow=20", 2, &["ITEM:Arrow=20"]);
    assert_fails("eval game --uninstall ITEM:Arrow=-1", 2, &["whole number"]);
}

#[test]
fn a_reader_that_leaves_early_is_no_failure() {
    for arguments in [
        "check game",
        "check game --json",
        "check game --watch",
        "eval game",
        "explain game HP",
        "show game",
        "odds frostgate loot/armoury",
        "roll frostgate loot/armoury --seed 1 -n 100000000000",
        "report game",
        "emit game",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "rules {arguments}");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_that_a_check_failed() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(command("check ship.csv --json").stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn only_a_terminal_gets_colour_unless_it_is_forced() {
    for (arguments, stream) in [("check game", 0), ("--help", 0), ("check ship.csv", 1), ("eval game --sheet x", 1)] {
        let has_colour = |variables: &[(&str, &str)]| {
            let output = command(arguments).envs(variables.iter().copied()).output().unwrap();
            [output.stdout, output.stderr][stream].contains(&0x1b)
        };
        assert_eq!([has_colour(&[]), has_colour(&[("CLICOLOR_FORCE", "1")])], [false, true], "rules {arguments}");
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = output(&format!("completions {shell}"));
        assert!(["report", "watch", "uninstall"].iter().all(|word| script.contains(word)), "{script}");
    }
}
