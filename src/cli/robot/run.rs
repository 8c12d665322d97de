//! `cubebot run`: one job on the hardware, without a daemon.

use std::path::PathBuf;

use crate::cli::support::connection::{Connection, EVERY_DEVICE};
use crate::cli::support::follow::conclude;
use crate::cli::support::job::JobArgs;
use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::platform::real_or_simulated;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The robot's config [default: a simulated reference robot]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let request = args.job.request();
    request.assignment(Default::default())?;
    let (config, platform) = real_or_simulated(args.config.as_deref(), out)?;
    conclude(&Connection::open(config.description, platform, EVERY_DEVICE)?.run(&request, out)?, out)
}
