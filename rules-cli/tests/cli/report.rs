//! `rules report`. The tests that open the page need Chromium, and run with `--ignored`.

use crate::{assert_fails, finish, output, program, root};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Text that would act if it became markup.
const MARKUP: &str = "</script><img src=x onerror=document.title=1>&lt;'{{7*7}}<!--";

fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"<script id="data" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn page_of(path: &Path) -> String {
    let (code, page, stderr) = finish(program(root()).arg("report").arg(path));
    assert_eq!(code, Some(0), "{stderr}");
    page
}

/// A page with [`MARKUP`] in every kind of name and text that it shows.
fn page_with_markup() -> String {
    let folder = tempfile::tempdir().unwrap();
    let sheet = format!(
        "Stat,Formula,Type,Description\nLevel,,INTEGER,{MARKUP}\nA{MARKUP},1/(Level-3),\nSays,\"\"\"{MARKUP}\"\"&Level\"\nThing,,things\n"
    );
    let objects = format!(
        "SHEET:hero\nDYNAMICSCOPE:BUFF\nBUFF:{MARKUP}  MODIFY:Says|SET|Thing.Name|IF=Level>1e99\nFUNCTION:F  VALUE:\"{MARKUP}\"  EXPLANATION:{MARKUP}\n"
    );
    for (name, text) in
        [("hero.csv", sheet), ("a.lst", objects), ("things.csv", format!("Name,\"B{MARKUP}\"\n\"{MARKUP}\",1\n"))]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    page_of(folder.path())
}

#[test]
fn curves_hold_the_values_of_the_rules() {
    // HP is 10*Level, and Share faults at level 5.
    let sweep = &data(&output("report game --range level=3..6"))["sheets"][0]["sweeps"][0];
    assert_eq!((&sweep["points"], &sweep["curves"][0]), (&json!([3, 4, 5, 6]), &json!([2, [30, 40, null, 60]])));
    assert!(sweep["faults"][0][0] == 2 && sweep["faults"][0][1].as_str().unwrap().contains("zero"));
}

#[test]
fn an_input_is_plotted_over_its_range_in_round_steps() {
    let sweeps = &data(&output("report frostgate --range Health=0.25..100"))["sheets"][0]["sweeps"];
    assert_eq!(sweeps[0]["points"], (1..=20).collect::<Value>());
    assert_eq!(sweeps[1]["points"], [json!(0.25)].into_iter().chain((1..=100).map(Value::from)).collect::<Value>());
    assert_eq!(sweeps[2]["points"], json!(["Dagger", "Mace", "Longsword", "Greataxe", "Frost Pike"]));
}

#[test]
fn options_set_the_sheet_and_the_lists() {
    let data = data(&output("report frostgate --set Level=10 --grant Buff:Rage --param depth=3"));
    // Strength is (10 + 8) * 1.5, and the charm adds 15 to 20 + 27*10/2.
    assert_eq!(
        (&data["sheets"][0]["values"][3], &data["sheets"][0]["trials"][1][0][0]),
        (&json!(27), &json!([5, 170]))
    );
    assert!(data["sheets"][0]["trials"][1][1].as_str().unwrap().contains("Level>=17"));
    assert_eq!(data["lists"][1]["odds"][0], json!(["gold", 0.375, "3/8"]));
}

#[test]
fn options_that_name_nothing_are_refused() {
    assert_fails("report frostgate --range Levl=1..2", 1, &["Levl", "Level", "depth"]);
    assert_fails("report frostgate --param dept=1", 1, &["dept", "depth"]);
    assert_fails("report frostgate --param depth=deep", 1, &["deep", "INTEGER"]);
    assert_fails("report frostgate --set Level=99", 1, &["99", "20"]);
    assert_fails("report frostgate --range Level=5..1", 2, &["Level=1..60"]);
    assert_fails("report frostgate -o nowhere/page.html", 1, &["cannot write", "nowhere"]);
}

#[test]
fn text_never_becomes_markup() {
    let page = page_with_markup();
    assert!(!page.contains("<img") && !page.contains("<!--") && page.contains("&lt;img"));
    assert_eq!(data(&page)["sheets"][0]["stats"][0]["description"], MARKUP);
}

/// Opens `page` in Chromium, runs `scenario` of browser.js there, and gives what that returns.
fn in_browser(page: &str, scenario: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    fs::write(&file, format!("{page}<script>{}\nrun({scenario});</script>", include_str!("browser.js"))).unwrap();
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--window-size=1240,800"]);
    // As root, it does not start otherwise.
    #[cfg(unix)]
    browser.args((std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0).then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let (_, document, log) = finish(browser.args(["--virtual-time-budget=60000", "--dump-dom"]).arg(&file));
    let (_, result) = document.rsplit_once(r#"<script id="result" type="text/plain">"#).expect(&log);
    serde_json::from_str(result.split_once("</script>").unwrap().0).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_designer_can_explore_the_page() {
    assert_eq!(
        in_browser(&output("report frostgate"), "explore"),
        json!({
            "plots": 9,
            "atLevel20": ["Strength", "26"],
            "filtered": ["Max HP"],
            "byWeapon": ["Attack", "Dodge", "Toughness", "Blows to Win"],
            "before": ["Level", "Strength"],
            "after": ["Blows to Win", "Toughness"],
            "bless": ["Attack 11 → 13", "Blows to Win 11 → 9"],
            "found": ["Longsword"],
            "dearestFirst": ["Frost Pike", "Greataxe", "Longsword", "Mace", "Dagger"],
            "barsInEighths": [8, 6, 4, 2],
            "goldAtDepth3": "37.5%",
        })
    );
}

#[test]
#[ignore = "needs Chromium"]
fn every_view_draws_and_shows_text_as_text() {
    for page in [output("report frostgate"), output("report risky"), page_of(&root().join("rules-cli/tests/data/idle"))]
    {
        assert_eq!(in_browser(&page, "tour")["flaws"], json!([]));
    }
    let tour = in_browser(&page_with_markup(), "tour");
    assert_eq!(tour["flaws"], json!([]));
    assert!(tour["viewsWithMarkup"].as_u64() >= Some(7), "{tour}");
}

#[test]
#[ignore = "needs Chromium and ../shared/data"]
fn large_sets_stay_usable() {
    for set in ["pokeapi", "sheet40", "pcgen/starfinder/paizo/core"] {
        let tour = in_browser(&page_of(&root().join("../shared/data").join(set)), "tour");
        assert_eq!(tour["flaws"], json!([]), "{set}");
        assert!(tour["views"].as_u64() > Some(10) && tour["mostElements"].as_u64() < Some(20_000), "{set}: {tour}");
    }
}
