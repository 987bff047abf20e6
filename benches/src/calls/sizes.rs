//! The shape of the rules that the build script writes for this group.

/// The large sheet has an input for each chain, and each link is half the one before plus that input.
pub const CHAINS: usize = 20;
pub const LINKS: usize = 20;

/// The columns of `Prices`.
pub const TOWNS: [&str; 8] =
    ["Ashford", "Brightwater", "Coldharbour", "Dunmere", "Eastmarch", "Fallowfield", "Greywatch", "Highmoor"];
