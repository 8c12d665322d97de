//! The promises where two programs, two users or two features meet, as seen from outside.

mod common;

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Stdio;

use common::Sandbox;
use common::daemon::{Daemon, QUICK};

const LONG_JOB: &str = r#"{"moves": "(R U)200"}"#;
const NO_DEVICES: &str = "[board]\nport = 'no-such-port'\n[web]\nlisten = '127.0.0.1:0'\n";

#[test]
fn a_stop_wins_over_a_start_whose_body_is_still_on_its_way() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::simulated(&sandbox, "", "20");
    daemon.reach("idle");
    let mut start = daemon.open("POST", "/api/solve", &[("Content-Length", "2"), ("Expect", "100-continue")], "");
    let mut go_on = [0; 25];
    start.read_exact(&mut go_on).unwrap();
    assert_eq!(daemon.post("stop", "{}").0, 202);
    std::thread::sleep(std::time::Duration::from_millis(300));
    let mut answer = String::new();
    start.write_all(b"{}").and_then(|()| start.read_to_string(&mut answer)).unwrap();
    assert!(answer.starts_with("HTTP/1.1 409") && answer.contains("a stop wins"), "{answer}");
    assert_eq!(daemon.post("solve", "{}").0, 202);
}

#[test]
fn a_stop_needs_no_config_that_parses_and_no_token() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::simulated(&sandbox, "", "20");
    for spoil in [|path| fs::write(path, "[robot]\nmechanism 'turntable'"), fs::remove_file] {
        daemon.reach("idle");
        assert_eq!(daemon.post("moves", LONG_JOB).0, 202);
        spoil(sandbox.path("robot.toml")).unwrap();
        assert_eq!(sandbox.json(&["stop", "--config", "robot.toml"]).row()["state"], "stopped");
        assert_eq!(daemon.post("reset", "{}").0, 202);
    }
}

#[test]
fn a_stop_reaches_a_command_that_has_no_daemon() {
    let sandbox = Sandbox::new();
    sandbox.write("robot.toml", QUICK);
    let mut demo = sandbox.command(&["demo", "--config", "robot.toml", "--moves", "(R U)200", "--json"]);
    let demo = demo.stdout(Stdio::piped()).spawn().unwrap();
    while !sandbox.path("state/runs/.unfinished-000001/record.json").exists() {
        std::thread::yield_now();
    }
    assert_eq!(sandbox.json(&["stop", "--config", "robot.toml"]).row()["state"], "stopped");
    assert!(String::from_utf8(demo.wait_with_output().unwrap().stdout).unwrap().contains(r#""outcome":"stopped""#));
}

#[test]
fn a_killed_run_is_in_the_history_with_no_daemon_to_put_it_there() {
    let sandbox = Sandbox::new();
    let mut daemon = Daemon::simulated(&sandbox, "", "20");
    daemon.reach("idle");
    assert_eq!(daemon.post("moves", LONG_JOB).0, 202);
    assert_eq!(sandbox.json(&["history"]).row()["runs"], 0);
    daemon.child.kill().and_then(|()| daemon.child.wait()).unwrap();
    let history = sandbox.json(&["history"]);
    assert_eq!((&history.rows[0]["job"], &history.rows[0]["error"]), (&"moves".into(), &"interrupted".into()));
}

#[test]
fn a_download_has_every_file_whatever_its_size() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::simulated(&sandbox, "", "40");
    daemon.reach("idle");
    daemon.post("scan", "{}");
    daemon.until(|status| status["last_run"]["id"] == 1);
    fs::File::create(sandbox.path("state/runs/000001/film.mp4")).unwrap().set_len(40 << 20).unwrap();
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let download = agent.get(format!("http://{}/api/runs/1/download", daemon.address)).call().unwrap();
    tar::Archive::new(download.into_body().into_reader()).unpack(sandbox.path("unpacked")).unwrap();
    let count = |folder: &str| fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!(count("unpacked/run-1"), count("state/runs/000001"));
    assert_eq!(fs::metadata(sandbox.path("unpacked/run-1/film.mp4")).unwrap().len(), 40 << 20);
    assert_eq!(sandbox.json(&["replay", "unpacked/run-1"]).row()["as_recorded"], true);
}

#[test]
fn a_robot_that_was_left_away_from_rest_is_so_for_every_user_and_every_copy_of_its_config() {
    let sandbox = Sandbox::new();
    let other_user = Sandbox::new();
    let text = NO_DEVICES.replace("no-such-port", sandbox.path("port").to_str().unwrap()) + QUICK;
    let state_of = |user: &Sandbox, config: &str| {
        Daemon::start(user, &["daemon", "--config", config], Stdio::null()).status()["state"].clone()
    };
    let config = sandbox.write("robot.toml", &text);
    assert_eq!(state_of(&sandbox, "robot.toml"), "starting");
    sandbox.write("robot.toml.joints", "1 away\n");
    assert_eq!(state_of(&other_user, config.to_str().unwrap()), "fault");
    other_user.write("copy.toml", &text);
    assert_eq!(state_of(&other_user, "copy.toml"), "fault");
}

#[test]
fn a_port_that_answers_otherwise_is_not_taken_for_no_daemon() {
    let sandbox = Sandbox::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.write("robot.toml", NO_DEVICES.replace("127.0.0.1:0", &listener.local_addr().unwrap().to_string()));
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let refused = sandbox.json(&["jog", "flip", "--config", "robot.toml"]);
    assert!(refused.refusal("failed").contains("does not answer as cubebot does"));
}

#[test]
fn a_stored_run_replays_whatever_its_config_said_about_the_web() {
    let sandbox = Sandbox::new();
    sandbox.write("robot.toml", format!("[web]\nlisten = '0.0.0.0:8080'\ntoken = 'open-sesame-123'{QUICK}"));
    assert_eq!(sandbox.json(&["demo", "--config", "robot.toml", "--speed", "40"]).status, 0);
    assert_eq!(sandbox.json(&["replay"]).row()["as_recorded"], true);
    sandbox.write("state/runs/000001/config.toml", "");
    assert_eq!(sandbox.json(&["replay"]).row()["as_recorded"], true);
}
