//! `cubebot daemon`: waits for the button or the API, for as long as it runs.

use std::net::SocketAddr;
use std::path::PathBuf;

use crate::app::site::Plan;
use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::platform::{Simulated, random_cube, serve};
use crate::config::file::Config;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The robot's config. If it does not exist, the page leads through set-up [default: a simulated reference robot]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Listen here for set-up, while there is no config
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "0.0.0.0:8080")]
    setup_listen: SocketAddr,
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let Some(path) = args.config else {
        out.note("no --config was given, so the robot is a simulated one");
        let simulated = Simulated { cube: random_cube(None), speed: 1, smudged: false };
        return simulated.serve(Config::load_or_reference(None)?, false, out);
    };
    serve(Plan::on_this_computer(&path, args.setup_listen)?, &path, out)
}
