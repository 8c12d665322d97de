//! The costs up to which a round of the search looks, and how they rise from round to round.
//!
//! The constants here were tuned on the endless turntable. All are flat near their best values.

use super::build::Tables;
use super::model::{Context, Model, Ticks};
use super::turns::TurnSet;
use super::{coset, perm};

/// By how many average turns [`Bounds::listed`] exceeds [`Bounds::tried`] in phase 1.
const LISTED_TURNS: f64 = 0.8;
/// By how many average turns a tail may eat into what the table reaches. Beyond that, nearly every
/// look-up fails.
const TAIL_TURNS: f64 = 0.55;
/// Look-ups spent on trying turns in phase 2, for each that it takes to find a candidate.
const PHASE_2_EFFORT: f64 = 0.02;
/// Until there is an answer, phase 2 tries so hard that about one candidate in this many has one.
const CANDIDATES_FOR_FIRST_ANSWER: f64 = 50.0;
/// The share of the budget left that the last full round is planned to take.
const LAST_ROUND: f64 = 0.85;
/// How many times larger than the one before a round is, where the budget allows.
const GROWTH: f64 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Round {
    /// The round takes tails that cost more than the first and at most the second.
    pub tails: (Ticks, Ticks),
    /// Whether one view is enough, as it is for a proof.
    pub one_view: bool,
    /// Of phase 1 and the tail together.
    phase_1: Bounds,
    /// Of whole solutions.
    total: Bounds,
    /// How much further phase 2 goes for as long as there is no answer at all.
    first_extra: Ticks,
}

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// Every sequence up to this cost is found, by trying turns where the table does not reach.
    pub tried: Ticks,
    /// Dearer ones are followed up to this cost where the table lists them, which takes no trying.
    pub listed: Ticks,
}

impl Round {
    /// The bounds that hold while nothing above `ceiling` is wanted; `None` if there is no answer yet.
    pub fn bounds(&self, ceiling: Option<Ticks>) -> [Bounds; 2] {
        let each = |bounds: Bounds, change: &dyn Fn(Ticks) -> Ticks| Bounds {
            tried: change(bounds.tried),
            listed: change(bounds.listed),
        };
        match ceiling {
            Some(ceiling) => [self.phase_1, self.total].map(|bounds| each(bounds, &|bound| bound.min(ceiling))),
            None => [self.phase_1, each(self.total, &|bound| bound + self.first_extra)],
        }
    }

    /// Whether the round sees every solution up to `cost`.
    pub fn covers(self, cost: Ticks) -> bool {
        self.phase_1.tried >= cost
    }
}

/// Plans the rounds for one model and its tables.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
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
        // One look-up covers the seven or so turns that may come next.
        let allowance = |look_ups: f64| {
            phase_2.reach + model.sequences_up_to(TurnSet::PHASE_2, 7.0 * look_ups.max(1.0)).len() as Ticks - 1
        };
        let per_candidate = coset::KEYS as f64 / phase_1.entries.max(1) as f64;
        let per_solution = perm::KEYS as f64 / phase_2.entries.max(1) as f64;
        let counts = model.sequences_up_to(TurnSet::ALL, 1e8);
        let (half, last) = (counts.len() / 2, counts.len() - 1);
        Schedule {
            typical: model.typical,
            listed_margin: turns(LISTED_TURNS),
            least_phase_1: phase_1.reach + model.row(Context::START).cheapest - turns(TAIL_TURNS),
            phase_2_allowance: allowance(PHASE_2_EFFORT * per_candidate),
            first_allowance: allowance(per_solution / CANDIDATES_FOR_FIRST_ANSWER),
            growth_per_tick: (counts[last] / counts[half]).powf(1.0 / (last - half) as f64),
        }
    }

    pub fn first(&self) -> Round {
        self.round(0)
    }

    /// The round after `last`, and how many times larger than the last full one it may be. The
    /// budget has room for `affordable` of those; no bound need pass `ceiling`.
    ///
    /// Each full round repeats the one before, so steps are large. The last one is sized to fit,
    /// since it meets its cheap candidates, which are the best, no sooner than its dear ones. What
    /// is left after it goes to longer tails, which repeat nothing.
    pub fn next(&self, last: Round, affordable: f64, ceiling: Ticks) -> (Round, f64) {
        let (bound, longest_tail) = (last.phase_1.tried, last.tails.1);
        if affordable < 2.5 && (0..bound / 2).contains(&longest_tail) {
            let tails = (longest_tail, longest_tail + (self.typical / 4).max(1));
            return (Round { tails, ..last }, 1.0);
        }
        let fitting = affordable * LAST_ROUND;
        let growth = if fitting < 2.0 * GROWTH { fitting } else { (fitting / GROWTH).min(GROWTH) };
        let step = (growth.max(2.0).log(self.growth_per_tick).round() as Ticks).max(1);
        let mut round = self.round((bound + step).min(ceiling));
        if round.covers(ceiling) {
            // Other views and tails would only meet the same solutions again.
            round = Round { one_view: true, tails: (-1, 0), ..round };
        }
        (round, self.growth_per_tick.powi(step))
    }

    fn round(&self, bound: Ticks) -> Round {
        let listed = bound + self.listed_margin;
        let total = listed + self.phase_2_allowance;
        Round {
            // A tail over half the bound is a phase 1 of the inverse cube, and found as that.
            tails: (-1, (listed - self.least_phase_1).clamp(0, bound / 2)),
            one_view: false,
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
