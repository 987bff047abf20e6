//! The operations that need no table. One line gives each its types, its meaning in the
//! interpreter and its spelling in generated code, so the two cannot drift apart.

use super::{Word, WordFn};
use crate::lang::{Datum, Type};
use rules_runtime::functions::{statistics, text, text::make_text};
use rules_runtime::number::{math, small, whole};
use rules_runtime::{Dice, Pair, Text, case, dice, draw, number, pair};

/// How generated code writes an operation.
pub(crate) enum Syntax {
    Prefix(&'static str),
    Infix(&'static str),
    /// A module of the runtime, and a function in it.
    Call(&'static str, &'static str),
}

macro_rules! builtins {
    ($($name:ident($($operand:ty),*) -> $result:ty = $meaning:tt;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Builtin { $($name),* }

        impl Builtin {
            pub(crate) fn operands(self) -> &'static [Type] {
                match self { $(Self::$name => &[$(<$operand as Operand>::TYPE),*]),* }
            }

            /// Whether it takes any number of operands, as one array.
            pub(crate) fn takes_list(self) -> bool {
                match self { $(Self::$name => $(<$operand as Operand>::IS_LIST)||*),* }
            }

            pub(crate) fn result(self) -> Type {
                match self { $(Self::$name => <$result as Returned>::TYPE),* }
            }

            pub(crate) fn syntax(self) -> Syntax {
                match self { $(Self::$name => builtins!(@spell $meaning)),* }
            }

            /// [`Builtin::apply`] on words, if its operands and its result each fit one.
            pub(crate) fn on_words(self) -> Option<WordFn> {
                let fits = |ty: &Type| matches!(ty, Type::Number | Type::Whole | Type::Boolean | Type::Dice);
                let is_plain = self.operands().iter().all(fits) && fits(&self.result()) && !self.takes_list();
                (is_plain && self.operands().len() <= 3).then_some(match self {
                    $(Self::$name => |a, b, c| {
                        let mut words = [a, b, c].into_iter();
                        <$result as Returned>::into_word(builtins!(@apply $meaning $(<$operand as Operand>::from_word(words.next()?)?),*))
                    }),*
                })
            }

            /// The result, or `None` if an operation that returns an `Option` fails.
            #[inline]
            pub(crate) fn apply<'d>(self, mut operands: impl Iterator<Item = &'d Datum>) -> Option<Datum> {
                match self {
                    $(Self::$name => <$result as Returned>::datum(
                        builtins!(@apply $meaning $(<$operand as Operand>::take(&mut operands)?),*)
                    )),*
                }
            }
        }
    };
    (@spell [$operator:tt _]) => { Syntax::Prefix(stringify!($operator)) };
    (@spell [_ $operator:tt _]) => { Syntax::Infix(stringify!($operator)) };
    (@spell [$module:ident :: $function:ident]) => { Syntax::Call(stringify!($module), stringify!($function)) };
    (@apply [$operator:tt _] $a:expr) => { $operator $a };
    (@apply [_ $operator:tt _] $a:expr, $b:expr) => { $a $operator $b };
    (@apply [$module:ident :: $function:ident] $($operand:expr),*) => { $module::$function($($operand),*) };
}

builtins! {
    Add(f64, f64) -> f64 = [number::add];
    Subtract(f64, f64) -> f64 = [number::subtract];
    Multiply(f64, f64) -> f64 = [_ * _];
    Divide(f64, f64) -> f64 = [_ / _];
    Remainder(f64, f64) -> f64 = [number::remainder];
    Modulo(f64, f64) -> f64 = [number::modulo];
    Negate(f64) -> f64 = [- _];
    Abs(f64) -> f64 = [number::abs];
    Sign(f64) -> f64 = [number::sign];
    Min(f64, f64) -> f64 = [number::min];
    Max(f64, f64) -> f64 = [number::max];
    Less(f64, f64) -> bool = [number::less];
    Equal(f64, f64) -> bool = [number::equal];
    FromBoolean(bool) -> f64 = [number::from_boolean];
    UnsignedZero(f64) -> f64 = [number::unsigned_zero];

    Power(f64, f64) -> f64 = [math::power];
    Sqrt(f64) -> f64 = [math::sqrt];
    Exp(f64) -> f64 = [math::exp];
    Ln(f64) -> f64 = [math::ln];
    Log10(f64) -> f64 = [math::log10];
    Log(f64, f64) -> f64 = [math::log];
    Sin(f64) -> f64 = [math::sin];
    Cos(f64) -> f64 = [math::cos];
    Tan(f64) -> f64 = [math::tan];
    Asin(f64) -> f64 = [math::asin];
    Acos(f64) -> f64 = [math::acos];
    Atan(f64) -> f64 = [math::atan];
    Atan2(f64, f64) -> f64 = [math::atan2];
    Sinh(f64) -> f64 = [math::sinh];
    Cosh(f64) -> f64 = [math::cosh];
    Tanh(f64) -> f64 = [math::tanh];

    Median(Vec<f64>) -> Option<f64> = [statistics::median];
    Variance(Vec<f64>) -> Option<f64> = [statistics::variance];
    SampleVariance(Vec<f64>) -> Option<f64> = [statistics::sample_variance];

    Not(bool) -> bool = [! _];
    And(bool, bool) -> bool = [_ & _];
    Or(bool, bool) -> bool = [_ | _];

    Join(&str, &str) -> Option<Text> = [make_text::join];
    TextIdentical(&str, &str) -> bool = [text::identical];
    TextEqual(&str, &str) -> bool = [case::equal];
    NumberText(f64) -> Text = [make_text::from_number];
    DiceText(Dice) -> Text = [make_text::from_dice];
    FormatNumber(f64, &str) -> Option<Text> = [make_text::format];
    TextNumber(&str) -> Option<f64> = [text::to_number];
    Length(&str) -> f64 = [text::length];
    Code(&str) -> Option<f64> = [text::code];
    Character(f64) -> Option<Text> = [make_text::character];
    Find(&str, &str, f64) -> Option<f64> = [text::find];
    Search(&str, &str, f64) -> Option<f64> = [text::search];
    Left(&str, f64) -> Option<Text> = [make_text::left];
    Right(&str, f64) -> Option<Text> = [make_text::right];
    Middle(&str, f64, f64) -> Option<Text> = [make_text::middle];
    Replace(&str, f64, f64, &str) -> Option<Text> = [make_text::replace];
    Substitute(&str, &str, &str) -> Option<Text> = [make_text::substitute];
    SubstituteNth(&str, &str, &str, f64) -> Option<Text> = [make_text::substitute_nth];
    Repeat(&str, f64) -> Option<Text> = [make_text::repeat];
    Lower(&str) -> Option<Text> = [make_text::lower];
    Upper(&str) -> Option<Text> = [make_text::upper];
    Proper(&str) -> Option<Text> = [make_text::proper];
    Trim(&str) -> Option<Text> = [make_text::trim];

    DiceOf(f64, f64) -> Option<Dice> = [dice::of];
    DiceSum(Dice, Dice) -> Option<Dice> = [dice::sum];
    DiceRepeat(Dice, f64) -> Option<Dice> = [dice::repeat];
    DicePlus(Dice, f64) -> Option<Dice> = [dice::plus];
    DiceMean(Dice) -> f64 = [dice::mean];
    DiceLowest(Dice) -> f64 = [dice::lowest];
    DiceHighest(Dice) -> f64 = [dice::highest];

    DrawFraction(u64) -> f64 = [draw::fraction];
    DrawBetween(u64, f64, f64) -> f64 = [draw::between];
    DrawRoll(u64, Dice) -> f64 = [draw::roll];

    PairX(Pair) -> f64 = [pair::x];
    PairY(Pair) -> f64 = [pair::y];
    PairEqual(Pair, Pair) -> bool = [pair::equal];

    // Checks, which give their first operand or fail.
    Finite(f64) -> Option<f64> = [number::finite];
    FinitePair(Pair) -> Option<Pair> = [pair::finite];
    Nonzero(f64) -> Option<f64> = [number::nonzero];
    Within(f64, f64, f64) -> Option<f64> = [number::within];
    Require(bool) -> Option<bool> = [number::require];

    // What is chosen where it is proved that the result is the same.
    Bounded(f64, f64) -> Option<f64> = [number::bounded];
    ExactlyAdd(f64, f64) -> f64 = [_ + _];
    SmallAdd(f64, f64) -> f64 = [small::add];
    ExactlySubtract(f64, f64) -> f64 = [_ - _];
    ExactlyLess(f64, f64) -> bool = [_ < _];
    ExactlyWithin(f64, f64, f64) -> Option<f64> = [small::exactly_within];
    SmallSubtract(f64, f64) -> f64 = [small::subtract];
    Nearest(f64) -> f64 = [small::nearest];
    SmallLess(f64, f64) -> bool = [small::less];
    SmallEqual(f64, f64) -> bool = [small::equal];
    ToWhole(f64) -> i64 = [whole::from_float];
    FromWhole(i64) -> f64 = [whole::to_float];
    WholeFromBoolean(bool) -> i64 = [whole::from_boolean];
    WholeAdd(i64, i64) -> i64 = [_ + _];
    WholeSubtract(i64, i64) -> i64 = [_ - _];
    WholeMultiply(i64, i64) -> i64 = [_ * _];
    WholeShift(i64, i64) -> i64 = [_ >> _];
    WholeDivide(i64, i64) -> i64 = [whole::divide];
    WholeDivideNarrow(i64, i64) -> i64 = [whole::divide_narrow];
    WholeRemainder(i64, i64) -> i64 = [whole::remainder];
    WholeModulo(i64, i64) -> i64 = [whole::modulo];
    WholeAbs(i64) -> i64 = [whole::abs];
    WholeWithSign(i64, i64) -> i64 = [whole::with_sign];
    WholeMin(i64, i64) -> i64 = [whole::min];
    WholeMax(i64, i64) -> i64 = [whole::max];
    WholeLess(i64, i64) -> bool = [_ < _];
    WholeNonzero(i64) -> Option<i64> = [whole::nonzero];
    WholeWithin(i64, i64, i64) -> Option<i64> = [whole::within];
}

impl Builtin {
    /// Whether it takes a call, and not a few instructions.
    pub(crate) fn is_costly(self) -> bool {
        use Builtin::*;
        self.operands().contains(&Type::Text)
            || matches!(self, Remainder | Modulo | Power | Sqrt | Exp | Ln | Log10 | Log | DrawBetween | DrawRoll)
            || matches!(self, Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)
            || matches!(self, DiceSum | DiceRepeat)
    }

    /// Whether it needs an allocator.
    pub(crate) fn makes_text(self) -> bool {
        self.result() == Type::Text
    }
}

trait Operand<'d>: Sized {
    const TYPE: Type;
    const IS_LIST: bool = false;
    fn take(operands: &mut impl Iterator<Item = &'d Datum>) -> Option<Self>;

    fn from_word(_: u64) -> Option<Self> {
        None
    }
}

trait Returned: Sized {
    const TYPE: Type;
    fn datum(self) -> Option<Datum>;

    fn into_word(self) -> Option<u64> {
        None
    }
}

macro_rules! plain_types {
    ($($rust:ty: $variant:ident $(as $word:ident)?),*) => {$(
        impl<'d> Operand<'d> for $rust {
            const TYPE: Type = Type::$variant;

            #[inline(always)]
            fn take(operands: &mut impl Iterator<Item = &'d Datum>) -> Option<Self> {
                if let Datum::$variant(value) = *operands.next()? { Some(value) } else { None }
            }

            $(#[inline(always)] fn from_word(word: u64) -> Option<Self> { Some($word::of(word)) })?
        }

        impl Returned for $rust {
            const TYPE: Type = Type::$variant;

            #[inline(always)]
            fn datum(self) -> Option<Datum> {
                Some(Datum::$variant(self))
            }

            $(#[inline(always)] fn into_word(self) -> Option<u64> { Some($word::word(self)) })?
        }
    )*};
}

plain_types!(f64: Number as Word, bool: Boolean as Word, Dice: Dice as Word, Pair: Pair, u64: RandomBits);

impl<'d> Operand<'d> for i64 {
    const TYPE: Type = Type::Whole;

    #[inline(always)]
    fn take(operands: &mut impl Iterator<Item = &'d Datum>) -> Option<Self> {
        Some(operands.next()?.as_number()? as i64)
    }

    #[inline(always)]
    fn from_word(word: u64) -> Option<Self> {
        Some(Word::of(word))
    }
}

impl Returned for i64 {
    const TYPE: Type = Type::Whole;

    #[inline(always)]
    fn datum(self) -> Option<Datum> {
        Some(Datum::Number(self as f64))
    }

    #[inline(always)]
    fn into_word(self) -> Option<u64> {
        Some(self.word())
    }
}

impl<'d> Operand<'d> for &'d str {
    const TYPE: Type = Type::Text;

    fn take(operands: &mut impl Iterator<Item = &'d Datum>) -> Option<Self> {
        operands.next()?.as_text().map(Text::as_str)
    }
}

impl<'d> Operand<'d> for Vec<f64> {
    const TYPE: Type = Type::Number;
    const IS_LIST: bool = true;

    fn take(operands: &mut impl Iterator<Item = &'d Datum>) -> Option<Self> {
        operands.map(Datum::as_number).collect()
    }
}

impl Returned for Text {
    const TYPE: Type = Type::Text;

    fn datum(self) -> Option<Datum> {
        Some(Datum::Text(self))
    }
}

impl<T: Returned> Returned for Option<T> {
    const TYPE: Type = T::TYPE;

    #[inline(always)]
    fn datum(self) -> Option<Datum> {
        self?.datum()
    }

    #[inline(always)]
    fn into_word(self) -> Option<u64> {
        self?.into_word()
    }
}
