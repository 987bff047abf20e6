//! Reads a record out of its cell. Each different value becomes a row of the record's table.

use super::Typing;
use super::compound::{Problems, Read, part};
use crate::base::diagnostic::{Diagnostic, count, list};
use crate::base::id::TableId;
use crate::base::{Span, limits};
use crate::lang::Datum;
use crate::lang::table::{Column, Field, Readiness};
use crate::source::Snippet;
use crate::syntax::members;
use crate::syntax::model::cell::Cell;
use rules_runtime::case;

impl Typing<'_, '_, '_> {
    /// The row of the record in `cell`, which is added if it is the first of its value.
    pub(super) fn read_record(
        &mut self,
        cell: &Cell<'_>,
        record: TableId,
        depth: usize,
        problems: &mut Problems<'_>,
    ) -> Option<usize> {
        if depth > limits::RECORD_NESTING {
            return problems.add(Diagnostic::at(
                cell.text.span,
                format!("records nest deeper than {} here", limits::RECORD_NESTING),
            ));
        }
        let texts = self.fields_in_order(&cell.text, record).map_or_else(|problem| problems.add(problem), Some)?;
        let mut fields = Vec::with_capacity(texts.len());
        let mut is_sound = true;
        for (field, text) in texts {
            let Column { format, readiness, .. } = *self.tables[record].cells(field);
            let before = problems.count();
            let mut values = Vec::new();
            match (field, text.map(|text| part(text, cell, cell.text.ends_with([')', ']', '}'])))) {
                (Field::Column(_), Some(value)) => values.extend(self.read_value(&value, format, depth, problems)),
                (Field::List(_), Some(list)) => {
                    let separator = members::separator([&*list.text].into_iter(), self.shape(format));
                    self.read_list(&list, separator, format, depth, &mut values, problems);
                }
                (_, None) => {}
            }
            is_sound &= readiness == Readiness::Ready && before == problems.count();
            problems.members += values.len();
            fields.push((field, values));
        }
        is_sound.then(|| self.intern(record, fields, cell.text.span))
    }

    /// The text of each field of `record` that cells give. Only a list may be left out.
    fn fields_in_order<'a>(
        &self,
        text: &Snippet<'a>,
        record: TableId,
    ) -> Result<Vec<(Field, Option<Snippet<'a>>)>, Diagnostic> {
        let table = &self.tables[record];
        let name_of = |field: Field| table.cells(field).name.as_str();
        let is_given = |field: &&Field| table.cells(**field).readiness != Readiness::Pending;
        let mut texts: Vec<(Field, Option<Snippet<'a>>)> =
            table.fields.iter().filter(is_given).map(|&field| (field, None)).collect();
        let names: Vec<&str> = texts.iter().map(|&(field, _)| name_of(field)).collect();
        let usage =
            || format!("a `{}` is written like `{}`, or `({}=…)`", table.name, names.join(":"), names.join("=…, "));
        for (position, members::Field { name, value }) in members::fields(text, names.len())?.into_iter().enumerate() {
            let position = match &name {
                Some(name) => names.iter().position(|known| case::same_name(known, name)).ok_or_else(|| {
                    Diagnostic::at(name.span, format!("`{}` has no field called `{name}`", table.name))
                        .suggest(name, names.iter().copied())
                })?,
                None if position < names.len() => position,
                None => {
                    return Err(Diagnostic::at(
                        value.span,
                        format!("`{}` has only {}", table.name, count(names.len(), "field")),
                    )
                    .help(usage()));
                }
            };
            if texts[position].1.is_some() {
                return Err(Diagnostic::at(value.span, format!("this gives `{}` a second time", names[position])));
            }
            texts[position].1 = Some(value).filter(|value| !value.is_empty());
        }
        let mut missing =
            texts.iter().filter(|(field, text)| text.is_none() && matches!(field, Field::Column(_))).peekable();
        if missing.peek().is_some() {
            let missing = list(missing.map(|&(field, _)| name_of(field)), "and");
            return Err(Diagnostic::at(text.span, format!("this `{}` lacks {missing}", table.name)).help(usage()));
        }
        Ok(texts)
    }

    pub(super) fn intern(&mut self, record: TableId, fields: Vec<(Field, Vec<Read>)>, span: Span) -> usize {
        let spelt = |(field, values): &(Field, Vec<Read>)| {
            let Column { name, format, .. } = self.tables[record].cells(*field);
            let members: Vec<String> = values.iter().map(|value| self.tables.spelling(&value.datum, *format)).collect();
            if let Field::List(_) = field {
                format!("{name}=[{}]", members.join(", "))
            } else {
                format!("{name}={}", members.concat())
            }
        };
        let key = (record, format!("({})", fields.iter().map(spelt).collect::<Vec<_>>().join(", ")));
        if let Some(&row) = self.records.get(&key) {
            return row;
        }
        for (field, mut values) in fields {
            self.add_row(record, field, &mut values);
        }
        let table = &mut self.tables.all[record];
        table.columns[table.key[0]].cells.push(Some(Datum::Text(key.1.as_str().into())));
        table.row_spans.push(span);
        self.records.insert(key, table.len() - 1);
        table.len() - 1
    }
}
