//! PCGen campaigns, through generated code and the interpreter.

use include_rules::{Objects, Sheet, Value};
use rules_compiler::{Instance, Interpreter, Rules, Sources, Tuning};
use rules_test_support::{Files, Host, checkout, on_each_cpu_path};

mod core {
    include_rules::include_rules!("data/campaign/books/core", live);
}

mod both {
    include_rules::include_rules!("data/campaign/books/core/core.pcc", "data/campaign/books/supplement", live);
}

/// Steps, and what must then be read.
///
/// A step is `Input=value` or `SCOPE:Key`, which grants. A reading is `Stat` or `SCOPE:Key:Local`.
type Row<'a> = (&'a [&'a str], &'a [(&'a str, &'a str)]);

/// What a row needs of either back end.
trait Character {
    fn assign(&mut self, input: &str, value: Value);
    fn give(&mut self, scope: &str, key: &str);
    fn stat(&self, name: &str) -> Option<Value>;
    fn local_of(&self, scope: &str, key: &str, local: &str) -> Option<Value>;
}

struct Generated<S>(S);

impl<S: Sheet + Objects> Character for Generated<S> {
    fn assign(&mut self, input: &str, value: Value) {
        self.0.set(input, value).unwrap();
    }
    fn give(&mut self, scope: &str, key: &str) {
        self.0.grant_named(scope, key).unwrap();
    }
    fn stat(&self, name: &str) -> Option<Value> {
        self.0.get(name)
    }
    fn local_of(&self, scope: &str, key: &str, local: &str) -> Option<Value> {
        self.0.local(scope, key, local)
    }
}

impl Character for Instance {
    fn assign(&mut self, input: &str, value: Value) {
        self.set(input, &value).unwrap();
    }
    fn give(&mut self, scope: &str, key: &str) {
        self.grant(scope, key).unwrap();
    }
    fn stat(&self, name: &str) -> Option<Value> {
        self.get(name)
    }
    fn local_of(&self, scope: &str, key: &str, local: &str) -> Option<Value> {
        self.local(scope, key, local)
    }
}

fn load(layers: &[&str]) -> Rules {
    Rules::compile(Sources::load(&checkout().join("tests"), layers)).unwrap_or_else(|report| panic!("{report}"))
}

fn assert_row(mut character: impl Character, (steps, readings): Row<'_>, backend: &str) {
    for step in steps {
        match (step.split_once(':'), step.split_once('=')) {
            (Some((scope, key)), _) => character.give(scope, key),
            (_, Some((input, "true"))) => character.assign(input, true.into()),
            (_, assignment) => {
                character.assign(assignment.unwrap().0, assignment.unwrap().1.parse::<f64>().unwrap().into())
            }
        }
    }
    for (reading, wanted) in readings {
        let value = match reading.split(':').collect::<Vec<_>>()[..] {
            [scope, key, local] => character.local_of(scope, key, local),
            _ => character.stat(reading),
        };
        let shown = value.map_or("not granted".to_owned(), |value| value.to_string());
        assert_eq!(shown, *wanted, "{reading} after {steps:?} in {backend}");
    }
}

fn assert_rows<S: Sheet + Objects + Clone>(generated: &S, layers: &[&str], rows: &[Row<'_>]) {
    on_each_cpu_path(|path| rows.iter().for_each(|&row| assert_row(Generated(generated.clone()), row, path)));
    let rules = load(layers);
    for tuning in [Tuning::Plain, Tuning::Optimized] {
        let interpreter = Interpreter::new(&rules, tuning);
        rows.iter()
            .for_each(|&row| assert_row(interpreter.instantiate("Character", &[]).unwrap(), row, "the interpreter"));
    }
}

const CORE: [&str; 1] = ["data/campaign/books/core"];
const BOTH: [&str; 2] = ["data/campaign/books/core/core.pcc", "data/campaign/books/supplement"];

fn assert_core(rows: &[Row<'_>]) {
    assert_rows(&core::Character::new(Default::default()).unwrap(), &CORE, rows);
}

#[test]
fn lines_define_copy_modify_and_forget() {
    assert_core(&[
        (&["TEMPLATE:Giant"], &[("Might", "5")]),
        (&["TEMPLATE:Titan"], &[("Might", "10")]),
        (&["TEMPLATE:Long"], &[("Might", "7")]),
        (&["TEMPLATE:Twice"], &[("Might", "1")]),
        (&["TEMPLATE:Revised"], &[("Might", "2")]),
        (&["CLASS:Warden"], &[("Might", "3")]),
        (&["VISION:Darkvision"], &[("VISION:Darkvision:Range", "35")]),
    ]);
    assert_eq!(core::Template::get("Gone"), None);
}

#[test]
fn text_is_a_constant_and_a_mod_line_wins_a_tie() {
    assert_core(&[(&["TEMPLATE:Named"], &[("Title", "Might (the \"Bold\")"), ("Hand", "Right")])]);
}

#[test]
fn the_campaign_decides_what_is_read() {
    assert_eq!(core::Race::iter().map(|race| race.key()).collect::<Vec<_>>(), ["Elf", "Dwarf"]);
    assert_eq!(core::Vision::iter().map(|vision| vision.name()).collect::<Vec<_>>(), ["Darkvision"]);
    assert_eq!((core::Ability::get("Cursed"), core::Equipment::get("Boomstick")), (None, None));
    assert_eq!(core::Template::get("Delver"), None);
    let rules = load(&CORE);
    assert_eq!(
        rules.sources().ignored(),
        ["more/withdrawn", "unlisted", "with_supplement"].map(|name| format!("{}/{name}.lst", CORE[0]))
    );
    assert!(rules.sources().loaded().contains(&"data/campaign/common/races.lst".into()));
}

#[test]
fn a_character_has_one_race_and_one_size() {
    assert_core(&[
        (&["RACE:Dwarf", "RACE:Elf"], &[("Might", "3"), ("Kin", "Elves")]),
        (&["SIZE:S", "SIZE:L"], &[("Might", "0"), ("Face", "10,10")]),
    ]);
}

#[test]
fn an_ability_needs_its_category_only_where_its_key_is_ambiguous() {
    assert_core(&[
        (&["ABILITY:Feat|Dodge"], &[("Might", "3")]),
        (&["ABILITY:Trait|Dodge"], &[("Might", "20")]),
        (&["ABILITY:Keen"], &[("VISION:Darkvision:Range", "65")]),
    ]);
    let keen = core::Ability::KEEN;
    assert_eq!((keen.key(), keen.name(), keen.category()), ("Keen", "Keen eyes", "Trait"));
    let rules = load(&CORE);
    assert_eq!(rules.object("Character", "ABILITY", "trait|keen").unwrap(), ("Ability", "Keen"));
    assert!(rules.object("Character", "ABILITY", "Feat|Keen").is_err());
    let interpreter = Interpreter::new(&rules, Tuning::Plain);
    let name = rules.query(Some("Character"), "Ability[\"Trait|Keen\"].Name").unwrap();
    let character = interpreter.instantiate("Character", &[]).unwrap();
    assert_eq!(interpreter.evaluate(&name, Some(&character)).unwrap().to_string(), "Keen eyes");
}

#[test]
fn channels_are_inputs() {
    assert_core(&[
        (&["STR.Base=18"], &[("STAT:STR:Mod", "4"), ("STAT:DEX:Mod", "-5")]),
        (&["LuckInput=4", "Age=31"], &[("Luck", "8"), ("Years", "31")]),
    ]);
}

#[test]
fn get_other_follows_its_variable() {
    assert_core(&[
        (&["STR.Base=18", "DEX.Base=12"], &[("Attack", "2"), ("Load", "50")]),
        (&["STR.Base=18", "DEX.Base=12", "CLASS:Warden"], &[("Attack", "8")]),
        (&["CLASS:Warden", "STR.Base=6"], &[("Attack", "-4"), ("Load", "10")]),
    ]);
}

#[test]
fn halves_go_up_and_percent_is_a_remainder() {
    assert_core(&[
        (&["Level=5"], &[("Halved", "3"), ("Rest", "11")]),
        (&["Level=-5"], &[("Halved", "-2"), ("Rest", "-9")]),
        (&["Level=-1"], &[("Halved", "0")]),
        (&["Level=-5.2"], &[("Halved", "-3")]),
        (&["Level=4.8"], &[("Halved", "2")]),
    ]);
}

#[test]
fn each_part_has_its_own_locals() {
    let part = |local: &str| format!("EQUIPMENT:Twinblade:{local}");
    assert_core(&[
        (&["EQUIPMENT:Twinblade"], &[(&part("Part[1].Damage"), "1d8"), (&part("Part[2].Damage"), "1")]),
        (&["EQUIPMENT:Twinblade"], &[(&part("Part[1].Parry"), "0"), (&part("Part[2].Parry"), "4")]),
        (&["EQUIPMENT:Twinblade", "TEMPLATE:Honed"], &[(&part("Part[1].ToHit"), "10"), (&part("Part[2].Parry"), "24")]),
        (&["EQUIPMENT:Fine twinblade"], &[("EQUIPMENT:Fine twinblade:Part[2].ToHit", "4")]),
        (&["EQUIPMOD:Sharpened"], &[("EQUIPMOD:Sharpened:Grade", "1")]),
    ]);
}

#[test]
fn a_supplement_reaches_the_layer_below() {
    let rows: &[Row<'_>] = &[
        (&["TEMPLATE:Giant"], &[("Might", "105")]),
        (&["TEMPLATE:Ettin"], &[("Might", "5")]),
        (&["TEMPLATE:Replaced"], &[("Might", "30")]),
        (&["TEMPLATE:Delver"], &[("Might", "9")]),
        (&["Grit.Base=16"], &[("Depth", "3")]),
    ];
    assert_rows(&both::Character::new(Default::default()).unwrap(), &BOTH, rows);
    assert!(core::Template::get("Doomed").is_some() && both::Template::get("Doomed").is_none());
}

#[test]
fn the_highest_rank_loads_first() {
    let files = "-- a.pcc --\nRANK:1\nVARIABLE:v.lst\nRACE:a.lst\n-- b.pcc --\nRACE:b.lst\nVARIABLE:v.lst\n-- v.lst --\nMight\n\
                 -- a.lst --\nElf\tMODIFY:Might|ADD|1\n-- b.lst --\nElf\tMODIFY:Might|ADD|2\n";
    let interpreter = Interpreter::new(&Files::parse(files).compile().unwrap(), Tuning::Plain);
    assert_row(
        interpreter.instantiate("Character", &[]).unwrap(),
        (&["RACE:Elf"], &[("Might", "2")]),
        "the interpreter",
    );
}

#[test]
fn an_edit_outside_the_campaign_s_folder_rebuilds() {
    let files = r#"
-- build.rs --
fn main() { rules_compiler::Build::new("built/book").run(); }
-- src/main.rs --
mod built { include!(concat!(env!("OUT_DIR"), "/book.rs")); }
mod expanded { include_rules::include_rules!("expanded/book"); }
fn main() {
    let built = built::Character::new(Default::default()).unwrap();
    print!("{} {}", built.might(), expanded::Character::new(Default::default()).unwrap().might());
}"#;
    let host = Host::new("campaign", files);
    let set =
        |folder: &str, might: u8| host.write(&format!("{folder}/global.lst"), &format!("MODIFY:Might|SET|{might}"));
    for folder in ["built", "expanded"] {
        host.write(&format!("{folder}/book/book.pcc"), "VARIABLE:variables.lst\nGLOBALMODIFIER:@/global.lst");
        host.write(&format!("{folder}/book/variables.lst"), "Might");
        set(folder, 1);
    }
    assert_eq!(host.succeed("run"), "1 1");
    set("expanded", 2);
    assert_eq!(host.succeed("run"), "1 2");
    set("built", 3);
    assert_eq!(host.succeed("run"), "3 2");
}

#[test]
fn the_manual_s_campaign_gives_what_it_says() {
    let blocks = include_str!("../../docs/pcgen.md").split("```").skip(1).step_by(2);
    let files = blocks.filter_map(|block| block.strip_prefix("text ")?.split_once('\n'));
    let rules = Files(files.map(|(path, text)| (path.to_owned(), text.to_owned())).collect()).compile().unwrap();
    let character = Interpreter::new(&rules, Tuning::Plain).instantiate("Character", &[]).unwrap();
    assert_row(character, (&["STR.Base=18", "TEMPLATE:Giant"], &[("Might", "6")]), "the interpreter");
}

/// The rows are what PCGen's own solver gives for its Starfinder core set.
#[cfg(shared_data)]
mod starfinder {
    mod rules {
        include_rules::include_rules!("../../shared/data/pcgen/starfinder/paizo/core", "data/starfinder", live);
    }

    use rules::{Character, CharacterInputs, Equipment, Stat};

    const LAYERS: [&str; 2] = ["../../shared/data/pcgen/starfinder/paizo/core", "data/starfinder"];

    #[test]
    fn gives_pcgen_s_values() {
        let speed = "MOVEMENT:Walk:Speed";
        let plating = "EQUIPMENT:Golemforged Plating II";
        let upgrades =
            ["Jump jets", "Force field (brown)"].map(|name| format!("ABILITY:Android UPGRADE SLOT ~ Armor ({name})"));
        let rows: [super::Row<'_>; _] = [
            (&[], &[("Face", "5,5"), ("Race_Hands", "0"), ("Race_Legs", "0"), ("Race_Reach", "0")]),
            (&["RaceType_Humanoid=true"], &[("Race_Hands", "2"), ("Race_Legs", "2")]),
            (&["RACE:Kasatha"], &[("Race_Hands", "0"), (speed, "not granted")]),
            (&[], &[("STRSCORE", "0"), ("STR", "-5")]),
            (&["STR.StatScore=18"], &[("STRSCORE", "18"), ("STAT:STR:Mod", "4"), ("STR", "4")]),
            (&["DEX.StatScore=7"], &[("DEXSCORE", "7"), ("DEX", "-2")]),
            (&["CON.StatScore=11"], &[("CON", "0")]),
            (&["SIZE:F"], &[("Face", "0.5,0.5"), ("Race_Reach", "0")]),
            (&["SIZE:T"], &[("Face", "2.5,2.5"), ("Race_Reach", "0")]),
            (&["SIZE:M"], &[("Face", "5,5"), ("Race_Reach", "5")]),
            (&["SIZE:L"], &[("Face", "10,10"), ("Race_Reach", "10")]),
            (&["SIZE:H"], &[("Face", "15,15"), ("Race_Reach", "15")]),
            (&["SIZE:H", "RaceIsLong=true"], &[("Race_Reach", "10")]),
            (&["SIZE:P"], &[("Face", "5,5"), ("Race_Reach", "30")]),
            (&["EQUIPMENT:Club"], &[("EQUIPMENT:Club:ItemLevel", "0"), ("EQUIPMENT:Club:Part[1].Damage", "1d6")]),
            (
                &["EQUIPMENT:Battleglove (gravity)"],
                &[
                    ("EQUIPMENT:Battleglove (gravity):ItemLevel", "17"),
                    ("EQUIPMENT:Battleglove (gravity):Part[1].Damage", "5d10"),
                ],
            ),
            (
                &["EQUIPMENT:Dueling sword (ultrathin)"],
                &[
                    ("EQUIPMENT:Dueling sword (ultrathin):ItemLevel", "11"),
                    ("EQUIPMENT:Dueling sword (ultrathin):Part[1].Damage", "3d6"),
                ],
            ),
            (&[plating], &[("EQUIPMENT:Golemforged Plating II:UpgradeSlot", "1"), (speed, "not granted")]),
            (&[plating, "MOVEMENT:Walk"], &[(speed, "-10")]),
            (
                &["MOVEMENT:Walk", "EQUIPMENT:Vesk Monolith III"],
                &[("EQUIPMENT:Vesk Monolith III:UpgradeSlot", "7"), (speed, "-5")],
            ),
            (&[&upgrades[0], &upgrades[1]], &[("AndroidUpgradeSlotTaken", "3")]),
        ];
        super::assert_rows(&Character::new(CharacterInputs::default()).unwrap(), &LAYERS, &rows);
    }

    #[test]
    fn is_typed() {
        let mut hero = Character::new(CharacterInputs { str_stat_score: 18.0, ..Default::default() }).unwrap();
        hero.grant(Equipment::CLUB).unwrap();
        assert_eq!((hero.str(), hero.of(Stat::STR).unwrap().r#mod()), (4.0, 4.0));
        assert_eq!(hero.of(Equipment::CLUB).unwrap().part_1_damage().to_string(), "1d6");
        assert_eq!((Equipment::iter().len(), Stat::STR.name()), (998, "Strength"));
        println!("a sheet takes {} bytes", size_of::<Character>());
    }
}
