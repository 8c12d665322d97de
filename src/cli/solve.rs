//! `cubebot solve`: the moves that solve a cube by hand.

use std::time::Duration;

use serde_json::json;

use super::input::Cubes;
use super::output::{Outcome, Output};
use super::tables::{self, Memory, threads};
use crate::cube::{Cube, FaceMove, spell};
use crate::solve::{Costs, Engine, Limits, all_cores};

/// An hour.
const MAX_TIME_MS: u64 = 3_600_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    cubes: Cubes,
    /// Stop at the first solution with at most this many moves; every cube has one of 20
    #[arg(long, value_name = "N")]
    max_moves: Option<usize>,
    /// Search for at most this long [default: 100, or 10000 with --max-moves]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=MAX_TIME_MS))]
    time_ms: Option<u64>,
    /// Search on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<usize>,
    #[command(flatten)]
    memory: Memory,
}

/// A named part of a solution.
type Stage<'a> = (&'a str, &'a [FaceMove]);

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let engine = Engine::new(Costs::face_turns(), args.memory.table_options());
    let limits = args.limits();
    let mut hinted = false;
    args.cubes.each(out, |cube| {
        let solution = engine.search(&cube, 0, &limits);
        print(&cube, &[("two-phase", solution.moves())], out);
        if let Some(most) = args.max_moves.filter(|&most| solution.moves().len() > most) {
            out.note(&if solution.is_optimal() {
                format!("no solution has {most} moves or fewer; this one is the shortest")
            } else {
                format!("no solution of {most} moves or fewer was found in time; --time-ms allows more")
            });
        }
        if !solution.is_optimal() && !engine.has_large_tables() && !std::mem::replace(&mut hinted, true) {
            out.note(&tables::hint(&args.memory.flag()));
        }
        Ok(())
    })
}

impl Args {
    fn limits(&self) -> Limits {
        let mut limits = Limits::new().threads(self.threads.unwrap_or_else(all_cores));
        if let Some(ms) = self.time_ms {
            limits = limits.time(Duration::from_millis(ms));
        }
        if let Some(moves) = self.max_moves {
            limits = limits.max_moves(moves);
        }
        limits
    }
}

fn print(cube: &Cube, stages: &[Stage], out: &Output) {
    let moves: Vec<FaceMove> = stages.iter().flat_map(|(_, moves)| moves.iter().copied()).collect();
    let stages: Vec<_> = stages.iter().map(|(name, moves)| json!({ "name": name, "moves": spell(moves) })).collect();
    out.answer(&json!({ "cube": cube.to_string(), "moves": spell(&moves), "stages": stages }), || match moves.len() {
        0 => "Already solved.".to_owned(),
        1 => format!("{}  (1 move)", spell(&moves)),
        count => format!("{}  ({count} moves)", spell(&moves)),
    });
}
