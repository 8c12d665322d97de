//! Moves: the eighteen turns of a face, and turns of any other layer.

use std::fmt;
use std::ops::RangeInclusive;

use super::Face;

const SUFFIXES: [&str; 3] = ["", "2", "'"];

/// One of the eighteen turns of an outer face.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FaceMove(u8);

impl FaceMove {
    /// Every face move, by face and then by clockwise quarter turns: `U U2 U' R R2 R' …`.
    pub const ALL: [FaceMove; 18] = {
        let mut all = [FaceMove(0); 18];
        let mut index = 0;
        while index < 18 {
            all[index] = FaceMove(index as u8);
            index += 1;
        }
        all
    };

    /// Turns `face` clockwise by `quarters`; `None` when that comes to whole turns.
    pub const fn new(face: Face, quarters: i32) -> Option<FaceMove> {
        match quarters.rem_euclid(4) {
            0 => None,
            quarters => Some(FaceMove(face as u8 * 3 + quarters as u8 - 1)),
        }
    }

    /// The face that turns.
    pub const fn face(self) -> Face {
        Face::ALL[self.0 as usize / 3]
    }

    /// Clockwise quarter turns: 1, 2 or 3.
    pub const fn quarters(self) -> u8 {
        self.0 % 3 + 1
    }

    /// The move that undoes this one.
    pub const fn inverse(self) -> FaceMove {
        FaceMove(self.0 / 3 * 3 + 2 - self.0 % 3)
    }

    /// The place in [`FaceMove::ALL`].
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The same turn of another face.
    pub(crate) const fn on(self, face: Face) -> FaceMove {
        FaceMove(face as u8 * 3 + self.0 % 3)
    }
}

/// The part of the cube that a [`Move`] turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// An outer face.
    Face(Face),
    /// A face together with the slice behind it.
    Wide(Face),
    /// The slice between L and R, which turns as L does.
    M,
    /// The slice between U and D, which turns as D does.
    E,
    /// The slice between F and B, which turns as F does.
    S,
    /// The whole cube, as R turns.
    X,
    /// The whole cube, as U turns.
    Y,
    /// The whole cube, as F turns.
    Z,
}

impl Layer {
    /// The face whose direction the layer follows, and its depths from that face (0 is the face).
    pub(crate) fn extent(self) -> (Face, RangeInclusive<u8>) {
        match self {
            Layer::Face(face) => (face, 0..=0),
            Layer::Wide(face) => (face, 0..=1),
            Layer::M => (Face::L, 1..=1),
            Layer::E => (Face::D, 1..=1),
            Layer::S => (Face::F, 1..=1),
            Layer::X => (Face::R, 0..=2),
            Layer::Y => (Face::U, 0..=2),
            Layer::Z => (Face::F, 0..=2),
        }
    }
}

/// A turn of any layer, or of the whole cube.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    layer: Layer,
    quarters: u8,
}

impl Move {
    /// Turns `layer` clockwise by `quarters`; `None` when that comes to whole turns.
    pub const fn new(layer: Layer, quarters: i32) -> Option<Move> {
        match quarters.rem_euclid(4) {
            0 => None,
            quarters => Some(Move { layer, quarters: quarters as u8 }),
        }
    }

    /// The layer that turns.
    pub const fn layer(self) -> Layer {
        self.layer
    }

    /// Clockwise quarter turns: 1, 2 or 3.
    pub const fn quarters(self) -> u8 {
        self.quarters
    }

    /// The move that undoes this one.
    pub const fn inverse(self) -> Move {
        Move { layer: self.layer, quarters: 4 - self.quarters }
    }

    /// Whether it turns the whole cube, and no layer against another.
    pub(crate) fn is_rotation(self) -> bool {
        matches!(self.layer, Layer::X | Layer::Y | Layer::Z)
    }

    /// Turns the whole cube as `face` turns.
    pub(crate) fn rotation(face: Face, quarters: i32) -> Option<Move> {
        let layer = [Layer::Y, Layer::X, Layer::Z][face.index() % 3];
        Move::new(layer, if face.index() < 3 { quarters } else { -quarters })
    }
}

impl From<FaceMove> for Move {
    fn from(turn: FaceMove) -> Move {
        Move { layer: Layer::Face(turn.face()), quarters: turn.quarters() }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self {
            Layer::Face(face) => face.letter(),
            Layer::Wide(face) => face.letter().to_ascii_lowercase(),
            Layer::M => 'M',
            Layer::E => 'E',
            Layer::S => 'S',
            Layer::X => 'x',
            Layer::Y => 'y',
            Layer::Z => 'z',
        };
        write!(f, "{letter}")
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.layer, SUFFIXES[usize::from(self.quarters) - 1])
    }
}

impl fmt::Display for FaceMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Move::from(*self), f)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for FaceMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The moves that undo `moves`.
pub(crate) fn inverse(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|turn| turn.inverse()).collect()
}

/// Singmaster notation, with single spaces.
pub(crate) fn spell<M: fmt::Display>(moves: &[M]) -> String {
    moves.iter().map(M::to_string).collect::<Vec<_>>().join(" ")
}
