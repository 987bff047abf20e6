slots = { cargo=20, engine=1, ecm=1 }

ecm_basic = EquipType.new({
    name="Basic ECM", description="",
    slots="ecm", price=600000, modifiers={mass=2000, ecm_power=2}
})
cargo.hydrogen = EquipType.new{ slots="cargo", price=100, modifiers={mass=1000} }
drive = HyperdriveType.new{
    slots="engine", price=70000, fuel=cargo.hydrogen, jump={charge=4}, modifiers={mass=4000, hyperclass=1},
}
