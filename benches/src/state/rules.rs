//! The rules of a tree of passives, and of many timed objects. The build script writes them out.

#![allow(dead_code, reason = "the build script and the benchmark each use a part")]

use fastrand::Rng;

pub const SKILLS: usize = 100;
pub const PASSIVES: usize = 1_500;
const TAGS: u32 = 12;

/// A skill's damage, or the percentage of a passive, with a bit for each tag.
#[derive(Clone, Copy)]
pub struct Tagged {
    pub amount: u32,
    pub tags: u64,
}

fn draw(seed: u64, count: usize, most_tags: usize, amounts: std::ops::Range<u32>) -> Vec<Tagged> {
    let mut rng = Rng::with_seed(seed);
    let one = |_| {
        let tags = (0..rng.usize(most_tags / 2..=most_tags)).fold(0, |tags, _| tags | 1 << rng.u32(..TAGS));
        Tagged { amount: rng.u32(amounts.clone()), tags }
    };
    (0..count).map(one).collect()
}

pub fn skills() -> Vec<Tagged> {
    draw(6, SKILLS, 5, 10..200)
}

/// Each applies to the skills that have all of its tags.
pub fn passives() -> Vec<Tagged> {
    draw(7, PASSIVES, 2, 2..20)
}

fn names(tags: u64, quote: &str, separator: &str) -> String {
    let names = (0..TAGS).filter(|tag| tags >> tag & 1 != 0).map(|tag| format!("{quote}Tag{tag}{quote}"));
    names.collect::<Vec<_>>().join(separator)
}

/// Without tags, each passive applies to every skill.
pub fn tree(has_tags: bool) -> [(&'static str, String); 2] {
    let skills = (0..)
        .zip(skills())
        .map(|(skill, Tagged { amount, tags })| format!("s{skill},{},{amount}\n", names(tags, "", "|")));
    let passives = (0..).zip(passives()).map(|(passive, Tagged { amount, tags })| {
        let condition = if has_tags { format!("|IF=contains(Tags,{})", names(tags, "\"", ",")) } else { String::new() };
        format!("PASSIVE:p{passive}\tMODIFYOTHER:SKILL|ALL|Damage|PERCENT|{amount}{condition}\n")
    });
    let head = format!(
        "ENUM:Tag|{}\nDYNAMICSCOPE:SKILL\nDYNAMICSCOPE:PASSIVE\nLOCAL:SKILL|Damage\nGRANT:SKILL|ALL\nMODIFYOTHER:SKILL|ALL|Damage|SET|Base\n",
        names(u64::MAX, "", "|")
    );
    [
        ("skill.csv", format!("Name,Tags,Base\nSTRING,Tag[],NUMBER\n{}", skills.collect::<String>())),
        ("tree.lst", head + passives.collect::<String>().as_str()),
    ]
}

/// They repeat themselves after a hundred, so that rules of any size give the same results.
pub fn timed(count: usize) -> [(&'static str, String); 2] {
    let rows = (0..count).map(|object| format!("b{object},{},{}\n", 5 + object % 100 % 7, 1 + object % 100));
    [
        ("buff.csv", format!("Name,DURATION,MODIFY:Attack|ADD\n{}", rows.collect::<String>())),
        ("hero.lst", "GLOBAL:Attack\nDYNAMICSCOPE:BUFF\n".to_owned()),
    ]
}
