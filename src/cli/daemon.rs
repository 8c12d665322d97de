//! `cubebot daemon`: waits for the button or the API, for as long as it runs.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::demo;
use super::output::{Outcome, Output};
use crate::config::Config;
use crate::daemon::{self, Controller, Site};
use crate::web;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The robot's config [default: a simulated reference robot]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// The robot in the file at `path`; without one, a simulated robot.
pub(super) fn locate(path: Option<&PathBuf>, out: &Output) -> Result<(Config, Arc<Site>), crate::failure::Failure> {
    let mut config = Config::load_or_reference(path.map(PathBuf::as_path))?;
    if path.is_some() {
        return Ok((config, Arc::new(Site::real())));
    }
    out.note("no --config was given, so the robot is a simulated one");
    demo::simulate(&mut config, None, 1).map(|site| (config, site))
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let (config, site) = locate(args.config.as_ref(), out)?;
    serve(config, site, out)
}

pub(super) fn serve(mut config: Config, site: Arc<Site>, out: &Output) -> Outcome {
    // Before any device is touched, so that a second instance disturbs nothing.
    let listener = web::listen(&config.web)?;
    config.web.listen = listener.local_addr().unwrap_or(config.web.listen);
    let url = format!("http://{}/", config.web.local_address());
    let engine = Arc::new(config.engine());
    let controller = Controller::open(config, site, engine)?;
    daemon::serve(&controller, listener, || {
        out.answer(&json!({ "url": url }), || format!("The robot's page is at {url}"))
    })
}
