//! The map of one floor.

use include_rules::Rng;
use include_rules::rand_core::Rng as _;
use std::collections::{BTreeSet, VecDeque};

pub const WIDTH: i32 = 40;
pub const HEIGHT: i32 = 11;
const OPEN_SQUARES: usize = 190;

/// A column and a row.
pub type Square = (i32, i32);

pub const DIRECTIONS: [Square; 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

pub fn moved(from: Square, direction: Square) -> Square {
    (from.0 + direction.0, from.1 + direction.1)
}

pub fn distance(a: Square, b: Square) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

fn below(rng: &mut Rng, bound: usize) -> usize {
    (rng.next_u64() % bound as u64) as usize
}

pub struct Cave(BTreeSet<Square>);

impl Cave {
    /// Digs by a random walk, so that every open square can be reached.
    pub fn dig(rng: &mut Rng) -> Self {
        let mut open = BTreeSet::new();
        let mut digger = (WIDTH / 2, HEIGHT / 2);
        while open.len() < OPEN_SQUARES {
            open.insert(digger);
            let (x, y) = moved(digger, DIRECTIONS[below(rng, DIRECTIONS.len())]);
            digger = (x.clamp(1, WIDTH - 2), y.clamp(1, HEIGHT - 2));
        }
        Self(open)
    }

    pub fn is_open(&self, square: Square) -> bool {
        self.0.contains(&square)
    }

    /// Every open square, in a random order.
    pub fn shuffled(&self, rng: &mut Rng) -> Vec<Square> {
        let mut squares: Vec<Square> = self.0.iter().copied().collect();
        for last in (1..squares.len()).rev() {
            squares.swap(last, below(rng, last + 1));
        }
        squares
    }

    /// The first step towards the nearest other square that is a goal.
    pub fn direction_to(&self, from: Square, is_goal: impl Fn(Square) -> bool) -> Option<Square> {
        let mut frontier = VecDeque::from(DIRECTIONS.map(|first| (moved(from, first), first)));
        let mut visited = BTreeSet::from([from]);
        while let Some((square, first)) = frontier.pop_front() {
            if self.is_open(square) && visited.insert(square) {
                if is_goal(square) {
                    return Some(first);
                }
                frontier.extend(DIRECTIONS.map(|next| (moved(square, next), first)));
            }
        }
        None
    }
}
