//! One search: rounds with a rising bound on the cost of phase 1, and the best answer so far.
//!
//! A solution is phase 1, then phase 2, then a tail that may be empty. The tail is chosen first and
//! applied to the cube beforehand (as pre-moves), and it counts towards the bound. A round finds
//! every solution under its bound whose phase 2 is not much beyond the table. So a finished round
//! whose bound reaches the best answer's cost has proved that answer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::build::Tables;
use super::limits::Limits;
use super::model::{Context, Model, Row, Ticks};
use super::price::{Order, Pricer, Start};
use super::round::{Round, Schedule};
use super::tail::Task;
use super::turns::Turn;
use super::view::View;
use super::walk::Walker;
use super::workers;
use crate::cube::Cube;

/// Rounds below this many nodes take less time than starting threads is worth.
const NODES_FOR_THREADS: f64 = 20_000.0;

/// No limit stops a search before this many nodes, which take under a millisecond and are enough for
/// a nearly solved cube.
const LEAST_NODES: u64 = 10_000;

/// Tables, and the schedule that suits them.
pub(super) struct Guide {
    pub tables: Tables,
    schedule: Schedule,
}

impl Guide {
    pub fn new(tables: Tables, model: &Model) -> Guide {
        Guide { schedule: Schedule::new(model, &tables), tables }
    }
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
    /// The model's rows, then the first row of each view.
    pub rows: Vec<Row>,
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
        let (began, views) = (Instant::now(), View::all(cube, start, pricer, model));
        Search {
            began,
            time: limits.time_allowed(),
            rows: model
                .merged_rows
                .iter()
                .copied()
                .chain(views.iter().map(|view| model.opening(&view.opening)))
                .collect(),
            views,
            best: Mutex::new(None),
            ceiling: AtomicI32::new(Ticks::MAX),
            nodes: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
            model,
            guide,
            pricer,
            start,
            limits,
        }
    }

    pub fn run(self) -> Outcome {
        let (mut round, mut expected_nodes) = (self.guide.schedule.first(self.views.len()), 0.0);
        let mut one_view = (1.0, Duration::ZERO);
        // A round can be too small for its walker ever to report.
        while self.report(0) {
            let (nodes_before, began) = (self.count(0), Instant::now());
            self.search_round(&round, expected_nodes >= NODES_FOR_THREADS);
            if round.covers(self.ceiling()) {
                break;
            }
            if round.tails.0 < 0 {
                let views = round.views.len() as f64;
                one_view = ((self.count(0) - nodes_before) as f64 / views, began.elapsed().div_f64(views));
            }
            let (next, growth) = self.guide.schedule.next(
                &round,
                [self.views.len(), self.limits.threads],
                self.affordable(one_view),
                self.ceiling(),
            );
            expected_nodes = growth * one_view.0 * next.views.len() as f64;
            round = next;
        }
        let proven = self.is_going();
        let answer = self.best.into_inner().unwrap_or_else(PoisonError::into_inner);
        Outcome { answer, nodes: self.nodes.into_inner(), proven }
    }

    /// How many views of this many nodes and this duration the budget still has room for.
    fn affordable(&self, (nodes, took): (f64, Duration)) -> f64 {
        let by_nodes = self.limits.nodes.map(|limit| limit.saturating_sub(self.count(0)) as f64 / nodes);
        let by_time = self.time.map(|time| time.saturating_sub(self.began.elapsed()).div_duration_f64(took));
        by_nodes.into_iter().chain(by_time).fold(f64::MAX, f64::min)
    }

    fn search_round(&self, round: &Round, on_threads: bool) {
        let tasks = Task::all(self, round);
        let next = AtomicUsize::new(0);
        let work = || {
            let mut walker = Walker::new(self, round);
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)).filter(|_| self.is_going()) {
                walker.walk(task.view, task.tail, task.with_longer);
            }
            walker.finish();
        };
        if on_threads { workers::run(self.limits.threads, work) } else { work() }
    }

    pub fn first_context(&self, view: usize) -> Context {
        Context::new(self.model.merged_rows.len() + view, true)
    }

    /// `None` while there is no answer.
    pub fn known_ceiling(&self) -> Option<Ticks> {
        Some(self.ceiling()).filter(|&ceiling| ceiling != Ticks::MAX)
    }

    fn ceiling(&self) -> Ticks {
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
        if spent && nodes >= LEAST_NODES {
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
        let price = self.pricer.price(self.start, &turns, Order::Free);
        let short_enough = |turns: &[Turn]| self.limits.max_moves.is_some_and(|most| turns.len() <= most);
        let rank = |turns: &[Turn], price: u32| (!short_enough(turns), price, turns.len());
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        if best.as_ref().is_none_or(|best| rank(&turns, price) < rank(&best.turns, best.price)) {
            self.ceiling.fetch_min(self.model.ceiling(price, turns.len()), Relaxed);
            self.stopped.fetch_or(short_enough(&turns), Relaxed);
            *best = Some(Answer { turns, price });
        }
    }
}
