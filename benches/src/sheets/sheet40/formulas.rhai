// The inputs are floats, and the tables are functions. It gives the stats in order.
let stre = min(bstr + floor(level / 4.0), 29.0);
let dexe = bdex + floor(level / 8.0);
let cone = bcon + floor(level / 6.0);
let inte = bint + floor(level / 10.0);
let wise = bwis + (if level > 10.0 { 2.0 } else { 0.0 });
let strm = floor((stre - 10.0) / 2.0);
let dexm = floor((dexe - 10.0) / 2.0);
let conm = floor((cone - 10.0) / 2.0);
let intm = floor((inte - 10.0) / 2.0);
let wism = floor((wise - 10.0) / 2.0);
let prof = 2.0 + floor((level - 1.0) / 4.0);
let bab = floor(level * 3.0 / 4.0);
let szm = sizes(size);
let cap = carry(stre) * szm;
let light = floor(cap / 3.0);
let load = armor * 7.5 + 20.0;
let enc = if load > light { 1.0 } else { 0.0 };
let dexcap = min(dexm, 8.0 - armor);
let ac = 10.0 + armor + dexcap + 4.0 - size;
let touch = ac - armor;
let hp = max(level * (6.0 + conm) + 4.0, level);
let mp = max(0.0, level * (intm + 2.0) * 1.5 + wise * 0.25);
let fort = 2.0 + floor(level / 2.0) + conm;
let refl = floor(level / 3.0) + dexm - enc * 2.0;
let will = floor(level / 3.0) + wism;
let melee = bab + strm + prof;
let ranged = bab + dexm + prof - enc;
let speed = (if enc > 0.0 { 20.0 } else { 30.0 }) + max(dexm, 0.0) * 2.5;
let crit = min(0.05 + dexe * 0.004 + level * 0.002, 0.5);
let dmg = max(1.0, 4.5 + strm * 1.5) * (1.0 + crit * 1.2);
let hit = min(max((melee + 6.0) / 40.0, 0.05), 0.95);
let dps = dmg * hit * (if bab > 5.0 { 2.0 } else { 1.0 });
let mit = ac / (ac + 50.0);
let ehp = hp / (1.0 - mit);
let regen = hp * 0.01 + max(conm, 0.0) * 0.35;
let dc = 8.0 + prof + max(intm, wism);
let skill = max(1.0, 4.0 + intm) * (level + 3.0);
let nxt = levels(level);
let bounty = floor(nxt * 0.02 + ehp * 0.3 + 1e-6);
let power = floor(dps * 3.0 + ehp * 0.5 + mp * 0.2 + (fort + refl + will) * 2.0 + speed + regen + dc + skill * 0.1 + ranged + touch + bounty * 0.01 + 1e-6);
[
    stre, dexe, cone, inte, wise, strm, dexm, conm, intm, wism,
    prof, bab, szm, cap, light, load, enc, dexcap, ac, touch,
    hp, mp, fort, refl, will, melee, ranged, speed, crit, dmg,
    hit, dps, mit, ehp, regen, dc, skill, nxt, bounty, power,
]
