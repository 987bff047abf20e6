//! Where test data is, and several files in one text.

use rules_compiler::{Report, Rules, Sources};
use std::fmt::{self, Display, Formatter};
use std::fs;
use std::path::{Path, PathBuf};

/// The root of the workspace.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("rules-compiler").is_dir()).unwrap()
}

/// The third-party data beside the checkout, on machines that have it.
pub fn shared_data() -> Option<PathBuf> {
    Some(checkout().parent()?.join("shared/data")).filter(|folder| folder.is_dir())
}

/// The files of a folder in `tests/`, each with its name and its text, sorted by name.
pub fn files_in(folder: &str) -> Files {
    let paths = fs::read_dir(checkout().join("tests").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| (path.file_name().unwrap().display().to_string(), fs::read_to_string(&path).unwrap());
    let mut files: Vec<_> = paths.filter(|path| path.is_file()).map(read).collect();
    files.sort();
    Files(files)
}

/// Paths and their texts. Written out, each text follows a line `-- path --`.
#[derive(Clone, Debug, Default)]
pub struct Files(pub Vec<(String, String)>);

impl Files {
    /// Reads the written form. What comes before the first file is a comment.
    pub fn parse(text: &str) -> Self {
        let mut files = Self::default();
        for line in text.lines() {
            if let Some(path) = line.strip_prefix("-- ").and_then(|line| line.strip_suffix(" --")) {
                files.add(path, "");
            } else if let Some((_, text)) = files.0.last_mut() {
                text.extend([line, "\n"]);
            }
        }
        files
    }

    /// Adds a file after the others.
    pub fn add(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.0.push((path.into(), text.into()));
    }

    /// Removes a file, and gives its text.
    pub fn take(&mut self, path: &str) -> Option<String> {
        Some(self.0.remove(self.0.iter().position(|(other, _)| other == path)?).1)
    }

    /// Compiles the files in the order they were added.
    pub fn compile(&self) -> Result<Rules, Report> {
        let mut sources = Sources::default();
        sources.add_folder(&self.0.iter().map(|(path, text)| (&**path, text.as_bytes())).collect::<Vec<_>>());
        Rules::compile_for_rust(sources)
    }

    /// Writes the files into `folder`.
    pub fn write(&self, folder: &Path) {
        for (path, text) in &self.0 {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
}

impl Display for Files {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(path, text)| write!(f, "-- {path} --\n{text}"))
    }
}
