//! `cubebot replay`: runs vision and solver again on a stored run's frames.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::history::Records;
use super::output::{Outcome, Output};
use super::{net, plan, scan};
use crate::config::Config;
use crate::cube::{Face, spell};
use crate::failure::Failure;
use crate::pipeline::{Archive, CalibrationFile, PlannedStep};
use crate::robot::{Ending, Pose};
use crate::settings::Source;
use crate::vision::{self, Calibration};

#[derive(clap::Args)]
pub(super) struct Args {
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
                id.map(|id| archive.folder_of(id)).ok_or_else(|| Failure::new("record", "no runs are stored yet"))
            }
        }
    }
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let folder = args.folder()?;
    let record = Archive::read(&folder)?;
    let calibration = match &args.calibration {
        Some(path) => Calibration::parse(&Source::read(path)?)?,
        None => CalibrationFile::open(&folder.join("calibration.toml"))?.calibration,
    };
    let picture = |face: Face| {
        let file = record.faces[face.index()].as_ref().and_then(|shot| Archive::file_in(&folder, &shot.file));
        file.ok_or_else(|| {
            Failure::new("record", format!("run {} has no picture of {face}; it made no whole scan", record.id))
        })
    };
    let pictures: Vec<PathBuf> = Face::ALL.into_iter().map(picture).collect::<Result<_, _>>()?;
    let turns = record.faces.each_ref().map(|shot| shot.as_ref().map_or(0, |shot| shot.turns));
    let reading = vision::classify(&scan::sightings(&pictures, turns, &calibration)?, &calibration)?;

    let config = Config::load(&folder.join("config.toml"))?;
    let engine = config.engine();
    let solution = engine.search(&reading.cube, Pose::START.stance, &config.solver.limits(&engine));
    let route = config.mechanism.route(Pose::START, solution.moves(), Ending::Anywhere);
    let (cube, moves, steps) = (reading.cube.to_string(), spell(solution.moves()), PlannedStep::list(&route));
    let same = record.cube.as_ref() == Some(&cube) && record.doubtful.is_empty();
    let row =
        json!({ "id": record.id, "cube": cube, "as_recorded": same, "moves": moves, "ms": route.ms(), "steps": steps });
    out.answer(&row, || {
        let verdict = if same { "the cube that the run read" } else { "not what the run made of these pictures" };
        let net = net::draw(&reading.cube.stickers(), &reading.colours());
        format!("{net}\nRun {}: {verdict}.\n{}", record.id, plan::describe(&moves, &steps))
    });
    Ok(())
}
