//! Turns sets of pieces into the stickers to show, and makes the diagram of a case.

use schemars::JsonSchema;
use serde::Serialize;

use super::goals::{FRAMES, Goal, Pieces, TOP, TWO_LAYERS, Technique, occupants, places_of, solved, top_turns};
use super::position::{Lesson, Position};
use crate::cube::pieces::{CORNERS, EDGES, sticker_at};
use crate::cube::{Cube, Face, Orientation};

/// A case as a cuber would draw it: the cube as it is held after the set-up, with all but the
/// stickers that matter greyed out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Diagram {
    pub view: View,
    /// 54 characters in Kociemba's order. `.` is grey, and a letter is the colour of the centre that
    /// lies on that side now, before the set-up.
    pub stickers: String,
    /// Where pieces of the last layer go: from one sticker of the top face (0 to 8) to another.
    pub arrows: Vec<[usize; 2]>,
}

/// From where a diagram is best seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    /// The whole cube, from above its front right corner.
    Corner,
    /// The top face, with the top rows of the four sides around it.
    Top,
}

/// The faces of a place, by its bit in [`Pieces`].
fn faces_of(place: usize) -> &'static [Face] {
    if place < 8 { &CORNERS[place] } else { &EDGES[place - 8] }
}

fn members(pieces: Pieces) -> impl Iterator<Item = usize> {
    (0..20).filter(move |place| pieces >> place & 1 == 1)
}

/// The stickers of `places` for whoever holds the cube so; with `only`, just those on that face.
pub(super) fn stickers_of(places: Pieces, only: Option<Face>, held: Orientation) -> Vec<usize> {
    let of_place = |place: usize| {
        let sides: Vec<Face> = faces_of(place).iter().map(|&face| held.side_of(face)).collect();
        let faces = faces_of(place).iter().filter(move |&&face| only.is_none_or(|only| only == face));
        faces.map(move |&face| sticker_at(held.side_of(face), &sides))
    };
    members(places).flat_map(of_place).collect()
}

/// For each of the 54 stickers, whether it is a centre or one of `stickers`.
pub(super) fn mask(stickers: &[usize]) -> Vec<bool> {
    (0..54).map(|at| at % 9 == 4 || stickers.contains(&at)).collect()
}

/// The stickers that match their centres once `goal` is reached. Where it asks only that corners
/// stand in their places, they are shown whole.
pub(super) fn goal_mask(goal: &Goal, held: Orientation) -> Vec<bool> {
    mask(&[stickers_of(goal.placed, None, held), stickers_of(goal.oriented & TOP, Some(Face::U), held)].concat())
}

/// The diagram of the case from which the whole of `lesson`'s algorithm starts.
pub(super) fn diagram(position: &Position, lesson: &Lesson, subject: Pieces) -> Diagram {
    let goal = &position.layer_method.goals[lesson.stage];
    let frame = FRAMES[lesson.frame];
    let start =
        lesson.source.map_or(position.cube, |source| lesson.result.then(&source.effects[lesson.frame].inverse()));
    let is_top = matches!(goal.technique, Technique::TopTurned | Technique::CubeTurned);
    let context = if is_top { goal.placed & TOP } else { goal.placed & TWO_LAYERS & solved(&start) };
    let shown = stickers_of(places_of(&start, subject) | context, None, frame);
    let colours = start.stickers().after(&frame.rotations());
    let letter = |(at, is_shown): (usize, bool)| match colours.0[at] {
        colour if is_shown && (colour == Face::U || !goal.only_orients()) => position.held.side_of(colour).letter(),
        _ => '.',
    };
    let arrows = if is_top && !goal.only_orients() { arrows(&start, lesson, subject) } else { Vec::new() };
    let view = if is_top { View::Top } else { View::Corner };
    Diagram { view, stickers: mask(&shown).into_iter().enumerate().map(letter).collect(), arrows }
}

/// The journeys of the `subject` pieces, less any turn of the whole layer that comes with them.
fn arrows(start: &Cube, lesson: &Lesson, subject: Pieces) -> Vec<[usize; 2]> {
    if lesson.source.is_none() {
        return Vec::new();
    }
    let on_top = |place: usize| stickers_of(1 << place, Some(Face::U), FRAMES[lesson.frame])[0];
    let journeys = |(_, effect): (_, Cube)| {
        let moved = occupants(&effect).enumerate().filter(|&(to, from)| to != from && subject >> to & 1 == 1);
        moved.map(|(to, from)| [on_top(from), on_top(to)]).collect::<Vec<_>>()
    };
    top_turns(start.inverse().then(&lesson.result)).map(journeys).min_by_key(Vec::len).unwrap_or_default()
}
