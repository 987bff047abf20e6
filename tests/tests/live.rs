//! Reloading, on a copy of `data/live` for each test.

use include_rules::{Effects, ErrorKind, Live, Modifier, Objects, Operation, Piece, Rng, Sheet, Value};
use rules_test_support::files_in;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The rules in a module of their own, and the [`Game`] that edits them.
macro_rules! game {
    ($game:ident) => {
        game!($game, "data/live");
    };
    ($game:ident, $data:tt) => {
        mod rules {
            include_rules::include_rules!($data, live, batches);
        }
        #[allow(unused_imports)]
        use rules::*;
        let $game = Game::new(live(), $data, line!());
    };
}

struct Game {
    live: &'static Live,
    folder: PathBuf,
    /// The rules' own folder within that.
    data: &'static str,
}

impl Game {
    fn new(live: &'static Live, data: &'static str, number: u32) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("live-{number}"));
        _ = fs::remove_dir_all(&folder);
        files_in(data).write(&folder.join(data));
        live.set_base(&folder);
        Self { live, folder, data }
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.folder.join(path).parent().unwrap()).unwrap();
        fs::write(self.folder.join(path), text).unwrap();
    }

    /// Saves `file` with `old` replaced, and gives what it held before.
    fn edit(&self, file: &str, old: &str, new: &str) -> String {
        let path = format!("{}/{file}", self.data);
        let before = fs::read_to_string(self.folder.join(&path)).unwrap();
        assert!(before.contains(old), "`{file}` has no `{old}`");
        self.write(&path, &before.replace(old, new));
        before
    }

    #[track_caller]
    fn change(&self, file: &str, old: &str, new: &str) {
        self.edit(file, old, new);
        assert!(self.live.reload().unwrap_or_else(|report| panic!("{report}")));
    }

    /// The report on an edit, which is then undone.
    #[track_caller]
    fn refusal(&self, file: &str, old: &str, new: &str) -> String {
        let before = self.edit(file, old, new);
        let generation = self.live.generation();
        let report = self.live.reload().expect_err(new).to_string();
        self.write(&format!("{}/{file}", self.data), &before);
        assert_eq!((self.live.reload().unwrap(), self.live.generation()), (false, generation));
        report
    }
}

#[test]
fn cells_change_at_once_and_sheets_when_they_are_refreshed() {
    game!(game);
    let mut hero = Hero::new(HeroInputs { level: 3, weapon: Weapons::AXE }).unwrap();
    assert!(!live().reload().unwrap());
    game.change("weapons.csv", "Axe,8", "Axe,20");
    assert_eq!((Weapons::AXE.damage(), hero.attack(), live().generation()), (20, 11.0, 1));
    assert_eq!(hit(&hero, Weapons::DAGGER), Ok(27.0));
    game.change("hero.csv", "+ Level", "* Level\nLuck,Level*7");
    game.change("hero.csv", "INTEGER,1,1", "INTEGER,2,1");
    hero.refresh().unwrap();
    assert_eq!((hero.attack(), hero.inputs().level, hero.get("luck")), (60.0, 3, Some(21.into())));
    assert_eq!((HeroInputs::default().level, hero.names().any(|name| name == "Luck")), (2, true));
}

#[test]
fn handles_keep_their_meaning_as_rows_come_move_and_go() {
    game!(game);
    let mut hero = Hero::new(HeroInputs { level: 1, weapon: Weapons::AXE }).unwrap();
    let adept = Levels::get(2).unwrap();
    game.change(
        "weapons.csv",
        "Dagger,4,short,chest\nAxe,8,heavy,chest",
        "Bow,6,far,chest\nAXE,9,heavy,chest\nDagger,4,short,chest",
    );
    let bow = Weapons::get("bow").unwrap();
    assert_eq!(Weapons::iter().collect::<Vec<_>>(), [bow, Weapons::AXE, Weapons::DAGGER]);
    assert_eq!(hero.set_weapon(bow).unwrap_err().kind(), ErrorKind::Reload);
    hero.refresh().unwrap();
    assert_eq!((hero.weapon(), hero.attack(), bow.note(), bow.drops()), (Weapons::AXE, 10.0, "far", ChestList::list()));

    game.change("levels.csv", "2,Adept\n", "");
    game.change("levels.csv", "Novice", "Page");
    assert_eq!((Levels::get(2), adept.title(), Levels::iter().len()), (None, "Adept", 2));
    game.change("levels.csv", "3,Master", "3,Master\n2,Knight");
    assert_eq!((Levels::get(2), adept.title()), (Some(adept), "Knight"));
}

#[test]
fn a_sheet_keeps_its_grants_timers_equipment_pieces_and_modifiers() {
    game!(game);
    #[derive(Clone)]
    struct Charm;
    impl Piece for Charm {
        type Slot = Slot;
        fn name(&self) -> &str {
            "Charm"
        }
        fn is_valid_slot(&self, slot: Slot) -> bool {
            slot == Slot::BELT
        }
        fn default_slot(&self) -> Slot {
            Slot::BELT
        }
        fn modifiers(&self) -> Vec<Modifier> {
            vec![Modifier::new("Speed", Operation::Add, 100.0)]
        }
    }
    let mut hero = Hero::new(Default::default()).unwrap();
    hero.grant(Buff::HASTE).and(hero.grant(Buff::HASTE)).and(hero.install(Item::TORCH, 2)).unwrap();
    hero.add_modifier("wind", Modifier::new("Speed", Operation::Add, 1000.0)).unwrap();
    let charm = hero.install_piece(&Charm, 1).unwrap();
    hero.tick(3).unwrap();

    game.edit(
        "gear.lst",
        "SLOT:hand|2\nSLOT:belt|1\n",
        "SLOT:back|1\nSLOT:belt|1\nSLOT:hand|1\nITEM:Cape SLOTS:back\nBUFF:Aid\n",
    );
    game.edit("gear.lst", "GLOBAL:Speed", "GLOBAL:Awe OPEN:YES\nGLOBAL:Speed");
    game.change("gear.lst", "ADD|5", "ADD|7");
    hero.refresh().unwrap();
    assert_eq!((hero.speed(), hero.attack(), hero.ticks_left(Buff::HASTE)), (1124.0, 7.0, Some(7)));
    assert_eq!(
        (hero.count_in(Slot::HAND, Item::TORCH), hero.slot_size(Slot::HAND), hero.violations().count()),
        (2, 1, 1)
    );
    assert_eq!((hero.free_space(Slot::BELT), hero.granted::<Buff>().collect()), (0, vec![Buff::HASTE]));
    hero.install(Item::get("Cape").unwrap(), 1).unwrap();
    hero.uninstall_piece::<Charm>(charm.id, 1).unwrap();
    assert_eq!((hero.speed(), hero.free_space(Slot::BELT)), (1024.0, 1));

    game.change("gear.lst", "DURATION:10", "DURATION:4");
    hero.refresh().unwrap();
    assert_eq!(hero.ticks_left(Buff::HASTE), Some(4));
}

#[test]
fn a_half_written_file_does_no_lasting_harm() {
    game!(game);
    game.change("gear.lst", "DURATION:10   STACKS:3", "DURATION:100   STACKS:3");
    let mut hero = Hero::new(Default::default()).unwrap();
    hero.grant(Buff::HASTE).and(hero.grant(Buff::HASTE)).unwrap();
    hero.tick(10).unwrap();

    game.change("gear.lst", "DURATION:100   STACKS:3", "DURATION:1");
    hero.refresh().unwrap();
    assert_eq!((hero.stacks(Buff::HASTE), hero.ticks_left(Buff::HASTE)), (1, Some(1)));
    hero.tick(5).unwrap();
    game.change("gear.lst", "DURATION:1", "DURATION:100   STACKS:3");
    hero.refresh().unwrap();
    assert_eq!((hero.stacks(Buff::HASTE), hero.ticks_left(Buff::HASTE), hero.speed()), (2, Some(85), 20.0));
}

#[test]
fn a_sheet_that_the_new_rules_forbid_keeps_its_old_ones_until_it_is_put_right() {
    game!(game);
    game.change("gear.lst", "BUFF:Haste", "BUFF:Rage MODIFY:Attack|ADD|50\nINPUT:Mood\nBUFF:Haste");
    let mut hero = Hero::new(HeroInputs { level: 15, ..Default::default() }).unwrap();
    let rage = Buff::get("Rage").unwrap();
    hero.grant_named("buff", "rage").unwrap();
    game.edit("gear.lst", "BUFF:Rage MODIFY:Attack|ADD|50\nINPUT:Mood\n", "");
    game.change("hero.csv", "1,1,20", "1,1,10");

    let before = hero.clone();
    let lost = "the sheet keeps its old rules: the rules have no place for BUFF:Rage (there is no such object)";
    assert_eq!(hero.refresh().unwrap_err().to_string(), lost);
    assert_eq!((&hero, hero.attack()), (&before, 69.0));
    hero.revoke(rage).unwrap();
    assert_eq!(hero.refresh().unwrap_err().kind(), ErrorKind::OutOfRange);
    hero.set_level(10).and_then(|()| hero.refresh()).unwrap();
    assert_eq!((hero.attack(), hero.has(rage), hero.grant(rage).unwrap_err().kind()), (14.0, false, ErrorKind::Reload));
}

#[test]
fn drops_outlive_their_lists() {
    game!(game);
    let rng = &mut Rng::new(1);
    let old = ChestList::generate(rng).unwrap();
    game.write("data/live/altar.list", "blessing\n");
    game.change(
        "chest.list",
        "weapons/dagger label=rusty random-coins=5..5",
        "weapons/axe label=new random-coins=9..9\nash chance=0",
    );
    let new = ChestList::generate(rng).unwrap();
    assert_eq!((old.to(), old.label(), old.coins()), (Some(Weapons::DAGGER), Some("rusty"), Some(5)));
    assert_eq!((new.to(), new.to_string()), (Some(Weapons::AXE), "weapons/axe label=new coins=9".to_owned()));

    let altar = List::get("altar").unwrap();
    let mut names = Vec::new();
    altar.roll(rng, &[], |loot| names.push(loot.archetype().name())).unwrap();
    assert_eq!((names, List::iter().collect()), (vec!["blessing"], vec![altar, ChestList::list()]));
    fs::remove_file(game.folder.join("data/live/altar.list")).unwrap();
    live().reload().unwrap();
    assert_eq!(altar.roll(rng, &[], drop).unwrap_err().kind(), ErrorKind::Reload);
}

#[test]
fn a_list_over_rows_follows_its_table_and_its_drops_keep_their_texts() {
    game!(game, "data/lists/rows");
    let rng = &mut Rng::new(1);
    let old = GemList::generate(rng, 5, Monsters::IMP).unwrap().unwrap();

    game.change("affix.csv", "Keen Edge,Edge,1,1,", "New,Fresh,1,0,7,7,,1,0,false\nKeen Edge,Edge,1,1,");
    game.change("monsters.csv", "the Small", "the Tall");
    let mut ring = Vec::new();
    RingList::roll(rng, 0, |loot| ring.push((loot.to_string(), loot.to::<Affix>()))).unwrap();
    assert_eq!(ring, [("affix/new roll=7".to_owned(), Some(Affix::get("New").unwrap()))]);
    let new = GemList::generate(rng, 5, Monsters::IMP).unwrap().unwrap();
    assert_eq!([old, new].map(|gem| gem.epithet().unwrap()), ["the Small", "the Tall"]);
    assert_eq!(old.carats(), Some(2.5));

    let refusal = game.refusal("stock.list", "rows:Items", "list:scales mass=1");
    assert!(refusal.contains("could not fault, and now uses a list that can"), "{refusal}");
}

#[test]
fn a_batch_follows_its_shared_sheet() {
    game!(game);
    let mut army = HeroBatch::new(Hero::new(Default::default()).unwrap(), 2);
    army.update(|entity, inputs| inputs.level = 5 + entity as i32).unwrap();
    game.change("weapons.csv", "Dagger,4", "Dagger,40");
    let mut shared = army.shared().clone();
    shared.refresh().unwrap();
    army.set_shared(shared).unwrap();
    assert_eq!(army.iter().map(HeroBatchEntity::attack).collect::<Vec<_>>(), [45.0, 46.0]);
}

#[test]
fn bad_edits_and_edits_that_need_a_rebuild_are_refused() {
    game!(game);
    let edits = [
        ("hero.csv", "+ Level", "+ Levle"),
        ("hero.csv", "Damage + Level\n", "Dam"),
        ("levels.csv", "Level,Title\n1,Novice\n2,Adept\n3,Master\n", ""),
        ("levels.csv", "Title", "Rank"),
        ("levels.csv", "2,Adept", "2,"),
        ("levels.csv", "3,Master", "3.5,Master"),
        ("weapons.csv", "Axe,8,heavy,chest\n", ""),
        ("weapons.csv", "LIST", "STRING"),
        ("hero.csv", "Level,,INTEGER,1,1,20", "Level,2,INTEGER"),
        ("gear.lst", "SLOT:belt|1", ""),
        ("gear.lst", "ITEM:Torch", "ITEM:Lamp"),
        ("gear.lst", ", spare:Weapons", ", spare:Weapons, extra:NUMBER"),
        ("gear.lst", "attacker.Attack +", "rand() +"),
        ("chest.list", "weapons/dagger", "@each\nash\nweapons/dagger"),
        ("chest.list", "label=rusty", "label=7"),
    ];
    let reports = edits.iter().map(|(file, old, new)| game.refusal(file, old, new));
    insta::assert_snapshot!(reports.collect::<Vec<_>>().join("\n\n"));
    assert_eq!(Hero::new(Default::default()).unwrap().attack(), 5.0);
}

#[test]
fn mods_are_layers_that_come_and_go() {
    game!(game);
    game.write("mods/sharp/weapons.csv", "Name,Damage\nAxe,11\n");
    game.write("mods/broken/weapons.csv", "Name,Damage\nAxe,lots\n");
    assert!(live().add_layer("mods/sharp").unwrap());
    assert!(live().add_layer("mods/broken").unwrap_err().to_string().contains("mods/broken/weapons.csv:2:5"));
    assert_eq!((live().reload().unwrap(), Weapons::AXE.damage(), Weapons::AXE.note()), (false, 11, "heavy"));
    assert!(live().set_layers([""; 0]).unwrap());
    assert_eq!(Weapons::AXE.damage(), 8);
}

#[test]
fn a_mod_reads_only_its_own_folder_and_the_games_data() {
    game!(game);
    let refusal = |layer: &str| live().add_layer(layer).unwrap_err().to_string();
    game.write("private/secret.lst", "hunter2\n");
    game.write("mods/campaign/a.pcc", "CAMPAIGN:A\nTEMPLATE:../../private/secret.lst\n");
    let mut reports = vec![refusal("mods/campaign")];
    #[cfg(unix)]
    for (layer, link, target) in [("mods/file", "a.lst", "private/secret.lst"), ("mods/folder", "more", "private")] {
        game.write(&format!("{layer}/empty.lst"), "");
        std::os::unix::fs::symlink(game.folder.join(target), game.folder.join(layer).join(link)).unwrap();
        reports.push(refusal(layer));
    }
    for report in reports {
        assert!(report.contains("a mod") && !report.contains("hunter2"), "{report}");
    }
    game.write("mods/deep/hero.csv", &format!("Stat,Formula\nAttack,{}1{}\n", "(".repeat(5000), ")".repeat(5000)));
    assert!(refusal("mods/deep").contains("100"));
    assert_eq!(live().generation(), 0);
}

#[test]
fn other_threads_see_whole_generations() {
    game!(game);
    let is_done = AtomicBool::new(false);
    let read = || {
        let mut hero = Hero::new(Default::default()).unwrap();
        while !is_done.load(Relaxed) {
            hero.refresh().unwrap();
            // The two files always change together.
            assert_eq!(Some(Value::Number(hero.attack() + 5.0)), hero.get("Speed"));
            assert_eq!(Weapons::iter().filter(|weapon| weapon.note() == "short").count(), 1);
        }
    };
    std::thread::scope(|scope| {
        let readers = [scope.spawn(read), scope.spawn(read)];
        for damage in 4..40 {
            game.edit("gear.lst", &format!("DEFAULT:{}", damage + 6), &format!("DEFAULT:{}", damage + 7));
            game.change(
                "weapons.csv",
                &format!("Dagger,{damage},"),
                &format!("W{damage},1,x,chest\nDagger,{},", damage + 1),
            );
        }
        is_done.store(true, Relaxed);
        readers.into_iter().for_each(|reader| reader.join().unwrap());
    });
}

#[test]
fn a_thousand_reloads_leave_nothing_behind() {
    game!(game);
    let mut hero = Hero::new(Default::default()).unwrap();
    let mut reload = |damage: i32| {
        game.change("weapons.csv", &format!("Dagger,{damage},"), &format!("Dagger,{},", damage + 1));
        hero.refresh().unwrap();
        let label = ChestList::generate(&mut Rng::new(1)).unwrap().label();
        assert_eq!((hero.attack(), hero.weapon().note(), label), (f64::from(damage + 2), "short", Some("rusty")));
    };
    reload(4);
    let kept = allocation_counter::measure(|| (5..1005).for_each(&mut reload)).bytes_current;
    assert!(kept < 1000, "{kept} bytes were kept");
}

#[test]
fn lists_records_and_translations_follow_a_reload_but_an_enum_needs_a_rebuild() {
    game!(game, "data/compound");
    let waves = Monsters::ORC.waves();
    let bribe = Monsters::ORC.bribe();

    game.change("monsters.csv", "Fire|Default,\"3,5,8\"", "Frost,\"4,9\"");
    game.change("monsters.csv", "Count=2", "Count=7");
    game.change("items.csv", "Gem,50,,", "Gem,50,Juwel,");
    game.change("schema.lst", "Fire|Frost|Default", "Default|Frost|Fire");
    assert_eq!([waves, Monsters::ORC.waves()].map(|waves| waves.iter().sum::<i32>()), [16, 13]);
    assert_eq!([bribe, Monsters::ORC.bribe()].map(|bribe| (bribe.count(), bribe.notes().len())), [(2, 2), (7, 2)]);
    assert!(Monsters::ORC.resists().contains(Element::Frost) && !Monsters::ORC.resists().contains(Element::Fire));
    assert_eq!((Monsters::SLIME.weak(), Items::GEM.name_in(Language::DE)), (Element::Fire, "Juwel"));
    assert!(game.refusal("schema.lst", "dark magic", "dark magic|Venom").contains("has more members"));
}

#[test]
fn a_sheet_keeps_its_pools_and_effects() {
    game!(game, "data/arena");
    let mut hero = Hero::new(HeroInputs { level: 2 }).unwrap();
    hero.grant(Buff::IGNITE.with_power(3.0)).unwrap();
    hero.install(Item::RING.with_bonus(4), 1).unwrap();
    hero.set_life(80.0).unwrap();

    game.change(
        "hero.lst",
        "PARAM:BUFF|NUMBER=Power",
        "POOL:Heat\nPARAM:BUFF|Spread   DEFAULT:2\nPARAM:BUFF|NUMBER=Power",
    );
    game.change("hero.lst", "ADD|-Power   ALIAS", "ADD|-Power*Spread   ALIAS");
    game.change("hero.lst", "POOL:Life ", "POOL:Breath\nPOOL:Life ");
    hero.refresh().unwrap();
    hero.grant(Buff::IGNITE.with_power(1.5)).unwrap();
    assert_eq!((hero.add_life(-10.0), hero.life(), hero.regen(), hero.strength()), (Ok(-10.0), 70.0, -8.5, 16));
    assert!(hero.effects::<Buff>().map(BuffEffect::power).eq([1.5, 3.0]));

    // A half-written number does no lasting harm.
    game.change("hero.lst", "DEFAULT:100", "DEFAULT:10");
    hero.refresh().unwrap();
    assert_eq!(hero.life(), 10.0);
    game.change("hero.lst", "MaxLife   DEFAULT:10", "MaxLife   DEFAULT:100");
    hero.refresh().unwrap();
    assert_eq!(hero.life(), 70.0);

    assert!(game.refusal("hero.lst", "ITEM|INTEGER=Bonus", "ITEM|Bonus").contains("rebuild needed"));
}

#[test]
fn a_parameter_follows_its_row() {
    game!(game, "data/spells");
    let mut mage = Mage::new(Default::default()).unwrap();
    mage.install(Charm::RUNE.with_aim(Spell::NOVA), 1).unwrap();
    game.change("spell.csv", "Spark,10", "Gust,5\nSpark,10");
    mage.refresh().unwrap();
    mage.install(Charm::RUNE.with_aim(Spell::BLIZZARD), 1).unwrap();
    assert!(mage.effects::<Charm>().map(CharmEffect::aim).eq([Spell::BLIZZARD, Spell::NOVA]));
}
