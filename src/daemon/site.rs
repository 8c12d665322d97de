//! Where a config's devices are: on this computer, or in a simulation.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::simulated::{self, SimulatedCamera};
use crate::config::Config;
use crate::failure::Failure;
use crate::files;
use crate::hardware::Latch;
use crate::hardware::camera::{Camera, Program, Source};
use crate::hardware::motors::{Marker, Motors, Ports, Traffic};
use crate::hardware::pins::{Header, Pi};
use crate::pipeline::{CalibrationFile, Rig};
use crate::sim;
use crate::solve::Engine;

pub(crate) struct Site {
    pub header: Arc<dyn Header>,
    /// For run records.
    pub state_folder: PathBuf,
    /// The robot, and a folder for its mark, which must not be mistaken for the real one's.
    simulation: Option<(sim::Robot, TempDir)>,
}

impl Site {
    pub fn real() -> Site {
        Site { header: Arc::new(Pi::default()), state_folder: files::state_folder(), simulation: None }
    }

    /// A robot built as `config` describes, which runs `time_scale` times as fast as life.
    pub fn simulated(config: &Config, time_scale: f64) -> Result<Site, Failure> {
        Site::built_from(simulated::blueprint(config, time_scale))
    }

    pub fn built_from(blueprint: sim::Blueprint) -> Result<Site, Failure> {
        let built = sim::Robot::build(blueprint).and_then(|robot| Ok((robot, TempDir::with_prefix("cubebot-sim-")?)));
        let (robot, folder) = built.map_err(|error| {
            Failure::new(
                "failed",
                format!("cannot build the simulated robot: {error}; it needs /dev/pts and a writable TMPDIR"),
            )
        })?;
        Ok(Site {
            header: Arc::new(robot.world.clone()),
            state_folder: files::state_folder(),
            simulation: Some((robot, folder)),
        })
    }

    pub fn world(&self) -> Option<&sim::Shared> {
        self.simulation.as_ref().map(|(robot, _)| &robot.world)
    }

    pub fn ports(&self, config: &Config) -> Ports {
        let mut wiring = config.wiring.clone();
        if let Some(port) = self.simulation.as_ref().and_then(|(robot, _)| robot.port()) {
            wiring.board.port = port.to_string_lossy().into_owned();
        }
        Ports { wiring, header: self.header.clone(), traffic: Traffic::default(), time_scale: self.time_scale() }
    }

    fn time_scale(&self) -> f64 {
        self.world().map_or(1.0, |world| world.lock().blueprint.time_scale)
    }

    pub fn camera(&self, config: &Config, calibration: &CalibrationFile) -> Camera {
        let source: Box<dyn Source> = match self.world() {
            Some(world) => Box::new(SimulatedCamera(world.clone())),
            None => Box::new(Program(config.camera.clone())),
        };
        Camera::start(&config.camera, source, calibration.controls(), self.time_scale())
    }

    /// Starts the workers; the devices open in the background.
    pub fn open(&self, config: Config, engine: Arc<Engine>, latch: Latch) -> Result<Rig, Failure> {
        let marker = match &self.simulation {
            Some((_, folder)) => Marker::open(folder.path(), None)?,
            None => Marker::open(&self.state_folder, files::runtime_folder())?,
        };
        let mut calibration = CalibrationFile::new(&config.calibration);
        calibration.refresh();
        let ports = self.ports(&config);
        let release_after =
            Some(Duration::from_secs_f64(config.robot.release_after_s)).filter(|after| !after.is_zero());
        Ok(Rig {
            camera: self.camera(&config, &calibration),
            traffic: ports.traffic.clone(),
            motors: Motors::start(ports, marker, latch.clone(), release_after),
            calibration: Mutex::new(calibration),
            config,
            latch,
            engine,
        })
    }
}
