//! Gives a command the robot: the running daemon's, or one that it opens for itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::client::Client;
use super::follow::follow;
use super::output::Output;
use crate::config::file::{Config, SYSTEM_CONFIG};
use crate::config::web::WebSettings;
use crate::daemon::{Controller, JobRequest, Jog, Platform, RunOptions, RunReport, State, Status, stop_on_signals};
use crate::error::{Code, Failure};
use crate::hardware::DeviceKind;
use crate::run::{self, CalibrationFile, Description};

/// The devices that a run needs, and those that moving by hand does.
pub(crate) const EVERY_DEVICE: &[DeviceKind] = &[DeviceKind::Motors, DeviceKind::Camera, DeviceKind::Panel];
pub(crate) const MOTORS_ONLY: &[DeviceKind] = &[DeviceKind::Motors];

/// The config of the robot that this computer drives.
#[derive(clap::Args)]
pub(crate) struct Installed {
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
            let remedy = "set the robot up at the page that `sudo cubebot link` shows, or write one with `sudo cubebot init cubebot`";
            return Err(Failure::new(Code::Config, format!("there is no {SYSTEM_CONFIG}; {remedy}")));
        }
        Ok(Config::load(self.path())?)
    }

    /// Only `[web]` is read, so that a slip elsewhere in the file keeps nobody from the daemon.
    pub fn client(&self) -> Result<Client, Failure> {
        Ok(Client::new(match WebSettings::for_set_up_of(self.path()).filter(|_| !self.path().exists()) {
            Some(waiting) => waiting,
            None if self.config.is_some() || self.path().exists() => Config::web_only(self.path())?,
            None => WebSettings::default(),
        }))
    }

    /// The running daemon and its status, if there is one.
    pub fn daemon(&self) -> Result<Option<(Client, Status)>, Failure> {
        let client = self.client()?;
        match client.status() {
            Err(failure) if failure.code == Code::NoDaemon => Ok(None),
            answer => answer.map(|status| Some((client, status))),
        }
    }

    /// The daemon if there is one; otherwise the hardware, once the `wanted` devices are ready.
    pub fn connect(&self, wanted: &[DeviceKind]) -> Result<Connection, Failure> {
        match self.daemon()? {
            Some((client, _)) => Ok(Connection::Daemon(client)),
            None => Connection::open(self.load()?.description, Arc::new(Platform::this_computer()), wanted),
        }
    }
}

/// Dropping one that the command opened leaves its devices safe.
pub(crate) enum Connection {
    Daemon(Client),
    Own(Arc<Controller>),
}

impl Connection {
    pub fn open(robot: Description, platform: Arc<Platform>, wanted: &[DeviceKind]) -> Result<Connection, Failure> {
        CalibrationFile::open(&robot.calibration)?;
        let engine = Arc::new(run::engine(&robot));
        let controller = Controller::open(robot, platform, engine)?;
        let connection = Connection::Own(controller.clone());
        stop_on_signals(controller.stopper())?;
        controller.listen_for_stops();
        controller.wait_until_ready(wanted).map(|()| connection)
    }

    pub fn status(&self) -> Result<Status, Failure> {
        match self {
            Connection::Daemon(client) => client.status(),
            Connection::Own(controller) => Ok(controller.status()),
        }
    }

    /// Starts a run, and gives its id.
    pub fn start(&self, request: &JobRequest) -> Result<u64, Failure> {
        match self {
            Connection::Daemon(client) => {
                let request = json!(request);
                let answer = client.post(request["job"].as_str().unwrap_or_default(), &request["body"])?;
                Ok(answer.get("id").and_then(Value::as_u64).unwrap_or(0))
            }
            Connection::Own(controller) => controller.start(request.assignment(RunOptions::default())?, Instant::now()),
        }
    }

    /// Starts a run, and shows it until it ends.
    pub fn run(&self, request: &JobRequest, out: &Output) -> Result<RunReport, Failure> {
        follow(self.start(request)?, || self.status(), out)
    }

    pub fn jog(&self, jog: &Jog) -> Result<Status, Failure> {
        match self {
            Connection::Daemon(client) => client.post("jog", jog).map(drop)?,
            Connection::Own(controller) => controller.jog(jog, Instant::now())?,
        }
        self.when_still()
    }

    pub fn reset(&self) -> Result<Status, Failure> {
        match self {
            Connection::Daemon(client) => client.post("reset", &json!({})).map(drop)?,
            Connection::Own(controller) => controller.reset(Instant::now())?,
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

impl Drop for Connection {
    fn drop(&mut self) {
        if let Connection::Own(controller) = self {
            controller.shut_down();
        }
    }
}

/// Waits for a line on standard input, while `go_on` allows. `None` at the end of the input.
pub(crate) fn read_line(go_on: impl Fn() -> Result<(), Failure>) -> Result<Option<String>, Failure> {
    let reader = thread::spawn(|| std::io::stdin().lines().next()?.ok());
    while !reader.is_finished() {
        go_on()?;
        thread::sleep(Duration::from_millis(20));
    }
    Ok(reader.join().unwrap_or_default())
}
