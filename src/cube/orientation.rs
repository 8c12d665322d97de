//! The 24 ways to hold a cube.

use std::sync::LazyLock;

use super::{Face, FaceMove, Move};

/// Which of the cube's own faces (named after their centres) lies on each side of the holder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Orientation(u8);

struct Tables {
    /// For each orientation, the cube's face on each side.
    faces: Vec<[Face; 6]>,
    /// For each orientation, the one after a clockwise quarter turn about each side.
    turned: Vec<[u8; 6]>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut faces = vec![Face::ALL];
    let mut turned = Vec::new();
    while let Some(&held) = faces.get(turned.len()) {
        turned.push(Face::ALL.map(|axis| {
            let next = Face::ALL.map(|side| held[side.turned_about(axis.opposite()).index()]);
            let known = faces.iter().position(|&other| other == next);
            known.unwrap_or_else(|| {
                faces.push(next);
                faces.len() - 1
            }) as u8
        }));
    }
    Tables { faces, turned }
});

impl Orientation {
    /// U on top and F in front.
    pub const HOME: Orientation = Orientation(0);
    pub const COUNT: usize = 24;

    pub fn all() -> impl Iterator<Item = Orientation> + Clone {
        (0..Self::COUNT as u8).map(Orientation)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The cube's face that lies on `side`.
    pub fn face_at(self, side: Face) -> Face {
        TABLES.faces[self.index()][side.index()]
    }

    /// The side on which the cube's `face` lies.
    pub fn side_of(self, face: Face) -> Face {
        Face::ALL.into_iter().find(|&side| self.face_at(side) == face).unwrap_or(face)
    }

    /// Makes `turn`, given in the holder's frame. Returns the new orientation, and the turns that
    /// the cube's own faces make about its centres: none for a rotation, two for a slice.
    pub fn after(self, turn: Move) -> (Orientation, impl Iterator<Item = FaceMove>) {
        let (side, depths) = turn.layer().extent();
        let quarters = i32::from(turn.quarters());
        let at_depth = |depth: u8| if depths.contains(&depth) { quarters } else { 0 };
        let core = at_depth(1);
        let near = FaceMove::new(self.face_at(side), at_depth(0) - core);
        let far = FaceMove::new(self.face_at(side.opposite()), core - at_depth(2));
        let turned = (0..core).fold(self.0, |held, _| TABLES.turned[usize::from(held)][side.index()]);
        (Orientation(turned), near.into_iter().chain(far))
    }

    /// Turns of the whole cube that bring it from [`Orientation::HOME`] to this.
    pub fn rotations(self) -> Vec<Move> {
        Orientation::HOME.rotations_to(self)
    }

    /// The fewest rotations, at most two, that lead to `goal`. Of equals, those that keep the front
    /// face in front are preferred.
    pub fn rotations_to(self, goal: Orientation) -> Vec<Move> {
        if self == goal {
            return Vec::new();
        }
        let about = |axis| (1..4).filter_map(move |quarters| Move::rotation(axis, quarters));
        let rotations = || [Face::F, Face::R, Face::U].into_iter().flat_map(about);
        let last = |from: Orientation| rotations().find(|&turn| from.after(turn).0 == goal);
        let two = || rotations().find_map(|first| Some(vec![first, last(self.after(first).0)?]));
        last(self).map(|turn| vec![turn]).or_else(two).expect("two rotations reach every orientation")
    }

    /// [`Orientation::after`] for a whole sequence.
    pub fn after_all(self, turns: &[Move]) -> (Orientation, Vec<FaceMove>) {
        let mut face_moves = Vec::new();
        let held = turns.iter().fold(self, |held, &turn| {
            let (next, made) = held.after(turn);
            face_moves.extend(made);
            next
        });
        (held, face_moves)
    }
}
