//! `cubebot history`: the stored runs, their times, and the share solved.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::{Outcome, Output};
use crate::failure::printable;
use crate::files::{self, SERVICE_STATE};
use crate::pipeline::{self, Archive, Record};

/// Where the records are.
#[derive(clap::Args)]
pub(super) struct Records {
    /// The state folder [default: the service's if it has runs, otherwise this user's]
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
}

impl Records {
    pub fn archive(&self) -> Archive {
        let service = Archive::new(Path::new(SERVICE_STATE));
        match &self.state {
            Some(folder) => Archive::new(folder),
            None if std::env::var_os("STATE_DIRECTORY").is_none() && !service.ids().is_empty() => service,
            None => Archive::new(&files::state_folder()),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// List only so many of the latest runs; the totals cover all
    #[arg(long, value_name = "N", default_value_t = 20)]
    last: usize,
    #[command(flatten)]
    records: Records,
}

/// A run in one line.
pub(super) fn summary(run: &Record) -> String {
    let outcome = run.outcome.map_or("running".to_owned(), |outcome| format!("{outcome:?}").to_lowercase());
    let notes = run.simulated.then_some("(simulated)").into_iter().chain(run.message.as_deref());
    let line = format!("{:<5} {:<9} {outcome:<7} {:>6.1} s", run.id, run.job, run.ms as f64 / 1e3);
    printable(&notes.fold(line, |line, note| format!("{line}  {note}")))
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let archive = args.records.archive();
    let read = |id| Archive::read(&archive.folder_of(id)).inspect_err(|damage| out.note(&damage.message)).ok();
    let runs: Vec<Record> = archive.ids().into_iter().filter_map(read).collect();
    for run in &runs[runs.len().saturating_sub(args.last)..] {
        out.answer(run, || {
            let started = jiff::Timestamp::from_second(run.started_unix_s as i64).unwrap_or_default();
            format!("{}  {}", started.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %R"), summary(run))
        });
    }
    let solves = runs.iter().filter(|run| run.job == "solve").count();
    let times: Vec<u64> =
        runs.iter().filter(|run| run.outcome == Some(pipeline::Outcome::Solved)).map(|run| run.ms).collect();
    let (solved, mean_ms) = (times.len(), times.iter().sum::<u64>().checked_div(times.len() as u64));
    out.answer(&json!({ "runs": runs.len(), "solves": solves, "solved": solved, "mean_ms": mean_ms }), || {
        let mean = mean_ms.map(|ms| format!(", in {:.1} s on average", ms as f64 / 1e3)).unwrap_or_default();
        match (100 * solved).checked_div(solves) {
            Some(percent) => format!("Solved {solved} of {solves} ({percent}%){mean}."),
            None => "No solves are stored yet.".to_owned(),
        }
    });
    Ok(())
}
