//! The text of the rules, and places in it. Only this stage touches the file system.

mod access;
mod campaign;
#[cfg(feature = "live")]
mod embedded;
pub(crate) mod fields;
mod fingerprint;
mod load;
pub(crate) mod named;
mod record;
mod report;
pub(crate) mod schema;
mod size;
mod snippet;
mod tab;
#[cfg(feature = "watch")]
mod watch;
#[cfg(feature = "workbooks")]
mod workbook;

pub(crate) use campaign::{Content, Filter, Listing, TAGS};
#[cfg(feature = "live")]
pub use embedded::Embedded;
pub use report::{Mark, Problem, Report};
pub(crate) use snippet::Snippet;
pub(crate) use tab::{Address, Area, ExcelTable, Special, Tab, is_default_name};
#[cfg(feature = "watch")]
pub use watch::Watch;

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::{FileId, with_ids};
use rules_runtime::case;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Table,
    /// It has no text of its own. The files after it are its tabs.
    Workbook,
    #[cfg_attr(not(feature = "workbooks"), expect(dead_code))]
    Tab,
    Tokens,
    List,
    Lua,
    /// A PCGen campaign, which is done with once its files are found.
    Campaign,
    /// A file that a campaign lists.
    CampaignFile,
    /// The declaration of an input for every sheet that lacks it.
    Input,
    /// Text that is only pointed at, such as a formula on the command line.
    Quoted,
}

/// Where a file was found. The fields are those of [`SourceFile`].
#[derive(Clone)]
struct Origin {
    path: String,
    layer: usize,
    name: String,
    /// What a `TABLE` says that its text is in.
    encoding: Option<&'static encoding_rs::Encoding>,
}

impl Origin {
    fn new(path: String, layer: usize, within_layer: &str) -> Self {
        let name = within_layer.rsplit_once('.').map_or(within_layer, |(name, _)| name).to_owned();
        Self { path, layer, name, encoding: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    /// The path as messages show it: with `/`, and starting as the user wrote it.
    pub(crate) path: String,
    /// Which of the paths that were loaded it came from. A later layer overrides an earlier one.
    pub(crate) layer: usize,
    /// The path within its layer, with `/` and without the extension.
    pub(crate) name: String,
    pub(crate) kind: FileKind,
    /// With `\n` for every kind of line end.
    pub(crate) text: Arc<String>,
    /// Set for a tab, whose lines are its rows and whose `name` ends with its own, unless that is only a default.
    pub(crate) tab: Option<Tab>,
    /// Set for a file that a campaign lists.
    pub(crate) listing: Option<Listing>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    fn new(origin: Origin, kind: FileKind, text: String) -> Self {
        let Origin { path, layer, name, .. } = origin;
        Self {
            path,
            layer,
            name,
            kind,
            text: with_newlines(text).into(),
            tab: None,
            listing: None,
            line_starts: OnceLock::new(),
        }
    }

    /// The file's name without its extension.
    pub(crate) fn stem(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The start of a `TABLE` line, beside this file, that reads it as the table `name`.
    pub(crate) fn table_line(&self, name: &str) -> String {
        let file = self.path.rsplit('/').next().unwrap_or_default();
        let tab = self.tab.as_ref().map(|tab| format!("   TAB:{}", tab.name.trim())).unwrap_or_default();
        format!("TABLE:{name}   FILE:{file}{tab}")
    }

    fn line_starts(&self) -> &[u32] {
        let end = if self.tab.is_some() { Tab::ROW_END.into() } else { '\n' };
        let later = || self.text.match_indices(end).map(|(at, _)| at as u32 + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(later()).collect())
    }

    /// The range of the line with `index`, from 0.
    fn line_at(&self, index: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        let end = starts.get(index + 1).map_or(self.text.len(), |&next| next as usize - 1);
        Some(*starts.get(index)? as usize..end)
    }

    /// The number, from 1, of the line that holds `offset`, and the range of that line.
    pub(crate) fn line(&self, offset: usize) -> (usize, Range<usize>) {
        let number = self.line_starts().partition_point(|&start| start as usize <= offset);
        (number, self.line_at(number - 1).unwrap_or_default())
    }

    /// The value in a cell of this tab, unless that is below its last row.
    pub(crate) fn cell(&self, address: Address) -> Option<&str> {
        let mut cells = self.text[self.line_at(address.row)?].split(char::from(Tab::CELL_END));
        cells.nth(address.column).unwrap_or_default().split(char::from(Tab::FORMULA_START)).next()
    }
}

fn with_newlines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The files that make up a set of rules, in the order they are read.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub(crate) files: Vec<Arc<SourceFile>>,
    /// What went wrong while loading.
    pub(crate) problems: Diagnostics,
    /// Whether a file is missing altogether, so that checking the others would only mislead.
    pub(crate) incomplete: bool,
    /// The layer that files are being added to.
    layer: usize,
    /// The only tab whose formula tables are read.
    chosen_tab: Option<String>,
    pub(crate) record: record::Record,
    /// For each layer that is somebody else's, the only folders and files that it may read.
    fences: Vec<Option<Vec<PathBuf>>>,
    size: size::Size,
    named: named::Named,
    loaded: Vec<PathBuf>,
    ignored: Vec<String>,
}

impl Sources {
    /// The files that were read, relative to the base folder unless their layer's path is absolute.
    pub fn loaded(&self) -> &[PathBuf] {
        &self.loaded
    }

    /// The files and tabs that were passed over because they hold no rules.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// Whether these were read from the same files as `other`, with the same contents.
    pub fn is_same(&self, other: &Self) -> bool {
        self.incomplete == other.incomplete && self.record == other.record
    }

    /// Declares an input, written `Name` or `FORMAT=Name`, in every sheet that has no such stat.
    pub fn add_input(&mut self, declaration: &str) {
        self.push("<input>".to_owned(), FileKind::Input, declaration.to_owned());
    }

    /// The names of the tabs of every workbook, without those of notes.
    pub fn tabs(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter_map(|file| Some(file.tab.as_ref()?.name.as_str()))
    }

    /// Reads the formula table of the tab `name`, and of the other tabs only their plain tables.
    ///
    /// If there is no such tab, that is reported when the sources are compiled.
    pub fn choose_tab(&mut self, name: &str) {
        self.chosen_tab = Some(name.to_owned());
        if !self.incomplete && !self.tabs().any(|tab| case::same_name(tab, name)) {
            self.refuse(Diagnostic::general(format!("there is no tab called `{name}`")).suggest(name, self.tabs()));
        }
    }

    /// Whether `tab` is the chosen one, if one is.
    pub(crate) fn is_chosen(&self, tab: &Tab) -> Option<bool> {
        self.chosen_tab.as_ref().map(|chosen| case::same_name(chosen, &tab.name))
    }

    pub(crate) fn tabs_of(&self, workbook: FileId) -> impl Iterator<Item = (FileId, &Tab)> {
        with_ids(&self.files).skip(workbook.index() + 1).map_while(|(id, file)| Some((id, file.tab.as_ref()?)))
    }

    fn refuse(&mut self, problem: Diagnostic) {
        self.incomplete = true;
        self.problems.report(problem);
    }

    /// Adds text that is not a file to the last layer.
    pub(crate) fn push(&mut self, path: String, kind: FileKind, text: String) -> FileId {
        self.push_file(SourceFile::new(Origin::new(path.clone(), self.layer, &path), kind, text))
    }

    fn push_file(&mut self, file: SourceFile) -> FileId {
        self.files.push(Arc::new(file));
        (self.files.len() - 1).into()
    }

    /// All of one file.
    pub(crate) fn whole(&self, file: FileId) -> Snippet<'_> {
        let text = &self.files[file].text;
        Snippet::new(text, Span::new(file, 0..text.len()))
    }

    /// The line and column, both from 1, at which `span` starts. In a tab they are those of its cell.
    pub(crate) fn position(&self, span: Span) -> (usize, usize) {
        let file = &self.files[span.file];
        let (number, line) = file.line(span.start as usize);
        let before = &file.text[line.start..span.start as usize];
        let passed =
            if file.tab.is_some() { before.matches(char::from(Tab::CELL_END)).count() } else { before.chars().count() };
        (number, passed + 1)
    }

    /// The cell of a tab in which `span` starts.
    pub(crate) fn address(&self, span: Span) -> Address {
        let (row, column) = self.position(span);
        Address { row: row - 1, column: column - 1 }
    }

    /// `file:line:column`, or `file:Tab!B2`.
    pub(crate) fn place(&self, span: Span) -> String {
        let file = &self.files[span.file];
        let (line, column) = self.position(span);
        match &file.tab {
            Some(tab) => format!("{}:{}!{}", file.path, tab.name, self.address(span)),
            None => format!("{}:{line}:{column}", file.path),
        }
    }
}
