//! Tables that turn a uniform number into a weighted pick, exactly. Seeded results depend on them.

use crate::check::list::Group;
use rules_runtime::list::UNIT;
use rules_runtime::list::record::{Column, Quantity};

/// Up to this total and this many lines, each unit of weight gets a ticket.
const MOST_TICKETS: usize = 2048;

/// The weights of a pick times the least power of ten that makes them whole, if they are fixed and then fit 32 bits.
pub(super) fn whole(group: &Group) -> Option<Vec<u32>> {
    let fixed =
        group.lines.iter().map(|line| if let Quantity::Fixed(weight) = line.chance { Some(weight) } else { None });
    let fixed: Vec<i64> = fixed.collect::<Option<_>>()?;
    let mut divisor = UNIT;
    while fixed.iter().any(|weight| weight % divisor != 0) {
        divisor /= 10;
    }
    u32::try_from(fixed.iter().sum::<i64>() / divisor).ok()?;
    Some(fixed.iter().map(|weight| (weight / divisor) as u32).collect())
}

/// The position of each line, as often as its weight says, unless that would be too many.
pub(super) fn tickets(weights: &[u32], total: u32) -> Option<Vec<u16>> {
    let tickets =
        weights.iter().enumerate().flat_map(|(line, &weight)| std::iter::repeat_n(line as u16, weight as usize));
    (weights.len().max(total as usize) <= MOST_TICKETS).then(|| tickets.collect())
}

/// Vose's alias table, in integers. Each column holds `total` units, and a line gets its weight for each column.
pub(super) fn alias(weights: &[u32], total: u32) -> Vec<Column> {
    let count = weights.len() as u32;
    let full = u64::from(total);
    let mut units: Vec<u64> = weights.iter().map(|&weight| u64::from(weight) * u64::from(count)).collect();
    let mut columns: Vec<Column> = (0..count).map(|alias| Column { threshold: total, alias }).collect();
    let (mut short, mut long): (Vec<usize>, Vec<usize>) = (0..weights.len()).partition(|&line| units[line] < full);
    while let (Some(line), Some(&donor)) = (short.pop(), long.last()) {
        columns[line] = Column { threshold: units[line] as u32, alias: donor as u32 };
        units[donor] -= full - units[line];
        if units[donor] < full {
            short.extend(long.pop());
        }
    }
    columns
}

#[cfg(test)]
mod tests {
    use super::*;
    use rules_runtime::random::{Rng, below};

    #[test]
    fn every_line_gets_exactly_its_share_of_an_alias_table() {
        let mut rng = Rng::new(1);
        for round in 0..2000 {
            let count = 1 + below(&mut rng, if round % 100 == 0 { 10_000 } else { 40 });
            let most = (u64::from(u32::MAX) / count) >> below(&mut rng, 32);
            let mut weights: Vec<u32> =
                (0..count).map(|_| (below(&mut rng, most + 1) >> below(&mut rng, 8)) as u32).collect();
            weights[0] = weights[0].max(1);
            let total = weights.iter().sum();
            let mut units = vec![0; weights.len()];
            for (line, column) in alias(&weights, total).into_iter().enumerate() {
                units[line] += u64::from(column.threshold);
                units[column.alias as usize] += u64::from(total - column.threshold);
            }
            assert!(units.into_iter().eq(weights.iter().map(|&weight| u64::from(weight) * count)), "{weights:?}");
        }
    }
}
