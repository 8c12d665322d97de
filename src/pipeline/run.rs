//! A run's means: its devices, where the cube lies, and the acts of moving and looking.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use toml_edit::DocumentMut;
use tracing::span::EnteredSpan;

use super::archive::Attachment;
use super::record::{StageTime, VERSION};
use super::{CalibrationFile, Record};
use crate::config::Config;
use crate::cube::{Face, Stickers};
use crate::failure::Failure;
use crate::hardware::camera::{Camera, Frame};
use crate::hardware::motors::{Flow, Motion, Motors, Order, Traffic};
use crate::hardware::{Latch, lock};
use crate::robot::{Ending, Mechanism, Path, Pose, Step, View};
use crate::settings::SettingsError;
use crate::solve::Engine;
use crate::vision::{self, Calibration, Light, NoFace, Picture, Reading, Refusal, Sighting};

/// Frames that one look may use up before it says that there is no face.
const FRAMES_A_LOOK: usize = 4;
/// Joints go back to rest, and are jogged, at this share of their speed.
const CAREFUL_PACE: f64 = 0.4;

/// A robot's devices, which outlast its runs.
pub(crate) struct Rig {
    pub config: Config,
    pub motors: Motors,
    pub camera: Camera,
    pub traffic: Traffic,
    pub latch: Latch,
    pub engine: Arc<Engine>,
    pub calibration: Mutex<CalibrationFile>,
}

/// Why a run ends early.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Halt {
    fn from(error: E) -> Halt {
        Halt::Failed(error.into())
    }
}

pub(super) fn went_through(ended: Result<Flow, Failure>) -> Result<(), Halt> {
    if ended? == Flow::Done { Ok(()) } else { Err(Halt::Stopped) }
}

impl Rig {
    pub fn mechanism(&self) -> &Mechanism {
        &self.config.mechanism
    }

    pub fn pace(&self) -> f64 {
        self.config.robot.speed_percent / 100.0
    }

    pub fn careful_pace(&self) -> f64 {
        self.pace().min(CAREFUL_PACE)
    }

    pub fn is_at_rest(&self) -> bool {
        self.mechanism().stance_at(&self.motors.joints().at) == Some(0)
    }

    pub fn order(&self, order: Order) -> Result<(), Halt> {
        went_through(self.motors.order(order).wait())
    }

    /// Works on a copy, so that a slow disk holds up nobody who only reads the calibration.
    fn with_calibration<T>(&self, work: impl FnOnce(&mut CalibrationFile) -> T) -> T {
        static ONE_WRITER: Mutex<()> = Mutex::new(());
        let _writing = lock(&ONE_WRITER);
        let mut file = lock(&self.calibration).clone();
        let result = work(&mut file);
        *lock(&self.calibration) = file;
        result
    }

    /// Takes up whatever a person has saved, and gives the calibration that is then in force.
    pub fn refresh_calibration(&self) -> CalibrationFile {
        self.with_calibration(|file| {
            file.refresh();
            file.clone()
        })
    }

    pub fn edit_calibration(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SettingsError> {
        self.with_calibration(|file| file.edit(change))
    }

    /// If the joints are at rest, has that noted on disk.
    pub fn note_rest(&self) {
        if self.motors.joints().lost.is_none() && self.is_at_rest() {
            // A failure shows in the motors' own state.
            let _ = self.order(Order::Rested);
        }
    }

    /// Brings the joints to rest from wherever they are.
    pub fn park(&self, pace: f64) -> Result<(), Halt> {
        self.order(Order::Follow(Path::to_rest(self.mechanism(), &self.motors.joints().at, pace)))
    }
}

/// A frame, and the face in it as the camera saw it.
pub(super) struct Shot {
    pub frame: Frame,
    pub picture: Option<Picture>,
    pub sighting: Result<Sighting, Failure>,
    /// The light that might show a face where none was found.
    pub wants: Light,
}

pub(crate) struct Run<'a> {
    pub(super) rig: &'a Rig,
    record: &'a Mutex<Record>,
    pub(super) calibration: Calibration,
    /// The cube's faces are named after where they lay when the latest scan began.
    pub(super) pose: Pose,
    /// The stickers as they should lie now, once they are known.
    pub(super) lying: Option<Stickers>,
    /// Frames from before this show the robot in motion.
    still_since: Instant,
    pub(super) started: Instant,
    stage: Option<(&'static str, Instant, EnteredSpan)>,
    /// How second looks have changed the exposure.
    pub(super) exposure_factor: f64,
    pub(super) attachments: Vec<Attachment>,
    /// The latest scan's pictures, and their faces made upright.
    pub(super) shots: [Option<Shot>; 6],
    /// What they were read as.
    pub(super) verdict: Option<Result<Reading, Refusal>>,
}

impl Record {
    pub fn begin(id: u64, job: &str) -> Record {
        let started_unix_s = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Record { version: VERSION, id, job: job.to_owned(), started_unix_s, ..Record::default() }
    }
}

impl<'a> Run<'a> {
    /// Others may read `record` while the run fills it in.
    pub fn new(rig: &'a Rig, record: &'a Mutex<Record>) -> Run<'a> {
        let started = Instant::now();
        let file = rig.refresh_calibration();
        rig.camera.set_controls(file.controls());
        let attachments = vec![("calibration.toml".to_owned(), file.source.text().as_bytes().into())];
        Run {
            rig,
            record,
            calibration: file.calibration,
            pose: Pose::START,
            lying: None,
            still_since: started,
            started,
            stage: None,
            exposure_factor: 1.0,
            attachments,
            shots: Default::default(),
            verdict: None,
        }
    }

    pub(super) fn record(&self) -> MutexGuard<'a, Record> {
        lock(self.record)
    }

    /// Readies the motors, which may home them.
    pub(super) fn prepare(&mut self) -> Result<(), Halt> {
        self.rig.order(Order::Prepare)?;
        if self.rig.config.wiring.motors.iter().any(|motor| motor.switch.is_some()) {
            self.still_since = Instant::now();
        }
        Ok(())
    }

    /// Ends the stage under way, and begins `next` in a span of its own.
    pub(super) fn enter(&mut self, next: Option<&'static str>) {
        let mut record = self.record();
        if let Some((name, since, _span)) = self.stage.take() {
            let ms = since.elapsed().as_millis() as u64;
            tracing::info!(ms, "done");
            record.stages.push(StageTime { name: name.to_owned(), ms });
        }
        record.stage = next.map(str::to_owned);
        self.stage = next.map(|name| (name, Instant::now(), tracing::info_span!("stage", name).entered()));
    }

    pub(super) fn decide(&self, decision: String) {
        tracing::info!("{decision}");
        self.record().decisions.push(decision);
    }

    /// Sets the joints going. With `to_look` an arm may end just inside its clear zone.
    pub(super) fn start(&self, steps: &[&Step], to_look: bool) -> Motion {
        let Rig { config, motors, .. } = self.rig;
        let mut path = Path::of_steps(&config.mechanism, &motors.joints().at, steps, self.rig.pace());
        if config.robot.overlap && config.wiring.is_one_driver() {
            path = path.overlapped(&config.mechanism, to_look);
        }
        motors.order(Order::Follow(path))
    }

    /// Takes note that the robot has made a step.
    pub(super) fn made(&mut self, step: &Step) {
        self.pose = self.pose.after(step);
        self.set_lying(self.lying.map(|stickers| stickers.after(&step.effect)));
        self.record().step_ms += u64::from(step.ms);
        self.still_since = Instant::now();
    }

    pub(super) fn set_lying(&mut self, stickers: Option<Stickers>) {
        self.lying = stickers;
        self.record().lying = stickers.map(|stickers| stickers.to_string());
    }

    /// Makes `steps`, and does `meanwhile` while the joints move.
    pub(super) fn travel<T>(&mut self, steps: &[&Step], meanwhile: impl FnOnce(&mut Self) -> T) -> Result<T, Halt> {
        if steps.is_empty() {
            return Ok(meanwhile(self));
        }
        let motion = self.start(steps, true);
        let result = meanwhile(self);
        went_through(motion.wait())?;
        steps.iter().for_each(|step| self.made(step));
        Ok(result)
    }

    /// Makes `steps`, and calls `at_view` wherever a face for which `wanted` holds first comes into
    /// view, with a frame of it. That call is made while the robot moves on, and says whether to go on.
    pub(super) fn tour(
        &mut self,
        steps: &[&Step],
        wanted: impl Fn(Face) -> bool,
        mut at_view: impl FnMut(&mut Self, Pose, View, Frame) -> bool,
    ) -> Result<(), Halt> {
        let (mut pose, mut from, mut seen, mut taken) = (self.pose, 0, Vec::new(), None);
        let mut hand_over = |run: &mut Self, taken: Option<(Pose, View, Frame)>| {
            taken.is_none_or(|(pose, view, frame)| at_view(run, pose, view, frame))
        };
        for to in 0..=steps.len() {
            let view = self.rig.mechanism().view(pose).filter(|view| wanted(view.face) && !seen.contains(&view.face));
            if view.is_some() || to == steps.len() {
                if !self.travel(&steps[from..to], |run| hand_over(run, taken.take()))? {
                    return Ok(());
                }
                taken = view.map(|view| Ok::<_, Halt>((pose, view, self.frame(0)?))).transpose()?;
                seen.extend(view.map(|view| view.face));
                from = to;
            }
            pose = steps.get(to).map_or(pose, |step| pose.after(step));
        }
        hand_over(self, taken);
        Ok(())
    }

    /// A frame of the robot as it stands, later than number `after`.
    pub(super) fn frame(&self, after: u64) -> Result<Frame, Halt> {
        self.rig.camera.fresh(self.still_since, after, &self.rig.latch)?.ok_or(Halt::Stopped)
    }

    pub(super) fn develop(&self, frame: Frame) -> Shot {
        let picture = vision::decode(&frame.jpeg);
        let seen = picture.as_ref().map(|picture| vision::see(picture, &self.calibration));
        let wants = match seen {
            Ok(Err(NoFace::TooDark)) => Light::Brighter,
            Ok(Err(NoFace::TooBright)) => Light::Darker,
            _ => Light::Same,
        };
        let sighting = match seen {
            Ok(seen) => seen.map_err(|why| Failure::new("no-cube", why)),
            Err(error) => Err(Failure::new("camera", format!("the camera's frame {error}"))),
        };
        Shot { frame, picture: picture.ok(), sighting, wants }
    }

    /// Goes to where the camera has a view, and takes frames until one is `good_enough`.
    pub(super) fn look(&mut self, good_enough: impl Fn(&Self, &Sighting) -> bool) -> Result<(View, Shot), Halt> {
        let mechanism = self.rig.mechanism();
        if mechanism.view(self.pose).is_none() {
            self.travel(&mechanism.route(self.pose, &[], Ending::InView).steps, |_| ())?;
        }
        let mut shot = self.develop(self.frame(0)?);
        for _ in 1..FRAMES_A_LOOK {
            if shot.sighting.as_ref().is_ok_and(|sighting| good_enough(self, sighting)) {
                break;
            }
            shot = self.develop(self.frame(shot.frame.number)?);
        }
        Ok((mechanism.view(self.pose).expect("the route ends in view"), shot))
    }

    /// Stores a frame with the record, and gives its file's name.
    pub(super) fn keep(&mut self, frame: &Frame, label: &str) -> String {
        let name = format!("{:02}-{label}.jpg", self.attachments.len());
        self.attachments.push((name.clone(), frame.jpeg.clone()));
        name
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}
