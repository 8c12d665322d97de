//! The laws that tie states, stickers, moves and orientations together.

use std::collections::HashSet;

use proptest::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::pieces::{CORNER_STICKERS, EDGE_STICKERS};
use super::*;
use crate::testing::seeded;

pub(crate) fn any_cube() -> impl Strategy<Value = Cube> {
    any::<u64>().prop_map(|seed| Cube::random(&mut ChaCha8Rng::seed_from_u64(seed)))
}

/// Up to thirty turns of all eighteen layers.
pub(crate) fn any_moves() -> impl Strategy<Value = Vec<Move>> {
    let layers = parse_moves("U R F D L B u r f d l b M E S x y z").unwrap();
    let one = (prop::sample::select(layers), 1..4).prop_map(|(turn, by)| Move::new(turn.layer(), by).unwrap());
    prop::collection::vec(one, 0..30)
}

pub(crate) fn made_by(moves: &str) -> Cube {
    Cube::SOLVED.after(&parse_moves(moves).unwrap())
}

fn refusal(cube: Cube) -> (&'static str, String) {
    let error = Cube::from_stickers(&cube.stickers()).unwrap_err();
    (error.code(), error.to_string())
}

#[test]
fn a_turn_moves_the_stickers_that_it_should() {
    assert_eq!(made_by("R").to_string(), "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB");
    assert_eq!(made_by("U").to_string(), "UUUUUUUUUBBBRRRRRRRRRFFFFFFDDDDDDDDDFFFLLLLLLLLLBBBBBB");
    assert_eq!(made_by("F").to_string(), "UUUUUULLLURRURRURRFFFFFFFFFRRRDDDDDDLLDLLDLLDBBBBBBBBB");
}

#[test]
fn layers_add_up() {
    let stickers = |moves| Stickers::SOLVED.after(&parse_moves(moves).unwrap());
    for (one, other) in
        [("x", "R M' L'"), ("y", "U E' D'"), ("z", "F S B'"), ("r", "R M'"), ("d", "D E"), ("b", "B S'")]
    {
        assert_eq!(stickers(one), stickers(other), "{one}");
    }
}

#[test]
fn sequences_have_their_known_orders() {
    for (moves, order) in [("R U R' U'", 6), ("R U", 105), ("R U2 D' B D'", 1260)] {
        let step = made_by(moves);
        let powers = std::iter::successors(Some(step), |cube| Some(cube.then(&step)));
        assert_eq!(powers.take(2000).position(|cube| cube.is_solved()), Some(order - 1), "{moves}");
    }
}

#[test]
fn there_are_24_ways_to_hold_a_cube() {
    let holds: HashSet<_> = Orientation::all().map(|held| Face::ALL.map(|side| held.face_at(side))).collect();
    assert_eq!(holds.len(), 24);
    for (held, side) in Orientation::all().flat_map(|held| Face::ALL.map(|side| (held, side))) {
        assert_eq!(held.side_of(held.face_at(side)), side);
        assert_eq!(held.face_at(side.opposite()), held.face_at(side).opposite());
    }
}

#[test]
fn rotations_lead_from_any_hold_to_any_other() {
    for (from, to) in Orientation::all().flat_map(|from| Orientation::all().map(move |to| (from, to))) {
        assert_eq!(from.after_all(&from.rotations_to(to)), (to, Vec::new()));
    }
}

#[test]
fn a_lone_fault_is_named() {
    let mut twisted = Cube::SOLVED;
    let mut flipped = Cube::SOLVED;
    let mut swapped = Cube::SOLVED;
    twisted.twists[5] = 2;
    flipped.flips[10] = 1;
    swapped.corners.swap(0, 2);
    assert!(matches!(refusal(twisted), ("twist", message) if message.contains("DLF is twisted anticlockwise")));
    assert!(matches!(refusal(flipped), ("flip", message) if message.contains("BL is flipped")));
    assert!(matches!(refusal(swapped), ("parity", message) if message.contains("URF and ULB")));
}

#[test]
fn a_doubled_piece_names_both_places() {
    let mut cube = Cube::SOLVED;
    cube.edges[4] = 1;
    assert!(matches!(refusal(cube), ("pieces", message) if message.contains("at DR") && message.contains("at UF")));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn stickers_and_pieces_agree(cube in any_cube(), turn in 0..18usize) {
        let turn = FaceMove::ALL[turn];
        prop_assert_eq!(Cube::from_stickers(&cube.stickers()), Ok(cube));
        prop_assert_eq!(cube.turned(turn), cube.after(&[turn]));
        prop_assert_eq!(cube.turned(turn).turned(turn.inverse()), cube);
    }

    #[test]
    fn cubes_form_a_group(a in any_cube(), b in any_cube(), c in any_cube()) {
        prop_assert_eq!(a.then(&b).then(&c), a.then(&b.then(&c)));
        prop_assert!(a.then(&a.inverse()).is_solved() && a.inverse().then(&a).is_solved());
    }

    #[test]
    fn moves_are_undone(cube in any_cube(), moves in any_moves()) {
        prop_assert_eq!(cube.after(&moves).after(&inverse(&moves)), cube);
    }

    #[test]
    fn any_moves_are_face_moves_and_a_change_of_hold(cube in any_cube(), moves in any_moves()) {
        let (held, face_moves) = Orientation::HOME.after_all(&moves);
        let moved = cube.stickers().after(&moves);
        let about_centres = cube.after(&face_moves).stickers();
        for side in Face::ALL {
            let own = about_centres.face(held.face_at(side));
            prop_assert!((0..4).any(|quarters| turn_face(own, quarters) == moved.face(side)));
        }
    }

    #[test]
    fn each_broken_law_is_told_apart(cube in any_cube(), corner in 0..8usize, edge in 1..12usize) {
        let mut twisted = cube;
        let mut flipped = cube;
        let mut swapped = cube;
        twisted.twists[corner] = (cube.twists[corner] + 1) % 3;
        flipped.flips[edge] ^= 1;
        swapped.edges.swap(0, edge);
        prop_assert_eq!([twisted, flipped, swapped].map(|cube| refusal(cube).0), ["twist", "flip", "parity"]);
    }

    #[test]
    fn an_impossible_piece_is_named_by_its_stickers(cube in any_cube(), corner in 0..8usize, edge in 0..12usize) {
        let mut stickers = cube.stickers();
        let [a, b, _] = CORNER_STICKERS[corner];
        let [c, d] = EDGE_STICKERS[edge];
        stickers.0.swap(a, b);
        stickers.0[c] = stickers.0[d].opposite();
        let error = Cube::from_stickers(&stickers).unwrap_err();
        prop_assert_eq!(error.code(), "pieces");
        prop_assert_eq!(error.to_string().matches("which no cube has").count(), 2);
        prop_assert!([a, b, c, d].iter().all(|&at| error.to_string().contains(&sticker_name(at))));
    }
}
