//! `cubebot init`: writes out a preset config.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use serde_json::json;

use crate::cli::support::output::{CommandResult, Output};
use crate::config::SYSTEM_CONFIG;
use crate::config::cubotino;
use crate::config::presets::PRESETS;
use crate::error::{Code, Failure, printable};
use crate::settings::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The robot that is most like yours
    #[arg(value_parser = PossibleValuesParser::new(PRESETS.map(|(name, _)| name)), ignore_case = true)]
    preset: String,
    /// The file to write, which must not exist [default: /etc/cubebot/cubebot.toml as root, else cubebot.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take over a CUBOTino's own servo settings, such as Cubotino_T_servo_settings.txt
    #[arg(long, value_name = "SETTINGS")]
    from: Option<PathBuf>,
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let usual = if rustix::process::geteuid().is_root() { SYSTEM_CONFIG } else { "cubebot.toml" };
    let path = args.config.unwrap_or_else(|| usual.into());
    let (_, text) = PRESETS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&args.preset)).unwrap_or(PRESETS[0]);
    let preset = Source::new(&path, text);
    let config = args.from.map(|from| cubotino::take_over(&preset, &from)).transpose()?.unwrap_or(preset);
    let file = path.to_string_lossy();
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        OpenOptions::new().write(true).create_new(true).open(&path)?.write_all(config.text().as_bytes())
    };
    write().map_err(|error| {
        Failure::new(
            Code::Config,
            match error.kind() {
                ErrorKind::AlreadyExists => {
                    format!("{file} exists and is left as it is; name another file with --config")
                }
                _ => format!("{file} cannot be written: {error}; use sudo, or name another file with --config"),
            },
        )
    })?;
    out.answer(&json!({ "file": file }), || {
        format!("Wrote {0}. Edit it, then run `cubebot setup --config {0}`.", printable(&file))
    });
    Ok(())
}
