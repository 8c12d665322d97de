//! The work of one search thread: it takes tails through phase 1 and phase 2 to whole solutions.

use std::mem;

use super::candidate::{Candidate, Candidates, Root};
use super::round::{Bounds, Round};
use super::shared::Search;
use super::stack::{BATCH, Node, Stack};
use super::tail::Tail;
use crate::solve::two_phase::coords::coset::{COSETS, Coset, Cosets};
use crate::solve::two_phase::coords::perm::{PERMS, Perms};
use crate::solve::two_phase::coords::turns::Path;

/// Nodes between looks at the clock and the cancel flag: some tens of microseconds.
const REPORT_EVERY: u64 = 1024;

pub(super) struct Walker<'a> {
    search: &'a Search<'a>,
    round: &'a Round,
    phase_1: Stack<'a, Cosets, Root>,
    phase_2: Stack<'a, Perms, Candidate>,
    candidates: Candidates<'a>,
    unreported: u64,
    going: bool,
}

impl<'a> Walker<'a> {
    pub fn new(search: &'a Search<'a>, round: &'a Round) -> Walker<'a> {
        let tables = &search.search_tables.tables;
        let key_offsets = search.model.key_offsets();
        Walker {
            search,
            round,
            phase_1: Stack::new(&COSETS, tables.phase_1.reader(), &search.rows, key_offsets),
            phase_2: Stack::new(&PERMS, tables.phase_2.reader(), &search.rows, key_offsets),
            candidates: Candidates::new(search),
            unreported: 0,
            going: true,
        }
    }

    /// Searches the solutions of one variant that end with `tail`, or with any that extends it.
    pub fn walk(&mut self, variant: usize, tail: Tail, with_longer: bool) {
        if tail.cost > self.round.tails.0 {
            self.start_phase_1(variant, tail);
        }
        if with_longer && self.going {
            tail.longer(self.search, variant, self.round).for_each(|longer| self.walk(variant, longer, true));
        }
    }

    #[inline(always)]
    fn start_phase_1(&mut self, variant: usize, tail: Tail) {
        let root = Node {
            path: tail.path,
            state: self.search.variants[variant].then_cube.apply(tail.coset, 0),
            cost: tail.cost
                + if tail.path == Path::EMPTY { self.search.variants[variant].unknown_ending } else { tail.ending },
            context: self.search.first_context(variant),
            origin: Root { variant: variant as u8, tail_length: tail.path.len() as u8 },
        };
        self.phase_1.nodes.push(root);
        if root.state == Coset::GOAL {
            self.phase_1.arrived.push(root);
        }
        if self.phase_1.nodes.len() >= BATCH {
            self.drain(BATCH);
        }
    }

    /// Works off the nodes that still wait.
    pub fn finish(mut self) {
        self.drain(1);
        self.drain_phase_2(1);
        self.search.count(self.unreported);
    }

    /// Expands nodes until phase 1 holds fewer than `keep`.
    fn drain(&mut self, keep: usize) {
        while self.going && self.phase_1.nodes.len().max(self.phase_1.arrived.len()) >= keep {
            let [phase_1, total] = self.bounds();
            // Leaving the goal of phase 1 and coming back takes five turns or more.
            let detour_up_to = phase_1.listed - 3 * self.search.model.typical;
            self.unreported += self.phase_1.expand(phase_1, detour_up_to) as u64;
            self.candidates.begin(self.phase_1.arrived.take_all(), total.listed, &mut self.phase_2);
            // Few candidates pass the sieve, and the answer should not wait for a full batch of them.
            self.drain_phase_2(if self.unreported >= REPORT_EVERY { 1 } else { BATCH });
        }
    }

    fn drain_phase_2(&mut self, keep: usize) {
        loop {
            if !self.phase_2.arrived.is_empty() {
                self.offer_solutions();
            }
            if self.unreported >= REPORT_EVERY {
                self.going = self.search.report(mem::take(&mut self.unreported));
            }
            if !self.going || self.phase_2.nodes.len() < keep {
                break;
            }
            self.unreported += self.phase_2.expand(self.bounds()[1], -1) as u64;
        }
    }

    fn bounds(&self) -> [Bounds; 2] {
        self.round.bounds(self.search.known_ceiling(), self.search.aim)
    }

    fn offer_solutions(&mut self) {
        for Node { origin: candidate, path, .. } in self.phase_2.arrived.take_all() {
            self.search.offer(&self.search.variants[usize::from(candidate.root.variant)], &candidate.around(*path));
        }
        self.going = self.search.is_running();
    }
}
