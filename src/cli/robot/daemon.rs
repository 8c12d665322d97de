//! `cubebot daemon`: waits for the button or the API, for as long as it runs.

use std::net::SocketAddr;
use std::path::PathBuf;

use crate::access::check_listen;
use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::platform::{NO_CONFIG_GIVEN, plain_demo, serve, serve_demo};
use crate::config::{Config, ConfigStore};
use crate::daemon::Platform;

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
        out.note(NO_CONFIG_GIVEN);
        let reference = Config::load_or_reference(None)?;
        return serve_demo(plain_demo(), &reference, reference.web.listen, false, out);
    };
    let store = ConfigStore::open(&path)?;
    let config = store.accepted();
    config.iter().try_for_each(check_listen)?;
    let listen = config.map_or(args.setup_listen, |config| config.web.listen);
    serve(store, Platform::this_computer(), listen, &path, out)
}
