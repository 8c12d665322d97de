//! What a run has seen, decided and done. It grows while the run lasts, and is then stored.

use serde::{Deserialize, Serialize};

use super::PlannedStep;
use crate::failure::Failure;

/// The format of stored records.
pub(super) const VERSION: u32 = 1;

type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    /// The camera has seen the cube solved.
    Solved,
    /// Any other job has gone to its end.
    Done,
    Failed,
    Stopped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StageTime {
    pub name: String,
    pub ms: u64,
}

/// The picture in force for one face.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FaceShot {
    /// Beside the record.
    pub file: String,
    /// Clockwise quarter turns that make the picture upright in the net.
    pub turns: u8,
    /// Upright; `None` if the picture shows no face.
    pub colours: Option<[Rgb; 9]>,
    /// The pixels of the upright face's corners, clockwise from the top left.
    pub corners: Option<[[f32; 2]; 4]>,
}

/// Cubes in here name their faces after where they lay when the latest scan began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub version: u32,
    pub id: u64,
    pub job: String,
    pub simulated: bool,
    /// By the computer's clock, which a Pi without a network does not keep.
    pub started_unix_s: u64,
    /// `None` while it runs.
    pub outcome: Option<Outcome>,
    pub error: Option<String>,
    pub message: Option<String>,
    pub ms: u64,
    /// The stage under way.
    pub stage: Option<String>,
    pub stages: Vec<StageTime>,
    /// In the order URFDLB.
    pub faces: [Option<FaceShot>; 6],
    /// The cube as read; after a refusal, the likeliest stickers, of which `doubtful` are in doubt.
    pub cube: Option<String>,
    pub doubtful: Vec<usize>,
    /// How each face's colour looks.
    pub colours: Option<[Rgb; 6]>,
    pub moves: Option<String>,
    pub steps: Vec<PlannedStep>,
    pub steps_done: usize,
    /// The 54 stickers as the cube should now lie in the robot.
    pub lying: Option<String>,
    /// The step times of everything that the robot did: tours and plans.
    pub step_ms: u64,
    /// Each second look, slip and new plan, with its reason.
    pub decisions: Vec<String>,
}

impl Record {
    /// Why it did not go to its end.
    pub fn failure(&self) -> Option<Failure> {
        Some(Failure::new(self.error.as_deref()?, self.message.as_deref().unwrap_or("")))
    }
}
