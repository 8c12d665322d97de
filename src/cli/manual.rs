//! `cubebot manual`: writes the man pages and shell completions that the package installs.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use super::output::Outcome;

#[derive(clap::Args)]
pub(super) struct Args {
    folder: PathBuf,
}

pub(super) fn run(Args { folder }: Args) -> Outcome {
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(&folder)?;
        clap_mangen::generate_to(Cli::command(), &folder)?;
        [Shell::Bash, Shell::Zsh, Shell::Fish]
            .into_iter()
            .try_for_each(|shell| clap_complete::generate_to(shell, &mut Cli::command(), "cubebot", &folder).map(drop))
    };
    Ok(write().with_context(|| format!("cannot write into {}", folder.display()))?)
}
