//! Follows hints as a learner would, and checks what they show.

use crate::cube::{Move, Orientation};
use std::collections::HashSet;

use proptest::prelude::*;
use rand::RngExt;

use super::algorithms::CFOP;
use crate::cube::tests::{any_cube, made_by};
use crate::cube::{Face, Stickers, spell};
use crate::solve::methods::tests::{any_side, cross_down, last_layers, placements};
use crate::solve::methods::*;
use crate::solve::scramble::generator;
use crate::testing::seeded;

/// A cube in somebody's hands. As on the tutor's page, choices are colours, and are given to each
/// hint as the sides on which those centres lie.
struct Learner {
    method: Method,
    stickers: Stickers,
    cross: Face,
    pair: Option<[Face; 2]>,
}

impl Learner {
    fn new(method: Method, cube: &Cube, cross: Face) -> Learner {
        Learner { method, stickers: cube.stickers(), cross, pair: None }
    }

    fn hint(&self) -> Hint {
        let side = |colour: Face| Face::ALL.into_iter().find(|&side| self.stickers.face(side)[4] == colour).unwrap();
        let pairs = Vec::from_iter(self.pair.map(|colours| Pair::new(colours.map(side))));
        hint(self.method, &Cube::from_stickers(&self.stickers).unwrap(), &Options { cross: side(self.cross), pairs })
    }

    /// Makes what `choose` takes from each hint until the cube is solved, and returns the hints.
    fn follow(mut self, mut choose: impl FnMut(&Hint) -> Vec<Move>) -> Vec<Hint> {
        let start = self.stickers;
        let mut hints = vec![self.hint()];
        while let Some(hint) = hints.last().filter(|hint| hint.next.is_some()) {
            assert!(hints.len() < 250, "the hints for {start} go round in circles");
            assert_eq!(hint.reasons.len(), hint.moves().len());
            self.stickers = self.stickers.after(&choose(hint));
            hints.push(self.hint());
        }
        assert_eq!(self.stickers.by_centres(), Some(Stickers::SOLVED));
        hints
    }
}

fn first_move(hint: &Hint) -> Vec<Move> {
    hint.moves()[..1].to_vec()
}

fn layer_method() -> impl Strategy<Value = Method> {
    prop::sample::select(&[Method::Cfop, Method::Beginner][..])
}

fn count(mask: &[bool]) -> usize {
    mask.iter().filter(|&&is_set| is_set).count()
}

#[test]
fn every_algorithm_is_hinted_by_name_for_its_own_case() {
    for algorithm in CFOP.algorithms.iter().filter(|algorithm| !algorithm.frees) {
        let hint = hint(Method::Cfop, &algorithm.effects[0].inverse(), &cross_down());
        assert_eq!((hint.case, hint.partway), (Some(algorithm.case), false));
        assert_eq!((hint.setup, &hint.algorithm), (Vec::new(), &algorithm.moves), "{}", algorithm.case);
    }
}

#[test]
fn single_moves_lead_out_of_f2l_placements_and_last_layers() {
    let cubes: Vec<Cube> = placements(0).step_by(5).chain(last_layers().into_iter().step_by(601)).collect();
    for (cube, method) in cubes.iter().zip([Method::Cfop, Method::Cfop, Method::Beginner].into_iter().cycle()) {
        Learner::new(method, cube, Face::D).follow(first_move);
    }
}

#[test]
fn an_algorithm_under_way_is_carried_on() {
    let hint = hint(Method::Cfop, &made_by("(F R2 U' R' U' R U R' F')'"), &cross_down());
    assert_eq!((hint.reached, hint.next, hint.case, hint.partway), (Some("oll"), Some("pll"), Some("T perm"), true));
    assert_eq!(spell(&hint.moves()), "F R2 U' R' U' R U R' F'");
}

#[test]
fn an_oll_diagram_shows_only_the_top_colour() {
    // The cross is on top, so the last layer has the colour of the D centre.
    let hint = hint(Method::Cfop, &made_by("(z2 U R U R' U R U2 R')'"), &Options::default());
    assert_eq!((hint.case, spell(&hint.setup).as_str()), (Some("OLL 27 (Sune)"), "z2 U"));
    let sides = ["..D......", "..D......", ".........", ".........", "..D......"].concat();
    assert_eq!(hint.diagram.unwrap().stickers, format!(".D.DDDDD.{sides}"));
    assert!(hint.goal[27..36].iter().all(|&is_set| is_set) && !hint.goal[24]);
    assert_eq!(count(&hint.goal), 54 - 12);
}

#[test]
fn a_pll_diagram_has_arrows_for_what_moves() {
    let hint = hint(Method::Cfop, &made_by("R U R' U' R' F R2 U' R' U' R U R' F'"), &cross_down());
    let arrows: HashSet<[usize; 2]> = hint.diagram.unwrap().arrows.into_iter().collect();
    assert_eq!(arrows, HashSet::from([[2, 8], [8, 2], [3, 5], [5, 3]]));
    assert_eq!(count(&hint.solved), 54 - 2 * 3 - 2 * 2);
}

#[test]
fn an_f2l_hint_shows_its_pair_and_says_what_each_move_does() {
    let hint = hint(Method::Cfop, &made_by("R U' R'"), &cross_down());
    assert_eq!((hint.reached, hint.case), (Some("cross"), Some("F2L 4 (split pair, right)")));
    assert_eq!(
        serde_json::to_string(&hint.pairs).unwrap(),
        r#"[{"name":"FR","stickers":[8,9,20,1,46],"chosen":true}]"#
    );
    assert_eq!(&hint.diagram.unwrap().stickers[..9], ".F..U...R");
    assert!(hint.reasons[0].starts_with("Join") && hint.reasons[2].starts_with("Put the pair"), "{:?}", hint.reasons);
}

#[test]
fn a_solved_cube_needs_nothing() {
    let hint = hint(Method::Beginner, &Cube::SOLVED, &Options::default());
    assert_eq!(
        (hint.reached, hint.next, hint.moves(), count(&hint.solved)),
        (Some("corner-twists"), None, Vec::new(), 54)
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whole_hints_pass_the_stages_in_order(cube in any_cube(), cross in any_side(), method in layer_method()) {
        let hints = Learner::new(method, &cube, cross).follow(Hint::moves);
        prop_assert!(hints.iter().map(|hint| hint.stages.iter().position(|&name| Some(name) == hint.reached)).is_sorted());
        // What the cross's goal shows is what its hints leave solved, once the cube is held for it.
        let built = hints.iter().find(|hint| hint.reached.is_some()).unwrap();
        prop_assert_eq!(count(&hints[0].goal), 6 + 8);
        prop_assert!([28, 30, 32, 34].iter().all(|&sticker| built.solved[sticker]));
    }

    #[test]
    fn single_moves_end_solved(cube in any_cube(), cross in any_side(), method in layer_method()) {
        Learner::new(method, &cube, cross).follow(first_move);
    }

    #[test]
    fn the_cube_may_be_held_anyhow_after_each_turn(cube in any_cube(), method in layer_method(), seed: u64) {
        let mut rng = generator(Some(seed));
        Learner::new(method, &cube, Face::U).follow(|hint| {
            let moves = hint.moves();
            let turn = moves.iter().position(|turn| !turn.is_rotation()).unwrap();
            let hold = Orientation::all().nth(rng.random_range(0..Orientation::COUNT)).unwrap();
            [&moves[..=turn], &hold.rotations()].concat()
        });
    }

    #[test]
    fn the_chosen_pair_is_worked_on_until_it_is_solved(cube in any_cube(), slot in 0..4usize) {
        let colours = [Face::U.borders()[slot], Face::U.borders()[(slot + 1) % 4]];
        let mut learner = Learner { pair: Some(colours), ..Learner::new(Method::Cfop, &cube, Face::U) };
        learner.stickers = learner.stickers.after(&learner.hint().moves());
        let centre = |learner: &Learner, side: char| learner.stickers.face(Face::from_letter(side).unwrap())[4];
        for _ in 0..30 {
            let hint = learner.hint();
            let is_ours = |name: Pair| name.to_string().chars().all(|side| colours.contains(&centre(&learner, side)));
            let Some(ours) = hint.pairs.iter().find(|pair| is_ours(pair.name)) else { return Ok(()) };
            prop_assert!(ours.chosen || hint.case.is_none(), "{hint:?}");
            learner.stickers = learner.stickers.after(&first_move(&hint));
        }
        prop_assert!(false, "the pair is still open");
    }
}

#[test]
fn whole_hints_name_every_case_mark_its_pieces_and_end_solved() {
    use rand::SeedableRng;
    for (seed, method) in (0..200).zip([Method::Beginner, Method::Cfop].into_iter().cycle()) {
        let mut stickers = Cube::random(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed)).stickers();
        for hints in 0.. {
            let cross = Face::ALL.into_iter().find(|&side| stickers.face(side)[4] == Face::U).unwrap();
            let cube = Cube::from_stickers(&stickers).unwrap();
            let hint = super::hint::whole_hint(method, &cube, &Options { cross, ..Options::default() });
            if hint.next.is_none() {
                break;
            }
            let has_no_case = hint.moves().iter().filter(|turn| !turn.is_rotation()).count() == 1
                || method == Method::Cfop && hint.next == Some("cross");
            assert!(hint.case.is_some() && hint.family.is_some() || has_no_case, "{seed}: {hint:?}");
            assert!(!hint.partway && hint.diagram.is_some() && !hint.subject.is_empty() && hints < 40, "{seed}");
            stickers = stickers.after(&hint.moves());
        }
    }
}
