//! What earlier releases stored opens whole, and means what it meant. The files in `data/format-1`
//! never change. Beside each config lies what `check --json` said of it when the format was released.

mod common;

use std::fs;
use std::process::Stdio;

use common::daemon::{Daemon, QUICK};
use common::{Sandbox, project_file};
use serde_json::{Map, Value};

const ROBOTS: [&str; 6] = ["cubebot", "cubotino", "four-grippers", "gpio-steppers", "marlin", "two-grippers"];

fn stored(name: &str) -> String {
    fs::read_to_string(project_file(&format!("tests/data/format-1/{name}"))).unwrap()
}

#[track_caller]
fn assert_has_all_of(read: &Value, name: &str) {
    for (key, value) in serde_json::from_str::<Map<_, _>>(&stored(name)).unwrap() {
        assert_eq!(read[&key], value, "{key} of {name}");
    }
}

#[test]
fn a_config_and_a_calibration_in_format_1_keep_their_meaning() {
    let sandbox = Sandbox::new();
    sandbox.write("calibration.toml", stored("calibration.toml"));
    for robot in ROBOTS {
        sandbox.write("robot.toml", stored(&format!("{robot}.toml")));
        assert_has_all_of(sandbox.json(&["check", "--config", "robot.toml"]).row(), &format!("{robot}.json"));
    }
}

#[test]
fn a_record_in_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("state/runs/000001")).unwrap();
    sandbox.write("state/runs/000001/record.json", stored("record.json"));
    assert_has_all_of(&sandbox.json(&["history"]).rows[0], "record.json");
}

/// A daemon whose devices are missing, with `web` in its config.
fn daemon_with(sandbox: &Sandbox, web: &str) -> Daemon {
    let devices = "[board]\nport = 'none'\n[camera]\nkind = 'none'\n";
    sandbox.write("robot.toml", format!("{devices}[web]\nlisten = '127.0.0.1:0'\n{web}{QUICK}"));
    Daemon::start(sandbox, &["daemon", "--config", "robot.toml"], Stdio::null())
}

/// The answer to each kind of token, for a route that is the owner's alone.
fn answers_to_tokens(daemon: &Daemon) -> [u16; 3] {
    let ask = |who| daemon.request("GET", "/api/config", &[("Authorization", &format!("Bearer {who}-0123456789"))], "");
    ["owner", "visitor", "revoked"].map(|who| ask(who).0)
}

#[test]
fn tokens_in_a_config_of_format_1_move_to_their_own_file_and_go_on_working() {
    let sandbox = Sandbox::new();
    let first = daemon_with(&sandbox, "token = 'owner-0123456789'\nvisitor_token = 'visitor-0123456789'");
    assert_eq!(answers_to_tokens(&first), [200, 403, 401]);
    drop(first);
    assert!(!fs::read_to_string(sandbox.path("robot.toml")).unwrap().contains("0123456789"));
    assert_eq!(answers_to_tokens(&daemon_with(&sandbox, "")), [200, 403, 401]);
}

#[test]
fn a_file_of_tokens_in_format_1_keeps_a_revoked_one_dead() {
    let sandbox = Sandbox::new();
    sandbox.write("robot.toml.tokens", stored("tokens.json"));
    assert_eq!(answers_to_tokens(&daemon_with(&sandbox, "token = 'revoked-0123456789'")), [200, 403, 401]);
}

#[test]
fn past_runs_a_leaderboard_and_the_last_id_in_format_1_open_whole() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("state")).unwrap();
    for name in ["past-runs.jsonl", "leaderboard.json", "last-run-id"] {
        sandbox.write(&format!("state/{name}"), stored(name));
    }
    let daemon = daemon_with(&sandbox, "");
    let get = |route: &str| daemon.request("GET", &format!("/api/{route}"), &[], "").2;
    assert_eq!(get("leaderboard"), r#"[{"name":"Class 7b","ms":48210,"robot_ms":21950}]"#);
    assert!(get("runs.csv").lines().any(|row| row.starts_with("7,") && row.contains("solved")), "{}", get("runs.csv"));
    drop(daemon);
    sandbox.write("demo.toml", QUICK);
    assert_eq!(sandbox.json(&["demo", "--config", "demo.toml", "--speed", "40"]).row()["id"], 42);
}
