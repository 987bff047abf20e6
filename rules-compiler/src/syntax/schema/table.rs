//! `TABLE`, which tells how to read a table where that would otherwise be guessed.

use super::options::Options;
use super::rows::{self, DataRows};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, list};
use crate::base::id::FileId;
use crate::source::{Area, FileKind, Snippet, Sources, named};
use rules_runtime::case;

/// What `HEADER` and `KEY` say of a table that has none.
const NONE: &str = "NONE";

/// The most rows that one header can take.
const HEADER_ROWS: usize = 5;

pub(in crate::syntax) struct TableLine<'a> {
    pub(in crate::syntax) name: Snippet<'a>,
    /// The text file or the tab, if it names one.
    pub(in crate::syntax) file: Outcome<Option<FileId>>,
    pub(in crate::syntax) cells: Option<Area>,
    pub(in crate::syntax) layout: Layout<'a>,
    pub(in crate::syntax) description: Option<Snippet<'a>>,
}

/// Each row is its index, from 0, and what it is written as.
#[derive(Clone, Default)]
pub(in crate::syntax) struct Layout<'a> {
    pub(in crate::syntax) header: Option<(usize, Snippet<'a>)>,
    /// How many rows below that name the parts of its columns.
    pub(in crate::syntax) further_header_rows: usize,
    /// Whether `header` only follows from `CELLS`, and so may be a row of data.
    pub(in crate::syntax) is_header_implied: bool,
    pub(in crate::syntax) is_headless: bool,
    pub(in crate::syntax) formats: Option<(usize, Snippet<'a>)>,
    pub(in crate::syntax) data: Option<DataRows>,
    /// Empty for `NONE`.
    pub(in crate::syntax) key: Option<Vec<Snippet<'a>>>,
    pub(in crate::syntax) ignored: Vec<Snippet<'a>>,
    pub(in crate::syntax) is_continued: Option<bool>,
    /// The fields of the line that says all this, if there is one.
    pub(in crate::syntax) line: Vec<String>,
}

pub(super) fn read<'a>(
    name: Snippet<'a>,
    options: &Options<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> TableLine<'a> {
    let placed = file(&name, options, sources).and_then(|file| Ok((file, cells(options)?, layout(options)?)));
    let is_continued = options.flag("CONTINUED", diagnostics).map(|(_, holds)| holds);
    if let Some(label) = options.name("ENCODING").filter(|label| named::encoding(label).is_none()) {
        let problem = Diagnostic::at(label.span, format!("there is no encoding called `{label}`"));
        diagnostics
            .report(problem.help("write one like `windows-1252`, `gbk`, `big5`, `shift_jis`, `euc-kr` or `utf-16le`"));
    }
    let description = options.get("EXPLANATION");
    match placed {
        Ok((file, cells, layout)) => {
            let line = [format!("TABLE:{name}")].into_iter().chain(options.fields()).collect();
            TableLine { name, file: Ok(file), cells, layout: Layout { is_continued, line, ..layout }, description }
        }
        Err(problem) => {
            TableLine { name, file: diagnostics.fail(problem), cells: None, layout: Layout::default(), description }
        }
    }
}

fn file(table: &Snippet<'_>, options: &Options<'_>, sources: &Sources) -> Result<Option<FileId>, Diagnostic> {
    let tab = options.name("TAB");
    let Some(written) = options.name("FILE") else {
        let without_file = |tab: Snippet<'_>| Diagnostic::at(tab.span, "`TAB` needs the `FILE` of its workbook");
        return tab.map(without_file).map_or(Ok(None), Err);
    };
    let Some(file) = sources.named_file(written.span.file, &written) else {
        let problem = Diagnostic::at(written.span, format!("there is no file `{written}`"));
        return Err(problem.help("a path starts from the folder of the `.lst` file"));
    };
    if sources.files[file].kind != FileKind::Workbook {
        let without_tabs =
            |tab: Snippet<'_>| Diagnostic::at(tab.span, format!("`{written}` is not a workbook, so it has no tabs"));
        return tab.map(without_tabs).map_or(Ok(Some(file)), Err);
    }
    let tabs: Vec<_> = sources.tabs_of(file).collect();
    let names = tabs.iter().map(|(_, tab)| tab.name.as_str());
    let wanted = tab.as_ref().unwrap_or(table);
    let filled: Vec<_> = tabs.iter().filter(|(id, _)| !sources.files[*id].text.is_empty()).collect();
    match (tabs.iter().find(|(_, tab)| case::same_name(&tab.name, wanted)), &tab, &filled[..]) {
        (Some(&(id, _)), ..) | (None, None, &[&(id, _)]) => Ok(Some(id)),
        (None, Some(tab), _) => {
            Err(Diagnostic::at(tab.span, format!("`{written}` has no tab called `{tab}`")).suggest(tab, names))
        }
        (None, None, _) => Err(Diagnostic::at(written.span, format!("`{written}` has several tabs"))
            .help(format!("add {}", list(names.take(12).map(|name| format!("TAB:{name}")), "or")))),
    }
}

fn cells(options: &Options<'_>) -> Result<Option<Area>, Diagnostic> {
    let Some(written) = options.get("CELLS") else { return Ok(None) };
    let problem =
        || Diagnostic::at(written.span, format!("`{written}` is not a range of cells")).help("write it like `B2:G7`");
    Area::parse(&written).map(Some).ok_or_else(problem)
}

fn layout<'a>(options: &Options<'a>) -> Result<Layout<'a>, Diagnostic> {
    let formats = options.get("FORMATS").map(|written| Ok((rows::index(&written)?, written))).transpose()?;
    let mut layout = Layout { formats, ignored: options.names("IGNORE"), ..Layout::default() };
    match options.get("HEADER") {
        Some(written) if written.eq_ignore_ascii_case(NONE) => layout.is_headless = true,
        Some(written) => {
            let rows = rows::range(&written)?;
            layout.further_header_rows = rows.end() - rows.start();
            if layout.further_header_rows >= HEADER_ROWS {
                return Err(Diagnostic::at(written.span, format!("a header has at most {HEADER_ROWS} rows")));
            }
            layout.header = Some((*rows.start(), written));
        }
        None => layout.header = layout.formats.clone().and_then(|(row, written)| Some((row.checked_sub(1)?, written))),
    }
    let header_rows = layout
        .header
        .iter()
        .flat_map(|(first, written)| (0..=layout.further_header_rows).map(move |further| (first + further, written)));
    if let Some((row, written)) = &layout.formats
        && (layout.header.is_none() && !layout.is_headless || header_rows.clone().any(|(header, _)| header == *row))
    {
        return Err(Diagnostic::at(written.span, "the formats need a row of their own, beside a `HEADER`"));
    }
    if let Some(written) = options.get("DATA") {
        let data = DataRows::read(&written)?;
        let mut head = header_rows.chain(layout.formats.iter().map(|(row, written)| (*row, written)));
        if let Some((row, other)) = head.find(|&(row, _)| data.contains(row)) {
            let problem = Diagnostic::at(written.span, format!("row {} cannot be data too", row + 1));
            return Err(problem.related(other.span, "it is named here"));
        }
        layout.data = Some(data);
    }
    let key = options.names("KEY");
    layout.key = match &key[..] {
        [] => None,
        [only] if only.eq_ignore_ascii_case(NONE) => Some(Vec::new()),
        _ => Some(key),
    };
    Ok(layout)
}
