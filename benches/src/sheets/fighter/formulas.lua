local floor = math.floor

return function(e)
  e.str = floor(5 * (e.skill_level * 0.6) + 0.5) + 10
  e.dex = floor(5 * (e.skill_level * 0.2) + 0.5) + 10
  e.itl = floor(5 * (e.skill_level * 0.2) + 0.5) + 10
  e.hp = 5 * (e.str * 0.5 + e.dex * 0.39 + e.itl * 0.23)
  e.mp = 5 * (e.str * 0.01 + e.dex * 0.12 + e.itl * 0.87)
end
