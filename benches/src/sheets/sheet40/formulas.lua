local nudge, tables = ...
local sizes, carry, levels = tables.sizes, tables.carry, tables.levels
local floor, min, max = math.floor, math.min, math.max

return function(e)
  e.stre = min(e.bstr + floor(e.level / 4), 29)
  e.dexe = e.bdex + floor(e.level / 8)
  e.cone = e.bcon + floor(e.level / 6)
  e.inte = e.bint + floor(e.level / 10)
  e.wise = e.bwis + (e.level > 10 and 2 or 0)
  e.strm = floor((e.stre - 10) / 2)
  e.dexm = floor((e.dexe - 10) / 2)
  e.conm = floor((e.cone - 10) / 2)
  e.intm = floor((e.inte - 10) / 2)
  e.wism = floor((e.wise - 10) / 2)
  e.prof = 2 + floor((e.level - 1) / 4)
  e.bab = floor(e.level * 3 / 4)
  e.szm = sizes[e.size]
  e.cap = carry[e.stre] * e.szm
  e.light = floor(e.cap / 3)
  e.load = e.armor * 7.5 + 20
  e.enc = e.load > e.light and 1 or 0
  e.dexcap = min(e.dexm, 8 - e.armor)
  e.ac = 10 + e.armor + e.dexcap + 4 - e.size
  e.touch = e.ac - e.armor
  e.hp = max(e.level * (6 + e.conm) + 4, e.level)
  e.mp = max(0, e.level * (e.intm + 2) * 1.5 + e.wise * 0.25)
  e.fort = 2 + floor(e.level / 2) + e.conm
  e.refl = floor(e.level / 3) + e.dexm - e.enc * 2
  e.will = floor(e.level / 3) + e.wism
  e.melee = e.bab + e.strm + e.prof
  e.ranged = e.bab + e.dexm + e.prof - e.enc
  e.speed = (e.enc > 0 and 20 or 30) + max(e.dexm, 0) * 2.5
  e.crit = min(0.05 + e.dexe * 0.004 + e.level * 0.002, 0.5)
  e.dmg = max(1, 4.5 + e.strm * 1.5) * (1 + e.crit * 1.2)
  e.hit = min(max((e.melee + 6) / 40, 0.05), 0.95)
  e.dps = e.dmg * e.hit * (e.bab > 5 and 2 or 1)
  e.mit = e.ac / (e.ac + 50)
  e.ehp = e.hp / (1 - e.mit)
  e.regen = e.hp * 0.01 + max(e.conm, 0) * 0.35
  e.dc = 8 + e.prof + max(e.intm, e.wism)
  e.skill = max(1, 4 + e.intm) * (e.level + 3)
  e.nxt = levels[e.level]
  e.bounty = floor(e.nxt * 0.02 + e.ehp * 0.3 + nudge)
  e.power = floor(e.dps * 3 + e.ehp * 0.5 + e.mp * 0.2 + (e.fort + e.refl + e.will) * 2 + e.speed
    + e.regen + e.dc + e.skill * 0.1 + e.ranged + e.touch + e.bounty * 0.01 + nudge)
end
