//! Runs one search, as rounds with a rising bound on the cost of phase 1, and keeps the best answer so far.
//!
//! A solution is phase 1, then phase 2, then a tail that may be empty. The tail is chosen first and
//! applied to the cube beforehand (as pre-moves), and it counts towards the bound. A round finds
//! every solution under its bound whose phase 2 is not much beyond the table. So a finished round
//! whose bound reaches the best answer's cost has proved that answer.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::round::Round;
use super::shared::{Outcome, Search};
use super::tail::Task;
use super::walk::Walker;
use crate::solve::two_phase::workers;

/// Rounds below this many nodes take less time than starting threads is worth.
const NODES_FOR_THREADS: f64 = 20_000.0;

pub(in crate::solve) fn run(search: Search) -> Outcome {
    let mut round = search.search_tables.schedule.first(search.variants.len());
    let mut expected_nodes = 0.0;
    let mut one_variant = (1.0, Duration::ZERO);
    // A round can be too small for its walker ever to report.
    while search.report(0) {
        let nodes_before = search.count(0);
        let began = Instant::now();
        search_round(&search, &round, expected_nodes >= NODES_FOR_THREADS);
        if round.covers(search.ceiling()) {
            break;
        }
        if round.tails.0 < 0 {
            let variants = round.variants.len() as f64;
            one_variant = ((search.count(0) - nodes_before) as f64 / variants, began.elapsed().div_f64(variants));
        }
        let (next, growth) = search.search_tables.schedule.next(
            &round,
            [search.variants.len(), search.limits.threads],
            search.affordable(one_variant),
            search.ceiling(),
        );
        expected_nodes = growth * one_variant.0 * next.variants.len() as f64;
        round = next;
    }
    search.into_outcome()
}

fn search_round(search: &Search, round: &Round, on_threads: bool) {
    let tasks = Task::all(search, round);
    let next = AtomicUsize::new(0);
    let work = || {
        let mut walker = Walker::new(search, round);
        while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)).filter(|_| search.is_running()) {
            walker.walk(task.variant, task.tail, task.with_longer);
        }
        walker.finish();
    };
    if on_threads { workers::run(search.limits.threads, work) } else { work() }
}
