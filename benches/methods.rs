//! Times the three methods and the hints on 1,000 fixed random cubes: `cargo bench --bench methods`.
//!
//! Each cube goes through the running program and back, so the times include reading and printing.
//! They are CPU time, which other work on the machine hardly changes.
//! It fails if the mean of any is above 10 ms a cube.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value;

const CUBEBOT: &str = env!("CARGO_BIN_EXE_cubebot");
const MOST_MS: f64 = 10.0;

fn field(row: &str, key: &str) -> String {
    serde_json::from_str::<Value>(row).expect(row)[key].as_str().expect(row).to_owned()
}

/// Face turns: a rotation counts for none, and a slice for two.
fn length(moves: &str) -> usize {
    let turns = moves.split_whitespace().filter(|turn| !turn.starts_with(['x', 'y', 'z']));
    turns.map(|turn| 1 + usize::from(turn.starts_with(['M', 'E', 'S']))).sum()
}

/// The CPU time that a process's main thread has used, from Linux's scheduler.
fn cpu_ms(pid: u32) -> f64 {
    let statistics = std::fs::read_to_string(format!("/proc/{pid}/schedstat")).expect("the scheduler's statistics");
    statistics.split(' ').next().and_then(|ns| ns.parse::<f64>().ok()).expect("nanoseconds come first") / 1e6
}

/// Prints one line of the table, and returns the mean time in milliseconds.
fn measure(command: &str, method: &str, cubes: &[String]) -> f64 {
    let mut program = Command::new(CUBEBOT);
    program.args([command, "-", "--json", "--method", method]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = program.spawn().expect("cubebot starts");
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |cube: &String| {
        questions.write_all(format!("{cube}\n").as_bytes()).unwrap();
        length(&field(&answers.next().expect("an answer").unwrap(), "moves"))
    };
    ask(&cubes[0]);
    let start_ms = cpu_ms(child.id());
    let lengths: Vec<usize> = cubes.iter().map(ask).collect();
    let mean_ms = (cpu_ms(child.id()) - start_ms) / cubes.len() as f64;
    drop(questions);
    child.wait().unwrap();

    let mean_moves = lengths.iter().sum::<usize>() as f64 / cubes.len() as f64;
    let most_moves = lengths.iter().max().unwrap();
    println!("{command:<6}{method:<15}{mean_moves:>11.1}{most_moves:>6}{start_ms:>10.0}{mean_ms:>11.2}");
    mean_ms
}

fn main() -> ExitCode {
    // A hundred moves mix a cube thoroughly, and need no search.
    let arguments = ["scramble", "--json", "--moves", "100", "--seed", "1", "--count", "1000"];
    let scrambles = Command::new(CUBEBOT).args(arguments).output();
    let scrambles = String::from_utf8(scrambles.expect("cubebot starts").stdout).unwrap();
    let cubes: Vec<String> = scrambles.lines().map(|row| field(row, "cube")).collect();
    println!("{:21} mean moves  most  start ms  ms a cube", "");
    let jobs =
        [("solve", "thistlethwaite"), ("solve", "cfop"), ("solve", "beginner"), ("hint", "cfop"), ("hint", "beginner")];
    let means = jobs.map(|(command, method)| measure(command, method, &cubes));
    ExitCode::from(u8::from(means.iter().any(|&mean_ms| mean_ms > MOST_MS)))
}
