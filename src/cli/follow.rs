//! Shows a run as it goes: the scanned net, the plan, a progress bar, and the time of each stage.

use std::thread;
use std::time::Duration;

use console::style;
use indicatif::ProgressBar;

use super::output::{Outcome, Output};
use super::{net, plan};
use crate::cube::Stickers;
use crate::daemon::Status;
use crate::failure::{Failure, printable};
use crate::pipeline::{self, Record};

const POLL: Duration = Duration::from_millis(40);

/// Follows run `id` to its end, and gives its record.
pub(super) fn follow(id: u64, status: impl Fn() -> Result<Status, Failure>, out: &Output) -> Result<Record, Failure> {
    let bar = out.progress("scan", 6);
    let mut shown = Record::default();
    loop {
        let Status { run, last_run, .. } = status().inspect_err(|_| bar.finish_and_clear())?;
        let running = run.as_ref().is_some_and(|run| run.id == id);
        let Some(record) = run.into_iter().chain(last_run).find(|record| record.id == id) else {
            return Err(Failure::new(
                "failed",
                format!("run {id} is no longer known to the daemon; see `cubebot history`"),
            ));
        };
        bar.suspend(|| tell_news(&shown, &record, out));
        if !running {
            bar.finish_and_clear();
            return Ok(record);
        }
        advance(&bar, &record);
        shown = record;
        thread::sleep(POLL);
    }
}

fn advance(bar: &ProgressBar, record: &Record) {
    let stage = record.stage.clone().unwrap_or_default();
    let (done, all, unit) = match stage.as_str() {
        "scan" | "classify" | "solve" => (record.faces.iter().flatten().count(), 6, "faces"),
        _ => (record.steps_done, record.steps.len(), "steps"),
    };
    bar.set_prefix(stage);
    bar.set_length(all as u64);
    bar.set_position(done as u64);
    bar.set_message(format!("{done}/{all} {unit}, {:.1} s", record.ms as f64 / 1e3));
}

fn tell_news(before: &Record, now: &Record, out: &Output) {
    now.decisions.iter().skip(before.decisions.len()).for_each(|decision| out.note(decision));
    if let Some(net) = scanned_net(now).filter(|_| now.cube != before.cube) {
        out.say(&format!("{}\n{net}\n", style("Scanned").bold()));
    }
    if let Some(moves) = now.moves.as_ref().filter(|_| now.steps != before.steps && !now.steps.is_empty()) {
        out.say(&format!("{}\n{}\n", style("Plan").bold(), plan::describe(&printable(moves), &now.steps)));
    }
}

fn scanned_net(record: &Record) -> Option<String> {
    Some(net::draw(&Stickers::from_letters(record.cube.as_ref()?)?, &record.colours?))
}

/// Prints how a run ended. Anything but its going to its end makes the exit status 1.
pub(super) fn conclude(record: &Record, out: &Output) -> Outcome {
    out.answer(record, || {
        let stages: Vec<String> =
            record.stages.iter().map(|stage| format!("  {:<9}{:>7} ms", stage.name, stage.ms)).collect();
        let seconds = record.ms as f64 / 1e3;
        let verdict = match record.outcome {
            Some(pipeline::Outcome::Solved) => {
                style(format!("Solved in {seconds:.2} s, as the camera has seen.")).green()
            }
            Some(pipeline::Outcome::Done) => style(format!("Done in {seconds:.2} s.")).green(),
            _ => style(format!("Ended after {seconds:.2} s.")).red(),
        };
        format!("{}\n{}\n\n{}", style("Stages").bold(), stages.join("\n"), verdict.bold())
    });
    match record.failure() {
        Some(failure) if !out.is_json() => return Err(failure),
        Some(_) => out.mark_failed(),
        None => {}
    }
    Ok(())
}
