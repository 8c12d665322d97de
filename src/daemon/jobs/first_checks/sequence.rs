//! The checks, in an order in which none can do harm: the stop, each joint a little, and only then whole steps before
//! the camera.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use toml_edit::DocumentMut;

use super::attendant::Checks;
use crate::config::Config;
use crate::daemon::api::checks::{Attendant, ChecksReport, ChecksRequest};
use crate::daemon::controller::{Command, Controller};
use crate::error::{Code, Failure};
use crate::hardware::Device;
use crate::hardware::drivers::Motor;
use crate::hardware::motors::Preparation;
use crate::robot::{Goal, Role, Target};
use crate::run::{self, CalibrationFile, Conclusion, Description, Mounting, Progress};
use crate::settings;
use crate::sync::lock;

/// Of the joints' own speeds: slow enough to watch and to stop.
const SPEED_PERCENT: f64 = 40.0;
const TWITCH_PACE: f64 = 0.05;
/// Less than the cube's squareness allows, and than a reversed joint has before its end stop.
const TWITCH_DEG: f64 = 1.8;
const TWITCHES: usize = 3;
/// Far enough for anybody to see which way the turntable went.
const SHOW_DEG: f64 = 30.0;

/// Each setting that has to change, as `key = value`, and whether those were written.
type Findings = (Vec<String>, bool);

impl Controller {
    /// Starts the first checks, and gives the id of their run.
    pub fn start_checks(
        self: &Arc<Self>,
        ChecksRequest { attendant }: ChecksRequest,
        asked: Instant,
    ) -> Result<u64, Failure> {
        CalibrationFile::open(&self.rig()?.description.calibration)?;
        let (task, ()) = self.admit(Command::FirstChecks, asked, |_, rig| match rig.motors.position().known() {
            // Only a person can say that the joints are back at rest.
            Err(lost) if attendant == Attendant::Nobody => {
                let remedy = "put them at rest by hand, then run `cubebot reset`";
                Err(Failure::new(Code::State, format!("{lost}. The joints' position is lost; {remedy}"))
                    .with("state", "fault"))
            }
            _ => Ok(()),
        })?;
        let begun = task.begin_run(|id, simulated| Progress::new(id, "checks", simulated));
        let id = lock(&begun.progress).id;
        let mut shared = task.shared();
        shared.checks = ChecksReport { running: true, ..ChecksReport::default() };
        shared.cube.forget_if_known();
        drop(shared);
        task.spawn(move |task| {
            let found = Checks { task, attendant }.check_robot(&begun.progress);
            let told = task.shared().checks.told.clone();
            let mut progress = lock(&begun.progress);
            progress.decisions.splice(..0, told);
            let record = progress.finish(found.clone().map(|_| Conclusion::DONE));
            drop(progress);
            task.ended = Some((task.store_run(begun, record, Vec::new()), None));
            let report = &mut task.shared().checks;
            match found {
                Ok((changes, written)) => {
                    report.changes = Some(changes);
                    report.written = written;
                }
                Err(failure) => report.failure = Some(failure),
            }
        });
        Ok(id)
    }
}

/// A turntable may run a whole tour the wrong way only if it has as much room there.
fn left_to_camera(robot: &Description, motor: &Motor) -> bool {
    let joint = &robot.mechanism().joints()[motor.joint];
    joint.role == Role::Turntable
        && !robot.cameras.is_empty()
        && joint.travel_deg.is_none_or(|[least, most]| least == -most && motor.switch.is_none())
}

/// The keys, with their values, that turn the motors of `joints` the other way round.
fn reversals(robot: &Description, joints: &[usize]) -> Vec<(String, bool)> {
    let key = |joint: usize| format!("motors.{}.reversed", robot.mechanism().joints()[joint].name);
    joints.iter().map(|&joint| (key(joint), !robot.wiring.motors[joint].reversed)).collect()
}

fn set_all(document: &mut DocumentMut, values: &[(String, bool)]) {
    values.iter().for_each(|(key, value)| settings::set(document, key, *value));
}

impl Checks<'_> {
    fn check_robot(&mut self, progress: &Mutex<Progress>) -> Result<Findings, Failure> {
        let robot = self.task.rig.description.clone();
        self.ask_ready()?;
        self.wait_for_devices()?;
        if self.is_attended() {
            // The person has just said that the joints are at rest.
            let (rig, permit) = self.task.permit()?;
            rig.motors.lease(permit, Preparation::ResetUnhomed).map(drop)?;
        }
        self.try_the_stop()?;
        let mut reversed = self.find_reversed_joints(&robot)?;
        let calibration = self.task.rig.calibration.in_force().calibration;
        let as_calibrated = Mounting {
            rotation_deg: calibration.rotation_deg().into(),
            mirror: calibration.is_mirrored(),
            table_reversed: false,
        };
        let mut mounting = as_calibrated;
        if robot.reads_spots() {
            self.tell("Afterwards, put in a solved cube and calibrate, which finds its stickers.");
        } else if !robot.cameras.is_empty() {
            self.tell("Now the camera looks at every face.");
            self.try_out(&robot, &reversals(&robot, &reversed))?;
            lock(progress).speed_percent = Some(100.0 * (SPEED_PERCENT / robot.robot.speed_percent).min(1.0));
            let table = robot.wiring.motors.iter().find(|motor| left_to_camera(&robot, motor)).map(|motor| motor.joint);
            mounting = self.find_mounting(&robot, progress, table)?;
            reversed.extend(table.filter(|_| mounting.table_reversed));
        }
        let is_turned = (mounting.rotation_deg, mounting.mirror) != (as_calibrated.rotation_deg, as_calibrated.mirror);
        self.write_findings(&robot, &reversals(&robot, &reversed), is_turned.then_some(mounting))
    }

    fn wait_for_devices(&self) -> Result<(), Failure> {
        Device::wait_until_ready(&self.task.rig.devices(), || self.task.check_wanted())
    }

    /// Has the robot work with these motors reversed, and saves nothing. The store's settings come back into force when
    /// the checks have ended and the joints are at rest.
    fn try_out(&mut self, robot: &Description, reversals: &[(String, bool)]) -> Result<(), Failure> {
        if !reversals.is_empty() {
            let tried = Config::parse(&robot.source.edited(|document| set_all(document, reversals))?)?.description;
            self.task.rig = self
                .task
                .controller
                .use_description(Description { calibration: robot.calibration.clone(), ..tried })?;
        }
        self.wait_for_devices()
    }

    /// Only the keys that were found wrong are written, so whatever else has changed meanwhile stays.
    fn write_findings(
        &self,
        robot: &Description,
        reversals: &[(String, bool)],
        mounting: Option<Mounting>,
    ) -> Result<Findings, Failure> {
        let mut changes: Vec<String> = reversals.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        if let Some(Mounting { rotation_deg, mirror, .. }) = mounting {
            changes.extend([format!("picture.rotation = {rotation_deg}"), format!("picture.mirror = {mirror}")]);
        }
        if changes.is_empty() {
            return Ok((changes, false));
        }
        self.tell(format!("These settings must change:\n  {}", changes.join("\n  ")));
        let write = || {
            if !reversals.is_empty() {
                let change = |document: &mut DocumentMut| {
                    set_all(document, reversals);
                    Ok(())
                };
                self.task.controller.store.change(Some(&robot.source), change, |_| Ok(()))?;
            }
            let edit = |mounting: Mounting| self.task.rig.calibration.edit(|document| mounting.write_into(document));
            mounting.map_or(Ok(()), edit).map_err(Failure::from)
        };
        while self.ask_write()? {
            match write() {
                Ok(()) => return Ok((changes, true)),
                // The findings are kept while the person clears the way.
                Err(refusal) if self.is_attended() => self.tell(refusal.message),
                Err(refusal) => return Err(refusal),
            }
        }
        Ok((changes, false))
    }

    /// Moves a joint by so many degrees. Nothing is homed, as its motor may run the wrong way.
    fn nudge(&mut self, joint: usize, by_deg: f64) -> Result<(), Failure> {
        let (rig, permit) = self.task.permit()?;
        rig.motors.lease(permit, Preparation::Unhomed)?.go(Goal::Joint(joint, Target::By(by_deg)), TWITCH_PACE)
    }

    /// Moves a joint out and back so many `times`. If it `asks`, that is while the joint is out, and it says whether
    /// the joint went the right way.
    fn show(
        &mut self,
        robot: &Description,
        joint: usize,
        by_deg: f64,
        times: usize,
        asks: bool,
    ) -> Result<bool, Failure> {
        let described = &robot.mechanism().joints()[joint];
        // A wrist that turns only one way from rest can be shown only that way.
        let goes_forward = described.travel_deg.is_none_or(|[_, most]| most >= by_deg);
        let out = if goes_forward { by_deg } else { -by_deg };
        [out, -out].into_iter().cycle().take(2 * times - 1).try_for_each(|by_deg| self.nudge(joint, by_deg))?;
        let answer = asks.then(|| self.ask_went_forward(described)).transpose();
        // A question that has timed out is no reason to move: nobody is watching.
        if answer.as_ref().is_err_and(|failure| failure.code == Code::Stopped) {
            return answer.map(|_| true);
        }
        self.nudge(joint, -out)?;
        Ok(answer?.is_none_or(|went_forward| went_forward == goes_forward))
    }

    fn find_reversed_joints(&mut self, robot: &Description) -> Result<Vec<usize>, Failure> {
        let mut reversed = Vec::new();
        for motor in &robot.wiring.motors {
            let joint = &robot.mechanism().joints()[motor.joint];
            // A face by itself can always turn, while a twitch may be lost in its slack, and is no move to a sketch.
            let (by_deg, times, does) = match joint.role {
                Role::Spindle(_) => (90.0, 1, "motor: it makes a quarter turn and takes it back"),
                _ => (TWITCH_DEG, TWITCHES, "joint: it twitches three times"),
            };
            self.tell(format!("Watch the {} {does}.", joint.name));
            let asks = self.is_attended() && !left_to_camera(robot, motor);
            if !self.show(robot, motor.joint, by_deg, times, asks)? {
                reversed.push(motor.joint);
            }
        }
        Ok(reversed)
    }

    /// `table` is a turntable whose direction is still in doubt.
    fn find_mounting(
        &mut self,
        robot: &Description,
        progress: &Mutex<Progress>,
        table: Option<usize>,
    ) -> Result<Mounting, Failure> {
        let (rig, permit) = self.task.permit()?;
        let fitting = run::survey(rig, permit, progress, table.is_some())?;
        let (Some(table), [_, _]) = (table, &fitting[..]) else { return Ok(fitting[0]) };
        let chosen = if self.is_attended() {
            self.tell("The camera cannot tell a mirror from a reversed motor. Watch the turntable.");
            let runs_as_configured = self.show(robot, table, SHOW_DEG, 1, true)?;
            fitting.iter().find(|mounting| mounting.table_reversed != runs_as_configured)
        } else {
            fitting.iter().find(|mounting| !mounting.mirror)
        };
        Ok(*chosen.unwrap_or(&fitting[0]))
    }
}
