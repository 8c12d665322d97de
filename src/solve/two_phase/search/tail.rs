//! A tail is the last turns of a solution. Tails are chosen before the rest, and split a round into tasks.

use super::round::Round;
use super::shared::Search;
use crate::solve::two_phase::coords::coset::{COSETS, Coset};
use crate::solve::two_phase::coords::space::Space;
use crate::solve::two_phase::coords::turns::{Path, TurnSet, axis};
use crate::solve::two_phase::cost::model::{Context, Ticks};

/// The last turns of a solution. The first block has clockwise quarter turns of the sides, which stand
/// for the anticlockwise ones too: they differ by turns of phase 2, so they share phase 1.
#[derive(Clone, Copy)]
pub(super) struct Tail {
    pub path: Path,
    pub coset: Coset,
    context: Context,
    pub cost: Ticks,
    /// What the last turn costs for being last.
    pub ending: Ticks,
}

impl Tail {
    const EMPTY: Tail = Tail { path: Path::EMPTY, coset: Coset::GOAL, context: Context::START, cost: 0, ending: 0 };

    /// The tails with one more turn that are within the round's bound.
    pub fn longer(self, search: &Search, variant: usize, round: &Round) -> impl Iterator<Item = Tail> {
        let row = &search.rows[self.context.row()];
        let first = self.path == Path::EMPTY;
        let cost =
            move |turn: usize| if first { search.model.least_quarter } else { self.cost + Ticks::from(row.cost[turn]) };
        let turns = match first {
            true => TurnSet::SIDE_CLOCKWISE.and(row.possible),
            false if self.path.is_full() || self.cost + row.cheapest > round.tails.1 => TurnSet::NONE,
            false if self.path.len() == 1 => {
                let repeats = TurnSet::of_axis(axis(self.path.back(0))).without(TurnSet::SIDE_CLOCKWISE);
                row.wanted(self.context).without(repeats)
            }
            false => row.wanted(self.context),
        };
        turns.iter().filter(move |&turn| cost(turn) <= round.tails.1).map(move |turn| Tail {
            path: self.path.then(turn),
            coset: COSETS.after(self.coset, turn),
            context: row.next[turn],
            cost: cost(turn),
            ending: search.variants[variant].ending[turn],
        })
    }
}

/// A share of a round that one thread takes: a tail, with or without those that extend it.
pub(super) struct Task {
    pub variant: usize,
    pub tail: Tail,
    pub with_longer: bool,
}

impl Task {
    /// The tasks of a round, largest first so that threads finish together.
    pub fn all(search: &Search, round: &Round) -> Vec<Task> {
        let mut tasks: Vec<Task> =
            round.variants.clone().map(|variant| Task { variant, tail: Tail::EMPTY, with_longer: false }).collect();
        let mut next = 0;
        while let Some(&Task { variant, tail, with_longer: false }) = tasks.get(next) {
            let with_longer = tail.path.len() == 1;
            tasks.extend(tail.longer(search, variant, round).map(|tail| Task { variant, tail, with_longer }));
            next += 1;
        }
        tasks
    }
}
