//! A context is the part of a sequence that the cost model depends on: its last two turns, or three where those two
//! share an axis.

use std::array;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::solve::two_phase::coords::symmetry::Symmetry;
use crate::solve::two_phase::coords::turns::{TURNS, Turn, axis, face};

/// Every history, the empty one first.
pub(super) static HISTORIES: LazyLock<Vec<History>> = LazyLock::new(histories);

pub(super) struct History {
    pub turns: Vec<Turn>,
    /// The history after each turn, unless that would merge with an earlier one.
    pub next: [Option<usize>; TURNS],
}

/// A history, and whether its last turn may be the first of two opposite faces. Both orders of
/// such a pair lead to the same cube, so only one is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::solve) struct Context(u16);

impl Context {
    /// Before any turn.
    pub const START: Context = Context(0);

    pub fn new(row: usize, leads_pair: bool) -> Context {
        Context((row as u16) << 1 | u16::from(!leads_pair))
    }

    /// The place in [`HISTORIES`] and in a model's rows.
    #[inline]
    pub fn row(self) -> usize {
        usize::from(self.0 >> 1)
    }

    #[inline]
    pub fn leads_pair(self) -> bool {
        self.0 & 1 == 0
    }

    /// The same history, which the opposite face may follow in any case.
    pub fn unordered(self) -> Context {
        Context(self.0 & !1)
    }

    /// The same history, which the opposite face may not follow.
    #[inline]
    pub fn closed(self) -> Context {
        Context(self.0 | 1)
    }

    /// A number that stands for the image of the history.
    pub fn image(self, symmetry: &Symmetry, minds_order: bool) -> u32 {
        let mut turns: Vec<Turn> = HISTORIES[self.row()].turns.iter().map(|&turn| symmetry.turn(turn)).collect();
        if !minds_order {
            turns.chunk_by_mut(|&one, &other| axis(one) == axis(other)).for_each(<[Turn]>::sort);
        }
        pack(turns.into_iter())
    }
}

/// A number that stands for up to six turns.
pub(super) fn pack(turns: impl Iterator<Item = Turn>) -> u32 {
    turns.fold(1, |packed, turn| packed << 5 | turn as u32)
}

fn histories() -> Vec<History> {
    let mut found = vec![Vec::new()];
    let mut numbers = HashMap::new();
    let mut histories = Vec::new();
    while let Some(turns) = found.get(histories.len()).cloned() {
        let next = array::from_fn(|turn| {
            let same_axis: &[Turn] = turns.rsplit(|&earlier| axis(earlier) != axis(turn)).next().unwrap_or(&[]);
            if same_axis.iter().any(|&earlier| face(earlier) == face(turn)) {
                return None;
            }
            let kept = [&turns[turns.len().saturating_sub(1 + same_axis.len())..], &[turn]].concat();
            Some(*numbers.entry(pack(kept.iter().copied())).or_insert_with(|| {
                found.push(kept);
                found.len() - 1
            }))
        });
        histories.push(History { turns, next });
    }
    histories
}
