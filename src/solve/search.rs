//! One search: rounds with a rising bound on the cost of phase 1, and the best answer so far.
//!
//! A solution is phase 1, then phase 2, then a tail that may be empty. The tail is chosen first and
//! applied to the cube beforehand (as pre-moves), and it counts towards the bound. A round finds
//! every solution under its bound whose phase 2 is not much beyond the table. So a finished round
//! whose bound reaches the best answer's cost has proved that answer.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use super::build::Tables;
use super::coset::KEYS;
use super::limits::Limits;
use super::model::{Model, Ticks};
use super::price::{Pricer, Start};
use super::turns::{Turn, TurnSet};
use super::view::View;
use super::walk::{Task, Walker};
use super::workers;
use crate::cube::Cube;

/// Rounds below this many nodes take less time than starting threads is worth.
const NODES_FOR_THREADS: f64 = 50_000.0;

const PHASE_2_EFFORT: f64 = 0.5;
const LAST_ROUND: f64 = 1.1;
const TAIL_TURNS: f64 = 0.0;

/// Tables, and how far beyond them a search should go.
pub(super) struct Guide {
    pub tables: Tables,
    /// How much phase 2 may cost after the dearest phase 1 of a round.
    phase_2_allowance: Ticks,
    /// By how much the number of sequences grows with one tick.
    growth: f64,
}

impl Guide {
    pub fn new(tables: Tables, model: &Model) -> Guide {
        // It pays to spend about as many look-ups on a candidate as it took to find it.
        let look_ups = PHASE_2_EFFORT * KEYS as f64 / tables.phase_1.entries.max(1) as f64;
        let beyond_table = model.sequences_up_to(TurnSet::PHASE_2, 7.0 * look_ups.max(1.0)).len() as Ticks;
        let counts = model.sequences_up_to(TurnSet::ALL, 1e8);
        let (half, last) = (counts.len() / 2, counts.len() - 1);
        let growth = (counts[last] / counts[half]).powf(1.0 / (last - half) as f64);
        Guide { phase_2_allowance: tables.phase_2.reach + beyond_table - 1, growth, tables }
    }
}

/// The limits of one round.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// Of phase 1 and the tail together.
    pub bound: Ticks,
    pub tail_bound: Ticks,
    /// Of whole solutions.
    pub total_bound: Ticks,
}

pub(super) struct Answer {
    pub turns: Vec<Turn>,
    pub price: u32,
}

pub(super) struct Outcome {
    pub answer: Option<Answer>,
    pub nodes: u64,
    pub proven: bool,
}

/// What the threads of one search share.
pub(super) struct Search<'a> {
    pub model: &'a Model,
    pub guide: &'a Guide,
    pub views: Vec<View>,
    pricer: &'a Pricer,
    start: Start,
    limits: &'a Limits,
    began: Instant,
    time: Option<Duration>,
    best: Mutex<Option<Answer>>,
    /// No solution above this cost can beat `best`.
    ceiling: AtomicI32,
    nodes: AtomicU64,
    stopped: AtomicBool,
    /// Whether to go on past the limits until there is an answer.
    insist: bool,
}

impl<'a> Search<'a> {
    pub fn new(
        cube: &Cube,
        start: Start,
        pricer: &'a Pricer,
        model: &'a Model,
        guide: &'a Guide,
        limits: &'a Limits,
    ) -> Self {
        Search {
            began: Instant::now(),
            time: limits.time_allowed(),
            views: View::all(cube, start, pricer, model),
            best: Mutex::new(None),
            ceiling: AtomicI32::new(Ticks::MAX),
            nodes: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
            insist: false,
            model,
            guide,
            pricer,
            start,
            limits,
        }
    }

    /// Makes the search go on past its limits until it has an answer.
    pub fn insisting(self) -> Self {
        Search { insist: true, ..self }
    }

    pub fn run(self) -> Outcome {
        let (mut bound, mut expected_nodes) = (0, 0.0);
        let proven = loop {
            let (nodes_before, began) = (self.nodes.load(Relaxed), Instant::now());
            self.round(bound, expected_nodes >= NODES_FOR_THREADS);
            let stopped = self.stopped.load(Relaxed);
            if stopped || bound >= self.ceiling() {
                break !stopped;
            }
            let nodes = (self.nodes.load(Relaxed) - nodes_before) as f64;
            let step = self.step(nodes, began.elapsed());
            expected_nodes = nodes * self.guide.growth.powi(step);
            bound = (bound + step).min(self.ceiling());
        };
        let answer = self.best.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        Outcome { answer, nodes: self.nodes.into_inner(), proven }
    }

    /// How far to raise the bound after a round. Each round repeats the one before, so steps are
    /// large; and the last round is sized to end with the budget, since it does its cheap
    /// candidates, which are the best, no sooner than its dear ones.
    fn step(&self, nodes: f64, took: Duration) -> Ticks {
        let by_nodes = self.limits.nodes.map(|limit| limit.saturating_sub(self.nodes.load(Relaxed)) as f64 / nodes);
        let by_time = self.time.map(|time| time.saturating_sub(self.began.elapsed()).div_duration_f64(took));
        let affordable = by_nodes.into_iter().chain(by_time).fold(f64::MAX, f64::min);
        let growth = match affordable {
            _ if self.limits.max_moves.is_some() => 4.0,
            ..20.0 => affordable * LAST_ROUND,
            ..200.0 => affordable / 15.0,
            _ => 10.0,
        };
        (growth.max(2.0).log(self.guide.growth).round() as Ticks).max(1)
    }

    fn round(&self, bound: Ticks, on_threads: bool) {
        // Longer tails leave phase 1 so little that nearly every look-up fails. Those over half the
        // bound are the inverse cube's phase 1.
        let tail_bound = bound - self.guide.tables.phase_1.reach + (self.model.typical as f64 * TAIL_TURNS) as Ticks;
        let tail_bound = tail_bound.min(bound / 2);
        let round = Round { bound, tail_bound, total_bound: bound + self.guide.phase_2_allowance };
        let tasks = Task::all(self, round);
        let next = AtomicUsize::new(0);
        let work = || {
            let mut walker = Walker::new(self, round);
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)).filter(|_| !self.stopped.load(Relaxed)) {
                walker.run(task);
            }
            walker.finish();
        };
        if on_threads { workers::run(self.limits.threads, work) } else { work() }
    }

    pub fn ceiling(&self) -> Ticks {
        self.ceiling.load(Relaxed)
    }

    pub fn is_going(&self) -> bool {
        !self.stopped.load(Relaxed)
    }

    /// Adds to the nodes searched, and gives their total.
    pub fn count(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Counts a walker's nodes, and tells whether it may go on.
    pub fn report(&self, nodes: u64) -> bool {
        let nodes = self.count(nodes);
        let spent = self.limits.nodes.is_some_and(|limit| nodes >= limit)
            || self.time.is_some_and(|time| self.began.elapsed() >= time)
            || self.limits.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed));
        if spent && !(self.insist && self.ceiling() == Ticks::MAX) {
            self.stopped.store(true, Relaxed);
        }
        self.is_going()
    }

    /// Prices a solution of one view exactly, and keeps it if it is the best.
    pub fn offer(&self, view: &View, turns: &[Turn]) {
        if self.model.cost(turns).is_none_or(|cost| cost > self.ceiling()) {
            return;
        }
        let turns = view.real_turns(turns);
        let price = self.pricer.price(self.start, &turns);
        let short_enough = |turns: &[Turn]| self.limits.max_moves.is_some_and(|most| turns.len() <= most);
        let rank = |turns: &[Turn], price: u32| (!short_enough(turns), price, turns.len());
        let mut best = self.best.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if best.as_ref().is_none_or(|best| rank(&turns, price) < rank(&best.turns, best.price)) {
            self.ceiling.fetch_min(self.model.ceiling(price, turns.len()), Relaxed);
            self.stopped.fetch_or(short_enough(&turns), Relaxed);
            *best = Some(Answer { turns, price });
        }
    }
}
