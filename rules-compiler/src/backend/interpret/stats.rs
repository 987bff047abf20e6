//! The stats that a sheet has worked out. Most are kept as words, which are cheap to make, clone and drop.

use crate::base::id::VariableId;
use crate::lang::operation::Word;
use crate::lang::{Datum, Type};
use rules_runtime::number::whole;

#[derive(Clone, Debug)]
pub(super) struct Stats {
    /// For each variable. A number is always a float here.
    words: Vec<u64>,
    /// An entry for each variable up to the last that fits no word.
    others: Vec<Datum>,
}

impl Stats {
    pub(super) fn new(count: usize) -> Self {
        Self { words: vec![0; count], others: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, stat: VariableId, ty: Type) -> Datum {
        match ty {
            Type::Whole => to_datum(self.words[stat], Type::Number),
            _ if fits_word(ty) => to_datum(self.words[stat], ty),
            _ => self.other(stat).clone(),
        }
    }

    /// Whether a stat is surely the same in `other`.
    #[inline]
    pub(super) fn is_same(&self, other: &Self, stat: VariableId) -> bool {
        self.words[stat] == other.words[stat] && self.others.get(stat.index()) == other.others.get(stat.index())
    }

    /// A stat that fits no word.
    pub(super) fn other(&self, stat: VariableId) -> &Datum {
        &self.others[stat]
    }

    pub(super) fn set(&mut self, stat: VariableId, datum: Datum) {
        if let Some(word) = to_word(&datum, Type::Number) {
            return self.words[stat] = word;
        }
        if self.others.len() <= stat.index() {
            self.others.resize(stat.index() + 1, Datum::Boolean(false));
        }
        self.others[stat] = datum;
    }

    #[inline(always)]
    pub(super) fn set_word(&mut self, stat: VariableId, word: u64, ty: Type) {
        self.words[stat] =
            std::hint::select_unpredictable(ty == Type::Whole, whole::to_float(Word::of(word)).word(), word);
    }
}

#[inline(always)]
pub(super) fn fits_word(ty: Type) -> bool {
    matches!(ty, Type::Number | Type::Whole | Type::Boolean | Type::Dice | Type::Row(_))
}

#[inline(always)]
pub(super) fn to_word(datum: &Datum, ty: Type) -> Option<u64> {
    Some(match (datum, ty) {
        (&Datum::Number(number), Type::Whole) => (number as i64).word(),
        (&Datum::Number(number), _) => number.word(),
        (&Datum::Boolean(boolean), _) => boolean.word(),
        (&Datum::Dice(dice), _) => dice.word(),
        (&Datum::Row(row), _) => row as u64,
        _ => return None,
    })
}

#[inline(always)]
pub(super) fn to_datum(word: u64, ty: Type) -> Datum {
    match ty {
        Type::Whole => Datum::Number(word as i64 as f64),
        Type::Boolean => Datum::Boolean(Word::of(word)),
        Type::Dice => Datum::Dice(Word::of(word)),
        Type::Row(_) => Datum::Row(word as usize),
        _ => Datum::Number(Word::of(word)),
    }
}
