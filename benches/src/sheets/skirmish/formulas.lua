local nudge, tables = ...
local ranks = tables.ranks
local floor, min, max, ceil = math.floor, math.min, math.max, math.ceil

return function(e)
  e.effort = floor(e.training / 4)
  e.max_hp = floor((2 * e.vigor + e.effort) * e.level / 100) + e.level + 10
  e.raw_attack = floor((2 * e.might + e.effort) * e.level / 100) + 5
  e.raw_defense = floor((2 * e.guard + e.effort) * e.level / 100) + 5
  e.raw_speed = floor((2 * e.agility + e.effort) * e.level / 100) + 5
  e.rank_percent = ranks[e.rank]
  e.attack = floor(e.raw_attack * e.rank_percent / 100)
  e.defense = floor(e.raw_defense * 1.15 + nudge)
  e.hp = max(e.max_hp - e.wounds, 1)
  e.hp_percent = ceil(e.hp * 100 / e.max_hp)
  e.desperate = e.hp_percent <= 25 and 1 or 0
  e.speed = e.desperate > 0 and floor(e.raw_speed * 0.7 + nudge) or e.raw_speed
  e.fury = floor(e.attack * 0.35 + nudge) * e.desperate
  e.technique = floor(2 * e.level / 5) + 2
  e.damage = floor(floor(e.technique * 80 * (e.attack + e.fury) / e.foe_guard) / 50) + 2
  e.min_damage = max(1, floor(e.damage * 0.85 + nudge))
  e.crit_damage = floor(e.damage * 1.5)
  e.crit_chance = min(floor(e.speed / 8) + e.rank * 2, 50)
  e.mean_damage = floor((e.min_damage + e.damage) / 2 + (e.crit_damage - e.damage) * e.crit_chance / 100 + 0.5)
  e.evasion = min(floor(e.speed * 0.12 + 0.5), 40)
  e.block = floor(e.defense * 100 / (e.defense + 150))
  e.toughness = floor(e.hp * 100 / (100 - e.block))
  e.stride = min(3 + floor(e.speed / 60), 8)
  e.turn_delay = ceil(1000 / (e.speed + 20))
  e.regen = max(1, floor(e.max_hp / 16))
  e.rest_turns = ceil((e.max_hp - e.hp) / e.regen)
  e.potion_heal = min(floor(e.max_hp * 0.35 + nudge), e.max_hp - e.hp)
  e.catch_rate = floor((3 * e.max_hp - 2 * e.hp) * 45 / (3 * e.max_hp))
  e.upkeep = ceil(e.level * 1.1 - nudge) + e.rank * 5
  e.rating = floor((e.mean_damage * 12 + e.toughness) * (100 + e.evasion) / 100) + e.stride * 10
end
