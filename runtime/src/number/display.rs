use core::fmt::{self, Display, Formatter, Write};

/// Shows a number to 15 significant digits, which hides binary noise.
#[derive(Clone, Copy, Debug)]
pub struct Digits(pub f64);

impl Display for Digits {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.abs() < 1e15 && super::is_whole(self.0) && f.precision().is_none() {
            return Display::fmt(&(self.0 as i64), f);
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
    fn noise_and_the_sign_of_zero_are_hidden() {
        let cases = [(0.1 + 0.2, "0.3"), (-0.0, "0"), (1e21, "1e21"), (-2.5e-9, "-2.5e-9"), (1e15, "1000000000000000")];
        for (number, text) in cases {
            assert_eq!(Digits(number).to_string(), text);
        }
    }
}
