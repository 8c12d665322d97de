//! `cubebot jog`: moves one joint or makes one step, slowly and within the collision rules.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::cli::support::connection::{Connection, Installed, MOTORS_ONLY};
use crate::cli::support::keyboard::{Keyboard, Typed};
use crate::cli::support::output::{CommandResult, Output};
use crate::daemon::{Jog, State, Status};
use crate::error::{Code, Failure};

/// How long a script's jog stays at its goal, for somebody to see.
const LINGER: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A joint, such as gripper; or, with no angle, a step such as flip or twist90
    #[arg(value_name = "JOINT|STEP")]
    name: String,
    /// Move the joint to this angle; 0 is rest
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    to: Option<f64>,
    /// Move the joint by this angle
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, conflicts_with = "to")]
    by: Option<f64>,
    #[command(flatten)]
    installed: Installed,
}

/// Fails if a motion was stopped or lost the position.
fn undisturbed(status: Status) -> Result<Status, Failure> {
    match status.reason {
        Some(reason) if status.state == State::Fault || reason.code == Code::Stopped => Err(reason),
        _ => Ok(status),
    }
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let jog = match args.to.or(args.by) {
        Some(_) => Jog { joint: Some(args.name), to_deg: args.to, by_deg: args.by, ..Jog::default() },
        None => Jog { step: Some(args.name), ..Jog::default() },
    };
    let robot = args.installed.connect(MOTORS_ONLY)?;
    let mut asked = Instant::now();
    let status = undisturbed(robot.jog(&jog)?)?;
    out.answer(&json!({ "joints": status.joints }), || {
        status.joints.iter().map(|(name, degrees)| format!("{name} {degrees:.1}°")).collect::<Vec<_>>().join(", ")
    });
    match &robot {
        _ if status.state != State::Stopped => {}
        Connection::Daemon(_) => out.note("`cubebot reset` brings the joints back to rest"),
        // With no daemon to remember the position, the joints must not be left away from rest.
        Connection::Own { controller, .. } => {
            if io::stdin().is_terminal() {
                out.note("press Enter to bring the joints back to rest");
                let keyboard = Keyboard::open();
                while let Typed::NothingYet = keyboard.next() {
                    controller.stopper().check_not_ending()?;
                }
                asked = Instant::now();
            } else {
                std::thread::sleep(LINGER);
            }
            // A script has asked for the way back together with the jog, so any stop since then wins over it.
            let stopped = |refusal: Failure| {
                Failure::new(Code::Stopped, format!("the joints were not brought back to rest ({refusal})"))
            };
            undisturbed(robot.reset(asked).map_err(stopped)?)?;
        }
    }
    Ok(())
}
