//! `cubebot replay`: runs vision and solver again on a stored run's frames.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::stored::Records;
use crate::cli::support::{net, steps};
use crate::config::Config;
use crate::cube::spell;
use crate::error::{Code, Failure};
use crate::records;
use crate::run::{self, CalibrationFile};
use crate::settings::Source;
use crate::vision::Calibration;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's number, or its folder [default: the latest run]
    run: Option<String>,
    /// Try this calibration instead of the one that the run had
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    #[command(flatten)]
    records: Records,
}

impl Args {
    fn folder(&self) -> Result<PathBuf, Failure> {
        let archive = self.records.archive();
        match self.run.as_deref() {
            Some(folder) if Path::new(folder).is_dir() || folder.parse::<u64>().is_err() => Ok(folder.into()),
            run => {
                let id = run.and_then(|id| id.parse().ok()).or_else(|| archive.ids().pop());
                id.map(|id| archive.folder_of(id)).ok_or_else(|| Failure::new(Code::Record, "no runs are stored yet"))
            }
        }
    }
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let folder = args.folder()?;
    let record = records::read(&folder)?;
    let calibration = match &args.calibration {
        Some(path) => Calibration::parse(&Source::read(path)?)?,
        None => CalibrationFile::open(&folder.join(records::CALIBRATION))?.calibration,
    };
    let robot = Config::of_stored_run(&folder.join(records::CONFIG))?;
    let run::Replayed { cube: read, colours, moves, steps } = run::replay(&folder, &record, &robot, &calibration)?;
    let cube = read.to_string();
    let moves = spell(&moves);
    let ms = steps.iter().map(|step| step.ms).sum::<u32>();
    let same = record.cube.as_ref() == Some(&cube) && record.doubtful.is_empty();
    let row = json!({ "id": record.id, "cube": cube, "as_recorded": same, "moves": moves, "ms": ms, "steps": steps });
    out.answer(&row, || {
        let verdict = if same { "the cube that the run read" } else { "not what the run made of these pictures" };
        let net = net::draw(&read.stickers(), &colours.unwrap_or(net::WESTERN));
        format!("{net}\nRun {}: {verdict}.\n{}", record.id, steps::describe(&moves, &steps))
    });
    Ok(())
}
