//! Why an operation can fail.

use super::{Builtin, Op};
use crate::lang::table::{Search, Table, Tables};
use rules_runtime::Value;
use rules_runtime::error::{Cause, write_message};
use std::sync::Arc;

/// The cause of a fault, with the names that its wording takes.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) cause: Cause,
    pub(crate) names: Option<Arc<[String]>>,
}

impl From<Cause> for Reason {
    fn from(cause: Cause) -> Self {
        Self { cause, names: None }
    }
}

impl Reason {
    pub(crate) fn naming<'n>(cause: Cause, names: impl IntoIterator<Item = &'n str>) -> Self {
        Self { cause, names: Some(names.into_iter().map(str::to_owned).collect()) }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().flat_map(|names| names.iter()).map(String::as_str)
    }

    /// The fault in words, with those of its offending `values` that are known.
    pub(crate) fn message(&self, values: &[Option<Value>]) -> String {
        let mut message = String::new();
        _ = write_message(&mut message, self.cause, &mut self.names(), &mut values.iter().map(Option::as_ref));
        message
    }
}

/// How an operation gives no result.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) reason: Reason,
    /// How many of its operands, from the first, are the offending values.
    pub(crate) shown: usize,
}

impl Builtin {
    /// How formulas write it, if it is arithmetic whose result may not be finite.
    fn spelling(self) -> Option<&'static str> {
        Some(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Modulo => "mod",
            Self::Power => "^",
            Self::Sqrt => "sqrt",
            Self::Exp => "exp",
            Self::Ln => "ln",
            Self::Log10 => "log10",
            Self::Log => "log",
            Self::Tan => "tan",
            Self::Asin => "asin",
            Self::Acos => "acos",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            _ => return None,
        })
    }

    fn refusal(self) -> Option<Refusal> {
        let (reason, shown) = match self {
            Self::Join | Self::Substitute | Self::Lower | Self::Upper | Self::Proper | Self::Trim => {
                (Cause::TextTooLong.into(), 0)
            }
            Self::Left => (Reason::naming(Cause::NegativeCount, ["left"]), 2),
            Self::Right => (Reason::naming(Cause::NegativeCount, ["right"]), 2),
            Self::Repeat => (Reason::naming(Cause::NegativeCount, ["rept"]), 2),
            Self::Middle => (Cause::BadPart.into(), 3),
            Self::Replace => (Cause::BadReplacement.into(), 3),
            Self::SubstituteNth => (Cause::BadOccurrence.into(), 3),
            Self::FormatNumber => (Cause::BadPicture.into(), 2),
            Self::TextNumber => (Cause::NotANumber.into(), 1),
            Self::Code => (Cause::NoFirstCharacter.into(), 1),
            Self::Character => (Cause::NoSuchCharacter.into(), 1),
            Self::Find => (Cause::TextNotFound.into(), 3),
            Self::Search => (Cause::PatternNotFound.into(), 3),
            Self::Median | Self::Variance | Self::SampleVariance => (Cause::StatisticTooLarge.into(), 0),
            Self::DiceOf => (Cause::NoSuchDice.into(), 2),
            Self::DiceSum => (Cause::DiceSumTooLarge.into(), 2),
            Self::DiceRepeat => (Cause::BadDiceRepeat.into(), 2),
            Self::DicePlus => (Cause::ImpossibleDice.into(), 2),
            _ => return None,
        };
        Some(Refusal { reason, shown })
    }
}

impl Op {
    /// Its fault where its second operand is zero, if it divides.
    pub(crate) fn division_by_zero(&self) -> Option<Refusal> {
        let Self::Builtin(builtin @ (Builtin::Divide | Builtin::Remainder | Builtin::Modulo)) = self else {
            return None;
        };
        Some(Refusal { reason: Reason::naming(Cause::DivisionByZero, builtin.spelling()), shown: 2 })
    }

    /// Its fault where its result is not finite, if it is arithmetic that can have such a result.
    pub(crate) fn no_finite_result(&self) -> Option<Refusal> {
        let Self::Builtin(builtin) = self else { return None };
        Some(Refusal {
            reason: Reason::naming(Cause::NoFiniteResult, [builtin.spelling()?]),
            shown: builtin.operands().len(),
        })
    }

    /// How it can give no result, apart from arithmetic. A row among the offending values stands for its key.
    pub(crate) fn refusal(&self, tables: &Tables) -> Option<Refusal> {
        let (reason, shown) = match *self {
            Self::Builtin(builtin) => return builtin.refusal(),
            Self::Filter(ref filter) => {
                let table = &tables[filter.table];
                let tested = filter.tests[0].cells.column(tables);
                let format = tables.described(tested.format.in_formulas());
                (Reason::naming(Cause::BadCriterion, [&*table.name, &tested.name, &format]), 1)
            }
            Self::Search(table, search) => {
                let cause = if search == Search::AtMost { Cause::NoRowAtMost } else { Cause::MissingRow };
                let table = &tables[table];
                (Reason::naming(cause, [&*table.name].into_iter().chain(key_names(table))), table.key.len())
            }
            Self::Cell(table, column) if tables[table].columns[column].summary().has_blanks => {
                let table = &tables[table];
                let names = [&*table.name, &table.columns[column].name].into_iter().chain(key_names(table));
                (Reason::naming(Cause::EmptyCell, names), 1)
            }
            Self::Pick { unknown, .. } => (unknown.into(), 1),
            _ => return None,
        };
        Some(Refusal { reason, shown })
    }
}

fn key_names(table: &Table) -> impl Iterator<Item = &str> {
    table.key_columns().map(|column| column.name.as_str())
}
