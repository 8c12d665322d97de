//! The promises where two features meet.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::cube::pieces::EDGE_STICKERS;
use crate::daemon::background::{signals, supervisor};

#[test]
fn a_stop_that_overtakes_a_start_or_a_jog_still_wins() {
    let bench = Bench::new("");
    bench.reach(State::Idle);
    let asked = Instant::now();
    bench.controller.stopper().stop(Cause::Request);
    let jog = Jog { step: Some("flip".into()), ..Jog::default() };
    for asked in [asked, asked + QUIET_AFTER_A_STOP] {
        assert!(bench.controller.start(Job::SOLVE, asked).unwrap_err().message.contains("a stop wins"));
        assert_eq!(bench.controller.jog(&jog, asked).unwrap_err().code, Code::State);
    }
    assert_eq!((bench.state(), bench.world().travelled_deg), (State::Idle, 0.0));
    bench.solves(random_cube(1));
}

#[test]
fn a_wrong_correction_is_never_solved() {
    let bench = Bench::new("");
    for claimed in ["", "R U' R U R U R U' R' U' R2", "R U F' L2 D"].map(scrambled) {
        let mut twisted = claimed;
        twisted.twists[7] = (twisted.twists[7] + 1) % 3;
        let report = bench.run(Job::Solve { method: Method::Kociemba, correction: Some(claimed) }, Some(twisted));
        assert_eq!(report.error.as_deref(), Some("twist"), "{report:?}");
    }
}

#[test]
fn the_last_look_finds_any_popped_edge_and_any_two_that_are_swapped() {
    let bench = Bench::new("");
    // The edges of these pairs look alike from the face that they share.
    let swaps = [[19, 46], [10, 37], [25, 52], [16, 43]];
    for (stickers, code) in
        EDGE_STICKERS.map(|edge| (edge, "flip")).into_iter().chain(swaps.map(|pair| (pair, "parity")))
    {
        bench.world().body.pop_when_solved = Some(stickers);
        let report = bench.run(Job::SOLVE, Some(scrambled("F D")));
        assert_eq!(report.error.as_deref(), Some(code), "{stickers:?}: {report:?}");
    }
}

#[test]
fn few_twists_follow_when_the_cube_is_taken_out_of_any_robot_in_any_job() {
    for name in ["cubebot", "cubotino", "four-grippers"] {
        let bench = Bench::slow(preset(name));
        for job in [Job::SOLVE, Job::Scramble(random_cube(2)), Job::Moves(parse_moves("(R2 U2 F)20").unwrap())] {
            bench.start(job, Some(random_cube(3)));
            wait_for("a third twist", || bench.world().body.twists >= 3);
            let mut world = bench.world();
            world.body.cube = None;
            world.body.twists = 0;
            drop(world);
            assert_eq!(bench.end().error.as_deref(), Some("no-cube"), "{name}");
            assert!(bench.world().body.twists <= 6, "{name}");
        }
    }
}

#[test]
fn a_jog_after_the_motors_were_slack_starts_from_where_homing_leaves_the_joints() {
    let bench = Bench::new(&preset("gpio-steppers").replace("[robot]\n", "[robot]\nrelease_after_s = 0.05\n"));
    bench.run(Job::Moves(parse_moves("y").unwrap()), Some(Cube::SOLVED));
    wait_for("slack motors", || !bench.world().is_powered());
    assert_eq!(bench.jog("flipper", 60.0), Ok(()));
    let world = bench.world();
    assert_eq!((world.angles_deg[0].round(), &world.body.collisions[..]), (60.0, &[][..]));
}

#[test]
fn joints_that_are_found_off_their_place_while_idle_are_lost() {
    let bench = Bench::new("");
    bench.reach(State::Idle);
    bench.world().board_fault = Some(BoardFault::Stray);
    bench.reach(State::Fault);
    bench.clear_fault();
}

#[test]
fn a_killed_run_leaves_a_record_and_a_fault_even_if_the_state_folder_was_emptied() {
    let mut bench = Bench::slow("");
    bench.solves(Cube::SOLVED);
    fs::remove_dir_all(&bench.platform.state_folder).unwrap();
    bench.start_until_twisting(4);
    bench.crash();
    let record = records::read(&bench.controller.archive.folder_of(2)).unwrap();
    assert_eq!((record.outcome, record.error.as_deref()), (Some(Outcome::Failed), Some("interrupted")));
    bench.clear_fault();
    assert_eq!(bench.solves(Cube::SOLVED).id, 3);
}

#[test]
fn an_outcome_is_told_only_once_its_record_is_stored() {
    let bench = Bench::new("");
    bench.start(Job::SOLVE, Some(Cube::SOLVED));
    let ended = std::iter::repeat_with(|| bench.controller.status())
        .find_map(|status| status.run.into_iter().chain(status.last_run).find(|run| run.outcome.is_some()));
    assert_eq!(records::read(&bench.controller.archive.folder_of(1)).map(RunReport::from).ok(), ended);
}

#[test]
fn a_button_that_is_down_keeps_everything_still_and_is_named_once_it_is_stuck() {
    let workshop = Workshop::new("[button]\npin = 17", |_| ());
    workshop.world().set_level(17, false);
    let bench = Bench::on(workshop);
    wait_for("the devices", || bench.rig().devices().iter().all(|device| device.beats() > 2));
    wait_for("the refusal", || bench.start_now(Job::SOLVE).unwrap_err().message.contains("button is"));
    assert_eq!(bench.jog("flipper", 10.0), Err(Code::State));
    wait_for("the verdict", || bench.controller.status().reason.is_some_and(|reason| reason.message.contains("stuck")));
    assert_eq!((bench.state(), bench.world().travelled_deg), (State::Starting, 0.0));
    bench.world().set_level(17, true);
    bench.solves(Cube::SOLVED);
}

#[test]
fn a_button_that_dies_stops_the_run() {
    let bench = Bench::slow("[button]\npin = 17");
    bench.start_until_twisting(5);
    bench.world().panic_next = Some(PanicIn::Button);
    assert!(bench.end().message.unwrap().starts_with("stopped by a failure of the button"));
}

#[test]
fn an_emptied_calibration_is_a_warning_and_costs_neither_its_values_nor_its_backup() {
    let bench = Bench::on(Workshop::new("", |robot| robot.camera_quarters = 1));
    let file = bench.config().calibration;
    let good = "[picture]\nrotation = 270\n";
    [&file, &file.with_extension("toml.bak")].into_iter().for_each(|path| fs::write(path, good).unwrap());
    bench.solves(random_cube(6));
    fs::write(&file, "").unwrap();
    bench.solves(random_cube(6));
    assert!(bench.controller.status().warnings[0].contains("calibration.toml: has no key"));
    bench.run(Job::Calibrate, Some(random_cube(6)));
    assert!(fs::read_to_string(&file).unwrap().contains("rotation = 270"));
    assert_eq!(fs::read_to_string(file.with_extension("toml.bak")).unwrap(), good);
}

#[test]
fn the_watchdog_is_fed_while_requests_hold_every_thread_of_their_pool() {
    let bench = Bench::new("");
    let runtime = signals::runtime().unwrap();
    let fed = AtomicUsize::new(0);
    let gate = Arc::new(Mutex::new(()));
    let shut = lock(&gate);
    for gate in [(); 16].map(|()| gate.clone()) {
        runtime.spawn_blocking(move || drop(lock(&gate)));
    }
    let feed = || _ = fed.fetch_add(1, Ordering::SeqCst);
    let thrice = async {
        while fed.load(Ordering::SeqCst) < 3 {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    };
    let watched = supervisor::watch_workers(&bench.controller, Duration::from_millis(1), feed);
    let race = async {
        tokio::select! { () = watched => {}, () = thrice => {} }
    };
    runtime.block_on(async { tokio::time::timeout(PATIENCE, race).await }).unwrap();
    drop(shut);
}
