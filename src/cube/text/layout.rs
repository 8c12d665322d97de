//! The orders in which 54 stickers are typed.

use std::array;
use std::fmt;
use std::str::FromStr;

use crate::cube::Face::{self, B, D, F, L, R, U};
use crate::cube::pieces::piece_name;
use crate::cube::validate::legal;
use crate::cube::{Cube, Stickers};

/// An order of the stickers. In all of them each face is upright as in the unfolded net.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Face after face, each row by row.
    Faces([Face; 6]),
    /// The net row by row: U, then three long rows across L F R B, then D.
    Net,
}

impl Layout {
    /// Those that are tried unasked, Kociemba's first.
    pub(super) const USUAL: [Layout; 3] = [Layout::Faces(Face::ALL), Layout::Faces([U, L, F, R, B, D]), Layout::Net];

    /// All 720 orders of the faces.
    pub(super) fn face_orders() -> impl Iterator<Item = Layout> {
        (0..720).map(|mut number| {
            let mut order = Face::ALL;
            for at in 0..5 {
                order.swap(at, at + number % (6 - at));
                number /= 6 - at;
            }
            Layout::Faces(order)
        })
    }

    /// Where a sticker, numbered in Kociemba's order, stands in the text.
    pub(super) fn position(self, sticker: usize) -> usize {
        let (face, cell) = (Face::ALL[sticker / 9], sticker % 9);
        let among = |faces: &[Face]| faces.iter().position(|&other| other == face).unwrap_or(0);
        match (self, face) {
            (Layout::Faces(order), _) => among(&order) * 9 + cell,
            (Layout::Net, U) => cell,
            (Layout::Net, D) => 45 + cell,
            (Layout::Net, _) => 9 + cell / 3 * 12 + among(&[L, F, R, B]) * 3 + cell % 3,
        }
    }

    /// Stickers in typed order, put in Kociemba's and named after their centres, if those differ.
    pub(super) fn arrange(self, typed: &Stickers) -> Option<Stickers> {
        Stickers(array::from_fn(|sticker| typed.0[self.position(sticker)])).by_centres()
    }

    /// The cube that stickers in typed order show, if it can be solved.
    pub(super) fn cube(self, typed: &Stickers) -> Option<Cube> {
        legal(&self.arrange(typed)?)
    }

    /// Completes "read as …".
    pub fn describe(self) -> String {
        match self {
            Layout::Faces(_) => format!("faces in the order {self}"),
            Layout::Net => "an unfolded net, row by row".to_owned(),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Layout::Faces(order) => f.write_str(&piece_name(order)),
            Layout::Net => f.write_str("net"),
        }
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Layout, Self::Err> {
        let mut all = Layout::face_orders().chain([Layout::Net]);
        all.find(|layout| layout.to_string().eq_ignore_ascii_case(name))
            .ok_or("use `net`, or the six faces in the order in which they are typed, such as ULFRBD")
    }
}
