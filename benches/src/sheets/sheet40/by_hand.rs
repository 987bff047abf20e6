//! The sheet as a Rust programmer would write it.

use crate::sheets::entities::Table;
use crate::sheets::plain::NUDGE;

const SIZES: &[f64] = &[0.125, 0.25, 0.5, 0.75, 1.0, 2.0, 4.0, 8.0, 16.0];
const CARRY: &[f64] = &[
    0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0, 90.0, 100.0, 115.0, 130.0, 150.0, 175.0, 200.0, 230.0, 260.0,
    300.0, 350.0, 400.0, 460.0, 520.0, 600.0, 700.0, 800.0, 920.0, 1040.0, 1200.0, 1400.0,
];
const LEVELS: &[f64] = &[
    0.0, 1000.0, 3000.0, 6000.0, 10000.0, 15000.0, 21000.0, 28000.0, 36000.0, 45000.0, 55000.0, 66000.0, 78000.0,
    91000.0, 105000.0, 120000.0, 136000.0, 153000.0, 171000.0, 190000.0, 210000.0, 231000.0, 253000.0, 276000.0,
    300000.0, 325000.0, 351000.0, 378000.0, 406000.0, 435000.0,
];

pub const TABLES: &[Table] = &[("sizes", SIZES), ("carry", CARRY), ("levels", LEVELS)];

#[inline(always)]
pub fn compute(inputs: &[f64; 8], stats: &mut [f64; 40]) {
    let [level, bstr, bdex, bcon, bint, bwis, armor, size] = *inputs;
    let stre = (bstr + (level / 4.0).floor()).min(29.0);
    let dexe = bdex + (level / 8.0).floor();
    let cone = bcon + (level / 6.0).floor();
    let inte = bint + (level / 10.0).floor();
    let wise = bwis + if level > 10.0 { 2.0 } else { 0.0 };
    let strm = ((stre - 10.0) / 2.0).floor();
    let dexm = ((dexe - 10.0) / 2.0).floor();
    let conm = ((cone - 10.0) / 2.0).floor();
    let intm = ((inte - 10.0) / 2.0).floor();
    let wism = ((wise - 10.0) / 2.0).floor();
    let prof = 2.0 + ((level - 1.0) / 4.0).floor();
    let bab = (level * 3.0 / 4.0).floor();
    let szm = SIZES[size as usize];
    let cap = CARRY[stre as usize] * szm;
    let light = (cap / 3.0).floor();
    let load = armor * 7.5 + 20.0;
    let enc = if load > light { 1.0 } else { 0.0 };
    let dexcap = dexm.min(8.0 - armor);
    let ac = 10.0 + armor + dexcap + 4.0 - size;
    let touch = ac - armor;
    let hp = (level * (6.0 + conm) + 4.0).max(level);
    let mp = (level * (intm + 2.0) * 1.5 + wise * 0.25).max(0.0);
    let fort = 2.0 + (level / 2.0).floor() + conm;
    let refl = (level / 3.0).floor() + dexm - enc * 2.0;
    let will = (level / 3.0).floor() + wism;
    let melee = bab + strm + prof;
    let ranged = bab + dexm + prof - enc;
    let speed = if enc > 0.0 { 20.0 } else { 30.0 } + dexm.max(0.0) * 2.5;
    let crit = (0.05 + dexe * 0.004 + level * 0.002).min(0.5);
    let dmg = (4.5 + strm * 1.5).max(1.0) * (1.0 + crit * 1.2);
    let hit = ((melee + 6.0) / 40.0).clamp(0.05, 0.95);
    let dps = dmg * hit * if bab > 5.0 { 2.0 } else { 1.0 };
    let mit = ac / (ac + 50.0);
    let ehp = hp / (1.0 - mit);
    let regen = hp * 0.01 + conm.max(0.0) * 0.35;
    let dc = 8.0 + prof + intm.max(wism);
    let skill = (4.0 + intm).max(1.0) * (level + 3.0);
    let nxt = LEVELS[level as usize];
    let bounty = (nxt * 0.02 + ehp * 0.3 + NUDGE).floor();
    let power = (dps * 3.0
        + ehp * 0.5
        + mp * 0.2
        + (fort + refl + will) * 2.0
        + speed
        + regen
        + dc
        + skill * 0.1
        + ranged
        + touch
        + bounty * 0.01
        + NUDGE)
        .floor();
    *stats = [
        stre, dexe, cone, inte, wise, strm, dexm, conm, intm, wism, prof, bab, szm, cap, light, load, enc, dexcap, ac,
        touch, hp, mp, fort, refl, will, melee, ranged, speed, crit, dmg, hit, dps, mit, ehp, regen, dc, skill, nxt,
        bounty, power,
    ];
}
