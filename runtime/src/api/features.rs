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

/// Stops the build of rules that make text at run time, unless there is an allocator.
#[cfg(feature = "alloc")]
#[macro_export]
macro_rules! require_alloc {
    ($reason:literal) => {};
}

/// Stops the build of rules that make text at run time, unless there is an allocator.
#[cfg(not(feature = "alloc"))]
#[macro_export]
macro_rules! require_alloc {
    ($reason:literal) => {
        ::core::compile_error! { ::core::concat!($reason, ", which needs the `alloc` feature of include-rules") }
    };
}
