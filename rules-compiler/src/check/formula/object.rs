//! The names that an object gives its formulas: its locals, its properties and its parameters.

use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::{TableId, TermId};
use crate::check::term::{Term, Traits};
use crate::lang::{Datum, Format};
use crate::program::schema::ScopeKind;

impl<'c> Checker<'c> {
    /// Lets bare names read the locals and properties of an object of a scope: of one row, or of each in turn.
    pub(in crate::check) fn with_owner(mut self, owner: Option<(usize, Option<usize>)>) -> Self {
        self.context.owner = owner;
        self
    }

    /// Lets bare names read the parameters of a scope.
    pub(in crate::check) fn with_source(mut self, scope: Option<usize>) -> Self {
        self.context.source = scope;
        self
    }

    fn source_kind(&self) -> Option<&'c ScopeKind> {
        Some(&self.context.stats?.scopes[self.context.source?].kind)
    }

    /// The names of the owner's locals and properties.
    fn members_of_owner(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        let tables = &self.rules.tables;
        let scope = self.context.stats.zip(self.context.owner).map(|(stats, (scope, _))| &stats.scopes[scope]);
        scope.into_iter().flat_map(|scope| scope.local_names.iter().chain(tables[scope.table].field_names()))
    }

    /// Those, and the names of the parameters.
    pub(super) fn owner_names(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        self.members_of_owner().chain(self.source_kind().into_iter().flat_map(ScopeKind::parameter_names))
    }

    /// The object whose locals have bare names, and its table.
    pub(super) fn owner(&mut self, span: Span) -> Option<(TableId, TermId)> {
        let (stats, (scope, row)) = self.context.stats.zip(self.context.owner)?;
        let table = stats.scopes[scope].table;
        let owner = self.context.other.unwrap_or_else(|| match row {
            Some(row) => self.constant(Datum::Row(row), Format::Row(table), span),
            None => self.push(Term::Owner, Format::Row(table), span),
        });
        Some((table, owner))
    }

    /// A local or a property of the owner, by its bare name.
    pub(super) fn of_owner(&mut self, name: &str, span: Span) -> Option<Typed> {
        let (table, owner) = self.owner(span)?;
        self.local(self.own_sheet()?, table, owner, name, span).or_else(|| self.field(table, owner, name, span, span))
    }

    /// A parameter of the effect whose formula this is.
    pub(super) fn given(&mut self, name: &str, span: Span) -> Option<Typed> {
        let kind = self.source_kind()?;
        let position = kind.parameter(name)?;
        let parameter = &kind.parameters[position];
        self.diagnostics.refer(span, parameter.span);
        let owner = self.context.owner.map(|(scope, _)| scope);
        if owner != self.context.source
            && self.members_of_owner().any(|known| rules_runtime::case::same_name(known, name))
        {
            let message = format!("`{name}` is a parameter, but the objects that this aims at have a `{name}` too");
            return Some(
                self.fail(
                    Diagnostic::at(span, message)
                        .help(format!("for theirs, write `this().{name}`, and else rename one of the two")),
                ),
            );
        }
        Some(Ok(self.source(
            Term::Given(position, parameter.format),
            parameter.format,
            &Traits::open(parameter.unit),
            span,
        )))
    }

    /// Why `name` cannot be read here, if it is a parameter of one of the sheet's scopes.
    pub(super) fn misplaced_parameter(&self, name: &str) -> Option<String> {
        let scope = self.context.stats?.scopes.iter().find(|scope| scope.kind.parameter(name).is_some())?;
        Some(format!(
            "each effect of `{}` has its own `{name}`, which only its modifiers, `REQUIRES`, `DURATION` and `EXPLANATION` can read",
            self.rules.tables[scope.table].name
        ))
    }
}
