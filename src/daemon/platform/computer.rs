//! What a robot's description runs on: this computer's devices, or a simulation of them.

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use super::blueprint::{blueprint, fit_to};
use super::simulated::{FastClock, SimulatedCamera};
use crate::cube::Cube;
use crate::error::{Code, Failure};
use crate::files;
use crate::hardware::camera::{Camera, CameraSettings, Controls, Program};
use crate::hardware::drivers::{Ports, Traffic};
use crate::hardware::motors::{Mark, Motors};
use crate::hardware::pins::header::{Header, Pi};
use crate::hardware::{Stopper, WallClock};
use crate::run::{CalibrationFile, Description, Rig};
use crate::settings::Whole;
use crate::sim;
use crate::solve::Engine;

pub(crate) struct Simulation {
    pub robot: Arc<sim::Robot>,
    /// For its mark, which must not be mistaken for the real robot's.
    pub folder: TempDir,
}

pub(crate) struct Platform {
    pub(crate) header: Arc<dyn Header>,
    /// For run records.
    pub state_folder: PathBuf,
    pub(crate) simulation: Option<Simulation>,
}

fn cannot_simulate(why: impl std::fmt::Display) -> Failure {
    Failure::new(Code::Failed, format!("cannot build the simulated robot: {why}"))
}

impl Platform {
    pub fn this_computer() -> Platform {
        Platform { header: Arc::new(Pi::default()), state_folder: files::state_folder(), simulation: None }
    }

    /// A robot built as described, with `cube` in it, which runs `time_scale` times as fast as life.
    /// If `smudged`, its camera misreads some stickers until the first twist.
    pub fn simulated(
        description: &Description,
        time_scale: f64,
        cube: Cube,
        smudged: bool,
    ) -> Result<Platform, Failure> {
        let blueprint =
            sim::shape_named(description.mechanism().name).and_then(|shape| blueprint(shape, description, time_scale));
        let blueprint = blueprint.ok_or_else(|| cannot_simulate("it has no such parts"))?;
        let unmet = |error| cannot_simulate(format!("{error}; it needs /dev/pts and a writable TMPDIR"));
        let robot = Arc::new(sim::Robot::build(fit_to(blueprint, description)).map_err(unmet)?);
        let folder = TempDir::with_prefix("cubebot-sim-").map_err(unmet)?;
        let platform = Platform::on(Simulation { robot, folder }, files::state_folder());
        platform.hand_in(cube, smudged);
        Ok(platform)
    }

    /// Puts `cube` into a simulated robot, in place of what is there.
    pub fn hand_in(&self, cube: Cube, smudged: bool) {
        let Some(mut world) = self.simulation.as_ref().map(|simulation| simulation.robot.world.lock()) else { return };
        world.hand_in(Some(cube.stickers()));
        if smudged {
            world.body.smudge();
        }
    }

    pub(crate) fn on(simulation: Simulation, state_folder: PathBuf) -> Platform {
        Platform { header: Arc::new(simulation.robot.world.clone()), state_folder, simulation: Some(simulation) }
    }

    pub fn is_simulated(&self) -> bool {
        self.simulation.is_some()
    }

    /// What has hit what in a simulation.
    pub fn collisions(&self) -> Vec<String> {
        self.simulation.iter().flat_map(|simulation| simulation.robot.world.lock().body.collisions.clone()).collect()
    }

    pub(crate) fn ports(&self, description: &Description) -> Ports {
        let board = description.wiring.board.clone();
        let header = self.header.clone();
        let mut ports =
            Ports { board, header, clock: Arc::new(WallClock), traffic: Traffic::default(), program_stand_in: None };
        if let Some(Simulation { robot, .. }) = &self.simulation {
            ports.clock = Arc::new(FastClock(robot.world.lock().blueprint.time_scale));
            ports.board.port = robot.port().unwrap_or_default().to_string_lossy().into_owned();
            ports.program_stand_in = robot.program_port().map(|port| port.to_string_lossy().into_owned());
        }
        ports
    }

    pub(crate) fn camera(&self, settings: &CameraSettings, controls: Controls) -> Camera {
        let Some(Simulation { robot, .. }) = &self.simulation else {
            return Camera::start(settings, Box::new(Program(settings.clone())), controls);
        };
        let scale = robot.world.lock().blueprint.time_scale;
        let mut faster = settings.clone();
        faster.latency_ms = settings.latency_ms / scale;
        faster.fps = Whole((f64::from(settings.fps.0) * scale) as u32);
        Camera::start(&faster, Box::new(SimulatedCamera(robot.world.clone(), settings.number)), controls)
    }

    pub(crate) fn mark(&self, description: &Description) -> Result<Mark, Failure> {
        if let Some(Simulation { folder, .. }) = &self.simulation {
            return Mark::open(vec![folder.path().join("robot.joints")], folder.path());
        }
        let config = files::identity(description.source.path());
        Mark::open(Mark::paths(&config, &description.wiring.devices), &self.state_folder)
    }

    /// Starts the workers; the devices open in the background.
    pub(crate) fn open(&self, description: Description, engine: Arc<Engine>, stopper: Stopper) -> Result<Rig, Failure> {
        let mark = self.mark(&description)?;
        let ports = self.ports(&description);
        let calibration = CalibrationFile::open_leniently(&description.calibration);
        Ok(Rig {
            cameras: description.cameras.iter().map(|camera| self.camera(camera, calibration.controls())).collect(),
            motors: Motors::start(description.robot.clone(), description.wiring.clone(), ports.clone(), mark),
            ports,
            calibration: calibration.into(),
            description,
            stopper,
            engine,
        })
    }
}
