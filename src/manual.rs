//! Runs the Rust examples of the manual as doctests.

macro_rules! pages {
    ($($(#[$condition:meta])* $module:ident: $file:literal,)*) => {$(
        $(#[$condition])*
        #[doc = include_str!(concat!("../docs/", $file))]
        mod $module {}
    )*};
}

pages! {
    batches: "batches.md",
    columns: "columns.md",
    derive: "derive.md",
    equipment: "equipment.md",
    layers: "layers.md",
    lists: "lists.md",
    live: "live.md",
    objects: "objects.md",
    pcgen: "pcgen.md",
    rust_api: "rust-api.md",
    #[cfg(feature = "serde")]
    saves: "saves.md",
    state: "state.md",
}
