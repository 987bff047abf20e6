//! Emberdeep. Every rule is in `data/`: this crate only keeps a map, takes turns and draws.

pub mod bot;
pub mod cave;
pub mod game;
pub mod thing;
pub mod view;

pub mod rules {
    #[cfg(not(feature = "hard"))]
    include_rules::include_rules!("data/", live);
    #[cfg(feature = "hard")]
    include_rules::include_rules!("data/", "hard/", live);
}
