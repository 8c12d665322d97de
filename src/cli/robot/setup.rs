//! `cubebot setup`: the first checks of a new robot, as a dialogue on the terminal. They are the controller's job, in the
//! running daemon if there is one, so the page can answer their questions too.

use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::cli::support::connection::{Connection, Installed, MOTORS_ONLY};
use crate::cli::support::keyboard::{Keyboard, Typed};
use crate::cli::support::output::{CommandResult, Output};
use crate::daemon::{
    Answer, Attendant, ChecksPart, ChecksReport, ChecksRequest, Question, QuestionKind, Reply, stop_on_signals,
};
use crate::error::{Code, Failure};

const LOOK_EVERY: Duration = Duration::from_millis(20);
const NOBODY: &str = "there is nobody to answer; run this on a terminal, or add --yes";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    installed: Installed,
    /// Ask nothing: take the arms' directions as right and the camera as not mirrored, and write the changes
    #[arg(long)]
    yes: bool,
    /// Ask again about the joints that unfinished checks have settled
    #[arg(long)]
    from_the_start: bool,
}

/// Puts the question to the person, until they answer it or it is no longer open.
fn ask(robot: &Connection, keyboard: &Keyboard, question: &Question) -> Result<(), Failure> {
    let is_about_direction = question.kind == QuestionKind::Direction;
    let keys = if is_about_direction {
        "y/n; a to see it again, u if unsure, b to go back, s if it stood still"
    } else {
        "y/n"
    };
    let prompt = || _ = write!(io::stderr(), "{} [{keys}] ", question.text);
    // What a person has typed before they saw the question is no answer to it.
    if io::stdin().is_terminal() {
        keyboard.clear();
    }
    prompt();
    while robot.checks()?.question.as_ref() == Some(question) {
        let answer = match keyboard.next() {
            Typed::NothingYet => continue,
            Typed::EndOfInput if question.joint.is_some() || question.kind == QuestionKind::Review => {
                robot.stop()?;
                return Err(Failure::new(Code::Usage, NOBODY));
            }
            Typed::EndOfInput => {
                robot.answer(Answer { number: question.number, answer: Reply::No })?;
                return Err(Failure::new(Code::Usage, NOBODY));
            }
            Typed::Line(line) => match line.trim().to_lowercase().as_str() {
                "y" | "yes" => Reply::Yes,
                "n" | "no" => Reply::No,
                "s" if is_about_direction => Reply::Still,
                "a" if is_about_direction => Reply::Again,
                "u" if question.joint.is_some() => Reply::Unsure,
                "b" if question.joint.is_some() => Reply::Back,
                _ => {
                    prompt();
                    continue;
                }
            },
        };
        // Another device may have been quicker.
        let answered = robot.answer(Answer { number: question.number, answer });
        return answered.or_else(|refusal| if refusal.code == Code::State { Ok(()) } else { Err(refusal) });
    }
    let _ = writeln!(io::stderr());
    Ok(())
}

/// Shows the checks until they have ended.
fn follow(robot: &Connection, keyboard: Option<&Keyboard>) -> Result<ChecksReport, Failure> {
    let mut shown = 0;
    loop {
        let report = robot.checks()?;
        report.told.iter().skip(shown).for_each(|line| _ = writeln!(io::stderr(), "{line}"));
        shown = report.told.len();
        match report.question.as_ref().zip(keyboard) {
            _ if !report.running => return Ok(report),
            Some((question, keyboard)) => ask(robot, keyboard, question)?,
            None => thread::sleep(LOOK_EVERY),
        }
    }
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let robot = args.installed.connect(MOTORS_ONLY)?;
    if let Connection::Daemon(client) = &robot {
        // The daemon would go on moving without this command. A stop ends the checks, unless they are stopped already.
        let client = client.clone();
        stop_on_signals(move |_| {
            let _ = client.post("stop", &json!({}));
            let open = client.get::<ChecksReport>("checks").ok().and_then(|report| report.question);
            let decline = |question: Question| Answer { number: question.number, answer: Reply::No };
            let _ = open.map(|question| client.post("checks/answer", &decline(question)));
        })?;
    }
    let attendant = if args.yes { Attendant::Nobody } else { Attendant::Terminal };
    robot.start_checks(ChecksRequest { attendant, part: ChecksPart::All, from_the_start: args.from_the_start })?;
    let report = follow(&robot, (!args.yes).then(Keyboard::open).as_ref())?;
    let changes = match report.failure {
        Some(failure) => return Err(failure),
        None => report.changes.ok_or_else(|| Failure::new(Code::Failed, "the checks were cut short; begin again"))?,
    };
    out.answer(&json!({ "changes": changes, "written": report.written }), || {
        match (changes.is_empty(), report.written) {
            (true, _) => "Everything is as the config says. The robot is ready.",
            (_, true) => "Written. The robot is ready.",
            _ => "Nothing was written.",
        }
        .to_owned()
    });
    Ok(())
}
