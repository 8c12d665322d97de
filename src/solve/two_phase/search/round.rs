//! Sets the cost bounds of each round of the search, and how they rise from round to round.
//!
//! The constants here were tuned on the endless turntable. All are flat near their best values.

use std::ops::Range;

use crate::solve::two_phase::coords::turns::TurnSet;
use crate::solve::two_phase::coords::{coset, perm};
use crate::solve::two_phase::cost::model::{Context, Model, Ticks};
use crate::solve::two_phase::tables::build::Tables;

/// By how many average turns [`Bounds::listed`] exceeds [`Bounds::tried`] in phase 1.
const LISTED_TURNS: f64 = 0.95;
/// By how many average turns a tail may eat into what the table reaches. Beyond that, nearly every
/// look-up fails.
const TAIL_TURNS: f64 = 0.35;
/// Look-ups spent on trying turns in phase 2, for each that it takes to find a candidate.
const PHASE_2_EFFORT: f64 = 0.02;
/// Until there is an answer, phase 2 tries so hard that about one candidate in this many has one.
const CANDIDATES_FOR_FIRST_ANSWER: f64 = 50.0;
/// How many times larger than the one before a round is, where the budget allows.
const GROWTH: f64 = 16.0;
/// How many times larger the last full round may be.
const LAST_GROWTH: f64 = 128.0;

/// One look-up covers the seven or so turns that may come next in phase 2.
const TURNS_PER_LOOK_UP: f64 = 7.0;
/// Sequences are counted up to this many, to measure how fast their number grows with cost.
const GROWTH_SAMPLE: f64 = 1e8;
/// If the budget allows less growth than this, the next round takes longer tails and keeps its bound.
const MIN_GROWTH: f64 = 2.5;

pub(in crate::solve) struct Round {
    /// The round takes tails that cost more than the first and at most the second.
    pub tails: (Ticks, Ticks),
    pub variants: Range<usize>,
    /// The bound up to which every variant has been searched before.
    finished: Ticks,
    /// Of phase 1 and the tail together.
    phase_1: Bounds,
    /// Of whole solutions.
    total: Bounds,
    /// How much further phase 2 goes for as long as there is no answer at all.
    first_extra: Ticks,
}

#[derive(Clone, Copy)]
pub(in crate::solve) struct Bounds {
    /// Every sequence up to this cost is found, by trying turns where the table does not reach.
    pub tried: Ticks,
    /// Dearer ones are followed up to this cost where the table lists them, which takes no trying.
    pub listed: Ticks,
}

impl Round {
    /// The bounds that hold while nothing above `ceiling` is wanted; `None` if there is no answer yet.
    /// A first answer above `aim` is worth no extra effort.
    pub fn bounds(&self, ceiling: Option<Ticks>, aim: Ticks) -> [Bounds; 2] {
        let each = |bounds: Bounds, change: &dyn Fn(Ticks) -> Ticks| Bounds {
            tried: change(bounds.tried),
            listed: change(bounds.listed),
        };
        match ceiling {
            Some(ceiling) => [self.phase_1, self.total].map(|bounds| each(bounds, &|bound| bound.min(ceiling))),
            None => [self.phase_1, each(self.total, &|bound| (bound + self.first_extra).min(aim.max(bound)))],
        }
    }

    /// Whether the round sees every solution up to `cost`.
    pub fn covers(&self, cost: Ticks) -> bool {
        self.phase_1.tried >= cost
    }
}

/// Plans the rounds for one model and its tables.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Schedule {
    typical: Ticks,
    listed_margin: Ticks,
    /// What a tail must leave to phase 1.
    least_phase_1: Ticks,
    /// What phase 2 may cost after the dearest phase 1.
    phase_2_allowance: Ticks,
    /// The same while there is no answer at all.
    first_allowance: Ticks,
    /// By how much the number of sequences grows with one tick.
    growth_per_tick: f64,
}

impl Schedule {
    pub fn new(model: &Model, tables: &Tables) -> Schedule {
        let turns = |share: f64| (share * f64::from(model.typical)) as Ticks;
        let [phase_1, phase_2] = [tables.phase_1.summary, tables.phase_2.summary];
        let allowance = |look_ups: f64| {
            phase_2.reach
                + model.sequences_up_to(TurnSet::PHASE_2, TURNS_PER_LOOK_UP * look_ups.max(1.0)).len() as Ticks
                - 1
        };
        let per_candidate = model.keys_per_state() * coset::KEYS as f64 / phase_1.entries.max(1) as f64;
        let per_solution = model.keys_per_state() * perm::KEYS as f64 / phase_2.entries.max(1) as f64;
        let counts = model.sequences_up_to(TurnSet::ALL, GROWTH_SAMPLE);
        let half = counts.len() / 2;
        let last = counts.len() - 1;
        Schedule {
            typical: model.typical,
            listed_margin: turns(LISTED_TURNS),
            least_phase_1: phase_1.reach + model.row(Context::START).cheapest - turns(TAIL_TURNS),
            phase_2_allowance: allowance(PHASE_2_EFFORT * per_candidate),
            first_allowance: allowance(per_solution / CANDIDATES_FOR_FIRST_ANSWER),
            growth_per_tick: (counts[last] / counts[half]).powf(1.0 / (last - half) as f64),
        }
    }

    pub fn first(&self, variants: usize) -> Round {
        self.round(0, 0..variants)
    }

    /// The round after `last`, and how many times more work a variant has in it than in the last full
    /// round. The budget has room for `affordable` of those variants; no bound need pass `ceiling`.
    ///
    /// Each full round repeats the one before, so steps are large. The last one must fit, since it
    /// meets its cheap candidates, which are the best, no sooner than its dear ones. So it takes
    /// `at_once` variants at a time, and each part is sized by how long the one before took. What is
    /// left after it goes to longer tails, which repeat nothing.
    pub fn next(&self, last: &Round, [all, at_once]: [usize; 2], affordable: f64, ceiling: Ticks) -> (Round, f64) {
        let bound = last.phase_1.tried;
        let longest_tail = last.tails.1;
        // A round of a few nodes takes longer than it foretells. Parts that prove far too small begin again.
        let from = if affordable > GROWTH * all as f64 { 0 } else { last.variants.end % all };
        let fitting = affordable / (all - from) as f64;
        if from == 0 && fitting < MIN_GROWTH && (0..bound / 2).contains(&longest_tail) {
            let tails = (longest_tail, longest_tail + (self.typical / 4).max(1));
            return (Round { tails, variants: 0..all, ..*last }, 1.0);
        }
        let (growth, variants) = match from > 0 || fitting < LAST_GROWTH {
            true => (fitting, from..from + at_once.clamp(1, all - from)),
            false => ((fitting / LAST_GROWTH * 2.0).min(GROWTH), 0..all),
        };
        let finished = if from == 0 { bound } else { last.finished };
        let step = |growth: f64| growth.log(self.growth_per_tick).round() as Ticks;
        let next = bound.saturating_add(step(growth)).max(finished + step(2.0).max(1));
        let mut round = Round { finished, ..self.round(next.min(ceiling), variants) };
        if round.covers(ceiling) {
            // Other variants and tails would only meet the same solutions again.
            round = Round { variants: 0..1, tails: (-1, 0), ..round };
        }
        (round, self.growth_per_tick.powi(next - bound))
    }

    fn round(&self, bound: Ticks, variants: Range<usize>) -> Round {
        let listed = bound + self.listed_margin;
        let total = listed + self.phase_2_allowance;
        Round {
            // A tail over half the bound is a phase 1 of the inverse cube, and found as that.
            tails: (-1, (listed - self.least_phase_1).clamp(0, bound / 2)),
            variants,
            finished: -1,
            // Cheap rounds keep to the usual effort, so that a nearly solved cube gets its few moves first.
            first_extra: if bound > self.least_phase_1 {
                (self.first_allowance - self.phase_2_allowance).max(0)
            } else {
                0
            },
            phase_1: Bounds { tried: bound, listed },
            total: Bounds { tried: total, listed: total + self.typical },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_gets_its_share_of_a_budget_though_work_grows_faster_than_foretold() {
        let schedule = Schedule {
            typical: 25,
            listed_margin: 20,
            least_phase_1: 180,
            phase_2_allowance: 200,
            first_allowance: 200,
            growth_per_tick: 1.11,
        };
        for (budget, at_once) in [(1e9, 1), (3e10, 1), (2e11, 2), (7e12, 4)] {
            let mut round = schedule.first(6);
            let mut left = budget;
            let mut bounds = [0; 6];
            while round.tails.0 < 0 && left > 0.0 {
                let work = 1.115_f64.powi(round.phase_1.tried);
                left -= work * round.variants.len() as f64;
                bounds[round.variants.clone()].fill(round.phase_1.tried);
                round = schedule.next(&round, [6, at_once], left.max(0.0) / work, Ticks::MAX).0;
            }
            let fair = (budget / 6.0).log(1.115) as Ticks;
            // Six ticks are a factor of two in work.
            assert!(bounds.iter().all(|bound| (bound - fair).abs() <= 6), "{bounds:?} for {fair}");
            assert!(left.abs() < 0.05 * budget, "{left} of {budget} is left");
        }
    }
}
