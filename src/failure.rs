//! An error as users meet it: a code for programs and a message for people.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cube::{CubeError, NotationError, sticker_name};
use crate::settings::SettingsError;
use crate::vision::Refusal;

/// Serialises as `{"error": CODE, "message": "…"}`, with any details beside them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Failure {
    #[serde(rename = "error")]
    pub code: String,
    /// The cause and the remedy.
    pub message: String,
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Failure {
    pub fn new(code: &str, message: impl ToString) -> Failure {
        Failure { code: code.to_owned(), message: message.to_string(), details: Map::new() }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Failure {
        self.details.insert(key.to_owned(), value.into());
        self
    }
}

impl From<CubeError> for Failure {
    fn from(error: CubeError) -> Failure {
        let failure = Failure::new(error.code(), &error);
        match error.suggestion() {
            Some(cube) => failure.with("cube", cube.to_string()),
            None => failure,
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        let doubtful: Vec<String> = refusal.doubtful().iter().map(|&sticker| sticker_name(sticker)).collect();
        let failure = Failure::new(refusal.code(), &refusal).with("doubtful", doubtful);
        match refusal.suggestion() {
            Some(cube) => failure.with("cube", cube.to_string()),
            None => failure,
        }
    }
}

impl From<NotationError> for Failure {
    fn from(error: NotationError) -> Failure {
        Failure::new(error.code(), &error)
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Failure {
        Failure::new("config", error)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Failure {
        error.downcast::<Failure>().unwrap_or_else(|other| Failure::new("failed", format!("{other:#}")))
    }
}

/// `text` with its control characters spelled out, so that it cannot steer a terminal or forge a
/// log line.
pub(crate) fn printable(text: &str) -> String {
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}
