//! What an instruction can do, and what that means.

mod builtin;
mod reason;
mod scan;
mod word;

pub(crate) use builtin::{Builtin, Syntax};
pub(crate) use reason::{Reason, Refusal};
pub(crate) use scan::{Cells, Filter, Test, split_run};
pub(crate) use word::{Word, WordFn};

use crate::base::id::{ColumnId, ObjectId, SheetId, TableId};
use crate::lang::Datum;
use crate::lang::table::{Column, Search, Tables};
use rules_runtime::Text;
use rules_runtime::cpu::{Bounded, Cpu, Portable};
use rules_runtime::error::Cause;
use rules_runtime::number::{round, whole};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    Builtin(Builtin),
    /// Without a bound on its operand, rounding is worth the CPU's own instruction.
    Round {
        rounding: Rounding,
        is_bounded: bool,
    },
    /// The quotient of two integers, rounded down.
    FloorDivide,
    /// Plain equality of two values of one type.
    Same,
    /// The second operand if the first holds, or else the third.
    Select,
    /// The row with a key. It can fail.
    Search(TableId, Search),
    NextRow(TableId),
    /// A cell of a row. It can fail if the column has blanks.
    Cell(TableId, ColumnId),
    /// The cell of a row in the column at a position among these. They hold numbers, and have no blanks.
    Grid(TableId, Arc<[ColumnId]>),
    /// The position of a text among the names of tables or columns. It can fail.
    Pick {
        /// The fault for any other text.
        unknown: Cause,
        names: Arc<[Text]>,
    },
    /// [`Op::Pick`] for a [`Type::Name`](crate::lang::Type::Name): the pairs are names and positions.
    Translate(Arc<[(usize, i64)]>),
    /// The text of a name.
    Spell,
    /// It can fail.
    Filter(Arc<Filter>),
    /// Where a value first is in a run of cells, from 1, or else 0.
    Find(Cells),
    /// The constant at a position or row.
    Element(Arc<Constants>),
    /// Only the sheet can answer.
    Ask(Question),
    /// Gives a breakdown the amount of one of its lines.
    Note(u32),
}

/// Constants that are not a column of any table.
#[derive(Debug)]
pub(crate) struct Constants {
    /// Tells it from the other lists of the program.
    pub(crate) number: usize,
    pub(crate) values: Column,
}

impl PartialEq for Constants {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    /// Its operand is a row of the scope.
    Object(Aspect, Among),
    /// Applies the run-time modifiers of an `OPEN` variable from one stage to another.
    Apply { open: u32, stages: [i64; 2] },
    /// The stronger of its operand and the run-time bonuses, or penalties, that compete with it.
    Strongest {
        open: u32,
        /// The line of the first declared modifier of their `TYPE`.
        rivalry: u32,
        is_bonus: bool,
    },
    /// Adds its run-time percentages of one priority.
    AddPercent { open: u32, priority: i32 },
}

/// What is asked of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aspect {
    Acts,
    Stacks,
    /// Whether it is granted or installed, even if it does not act.
    IsHeld,
    /// Whether any member of an `EXCLUSIVE` scope acts, whatever the row.
    AnyActs,
    /// The row of that member.
    Current,
    /// A local, in a sheet that is a parameter.
    Local {
        sheet: SheetId,
        scope: usize,
        local: usize,
    },
}

/// The objects of one scope in one sheet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Among {
    pub(crate) objects: Range<ObjectId>,
    /// The parameter that is the sheet, unless that is the formula's own.
    pub(crate) parameter: Option<usize>,
}

impl Among {
    pub(crate) fn own(objects: &Range<ObjectId>) -> Self {
        Self { objects: objects.clone(), parameter: None }
    }

    /// The objects that an answer depends on, given the operand if that is a constant.
    pub(crate) fn watched(&self, aspect: Aspect, row: Option<&Datum>) -> Range<ObjectId> {
        match row.and_then(Datum::as_row).map(|row| self.objects.start + row as ObjectId) {
            Some(only) if !matches!(aspect, Aspect::AnyActs | Aspect::Current) => only..only + 1,
            _ => self.objects.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Floor,
    Ceil,
    TowardZero,
    AwayFromZero,
    HalfAway,
}

macro_rules! roundings {
    ($($variant:ident: $function:ident),*) => {
        impl Rounding {
            /// Its function in the runtime.
            pub(crate) fn function(self) -> &'static str {
                match self { $(Self::$variant => stringify!($function)),* }
            }

            #[inline]
            pub(crate) fn apply(self, cpu: impl Cpu, x: f64) -> f64 {
                match self { $(Self::$variant => round::$function(cpu, x)),* }
            }
        }
    };
}

roundings!(Floor: floor, Ceil: ceil, TowardZero: toward_zero, AwayFromZero: away_from_zero, HalfAway: half_away);

impl Op {
    /// The cells that it goes through.
    pub(crate) fn scanned(&self) -> Vec<&Cells> {
        match self {
            Self::Filter(filter) => filter.cells().collect(),
            Self::Find(cells) => vec![cells],
            _ => Vec::new(),
        }
    }

    /// The result, or `None` if it fails. A cell or a position is given as its table holds it.
    #[inline]
    pub(crate) fn apply<'d>(
        &self,
        mut operands: impl Iterator<Item = &'d Datum>,
        tables: &Tables,
        names: &[Text],
    ) -> Option<Datum> {
        Some(match self {
            Self::Builtin(builtin) => return builtin.apply(operands),
            Self::Round { rounding, is_bounded: true } => {
                Datum::Number(rounding.apply(Bounded, operands.next()?.as_number()?))
            }
            Self::Round { rounding, .. } => Datum::Number(rounding.apply(Portable, operands.next()?.as_number()?)),
            Self::FloorDivide => {
                let dividend = operands.next()?.as_number()? as i64;
                let divisor = operands.next()?.as_number()? as i64;
                Datum::Number(whole::floor_divide(dividend, divisor) as f64)
            }
            Self::Same => Datum::Boolean(operands.next() == operands.next()),
            Self::Select => {
                let holds = *operands.next()? == Datum::Boolean(true);
                operands.nth(usize::from(!holds))?.clone()
            }
            Self::Search(table, search) => Datum::Row(match (operands.next()?, operands.next()) {
                (only, None) => tables[*table].search(&[only], *search)?,
                (first, Some(second)) => {
                    tables[*table].search(&[first, second].into_iter().chain(operands).collect::<Vec<_>>(), *search)?
                }
            }),
            Self::NextRow(table) => Datum::Row(tables[*table].next_row(operands.next()?.as_row()?)),
            Self::Cell(table, column) => {
                tables[*table].columns[*column].cells.get(operands.next()?.as_row()?)?.clone()?
            }
            Self::Grid(table, columns) => {
                let row = operands.next()?.as_row()?;
                let position = operands.next()?.as_number()?;
                tables[*table].columns[*columns.get(position as usize)?].cells.get(row)?.clone()?
            }
            Self::Pick { names, .. } => {
                Datum::Number(rules_runtime::table::pick(operands.next()?.as_text()?, names)? as f64)
            }
            Self::Translate(positions) => {
                let name = operands.next()?.as_text()?;
                Datum::Number(positions.iter().find(|&&(known, _)| names[known] == *name)?.1 as f64)
            }
            Self::Element(list) => {
                let position = operands.next()?;
                list.values
                    .cells
                    .get(position.as_row().or(position.as_number().map(|position| position as usize))?)?
                    .clone()?
            }
            Self::Ask(_) | Self::Note(_) => return None,
            Self::Filter(filter) => {
                let operands: Vec<&Datum> = operands.collect();
                let (criteria, run) = split_run(&operands)?;
                Datum::Number(filter.apply(&filter.criteria(criteria)?, run, tables)?)
            }
            Self::Find(cells) => {
                let operands: Vec<&Datum> = operands.collect();
                let (wanted, run) = split_run(&operands)?;
                Datum::Number(cells.position(wanted[0], run.clone(), run.start, tables))
            }
            Self::Spell => operands.next()?.clone(),
        })
    }
}
