//! Runs the `cubebot` program, which is the only way to a robot's planner.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use cubebot::cube::Cube;
use serde_json::Value;
use tempfile::TempDir;

/// The program, with a scratch folder for its tables. A `config` is the text of a config file.
pub struct Program(TempDir);

impl Program {
    pub fn new() -> Program {
        Program(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    pub fn forget_tables(&self) {
        let _ = fs::remove_dir_all(self.cache());
    }

    /// Builds or maps the tables, and gives their size in megabytes.
    pub fn tables(&self, config: Option<&str>) -> f64 {
        self.numbers("bytes", &["tables"], config, &[])[0] / f64::from(1 << 20)
    }

    /// The robot's milliseconds for each cube, after a search on one thread.
    pub fn plan(&self, config: &str, cubes: &[Cube], search_ms: u32) -> Vec<f64> {
        self.numbers("ms", &["plan", "-", "--threads", "1", "--time-ms", &search_ms.to_string()], Some(config), cubes)
    }

    /// The robot's milliseconds for `moves`, made in the fastest way.
    pub fn translate(&self, config: &str, moves: &str) -> f64 {
        self.numbers("ms", &["plan", "--moves", moves], Some(config), &[])[0]
    }

    fn numbers(&self, key: &str, args: &[&str], config: Option<&str>, cubes: &[Cube]) -> Vec<f64> {
        let write = |name: &str, text: &str| {
            let path = self.0.path().join(name);
            fs::write(&path, text).unwrap();
            path
        };
        let input = write("cubes", &cubes.iter().map(|cube| format!("{cube}\n")).collect::<String>());
        let mut command = Command::new(env!("CARGO_BIN_EXE_cubebot"));
        command.arg("--json").args(args).env("CACHE_DIRECTORY", self.cache()).stdin(File::open(input).unwrap());
        if let Some(config) = config {
            command.arg("--config").arg(write("robot.toml", config));
        }
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        rows.map(|row| row.unwrap()[key].as_f64().unwrap()).collect()
    }
}
