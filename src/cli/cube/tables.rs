//! `cubebot tables`: builds the large search tables ahead of time.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use serde_json::json;

use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::search::{Memory, threads};
use crate::config::Config;
use crate::error::{Code, Failure, printable};
use crate::run;
use crate::settings::Whole;
use crate::solve::{Costs, Engine, all_cores};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Build the tables for this robot [default: those for `cubebot solve`]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Build on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<usize>,
    #[command(flatten)]
    memory: Memory,
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let began = Instant::now();
    let engine = match &args.config {
        Some(path) => {
            let mut robot = Config::load(path)?.description;
            robot.solver.memory_mb = args.memory.memory_mb.map(Whole).or(robot.solver.memory_mb);
            run::engine(&robot)
        }
        None => Engine::new(Costs::face_turns(), args.memory.table_options()),
    };
    let built = !engine.has_large_tables();
    if built {
        const STEPS: u64 = 1000;
        let bar = out.progress("tables", STEPS);
        let progress = |done: f32| bar.set_position((done * STEPS as f32) as u64);
        let result = engine.build_tables(args.threads.unwrap_or_else(all_cores), &progress, &AtomicBool::new(false));
        bar.finish_and_clear();
        result.map_err(|error| Failure::new(Code::Failed, error))?;
    }
    let bytes = engine.table_bytes().unwrap_or(0);
    let seconds = began.elapsed().as_secs_f64();
    let file = engine.table_file().map(|path| path.to_string_lossy());
    out.answer(&json!({ "file": file, "bytes": bytes, "built": built }), || {
        let mb = bytes.div_ceil(1 << 20);
        match file.as_deref().map(printable) {
            Some(file) if built => format!("Built {mb} MB of tables in {seconds:.1} s: {file}"),
            Some(file) => format!("The tables ({mb} MB) are up to date: {file}"),
            None => format!("Built {mb} MB of tables, but could not save them."),
        }
    });
    Ok(())
}
