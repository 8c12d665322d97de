//! What each stage of CFOP and of the beginner's method achieves, on a cube whose cross is on D.
//!
//! The four slots are numbered FR, FL, BL, BR. *Frame* n is the way to hold the cube that has the
//! cross down and slot n at the front right.

use std::sync::LazyLock;

use crate::cube::{Cube, Face, FaceMove, Orientation};

/// A set of pieces, or of their places: bits 0 to 7 for the corners and 8 to 19 for the edges, in
/// the order of `cube::pieces`.
pub(super) type Pieces = u32;

pub(super) const TOP_CORNERS: Pieces = 0xf;
const BOTTOM_CORNERS: Pieces = 0xf0;
pub(super) const TOP_EDGES: Pieces = 0xf00;
const CROSS: Pieces = 0xf000;
const MIDDLE_EDGES: Pieces = 0xf_0000;
pub(super) const TOP: Pieces = TOP_CORNERS | TOP_EDGES;
pub(in crate::solve) const TWO_LAYERS: Pieces = CROSS | BOTTOM_CORNERS | MIDDLE_EDGES;
const ALL: Pieces = TOP | TWO_LAYERS;

pub(in crate::solve) static FRAMES: LazyLock<[Orientation; 4]> = LazyLock::new(|| {
    [Face::F, Face::L, Face::B, Face::R].map(|front| {
        let fits = |held: &Orientation| held.face_at(Face::U) == Face::U && held.face_at(Face::F) == front;
        Orientation::all().find(fits).expect("any side can be the front")
    })
});

/// One stage of a layer method.
pub(in crate::solve) struct Goal {
    pub name: &'static str,
    /// The pieces that are in their places once it is reached, earlier stages included.
    pub placed: Pieces,
    /// The places whose pieces are then the right way up.
    pub oriented: Pieces,
    /// The pieces that this stage works on.
    pub subject: Pieces,
    pub technique: Technique,
}

/// How a goal is reached.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::solve) enum Technique {
    /// By the shortest moves there are.
    Search,
    /// One slot at a time, with an algorithm for each.
    Slots,
    /// By one algorithm, after a turn of U has set it up.
    TopTurned,
    /// By one algorithm, after the whole cube is turned, because the top edges must stay matched.
    CubeTurned,
}

const fn lower(name: &'static str, done: Pieces, subject: Pieces, technique: Technique) -> Goal {
    Goal { name, placed: done, oriented: done, subject, technique }
}

const fn upper(name: &'static str, placed: Pieces, oriented: Pieces, subject: Pieces, technique: Technique) -> Goal {
    Goal { name, placed: TWO_LAYERS | placed, oriented: TWO_LAYERS | oriented, subject, technique }
}

pub(in crate::solve) const CFOP: [Goal; 4] = [
    lower("cross", CROSS, CROSS, Technique::Search),
    lower("f2l", TWO_LAYERS, BOTTOM_CORNERS | MIDDLE_EDGES, Technique::Slots),
    upper("oll", 0, TOP, TOP, Technique::TopTurned),
    upper("pll", TOP, TOP, TOP, Technique::TopTurned),
];

pub(in crate::solve) const BEGINNER: [Goal; 7] = [
    lower("cross", CROSS, CROSS, Technique::Slots),
    lower("corners", CROSS | BOTTOM_CORNERS, BOTTOM_CORNERS, Technique::Slots),
    lower("second-layer", TWO_LAYERS, MIDDLE_EDGES, Technique::Slots),
    upper("last-layer-cross", 0, TOP_EDGES, TOP_EDGES, Technique::TopTurned),
    upper("last-layer-edges", TOP_EDGES, TOP_EDGES, TOP_EDGES, Technique::TopTurned),
    upper("corner-positions", TOP, TOP_EDGES, TOP_CORNERS, Technique::CubeTurned),
    upper("corner-twists", TOP, TOP, TOP_CORNERS, Technique::CubeTurned),
];

/// The piece in each of the twenty places, by its bit in [`Pieces`].
pub(super) fn occupants(cube: &Cube) -> impl Iterator<Item = usize> + use<> {
    cube.corners.into_iter().chain(cube.edges.map(|edge| edge + 8)).map(usize::from)
}

fn set_of(members: impl Iterator<Item = bool>) -> Pieces {
    members.enumerate().fold(0, |set, (bit, is_member)| set | Pieces::from(is_member) << bit)
}

fn placed(cube: &Cube) -> Pieces {
    set_of(occupants(cube).enumerate().map(|(place, piece)| place == piece))
}

fn oriented(cube: &Cube) -> Pieces {
    set_of(cube.twists.iter().chain(&cube.flips).map(|&turn| turn == 0))
}

/// The pieces that are in their places and the right way up.
pub(in crate::solve) fn solved(cube: &Cube) -> Pieces {
    placed(cube) & oriented(cube)
}

/// Where `pieces` are now.
pub(super) fn places_of(cube: &Cube, pieces: Pieces) -> Pieces {
    set_of(occupants(cube).map(|piece| pieces >> piece & 1 == 1))
}

/// No turn of the top layer, and then its three turns.
pub(super) fn top_turns(cube: Cube) -> impl Iterator<Item = (Option<FaceMove>, Cube)> {
    [0, 1, 3, 2].into_iter().map(move |quarters| {
        let turn = FaceMove::new(Face::U, quarters);
        (turn, turn.map_or(cube, |turn| cube.turned(turn)))
    })
}

impl Goal {
    pub fn holds(&self, cube: &Cube) -> bool {
        placed(cube) & self.placed == self.placed && oriented(cube) & self.oriented == self.oriented
    }

    /// Whether it holds, or would after a turn of U where that is part of the stage.
    pub fn nearly_holds(&self, cube: &Cube) -> bool {
        match self.technique == Technique::TopTurned && self.placed & TOP != 0 {
            true => top_turns(*cube).any(|(_, turned)| self.holds(&turned)),
            false => self.holds(cube),
        }
    }

    /// Whether the stage turns its pieces the right way up without caring where they go.
    pub fn only_orients(&self) -> bool {
        self.subject & TOP != 0 && (self.placed & self.subject == 0 || self.oriented == ALL && self.subject != TOP)
    }

    /// This stage's pieces in `slot`. A cross edge counts with the slot to its right.
    pub fn slot(&self, slot: usize) -> Pieces {
        self.subject & (1 << (4 + slot) | 1 << (12 + (slot + 1) % 4) | 1 << (16 + slot))
    }

    pub fn is_open(&self, cube: &Cube, slot: usize) -> bool {
        solved(cube) & self.slot(slot) != self.slot(slot)
    }

    /// Whether the stage fills its slots with two pieces at once.
    pub fn has_pairs(&self) -> bool {
        self.technique == Technique::Slots && self.slot(0).count_ones() == 2
    }

    /// How many pieces of an open slot must be lifted to the top before an algorithm can take them.
    /// Only F2L has algorithms for pieces in their own slot.
    pub fn stuck(&self, cube: &Cube, slot: usize) -> u32 {
        let within_reach = if self.has_pairs() { TOP | self.slot(slot) } else { TOP };
        (places_of(cube, self.slot(slot)) & !within_reach).count_ones()
    }
}
