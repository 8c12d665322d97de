//! Every case of both layer methods, enumerated, and whole solutions of random cubes.

use crate::cube::{Move, Orientation};
use std::collections::HashSet;

use proptest::prelude::*;

use super::layers::algorithms::{BEGINNER, CFOP, LayerMethod};
use super::layers::goals::{FRAMES, TWO_LAYERS, Technique, solved};
use super::layers::position::{CROSS, Position};
use super::*;
use crate::cube::pieces::is_odd;
use crate::cube::tests::{any_cube, made_by};
use crate::cube::{Face, spell};
use crate::testing::seeded;

pub(super) fn cross_down() -> Options {
    Options { cross: Face::D, ..Options::default() }
}

pub(super) fn any_side() -> impl Strategy<Value = Face> {
    prop::sample::select(&Face::ALL[..])
}

/// All 62,208 cubes whose first two layers are solved.
pub(super) fn last_layers() -> Vec<Cube> {
    let digits = |number: u8, base: u8| [0, 1, 2, 3].map(|at| number / base.pow(at) % base);
    let orders = || (0..=255).map(|n| digits(n, 4)).filter(|order| (0..4).all(|piece| order.contains(&piece)));
    let turns =
        |base: u8| (0..base.pow(4)).map(move |n| digits(n, base)).filter(move |t| t.iter().sum::<u8>() % base == 0);
    let mut cubes = Vec::new();
    for (corners, edges) in orders().flat_map(|a| orders().map(move |b| (a, b))).filter(|(a, b)| is_odd(a) == is_odd(b))
    {
        for (twists, flips) in turns(3).flat_map(|a| turns(2).map(move |b| (a, b))) {
            let mut cube = Cube::SOLVED;
            cube.corners[..4].copy_from_slice(&corners);
            cube.twists[..4].copy_from_slice(&twists);
            cube.edges[..4].copy_from_slice(&edges);
            cube.flips[..4].copy_from_slice(&flips);
            cubes.push(cube);
        }
    }
    cubes
}

/// The cross solved, and the corner and edge of `slot` in each of their 24 × 16 placements.
pub(super) fn placements(slot: usize) -> impl Iterator<Item = Cube> {
    let edges = || (0..4).chain(8..12).flat_map(|place| [(place, 0), (place, 1)]);
    (0..24).flat_map(move |corner| edges().map(move |edge| (corner / 3, corner % 3, edge))).map(
        move |(corner, twist, (edge, flip))| {
            let mut cube = Cube::SOLVED;
            cube.corners.swap(4 + slot, corner);
            cube.edges.swap(8 + slot, edge);
            // Other pieces of the top layer make the cube legal.
            cube.twists[corner] = twist as u8;
            cube.twists[(corner + 1) % 4] = (3 - twist as u8) % 3;
            cube.flips[edge] = flip;
            cube.flips[(edge + 1) % 4] = flip;
            if is_odd(&cube.corners) != is_odd(&cube.edges) {
                cube.edges.swap((edge + 2) % 4, (edge + 3) % 4);
            }
            cube
        },
    )
}

fn all_moves(stages: &[Stage]) -> Vec<Move> {
    stages.iter().flat_map(Stage::moves).collect()
}

fn cases_of(layer_method: &LayerMethod, stages: impl Iterator<Item = usize>) -> HashSet<&'static str> {
    stages.flat_map(|stage| layer_method.algorithms_for(stage, false)).map(|algorithm| algorithm.case).collect()
}

#[test]
fn the_cross_table_has_the_known_depths() {
    assert_eq!(CROSS.counts_by_distance(), [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]);
}

#[test]
fn algorithms_keep_earlier_work_and_end_with_the_cross_down() {
    assert_eq!([1, 2, 3].map(|stage| cases_of(&CFOP, [stage].into_iter()).len()), [41, 57, 21]);
    for layer_method in [&*CFOP, &*BEGINNER] {
        for algorithm in &layer_method.algorithms {
            let goal = &layer_method.goals[algorithm.stage];
            let effect = &algorithm.effects[0];
            let kept = goal.placed & TWO_LAYERS & !if goal.technique == Technique::Slots { goal.slot(0) } else { 0 };
            assert_eq!(solved(effect) & kept, kept, "{}", algorithm.case);
            assert!(layer_method.goals[..algorithm.stage].iter().all(|goal| goal.holds(effect)), "{}", algorithm.case);
            assert!(FRAMES.contains(&Orientation::HOME.after_all(&algorithm.moves).0), "{}", algorithm.case);
        }
    }
}

#[test]
fn every_placement_of_every_pair_is_solved_and_all_41_cases_are_used() {
    for slot in 0..4 {
        let pair = Position::new(&CFOP, &Cube::SOLVED, &cross_down()).pair(slot);
        let options = Options { pairs: vec![pair], ..cross_down() };
        let mut used = HashSet::new();
        let mut count = 0;
        for cube in placements(slot).filter(|cube| CFOP.goals[1].is_open(cube, slot)) {
            let stages = solve_in_stages(Method::Cfop, &cube, &options);
            let mut position = Position::new(&CFOP, &cube, &options);
            position.make(&stages[1].moves());
            let is_open = |cube: &Cube, slot: usize| CFOP.goals[1].is_open(cube, slot);
            assert!(CFOP.goals[0].holds(&position.cube) && !is_open(&position.cube, slot), "{cube}");
            assert!((0..4).all(|other| is_open(&cube, other) || !is_open(&position.cube, other)), "{cube}");
            assert!(cube.after(&all_moves(&stages)).is_solved(), "{cube}");
            used.extend(stages[1].case);
            count += 1;
        }
        assert_eq!((count, used), (24 * 16 - 1, cases_of(&CFOP, 1..2)));
    }
}

#[test]
fn every_last_layer_is_solved_and_every_algorithm_is_used() {
    let cubes = last_layers();
    assert_eq!(cubes.iter().collect::<HashSet<_>>().len(), 62_208);
    for (method, layer_method, first) in [(Method::Cfop, &*CFOP, 2), (Method::Beginner, &*BEGINNER, 3)] {
        let mut used = HashSet::new();
        for cube in &cubes {
            let stages = solve_in_stages(method, cube, &cross_down());
            assert!(cube.after(&all_moves(&stages)).is_solved(), "{cube}");
            // Only a lone turn of U goes without a case.
            assert!(stages.iter().all(|stage| stage.case.is_some() || stage.moves().len() <= 1), "{cube}");
            used.extend(stages.iter().filter_map(|stage| stage.case));
        }
        assert_eq!(used, cases_of(layer_method, first..layer_method.goals.len()));
    }
}

#[test]
fn cases_bear_the_names_that_cubers_give_them() {
    // None of these is the table's own algorithm for its case.
    for (algorithm, case) in [
        ("F R' F' R", "F2L 2 (joined pair, left)"),
        ("R' F R F'", "F2L 1 (joined pair, right)"),
        ("L U L' U L U2 L'", "OLL 27 (Sune)"),
        ("f R U R' U' f'", "OLL 44 (P shape)"),
        ("F (R U R' U')3 F'", "OLL 21 (H)"),
        ("M2 U M U2 M' U M2", "Ua perm"),
        ("L' U' L F L' U' L U L F' L2 U L", "Ja perm"),
        ("R' F R' B2 R F' R' B2 R2", "Aa perm"),
        ("R2 u R' U R' U' R u' R2 F' U F", "Ga perm"),
    ] {
        let stages = solve_in_stages(Method::Cfop, &made_by(&format!("({algorithm})'")), &cross_down());
        assert_eq!(stages.iter().find_map(|stage| stage.case), Some(case), "{algorithm}");
    }
}

#[test]
fn set_up_algorithm_and_last_turn_stand_apart() {
    let t_perm = "R U R' U' R' F R2 U' R' U' R U R' F'";
    let cube = made_by(&format!("(z2 U {t_perm} U2)'"));
    let pll = solve_in_stages(Method::Cfop, &cube, &Options::default()).pop().unwrap();
    assert_eq!([pll.setup, pll.algorithm, pll.finish].map(|moves| spell(&moves)), ["z2 U", t_perm, "U2"]);
}

#[test]
fn a_solved_cube_gets_empty_stages() {
    for (method, count) in
        [(Method::Kociemba, 1), (Method::Thistlethwaite, 4), (Method::Cfop, 3), (Method::Beginner, 7)]
    {
        let stages = solve_in_stages(method, &Cube::SOLVED, &Options::default());
        assert_eq!((stages.len(), all_moves(&stages)), (count, Vec::new()));
    }
}

#[test]
fn options_are_read_from_json() {
    let read = |json| serde_json::from_str::<Options>(json).ok();
    assert_eq!(read("{}"), Some(Options::default()));
    let pairs = vec!["FR".parse().unwrap()];
    assert_eq!(read(r#"{"cross": "Yellow", "pairs": ["rf"]}"#), Some(Options { cross: Face::D, pairs }));
    assert_eq!([r#"{"cross": "Q"}"#, r#"{"pairs": ["FB"]}"#, r#"{"pair": "FR"}"#].map(read), [None, None, None]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_stage_reaches_its_goal_on_the_chosen_side(cube in any_cube(), cross in any_side()) {
        let options = Options { cross, ..Options::default() };
        for (method, layer_method) in [(Method::Cfop, &*CFOP), (Method::Beginner, &*BEGINNER)] {
            let stages = solve_in_stages(method, &cube, &options);
            let mut position = Position::new(layer_method, &cube, &options);
            for goal in layer_method.goals {
                stages.iter().filter(|stage| stage.name == goal.name).for_each(|stage| position.make(&stage.moves()));
                prop_assert!(goal.holds(&position.cube));
            }
            let end = cube.stickers().after(&all_moves(&stages));
            prop_assert_eq!(end.face(Face::D), [cross; 9]);
            prop_assert!(cube.after(&all_moves(&stages)).is_solved());
        }
    }

    #[test]
    fn the_best_order_is_no_longer_than_any_other(
        cube in any_cube(),
        order in Just(["FR", "FL", "BL", "BR"]).prop_shuffle(),
    ) {
        let options = Options { pairs: order.map(|pair| pair.parse().unwrap()).to_vec(), ..Options::default() };
        let [best, given] = [&Options::default(), &options].map(|options| solve_in_stages(Method::Cfop, &cube, options));
        prop_assert!(length(&all_moves(&best)) <= length(&all_moves(&given)));
        let mut position = Position::new(&CFOP, &cube, &options);
        position.make(&given[0].moves());
        for stage in given.iter().filter(|stage| stage.name == "f2l") {
            let is_open = |position: &Position, slot: usize| CFOP.goals[1].is_open(&position.cube, slot);
            let due = position.order.iter().copied().find(|&slot| is_open(&position, slot)).unwrap();
            position.make(&stage.moves());
            prop_assert!(!is_open(&position, due));
        }
    }
}
