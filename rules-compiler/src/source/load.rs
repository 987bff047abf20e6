//! Finds the files of each layer and turns their bytes into text.

use super::access::{Access, by_path};
use super::campaign::Campaigns;
use super::named::TableFile;
use super::record::Contents;
use super::{FileKind, Origin, SourceFile, Sources, Span};
use crate::base::diagnostic::Diagnostic;
use crate::base::id::FileId;
use std::borrow::Cow;
use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// The path of a layer, and its files: each as it is opened, and within the layer.
type Layer<'l> = (&'l Path, Vec<(PathBuf, PathBuf)>);

impl Sources {
    /// Reads each of `layers`, a folder or a file relative to `base`.
    ///
    /// Problems are kept, and reported when the sources are compiled.
    pub fn load(base: &Path, layers: &[impl AsRef<Path>]) -> Self {
        Self::default().load_from(base, layers)
    }

    pub(super) fn load_from(self, base: &Path, layers: &[impl AsRef<Path>]) -> Self {
        let mut sources = self;
        let layers: Vec<Layer<'_>> =
            layers.iter().enumerate().map(|(number, layer)| sources.walk(base, number, layer.as_ref())).collect();
        sources.load_layers(Access::Disk(base), &layers);
        for (layer, _) in
            layers.iter().filter(|(_, files)| files.iter().all(|(path, _)| kind_of(&shown(path)).is_none()))
        {
            if !sources.incomplete {
                let empty = Diagnostic::general(format!("`{}` holds no rules", shown(layer)));
                let empty = empty.help(format!("rules are read from files that end in {}", extensions()));
                if base.join(layer).is_dir() { sources.problems.warn(empty) } else { sources.refuse(empty) }
            }
        }
        sources
    }

    /// Adds a file that is already in memory to the last layer. Its extension says how it is read.
    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.add_folder(&[(path, bytes)]);
    }

    /// Adds the paths and contents of a folder's files to the last layer. A campaign among them reaches no others.
    pub fn add_folder(&mut self, files: &[(&str, &[u8])]) {
        let paths = files.iter().map(|&(path, _)| (path.into(), path.into())).collect();
        self.load_layers(Access::Memory(&by_path(files)), &[(Path::new(""), paths)]);
    }

    pub(super) fn fence(&self, layer: usize) -> Option<&[PathBuf]> {
        self.fences.get(layer)?.as_deref()
    }

    fn walk<'l>(&mut self, base: &Path, number: usize, layer: &'l Path) -> Layer<'l> {
        let root = base.join(layer);
        let mut files = Vec::new();
        let walk = WalkDir::new(&root).follow_links(self.fence(number).is_none()).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()) && !is_cache(entry)) {
            match entry {
                Ok(entry) if entry.depth() > 0 && entry.file_type().is_symlink() && entry.path().is_dir() => {
                    let problem = Diagnostic::general(format!("`{}` is a link to a folder", shown(entry.path())));
                    self.refuse(problem.help("a mod cannot have those: copy the files into it"));
                }
                Ok(entry)
                    if entry.file_type().is_file() || entry.file_type().is_symlink() && entry.path().is_file() =>
                {
                    let inside = entry.path().strip_prefix(&root).unwrap_or(entry.path());
                    let path: PathBuf = layer.components().chain(inside.components()).collect();
                    let inside = if entry.depth() == 0 { Path::new(entry.file_name()) } else { inside };
                    files.push((path, inside.to_owned()));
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
        (layer, files)
    }

    /// Loads `layers`, of which the first continues the present one.
    pub(super) fn load_layers(&mut self, access: Access<'_>, layers: &[Layer<'_>]) {
        let first = self.layer;
        let mut campaigns = Campaigns::new(access);
        self.record.layers.extend((first..).zip(layers).map(|(number, (path, files))| {
            let rules = files
                .iter()
                .map(|(path, inside)| [shown(path), shown(inside)])
                .filter(|[path, _]| kind_of(path).is_some());
            (number, shown(path), rules.collect())
        }));
        let selected: Vec<Vec<PathBuf>> = layers.iter().map(top_campaigns).collect();
        for (number, selected) in (first..).zip(&selected) {
            self.layer = number;
            campaigns.select(selected, self);
        }
        for (number, ((_, files), selected)) in (first..).zip(layers.iter().zip(&selected)) {
            self.layer = number;
            if selected.is_empty() {
                self.load_files(access, files);
            } else {
                campaigns.load_listed(self);
                let listed: HashSet<&str> = self.files.iter().map(|file| file.path.as_str()).collect();
                self.ignored
                    .extend(files.iter().map(|(path, _)| shown(path)).filter(|path| !listed.contains(path.as_str())));
            }
        }
    }

    /// Loads the files of a layer, and then those that its `TABLE`s name elsewhere.
    fn load_files(&mut self, access: Access<'_>, files: &[(PathBuf, PathBuf)]) {
        let named = self.find_named(access, &files.iter().map(|(path, _)| path.as_path()).collect::<Vec<_>>());
        for (path, inside) in files {
            match named.iter().filter(|file| file.path == *path).max_by_key(|file| file.encoding.is_some()) {
                Some(file) => self.load_table(access, file, inside),
                None => self.load_file(access, path, inside),
            }
        }
        for file in &named {
            let path = shown(&file.path);
            if !self.files.iter().any(|loaded| loaded.path == path) {
                self.load_table(access, file, &file.path);
            }
        }
    }

    fn load_table(&mut self, access: Access<'_>, file: &TableFile, within_layer: &Path) {
        let name = shown(&file.path);
        let kind = kind_of(&name).filter(|&kind| kind == FileKind::Workbook).unwrap_or(FileKind::Table);
        let origin = Origin { encoding: file.encoding, ..Origin::new(name, self.layer, &shown(within_layer)) };
        self.open(access, &file.path, origin, kind);
    }

    fn load_file(&mut self, access: Access<'_>, path: &Path, within_layer: &Path) {
        let name = shown(path);
        match kind_of(&name) {
            None => self.ignored.push(name),
            Some(FileKind::Campaign) => {
                let problem = Diagnostic::general(format!("the campaign `{name}` is not at the top of its folder"));
                self.refuse(problem.help("give the path of the campaign itself, as a layer of its own"));
            }
            Some(kind) => self.open(access, path, Origin::new(name, self.layer, &shown(within_layer)), kind),
        }
    }

    /// Loads a campaign, or a file that one names.
    pub(super) fn load_named(&mut self, access: Access<'_>, path: &Path, kind: FileKind) -> Option<FileId> {
        let name = shown(path);
        let next = self.files.len();
        self.open(access, path, Origin::new(name.clone(), self.layer, &name), kind);
        (self.files.len() > next).then(|| next.into())
    }

    fn open(&mut self, access: Access<'_>, path: &Path, origin: Origin, kind: FileKind) {
        if matches!(access, Access::Disk(_)) {
            self.loaded.push(path.to_owned());
        }
        if self.size.is_past_limit() {
            return;
        }
        let allowed = access.check(path, self.fence(self.layer));
        match allowed.and_then(|()| access.read(path, |bytes| self.size.admit(bytes, kind).map_err(io::Error::other))) {
            Ok(bytes) if kind == FileKind::Workbook => {
                let path = origin.path.clone();
                self.open_workbook(origin, &bytes);
                self.record.files.push((path, Contents::Bytes(bytes.into())));
            }
            Ok(bytes) => self.decode(origin, kind, bytes),
            Err(cause) => self.refuse(Diagnostic::general(format!("cannot read `{}`: {cause}", origin.path))),
        }
    }

    fn decode(&mut self, origin: Origin, kind: FileKind, bytes: Vec<u8>) {
        let (text, encoding, malformed) = origin.encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
        let undecoded = origin.encoding.map(|_| Contents::Bytes(bytes.clone().into()));
        let text = match text {
            // Bytes that are their own text need no copy.
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
            text => text.into_owned(),
        };
        let file = self.push_measured(SourceFile::new(origin, kind, text));
        let SourceFile { path, text, .. } = &*self.files[file];
        self.record.files.push((path.clone(), undecoded.unwrap_or_else(|| Contents::Text(text.clone()))));
        // UTF-16 without its mark is valid UTF-8, but full of NULs.
        let stray = if malformed { '\u{fffd}' } else { '\0' };
        if let Some(at) = self.files[file].text.find(stray) {
            let problem = Diagnostic::at(
                Span::new(file, at..at + stray.len_utf8()),
                format!("this file is not {} text", encoding.name()),
            );
            let problem = problem.label("cannot be read").help(
                "save it as UTF-8: \"CSV UTF-8\" in Excel, or the character set \"Unicode (UTF-8)\" in LibreOffice",
            );
            let line = self.files[file].table_line(self.files[file].stem());
            self.refuse(match kind {
                FileKind::Table => problem.help(format!(
                    "or name its encoding in a `.lst` file beside it, like `{line}   ENCODING:windows-1252`"
                )),
                _ => problem,
            });
        } else if let Some(mark) = conflict(&self.files[file].text) {
            let problem = Diagnostic::at(Span::new(file, mark), "this file has a merge conflict");
            self.refuse(problem.help("keep one side, and delete the lines `<<<<<<<`, `=======` and `>>>>>>>`"));
        }
    }

    /// Adds a file, but without its text if that is too much to read.
    fn push_measured(&mut self, mut file: SourceFile) -> FileId {
        if let Err(cause) = super::size::check_text(&file) {
            self.refuse(Diagnostic::general(format!("cannot read `{}`: {cause}", file.path)));
            file.text = Arc::default();
            if let Some(tab) = &mut file.tab {
                tab.formulas.clear();
                tab.specials.clear();
            }
        }
        self.push_file(file)
    }

    #[cfg(feature = "workbooks")]
    fn open_workbook(&mut self, origin: Origin, bytes: &[u8]) {
        use super::tab::is_default_name;

        /// What spreadsheets call a new tab, in their common languages.
        const TAB_WORDS: &[&str] = &[
            "Sheet",
            "Tabelle",
            "Feuil",
            "Feuille",
            "Hoja",
            "Foglio",
            "Planilha",
            "Plan",
            "Folha",
            "Blad",
            "Ark",
            "Arkusz",
            "Taul",
            "Munka",
            "Sayfa",
            "Лист",
            "Аркуш",
            "工作表",
            "シート",
            "시트",
        ];

        let path = &origin.path;
        let tabs = match super::workbook::tabs(path.rsplit('.').next().unwrap_or_default(), bytes, &mut self.size) {
            Ok(tabs) => tabs,
            Err(cause) => {
                let problem = Diagnostic::general(format!("cannot read the workbook `{path}`: {cause}"));
                return self.refuse(problem.help(match cause.is::<super::size::TooLarge>() {
                    true => "delete what the rules do not need, or split it",
                    false => "open it in a spreadsheet, and save it again without a password",
                }));
            }
        };
        self.push_file(SourceFile::new(origin.clone(), FileKind::Workbook, String::new()));
        let is_filled = |text: &&String| text.contains(|next: char| !next.is_control() && !next.is_whitespace());
        let has_one_tab = tabs.iter().filter_map(|read| read.text.as_ref()).filter(is_filled).count() == 1;
        for super::workbook::TabText { tab, text } in tabs {
            let Some(text) = text else {
                self.ignored.push(format!("{path}:{}", tab.name));
                continue;
            };
            let takes_file_name = has_one_tab && is_filled(&&text) && is_default_name(&tab.name, TAB_WORDS);
            let name =
                if takes_file_name { origin.name.clone() } else { format!("{}/{}", origin.name, tab.name.trim()) };
            let origin = Origin { name, ..origin.clone() };
            self.push_measured(SourceFile { tab: Some(tab), ..SourceFile::new(origin, FileKind::Tab, text) });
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
    ("xlsm", FileKind::Workbook),
    ("xlsb", FileKind::Workbook),
    ("xls", FileKind::Workbook),
    ("ods", FileKind::Workbook),
    // Files that are not tables.
    ("pcc", FileKind::Campaign),
    ("lst", FileKind::Tokens),
    ("list", FileKind::List),
    ("lua", FileKind::Lua),
];

pub(super) fn kind_of(path: &str) -> Option<FileKind> {
    let (_, extension) = path.rsplit_once('.')?;
    KINDS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|&(_, kind)| kind)
}

/// The campaigns that decide which files of a layer are read.
fn top_campaigns((_, files): &Layer<'_>) -> Vec<PathBuf> {
    let is_one = |inside: &Path| inside.iter().count() == 1 && kind_of(&shown(inside)) == Some(FileKind::Campaign);
    files.iter().filter(|(_, inside)| is_one(inside)).map(|(path, _)| path.clone()).collect()
}

fn extensions() -> String {
    crate::base::diagnostic::list(KINDS.iter().map(|(extension, _)| format!(".{extension}")), "or")
}

/// Hidden files, and the lock files of editors.
pub(super) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX"
}

/// Build tools mark the folders of their output, as cargo does `target`.
pub(super) fn is_cache(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").is_file()
}

/// Where git has marked the first conflict in `text`.
fn conflict(text: &str) -> Option<Range<usize>> {
    const MARK: &str = "<<<<<<< ";
    let is_mark = |&at: &usize| text[at..].starts_with(MARK) && (at == 0 || text[..at].ends_with('\n'));
    let start = text.match_indices('<').map(|(at, _)| at).find(is_mark)?;
    Some(start..start + MARK.trim_end().len())
}

pub(super) fn shown(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.strip_prefix("./").map(str::to_owned).unwrap_or(path)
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
