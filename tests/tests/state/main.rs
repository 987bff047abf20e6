//! Pools, effects, conditions and immunity, through the generated API.

mod api;
mod model;
mod sequences;

mod arena {
    include_rules::include_rules!("data/arena", live);
}

mod spells {
    include_rules::include_rules!("data/spells", live);
}
