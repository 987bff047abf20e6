//! Builds the perfect hash that the runtime's `table::hash` reads.

use super::blob;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rules_runtime::table::hash;

const SEEDS: u64 = 4;
const PILOTS: i64 = 1 << 16;

pub(super) struct PerfectHash {
    seed: u64,
    pilots: Vec<i64>,
    /// The key in each slot. A spare slot holds key 0, which only its own slot can match.
    slots: Vec<i64>,
}

impl PerfectHash {
    /// `hash` takes a seed and the index of a key. Fails if two keys have one hash whatever the seed.
    pub(super) fn new(count: usize, hash: impl Fn(u64, usize) -> u64) -> Option<Self> {
        (1..=SEEDS).map(|attempt| hash::whole(attempt, 0x5eed)).find_map(|seed| {
            let hashes: Vec<u64> = (0..count).map(|key| hash(seed, key)).collect();
            Self::with_hashes(seed, &hashes)
        })
    }

    fn with_hashes(seed: u64, hashes: &[u64]) -> Option<Self> {
        let (bucket_count, slot_count) =
            (hashes.len().div_ceil(3).next_power_of_two(), (hashes.len() * 9 / 8 + 2).next_power_of_two());
        let mut buckets = vec![Vec::new(); bucket_count];
        for (key, &hash) in hashes.iter().enumerate() {
            buckets[hash::bucket(hash, bucket_count)].push(key);
        }
        // The fullest buckets go first, while there is room.
        let mut by_size = vec![Vec::new(); buckets.iter().map(Vec::len).max().unwrap_or(0) + 1];
        buckets.iter().enumerate().for_each(|(bucket, keys)| by_size[keys.len()].push(bucket));

        let (mut pilots, mut slots) = (vec![0; bucket_count], vec![None; slot_count]);
        for &bucket in by_size[1..].iter().rev().flatten() {
            pilots[bucket] = (0..PILOTS).find(|&pilot| place(&buckets[bucket], hashes, pilot, &mut slots))?;
        }
        Some(Self { seed, pilots, slots: slots.into_iter().map(|key| key.unwrap_or(0) as i64).collect() })
    }

    pub(super) fn seed(&self) -> Literal {
        Literal::u64_unsuffixed(self.seed)
    }

    /// The statics, and statements that turn the variable `hash` into `candidate`, the only key that it can be.
    pub(super) fn tokens(&self) -> (TokenStream, TokenStream) {
        let [buckets, slots] = [&self.pilots, &self.slots].map(|list| Literal::usize_unsuffixed(list.len()));
        let (pilots, pilot) = blob::integers("PILOTS", &self.pilots, &quote!(rt::table::hash::bucket(hash, #buckets)));
        let (keys, key) = blob::integers("SLOTS", &self.slots, &quote!(rt::table::hash::slot(hash, pilot, #slots)));
        (quote!(#pilots #keys), quote!(let pilot = #pilot; let candidate = #key as usize;))
    }
}

/// Puts all of `keys` into their slots, or none of them.
fn place(keys: &[usize], hashes: &[u64], pilot: i64, slots: &mut [Option<usize>]) -> bool {
    let (mut placed, count) = (0, slots.len());
    while placed < keys.len() {
        let slot = &mut slots[hash::slot(hashes[keys[placed]], pilot, count)];
        if slot.is_some() {
            keys[..placed].iter().for_each(|&key| slots[hash::slot(hashes[key], pilot, count)] = None);
            return false;
        }
        *slot = Some(keys[placed]);
        placed += 1;
    }
    true
}
