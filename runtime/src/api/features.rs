//! A build script cannot see the game's features, so generated code selects through these macros.

/// Keeps its items only with an allocator.
#[cfg(feature = "alloc")]
#[macro_export]
macro_rules! with_alloc {
    ($($items:tt)*) => { $($items)* };
}

/// Keeps its items only with an allocator.
#[cfg(not(feature = "alloc"))]
#[macro_export]
macro_rules! with_alloc {
    ($($items:tt)*) => {};
}

/// Keeps its items only with the `serde` feature.
#[cfg(feature = "serde")]
#[macro_export]
macro_rules! with_serde {
    ($($items:tt)*) => { $($items)* };
}

/// Keeps its items only with the `serde` feature.
#[cfg(not(feature = "serde"))]
#[macro_export]
macro_rules! with_serde {
    ($($items:tt)*) => {};
}

/// Names the runtime `rt` for rules that need an allocator, and stops the build if there is none.
#[cfg(feature = "alloc")]
#[macro_export]
macro_rules! require_alloc {
    ($rt:ident, $reason:literal) => {
        use $crate as $rt;
    };
}

/// Names the runtime `rt` for rules that need an allocator, and stops the build if there is none.
#[cfg(not(feature = "alloc"))]
#[macro_export]
macro_rules! require_alloc {
    ($rt:ident, $reason:literal) => {
        // rustc says nothing of a name that comes from a module with an error in it.
        // So the parts of the runtime that need an allocator come from this one, and the error stays the only one.
        mod no_allocator {
            ::core::compile_error! { ::core::concat!($reason, ", which needs the `alloc` feature of include-rules") }
        }
        mod $rt {
            pub use super::no_allocator::batch;
            pub use $crate::*;

            pub mod prelude {
                pub use super::super::no_allocator::make_text;
                pub use $crate::prelude::*;
            }
        }
    };
}
