use core::fmt::{self, Display, Formatter, Write};

/// Up to here, every whole number is exact.
const EXACT: f64 = (1_u64 << 53) as f64;

/// Shows a whole number with all its digits, and any other to 15 significant ones, which hides binary noise.
#[derive(Clone, Copy, Debug)]
pub struct Digits(pub f64);

impl Display for Digits {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.abs() < 1e21 && super::is_whole(self.0) && f.precision().is_none() {
            return if self.0.abs() <= EXACT { Display::fmt(&(self.0 as i64), f) } else { Display::fmt(&self.0, f) };
        }
        let mut buffer = Buffer { bytes: [0; 32], len: 0 };
        write!(buffer, "{:.14e}", self.0)?;
        let text = str::from_utf8(&buffer.bytes[..buffer.len]).map_err(|_| fmt::Error)?;
        // The largest numbers round up to infinity, so they keep all their digits.
        let rounded = super::unsigned_zero(text.parse().ok().and_then(super::finite).unwrap_or(self.0));
        if rounded == 0.0 || (1e-7..1e21).contains(&rounded.abs()) {
            Display::fmt(&rounded, f)
        } else {
            fmt::LowerExp::fmt(&rounded, f)
        }
    }
}

/// The decimal that `x` prints as, so that `0.7` stays 0.7.
#[inline]
pub fn from_f32(x: f32) -> f64 {
    let wide = f64::from(x);
    // Printing is slow, and most numbers have few decimals. Up to 2^24, no digit before the point is rounded off.
    let mut scale = 1.0;
    while wide.abs() <= f64::from(1 << f32::MANTISSA_DIGITS) && scale <= 1e4 {
        // Printing rounds a half away from zero.
        let decimal = ((wide * scale).abs() + 0.5) as u64 as f64 / scale;
        if decimal as f32 == x.abs() {
            return decimal.copysign(wide);
        }
        scale *= 10.0;
    }
    printed(x).unwrap_or(wide)
}

#[inline(never)]
fn printed(x: f32) -> Option<f64> {
    let mut buffer = Buffer { bytes: [0; 32], len: 0 };
    write!(buffer, "{x:e}").ok()?;
    str::from_utf8(&buffer.bytes[..buffer.len]).ok()?.parse().ok()
}

struct Buffer {
    bytes: [u8; 32],
    len: usize,
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.len + text.len();
        self.bytes.get_mut(self.len..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.len = end;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Digits;
    use alloc::string::ToString;

    #[test]
    fn an_f32_is_the_decimal_that_it_prints_as() {
        let spread = (0..u32::MAX).step_by(40_009).map(f32::from_bits).filter(|x| x.is_finite());
        for x in spread.chain((0..20_000).map(|n| n as f32 / 1000.0)).chain((0..20_000).map(|n| n as f32 * 97.25)) {
            assert_eq!(Ok(super::from_f32(x)), x.to_string().parse(), "{x}");
        }
    }

    #[test]
    fn noise_and_the_sign_of_zero_are_hidden() {
        let cases = [(0.1 + 0.2, "0.3"), (-0.0, "0"), (1e21, "1e21"), (-2.5e-9, "-2.5e-9"), (1e15, "1000000000000000")];
        for (number, text) in cases {
            assert_eq!(Digits(number).to_string(), text);
        }
    }
}
