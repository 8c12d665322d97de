//! Finds exactly the cheapest legal cube, given the cost of each colour at each sticker.
//!
//! Corners and edges are each placed by dynamic programming over the set of pieces used, the sum of
//! their turns and the parity of their order. The two halves meet only in their parity.

use std::array;

use super::{ColourCosts, Labels};
use crate::cube::Face;
use crate::cube::pieces::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};

/// ColourCosts by the sum of turns, then by parity.
type ByClass<const SIDES: usize> = [[f32; 2]; SIDES];

/// How a cube breaks the laws that moves keep; all zero for a legal one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::vision) struct Class {
    twist: usize,
    flip: usize,
    swap: usize,
}

impl Class {
    pub const LEGAL: Class = Class { twist: 0, flip: 0, swap: 0 };

    /// The eleven ways to put a cube together wrongly.
    pub fn illegal() -> impl Iterator<Item = Class> {
        (1..12).map(|at| Class { twist: at % 3, flip: at / 3 % 2, swap: at / 6 })
    }
}

/// The cost of a piece at a place, turned by `turn`.
fn placing_cost<const SIDES: usize>(
    costs: &ColourCosts,
    place: &[usize; SIDES],
    piece: &[Face; SIDES],
    turn: usize,
) -> f32 {
    (0..SIDES).map(|side| costs[place[(side + turn) % SIDES]][piece[side].index()]).sum()
}

/// The cost of the piece that suits a place best, whether or not another place wants it too.
pub(in crate::vision) fn best_piece<const SIDES: usize>(
    costs: &ColourCosts,
    place: &[usize; SIDES],
    pieces: &[[Face; SIDES]],
) -> f32 {
    let placings = pieces.iter().flat_map(|piece| (0..SIDES).map(move |turn| placing_cost(costs, place, piece, turn)));
    placings.fold(f32::INFINITY, f32::min)
}

/// No more than any cube's corners and edges cost, and much quicker to find.
pub(super) fn lower_bound(costs: &ColourCosts) -> f32 {
    CORNER_STICKERS.iter().map(|place| best_piece(costs, place, &CORNERS)).sum::<f32>()
        + EDGE_STICKERS.iter().map(|place| best_piece(costs, place, &EDGES)).sum::<f32>()
}

/// The corners, or the edges.
struct Half<const N: usize, const SIDES: usize> {
    places: &'static [[usize; SIDES]; N],
    pieces: &'static [[Face; SIDES]; N],
    /// By place, piece and turn.
    placings: [[[f32; SIDES]; N]; N],
    /// For each set of pieces, the cheapest way to fill the first places with them.
    filled: Vec<ByClass<SIDES>>,
}

/// The members of a set, each with the parity of the members above it.
fn members(mut set: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut parity = 1;
    std::iter::from_fn(move || {
        let piece = set.checked_ilog2()? as usize;
        set ^= 1 << piece;
        parity ^= 1;
        Some((piece, parity))
    })
}

/// Lowers `best` to the cost of `before` followed by one more piece.
#[inline(always)]
fn relax<const SIDES: usize>(best: &mut ByClass<SIDES>, before: &ByClass<SIDES>, turns: &[f32; SIDES], swaps: usize) {
    for (sum, best) in best.iter_mut().enumerate() {
        for (parity, best) in best.iter_mut().enumerate() {
            for (turn, cost) in turns.iter().enumerate() {
                let total = before[(sum + SIDES - turn) % SIDES][parity ^ swaps] + cost;
                *best = if total < *best { total } else { *best };
            }
        }
    }
}

impl<const N: usize, const SIDES: usize> Half<N, SIDES> {
    const ALL: usize = (1 << N) - 1;
    const UNREACHED: ByClass<SIDES> = [[f32::INFINITY; 2]; SIDES];

    fn new(costs: &ColourCosts, places: &'static [[usize; SIDES]; N], pieces: &'static [[Face; SIDES]; N]) -> Self {
        let placings =
            places.map(|place| pieces.map(|piece| array::from_fn(|turn| placing_cost(costs, &place, &piece, turn))));
        let mut filled = vec![Self::UNREACHED; 1 << N];
        filled[0][0][0] = 0.0;
        for set in 1..=Self::ALL {
            let place: &[[f32; SIDES]; N] = &placings[set.count_ones() as usize - 1];
            let mut best = Self::UNREACHED;
            members(set).for_each(|(piece, swaps)| relax(&mut best, &filled[set ^ 1 << piece], &place[piece], swaps));
            filled[set] = best;
        }
        Half { places, pieces, placings, filled }
    }

    fn cost(&self, sum: usize, parity: usize) -> f32 {
        self.filled[Self::ALL][sum][parity]
    }

    /// Writes the colours of the cheapest arrangement in a class.
    fn trace(&self, mut sum: usize, mut parity: usize, labels: &mut Labels) {
        let mut set = Self::ALL;
        for place in (0..N).rev() {
            let choices = members(set).flat_map(|(piece, swaps)| (0..SIDES).map(move |turn| (piece, swaps, turn)));
            let total = |&(piece, swaps, turn): &(usize, usize, usize)| {
                self.filled[set ^ 1 << piece][(sum + SIDES - turn) % SIDES][parity ^ swaps]
                    + self.placings[place][piece][turn]
            };
            let Some((piece, swaps, turn)) = crate::vision::linear::cheapest(choices, total) else { return };
            for side in 0..SIDES {
                labels[self.places[place][(side + turn) % SIDES]] = self.pieces[piece][side].index();
            }
            set ^= 1 << piece;
            sum = (sum + SIDES - turn) % SIDES;
            parity ^= swaps;
        }
    }

    /// Lowers each sticker's cost as each colour to that of the cheapest legal cube in which it has
    /// that colour. `other` is the cost of the other half, by parity.
    fn marginals(&self, other: [f32; 2], marginals: &mut ColourCosts) {
        // What it costs to finish from a set, by the sum of turns still owed and the parity so far.
        let mut rest = vec![Self::UNREACHED; 1 << N];
        rest[Self::ALL][0] = other;
        let mut through = [[[f32::INFINITY; SIDES]; N]; N];
        for set in (1..=Self::ALL).rev() {
            let place = set.count_ones() as usize - 1;
            let after = rest[set];
            for (piece, swaps) in members(set) {
                let before = set ^ 1 << piece;
                let turns = &self.placings[place][piece];
                relax(&mut rest[before], &after, turns, swaps);
                for (turn, best) in through[place][piece].iter_mut().enumerate() {
                    for (sum, parity) in (0..2 * SIDES).map(|class| (class / 2, class % 2)) {
                        let owed = (2 * SIDES - sum - turn) % SIDES;
                        let total = self.filled[before][sum][parity] + turns[turn] + after[owed][parity ^ swaps];
                        *best = if total < *best { total } else { *best };
                    }
                }
            }
        }
        for (place, through) in self.places.iter().zip(through) {
            for (piece, through) in self.pieces.iter().zip(through) {
                for (turn, side) in (0..SIDES * SIDES).map(|at| (at / SIDES, at % SIDES)) {
                    let best = &mut marginals[place[(side + turn) % SIDES]][piece[side].index()];
                    *best = best.min(through[turn]);
                }
            }
        }
    }
}

/// Every way to put the pieces together, priced. Centres have their own colours and no cost here.
pub(in crate::vision) struct Assemblies {
    corners: Half<8, 3>,
    edges: Half<12, 2>,
}

impl Assemblies {
    pub fn new(costs: &ColourCosts) -> Assemblies {
        Assemblies {
            corners: Half::new(costs, &CORNER_STICKERS, &CORNERS),
            edges: Half::new(costs, &EDGE_STICKERS, &EDGES),
        }
    }

    fn by_parity(&self, class: Class) -> [f32; 2] {
        [0, 1].map(|parity| self.corners.cost(class.twist, parity) + self.edges.cost(class.flip, parity ^ class.swap))
    }

    /// The cost of the cheapest cube in a class.
    pub fn cost(&self, class: Class) -> f32 {
        let [even, odd] = self.by_parity(class);
        even.min(odd)
    }

    /// The colours of the cheapest cube in a class.
    pub fn best(&self, class: Class) -> Labels {
        let [even, odd] = self.by_parity(class);
        let parity = usize::from(odd < even);
        let mut labels = array::from_fn(|sticker| sticker / 9);
        self.corners.trace(class.twist, parity, &mut labels);
        self.edges.trace(class.flip, parity ^ class.swap, &mut labels);
        labels
    }

    /// For each sticker and colour, how much more than the best the cheapest legal cube costs in
    /// which the sticker has that colour; infinite for centres.
    pub fn margins(&self) -> ColourCosts {
        let mut marginals = [[f32::INFINITY; 6]; 54];
        self.corners.marginals([0, 1].map(|parity| self.edges.cost(0, parity)), &mut marginals);
        self.edges.marginals([0, 1].map(|parity| self.corners.cost(0, parity)), &mut marginals);
        let best = self.cost(Class::LEGAL);
        marginals.map(|colours| colours.map(|cost| cost - best))
    }
}
