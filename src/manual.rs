//! Runs the Rust examples of the manual as doctests.

macro_rules! pages {
    ($($module:ident: $file:literal,)*) => {$(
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
