//! Refuses files that are too large, before any reader spends memory on them.

use super::{FileKind, SourceFile, Tab};
use crate::base::limits;
use std::fmt::{self, Display, Formatter};

/// Which limit a file passes.
#[derive(Debug)]
pub(super) struct TooLarge(pub(super) String);

impl Display for TooLarge {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TooLarge {}

/// How much has been loaded.
#[derive(Clone, Debug, Default)]
pub(super) struct Size {
    bytes: usize,
}

impl Size {
    /// Whether the files so far are too large together, so that no more need be tried.
    pub(super) fn is_past_limit(&self) -> bool {
        self.bytes > limits::TOTAL_BYTES
    }

    /// Makes room for a file that is yet to be read.
    pub(super) fn admit(&mut self, bytes: usize, kind: FileKind) -> Result<(), TooLarge> {
        let is_table = matches!(kind, FileKind::Table | FileKind::Workbook);
        let limit = if is_table { limits::FILE_BYTES } else { limits::SCRIPT_BYTES };
        if bytes > limit {
            return Err(TooLarge(format!("it is larger than {} MiB", limit >> 20)));
        }
        self.add_bytes(bytes)
    }

    pub(super) fn add_bytes(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.bytes += bytes;
        if self.is_past_limit() {
            return Err(TooLarge(format!("with it, the files hold more than {} MiB", limits::TOTAL_BYTES >> 20)));
        }
        Ok(())
    }
}

/// Counts rows and cells by the bytes that can end them. A file with fewer bytes than a limit needs no counting.
pub(super) fn check_text(file: &SourceFile) -> Result<(), TooLarge> {
    let text = &file.text;
    if text.len() > limits::ROWS && text.lines().nth(limits::ROWS).is_some() && file.tab.is_none() {
        return Err(TooLarge(format!("it has more than {} lines", limits::ROWS)));
    }
    let ends_cell = |byte: &u8| match file.tab {
        Some(_) => matches!(*byte, Tab::CELL_END | Tab::ROW_END),
        None => matches!(byte, b'\n' | b'\t' | b';' | b',' | b'|'),
    };
    if text.len() > limits::CELLS && text.bytes().filter(ends_cell).nth(limits::CELLS).is_some() {
        return Err(TooLarge(format!("it has more than {} cells", limits::CELLS)));
    }
    Ok(())
}
