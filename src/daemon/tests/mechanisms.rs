//! Each mechanism and driver against the simulator's own geometry, and the simulator against
//! robots that are built wrongly.

use super::*;
use crate::hardware::motors::Order;
use crate::robot::{Ending, Path, Pose};
use crate::sim::Actuator;
use crate::solve::Limits;

#[test]
fn the_relatives_of_grbl_solve_without_a_banner_on_opening() {
    for kind in ["FluidNC", "grblHAL"] {
        Bench::new(&format!("[board]\nkind = '{kind}'\n[motors.flipper]\naxis = 'a'\nreversed = true"))
            .solves(random_cube(1));
    }
}

#[test]
fn fluidnc_is_told_which_of_its_own_settings_to_change() {
    let workshop = Workshop::new("[board]\nkind = 'fluidnc'", |robot| robot.parts[1].speed_deg_s = 100.0);
    let bench = Bench::on(workshop);
    let reason = || bench.controller.status().reason.unwrap().message;
    wait_for("the refusal", || reason().contains("`max_rate_mm_per_min: 36000`"));
}

#[test]
fn drivers_mix_and_overshoot_and_settling_do_no_harm() {
    let text = "[robot]\nturntable_travel_deg = [-90, 90]\n[joints.turntable]\novershoot_deg = [4, 7]\nsettle_ms = 30\n\
        [joints.gripper]\nspeed_deg_s = 300\n[motors.gripper]\ndriver = 'pca9685'\n\
        [motors.flipper]\ndriver = 'gpio'\nstep_pin = 5\ndir_pin = 6\nreversed = true\nchip = 'TMC2209'";
    Bench::new(text).solves(random_cube(2));
}

/// Runs a solve on a robot with one stepper's ratio changed; gives the record and the collisions.
fn with_ratio(part: usize, factor: f64) -> (Record, Vec<String>) {
    let bench = Bench::on(Workshop::new("", |robot| {
        let Actuator::Axis { steps_per_degree, .. } = &mut robot.parts[part].actuator else { unreachable!() };
        *steps_per_degree *= factor;
    }));
    bench.start(Job::SOLVE, Some(random_cube(3)));
    bench.controller.finish_task();
    let collisions = bench.world().body.collisions.clone();
    (bench.controller.status().last_run.unwrap(), collisions)
}

#[test]
fn a_reversed_motor_is_caught() {
    let (record, collisions) = with_ratio(1, -1.0);
    assert_eq!((record.error.as_deref(), collisions.len()), (Some("turned"), 0), "{record:?}");
    assert!(record.message.unwrap().contains("reversed"));
    assert!(with_ratio(0, -1.0).1.contains(&"the flipper ran into its end stop".to_owned()));
}

#[test]
fn wrong_gearing_is_caught() {
    assert!(with_ratio(1, 1.25).1.contains(&"the flipper hit the turntable".to_owned()));
    assert!(with_ratio(2, 0.8).1.contains(&"the gripper ran into its end stop".to_owned()));
    assert_ne!(with_ratio(0, 1.25).0.outcome, Some(Outcome::Solved));
}

/// Plans go through the real drivers; the camera is left out, to keep the test short.
fn solves_a_hundred(text: &str) {
    let bench = Bench::on(Workshop::new(text, |robot| robot.time_scale = 2_000.0));
    bench.world().camera_fault = Some(crate::sim::CameraFault::Unplugged);
    let rig = &bench.controller.rig;
    wait_for("the motors", || rig.motors.device.problem().is_none());
    for cube in (0..100).map(random_cube) {
        bench.insert(Some(cube.stickers()));
        let solution = rig.engine.search(&cube, 0, &Limits::new().nodes(0));
        let route = rig.mechanism().route(Pose::START, solution.moves(), Ending::AtRest);
        let path = Path::of_steps(rig.mechanism(), &rig.motors.joints().at, &route.steps, 1.0);
        rig.order(Order::Follow(path.overlapped(rig.mechanism(), false))).unwrap();
        assert_eq!(bench.world().body.collisions, [""; 0], "{cube}");
        assert_eq!(bench.cube(), Some(Cube::SOLVED), "{cube}");
    }
}

#[test]
fn the_turntable_solves_a_hundred_cubes() {
    solves_a_hundred("");
}

#[test]
fn the_limited_turntable_solves_a_hundred_cubes() {
    solves_a_hundred("[robot]\nturntable_travel_deg = [-90, 90]");
}

#[test]
fn cubotino_solves_a_hundred_cubes() {
    solves_a_hundred(preset("cubotino"));
}

#[test]
fn two_grippers_solve_a_hundred_cubes() {
    solves_a_hundred(preset("two-grippers"));
}

#[test]
fn four_grippers_solve_a_hundred_cubes() {
    solves_a_hundred(preset("four-grippers"));
}
