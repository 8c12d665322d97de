//! `cubebot tables`: builds the large search tables ahead of time.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::output::{Outcome, Output};
use crate::config::Config;
use crate::failure::{Failure, printable};
use crate::files;
use crate::settings::Whole;
use crate::solve::{Costs, Engine, MAX_THREADS, MEMORY_MB, TableOptions, all_cores};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Build the tables for this robot [default: those for `cubebot solve`]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Build on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<usize>,
    #[command(flatten)]
    memory: Memory,
}

/// The size of the tables, for the commands that build or use them.
#[derive(clap::Args)]
pub(super) struct Memory {
    /// Megabytes for the search tables [default: a quarter of the memory, up to 368]
    #[arg(long, value_name = "MB")]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*MEMORY_MB.start())..=i64::from(*MEMORY_MB.end())))]
    memory_mb: Option<u32>,
}

impl Memory {
    pub fn table_options(&self) -> TableOptions {
        TableOptions { folder: Some(files::cache_folder()), memory_mb: self.memory_mb }
    }

    /// The flag as it was given, after a space; or nothing.
    pub fn flag(&self) -> String {
        self.memory_mb.map(|mb| format!(" --memory-mb {mb}")).unwrap_or_default()
    }
}

/// Reads a `--threads` flag.
pub(super) fn threads() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_THREADS as u64)
}

/// What to tell someone who searches without large tables. `flags` are those that build the right ones.
pub(super) fn hint(flags: &str) -> String {
    format!("searching with small tables; run `cubebot tables{flags}` once for better answers")
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let began = Instant::now();
    let engine = match &args.config {
        Some(path) => {
            let mut config = Config::load(path)?;
            config.solver.memory_mb = args.memory.memory_mb.map(Whole).or(config.solver.memory_mb);
            config.engine()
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
        result.map_err(|error| Failure::new("failed", error))?;
    }
    let (bytes, seconds) = (engine.table_bytes().unwrap_or(0), began.elapsed().as_secs_f64());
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
