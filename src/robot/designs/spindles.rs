//! A motor on each face, or on all but one. The cube hangs between their shafts and is never turned
//! as a whole, and fixed cameras look at it from its corners.

use super::design::Design;
use crate::cube::{Face, Layer, Move};
use crate::robot::collision::Collision;
use crate::robot::collision::Condition::{OffSquare, OffSquareTogether};
use crate::robot::graph::{Graph, Stance, View};
use crate::robot::joint::{Joint, Role, UsualMotor};
use crate::robot::step::{Step, Stroke, Target};
use crate::settings::{Invalid, Section};

const CORNER_CUT: &str = "corner_cut_deg";
const TOGETHER: &str = "opposite_together";
const WITHOUT: &str = "no_motor_on";

/// In the order of [`Face::ALL`].
const NAMES: [&str; 6] = ["up", "right", "front", "down", "left", "back"];

pub(super) const SIX: Design = Design {
    name: "six-motors",
    keys: &[CORNER_CUT, TOGETHER],
    steps: &["twist90", "twist180"],
    tables: &[],
    build: |_, robot, changes| build(robot, changes, None),
};

pub(super) const FIVE: Design = Design {
    name: "five-motors",
    keys: &[CORNER_CUT, TOGETHER, WITHOUT],
    build: |_, robot, changes| build(robot, changes, robot.choice(WITHOUT, &NAMES)?.or(Some(NAMES[0]))),
    ..SIX
};

/// A pace that a NEMA 17 motor on a well-oiled cube keeps with ease: 130 ms a quarter turn.
fn spindle(name: &str, face: Face, axis: char) -> Joint {
    let joint = Joint::new(name, Role::Spindle(face), UsualMotor { driver: "board", axis: Some(axis), pin: None });
    Joint { speed_deg_s: 900.0, acceleration_deg_s2: 30_000.0, settle_ms: 0.0, ..joint }
}

/// Each of `turns` is a joint, its face, and its clockwise quarters.
fn twist(turns: &[(usize, Face, i32)]) -> Step {
    let target = |quarters| if quarters == 2 { Target::HalfTurn } else { Target::By(90.0 * f64::from(quarters)) };
    let stroke = Stroke::new(turns.iter().map(|&(joint, _, quarters)| (joint, target(quarters))).collect(), true);
    let effect = turns.iter().filter_map(|&(_, face, quarters)| Move::new(Layer::Face(face), quarters)).collect();
    let name = if turns.iter().any(|&(.., quarters)| quarters == 2) { "twist180" } else { "twist90" };
    Step::new(name, 0, effect, vec![stroke])
}

fn build(robot: &Section, changes: &Section, without: Option<&str>) -> Result<Graph, Invalid> {
    let driven: Vec<(&str, Face)> =
        NAMES.into_iter().zip(Face::ALL).filter(|&(name, _)| Some(name) != without).collect();
    let joints = driven.iter().zip("XYZABC".chars()).map(|(&(name, face), axis)| spindle(name, face, axis));
    let joints: Vec<Joint> = joints.map(|joint| joint.configured(changes)).collect::<Result<_, _>>()?;
    // At 45 the next quarter turn is the nearer one.
    let corner_cut_deg = robot.number(CORNER_CUT, 0.0, [0.0, 45.0])?;
    if let Some(joint) = joints.iter().find(|joint| corner_cut_deg > 0.0 && joint.settle_ms > 0.0) {
        let reason = format!("cannot hold while `joints.{}.settle_ms` waits after each turn; remove one", joint.name);
        return robot.refuse(CORNER_CUT, reason);
    }

    let turns = |joint: usize| [1, -1, 2].map(|quarters| (joint, driven[joint].1, quarters));
    let mut steps: Vec<Step> = (0..joints.len()).flat_map(turns).map(|turn| twist(&[turn])).collect();
    let mut collisions = Vec::new();
    let together = robot.get(TOGETHER)?.unwrap_or(true);
    for (a, b) in (0..joints.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if driven[a].1.opposite() != driven[b].1 {
            let why = format!("the {} and {} faces would jam, as both are off square", driven[a].0, driven[b].0);
            let when = [OffSquare(vec![a]), OffSquare(vec![b]), OffSquareTogether([a, b], corner_cut_deg)];
            collisions.push(Collision::new(&why, when));
        } else if together {
            steps.extend(turns(a).into_iter().flat_map(|first| turns(b).map(|second| twist(&[first, second]))));
        }
    }
    let stances = vec![Stance { at: vec![0.0; joints.len()], steps, views: vec![View::of_spots(0, 0..54)] }];
    Ok(Graph { joints, stances, collisions, pairs: Vec::new(), corner_cut_deg })
}
