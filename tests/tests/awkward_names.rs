//! Names that Rust cannot spell, or that it already uses.

mod rules {
    include_rules::include_rules!("data/awkward/", live);
}

use include_rules::Sheet;
use rules_test_support::{Files, Host};

#[test]
fn tables() {
    let row = rules::Option::RETURN;
    assert_eq!([row.self_(), row._2nd(), row.get_(), row.iter_(), row.clone_(), row.row()], [1, 2, 3, 4, 5, 6]);
    assert_eq!((row.r#type(), row.名前()), ("return", r#"say "hi" */ /* \n {x} `a` <b> [c]"#));
    let constants = [rules::Option::_10_FOOT_POLE, rules::Option::SELF, rules::Option::ÉPÉE, rules::Option::剣];
    assert_eq!(constants.map(rules::Option::r#type), ["10-Foot Pole", "Self", "Épée", "剣"]);
    assert_eq!(rules::Option::get("???"), rules::Option::iter().next_back());
    assert_eq!(rules::Self_::get(1).map(|row| (row.some(), row.none())), Some((row, None)));
    assert_eq!(rules::武器::剣.力(), 3);
}

#[test]
fn sheets_and_functions() {
    let mut sheet = rules::Result::new(rules::ResultInputs { new: 4, r#type: 1.0, ..Default::default() }).unwrap();
    assert_eq!((sheet.new_(), sheet.set_type_(), sheet.сила(), sheet.self_()), (4, 2.0, 22.0, 3.0));
    assert_eq!((sheet._2nd_wind(), sheet.crit_percent(), sheet.get("Crit %")), (2.0, 5.0, Some(5.into())));
    sheet.set_state(true).unwrap();
    assert_eq!(sheet.quote(), r#"*/ "{}" \"#);
    assert_eq!((rules::r#match(&sheet, 1.0, 2.0), rules::value(5.0, 3.0)), (Ok(7.0), Ok(2.0)));
    assert_eq!((rules::rt(2, rules::Values::A), rules::tuned(3.0), rules::ok()), (Ok(3.0), Ok(1.5), Ok(1.0)));
    assert_eq!((rules::live_(1.0), rules::whole(2.5, 3), rules::small(4.0)), (Ok(2.0), Ok(3.5), Ok(2.0)));
    assert_eq!(rules::Shy::new(Default::default()).unwrap().sum(), 808.0);
    assert_eq!(rules::Empty::new(Default::default()).unwrap().names().len(), 0);
}

/// Whatever could end or escape a string, a format string, a comment, a code span or an HTML tag.
const HOSTILE: &str = "a\"b'{0}{}`c```*/ /*\\n\\ <script>&amp;[d](e) $f \u{1b}[31m\u{7}\u{7f}\u{202e}g";

/// Rules that have [`HOSTILE`] in every name and text, and in their files' names.
fn hostile_rules() -> Files {
    let cell = HOSTILE.replace('"', "\"\"");
    let formula = format!("\"{}\"", HOSTILE.replace('"', "\"\""));
    let escaped = HOSTILE.replace('\\', "\\\\").replace('"', "\\\"");
    let file = HOSTILE.replace('/', "");
    Files(vec![
        (format!("data/table {file}.csv"), format!("Key,\"column {cell}\"\n\"{cell}\",\"{cell}\"\nb,\"two\nlines\"")),
        (format!("data/sheet {file}.csv"), format!("Stat,Formula,Description\n\"stat {cell}\",,\"{cell}\n    code\"")),
        (
            format!("data/tokens {file}.lst"),
            format!(
                "SHEET:Hero\nINPUT:x\tDEFAULT:1\nINPUT:input {HOSTILE}\tRANGE:0..1\tALIAS:old {HOSTILE}\tEXPLANATION:{HOSTILE}\n\
                 GLOBAL:STRING=Motto\tMODIFY:Motto|SET|if(x>0,{formula},\"\")\nLIMIT:x<len({formula})\n\
                 SLOT:{HOSTILE}|1\nDYNAMICSCOPE:Item\nDYNAMICSCOPE:scope {HOSTILE}\nLOCAL:Item|local {HOSTILE}\n\
                 Item:{HOSTILE}\tSLOTS:{HOSTILE}\tMODIFY:x|ADD|1|TYPE={HOSTILE}\tREQUIRES:x<len({formula})\n\
                 FUNCTION:Shout(y:NUMBER)\tVALUE:if(y>0,{formula},\"\")\tEXPLANATION:{HOSTILE}"
            ),
        ),
        (format!("data/list {file}.list"), format!("\"{escaped}\" text=\"{escaped}\" \"key {escaped}\"=1")),
        (
            format!("data/lua {file}.lua"),
            format!(
                "slots={{bay=1}}\nequipment[\"{escaped}\"]=EquipType.new{{slots='bay',[\"{escaped}\"]=\"{escaped}\"}}"
            ),
        ),
    ])
}

#[test]
#[cfg(unix)]
fn hostile_text_stays_text_in_rust_and_rustdoc() {
    let game = r#"
-- src/lib.rs --
//! A game.
#![deny(warnings, missing_docs)]
{modules}
-- src/main.rs --
macro_rules! show { ($rules:ident) => {{
    use hostile::$rules::*;
    let (mut hero, item) = (Hero::new(Default::default()).unwrap(), Item::iter().next().unwrap());
    let refusal = hero.set_x(99.0).unwrap_err();
    println!("{}\n{}\n{item}\n{refusal}", hero.motto(), shout(1.0).unwrap());
    List::iter().for_each(|list| list.roll(&mut include_rules::Rng::new(1), &[], |loot| println!("{}", loot.text().unwrap())).unwrap());
}}}
fn main() { show!(expanded); show!(built); }"#;
    let host = Host::by_both_routes("hostile", game);
    hostile_rules().write(host.folder());
    let printed = host.succeed("run");
    let lines: Vec<&str> = printed.lines().collect();
    assert_eq!(lines[..5], lines[5..]);
    assert_eq!([lines[0], lines[1], lines[2], lines[4]], [HOSTILE; 4]);
    assert!(lines[3].contains("'{0}{}`c```*/"), "{}", lines[3]);

    host.succeed("doc --no-deps --lib");
    let page = std::fs::read_to_string(Host::target().join("doc/hostile/built/struct.Hero.html")).unwrap();
    assert!(page.contains("{0}{}`c```*/ /*\\n\\ &lt;script&gt;&amp;amp;[d](e) $f"), "{page}");
}

#[test]
fn types_called_like_those_that_generated_code_uses() {
    let sheet = rules::Crowded::new(Default::default()).unwrap();
    assert_eq!(rules::site(rules::Value::ONE, &sheet), Ok(rules::Path::ONE));
    assert_eq!(format!("{:?}", sheet.held()), "Value(\"one\")");
}
