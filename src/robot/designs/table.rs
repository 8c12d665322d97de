//! The parts that all designs with a turntable share: the table's square positions, and the steps that move it.

use super::design::quarters_within;
use crate::cube::{Face, Layer, Move};
use crate::robot::step::{Step, Stroke, Target};
use crate::settings::Invalid;

/// The key in `[robot]` that limits a turntable.
pub(super) const TRAVEL: &str = "turntable_travel_deg";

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
    target: Target,
}

impl Table {
    pub fn new(joint: usize, travel_deg: Option<[f64; 2]>) -> Result<Table, Invalid> {
        let limits = travel_deg.map(|travel| quarters_within(&format!("robot.{TRAVEL}"), travel, 720.0));
        let [least, most] = limits.transpose()?.unwrap_or([0, 0]);
        let mut places: Vec<i32> = (least..=most).collect();
        places.sort_by_key(|place| place.abs());
        Ok(Table { joint, places })
    }

    /// Each place's number and angle.
    pub fn places(&self) -> impl Iterator<Item = (usize, f64)> {
        self.places.iter().map(|&place| 90.0 * f64::from(place)).enumerate()
    }

    fn is_endless(&self) -> bool {
        self.places.len() == 1
    }

    pub fn turns(&self, from: usize) -> Vec<Turn> {
        let turn = |to, quarters, target| Turn { to, joint: self.joint, quarters, target };
        if self.is_endless() {
            return vec![turn(0, 1, Target::By(90.0)), turn(0, -1, Target::By(-90.0)), turn(0, 2, Target::HalfTurn)];
        }
        let places = self.places.iter().enumerate();
        places
            .map(|(to, &place)| turn(to, place - self.places[from], Target::To(90.0 * f64::from(place))))
            .filter(|turn| matches!(turn.quarters.abs(), 1 | 2))
            .collect()
    }
}

impl Turn {
    fn stroke(&self, twists: bool) -> Stroke {
        Stroke::new(vec![(self.joint, self.target)], twists)
    }

    /// Turns the whole cube. Positive is clockwise from above.
    pub fn spin(&self, stance: usize) -> Step {
        let name = if self.quarters.abs() == 2 { "spin180" } else { "spin90" };
        Step::new(name, stance, Move::new(Layer::Y, self.quarters).into_iter().collect(), vec![self.stroke(false)])
    }

    /// Turns the bottom layer, between the strokes that take hold of the others and let go.
    pub fn twist(&self, stance: usize, hold: &[Stroke], let_go: Stroke) -> Step {
        let name = if self.quarters.abs() == 2 { "twist180" } else { "twist90" };
        let effect = Move::new(Layer::Face(Face::D), -self.quarters).into_iter().collect();
        Step::new(name, stance, effect, [hold, &[self.stroke(true), let_go]].concat())
    }
}

/// Tips the front face to the bottom.
pub(super) fn flip(stance: usize, out: Stroke, back: Stroke) -> Step {
    Step::new("flip", stance, Move::new(Layer::X, -1).into_iter().collect(), vec![out, back])
}
