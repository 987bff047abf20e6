//! Makes cargo rebuild the crate when a file of its rules changes, comes or goes.

use proc_macro2::TokenStream;
use quote::quote;
use rules_compiler::Sources;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Items that hold nothing, but that rustc lists among the crate's dependencies.
pub(crate) fn items(base: &Path, layers: &[String], sources: &Sources) -> TokenStream {
    let files = sources.loaded().iter().filter_map(|path| {
        let text = path.to_str()?;
        Some(if path.is_absolute() {
            quote!(#text)
        } else {
            quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #text))
        })
    });
    let mut items = quote!(#(const _: &[u8] = ::core::include_bytes!(#files);)*);
    let listed = sources.listed_folders().iter().map(|folder| folder.to_string_lossy().into_owned());
    let mut folders: Vec<String> = layers.to_vec();
    folders.extend(listed.filter(|folder| !layers.iter().any(|layer| Path::new(folder).starts_with(layer))));
    let unwatched = unwatched_folders(base, &folders);
    if !unwatched.is_empty() && !is_downloaded() {
        _ = io::stderr().write_all(warning(&unwatched).as_bytes());
        // Cargo gives rustc this variable without having it itself, so it takes it to have changed at every build.
        items.extend(quote!(
            const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!("CARGO_MAKEFLAGS");
        ));
    }
    items
}

/// Only a build script can make cargo watch a folder.
fn unwatched_folders<'l>(base: &Path, layers: &'l [String]) -> Vec<&'l str> {
    let Some(watched) = watched_by_build_script(base) else { return Vec::new() };
    let is_unwatched = |folder: PathBuf| folder.is_dir() && !watched.iter().any(|outer| folder.starts_with(outer));
    layers.iter().map(String::as_str).filter(|layer| base.join(layer).canonicalize().is_ok_and(is_unwatched)).collect()
}

/// `None` if there is a build script, but no record of what it printed.
fn watched_by_build_script(base: &Path) -> Option<Vec<PathBuf>> {
    let Some(output_folder) = own_output_folder() else { return Some(Vec::new()) };
    let printed = fs::read(output_folder.with_file_name("output")).ok()?;
    let watched = |line: &str| {
        let path = line.strip_prefix("cargo:")?.trim_start_matches(':').strip_prefix("rerun-if-changed=")?;
        base.join(path.trim()).canonicalize().ok()
    };
    Some(String::from_utf8_lossy(&printed).lines().filter_map(watched).collect())
}

/// Where the crate's build script writes. A cargo that another one has started inherits that one's `OUT_DIR`.
fn own_output_folder() -> Option<PathBuf> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    let package = env::var("CARGO_PKG_NAME").ok()?;
    let is_own = folder.iter().rev().take(3).any(|part| part.to_string_lossy().starts_with(&package));
    is_own.then_some(folder)
}

/// Whether the crate comes from a registry or from git, so that its files never change. Cargo silences such crates.
fn is_downloaded() -> bool {
    let arguments: Vec<_> = env::args_os().collect();
    env::var_os("CARGO_PRIMARY_PACKAGE").is_none() && arguments.windows(2).any(|pair| pair == ["--cap-lints", "allow"])
}

fn warning(folders: &[&str]) -> String {
    let lines = folders.iter().map(|folder| format!("println!({:?});", format!("cargo::rerun-if-changed={folder}")));
    format!(
        "warning: cargo does not watch `{}` for new files, so this crate is rebuilt every time\n  \
         = help: put this in `build.rs`, beside `Cargo.toml`:\n          fn main() {{ {} }}\n\n",
        folders.join("` and `"),
        lines.collect::<Vec<_>>().join(" ")
    )
}
