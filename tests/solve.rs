//! `cubebot solve` and `cubebot tables`, as a user meets them.

mod common;

use common::{SOLVED, Sandbox, project_file};
use cubebot::cube::{Cube, parse_moves};
use serde_json::Value;

const SCRAMBLE: &str = "F2 D' R B2 U L' F D2 B' R2 U' L2 F' U2 R' D B L U' F2 R D2 L' B U";

fn cube(moves: &str) -> String {
    Cube::SOLVED.after(&parse_moves(moves).unwrap()).to_string()
}

/// The number of moves in `row`, which must solve its cube.
fn length(row: &Value) -> usize {
    let moves = parse_moves(row["moves"].as_str().unwrap()).unwrap();
    assert!(row["cube"].as_str().unwrap().parse::<Cube>().unwrap().after(&moves).is_solved(), "{row}");
    moves.len()
}

#[test]
fn answers_each_line_in_order_and_goes_on_after_a_bad_one() {
    let input = [SOLVED, &cube("R U2 F'"), "UUU", &cube(SCRAMBLE)].join("\n");
    let reply = Sandbox::new().json_with_input(&["solve", "-", "--max-moves", "21"], input);
    assert_eq!((reply.status, reply.rows.len()), (1, 4), "{reply:?}");
    assert_eq!(reply.rows[0]["moves"], "");
    assert_eq!(reply.rows[1]["moves"], "F U2 R'");
    assert_eq!(reply.rows[1]["stages"][0]["moves"], "F U2 R'");
    assert_eq!(reply.rows[2]["error"], "syntax");
    assert!(length(&reply.rows[3]) <= 21);
}

#[test]
fn a_budget_never_turns_a_legal_cube_into_an_error() {
    let sandbox = Sandbox::new();
    let late = sandbox.json(&["solve", &cube(SCRAMBLE), "--time-ms", "0", "--max-moves", "5"]);
    assert!(late.status == 0 && length(late.row()) > 5 && late.stderr.contains("--time-ms"), "{late:?}");
    let impossible = sandbox.json(&["solve", &cube("R U F"), "--max-moves", "2"]);
    assert!(impossible.status == 0 && length(impossible.row()) == 3 && impossible.stderr.contains("shortest"));
}

#[test]
fn hints_at_tables_until_they_are_built_and_builds_them_once() {
    let sandbox = Sandbox::new();
    let solve = || sandbox.json(&["solve", &cube(SCRAMBLE), "--time-ms", "1", "--memory-mb", "8"]);
    let tables = || sandbox.json(&["tables", "--memory-mb", "8"]).row().clone();
    assert!(solve().stderr.contains("`cubebot tables --memory-mb 8`"));
    assert!(!sandbox.path("cache").exists());
    let first = tables();
    assert!(first["built"] == true && first["bytes"].as_u64().unwrap() <= 8 << 20);
    assert_eq!((tables()["built"].as_bool(), solve().stderr.as_str()), (Some(false), ""));

    std::fs::write(first["file"].as_str().unwrap(), "half written").unwrap();
    let reply = solve();
    assert!(length(reply.row()) > 0 && reply.stderr.contains("damaged"), "{reply:?}");
    assert_eq!(tables()["built"], true);
}

#[test]
fn a_robot_plans_with_the_tables_built_for_its_config() {
    let sandbox = Sandbox::new();
    sandbox.write("robot.toml", "[solver]\nmemory_mb = 8\n");
    let plan = || sandbox.json(&["plan", &cube(SCRAMBLE), "--config", "robot.toml", "--time-ms", "1"]);
    assert!(plan().stderr.contains("cubebot tables --config robot.toml"));
    assert_eq!(sandbox.json(&["tables", "--config", "robot.toml"]).row()["built"], true);
    assert_eq!(plan().stderr, "");
}

#[test]
fn given_moves_are_planned_as_the_solver_s_own() {
    let sandbox = Sandbox::new();
    let config = project_file("config/two-grippers.toml");
    let searched = sandbox.json(&["plan", &cube("R U2 F' D"), "--config", &config]);
    let given = sandbox.json(&["plan", "--moves", searched.row()["moves"].as_str().unwrap(), "--config", &config]);
    assert_eq!(given.row(), searched.row());
}

#[test]
fn an_unwritable_cache_gives_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("cache", "a file where the folder should be");
    let reply = sandbox.json(&["tables", "--memory-mb", "8"]);
    assert!(reply.status == 0 && reply.row()["file"].is_null() && reply.stderr.contains("cannot save"), "{reply:?}");
    assert_eq!(length(sandbox.json(&["solve", &cube("R U")]).row()), 2);
}

#[test]
fn numbers_out_of_range_are_wrong_usage() {
    for flag in [["--threads", "0"], ["--threads", "100000"], ["--memory-mb", "1"], ["--time-ms", "99999999999"]] {
        let reply = Sandbox::new().json(&["solve", SOLVED, flag[0], flag[1]]);
        assert_eq!((reply.status, reply.row()["error"].as_str()), (2, Some("usage")), "{reply:?}");
    }
}
