//! Chooses what a robot runs on, and serves it.

use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::output::{CommandResult, Output};
use crate::app::site::{Plan, Site};
use crate::config::file::Config;
use crate::cube::Cube;
use crate::daemon::{self, Platform};
use crate::error::{Code, Failure};
use crate::run::Description;
use crate::settings::Source;
use crate::web;

/// The robot in the file at `path`; without one, a simulated robot.
pub(crate) fn real_or_simulated(path: Option<&Path>, out: &Output) -> Result<(Config, Arc<Platform>), Failure> {
    let mut config = Config::load_or_reference(path)?;
    if path.is_some() {
        return Ok((config, Arc::new(Platform::this_computer())));
    }
    out.note("no --config was given, so the robot is a simulated one");
    simulate(&mut config.description, random_cube(None), 1, false).map(|platform| (config, platform))
}

pub(crate) fn random_cube(seed: Option<u64>) -> Cube {
    Cube::random(&mut ChaCha8Rng::seed_from_u64(seed.unwrap_or_else(rand::random)))
}

/// A simulated robot with `cube` in it.
pub(crate) fn simulate(
    robot: &mut Description,
    cube: Cube,
    speed: u32,
    smudged: bool,
) -> Result<Arc<Platform>, Failure> {
    let platform = Platform::simulated(robot, speed.into(), cube, smudged)?;
    // The real robot's calibration is for another camera, and must not be overwritten from here.
    let name = if robot.reads_spots() { "simulated-spots.toml" } else { "simulated-calibration.toml" };
    robot.calibration = platform.state_folder.join(name);
    let _ = std::fs::create_dir_all(&platform.state_folder);
    Ok(Arc::new(platform))
}

/// How a simulated robot is built, anew for each config that it takes up.
#[derive(Clone, Copy)]
pub(crate) struct Simulated {
    pub cube: Cube,
    pub speed: u32,
    pub smudged: bool,
}

impl Simulated {
    /// The page edits a copy of the config, as the file may be a real robot's. If `blank`, there is none yet.
    pub fn serve(self, Config { description, web }: Config, blank: bool, out: &Output) -> CommandResult {
        let no_folder = |error| Failure::new(Code::Failed, format!("cannot make a folder in TMPDIR: {error}"));
        let folder = tempfile::TempDir::with_prefix("cubebot-config-").map_err(no_folder)?;
        let copy = Source::new(folder.path().join("cubebot.toml"), description.source.text());
        let config = if blank { None } else { copy.save().and_then(|()| Config::parse(&copy)).map(Some)? };
        let build = move |robot: &mut Description| {
            // Corner cameras learn from a solved cube.
            let (cube, smudged) = if robot.reads_spots() { (Cube::SOLVED, false) } else { (self.cube, self.smudged) };
            simulate(robot, cube, self.speed, smudged)
        };
        let plan = Plan { file: copy.path().to_owned(), config, web, is_simulated: true, build: Box::new(build) };
        serve(plan, description.source.path(), out)
    }
}

/// `cubebot stop` finds the robot by the path `known_as`.
pub(crate) fn serve(mut plan: Plan, known_as: &Path, out: &Output) -> CommandResult {
    // Before any device is touched, so that a second instance disturbs nothing.
    let listener = web::listen(plan.web.listen)?;
    plan.web.listen = listener.local_addr().unwrap_or(plan.web.listen);
    // Set-up's token is in no file that a person has written.
    let token = plan.web.token.as_deref().filter(|_| plan.config.is_none());
    let url = crate::config::web::link(&plan.web.local_address().to_string(), token);
    // A log may be read by people who may not drive the robot.
    let told =
        format!("The robot's page is at {}", crate::config::web::link(&plan.web.local_address().to_string(), None));
    let told = if token.is_some() { format!("{told}, and `sudo cubebot link` shows its token") } else { told };
    let site = Site::open(plan)?;
    let announce = || out.answer(&json!({ "url": url }), || told);
    daemon::serve(&site.desk, known_as, |statuses| web::serve(listener, site.clone(), statuses), announce)
}
