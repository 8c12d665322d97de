//! `cubebot check`: validates a config and its calibration, and opens no device or port.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use super::output::{Outcome, Output};
use crate::config::{Config, SYSTEM_CONFIG};
use crate::failure::printable;
use crate::settings::Source;
use crate::vision::Calibration;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The robot's config
    #[arg(long, value_name = "FILE", default_value = SYSTEM_CONFIG)]
    config: PathBuf,
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let config = Config::load(&args.config)?;
    let calibration = Source::read_if_present(&config.calibration)?;
    calibration.as_ref().map(Calibration::parse).transpose()?;
    let mut step_ms: BTreeMap<&str, u32> = BTreeMap::new();
    for step in (0..config.mechanism.stances()).flat_map(|stance| config.mechanism.steps_from(stance)) {
        step_ms.entry(step.name).and_modify(|ms| *ms = step.ms.min(*ms)).or_insert(step.ms);
    }
    out.answer(&json!({ "ok": true, "step_ms": step_ms, "calibrated": calibration.is_some() }), || {
        let times: Vec<String> = step_ms.iter().map(|(name, ms)| format!("{name} {ms} ms")).collect();
        let path = |path: &PathBuf| printable(&path.to_string_lossy());
        let colours = match calibration {
            Some(_) => format!("{} is in order.", path(&config.calibration)),
            None => format!("There is no {}, so colours come from the cube alone.", path(&config.calibration)),
        };
        format!("{} is in order. Steps: {}.\n{colours}", path(&args.config), times.join(", "))
    });
    Ok(())
}
