//! Shows diagnostics as rustc does.

use crate::base::diagnostic::{Diagnostic, Diagnostics, count};
use crate::base::{Span, limits};
use crate::source::{Sources, Tab};
use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use std::fmt::{self, Display, Formatter};

/// The most characters of a message. Users' text can make one as long as a file.
const LONGEST_MESSAGE: usize = 600;
/// The most bytes of a line that is quoted, and between marks that are quoted together. Rendering reads them all.
const LONGEST_QUOTE: usize = 16 << 10;
/// The renderer puts a line and a column after every path, which a cell's place has no use for.
const END_OF_PLACE: char = '\u{fdd0}';

/// One error or warning, ready to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// Whether the rules still compile.
    pub is_warning: bool,
    /// What is wrong, in one line.
    pub message: String,
    /// The file, line and column that it is about. In a workbook, they are a cell's row and column.
    pub place: Option<(String, usize, usize)>,
    /// The tab that it is about, if the file is a workbook.
    pub tab: Option<String>,
    /// The text that it is about, and then the other parties to it.
    pub marks: Vec<Mark>,
    /// Likely fixes.
    pub helps: Vec<String>,
    /// The message, the source lines and the fixes, as rustc would lay them out.
    pub rendered: String,
    /// [`Problem::rendered`] with colour for a terminal.
    #[doc(hidden)]
    pub coloured: String,
}

/// A piece of a file that a [`Problem`] points at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mark {
    /// The file's path.
    pub file: String,
    /// The tab, if the file is a workbook.
    pub tab: Option<String>,
    /// The line and column of its first character, from 1. In a workbook, they are a cell's row and column.
    pub start: (usize, usize),
    /// Those right after its last character.
    pub end: (usize, usize),
    /// What is said of it, if anything.
    pub label: String,
}

impl Mark {
    pub(crate) fn new(span: Span, label: &str, sources: &Sources) -> Self {
        let file = &sources.files[span.file];
        Self {
            file: file.path.clone(),
            tab: file.tab.as_ref().map(|tab| tab.name.clone()),
            start: sources.position(span),
            end: sources.position(Span { start: span.end, ..span }),
            label: one_line(label),
        }
    }
}

/// Everything that is wrong with a set of rules, in the order of their files.
#[derive(Clone, Default)]
pub struct Report {
    problems: Vec<Problem>,
    pub(crate) items: Vec<String>,
}

impl Report {
    /// The errors, then the warnings.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The Rust items that the rules would have declared, as far as they could be read.
    #[doc(hidden)]
    pub fn items(&self) -> &[String] {
        &self.items
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.problems.iter().try_for_each(|problem| writeln!(f, "{}\n", problem.rendered))
    }
}

/// Shows the diagnostics, because `main` and `unwrap` print errors this way.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}

impl Diagnostics {
    /// The report of a single problem.
    pub(crate) fn only(problem: Diagnostic, sources: &Sources) -> Report {
        Report { problems: vec![problem.render(sources)], items: Vec::new() }
    }

    pub(crate) fn into_report(self, sources: &Sources) -> Report {
        let mut problems = Vec::new();
        for (mut diagnostics, dropped, noun) in
            [(self.errors, self.dropped, "more error"), (self.warnings, 0, "more warning")]
        {
            let rest = diagnostics.split_off(diagnostics.len().min(limits::DIAGNOSTICS));
            diagnostics.sort_by_key(|diagnostic| diagnostic.span);
            diagnostics.extend(rest.first().map(|first| Diagnostic {
                is_warning: first.is_warning,
                ..Diagnostic::general(format!("{} not shown", count(rest.len() + dropped, noun)))
            }));
            problems.extend(diagnostics.iter().map(|diagnostic| diagnostic.render(sources)));
        }
        Report { problems, items: Vec::new() }
    }
}

impl Diagnostic {
    fn render(&self, sources: &Sources) -> Problem {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let message = one_line(&self.message);
        let helps: Vec<String> = self.helps.iter().map(|help| one_line(help)).collect();

        let primary = self.span.map(|span| (span, self.label.as_str(), AnnotationKind::Primary));
        let related = self.related.iter().map(|(span, label)| (*span, label.as_str(), AnnotationKind::Context));
        let mut marks: Vec<Marked<'_>> = primary.into_iter().chain(related).collect();
        let data: Vec<Mark> = marks.iter().map(|&(span, label, _)| Mark::new(span, label, sources)).collect();
        marks.sort_by_key(|(span, ..)| (Some(span.file) != self.span.map(|primary| primary.file), span.file));
        let are_near =
            |a: Span, b: Span| a.file == b.file && a.range().start.abs_diff(b.range().start) <= LONGEST_QUOTE;
        let excerpts = marks.chunk_by(|a, b| are_near(a.0, b.0)).map(|marks| excerpt(marks, sources));
        let group = Group::with_title(level.primary_title(&message)).elements(excerpts);
        let groups = [group.elements(helps.iter().map(|help| Level::HELP.message(help)))];

        let rendered = render_with(&Renderer::plain(), &groups);
        let coloured = render_with(&Renderer::styled(), &groups);
        let own = data.first().filter(|_| self.span.is_some());
        let place = own.map(|own| (own.file.clone(), own.start.0, own.start.1));
        let tab = own.and_then(|own| own.tab.clone());
        drop(groups);
        Problem { is_warning: self.is_warning, message, place, tab, marks: data, helps, rendered, coloured }
    }
}

type Marked<'a> = (Span, &'a str, AnnotationKind);

/// The lines of one file that hold `marks`, or only their place if they are too long.
fn excerpt<'a>(marks: &[Marked<'a>], sources: &'a Sources) -> Element<'a> {
    let file = &sources.files[marks[0].0.file];
    let (first_line, first) = file.line(marks.iter().map(|mark| mark.0.range().start).min().unwrap_or_default());
    let (_, last) = file.line(marks.iter().map(|mark| mark.0.range().end).max().unwrap_or_default());
    if first.len().max(last.len()) > LONGEST_QUOTE {
        return Origin::path(one_line(&sources.place(marks[0].0))).into();
    }
    let annotations = marks.iter().map(|&(span, label, kind)| {
        let annotation = kind.span(span.range().start - first.start..span.range().end - first.start);
        if label.is_empty() { annotation } else { annotation.label(one_line(label)) }
    });
    let lines = &file.text[first.start..last.end];
    let source = match file.tab {
        Some(_) => {
            Snippet::source(Tab::legible(lines)).path(format!("{}{END_OF_PLACE}", one_line(&sources.place(marks[0].0))))
        }
        None => Snippet::source(lines).path(one_line(&file.path)),
    };
    source.line_start(first_line).annotations(annotations).into()
}

fn render_with(renderer: &Renderer, groups: &[Group<'_>]) -> String {
    let rendered = renderer.render(groups);
    let lines = rendered.split('\n').map(|line| line.split(END_OF_PLACE).next().unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}

fn one_line(text: &str) -> String {
    let mut line: String = text
        .chars()
        .take(LONGEST_MESSAGE)
        .map(|character| if character.is_control() { ' ' } else { character })
        .collect();
    if text.chars().nth(LONGEST_MESSAGE).is_some() {
        line.push('…');
    }
    line
}
