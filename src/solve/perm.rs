//! What phase 2 sees of a cube: the order of its pieces, in a form that two shuffles multiply.

use std::array;
use std::sync::LazyLock;

use super::simd::shuffle;
use super::turns::TURNS;
use crate::cube::{Cube, FaceMove};

pub(super) static TURN_PERMS: LazyLock<[Perm; TURNS]> =
    LazyLock::new(|| FaceMove::ALL.map(|turn| Perm::of(&Cube::SOLVED.turned(turn))));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub(super) struct Perm {
    corners: [u8; 16],
    edges: [u8; 16],
}

impl Perm {
    pub const SOLVED: Perm = {
        let order = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        Perm { corners: order, edges: order }
    };

    pub fn of(cube: &Cube) -> Perm {
        let padded = |pieces: &[u8]| array::from_fn(|place| pieces.get(place).copied().unwrap_or(place as u8));
        Perm { corners: padded(&cube.corners), edges: padded(&cube.edges) }
    }

    #[inline]
    pub fn then(&self, other: &Perm) -> Perm {
        Perm { corners: shuffle(self.corners, other.corners), edges: shuffle(self.edges, other.edges) }
    }

    /// A number that no other state of phase 2 has. There the slice edges are among themselves, so
    /// each of the 20 pieces needs at most three bits, and the slice edges two.
    #[inline]
    pub fn key(&self) -> u64 {
        let [corners, _]: [u64; 2] = bytemuck::cast(self.corners);
        let [edges, slice]: [u64; 2] = bytemuck::cast(self.edges);
        corners | edges << 3 | (slice & 0x0303_0303) << 6
    }
}
