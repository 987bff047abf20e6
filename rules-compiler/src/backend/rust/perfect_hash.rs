//! Builds the perfect hash that the runtime's `table::hash` reads.

use super::blob::{self, Blob};
use super::expression::hexadecimal;
use quote::quote;
use rules_runtime::table::hash;

/// Each multiplier works with a chance of a quarter or more.
const MULTIPLIERS: i64 = 64;

pub(super) struct PerfectHash {
    multiplier: u64,
    pilots: Vec<i64>,
    /// The key in each slot. A spare slot holds the middle key, which only its own slot can match.
    /// Reading the first or last text of a pool takes another branch, which misses would mispredict.
    slots: Vec<i64>,
    count: usize,
}

impl PerfectHash {
    /// Fails if two keys have one fingerprint.
    pub(super) fn new(fingerprints: &[u64]) -> Option<Self> {
        (0..MULTIPLIERS).find_map(|attempt| Self::with_multiplier(fingerprints, hash::whole(hash::EMPTY, attempt) | 1))
    }

    fn with_multiplier(fingerprints: &[u64], multiplier: u64) -> Option<Self> {
        let count = fingerprints.len();
        let [bucket_bits, slot_bits] = [count / 3 + 2, count * 9 / 8 + 2].map(|size| size.next_power_of_two().ilog2());
        let mut buckets: Vec<Vec<(usize, usize)>> = vec![Vec::new(); 1 << bucket_bits];
        for (key, fingerprint) in fingerprints.iter().enumerate() {
            let hash = fingerprint.wrapping_mul(multiplier);
            let bucket = &mut buckets[hash::bucket(hash, bucket_bits)];
            let slot = hash::slot(hash, 0, bucket_bits, slot_bits);
            if bucket.iter().any(|&(_, taken)| taken == slot) {
                return None;
            }
            bucket.push((key, slot));
        }
        // The fullest buckets go first, while there is room.
        let mut by_size = vec![Vec::new(); buckets.iter().map(Vec::len).max().unwrap_or(0) + 1];
        buckets.iter().enumerate().for_each(|(bucket, keys)| by_size[keys.len()].push(bucket));

        let mut pilots = vec![0; buckets.len()];
        let mut slots = vec![None; 1 << slot_bits];
        for &bucket in by_size[1..].iter().rev().flatten() {
            let keys = &buckets[bucket];
            // An odd stride visits every pilot, without piling keys up in one region.
            let mut pilots_to_try = (0..slots.len()).map(|step| step.wrapping_mul(0x9e37_79b1) % slots.len());
            let pilot = pilots_to_try.find(|pilot| keys.iter().all(|(_, slot)| slots[slot ^ pilot].is_none()))?;
            keys.iter().for_each(|&(key, slot)| slots[slot ^ pilot] = Some(key));
            pilots[bucket] = pilot as i64;
        }
        let slots = slots.into_iter().map(|key| key.unwrap_or(count / 2) as i64).collect();
        Some(Self { multiplier, pilots, slots, count })
    }

    /// Lets a search end early for most missing keys, which pays where keys are slow to compare.
    pub(super) fn with_tags(mut self, fingerprints: &[u64]) -> Self {
        for key in &mut self.slots {
            *key ^= hash::tag(fingerprints[*key as usize].wrapping_mul(self.multiplier), self.count);
        }
        self
    }

    pub(super) fn blob(&self) -> Blob {
        let Blob { ty: pilots_type, value: pilots } = blob::integers(&self.pilots);
        let Blob { ty: slots_type, value: slots } = blob::integers(&self.slots);
        let multiplier = hexadecimal(self.multiplier);
        Blob {
            ty: quote!(PerfectHash<#pilots_type, #slots_type>),
            value: quote!(PerfectHash(#multiplier, #pilots, #slots)),
        }
    }
}
