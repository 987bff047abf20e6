-- Puts the entities in an FFI array, and returns functions that recompute and list their stats.
local script, nudge, tables, input_names, stat_names, inputs = ...
local ffi = require("ffi")

for name, values in pairs(tables) do
  tables[name] = ffi.new("double[?]", #values, values)
end
local compute = script(nudge, tables)

local fields = table.concat(input_names, ", ") .. ", " .. table.concat(stat_names, ", ")
local count = #inputs
local entities = ffi.new("struct { double " .. fields .. "; }[?]", count, inputs)

local function run()
  for index = 0, count - 1 do
    compute(entities[index])
  end
end

local function results()
  local stats = {}
  for index = 0, count - 1 do
    for _, name in ipairs(stat_names) do
      stats[#stats + 1] = entities[index][name]
    end
  end
  return stats
end

return run, results
