//! Unlike dice in 64 bits. Each sum has exactly one code, so comparing the bits compares the dice.
//!
//! The top bit is a flag that equal dice never set. The kinds follow from the lowest bit up, from the fewest sides to
//! the most: the count, how many more sides than the last kind, and after all but the first a bit for whether another
//! comes. The signed bonus has the bits that are left.

use super::{Dice, Kind, Pool};

/// The flag, in [`Dice::shape`].
pub(super) const UNLIKE: u32 = 1 << 31;
/// A kind takes at least seven bits.
pub(super) const MOST_KINDS: usize = 9;

const BITS: u32 = 63;
/// Numbers are in the exponential Golomb code of this order: 3 bits up to 4, 5 up to 12, 7 up to 28, and so on.
const ORDER: u32 = 2;
/// What makes 1 the least number of that order.
const OFFSET: u64 = (1 << ORDER) - 1;

#[derive(Default)]
struct Writer {
    bits: u64,
    used: u32,
}

impl Writer {
    /// Adds the lowest `width` bits of `value`.
    fn put(&mut self, value: u64, width: u32) -> Option<()> {
        (self.used + width <= BITS).then(|| {
            self.bits |= lowest(value, width) << self.used;
            self.used += width;
        })
    }

    /// Zeros and a one tell how many digits follow. The leading digit is always a one, so it is left out.
    fn put_number(&mut self, number: u32) -> Option<()> {
        let shifted = u64::from(number) + OFFSET;
        let zeros = shifted.ilog2() - ORDER;
        self.put(1 << zeros, zeros + 1)?;
        self.put(shifted, shifted.ilog2())
    }
}

/// The bits that are yet to be read. The last one repeats, which gives the bonus its sign.
struct Reader(i64);

impl Reader {
    fn take(&mut self, width: u32) -> u64 {
        let value = lowest(self.0 as u64, width);
        self.0 >>= width;
        value
    }

    fn take_number(&mut self) -> u32 {
        let zeros = self.0.trailing_zeros();
        self.take(zeros + 1);
        let digits = zeros + ORDER;
        ((1 << digits | self.take(digits)) - OFFSET) as u32
    }
}

fn lowest(value: u64, width: u32) -> u64 {
    value & ((1 << width) - 1)
}

/// Two or more `kinds`, from the fewest sides to the most. `None` if they do not fit.
pub(super) fn encode(kinds: &[Kind], bonus: i32) -> Option<Dice> {
    let mut writer = Writer::default();
    let mut sides = 0;
    for (position, kind) in kinds.iter().enumerate() {
        writer.put_number(kind.count)?;
        writer.put_number(kind.sides - sides)?;
        sides = kind.sides;
        if position > 0 {
            writer.put(u64::from(position + 1 < kinds.len()), 1)?;
        }
    }
    let room = BITS - writer.used;
    // Without any room, the last bit is the zero that ends the kinds, and reads as a bonus of 0.
    let fits = bonus == 0 || room > 0 && matches!(i64::from(bonus) >> (room - 1), 0 | -1);
    writer.put(i64::from(bonus) as u64, room).filter(|()| fits)?;
    Some(Dice { shape: UNLIKE | (writer.bits >> 32) as u32, bonus: writer.bits as i32 })
}

#[cold]
pub(super) fn decode(dice: Dice) -> Pool {
    let bits = u64::from(dice.shape) << 32 | u64::from(dice.bonus as u32);
    let mut reader = Reader((bits << 1) as i64 >> 1);
    let mut pool = Pool::default();
    let mut sides = 0;
    for position in 0..MOST_KINDS {
        let count = reader.take_number();
        sides += reader.take_number();
        pool.add(Kind { count, sides });
        if position > 0 && reader.take(1) == 0 {
            break;
        }
    }
    pool.bonus = reader.0;
    pool
}
