//! The two clocks of a race. They run in the daemon, so every screen shows the same times.

use std::time::{Duration, Instant};

use crate::daemon::api::report::RunReport;
use crate::daemon::api::status::RaceStatus;

/// Whoever has not finished by then has walked away. It is also the longest time that the leaderboard takes.
const LONGEST: Duration = Duration::from_secs(3600);

pub(crate) struct Race {
    began: Instant,
    times: RaceStatus,
}

impl Race {
    /// `run` is the robot's solve, which `began` at that time.
    pub fn new(run: u64, began: Instant) -> Race {
        Race { began, times: RaceStatus { run, ms: 0, finished: false, robot_ms: None, robot_failed: false } }
    }

    /// `None` once it has been given up.
    pub fn status(&self) -> Option<RaceStatus> {
        let so_far = self.began.elapsed();
        match self.times.finished {
            true => Some(self.times.clone()),
            false => (so_far < LONGEST).then(|| RaceStatus { ms: so_far.as_millis() as u32, ..self.times.clone() }),
        }
    }

    /// Stops the person's clock `at` this time, unless it stands already.
    pub fn finish(&mut self, at: Instant) {
        if !self.times.finished {
            self.times.ms = at.saturating_duration_since(self.began).as_millis().max(1) as u32;
            self.times.finished = true;
        }
    }

    /// Takes the robot's time from its own run, and from no other.
    pub fn note_run(&mut self, report: &RunReport) {
        if report.id == self.times.run {
            self.times.robot_failed = report.error.is_some();
            self.times.robot_ms = u32::try_from(report.ms).ok().filter(|_| !self.times.robot_failed);
        }
    }
}
