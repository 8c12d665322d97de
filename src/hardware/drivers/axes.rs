//! Maps joints to a G-code board's axes, on which one unit is one degree.

use std::sync::Arc;

use super::binder::Binder;
use super::driver::MotorError;
use super::motor::Drive;
use super::wired::Wired;
use crate::error::{Code, Failure};
use crate::hardware::links::line::number;
use crate::robot::{Joint, Leg};
use crate::settings::Invalid;

/// The axes in the order of a board's reports and settings, and then Marlin's extruders.
const AXES: [&str; 9] = ["X", "Y", "Z", "A", "B", "C", "E0", "E1", "E2"];
pub(crate) const PLAIN_AXES: usize = 6;

/// Enough for a smooth corner, and few enough for a 115,200 baud line and an 8-bit planner.
const CORNER_PIECES: usize = 3;

/// At the reference robot's accelerations, a joint's speed then jumps by about 130 degrees a second from
/// piece to piece. That is about what a 3D printer's motors do at every corner.
const ARMS_DEVIATION: f64 = 0.25;

pub(crate) const AXIS_KEYS: &[&str] = &["axis", "steps_per_degree", "home"];

/// A stepper on a board.
pub(crate) struct BoardAxis {
    /// Counts from X.
    pub index: usize,
    /// Negative for a reversed motor.
    pub steps_per_degree: f64,
}

/// Binds a motor to one of the first `count` axes of `board`, which makes at most `most_per_s` steps.
pub(crate) fn bind_axis(binder: &mut Binder, board: &str, count: usize, most_per_s: f64) -> Result<Drive, Invalid> {
    let names = &AXES[..count];
    let steps_per_degree = binder.steps_per_degree(board, 10.0, most_per_s)?;
    let typed = binder.keys.get::<String>("axis")?.map(|axis| axis.trim().to_uppercase());
    let name = typed.or(binder.joint.usual_motor.axis.map(String::from)).unwrap_or_default();
    let Some(index) = names.iter().position(|&known| known == name) else {
        let reason = format!("must be one of {}, as {board} has no other axes", names.join(" "));
        return binder.keys.refuse("axis", reason);
    };
    if binder.joint.start_speed_deg_s > 0.0 {
        let reason = format!("cannot hold, as {board} begins every ramp at a standstill; remove it");
        return Err(Invalid::new(format!("joints.{}.start_speed_deg_s", binder.joint.name), reason));
    }
    binder.claim("axis", format!("axis {name}"))?;
    Ok(Arc::new(BoardAxis { index, steps_per_degree }))
}

pub(crate) struct Axis {
    pub joint: usize,
    /// Counts in `AXES`.
    pub index: usize,
    pub steps_per_degree: f64,
    pub release_when_idle: bool,
    sign: f64,
    /// The board's coordinate when the joint is at 0.
    zero: f64,
}

impl Axis {
    pub fn letter(&self) -> &'static str {
        &AXES[self.index][..1]
    }

    /// Its number as a tool, if it is an extruder.
    pub fn extruder(&self) -> Option<usize> {
        self.index.checked_sub(PLAIN_AXES)
    }

    /// The error for a board that lacks it.
    pub fn missing(&self, joints: &[Joint]) -> MotorError {
        let axis = AXES[self.index];
        let joint = &joints[self.joint].name;
        let why = format!(
            "the motor board has no axis {axis}; build its firmware with more axes, or change `motors.{joint}.axis`"
        );
        Failure::new(Code::Board, why).into()
    }

    pub fn coordinate(&self, position_deg: f64) -> f64 {
        self.zero + self.sign * position_deg
    }

    pub fn position_deg(&self, coordinate: f64) -> f64 {
        (coordinate - self.zero) * self.sign
    }

    /// Declares that the board's `coordinate` is the joint's `position_deg`.
    pub fn set_origin(&mut self, coordinate: f64, position_deg: f64) {
        self.zero = coordinate - self.sign * position_deg;
    }

    /// Rounding to whole steps, and to the three decimals of a report.
    pub fn tolerance_deg(&self) -> f64 {
        1.0 / self.steps_per_degree + 0.01
    }
}

pub(crate) struct Axes {
    pub all: Vec<Axis>,
    pub joints: Vec<Joint>,
    corner_cut_deg: f64,
}

impl Axes {
    pub fn new(wired: &Wired) -> Axes {
        let all = wired.by::<BoardAxis>().map(|(motor, axis)| Axis {
            joint: motor.joint,
            index: axis.index,
            steps_per_degree: axis.steps_per_degree.abs(),
            release_when_idle: motor.release_when_idle,
            sign: axis.steps_per_degree.signum(),
            zero: 0.0,
        });
        let mut all: Vec<Axis> = all.collect();
        all.sort_by_key(|axis| axis.index);
        Axes { all, joints: wired.mechanism.joints().to_vec(), corner_cut_deg: wired.mechanism.corner_cut_deg() }
    }

    /// Extruders move one at a time, so a board with any cuts no corners.
    pub fn corner_pieces(&self) -> usize {
        if self.all.iter().all(|axis| axis.extruder().is_none()) { CORNER_PIECES } else { 0 }
    }

    pub fn cuts_corners(&self) -> bool {
        self.corner_cut_deg > 0.0 && self.corner_pieces() > 0
    }

    /// The junction deviation at which a board keeps its speed from piece to piece of a corner, if it gets any.
    /// It sets only how fast a junction is passed: the board never leaves the pieces.
    pub fn junction_deviation(&self) -> Option<f64> {
        let has_arms = self.joints.iter().any(|joint| joint.clear_deg.is_some());
        self.cuts_corners().then_some(self.corner_cut_deg / 20.0).or(has_arms.then_some(ARMS_DEVIATION))
    }

    pub fn of(&mut self, joint: usize) -> Option<&mut Axis> {
        self.all.iter_mut().find(|axis| axis.joint == joint)
    }

    /// The feed word of a move, in units a minute along the line of those axes that the board `measures`;
    /// `None` if none of them moves.
    pub fn feed(&self, leg: &Leg, measures: impl Fn(&Axis) -> bool) -> Option<String> {
        let measured = self.all.iter().filter(|axis| leg.moves(axis.joint) && measures(axis));
        let length = measured.map(|axis| leg.to[axis.joint] - leg.from[axis.joint]).reduce(f64::hypot)?.abs();
        Some(format!("F{}", (leg.profile(&self.joints)?.speed * length * 60.0).ceil()))
    }

    /// The words of the axes that move, for the end of `share` of a leg. They are absolute coordinates,
    /// so that no rounding adds up.
    pub fn words(&self, leg: &Leg, share: f64) -> String {
        let position = leg.at(share);
        let word = |axis: &Axis| format!("{}{}", axis.letter(), number(axis.coordinate(position[axis.joint])));
        self.all.iter().filter(|axis| leg.moves(axis.joint)).map(word).collect::<Vec<_>>().join(" ")
    }

    /// Whether the board's `coordinates` lie on `leg`.
    pub fn are_on(&self, coordinates: &[f64], leg: &Leg) -> bool {
        let offsets = |axis: &Axis| {
            let from = leg.from[axis.joint];
            (axis.position_deg(coordinates[axis.index]) - from, leg.to[axis.joint] - from)
        };
        let (along, squared) =
            self.all.iter().map(offsets).fold((0.0, 0.0), |(a, s), (at, to)| (a + at * to, s + to * to));
        let share = if squared > 0.0 { f64::clamp(along / squared, 0.0, 1.0) } else { 0.0 };
        let tolerance: f64 = self.all.iter().map(Axis::tolerance_deg).sum();
        self.all.iter().map(offsets).all(|(at, to)| (at - share * to).abs() <= tolerance)
    }

    /// Whether the board's `coordinates` are the joints' `position`.
    pub fn are_at(&self, coordinates: &[f64], position: &[f64]) -> bool {
        let off = |axis: &Axis| (axis.position_deg(coordinates[axis.index]) - position[axis.joint]).abs();
        self.all.iter().all(|axis| off(axis) <= axis.tolerance_deg())
    }
}
