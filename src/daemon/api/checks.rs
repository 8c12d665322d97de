//! The first checks and their questions, as the API tells them. These comments are also the API's description.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Failure;

/// Who stands by the robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Attendant {
    /// Somebody with the page, and so with its Stop.
    #[default]
    Page,
    Terminal,
    /// Nothing is asked: the arms' directions are taken as right, and the changes are written.
    Nobody,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ChecksRequest {
    pub attendant: Attendant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum QuestionKind {
    /// Are the joints at rest?
    Ready,
    /// The stop has worked. May the joints move now?
    GoOn,
    /// Has the joint just moved in its positive direction?
    Direction,
    /// Shall the changes be saved?
    Write,
}

/// What a job asks a person, and waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Question {
    pub number: u64,
    pub kind: QuestionKind,
    pub text: String,
    /// The joint that it is about, if any.
    pub joint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reply {
    Yes,
    No,
    /// The joint did not move at all.
    Still,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Answer {
    /// That of the question, so that a second tap does not answer the next one.
    pub number: u64,
    pub answer: Reply,
}

/// The latest first checks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ChecksReport {
    pub running: bool,
    /// What they have told the person so far.
    pub told: Vec<String>,
    pub question: Option<Question>,
    /// `button` or `stop`, while they wait for that to be pressed.
    pub awaits: Option<String>,
    /// Whether a stop has been seen to work.
    pub stop_works: bool,
    /// Once they have ended well: each setting that had to change, and whether those were written.
    pub changes: Option<Vec<String>>,
    pub written: bool,
    pub failure: Option<Failure>,
}
