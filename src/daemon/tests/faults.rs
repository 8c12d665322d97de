//! Every fault ends in a safe state with a reason, and the next cube is solved with no restart.

use super::*;
use crate::hardware::Latch;
use crate::hardware::motors::Preparation;
use crate::robot::Goal;

#[test]
fn a_stop_latches_until_a_reset_on_every_kind_of_driver() {
    for name in ["cubebot", "gpio-steppers", "cubotino", "four-grippers", "fluidnc", "otvinta", "mindcuber"] {
        let bench = Bench::slow(preset(name));
        bench.start_until_twisting(1);
        assert_eq!(bench.start_now(Job::SOLVE).unwrap_err().code, Code::State);
        bench.controller.stopper().stop(Cause::Request);
        assert_eq!(bench.end().outcome, Some(Outcome::Stopped), "{name}");
        bench.assert_stays_still();
        assert_eq!(bench.start_now(Job::SOLVE).unwrap_err().details["state"], "stopped");
        let known = bench.rig().motors.position().last_known().to_vec();
        let real = bench.world().angles_deg.clone();
        assert!(known.iter().zip(&real).all(|(known, real)| (known - real).abs() < 0.5), "{name}: {known:?} {real:?}");
        bench.reset().unwrap();
        bench.reach(State::Idle);
        bench.assert_at_rest();
        assert_eq!(bench.world().body.collisions, [""; 0], "{name}");
    }
}

#[test]
fn a_board_fault_in_mid_run_loses_the_position_until_a_person_resets() {
    let bench = Bench::slow("");
    for (fault, words) in [
        (BoardFault::Unplugged, "disconnected"),
        (BoardFault::Restart, "restarted"),
        (BoardFault::Alarm, "limit switch tripped"),
        (BoardFault::Mute, "does not answer"),
        (BoardFault::Noise, "noise"),
    ] {
        bench.start_until_twisting(2);
        bench.world().board_fault = Some(fault);
        let message = bench.end().message.unwrap();
        assert!(message.contains(words) && !message.contains('\u{1b}'), "{fault:?}: {message}");
        assert!(bench.controller.status().reason.unwrap().message.contains("by hand"));
        bench.world().board_fault = None;
        bench.clear_fault();
    }
    bench.solves(random_cube(2));
}

#[test]
fn a_board_that_fails_and_comes_back_between_two_orders_fails_the_second() {
    let bench = Bench::slow("");
    bench.reach(State::Idle);
    let motors = bench.rig().motors.clone();
    let mut permit = Latch::default().start(Instant::now()).unwrap();
    let mut lease = motors.lease(&mut permit, Preparation::Usual).unwrap();
    bench.world().board_fault = Some(BoardFault::Restart);
    bench.reach(State::Fault);
    bench.world().board_fault = None;
    wait_for("the board's return", || motors.device.problem().is_none());
    assert!(lease.go(Goal::Rest, 1.0).unwrap_err().message.contains("restarted"));
}

#[test]
fn marlin_resends_a_garbled_line_and_a_halt_or_a_restart_is_a_fault() {
    let bench = Bench::slow(preset("marlin"));
    bench.start_until_twisting(3);
    let began = Instant::now();
    bench.world().board_fault = Some(BoardFault::Noise);
    assert_eq!(bench.end().outcome, Some(Outcome::Solved));
    assert!(bench.rig().ports.traffic.since(began).contains("< Resend:"));
    for fault in [BoardFault::Alarm, BoardFault::Restart] {
        bench.start_until_twisting(3);
        bench.world().board_fault = Some(fault);
        assert_eq!(bench.end().error.as_deref(), Some("board"));
        bench.clear_fault();
    }
}

#[test]
fn devices_that_are_away_while_idle_only_delay() {
    let workshop = Workshop::new("", |_| ());
    workshop.world().camera_fault = Some(CameraFault::Unplugged);
    let bench = Bench::on(workshop);
    let reason_is = |code: Code| bench.controller.status().reason.is_some_and(|reason| reason.code == code);
    wait_for("the camera's absence", || reason_is(Code::Camera));
    assert_eq!(bench.start_now(Job::SOLVE).unwrap_err().details["state"], "starting");
    bench.world().camera_fault = None;
    bench.solves(random_cube(4));
    bench.world().board_fault = Some(BoardFault::Unplugged);
    wait_for("the board's absence", || reason_is(Code::Board));
    assert_eq!(bench.state(), State::Starting);
    bench.world().board_fault = None;
    bench.solves(random_cube(5));
}

#[test]
fn a_camera_fault_fails_the_run_before_any_twist_and_parks_the_joints() {
    let bench = Bench::slow("");
    for fault in [CameraFault::Unplugged, CameraFault::Stall, CameraFault::Garbage] {
        bench.start(Job::SOLVE, Some(random_cube(6)));
        bench.world().camera_fault = Some(fault);
        assert_eq!(bench.end().error.as_deref(), Some("camera"), "{fault:?}");
        assert_eq!(bench.world().body.twists, 0);
        bench.assert_at_rest();
        bench.world().camera_fault = None;
    }
    bench.solves(random_cube(6));
}

#[test]
fn a_worker_that_panics_is_started_again() {
    // Without a light, the only signals are the servos'.
    let bench = Bench::slow(preset("cubotino"));
    bench.start_until_twisting(7);
    bench.world().panic_next = Some(PanicIn::MotorSignal);
    assert_eq!(bench.end().error.as_deref(), Some("bug"));
    bench.clear_fault();
    bench.solves(random_cube(7));
}

#[test]
fn a_daemon_that_ends_away_from_rest_leaves_the_motors_slack_and_starts_in_fault() {
    for (name, flipper_deg, then) in
        [("cubebot", 60.0, State::Fault), ("gpio-steppers", 60.0, State::Fault), ("cubebot", 0.0, State::Idle)]
    {
        let mut bench = Bench::new(preset(name));
        bench.reach(State::Idle);
        assert_eq!(bench.jog("flipper", 30.0).and(bench.jog("flipper", flipper_deg)), Ok(()));
        bench.controller.shut_down();
        assert!(!bench.world().is_powered(), "{name}");
        bench.restart();
        bench.reach(then);
        bench.assert_stays_still();
    }
}

#[test]
fn switches_find_the_position_again_without_anybody_s_hands() {
    let on_board =
        "[motors]\nturntable.home = {}\ngripper.home = { at_deg = 1 }\nflipper.home = { normally_closed = true }";
    for text in [preset("gpio-steppers"), on_board] {
        let workshop = Workshop::new(text, |_| ());
        workshop.world().angles_deg = vec![0.0, 37.3, 44.0];
        let bench = Bench::on(workshop);
        bench.reach(State::Idle);
        assert_eq!(bench.world().travelled_deg, 0.0, "it homed unasked");
        bench.solves(random_cube(9));
    }
}

#[test]
fn a_switch_that_never_trips_is_named() {
    let bench = Bench::on(Workshop::new(preset("gpio-steppers"), |robot| robot.parts[1].switch = None));
    let record = bench.run(Job::SOLVE, Some(Cube::SOLVED));
    assert!(record.message.unwrap().contains("turntable's home switch was not reached"));
    assert_eq!(bench.state(), State::Fault);
}

#[test]
fn idle_motors_are_released_only_where_the_position_survives() {
    for (name, released) in [("cubotino", true), ("gpio-steppers", true), ("cubebot", false), ("two-grippers", false)] {
        let bench = Bench::new(&preset(name).replace("[robot]\n", "[robot]\nrelease_after_s = 0.05\n"));
        bench.solves(Cube::SOLVED);
        if released {
            wait_for("slack motors", || !bench.world().is_powered());
            bench.solves(random_cube(10));
        } else {
            thread::sleep(Duration::from_millis(600));
            assert!(bench.world().is_powered(), "{name}");
        }
    }
}

#[test]
fn a_disk_that_takes_no_records_gives_a_warning_and_a_solve() {
    let bench = Bench::new("");
    std::fs::write(&bench.platform.state_folder, "a file where the folder should be").unwrap();
    let ids = [11, 12].map(|seed| bench.solves(random_cube(seed)).id);
    assert_eq!(ids, [1, 2]);
    assert!(bench.controller.status().warnings[0].contains("runs cannot be stored"));
}

#[test]
fn a_camera_that_repeats_one_frame_is_named_as_frozen() {
    for name in ["cubebot", "six-motors"] {
        let bench = Bench::new(preset(name)).taught();
        assert_eq!(bench.run(Job::Scan, Some(random_cube(1))).outcome, Some(Outcome::Done));
        let newest = || bench.rig().cameras.iter().map(|camera| camera.latest().map_or(0, |it| it.number)).min();
        let pass_frames = || newest().map(|from| wait_for("frames", || newest() > Some(from + 10)));
        pass_frames();
        bench.world().camera_fault = Some(CameraFault::Frozen);
        pass_frames();
        let run = bench.run(Job::SOLVE, Some(random_cube(1)));
        assert!(
            run.error.as_deref() == Some("camera") && run.message.as_ref().unwrap().contains("is frozen"),
            "{run:?}"
        );
    }
}
