//! Text that a formula gives while rolling. A drop is `Copy`, so it keeps a position among texts that are known.

use super::ListChecker;
use super::subject::{Folded, Subject};
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::{ColumnId, TableId, TermId};
use crate::base::limits;
use crate::base::names::significant;
use crate::check::term::{Formula, Node, Origin, Term};
use crate::lang::Format;
use crate::lang::operation::Op;
use crate::lang::table::Tables;
use rules_runtime::Text;
use rules_runtime::error::Cause;
use rules_runtime::list::record::{Amount, Quantity};
use std::collections::{BTreeMap, HashMap};

#[derive(Default)]
pub(super) struct Texts {
    pub(super) all: Vec<Text>,
    /// Where the cells of a column start among them.
    columns: HashMap<(TableId, ColumnId), u32>,
}

impl Texts {
    fn add(&mut self, texts: impl IntoIterator<Item = Text>) -> u32 {
        let first = self.all.len() as u32;
        self.all.extend(texts);
        first
    }

    fn add_column(&mut self, table: TableId, column: ColumnId, tables: &Tables) -> u32 {
        if let Some(&first) = self.columns.get(&(table, column)) {
            return first;
        }
        let cells = tables[table].columns[column].cells.iter();
        let first =
            self.add(cells.map(|cell| cell.as_ref().and_then(|cell| cell.as_text()).cloned().unwrap_or_default()));
        self.columns.insert((table, column), first);
        first
    }
}

impl ListChecker<'_> {
    /// For each row, the position of its text. That means nothing where the text is known.
    pub(super) fn chosen_texts(&mut self, subject: Subject<'_>, mut folded: Folded) -> Outcome<Vec<Amount>> {
        if folded.is_known() {
            return Ok(vec![Amount::Exactly(Quantity::Fixed(0)); subject.rows.len()]);
        }
        self.refuse_risk(subject, &folded)?;
        let tables = &self.checked.tables;
        let formula = &mut folded.formula;
        let text = formula.root;
        let first = match formula.result().term {
            Term::Apply(Op::Cell(table, column), ref operands) => {
                // The cell is still read, in case it is empty.
                let row = Term::After { first: text, then: operands[0] };
                replace_result(formula, row, Format::Row(table));
                self.texts.add_column(table, column, tables)
            }
            _ => {
                let choices = choices(formula.result(), tables);
                let choices = choices.map_err(|problem| self.diagnostics.report(problem.placed(formula.written)))?;
                let pick = Op::Pick { unknown: Cause::Unforeseen, names: choices.as_slice().into() };
                replace_result(formula, Term::Apply(pick, vec![text]), Format::Number);
                self.texts.add(choices)
            }
        };
        let index = self.defer(subject, folded, false)?;
        Ok(subject.rows.iter().map(|&row| Amount::Offset(subject.quantity(index, row), first)).collect())
    }
}

fn replace_result(formula: &mut Formula, term: Term, format: Format) {
    formula.root = TermId::from(formula.nodes.len());
    formula.nodes.push(Node::plain(term, format, formula.span));
    formula.value = None;
}

/// Every text that `node` can be.
fn choices(node: &Node, tables: &Tables) -> Result<Vec<Text>, Diagnostic> {
    let help = "choose among fixed texts or the cells of a column, like `if(depth>3, \"deep\", \"shallow\")`";
    let mut by_name = BTreeMap::<String, &str>::new();
    for origin in &node.texts {
        let texts: Vec<&str> = match *origin {
            Origin::Literal(ref text, ..) => vec![text],
            Origin::Column(table, column) => tables[table].columns[column].texts().collect(),
            Origin::Open => {
                let problem = Diagnostic::general("this could be any text, and a roll has nowhere to keep that");
                return Err(problem.help(help).help("a nested list gets a text parameter of the same name by itself"));
            }
        };
        for text in texts {
            let known = *by_name.entry(significant(text)).or_insert(text);
            if known != text {
                let problem =
                    Diagnostic::general(format!("this could be `{known}` or `{text}`, which count as one name"));
                return Err(problem.help("spell them alike, or write a line for each with an `if=(…)`"));
            }
            if by_name.len() > limits::CHOSEN_TEXTS {
                let problem =
                    Diagnostic::general(format!("this chooses among more than {} texts", limits::CHOSEN_TEXTS));
                return Err(problem.help("choose a row, and read one cell of that, like `if(depth>3, a, b).Name`"));
            }
        }
    }
    // A column without any text still needs something to choose.
    Ok(if by_name.is_empty() { vec![Text::default()] } else { by_name.into_values().map(Text::from).collect() })
}
