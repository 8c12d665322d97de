//! The whole daemon, through its real drivers, on simulated robots that tests can tamper with.

mod faults;
mod jobs;
mod mechanisms;
mod setup;
mod soak;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

use super::{Controller, Site, State, simulated};
use crate::config::{Config, PRESETS};
use crate::cube::{Cube, Stickers};
use crate::hardware::lock;
use crate::pipeline::{self, Job, Outcome, Record};
use crate::settings::Source;
use crate::sim::{Blueprint, World};
use crate::solve::{Engine, TableOptions};

const TIME_SCALE: f64 = 40.0;
const QUICK: &str = "\n[solver]\ntime_ms = 0\nthreads = 1\n";
const PATIENCE: Duration = Duration::from_secs(120);

fn preset(name: &str) -> &'static str {
    PRESETS.iter().find(|preset| preset.0 == name).unwrap().1
}

fn random_cube(seed: u64) -> Cube {
    Cube::random(&mut ChaCha8Rng::seed_from_u64(seed))
}

/// Small tables take a while to make, so robots with the same steps share them.
fn engine(config: &Config) -> Arc<Engine> {
    static ENGINES: LazyLock<Mutex<HashMap<String, Arc<Engine>>>> = LazyLock::new(Mutex::default);
    let mechanism = &config.mechanism;
    let steps =
        format!("{:?}", (0..mechanism.stances()).map(|stance| mechanism.steps_from(stance)).collect::<Vec<_>>());
    let new = || Arc::new(Engine::new(pipeline::costs(mechanism), TableOptions::default()));
    lock(&ENGINES).entry(steps).or_insert_with(new).clone()
}

fn wait_for(what: &str, condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_micros(500));
    }
}

/// A simulated robot with its config in a folder.
struct Workshop {
    site: Arc<Site>,
    folder: TempDir,
}

impl Workshop {
    /// The robot is built as `text` describes, and then as `tamper` says.
    fn new(text: &str, tamper: impl FnOnce(&mut Blueprint)) -> Workshop {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("cubebot.toml");
        std::fs::write(&path, format!("{text}{QUICK}")).unwrap();
        let mut blueprint = simulated::blueprint(&Config::load(&path).unwrap(), TIME_SCALE);
        tamper(&mut blueprint);
        let mut site = Site::built_from(blueprint).unwrap();
        site.state_folder = folder.path().join("state");
        Workshop { site: Arc::new(site), folder }
    }

    fn config(&self) -> Config {
        Config::parse(Source::read(&self.folder.path().join("cubebot.toml")).unwrap()).unwrap()
    }

    fn world(&self) -> MutexGuard<'_, World> {
        self.site.world().unwrap().lock()
    }

    fn insert(&self, cube: Option<Stickers>) {
        let mut world = self.world();
        (world.body.cube, world.body.twists) = (cube, 0);
    }

    fn controller(&self) -> Arc<Controller> {
        let config = self.config();
        let engine = engine(&config);
        Controller::open(config, self.site.clone(), engine).unwrap()
    }
}

/// A daemon at work on a simulated robot.
struct Bench {
    controller: Arc<Controller>,
    workshop: Workshop,
}

impl std::ops::Deref for Bench {
    type Target = Workshop;

    fn deref(&self) -> &Workshop {
        &self.workshop
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        self.controller.shut_down();
    }
}

impl Bench {
    fn new(text: &str) -> Bench {
        Bench::on(Workshop::new(text, |_| ()))
    }

    fn on(workshop: Workshop) -> Bench {
        Bench { controller: workshop.controller(), workshop }
    }

    fn state(&self) -> State {
        self.controller.status().state
    }

    fn reach(&self, state: State) {
        wait_for(&format!("{state}, from {:?}", self.controller.status().reason), || self.state() == state);
    }

    fn start(&self, job: Job, cube: Option<Cube>) {
        self.reach(State::Idle);
        self.insert(cube.map(|cube| cube.stickers()));
        self.controller.start(job).unwrap();
    }

    fn start_until_twisting(&self, seed: u64) {
        self.start(Job::SOLVE, Some(random_cube(seed)));
        wait_for("a third twist", || self.world().body.twists >= 3);
    }

    fn cube(&self) -> Option<Cube> {
        self.world().body.cube.map(|stickers| Cube::from_stickers(&stickers).unwrap())
    }

    /// The run's record. Whatever happened, nothing may have collided, and "solved" must be true.
    fn end(&self) -> Record {
        wait_for("the run's end", || self.state() != State::Busy);
        let record = self.controller.status().last_run.unwrap();
        assert_eq!(self.world().body.collisions, [""; 0], "{record:?}");
        assert!(record.outcome != Some(Outcome::Solved) || self.cube() == Some(Cube::SOLVED), "{record:?}");
        record
    }

    fn run(&self, job: Job, cube: Option<Cube>) -> Record {
        self.start(job, cube);
        self.end()
    }

    fn solves(&self, cube: Cube) -> Record {
        let record = self.run(Job::SOLVE, Some(cube));
        assert_eq!(record.outcome, Some(Outcome::Solved), "{record:?}");
        self.assert_at_rest();
        record
    }

    fn assert_at_rest(&self) {
        let world = self.world();
        for (part, angle) in world.blueprint.parts.iter().zip(&world.angles_deg) {
            let off = if part.travel_deg.is_some() { *angle } else { (angle + 45.0).rem_euclid(90.0) - 45.0 };
            assert!(off.abs() < 1.0, "the {} is at {angle}", part.name);
        }
    }

    /// Waits until the motors have run out whatever was queued, and asserts that they then stay put.
    fn assert_stays_still(&self) {
        let still_for = |time| {
            let before = self.world().travelled_deg;
            thread::sleep(time);
            self.world().travelled_deg == before
        };
        wait_for("a standstill", || still_for(Duration::from_millis(50)));
        assert!(still_for(Duration::from_millis(100)), "the joints moved unasked");
    }

    /// What a person does about a fault.
    fn clear_fault(&self) {
        assert_eq!(self.state(), State::Fault);
        self.assert_stays_still();
        assert_eq!(self.controller.start(Job::SOLVE).unwrap_err().code, "state");
        wait_for("the motors", || self.controller.rig.motors.device.problem().is_none());
        assert!(!self.world().is_powered(), "the joints cannot be moved by hand");
        self.world().put_at_rest();
        self.controller.reset().unwrap();
        self.reach(State::Idle);
    }
}
