//! What the names in a formula refer to.

use super::library::find_built_in;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Reported, closest};
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::Format;
use crate::lang::operation::Builtin;
use crate::program::schema::Parameter;
use crate::syntax::formula::{Expr, ExprKind, Name, spelt};
use rules_runtime::{Dice, case};

impl Checker<'_> {
    /// Whether `name` hides a table: it is a parameter, a stat, a name from `let` or a cell of the formula's row.
    pub(super) fn is_bound(&self, name: &str) -> bool {
        self.binding(name).is_some()
            || self.parameter(name).is_some()
            || self.context.stats.is_some_and(|stats| stats.names.get(name).is_some())
            || self.row_names().any(|known| case::same_name(known, name))
    }

    /// Whether `name` could be anything but a table.
    pub(super) fn is_known(&self, name: &str) -> bool {
        self.is_bound(name)
            || self.owner_names().any(|known| case::same_name(known, name))
            || self.is_query && self.rules.sheet_names.get(name).is_some()
            || self.lacks_caller && self.rules.may_be_variable(name)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<(&Parameter, TermId)> {
        self.context.parameters.iter().copied().find(|(known, _)| case::same_name(&known.name, name))
    }

    pub(super) fn name(&mut self, name: &str, span: Span) -> Typed {
        if let Some(binding) = self.binding(name).cloned() {
            self.diagnostics.refer(span, binding.span);
            return binding.term;
        }
        if let Some(term) = self.context.row.and_then(|(table, row)| self.field(table, row, name, span, span)) {
            return term;
        }
        if let Some((&Parameter { span: declaration, .. }, term)) = self.parameter(name) {
            self.diagnostics.refer(span, declaration);
            return Ok(term);
        }
        if let Some((stats, variable)) =
            self.context.stats.and_then(|stats| Some((stats, stats.names.refer(name, span, self.diagnostics)?)))
        {
            let (format, traits) = stats.types[variable].as_ref().ok_or_else(|| self.diagnostics.earlier())?;
            return Ok(self.source(Term::Variable(variable), *format, traits, span));
        }
        if let Some(term) = self.given(name, span).or_else(|| self.of_owner(name, span)) {
            return term;
        }
        if ["true", "false", "pi"].iter().any(|constant| name.eq_ignore_ascii_case(constant)) {
            return self.call(&Name { text: name.to_owned(), span }, &[], None, span);
        }
        if let Some(sheet) = self.rules.sheet_names.get(name).filter(|_| self.is_query) {
            return Ok(self.push(Term::Sheet(sheet.index(), sheet), Format::Number, span));
        }
        if self.context.stats.is_some_and(|stats| stats.damaged) {
            return Err(self.diagnostics.earlier());
        }
        if self.lacks_caller && self.rules.may_be_variable(name) {
            return Err(Reported::UNKNOWABLE);
        }
        let problem = self.unknown_name(name, span);
        self.fail(problem)
    }

    fn unknown_name(&mut self, name: &str, span: Span) -> Diagnostic {
        let parameters = self.context.parameters.iter().map(|(parameter, _)| parameter.name.as_str());
        let sheets = self.rules.sheets.iter().filter(|_| self.lacks_caller).map(|sheet| &sheet.stats);
        let known = parameters
            .chain(self.context.stats.into_iter().chain(sheets).flat_map(|stats| stats.names.iter()))
            .chain(self.owner_names())
            .chain(self.row_names())
            .chain(self.context.bindings.iter().map(|binding| binding.name.as_str()));
        // The message leaves out the sheet, so that a line which several sheets use is one mistake.
        let label = self.context.stats.map(|stats| format!("not a stat of the sheet `{}`", stats.sheet));
        let problem = Diagnostic::at(span, format!("there is nothing called `{name}` here"));
        let problem = problem.label(label.unwrap_or_default());

        let owner = self.context.parameters.iter().find(|&&(_, term)| {
            matches!(self.nodes[term].term, Term::Sheet(_, sheet) if self.rules.sheets[sheet].stats.names.get(name).is_some())
        });
        if let Some((owner, _)) = owner {
            problem.help(format!("did you mean `{}.{name}`?", owner.name))
        } else if let Some(help) = self.misplaced_parameter(name) {
            problem.help(help)
        } else if name.starts_with('d') && name.parse::<Dice>().is_ok() {
            problem.help(format!("dice in a formula start with their count: `1{name}`"))
        } else if let Some(close) = closest(name, self.diagnostics.candidates(known)) {
            problem.help(match spelt(close) {
                quoted if quoted.starts_with('`') => {
                    format!("did you mean {quoted}? A formula writes that name with its backticks")
                }
                plain => format!("did you mean `{plain}`?"),
            })
        } else if let Some(scope) = self
            .context
            .stats
            .iter()
            .flat_map(|stats| stats.scopes.iter())
            .find(|scope| scope.local_names.get(name).is_some())
        {
            problem.help(format!(
                "`{name}` is a local: read it like `{}[\"Name\"].{name}`",
                self.rules.tables[scope.table].name
            ))
        } else if self.rules.tables.names.get(name).is_some() {
            problem.help(format!("`{name}` is a table: read it like `{name}[key].Column`"))
        } else if let Some((table, _)) = self.context.row {
            problem.help(format!(
                "this is worked out during the build, so it sees the columns of `{}` and other tables, but no stats",
                self.rules.tables[table].name
            ))
        } else if self.context.stats.is_some() {
            problem.help(format!("if the game sets it, add a row `{name}` with no formula, or the line `INPUT:{name}`"))
        } else if self.lacks_caller {
            problem.help("no sheet has a stat of this name, so nothing could call this function")
        } else {
            problem.help("text goes in double quotes, and a function with parameters sees only those")
        }
    }

    pub(super) fn member(&mut self, owner: &Expr, member: &Name, span: Span) -> Typed {
        if let ExprKind::Name(name) = &owner.kind
            && self.is_table(name)
            && !self.is_known(name)
        {
            self.refuse_whole_local(name, member, span)?;
            return self.whole_column(name, owner.span, member, span);
        }
        if let Some(local) = self.local_of_sheet(owner, member, span) {
            return local;
        }
        let owner = self.anything(owner, None)?;
        if let Term::Series(series) = self.nodes[owner].term {
            return self.project(self.series[series].clone(), member, span);
        }
        if let Term::Sheet(parameter, sheet) = self.nodes[owner].term {
            let stats = &self.rules.sheets[sheet].stats;
            let variable = stats
                .names
                .resolve(&member.text, self.diagnostics)
                .or_else(|problem| self.fail(problem.placed(member.span)))?;
            stats.names.refer(&member.text, member.span, self.diagnostics);
            let (format, traits) = stats.types[variable].as_ref().ok_or_else(|| self.diagnostics.earlier())?;
            return Ok(self.source(Term::StatOf(parameter, sheet, variable), *format, traits, span));
        }
        match (self.format(owner), member.text.to_ascii_lowercase().as_str()) {
            (Format::Row(table), _) if self.lacks_caller && self.rules.is_local(table, &member.text) => {
                Err(Reported::UNKNOWABLE)
            }
            (Format::Row(table), _) => {
                let local = self.own_sheet().and_then(|holder| self.local(holder, table, owner, &member.text, span));
                local.unwrap_or_else(|| self.named_cell(table, owner, member, span))
            }
            (Format::Pair, "x") => Ok(self.apply(Builtin::PairX, [owner], span)),
            (Format::Pair, "y") => Ok(self.apply(Builtin::PairY, [owner], span)),
            (format, _) => {
                let message = format!("{} has no part called `{}`", self.rules.tables.format_name(format), member.text);
                self.fail(
                    Diagnostic::at(member.span, message)
                        .help("`.` reads a column of a row, or `x` or `y` of an ORDEREDPAIR"),
                )
            }
        }
    }

    fn is_local_anywhere(&self, name: &str) -> bool {
        self.context.stats.is_some_and(|stats| stats.scopes.iter().any(|scope| scope.local_names.get(name).is_some()))
    }

    /// Reports a formula that does not parse, and those of its `names` that can mean nothing.
    pub(super) fn unreadable(&mut self, problem: &Diagnostic, names: &[Expr]) -> Typed {
        for Expr { kind, span } in names {
            match kind {
                ExprKind::Name(name)
                    if self.rules.tables.names.get(name).is_none() && !self.is_local_anywhere(name) =>
                {
                    _ = self.name(name, *span)
                }
                ExprKind::Index(table, _) => _ = self.table(&table.text, table.span),
                ExprKind::Call(callee, _) if self.rules.functions.names.get(&callee.text).is_none() => {
                    if let Err(unknown) = find_built_in(callee, &self.rules.functions, self.diagnostics) {
                        self.diagnostics.report(unknown);
                    }
                }
                _ => {}
            }
        }
        self.diagnostics.fail(problem.clone())
    }
}
