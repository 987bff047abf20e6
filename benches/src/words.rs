//! Made-up text for generated tables.

use fastrand::Rng;

/// Capitalised words that average five letters, such as `Qwe Rtyuiop Asdfg`.
pub fn phrase(rng: &mut Rng, words: usize) -> String {
    let words: Vec<String> = (0..words).map(|_| word(rng)).collect();
    words.join(" ")
}

fn word(rng: &mut Rng) -> String {
    let mut word = String::from(rng.uppercase());
    word.extend((1..rng.usize(3..=7)).map(|_| rng.lowercase()));
    word
}
