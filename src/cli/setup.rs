//! `cubebot setup`: the first checks of a new robot, as a dialogue on the terminal.

use std::io::{self, Write};

use serde_json::json;

use super::output::{Outcome, Output};
use super::robot::{Installed, read_line};
use crate::daemon::{Site, stop_on_signals};
use crate::failure::Failure;
use crate::hardware::Latch;
use crate::robot::Joint;
use crate::setup::{Person, Question, set_up};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    installed: Installed,
    /// Ask nothing: take the arms' directions as right and the camera as not mirrored, and write the changes
    #[arg(long)]
    yes: bool,
}

struct Terminal {
    latch: Latch,
    present: bool,
}

/// A joint's positive direction, in words.
fn forward(joint: &Joint) -> &'static str {
    match joint.name.rsplit('_').next() {
        Some("turntable") => "clockwise, as seen from above",
        Some("wrist") => "clockwise, as seen from its arm",
        Some("jaw" | "cover") => "away from the cube",
        _ => "towards the cube",
    }
}

impl Person for Terminal {
    fn tell(&mut self, text: &str) {
        let _ = writeln!(io::stderr(), "{text}");
    }

    fn ask(&mut self, question: Question) -> Result<bool, Failure> {
        let text = match question {
            _ if !self.present => return Ok(true),
            Question::Ready => {
                "The robot will move slowly. Are its joints at rest, with a cube in it? [y/n]".to_owned()
            }
            Question::WentForward(joint) => {
                format!("Was the {}'s last move {}? [y/n, or s if it stood still]", joint.name, forward(joint))
            }
            Question::Write => "Write them? Comments are kept, and so is a backup. [y/n]".to_owned(),
        };
        loop {
            let _ = write!(io::stderr(), "{text} ");
            let unanswered =
                || Failure::new("usage", "there is nobody to answer; run this on a terminal, or add --yes");
            match (read_line(&self.latch)?.ok_or_else(unanswered)?.trim().to_lowercase().as_str(), question) {
                ("y" | "yes", _) => return Ok(true),
                ("n" | "no", _) => return Ok(false),
                ("s", Question::WentForward(joint)) => {
                    let remedy = format!("check the motor's power and wires, and `[motors.{}]`", joint.name);
                    return Err(Failure::new("failed", format!("the {} does not move; {remedy}", joint.name)));
                }
                _ => {}
            }
        }
    }

    fn is_present(&self) -> bool {
        self.present
    }
}

pub(super) fn run(args: Args, out: &Output) -> Outcome {
    let (config, latch) = (args.installed.load()?, Latch::default());
    if args.installed.client()?.status().is_ok() {
        return Err(Failure::new("busy", "the daemon has the robot; stop it first with `sudo systemctl stop cubebot`"));
    }
    stop_on_signals(&latch)?;
    let findings = set_up(&config, &Site::real(), &latch, &mut Terminal { latch: latch.clone(), present: !args.yes })?;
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
