//! The jobs that a run can do, from its first look to its record.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Outcome;
use super::archive::Attachment;
use super::execute::Seen;
use super::planning;
use super::run::{Halt, Run};
use super::scan::{Aim, Scan};
use crate::cube::{Cube, Face, FaceMove, Move, Orientation, spell};
use crate::failure::{Failure, printable};
use crate::hardware::{lock, panic_text};
use crate::robot::Ending;
use crate::settings;
use crate::solve::{Limits, Method, Options, Stage, solve_in_stages};
use crate::vision;

/// How often a run may scan and plan anew after a slip.
const REPLANS: usize = 2;

#[derive(Clone, Debug)]
pub(crate) enum Job {
    /// `known` is a person's correction of a scan that was refused.
    Solve {
        method: Method,
        known: Option<Cube>,
    },
    /// Makes this cube, with U for the face that is on top at the start.
    Pattern(Cube),
    /// Makes the moves that take a solved cube to this one.
    Scramble(Cube),
    /// In the robot's frame.
    Moves(Vec<Move>),
    /// Reads the cube, and leaves it lying as it was.
    Scan,
    Calibrate,
}

impl Job {
    pub const SOLVE: Job = Job::Solve { method: Method::Kociemba, known: None };

    /// Refuses more moves than the robot takes at once, which is some minutes' work.
    pub fn checked_moves(moves: Vec<Move>) -> Result<Vec<Move>, Failure> {
        const MOST: usize = 500;
        match moves.len() {
            ..=MOST => Ok(moves),
            count => {
                Err(Failure::new("limit", format!("{count} moves are more than {MOST}; make them in several goes")))
            }
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Job::Solve { .. } => "solve",
            Job::Pattern(_) => "pattern",
            Job::Scramble(_) => "scramble",
            Job::Moves(_) => "moves",
            Job::Scan => "scan",
            Job::Calibrate => "calibrate",
        }
    }
}

impl Run<'_> {
    /// Does `job` and completes the record. Gives the files that belong beside it.
    ///
    /// Unless it is stopped or loses the joints' position, it leaves them at rest.
    pub fn carry_out(mut self, job: &Job) -> Vec<Attachment> {
        let rig = self.rig;
        let result = catch_unwind(AssertUnwindSafe(|| self.work(job))).unwrap_or_else(|panic| {
            rig.latch.trip("a bug");
            Err(Failure::new("bug", format!("the run met {}", panic_text(&*panic))).into())
        });
        let ms = self.elapsed().as_millis() as u64;
        self.enter(None);
        rig.camera.set_controls(lock(&rig.calibration).controls());
        let can_move = rig.motors.joints().lost.is_none() && rig.motors.device.problem().is_none();
        let parked = if can_move && !rig.latch.is_tripped() { rig.park(rig.pace()) } else { Ok(()) };
        let (outcome, failure) = match result.and_then(|outcome| parked.map(|()| outcome)) {
            Ok(outcome) => (outcome, None),
            Err(Halt::Failed(failure)) => (Outcome::Failed, Some(failure)),
            Err(Halt::Stopped) => (Outcome::Stopped, Some(rig.latch.failure())),
        };
        match &failure {
            Some(failure) => tracing::warn!(?outcome, error = failure.code, "{}", printable(&failure.message)),
            None => tracing::info!(?outcome, ms, "the run has ended"),
        }
        self.attach_the_rest();
        let mut record = self.record();
        (record.outcome, record.ms) = (Some(outcome), ms);
        (record.error, record.message) = failure.map(|failure| (failure.code, failure.message)).unzip();
        self.attachments
    }

    fn attach_the_rest(&mut self) {
        // Records get passed around, and the token must not go with them.
        let config = self.rig.config.source.edited(|document| settings::unset(document, "web.token"));
        let files = [
            ("config.toml", config.ok().map(|config| config.text().into())),
            ("board.log", Some(self.rig.traffic.since(self.started).into_bytes())),
            ("scan.png", self.draw_scan()),
        ];
        self.attachments.extend(files.into_iter().filter_map(|(name, bytes)| Some((name.to_owned(), bytes?.into()))));
    }

    fn work(&mut self, job: &Job) -> Result<Outcome, Halt> {
        self.prepare()?;
        match job {
            &Job::Solve { method, known } => return self.reach(Cube::SOLVED, method, known).map(|()| Outcome::Solved),
            &Job::Pattern(pattern) => self.reach(pattern, Method::Kociemba, None)?,
            Job::Scramble(cube) => {
                self.enter(Some("scan"));
                self.find_cube()?;
                self.enter(Some("solve"));
                let moves = planning::search(&self.rig.engine, &cube.inverse(), self.pose, &self.limits());
                self.record().moves = Some(spell(&moves));
                self.execute(&moves, Ending::AtRest, None)?;
            }
            Job::Moves(moves) => {
                self.enter(Some("scan"));
                self.find_cube()?;
                self.record().moves = Some(spell(moves));
                let (orientation, moves) = Orientation::HOME.after_all(moves);
                self.execute(&moves, Ending::Lying(orientation), None)?;
            }
            Job::Scan => {
                self.scan(Aim::default())?;
                self.execute(&[], Ending::Lying(Orientation::HOME), None)?;
            }
            Job::Calibrate => {
                let Scan { reading, faces, .. } = self.scan(Aim::default())?;
                let learned = vision::learn(&faces, &reading);
                self.rig.edit_calibration(|document| learned.write_into(document, true))?;
            }
        }
        Ok(Outcome::Done)
    }

    fn limits(&self) -> Limits {
        self.rig.config.solver.limits(&self.rig.engine).cancel(self.rig.latch.flag())
    }

    /// Ends well only when the camera has seen `target`.
    fn reach(&mut self, target: Cube, method: Method, mut known: Option<Cube>) -> Result<(), Halt> {
        let search_for = (method == Method::Kociemba).then_some(target);
        for attempt in 0..=REPLANS {
            if attempt > 0 {
                self.decide("the cube has slipped, so it is scanned again".to_owned());
            }
            let mut scan = self.scan(Aim { search_for, known: known.take() })?;
            if scan.reading.cube == target {
                self.record().moves.get_or_insert_default();
                return Ok(());
            }
            self.enter(Some("solve"));
            let moves = self.solve(&mut scan, target, method);
            let reading = &scan.reading;
            if self.execute(&moves, Ending::Anywhere, Some(reading))? == Seen::AsPlanned
                && self.verify(reading)? == Seen::AsPlanned
            {
                return Ok(());
            }
        }
        let remedy = "check the grip and each motor's direction, or lower `robot.speed_percent`";
        Err(Failure::new("slip", format!("the cube did not turn as planned in {} attempts; {remedy}", REPLANS + 1))
            .into())
    }

    fn solve(&mut self, scan: &mut Scan, target: Cube, method: Method) -> Vec<FaceMove> {
        let (rig, cube) = (self.rig, target.inverse().then(&scan.reading.cube));
        let moves = match method {
            Method::Kociemba => {
                let budget = rig.config.solver.budget(&rig.engine);
                let early = scan.early.take().and_then(|early| early.take(&cube, self.pose, budget, &rig.latch));
                early.unwrap_or_else(|| planning::search(&rig.engine, &cube, self.pose, &self.limits()))
            }
            _ => {
                let options = Options { cross: whitest(&scan.reading.colours()), ..Options::default() };
                let moves: Vec<Move> = solve_in_stages(method, &cube, &options).iter().flat_map(Stage::moves).collect();
                Orientation::HOME.after_all(&moves).1
            }
        };
        self.record().moves = Some(spell(&moves));
        moves
    }
}

/// The face whose weakest channel is the strongest.
fn whitest(colours: &[[u8; 3]; 6]) -> Face {
    Face::ALL.into_iter().max_by_key(|face| colours[face.index()].into_iter().min()).unwrap_or(Face::U)
}
