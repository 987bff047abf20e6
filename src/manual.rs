//! Runs the Rust examples of the manual as doctests.

macro_rules! pages {
    ($($(#[$condition:meta])* $module:ident: $file:literal,)*) => {$(
        $(#[$condition])*
        #[doc = include_str!(concat!("../docs/", $file))]
        mod $module {}
    )*};
}

pages! {
    derive: "derive.md",
    layers: "layers.md",
    lists: "lists.md",
    rust_api: "rust-api.md",
}
