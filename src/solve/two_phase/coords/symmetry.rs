//! The 48 rotations and reflections of the cube, and what they do to moves and states.

use std::array;
use std::sync::LazyLock;

use super::turns::{TURNS, Turn};
use crate::cube::pieces::{CORNERS, EDGES};
use crate::cube::{Cube, Face, FaceMove, Orientation};

/// How many symmetries keep the U-D axis, and with it the goal of phase 1.
pub(in crate::solve) const UPRIGHT: usize = 16;

/// Every symmetry: the identity first, and the [`UPRIGHT`] ones before the rest.
pub(in crate::solve) static SYMMETRIES: LazyLock<Vec<Symmetry>> = LazyLock::new(|| {
    let mut all: Vec<Symmetry> =
        Orientation::all().flat_map(|held| [false, true].map(|mirrored| Symmetry::new(held, mirrored))).collect();
    all.sort_by_key(Symmetry::axis);
    all
});

/// Where each place goes, and where each of its sides does.
type PlaceMap<const SIDES: usize, const N: usize> = [(u8, [u8; SIDES]); N];

pub(in crate::solve) struct Symmetry {
    pub mirrored: bool,
    faces: [Face; 6],
    /// Any five bits have an image. Those that are no turn stay none.
    turns: [u8; 32],
    turns_back: [u8; 32],
    corners: PlaceMap<3, 8>,
    edges: PlaceMap<2, 12>,
}

impl Symmetry {
    fn new(held: Orientation, mirrored: bool) -> Symmetry {
        let reflect = |face: Face| if mirrored && face.index() % 3 == 1 { face.opposite() } else { face };
        let faces = Face::ALL.map(|face| held.face_at(reflect(face)));
        let turns = FaceMove::ALL.map(|turn| {
            let moved = turn.on(faces[turn.face().index()]);
            if mirrored { moved.inverse() } else { moved }.index() as u8
        });
        let turns: [u8; 32] = array::from_fn(|turn| turns.get(turn).copied().unwrap_or(TURNS as u8));
        let mut turns_back = turns;
        for (turn, &image) in turns[..TURNS].iter().enumerate() {
            turns_back[usize::from(image)] = turn as u8;
        }
        let corners = place_map(&CORNERS, faces);
        let edges = place_map(&EDGES, faces);
        Symmetry { mirrored, faces, turns, turns_back, corners, edges }
    }

    /// The axis that becomes the U-D axis.
    pub fn axis(&self) -> usize {
        (0..3).find(|&axis| self.faces[axis].index().is_multiple_of(3)).expect("some axis ends upright")
    }

    #[inline]
    pub fn turn(&self, turn: Turn) -> Turn {
        usize::from(self.turns[turn % 32])
    }

    /// The turn whose image is `turn`.
    #[inline]
    pub fn turn_back(&self, turn: Turn) -> Turn {
        usize::from(self.turns_back[turn % 32])
    }

    /// Where each corner and each edge goes.
    pub fn places(&self) -> Cube {
        Cube { corners: self.corners.map(|(to, _)| to), edges: self.edges.map(|(to, _)| to), ..Cube::SOLVED }
    }

    /// The cube that the images of the moves make, which made `cube`.
    pub fn cube(&self, cube: &Cube) -> Cube {
        let (corners, twists) = move_pieces(&self.corners, &cube.corners, &cube.twists);
        let (edges, flips) = move_pieces(&self.edges, &cube.edges, &cube.flips);
        Cube { corners, twists, edges, flips }
    }
}

fn place_map<const SIDES: usize, const N: usize>(places: &[[Face; SIDES]; N], faces: [Face; 6]) -> PlaceMap<SIDES, N> {
    places.map(|place| {
        let image = place.map(|face| faces[face.index()]);
        let to = places.iter().position(|other| image.iter().all(|face| other.contains(face)));
        let to = to.expect("a symmetry takes places to places");
        (to as u8, image.map(|face| places[to].iter().take_while(|&&other| other != face).count() as u8))
    })
}

fn move_pieces<const SIDES: usize, const N: usize>(
    map: &PlaceMap<SIDES, N>,
    pieces: &[u8; N],
    turned: &[u8; N],
) -> ([u8; N], [u8; N]) {
    let first_sticker: [usize; N] = array::from_fn(|piece| map[piece].1.iter().take_while(|&&side| side != 0).count());
    let mut new_pieces = [0; N];
    let mut new_turned = [0; N];
    for (place, &(to, sides)) in map.iter().enumerate() {
        let piece = usize::from(pieces[place]);
        new_pieces[usize::from(to)] = map[piece].0;
        new_turned[usize::from(to)] = sides[(first_sticker[piece] + usize::from(turned[place])) % SIDES];
    }
    (new_pieces, new_turned)
}
