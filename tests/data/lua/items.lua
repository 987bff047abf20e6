--[==[ Every form that a catalogue can take. ]] is not the end.
]==]
sheet = "Ship"; slots = { engine=1, laser_front=1, laser_rear=1, cargo="Hold" }
slots.ecm = 0x1

ecm_basic = EquipType.new({
    name="Basic ECM", description="",
    slots="ecm", price=600000, modifiers={mass=2000, ecm_power=2}
})

local cargo = {
    ore = EquipType.new{ slots="cargo", price=-3.5, modifiers={mass=1.125} };
}
cargo.hydrogen = EquipType.New { name='H\u{2082} \'pure\'\33', slots={'cargo'}, price=1e0, capabilities={mass=1} }

local MOUNTS <const> = {"laser_front", "laser_rear"}
local HEAVY = 40 -- tonnes
local laser = LaserType.new{
    name="1942", slots=MOUNTS, model="7", dual=true, price=.5, rare=nil, ["modifiers"]={mass=HEAVY, --[[ none ]] Hold=-1},
    beam={damage=1000, colour={1, 0.25}}, description=[[
Two lines,
"quoted" -- and no comment]],
}
equipment["drive"] = HyperdriveType.new{ slots="engine", price=700, key="k1", fuel=cargo.hydrogen, modifiers={hyperclass=2} }
return { cargo = cargo }
