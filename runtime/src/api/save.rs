/// Saving and loading, for a sheet called `$name`. `$values` makes its values from its inputs.
///
/// A live sheet gives `$blank`, which has default inputs and nothing worked out, and `$loaded`, which brings the rest
/// of it in line with a state that was loaded.
#[macro_export]
macro_rules! saves {
    ($sheet:ty, $name:literal, blank: $blank:expr $(, $loaded:expr)?) => {
        impl $sheet {
            fn __blank() -> Self {
                $blank
            }

            /// The sheet's state with the game's own pieces, which must all be a `P`.
            ///
            /// A sheet that holds no such pieces can be serialised as it is.
            ///
            /// # Errors
            /// If a piece is not a `P`, and so would be lost.
            #[inline]
            pub fn to_save<P: $crate::save::Saveable>(&self) -> $crate::prelude::Result<$crate::save::Save<P>, $crate::Error> {
                self.state.save($name)
            }

            /// The sheet that was saved, under the present rules. Timers and stacks are cut to their new sizes, and
            /// what breaks a limit stays, as a violation.
            ///
            /// # Errors
            /// If a part of it has no place in them, an input is outside a constant range, or a rule faults.
            #[inline]
            pub fn from_save<P: $crate::save::Saveable>(
                save: &$crate::save::Save<P>,
            ) -> $crate::prelude::Result<Self, $crate::save::LoadError> {
                let mut sheet = Self::__blank();
                $crate::save::load(&mut sheet.state, $name, save, false)?;
                $($loaded(&mut sheet);)?
                $crate::prelude::Ok(sheet)
            }

            /// The sheet that was saved as far as the present rules allow, and each part that was left out or changed.
            ///
            /// # Errors
            /// If a rule faults.
            #[inline]
            pub fn from_save_lenient<P: $crate::save::Saveable>(
                save: &$crate::save::Save<P>,
            ) -> $crate::prelude::Result<(Self, $crate::Vec<$crate::save::LeftOut>), $crate::save::LoadError> {
                let mut sheet = Self::__blank();
                let changes = $crate::save::load(&mut sheet.state, $name, save, true)?;
                $($loaded(&mut sheet);)?
                $crate::prelude::Ok((sheet, changes))
            }
        }

        impl $crate::serde::Serialize for $sheet {
            fn serialize<__S: $crate::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> $crate::prelude::Result<__S::Ok, __S::Error> {
                let save = Self::to_save::<$crate::save::NoPieces>(self).map_err($crate::serde::ser::Error::custom)?;
                $crate::serde::Serialize::serialize(&save, serializer)
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $sheet {
            fn deserialize<__D: $crate::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> $crate::prelude::Result<Self, __D::Error> {
                let save: $crate::save::Save = $crate::serde::Deserialize::deserialize(deserializer)?;
                Self::from_save(&save).map_err($crate::serde::de::Error::custom)
            }
        }
    };
    ($sheet:ty, $name:literal, $values:path) => {
        $crate::saves!($sheet, $name, blank: Self { state: $crate::sheet::State::blank($values($crate::prelude::Default::default())) });
    };
}
