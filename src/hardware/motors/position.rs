//! What is known of the joints.

use super::wiring::Wiring;
use crate::error::Failure;
use crate::robot::{DriverAbilities, Mechanism};

/// Each joint's angle in degrees, when they last stood still.
#[derive(Clone, Debug)]
pub(crate) enum Position {
    Known(Vec<f64>),
    /// `last_known` is for people to read, and no path may start from it.
    Lost {
        why: Failure,
        last_known: Vec<f64>,
    },
}

impl Position {
    /// The angles, or why they are not known.
    pub fn known(&self) -> Result<&[f64], Failure> {
        match self {
            Position::Known(at) => Ok(at),
            Position::Lost { why, .. } => Err(why.clone()),
        }
    }

    pub fn last_known(&self) -> &[f64] {
        let (Position::Known(at) | Position::Lost { last_known: at, .. }) = self;
        at
    }

    /// Makes it a position of the joints of `after`. It was at rest or lost as one of `before`.
    pub(super) fn carry_over(&mut self, before: &Mechanism, after: &Mechanism) {
        let (Position::Known(at) | Position::Lost { last_known: at, .. }) = self;
        let same_joints = before.name == after.name
            && before.joints().iter().map(|joint| &joint.name).eq(after.joints().iter().map(|joint| &joint.name));
        // A joint stays where it is when its rest is moved. One that turns the cube is at rest wherever it is square.
        let keeps_angle = |joint: usize| same_joints && !before.joints()[joint].turns_cube();
        let angle = |(joint, &rest_deg): (usize, &f64)| if keeps_angle(joint) { at[joint] } else { rest_deg };
        *at = after.rest().iter().enumerate().map(angle).collect();
    }

    /// The first reason is kept.
    pub(super) fn lose(&mut self, why: Failure) {
        if let Position::Known(at) = self {
            *self = Position::Lost { why, last_known: std::mem::take(at) };
        }
    }
}

/// The one copy of these facts. The motors' worker writes it, and its handle reads it.
pub(super) struct Knowledge {
    /// The wiring whose joints these are.
    pub wiring: Wiring,
    pub position: Position,
    /// The motors have been slack since they were last homed.
    pub needs_homing: bool,
    /// What the drivers can do, once they are open.
    pub abilities: DriverAbilities,
    /// Why the mark would not outlast a power cut, if so.
    pub warning: Option<String>,
}
