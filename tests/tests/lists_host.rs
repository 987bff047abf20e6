//! Random lists in a game that leaves the `alloc` feature off.

use rules_test_support::{Files, Route, files_in};

#[test]
fn lists_over_rows_roll_without_an_allocator_but_some_odds_need_one() {
    let main = r#"fn main() {
        let mut affixes = 0;
        rules::RingList::roll(&mut include_rules::Rng::new(1), 1, |_| affixes += 1).unwrap();
        rules::FieryList::odds(|_, odds| print!("{odds} ")).unwrap();
        let refused = [rules::RingList::odds(1, |_, _| {}), rules::DoomedList::odds(|_, _| {})];
        assert!(refused.iter().all(|odds| odds.clone().unwrap_err().to_string().contains("the `alloc` feature")));
        print!("{affixes}");
    }"#;
    let data = files_in("data/lists/rows").0.into_iter().map(|(name, text)| (format!("data/{name}"), text));
    let files = format!("{}-- src/main.rs --\n{{rules}}\n{main}", Files(data.collect()));
    for route in Route::ALL {
        assert_eq!(route.host_with("bare-rows", ", default-features = false", &files).succeed("run"), "1/2 1/2 2");
    }
}
