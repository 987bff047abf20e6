//! Values that a user gives as text, such as on the command line.

use crate::backend::interpret::{Interpreter, List};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::check::literal;
use crate::lang::Format;
use crate::lang::table::Tables;
use crate::source::Report;
use rules_runtime::{Value, case};

impl Interpreter {
    /// Reads `text` as a value for an input, as it would be written in a cell.
    ///
    /// # Errors
    /// If there is no such input, or `text` is not of its format.
    pub fn parse_input(&self, sheet: &str, input: &str, text: &str) -> Result<Value, Report> {
        let schema = &self.program.schema;
        let parse = || {
            let sheet = &schema.sheets[schema.sheet_names.find(sheet)?];
            let stat = &sheet.variables[sheet.stat_names.find(input)?];
            if !stat.is_input() {
                return Err(Diagnostic::at(stat.span, format!("`{}` is calculated, so it cannot be set", stat.name)));
            }
            value(text, stat.format, &schema.tables)
                .map_err(|problem| problem.placed(stat.span).label("the input that was set"))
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
