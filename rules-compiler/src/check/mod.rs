//! [`Model`] → [`Checked`]: resolves every name, types every cell and formula, and finds cycles.

mod amount;
mod default;
mod dependencies;
mod faults;
mod formula;
mod function;
pub(crate) mod list;
pub(crate) mod literal;
mod modifier;
pub(crate) mod object;
mod order;
mod pool;
mod schema;
mod sheet;
pub(crate) mod stack;
mod sway;
pub(crate) mod table;
pub(crate) mod term;
mod variable;

pub use formula::built_in_functions;
pub(crate) use function::{Export, Functions};
pub(crate) use modifier::{Modifier, Owner};
pub(crate) use sheet::Sheet;
pub use table::translations::Coverage;
pub(crate) use term::Condition;
pub(crate) use variable::{Start, Variable};

use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::{SheetId, TableId};
use crate::base::names::Names;
use crate::lang::Format;
use crate::lang::table::{Kind, Tables};
use crate::program::schema::{Scope, ScopeKind};
use crate::source::Snippet;
use crate::syntax::formula::{Dialect, Expr, ExprKind, parse};
use crate::syntax::model::{self, Model};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The rules with their meaning. It is only whole if no problem was reported.
#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) tables: Arc<Tables>,
    pub(crate) functions: Functions,
    pub(crate) sheet_names: Names<SheetId>,
    pub(crate) slot_names: Names<usize>,
    pub(crate) scopes: Vec<Arc<ScopeKind>>,
    /// For each table, the former keys of its rows, each with the present one.
    former_keys: Vec<Vec<[String; 2]>>,
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) exports: Vec<Export>,
    pub(crate) lists: list::Lists,
    /// What formulas have worked out of lists.
    pub(crate) derived: formula::Derived,
    pub(crate) coverage: Vec<Coverage>,
    /// Whether the files were read without a problem, which could have hidden a line.
    has_all_lines: bool,
}

pub(crate) fn check(model: &Model<'_>, diagnostics: &mut Diagnostics) -> Checked {
    let has_all_lines = diagnostics.outcome().is_ok();
    let (tables, told) = table::check(&model.tables, diagnostics);
    let mut sheet_names = Names::new("sheet");
    let sheets: Vec<_> = model
        .sheets
        .iter()
        .filter(|sheet| sheet_names.declare(&sheet.name, sheet.name.span, diagnostics).is_ok())
        .collect();
    let functions = function::declare(&model.functions, &tables, &sheet_names, diagnostics);
    let slot_names = object::slot_names(&sheets, &model.slot_order, diagnostics);
    let mut checked = Checked {
        tables: Arc::new(tables),
        functions,
        sheet_names,
        slot_names,
        scopes: Vec::new(),
        former_keys: Vec::new(),
        sheets: Vec::new(),
        exports: Vec::new(),
        lists: list::Lists::default(),
        derived: formula::Derived::default(),
        coverage: Vec::new(),
        has_all_lines,
    };
    finish_tables(&mut checked, model, &told, diagnostics);
    let defaults = default::format_defaults(&model.format_defaults, &checked.tables, diagnostics);
    let kinds = model.scopes.iter().filter_map(|scope| object::kind(scope, &checked.tables, &defaults, diagnostics));
    checked.scopes = kinds.map(Arc::new).collect();
    checked.former_keys = object::former_keys(&model.scopes, &checked.tables);
    let held = scopes_by_sheet(&model.scopes, &checked.sheet_names);
    let check_sheet = |(sheet, scopes): (&&model::Sheet<'_>, &Vec<_>)| {
        sheet::check(
            &sheet::Written { sheet, scopes, all_sheets: &sheets, tables: &model.tables },
            &checked,
            &defaults,
            diagnostics,
        )
    };
    checked.sheets = sheets.iter().zip(&held).map(check_sheet).collect();
    object::refuse_homeless_items(&checked, diagnostics);
    refuse_record_inputs(&checked, diagnostics);
    checked.exports = function::exports(&checked, diagnostics);
    checked.lists = list::check(&model.lists, &checked, diagnostics);
    if !model.is_excerpt {
        function::check_uncalled(&checked, diagnostics);
    }
    checked
}

/// The part of the tables that needs formulas.
fn finish_tables(
    checked: &mut Checked,
    model: &Model<'_>,
    told: &[table::Told<'_, '_>],
    diagnostics: &mut Diagnostics,
) {
    let mut work = table::computed::Work::default();
    table::computed::fill(checked, told, &mut work, diagnostics);
    let tables = Arc::get_mut(&mut checked.tables).expect("nothing shares the tables before they are whole");
    checked.coverage = table::translations::check(tables, told, &model.explanations, diagnostics);
    table::rules::check_columns(checked, told, diagnostics);
    for check in &model.checks {
        _ = table::rules::run(check, checked, &mut work, diagnostics);
    }
}

/// A save names a row by its key, but a record has none that outlives a change to it.
fn refuse_record_inputs(checked: &Checked, diagnostics: &mut Diagnostics) {
    let is_record = |format| matches!(format, Format::Row(table) if checked.tables[table].kind == Kind::Record);
    for input in checked
        .sheets
        .iter()
        .flat_map(|sheet| &sheet.variables)
        .filter(|variable| variable.input_default().is_some() && is_record(variable.format))
    {
        let problem = Diagnostic::at(input.span, format!("the input `{}` cannot be a record", input.name));
        diagnostics.report(problem.help("make it the row that has the record, or make an input of each field"));
    }
}

/// For each sheet, the scopes whose objects it can hold.
fn scopes_by_sheet<'m, 'a>(scopes: &'m [model::Scope<'a>], sheets: &Names<SheetId>) -> Vec<Vec<&'m model::Scope<'a>>> {
    let mut held = vec![Vec::new(); sheets.iter().count()];
    for scope in scopes {
        let holders: BTreeSet<SheetId> = scope.sheets.iter().filter_map(|sheet| sheets.get(sheet)).collect();
        holders.into_iter().for_each(|sheet| held[sheet].push(scope));
    }
    held
}

impl Checked {
    /// Whether any formula of the sheets that are checked so far could read `name`, or a sheet may have lost it.
    fn may_be_variable(&self, name: &str) -> bool {
        let is_of = |scope: &Scope| {
            scope.local_names.get(name).is_some()
                || scope.kind.parameter(name).is_some()
                || self.tables[scope.table].field_names().any(|known| rules_runtime::case::same_name(known, name))
        };
        let has =
            |stats: &sheet::Stats| stats.damaged || stats.names.get(name).is_some() || stats.scopes.iter().any(is_of);
        self.sheets.iter().any(|sheet| has(&sheet.stats))
    }

    /// What the scope of `table` is, if its rows are objects.
    fn kind_of(&self, table: TableId) -> Option<&Arc<ScopeKind>> {
        self.scopes.iter().find(|kind| kind.table == table)
    }

    fn is_local(&self, table: TableId, name: &str) -> bool {
        let mut scopes = self.sheets.iter().flat_map(|sheet| sheet.stats.scopes.iter());
        scopes.any(|scope| scope.table == table && scope.local_names.get(name).is_some())
    }

    /// Checks a formula that is not part of the rules, as if it were a stat of `sheet`.
    pub(crate) fn query(
        &self,
        sheet: Option<SheetId>,
        text: &Snippet<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<term::Formula> {
        let stats = sheet.map(|sheet| &self.sheets[sheet].stats);
        // A stat's own name needs no backticks here, unless it could be a difference.
        let may_be_name = text.starts_with(char::is_alphanumeric) && !text.contains('-');
        let is_stat = may_be_name && stats.is_some_and(|stats| stats.names.get(text).is_some());
        let expr = if is_stat {
            Expr { kind: ExprKind::Name(text.to_string()), span: text.span }
        } else {
            parse(text, Dialect::Common)
        };
        formula::Checker::new(self, stats, diagnostics).for_query().finish_query(&expr)
    }
}

/// A name as messages and generated code show it: on one line, without control characters.
fn tidy(name: &str) -> String {
    let words = name.split(|character: char| character.is_whitespace() || character.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
