//! The inner loops of the search: one thread's walk through tails, phase 1 and phase 2.
//!
//! Both phases work alike. While more cost is left than the table reaches, every turn is tried;
//! from there on, only the turns that the table lists. Nodes wait on a stack while their buckets
//! come from memory, and are taken off in batches, so that the walk rarely stalls.

use super::coset::{COSETS, Coset, Cosets};
use super::model::{Context, Model, Row, START, Ticks};
use super::perm::{Perm, TURN_PERMS};
use super::search::{Round, Search};
use super::symmetry::{SYMMETRIES, Symmetry};
use super::table::{Probe, Reader};
use super::turns::{Path, TURNS, Turn, TurnSet};

/// Nodes to a batch: about as many fetches as a core keeps in flight.
const BATCH: usize = 32;
/// Nodes between looks at the clock and the best answer: some tens of microseconds.
const REPORT_EVERY: u64 = 2048;

/// The last turns of a solution. The first is a clockwise quarter turn of a side, and stands for
/// the anticlockwise one too: they differ by a turn of phase 2, so they share phase 1.
#[derive(Clone, Copy)]
struct Tail {
    path: Path,
    coset: Coset,
    context: Context,
    cost: Ticks,
    /// What the last turn costs for being last.
    ending: Ticks,
}

impl Tail {
    const EMPTY: Tail = Tail { path: Path::EMPTY, coset: Coset::GOAL, context: START, cost: 0, ending: 0 };

    /// The tails with one more turn that are within the round's bound.
    fn longer(self, search: &Search, view: usize, round: Round) -> impl Iterator<Item = Tail> {
        let (row, first) = (search.model.row(self.context), self.context == START);
        let turns = if first { TurnSet::SIDE_CLOCKWISE } else { row.wanted };
        turns.iter().filter_map(move |turn| {
            let cost = if first { search.model.least_quarter } else { self.cost + Ticks::from(row.cost[turn]) };
            (cost <= round.tail_bound && !self.path.is_full()).then(|| Tail {
                path: self.path.then(turn),
                coset: COSETS.after(self.coset, turn),
                context: row.next[turn],
                cost,
                ending: search.views[view].ending[turn],
            })
        })
    }
}

/// A share of a round that one thread takes: a tail, with or without those that extend it.
pub(super) struct Task {
    view: usize,
    tail: Tail,
    with_longer: bool,
}

impl Task {
    /// The tasks of a round, largest first so that threads finish together.
    pub fn all(search: &Search, round: Round) -> Vec<Task> {
        let mut tasks: Vec<Task> =
            (0..search.views.len()).map(|view| Task { view, tail: Tail::EMPTY, with_longer: false }).collect();
        let mut next = 0;
        while let Some(&Task { view, tail, with_longer: false }) = tasks.get(next) {
            let with_longer = tail.path.len() == 1;
            tasks.extend(tail.longer(search, view, round).map(|tail| Task { view, tail, with_longer }));
            next += 1;
        }
        tasks
    }
}

#[derive(Clone, Copy)]
struct Node1 {
    /// The tail, then phase 1 so far.
    path: Path,
    probe: Probe,
    coset: Coset,
    context: Context,
    cost: Ticks,
    symmetry: u8,
    origin: Origin,
}

#[derive(Clone, Copy)]
struct Origin {
    view: u8,
    tail_length: u8,
    /// Whether the tail begins with the anticlockwise turn.
    reversed: bool,
}

#[derive(Clone, Copy)]
struct Node2 {
    perm: Perm,
    before: Path,
    path: Path,
    probe: Probe,
    context: Context,
    cost: Ticks,
    origin: Origin,
}

pub(super) struct Walker<'a> {
    search: &'a Search<'a>,
    model: &'a Model,
    cosets: &'a Cosets,
    perms: &'a [Perm; TURNS],
    symmetries: &'a [Symmetry],
    tables: [Reader<'a>; 2],
    round: Round,
    phase_1: Vec<Node1>,
    phase_2: Vec<Node2>,
    unreported: u64,
    going: bool,
}

impl<'a> Walker<'a> {
    pub fn new(search: &'a Search<'a>, round: Round) -> Walker<'a> {
        let tables = &search.guide.tables;
        let mut walker = Walker {
            search,
            model: search.model,
            cosets: &COSETS,
            perms: &TURN_PERMS,
            symmetries: &SYMMETRIES,
            tables: [tables.phase_1.reader(), tables.phase_2.reader()],
            round,
            phase_1: Vec::new(),
            phase_2: Vec::new(),
            unreported: 0,
            going: true,
        };
        walker.heed_ceiling();
        walker
    }

    pub fn run(&mut self, task: &Task) {
        self.start_from(task.view, task.tail, task.with_longer);
    }

    /// Works off the nodes that still wait.
    pub fn finish(mut self) {
        self.drain(1);
        self.search.count(self.unreported);
    }

    fn start_from(&mut self, view: usize, tail: Tail, with_longer: bool) {
        let coset = self.cosets.then(tail.coset, &self.search.views[view].cube);
        let origin = Origin { view: view as u8, tail_length: tail.path.len() as u8, reversed: false };
        self.enter_phase_1(coset, tail.path, START, tail.cost + tail.ending, origin, true);
        self.drain(BATCH);
        if with_longer && self.going && tail.cost + self.model.row(tail.context).cheapest <= self.round.tail_bound {
            for longer in tail.longer(self.search, view, self.round) {
                self.start_from(view, longer, true);
            }
        }
    }

    /// Expands nodes until neither stack holds `keep` of them.
    fn drain(&mut self, keep: usize) {
        while self.going {
            if self.phase_2.len() >= keep {
                self.expand_batch(|walker| &mut walker.phase_2, Self::expand_2);
            } else if self.phase_1.len() >= keep {
                self.expand_batch(|walker| &mut walker.phase_1, Self::expand_1);
            } else {
                break;
            }
            if self.unreported >= REPORT_EVERY {
                self.going = self.search.report(std::mem::take(&mut self.unreported));
                self.heed_ceiling();
            }
        }
    }

    /// Replaces the top nodes of a stack by their children.
    #[inline]
    fn expand_batch<N: Copy>(&mut self, stack: impl Fn(&mut Self) -> &mut Vec<N>, expand: impl Fn(&mut Self, &N)) {
        let top = stack(self).len();
        let batch = top.saturating_sub(BATCH)..top;
        self.unreported += batch.len() as u64;
        for at in batch.clone() {
            let node = stack(self)[at];
            expand(self, &node);
        }
        // The last children fill the gap, since order does not matter.
        let stack = stack(self);
        let moved = (stack.len() - top).min(batch.len());
        let from = stack.len() - moved;
        stack.copy_within(from.., batch.start);
        stack.truncate(stack.len() - batch.len());
    }

    fn heed_ceiling(&mut self) {
        let ceiling = self.search.ceiling();
        self.round.bound = self.round.bound.min(ceiling);
        self.round.total_bound = self.round.total_bound.min(ceiling);
    }

    #[inline(always)]
    fn enter_phase_1(
        &mut self,
        coset: Coset,
        path: Path,
        context: Context,
        cost: Ticks,
        origin: Origin,
        may_end: bool,
    ) {
        let (key, symmetry) = self.cosets.key(coset);
        let node =
            Node1 { path, probe: self.tables[0].request(key), coset, context, cost, symmetry: symmetry as u8, origin };
        if coset == Coset::GOAL && may_end {
            self.end_phase_1(&node);
            // Leaving the goal and coming back takes five turns.
            if self.round.bound - cost < 3 * self.model.typical {
                return;
            }
        }
        if !path.is_full() {
            self.phase_1.push(node);
        }
    }

    #[inline]
    fn expand_1(&mut self, node: &Node1) {
        let (row, table) = (self.model.row(node.context), self.tables[0]);
        let opening = self.opening(node.context, node.origin);
        let symmetry = &self.symmetries[usize::from(node.symmetry)];
        let left = self.round.bound - node.cost;
        promising(
            table,
            node.probe,
            |turn| symmetry.turn_back(turn),
            row,
            row.wanted,
            opening,
            left,
            |turn, cost| {
                let coset = self.cosets.after(node.coset, turn);
                let may_end = TurnSet::SIDE_QUARTERS.contains(turn);
                self.enter_phase_1(coset, node.path.then(turn), row.next[turn], node.cost + cost, node.origin, may_end);
            },
        );
    }

    /// Replays the turns of `node` on the pieces' order, and starts phase 2 from there.
    #[inline(never)]
    fn end_phase_1(&mut self, node: &Node1) {
        let mut turns = node.path.iter();
        let apply = |perm: Perm, turn: Turn| perm.then(&self.perms[turn]);
        let tail = turns.by_ref().take(node.origin.tail_length.into()).fold(Perm::SOLVED, apply);
        let perm = turns.fold(tail.then(&self.search.views[usize::from(node.origin.view)].perm), apply);
        self.enter_phase_2(perm, node.path, Path::EMPTY, node.context, node.cost, node.origin);
        if let Some(first) = node.path.iter().next().filter(|_| node.origin.tail_length > 0) {
            let (perm, origin) = (self.perms[first + 1].then(&perm), Origin { reversed: true, ..node.origin });
            self.enter_phase_2(perm, node.path, Path::EMPTY, node.context, node.cost, origin);
        }
    }

    #[inline(always)]
    fn enter_phase_2(&mut self, perm: Perm, before: Path, path: Path, context: Context, cost: Ticks, origin: Origin) {
        let node = Node2 { perm, before, path, probe: self.tables[1].request(perm.key()), context, cost, origin };
        if perm == Perm::SOLVED {
            self.solved(&node);
        } else if !path.is_full() {
            self.phase_2.push(node);
        }
    }

    #[inline]
    fn expand_2(&mut self, node: &Node2) {
        let (row, table) = (self.model.row(node.context), self.tables[1]);
        // Either order of opposite faces may span the two phases.
        let turns = if node.path == Path::EMPTY { row.possible } else { row.wanted }.and(TurnSet::PHASE_2);
        let (opening, left) = (self.opening(node.context, node.origin), self.round.total_bound - node.cost);
        promising(
            table,
            node.probe,
            |turn| turn,
            row,
            turns,
            opening,
            left,
            |turn, cost| {
                let perm = node.perm.then(&self.perms[turn]);
                self.enter_phase_2(
                    perm,
                    node.before,
                    node.path.then(turn),
                    row.next[turn],
                    node.cost + cost,
                    node.origin,
                );
            },
        );
    }

    #[inline]
    fn opening(&self, context: Context, origin: Origin) -> &'a [Ticks; TURNS] {
        if context == START { &self.search.views[usize::from(origin.view)].opening } else { &[0; TURNS] }
    }

    #[cold]
    fn solved(&mut self, node: &Node2) {
        let mut turns: Vec<Turn> = node.before.iter().collect();
        if node.origin.reversed {
            turns[0] += 2;
        }
        turns.extend(node.path.iter());
        turns.rotate_left(node.origin.tail_length.into());
        self.search.offer(&self.search.views[usize::from(node.origin.view)], &turns);
        self.going = self.search.is_going();
        self.heed_ceiling();
    }
}

/// Calls `take` with each of `turns` that may reach the goal for the cost that is `left`, and with
/// what that turn costs.
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn promising(
    table: Reader,
    probe: Probe,
    from_table: impl Fn(Turn) -> Turn,
    row: &Row,
    turns: TurnSet,
    opening: &[Ticks; TURNS],
    left: Ticks,
    mut take: impl FnMut(Turn, Ticks),
) {
    let cost = |turn: Turn| Ticks::from(row.cost[turn]) + opening[turn];
    let mut chosen = TurnSet::NONE;
    table.read(probe, |turn, rest| {
        let turn = from_table(turn);
        chosen = chosen.with(turn, cost(turn) + rest <= left);
    });
    if left - row.cheapest > table.reach {
        chosen = chosen.or(TurnSet::of(|turn| left - cost(turn) > table.reach));
    }
    for turn in chosen.and(turns).iter() {
        take(turn, cost(turn));
    }
}
