//! Maps joints to a G-code board's axes, on which one unit is one degree.

use super::link::number;
use super::wiring::{AXES, Drive, Group, Wiring};
use crate::robot::{Joint, Leg};

pub(super) struct Axis {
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
        &AXES[self.index..=self.index]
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

pub(super) struct Axes {
    pub all: Vec<Axis>,
    pub joints: Vec<Joint>,
}

impl Axes {
    pub fn new(wiring: &Wiring) -> Axes {
        let all = wiring.of(Group::Board).filter_map(|motor| match motor.drive {
            Drive::Board { axis } => Some(Axis {
                joint: motor.joint,
                index: axis,
                steps_per_degree: motor.steps_per_degree,
                release_when_idle: motor.release_when_idle,
                sign: motor.sign,
                zero: 0.0,
            }),
            _ => None,
        });
        let mut all: Vec<Axis> = all.collect();
        all.sort_by_key(|axis| axis.index);
        Axes { all, joints: wiring.joints.clone() }
    }

    pub fn of(&mut self, joint: usize) -> Option<&mut Axis> {
        self.all.iter_mut().find(|axis| axis.joint == joint)
    }

    /// The axis and feed words of a move; `None` if no axis moves. Every axis is named, in absolute
    /// coordinates, so that no rounding adds up. The feed is along the line, in units a minute.
    pub fn words(&self, leg: &Leg) -> Option<String> {
        let length =
            self.all.iter().map(|axis| (leg.to[axis.joint] - leg.from[axis.joint]).powi(2)).sum::<f64>().sqrt();
        let feed = (leg.profile(&self.joints).filter(|_| length > 0.0)?.speed * length * 60.0).ceil();
        let word = |axis: &Axis| format!("{}{} ", axis.letter(), number(axis.coordinate(leg.to[axis.joint])));
        Some(format!("{}F{feed}", self.all.iter().map(word).collect::<String>()))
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
