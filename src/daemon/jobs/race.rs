//! A race: the robot solves its cube while a person solves theirs.

use std::sync::Arc;
use std::time::Instant;

use super::race_clock::Race;
use super::runs::check_cube;
use crate::daemon::api::request::RaceRequest;
use crate::daemon::controller::{Command, Controller};
use crate::error::{Code, Failure};
use crate::records::Entry;
use crate::run::{Assignment, Job};
use crate::sync::lock;

fn no_race() -> Failure {
    Failure::new(Code::State, "no race is under way")
}

impl Controller {
    /// Starts both clocks, and gives the id of the robot's run.
    pub fn start_race(self: &Arc<Self>, request: RaceRequest, asked: Instant) -> Result<u64, Failure> {
        let assignment = Assignment::from(Job::Solve { method: request.method, correction: None });
        assignment.job.check(&*self.rig()?)?;
        let (task, ()) = self.admit(Command::Run, asked, |shared, rig| {
            if shared.race.as_ref().and_then(Race::status).is_some() {
                return Err(Failure::new(Code::State, "a race is under way; finish it, and keep or discard its time"));
            }
            // A camera will see whether somebody has scrambled it by hand since.
            if rig.cameras.is_empty() && shared.cube.known().is_some_and(|known| known.cube().is_solved()) {
                return Err(Failure::new(Code::State, "the robot's cube is solved; scramble it first"));
            }
            check_cube(&assignment, rig, &shared.cube)
        })?;
        let begun = task.begin_job(&assignment);
        let id = lock(&begun.progress).id;
        task.shared().race = Some(Race::new(id, Instant::now()));
        task.spawn(move |task| task.carry_out(&assignment.job, begun));
        Ok(id)
    }

    /// Stops the person's clock `at` this time.
    pub fn finish_race(&self, at: Instant) -> Result<(), Failure> {
        let mut shared = lock(&self.shared);
        shared.race.as_mut().filter(|race| race.status().is_some()).ok_or_else(no_race)?.finish(at);
        Ok(())
    }

    /// Ends the race. With a `name`, the person's time goes on the leaderboard.
    pub fn end_race(&self, name: Option<String>) -> Result<(), Failure> {
        let race = lock(&self.shared).race.take().ok_or_else(no_race)?;
        let Some(name) = name else { return Ok(()) };
        let entered = match race.status() {
            Some(times) if times.finished => {
                self.leaderboard.add(Entry { name, ms: times.ms, robot_ms: times.robot_ms })
            }
            _ => Err(Failure::new(Code::State, "the clock is still running; stop it first")),
        };
        entered.map(drop).inspect_err(|_| {
            let mut shared = lock(&self.shared);
            let mut race = race;
            // The robot's run may have ended while the race was out of its place.
            shared.last_run.iter().for_each(|report| race.note_run(report));
            shared.race.get_or_insert(race);
        })
    }
}
