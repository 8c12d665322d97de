//! A stage is one named part of a solution.

use crate::cube::{FaceMove, Move, Orientation};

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
    pub(super) fn empty(name: &'static str) -> Stage {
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

/// The number of face turns in `moves`: none for a rotation, and two for a slice.
pub(crate) fn length(moves: &[Move]) -> usize {
    moves.iter().map(|&turn| Orientation::HOME.after(turn).1.count()).sum()
}
