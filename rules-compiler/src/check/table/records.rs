//! Reads a record out of its cell. Each different value becomes a row of the record's table.

use super::Typing;
use super::compound::{Problems, Read, part};
use super::lists::ListStyle;
use crate::base::diagnostic::{Diagnostic, count, list};
use crate::base::id::TableId;
use crate::base::{Span, limits};
use crate::check::literal;
use crate::lang::Datum;
use crate::lang::table::{Column, Field, Readiness};
use crate::source::Snippet;
use crate::syntax::members;
use crate::syntax::model::cell::Cell;
use rules_runtime::case;

/// What a cell says of one field.
enum Given<'a> {
    Nothing,
    /// It says that the field has no value.
    Blank,
    Whole(Snippet<'a>),
    /// A list, as Unreal writes an array of a fixed size: `Slots[0]=1,Slots[1]=2`.
    Members(Vec<Snippet<'a>>),
}

impl<'a> Given<'a> {
    /// Takes a further `value` of the field `name`, which may be for the member at an `index`.
    fn add(&mut self, name: &str, index: Option<usize>, value: Snippet<'a>) -> Result<(), Diagnostic> {
        if matches!((&*self, index), (Self::Nothing, Some(_))) {
            *self = Self::Members(Vec::new());
        }
        match (&mut *self, index) {
            (Self::Nothing, _) if value.is_empty() => {}
            (Self::Nothing, _) => *self = Self::Whole(value),
            (Self::Members(members), Some(index)) if index == members.len() => members.push(value),
            (Self::Members(members), Some(index)) if index > members.len() => {
                let message = format!("`{name}[{}]` must come before `{name}[{index}]`", members.len());
                return Err(Diagnostic::at(value.span, message).help("a list has no gaps, so write each member"));
            }
            _ => return Err(Diagnostic::at(value.span, format!("this gives `{name}` a second time"))),
        }
        Ok(())
    }
}

/// Splits `Slots[0]`.
fn indexed(name: &str) -> Option<(&str, usize)> {
    let (list, index) = name.strip_suffix(']')?.split_once('[')?;
    Some((list, index.parse().ok()?))
}

impl<'a> Typing<'_, 'a, '_> {
    /// The row of the record in `cell`, which is added if it is the first of its value.
    pub(super) fn read_record<'t>(
        &mut self,
        cell: &Cell<'t>,
        record: TableId,
        depth: usize,
        problems: &mut Problems<'_>,
    ) -> Option<usize>
    where
        'a: 't,
    {
        if depth > limits::RECORD_NESTING {
            return problems.add(Diagnostic::at(
                cell.text.span,
                format!("records nest deeper than {} here", limits::RECORD_NESTING),
            ));
        }
        let texts = self.fields_in_order(&cell.text, record).map_or_else(|problem| problems.add(problem), Some)?;
        let mut fields = Vec::with_capacity(texts.len());
        let mut is_sound = true;
        // A `DEFAULT` has a decimal point too.
        let has_brackets = cell.text.ends_with([')', ']', '}']);
        let part = |text: Snippet<'t>| {
            let has_point = has_brackets || !cell.text.span.contains(text.span);
            part(text, cell, has_point)
        };
        for (field, given) in texts {
            let Column { format, readiness, .. } = *self.tables[record].cells(field);
            let before = problems.count();
            let mut values = Vec::new();
            match (field, given) {
                (_, Given::Nothing | Given::Blank) => {}
                (_, Given::Members(members)) => {
                    for member in members {
                        values.extend(self.read_value(&part(member), format, depth, problems));
                    }
                }
                (Field::Column(_), Given::Whole(text)) => {
                    values.extend(self.read_field_value(&part(text), record, field, depth, problems));
                }
                (Field::List(_), Given::Whole(text)) => {
                    let list = part(text);
                    let separator = members::separator([&*list.text].into_iter(), self.shape(format));
                    let style = ListStyle { format, separator, declared: &[], has_decimal_commas: false };
                    self.read_list(&list, style, depth, &mut values, problems);
                }
            }
            is_sound &= readiness == Readiness::Ready && before == problems.count();
            problems.members += values.len();
            fields.push((field, values));
        }
        is_sound.then(|| self.intern(record, fields, cell.text.span))
    }

    /// `None` also for a reference to no row.
    fn read_field_value(
        &mut self,
        value: &Cell<'_>,
        record: TableId,
        field: Field,
        depth: usize,
        problems: &mut Problems<'_>,
    ) -> Option<Read> {
        let format = self.tables[record].cells(field).format;
        if literal::means_no_row(&value.text, format, &self.tables)
            && literal::parse(value.into(), format, &self.tables).is_none()
        {
            return None;
        }
        let before = problems.count();
        let read = self.read_value(value, format, depth, problems);
        let table = &self.tables[record];
        problems.amend(before, |problem| {
            literal::offer_empty(problem, &value.text, format, &table.name, &table.cells(field).name)
        });
        read
    }

    /// What `text` gives for each field of `record` that is not computed. Only a list, or a field with a `DEFAULT`, may be left out.
    fn fields_in_order<'t>(&self, text: &Snippet<'t>, record: TableId) -> Result<Vec<(Field, Given<'t>)>, Diagnostic>
    where
        'a: 't,
    {
        let table = &self.tables[record];
        let name_of = |field: Field| table.cells(field).name.as_str();
        let is_given = |field: &&Field| table.cells(**field).readiness != Readiness::Pending;
        let mut texts: Vec<(Field, Given<'t>)> =
            table.fields.iter().filter(is_given).map(|&field| (field, Given::Nothing)).collect();
        let names: Vec<&str> = texts.iter().map(|&(field, _)| name_of(field)).collect();
        let usage =
            || format!("a `{}` is written like `{}`, or `({}=…)`", table.name, names.join(":"), names.join("=…, "));
        for (position, members::Field { name, value }) in members::fields(text, names.len())?.into_iter().enumerate() {
            let member = name.as_deref().and_then(indexed).and_then(|(list, index)| {
                let position = names.iter().position(|known| case::same_name(known, list))?;
                matches!(texts[position].0, Field::List(_)).then_some((position, index))
            });
            let position = match &name {
                _ if let Some((position, _)) = member => position,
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
            texts[position].1.add(names[position], member.map(|(_, index)| index), value)?;
        }
        for (field, given) in &mut texts {
            let Some(options) = self.field_options.get(&(record, *field)) else { continue };
            match (&*given, &options.default) {
                (Given::Nothing, Some(default)) if &**default == "-" => *given = Given::Blank,
                (Given::Nothing, Some(default)) => *given = Given::Whole(default.clone()),
                (Given::Whole(value), _) if &**value == "null" && text.starts_with('{') => *given = Given::Blank,
                (Given::Whole(value), _) if options.means_empty(&members::unquoted(value.clone())) => {
                    *given = Given::Blank
                }
                _ => {}
            }
        }
        let missing = texts.iter().filter(|given| matches!(given, (Field::Column(_), Given::Nothing)));
        let missing: Vec<&str> = missing.map(|&(field, _)| name_of(field)).collect();
        let Some(first) = missing.first() else { return Ok(texts) };
        let problem = Diagnostic::at(text.span, format!("this `{}` lacks {}", table.name, list(&missing, "and")));
        Err(problem.help(usage()).help(format!(
            "if a field may be left out, give its value in a `.lst` file, or `-` for none: COLUMN:{}|{first}   DEFAULT:-",
            table.name
        )))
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
