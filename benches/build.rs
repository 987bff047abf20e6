//! Generates the tables of the `lookups` group, each as a CSV for include-rules and as a phf map,
//! and the rules of the `lists`, `objects`, `state` and `calls` groups.

#[path = "src/calls/rules.rs"]
mod calls;
#[path = "src/objects/gear.rs"]
mod gear;
#[path = "src/calls/sizes.rs"]
mod sizes;
#[path = "src/state/rules.rs"]
mod state;
#[path = "src/lists/weights.rs"]
mod weights;
#[path = "src/words.rs"]
mod words;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use fastrand::Rng;
use phf_shared::{FmtConst, PhfHash};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let data = out.join("lookups");
    fs::create_dir_all(&data)?;

    let mut rng = Rng::with_seed(1);
    let sparse = distinct(1_000, || rng.i32(0..1_000_000));
    let text = distinct(1_000, || words::phrase(&mut rng, 3));
    write_table(&data, "dense_keys", 1..=30, &mut rng)?;
    write_table(&data, "sparse_keys", sparse, &mut rng)?;
    write_table(&data, "text_keys", text, &mut rng)?;

    rules_compiler::Build::new(data).run();

    let lists = out.join("lists");
    fs::create_dir_all(&lists)?;
    for count in [3, 100, 10_000] {
        let lines =
            weights::of(count).into_iter().enumerate().map(|(item, weight)| format!("item{item} chance={weight}\n"));
        write_if_changed(&lists.join(format!("of_{count}.list")), &lines.collect::<String>())?;
    }
    rules_compiler::Build::new(lists).run();

    let affixes = out.join("affixes");
    fs::create_dir_all(&affixes)?;
    let rows = weights::affixes()
        .into_iter()
        .enumerate()
        .map(|(row, affix)| format!("item{row},{},{},{}\n", affix.family, affix.weight, affix.least_depth));
    write_if_changed(
        &affixes.join("affix.csv"),
        &format!("Name,Family,Weight,MinDepth\n{}", rows.collect::<String>()),
    )?;
    let ring = "@params depth:INTEGER\n@one rolls=3 unique=(Family)\nrows:Affix chance=(Weight) if=(MinDepth<=depth)";
    write_if_changed(&affixes.join("ring.list"), ring)?;
    rules_compiler::Build::new(affixes).run();

    for (name, objects, other_stats) in [("200", 200, 0), ("2000", 2_000, 0), ("20000", 20_000, 0), ("long", 200, 36)] {
        let data = out.join(format!("gear_{name}"));
        fs::create_dir_all(&data)?;
        write_if_changed(&data.join("gear.lst"), &gear::rules(objects, other_stats))?;
        rules_compiler::Build::new(data).run();
    }

    let large_sheet = [("large.csv", calls::large_sheet())];
    let searches = calls::searches(&mut rng);
    let cells = calls::cells(&mut rng);
    let tree = state::tree(true);
    let [few_timed, many_timed] = [100, 100_000].map(state::timed);
    let sets = [
        ("large_sheet", &large_sheet[..]),
        ("searches", &searches),
        ("cells", &cells),
        ("tree", &tree),
        ("few_timed", &few_timed),
        ("many_timed", &many_timed),
    ];
    for (name, files) in sets {
        let data = out.join(name);
        fs::create_dir_all(&data)?;
        files.iter().try_for_each(|(file, text)| write_if_changed(&data.join(file), text))?;
        rules_compiler::Build::new(data).run();
    }
    Ok(())
}

fn distinct<K: Ord>(count: usize, mut draw: impl FnMut() -> K) -> BTreeSet<K> {
    let mut keys = BTreeSet::new();
    while keys.len() < count {
        keys.insert(draw());
    }
    keys
}

/// Gives each key a random value, and writes `name.csv` in `data` and `name.phf.rs` beside `data`.
fn write_table<K: Display + Eq + Hash + PhfHash + FmtConst>(
    data: &Path,
    name: &str,
    keys: impl IntoIterator<Item = K>,
    rng: &mut Rng,
) -> io::Result<()> {
    let mut csv = String::from("Id,Value\n");
    let mut map = phf_codegen::Map::new();
    for key in keys {
        let value = rng.i32(0..1_000_000);
        csv += &format!("{key},{value}\n");
        map.entry(key, value.to_string());
    }
    write_if_changed(&data.join(format!("{name}.csv")), &csv)?;
    let phf = data.with_file_name(format!("{name}.phf.rs"));
    fs::write(phf, map.build().to_string())
}

/// Cargo watches the CSVs, so writing them on every run would rerun this script on every build.
fn write_if_changed(path: &Path, text: &str) -> io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::write(path, text)
}
