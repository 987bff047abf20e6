//! Writes the model's lists as files, and compiles them.

#[allow(dead_code, reason = "only the tests roll the model")]
#[path = "tests/lists/model.rs"]
mod model;
#[allow(dead_code, reason = "only the tests roll the model")]
#[path = "tests/lists/unique_model.rs"]
mod unique_model;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let lists = model::lists();
    compile("lists", lists.iter().enumerate().map(|(index, list)| (format!("l{index}.list"), model::text(list))))?;
    compile("unique", unique_model::Model::new().files())
}

/// `files` are names and texts.
fn compile(name: &str, files: impl IntoIterator<Item = (String, String)>) -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name);
    fs::create_dir_all(&folder)?;
    for (file, text) in files {
        let path = folder.join(file);
        // Cargo watches these files, so writing them every time would rerun this script every time.
        if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
            fs::write(path, text)?;
        }
    }
    rules_compiler::Build::new(folder).run();
    Ok(())
}
