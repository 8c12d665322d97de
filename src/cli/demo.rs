//! `cubebot demo`: the whole job on a simulated robot.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::follow::conclude;
use super::job::JobArgs;
use super::output::{Outcome, Output};
use super::robot::Robot;
use super::{daemon, plan};
use crate::config::Config;
use crate::cube::Cube;
use crate::daemon::Site;
use crate::failure::Failure;
use crate::pipeline;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Build the simulated robot as this file describes [default: the reference robot]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Put in the same random cube every time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run this many times as fast as life
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    speed: u32,
    /// Make the camera misread six stickers until the first twist, to try out correcting a scan
    #[arg(long)]
    smudge: bool,
    /// Serve the robot's page, and wait for commands from it
    #[arg(long, conflicts_with = "JobArgs")]
    serve: bool,
    /// With --serve, listen here instead of at `web.listen`
    #[arg(long, value_name = "ADDRESS:PORT", requires = "serve")]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    job: JobArgs,
}

/// A simulated robot with a random cube in it.
pub(super) fn simulate(config: &mut Config, seed: Option<u64>, speed: u32) -> Result<Arc<Site>, Failure> {
    let site = Site::simulated(config, speed.into())?;
    let cube = Cube::random(&mut ChaCha8Rng::seed_from_u64(seed.unwrap_or_else(rand::random)));
    site.world().expect("it is simulated").lock().body.cube = Some(cube.stickers());
    // The real robot's calibration is for another camera, and must not be overwritten from here.
    config.calibration = site.state_folder.join("simulated-calibration.toml");
    let _ = std::fs::create_dir_all(&site.state_folder);
    Ok(Arc::new(site))
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let mut config = Config::load_or_reference(args.config.as_deref())?;
    let request = args.job.request();
    request.job()?;
    let site = simulate(&mut config, args.seed, args.speed)?;
    if let Some(world) = site.world().filter(|_| args.smudge) {
        world.lock().body.smudge();
    }
    if args.serve {
        config.web.listen = args.listen.unwrap_or(config.web.listen);
        config.web.check().map_err(|invalid| config.source.locate(&invalid))?;
        return daemon::serve(config, site, out);
    }
    let robot = Robot::open(config, site.clone(), |_| true)?;
    out.say("A simulated robot: the real drivers move its motors, and the real vision reads its camera.\n");
    let mut record = robot.run(&request, out)?;
    let collisions = site.world().map(|world| world.lock().body.collisions.join("; ")).unwrap_or_default();
    if !collisions.is_empty() {
        record.outcome = Some(pipeline::Outcome::Failed);
        record.error = Some("collision".to_owned());
        record.message = Some(format!("{collisions}; check the joints' positions in the config"));
    }
    if matches!(&robot, Robot::Own(controller) if !controller.rig.engine.has_large_tables()) {
        out.note(&plan::tables_hint(args.config.as_deref()));
    }
    conclude(&record, out)
}
