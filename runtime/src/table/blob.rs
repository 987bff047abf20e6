//! Columns as little-endian bytes, which rustc compiles far faster than arrays of literals.

macro_rules! readers {
    ($($name:ident: $stored:ty [$($byte:literal)*] => $read:ty),*) => {$(
        #[doc = concat!("The `", stringify!($stored), "` at `index`.")]
        #[inline(always)]
        pub fn $name(blob: &[u8], index: usize) -> $read {
            // Unoptimised, `as_chunks` makes half a dozen calls.
            if cfg!(debug_assertions) {
                let first = index * size_of::<$stored>();
                return <$stored>::from_le_bytes([$(blob[first + $byte]),*]) as $read;
            }
            <$stored>::from_le_bytes(blob.as_chunks().0[index]) as $read
        }
    )*};
}

readers! {
    u8_at: u8 [0] => i64,
    i8_at: i8 [0] => i64,
    u16_at: u16 [0 1] => i64,
    i16_at: i16 [0 1] => i64,
    u32_at: u32 [0 1 2 3] => i64,
    i32_at: i32 [0 1 2 3] => i64,
    i64_at: i64 [0 1 2 3 4 5 6 7] => i64,
    f64_at: f64 [0 1 2 3 4 5 6 7] => f64
}

/// The bit at `index`.
#[inline(always)]
pub fn bit_at(blob: &[u8], index: usize) -> bool {
    blob[index / 8] >> (index % 8) & 1 != 0
}

/// The text at `index` in a pool, given where each one starts.
#[inline(always)]
pub fn text_at(pool: &'static str, index: usize, start: impl Fn(usize) -> i64) -> &'static str {
    &pool[start(index) as usize..start(index + 1) as usize]
}

/// [`text_at`] without the checks that make bytes a `str`.
#[inline(always)]
pub fn bytes_at(pool: &'static str, index: usize, start: impl Fn(usize) -> i64) -> &'static [u8] {
    &pool.as_bytes()[start(index) as usize..start(index + 1) as usize]
}
