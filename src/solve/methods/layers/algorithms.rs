//! The two layer methods: their goals, and their algorithms from `cfop.txt` and `beginner.txt`.

use std::sync::{LazyLock, OnceLock};

use super::goals::{self, FRAMES, Goal};
use crate::cube::{Cube, Move, Orientation, parse_moves};

pub(in crate::solve) static CFOP: LazyLock<LayerMethod> =
    LazyLock::new(|| LayerMethod::new(&goals::CFOP, include_str!("../cfop.txt")));
pub(in crate::solve) static BEGINNER: LazyLock<LayerMethod> =
    LazyLock::new(|| LayerMethod::new(&goals::BEGINNER, include_str!("../beginner.txt")));

pub(in crate::solve) struct LayerMethod {
    pub goals: &'static [Goal],
    pub algorithms: Vec<Algorithm>,
}

pub(in crate::solve) struct Algorithm {
    /// The place of its goal in the method.
    pub stage: usize,
    /// Whether it lifts a piece out of a wrong slot, rather than solving anything.
    pub frees: bool,
    pub case: &'static str,
    pub why: &'static str,
    pub moves: Vec<Move>,
    /// What it does to the cube in each frame.
    pub effects: [Cube; 4],
    remainders: OnceLock<Vec<Remainder>>,
}

/// What is left of an algorithm that was begun in some frame.
pub(in crate::solve) struct Remainder {
    pub frame: usize,
    /// How many moves are made already.
    pub made: usize,
    /// How the cube is held by then.
    pub held: Orientation,
    pub effect: Cube,
}

/// What `moves` do to a cube that is `held` so, and how it is held after them.
pub(in crate::solve) fn effect(held: Orientation, moves: &[Move]) -> (Orientation, Cube) {
    let (held, turns) = held.after_all(moves);
    (held, turns.into_iter().fold(Cube::SOLVED, |cube, turn| cube.turned(turn)))
}

impl LayerMethod {
    /// The tables are part of the program and every line is tested, so a fault in one panics.
    fn new(goals: &'static [Goal], table: &'static str) -> LayerMethod {
        let mut stage = 0;
        let mut frees = false;
        let mut why = "";
        let mut algorithms = Vec::new();
        for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(heading) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                let name = heading.trim_end_matches(" free");
                stage = goals.iter().position(|goal| goal.name == name).expect(line);
                frees = name != heading;
            } else if let Some(sentence) = line.strip_prefix("> ") {
                why = sentence;
            } else {
                let (case, moves) = line.split_once('|').expect(line);
                let moves = parse_moves(moves).expect(line);
                let effects = FRAMES.map(|held| effect(held, &moves).1);
                let remainders = OnceLock::new();
                algorithms.push(Algorithm { stage, frees, case: case.trim(), why, moves, effects, remainders });
            }
        }
        LayerMethod { goals, algorithms }
    }

    pub fn algorithms_for(&self, stage: usize, frees: bool) -> impl Iterator<Item = &Algorithm> {
        self.algorithms.iter().filter(move |algorithm| algorithm.stage == stage && algorithm.frees == frees)
    }
}

impl Algorithm {
    /// Every point after its first move at which a layer turns next, in every frame.
    pub fn remainders(&self) -> &[Remainder] {
        self.remainders.get_or_init(|| {
            let points = (1..self.moves.len()).filter(|&made| !self.moves[made].is_rotation());
            let remainder = |(made, frame): (usize, usize)| {
                let (held, _) = FRAMES[frame].after_all(&self.moves[..made]);
                Remainder { frame, made, held, effect: effect(held, &self.moves[made..]).1 }
            };
            points.flat_map(|made| (0..4).map(move |frame| (made, frame))).map(remainder).collect()
        })
    }
}
