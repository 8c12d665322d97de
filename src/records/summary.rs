//! The few facts of a run that are kept for good, and the file that has them once its record is gone.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::{Outcome, Record};
use crate::cube::Cube;

/// The format of a stored summary.
const VERSION: u32 = 1;
/// Fewer than one random cube in 50,000 can be solved in fewer face turns than this.
const FEWEST_FAIR_MOVES: usize = 14;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Summary {
    pub version: u32,
    pub id: u64,
    pub job: String,
    pub simulated: bool,
    pub started_unix_s: u64,
    pub outcome: Option<Outcome>,
    #[schemars(with = "Option<crate::error::Code>")]
    pub error: Option<String>,
    pub message: Option<String>,
    pub ms: u64,
    pub method: Option<String>,
    pub pattern: Option<String>,
    pub speed_percent: Option<f64>,
    /// The cube was solved when it was put in.
    pub came_solved: bool,
    /// The cube was only a few moves from solved, so its time is no record.
    pub was_easy: bool,
}

impl From<&Record> for Summary {
    fn from(record: &Record) -> Summary {
        // After a slip, `cube` is what a later scan found.
        let is_first_plan = record.stages.iter().filter(|stage| stage.name == "plan").count() <= 1;
        Summary {
            version: VERSION,
            id: record.id,
            job: record.job.clone(),
            simulated: record.simulated,
            started_unix_s: record.started_unix_s,
            outcome: record.outcome,
            error: record.error.clone(),
            message: record.message.clone(),
            ms: record.ms,
            method: record.method.clone(),
            pattern: record.pattern.clone(),
            speed_percent: record.speed_percent,
            came_solved: is_first_plan && record.cube == Some(Cube::SOLVED.to_string()),
            was_easy: record.moves.as_ref().is_some_and(|moves| moves.split_whitespace().count() < FEWEST_FAIR_MOVES),
        }
    }
}

impl Summary {
    /// The line end comes first, so that a line which a power cut has torn does not take the next with it.
    pub(super) fn append_to(&self, file: &Path) -> io::Result<()> {
        let mut file = OpenOptions::new().create(true).append(true).open(file)?;
        file.write_all(format!("\n{}", serde_json::to_string(self)?).as_bytes())?;
        file.sync_data()
    }

    pub(super) fn from_line(line: &[u8]) -> Option<Summary> {
        serde_json::from_slice(line).ok()
    }

    pub(super) fn all_in(file: &Path) -> impl Iterator<Item = Summary> + use<> {
        let lines =
            File::open(file).into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
        lines.filter_map(|line| Summary::from_line(&line))
    }

    /// What tells it from any other run. Release 0.1 could give two runs one number.
    pub(super) fn key(&self) -> (u64, u64) {
        (self.id, self.started_unix_s)
    }
}
