-- A size in quotes is a formula, which lets hull.csv change it.
slots = {
    cargo="Hold", engine=1, laser_front=1, laser_rear="RearMounts", missile="Rails", ecm=1, scanner=1, radar=1,
    hypercloud=1, hull_autorepair=1, energy_booster=1, atmo_shield=1, cabin=50, shield=9999, fuel_scoop=1,
    cargo_scoop=1, laser_cooler=1, cargo_life_support=1, autopilot=1,
}

cargo.hydrogen = EquipType.new{ name="Hydrogen", slots="cargo", price=1, modifiers={mass=1, fuel=1} }
cargo.ore = EquipType.new{ name="Ore", slots="cargo", price=12, modifiers={mass=1} }

ecm_basic = EquipType.new{ name="Basic ECM", slots="ecm", price=6000, modifiers={mass=2, ecm_power=2} }
shield_generator = EquipType.new{ name="Shield generator", slots="shield", price=2400, modifiers={mass=4, shield=1} }
missile = EquipType.new{ name="Missile", slots="missile", price=40, modifiers={mass=1} }

local mounts = {"laser_front", "laser_rear"}
pulse_cannon = LaserType.new{
    name="Pulse cannon", slots=mounts, price=650, modifiers={mass=1},
    beam={damage=900, recharge=0.25},
}

drive_1 = HyperdriveType.new{
    name="Class 1 drive", slots="engine", price=800, burns=cargo.hydrogen, modifiers={mass=4, hyperclass=1},
}
drive_2 = HyperdriveType.new{
    name="Class 2 drive", slots="engine", price=1500, burns=cargo.hydrogen, modifiers={mass=10, hyperclass=2},
}
drive_3 = HyperdriveType.new{
    name="Class 3 drive", slots="engine", price=2800, burns=cargo.hydrogen, modifiers={mass=20, hyperclass=3},
}
