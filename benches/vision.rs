//! How long `cubebot scan` takes over six 640×480 JPEG frames: decoding, finding the faces and
//! classifying, on one thread, with the start of the process included.

#[path = "../tests/frames/mod.rs"]
mod frames;

use std::process::Command;
use std::time::Instant;

use cubebot::cube::{Cube, parse_moves};
use frames::{Body, PASTEL, Scene, encode};
use image::ImageFormat;

const RUNS: usize = 41;
const SCRAMBLE: &str = "D2 F' R U2 B L' D F2 R' U B2 L D' R2 F U' L2 B' D R";

/// Unlike the clock, this does not count other programs on a busy machine.
fn children_cpu_ms() -> f64 {
    // SAFETY: all zeros is a valid `rusage`, and `getrusage` only writes to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3).sum()
}

fn main() -> anyhow::Result<()> {
    let cube = Cube::SOLVED.after(&parse_moves(SCRAMBLE)?).to_string();
    let hard = Scene {
        body: Body::Stickerless(0.6),
        scheme: PASTEL,
        tilt_deg: 25.0,
        logo: true,
        glare: vec![11],
        ..Scene::webcam()
    };
    let folder = tempfile::tempdir()?;
    for (name, scene) in [("stickered", Scene::webcam()), ("stickerless, tilted, logo, glare", hard)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cubebot"));
        command.arg("scan");
        for side in 0..6 {
            let path = folder.path().join(format!("{side}.jpg"));
            std::fs::write(&path, encode(&scene.face(&cube, side), ImageFormat::Jpeg))?;
            command.arg(path);
        }
        let mut times_ms = Vec::new();
        let cpu_before_ms = children_cpu_ms();
        for _ in 0..RUNS {
            let start = Instant::now();
            let output = command.output()?;
            times_ms.push(start.elapsed().as_secs_f64() * 1e3);
            anyhow::ensure!(output.stdout.trim_ascii() == cube.as_bytes(), "{name}: the cube was not read: {output:?}");
        }
        times_ms.sort_by(f64::total_cmp);
        let cpu_ms = (children_cpu_ms() - cpu_before_ms) / RUNS as f64;
        println!("{name}: {cpu_ms:.1} ms of CPU a scan, median {:.1} ms on the clock", times_ms[RUNS / 2]);
    }
    Ok(())
}
