//! What the robot does when nothing breaks, and what it refuses.

use super::*;
use crate::cube::patterns;
use crate::daemon::background::buttons;

#[test]
fn a_cube_is_solved_through_every_stage_and_leaves_a_record() {
    let bench = Bench::new("[web]\ntoken = 'secret-secret-secret'");
    let record = bench.solves(random_cube(1));
    let stages: Vec<&str> = record.stages.iter().map(|stage| stage.name.as_str()).collect();
    assert_eq!(stages, ["scan", "classify", "solve", "plan", "execute", "verify"]);
    assert_eq!(record.cube, Some(random_cube(1).to_string()));
    let folder = bench.controller.archive.folder_of(record.id);
    assert_eq!(RunReport::from(records::read(&folder).unwrap()), record);
    let text = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    assert!(text("board.log").contains("> G53 G1 X"));
    assert!(text("config.toml").contains("[solver]") && !text("config.toml").contains("secret"));
    assert!(image::open(folder.join("scan.png")).is_ok());
}

#[test]
fn a_solved_cube_gets_no_twist_and_a_nearly_solved_one_its_few() {
    let bench = Bench::new("");
    bench.solves(Cube::SOLVED);
    assert_eq!(bench.world().body.twists, 0);
    bench.solves(scrambled("R U F"));
    assert_eq!(bench.world().body.twists, 3);
}

#[test]
fn no_cube_moves_nothing_and_a_twisted_corner_is_named() {
    let bench = Bench::new("");
    assert_eq!(bench.run(Job::SOLVE, None).error.as_deref(), Some("no-cube"));
    assert_eq!(bench.world().travelled_deg, 0.0);
    let mut twisted = random_cube(2);
    twisted.twists[0] = (twisted.twists[0] + 1) % 3;
    assert_eq!(bench.run(Job::SOLVE, Some(twisted)).error.as_deref(), Some("twist"));
    assert_eq!(bench.world().body.twists, 0);
    bench.solves(random_cube(2));
}

#[test]
fn only_the_settings_that_differ_are_written_to_the_board() {
    let mut bench = Bench::new("");
    bench.reach(State::Idle);
    let first = std::mem::take(&mut bench.world().settings_written);
    assert!(first.contains(&"100=10".to_owned()) && !first.iter().any(|line| line.starts_with("10=")), "{first:?}");
    bench.restart();
    bench.reach(State::Idle);
    assert_eq!(bench.world().settings_written, [""; 0]);
}

#[test]
fn every_method_solves_on_the_robot() {
    let bench = Bench::new("");
    for (method, least_moves) in [(Method::Thistlethwaite, 24), (Method::Cfop, 35), (Method::Beginner, 60)] {
        let record = bench.run(Job::Solve { method, correction: None }, Some(random_cube(3)));
        assert_eq!(record.outcome, Some(Outcome::Solved), "{record:?}");
        assert!(record.moves.unwrap().split(' ').count() >= least_moves, "{method:?}");
    }
}

#[test]
fn scrambles_patterns_and_typed_moves_give_the_cube_that_was_asked_for() {
    let bench = Bench::new("");
    let lies_somehow_as =
        |wanted: Cube| crate::cube::Orientation::all().any(|way| bench.cube() == Some(wanted.after(&way.rotations())));
    assert_eq!(bench.run(Job::Scramble(random_cube(4)), Some(Cube::SOLVED)).outcome, Some(Outcome::Done));
    assert!(lies_somehow_as(random_cube(4)));
    let pattern = patterns::named("cube-in-cube").unwrap();
    assert_eq!(bench.run(Job::Pattern(pattern), Some(random_cube(5))).outcome, Some(Outcome::Done));
    assert!(lies_somehow_as(pattern));
    let moves = parse_moves("r M2 x U S' z").unwrap();
    assert_eq!(bench.run(Job::Moves(moves.clone()), Some(random_cube(6))).outcome, Some(Outcome::Done));
    assert_eq!(bench.world().body.cube, Some(random_cube(6).stickers().after(&moves)));
    assert_eq!(bench.run(Job::Scan, Some(random_cube(7))).cube, Some(random_cube(7).to_string()));
    assert_eq!(bench.world().body.cube, Some(random_cube(7).stickers()));
}

#[test]
fn a_slip_while_scanning_or_solving_is_found_and_mended() {
    let bench = Bench::new("");
    bench.world().body.slip_next = true;
    assert!(!bench.solves(random_cube(8)).decisions.is_empty());
    bench.start_until_twisting(9);
    bench.world().body.slip_next = true;
    let record = bench.end();
    assert_eq!(record.outcome, Some(Outcome::Solved));
    assert!(record.decisions.iter().any(|decision| decision.contains("slipped")), "{record:?}");
}

#[test]
fn a_cube_that_keeps_slipping_is_given_up_on_after_two_new_plans() {
    let bench = Bench::new("[vision]\ncheck_every_twists = 2");
    bench.start(Job::SOLVE, Some(random_cube(10)));
    while let Some(run) = bench.controller.status().run {
        bench.world().body.slip_next = run.stage.as_deref() == Some("execute");
        thread::sleep(Duration::from_micros(500));
    }
    let record = bench.end();
    assert_eq!(record.error.as_deref(), Some("slip"), "{record:?}");
    assert_eq!(record.stages.iter().filter(|stage| stage.name == "execute").count(), 3);
    assert!(bench.world().body.twists < 30, "it went on twisting");
}

#[test]
fn a_dim_scan_gets_a_second_look_with_more_light() {
    let bench = Bench::new("");
    bench.world().light = 0.1;
    let record = bench.run(Job::SOLVE, Some(random_cube(11)));
    assert_eq!(record.outcome, Some(Outcome::Solved), "{record:?}");
}

#[test]
fn a_corrected_scan_is_taken_only_for_the_cube_that_is_there() {
    let bench = Bench::new("");
    let attempt = |correction| {
        bench.reach(State::Idle);
        bench.insert(Some(random_cube(12).stickers()));
        bench.world().body.smudge();
        bench.start_now(Job::Solve { method: Method::Kociemba, correction }).unwrap();
        (bench.end().outcome, bench.world().body.twists > 0)
    };
    assert_eq!(attempt(None), (Some(Outcome::Failed), false));
    assert_eq!(attempt(Some(random_cube(13))), (Some(Outcome::Failed), false));
    assert_eq!(attempt(Some(random_cube(12).after(&parse_moves("x y").unwrap()))), (Some(Outcome::Solved), true));
}

#[test]
fn calibration_is_learned_edits_are_taken_up_and_a_broken_one_changes_nothing() {
    let bench = Bench::on(Workshop::new("", |robot| robot.camera_quarters = 1));
    let file = bench.config().calibration;
    assert_eq!(bench.run(Job::SOLVE, Some(random_cube(14))).error.as_deref(), Some("turned"));
    std::fs::write(&file, "# by the window\n[picture]\nrotation = 270\n").unwrap();
    assert_eq!(bench.run(Job::Calibrate, Some(random_cube(14))).outcome, Some(Outcome::Done));
    let learned = std::fs::read_to_string(&file).unwrap();
    assert!(["# by the window", "orange", "[grid]"].iter().all(|part| learned.contains(part)), "{learned}");
    assert!(file.with_extension("toml.bak").exists());
    std::fs::write(&file, "[picture]\nrotation = sideways\n").unwrap();
    bench.solves(random_cube(15));
    assert!(bench.controller.status().warnings[0].contains("calibration.toml, line 2"));
}

#[test]
fn jogging_keeps_to_the_rules_and_a_reset_undoes_it() {
    let bench = Bench::new("");
    bench.reach(State::Idle);
    let jog = |joint, to_deg| bench.jog(joint, to_deg);
    assert_eq!(jog("gripper", 45.0).and(jog("turntable", 20.0)), Ok(()));
    assert_eq!(bench.state(), State::Stopped);
    assert_eq!(bench.world().angles_deg.iter().map(|angle| angle.round()).collect::<Vec<_>>(), [0.0, 20.0, 45.0]);
    assert_eq!(jog("flipper", 60.0), Err(Code::Unsafe));
    assert_eq!(jog("elbow", 1.0), Err(Code::Syntax));
    bench.reset().unwrap();
    bench.reach(State::Idle);
    bench.assert_at_rest();
    assert_eq!(bench.world().body.collisions, [""; 0]);
}

#[test]
fn the_button_solves_stops_and_resets() {
    let bench = Bench::new("[button]\npin = 17\n[light]\npin = 27");
    let controller = bench.controller.clone();
    thread::spawn(move || buttons::attend(&controller));
    let hold_until = |what: &str, condition: &dyn Fn() -> bool| {
        bench.world().set_level(17, false);
        wait_for(what, condition);
        bench.world().set_level(17, true);
    };
    let hold = |ms| {
        let began = Instant::now();
        hold_until("time", &|| began.elapsed() > Duration::from_millis(ms));
    };
    bench.world().set_level(17, true);
    bench.reach(State::Idle);
    wait_for("the light", || bench.world().level(27));
    bench.insert(Some(random_cube(16).stickers()));
    hold(300);
    wait_for("a run", || bench.controller.status().last_run.is_some());
    assert_eq!(bench.end().outcome, Some(Outcome::Solved));

    bench.start(Job::Moves(parse_moves("(R U)200").unwrap()), Some(Cube::SOLVED));
    hold_until("the stop", &|| bench.state() == State::Stopped);
    assert_eq!(bench.end().message.as_deref(), Some("stopped by the button"));
    thread::sleep(Duration::from_millis(300));
    assert_eq!(bench.state(), State::Stopped);
    hold(2000);
    bench.reach(State::Idle);
    bench.assert_at_rest();
}
