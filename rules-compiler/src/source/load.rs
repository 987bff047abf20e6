//! Finds the files of each layer and turns their bytes into text.

use super::{FileKind, Origin, SourceFile, Sources, Span};
use crate::diagnostic::Diagnostic;
use crate::limits;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

impl Sources {
    /// Reads each of `layers`, a folder or a file relative to `base`.
    ///
    /// Problems are kept, and reported when the sources are compiled.
    pub fn load(base: &Path, layers: &[impl AsRef<Path>]) -> Self {
        let mut sources = Self::default();
        for (number, layer) in layers.iter().enumerate() {
            sources.layer = number;
            sources.load_layer(base, layer.as_ref());
        }
        sources
    }

    /// Adds a file that is already in memory to the last layer. Its extension says how it is read.
    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        match kind_of(path) {
            Some(kind) => self.decode(Origin::new(path.to_owned(), self.layer, path), kind, bytes),
            None => self.ignored.push(path.to_owned()),
        }
    }

    fn load_layer(&mut self, base: &Path, layer: &Path) {
        let root = base.join(layer);
        let files_before = self.loaded.len();
        let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let inside = entry.path().strip_prefix(&root).unwrap_or(entry.path());
                    let path: PathBuf = layer.components().chain(inside.components()).collect();
                    let inside = if entry.depth() == 0 { Path::new(entry.file_name()) } else { inside };
                    self.load_file(entry.path(), &path, inside);
                }
                Ok(_) => {}
                // Editors leave dangling links as locks.
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                    self.refuse(Diagnostic::general(format!(
                        "cannot read `{}`: {cause}",
                        shown(error.path().unwrap_or(&root))
                    )));
                }
            }
        }
        if self.loaded.len() == files_before && !self.incomplete {
            let empty = Diagnostic::general(format!("`{}` holds no rules", shown(layer)));
            let empty = empty.help(format!("rules are read from files that end in {}", extensions()));
            if root.is_dir() { self.problems.warn(empty) } else { self.refuse(empty) }
        }
    }

    fn load_file(&mut self, full: &Path, path: &Path, within_layer: &Path) {
        let name = shown(path);
        let Some(kind) = kind_of(&name) else { return self.ignored.push(name) };
        self.loaded.push(path.to_owned());
        let bytes = fs::metadata(full).and_then(|file| match file.len() {
            0..=limits::FILE_BYTES => fs::read(full),
            _ => Err(io::Error::other(format!("it is larger than {} MiB", limits::FILE_BYTES >> 20))),
        });
        match bytes {
            Ok(bytes) => self.decode(Origin::new(name, self.layer, &shown(within_layer)), kind, &bytes),
            Err(cause) => self.refuse(Diagnostic::general(format!("cannot read `{name}`: {cause}"))),
        }
    }

    fn decode(&mut self, origin: Origin, kind: FileKind, bytes: &[u8]) {
        if kind == FileKind::Workbook {
            return self.open_workbook(origin, bytes);
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let file = self.push_file(SourceFile::new(origin, kind, text.into_owned()));
        // UTF-16 without its mark is valid UTF-8, but full of NULs.
        let stray = if malformed { '\u{fffd}' } else { '\0' };
        if let Some(at) = self.files[file].text.find(stray) {
            let problem = Diagnostic::at(Span::new(file, at..at + stray.len_utf8()), "this file is not UTF-8 text");
            self.refuse(problem.label("cannot be read").help(
                "save it as UTF-8: \"CSV UTF-8\" in Excel, or the character set \"Unicode (UTF-8)\" in LibreOffice",
            ));
        }
    }

    #[cfg(feature = "workbooks")]
    fn open_workbook(&mut self, origin: Origin, bytes: &[u8]) {
        let path = &origin.path;
        let tabs = match super::workbook::tabs(path.rsplit('.').next().unwrap_or_default(), bytes) {
            Ok(tabs) => tabs,
            Err(cause) => {
                let problem = Diagnostic::general(format!("cannot read the workbook `{path}`: {cause}"));
                return self.refuse(problem.help("open it in a spreadsheet, and save it again without a password"));
            }
        };
        self.push_file(SourceFile::new(origin.clone(), FileKind::Workbook, String::new()));
        for (tab, text) in tabs {
            let Some(text) = text else {
                self.ignored.push(format!("{path}:{}", tab.name));
                continue;
            };
            let origin = Origin { name: format!("{}/{}", origin.name, tab.name), ..origin.clone() };
            self.push_file(SourceFile { tab: Some(tab), ..SourceFile::new(origin, FileKind::Tab, text) });
        }
    }

    #[cfg(not(feature = "workbooks"))]
    fn open_workbook(&mut self, origin: Origin, _: &[u8]) {
        let problem = Diagnostic::general(format!("reading `{}` needs the feature `workbooks`", origin.path));
        self.refuse(problem.help(
            "add `features = [\"workbooks\"]` to `include-rules` in Cargo.toml, or to `rules-compiler` for a build script",
        ));
    }
}

/// How files are read, by their extensions.
const KINDS: &[(&str, FileKind)] = &[
    ("csv", FileKind::Table),
    ("tsv", FileKind::Table),
    ("xlsx", FileKind::Workbook),
    ("xls", FileKind::Workbook),
    ("ods", FileKind::Workbook),
    // Files that are not tables.
    ("lst", FileKind::Tokens),
    ("list", FileKind::List),
    ("lua", FileKind::Lua),
];

fn kind_of(path: &str) -> Option<FileKind> {
    let (_, extension) = path.rsplit_once('.')?;
    KINDS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|&(_, kind)| kind)
}

fn extensions() -> String {
    crate::diagnostic::list(KINDS.iter().map(|(extension, _)| format!(".{extension}")), "or")
}

/// Hidden files, and the lock files of editors.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX"
}

fn shown(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.strip_prefix("./").map_or(path.clone(), str::to_owned)
}

#[cfg(all(test, not(feature = "workbooks")))]
mod tests {
    #[test]
    fn a_workbook_names_the_feature_that_it_needs() {
        let mut sources = crate::Sources::default();
        sources.add("game.xlsx", b"");
        let report = crate::Rules::compile(sources).unwrap_err();
        assert_eq!(report.problems()[0].message, "reading `game.xlsx` needs the feature `workbooks`");
    }
}
