//! A grid → a table. Each guess on the way is certain, or is an error that names its cause.

use super::advice::Advice;
use super::draft::{Draft, is_read};
use super::grid::{Grid, Medium, Row};
use super::shifted::{self, RowProblem};
use super::{
    TableNames, blocks, comments, error_value, formats, header, hints, intruders, key, luban, notation, spread,
};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits;
use crate::lang::Format;
use crate::source::Snippet;
use crate::source::schema::member_format;
use crate::syntax::formula_table::{self, FormulaTable};
use crate::syntax::model::Model;
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::model::table::Table;
use crate::syntax::schema::{DataRows, Layout};
use rules_runtime::case;

pub(in crate::syntax) enum Settled<'a> {
    Plain(Table<'a>),
    Formulas(FormulaTable<'a>),
}

impl<'a> Settled<'a> {
    pub(super) fn described(mut self, description: Option<Snippet<'a>>) -> Self {
        if let Self::Plain(table) = &mut self {
            table.description = description;
        }
        self
    }
}

pub(super) struct Settler<'r, 'a> {
    pub(super) names: &'r TableNames<'r, 'a>,
    pub(super) model: &'r Model<'a>,
    pub(super) diagnostics: &'r mut Diagnostics,
}

impl<'a> Settler<'_, 'a> {
    /// The blocks in `grid`, or else its one plain table, which is called `name`.
    pub(super) fn tables(&mut self, mut grid: Grid<'a>, name: &Snippet<'a>, layout: &Layout<'a>) -> Vec<Settled<'a>> {
        let Grid { medium, damaged, .. } = grid;
        let advice = Advice::new(&self.names.sources.files[name.span.file], name, &grid, layout);
        if matches!(&layout.ignored[..], [all] if &**all == "*") {
            return Vec::new();
        }
        if !blocks::has_any(&grid) {
            return match self.plain(grid, name, layout, &advice) {
                Ok(draft) => draft.map(|draft| self.finish(draft, &advice)).into_iter().collect(),
                Err(problem) => {
                    self.diagnostics.report(problem);
                    vec![Settled::Plain(Table { damaged: true, ..Table::new(name.clone()) })]
                }
            };
        }
        let mut tables = Vec::new();
        let spaced = std::mem::take(&mut grid.spaced);
        for blocks::Block { name, mut rows } in blocks::split(grid, self.diagnostics) {
            let places = rows.iter().filter(|_| !spaced.is_empty()).flat_map(Row::texts).map(|text| text.span);
            let spaced = places.filter_map(|span| Some((span, spaced.get(&span)?.clone()))).collect();
            let table = Table { is_block: true, damaged, spaced, ..Table::new(name) };
            if rows.is_empty() {
                tables.push(self.refuse_size(table));
                continue;
            }
            let header = rows.remove(0);
            tables.push(self.finish(Draft::new(table, medium, header, rows, &Layout::default()), &advice));
        }
        tables
    }

    /// Finds the header of a plain table, and leaves out what is only decoration.
    fn plain(
        &mut self,
        grid: Grid<'a>,
        name: &Snippet<'a>,
        layout: &Layout<'a>,
        advice: &Advice<'_>,
    ) -> Result<Option<Draft<'a>>, Diagnostic> {
        let Grid { mut rows, medium, damaged, spaced, .. } = grid;
        rows.retain(|row| !row.is_blank());
        // A table that was pasted from a chat or a page keeps its closing fence.
        rows.pop_if(|last| matches!(&last.cells[..], [only] if &*only.text == "```"));
        let table_at = |header: &Row<'_>| Table {
            damaged,
            spaced,
            ..Table::new(Snippet::standing_for(name.to_string(), header.span))
        };
        if layout.header.is_none() && !layout.is_headless && luban::is_table(&rows) {
            return luban::draft(rows, medium, layout, table_at).map(Some);
        }
        let told = |row: &Option<(usize, Snippet<'_>)>| {
            row.as_ref()
                .map(|(index, written)| {
                    let found = rows.binary_search_by_key(index, |row| row.index);
                    found.map_err(|_| Diagnostic::at(written.span, format!("row {} of `{name}` is empty", index + 1)))
                })
                .transpose()
        };
        let formats = told(&layout.formats)?.map(|position| rows[position].clone());
        let below_formats = formats.as_ref().map_or(0, |formats| formats.index + 1);
        if layout.is_headless {
            let data = layout.data.clone().unwrap_or_else(|| DataRows::all().starting_at(below_formats));
            rows.retain(|row| data.contains(row.index) && !comments::is_prose_row(row));
            let header =
                header::made_up(&rows).ok_or_else(|| Diagnostic::at(name.span, format!("`{name}` has no rows")))?;
            comments::remove(&header, &mut rows, self.diagnostics);
            return Ok(Some(Draft { formats, ..Draft::new(table_at(&header), medium, header, rows, layout) }));
        }
        let told_header = told(&layout.header)?;
        let header::Found { position, above_data } = told_header.map_or_else(|| header::find(&rows), header::Found::at);
        let Some(first) = rows.get(position) else {
            if !damaged {
                self.diagnostics.warn(Diagnostic::at(name.span, format!("`{name}` is empty, so it makes no table")));
            }
            return Ok(None);
        };
        let mut table = table_at(first);
        if told_header.is_none() {
            let doubt = header::doubt_titles(&rows[..position], &rows[position..], medium);
            self.report(doubt.map(|doubt| advice.blocks(doubt)), &mut table);
        }
        let header_above_data = rows[above_data].index;
        let mut header = rows[position].clone();
        let below_header = header.index + layout.further_header_rows + 1;
        for parts in rows[position + 1..].iter().take_while(|row| row.index < below_header) {
            header::add_parts(&mut header, parts);
        }
        match &layout.data {
            Some(data) => rows.retain(|row| data.contains(row.index) && row.index != header.index),
            None => rows.retain(|row| row.index >= below_header.max(below_formats)),
        }
        if rows.first().is_some_and(intruders::is_rule) {
            rows.remove(0);
        }
        comments::remove(&header, &mut rows, self.diagnostics);
        Ok(Some(Draft { formats, header_above_data, ..Draft::new(table, medium, header, rows, layout) }))
    }

    /// Reports problems that leave the shape of `table` in doubt.
    pub(super) fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>, table: &mut Table<'_>) {
        for problem in problems.into_iter().take(limits::BAD_CELLS) {
            self.diagnostics.report(problem);
            table.damaged = true;
        }
    }

    fn refuse_size(&mut self, mut table: Table<'a>) -> Settled<'a> {
        let message = format!("the table `{}` must have from 1 to {} columns", table.name, limits::COLUMNS);
        self.report([Diagnostic::at(table.name.span, message)], &mut table);
        Settled::Plain(table)
    }

    fn finish(&mut self, mut draft: Draft<'a>, advice: &Advice<'_>) -> Settled<'a> {
        if draft.header.cells.len() > limits::COLUMNS {
            return self.refuse_size(draft.table);
        }
        if draft.body.len() * draft.header.cells.len() > limits::CELLS {
            self.report([crate::syntax::model::limits::too_many_cells(draft.table.name.span)], &mut draft.table);
            return Settled::Plain(draft.table);
        }
        draft.body.retain(|row| !intruders::is_header_again(row, &draft.header));
        if !formula_table::is_header(draft.header.texts()) {
            draft.spread_merged_names();
        }
        let unknown = draft.leave_out_ignored();
        self.report(unknown, &mut draft.table);
        if formula_table::is_header(draft.header.texts()) {
            draft.leave_out_unnamed();
            return Settled::Formulas(self.formula_table(draft, advice));
        }
        draft.table.is_scope = self.model.find_scope(&draft.table.name).is_some();
        if let Some(doubt) = formula_table::near_miss(draft.header.texts()) {
            self.diagnostics.warn(doubt);
        }
        self.take_head(&mut draft, advice);
        draft.name_the_key();
        draft.leave_out_unnamed();
        self.refuse_intruders(&mut draft, advice);
        self.refuse_gaps(&mut draft, advice);
        draft.table.hints.extend([hints::repeated_names(&draft, advice), hints::dividers(&draft, advice)].concat());
        let damaged_rows = self.refuse_bad_cells(&mut draft, advice, |_| false);
        draft.table.damaged |= !damaged_rows.is_empty();
        let medium = draft.medium;
        let layout = draft.layout.clone();
        let mut table = draft.into_table();
        notation::settle(&mut table.columns, medium, |_| false);
        spread::join_columns(&mut table.columns);
        let problem = shape(&mut table, &layout).err();
        self.report(problem, &mut table);
        Settled::Plain(table)
    }

    fn formula_table(&mut self, mut draft: Draft<'a>, advice: &Advice<'_>) -> FormulaTable<'a> {
        let medium = draft.medium;
        // A cell formula that is compiled needs no stored value.
        let is_compiled = |heading: &str| medium == Medium::Workbook && formula_table::holds_formulas(heading);
        let damaged_rows = self.refuse_bad_cells(&mut draft, advice, is_compiled);
        let damaged_rows = damaged_rows.into_iter().map(|row| draft.body[row].span).collect();
        let mut table = draft.into_table();
        let holds_numbers = formula_table::rows_of_numbers(&table);
        notation::settle(&mut table.columns, medium, |row| !holds_numbers[row]);
        FormulaTable { table, damaged_rows }
    }

    /// Reports the lists over several cells whose members are in doubt.
    fn refuse_gaps(&mut self, draft: &mut Draft<'_>, advice: &Advice<'_>) {
        let is_listed = |name: &str| {
            self.model.column_lines.iter().any(|line| {
                let is_meant = case::same_name(&line.table, &draft.table.name) && case::same_name(&line.name, name);
                is_meant && line.format.as_deref().and_then(member_format).is_some()
            })
        };
        let of_fields = draft.fields.iter().filter_map(|field| field.problem(draft, is_listed, advice));
        let problems: Vec<Diagnostic> = of_fields.chain(draft.gap_under_merged_name()).collect();
        self.report(problems, &mut draft.table);
    }

    fn refuse_intruders(&mut self, draft: &mut Draft<'_>, advice: &Advice<'_>) {
        let Draft { table, header, formats, body, layout, .. } = draft;
        if table.is_block || layout.data.as_ref().is_some_and(DataRows::has_end) {
            return;
        }
        if formats.is_none() && (layout.header.is_none() || layout.is_header_implied) && !layout.is_headless {
            let advise = |problem: Diagnostic| {
                let as_names = [format!("HEADER:{}", header.index + 1)];
                // Titles above the first row would be data too.
                let data = DataRows::all().starting_at(header.index).to_string();
                let below_titles =
                    (layout.header.is_none() && layout.data.is_none() && header.index > 0).then_some(data);
                let as_data: Vec<String> = ["HEADER:NONE".to_owned()].into_iter().chain(below_titles).collect();
                problem
                    .help(advice.help("to take them for names as they are", &as_names))
                    .help(advice.help("to call the columns `Key`, `Value`, `Value2` and so on", &as_data))
            };
            self.report(body.first().and_then(|first| header::missing(header, first)).map(advise), table);
        }
        // The cells under a token are formulas, in which a word is as good as a number.
        let is_typed = |&column: &usize| {
            let declared = formats.as_ref().and_then(|row| row.value(column));
            let name = &header.cells[column].text;
            let is_token = table.is_scope && crate::syntax::object::Heading::of(name).is_some();
            let holds_values =
                |format: &Cell<'_>| formats::plain(&format.text).is_some_and(|format| format != Format::Text);
            is_read(name) && !is_token && declared.is_none_or(holds_values)
        };
        let typed: Vec<usize> = (0..header.cells.len()).filter(is_typed).collect();
        let mut problems = intruders::take_headers(body, &typed);
        problems.extend(intruders::take_totals(body));
        self.report(advice.intruders(problems, draft), &mut draft.table);
    }

    /// Gives the rows that have a cell which is out of place, or holds an error and is not `is_compiled`.
    fn refuse_bad_cells(
        &mut self,
        draft: &mut Draft<'_>,
        advice: &Advice<'_>,
        is_compiled: impl Fn(&str) -> bool,
    ) -> Vec<usize> {
        let Draft { table, header, body, medium, .. } = draft;
        self.report(shifted::unsplit_table(header, body), table);
        self.report(header.cells.iter().filter_map(flaw), table);
        let mut problems = shifted::rows(header, body, *medium, advice);
        let is_checked: Vec<bool> =
            header.cells.iter().map(|name| is_read(&name.text) && !is_compiled(&name.text)).collect();
        let mut flaws = 0;
        for (position, row) in body.iter().enumerate() {
            for (cell, &is_checked) in row.cells.iter().zip(&is_checked) {
                if is_checked && matches!(cell.content, Content::Flawed(_)) {
                    flaws += 1;
                    problems.push(RowProblem {
                        row: position,
                        problem: (flaws <= limits::BAD_CELLS).then(|| flaw(cell)).flatten(),
                    });
                }
            }
        }
        for problem in problems.iter_mut().filter_map(|found| found.problem.take()) {
            self.diagnostics.report(problem);
        }
        problems.into_iter().map(|found| found.row).collect()
    }
}

fn flaw(cell: &Cell<'_>) -> Option<Diagnostic> {
    if let Content::Flawed(flaw) = cell.content { Some(error_value::problem(&cell.text, flaw)) } else { None }
}

/// Gives `table` the key that it was told, and joins the rows that continue.
fn shape(table: &mut Table<'_>, layout: &Layout<'_>) -> Result<(), Diagnostic> {
    if let Some(names) = &layout.key {
        table.columns.iter_mut().for_each(|column| column.key_mark = None);
        let find = |name: &Snippet<'_>| {
            let problem =
                || Diagnostic::at(name.span, format!("the table `{}` has no column called `{name}`", table.name));
            let known = table.columns.iter().map(|column| &*column.name);
            table.position(name.trim_start_matches('*')).ok_or_else(|| problem().suggest(name, known))
        };
        table.key = Some(names.iter().map(find).collect::<Result<_, _>>()?);
    }
    if layout.is_continued != Some(true) || table.columns.is_empty() {
        return Ok(());
    }
    let key = table.key.clone().filter(|key| !key.is_empty()).or_else(|| key::declared(table)).unwrap_or(vec![0]);
    spread::join_rows(table, &key)
}
