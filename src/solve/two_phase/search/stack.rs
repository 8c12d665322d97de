//! Holds the nodes of one phase that wait for their table look-up, and expands them in batches.
//!
//! While more cost is left than the table reaches, every turn is tried; from there on, only the
//! words that the table lists. A batch goes through a few short loops that hardly branch, which
//! lets the processor overlap their reads from memory.

use std::hint::select_unpredictable;
use std::mem;

use super::branchless::BranchlessVec;
use super::round::Bounds;
use crate::solve::two_phase::coords::space::Space;
use crate::solve::two_phase::coords::symmetry::{SYMMETRIES, Symmetry, UPRIGHT};
use crate::solve::two_phase::coords::turns::{Path, TURNS, Turn};
use crate::solve::two_phase::cost::model::{Context, Row, Ticks};
use crate::solve::two_phase::tables::table::{Probe, Reader};
use crate::solve::two_phase::tables::word::{NO_TURN, Word, are_paired};

/// Nodes to a batch. Measured: a scattered read takes a third as long among 128 as among 16.
pub(super) const BATCH: usize = 256;

/// The end of a sequence that may lead to a solution.
#[derive(Clone, Copy, Default)]
pub(super) struct Node<State, Origin> {
    pub path: Path,
    pub state: State,
    pub cost: Ticks,
    pub context: Context,
    pub origin: Origin,
}

/// A look-up for the node at some place of the batch.
#[derive(Clone, Copy, Default)]
struct LookUp {
    probe: Probe,
    at: u8,
    symmetry: u8,
    /// The slots that it found, less those that have been read.
    slots: u16,
}

/// A turn to make from the node at some place of the batch.
#[derive(Clone, Copy, Default)]
struct TurnChoice {
    at: u8,
    turn: u8,
}

/// The same for a word.
#[derive(Clone, Copy, Default)]
struct WordChoice {
    word: Word,
    at: u8,
}

pub(super) struct Stack<'a, S: Space, Origin> {
    pub space: &'a S,
    pub nodes: BranchlessVec<Node<S::State, Origin>>,
    /// Nodes that have reached the goal, for the caller to take.
    pub arrived: BranchlessVec<Node<S::State, Origin>>,
    table: Reader<'a>,
    rows: &'a [Row],
    symmetries: &'a [Symmetry],
    key_offsets: [u64; UPRIGHT],
    batch: Vec<Node<S::State, Origin>>,
    look_ups: BranchlessVec<LookUp>,
    hits: BranchlessVec<LookUp>,
    /// Look-ups or hits that need another pass.
    again: BranchlessVec<LookUp>,
    chosen: BranchlessVec<TurnChoice>,
    word_choices: BranchlessVec<WordChoice>,
}

impl<'a, S: Space, Origin: Copy + Default> Stack<'a, S, Origin> {
    pub fn new(space: &'a S, table: Reader<'a>, rows: &'a [Row], key_offsets: [u64; UPRIGHT]) -> Self {
        Stack {
            space,
            table,
            rows,
            symmetries: &SYMMETRIES,
            key_offsets,
            nodes: BranchlessVec::new(),
            arrived: BranchlessVec::new(),
            batch: Vec::new(),
            look_ups: BranchlessVec::new(),
            hits: BranchlessVec::new(),
            again: BranchlessVec::new(),
            chosen: BranchlessVec::new(),
            word_choices: BranchlessVec::new(),
        }
    }

    /// Replaces the top nodes by their children, and tells how many they were. Those that reach
    /// the goal also stay on the stack if they cost at most `detour_up_to`.
    pub fn expand(&mut self, bounds: Bounds, detour_up_to: Ticks) -> usize {
        self.batch.clear();
        self.batch.extend_from_slice(self.nodes.take(BATCH));
        // A child that costs less than this has more left than the table reaches.
        let tried_below = bounds.tried - self.table.reach;
        self.request(bounds.listed);
        self.choose_by_trying(tried_below);
        while !self.look_ups.is_empty() {
            self.find_hits();
        }
        while !self.hits.is_empty() {
            self.choose_from_table(tried_below, bounds.listed);
        }
        self.make_children(detour_up_to);
        self.make_word_children(detour_up_to);
        self.batch.len()
    }

    /// The probe for the ways from `state` whose rest costs at most `most`, and the symmetry that they are under.
    #[inline(always)]
    pub fn probe(&self, state: S::State, reducing: u16, most: Ticks) -> (Probe, usize) {
        // The table knows a state under each of its keys, so the first will do.
        let symmetry = reducing.trailing_zeros() as usize % UPRIGHT;
        (self.table.probe(self.space.key_by(state, symmetry) + self.key_offsets[symmetry], most), symmetry)
    }

    #[inline(never)]
    fn request(&mut self, listed: Ticks) {
        let mut reducing = [0; BATCH];
        reducing.iter_mut().zip(&self.batch).for_each(|(found, node)| *found = self.space.reducing(node.state));
        let mut look_ups = mem::replace(&mut self.look_ups, BranchlessVec::new());
        let mut adder = look_ups.adder(BATCH);
        for (at, (node, reducing)) in self.batch.iter().zip(reducing).enumerate() {
            let most = listed - node.cost - self.rows[node.context.row()].cheapest;
            let (probe, symmetry) = self.probe(node.state, reducing, most);
            self.table.prefetch(probe);
            adder.add_if(true, LookUp { probe, at: at as u8, symmetry: symmetry as u8, slots: 0 });
        }
        drop(adder);
        self.look_ups = look_ups;
    }

    #[inline(never)]
    fn choose_by_trying(&mut self, tried_below: Ticks) {
        let rows = self.rows;
        let mut places = [0; BATCH];
        let mut count = 0;
        for (at, node) in self.batch.iter().enumerate() {
            places[count % BATCH] = at as u8;
            count += usize::from(node.cost + rows[node.context.row()].cheapest < tried_below);
        }
        let mut chosen = self.chosen.adder(count * TURNS);
        for &at in &places[..count] {
            let node = &self.batch[usize::from(at)];
            let row = &rows[node.context.row()];
            for turn in row.wanted(node.context).and(S::TURNS).iter() {
                chosen
                    .add_if(node.cost + Ticks::from(row.cost[turn]) < tried_below, TurnChoice { at, turn: turn as u8 });
            }
        }
    }

    /// Reads one bucket for each look-up, and keeps those that go on in the next.
    #[inline(never)]
    fn find_hits(&mut self) {
        let table = self.table;
        let look_ups = self.look_ups.take_all();
        let mut hits = self.hits.adder(look_ups.len());
        let mut again = self.again.adder(look_ups.len());
        for &look_up in look_ups {
            let (slots, spills) = table.slots(look_up.probe);
            hits.add_if(slots != 0, LookUp { slots, ..look_up });
            again.add_if(spills, LookUp { probe: table.next(look_up.probe), ..look_up });
        }
        drop((hits, again));
        mem::swap(&mut self.look_ups, &mut self.again);
        self.look_ups.iter().for_each(|look_up| table.prefetch(look_up.probe));
    }

    /// Reads one slot for each hit, and keeps those that have more.
    #[inline(never)]
    fn choose_from_table(&mut self, tried_below: Ticks, listed: Ticks) {
        let table = self.table;
        let rows = self.rows;
        let symmetries = self.symmetries;
        let batch = &self.batch[..];
        let hits = self.hits.take_all();
        let mut chosen = self.word_choices.adder(hits.len());
        let mut again = self.again.adder(hits.len());
        for &hit in hits {
            let node = &batch[usize::from(hit.at)];
            let row = &rows[node.context.row()];
            let (word, rest) = table.entry(hit.probe, hit.slots.trailing_zeros() as usize);
            let word = word.back(&symmetries[usize::from(hit.symmetry)]);
            let [turn, _] = in_order(row, word.0[0].into(), word.0[1].into());
            let cost = node.cost + Ticks::from(row.cost[turn]);
            let wanted = row.wanted(node.context).contains(turn) & (cost >= tried_below) & (cost + rest <= listed);
            chosen.add_if(wanted, WordChoice { at: hit.at, word });
            let slots = hit.slots & hit.slots.wrapping_sub(1);
            again.add_if(slots != 0, LookUp { slots, ..hit });
        }
        drop((chosen, again));
        mem::swap(&mut self.hits, &mut self.again);
    }

    #[inline(never)]
    fn make_children(&mut self, detour_up_to: Ticks) {
        let space = self.space;
        let rows = self.rows;
        let batch = &self.batch[..];
        let chosen = self.chosen.take_all();
        let mut nodes = self.nodes.adder(chosen.len());
        let mut arrived = self.arrived.adder(chosen.len());
        for choice in chosen {
            let node = &batch[usize::from(choice.at)];
            let turn = usize::from(choice.turn);
            let child = node.then(space, &rows[node.context.row()], turn);
            let has_arrived = (child.state == S::GOAL) & S::LEAVING.contains(turn);
            arrived.add_if(has_arrived, child);
            nodes.add_if((!has_arrived | (child.cost <= detour_up_to)) & !child.path.is_full(), child);
        }
    }

    #[inline(never)]
    fn make_word_children(&mut self, detour_up_to: Ticks) {
        let space = self.space;
        let rows = self.rows;
        let batch = &self.batch[..];
        let word_choices = self.word_choices.take_all();
        let mut nodes = self.nodes.adder(word_choices.len());
        let mut arrived = self.arrived.adder(word_choices.len());
        for choice in word_choices {
            let mut child = batch[usize::from(choice.at)];
            let mut is_possible = true;
            let [mut turn, b, c, d] = choice.word.0.map(usize::from);
            for next in [b, c, d, NO_TURN] {
                let row = &rows[child.context.row()];
                let [now, later] = in_order(row, turn, next);
                is_possible &= row.possible.contains(now) & !child.path.is_full();
                child = child.then(space, row, now);
                turn = later;
                if turn == NO_TURN {
                    break;
                }
            }
            child.context = child.context.closed();
            let has_arrived = (child.state == S::GOAL) & S::LEAVING.contains(child.path.back(0));
            arrived.add_if(is_possible & has_arrived, child);
            nodes.add_if(is_possible & (!has_arrived | (child.cost <= detour_up_to)) & !child.path.is_full(), child);
        }
    }
}

impl<State: Copy, Origin: Copy> Node<State, Origin> {
    /// The node after `turn`; `row` is this one's.
    #[inline(always)]
    fn then(&self, space: &impl Space<State = State>, row: &Row, turn: Turn) -> Self {
        Node {
            path: self.path.then(turn),
            state: space.after(self.state, turn),
            cost: self.cost + Ticks::from(row.cost[turn]),
            context: row.next[turn],
            origin: self.origin,
        }
    }
}

/// Two turns of a word, in the order in which they are searched after `row`.
#[inline(always)]
fn in_order(row: &Row, one: Turn, other: Turn) -> [Turn; 2] {
    let swapped = are_paired(one, other) & !row.next[one].leads_pair();
    [select_unpredictable(swapped, other, one), select_unpredictable(swapped, one, other)]
}
