//! A word is the first few turns of a way to a goal, as one entry of a table holds them.
//!
//! A word is made of whole blocks: a block is one turn, or turns of two opposite faces. The order within
//! a block is left to the search, so a table holds each word once.

use crate::solve::two_phase::coords::space::Space;
use crate::solve::two_phase::coords::symmetry::Symmetry;
use crate::solve::two_phase::coords::turns::{TURNS, Turn, TurnSet, axis, clockwise};

/// The most turns in a word.
pub(super) const WORD_TURNS: usize = 4;
/// What [`Word::code`] needs.
pub(super) const WORD_BITS: u32 = (BASE.pow(WORD_TURNS as u32) - 1).ilog2() + 1;
/// Stands in the places after a word's last turn.
pub(in crate::solve) const NO_TURN: Turn = TURNS;
const BASE: u32 = TURNS as u32 + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::solve) struct Word(pub [u8; WORD_TURNS]);

impl Word {
    #[inline(always)]
    pub fn code(self) -> u32 {
        self.0.iter().rev().fold(0, |code, &turn| code * BASE + u32::from(turn))
    }

    #[inline(always)]
    pub fn from_code(code: u32) -> Word {
        let low = code % BASE.pow(2);
        let high = code / BASE.pow(2);
        Word([low % BASE, low / BASE, high % BASE, high / BASE].map(|turn| turn as u8))
    }

    pub fn first_block(self) -> Word {
        let [one, other, ..] = self.0;
        let none = NO_TURN as u8;
        Word([one, if are_paired(one.into(), other.into()) { other } else { none }, none, none])
    }

    /// The word whose image this is.
    #[inline(always)]
    pub fn back(self, symmetry: &Symmetry) -> Word {
        Word(self.0.map(|turn| symmetry.turn_back(turn.into()) as u8))
    }
}

/// As much of a way to the goal as decides its word.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Way([u8; WORD_TURNS + 1]);

impl Way {
    pub const EMPTY: Way = Way([NO_TURN as u8; WORD_TURNS + 1]);

    #[inline(always)]
    pub fn behind(self, turn: Turn) -> Way {
        let [a, b, c, d, _] = self.0;
        Way([turn as u8, a, b, c, d])
    }

    /// Its turn, if it has just one.
    #[inline(always)]
    pub fn only_turn(self) -> Option<Turn> {
        let [first, second, ..] = self.0.map(usize::from);
        (first != NO_TURN && second == NO_TURN).then_some(first)
    }

    /// The word of its image.
    #[inline(always)]
    pub fn word<S: Space>(self, symmetry: &Symmetry) -> Word {
        let mut turns = self.0.map(|turn| symmetry.turn(turn.into()));
        let paired: [bool; WORD_TURNS] = std::array::from_fn(|at| are_paired(turns[at], turns[at + 1]));
        let length = match S::LONG_WORDS {
            true => WORD_TURNS - usize::from(paired[WORD_TURNS - 1]),
            false => 1 + usize::from(paired[0]),
        };
        if S::LEAVING != S::TURNS && turns[length] == NO_TURN {
            // The last block arrives whichever way its faces turn.
            let last = turns.iter().rposition(|&turn| turn != NO_TURN).unwrap_or(0);
            let first = last - usize::from(last > 0 && paired[last - 1]);
            turns[first..=last].iter_mut().for_each(|turn| *turn = clockwise(*turn));
        }
        for at in 0..WORD_TURNS - 1 {
            let one = turns[at];
            let other = turns[at + 1];
            let swapped = paired[at] & (other < one);
            (turns[at], turns[at + 1]) = std::hint::select_unpredictable(swapped, (other, one), (one, other));
        }
        Word(std::array::from_fn(|at| if at < length { turns[at] } else { NO_TURN } as u8))
    }
}

/// Whether both are turns, and on one axis.
#[inline(always)]
pub(in crate::solve) fn are_paired(one: Turn, other: Turn) -> bool {
    const PARTNERS: [TurnSet; 32] = {
        let mut partners = [TurnSet::NONE; 32];
        let mut turn = 0;
        while turn < TURNS {
            partners[turn] = TurnSet::of_axis(axis(turn));
            turn += 1;
        }
        partners
    };
    PARTNERS[one % 32].contains(other % 32)
}
