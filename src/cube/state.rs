//! A solvable cube, as a permutation of its pieces.

use std::array;
use std::fmt;
use std::sync::LazyLock;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::pieces::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES, is_odd};
use super::{FaceMove, Move, Stickers};

/// A cube that can be solved. It prints and parses as 54 letters in Kociemba's order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cube {
    /// The corner in each place; places and pieces are numbered as in `pieces::CORNERS`.
    pub(crate) corners: [u8; 8],
    /// Clockwise thirds of a turn from each place's U or D side to its corner's U or D sticker.
    pub(crate) twists: [u8; 8],
    /// The edge in each place; places and pieces are numbered as in `pieces::EDGES`.
    pub(crate) edges: [u8; 12],
    /// 1 where an edge's first sticker is not on its place's first side.
    pub(crate) flips: [u8; 12],
}

static FACE_MOVES: LazyLock<[Cube; 18]> = LazyLock::new(|| {
    FaceMove::ALL.map(|turn| {
        Cube::from_stickers(&Stickers::SOLVED.after(&[turn.into()])).expect("a face move leaves a legal cube")
    })
});

impl Cube {
    /// The solved cube.
    pub const SOLVED: Cube = Cube {
        corners: [0, 1, 2, 3, 4, 5, 6, 7],
        twists: [0; 8],
        edges: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
        flips: [0; 12],
    };

    /// Whether every face has one colour.
    pub fn is_solved(&self) -> bool {
        *self == Cube::SOLVED
    }

    /// The cube after `moves`. Where they move the centres, the faces are named anew, so that U is
    /// whatever ends on top.
    pub fn after<M: Copy + Into<Move>>(&self, moves: &[M]) -> Cube {
        let moves: Vec<Move> = moves.iter().map(|&turn| turn.into()).collect();
        Cube::from_stickers(&self.stickers().after(&moves)).expect("moves keep a cube legal")
    }

    /// The cube after one face move; much faster than [`Cube::after`].
    pub(crate) fn turned(&self, turn: FaceMove) -> Cube {
        self.then(&FACE_MOVES[turn.index()])
    }

    /// The cube after the moves that make `other` from a solved cube.
    pub(crate) fn then(&self, other: &Cube) -> Cube {
        let corner = |place: usize| usize::from(other.corners[place]);
        let edge = |place: usize| usize::from(other.edges[place]);
        Cube {
            corners: array::from_fn(|place| self.corners[corner(place)]),
            twists: array::from_fn(|place| (self.twists[corner(place)] + other.twists[place]) % 3),
            edges: array::from_fn(|place| self.edges[edge(place)]),
            flips: array::from_fn(|place| self.flips[edge(place)] ^ other.flips[place]),
        }
    }

    /// The cube that a solution of this one makes from a solved cube.
    pub(crate) fn inverse(&self) -> Cube {
        let mut inverse = Cube::SOLVED;
        for (place, &piece) in self.corners.iter().enumerate() {
            inverse.corners[usize::from(piece)] = place as u8;
            inverse.twists[usize::from(piece)] = (3 - self.twists[place]) % 3;
        }
        for (place, &piece) in self.edges.iter().enumerate() {
            inverse.edges[usize::from(piece)] = place as u8;
            inverse.flips[usize::from(piece)] = self.flips[place];
        }
        inverse
    }

    /// A cube drawn uniformly from all solvable ones.
    pub(crate) fn random(rng: &mut impl Rng) -> Cube {
        let mut cube = Cube::SOLVED;
        cube.corners.shuffle(rng);
        cube.edges.shuffle(rng);
        if is_odd(&cube.corners) != is_odd(&cube.edges) {
            cube.edges.swap(0, 1);
        }
        for (turns, sides) in [(&mut cube.twists[..], 3), (&mut cube.flips[..], 2)] {
            turns[1..].fill_with(|| rng.random_range(0..sides));
            turns[0] = (sides - turns.iter().sum::<u8>() % sides) % sides;
        }
        cube
    }

    pub(crate) fn stickers(&self) -> Stickers {
        let mut stickers = Stickers::SOLVED;
        for (place, at) in CORNER_STICKERS.iter().enumerate() {
            for (side, &colour) in CORNERS[usize::from(self.corners[place])].iter().enumerate() {
                stickers.0[at[(side + usize::from(self.twists[place])) % 3]] = colour;
            }
        }
        for (place, at) in EDGE_STICKERS.iter().enumerate() {
            for (side, &colour) in EDGES[usize::from(self.edges[place])].iter().enumerate() {
                stickers.0[at[side ^ usize::from(self.flips[place])]] = colour;
            }
        }
        stickers
    }
}

impl fmt::Display for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.stickers(), f)
    }
}

impl fmt::Debug for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
