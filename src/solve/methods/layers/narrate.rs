//! Says what each single move of a lesson is for, from what it does to the pieces.

use schemars::JsonSchema;
use serde::Serialize;

use super::goals::{Pieces, TOP, TWO_LAYERS, Technique, places_of, solved};
use super::position::{Lesson, Position};
use crate::cube::pieces::{CORNER_STICKERS, EDGE_STICKERS};
use crate::cube::{Cube, Face, Layer, Move};

/// What a move is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Purpose {
    Hold,
    Regrip,
    LineUpCase,
    PlaceCrossEdge,
    PrepareCross,
    Place,
    Join,
    MakeRoom,
    Finish,
    BringBack,
    PrepareSlot,
    Carry,
    LineUpTop,
    BringOthers,
    CarryAside,
}

impl Purpose {
    /// As a sentence about the pieces `subject`.
    pub(super) fn sentence(self, subject: Pieces) -> String {
        let noun = match (subject & TOP != 0, subject.count_ones(), subject < 1 << 8) {
            (true, _, _) => "the last layer",
            (_, 1, true) => "the corner",
            (_, 1, false) => "the edge",
            (_, 2, _) => "the pair",
            _ => "a cross edge",
        };
        match self {
            Purpose::Hold => "Hold the cube as the next moves need it.".to_owned(),
            Purpose::Regrip => "Turn the whole cube, which brings the next layers to hand.".to_owned(),
            Purpose::LineUpCase => "Turn the top until the case looks like its diagram.".to_owned(),
            Purpose::PlaceCrossEdge => "Bring a cross edge to its centre.".to_owned(),
            Purpose::PrepareCross => "Move the cross edges to where later turns will bring them home.".to_owned(),
            Purpose::Place => format!("Put {noun} in its place."),
            Purpose::Join => "Join the corner to its edge.".to_owned(),
            Purpose::MakeRoom => "Move solved pieces aside to make room; later turns bring them back.".to_owned(),
            Purpose::Finish => format!("Put the solved pieces back, which leaves {noun} as it should be."),
            Purpose::BringBack => "Bring back pieces that were moved aside.".to_owned(),
            Purpose::PrepareSlot => format!("Prepare the place for {noun}."),
            Purpose::Carry => format!("Carry {noun} to where the next turn needs it."),
            Purpose::LineUpTop => "Turn the top, to line its pieces up.".to_owned(),
            Purpose::BringOthers => "Turn the top, so that other pieces take part.".to_owned(),
            Purpose::CarryAside => {
                "Carry the pieces that were moved aside, so that they return by another way.".to_owned()
            }
        }
    }
}

/// The purpose of each move of the set-up and then of the algorithm. `subject` is what they work on.
pub(super) fn purposes(position: &Position, lesson: &Lesson, subject: Pieces) -> Vec<Purpose> {
    let mut position = position.clone();
    let technique = position.layer_method.goals[lesson.stage].technique;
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
            _ if turn.is_rotation() && at < lesson.setup.len() => Purpose::Hold,
            _ if turn.is_rotation() => Purpose::Regrip,
            _ if at < lesson.setup.len() => Purpose::LineUpCase,
            Technique::Search if gain(subject) > 0 => Purpose::PlaceCrossEdge,
            Technique::Search => Purpose::PrepareCross,
            Technique::Slots if solved(&after) & subject == subject => Purpose::Place,
            Technique::Slots if is_joined(&after, subject) && !is_joined(&before, subject) => Purpose::Join,
            _ if gain(kept) < 0 => Purpose::MakeRoom,
            _ if gain(kept) > 0 && is_last => Purpose::Finish,
            _ if gain(kept) > 0 => Purpose::BringBack,
            Technique::Slots if places_of(&before, subject) == places_of(&after, subject) => Purpose::PrepareSlot,
            Technique::Slots => Purpose::Carry,
            _ if solved(&before) & kept == kept => Purpose::LineUpTop,
            _ if turn.layer() == Layer::Face(Face::U) => Purpose::BringOthers,
            _ => Purpose::CarryAside,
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
