//! The six faces, and where they point.

use std::fmt;

/// A direction in space: x points right, y up, z to the front.
pub(super) type Vector = [i8; 3];

/// A face of the cube, or the colour of that face's centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Face {
    /// Up.
    U,
    /// Right.
    R,
    /// Front.
    F,
    /// Down.
    D,
    /// Left.
    L,
    /// Back.
    B,
}

impl Face {
    /// The faces in Kociemba's order.
    pub const ALL: [Face; 6] = [Face::U, Face::R, Face::F, Face::D, Face::L, Face::B];

    /// The face on the other side of the cube.
    pub const fn opposite(self) -> Face {
        Face::ALL[(self.index() + 3) % 6]
    }

    /// The place in [`Face::ALL`].
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    pub(crate) const fn letter(self) -> char {
        b"URFDLB"[self.index()] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Face> {
        Face::ALL.into_iter().find(|face| face.letter() == letter)
    }

    pub(super) const fn normal(self) -> Vector {
        match self {
            Face::U => [0, 1, 0],
            Face::R => [1, 0, 0],
            Face::F => [0, 0, 1],
            Face::D => [0, -1, 0],
            Face::L => [-1, 0, 0],
            Face::B => [0, 0, -1],
        }
    }

    /// The faces that border this one in the unfolded net: above, right, below, left.
    pub(crate) const fn borders(self) -> [Face; 4] {
        use Face::*;
        match self {
            U => [B, R, F, L],
            R => [U, B, D, F],
            F => [U, R, D, L],
            D => [F, R, B, L],
            L => [U, F, D, B],
            B => [U, L, D, R],
        }
    }

    /// Where this face goes when the whole cube makes a clockwise quarter turn about `axis`.
    pub(crate) fn turned_about(self, axis: Face) -> Face {
        let ring = axis.borders();
        ring.iter().position(|&face| face == self).map_or(self, |at| ring[(at + 1) % 4])
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.letter())
    }
}
