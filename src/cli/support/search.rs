//! The flags and hints about the search and its tables.

use std::path::Path;

use clap::builder::RangedU64ValueParser;

use crate::files;
use crate::solve::{MAX_THREADS, MEMORY_MB, TableOptions};

/// The size of the tables, for the commands that build or use them.
#[derive(clap::Args)]
pub(crate) struct Memory {
    /// Megabytes for the search tables [default: a quarter of the memory, up to 368]
    #[arg(long, value_name = "MB")]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*MEMORY_MB.start())..=i64::from(*MEMORY_MB.end())))]
    pub memory_mb: Option<u32>,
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
pub(crate) fn threads() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_THREADS as u64)
}

/// What to tell someone who searches without large tables. `flags` are those that build the right ones.
pub(crate) fn hint(flags: &str) -> String {
    format!("searching with small tables; run `cubebot tables{flags}` once for better answers")
}

/// What to tell someone who plans for the robot in `config` without large tables.
pub(crate) fn tables_hint(config: Option<&Path>) -> String {
    hint(&format!(" --config {}", config.unwrap_or(Path::new("config/cubebot.toml")).display()))
}
