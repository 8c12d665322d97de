//! Between the solver and the mechanism: the costs that one minimises, and the plan that results.

use serde::{Deserialize, Serialize};

use crate::cube::spell;
use crate::robot::{Mechanism, Route};
use crate::solve::{Costs, StepCost};

/// All that the solver knows of a robot.
pub(crate) fn costs(mechanism: &Mechanism) -> Costs {
    let edges = (0..mechanism.stances()).flat_map(|from| {
        let steps = mechanism.steps_from(from).iter();
        steps.map(move |step| StepCost { from, to: step.to, ms: step.ms, effect: step.effect.clone() })
    });
    Costs::robot(edges.collect())
}

/// A step as plans and records show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlannedStep {
    pub name: String,
    /// What it does to the cube, in the robot's frame.
    pub turn: String,
    pub ms: u32,
}

impl PlannedStep {
    pub fn list(route: &Route) -> Vec<PlannedStep> {
        let steps = route.steps.iter();
        steps.map(|step| PlannedStep { name: step.name.to_owned(), turn: spell(&step.effect), ms: step.ms }).collect()
    }
}
