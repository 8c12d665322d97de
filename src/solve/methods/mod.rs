//! The ways of solving that go through named stages: Thistlethwaite's, CFOP and the beginner's.
//!
//! All are deterministic, build their small tables on first use, and give moves in the frame of
//! whoever holds the cube. `docs/methods.md` describes them.

mod course;
mod goals;
mod hint;
#[cfg(test)]
mod hint_tests;
mod layers;
mod narrate;
mod options;
mod picture;
mod position;
mod resume;
mod subgoal;
#[cfg(test)]
mod tests;
mod thistlethwaite;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Limits, Solver};
use crate::cube::{Cube, FaceMove, Move, Orientation};

pub(crate) use hint::{Hint, hint};
pub(crate) use options::{Options, Pair};

/// A way to solve a cube.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    /// The two-phase search: about 20 moves
    #[default]
    Kociemba,
    /// Four nested subgroups: about 31 moves
    Thistlethwaite,
    /// Cross, F2L, OLL and PLL, as speedcubers solve: under 60 moves
    Cfop,
    /// Layer by layer in seven stages: over 100 moves
    Beginner,
}

/// A named part of a solution. Its moves may include rotations, wide moves and slices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub name: &'static str,
    /// The case as cubers know it, where one algorithm does the stage's work.
    pub case: Option<&'static str>,
    /// Rotations, turns of U, and the moves that free a pair's pieces from wrong slots.
    pub setup: Vec<Move>,
    pub algorithm: Vec<Move>,
    /// The turn of U that lines up the last layer after the algorithm.
    pub finish: Vec<Move>,
}

impl Stage {
    fn empty(name: &'static str) -> Stage {
        Stage { name, case: None, setup: Vec::new(), algorithm: Vec::new(), finish: Vec::new() }
    }

    /// A stage that is only some face moves.
    pub fn plain(name: &'static str, moves: &[FaceMove]) -> Stage {
        Stage { algorithm: moves.iter().map(|&turn| turn.into()).collect(), ..Stage::empty(name) }
    }

    pub fn moves(&self) -> Vec<Move> {
        [&self.setup[..], &self.algorithm, &self.finish].concat()
    }
}

/// Solves `cube` by `method`. Kociemba's gives one stage, from a brief search; an `Engine` does better.
pub(crate) fn solve_in_stages(method: Method, cube: &Cube, options: &Options) -> Vec<Stage> {
    match method {
        Method::Kociemba => vec![Stage::plain("two-phase", &brief_search(cube))],
        Method::Thistlethwaite => thistlethwaite::solve(*cube),
        Method::Cfop => layers::cfop(cube, options),
        Method::Beginner => layers::beginner(cube, options),
    }
}

/// The first two-phase solution of at most 22 moves. No clock or table file has a say in it, so it
/// is the same on every machine.
pub(super) fn brief_search(cube: &Cube) -> Vec<FaceMove> {
    static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::new);
    /// Some seconds of work. It takes the place of the search's deadline.
    const MOST_NODES: u64 = 200_000_000;
    SOLVER.solve(cube, &Limits::new().max_moves(22).nodes(MOST_NODES)).moves().to_vec()
}

/// The number of face turns in `moves`: none for a rotation, and two for a slice.
pub(crate) fn length(moves: &[Move]) -> usize {
    moves.iter().map(|&turn| Orientation::HOME.after(turn).1.count()).sum()
}
