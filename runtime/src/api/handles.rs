/// What the handle of every table has. `$index` gives a row's position, and `$key` and `$find` are for serde.
#[macro_export]
macro_rules! row {
    ($handle:ty, $index:expr, $key:expr, $find:expr) => {
        impl $crate::table::Row for $handle {
            #[inline(always)]
            fn index(self) -> usize {
                let index: fn(Self) -> usize = $index;
                index(self)
            }

            #[inline]
            fn from_index(index: usize) -> $crate::prelude::Option<Self> {
                ::core::iter::Iterator::nth(&mut Self::iter(), index)
            }
        }

        $crate::by_key!($handle, $key, $find);
    };
}

/// Serialises a handle as what `$key` makes of it. `$find` takes that, and gives the handle if there is one.
#[macro_export]
macro_rules! by_key {
    ($handle:ty, $key:expr, $find:expr) => {
        $crate::with_serde! {
            impl $crate::serde::Serialize for $handle {
                fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> $crate::prelude::Result<__S::Ok, __S::Error> {
                    $crate::save::write_key(*self, $key, serializer)
                }
            }

            impl<'de> $crate::serde::Deserialize<'de> for $handle {
                fn deserialize<__D: $crate::serde::Deserializer<'de>>(deserializer: __D) -> $crate::prelude::Result<Self, __D::Error> {
                    $crate::save::read_key($find, deserializer)
                }
            }
        }
    };
}

/// All of the effect type of a scope with parameters, but for what is particular to each of those.
#[macro_export]
macro_rules! effect_items {
    ($effect:ty, $scope:ty) => {
        impl $effect {
            /// Its object.
            #[inline(always)]
            pub fn object(self) -> $scope {
                self.0.object()
            }

            /// How many ticks it had left in its sheet, or was told to last.
            #[inline(always)]
            pub fn ticks_left(self) -> $crate::prelude::Option<u32> {
                self.0.ticks_left()
            }

            /// The same, lasting so many ticks in place of its `DURATION`, and at least 1.
            #[inline(always)]
            #[must_use]
            pub fn lasting(self, ticks: u32) -> Self {
                Self(self.0.lasting(ticks))
            }
        }

        impl ::core::convert::From<$crate::objects::Effect<$scope>> for $effect {
            #[inline(always)]
            fn from(effect: $crate::objects::Effect<$scope>) -> Self {
                Self(effect)
            }
        }

        /// With the default of each parameter.
        impl ::core::convert::From<$scope> for $effect {
            #[inline(always)]
            fn from(object: $scope) -> Self {
                Self(::core::convert::From::from(object))
            }
        }

        impl $crate::objects::Grantable for $effect {
            type Scope = $scope;

            #[inline(always)]
            fn __effect(self) -> $crate::objects::Effect<$scope> {
                self.0
            }
        }

        impl ::core::fmt::Debug for $effect {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.0, f)
            }
        }

        $crate::with_serde! {
            impl $crate::serde::Serialize for $effect {
                fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> $crate::prelude::Result<__S::Ok, __S::Error> {
                    $crate::serde::Serialize::serialize(&self.0, serializer)
                }
            }

            impl<'de> $crate::serde::Deserialize<'de> for $effect {
                fn deserialize<__D: $crate::serde::Deserializer<'de>>(deserializer: __D) -> $crate::prelude::Result<Self, __D::Error> {
                    $crate::serde::Deserialize::deserialize(deserializer).map(Self)
                }
            }
        }
    };
}
