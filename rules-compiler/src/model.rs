//! The rules as they were written. Every kind of file is read into this one model.

use crate::source::{Snippet, Span};
use rules_runtime::case;

#[derive(Debug, Default)]
pub(crate) struct Model<'a> {
    pub(crate) tables: Vec<Table<'a>>,
    pub(crate) sheets: Vec<Sheet<'a>>,
    pub(crate) functions: Vec<Function<'a>>,
    pub(crate) format_defaults: Vec<FormatDefault<'a>>,
    pub(crate) stored: Vec<crate::stored::StoredValue>,
}

impl<'a> Model<'a> {
    /// The sheet called `name`. Any number of files can add to one sheet.
    pub(crate) fn sheet(&mut self, name: &Snippet<'a>) -> &mut Sheet<'a> {
        let known = self.sheets.iter().position(|sheet| case::same_name(&sheet.name, name));
        let position = known.unwrap_or_else(|| {
            self.sheets.push(Sheet {
                name: name.clone(),
                variables: Vec::new(),
                modifiers: Vec::new(),
                damaged: false,
            });
            self.sheets.len() - 1
        });
        &mut self.sheets[position]
    }
}

#[derive(Debug)]
pub(crate) struct Table<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) header: Vec<Snippet<'a>>,
    /// The first may be a row of formats, which only the checker can tell.
    pub(crate) rows: Vec<Row<'a>>,
    /// A `STARTTABLE` block must have formats, and its key is the first column.
    pub(crate) is_block: bool,
    /// What separates the cells, which hints at the decimal mark.
    pub(crate) separator: u8,
    /// Whether a problem was reported that leaves its shape in doubt.
    pub(crate) damaged: bool,
}

/// The cells of one row, up to the last that holds anything.
#[derive(Debug)]
pub(crate) struct Row<'a> {
    pub(crate) cells: Vec<Snippet<'a>>,
}

impl<'a> Row<'a> {
    pub(crate) fn span(&self) -> Span {
        self.cells[0].span.to(self.cells[self.cells.len() - 1].span)
    }

    /// The cell in `column`, unless it is empty or `-`.
    #[inline]
    pub(crate) fn value(&self, column: usize) -> Option<&Snippet<'a>> {
        let cell = self.cells.get(column)?;
        if matches!(cell.as_bytes(), [] | [b'-']) { None } else { Some(cell) }
    }
}

#[derive(Debug)]
pub(crate) struct Sheet<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) variables: Vec<Variable<'a>>,
    pub(crate) modifiers: Vec<Modifier<'a>>,
    /// Whether a problem was reported that may have hidden some of its variables.
    pub(crate) damaged: bool,
}

/// How a file writes numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `1,250.5`
    Point,
    /// `1.250,5`
    Comma,
    /// Nothing tells, so `1,250` and `1.250` are refused.
    Unsure,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) format: Option<Snippet<'a>>,
    pub(crate) start: Start<'a>,
    pub(crate) default: Option<Snippet<'a>>,
    pub(crate) min: Option<Snippet<'a>>,
    pub(crate) max: Option<Snippet<'a>>,
    pub(crate) description: Option<Snippet<'a>>,
    pub(crate) notation: Notation,
    /// Whether a problem was reported that leaves its format in doubt.
    pub(crate) damaged: bool,
}

impl<'a> Variable<'a> {
    pub(crate) fn new(name: Snippet<'a>, format: Option<Snippet<'a>>, start: Start<'a>) -> Self {
        let notation = Notation::Point;
        Self { name, format, start, default: None, min: None, max: None, description: None, notation, damaged: false }
    }
}

/// What a variable is before its modifiers.
#[derive(Clone, Debug)]
pub(crate) enum Start<'a> {
    Input,
    Formula(Snippet<'a>),
    Default,
}

#[derive(Clone, Debug)]
pub(crate) struct Modifier<'a> {
    pub(crate) variable: Snippet<'a>,
    pub(crate) operation: Operation,
    pub(crate) amount: Snippet<'a>,
    pub(crate) priority: i32,
}

/// What a modifier does. At equal priority they apply in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operation {
    Set,
    Multiply,
    Divide,
    Add,
    Percent,
    Max,
    Min,
}

impl Operation {
    pub(crate) const ALL: [(&str, Self); 7] = [
        ("SET", Self::Set),
        ("MULTIPLY", Self::Multiply),
        ("DIVIDE", Self::Divide),
        ("ADD", Self::Add),
        ("PERCENT", Self::Percent),
        ("MAX", Self::Max),
        ("MIN", Self::Min),
    ];
}

#[derive(Debug)]
pub(crate) struct Function<'a> {
    pub(crate) name: Snippet<'a>,
    /// Names and formats. A function that has this list is exported; any other uses `arg(n)`.
    pub(crate) parameters: Option<Vec<(Snippet<'a>, Snippet<'a>)>>,
    /// `None` after a reported problem.
    pub(crate) body: Option<Snippet<'a>>,
    pub(crate) description: Option<Snippet<'a>>,
}

/// What variables of one format start as, unless they have a default of their own.
#[derive(Debug)]
pub(crate) struct FormatDefault<'a> {
    pub(crate) format: Snippet<'a>,
    pub(crate) value: Snippet<'a>,
}
