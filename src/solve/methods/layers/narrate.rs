//! Says what each single move of a lesson is for, from what it does to the pieces.

use super::goals::{Pieces, TOP, TWO_LAYERS, Technique, places_of, solved};
use super::position::{Lesson, Position};
use crate::cube::pieces::{CORNER_STICKERS, EDGE_STICKERS};
use crate::cube::{Cube, Face, Layer, Move};

/// A phrase for each move of the set-up and then of the algorithm. `subject` is what they work on.
pub(super) fn reasons(position: &Position, lesson: &Lesson, subject: Pieces) -> Vec<String> {
    let mut position = position.clone();
    let technique = position.layer_method.goals[lesson.stage].technique;
    let noun = match (subject & TOP != 0, subject.count_ones(), subject < 1 << 8) {
        (true, _, _) => "the last layer",
        (_, 1, true) => "the corner",
        (_, 1, false) => "the edge",
        (_, 2, _) => "the pair",
        _ => "a cross edge",
    };
    // Earlier work, which the moves may disturb but leave solved.
    let kept = solved(&lesson.result) & position.layer_method.goals[lesson.stage].placed & TWO_LAYERS & !subject;
    let moves = lesson.moves();
    let reason = |(at, &turn): (usize, &Move)| {
        let before = position.cube;
        position.make(&[turn]);
        let after = position.cube;
        let gain = |pieces: Pieces| {
            (solved(&after) & pieces).count_ones() as i32 - (solved(&before) & pieces).count_ones() as i32
        };
        let is_last = at + 1 == moves.len();
        match technique {
            _ if turn.is_rotation() && at < lesson.setup.len() => "Hold the cube as the next moves need it.".to_owned(),
            _ if turn.is_rotation() => "Turn the whole cube, which brings the next layers to hand.".to_owned(),
            _ if at < lesson.setup.len() => "Turn the top until the case looks like its diagram.".to_owned(),
            Technique::Search if gain(subject) > 0 => "Bring a cross edge to its centre.".to_owned(),
            Technique::Search => "Move the cross edges to where later turns will bring them home.".to_owned(),
            Technique::Slots if solved(&after) & subject == subject => format!("Put {noun} in its place."),
            Technique::Slots if is_joined(&after, subject) && !is_joined(&before, subject) => {
                "Join the corner to its edge.".to_owned()
            }
            _ if gain(kept) < 0 => "Move solved pieces aside to make room; later turns bring them back.".to_owned(),
            _ if gain(kept) > 0 && is_last => {
                format!("Put the solved pieces back, which leaves {noun} as it should be.")
            }
            _ if gain(kept) > 0 => "Bring back pieces that were moved aside.".to_owned(),
            Technique::Slots if places_of(&before, subject) == places_of(&after, subject) => {
                format!("Prepare the place for {noun}.")
            }
            Technique::Slots => format!("Carry {noun} to where the next turn needs it."),
            _ if solved(&before) & kept == kept => "Turn the top, to line its pieces up.".to_owned(),
            _ if turn.layer() == Layer::Face(Face::U) => "Turn the top, so that other pieces take part.".to_owned(),
            _ => "Carry the pieces that were moved aside, so that they return by another way.".to_owned(),
        }
    };
    moves.iter().enumerate().map(reason).collect()
}

/// Whether `pair` is a corner and an edge that touch with matching colours.
fn is_joined(cube: &Cube, pair: Pieces) -> bool {
    let places = places_of(cube, pair);
    let corner = places.trailing_zeros() as usize;
    let edge = (places >> 8).trailing_zeros() as usize;
    let (Some(corner), Some(edge)) = (CORNER_STICKERS.get(corner), EDGE_STICKERS.get(edge)) else { return false };
    let colours = cube.stickers().0;
    edge.iter().all(|&one| corner.iter().any(|&other| one / 9 == other / 9 && colours[one] == colours[other]))
}
