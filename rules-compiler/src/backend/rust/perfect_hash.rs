//! Builds the perfect hash that the runtime's `table::hash` reads.

use super::blob;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rules_runtime::table::hash;

/// Each multiplier works with a chance of a quarter or more.
const MULTIPLIERS: i64 = 64;

/// Up to this many keys, 16 bits leave room for a useful tag.
const MOST_KEYS_IN_NARROW_SLOTS: usize = 1 << 12;

pub(super) struct PerfectHash {
    multiplier: u64,
    pilots: Vec<i64>,
    /// The key in each slot. A spare slot holds the middle key, which only its own slot can match.
    /// Reading the first or last text of a pool takes another branch, which misses would mispredict.
    slots: Vec<i64>,
    /// The bits of a slot that hold its key's tag.
    tag_mask: u32,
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
        Some(Self { multiplier, pilots, slots, tag_mask: 0, count })
    }

    /// Makes the search `return None` for most missing keys, which pays where keys are slow to compare.
    pub(super) fn with_tags(mut self, fingerprints: &[u64]) -> Self {
        let width = if self.count <= MOST_KEYS_IN_NARROW_SLOTS { u16::MAX.into() } else { u32::MAX };
        self.tag_mask = width & !(self.count.next_power_of_two() - 1) as u32;
        for key in &mut self.slots {
            *key ^= hash::tag(fingerprints[*key as usize].wrapping_mul(self.multiplier), self.tag_mask);
        }
        self
    }

    /// The statics, and statements that leave in `candidate` the only key that `fingerprint` can be.
    pub(super) fn tokens(&self, fingerprint: &TokenStream) -> (TokenStream, TokenStream) {
        let [bucket_bits, slot_bits] =
            [&self.pilots, &self.slots].map(|list| Literal::u32_unsuffixed(list.len().ilog2()));
        let (pilots, pilot) =
            blob::integers("PILOTS", &self.pilots, &quote!(rt::table::hash::bucket(hash, #bucket_bits)));
        let (keys, key) =
            blob::integers("SLOTS", &self.slots, &quote!(rt::table::hash::slot(hash, pilot, #bucket_bits, #slot_bits)));
        let multiplier = Literal::u64_unsuffixed(self.multiplier);
        let mask = self.tag_mask;
        let count = self.count;
        let candidate = match mask {
            0 => quote!(#key as usize),
            _ => quote!(rt::table::offset(#key ^ rt::table::hash::tag(hash, #mask), 0, #count)?),
        };
        let search = quote! {
            let hash = u64::wrapping_mul(#fingerprint, #multiplier);
            let pilot = #pilot;
            let candidate = #candidate;
        };
        (quote!(#pilots #keys), search)
    }
}
