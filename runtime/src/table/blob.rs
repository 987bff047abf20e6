//! Columns as little-endian bytes, which rustc compiles far faster than arrays of literals.

macro_rules! readers {
    ($($name:ident: $stored:ty => $read:ty),*) => {$(
        #[doc = concat!("The `", stringify!($stored), "` at `index`.")]
        #[inline(always)]
        pub fn $name(blob: &[u8], index: usize) -> $read {
            <$stored>::from_le_bytes(blob.as_chunks().0[index]) as $read
        }
    )*};
}

readers!(u8_at: u8 => i64, i8_at: i8 => i64, u16_at: u16 => i64, i16_at: i16 => i64);
readers!(u32_at: u32 => i64, i32_at: i32 => i64, i64_at: i64 => i64, f64_at: f64 => f64);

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
