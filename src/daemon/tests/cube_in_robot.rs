//! What the robot knows of its cube, and when it may call that solved.

use super::*;
use crate::cube::{Face, Orientation};
use crate::daemon::{CubeRequest, JobRequest, LoopRequest, RunOptions};
use crate::run::{Assignment, CubeSource, PauseRequest};
use crate::solve::{Options, hint};

const NO_CAMERA: &str = "[robot]\nmechanism = 'six-motors'\n[camera]\nkind = 'none'\n";

fn ask(bench: &Bench, request: JobRequest, revision: Option<u64>) -> Result<RunReport, Failure> {
    bench.reach(State::Idle);
    let assignment = request.assignment(RunOptions { revision, ..RunOptions::default() })?;
    bench.controller.start(assignment, Instant::now() + QUIET_AFTER_A_STOP).map(|_| bench.end())
}

fn solve(bench: &Bench, cube: Option<Cube>) -> Result<RunReport, Failure> {
    ask(bench, JobRequest::Solve { method: Method::Kociemba, cube: cube.map(|cube| cube.to_string()) }, None)
}

fn scramble(bench: &Bench) {
    ask(bench, JobRequest::Scramble { moves: Some(8) }, None).unwrap();
}

fn turn_by_hand(bench: &Bench, moves: &str) {
    let mut world = bench.world();
    world.body.cube = world.body.cube.map(|cube| cube.after(&parse_moves(moves).unwrap()));
}

fn corner_cameras(text: &str) -> Bench {
    Bench::on(Workshop::new(text, |robot| robot.camera_shrunk_by = 2)).taught()
}

/// Makes single steps until `enough`, and gives true; or false if the run ends first.
fn step_until(bench: &Bench, mut enough: impl FnMut(&RunReport) -> bool) -> bool {
    loop {
        let status = || bench.controller.status();
        wait_for("a halt", || status().waiting || status().state != State::Busy);
        match status().run {
            None => return false,
            Some(run) if enough(&run) => return true,
            Some(_) => bench.controller.request_pause(PauseRequest::Step).unwrap(),
        }
    }
}

fn start_in_steps(bench: &Bench, job: Job) {
    bench.reach(State::Idle);
    bench.controller.start(Assignment { paused: true, ..job.into() }, Instant::now() + QUIET_AFTER_A_STOP).unwrap();
}

#[test]
fn a_face_that_is_turned_by_hand_in_any_pause_of_the_last_look_is_noticed() {
    let bench = Bench::new("");
    for (steps, face) in (0..6).flat_map(|steps| ["F", "B", "D"].map(|face| (steps, face))) {
        bench.insert(Some(scrambled("D").stickers()));
        start_in_steps(&bench, Job::SOLVE);
        let mut halts = 0..;
        if step_until(&bench, |run| run.stage.as_deref() == Some("verify") && halts.next() == Some(steps)) {
            turn_by_hand(&bench, face);
            bench.controller.request_pause(PauseRequest::Resume).unwrap();
            // `end` fails on a false "solved".
            assert_eq!(bench.end().outcome, Some(Outcome::Solved), "{face} after {steps} steps");
        }
    }
}

#[test]
fn a_last_look_that_is_made_in_single_steps_proves_nothing() {
    let bench = Bench::new("");
    bench.insert(Some(scrambled("D").stickers()));
    start_in_steps(&bench, Job::SOLVE);
    step_until(&bench, |_| false);
    let run = bench.end();
    assert_eq!((run.outcome, bench.controller.status().cube.lying), (Some(Outcome::Done), None));
    assert!(run.message.unwrap().contains("between pauses"));
}

#[test]
fn with_hidden_centres_a_cube_is_solved_only_if_somebody_has_vouched_for_them() {
    let bench = corner_cameras(preset("six-motors"));
    let outcome = |cube| solve(&bench, cube).unwrap().outcome.unwrap();
    // The robot has known this one ever since it learned from it.
    scramble(&bench);
    assert_eq!(outcome(None), Outcome::Solved);

    for (lying, given) in [("R U x y", false), ("R U x y", true), ("R U", false)] {
        let stickers = Stickers::SOLVED.after(&parse_moves(lying).unwrap());
        bench.insert(Some(stickers));
        let run = solve(&bench, given.then(|| Cube::from_stickers(&stickers).unwrap())).unwrap();
        assert!(
            run.outcome == Some(Outcome::Done) && run.message.unwrap().contains("no camera sees the centres"),
            "{lying}"
        );
    }
    scramble(&bench);
    assert_eq!(outcome(None), Outcome::Done);

    bench.insert(Some(random_cube(1).stickers()));
    let correction = Job::Solve { method: Method::Kociemba, correction: Some(random_cube(1)) };
    bench.controller.start(Assignment { is_correction: true, ..correction.into() }, Instant::now()).unwrap();
    assert_eq!(bench.end().outcome, Some(Outcome::Done));
    bench.insert(Some(random_cube(1).stickers()));
    assert_eq!(outcome(Some(random_cube(1))), Outcome::Solved);
    bench.jog("up", 90.0).unwrap();
    assert_eq!(outcome(None), Outcome::Done);
}

#[test]
fn the_owner_can_vouch_for_the_centres_and_a_cube_a_quarter_turn_round_is_told_so() {
    let bench = corner_cameras(&with_fixed_centres(preset("six-motors")));
    bench.solves(random_cube(2));
    for (seed, rotation) in (0..).zip(["x", "y", "z'", "x y2"]) {
        bench.insert(Some(random_cube(seed).stickers().after(&parse_moves(rotation).unwrap())));
        let run = solve(&bench, None).unwrap();
        assert!(
            run.message.as_ref().is_some_and(|message| message.contains("a quarter turn round")),
            "{rotation}: {run:?}"
        );
        assert_eq!(bench.world().body.twists, 0);
    }
}

#[test]
fn a_robot_with_no_camera_solves_its_own_scramble_and_asks_when_it_does_not_know() {
    let bench = Bench::slow(NO_CAMERA);
    let needs_the_cube = || solve(&bench, None).unwrap_err().details["needs"] == "cube";
    bench.insert(Some(Stickers::SOLVED));
    assert!(needs_the_cube());
    for _ in 0..2 {
        scramble(&bench);
        assert_eq!((solve(&bench, None).unwrap().outcome, bench.is_solved()), (Some(Outcome::Done), true));
    }
    assert_eq!((solve(&bench, None).unwrap().steps.len(), bench.is_solved()), (0, true));

    bench.start(Job::Moves(parse_moves("(R U)200").unwrap()), Some(Cube::SOLVED));
    wait_for("a twist", || bench.world().body.twists > 2);
    bench.controller.stopper().stop(Cause::Request);
    bench.end();
    bench.reset().unwrap();
    assert!(needs_the_cube());
    scramble(&bench);
    assert!(needs_the_cube() && bench.controller.start_loop(LoopRequest::default(), Instant::now()).is_err());

    let told = bench.controller.tell_cube(&CubeRequest { cube: bench.cube().unwrap().to_string(), colours: None });
    assert_eq!(told.unwrap().source, Some(CubeSource::Told));
    ask(&bench, JobRequest::Pattern { pattern: "superflip".into() }, None).unwrap();
    assert_eq!(bench.cube(), crate::cube::patterns::named("superflip"));

    let slow_loop = LoopRequest { pause_s: Some(600.0), moves: Some(1), ..LoopRequest::default() };
    bench.controller.start_loop(slow_loop, Instant::now()).unwrap();
    wait_for("the loop's wait", || bench.controller.status().looping.is_some_and(|it| it.in_s > 0));
    bench.controller.stopper().stop(Cause::Request);
    bench.reach(State::Stopped);
    bench.reset().unwrap();
    assert!(needs_the_cube());

    bench.controller.tell_cube(&CubeRequest { cube: bench.cube().unwrap().to_string(), colours: None }).unwrap();
    start_in_steps(&bench, Job::Moves(parse_moves("R").unwrap()));
    step_until(&bench, |_| false);
    assert!(needs_the_cube());
}

/// As the page's tutor does: each hint is for the cube as the learner holds it, and may begin by turning all of it.
#[test]
fn a_whole_lesson_on_any_robot_leaves_the_cube_solved() {
    for (seed, (name, text)) in (0..).zip(PRESETS) {
        let bench = Bench::on(Workshop::new(text, |robot| {
            robot.time_scale = 100.0;
            robot.camera_shrunk_by = 2;
        }))
        .taught();
        bench.run(Job::Scan, Some(random_cube(seed)));
        let method = [Method::Cfop, Method::Beginner][seed as usize % 2];
        for hints in 0.. {
            let cube = bench.controller.status().cube;
            let held = Stickers::from_letters(&cube.held.unwrap()).unwrap();
            let cross = Face::ALL.into_iter().find(|&side| held.face(side)[4] == Face::U).unwrap();
            let next = hint(method, &Cube::from_stickers(&held).unwrap(), &Options { cross, ..Options::default() });
            let next = serde_json::to_value(next).unwrap();
            if next["next"].is_null() {
                break;
            }
            let moves = format!("{} {}", next["setup"].as_str().unwrap(), next["algorithm"].as_str().unwrap());
            let run = ask(&bench, JobRequest::Moves { moves, from: None }, Some(cube.revision)).unwrap();
            assert!(run.outcome == Some(Outcome::Done) && hints < 60, "{name}: {run:?}");
        }
        assert!(bench.is_solved(), "{name}");
    }
}

#[test]
fn the_robot_catches_up_with_a_learner_and_refuses_a_request_about_an_earlier_cube() {
    for bench in [Bench::new(""), corner_cameras(preset("five-motors"))] {
        bench.run(Job::Scan, Some(random_cube(3)));
        let first = bench.controller.status().cube;
        let after = |moves: &str| random_cube(3).stickers().after(&parse_moves(moves).unwrap());
        let follow = |from: Stickers, revision| {
            ask(&bench, JobRequest::Moves { moves: "z R".into(), from: Some(from.to_string()) }, Some(revision))
        };
        follow(after("x U M"), first.revision).unwrap();
        let second = bench.controller.status().cube;
        assert_eq!(second.held, Some(after("x U M z R").to_string()));
        let lies_so = |way: Orientation| bench.world().body.cube == Some(after("x U M z R").after(&way.rotations()));
        assert!(Orientation::all().any(lies_so));

        assert_eq!(follow(after("R"), first.revision).unwrap_err().code, Code::State);
        bench.insert(Some(random_cube(4).stickers()));
        assert_eq!(follow(after("R"), second.revision).unwrap().error.as_deref(), Some("unsure"));
        assert_eq!((bench.world().body.twists, bench.controller.status().cube.lying), (0, None));
    }
}
