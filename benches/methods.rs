//! Times the three methods and the hints on 1,000 fixed random cubes: `cargo bench --bench methods`.
//!
//! Each cube goes through the running program and back, so the times include reading and printing.
//! It fails if the mean of any is above 10 ms a cube.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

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

/// Prints one line of the table, and returns the mean time in milliseconds.
fn measure(command: &str, method: &str, cubes: &[String]) -> f64 {
    let mut program = Command::new(CUBEBOT);
    program.args([command, "-", "--json", "--method", method]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = program.spawn().expect("cubebot starts");
    let (mut questions, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |cube: &String| {
        let start = Instant::now();
        questions.write_all(format!("{cube}\n").as_bytes()).unwrap();
        let row = answers.next().expect("an answer").unwrap();
        (start.elapsed().as_secs_f64() * 1e3, length(&field(&row, "moves")))
    };
    let (load_ms, _) = ask(&cubes[0]);
    let (mut times, lengths): (Vec<f64>, Vec<usize>) = cubes.iter().map(ask).unzip();
    drop(questions);
    child.wait().unwrap();

    times.sort_by(f64::total_cmp);
    let count = cubes.len();
    let mean_ms = times.iter().sum::<f64>() / count as f64;
    let mean_moves = lengths.iter().sum::<usize>() as f64 / count as f64;
    let (most_moves, slow_ms) = (lengths.iter().max().unwrap(), times[count * 99 / 100]);
    println!("{command:<6}{method:<15}{mean_moves:>11.1}{most_moves:>6}{load_ms:>10.0}{mean_ms:>9.2}{slow_ms:>8.2}");
    mean_ms
}

fn main() -> ExitCode {
    let scrambles = Command::new(CUBEBOT).args(["scramble", "--json", "--seed", "1", "--count", "1000"]).output();
    let scrambles = String::from_utf8(scrambles.expect("cubebot starts").stdout).unwrap();
    let cubes: Vec<String> = scrambles.lines().map(|row| field(row, "cube")).collect();
    println!("{:21} mean moves  most  first ms  mean ms  99% ms", "");
    let jobs =
        [("solve", "thistlethwaite"), ("solve", "cfop"), ("solve", "beginner"), ("hint", "cfop"), ("hint", "beginner")];
    let means = jobs.map(|(command, method)| measure(command, method, &cubes));
    ExitCode::from(u8::from(means.iter().any(|&mean_ms| mean_ms > MOST_MS)))
}
