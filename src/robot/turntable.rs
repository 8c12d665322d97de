//! A turntable under the cube, a gripper that holds the top two layers, and a flipper that tips
//! the front face to the bottom. The camera looks down.

use std::collections::BTreeMap;

use super::joint::{is_square, nearest_square};
use super::mechanism::{Design, Goal, Stroke};
use super::settings::quarters_within;
use super::{Joint, JointSettings, RobotSettings, Step};
use crate::cube::{Face, Layer, Move};
use crate::settings::Invalid;

const FLIPPER: usize = 0;
const TABLE: usize = 1;
const GRIPPER: usize = 2;

/// The square positions of a turntable, and the turns between them.
pub(super) struct Table {
    joint: usize,
    /// Quarter turns from rest, rest first. An endless table has only that, as all are alike.
    places: Vec<i32>,
}

/// One way for the table to turn.
pub(super) struct Turn {
    pub to: usize,
    joint: usize,
    quarters: i32,
    goal: Goal,
}

impl Table {
    pub fn new(joint: usize, travel_deg: Option<[f64; 2]>) -> Result<Table, Invalid> {
        let limits = travel_deg.map(|travel| quarters_within("robot.turntable_travel_deg", travel, 720.0));
        let [least, most] = limits.transpose()?.unwrap_or([0, 0]);
        let mut places: Vec<i32> = (least..=most).collect();
        places.sort_by_key(|place| place.abs());
        Ok(Table { joint, places })
    }

    pub fn places(&self) -> usize {
        self.places.len()
    }

    fn is_endless(&self) -> bool {
        self.places.len() == 1
    }

    pub fn turns(&self, from: usize) -> Vec<Turn> {
        let turn = |to, quarters, goal| Turn { to, joint: self.joint, quarters, goal };
        if self.is_endless() {
            return vec![turn(0, 1, Goal::By(90.0)), turn(0, -1, Goal::By(-90.0)), turn(0, 2, Goal::HalfTurn)];
        }
        let places = self.places.iter().enumerate();
        places
            .map(|(to, &place)| turn(to, place - self.places[from], Goal::To(90.0 * f64::from(place))))
            .filter(|turn| matches!(turn.quarters.abs(), 1 | 2))
            .collect()
    }

    /// The stroke to the nearest square position, and that place.
    pub fn square_up(&self, at: &[f64]) -> (Stroke, usize) {
        let angle = at[self.joint];
        if self.is_endless() {
            return (Stroke::to(self.joint, nearest_square(angle)), 0);
        }
        let degrees = |place: usize| 90.0 * f64::from(self.places[place]);
        let distance = |&place: &usize| (degrees(place) - angle).abs();
        let nearest = (0..self.places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        (Stroke::to(self.joint, degrees(nearest)), nearest)
    }
}

impl Turn {
    fn stroke(&self, twists: bool) -> Stroke {
        Stroke { goals: vec![(self.joint, self.goal)], twists }
    }

    /// Turns the whole cube. Positive is clockwise from above.
    pub fn spin(&self, stance: usize) -> Step {
        let name = if self.quarters.abs() == 2 { "spin180" } else { "spin90" };
        Step::new(name, stance, Move::new(Layer::Y, self.quarters).into_iter().collect(), vec![self.stroke(false)])
    }

    /// Turns the bottom layer, between the strokes that take hold of the others and let go.
    pub fn twist(&self, stance: usize, hold: Stroke, let_go: Stroke) -> Step {
        let name = if self.quarters.abs() == 2 { "twist180" } else { "twist90" };
        let effect = Move::new(Layer::Face(Face::D), -self.quarters).into_iter().collect();
        Step::new(name, stance, effect, vec![hold, self.stroke(true), let_go])
    }
}

/// Tips the front face to the bottom.
pub(super) fn flip(stance: usize, out: Stroke, back: Stroke) -> Step {
    Step::new("flip", stance, Move::new(Layer::X, -1).into_iter().collect(), vec![out, back])
}

pub(super) struct Turntable {
    joints: [Joint; 3],
    table: Table,
}

impl Turntable {
    pub fn new(robot: &RobotSettings, joints: &BTreeMap<String, JointSettings>) -> Result<Turntable, Invalid> {
        // These paces give 500 ms a flip, 250 ms a quarter spin and 450 ms a quarter twist.
        let (heavy, light) = ((600.0, 6_000.0), (900.0, 18_000.0));
        let flipper = [("clear", 15.0), ("tips", 80.0), ("out", 90.0)];
        let gripper = [("clear", 15.0), ("holding", 40.0), ("shut", 45.0)];
        Ok(Turntable {
            table: Table::new(TABLE, robot.turntable_travel_deg)?,
            joints: [
                Joint::new("flipper", heavy, Some([-2.0, 100.0]), &flipper).configured(joints)?,
                Joint::new("turntable", heavy, robot.turntable_travel_deg, &[]).configured(joints)?,
                Joint::new("gripper", light, Some([-2.0, 50.0]), &gripper).configured(joints)?,
            ],
        })
    }
}

impl Design for Turntable {
    fn joints(&self) -> &[Joint] {
        &self.joints
    }

    fn stances(&self) -> usize {
        self.table.places()
    }

    fn steps(&self, from: usize) -> Vec<Step> {
        let out = |joint: usize, name: &str| Stroke::to(joint, self.joints[joint].position(name));
        let mut steps = vec![flip(from, out(FLIPPER, "out"), Stroke::to(FLIPPER, 0.0))];
        for turn in self.table.turns(from) {
            steps.push(turn.spin(turn.to));
            steps.push(turn.twist(turn.to, out(GRIPPER, "shut"), Stroke::to(GRIPPER, 0.0)));
        }
        steps
    }

    fn has_view(&self, _stance: usize) -> bool {
        true
    }

    fn settle(&self, at: &[f64]) -> (Vec<Stroke>, usize) {
        let (square_up, place) = self.table.square_up(at);
        (vec![Stroke::to(FLIPPER, 0.0), square_up, Stroke::to(GRIPPER, 0.0)], place)
    }

    fn collision(&self, at: &[f64]) -> Option<&'static str> {
        let is_out = |joint: usize| at[joint] > self.joints[joint].position("clear");
        let half_shut = is_out(GRIPPER) && at[GRIPPER] < self.joints[GRIPPER].position("holding");
        match (is_out(FLIPPER), is_square(at[TABLE])) {
            (true, _) if is_out(GRIPPER) => Some("the flipper would hit the gripper"),
            (true, false) => Some("the flipper would be out while the turntable is not square"),
            (false, false) if half_shut => Some("the gripper would be half shut on a cube that is not square"),
            _ => None,
        }
    }

    fn clear_deg(&self, joint: usize) -> Option<f64> {
        (joint != TABLE).then(|| self.joints[joint].position("clear"))
    }
}
