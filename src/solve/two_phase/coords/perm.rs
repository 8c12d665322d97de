//! The coordinates of phase 2: the permutation of the pieces, stored so that two byte shuffles multiply two of
//! them.
//!
//! Of the 19,508,428,800 states, those that are alike under the 16 upright symmetries share a key.

use std::array;
use std::sync::LazyLock;

use super::space::Space;
use super::symmetry::{SYMMETRIES, UPRIGHT};
use super::turns::{TURNS, Turn, TurnSet};
use crate::cube::{Cube, FaceMove};
use crate::solve::two_phase::simd::{self, shuffle};

/// How many keys there are: 2,768 classes of corners, with every order of edges that fits their parity.
pub(in crate::solve) const KEYS: u64 = 2768 * 40_320 * 12;

pub(in crate::solve) static PERMS: LazyLock<Perms> = LazyLock::new(Perms::new);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub(in crate::solve) struct Perm {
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

    #[inline(always)]
    pub fn then(&self, other: &Perm) -> Perm {
        Perm { corners: shuffle(self.corners, other.corners), edges: shuffle(self.edges, other.edges) }
    }

    /// A number that no other state of phase 2 has. There the slice edges are among themselves, so
    /// each of the 20 pieces needs at most three bits, and the slice edges two.
    #[inline]
    fn number(&self) -> u64 {
        let [corners, _]: [u64; 2] = bytemuck::cast(self.corners);
        let [edges, slice]: [u64; 2] = bytemuck::cast(self.edges);
        corners | edges << 3 | (slice & 0x0303_0303) << 6
    }
}

/// How moves and symmetries change the order of the pieces.
pub(in crate::solve) struct Perms {
    turns: [Perm; TURNS],
    /// Each symmetry as a permutation, and its inverse.
    symmetries: [[Perm; 2]; UPRIGHT],
    /// The rank of an order of corners is the sum of one entry for each half.
    half_ranks: Vec<[u16; 2]>,
    /// For each rank, the symmetries that make the order of corners least, as bits.
    least_by: Vec<u16>,
}

impl Perms {
    fn new() -> Perms {
        simd::detect();
        let mut perms = Perms {
            turns: FaceMove::ALL.map(|turn| Perm::of(&Cube::SOLVED.turned(turn))),
            symmetries: array::from_fn(|at| {
                [SYMMETRIES[at].places(), SYMMETRIES[at].places().inverse()].map(|cube| Perm::of(&cube))
            }),
            half_ranks: vec![[0; 2]; 1 << 12],
            least_by: vec![0; 40_320],
        };
        let distinct = |half: &[u8; 4]| (0..4).all(|at| !half[..at].contains(&half[at]));
        let halves: Vec<[u8; 4]> =
            (0..1 << 12).map(|bits| [0, 3, 6, 9].map(|at| (bits >> at & 7) as u8)).filter(distinct).collect();
        for (number, half) in halves.iter().enumerate() {
            let smaller_after = |at: usize| half[at..].iter().filter(|&&later| later < half[at]).count() as u16;
            perms.half_ranks[packed(*half)] =
                [24 * number as u16, 6 * smaller_after(0) + 2 * smaller_after(1) + smaller_after(2)];
        }
        let members: Vec<u8> = halves.iter().map(|half| half.iter().map(|corner| 1 << corner).sum()).collect();
        for (first, &taken) in halves.iter().zip(&members) {
            for (second, _) in halves.iter().zip(&members).filter(|&(_, &rest)| rest == !taken) {
                let mut perm = Perm::SOLVED;
                perm.corners[..8].copy_from_slice([*first, *second].as_flattened());
                let ranks: [usize; UPRIGHT] = array::from_fn(|at| perms.rank(&perms.image(&perm, at)));
                let least = ranks.into_iter().fold(usize::MAX, usize::min);
                perms.least_by[ranks[0]] = (0..UPRIGHT).map(|at| u16::from(ranks[at] == least) << at).sum();
            }
        }
        perms
    }

    #[inline]
    pub fn of_turn(&self, turn: Turn) -> &Perm {
        &self.turns[turn]
    }

    #[inline(always)]
    fn image(&self, perm: &Perm, symmetry: usize) -> Perm {
        let [there, back] = &self.symmetries[symmetry];
        there.then(perm).then(back)
    }

    #[inline]
    fn rank(&self, perm: &Perm) -> usize {
        let [first, second, ..]: [[u8; 4]; 4] = bytemuck::cast(perm.corners);
        usize::from(self.half_ranks[packed(first)][0] + self.half_ranks[packed(second)][1])
    }
}

impl Space for Perms {
    type State = Perm;
    const GOAL: Perm = Perm::SOLVED;
    const TURNS: TurnSet = TurnSet::PHASE_2;
    const LEAVING: TurnSet = TurnSet::PHASE_2;
    const LONG_WORDS: bool = false;

    #[inline]
    fn after(&self, perm: Perm, turn: Turn) -> Perm {
        perm.then(&self.turns[turn])
    }

    #[inline]
    fn reducing(&self, perm: Perm) -> u16 {
        self.least_by[self.rank(&perm)]
    }

    #[inline(always)]
    fn key_by(&self, perm: Perm, symmetry: usize) -> u64 {
        self.image(&perm, symmetry).number()
    }
}

/// Four corners in twelve bits.
#[inline]
fn packed(corners: [u8; 4]) -> usize {
    let word = u32::from_le_bytes(corners);
    let pairs = word | word >> 5;
    (pairs & 0x3F | pairs >> 10 & 0xFC0) as usize
}
