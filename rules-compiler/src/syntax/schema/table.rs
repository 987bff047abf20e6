//! `TABLE`, which tells how to read a table where that would otherwise be guessed.

use super::options::Options;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, list};
use crate::base::id::FileId;
use crate::source::{Area, FileKind, Snippet, Sources, named};
use rules_runtime::case;
use std::ops::RangeInclusive;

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
    pub(in crate::syntax) formats: Option<(usize, Snippet<'a>)>,
    pub(in crate::syntax) data: Option<RangeInclusive<usize>>,
    /// Empty for `NONE`.
    pub(in crate::syntax) key: Option<Vec<Snippet<'a>>>,
    pub(in crate::syntax) ignored: Vec<Snippet<'a>>,
    pub(in crate::syntax) is_continued: bool,
}

pub(super) fn read<'a>(
    name: Snippet<'a>,
    options: &Options<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> TableLine<'a> {
    let placed = file(&name, options, sources).and_then(|file| Ok((file, cells(options)?, layout(options)?)));
    let is_continued = options.flag("CONTINUED", diagnostics).is_some_and(|(_, holds)| holds);
    if let Some(label) = options.name("ENCODING").filter(|label| named::encoding(label).is_none()) {
        let problem = Diagnostic::at(label.span, format!("there is no encoding called `{label}`"));
        diagnostics
            .report(problem.help("write one like `windows-1252`, `gbk`, `big5`, `shift_jis`, `euc-kr` or `utf-16le`"));
    }
    let description = options.get("EXPLANATION");
    match placed {
        Ok((file, cells, layout)) => {
            TableLine { name, file: Ok(file), cells, layout: Layout { is_continued, ..layout }, description }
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
    let row = |token| options.get(token).map(|written| Ok((row_index(&written)?, written))).transpose();
    let formats = row("FORMATS")?;
    let above_formats = || formats.clone().and_then(|(row, written)| Some((row.checked_sub(1)?, written)));
    let header = row("HEADER")?.or_else(above_formats);
    if let Some((row, written)) = &formats
        && header.as_ref().is_none_or(|(header, _)| header == row)
    {
        return Err(Diagnostic::at(written.span, "the formats need a row of their own, beside a `HEADER`"));
    }
    let data = options.get("DATA").map(|written| data(&written, [&header, &formats])).transpose()?;
    let key = options.names("KEY");
    let key = match &key[..] {
        [] => None,
        [only] if only.eq_ignore_ascii_case("NONE") => Some(Vec::new()),
        _ => Some(key),
    };
    Ok(Layout { header, formats, data, key, ignored: options.names("IGNORE"), is_continued: false })
}

/// Reads `5`, `5..` or `5..20`, which must leave out the rows of the `head`.
fn data(written: &Snippet<'_>, head: [&Option<(usize, Snippet<'_>)>; 2]) -> Result<RangeInclusive<usize>, Diagnostic> {
    let (first, last) = ["..", "-", ":"]
        .iter()
        .find_map(|mark| written.split_around(mark))
        .unwrap_or((written.clone(), written.slice(0..0)));
    let rows = row_index(&first)?..=if last.is_empty() { usize::MAX } else { row_index(&last)? };
    match head.into_iter().flatten().find(|(row, _)| rows.contains(row)) {
        Some((row, other)) => Err(Diagnostic::at(written.span, format!("row {} cannot be data too", row + 1))
            .related(other.span, "it is named here")),
        None if rows.is_empty() => Err(Diagnostic::at(written.span, "these rows end before they start")),
        None => Ok(rows),
    }
}

fn row_index(written: &Snippet<'_>) -> Result<usize, Diagnostic> {
    written.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).ok_or_else(|| {
        Diagnostic::at(written.span, format!("`{written}` is not the number of a row"))
            .help("rows count from 1, as a spreadsheet shows them")
    })
}
