//! The jobs that a run can do, each as a short sequence of stages.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Instant;

use super::learn_spots::{learn_from_solve, take_lesson};
use super::measure::measure;
use super::tune::tune;
use crate::cube::{Cube, Move, Orientation, Places, spell};
use crate::error::{Code, Failure, printable};
use crate::hardware::motors::Preparation;
use crate::hardware::{Cause, Permit};
use crate::records::{self, Attachment, Outcome, Record};
use crate::robot::{Ending, Goal};
use crate::run::rig::Rig;
use crate::run::stages::execute::{Course, execute};
use crate::run::stages::last_look::{Seen, last_look};
use crate::run::stages::plan::plan;
use crate::run::stages::reading::read_cube;
use crate::run::stages::scan::find_cube;
use crate::run::stages::solve::{Approach, Problem, Solution, solve};
use crate::run::tools::journal::Journal;
use crate::run::tools::pause::PauseRequest;
use crate::run::tools::progress::Progress;
use crate::run::tools::toolset::Tools;
use crate::settings;
use crate::solve::Method;
use crate::vision::{self, Sighting};

/// How often a run may scan and plan anew after a slip.
const REPLANS: usize = 2;

const UNCHECKED: &str = "nobody has checked the cube, as this robot has no camera";

#[derive(Clone, Debug, strum::EnumDiscriminants)]
#[strum_discriminants(name(JobKind), vis(), derive(strum::IntoStaticStr))]
#[strum_discriminants(strum(serialize_all = "lowercase"))]
pub(crate) enum Job {
    /// `correction` is a person's word on a scan that was refused, or on a cube that no camera sees.
    Solve {
        method: Method,
        correction: Option<Cube>,
    },
    /// Makes this cube, with U for the face that is on top at the start. With no camera it starts from a solved one.
    Pattern(Cube),
    /// Makes the moves that take a solved cube to this one.
    Scramble(Cube),
    /// In the robot's frame.
    Moves(Vec<Move>),
    /// Reads the cube, and leaves it lying as it was.
    Scan,
    Calibrate,
    /// Times each kind of step.
    Measure,
    /// Goes ever faster, from this `robot.speed_percent`, until the camera sees trouble.
    Tune {
        from_percent: f64,
    },
}

/// A job, and how this one run is to do it.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub job: Job,
    /// What its record calls the job, and the pattern.
    pub name: &'static str,
    pub pattern: Option<String>,
    /// Of the usual speed.
    pub speed_percent: Option<f64>,
    /// It waits before its first step.
    pub paused: bool,
}

impl From<Job> for Assignment {
    fn from(job: Job) -> Assignment {
        Assignment { name: JobKind::from(&job).into(), job, pattern: None, speed_percent: None, paused: false }
    }
}

impl Assignment {
    /// Its run, before anything is done.
    pub fn progress(&self, id: u64, simulated: bool) -> Progress {
        let mut progress = Progress::new(id, self.name, simulated);
        progress.method = if let Job::Solve { method, .. } = self.job { Some(method.to_string()) } else { None };
        progress.pattern = self.pattern.clone();
        progress.speed_percent = self.speed_percent;
        progress.pause.take(if self.paused { PauseRequest::Pause } else { PauseRequest::Resume });
        progress
    }
}

impl Job {
    pub const SOLVE: Job = Job::Solve { method: Method::Kociemba, correction: None };
    pub const MOST_MOVES: usize = 500;

    /// Refuses a job that this robot cannot see to do.
    pub fn check(&self, rig: &Rig) -> Result<(), Failure> {
        let remedy = match self {
            Job::Solve { .. } | Job::Pattern(_) | Job::Scan | Job::Tune { .. } if !rig.cameras.is_empty() => {
                rig.calibration.refresh();
                return rig.description.check_spots(&rig.calibration.in_force().calibration);
            }
            _ if !rig.cameras.is_empty() => return Ok(()),
            Job::Solve { correction: None, .. } => {
                "give the cube on the page, with `--cube`, or as `cube` in the request"
            }
            Job::Scan | Job::Calibrate | Job::Tune { .. } => "this job needs one under `[camera]`",
            _ => return Ok(()),
        };
        Err(Failure::new(Code::Usage, format!("this robot has no camera; {remedy}")))
    }

    /// Refuses more moves than the robot takes at once, which is some minutes' work.
    pub fn checked_moves(moves: Vec<Move>) -> Result<Vec<Move>, Failure> {
        const MOST: usize = Job::MOST_MOVES;
        match moves.len() {
            ..=MOST => Ok(moves),
            count => {
                Err(Failure::new(Code::Limit, format!("{count} moves are more than {MOST}; make them in several goes")))
            }
        }
    }
}

/// The way from the button to the last look. It ends well only when the cameras have seen `target`.
fn reach(tools: &mut Tools, target: Cube, method: Method, mut correction: Option<Cube>) -> Result<Seen, Failure> {
    let journal = tools.journal;
    let solver = (&*tools.rig.engine, &tools.rig.description.solver);
    for attempt in 0..=REPLANS {
        if attempt > 0 {
            journal.decide("the cube has slipped, so it is scanned again".to_owned());
        }
        let mut read = read_cube(tools, (method == Method::Kociemba).then_some(target), correction.take())?;
        let problem = Problem::new(&read.reading.cube, &target, tools.mover.pose());
        let solution =
            solve(journal, solver, problem, Approach::new(method, Some(&read.reading), read.early.take()), &tools.stop);
        let plan = plan(journal, &tools.planner, tools.mover.pose(), &solution, Ending::Anywhere);
        // A single twist may well leave a picture as it was.
        let began = Instant::now();
        let must_show = solution.moves.len() > 3;
        if execute(tools, plan, Some(&read.reading))? == Course::AsPlanned
            && let Some(seen) = last_look(tools, &read, target)?
        {
            return Ok(seen);
        }
        if must_show {
            tools.rig.check_not_frozen(began)?;
        }
    }
    let remedy = "check the grip and each motor's direction, or lower `robot.speed_percent`";
    Err(Failure::new(Code::Slip, format!("the cube did not turn as planned in {} attempts; {remedy}", REPLANS + 1)))
}

/// Solves the cube that a person says is there, with U on top and F in front. Nothing checks that.
fn solve_unseen(tools: &mut Tools, cube: Cube, method: Method) -> Result<(), Failure> {
    tools.journal.progress().given = Some(cube);
    tools.mover.know_cube(cube.stickers(), Places::NONE);
    let solver = (&*tools.rig.engine, &tools.rig.description.solver);
    let problem = Problem::new(&cube, &Cube::SOLVED, tools.mover.pose());
    let moves = solve(tools.journal, solver, problem, Approach::new(method, None, None), &tools.stop);
    make(tools, &moves, Ending::AtRest)
}

/// Makes moves on a cube whose colours do not matter.
fn make(tools: &mut Tools, moves: &Solution, ending: Ending) -> Result<(), Failure> {
    let plan = plan(tools.journal, &tools.planner, tools.mover.pose(), moves, ending);
    execute(tools, plan, None).map(drop)
}

/// Gives the proof of a solve, for the one job that has to have it.
fn work(tools: &mut Tools, job: &Job) -> Result<Option<Seen>, Failure> {
    let sees = !tools.rig.cameras.is_empty();
    match job {
        &Job::Solve { method, correction: Some(cube) } if !sees => solve_unseen(tools, cube, method)?,
        &Job::Solve { method, correction } => return reach(tools, Cube::SOLVED, method, correction).map(Some),
        &Job::Pattern(pattern) if sees => _ = reach(tools, pattern, Method::Kociemba, None)?,
        Job::Scramble(cube) | Job::Pattern(cube) => {
            find_cube(tools)?;
            let solver = (&*tools.rig.engine, &tools.rig.description.solver);
            let problem = Problem::new(&Cube::SOLVED, cube, tools.mover.pose());
            let moves = solve(tools.journal, solver, problem, Approach::Fastest(None), &tools.stop);
            make(tools, &moves, Ending::AtRest)?;
        }
        Job::Moves(moves) => {
            find_cube(tools)?;
            tools.journal.progress().moves = Some(spell(moves));
            let (orientation, moves) = Orientation::HOME.after_all(moves);
            make(tools, &moves.into(), Ending::Lying(orientation))?;
        }
        Job::Scan => {
            read_cube(tools, None, None)?;
            make(tools, &Vec::new().into(), Ending::Lying(Orientation::HOME))?;
        }
        Job::Measure => measure(tools)?,
        &Job::Tune { from_percent } => tune(tools, from_percent)?,
        Job::Calibrate if tools.rig.description.mechanism().has_spindles() => take_lesson(tools)?,
        Job::Calibrate => {
            let read = read_cube(tools, None, None)?;
            let faces: Vec<Sighting> = read.scan.shots().filter_map(|shot| shot.upright()).collect();
            let learned = vision::learn(&faces, &read.reading);
            tools.rig.calibration.edit(|document| learned.write_into(document, true))?;
        }
    }
    Ok(None)
}

/// Does the job and, unless it is stopped or the position is lost, leaves the joints at rest.
fn work_and_park(rig: &Rig, permit: &mut Permit, job: &Job, journal: &Journal) -> Result<Outcome, Failure> {
    let stop = permit.signal().clone();
    let _lamp = rig.light_up(&stop)?;
    let mut lease = rig.motors.lease(permit, Preparation::Usual)?;
    let mut tools = Tools::new(rig, &mut lease, stop, journal);
    let outcome = work(&mut tools, job).map(|seen| match seen {
        Some(seen) if seen.proves_solved(tools.mover.track().twists) => Outcome::Solved,
        _ => Outcome::Done,
    });
    // The way back to rest may turn the cube.
    let stays_as_it_lies = outcome.is_ok() && tools.mover.pose().stance == 0;
    drop(tools);
    let mut progress = journal.progress();
    progress.ended = Some(Instant::now());
    progress.known = progress.cube_now().filter(|_| stays_as_it_lies);
    let usual = rig.description.pace_at(progress.speed_percent);
    drop(progress);
    // Tuning has ended well when it has found trouble.
    if matches!(job, Job::Tune { .. }) && rig.motors.position().known().is_err() {
        return outcome;
    }
    let parked = lease.go(Goal::Rest, if outcome.is_ok() { usual } else { usual.min(rig.description.careful_pace()) });
    outcome.and_then(|outcome| parked.map(|()| outcome))
}

/// Does `job`, and keeps `progress` up to date. Gives its record and the files that belong beside it.
pub(crate) fn carry_out(
    rig: &Rig,
    permit: &mut Permit,
    job: &Job,
    progress: &Mutex<Progress>,
) -> (Record, Vec<Attachment>) {
    rig.calibration.refresh();
    rig.expose(None);
    let journal = Journal::new(progress);
    let calibration = rig.calibration.in_force();
    let result = catch_unwind(AssertUnwindSafe(|| work_and_park(rig, permit, job, &journal))).unwrap_or_else(|panic| {
        rig.stopper.stop(Cause::Bug);
        Err(Failure::of_panic("the run", &*panic))
    });
    journal.progress().stage = None;
    let progress = journal.progress().clone();
    let mut record = progress.to_record();
    match result {
        Ok(outcome) => {
            tracing::info!(%outcome, ms = record.ms, "the run has ended");
            record.outcome = Some(outcome);
            record.message = rig.cameras.is_empty().then(|| UNCHECKED.to_owned());
        }
        Err(failure) => {
            tracing::warn!(error = %failure.code, "{}", printable(&failure.message));
            record = record.ended_by(&failure);
            journal.progress().known = None;
        }
    }
    if record.outcome == Some(Outcome::Solved) {
        learn_from_solve(rig, &progress, &calibration.calibration);
    }
    // Records get passed around, and the tokens must not go with them.
    let hide = |document: &mut _| {
        ["web.token", "web.visitor_token"].into_iter().for_each(|key| settings::unset(document, key))
    };
    let config = rig.description.source.edited(hide);
    let files = [
        (records::CONFIG, config.ok().map(|config| config.text().into())),
        (records::CALIBRATION, Some(calibration.source.text().into())),
        (records::BOARD_LOG, Some(rig.ports.traffic.since(progress.started).into_bytes())),
        (records::SCAN_PICTURE, progress.draw_scan(&rig.calibration.in_force().calibration)),
    ];
    let files = files.into_iter().filter_map(|(name, bytes)| Some((name.to_owned(), bytes?.into())));
    (record, files.chain(journal.into_frames()).collect())
}
