-- Slots, a mass limit and running sums. It is given the catalogue that include-rules compiles.
local catalogue, names, count = ...

local globals = { EquipType = { new = function(item) return item end } }
setfenv(assert(loadstring(catalogue)), globals)()

local items = {}
for number, name in ipairs(names) do
    local item = globals[name]
    -- LuaJIT compiles loops over arrays better than those over keys.
    local stats, amounts = {}, {}
    for stat, amount in pairs(item.modifiers) do
        stats[#stats + 1], amounts[#amounts + 1] = stat, amount
    end
    local slots = type(item.slots) == "table" and item.slots or { item.slots }
    items[number] = { slots = slots, stats = stats, amounts = amounts, mass = item.modifiers.mass }
end

local function apply(ship, item, slot, pieces)
    ship.free[slot] = ship.free[slot] - pieces
    ship.counts[item][slot] = ship.counts[item][slot] + pieces
    local stats = ship.stats
    for i = 1, #item.stats do
        stats[item.stats[i]] = stats[item.stats[i]] + item.amounts[i] * pieces
    end
    return 625 * stats.hyperclass * stats.hyperclass / (54 + stats.mass)
end

local ships = {}

local function install(ship, item)
    ship, item = ships[ship], items[item]
    assert(ship.stats.mass + item.mass <= 50000, "too heavy")
    for i = 1, #item.slots do
        if ship.free[item.slots[i]] > 0 then return apply(ship, item, item.slots[i], 1) end
    end
    error("no room")
end

local function uninstall(ship, item)
    ship, item = ships[ship], items[item]
    for i = #item.slots, 1, -1 do
        if ship.counts[item][item.slots[i]] > 0 then return apply(ship, item, item.slots[i], -1) end
    end
    error("not installed")
end

for number = 1, count do
    local ship = { free = {}, counts = {}, stats = {} }
    for slot, size in pairs(globals.slots) do ship.free[slot] = size end
    for _, item in ipairs(items) do
        ship.counts[item] = {}
        for _, slot in ipairs(item.slots) do ship.counts[item][slot] = 0 end
        for _, stat in ipairs(item.stats) do ship.stats[stat] = 0 end
    end
    ships[number] = ship
    -- The drive is the last item.
    install(number, #items)
end

return install, uninstall
