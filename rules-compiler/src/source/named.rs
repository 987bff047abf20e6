//! The files and folders that `TABLE` and `COLUMN` name. What cannot be found is reported where those lines are read.

use super::access::{Access, follow};
use super::load::{kind_of, shown};
use super::{FileKind, Snippet, Sources, schema};
use crate::base::id::{FileId, with_ids};
use crate::base::{Span, limits};
use encoding_rs::Encoding;
use rules_runtime::case;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The paths of all files in a folder, from that folder and with `/`. Or else why they cannot be listed.
pub(crate) type Folder = Result<Arc<BTreeSet<String>>, String>;

/// Each is found by the path of a token file, and by what that has written.
#[derive(Clone, Debug, Default)]
pub(super) struct Named {
    files: HashMap<(String, String), String>,
    folders: HashMap<(String, String), Folder>,
    pub(super) listed: Vec<PathBuf>,
}

/// A file that holds a table, whatever its extension.
pub(super) struct TableFile {
    pub(super) path: PathBuf,
    pub(super) encoding: Option<&'static Encoding>,
}

/// The encoding that `label` stands for.
pub(crate) fn encoding(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

impl Sources {
    /// The folders whose files the rules name. A build must run again if a file comes or goes there.
    pub fn listed_folders(&self) -> &[PathBuf] {
        &self.named.listed
    }

    /// The file that the token file `by` means by `written`.
    pub(crate) fn named_file(&self, by: FileId, written: &str) -> Option<FileId> {
        let by = &self.files[by];
        let path = self.named.files.get(&(by.path.clone(), written.to_owned()))?;
        let is_meant = |file: &super::SourceFile| file.path == *path && file.tab.is_none() && file.layer <= by.layer;
        with_ids(&self.files).filter(|(_, file)| is_meant(file)).map(|(id, _)| id).next_back()
    }

    /// The folder that the token file `by` means by `written`.
    pub(crate) fn named_folder(&self, by: FileId, written: &str) -> Option<&Folder> {
        self.named.folders.get(&(self.files[by].path.clone(), written.to_owned()))
    }

    /// Looks through the token files among the `paths` of a layer, before any of them is loaded.
    pub(super) fn find_named(&mut self, access: Access<'_>, paths: &[&Path]) -> Vec<TableFile> {
        let mut found = Vec::new();
        for &script in paths.iter().filter(|path| kind_of(&shown(path)) == Some(FileKind::Tokens)) {
            let admit =
                |bytes| if bytes > limits::SCRIPT_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) };
            let Ok(bytes) = access.check(script, self.fence(self.layer)).and_then(|()| access.read(script, admit))
            else {
                continue;
            };
            let text = super::with_newlines(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
            for (head, fields) in schema::statements(&Snippet::new(&text, Span::new(0.into(), 0..text.len()))) {
                match head {
                    "TABLE" => found.extend(self.table_file(access, script, &fields, paths)),
                    "COLUMN" => self.list_folder(access, script, &fields),
                    _ => {}
                }
            }
        }
        found
    }

    fn table_file(
        &mut self,
        access: Access<'_>,
        script: &Path,
        fields: &[Snippet<'_>],
        layer: &[&Path],
    ) -> Option<TableFile> {
        let encoding = schema::value(fields, "ENCODING").and_then(|label| encoding(&label));
        let Some(written) = schema::value(fields, "FILE") else {
            let table = schema::value(fields, "TABLE").filter(|_| encoding.is_some())?;
            let has_its_name = |path: &&&Path| {
                let is_named = path.file_stem().is_some_and(|stem| case::same_name(&stem.to_string_lossy(), &table));
                is_named && kind_of(&shown(path)) == Some(FileKind::Table)
            };
            return layer.iter().find(has_its_name).map(|path| TableFile { path: path.into(), encoding });
        };
        let path = follow(script.parent()?, &written);
        let identity = access.identity(&path)?;
        // The layer may know the same file by another path.
        let has_its_name =
            |known: &&&Path| known.file_name().zip(path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let known = layer.iter().filter(has_its_name).find(|known| access.identity(known).as_ref() == Some(&identity));
        let path = known.map_or(path.clone(), PathBuf::from);
        self.named.files.insert((shown(script), written.to_string()), shown(&path));
        Some(TableFile { path, encoding })
    }

    fn list_folder(&mut self, access: Access<'_>, script: &Path, fields: &[Snippet<'_>]) {
        let format = schema::value(fields, "COLUMN").and_then(|value| value.split_around("|")?.1.split_around("="));
        if format.is_none_or(|(format, _)| schema::member_format(&format).unwrap_or(&format) != schema::FILE) {
            return;
        }
        let written = schema::value(fields, "FOLDER").map(|folder| folder.to_string()).unwrap_or_default();
        let key = (shown(script), written);
        if self.named.folders.contains_key(&key) {
            return;
        }
        let folder = follow(script.parent().unwrap_or(script), &key.1);
        let files = access.list(&folder, self.fence(self.layer)).map_err(|cause| cause.to_string());
        self.record.found.extend(files.iter().flatten().map(|file| shown(&folder.join(file))));
        self.named.listed.extend((files.is_ok() && matches!(access, Access::Disk(_))).then_some(folder));
        self.named.folders.insert(key, files.map(Arc::new));
    }
}
