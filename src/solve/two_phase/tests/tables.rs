//! Coordinates, symmetries and tables against counts that are known from elsewhere.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use rand::RngExt;

use super::mechanisms::{spindles, turntable};
use super::{REFERENCE_MS, random_moves, rng, scrambled, turns};
use crate::cube::{Cube, FaceMove};
use crate::solve::two_phase::Costs;
use crate::solve::two_phase::coords::coset::{Actions, COSETS, Coset, Cosets};
use crate::solve::two_phase::coords::perm::{PERMS, Perm, Perms};
use crate::solve::two_phase::coords::space::Space;
use crate::solve::two_phase::coords::symmetry::{SYMMETRIES, UPRIGHT};
use crate::solve::two_phase::coords::turns::{Turn, axis, face, inverse, set_bits};
use crate::solve::two_phase::cost::model::{Context, Model, Ticks};
use crate::solve::two_phase::cost::price::Pricer;
use crate::solve::two_phase::tables::build::Builder;
use crate::solve::two_phase::tables::sieve::Sieve;
use crate::solve::two_phase::tables::table::Table;
use crate::solve::two_phase::tables::word::{NO_TURN, Word};

fn table<S: Space>(space: &S, model: &Model, reach: Ticks) -> Table {
    let builder = Builder { model, threads: 2, progress: &|_| (), cancel: &AtomicBool::new(false) };
    builder.fill(space, reach, 1 << 16, &|_| ()).unwrap()
}

/// The words that `table` lists for `state`, each with the least cost of the rest.
fn listed<S: Space>(space: &S, table: &Table, state: S::State) -> Vec<(Vec<Turn>, Ticks)> {
    let (key, symmetry) = space.keys(state).next().unwrap();
    let reader = table.reader();
    let mut found = Vec::new();
    let mut probe = Some(reader.probe(key, reader.reach));
    while let Some(here) = probe {
        let (slots, spills) = reader.slots(here);
        found.extend(set_bits(slots.into()).map(|slot| reader.entry(here, slot)));
        probe = spills.then(|| reader.next(here));
    }
    let turns =
        |word: Word| word.back(&SYMMETRIES[symmetry]).0.map(usize::from).into_iter().filter(|&turn| turn != NO_TURN);
    found.into_iter().map(|(word, rest)| (turns(word).collect(), rest)).collect()
}

/// Finds the states at each depth by breadth-first search, and checks their number and their
/// depth in the table.
fn check_depths<S: Space<State: std::hash::Hash>>(space: &S, counts: &[usize]) {
    let table = table(space, &Model::new(&Pricer::new(&Costs::face_turns().steps)), counts.len() as Ticks - 1);
    let mut seen = HashSet::from([S::GOAL]);
    let mut level = vec![S::GOAL];
    for (rest, &count) in counts.iter().enumerate() {
        let next = level.iter().flat_map(|&state| S::TURNS.iter().map(move |turn| space.after(state, turn)));
        level = next.filter(|&state| seen.insert(state)).collect();
        assert_eq!(level.len(), count, "depth {}", rest + 1);
        let least = |state| listed(space, &table, state).iter().map(|&(_, rest)| rest).min();
        assert!(level.iter().all(|&state| least(state).is_some_and(|least| least <= rest as Ticks)));
        // Keys are kept as short tags, so a rare look-up finds another state's word as well.
        let too_near = level.iter().filter(|&&state| least(state) != Some(rest as Ticks)).count();
        assert!(too_near <= count / 500, "{too_near} of {count}");
    }
}

/// Both distributions are Herbert Kociemba's.
#[test]
fn depths_match_the_published_counts() {
    check_depths(&*COSETS, &[4, 50, 592, 7156, 87_236]);
    check_depths(&*PERMS, &[10, 67, 456, 3079, 19_948, 123_074]);
}

#[test]
fn a_robot_table_never_overrates_a_way_to_the_goal() {
    let model = Model::new(&Pricer::new(&turntable(REFERENCE_MS).steps));
    let table = table(&*COSETS, &model, 125);
    let mut rng = rng(3);
    let mut checked = 0;
    for length in (1..7).cycle().take(6000) {
        let way = turns(&random_moves(length, &mut rng));
        let rest = model.cost(&way).unwrap() - Ticks::from(model.row(Context::START).cost[way[0]]);
        let last_block = way.chunk_by(|&one, &other| axis(one) == axis(other)).next_back().unwrap();
        if rest <= 125 && last_block.iter().all(|&turn| Cosets::LEAVING.contains(turn)) {
            let coset = way.iter().rev().fold(Coset::GOAL, |coset, &turn| COSETS.after(coset, inverse(turn)));
            let after = |turns: &[Turn]| turns.iter().fold(coset, |coset, &turn| COSETS.after(coset, turn));
            let faces = |turns: &[Turn]| turns.iter().map(|&turn| 1 << (4 * face(turn))).sum::<u32>();
            let begins_it = |word: &[Turn]| {
                way.get(..word.len()).is_some_and(|same| (after(same), faces(same)) == (after(word), faces(word)))
            };
            let words = listed(&*COSETS, &table, coset);
            assert!(words.iter().any(|(word, least)| begins_it(word) && *least <= rest), "{way:?}");
            checked += 1;
        }
    }
    assert!(checked > 1500);
}

#[test]
fn the_sieve_never_overrates_a_phase_2() {
    let mut rng = rng(6);
    for costs in [Costs::face_turns(), turntable(REFERENCE_MS), spindles(None)] {
        let model = Model::new(&Pricer::new(&costs.steps));
        let table = table(&*PERMS, &model, 5 * model.typical);
        let sieve = Sieve::new(&model, &table);
        let mut refused = 0;
        for length in (1..10).cycle().take(3000) {
            // A quarter turn of a side ends phase 1.
            let mut way = vec![3];
            while way.len() <= length {
                way.push(rng.random_range(0..18));
                if model.cost(&way).is_none() || !Perms::TURNS.contains(way[way.len() - 1]) {
                    way.pop();
                }
            }
            let cost = model.cost(&way).unwrap() - model.cost(&way[..1]).unwrap();
            let state = way[1..].iter().rev().fold(Perm::SOLVED, |state, &turn| PERMS.after(state, inverse(turn)));
            let least = sieve.least(table.reader().probe(PERMS.keys(state).next().unwrap().0, 0));
            assert!(least <= cost || state == Perm::SOLVED, "{way:?}: {least} for {cost}");
            refused += usize::from(least > 4 * model.typical);
        }
        assert!(refused > 500, "{refused}");
    }
}

#[test]
fn coordinates_follow_the_cube() {
    let mut rng = rng(4);
    for _ in 0..200 {
        let [cube, other] = [(); 2].map(|()| Cube::random(&mut rng));
        assert_eq!(Actions::then(&other).apply(Coset::of(&cube), 0), Coset::of(&cube.then(&other)));
        for turn in FaceMove::ALL {
            assert_eq!(COSETS.after(Coset::of(&cube), turn.index()), Coset::of(&cube.turned(turn)));
            assert_eq!(PERMS.after(Perm::of(&cube), turn.index()), Perm::of(&cube.turned(turn)));
        }
    }
}

#[test]
fn symmetries_act_on_cubes_as_on_their_moves_and_keep_keys() {
    let moves = random_moves(30, &mut rng(5));
    let keys = |cube: &Cube| COSETS.keys(Coset::of(cube)).map(|(key, _)| key).collect::<HashSet<_>>();
    let mut images = HashSet::new();
    for (at, symmetry) in SYMMETRIES.iter().enumerate() {
        let image = scrambled(&moves.iter().map(|turn| FaceMove::ALL[symmetry.turn(turn.index())]).collect::<Vec<_>>());
        assert_eq!(symmetry.cube(&scrambled(&moves)), image);
        assert_eq!(keys(&image) == keys(&scrambled(&moves)), at < UPRIGHT);
        images.insert(image);
    }
    assert_eq!(images.len(), 48);
}
