//! A long day: run after run, with a random fault in one of five. `CUBEBOT_SOAK_RUNS` sets how many.

use rand::RngExt;

use super::*;
use crate::sim::{BoardFault, CameraFault};

/// Resident kilobytes, threads and open files of this process.
fn footprint() -> [usize; 3] {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let field = |name: &str| status.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    [field("VmRSS:"), field("Threads:"), std::fs::read_dir("/proc/self/fd").unwrap().count()]
}

fn cause_fault(bench: &Bench, rng: &mut ChaCha8Rng) {
    use BoardFault::*;
    let mut world = bench.world();
    match rng.random_range(0..12) {
        kind @ 0..5 => world.board_fault = Some([Unplugged, Mute, Restart, Alarm, Noise][kind]),
        kind @ 5..8 => {
            world.camera_fault = Some([CameraFault::Unplugged, CameraFault::Stall, CameraFault::Garbage][kind - 5])
        }
        8 => world.body.slip_next = true,
        9 => world.body.cube = None,
        10 => world.panic_next = true,
        _ => bench.controller.stop("a child"),
    }
}

/// What a teacher does: mends the cause, and follows what the state asks for.
fn recover(bench: &Bench) {
    {
        let mut world = bench.world();
        (world.board_fault, world.camera_fault, world.panic_next, world.body.slip_next) = (None, None, false, false);
    }
    // A fault that came as the run ended is found by the next idle check.
    let beats = bench.controller.rig.motors.device.beats();
    wait_for("an idle check", || bench.controller.rig.motors.device.beats() > beats + 2);
    wait_for("the devices", || bench.controller.devices().all(|device| device.problem().is_none()));
    match bench.state() {
        State::Fault => bench.clear_fault(),
        State::Stopped => bench.controller.reset().unwrap(),
        _ => {}
    }
}

#[test]
fn a_day_of_runs_has_no_collision_no_false_solve_and_no_leak() {
    let long: Option<u64> = std::env::var("CUBEBOT_SOAK_RUNS").ok().map(|runs| runs.parse().unwrap());
    let runs = long.unwrap_or(30);
    let bench =
        Bench::on(Workshop::new("[light]\npin = 27\n[records]\nkeep_runs = 5", |robot| robot.time_scale = 100.0));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut outcomes, mut early) = (HashMap::<String, usize>::new(), None);
    for run in 0..runs {
        let record = if run % 5 == 2 {
            // A solve moves the joints by about 8,000 degrees.
            let when = bench.world().travelled_deg + rng.random_range(1.0..6_000.0);
            bench.start(Job::SOLVE, Some(random_cube(run)));
            wait_for("the moment", || bench.world().travelled_deg >= when || bench.state() != State::Busy);
            cause_fault(&bench, &mut rng);
            wait_for("the run's end", || bench.state() != State::Busy);
            let record = bench.end();
            recover(&bench);
            record
        } else {
            bench.solves(random_cube(run))
        };
        *outcomes.entry(record.error.unwrap_or("solved".into())).or_default() += 1;
        early = early.or((run >= runs / 10 && run % 5 == 4).then(footprint));
    }
    assert_eq!(bench.controller.archive.ids().len(), 5);
    // Other tests share this process, unless the long form is run by itself.
    if let (Some(_), Some(early), late) = (long, early, footprint()) {
        println!("{outcomes:?}; kB, threads and files: {early:?} early, {late:?} at the end");
        assert!(late[0] < early[0] + 16_000 && late[1] <= early[1] + 1 && late[2] <= early[2] + 2);
    }
}
