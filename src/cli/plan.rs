//! `cubebot plan`: the fastest steps that solve a cube on a robot.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::input::Cubes;
use super::output::{Outcome, Output};
use super::tables::{self, threads};
use crate::config::Config;
use crate::cube::{Cube, FaceMove, Orientation, parse_moves, spell};
use crate::pipeline::PlannedStep;
use crate::robot::{Ending, Pose};
use crate::settings::Whole;

#[derive(clap::Args)]
#[command(mut_arg("cube", |cube| cube.required_unless_present("moves")))]
pub(super) struct Args {
    #[command(flatten)]
    cubes: Cubes,
    /// Plan these moves instead of solving a cube, such as another solver's answer
    #[arg(long, conflicts_with_all = ["cube", "file", "layout", "time_ms", "threads"])]
    moves: Option<String>,
    /// The robot [default: the reference robot]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Search for at most this long [default: what the daemon would take]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(..=3_600_000))]
    time_ms: Option<u32>,
    /// Search on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<usize>,
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let mut config = Config::load_or_reference(args.config.as_deref())?;
    config.solver.time_ms = args.time_ms.map(Whole).or(config.solver.time_ms);
    config.solver.threads = args.threads.map(Whole).or(config.solver.threads);
    let answer = |cube: Cube, moves: &[FaceMove]| {
        let route = config.mechanism.route(Pose::START, moves, Ending::Anywhere);
        let (steps, moves) = (PlannedStep::list(&route), spell(moves));
        let row = json!({ "cube": cube.to_string(), "moves": moves, "ms": route.ms(), "steps": steps });
        out.answer(&row, || describe(&moves, &steps));
    };
    if let Some(text) = &args.moves {
        let (_, moves) = Orientation::HOME.after_all(&parse_moves(text)?);
        answer(Cube::SOLVED.after(&moves).inverse(), &moves);
        return Ok(());
    }
    let engine = config.engine();
    let limits = config.solver.limits(&engine);
    let mut hinted = engine.has_large_tables();
    args.cubes.each(out, |cube| {
        let solution = engine.search(&cube, Pose::START.stance, &limits);
        answer(cube, solution.moves());
        if !solution.is_optimal() && !std::mem::replace(&mut hinted, true) {
            out.note(&tables_hint(args.config.as_deref()));
        }
        Ok(())
    })
}

/// What to tell someone who plans for the robot in `config` without large tables.
pub(super) fn tables_hint(config: Option<&Path>) -> String {
    tables::hint(&format!(" --config {}", config.unwrap_or(Path::new("config/cubebot.toml")).display()))
}

/// The moves, the steps in rows, and the total time.
pub(super) fn describe(moves: &str, steps: &[PlannedStep]) -> String {
    if steps.is_empty() {
        return "Nothing to turn.".to_owned();
    }
    let cell = |step: &PlannedStep| format!("{:<14}", format!("{} {}", step.name, step.turn));
    let rows: Vec<String> = steps.chunks(6).map(|row| row.iter().map(cell).collect::<String>()).collect();
    let rows: String = rows.iter().map(|row| format!("  {}\n", row.trim_end())).collect();
    let seconds = f64::from(steps.iter().map(|step| step.ms).sum::<u32>()) / 1e3;
    format!("{moves}\n{rows}{} moves in {} steps, {seconds:.2} s", moves.split_whitespace().count(), steps.len())
}
