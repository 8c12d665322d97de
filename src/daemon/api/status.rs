//! All that the API tells about the robot at one moment.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::Question;
use super::notice::Notice;
use super::race::RaceStatus;
use super::report::RunReport;
use super::state::State;
use crate::error::Failure;
use crate::run::CubeSource;
use crate::vision::Rgb;

/// A step that can begin where the joints stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct OpenStep {
    pub name: String,
    /// What it does to the cube.
    pub turn: String,
    /// Those that it moves.
    pub joints: Vec<String>,
}

/// Where a loop of scrambles and solves is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct LoopStatus {
    /// The job under way, or the next one.
    pub job: String,
    /// The seconds until that begins.
    pub in_s: u64,
}

/// What lies in the robot. While that is not known, and during a run, it has only its revision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct CubeStatus {
    /// It changes with every change of the rest. A request that depends on the cube names it.
    pub revision: u64,
    /// The 54 stickers as they lie in the robot. A letter stands for a colour.
    pub lying: Option<String>,
    /// The same as the person at the page holds the cube.
    pub held: Option<String>,
    /// How each letter looks.
    pub colours: Option<[Rgb; 6]>,
    pub source: Option<CubeSource>,
    /// The run that has left it so.
    pub run: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Status {
    pub state: State,
    /// Why it is neither idle nor busy, and what to do.
    pub reason: Option<Failure>,
    /// What is amiss but does not keep it from running.
    pub warnings: Vec<String>,
    /// The same, each with its topic.
    pub notices: Vec<Notice>,
    /// Goes up whenever the config, the calibration, the set-up's progress, the leaderboard or the visitors' link may
    /// have changed.
    pub changes: u64,
    /// Each device, and why it is not ready, if so.
    pub devices: BTreeMap<String, Option<Failure>>,
    /// Whether the search has its large tables yet.
    pub large_tables: bool,
    pub simulated: bool,
    /// Goes up whenever the robot takes up a config.
    pub generation: u64,
    /// Each joint's position in degrees, when it last stood still.
    pub joints: BTreeMap<String, f64>,
    /// The same for each servo, in microseconds.
    pub pulses_us: BTreeMap<String, f64>,
    pub steps: Vec<OpenStep>,
    /// Whether a camera has a view where the joints stand.
    pub in_view: bool,
    pub cube: CubeStatus,
    /// What a job waits for a person to answer.
    pub question: Option<Question>,
    pub race: Option<RaceStatus>,
    /// `cube.lying`.
    pub lying: Option<String>,
    /// `cube.colours`.
    pub colours: Option<[Rgb; 6]>,
    /// The run waits for `step` or `resume`, or will after the step under way.
    pub paused: bool,
    /// It has come to a halt, and waits now.
    pub waiting: bool,
    #[serde(rename = "loop")]
    pub looping: Option<LoopStatus>,
    /// The run under way.
    pub run: Option<RunReport>,
    pub last_run: Option<RunReport>,
}
