//! Passives that add to the damage of the skills with their tags.

use std::hint::black_box;
use std::{env, fs};

use fastrand::Rng;

use super::rules::{self, PASSIVES, SKILLS, Tagged};
use crate::build_time::scratch::build_cli;
use crate::harness::{Contender, Work};
use crate::objects::{PICKS, toggling};
use crate::reading::{check, counting};

mod generated {
    include!(concat!(env!("OUT_DIR"), "/tree.rs"));
}

/// The first so many passives are allocated throughout.
pub const ALLOCATED: usize = 120;

/// A passive to allocate and take back, and the skill to read.
#[derive(Clone, Copy)]
pub struct Pick {
    pub passive: usize,
    pub skill: usize,
}

pub fn damage(skill: Tagged, percent: f64) -> f64 {
    f64::from(skill.amount) * (100.0 + percent) / 100.0
}

pub fn allocating() -> Work {
    let mut rng = Rng::with_seed(9);
    let picks: Vec<Pick> =
        (0..PICKS).map(|_| Pick { passive: rng.usize(ALLOCATED..PASSIVES), skill: rng.usize(..SKILLS) }).collect();
    Work {
        name: "Allocate or refund one of 1,500 tagged passives, then read a skill",
        items: 2 * PICKS,
        rounds: Work::ROUNDS,
        ours: vec![ours(&picks)],
        peers: vec![
            by_hand(&picks).without_target(),
            #[cfg(feature = "bevy")]
            super::bevy::tree(&picks).with_target(10.0),
        ],
    }
}

fn ours(picks: &[Pick]) -> Contender {
    let mut hero = generated::Character::new(Default::default()).unwrap();
    let passives = Vec::from_iter(generated::Passive::iter());
    let skills = Vec::from_iter(generated::Skill::iter());
    passives[..ALLOCATED].iter().for_each(|&passive| hero.grant(passive).unwrap());
    toggling(
        "include-rules",
        picks.iter().map(|pick| (passives[pick.passive], skills[pick.skill])),
        move |(passive, skill)| {
            hero.grant(passive).unwrap();
            let with = black_box(&hero).of(skill).unwrap().damage();
            hero.revoke(passive).unwrap();
            [with, black_box(&hero).of(skill).unwrap().damage()]
        },
    )
}

/// It works out only the skill that is read, where ours keeps all of them up to date.
fn by_hand(picks: &[Pick]) -> Contender {
    let passives = rules::passives();
    let skills = rules::skills();
    let mut allocated = passives[..ALLOCATED].to_vec();
    let read = |allocated: &[Tagged], skill: Tagged| {
        let percent: u32 =
            allocated.iter().map(|passive| u32::from(passive.tags & !skill.tags == 0) * passive.amount).sum();
        damage(skill, percent.into())
    };
    toggling(
        "A loop over masks of tags",
        picks.iter().map(|pick| (passives[pick.passive], skills[pick.skill])),
        move |(passive, skill)| {
            allocated.push(passive);
            let with = read(black_box(&allocated), skill);
            allocated.pop();
            [with, read(black_box(&allocated), skill)]
        },
    )
}

pub fn checking() -> Work {
    let command = build_cli();
    let contender = |name, has_tags| {
        let folder = env::current_exe().expect("the path of this program").with_file_name(format!("tree-{has_tags}"));
        fs::create_dir_all(&folder).expect("the scratch folder is writable");
        for (file, text) in rules::tree(has_tags) {
            fs::write(folder.join(file), text).expect("the scratch folder is writable");
        }
        let command = command.clone();
        Contender::new(name, counting(folder, move |folder| check(&command, folder)))
    };
    Work {
        name: "`rules check` of those passives",
        items: 1,
        rounds: 9,
        ours: vec![contender("`rules check`", true)],
        peers: vec![contender("The same without tags", false).with_target(0.5)],
    }
}
