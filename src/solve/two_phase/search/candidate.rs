//! Turns a sequence that ends phase 1 into the candidates with which phase 2 begins.
//!
//! The block that ends phase 1 can turn its faces either way, and so can the block that begins the tail:
//! the difference is a half turn, which belongs to phase 2. So one sequence gives up to 16 candidates.

use super::branchless::BranchlessVec;
use super::shared::Search;
use super::stack::{Node, Stack};
use crate::solve::two_phase::coords::coset::Coset;
use crate::solve::two_phase::coords::perm::{Perm, Perms};
use crate::solve::two_phase::coords::space::Space;
use crate::solve::two_phase::coords::turns::{Path, Turn, TurnSet, half, set_bits};
use crate::solve::two_phase::cost::model::{Context, Ticks};
use crate::solve::two_phase::tables::table::Probe;
use crate::solve::two_phase::tables::word::{NO_TURN, are_paired};

/// A sequence that ends phase 1.
type End = Node<Coset, Root>;

/// What a node of phase 1 descends from. Its path begins with the tail.
#[derive(Clone, Copy, Default)]
pub(super) struct Root {
    pub variant: u8,
    pub tail_length: u8,
}

/// What a node of phase 2 descends from.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub root: Root,
    /// The tail, then phase 1.
    pub path: Path,
}

impl Candidate {
    /// The whole solution.
    pub fn around(self, phase_2: Path) -> Vec<Turn> {
        let tail_length = self.root.tail_length.into();
        self.path.iter().skip(tail_length).chain(phase_2.iter()).chain(self.path.iter().take(tail_length)).collect()
    }

    /// What its phase 1 costs, and how that ends.
    fn phase_1(self, search: &Search) -> (Ticks, Context) {
        let turns = self.path.iter().skip(self.root.tail_length.into());
        turns.fold((0, search.first_context(self.root.variant.into())), |(cost, context), turn| {
            let row = &search.rows[context.row()];
            (cost + Ticks::from(row.cost[turn]), row.next[turn])
        })
    }
}

/// A candidate while it goes through the sieve.
#[derive(Clone, Copy, Default)]
struct Reversal {
    state: Perm,
    /// Which sequence it comes from.
    end: u32,
    /// Bits for the turns that go the other way: the last two of phase 1, and the first two of the tail.
    turns: u8,
}

pub(super) struct Candidates<'a> {
    search: &'a Search<'a>,
    all: BranchlessVec<Reversal>,
    probes: Vec<Probe>,
    least: Vec<Ticks>,
    passed: BranchlessVec<Reversal>,
}

impl<'a> Candidates<'a> {
    pub fn new(search: &'a Search<'a>) -> Self {
        Candidates {
            search,
            all: BranchlessVec::new(),
            probes: Vec::new(),
            least: Vec::new(),
            passed: BranchlessVec::new(),
        }
    }

    /// Puts on `phase_2` each candidate of `ends` that may be solved for a total of at most `most`.
    pub fn begin(&mut self, ends: &[End], most: Ticks, phase_2: &mut Stack<Perms, Candidate>) {
        self.replay(ends, phase_2.space);
        self.sift(ends, most, phase_2);
        for &Reversal { state, end, turns } in self.passed.take_all() {
            let end = &ends[end as usize];
            let found = Candidate { root: end.origin, path: end.path };
            let reverse = |path: Path, bit| path.reversed_back(if bit < 2 { bit } else { path.len() + 1 - bit });
            let candidate = Candidate { path: set_bits(turns.into()).fold(end.path, reverse), ..found };
            let mut cost = spent(self.search, end);
            let mut context = end.context;
            if self.search.model.minds_direction && turns % 4 != 0 {
                let before = found.phase_1(self.search);
                let after = candidate.phase_1(self.search);
                cost = cost - before.0 + after.0;
                context = after.1;
            }
            let node = Node { path: Path::EMPTY, state, cost, context: context.unordered(), origin: candidate };
            if state == Perm::SOLVED { &mut phase_2.arrived } else { &mut phase_2.nodes }.push(node);
        }
    }

    /// Makes each sequence's turns on the order of the pieces.
    #[inline(never)]
    fn replay(&mut self, ends: &[End], perms: &Perms) {
        let mut all = self.all.adder(16 * ends.len());
        for (end, &Node { path, origin: root, .. }) in (0..).zip(ends) {
            let length = path.len();
            let tail_length = root.tail_length.into();
            let mut rest = path;
            let mut state = Perm::SOLVED;
            let mut first = [NO_TURN; 2];
            for _ in tail_length..length {
                state = perms.of_turn(rest.pop()).then(&state);
            }
            state = self.search.variants[usize::from(root.variant)].perm.then(&state);
            for _ in 0..tail_length {
                first = [rest.pop(), first[0]];
                state = perms.of_turn(first[0]).then(&state);
            }
            let last = [0, 1].map(|back| if tail_length + back < length { path.back(back) } else { NO_TURN });
            // These are counted in a Gray code, so each differs from the one before in one turn.
            let mut turns = 0;
            let which = |count: usize| count.trailing_zeros() as usize % 2;
            for ending in 0..directions(last) {
                if ending > 0 {
                    state = state.then(perms.of_turn(half(last[which(ending)])));
                    turns ^= 1 << which(ending);
                }
                all.add_if(true, Reversal { state, end, turns });
                for beginning in 1..directions(first) {
                    state = perms.of_turn(half(first[which(beginning)])).then(&state);
                    turns ^= 4 << which(beginning);
                    all.add_if(true, Reversal { state, end, turns });
                }
            }
        }
    }

    #[inline(never)]
    fn sift(&mut self, ends: &[End], most: Ticks, phase_2: &Stack<Perms, Candidate>) {
        let all = self.all.take_all();
        let sieve = &self.search.search_tables.sieve;
        self.probes.clear();
        self.probes.extend(all.iter().map(|it| phase_2.probe(it.state, phase_2.space.reducing(it.state), 0).0));
        // In a loop of their own, these reads overlap.
        self.least.clear();
        self.least.extend(self.probes.iter().map(|&probe| sieve.least(probe)));
        let mut passed = self.passed.adder(all.len());
        for (candidate, &least) in all.iter().zip(&self.least) {
            let end = &ends[candidate.end as usize];
            let lacks_phase_1 = end.context == self.search.first_context(end.origin.variant.into());
            let may_do = spent(self.search, end) + least <= most;
            passed.add_if(may_do | lacks_phase_1 | (candidate.state == Perm::SOLVED), *candidate);
        }
    }
}

/// What the tail and phase 1 cost.
#[inline(always)]
fn spent(search: &Search, end: &End) -> Ticks {
    let unknown_ending = search.variants[usize::from(end.origin.variant)].unknown_ending;
    end.cost - unknown_ending * Ticks::from(end.origin.tail_length == 0)
}

/// In how many ways a block can turn, from its outer turn and the one beside that.
#[inline(always)]
fn directions([outer, inner]: [Turn; 2]) -> usize {
    let is_quarter = |turn| TurnSet::SIDE_QUARTERS.contains(turn);
    1 << (u8::from(is_quarter(outer)) + u8::from(is_quarter(outer) & is_quarter(inner) & are_paired(outer, inner)))
}
