//! One number for all of the rules.

use super::Sources;

impl Sources {
    /// It is the same on every machine, wherever the files are and however their lines end.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        self.files.iter().flat_map(|file| file.text.lines()).filter(|line| !line.is_empty()).fold(0, |hash, line| {
            let (words, rest) = line.as_bytes().as_chunks::<8>();
            let hash = words.iter().fold(hash, |hash, &word| mix(hash, u64::from_le_bytes(word)));
            mix(hash, rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)))
        })
    }
}
