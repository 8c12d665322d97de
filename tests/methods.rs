//! Scrambles, solutions in stages and hints, through the program.

mod common;

use common::{SOLVED, Sandbox};
use cubebot::cube::{Cube, parse_moves};
use serde_json::Value;

fn after(cube: &str, moves: &Value) -> String {
    cube.parse::<Cube>().unwrap().after(&parse_moves(moves.as_str().unwrap()).unwrap()).to_string()
}

fn scrambled(sandbox: &Sandbox, count: &str) -> Vec<String> {
    let rows = sandbox.json(&["scramble", "--moves", "40", "--seed", "7", "--count", count]).rows;
    rows.iter().map(|row| row["cube"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn scrambles_make_their_cubes_and_repeat_only_by_seed() {
    let sandbox = Sandbox::new();
    let seeded = ["scramble", "--seed", "3", "--count", "2"];
    let rows = sandbox.json(&seeded).rows;
    assert!(rows.iter().all(|row| after(SOLVED, &row["moves"]) == row["cube"]));
    assert_ne!(rows[0], rows[1]);
    assert_eq!(sandbox.json(&seeded).rows, rows);
    let unseeded = ["scramble", "--moves", "25"];
    assert_ne!(sandbox.json(&unseeded).rows, sandbox.json(&unseeded).rows);
    assert_eq!(sandbox.json(&["scramble", "--moves", "10001"]).status, 2);
}

#[test]
fn each_method_solves_through_its_stages_in_few_enough_moves() {
    let sandbox = Sandbox::new();
    let cubes = scrambled(&sandbox, "100");
    for (method, names, most) in [
        ("thistlethwaite", "edge-orientation corner-orientation half-turn-reduction half-turns", 33),
        ("cfop", "cross f2l oll pll", 62),
        (
            "beginner",
            "cross corners second-layer last-layer-cross last-layer-edges corner-positions corner-twists",
            130,
        ),
    ] {
        let rows = sandbox.json_with_input(&["solve", "-", "--method", method], cubes.join("\n")).rows;
        assert_eq!(rows.len(), cubes.len());
        for (cube, row) in cubes.iter().zip(&rows) {
            let stages = row["stages"].as_array().unwrap();
            let mut passed: Vec<&str> = stages.iter().map(|stage| stage["name"].as_str().unwrap()).collect();
            passed.dedup();
            assert_eq!(passed.join(" "), names);
            assert_eq!(after(cube, &row["moves"]), SOLVED);
            assert_eq!(stages.iter().fold(cube.clone(), |cube, stage| after(&cube, &stage["moves"])), SOLVED);
        }
        let moves = rows.iter().flat_map(|row| row["moves"].as_str().unwrap().split(' '));
        let turns = moves.filter(|turn| !turn.starts_with(['x', 'y', 'z'])).count();
        assert!(turns <= most * cubes.len(), "{method}: {turns}");
    }
}

#[test]
fn the_stages_that_people_see_read_back_as_the_solution() {
    let sandbox = Sandbox::new();
    let cube = &scrambled(&sandbox, "1")[0];
    let text = String::from_utf8(sandbox.output(&["solve", cube, "--method", "CFOP"], b"").stdout).unwrap();
    let stages = text.lines().map_while(|line| Some(line.split_once(' ')?.1));
    assert_eq!(after(cube, &stages.collect::<Vec<_>>().join("\n").into()), SOLVED);
    assert!(text.contains("// OLL ") && text.contains(" perm"), "{text}");
}

#[test]
fn the_cross_and_the_pairs_can_be_chosen() {
    let sandbox = Sandbox::new();
    // Both the front right and the back left pair are out of their slots.
    let cube = after(SOLVED, &"R U R' L U L'".into());
    for pair in ["FR", "BL"] {
        let reply = sandbox.json(&["hint", &cube, "--cross", "yellow", "--pairs", pair]);
        let chosen = reply.row()["pairs"].as_array().unwrap().iter().find(|open| open["chosen"] == true).unwrap();
        assert_eq!((&reply.row()["reached"], &chosen["name"]), (&"cross".into(), &pair.into()));
    }
    assert_eq!(sandbox.json(&["hint", &cube]).row()["next"], "cross");
    assert!(sandbox.json(&["hint", &cube, "--pairs", "UF"]).refusal("syntax").contains("no pair UF"));
    assert_eq!(sandbox.json(&["hint", &cube, "--cross", "pink"]).status, 2);
}

#[test]
fn hints_lead_to_a_solved_cube() {
    let sandbox = Sandbox::new();
    for method in ["cfop", "beginner"] {
        let mut cube = scrambled(&sandbox, "1").remove(0);
        for _ in 0..30 {
            cube = after(&cube, &sandbox.json(&["hint", &cube, "--method", method, "--cross", "D"]).row()["moves"]);
        }
        assert_eq!(cube, SOLVED);
    }
}
