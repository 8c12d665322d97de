//! `cubebot release`: makes the motors safe and slack, however the last program left them.

use serde_json::json;

use super::output::{Outcome, Output};
use super::robot::Installed;
use crate::daemon::Site;
use crate::hardware::motors::Motors;

pub(super) fn run(installed: Installed, out: &Output) -> Outcome {
    let (config, site) = (installed.load()?, Site::real());
    Motors::make_safe(&site.ports(&config))?;
    // A light that stayed on would tell of a daemon that is no longer there.
    config.light.map(|light| site.header.output(light.pin.0, false)).transpose()?;
    out.answer(&json!({ "released": true }), || "The motors are slack.".to_owned());
    Ok(())
}
