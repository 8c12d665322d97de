//! The twenty movable pieces, in Kociemba's order, and the stickers that belong to each place.

use super::Face::{self, B, D, F, L, R, U};

/// Each corner's faces, clockwise from its U or D sticker.
pub(crate) const CORNERS: [[Face; 3]; 8] =
    [[U, R, F], [U, F, L], [U, L, B], [U, B, R], [D, F, R], [D, L, F], [D, B, L], [D, R, B]];

/// Each edge's faces, the one that defines its flip first.
pub(crate) const EDGES: [[Face; 2]; 12] =
    [[U, R], [U, F], [U, L], [U, B], [D, R], [D, F], [D, L], [D, B], [F, R], [F, L], [B, L], [B, R]];

/// The stickers (0 to 53) of each place in [`CORNERS`].
pub(crate) const CORNER_STICKERS: [[usize; 3]; 8] = sticker_table(CORNERS);

/// The stickers (0 to 53) of each place in [`EDGES`].
pub(crate) const EDGE_STICKERS: [[usize; 2]; 12] = sticker_table(EDGES);

/// The sticker on `face` of the piece that lies between `faces`.
pub(crate) const fn sticker_at(face: Face, faces: &[Face]) -> usize {
    const OFFSETS: [isize; 4] = [-3, 1, 3, -1];
    let mut sticker = face.index() as isize * 9 + 4;
    let mut pair = 0;
    while pair < 4 * faces.len() {
        if face.borders()[pair % 4].index() == faces[pair / 4].index() {
            sticker += OFFSETS[pair % 4];
        }
        pair += 1;
    }
    sticker as usize
}

const fn sticker_table<const SIDES: usize, const N: usize>(pieces: [[Face; SIDES]; N]) -> [[usize; SIDES]; N] {
    let mut table = [[0; SIDES]; N];
    let mut at = 0;
    while at < SIDES * N {
        let piece = &pieces[at / SIDES];
        table[at / SIDES][at % SIDES] = sticker_at(piece[at % SIDES], piece);
        at += 1;
    }
    table
}

/// A piece or a place as cubers write it, such as `URF`.
pub(crate) fn piece_name(faces: &[Face]) -> String {
    faces.iter().map(|face| face.letter()).collect()
}

/// Whether it takes an odd number of swaps to sort `order`.
pub(crate) fn is_odd(order: &[u8]) -> bool {
    let inversions = |(at, piece): (usize, &u8)| order[at..].iter().filter(|&later| later < piece).count();
    order.iter().enumerate().map(inversions).sum::<usize>() % 2 == 1
}
