//! Each limit in the manual is enforced, and what passes it is refused under a cap on memory and time.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// KiB of address space, and seconds of processor time for a debug build.
const CAPS: &str = "ulimit -v 1500000 && ulimit -t 30";
const MIB: usize = 1 << 20;

fn put(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    fs::write(folder.join(name), contents).unwrap();
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn formula(folder: &Path, text: &str) {
    put(folder, "hero.lst", format!("INPUT:x\nGLOBAL:y\nMODIFY:y|SET|{text}"));
}

/// Functions of which `f{n}` has 2^n multiplications.
fn doubling(folder: &Path) {
    let later = each(30, |n| format!("FUNCTION:f{}\tVALUE:f{n}(f{n}(arg(0)))\n", n + 1));
    put(folder, "functions.lst", format!("FUNCTION:f0\tVALUE:arg(0)*arg(0)\n{later}"));
}

fn hollow(folder: &Path, name: &str, bytes: usize) {
    File::create(folder.join(name)).unwrap().set_len(bytes as u64).unwrap();
}

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in parts {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A small archive that unpacks to more than `bytes`.
fn bomb(bytes: usize) -> Vec<u8> {
    let mut one = ZipArchive::new(Cursor::new(archive(&[("part", &vec![0; MIB])]))).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for copy in 0..=bytes / MIB {
        writer.raw_copy_file_rename(one.by_index_raw(0).unwrap(), format!("part{copy}")).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// An `.ods` with one cell that holds `text` and repeats.
fn repeated(rows: usize, columns: usize, text: &str) -> Vec<u8> {
    let content = format!(
        r#"<table:table table:name="t"><table:table-row table:number-rows-repeated="{rows}">
        <table:table-cell table:number-columns-repeated="{columns}" office:value-type="string"><text:p>{text}</text:p>
        </table:table-cell></table:table-row></table:table>"#
    );
    archive(&[("content.xml", content.as_bytes())])
}

/// Writes rules that pass the limit `n`, which the manual calls `what`.
fn pass(what: &str, n: usize, folder: &Path) {
    let tokens = |text: String| put(folder, "rules.lst", text);
    let starts = |words| what.starts_with(words);
    match what {
        _ if starts("A table or") => hollow(folder, "table.csv", n + 1),
        _ if starts("A token") => hollow(folder, "ship.lua", n + 1),
        _ if starts("All files") => {
            put(folder, "notes.lst", format!("#{}", "x".repeat(4 * MIB)));
            put(folder, "game.pcc", "RACE:notes.lst|(INCLUDE:Elf)\n".repeat(n / MIB));
        }
        _ if starts("A workbook") => put(folder, "game.xlsx", bomb(n)),
        _ if starts("Lines in a file") => put(folder, "table.csv", "1\n".repeat(n + 1)),
        _ if starts("Cells in a file") => put(folder, "table.csv", ",".repeat(n + 1)),
        _ if starts("Cells in an `.ods`") => put(folder, "game.ods", repeated(n / 1000 + 1, 1000, "x")),
        _ if starts("Cells in all") => {
            put(folder, "table.csv", each(1000, |n| format!("c{n},")) + &"\n1,1".repeat(n / 1000 + 1));
        }
        _ if starts("Columns") => put(folder, "table.csv", each(n + 1, |n| format!("c{n},"))),
        _ if starts("Members of") => {
            put(folder, "table.csv", format!("Name,Ids\nSTRING,INTEGER[]\nA,{}", "1|".repeat(n + 1)))
        }
        _ if starts("Records inside") => {
            tokens("RECORD:Node|Node[]=Next".to_owned());
            put(
                folder,
                "table.csv",
                format!("Name,Tree\nSTRING,Node\nA,{}{}", "(Next=[".repeat(n + 1), "])".repeat(n + 1)),
            );
        }
        _ if starts("Files and folders") => {
            tokens("COLUMN:Table|FILE=Name   FOLDER:.art".to_owned());
            put(folder, "table.csv", "Name\na");
            fs::create_dir(folder.join(".art")).unwrap();
            (0..=n).for_each(|n| put(folder, &format!(".art/{n}"), ""));
        }
        _ if starts("Operations for the rows") => {
            tokens(format!("COLUMN:Table|Sum   VALUE:x{}", "+x".repeat(10_000)));
            put(folder, "table.csv", format!("x\n{}", each(n / 20_000 + 1, |n| format!("{n}\n"))));
        }
        _ if starts("Lua tables") => put(folder, "ship.lua", format!("a = {}", "{".repeat(n + 1))),
        _ if starts("Parts") => {
            put(folder, "game.pcc", "EQUIPMENT:gear.lst");
            put(folder, "gear.lst", format!("Club\tPART:{}|MODIFY:Damage|SET|1", n + 1));
        }
        _ if starts("Bytes in a name") => tokens(format!("GLOBAL:{}", "x".repeat(n + 1))),
        _ if starts("Sheets after") => tokens(format!("SHEET:Hero{}", each(n, |n| format!("|S{n}")))),
        _ if starts("Sheets") => tokens(each(n + 1, |n| format!("SHEET:S{n}\n"))),
        _ if starts("Stats") => tokens(each(n + 1, |n| format!("GLOBAL:v{n}\n"))),
        _ if starts("Scopes") => tokens(each(n + 1, |n| format!("DYNAMICSCOPE:S{n}\n"))),
        _ if starts("Objects, counted") => {
            tokens(format!("SHEET:Hero{}\nDYNAMICSCOPE:Item", each(99, |n| format!("|S{n}"))));
            put(folder, "item.csv", format!("Name\n{}", each(n / 100 + 1, |n| format!("o{n}\n"))));
        }
        _ if starts("Objects that grant") => {
            let chain = each(n + 1, |n| format!("B:o{n}\tGRANT:B|o{}\n", n + 1));
            tokens(format!("DYNAMICSCOPE:B\n{chain}B:o{}", n + 1));
        }
        _ if starts("Pools") => tokens(each(n + 1, |n| format!("POOL:p{n}\tRANGE:0..9\n"))),
        _ if starts("Parameters") => {
            tokens(format!("DYNAMICSCOPE:B\nB:o\n{}", each(n + 1, |n| format!("PARAM:B|p{n}\n"))))
        }
        _ if starts("Stacks") => tokens(format!("DYNAMICSCOPE:B\nB:o\tSTACKS:{}", n + 1)),
        _ if starts("Slots in") => tokens(each(n + 1, |n| format!("SLOT:s{n}\n"))),
        _ if starts("Slots that") => {
            let slots = each(n + 1, |n| format!("SLOT:s{n}\n"));
            tokens(format!("{slots}DYNAMICSCOPE:B\nB:o\tSLOTS:s0{}", each(n, |n| format!("|s{}", n + 1))));
        }
        _ if starts("Bytes in a formula") => formula(folder, &format!("x{}", "+x".repeat(n / 2))),
        _ if starts("Brackets") => formula(folder, &format!("{}x{}", "(".repeat(n + 1), ")".repeat(n + 1))),
        _ if starts("Functions that") => {
            tokens(each(n, |n| format!("FUNCTION:f{n}\tVALUE:f{}()\n", n + 1)) + &format!("FUNCTION:f{n}\tVALUE:1"));
            formula(folder, "f0()");
        }
        _ if starts("Chained") => formula(folder, &format!("ifs({}true,0)", each(n + 1, |n| format!("x={n},{n},")))),
        _ if starts("Operations in a formula") => {
            doubling(folder);
            formula(folder, "f30(x)");
        }
        _ if starts("Operations in all") => {
            let objects = each(n.isqrt() + 1, |n| format!("B:o{n}\tMODIFYOTHER:B|ALL|v|ADD|1\n"));
            tokens(format!("DYNAMICSCOPE:B\nLOCAL:B|v\n{objects}"));
        }
        _ if starts("Numbers in") => formula(folder, &format!("median(x{})", ",x".repeat(n))),
        _ if starts("Bytes in a text") => formula(folder, &format!("len(rept(\"a\",{}))", n + 1)),
        _ if starts("Characters in") => formula(folder, &format!("search(rept(\"a\",{0}),rept(\"a\",{0}))", n + 1)),
        _ if starts("Dice") => formula(folder, &format!("mean({}d6)", n + 1)),
        _ if starts("Sides") => formula(folder, &format!("mean(1d{})", n + 1)),
        _ if starts("Lists inside") => {
            (0..=n).for_each(|n| put(folder, &format!("l{n}.list"), format!("list:l{}", n + 1)));
            put(folder, &format!("l{}.list", n + 1), "gem");
        }
        _ if starts("Lines that") => put(folder, "loot.list", format!("@one rolls={}\ngem", n + 1)),
        _ if starts("The weights") => put(folder, "loot.list", format!("gem chance={n}\nore")),
        _ if starts("Properties") => put(folder, "loot.list", format!("gem{}", each(n + 1, |n| format!(" p{n}=1")))),
        _ if starts("Random or") => {
            put(folder, "loot.list", format!("gem{}", each(n + 1, |n| format!(" random-p{n}=1..2"))));
        }
        _ if starts("Rows that all") => {
            put(folder, "gems.csv", format!("Name\n{}", each(1000, |n| format!("g{n}\n"))));
            put(folder, "loot.list", "rows:Gems\n".repeat(n / 1000 + 2));
        }
        _ if starts("`rows:` lines") => {
            put(folder, "gems.csv", "Name,Likes\nSTRING,Gems[]\nRuby,Ruby");
            put(folder, "loot.list", format!("@params gem:Gems{}", "\nrows:(gem.Likes)".repeat(n + 1)));
        }
        _ if starts("Different lines") => {
            put(folder, "gems.csv", format!("Name\n{}", each(n + 1, |n| format!("g{n}\n"))));
            put(folder, "loot.list", "@one unique\nrows:Gems");
        }
        _ if starts("Texts that") => {
            put(folder, "gems.csv", format!("Name\n{}", each(n, |n| format!("g{n}\n"))));
            put(folder, "loot.list", "@params gem:Gems lit:BOOLEAN\nore label=(if(lit, gem.Name, \"dull\"))");
        }
        _ => panic!("no rules are known to pass the limit on `{what}`"),
    }
}

/// What `rules check` says of the rules that `write` makes, unless it does anything but refuse them.
fn refusal(write: impl FnOnce(&Path)) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path());
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{CAPS} && exec \"$0\" check ."), env!("CARGO_BIN_EXE_rules")]);
    let output = command.current_dir(&folder).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    if output.status.code() == Some(1) { Ok(said) } else { Err(format!("{}: {said}", output.status)) }
}

#[test]
fn what_passes_a_limit_in_the_manual_is_refused_with_that_limit() {
    let rows = include_str!("../../docs/limits.md").lines().filter_map(|line| {
        let (what, most) = line.strip_prefix("| ")?.strip_suffix(" |")?.rsplit_once(" | ")?;
        (what != "What").then(|| (what, most.replace(',', "")))
    });
    let mut tried = 0;
    let mut wrong = String::new();
    for (what, most) in rows {
        let (number, unit) = most.strip_suffix(" MiB").map_or((&*most, 1), |number| (number, MIB));
        let said = refusal(|folder| pass(what, number.parse::<usize>().unwrap() * unit, folder));
        let names_limit = |said: &String| {
            let advice = said.lines().filter(|line| line.starts_with("error") || line.contains("= help"));
            advice.flat_map(|line| line.split(' ')).any(|word| word.replace([',', ':'], "") == number)
        };
        if !said.as_ref().is_ok_and(|said| names_limit(said) && said.matches("error:").count() == 1) {
            wrong += &format!("{what}: {:.600}\n", said.unwrap_or_else(|failure| failure));
        }
        tried += 1;
    }
    assert!(tried > 30 && wrong.is_empty(), "{wrong}");
}

#[test]
fn text_that_multiplies_is_refused() {
    let said = refusal(|folder| put(folder, "game.ods", repeated(1000, 1000, &"x".repeat(10_000)))).unwrap();
    assert!(said.contains("the cells hold more than 64 MiB"), "{said}");
    let said = refusal(|folder| {
        let sum = "+len(rept(\"a\",65000))".repeat(2000);
        put(folder, "hero.lst", each(100, |n| format!("GLOBAL:v{n}\nMODIFY:v{n}|SET|{sum}\n")));
    });
    assert!(said.unwrap().contains("more than 1000000 operations"));
}

#[test]
fn errors_past_the_first_few_are_counted() {
    let said = refusal(|folder| put(folder, "rules.lst", "x\n".repeat(50_000))).unwrap();
    assert_eq!(said.matches("error: expected").count(), 200);
    assert!(said.contains("49800 more errors not shown"));
}

#[test]
fn a_huge_line_is_pointed_at_and_not_quoted() {
    let said =
        refusal(|folder| put(folder, "rules.lst", format!("{}{}", "x\t".repeat(300), " ".repeat(4 * MIB)))).unwrap();
    assert!(said.contains("rules.lst:1:3\n") && !said.contains('^'), "{said:.600}");
}

#[test]
fn a_file_name_cannot_control_the_terminal() {
    let said = refusal(|folder| put(folder, "a\x1b[2J\x07\nb.lst", "x")).unwrap();
    assert!(said.contains("--> a [2J  b.lst:1:1"), "{said:?}");
}
