//! The orders in which 54 stickers are typed.

use std::array;
use std::fmt;
use std::str::FromStr;

use crate::cube::Face::{self, B, D, F, L, R, U};
use crate::cube::pieces::piece_name;
use crate::cube::validate::legal;
use crate::cube::{Cube, Stickers};

/// An order of the stickers. Each face is upright as in the unfolded net, unless said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Face after face, each row by row.
    Faces([Face; 6]),
    /// The net row by row: U, then three long rows across L F R B, then D.
    Net,
    /// An upright cross row by row: U, three rows across L F R, D, and below that B, upside down.
    Cross,
}

impl Layout {
    /// Those that are tried unasked, Kociemba's first.
    pub(super) const USUAL: [Layout; 3] = [Layout::Faces(Face::ALL), Layout::Faces([U, L, F, R, B, D]), Layout::Net];

    /// The one whose rows have these lengths.
    pub(super) fn drawn(rows: &[usize]) -> Option<Layout> {
        match rows {
            [3, 3, 3, 12, 12, 12, 3, 3, 3] => Some(Layout::Net),
            [3, 3, 3, 9, 9, 9, 3, 3, 3, 3, 3, 3] => Some(Layout::Cross),
            _ => None,
        }
    }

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
        let face = Face::ALL[sticker / 9];
        let cell = sticker % 9;
        let among = |faces: &[Face]| faces.iter().position(|&other| other == face).unwrap_or(0);
        match (self, face) {
            (Layout::Faces(order), _) => among(&order) * 9 + cell,
            (_, U) => cell,
            (Layout::Net, D) => 45 + cell,
            (Layout::Net, _) => 9 + cell / 3 * 12 + among(&[L, F, R, B]) * 3 + cell % 3,
            (Layout::Cross, D) => 36 + cell,
            (Layout::Cross, B) => 53 - cell,
            (Layout::Cross, _) => 9 + cell / 3 * 9 + among(&[L, F, R]) * 3 + cell % 3,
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
            Layout::Cross => "an upright cross, with B below D".to_owned(),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Layout::Faces(order) => f.write_str(&piece_name(order)),
            Layout::Net => f.write_str("net"),
            Layout::Cross => f.write_str("cross"),
        }
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Layout, Self::Err> {
        let mut all = Layout::face_orders().chain([Layout::Net, Layout::Cross]);
        all.find(|layout| layout.to_string().eq_ignore_ascii_case(name))
            .ok_or("use `net`, `cross`, or the six faces in the order in which they are typed, such as ULFRBD")
    }
}
