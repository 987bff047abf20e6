//! The fields of a struct that derives `Formulas`.

use crate::cpu::{Bounded, Portable};
use crate::error::Site;
use crate::number::{round, whole};
use crate::{Error, Value};

/// A type of field that can give its value to a `Stat`, and take that of one.
#[diagnostic::on_unimplemented(
    message = "the formulas cannot use a field of type `{Self}` for this stat",
    label = "the formulas use this field",
    note = "a NUMBER or an INTEGER needs a primitive number type, and a BOOLEAN needs `bool`"
)]
pub trait Field<Stat>: Copy {
    /// The same value, if a `Stat` can hold it.
    fn to_stat(self) -> Option<Stat>;

    /// The value of `stat` if it fits, rounded as this type needs.
    fn from_stat(stat: Stat) -> Option<Self>;

    /// The nearest value that an error can show.
    fn shown(self) -> Value;
}

/// An input out of its field, or the fault at `site`.
#[inline(always)]
pub fn read<F: Field<Stat>, Stat>(field: F, site: &'static Site) -> Result<Stat, Error> {
    field.to_stat().ok_or_else(|| site.error(&[field.shown()]))
}

/// A stat as its field will hold it, or the fault at `site`.
#[inline(always)]
pub fn fit<F: Field<Stat>, Stat: Field<Stat>>(stat: Stat, site: &'static Site) -> Result<F, Error> {
    F::from_stat(stat).ok_or_else(|| site.error(&[stat.shown()]))
}

/// `x` rounded down, unless it is huge. A huge one converts wrongly, but still to a huge integer.
#[inline(always)]
fn small_floor(x: f64) -> Option<i64> {
    whole::within(whole::from_float(round::floor(Bounded, x)), -whole::LIMIT / 2, whole::LIMIT / 2)
}

#[inline(always)]
fn converted<From, To: TryFrom<From>>(integer: From) -> Option<To> {
    To::try_from(integer).ok()
}

macro_rules! fields {
    ($($field:ty),* as $stat:ty: |$value:ident| $to_stat:expr, $from_stat:expr, $shown:expr) => {$(
        #[diagnostic::do_not_recommend]
        impl Field<$stat> for $field {
            #[inline(always)]
            fn to_stat(self) -> Option<$stat> {
                let $value = self;
                $to_stat
            }

            #[inline(always)]
            fn from_stat($value: $stat) -> Option<Self> {
                $from_stat
            }

            #[inline]
            fn shown(self) -> Value {
                let $value = self;
                $shown.into()
            }
        }
    )*};
}

fields!(bool as bool: |x| Some(x), Some(x), x);
fields!(f64 as f64: |x| Some(x), Some(x), x);
// Adding zero takes the sign from a number that is too small to keep.
fields!(f32 as f64: |x| Some(crate::number::from_f32(x)), Some(x as f32 + 0.0).filter(|narrow| narrow.is_finite()), x);
fields!(f32, f64 as i32: |x| whole::exactly(x as _)?.try_into().ok(), Some(x as Self), x);
fields!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize as i32:
    |x| converted(x), converted(x), x as f64);
// Results that the compiler has proved whole are spared the way through a float.
fields!(f32, f64 as i64: |x| whole::exactly(x as _), Some(x as Self), x);
fields!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize as i64:
    |x| converted(x), converted(x), x as f64);
// `MAX + 1` is a power of two, so unlike `MAX` it is exact as a float.
fields!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize as f64:
    |x| Some(x as f64).filter(|&float| Self::BITS <= 32 || float < Self::MAX as f64 + 1.0 && float as Self == x),
    match small_floor(x) {
        Some(small) => converted(small),
        None if Self::BITS <= 32 => None,
        None => Some(round::floor(Portable, x))
            .filter(|floor| (Self::MIN as f64..Self::MAX as f64 + 1.0).contains(floor))
            .map(|floor| floor as Self),
    },
    x as f64);
