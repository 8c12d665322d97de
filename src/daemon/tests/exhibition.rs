//! Pauses, loops, lessons and totals: what a day with visitors needs.

use super::*;
use crate::daemon::{JobRequest, LoopRequest, RunOptions};
use crate::run::{Assignment, PauseRequest};

fn start_paused(bench: &Bench, job: Job, cube: Cube) {
    bench.reach(State::Idle);
    bench.insert(Some(cube.stickers()));
    bench.controller.start(Assignment { paused: true, ..job.into() }, Instant::now() + QUIET_AFTER_A_STOP).unwrap();
}

#[test]
fn single_steps_get_every_kind_of_robot_to_the_end() {
    for name in ["cubebot", "cubotino", "four-grippers", "six-motors"] {
        let bench = Bench::new(preset(name));
        start_paused(&bench, Job::Moves(parse_moves("R U2 F").unwrap()), Cube::SOLVED);
        wait_for("a pause", || bench.controller.status().paused);
        assert!(bench.is_still_for(Duration::from_millis(100)) && bench.world().body.twists == 0);
        let mut steps = 0;
        while bench.state() == State::Busy {
            let before = bench.controller.status().run.map_or(0, |run| run.step_ms);
            let _ = bench.controller.request_pause(PauseRequest::Step);
            wait_for("a step", || bench.controller.status().run.is_none_or(|run| run.step_ms > before));
            steps += 1;
            assert!(steps < 100, "{name} goes round in circles");
        }
        assert_eq!((bench.end().outcome, bench.cube()), (Some(Outcome::Done), Some(scrambled("R U2 F"))), "{name}");
        assert!(steps >= 3);
    }
}

#[test]
fn a_pause_holds_the_robot_and_its_timer_and_a_cube_taken_meanwhile_is_missed() {
    let bench = Bench::slow(preset("cubebot"));
    for taken in [false, true] {
        bench.start_until_twisting(1);
        bench.controller.request_pause(PauseRequest::Pause).unwrap();
        let ms = || bench.controller.status().run.unwrap().ms;
        wait_for("the timer to stand", || (ms(), bench.is_still_for(Duration::from_millis(50))) == (ms(), true));
        let twists = bench.world().body.twists;
        bench.world().body.cube.take_if(|_| taken);
        bench.controller.request_pause(PauseRequest::Resume).unwrap();
        let run = bench.end();
        assert_eq!(run.error.as_deref(), taken.then_some("no-cube"));
        assert_eq!(bench.world().body.twists == twists, taken);
    }
    assert_eq!(bench.controller.request_pause(PauseRequest::Pause).unwrap_err().code, Code::State);
}

#[test]
fn a_stop_ends_a_pause() {
    let bench = Bench::new(preset("cubebot"));
    start_paused(&bench, Job::SOLVE, random_cube(1));
    bench.controller.stopper().stop(Cause::Request);
    assert_eq!((bench.end().outcome, bench.world().travelled_deg), (Some(Outcome::Stopped), 0.0));
}

#[test]
fn the_cube_is_known_from_run_to_run_until_it_is_changed_or_jogged() {
    let bench = Bench::new(preset("cubebot"));
    let lies_as_known = || {
        let lying = bench.controller.status().lying.and_then(|letters| Stickers::from_letters(&letters));
        lying.map(|lying| lying.by_centres() == bench.world().body.cube.unwrap().by_centres())
    };
    let run = |request: JobRequest| {
        bench.controller.start(request.assignment(RunOptions::default()).unwrap(), Instant::now()).unwrap();
        bench.end()
    };
    bench.solves(random_cube(1));
    let scramble = run(JobRequest::Scramble { moves: Some(7) });
    assert_eq!((&scramble.job[..], scramble.moves.unwrap().split(' ').count()), ("scramble", 7));
    assert!(lies_as_known() == Some(true) && scramble.colours.is_some());
    bench.insert(Some(random_cube(2).stickers()));
    run(JobRequest::Moves { moves: "R".into(), from: None });
    assert_eq!(lies_as_known(), None);
    assert_eq!(run(JobRequest::Pattern { pattern: "Superflip".into() }).pattern.as_deref(), Some("superflip"));
    assert_eq!(lies_as_known(), Some(true));
    bench.jog("gripper", 5.0).unwrap();
    assert_eq!(lies_as_known(), None);
}

#[test]
fn a_taught_run_s_stages_end_where_the_cube_has_come_that_far() {
    let bench = Bench::new(preset("cubebot"));
    let run = bench.run(Job::Solve { method: Method::Cfop, correction: None }, Some(random_cube(2)));
    let (names, ends): (Vec<&str>, Vec<usize>) = run.teaching.iter().map(|it| (&it.name[..], it.end_step)).unzip();
    assert_eq!((run.method.as_deref(), names[0], names[names.len() - 1]), (Some("cfop"), "cross", "pll"));
    assert!(ends.is_sorted() && ends[0] > 0 && ends[ends.len() - 1] == run.steps.len(), "{ends:?}");
}

#[test]
fn a_loop_stays_busy_between_its_runs_and_its_totals_outlive_the_records() {
    let bench = Bench::new(&format!("{}\n[records]\nkeep_runs = 1\n", preset("six-motors"))).taught();
    let start = |pause_s| {
        let request = LoopRequest { pause_s: Some(pause_s), moves: Some(5), ..LoopRequest::default() };
        bench.controller.start_loop(request, Instant::now() + QUIET_AFTER_A_STOP).unwrap();
    };
    let totals = || bench.controller.archive.totals().all;
    start(0.0);
    wait_for("three solves", || totals().solved >= 3);
    bench.controller.end_loop();
    bench.reach(State::Idle);
    assert_eq!((totals().solves, bench.controller.archive.ids().len()), (totals().solved, 1));

    start(600.0);
    wait_for("the pause", || bench.controller.status().looping.is_some_and(|it| it.job == "solve" && it.in_s > 500));
    assert_eq!(bench.start_now(Job::SOLVE).unwrap_err().code, Code::State);
    bench.controller.stopper().stop(Cause::Button);
    bench.reach(State::Stopped);
    assert_eq!(bench.controller.status().looping, None);
}
