//! Thistlethwaite's method: four phases, each a shortest way into a smaller group of moves.
//!
//! ```text
//! <U D R L F B> → <U D R L F2 B2> → <U D R2 L2 F2 B2> → <U2 D2 R2 L2 F2 B2> → solved
//! ```

use std::sync::LazyLock;

use super::Stage;
use super::subgoal::{Feature, Subgoal, pack};
use crate::cube::{Cube, FaceMove};

const NAMES: [&str; 4] = ["edge-orientation", "corner-orientation", "half-turn-reduction", "half-turns"];

/// What each phase puts right. Edges 8 to 11 belong to the E slice, and 1, 3, 5 and 7 to the M slice.
const FEATURES: [[Feature; 2]; 4] = [
    [|cube| pack(cube.flips), |_| 0],
    [|cube| pack(cube.twists), |cube| pack(cube.edges.map(|edge| u8::from(edge >= 8)))],
    [corner_coset, |cube| pack(cube.edges.map(|edge| u8::from(edge < 8 && edge % 2 == 1)))],
    [|cube| pack(cube.corners), |cube| pack(cube.edges)],
];

static PHASES: LazyLock<[Subgoal; 4]> =
    LazyLock::new(|| std::array::from_fn(|phase| Subgoal::new(moves_of(phase), FEATURES[phase])));

/// The 96 arrangements of the corners that half turns make.
static HALF_TURN_CORNERS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let mut found = vec![Cube::SOLVED];
    let mut done = 0;
    while let Some(&cube) = found.get(done) {
        for next in moves_of(3).into_iter().map(|turn| cube.turned(turn)) {
            if found.iter().all(|known| known.corners != next.corners) {
                found.push(next);
            }
        }
        done += 1;
    }
    found.iter().map(|cube| cube.corners).collect()
});

/// Each phase gives up the quarter turns of one more axis: F and B, then R and L, then U and D.
fn moves_of(phase: usize) -> Vec<FaceMove> {
    FaceMove::ALL.into_iter().filter(|turn| turn.quarters() == 2 || turn.face().index() % 3 + phase < 3).collect()
}

/// The same for all arrangements of the corners that the same moves take to one that half turns solve.
fn corner_coset(cube: &Cube) -> u64 {
    let renamed = |names: &[u8; 8]| pack(cube.corners.map(|corner| names[usize::from(corner)]));
    HALF_TURN_CORNERS.iter().map(renamed).min().unwrap_or(0)
}

pub(super) fn solve(mut cube: Cube) -> Vec<Stage> {
    let solve_phase = |(phase, name): (usize, &'static str)| {
        let mut moves = PHASES[phase].solve(cube);
        // A phase ends on a quarter turn that serves in either direction, so the next phase chooses.
        if let (Some(next), Some((last, before))) = (PHASES.get(phase + 1), moves.split_last_mut()) {
            let almost = cube.after(before);
            if next.distance(&almost.turned(last.inverse())) < next.distance(&almost.turned(*last)) {
                *last = last.inverse();
            }
        }
        cube = cube.after(&moves);
        Stage::plain(name, &moves)
    };
    NAMES.into_iter().enumerate().map(solve_phase).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cube::Move;
    use crate::cube::tests::any_cube;
    use crate::testing::seeded;

    #[test]
    fn the_tables_have_the_known_sizes_and_depths() {
        let shape =
            |phase: &Subgoal| (phase.counts_by_distance().iter().sum::<usize>(), phase.counts_by_distance().len() - 1);
        assert_eq!(PHASES.each_ref().map(shape), [(2048, 7), (1_082_565, 10), (29_400, 13), (663_552, 15)]);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn each_phase_is_shortest_within_its_own_moves(mut cube in any_cube()) {
            for (phase, stage) in solve(cube).iter().enumerate() {
                let allowed: Vec<Move> = moves_of(phase).into_iter().map(Move::from).collect();
                prop_assert!(stage.moves().iter().all(|turn| allowed.contains(turn)));
                prop_assert_eq!(stage.moves().len(), usize::from(PHASES[phase].distance(&cube)));
                cube = cube.after(&stage.moves());
            }
            prop_assert!(cube.is_solved());
        }
    }
}
