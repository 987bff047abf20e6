//! `rules new`

use crate::failure::Failure;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

const FILES: [(&str, &str); 7] = [
    (".gitignore", "/target\n"),
    ("build.rs", include_str!("game/build.rs.in")),
    ("src/main.rs", include_str!("game/main.rs.in")),
    ("data/hero.csv", include_str!("game/data/hero.csv")),
    ("data/weapons.csv", include_str!("game/data/weapons.csv")),
    ("data/buffs.lst", include_str!("game/data/buffs.lst")),
    ("data/chest.list", include_str!("game/data/chest.list")),
];

/// Cargo refuses a program with the name of one of its own folders, or a package with that of a dependency.
const TAKEN_NAMES: [&str; 8] =
    ["build", "deps", "examples", "incremental", "include-rules", "rules-compiler", "rules-macros", "rules-runtime"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder to make; it must be new or empty
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
    /// Depend on the include-rules in this folder, not on the one that this command was built from
    #[arg(long, value_name = "DIR", conflicts_with = "git", value_hint = clap::ValueHint::DirPath)]
    path: Option<PathBuf>,
    /// Depend on the include-rules in this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let dir = &arguments.dir;
    if dir.exists() && !fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Failure::Message(format!("`{}` already exists, and is not an empty folder", dir.display())));
    }
    let (kind, source) = match &arguments.git {
        Some(url) => ("git", url.clone()),
        None => ("path", checkout(arguments.path.as_deref())?),
    };
    // A JSON string is also a TOML string.
    let name = package_name(dir);
    let source = serde_json::Value::from(source);
    let manifest = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [dependencies]\ninclude-rules = {{ {kind} = {source} }}\n\n\
         # This crate stands alone. Remove this to make it a member of a workspace.\n[workspace]\n"
    );
    for (file, text) in [("Cargo.toml", manifest.as_str())].into_iter().chain(FILES) {
        let path = dir.join(file);
        let written = fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| Failure::file("write", &path, &error))?;
    }
    writeln!(out, "Made the game `{name}` in {}. In that folder, try:", dir.display())?;
    Ok(writeln!(out, "  cargo run\n  rules check data --watch\n  rules report data -o report.html")?)
}

/// The full path of the source of include-rules.
fn checkout(given: Option<&Path>) -> Result<String, Failure> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = given.or(own.parent()).unwrap_or(own);
    let manifest = fs::read_to_string(path.join("Cargo.toml")).unwrap_or_default();
    let full =
        std::path::absolute(path).ok().filter(|_| manifest.lines().any(|line| line == "name = \"include-rules\""));
    full.and_then(|full| full.into_os_string().into_string().ok()).ok_or_else(|| {
        let path = path.display();
        Failure::Message(format!("`{path}` does not hold include-rules; say where it is with --path DIR or --git URL"))
    })
}

fn package_name(dir: &Path) -> String {
    let full = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let folder = full.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words = folder.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match name.starts_with(char::is_alphabetic) && !TAKEN_NAMES.contains(&name.as_str()) {
        true => name,
        false => format!("game-{name}").trim_end_matches('-').to_owned(),
    }
}
