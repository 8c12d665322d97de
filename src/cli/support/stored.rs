//! Stored runs: where they are, and one in a line.

use std::path::{Path, PathBuf};

use crate::daemon::RunReport;
use crate::error::printable;
use crate::files::{self, SERVICE_STATE};
use crate::records::Archive;

/// Where the records are.
#[derive(clap::Args)]
pub(crate) struct Records {
    /// The state folder [default: the service's if it has runs, otherwise this user's]
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
}

impl Records {
    pub fn archive(&self) -> Archive {
        let service = Archive::new(Path::new(SERVICE_STATE));
        let archive = match &self.state {
            Some(folder) => Archive::new(folder),
            None if std::env::var_os("STATE_DIRECTORY").is_none() && !service.ids().is_empty() => service,
            None => Archive::new(&files::state_folder()),
        };
        archive.recover();
        archive
    }
}

/// A run in one line.
pub(crate) fn summary(run: &RunReport) -> String {
    let outcome = run.outcome.map_or("running".to_owned(), |outcome| outcome.to_string());
    let notes = run.simulated.then_some("(simulated)").into_iter().chain(run.message.as_deref());
    let line = format!("{:<5} {:<9} {outcome:<7} {:>6.1} s", run.id, run.job, run.ms as f64 / 1e3);
    printable(&notes.fold(line, |line, note| format!("{line}  {note}")))
}
