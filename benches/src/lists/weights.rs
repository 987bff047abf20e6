//! The weights of the fixed lists, for the build script and for the peers.

/// The page's 5, 2 and 1, or `count` weights from 1 to 20, or to 100 in a long list.
pub fn of(count: usize) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(3);
    let most = if count > 100 { 100 } else { 20 };
    if count == 3 { vec![5, 2, 1] } else { (0..count).map(|_| rng.u32(1..=most)).collect() }
}

#[derive(Clone, Copy)]
pub struct Affix {
    pub family: u32,
    pub weight: u32,
    pub least_depth: i32,
}

/// 200 rows, in 40 families.
pub fn affixes() -> Vec<Affix> {
    let affix = |row: u32| Affix { family: row / 5, weight: 100 + row * 37 % 900, least_depth: (row % 5 * 6) as i32 };
    (0..200).map(affix).collect()
}
