//! The command line. Each command has a file, with its arguments and a `run` function.

mod apply;
mod check;
mod input;
mod logging;
mod net;
mod output;
mod plan;
mod scan;
mod solve;
mod spelling;
mod tables;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::Output;

/// Scans, solves and drives a Rubik's cube robot.
#[derive(Parser)]
#[command(name = "cubebot", version, after_help = "New here? `cubebot demo` solves a cube on a simulated robot.")]
struct Cli {
    /// Print only JSON on standard output, one object a line
    #[arg(long, global = true)]
    json: bool,
    /// Log more: -v for each stage, -vv for board traffic
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Read a cube from six photographs
    Scan(scan::Args),
    /// Show the cube that some moves make
    Apply(apply::Args),
    /// Find the moves that solve a cube by hand
    Solve(solve::Args),
    /// Find the fastest steps that solve a cube on a robot
    Plan(plan::Args),
    /// Check a config file, without opening any device
    Check(check::Args),
    /// Build the large search tables ahead of time
    Tables(tables::Args),
}

impl Command {
    fn run(self, out: &Output) -> output::Outcome {
        match self {
            Command::Scan(args) => scan::run(args, out),
            Command::Apply(args) => apply::run(args, out),
            Command::Solve(args) => solve::run(args, out),
            Command::Plan(args) => plan::run(args, out),
            Command::Check(args) => check::run(args, out),
            Command::Tables(args) => tables::run(args, out),
        }
    }
}

/// Runs the command in the process's arguments. The status is 0 when it is done, 1 when it is
/// refused or fails, and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return output::usage(&error),
    };
    logging::start(cli.verbose);
    let out = Output::new(cli.json);
    if let Err(failure) = cli.command.run(&out) {
        out.fail(&failure);
    }
    out.status()
}
