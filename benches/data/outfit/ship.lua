slots = {
    cargo=200, engine=1, laser_front=1, laser_rear=1, missile=8, ecm=1, scanner=1, radar=1, hypercloud=1,
    hull_autorepair=1, energy_booster=1, atmo_shield=1, cabin=50, shield=9999, fuel_scoop=1, cargo_scoop=1,
    laser_cooler=1, cargo_life_support=1, autopilot=1,
}

ore = EquipType.new{ slots="cargo", modifiers={mass=1} }
cannon = EquipType.new{ slots={"laser_front", "laser_rear"}, modifiers={mass=3, firepower=10} }
missile = EquipType.new{ slots="missile", modifiers={mass=1, firepower=4} }
ecm = EquipType.new{ slots="ecm", modifiers={mass=2, ecm_power=2} }
scanner = EquipType.new{ slots="scanner", modifiers={mass=1, scanner=1} }
cabin = EquipType.new{ slots="cabin", modifiers={mass=1, berths=1} }
autopilot = EquipType.new{ slots="autopilot", modifiers={mass=1, autopilot=1} }
shield = EquipType.new{ slots="shield", modifiers={mass=4, shield=1} }
drive = EquipType.new{ slots="engine", modifiers={mass=10, hyperclass=2} }
