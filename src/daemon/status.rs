//! The daemon's state, as the API, the light and the journal tell it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::pipeline::{Outcome, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    /// A device is not ready.
    Starting,
    Idle,
    Busy,
    /// Away from rest, with the position known.
    Stopped,
    /// The position is lost.
    Fault,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Status {
    pub state: State,
    /// Why it is neither idle nor busy, and what to do.
    pub reason: Option<Failure>,
    /// What is amiss but does not keep it from running.
    pub warnings: Vec<String>,
    /// Each device, and why it is not ready, if so.
    pub devices: BTreeMap<String, Option<Failure>>,
    /// Whether the search has its large tables yet.
    pub large_tables: bool,
    pub simulated: bool,
    /// Each joint's position in degrees, when it last stood still.
    pub joints: BTreeMap<String, f64>,
    /// The run under way.
    pub run: Option<Record>,
    pub last_run: Option<Record>,
}

impl State {
    /// The light over two seconds, an eighth of a second a bit.
    pub fn light_pattern(self, last_outcome: Option<Outcome>) -> u16 {
        match self {
            State::Starting => 0b1000_0000_0000_0000,
            State::Idle if last_outcome == Some(Outcome::Failed) => 0b1111_1111_1111_0100,
            State::Idle => 0b1111_1111_1111_1111,
            State::Busy => 0b1111_0000_1111_0000,
            State::Stopped => 0b1010_0000_0000_0000,
            State::Fault => 0b1010_1010_1010_1010,
        }
    }
}
