//! The first checks of a new robot, in an order in which none can do harm: the stop, each joint a
//! little, and only then whole steps before the camera.

use std::time::Duration;

use crate::config::file::Config;
use crate::daemon::Trial;
use crate::error::{Code, Failure};
use crate::hardware::drivers::Motor;
use crate::hardware::{Cause, StopSignal};
use crate::robot::{Joint, Role};
use crate::run::{CalibrationFile, Description, Mounting};
use crate::settings;

const SPEED_PERCENT: f64 = 40.0;
const BUZZ_PACE: f64 = 0.05;
/// Less than the cube's squareness allows, and than a reversed joint has before its end stop.
const BUZZ_DEG: f64 = 1.8;
/// Far enough for anybody to see which way the turntable went.
const SHOW_DEG: f64 = 30.0;
const BUTTON_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Question<'a> {
    Ready,
    /// Whether the joint has just moved in its positive direction.
    WentForward(&'a Joint),
    Write,
}

impl std::fmt::Display for Question<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let joint = match self {
            Question::Ready => {
                return write!(out, "The robot will move slowly. Are its joints at rest, with a cube in it?");
            }
            Question::Write => return write!(out, "Write them? Comments are kept, and so is a backup."),
            Question::WentForward(joint) => joint,
        };
        let forward = match joint.role {
            Role::Turntable => "clockwise, as seen from above",
            Role::Wrist => "clockwise, as seen from its arm",
            Role::Spindle(_) => "clockwise, as seen from its face",
            Role::Jaw | Role::Cover => "away from the cube",
            Role::Arm => "towards the cube",
        };
        write!(out, "Was the {}'s last move {forward}?", joint.name)
    }
}

/// For a person who has seen no move at all.
pub(crate) fn stands_still(joint: &Joint) -> Failure {
    let remedy = format!("check the motor's power and wires, and `[motors.{}]`", joint.name);
    Failure::new(Code::Failed, format!("the {} does not move; {remedy}", joint.name))
}

/// Whoever stands by the robot.
pub(crate) trait Person {
    fn tell(&mut self, text: &str);
    /// The wait for an answer ends with `stop`.
    fn ask(&mut self, question: Question, stop: &StopSignal) -> Result<bool, Failure>;
    /// Whether somebody is there to press the button.
    fn is_present(&self) -> bool;
    /// Whether they have the page's Stop before them.
    fn has_stop(&self) -> bool;
    /// The checks now wait for this kind of stop, or for none.
    fn awaited(&mut self, _stop: Option<Cause>) {}
}

/// What set-up found.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// Each as `key = value`.
    pub changes: Vec<String>,
    pub written: bool,
}

/// Checks the robot, shows what must change, and writes that if the person agrees.
pub(crate) fn set_up(robot: &Description, mut trial: Trial, person: &mut dyn Person) -> Result<Findings, Failure> {
    let mut calibration = CalibrationFile::open(&robot.calibration)?;
    if !person.ask(Question::Ready, &trial.signal())? {
        return Err(Failure::new(Code::Stopped, "nothing has moved; begin again when the robot is ready"));
    }
    check_stop(robot, &mut trial, person)?;

    trial.connect(robot.clone())?;
    let mut reversed = buzz_joints(robot, &mut trial, person)?;
    let rotation_deg = calibration.calibration.rotation_deg().into();
    let mirror = calibration.calibration.is_mirrored();
    let mut mounting = Mounting { rotation_deg, mirror, table_reversed: false };
    if robot.reads_spots() {
        person.tell("Afterwards, put in a solved cube and calibrate, which finds its stickers.");
    } else if !robot.cameras.is_empty() {
        person.tell("Now the camera looks at every face.");
        let mut slowed = with_reversed(robot, &reversed)?;
        slowed.robot.speed_percent = slowed.robot.speed_percent.min(SPEED_PERCENT);
        trial.connect(slowed)?;
        let table = robot.wiring.motors.iter().find(|motor| left_to_camera(robot, motor)).map(|motor| motor.joint);
        mounting = find_mounting(robot, &mut trial, table, person)?;
        reversed.extend(table.filter(|_| mounting.table_reversed));
    }

    let mended = with_reversed(robot, &reversed)?;
    let mut findings = Findings::default();
    for motor in reversed.iter().map(|&joint| &mended.wiring.motors[joint]) {
        findings.changes.push(format!("{} = {}", reversed_key(robot, motor), motor.reversed));
    }
    let turned = (mounting.rotation_deg, mounting.mirror) != (rotation_deg, mirror);
    if turned {
        findings.changes.push(format!("picture.rotation = {}", mounting.rotation_deg));
        findings.changes.push(format!("picture.mirror = {}", mounting.mirror));
    }
    if findings.changes.is_empty() {
        return Ok(findings);
    }
    person.tell(&format!("These settings must change:\n  {}", findings.changes.join("\n  ")));
    findings.written = person.ask(Question::Write, &trial.signal())?;
    if findings.written && turned {
        calibration.edit(|document| mounting.write_into(document))?;
    }
    if findings.written && !reversed.is_empty() {
        mended.source.save()?;
    }
    Ok(findings)
}

fn check_stop(robot: &Description, trial: &mut Trial, person: &mut dyn Person) -> Result<(), Failure> {
    let (cause, name, silent) = match robot.panel.buttons().next().filter(|_| person.is_present()) {
        Some(button) => {
            let remedy = format!("check the button's wires on GPIO {}, and `button.pressed`", button.pin);
            (Cause::Button, "the button", Failure::new(Code::Gpio, format!("no press came; {remedy}")))
        }
        None if person.has_stop() => (Cause::Request, "Stop", Failure::new(Code::Stopped, "no stop came; begin again")),
        None => {
            person.tell("Ctrl-C stops the motors at any time.");
            return Ok(());
        }
    };
    person.tell(&format!("Press {name} once, to show that it can stop the robot."));
    person.awaited(Some(cause));
    let came = trial.await_stop(cause, BUTTON_PATIENCE);
    person.awaited(None);
    came?.then_some(()).ok_or(silent)?;
    person.tell("That works, and stops the motors at any time.");
    Ok(())
}

/// A turntable may run a whole tour the wrong way only if it has as much room there.
fn left_to_camera(robot: &Description, motor: &Motor) -> bool {
    let joint = &robot.mechanism().joints()[motor.joint];
    joint.role == Role::Turntable
        && !robot.cameras.is_empty()
        && joint.travel_deg.is_none_or(|[least, most]| least == -most && motor.switch.is_none())
}

/// Moves a joint out and back `times`, and asks, while it is out, whether it went the right way.
fn show(
    robot: &Description,
    trial: &mut Trial,
    joint: usize,
    (by_deg, times): (f64, usize),
    person: Option<&mut dyn Person>,
) -> Result<bool, Failure> {
    let described = &robot.mechanism().joints()[joint];
    // A wrist that turns only one way from rest can be shown only that way.
    let forward = described.travel_deg.is_none_or(|[_, most]| most >= by_deg);
    let out = if forward { by_deg } else { -by_deg };
    [out, -out].into_iter().cycle().take(2 * times - 1).try_for_each(|by_deg| trial.nudge(joint, by_deg, BUZZ_PACE))?;
    let answer = person.map(|person| person.ask(Question::WentForward(described), &trial.signal())).transpose();
    trial.nudge(joint, -out, BUZZ_PACE)?;
    Ok(answer?.is_none_or(|went_forward| went_forward == forward))
}

/// Gives the joints that move the wrong way.
fn buzz_joints(robot: &Description, trial: &mut Trial, person: &mut dyn Person) -> Result<Vec<usize>, Failure> {
    let mut reversed = Vec::new();
    for motor in &robot.wiring.motors {
        let joint = &robot.mechanism().joints()[motor.joint];
        // A face by itself can always turn, while a twitch may be lost in its slack, and is no move to a sketch.
        let (motion, does) = match joint.role {
            Role::Spindle(_) => ((90.0, 1), "motor: it makes a quarter turn and takes it back"),
            _ => ((BUZZ_DEG, 3), "joint: it twitches three times"),
        };
        person.tell(&format!("Watch the {} {does}.", joint.name));
        let asked = person.is_present() && !left_to_camera(robot, motor);
        if !show(robot, trial, motor.joint, motion, asked.then_some(&mut *person).map(|person| person as _))? {
            reversed.push(motor.joint);
        }
    }
    Ok(reversed)
}

fn find_mounting(
    robot: &Description,
    trial: &mut Trial,
    table: Option<usize>,
    person: &mut dyn Person,
) -> Result<Mounting, Failure> {
    let fitting = trial.survey(table.is_some())?;
    let (Some(table), [_, _]) = (table, &fitting[..]) else { return Ok(fitting[0]) };
    let chosen = if person.is_present() {
        person.tell("The camera cannot tell a mirror from a reversed motor. Watch the turntable.");
        let as_configured = show(robot, trial, table, (SHOW_DEG, 1), Some(person))?;
        fitting.iter().find(|mounting| mounting.table_reversed != as_configured)
    } else {
        fitting.iter().find(|mounting| !mounting.mirror)
    };
    Ok(*chosen.unwrap_or(&fitting[0]))
}

fn reversed_key(robot: &Description, motor: &Motor) -> String {
    format!("motors.{}.reversed", robot.mechanism().joints()[motor.joint].name)
}

/// The robot with the motors of `joints` the other way round.
fn with_reversed(robot: &Description, joints: &[usize]) -> Result<Description, Failure> {
    let edited = robot.source.edited(|document| {
        for motor in joints.iter().map(|&joint| &robot.wiring.motors[joint]) {
            settings::set(document, &reversed_key(robot, motor), !motor.reversed);
        }
    });
    Ok(Config::parse(&edited?)?.description)
}
