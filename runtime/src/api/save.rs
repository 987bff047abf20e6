/// Saving and loading, for a sheet called `$name` and its `$inputs`. `$values` makes its values from those.
///
/// A live sheet gives `$blank`, which is a sheet with nothing worked out, `$put`, which sets the inputs of that, and
/// `$loaded`, which brings the rest of it in line with a state that was loaded.
#[macro_export]
macro_rules! saves {
    ($sheet:ty, $inputs:ty, $name:literal, blank: $blank:expr, put: $put:expr $(, $loaded:expr)?) => {
        impl $crate::save::Saved for $sheet {
            type Values = <Self as $crate::sheet::Stateful>::Values;

            fn saved_state(&self) -> &$crate::sheet::State<Self::Values> {
                &self.state
            }

            fn filled<__T, __E>(
                fill: impl ::core::ops::FnOnce(&mut $crate::sheet::State<Self::Values>) -> $crate::prelude::Result<__T, __E>,
            ) -> $crate::prelude::Result<(Self, __T), __E> {
                let mut sheet: Self = $blank;
                let result = fill(&mut sheet.state)?;
                $($loaded(&mut sheet);)?
                $crate::prelude::Ok((sheet, result))
            }
        }

        impl $crate::serde::Serialize for $inputs {
            fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> $crate::prelude::Result<__S::Ok, __S::Error> {
                let mut sheet: $sheet = $blank;
                $put(&mut sheet, self).map_err(<__S::Error as $crate::serde::ser::Error>::custom::<$crate::Error>)?;
                $crate::save::write_inputs($crate::save::Saved::saved_state(&sheet), serializer)
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $inputs {
            fn deserialize<__D: $crate::serde::Deserializer<'de>>(deserializer: __D) -> $crate::prelude::Result<Self, __D::Error> {
                let (sheet, ()) = <$sheet as $crate::save::Saved>::filled(|state| $crate::save::read_inputs(state, deserializer))?;
                $crate::prelude::Ok($crate::prelude::Clone::clone(<$sheet>::inputs(&sheet)))
            }
        }

        impl $sheet {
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
                <Self as $crate::save::Saved>::filled(|state| $crate::save::load(state, $name, save, false)).map(|(sheet, _)| sheet)
            }

            /// The sheet that was saved as far as the present rules allow, and each part that was left out or changed.
            ///
            /// # Errors
            /// If a rule faults.
            #[inline]
            pub fn from_save_lenient<P: $crate::save::Saveable>(
                save: &$crate::save::Save<P>,
            ) -> $crate::prelude::Result<(Self, $crate::Vec<$crate::save::LeftOut>), $crate::save::LoadError> {
                <Self as $crate::save::Saved>::filled(|state| $crate::save::load(state, $name, save, true))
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
    ($sheet:ident, $inputs:ty, $name:literal, $values:path) => {
        $crate::saves!($sheet, $inputs, $name, blank: $sheet { state: $crate::sheet::State::blank($values($crate::prelude::Default::default())) },
            put: |sheet: &mut $sheet, inputs: &$inputs| {
                sheet.state.values.inputs = $crate::prelude::Clone::clone(inputs);
                $crate::prelude::Ok(())
            });
    };
}
