//! `cubebot setup`: the first checks of a new robot, as a dialogue on the terminal.

use std::io::{self, Write};

use serde_json::json;

use crate::cli::support::connection::{Installed, read_line};
use crate::cli::support::output::{CommandResult, Output};
use crate::daemon::jobs::first_checks::{Person, Question, set_up, stands_still};
use crate::daemon::{Platform, Trial, stop_on_signals};
use crate::error::{Code, Failure};
use crate::hardware::StopSignal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    installed: Installed,
    /// Ask nothing: take the arms' directions as right and the camera as not mirrored, and write the changes
    #[arg(long)]
    yes: bool,
}

struct Terminal {
    present: bool,
}

impl Person for Terminal {
    fn tell(&mut self, text: &str) {
        let _ = writeln!(io::stderr(), "{text}");
    }

    fn ask(&mut self, question: Question, stop: &StopSignal) -> Result<bool, Failure> {
        if !self.present {
            return Ok(true);
        }
        let keys = if matches!(question, Question::WentForward(_)) { "y/n, or s if it stood still" } else { "y/n" };
        loop {
            let _ = write!(io::stderr(), "{question} [{keys}] ");
            let unanswered =
                || Failure::new(Code::Usage, "there is nobody to answer; run this on a terminal, or add --yes");
            match (read_line(|| stop.check())?.ok_or_else(unanswered)?.trim().to_lowercase().as_str(), question) {
                ("y" | "yes", _) => return Ok(true),
                ("n" | "no", _) => return Ok(false),
                ("s", Question::WentForward(joint)) => return Err(stands_still(joint)),
                _ => {}
            }
        }
    }

    fn is_present(&self) -> bool {
        self.present
    }

    fn has_stop(&self) -> bool {
        false
    }
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let robot = args.installed.load()?.description;
    let platform = Platform::this_computer();
    if args.installed.daemon()?.is_some() {
        return Err(Failure::new(
            Code::Busy,
            "the daemon has the robot; stop it first with `sudo systemctl stop cubebot`",
        ));
    }
    let trial = Trial::begin(&robot, &platform)?;
    trial.listen_for_stops(&robot);
    stop_on_signals(trial.stopper())?;
    let findings = set_up(&robot, trial, &mut Terminal { present: !args.yes })?;
    out.answer(&json!({ "changes": findings.changes, "written": findings.written }), || {
        match (findings.changes.is_empty(), findings.written) {
            (true, _) => "Everything is as the config says. The robot is ready.",
            (_, true) => "Written. The robot is ready.",
            _ => "Nothing was written.",
        }
        .to_owned()
    });
    Ok(())
}
