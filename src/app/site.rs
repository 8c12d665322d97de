//! A daemon's config in service: what is on disk, what is in force, and how the one becomes the other.
//!
//! What the page saves is taken up as soon as the joints are at rest. An edit by hand is only
//! reported, since its author may not be done; but its `[web]` holds at once, so that a token can be revoked.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::config::file::Config;
use crate::config::web::WebSettings;
use crate::daemon::jobs::first_checks::{Findings, Person, set_up};
use crate::daemon::{Desk, Platform, Vacancy};
use crate::error::{Code, Failure, printable};
use crate::files;
use crate::run::Description;
use crate::settings::{SettingsError, Source};
use crate::sync::lock;

const LOOK_EVERY: Duration = Duration::from_millis(250);

const NO_CONFIG: &str = "the robot has no config yet, so nothing is driven; choose the robot on the page";
const WAITING: &str = "the saved config is taken up as soon as the joints are at rest; reset if they are not";

/// Makes what a robot runs on. It may change where the robot keeps its calibration.
type Build = Box<dyn Fn(&mut Description) -> Result<Arc<Platform>, Failure> + Send + Sync>;

type OnDisk = Result<Option<Source>, SettingsError>;
type Versions = (OnDisk, Option<Source>);

/// What a site starts from.
pub(crate) struct Plan {
    pub file: PathBuf,
    /// `None` if the file does not exist.
    pub config: Option<Config>,
    pub web: WebSettings,
    pub is_simulated: bool,
    pub build: Build,
}

impl Plan {
    pub fn on_this_computer(file: &Path, setup_listen: SocketAddr) -> Result<Plan, Failure> {
        let config = Source::read_if_present(file)?.map(|source| Config::parse(&source)).transpose()?;
        let web = match &config {
            Some(config) => config.web.clone(),
            None => WebSettings::begin_set_up_of(file, setup_listen)?,
        };
        let platform = Arc::new(Platform::this_computer());
        Ok(Plan {
            file: file.to_owned(),
            config,
            web,
            is_simulated: false,
            build: Box::new(move |_| Ok(platform.clone())),
        })
    }
}

struct Standing {
    /// The config that the robot has, and the one that the page has saved for it since.
    in_force: Option<Source>,
    wanted: Option<Config>,
    web: WebSettings,
    /// What the file last said for `web.listen`, where a flag or the system may have chosen otherwise.
    listen_on_file: Option<SocketAddr>,
}

pub(crate) struct Site {
    pub desk: Arc<Desk>,
    pub file: PathBuf,
    pub state_folder: PathBuf,
    build: Build,
    /// Never held while the disk or a device is used, as every request comes through here.
    standing: Mutex<Standing>,
    /// Held from reading the file until what was made of it is noted.
    editing: Mutex<()>,
}

/// Whether two configs differ in nothing but their tokens and comments.
fn same_robot(one: &Source, other: &Source) -> bool {
    let robot = |source: &Source| {
        let mut tables = source.parse::<toml::Table>().ok()?;
        tables.remove("web");
        // The order of the cameras matters.
        Some(tables.to_string())
    };
    robot(one) == robot(other)
}

impl Site {
    pub fn open(Plan { file, config, web, is_simulated, build }: Plan) -> Result<Arc<Site>, Failure> {
        let listen_on_file = config.as_ref().map(|config| config.web.listen);
        let site = Arc::new(Site {
            desk: Arc::new(Desk::new(is_simulated, Failure::new(Code::Config, NO_CONFIG))),
            file,
            state_folder: files::state_folder(),
            build,
            standing: Mutex::new(Standing { in_force: None, wanted: None, web, listen_on_file }),
            editing: Mutex::default(),
        });
        config.map(|config| site.seat(&mut site.desk.clear()?, config.description)).transpose()?;
        let watched = site.clone();
        thread::spawn(move || {
            let mut seen = None;
            while !watched.desk.is_ending() {
                thread::sleep(LOOK_EVERY);
                watched.look_at_file(&mut seen);
            }
        });
        Ok(site)
    }

    pub fn web(&self) -> WebSettings {
        lock(&self.standing).web.clone()
    }

    /// Whether the robot has the config `source`.
    pub fn is_in_force(&self, source: &Source) -> bool {
        let in_force = lock(&self.standing).in_force.clone();
        in_force.is_some_and(|in_force| in_force == *source || same_robot(&in_force, source))
    }

    fn seat(&self, vacancy: &mut Vacancy, mut robot: Description) -> Result<(), Failure> {
        let source = robot.source.clone();
        let address = self.web().public_address();
        let seated = (self.build)(&mut robot).and_then(|platform| vacancy.seat(robot, platform, address));
        lock(&self.standing).in_force = seated.is_ok().then_some(source);
        seated.inspect_err(|why| vacancy.empty(why.clone()))
    }

    fn take_web(&self, web: &WebSettings) {
        let mut standing = lock(&self.standing);
        let stays = standing.listen_on_file.replace(web.listen) == Some(web.listen);
        let web = WebSettings { listen: if stays { standing.web.listen } else { web.listen }, ..web.clone() };
        if web.check().is_ok() {
            standing.web = web;
        }
    }

    /// Gives the robot the config that waits for it, if it can take one now.
    fn take_up(&self) {
        let Some(Config { description, .. }) = lock(&self.standing).wanted.clone() else { return };
        if !self.is_in_force(&description.source) {
            let Ok(mut vacancy) = self.desk.clear() else { return };
            tracing::info!("taking up the config");
            // A failure is the desk's reason for being empty.
            let _ = self.seat(&mut vacancy, description);
        }
        lock(&self.standing).wanted = None;
    }

    /// `seen` is what was on disk and in force last time, and the notice that this called for.
    fn look_at_file(&self, seen: &mut Option<(Versions, Option<String>)>) {
        let Ok(_editing) = self.editing.try_lock() else { return };
        self.take_up();
        let on_disk = Source::read_if_present(&self.file);
        let now = (on_disk.clone(), lock(&self.standing).in_force.clone());
        if seen.as_ref().is_none_or(|(before, _)| *before != now) {
            *seen = Some((now, self.judge(on_disk)));
        }
        let is_waiting = lock(&self.standing).wanted.is_some();
        self.desk.notify(is_waiting.then(|| WAITING.to_owned()).or_else(|| seen.as_ref()?.1.clone()));
    }

    /// What a person should know about the file.
    fn judge(&self, on_disk: OnDisk) -> Option<String> {
        let config = match on_disk.transpose()?.and_then(|source| Config::parse(&source)) {
            Ok(config) => config,
            Err(fault) => return Some(printable(&format!("{fault}. That edit is not in force"))),
        };
        let is_first = lock(&self.standing).listen_on_file.is_none();
        self.take_web(&config.web);
        // As `cubebot init` writes it.
        if is_first {
            lock(&self.standing).wanted = Some(config);
            return None;
        }
        let remedy = "take it up on the page, under Robot, or restart cubebot";
        let notice = || printable(&format!("{} has an edit that is not in force; {remedy}", self.file.display()));
        (!self.is_in_force(&config.description.source)).then(notice)
    }

    /// Saves what `change` makes of the file as it is now, and has the robot take that up.
    pub fn save(&self, change: impl FnOnce(Option<Source>) -> Result<Config, Failure>) -> Result<(), Failure> {
        let _editing = self.begin_editing()?;
        let config = change(Source::read_if_present(&self.file)?)?;
        config.description.source.save()?;
        lock(&self.standing).listen_on_file.get_or_insert(config.web.listen);
        self.take_web(&config.web);
        lock(&self.standing).wanted = Some(config);
        self.take_up();
        Ok(())
    }

    /// The first checks may hold the file for minutes, and all else for a moment.
    fn begin_editing(&self) -> Result<std::sync::MutexGuard<'_, ()>, Failure> {
        let tries = (0..100).map(|_| self.editing.try_lock().inspect_err(|_| thread::sleep(LOOK_EVERY / 10)));
        let busy = || Failure::new(Code::State, "the robot is being checked or changed; finish that first");
        tries.flatten().next().ok_or_else(busy)
    }

    /// Makes the first checks of the robot on file, and takes up what they write. `begun` is called once they have it.
    pub fn check(&self, person: &mut dyn Person, begun: impl FnOnce()) -> Result<Findings, Failure> {
        let _editing = self.begin_editing()?;
        let mut robot = Config::load(&self.file)?.description;
        let mut vacancy = self.desk.clear()?;
        let found = (self.build)(&mut robot).and_then(|platform| {
            vacancy.lend((&robot, &platform), |trial| {
                begun();
                set_up(&robot, trial, person)
            })
        });
        let written = Config::load(&self.file).map_or(robot, |config| config.description);
        self.seat(&mut vacancy, written).and(found)
    }
}
