//! Which file or tab each `TABLE` line is about, and reading that as the line says.

use super::grid::{Grid, Medium};
use super::names::possible_names;
use super::settle::{Settled, Settler};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::{FileId, with_ids};
use crate::base::names::significant;
use crate::source::{FileKind, Snippet, Sources};
use crate::syntax::model::Model;
use crate::syntax::model::table::Table;
use crate::syntax::schema::{Layout, TableLine};
use rules_runtime::case;
use std::collections::{BTreeMap, HashMap};

pub(in crate::syntax) struct TableLines<'a> {
    lines: BTreeMap<FileId, Vec<TableLine<'a>>>,
}

impl<'a> TableLines<'a> {
    pub(in crate::syntax) fn new(
        lines: Vec<TableLine<'a>>,
        sources: &Sources,
        model: &mut Model<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut told = Self { lines: BTreeMap::new() };
        let mut seen = HashMap::new();
        for line in lines {
            let name = &line.name;
            let layer = sources.files[name.span.file].layer;
            if let Some(first) = seen.insert((layer, significant(name)), name.span) {
                let problem = Diagnostic::at(name.span, format!("there are two `TABLE` lines for `{name}`"));
                diagnostics.report(problem.related(first, "the first one"));
                continue;
            }
            match line.file.and_then(|file| {
                file.map_or_else(
                    || file_called(name, layer, sources).map_err(|problem| diagnostics.report(problem)),
                    Ok,
                )
            }) {
                Ok(file) => told.lines.entry(file).or_default().push(line),
                // What reads the table must not seem to be a further mistake.
                Err(_) if file_called(name, layer, sources).is_ok() => {}
                Err(_) => model.tables.push(Table { damaged: true, ..Table::new(line.name) }),
            }
        }
        told
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.lines.values().flatten().map(|line| &*line.name)
    }

    pub(super) fn of_file(&self, file: FileId) -> &[TableLine<'a>] {
        self.lines.get(&file).map_or(&[], Vec::as_slice)
    }

    /// The layout and the description of the table `name`, which starts in its file.
    pub(super) fn layout(&self, name: &Snippet<'a>, sources: &Sources) -> (Layout<'a>, Option<Snippet<'a>>) {
        let file = &sources.files[name.span.file];
        let is_meant = |line: &&TableLine<'a>| {
            case::same_name(&line.name, name)
                || file.stem() == &**name
                    && significant(&line.name).ends_with(&significant(name))
                    && possible_names(file).any(|known| known == significant(&line.name))
        };
        if let Some(line) = self.of_file(name.span.file).iter().rfind(is_meant) {
            return (line.layout.clone(), line.description.clone());
        }
        // A patch has a header of its own, but its rows continue like those that it patches.
        let earlier = self.lines.iter().filter(|(id, _)| sources.files[**id].layer < file.layer);
        let layout = earlier
            .flat_map(|(_, lines)| lines)
            .rfind(is_meant)
            .map(|line| &line.layout)
            .filter(|layout| layout.is_continued == Some(true));
        (
            Layout {
                is_continued: layout.map(|_| true),
                key: layout.and_then(|layout| layout.key.clone()),
                ..Layout::default()
            },
            None,
        )
    }
}

/// The file or tab that gives the table `name`, in `layer` or else in the latest before it.
fn file_called(name: &Snippet<'_>, layer: usize, sources: &Sources) -> Result<FileId, Diagnostic> {
    let key = significant(name);
    let files = || {
        with_ids(&sources.files)
            .filter(|(_, file)| matches!(file.kind, FileKind::Table | FileKind::Tab) && file.layer <= layer)
    };
    let found = files().rfind(|(_, file)| possible_names(file).any(|known| known == key));
    found.map(|(id, _)| id).ok_or_else(|| {
        Diagnostic::at(name.span, format!("no file or tab is called `{name}`"))
            .suggest(name, files().map(|(_, file)| file.stem()))
            .help("to read another file as this table, add `FILE:` and its path")
    })
}

impl<'a> Settler<'_, 'a> {
    /// The table that `line` finds in the `grid` of `file`.
    pub(super) fn as_told(&mut self, grid: &Grid<'a>, line: &TableLine<'a>, file: FileId) -> Vec<Settled<'a>> {
        let mut part = line.cells.map_or_else(|| grid.clone(), |area| grid.within(area));
        if part.medium == Medium::Workbook && line.cells.is_none() {
            part.drop_margin();
        }
        let mut layout = line.layout.clone();
        if line.cells.is_some() && layout.header.is_none() && !layout.is_headless {
            layout.is_header_implied = true;
            layout.header = part.rows.iter().find(|row| !row.is_blank()).map(|row| (row.index, line.name.clone()));
        }
        let name = super::name_at_start(&line.name, &self.names.sources.whole(file));
        if part.rows.iter().all(|row| row.is_blank()) && !part.damaged {
            self.diagnostics.report(Diagnostic::at(line.name.span, format!("all the cells of `{name}` are empty")));
            return vec![Settled::Plain(Table { damaged: true, ..Table::new(name) })];
        }
        let tables = self.tables(part, &name, &layout);
        tables.into_iter().map(|settled| settled.described(line.description.clone())).collect()
    }
}
