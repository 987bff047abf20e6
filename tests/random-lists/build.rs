//! Writes the model's lists as files, and compiles them.

#[allow(dead_code, reason = "only the tests roll the model")]
#[path = "tests/lists/model.rs"]
mod model;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("lists");
    fs::create_dir_all(&folder)?;
    for (index, list) in model::lists().iter().enumerate() {
        let path = folder.join(format!("l{index}.list"));
        let text = model::text(list);
        // Cargo watches these files, so writing them every time would rerun this script every time.
        if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
            fs::write(path, text)?;
        }
    }
    rules_compiler::Build::new(folder).run();
    Ok(())
}
