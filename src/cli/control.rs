//! `cubebot start`, `stop`, `reset` and `status`: clients of the running daemon.

use console::style;
use serde_json::json;

use super::follow::conclude;
use super::history;
use super::job::JobArgs;
use super::output::{Outcome, Output};
use super::robot::{Installed, Robot, motors_only};
use crate::daemon::{State, Status};
use crate::failure::printable;

#[derive(clap::Args)]
pub(super) struct StartArgs {
    #[command(flatten)]
    installed: Installed,
    /// Show the run until it ends
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    job: JobArgs,
}

pub(super) fn start(args: StartArgs, out: &Output) -> Outcome {
    let (robot, request) = (Robot::Daemon(args.installed.client()?), args.job.request());
    if args.wait {
        return conclude(&robot.run(&request, out)?, out);
    }
    let id = robot.start(&request)?;
    out.answer(&json!({ "id": id }), || format!("Run {id} has started."));
    Ok(())
}

pub(super) fn stop(installed: Installed, out: &Output) -> Outcome {
    let client = installed.client()?;
    client.post("stop", &json!({}))?;
    show(&Robot::Daemon(client).when_still()?, out);
    Ok(())
}

/// Without a daemon it opens the motors itself, to clear the fault that a stopped `run` leaves.
pub(super) fn reset(installed: Installed, out: &Output) -> Outcome {
    let robot = installed.robot(motors_only)?;
    let status = robot.reset()?;
    match status.reason {
        Some(reason) if status.state != State::Starting => return Err(reason),
        _ => out.answer(&status, || "The joints are at rest.".to_owned()),
    }
    Ok(())
}

pub(super) fn status(installed: Installed, out: &Output) -> Outcome {
    show(&installed.client()?.status()?, out);
    Ok(())
}

fn show(status: &Status, out: &Output) {
    out.answer(status, || {
        let state = match status.state {
            State::Idle | State::Busy => style(status.state).green(),
            State::Starting | State::Stopped => style(status.state).yellow(),
            State::Fault => style(status.state).red(),
        };
        let run = status.run.as_ref().map(|run| {
            let stage = run.stage.as_deref().unwrap_or("ending");
            format!("run {} ({}): {stage}, step {} of {}", run.id, run.job, run.steps_done, run.steps.len())
        });
        let details = status.reason.iter().map(|reason| reason.message.clone()).chain(run);
        let details = details.chain(status.warnings.iter().map(|warning| format!("warning: {warning}")));
        let details = details.chain(status.last_run.iter().map(|run| format!("last run {}", history::summary(run))));
        let heading = format!("{}{}", state.bold(), if status.simulated { " (simulated)" } else { "" });
        details.fold(heading, |text, line| format!("{text}\n  {}", printable(&line)))
    });
}
