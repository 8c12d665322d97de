//! Exact prices against a plain search of the whole graph, and the model against exact prices.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rand::RngExt;

use super::mechanisms::{four_grippers, limited_turntable, turntable, two_grippers};
use super::{REFERENCE_MS, random_moves, rng, turns};
use crate::cube::{FaceMove, Orientation, parse_moves};
use crate::solve::two_phase::Costs;
use crate::solve::two_phase::cost::model::Model;
use crate::solve::two_phase::cost::price::{IMPOSSIBLE, Order, Pricer, Start};

/// Dijkstra's algorithm over every pose and every amount of progress, with no shortcuts.
pub(super) fn plain_price(costs: &Costs, joints: usize, moves: &[FaceMove]) -> u32 {
    let quarters = |block: &[FaceMove]| {
        let mut due = [0; 6];
        block.iter().for_each(|turn| due[turn.face().index()] = turn.quarters());
        due
    };
    let mut blocks = moves.chunk_by(|a, b| a.face().opposite() == b.face()).map(quarters).collect::<Vec<_>>();
    blocks.push([0; 6]);
    let mut queue = BinaryHeap::from([Reverse((0, 0, blocks[0], joints, Orientation::HOME))]);
    let mut seen = HashSet::new();
    while let Some(Reverse((ms, at, due, joints, held))) = queue.pop() {
        if at + 1 == blocks.len() {
            return ms;
        } else if due == [0; 6] {
            queue.push(Reverse((ms, at + 1, blocks[at + 1], joints, held)));
        } else if seen.insert((at, due, joints, held)) {
            for step in costs.steps.iter().filter(|step| step.from == joints) {
                let (held, made) = held.after_all(&step.effect);
                if made.iter().all(|turn| due[turn.face().index()] != 0) {
                    let made = quarters(&made);
                    let due = std::array::from_fn(|face| (due[face] + 4 - made[face]) % 4);
                    queue.push(Reverse((ms + step.ms, at, due, step.to, held)));
                }
            }
        }
    }
    IMPOSSIBLE
}

#[test]
fn prices_are_those_of_a_plain_search() {
    let mut rng = rng(1);
    let dear_half_turns = turntable([500, 250, 900, 300, 2000]);
    for costs in [turntable(REFERENCE_MS), dear_half_turns, limited_turntable(), two_grippers(), four_grippers()] {
        let pricer = Pricer::new(&costs.steps);
        for length in 0..12 {
            let moves = random_moves(length, &mut rng);
            let joints = costs.steps[rng.random_range(0..costs.steps.len())].from;
            let price = pricer.price(Start::At(joints), &turns(&moves), Order::Free);
            assert_eq!(price, plain_price(&costs, joints, &moves), "{moves:?} from {joints}");
        }
    }
}

#[test]
fn turntable_prices_add_up_by_hand() {
    let pricer = Pricer::new(&turntable(REFERENCE_MS).steps);
    for (moves, ms) in [("D", 450), ("F2", 500 + 650), ("R'", 250 + 500 + 450), ("U D", 450 + 2 * 500 + 450)] {
        let (_, face_moves) = Orientation::HOME.after_all(&parse_moves(moves).unwrap());
        assert_eq!(pricer.price(Start::At(0), &turns(&face_moves), Order::Free), ms, "{moves}");
    }
}

#[test]
fn the_model_is_exact_for_face_turns_and_the_endless_turntable() {
    let mut rng = rng(2);
    for costs in [Costs::face_turns(), turntable(REFERENCE_MS), turntable([700, 300, 500, 400, 600])] {
        let pricer = Pricer::new(&costs.steps);
        let model = Model::new(&pricer);
        for length in (0..25).cycle().take(200) {
            let turns = turns(&random_moves(length, &mut rng));
            assert_eq!(
                model.cost(&turns).unwrap() as u32 * model.tick,
                pricer.price(Start::Anywhere, &turns, Order::Kept)
            );
        }
    }
}

#[test]
fn robots_that_differ_only_in_speed_share_tables() {
    let fingerprint = |ms| Model::new(&Pricer::new(&turntable(ms).steps)).fingerprint();
    assert_eq!(fingerprint(REFERENCE_MS), fingerprint(REFERENCE_MS.map(|ms| 3 * ms)));
    assert_ne!(fingerprint(REFERENCE_MS), fingerprint([600, 250, 400, 450, 650]));
}
