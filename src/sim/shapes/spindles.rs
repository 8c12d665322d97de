//! Robots with a motor on each face. A face follows its motor through a coupling that may have slack.

use crate::cube::{Face, Layer, Move};
use crate::sim::body::{Body, Measures, Parts, SQUARE_DEG, Shape};

const SIDES: [(&str, Face); 6] =
    [("up", Face::U), ("down", Face::D), ("left", Face::L), ("right", Face::R), ("front", Face::F), ("back", Face::B)];

pub(super) const SIX: Shape = Shape {
    name: "six-motors",
    // `jams`: how far this face and a neighbour may be off square together.
    measures: |_| Some(Measures { end_stops_deg: None, marks_deg: &[("jams", 31.0), ("slack", 0.0)] }),
    follow,
};

pub(super) const FIVE: Shape = Shape { name: "five-motors", ..SIX };

/// The face that a part of this name turns.
pub(in crate::sim) fn side_of(part: &str) -> Option<Face> {
    SIDES.iter().find(|(name, _)| *name == part).map(|&(_, side)| side)
}

fn follow(body: &mut Body, parts: &Parts) {
    let mut off_square: Vec<(Face, f64)> = Vec::new();
    for (index, (part, &motor_deg)) in parts.0.iter().zip(parts.1).enumerate() {
        let side = side_of(&part.name).expect("its parts are named after sides");
        let play = part.marks_deg["slack"] / 2.0;
        let face_deg = body.faces_deg[index].clamp(motor_deg - play, motor_deg + play);
        body.faces_deg[index] = face_deg;
        let quarters = body.quarters_made(index, face_deg);
        if quarters != 0 && !std::mem::take(&mut body.slip_next) {
            body.twists += quarters.unsigned_abs() as usize;
            body.turn(Move::new(Layer::Face(side), quarters));
        }
        let off = ((face_deg + 45.0).rem_euclid(90.0) - 45.0).abs();
        if off > SQUARE_DEG {
            for &(_, other_off) in off_square.iter().filter(|(other, _)| *other != side.opposite()) {
                body.forbid(off + other_off > part.marks_deg["jams"], "two neighbouring faces jammed");
                body.corners_cut.insert(body.twists);
            }
            off_square.push((side, off));
        }
    }
    body.in_view = off_square.is_empty().then_some(Face::U);
}
