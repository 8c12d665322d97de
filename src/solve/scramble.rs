//! Fair scrambles. The same generator state gives the same scramble on every machine.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::methods::brief_search;
use crate::cube::{Cube, FaceMove};

/// Moves, and the cube that they make from a solved one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scramble {
    pub moves: Vec<FaceMove>,
    pub cube: Cube,
}

/// A generator that repeats for a `seed`, and is unpredictable without one.
pub(crate) fn generator(seed: Option<u64>) -> ChaCha8Rng {
    seed.map_or_else(|| ChaCha8Rng::from_rng(&mut rand::rng()), ChaCha8Rng::seed_from_u64)
}

impl Scramble {
    /// A cube drawn uniformly from all solvable ones, and at most 22 moves that make it.
    pub fn random_state(rng: &mut impl Rng) -> Scramble {
        let cube = Cube::random(rng);
        Scramble { moves: brief_search(&cube.inverse()), cube }
    }

    /// `count` random moves, of which no two can be merged or cancelled.
    pub fn random_moves(count: usize, rng: &mut impl Rng) -> Scramble {
        let mut moves: Vec<FaceMove> = Vec::with_capacity(count);
        for _ in 0..count {
            let allowed: Vec<FaceMove> = FaceMove::ALL
                .into_iter()
                .filter(|&next| moves.last().is_none_or(|&last| may_follow(last, next)))
                .collect();
            moves.extend(allowed.choose(rng));
        }
        Scramble { cube: Cube::SOLVED.after(&moves), moves }
    }
}

/// Opposite faces commute, so they come only as U D, R L and F B. That also rules out R L R.
fn may_follow(last: FaceMove, next: FaceMove) -> bool {
    let last = last.face();
    let next = next.face();
    next != last && (next != last.opposite() || last < next)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn random_moves_waste_nothing_and_miss_nothing() {
        let scramble = Scramble::random_moves(5000, &mut generator(Some(1)));
        let pairs: HashSet<_> = scramble.moves.windows(2).map(|pair| (pair[0].face(), pair[1].face())).collect();
        assert_eq!((scramble.moves.len(), pairs.len()), (5000, 6 * 4 + 3));
        assert!(pairs.iter().all(|&(a, b)| a != b && !(b == a.opposite() && pairs.contains(&(b, a)))));
    }

    #[test]
    fn random_states_are_made_by_their_moves_and_repeat_by_seed() {
        for seed in 0..5 {
            let scramble = Scramble::random_state(&mut generator(Some(seed)));
            assert_eq!(Cube::SOLVED.after(&scramble.moves), scramble.cube);
            assert!((15..=22).contains(&scramble.moves.len()));
            assert_eq!(Scramble::random_state(&mut generator(Some(seed))), scramble);
        }
    }

    #[test]
    fn every_piece_is_as_likely_in_every_place_and_turn() {
        const EACH: usize = 500;
        let mut rng = generator(Some(1));
        let mut counts = [[0usize; 24]; 20];
        for cube in std::iter::repeat_with(|| Cube::random(&mut rng)).take(24 * EACH) {
            let corners = (0..8).map(|place| cube.corners[place] * 3 + cube.twists[place]);
            let edges = (0..12).map(|place| cube.edges[place] * 2 + cube.flips[place]);
            corners.chain(edges).zip(&mut counts).for_each(|(seen, counts)| counts[usize::from(seen)] += 1);
        }
        // With 23 degrees of freedom, chance exceeds 60 once in 26,000 times.
        let chi_square = |counts: &[usize; 24]| counts.iter().map(|n| n.abs_diff(EACH).pow(2)).sum::<usize>() / EACH;
        assert!(counts.iter().all(|counts| chi_square(counts) < 60));
    }
}
