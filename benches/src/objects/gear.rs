//! The rules that objects are granted in. The build script writes them out.

/// The stats that gear modifies, each with its base value and its weight in `HP`.
pub const STATS: [(&str, f32, f32); 3] = [("STR", 10.0, 2.5), ("DEX", 12.0, 1.875), ("ITL", 8.0, 1.25)];

/// Gear repeats itself after this many objects, so rules of any size give the same results.
pub const KINDS: usize = 200;

/// An object's one modifier.
#[derive(Clone, Copy)]
pub struct Effect {
    pub stat: usize,
    pub multiplies: bool,
    pub amount: f32,
}

pub fn effect(object: usize) -> Effect {
    let kind = object % KINDS;
    Effect { stat: kind % STATS.len(), multiplies: kind % 2 == 1, amount: (2 + kind % 5) as f32 }
}

/// `other_stats` follow from an input, and gear does not touch them.
#[allow(dead_code, reason = "only the build script calls it")]
pub fn rules(objects: usize, other_stats: usize) -> String {
    let others = (0..other_stats).map(|stat| format!("GLOBAL:Skill{stat}\tMODIFY:Skill{stat}|SET|Level*{stat}+1\n"));
    let others = format!("INPUT:Level\n{}", others.collect::<String>());
    let stats = STATS.map(|(name, base, _)| format!("GLOBAL:{name}\tDEFAULT:{base}\n")).concat();
    let hp = STATS.map(|(name, _, weight)| format!("{name}*{weight}")).join("+");
    let gear = (0..objects).map(|object| {
        let Effect { stat, multiplies, amount } = effect(object);
        format!("GEAR:g{object}\tMODIFY:{}|{}|{amount}\n", STATS[stat].0, if multiplies { "MULTIPLY" } else { "ADD" })
    });
    format!("{others}{stats}GLOBAL:HP\nMODIFY:HP|SET|{hp}\nDYNAMICSCOPE:GEAR\n{}", gear.collect::<String>())
}
