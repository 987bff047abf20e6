//! Values that a user gives as text, such as on the command line.

use crate::backend::interpret::{Interpreter, List};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::check::literal;
use crate::lang::Format;
use crate::lang::table::Tables;
use crate::source::Report;
use rules_runtime::{Value, case};

impl Interpreter {
    /// Reads `text` as a value for an input or a pool, as it would be written in a cell.
    ///
    /// # Errors
    /// If there is no such input, or `text` is not of its format.
    pub fn parse_input(&self, sheet: &str, input: &str, text: &str) -> Result<Value, Report> {
        let schema = &self.program.schema;
        let parse = || {
            let sheet = &schema.sheets[schema.sheet_names.find(sheet)?];
            let id = sheet.stat_names.find(input)?;
            let stat = &sheet.variables[id];
            let is_pool = sheet.holdable.pool_of(id).is_some();
            if !stat.is_input() && !is_pool {
                return Err(Diagnostic::at(stat.span, format!("`{}` is calculated, so it cannot be set", stat.name)));
            }
            value(text, if is_pool { Format::Number } else { stat.format }, &schema.tables)
                .map_err(|problem| problem.placed(stat.span).label("the input that was set"))
        };
        parse().map_err(|problem| Diagnostics::only(problem, &self.program.sources))
    }

    /// Whether a sheet has a pool called `name`.
    pub fn is_pool(&self, sheet: &str, name: &str) -> bool {
        let schema = &self.program.schema;
        let sheet = schema.sheet_names.get(sheet).map(|sheet| &schema.sheets[sheet]);
        sheet.and_then(|sheet| sheet.holdable.pool_of(sheet.stat_names.get(name)?)).is_some()
    }

    /// Reads `text` as a value for a parameter of a scope.
    ///
    /// # Errors
    /// If there is no such parameter, or `text` is not of its format.
    pub fn parse_parameter(&self, scope: &str, name: &str, text: &str) -> Result<Value, Report> {
        let tables = &self.program.schema.tables;
        let kind = self.program.schema.scopes.iter().find(|kind| case::same_name(&tables[kind.table].name, scope));
        let parse = || {
            let parameter = kind.and_then(|kind| Some(&kind.parameters[kind.parameter(name)?])).ok_or_else(|| {
                Diagnostic::general(format!("the scope `{scope}` has no parameter called `{name}`"))
                    .suggest(name, kind.iter().flat_map(|kind| kind.parameter_names()))
            })?;
            value(text, parameter.format, tables)
                .map_err(|problem| problem.placed(parameter.span).label("the parameter that was set"))
        };
        parse().map_err(|problem| Diagnostics::only(problem, &self.program.sources))
    }
}

impl List<'_> {
    /// The value that `text` spells for a parameter.
    ///
    /// # Errors
    /// If there is no such parameter, or `text` does not have its format.
    pub fn parse_argument(self, name: &str, text: &str) -> Result<Value, Report> {
        let program = &self.interpreter.program;
        let list = self.schema();
        let parse = || {
            let position = self.parameters().position(|known| case::same_name(known, name)).ok_or_else(|| {
                Diagnostic::general(format!("the list `{}` has no parameter called `{name}`", list.name))
                    .suggest(name, self.parameters())
            })?;
            let (_, format) = program.schema.lists.slots[list.slots[position]];
            value(text, format, &program.schema.tables)
                .map_err(|problem| problem.placed(list.parameters[position].span).label("the parameter that was set"))
        };
        parse().map_err(|problem| Diagnostics::only(problem, &program.sources))
    }
}

fn value(text: &str, format: Format, tables: &Tables) -> Result<Value, Diagnostic> {
    let value = literal::parse(text.into(), format, tables).and_then(|datum| tables.value(&datum, format));
    value.ok_or_else(|| literal::refusal(text.into(), format, tables, &mut Diagnostics::default()))
}
