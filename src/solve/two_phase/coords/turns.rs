//! Face moves as the search handles them: numbers below 18, in sets and in packed sequences.

use std::iter;

use crate::cube::FaceMove;

/// A place in [`FaceMove::ALL`].
pub(in crate::solve) type Turn = usize;

pub(in crate::solve) const TURNS: usize = 18;

pub(in crate::solve) const fn inverse(turn: Turn) -> Turn {
    FaceMove::ALL[turn].inverse().index()
}

pub(in crate::solve) const fn face(turn: Turn) -> usize {
    turn / 3
}

/// 0 for U and D, 1 for R and L, 2 for F and B.
pub(in crate::solve) const fn axis(turn: Turn) -> usize {
    face(turn) % 3
}

/// The same turn of the opposite face.
pub(in crate::solve) const fn opposite(turn: Turn) -> Turn {
    (turn + TURNS / 2) % TURNS
}

/// The clockwise quarter turn of the same face.
pub(in crate::solve) const fn clockwise(turn: Turn) -> Turn {
    3 * face(turn)
}

/// The half turn of the same face.
pub(in crate::solve) const fn half(turn: Turn) -> Turn {
    clockwise(turn) + 1
}

/// The sequence that undoes `turns`.
pub(in crate::solve) fn undo(turns: &[Turn]) -> Vec<Turn> {
    turns.iter().rev().map(|&turn| inverse(turn)).collect()
}

/// A set of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::solve) struct TurnSet(u32);

impl TurnSet {
    pub const NONE: TurnSet = TurnSet(0);
    pub const ALL: TurnSet = TurnSet((1 << TURNS) - 1);
    /// The turns of phase 2: any of U and D, and half turns of the rest.
    pub const PHASE_2: TurnSet = TurnSet(0b010_010_111_010_010_111);
    /// The turns with which phase 1 can end.
    pub const SIDE_QUARTERS: TurnSet = TurnSet(Self::ALL.0 & !Self::PHASE_2.0);
    /// R, F, L and B.
    pub const SIDE_CLOCKWISE: TurnSet = TurnSet(0b001_001_000_001_001_000);

    pub fn of(member: impl Fn(Turn) -> bool) -> TurnSet {
        TurnSet((0..TURNS).map(|turn| u32::from(member(turn)) << turn).sum())
    }

    pub const fn of_axis(axis: usize) -> TurnSet {
        TurnSet(0b000_000_111_000_000_111 << (3 * axis))
    }

    pub fn without(self, other: TurnSet) -> TurnSet {
        TurnSet(self.0 & !other.0)
    }

    pub fn contains(self, turn: Turn) -> bool {
        self.0 >> turn & 1 == 1
    }

    pub fn and(self, other: TurnSet) -> TurnSet {
        TurnSet(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Turn> {
        set_bits(self.0)
    }
}

/// The places of the ones in `bits`, lowest first.
pub(in crate::solve) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Up to 25 turns of five bits each, behind a leading one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solve) struct Path(u128);

impl Default for Path {
    fn default() -> Path {
        Path::EMPTY
    }
}

impl Path {
    pub const EMPTY: Path = Path(1);

    pub fn len(self) -> usize {
        self.0.ilog2() as usize / 5
    }

    pub fn is_full(self) -> bool {
        self.0 >> 125 != 0
    }

    pub fn then(self, turn: Turn) -> Path {
        Path(self.0 << 5 | turn as u128)
    }

    /// Removes the last turn, which must be there.
    pub fn pop(&mut self) -> Turn {
        let turn = (self.0 & 31) as Turn;
        self.0 >>= 5;
        turn
    }

    /// The turn that has `later` turns after it.
    pub fn back(self, later: usize) -> Turn {
        (self.0 >> (5 * later) & 31) as Turn
    }

    /// The path with that turn made the other way.
    pub fn reversed_back(self, later: usize) -> Path {
        let turn = self.back(later);
        Path(self.0 ^ ((turn ^ (2 * half(turn) - turn)) as u128) << (5 * later))
    }

    pub fn iter(self) -> impl Iterator<Item = Turn> + Clone {
        let len = self.len();
        let mut rest = self.0 << (127 - 5 * len) << 1;
        (0..len).map(move |_| {
            let turn = (rest >> 123) as Turn;
            rest <<= 5;
            turn
        })
    }
}
