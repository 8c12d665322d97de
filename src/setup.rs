//! The first checks of a new robot, in an order in which none can do harm: the stop, each joint a
//! little, and only then whole steps before the camera.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::config::Config;
use crate::daemon::Site;
use crate::failure::Failure;
use crate::hardware::motors::{Motor, Order};
use crate::hardware::panel::{self, Gesture, Listener};
use crate::hardware::{Device, Latch};
use crate::pipeline::{CalibrationFile, Halt, Mounting, Record, Rig, Run};
use crate::robot::{Joint, Path};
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

/// Whoever stands by the robot.
pub(crate) trait Person {
    fn tell(&mut self, text: &str);
    fn ask(&mut self, question: Question) -> Result<bool, Failure>;
    /// Whether somebody is there to press the button.
    fn is_present(&self) -> bool;
}

/// What set-up found.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// Each as `key = value`.
    pub changes: Vec<String>,
    pub written: bool,
}

struct StopButton(Latch);

impl Listener for StopButton {
    fn gesture(&self, gesture: Gesture) -> bool {
        if gesture == Gesture::Down {
            self.0.trip("the button");
        }
        true
    }

    fn button_stuck(&self, _stuck: bool) {}

    fn light_pattern(&self) -> u16 {
        crate::daemon::State::Busy.light_pattern(None)
    }
}

/// Checks the robot, shows what must change, and writes that if the person agrees.
pub(crate) fn set_up(
    config: &Config,
    site: &Site,
    latch: &Latch,
    person: &mut dyn Person,
) -> Result<Findings, Failure> {
    let mut calibration = CalibrationFile::open(&config.calibration)?;
    let panel = Device::new("panel");
    let _worker =
        panel::spawn(&panel, site.header.clone(), [config.button, config.light], Arc::new(StopButton(latch.clone())));
    Device::wait_until_ready(&[&panel], latch)?;
    if !person.ask(Question::Ready)? {
        return Err(Failure::new("stopped", "nothing has moved; run `cubebot setup` again when the robot is ready"));
    }
    check_stop(config, latch, person)?;

    let mut reversed = with_rig(config.clone(), site, latch, |rig| buzz_joints(rig, person))?;
    person.tell("Now the camera looks at every face.");
    let mut slowed = with_reversed(config, &reversed)?;
    slowed.robot.speed_percent = slowed.robot.speed_percent.min(SPEED_PERCENT);
    let table = config.wiring.motors.iter().find(|motor| left_to_camera(config, motor)).map(|motor| motor.joint);
    let mounting = with_rig(slowed, site, latch, |rig| find_mounting(rig, table, person))?;
    reversed.extend(table.filter(|_| mounting.table_reversed));

    let new_config = with_reversed(config, &reversed)?;
    let mut findings = Findings::default();
    for motor in reversed.iter().map(|&joint| &new_config.wiring.motors[joint]) {
        findings.changes.push(format!("{} = {}", reversed_key(config, motor), motor.sign < 0.0));
    }
    let turned = (mounting.rotation_deg, mounting.mirror)
        != (90 * i64::from(calibration.calibration.quarters()), calibration.calibration.is_mirrored());
    if turned {
        findings.changes.push(format!("picture.rotation = {}", mounting.rotation_deg));
        findings.changes.push(format!("picture.mirror = {}", mounting.mirror));
    }
    if findings.changes.is_empty() {
        return Ok(findings);
    }
    person.tell(&format!("These settings must change:\n  {}", findings.changes.join("\n  ")));
    findings.written = person.ask(Question::Write)?;
    if findings.written && turned {
        calibration.edit(|document| mounting.write_into(document))?;
    }
    if findings.written && !reversed.is_empty() {
        new_config.source.save()?;
    }
    Ok(findings)
}

fn check_stop(config: &Config, latch: &Latch, person: &mut dyn Person) -> Result<(), Failure> {
    let Some(button) = config.button.filter(|_| person.is_present()) else {
        person.tell("Ctrl-C stops the motors at any time.");
        return Ok(());
    };
    person.tell("Press the button once, to show that it can stop the robot.");
    let asked = Instant::now();
    while !latch.is_tripped() && asked.elapsed() < BUTTON_PATIENCE {
        thread::sleep(Duration::from_millis(5));
    }
    match latch.cause().as_deref() {
        Some("the button") => latch.clear(),
        Some(_) => return Err(latch.failure()),
        None => {
            let message = format!("no press came; check that the button joins GPIO {} to ground", button.pin.0);
            return Err(Failure::new("gpio", message));
        }
    }
    person.tell("The button works, and stops the motors at any time.");
    Ok(())
}

/// Opens the devices for `work`, and leaves them safe.
fn with_rig<T>(
    config: Config,
    site: &Site,
    latch: &Latch,
    work: impl FnOnce(&Rig) -> Result<T, Halt>,
) -> Result<T, Failure> {
    let engine = Arc::new(config.engine());
    let rig = site.open(config, engine, latch.clone())?;
    Device::wait_until_ready(&[&rig.motors.device, &rig.camera.device], latch)?;
    if rig.motors.joints().lost.is_some() {
        // The person has said that the joints are at rest. Homing must wait until directions are known.
        let _ = rig.order(Order::TakeAsRest);
    }
    let result = work(&rig);
    rig.note_rest();
    result.map_err(|halt| match halt {
        Halt::Failed(failure) => failure,
        Halt::Stopped => latch.failure(),
    })
}

/// A turntable may run a whole tour the wrong way only if it has as much room there.
fn left_to_camera(config: &Config, motor: &Motor) -> bool {
    let joint = &config.wiring.joints[motor.joint];
    joint.name == "turntable" && joint.travel_deg.is_none_or(|[least, most]| least == -most && motor.switch.is_none())
}

fn jog(rig: &Rig, joint: usize, to_deg: f64) -> Result<(), Halt> {
    let path = Path::jog(rig.mechanism(), &rig.motors.joints().at, joint, to_deg, BUZZ_PACE);
    rig.order(Order::Follow(path.map_err(|why| Failure::new("unsafe", why))?))
}

/// Moves a joint out and back `times`, and asks, while it is out, whether it went the right way.
fn show(rig: &Rig, joint: usize, (by_deg, times): (f64, usize), person: Option<&mut dyn Person>) -> Result<bool, Halt> {
    let (described, rest) = (&rig.mechanism().joints()[joint], rig.motors.joints().at[joint]);
    // A wrist that turns only one way from rest can be shown only that way.
    let forward = described.travel_deg.is_none_or(|[_, most]| most >= by_deg);
    let out = rest + if forward { by_deg } else { -by_deg };
    (1..2 * times).try_for_each(|stroke| jog(rig, joint, if stroke % 2 == 1 { out } else { rest }))?;
    let answer = person.map(|person| person.ask(Question::WentForward(described))).transpose();
    jog(rig, joint, rest)?;
    Ok(answer?.is_none_or(|went_forward| went_forward == forward))
}

/// Gives the joints that move the wrong way.
fn buzz_joints(rig: &Rig, person: &mut dyn Person) -> Result<Vec<usize>, Halt> {
    let mut reversed = Vec::new();
    for motor in &rig.config.wiring.motors {
        person.tell(&format!("Watch the {}: it twitches three times.", rig.mechanism().joints()[motor.joint].name));
        let asked = person.is_present() && !left_to_camera(&rig.config, motor);
        if !show(rig, motor.joint, (BUZZ_DEG, 3), asked.then_some(&mut *person).map(|person| person as _))? {
            reversed.push(motor.joint);
        }
    }
    Ok(reversed)
}

fn find_mounting(rig: &Rig, table: Option<usize>, person: &mut dyn Person) -> Result<Mounting, Halt> {
    let fitting = Run::new(rig, &Mutex::new(Record::default())).survey(table.is_some())?;
    let (Some(table), [_, _]) = (table, &fitting[..]) else { return Ok(fitting[0]) };
    let chosen = if person.is_present() {
        person.tell("The camera cannot tell a mirror from a reversed motor. Watch the turntable.");
        let as_configured = show(rig, table, (SHOW_DEG, 1), Some(person))?;
        fitting.iter().find(|mounting| mounting.table_reversed != as_configured)
    } else {
        fitting.iter().find(|mounting| !mounting.mirror)
    };
    Ok(*chosen.unwrap_or(&fitting[0]))
}

fn reversed_key(config: &Config, motor: &Motor) -> String {
    format!("motors.{}.reversed", config.wiring.joints[motor.joint].name)
}

/// The config with the motors of `joints` the other way round.
fn with_reversed(config: &Config, joints: &[usize]) -> Result<Config, Failure> {
    let edited = config.source.edited(|document| {
        for motor in joints.iter().map(|&joint| &config.wiring.motors[joint]) {
            settings::set(document, &reversed_key(config, motor), motor.sign > 0.0);
        }
    });
    Ok(Config::parse(edited?)?)
}
