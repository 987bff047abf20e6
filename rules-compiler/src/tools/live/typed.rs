//! The values that live rules give, as the types of the generated API.

use super::intern;
use rules_runtime::{Dice, Pair, Text, Value};

/// A Rust type that generated code makes of a value.
pub trait Typed: Sized {
    /// `None` if `value` has another format.
    fn from_value(value: &Value) -> Option<Self>;
}

/// A value as its Rust type.
#[inline]
pub fn typed<T: Typed>(value: &Value) -> T {
    T::from_value(value).expect("a reload keeps the formats that the game was compiled against")
}

macro_rules! typed {
    ($($rust:ty = $convert:expr;)*) => {$(
        impl Typed for $rust {
            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                Some(value).and_then($convert)
            }
        }
    )*};
}

typed! {
    f64 = Value::as_number;
    i32 = Value::as_integer;
    u32 = |value| value.as_number().map(|id| id as u32);
    bool = Value::as_boolean;
    Dice = Value::as_dice;
    Pair = Value::as_pair;
    Text = |value| value.as_text().cloned();
    &'static str = |value| value.as_text().map(|text| intern::text(text));
}
