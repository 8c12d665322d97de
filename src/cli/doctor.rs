//! `cubebot doctor`: tries each thing that the robot needs, and gives a remedy for each that fails.
//! Nothing moves.

use std::fs;
use std::path::Path;
use std::time::Instant;

use console::style;
use serde_json::json;

use super::output::{Outcome, Output};
use super::robot::Installed;
use crate::config::Config;
use crate::daemon::{Site, State, Status, power_warnings};
use crate::failure::{Failure, printable};
use crate::files;
use crate::hardware::Latch;
use crate::hardware::motors::{Marker, Motors};
use crate::pipeline::CalibrationFile;
use crate::vision;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    /// The robot cannot run without it.
    Needed,
    Advised,
}

/// What was found if all is well, or else the cause and the remedy.
type Finding = Result<String, Failure>;

fn report(out: &Output, check: &str, weight: Weight, finding: Finding) {
    let (label, message) = match &finding {
        Ok(message) => (style("ok").green(), message),
        Err(failure) if weight == Weight::Advised => (style("warn").yellow(), &failure.message),
        Err(failure) => (style("FAIL").red().bold(), &failure.message),
    };
    let failed = finding.is_err() && weight == Weight::Needed;
    let result = if failed { "failed" } else { finding.as_ref().map_or("warning", |_| "ok") };
    out.answer(&json!({ "check": check, "result": result, "message": message }), || {
        format!("{label:<4}  {check:<12} {}", printable(message))
    });
    if failed {
        out.mark_failed();
    }
}

pub(super) fn run(installed: Installed, out: &Output) -> Outcome {
    use Weight::{Advised, Needed};
    let loaded = installed.load();
    report(
        out,
        "config",
        Needed,
        loaded.as_ref().map(|_| installed.path().display().to_string()).map_err(Failure::clone),
    );
    let Ok(config) = loaded else { return Ok(()) };
    let calibration = CalibrationFile::open(&config.calibration).map_err(Failure::from);
    let described = |file: &CalibrationFile| match file.source.text() {
        "" => "none, so colours come from the cube alone".to_owned(),
        _ => config.calibration.display().to_string(),
    };
    report(out, "calibration", Needed, calibration.as_ref().map(described).map_err(Failure::clone));
    let troubles = power_warnings(Path::new("/sys")).join("; ");
    report(
        out,
        "power",
        Advised,
        if troubles.is_empty() { Ok("no complaint".into()) } else { Err(Failure::new("power", troubles)) },
    );
    if let Ok(status) = installed.client()?.status() {
        through_daemon(status, out);
        return Ok(());
    }
    let site = Site::real();
    let mark = Marker::open(&site.state_folder, files::runtime_folder());
    report(out, "permissions", Advised, writable(&[&site.state_folder, &files::cache_folder()]));
    report(out, "motors", Needed, mark.and_then(|mark| motors(&config, &site, &mark)));
    let (camera, cube) =
        camera(&config, &site, &calibration.unwrap_or_else(|_| CalibrationFile::new(&config.calibration)));
    report(out, "camera", Needed, camera);
    cube.into_iter().for_each(|cube| report(out, "cube", Advised, cube));
    report(out, "gpio", Needed, panel(&config, &site));
    report(out, "tables", Advised, tables(config.engine().has_large_tables(), &installed));
    Ok(())
}

/// A running daemon owns the devices, and knows them better than we could.
fn through_daemon(status: Status, out: &Output) {
    for (name, problem) in status.devices {
        report(out, &name, Weight::Needed, problem.map_or(Ok("ready in the running daemon".to_owned()), Err));
    }
    let building = || Failure::new("tables", "the daemon is still building the large ones, and solves with small ones");
    report(out, "tables", Weight::Advised, status.large_tables.then(|| "in use".to_owned()).ok_or_else(building));
    let held = status.reason.filter(|_| status.state != State::Starting);
    report(out, "state", Weight::Needed, held.map_or(Ok(status.state.to_string()), Err));
    for warning in status.warnings {
        report(out, "daemon", Weight::Advised, Err(Failure::new("warning", warning)));
    }
}

fn writable(folders: &[&Path]) -> Finding {
    for folder in folders {
        fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map_err(|error| {
            let remedy = "records and tables cannot be kept; check its owner and the free space";
            Failure::new("permissions", format!("{} cannot be written: {error}; {remedy}", folder.display()))
        })?;
    }
    Ok("records and tables can be written".to_owned())
}

fn motors(config: &Config, site: &Site, mark: &Marker) -> Finding {
    Motors::make_safe(&site.ports(config))?;
    match mark.is_away() {
        true => Err(Failure::new(
            "interrupted",
            "the joints were left away from rest; put them there, then run `cubebot reset`",
        )),
        false => Ok("every driver answers".to_owned()),
    }
}

/// Whether frames come, and if so, whether a cube is in them.
fn camera(config: &Config, site: &Site, calibration: &CalibrationFile) -> (Finding, Option<Finding>) {
    let (camera, latch) = (site.camera(config, calibration), Latch::default());
    let ready = crate::hardware::Device::wait_until_ready(&[&camera.device], &latch);
    let frame = ready.and_then(|()| camera.fresh(Instant::now(), 0, &latch)?.ok_or_else(|| latch.failure()));
    let picture = frame.and_then(|frame| {
        vision::decode(&frame.jpeg).map_err(|error| Failure::new("camera", format!("the camera's frame {error}")))
    });
    let picture = match (picture, camera.warnings().pop()) {
        (Ok(picture), None) => picture,
        (Ok(_), Some(warning)) => return (Err(Failure::new("camera", warning)), None),
        (Err(failure), _) => return (Err(failure), None),
    };
    let seen = vision::see(&picture, &calibration.calibration).map_err(|why| Failure::new("no-cube", why));
    let [width, height] = picture.size();
    (Ok(format!("frames of {width}×{height}")), Some(seen.map(|_| "a face is in view".to_owned())))
}

fn panel(config: &Config, site: &Site) -> Finding {
    config.light.map(|light| site.header.output(light.pin.0, false)).transpose()?;
    let Some(button) = config.button else { return Ok("no button is configured".to_owned()) };
    match site.header.input(button.pin.0)?.is_high() {
        true => Ok(format!("the button on GPIO {} is up", button.pin.0)),
        false => Err(Failure::new(
            "gpio",
            format!("GPIO {} is low; the button is stuck, or wired as normally closed", button.pin.0),
        )),
    }
}

fn tables(built: bool, installed: &Installed) -> Finding {
    let remedy = format!(
        "the daemon builds them when it starts, and so does `cubebot tables --config {}`",
        installed.path().display()
    );
    built
        .then(|| "built".to_owned())
        .ok_or_else(|| Failure::new("tables", format!("the large ones are missing; {remedy}")))
}
