//! The rules as they were written. Every kind of file is read into this one model.

pub(crate) mod cell;
pub(crate) mod formula;
pub(crate) mod limits;
pub(crate) mod list;
pub(crate) mod schema;
pub(crate) mod stored;
pub(crate) mod table;

use crate::base::Span;
use crate::base::limits::KINDS;
use crate::base::names::significant;
use crate::source::Snippet;
use cell::{Cell, Number};
use formula::{Amount, Formula};
pub(crate) use rules_runtime::Operation;
use rules_runtime::case;
use rules_runtime::objects::Stacking;
use std::collections::HashMap;
use table::Table;

#[derive(Debug, Default)]
pub(crate) struct Model<'a> {
    pub(crate) tables: Vec<Table<'a>>,
    /// Merging gives them to their tables.
    pub(crate) column_lines: Vec<schema::ColumnLine<'a>>,
    pub(crate) checks: Vec<schema::Check<'a>>,
    pub(crate) explanations: Vec<schema::Explanation<'a>>,
    pub(crate) sheets: Vec<Sheet<'a>>,
    pub(crate) scopes: Vec<Scope<'a>>,
    pub(crate) functions: Vec<Function<'a>>,
    pub(crate) lists: Vec<list::List<'a>>,
    pub(crate) format_defaults: Vec<FormatDefault<'a>>,
    /// Slots that must get the first numbers, because a running game knows them by those.
    pub(crate) slot_order: Vec<String>,
    /// Whether some sheets were left out, whose stats a function may read.
    pub(crate) is_excerpt: bool,
    pub(crate) stored: Vec<stored::StoredValue>,
    /// By their significant names, while files are being read.
    sheet_positions: HashMap<String, usize>,
    scope_positions: HashMap<String, usize>,
}

impl<'a> Model<'a> {
    /// The sheet called `name`. Any number of files can add to one sheet.
    pub(crate) fn sheet(&mut self, name: &Snippet<'a>) -> &mut Sheet<'a> {
        let position = position_of(name, &mut self.sheet_positions);
        if position == self.sheets.len() {
            self.sheets.push(Sheet::new(name.clone()));
        }
        &mut self.sheets[position]
    }

    /// The scope called `name`, which is declared if need be.
    pub(crate) fn scope(&mut self, name: &Snippet<'a>) -> &mut Scope<'a> {
        let position = position_of(name, &mut self.scope_positions);
        if position == self.scopes.len() {
            self.scopes.push(Scope::new(name.clone()));
        }
        &mut self.scopes[position]
    }

    /// The position of the scope called `name`, if it is declared.
    pub(crate) fn find_scope(&self, name: &str) -> Option<usize> {
        self.scope_positions.get(&significant(name)).copied()
    }
}

/// Gives a new name the next position. Past the limit the rules are refused, so all further names share one.
fn position_of(name: &str, positions: &mut HashMap<String, usize>) -> usize {
    let next = positions.len().min(KINDS);
    *positions.entry(significant(name)).or_insert(next)
}

#[derive(Debug)]
pub(crate) struct Sheet<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) variables: Vec<Variable<'a>>,
    /// Those that are always active.
    pub(crate) modifiers: Vec<Modifier<'a>>,
    pub(crate) grants: Vec<Grant<'a>>,
    pub(crate) limits: Vec<Formula<'a>>,
    pub(crate) slots: Vec<Slot<'a>>,
    /// Whether a problem was reported that may have hidden some of its variables.
    pub(crate) damaged: bool,
}

impl<'a> Sheet<'a> {
    fn new(name: Snippet<'a>) -> Self {
        Self {
            name,
            variables: Vec::new(),
            modifiers: Vec::new(),
            grants: Vec::new(),
            limits: Vec::new(),
            slots: Vec::new(),
            damaged: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slot<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) size: Formula<'a>,
}

/// A kind of object.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) is_exclusive: bool,
    /// The sheets that can hold its objects.
    pub(crate) sheets: Vec<Snippet<'a>>,
    pub(crate) locals: Vec<Variable<'a>>,
    /// The values that each of its effects has.
    pub(crate) parameters: Vec<Variable<'a>>,
    pub(crate) objects: Vec<Object<'a>>,
    /// The properties whose format is known, each with that format.
    pub(crate) formats: Vec<(Snippet<'a>, Snippet<'a>)>,
    /// Merging gives them to its table.
    pub(crate) nested: Vec<table::Nested<'a>>,
    /// Whether a problem was reported that may have hidden some of its objects.
    pub(crate) damaged: bool,
}

impl<'a> Scope<'a> {
    fn new(name: Snippet<'a>) -> Self {
        Self {
            name,
            is_exclusive: false,
            sheets: Vec::new(),
            locals: Vec::new(),
            parameters: Vec::new(),
            objects: Vec::new(),
            formats: Vec::new(),
            nested: Vec::new(),
            damaged: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Object<'a> {
    pub(crate) name: Snippet<'a>,
    /// Another name by which the rules can refer to it.
    pub(crate) other_key: Option<String>,
    /// The sheets that this declaration is for. None means all that have its scope.
    pub(crate) sheets: Vec<Snippet<'a>>,
    /// Constant properties by name, which become columns of the scope's table.
    pub(crate) properties: Vec<(Snippet<'a>, Cell<'a>)>,
    pub(crate) modifiers: Vec<Modifier<'a>>,
    pub(crate) grants: Vec<Grant<'a>>,
    /// What it is `IMMUNE` to.
    pub(crate) immunities: Vec<Grant<'a>>,
    pub(crate) groups: Vec<Snippet<'a>>,
    pub(crate) aliases: Vec<Snippet<'a>>,
    pub(crate) requirements: Vec<Formula<'a>>,
    /// Each `WHILE`.
    pub(crate) conditions: Vec<Formula<'a>>,
    pub(crate) slots: Vec<Snippet<'a>>,
    pub(crate) stacks: Option<Cell<'a>>,
    /// With the word that says so.
    pub(crate) stacking: Option<(Stacking, Snippet<'a>)>,
    pub(crate) duration: Option<Amount<'a>>,
    pub(crate) size: Option<Cell<'a>>,
}

impl<'a> Object<'a> {
    pub(crate) fn new(name: Snippet<'a>, sheets: Vec<Snippet<'a>>) -> Self {
        Self {
            name,
            other_key: None,
            sheets,
            properties: Vec::new(),
            modifiers: Vec::new(),
            grants: Vec::new(),
            immunities: Vec::new(),
            groups: Vec::new(),
            aliases: Vec::new(),
            requirements: Vec::new(),
            conditions: Vec::new(),
            slots: Vec::new(),
            stacks: None,
            stacking: None,
            duration: None,
            size: None,
        }
    }

    pub(crate) fn is_for(&self, sheet: &str) -> bool {
        self.sheets.is_empty() || self.sheets.iter().any(|own| case::same_name(own, sheet))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Grant<'a> {
    pub(crate) scope: Snippet<'a>,
    /// A name, `ALL` or `GROUP=name`.
    pub(crate) object: Snippet<'a>,
    pub(crate) condition: Option<Formula<'a>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) format: Option<Snippet<'a>>,
    pub(crate) start: Start<'a>,
    pub(crate) default: Option<Cell<'a>>,
    pub(crate) min: Option<Amount<'a>>,
    pub(crate) max: Option<Amount<'a>>,
    /// What a pool gains in a tick.
    pub(crate) regen: Option<Amount<'a>>,
    pub(crate) description: Option<Snippet<'a>>,
    /// Its former names, which saves may hold.
    pub(crate) aliases: Vec<Snippet<'a>>,
    /// Whether the game can add modifiers to it at run time.
    pub(crate) is_open: bool,
    /// The result that a workbook stores beside its formula, which tells how that is shown.
    pub(crate) stored: Option<Number>,
    /// Whether a problem was reported that leaves its format in doubt.
    pub(crate) damaged: bool,
}

impl<'a> Variable<'a> {
    pub(crate) fn new(name: Snippet<'a>, format: Option<Snippet<'a>>, start: Start<'a>) -> Self {
        Self {
            name,
            format,
            start,
            default: None,
            min: None,
            max: None,
            regen: None,
            description: None,
            aliases: Vec::new(),
            is_open: false,
            stored: None,
            damaged: false,
        }
    }
}

/// What a variable is before its modifiers.
#[derive(Clone, Debug)]
pub(crate) enum Start<'a> {
    Input,
    Pool,
    Formula(Amount<'a>),
    Default,
}

#[derive(Clone, Debug)]
pub(crate) struct Modifier<'a> {
    /// For `MODIFYOTHER`, a scope and which of its objects.
    pub(crate) others: Option<(Snippet<'a>, Snippet<'a>)>,
    pub(crate) variable: Snippet<'a>,
    pub(crate) operation: Operation,
    pub(crate) amount: Amount<'a>,
    pub(crate) priority: i32,
    /// The place that breaks its ties with other modifiers.
    pub(crate) declared: Span,
    /// Its `TYPE`.
    pub(crate) kind: Option<Snippet<'a>>,
    pub(crate) condition: Option<Formula<'a>>,
    /// What a breakdown calls it.
    pub(crate) label: Option<Snippet<'a>>,
}

impl<'a> Modifier<'a> {
    pub(crate) fn new(variable: Snippet<'a>, operation: Operation, amount: Amount<'a>) -> Self {
        Self {
            others: None,
            declared: amount.cell.text.span,
            variable,
            operation,
            amount,
            priority: 0,
            kind: None,
            condition: None,
            label: None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Function<'a> {
    pub(crate) name: Snippet<'a>,
    /// Names and formats. A function that has this list is exported; any other uses `arg(n)`.
    pub(crate) parameters: Option<Vec<(Snippet<'a>, Snippet<'a>)>>,
    /// `None` after a reported problem.
    pub(crate) body: Option<Formula<'a>>,
    pub(crate) description: Option<Snippet<'a>>,
}

/// What variables of one format start as, unless they have a default of their own.
#[derive(Debug)]
pub(crate) struct FormatDefault<'a> {
    pub(crate) format: Snippet<'a>,
    pub(crate) value: Snippet<'a>,
}
