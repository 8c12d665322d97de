//! A turntable under the cube, a gripper that holds the top two layers, and a flipper that tips
//! the front face to the bottom. The camera looks down.

use super::design::Design;
use super::table::{TRAVEL, Table, flip};
use crate::cube::Face;
use crate::robot::collision::Condition::{Above, OffSquare};
use crate::robot::collision::{Collision, Condition};
use crate::robot::graph::{Graph, Stance, View};
use crate::robot::joint::{Joint, Role, UsualMotor};
use crate::robot::step::Stroke;
use crate::settings::{Invalid, Section};

pub(super) const DESIGN: Design = Design {
    name: "turntable",
    keys: &[TRAVEL],
    steps: &["flip", "spin90", "spin180", "twist90", "twist180"],
    tables: &[],
    build,
};

const FLIPPER: usize = 0;
const TABLE: usize = 1;
const GRIPPER: usize = 2;

fn stepper(name: &str, role: Role, axis: char, (speed_deg_s, acceleration_deg_s2): (f64, f64)) -> Joint {
    let joint = Joint::new(name, role, UsualMotor { driver: "board", axis: Some(axis), pin: None });
    Joint { speed_deg_s, acceleration_deg_s2, settle_ms: 0.0, ..joint }
}

fn build(_: &Section, robot: &Section, changes: &Section) -> Result<Graph, Invalid> {
    // These paces give 500 ms a flip, 250 ms a quarter spin and 450 ms a quarter twist.
    let heavy = (600.0, 6_000.0);
    let light = (900.0, 18_000.0);
    let arm = |joint: Joint, zero| {
        Joint { zero, ..joint }.configured(changes).map(|arm| Joint { clear_deg: Some(arm.position("clear")), ..arm })
    };
    let flipper = [("clear", 15.0), ("tips", 80.0), ("out", 90.0)];
    let flipper = arm(stepper("flipper", Role::Arm, 'Z', heavy).within([-2.0, 100.0], &flipper), "down")?;
    let gripper = [("clear", 15.0), ("holding", 40.0), ("shut", 45.0)];
    let gripper = arm(stepper("gripper", Role::Arm, 'Y', light).within([-2.0, 50.0], &gripper), "open")?;
    let gripper = Joint { holds_deg: Some(["holding", "shut"].map(|name| gripper.position(name))), ..gripper };
    let travel_deg = robot.get(TRAVEL)?;
    let turntable = Joint { travel_deg, ..stepper("turntable", Role::Turntable, 'X', heavy) }.configured(changes)?;

    let table = Table::new(TABLE, travel_deg)?;
    let stance = |(place, angle): (usize, f64)| {
        let mut steps = vec![flip(place, Stroke::to(FLIPPER, flipper.position("out")), Stroke::to(FLIPPER, 0.0))];
        for turn in table.turns(place) {
            steps.push(turn.spin(turn.to));
            steps.push(turn.twist(turn.to, &[Stroke::to(GRIPPER, gripper.position("shut"))], Stroke::to(GRIPPER, 0.0)));
        }
        Stance { at: vec![0.0, angle, 0.0], steps, views: vec![View::facing(Face::U)] }
    };
    let stances = table.places().map(stance).collect();

    let flipper_out = Above(FLIPPER, flipper.position("clear"));
    let skewed = OffSquare(vec![TABLE]);
    let half_shut = Condition::between(GRIPPER, gripper.position("clear"), gripper.position("holding"));
    let gripper_out = Above(GRIPPER, gripper.position("clear"));
    let collisions = vec![
        Collision::new("the flipper would hit the gripper", [flipper_out.clone(), gripper_out]),
        Collision::new("the flipper would be out while the turntable is not square", [flipper_out, skewed.clone()]),
        Collision::new("the gripper would be half shut on a cube that is not square", [half_shut, skewed]),
    ];
    Ok(Graph { joints: vec![flipper, turntable, gripper], stances, collisions, pairs: Vec::new(), corner_cut_deg: 0.0 })
}
