//! `#[derive(Formulas)]` under cargo: its errors, its rebuilds, and the data that it must take as it is.

use rules_test_support::Host;

/// A `no_std` game without an allocator, which calls the dependency `rules`.
struct Game(Host);

impl Game {
    fn new(name: &str) -> Self {
        let dependency = "rules = { package = 'include-rules', path = '{checkout}', default-features = false }";
        let package = format!("package = {{ name = 'derive-{name}', edition = '2021' }}");
        Self(Host::new(
            &format!("derive-{name}"),
            &format!("-- Cargo.toml --\n{package}\ndependencies.{dependency}\n[workspace]"),
        ))
    }

    fn write(&self, path: &str, text: &str) {
        self.0.write(path, text);
    }

    /// The first line of each error and warning. The struct starts on line 3.
    fn declare(&self, options: &str, rest: &str) -> Vec<String> {
        let attributes = format!("#![no_std] #[derive(rules::Formulas)]\n#[formulas({options}, crate = rules)]");
        self.write("src/lib.rs", &format!("{attributes}\n{rest}\n"));
        self.cargo("build")
    }

    fn cargo(&self, command: &str) -> Vec<String> {
        let run = self.0.cargo(&format!("{command} --quiet --message-format=short"));
        let stderr = run.stderr.replace('\\', "/");
        let problems: Vec<String> = stderr.lines().filter(|line| line.starts_with("src/")).map(str::to_owned).collect();
        assert!(run.succeeded || !problems.is_empty(), "{}{stderr}", run.stdout);
        problems
    }
}

#[track_caller]
fn assert_problems(found: &[String], expected: &[&str]) {
    let is_expected =
        found.iter().zip(expected).all(|(found, expected)| found.starts_with(&format!("src/lib.rs:{expected}")));
    assert!(is_expected && found.len() == expected.len(), "{found:#?}");
}

#[test]
fn an_edit_rebuilds_and_a_mistake_in_it_is_the_only_error() {
    let game = Game::new("edited");
    game.write("ranks.csv", "Level,Title\n1,Novice\n5,Veteran\n");
    game.write("hero.csv", "Stat,Formula\nHP,\"countif(Ranks.Level,\"\"<=\"\"&Level)+len(Ranks[Level].Title)\"\n");
    let code = "pub struct Hero { level: u8, #[formula] hp: f32 }
        pub fn hp(hero: &mut Hero) -> Result<f32, rules::Error> { hero.calculate()?; Ok(hero.hp + f32::from(hero.level)) }";
    assert_problems(&game.declare(r#""hero.csv", "ranks.csv""#, code), &[]);
    game.write("hero.csv", "Stat,Formula\nHP,Levle*2\n");
    assert_problems(&game.cargo("build"), &["2:12: error: there is nothing called `Levle` here"]);
    game.write("hero.csv", "Stat,Formula\nHP,\"len(rept(\"\"*\"\",Level))\"\n");
    assert_problems(&game.cargo("build"), &["1:21: error: these rules take or make text at run time"]);
    game.write("hero.csv", "Stat,Formula\nHP,Level*2\n");
    assert_problems(&game.cargo("build"), &[]);
}

#[test]
fn a_warning_is_shown() {
    let game = Game::new("warned");
    game.write("hero.csv", "Stat,Default,Formula\nHP,,5\nMP,4,3\n");
    assert_problems(&game.declare(r#""hero.csv""#, "pub struct Hero { #[formula] pub hp: u8 }"), &[]);
    let said = game.0.cargo("build").stderr;
    assert!(said.contains("is not used") && said.contains("hero.csv:3:4"), "{said}");
}

#[test]
fn a_mismatch_is_one_error_at_its_cause() {
    let game = Game::new("mismatched");
    game.write("hero.csv", "Stat,Formula\nLevel,\nSTR,Level+1\nHealth,STR*2\nTitle,\"\"\"Sir\"\"\"\n");
    game.write("mage.csv", "Stat,Formula\nHealth,1\n");
    let hero = r#""hero.csv""#;
    let fine = "pub level: u8, #[formula] pub health: f32";
    for (options, fields, expected) in [
        (hero, "pub level: u8, #[formula] pub helth: f32", "4:31: error: the sheet `hero` has no formula for `helth`"),
        (hero, "#[formula] pub level: u8", "4:16: error: the sheet `hero` has no formula for `level`"),
        (
            hero,
            "#[formula] pub health: f32",
            "2:12: error: `Hero` has no field for the input `Level` (at hero.csv:2:1)",
        ),
        (
            hero,
            "pub str: u8, pub level: u8, #[formula] pub health: f32",
            "4:5: error: formulas read `STR` from its formula",
        ),
        (hero, "pub level: u8, pub le_vel: u8, #[formula] pub str: u8", "4:20: error: two fields are called `Level`"),
        (hero, "pub level: u8, #[formula] pub title: u8", "4:31: error: `Title` is a STRING"),
        (
            hero,
            "pub level: char, #[formula] pub str: u8",
            "4:12: error[E0277]: the formulas cannot use a field of type `char`",
        ),
        (
            hero,
            "pub level: u8, #[formula] pub str: bool",
            "4:36: error[E0277]: the formulas cannot use a field of type `bool`",
        ),
        (hero, "pub level: u8", "3:12: error: there is nothing to calculate"),
        (r#""hero.csv", sheet = "Hreo""#, fine, "2:32: error: there is no sheet called `Hreo`"),
        (r#"x = "src/..""#, fine, "2:16: error: these rules have several sheets"),
        (r#""heroes.csv""#, fine, "2:12: error: cannot read `"),
        (r#"sheet = "Hero""#, fine, "2:12: error: `sheet` goes after the path"),
        (r#"a = "hero.csv", a = "mage.csv""#, fine, "2:28: error: there are two sets of formulas called `a`"),
    ] {
        assert_problems(&game.declare(options, &format!("pub struct Hero {{\n{fields} }}")), &[expected]);
    }
    assert_problems(
        &game.declare(hero, "pub struct Hero(u8);"),
        &["3:12: error: `Formulas` needs a struct with named fields"],
    );
}

#[test]
#[cfg(shared_data)]
fn quicksheets_fighter_fills_its_own_struct() {
    let game = Game::new("quicksheet");
    let path = rules_test_support::shared_data().unwrap().join("unity-quicksheet/fighter_formula.csv");
    let code = "#[derive(Default)]
        pub struct PlayerStatus {
            #[formula] pub mp: f32, #[formula] pub hp: f32, pub skill_level: i32,
            #[formula] pub str: f32, #[formula] pub dex: f32, #[formula] pub itl: f32,
        }

        #[test]
        fn level_four() {
            let mut status = PlayerStatus { skill_level: 4, ..Default::default() };
            status.calculate().unwrap();
            assert_eq!([status.str, status.dex, status.itl, status.hp, status.mp], [22.0, 14.0, 14.0, 98.4, 70.4]);
        }";
    assert_problems(&game.declare(&format!("{path:?}"), code), &[]);
    assert_problems(&game.cargo("test"), &[]);
}
