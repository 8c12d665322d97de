//! Keeps hints consistent when a new one is asked for after every single move.
//!
//! Half-way through an algorithm the cross is broken, and the method's own next lesson would be to
//! mend it by undoing the last move, for ever. So the rest of every algorithm competes with that
//! lesson, and the one that gets furthest wins, or of those the shortest. After its first move, its
//! own rest competes: as far, and one move shorter. The winner thus improves with each move made.

use std::cmp::Reverse;

use super::algorithms::{Algorithm, Remainder};
use super::goals::Technique;
use super::position::{Lesson, Position};

pub(super) struct Advice {
    pub lesson: Lesson,
    /// Whether the lesson is only the end of its algorithm.
    pub is_partway: bool,
    /// Whether several cases end in these same moves, so that the lesson's source is a guess.
    pub is_shared: bool,
}

/// `None` for a solved cube.
pub(super) fn advise(position: &Position) -> Option<Advice> {
    let fresh = position.lesson()?;
    let to_match = position.progress(&fresh.result);
    let mut rests = Vec::new();
    for source in &position.layer_method.algorithms {
        let lessons = source.remainders().iter().filter_map(|rest| finishing(position, source, rest));
        rests.extend(lessons.filter(|lesson| position.progress(&lesson.result) >= to_match));
    }
    let frees = |lesson: &Lesson| lesson.source.is_some_and(|source| source.frees);
    // Of equal rests, the one from the latest stage is what a learner who got so far was making.
    let key = |lesson: &Lesson| (position.rank(lesson), Reverse(lesson.stage), frees(lesson));
    let best = rests.iter().map(key).min();
    rests.retain(|lesson| Some(key(lesson)) == best);
    let case = |lesson: &Lesson| lesson.source.map(|source| source.case);
    let is_shared = rests.iter().any(|lesson| case(lesson) != case(&rests[0]));
    let wins = |rest: &Lesson| {
        // The last moves of most algorithms also happen to be the shortest cross.
        let mends_cross = fresh.stage == 0 && rest.stage > 0 && !frees(rest);
        position.rank(rest) < position.rank(&fresh) || mends_cross && position.rank(rest) == position.rank(&fresh)
    };
    Some(match rests.into_iter().next().filter(wins) {
        Some(lesson) => Advice { lesson, is_partway: true, is_shared },
        None => Advice { lesson: fresh, is_partway: false, is_shared: false },
    })
}

/// The `rest` of `source` as a lesson, if it does on this cube what the whole is meant to do.
fn finishing(position: &Position, source: &'static Algorithm, rest: &Remainder) -> Option<Lesson> {
    let earlier = &position.layer_method.goals[..source.stage];
    let goal = &position.layer_method.goals[source.stage];
    let result = position.cube.then(&rest.effect);
    let works = match goal.technique {
        Technique::Slots => {
            // Solving another pair might free the chosen one too, but it is not what was asked for.
            let is_wanted =
                || position.order.contains(&rest.frame) || position.first_open_choice(goal, &result).is_none();
            earlier.iter().all(|goal| goal.holds(&result))
                && (source.frees || !goal.is_open(&result, rest.frame) && is_wanted())
        }
        _ => goal.nearly_holds(&result),
    };
    let (made, left) = source.moves.split_at(rest.made);
    // An algorithm that has turned no layer yet is under way only if the cube is held for it.
    let has_begun = || rest.held == position.held || !made.iter().all(|turn| turn.is_rotation());
    (works && has_begun()).then(|| Lesson {
        stage: source.stage,
        frame: rest.frame,
        source: Some(source),
        setup: position.held.rotations_to(rest.held),
        algorithm: left.to_vec(),
        result,
    })
}
