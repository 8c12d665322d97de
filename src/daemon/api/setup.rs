//! How far a robot's set-up has come. These comments are also the API's description.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In the order in which they are best done. The last two only make the robot faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SetupStep {
    Joints,
    Positions,
    Camera,
    Solve,
    Speed,
    Times,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    ToDo,
    Unsaved,
    Done,
    Stale,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct StepReport {
    pub step: SetupStep,
    /// `unsaved`: it has found settings that the config has not. `stale`: a setting that it rests on has changed since.
    pub standing: Standing,
    /// Config keys, with the values that it has found for them.
    pub proposal: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct SetupReport {
    /// Those that this robot has. None while there is no config.
    pub steps: Vec<StepReport>,
    /// The robot was chosen on the page, and has not solved a cube yet.
    pub is_under_way: bool,
    /// The joints whose direction has been checked, in checks that were not finished.
    pub joints_answered: Vec<String>,
}
