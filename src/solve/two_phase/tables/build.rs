//! Fills the tables of both phases, as far from their goals as a memory budget allows.
//!
//! Every sequence within reach is walked backwards from the goal. The cheap ones go through
//! Dijkstra's algorithm, which drops repeats and mirror images; threads then walk on from there.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::io;
use std::iter;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::table::{BUCKET_BYTES, Probe, SLOTS, Table, UnfinishedTable, Writer};
use super::word::{Way, Word, are_paired};
use crate::solve::two_phase::coords::coset::COSETS;
use crate::solve::two_phase::coords::perm::PERMS;
use crate::solve::two_phase::coords::space::Space;
use crate::solve::two_phase::coords::symmetry::{SYMMETRIES, Symmetry, UPRIGHT};
use crate::solve::two_phase::coords::turns::inverse;
use crate::solve::two_phase::cost::model::{Context, Model, Ticks};
use crate::solve::two_phase::workers;

/// The share of slots that a table is planned to fill.
const LOAD: f64 = 0.85;
/// A table's size is foretold from a trial table this many times smaller.
const TRIAL_RATIO: usize = 8;

const PHASE_2_SHARE: f64 = 0.1;
/// Phase 2 gets what phase 1 leaves: at least that share of the memory, and at least this. That
/// reaches beyond the phase 2 of a robot's good solutions, and keeps first answers quick.
const LEAST_PHASE_2_BYTES: usize = 2 << 20;

/// The share of the reported progress that phase 1's table takes.
const PHASE_1_PROGRESS: f32 = 0.8;
/// The share that phase 2's table takes.
const PHASE_2_PROGRESS: f32 = 0.2;
/// Symmetry and repeats leave fewer entries than sequences, but never fewer than one in this many.
const MAX_SEQUENCES_PER_ENTRY: f64 = 200.0;
/// Every trial table is larger than this.
const MIN_TRIAL_BYTES: usize = 1 << 12;
/// A build asks for one seed, from which a thread walks on, for this many buckets.
const BUCKETS_PER_SEED: usize = 32;
/// It asks for this many seeds on top, however small the table is.
const MIN_SEEDS: usize = 200;
/// Progress is reported once in this many seeds.
const SEEDS_PER_REPORT: usize = 256;
/// How many entries a thread queues before it writes them to the table.
const WRITE_BATCH: usize = 128;

/// Why there are no large tables.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error("building the tables was cancelled")]
    Cancelled,
    #[error("no memory for the tables ({0}); lower `solver.memory_mb` or --memory-mb")]
    Memory(#[from] io::Error),
}

pub(in crate::solve) struct Tables {
    pub phase_1: Table,
    pub phase_2: Table,
}

/// One build of a pair of tables.
pub(in crate::solve) struct Builder<'a> {
    pub model: &'a Model,
    pub threads: usize,
    pub progress: &'a (dyn Fn(f32) + Sync),
    pub cancel: &'a AtomicBool,
}

impl Builder<'_> {
    pub fn tables(&self, bytes: usize) -> Result<Tables, BuildError> {
        let for_phase_1 = bytes - ((bytes as f64 * PHASE_2_SHARE) as usize).max(LEAST_PHASE_2_BYTES);
        let phase_1 = self.largest(&*COSETS, for_phase_1, &|done| (self.progress)(PHASE_1_PROGRESS * done))?;
        let left = bytes - phase_1.bytes().len();
        let phase_2 =
            self.largest(&*PERMS, left, &|done| (self.progress)(PHASE_1_PROGRESS + PHASE_2_PROGRESS * done))?;
        (self.progress)(1.0);
        Ok(Tables { phase_1, phase_2 })
    }

    /// The table with the greatest reach that fits in `bytes`.
    fn largest<S: Space>(&self, space: &S, bytes: usize, progress: &(dyn Fn(f32) + Sync)) -> Result<Table, BuildError> {
        let room = |bytes: usize| (bytes / BUCKET_BYTES * SLOTS) as f64 * LOAD;
        let sequences = self.model.rests_up_to(S::TURNS, MAX_SEQUENCES_PER_ENTRY * room(bytes));
        let mut sizes: Vec<usize> =
            iter::successors(Some(bytes), |size| Some(size / TRIAL_RATIO).filter(|&size| size > MIN_TRIAL_BYTES))
                .collect();
        // This ratio falls as the reach grows, and ever more slowly. Each forecast expects only
        // some of the last fall again, and so errs on the safe side.
        let mut entries_per_sequence = 1.0;
        let mut last_measured = None;
        loop {
            let size = sizes.pop().unwrap_or(bytes);
            let fitting = sequences.partition_point(|count| count * entries_per_sequence <= room(size));
            let reach = fitting.saturating_sub(1);
            let buckets = (sequences[reach] * entries_per_sequence / LOAD) as usize / SLOTS;
            let buckets = buckets.min(size / BUCKET_BYTES);
            let table = self.fill(space, reach as Ticks, buckets, if sizes.is_empty() { progress } else { &|_| () })?;
            if sizes.is_empty() {
                return Ok(table);
            }
            let measured = table.summary.entries as f64 / sequences[reach];
            let fall = last_measured.replace(measured).map_or(1.0, |last| measured / last);
            entries_per_sequence = measured * fall.clamp(0.5, 1.0).sqrt();
        }
    }

    pub fn fill<S: Space>(
        &self,
        space: &S,
        reach: Ticks,
        buckets: usize,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Table, BuildError> {
        let mut unfinished = UnfinishedTable::new(buckets, reach)?;
        let writer = unfinished.writer();
        let least_approaches = self.model.least_approaches();
        let filler = || Filler {
            space,
            model: self.model,
            least_approaches: &least_approaches,
            symmetries: &SYMMETRIES,
            key_offsets: self.model.key_offsets(),
            writer,
            reach,
            queue: Vec::new(),
        };
        let seeds = filler().seeds(buckets / BUCKETS_PER_SEED + MIN_SEEDS);
        let next = AtomicUsize::new(0);
        let work = || {
            let mut filler = filler();
            loop {
                let at = next.fetch_add(1, Relaxed);
                let Some(&seed) = seeds.get(at).filter(|_| !self.cancel.load(Relaxed)) else { break };
                filler.walk(seed);
                if at.is_multiple_of(SEEDS_PER_REPORT) {
                    progress(at as f32 / seeds.len() as f32);
                }
            }
            filler.flush();
        };
        workers::run(self.threads, work);
        if self.cancel.load(Relaxed) { Err(BuildError::Cancelled) } else { Ok(unfinished.finish()?) }
    }
}

/// The end of a sequence that leads away from the goal.
#[derive(Clone, Copy)]
struct Visit<State> {
    state: State,
    context: Context,
    cost: Ticks,
    /// The way back.
    way: Way,
}

struct Filler<'a, S> {
    space: &'a S,
    model: &'a Model,
    least_approaches: &'a [Ticks],
    symmetries: &'a [Symmetry],
    key_offsets: [u64; UPRIGHT],
    writer: Writer<'a>,
    reach: Ticks,
    /// Entries whose buckets are on their way from memory.
    queue: Vec<(Probe, Word, Ticks)>,
}

impl<S: Space> Filler<'_, S> {
    /// Records the cheapest sequences, and returns about `wanted` distinct ones to walk on from.
    fn seeds(mut self, wanted: usize) -> Vec<Visit<S::State>> {
        let mut visits: Vec<Visit<S::State>> =
            vec![Visit { state: S::GOAL, context: Context::START, cost: 0, way: Way::EMPTY }];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        let mut seen = HashSet::new();
        let mut seeds = Vec::new();
        while let Some(Reverse((_, at))) = queue.pop() {
            // Its image, which is dropped, may lead the pair that it does not.
            let visit = Visit { context: visits[at].context.unordered(), ..visits[at] };
            let image = |(key, symmetry): (u64, usize)| {
                let offset = self.key_offsets[symmetry];
                let symmetry = &self.symmetries[symmetry];
                (
                    key + offset,
                    visit.context.image(symmetry, self.model.minds_order),
                    visit.way.word::<S>(symmetry).code(),
                )
            };
            if !seen.insert(self.space.keys(visit.state).map(image).min()) {
                continue;
            }
            if visits.len() >= wanted {
                seeds.push(visit);
                continue;
            }
            self.record_turns(visit, |_, next| {
                queue.push(Reverse((next.cost, visits.len())));
                visits.push(next);
            });
        }
        self.flush();
        // Cheap seeds have the most work behind them. Mixing them in keeps the progress even.
        seeds.sort_by_cached_key(|seed| {
            self.space.keys(seed.state).next().map(|(key, _)| key.wrapping_mul(0x9E37_79B9_7F4A_7C15))
        });
        seeds
    }

    fn walk(&mut self, visit: Visit<S::State>) {
        self.record_turns(visit, Self::walk);
    }

    /// Records the way back from each turn after `visit`, and goes on where more may be in reach.
    #[inline]
    fn record_turns(&mut self, visit: Visit<S::State>, mut go_on: impl FnMut(&mut Self, Visit<S::State>)) {
        let row = self.model.row(visit.context);
        let alone = self.model.row(Context::START);
        for turn in row.possible.and(if visit.context == Context::START { S::LEAVING } else { S::TURNS }).iter() {
            let cost = visit.cost + Ticks::from(row.cost[turn]);
            let rest = (cost - Ticks::from(alone.cost[turn])).max(0);
            // The whole of a way's last block must be needed to arrive.
            let is_idle =
                visit.way.only_turn().is_some_and(|last| are_paired(last, turn) && !S::LEAVING.contains(turn));
            if rest > self.reach || is_idle {
                continue;
            }
            let state = self.space.after(visit.state, turn);
            let way = visit.way.behind(inverse(turn));
            for (key, symmetry) in self.space.keys(state) {
                self.queue.push((
                    self.writer.probe(key + self.key_offsets[symmetry]),
                    way.word::<S>(&self.symmetries[symmetry]),
                    rest,
                ));
            }
            if self.queue.len() >= WRITE_BATCH {
                self.flush();
            }
            let is_repeat = !self.model.minds_order && !row.wanted(visit.context).contains(turn);
            if cost + self.least_approaches[row.next[turn].row()] <= self.reach && !is_repeat {
                go_on(self, Visit { state, context: row.next[turn], cost, way });
            }
        }
    }

    fn flush(&mut self) {
        self.queue.iter().for_each(|&(probe, ..)| self.writer.prefetch(probe));
        for (probe, word, rest) in self.queue.drain(..) {
            self.writer.write(probe, word, rest);
        }
    }
}
