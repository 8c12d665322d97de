//! Gives a command the robot: the running daemon's, or one that it opens for itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::follow::follow;
use super::output::Output;
use crate::config::{Config, SYSTEM_CONFIG};
use crate::daemon::{Controller, JobRequest, Jog, Site, State, Status, stop_on_signals};
use crate::failure::Failure;
use crate::hardware::{Device, Latch};
use crate::pipeline::{CalibrationFile, Record};
use crate::web::{Client, WebSettings};

/// The config of the robot that this computer drives.
#[derive(clap::Args)]
pub(super) struct Installed {
    /// The robot's config [default: /etc/cubebot/cubebot.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl Installed {
    pub fn path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(SYSTEM_CONFIG))
    }

    pub fn load(&self) -> Result<Config, Failure> {
        if self.config.is_none() && !self.path().exists() {
            let remedy = "write one with `sudo cubebot init cubebot`, or name another with --config";
            return Err(Failure::new("config", format!("there is no {SYSTEM_CONFIG}; {remedy}")));
        }
        Ok(Config::load(self.path())?)
    }

    /// Only `[web]` is read, so that a slip elsewhere in the file cannot keep anybody from a stop.
    pub fn client(&self) -> Result<Client, Failure> {
        let known = self.config.is_some() || self.path().exists();
        Ok(Client::new(if known { Config::web_only(self.path())? } else { WebSettings::default() }))
    }

    /// The daemon if one answers; otherwise the hardware, once the `wanted` devices are ready.
    pub fn robot(&self, wanted: impl Fn(&Device) -> bool) -> Result<Robot, Failure> {
        let client = self.client()?;
        match client.status() {
            Err(failure) if failure.code == Client::ABSENT => Robot::open(self.load()?, Arc::new(Site::real()), wanted),
            answer => answer.map(|_| Robot::Daemon(client)),
        }
    }
}

/// Dropping one that the command opened leaves its devices safe.
pub(super) enum Robot {
    Daemon(Client),
    Own(Arc<Controller>),
}

impl Robot {
    pub fn open(config: Config, site: Arc<Site>, wanted: impl Fn(&Device) -> bool) -> Result<Robot, Failure> {
        CalibrationFile::open(&config.calibration)?;
        let engine = Arc::new(config.engine());
        let controller = Controller::open(config, site, engine)?;
        let robot = Robot::Own(controller.clone());
        stop_on_signals(&controller.rig.latch)?;
        let devices: Vec<_> = controller.devices().filter(|device| wanted(device)).collect();
        Device::wait_until_ready(&devices, &controller.rig.latch).map(|()| robot)
    }

    pub fn status(&self) -> Result<Status, Failure> {
        match self {
            Robot::Daemon(client) => client.status(),
            Robot::Own(controller) => Ok(controller.status()),
        }
    }

    /// Starts a run, and gives its id.
    pub fn start(&self, request: &JobRequest) -> Result<u64, Failure> {
        match self {
            Robot::Daemon(client) => {
                let request = json!(request);
                let answer = client.post(request["job"].as_str().unwrap_or_default(), &request["body"])?;
                Ok(answer.get("id").and_then(Value::as_u64).unwrap_or(0))
            }
            Robot::Own(controller) => controller.start(request.job()?),
        }
    }

    /// Starts a run, and shows it until it ends.
    pub fn run(&self, request: &JobRequest, out: &Output) -> Result<Record, Failure> {
        follow(self.start(request)?, || self.status(), out)
    }

    pub fn jog(&self, jog: &Jog) -> Result<Status, Failure> {
        match self {
            Robot::Daemon(client) => client.post("jog", jog).map(drop)?,
            Robot::Own(controller) => controller.jog(jog)?,
        }
        self.when_still()
    }

    pub fn reset(&self) -> Result<Status, Failure> {
        match self {
            Robot::Daemon(client) => client.post("reset", &json!({})).map(drop)?,
            Robot::Own(controller) => controller.reset()?,
        }
        self.when_still()
    }

    /// The status once the robot is no longer busy.
    pub fn when_still(&self) -> Result<Status, Failure> {
        loop {
            match self.status()? {
                Status { state: State::Busy, .. } => thread::sleep(Duration::from_millis(20)),
                status => return Ok(status),
            }
        }
    }
}

impl Drop for Robot {
    fn drop(&mut self) {
        if let Robot::Own(controller) = self {
            controller.shut_down();
        }
    }
}

/// Waits for a line on standard input, or for a stop. `None` at the end of the input.
pub(super) fn read_line(latch: &Latch) -> Result<Option<String>, Failure> {
    let reader = thread::spawn(|| std::io::stdin().lines().next()?.ok());
    while !reader.is_finished() {
        if latch.is_tripped() {
            return Err(latch.failure());
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(reader.join().unwrap_or_default())
}

/// Picks the devices that moving by hand needs.
pub(super) fn motors_only(device: &Device) -> bool {
    device.name == "motors"
}
