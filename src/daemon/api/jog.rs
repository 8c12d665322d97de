//! A request to move by hand. These comments are also the API's description.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::{percent, within};
use crate::error::{Code, Failure};
use crate::robot::{Ending, Goal, Planner, Pose, Target};
use crate::run::Description;

/// One joint to a position or by a distance; or one step; or the way to the camera's view.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Jog {
    pub joint: Option<String>,
    pub to_deg: Option<f64>,
    pub by_deg: Option<f64>,
    /// A servo's pulse width, in microseconds.
    pub to_us: Option<f64>,
    /// Lets a servo go beyond its joint's travel, where it may meet an end stop.
    pub beyond: bool,
    /// A step's name, such as `flip`, or what it does to the cube, such as `D'`.
    pub step: Option<String>,
    /// Goes to where a camera can see the cube.
    pub view: bool,
    /// From 1 to 100, of the usual speed. Without it, a jog is slow.
    pub speed_percent: Option<f64>,
}

impl Jog {
    pub(crate) fn pace(&self, robot: &Description) -> Result<f64, Failure> {
        Ok(percent("speed_percent", self.speed_percent)?
            .map_or(robot.careful_pace(), |share| robot.pace_at(Some(share))))
    }

    /// `at` is where the joints are thought to be.
    pub(crate) fn goal(&self, robot: &Description, at: &[f64]) -> Result<Goal, Failure> {
        let targets = [self.to_deg, self.by_deg, self.to_us].iter().flatten().count();
        match (&self.joint, targets, &self.step, self.view) {
            (Some(name), 1, None, false) => self.of_joint(robot, robot.joint_named(name)?, at),
            (None, 0, Some(name), false) => Ok(Goal::Step(name.clone())),
            (None, 0, None, true) => {
                let mechanism = robot.mechanism();
                let from = mechanism.stance_at(at).unwrap_or(0);
                let route = Planner::new(mechanism).route(Pose { stance: from, ..Pose::START }, &[], Ending::InView);
                Ok(Goal::Steps { from, steps: route.steps.into_iter().cloned().collect() })
            }
            _ => Err(Failure::new(
                Code::Syntax,
                "give a `joint` with either `to_deg` or `by_deg` or `to_us`, or else a `step`, or else `view`",
            )),
        }
    }

    fn of_joint(&self, robot: &Description, joint: usize, at: &[f64]) -> Result<Goal, Failure> {
        let in_degrees = self.to_deg.map(Target::To).or(self.by_deg.map(Target::By));
        if let Some(target) = in_degrees.filter(|_| !self.beyond) {
            return Ok(Goal::Joint(joint, target));
        }
        // A stepper that meets an end stop loses its place, and a servo does not.
        let no_servo = || Failure::new(Code::Syntax, "`to_us` and `beyond` are for a servo, and this joint has none");
        let scale = robot.servo(joint).ok_or_else(no_servo)?;
        let widest_deg = scale.widest_us.map(|us| scale.angle_deg(us));
        let to_deg = match self.to_us {
            Some(us) => scale.angle_deg(within("to_us", us, scale.widest_us)?),
            None => self.to_deg.unwrap_or(at[joint] + self.by_deg.unwrap_or(0.0)),
        };
        within("to_deg", to_deg, [widest_deg[0].min(widest_deg[1]), widest_deg[0].max(widest_deg[1])])?;
        Ok(if self.beyond { Goal::Unfenced } else { Goal::Joint }(joint, Target::To(to_deg)))
    }
}
