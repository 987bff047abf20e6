//! What tables are called.

use super::blocks;
use super::told::TableLines;
use crate::base::names::significant;
use crate::source::{FileKind, Snippet, SourceFile, Sources};
use crate::syntax::model::Model;
use crate::syntax::model::table::Table;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

/// The names of all tables, which are formats too. Few rows need them, so most are only gathered then.
pub(in crate::syntax) struct TableNames<'t, 'a> {
    pub(super) sources: &'a Sources,
    pub(super) told: &'t TableLines<'a>,
    declared: HashSet<String>,
    in_files: OnceCell<HashSet<String>>,
}

impl<'t, 'a> TableNames<'t, 'a> {
    /// `model` holds the tables that lines have declared.
    pub(in crate::syntax) fn new(sources: &'a Sources, told: &'t TableLines<'a>, model: &Model<'_>) -> Self {
        let declared = model.tables.iter().map(|table| &*table.name).chain(told.names()).map(significant).collect();
        Self { sources, told, declared, in_files: OnceCell::new() }
    }

    pub(super) fn contains(&self, name: &str, model: &Model<'_>) -> bool {
        let in_files = self.in_files.get_or_init(|| {
            let files = self.sources.files.iter();
            let plain = files.clone().filter(|file| matches!(file.kind, FileKind::Table | FileKind::Tab));
            let blocks = files.flat_map(|file| blocks::names(&file.text)).map(significant);
            plain.flat_map(|file| possible_names(file)).chain(blocks).collect()
        });
        let key = significant(name);
        in_files.contains(&key) || self.declared.contains(&key) || model.find_scope(name).is_some()
    }
}

/// The significant names that the tables of a file or tab could have.
pub(super) fn possible_names(file: &SourceFile) -> impl Iterator<Item = String> {
    let excel_tables = file.tab.iter().flat_map(|tab| &tab.excel_tables).map(|table| significant(&table.name));
    (0..file.name.split('/').count())
        .map(|folders| significant(&with_folders(file, file.stem(), folders)))
        .chain(excel_tables)
}

/// `name` after that many of the folders around `file`. A tab's workbook counts as one.
fn with_folders(file: &SourceFile, name: &str, folders: usize) -> String {
    let mut words: Vec<&str> = file.name.rsplit('/').skip(1).take(folders).collect();
    words.reverse();
    words.push(name);
    words.join(" ")
}

/// Where files of one name make several tables in one layer, puts their folders before their names, in every layer.
pub(in crate::syntax) fn tell_namesakes_apart(tables: &mut [Table<'_>], sources: &Sources) {
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, table) in tables.iter().enumerate() {
        let file = &sources.files[table.name.span.file];
        let has_file_name = matches!(file.kind, FileKind::Table | FileKind::Tab) && file.stem() == &*table.name;
        if has_file_name && !table.is_block && !table.is_scope {
            by_name.entry(significant(&table.name)).or_default().push(position);
        }
    }
    for namesakes in by_name.values().filter(|namesakes| namesakes.len() > 1) {
        let file = |position: usize| &*sources.files[tables[position].name.span.file];
        let name = |position: usize, folders| with_folders(file(position), &tables[position].name, folders);
        let are_apart = |&folders: &usize| {
            let mut seen = HashSet::new();
            namesakes.iter().all(|&position| seen.insert((file(position).layer, significant(&name(position, folders)))))
        };
        let deepest = namesakes.iter().map(|&position| file(position).name.split('/').count()).max().unwrap_or(0);
        let Some(folders @ 1..) = (0..deepest).find(are_apart) else { continue };
        let names: Vec<String> = namesakes.iter().map(|&position| name(position, folders)).collect();
        for (&position, name) in namesakes.iter().zip(names) {
            tables[position].name = Snippet::standing_for(name, tables[position].name.span);
        }
    }
}
