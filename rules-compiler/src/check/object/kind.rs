//! What a scope is in every sheet: its parameters, and the names of its groups.

use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::names::{Names, folded};
use crate::check::default::{FormatDefaults, default_of, usable_format};
use crate::check::sheet::Stats;
use crate::check::tidy;
use crate::lang::Format;
use crate::lang::table::{Kind, Tables};
use crate::lang::unit::Unit;
use crate::program::schema::{Scope, ScopeKind, ScopeParameter};
use crate::syntax::model;
use rules_runtime::case;
use rules_runtime::objects::MOST_PARAMETERS;
use std::collections::HashSet;

pub(in crate::check) fn kind(
    written: &model::Scope<'_>,
    tables: &Tables,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> Option<ScopeKind> {
    let table = tables.names.get(&written.name)?;
    if let Some(extra) = written.parameters.get(MOST_PARAMETERS) {
        diagnostics
            .report(Diagnostic::at(extra.name.span, format!("a scope can have at most {MOST_PARAMETERS} parameters")));
    }
    let mut names = Names::<usize>::new("parameter");
    let mut parameters = Vec::new();
    for written in written.parameters.iter().take(MOST_PARAMETERS) {
        if names.declare(&written.name, written.name.span, diagnostics).is_ok() {
            parameters.push(parameter(written, tables, defaults, diagnostics));
        }
    }
    let mut seen = HashSet::new();
    let groups = written.objects.iter().flat_map(|object| &object.groups).filter(|group| seen.insert(folded(group)));
    Some(ScopeKind { table, parameters, groups: groups.map(|group| group.to_string()).collect() })
}

/// One with a mistake is still declared, so that its name does not seem unknown.
fn parameter(
    written: &model::Variable<'_>,
    tables: &Tables,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> ScopeParameter {
    let format = format(written, tables, diagnostics).unwrap_or(Format::Number);
    let mut end = |end: &Option<model::formula::Amount<'_>>| {
        let cell = &end.as_ref()?.cell;
        let number = cell.number().filter(|_| format.is_numeric());
        if number.is_none() {
            let problem = Diagnostic::at(
                cell.text.span,
                "only a parameter that is a number has a range, whose ends are plain numbers",
            );
            diagnostics.report(problem.help("for any other condition, give its objects a `REQUIRES`"));
        }
        number.map(|number| number.value)
    };
    let range = [end(&written.min).unwrap_or(f64::MIN), end(&written.max).unwrap_or(f64::MAX)];
    if range[0] > range[1] {
        diagnostics
            .report(Diagnostic::at(written.name.span, format!("no value is in the range of `{}`", written.name)));
    }
    if written.is_open {
        diagnostics.report(Diagnostic::at(written.name.span, "a parameter cannot be `OPEN`"));
    }
    ScopeParameter {
        name: tidy(&written.name),
        span: written.name.span,
        description: written.description.as_ref().map(ToString::to_string),
        format,
        unit: written.default.as_ref().and_then(|default| default.number()).map(Unit::from).unwrap_or_default(),
        default: default_of(written, format, range, tables, defaults, diagnostics).unwrap_or(format.zero()),
        range,
        aliases: written.aliases.iter().map(ToString::to_string).collect(),
    }
}

/// An effect is a small value that can be copied, and a save names a row by its key.
fn format(written: &model::Variable<'_>, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<Format> {
    let Some(text) = &written.format else { return Ok(Format::Number) };
    let format = usable_format(text, tables, diagnostics)?;
    let fits = match format {
        Format::Text | Format::Pair => false,
        Format::Row(table) => tables[table].kind != Kind::Record && tables[table].single_key().is_some(),
        _ => true,
    };
    if fits {
        return Ok(format);
    }
    let problem = Diagnostic::at(text.span, format!("a parameter cannot be {}", tables.described(format)));
    diagnostics
        .fail(problem.help("it is a number, a BOOLEAN, DICE, a member of an `ENUM`, or a row whose key is one column"))
}

/// Refuses a parameter that formulas or Rust could not tell from something else.
pub(in crate::check) fn refuse_clashes(scope: &Scope, stats: &Stats, tables: &Tables, diagnostics: &mut Diagnostics) {
    for ScopeParameter { name, span, .. } in &scope.kind.parameters {
        let setter = format!("with{name}");
        let is_property = |known: &str| case::same_name(known, name) || case::same_name(known, &setter);
        let other = (stats.names.get(name).map(|_| "stat")).or(scope.local_names.get(name).map(|_| "local")).or(tables
            [scope.table]
            .field_names()
            .any(is_property)
            .then_some("property"));
        if let Some(other) = other {
            let message =
                format!("the parameter `{name}` has the name of a {other}, so formulas could not tell them apart");
            diagnostics.report(Diagnostic::at(*span, message));
        }
    }
}
