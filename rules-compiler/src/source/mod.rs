//! The text of the rules, and places in it. Only [`load`] touches the file system.

mod load;
mod snippet;

pub(crate) use snippet::Snippet;

use crate::diagnostic::Diagnostics;
use crate::id::FileId;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    #[inline(always)]
    pub(crate) fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of a later one.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Table,
    Tokens,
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
}

impl Origin {
    fn new(path: String, layer: usize, within_layer: &str) -> Self {
        let name = within_layer.rsplit_once('.').map_or(within_layer, |(name, _)| name).to_owned();
        Self { path, layer, name }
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
    pub(crate) text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    fn new(origin: Origin, kind: FileKind, mut text: String) -> Self {
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let Origin { path, layer, name } = origin;
        Self { path, layer, name, kind, text, line_starts: OnceLock::new() }
    }

    /// The file's name without its extension.
    pub(crate) fn stem(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The number, from 1, of the line that holds `offset`, and the range of that line.
    pub(crate) fn line(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect()
        });
        let number = starts.partition_point(|&start| start as usize <= offset);
        let end = starts.get(number).map_or(self.text.len(), |&next| next as usize - 1);
        (number, starts[number - 1] as usize..end)
    }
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
    loaded: Vec<PathBuf>,
    ignored: Vec<String>,
}

impl Sources {
    /// The files that were read, relative to the base folder unless their layer's path is absolute.
    pub fn loaded(&self) -> &[PathBuf] {
        &self.loaded
    }

    /// The files that were passed over because they hold no rules.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// Declares an input, written `Name` or `FORMAT=Name`, in every sheet that has no such stat.
    pub fn add_input(&mut self, declaration: &str) {
        self.push("<input>".to_owned(), FileKind::Input, declaration.to_owned());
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

    /// The line and column, both from 1, at which `span` starts.
    pub(crate) fn position(&self, span: Span) -> (usize, usize) {
        let file = &self.files[span.file];
        let (number, line) = file.line(span.start as usize);
        (number, file.text[line.start..span.start as usize].chars().count() + 1)
    }

    /// `file:line:column`.
    pub(crate) fn place(&self, span: Span) -> String {
        let (line, column) = self.position(span);
        format!("{}:{line}:{column}", self.files[span.file].path)
    }
}
