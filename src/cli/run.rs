//! `cubebot run`: one job on the hardware, without a daemon.

use std::path::PathBuf;

use super::daemon::locate;
use super::follow::conclude;
use super::job::JobArgs;
use super::output::{Outcome, Output};
use super::robot::Robot;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The robot's config [default: a simulated reference robot]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let request = args.job.request();
    request.job()?;
    let (config, site) = locate(args.config.as_ref(), out)?;
    conclude(&Robot::open(config, site, |_| true)?.run(&request, out)?, out)
}
