//! How the controller makes runs, one by itself or a loop of them, and stores each one's record.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::daemon::api::request::{JobRequest, RunOptions, within};
use crate::daemon::api::status::LoopStatus;
use crate::daemon::controller::{Command, Controller, Ended};
use crate::daemon::warnings::Topic;
use crate::error::{Code, Failure};
use crate::hardware::Permit;
use crate::records::Draft;
use crate::run::{self, Assignment, Job, Progress};
use crate::solve::Method;
use crate::sync::lock;

const KILLED: &str = "cubebot was killed, or the power went, in the middle of this run";

/// A loop of scramble and solve, until a stop, a failure or `loop/end`.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LoopRequest {
    /// The wait after each run, up to 600 seconds. The default is 5.
    pub pause_s: Option<f64>,
    /// As for `scramble`.
    pub moves: Option<usize>,
    pub method: Method,
    pub speed_percent: Option<f64>,
}

impl LoopRequest {
    fn round(&self) -> Result<[Assignment; 2], Failure> {
        let options = RunOptions { speed_percent: self.speed_percent, ..RunOptions::default() };
        let solve = JobRequest::Solve { method: self.method, cube: None };
        Ok([JobRequest::Scramble { moves: self.moves }.assignment(options)?, solve.assignment(options)?])
    }
}

/// A run that has its number, and is on record should it be killed.
struct Begun {
    assignment: Assignment,
    progress: Arc<Mutex<Progress>>,
    draft: Option<Draft>,
}

impl Controller {
    /// Starts a run, and gives its id.
    pub fn start(self: &Arc<Self>, assignment: impl Into<Assignment>, asked: Instant) -> Result<u64, Failure> {
        let assignment = assignment.into();
        assignment.job.check(&self.rig)?;
        let permit = self.admit(Command::Run, asked).map(|(_, permit)| permit)?;
        let begun = self.begin(assignment);
        let id = lock(&begun.progress).id;
        self.spawn(lock(&self.tasks), permit, |controller, permit| Some(controller.carry_out(begun, permit)));
        Ok(id)
    }

    /// The robot stays busy between the runs, so that the button stops it, and nobody takes it for idle.
    pub fn start_loop(self: &Arc<Self>, request: LoopRequest, asked: Instant) -> Result<(), Failure> {
        let pause = Duration::from_secs_f64(within("pause_s", request.pause_s.unwrap_or(5.0), [0.0, 600.0])?);
        request.round().and_then(|_| Job::SOLVE.check(&self.rig))?;
        let (mut tasks, permit) = self.admit(Command::Run, asked)?;
        tasks.looping = Some(LoopStatus { job: "scramble".to_owned(), in_s: 0 });
        self.spawn(tasks, permit, move |controller, permit| {
            let mut due = Instant::now();
            for assignment in std::iter::from_fn(|| request.round().ok()).flatten() {
                controller.await_turn(assignment.name, due, permit)?;
                let ended = controller.carry_out(controller.begin(assignment), permit);
                if ended.0.error.is_some() {
                    return Some(ended);
                }
                lock(&controller.tasks).publish(ended);
                due = Instant::now() + pause;
            }
            None
        });
        Ok(())
    }

    /// `None` if the loop ends first.
    fn await_turn(&self, job: &str, due: Instant, permit: &Permit) -> Option<()> {
        loop {
            let left = due.saturating_duration_since(Instant::now());
            let mut tasks = lock(&self.tasks);
            tasks.since = Some(Instant::now());
            let looping = tasks.looping.as_mut().filter(|_| !permit.signal().is_raised())?;
            *looping = LoopStatus { job: job.to_owned(), in_s: left.as_secs_f64().ceil() as u64 };
            drop(tasks);
            if left.is_zero() {
                return Some(());
            }
            thread::sleep(left.min(Duration::from_millis(20)));
        }
    }

    /// Lets the run under way be the loop's last.
    pub fn end_loop(&self) {
        lock(&self.tasks).looping = None;
    }

    /// The status must not wait for the disk, so the tasks are not held meanwhile.
    fn begin(&self, assignment: Assignment) -> Begun {
        let id = lock(&self.tasks).last_run.as_ref().map_or(1, |run| run.id.saturating_add(1));
        let mut progress = assignment.progress(id, self.platform.is_simulated());
        let if_killed = progress.to_record().ended_by(&Failure::new(Code::Interrupted, KILLED));
        let limits = Some(self.rig.description.records).filter(|limits| limits.keep_runs.0 > 0);
        let draft = limits.map(|limits| self.archive.begin(if_killed, limits)).transpose();
        let draft = draft.unwrap_or_else(|error| {
            self.note_storing(Err(error));
            None
        });
        let mut tasks = lock(&self.tasks);
        progress.id = draft.as_ref().map_or(id, |draft| draft.id);
        progress.known = tasks.known.take();
        Begun { assignment, progress: tasks.progress.insert(Arc::new(Mutex::new(progress))).clone(), draft }
    }

    fn carry_out(&self, Begun { assignment, progress, draft }: Begun, permit: &mut Permit) -> Ended {
        let id = lock(&progress).id;
        let _span = tracing::info_span!("run", id, job = assignment.name).entered();
        let (record, files) = run::carry_out(&self.rig, permit, &assignment.job, &progress);
        let limits = self.rig.description.records;
        match draft {
            Some(draft) => self.note_storing(self.archive.finish(draft, &record, &files, limits)),
            None => drop(self.archive.count(&record)),
        }
        Ended(record.into(), lock(&progress).known.take())
    }

    fn note_storing(&self, stored: std::io::Result<()>) {
        let warn = |error| format!("runs cannot be stored in {}: {error}", self.archive.folder().display());
        self.warnings.set(Topic::Records, stored.err().map(warn));
    }
}
