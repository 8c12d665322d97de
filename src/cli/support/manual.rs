//! `cubebot manual`: writes the man pages and shell completions that the package installs.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap_complete::Shell;

use super::output::CommandResult;

#[derive(clap::Args)]
pub(crate) struct Args {
    folder: PathBuf,
}

pub(crate) fn run(Args { folder }: Args, command: fn() -> clap::Command) -> CommandResult {
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(&folder)?;
        clap_mangen::generate_to(command(), &folder)?;
        [Shell::Bash, Shell::Zsh, Shell::Fish]
            .into_iter()
            .try_for_each(|shell| clap_complete::generate_to(shell, &mut command(), "cubebot", &folder).map(drop))
    };
    Ok(write().with_context(|| format!("cannot write into {}", folder.display()))?)
}
