//! Mechanisms as graphs of steps, the planner that searches them, and the joint paths that result.
//!
//! Nothing here knows a device or a clock. Joint positions are in degrees, and 0 is rest.

mod arms;
mod cubotino;
mod joint;
mod mechanism;
mod path;
mod planner;
mod profile;
mod settings;
mod turntable;

#[cfg(test)]
mod tests;

pub(crate) use joint::Joint;
pub(crate) use mechanism::{Mechanism, Pose, Step, View};
pub(crate) use path::{Leg, Path};
pub(crate) use planner::{Ending, Route, Wanted};
pub(crate) use profile::Profile;
pub(crate) use settings::{JointSettings, Kind, RobotSettings};
