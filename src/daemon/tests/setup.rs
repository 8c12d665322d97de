//! `setup` on robots that are put together in every wrong way.

use super::*;
use crate::daemon::Trial;
use crate::daemon::jobs::first_checks::{Findings, Person, Question, set_up};
use crate::hardware::StopSignal;
use crate::hardware::pins::header::Pull;
use crate::sim::Actuator;

/// Answers by looking at the simulated robot.
struct Watcher<'a> {
    workshop: &'a Workshop,
    agrees_to_write: bool,
}

impl Person for Watcher<'_> {
    fn tell(&mut self, text: &str) {
        if text.starts_with("Press") {
            let world = self.workshop.robot.world.clone();
            let button = self.workshop.config().panel.button.unwrap();
            let rests_high = matches!(button.pull, Pull::Up);
            world.lock().set_level(button.pin, !rests_high);
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(500));
                world.lock().set_level(button.pin, rests_high);
            });
        }
    }

    fn ask(&mut self, question: Question, _: &StopSignal) -> Result<bool, Failure> {
        let world = self.workshop.world();
        Ok(match question {
            Question::Ready => true,
            Question::Write => self.agrees_to_write,
            Question::WentForward(joint) => {
                let part = world.blueprint.parts.iter().position(|part| part.name == joint.name).unwrap();
                (world.angles_deg[part] - world.blueprint.parts[part].rest_deg + 45.0).rem_euclid(90.0) > 45.0
            }
        })
    }

    fn has_stop(&self) -> bool {
        false
    }

    fn is_present(&self) -> bool {
        true
    }
}

fn reverse(robot: &mut Blueprint, part: usize) {
    let rest_deg = robot.parts[part].rest_deg;
    match &mut robot.parts[part].actuator {
        Actuator::Axis { steps_per_degree: ratio, .. }
        | Actuator::Pins { steps_per_degree: ratio, .. }
        | Actuator::Coils { steps_per_degree: ratio, .. }
        | Actuator::Port { steps_per_degree: ratio, .. } => *ratio = -*ratio,
        Actuator::Servo { points, .. } => points.iter_mut().for_each(|point| point.0 = 2.0 * rest_deg - point.0),
    }
}

fn run_setup(workshop: &Workshop, cube: Cube, agrees_to_write: bool) -> Findings {
    workshop.insert(Some(cube.stickers()));
    let mut watcher = Watcher { workshop, agrees_to_write };
    let trial = Trial::begin(&workshop.config(), &workshop.platform).unwrap();
    let findings = set_up(&workshop.config(), trial, &mut watcher).unwrap();
    assert_eq!(workshop.world().body.collisions, [""; 0]);
    findings
}

#[test]
fn mixes_of_reversed_turntable_and_turned_and_mirrored_camera_are_repaired() {
    for case in (0..16).step_by(3) {
        let reversed = case & 4 != 0;
        let mirrored = case & 8 != 0;
        let workshop = Workshop::new("# my robot\n[robot]\n", |robot| {
            robot.camera_quarters = case & 3;
            robot.camera_mirrored = mirrored;
            reversed.then(|| reverse(robot, 1));
        });
        // A solved cube fits every mounting, and needs some twists first.
        let findings = run_setup(&workshop, if case % 4 == 2 { Cube::SOLVED } else { random_cube(case.into()) }, true);
        assert_eq!(findings.changes.is_empty(), case == 0, "{case}: {findings:?}");
        assert_eq!(findings.changes.contains(&"picture.mirror = true".to_owned()), mirrored, "{case}: {findings:?}");
        let config = workshop.config();
        assert_eq!(config.wiring.motors[1].reversed, reversed, "{case}: {findings:?}");
        assert!(config.source.text().starts_with("# my robot\n"));
        Bench::on(workshop).solves(random_cube(20));
    }
}

#[test]
fn reversed_arms_are_found_by_asking_before_they_can_do_harm() {
    for (name, parts) in [("cubebot", [0, 2]), ("two-grippers", [0, 1])] {
        let workshop = Workshop::new(preset(name), |robot| {
            parts.into_iter().for_each(|part| reverse(robot, part));
            robot.camera_quarters = 2;
        });
        assert_eq!(run_setup(&workshop, random_cube(21), true).changes.len(), 4, "{name}");
        assert_eq!(workshop.config().source.text().matches("reversed = true").count(), 2);
        Bench::on(workshop).solves(random_cube(22));
    }
}

#[test]
fn a_camera_that_is_slanted_or_stands_on_a_corner_is_set_up_and_calibrated() {
    for (name, tilt_deg, slant, mirrored, rotation) in
        [("cubotino", 0.0, 0.25, false, 0), ("cubotone", 43.3, 0.1, false, 315), ("cubotone", -46.7, 0.0, true, 315)]
    {
        let workshop = Workshop::new(preset(name), |robot| {
            robot.camera_tilt_deg = tilt_deg;
            robot.camera_slant = slant;
            robot.camera_mirrored = mirrored;
        });
        let changes = run_setup(&workshop, random_cube(24), true).changes;
        assert_eq!(changes.first(), (rotation != 0).then(|| format!("picture.rotation = {rotation}")).as_ref());
        let bench = Bench::on(workshop);
        assert_eq!(bench.run(Job::Calibrate, Some(random_cube(25))).outcome, Some(Outcome::Done));
        let decisions = bench.solves(random_cube(26)).decisions;
        assert!(!decisions.iter().any(|decision| decision.contains("again")), "{name} at {tilt_deg}: {decisions:?}");
    }
}

#[test]
fn nothing_is_written_without_consent() {
    let workshop = Workshop::new("", |robot| reverse(robot, 1));
    let before = workshop.config().source;
    assert_eq!(run_setup(&workshop, random_cube(23), false).changes, ["motors.turntable.reversed = true"]);
    assert_eq!(workshop.config().source, before);
    assert!(!workshop.config().calibration.exists());
}

#[test]
fn a_stop_between_two_moves_ends_the_trial() {
    let workshop = Workshop::new("", |_| ());
    let mut trial = Trial::begin(&workshop.config(), &workshop.platform).unwrap();
    trial.connect(workshop.config()).unwrap();
    trial.stopper().stop(Cause::Request);
    thread::sleep(2 * QUIET_AFTER_A_STOP);
    assert_eq!(trial.nudge(0, 10.0, 1.0).unwrap_err().code, Code::Stopped);
    assert_eq!(workshop.world().travelled_deg, 0.0);
}
