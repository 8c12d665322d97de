//! Runs real firmware as the program of a simulated board. The firmware uses standard input and output as its
//! serial line, reports its output pins on standard error, and reads its input pins from a file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::fs::{OFlags, fcntl_setfl};
use tempfile::TempDir;

use super::motion::{AXES, LETTERS};
use super::port::Program;
use crate::sim::part::ServoLine;
use crate::sim::world::World;

pub(in crate::sim) struct Bridge {
    child: Child,
    inputs: File,
    pins: Vec<u8>,
    _folder: TempDir,
}

impl Bridge {
    pub fn start(program: &Path, unfit: bool) -> io::Result<Bridge> {
        let folder = TempDir::new()?;
        let path = folder.path().join("inputs");
        let mut command = Command::new(program);
        let inputs = File::create(&path)?;
        inputs.write_all_at(&[u8::from(unfit) << 7], 0)?;
        command.current_dir(folder.path()).env("INPUTS", path);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        fcntl_setfl(child.stdout.as_ref().unwrap(), OFlags::NONBLOCK)?;
        fcntl_setfl(child.stderr.as_ref().unwrap(), OFlags::NONBLOCK)?;
        Ok(Bridge { child, inputs, pins: Vec::new(), _folder: folder })
    }
}

fn follow_pin(line: &str, world: &mut World) {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["step", axis, way] if world.board_powered => {
            let mut steps = [0; AXES];
            steps[LETTERS.find(axis).unwrap()] = if way == "+" { 1 } else { -1 };
            world.step_axes(&steps, |_| 0.0);
        }
        ["enable", on] => world.board_powered = on == "1",
        ["servo", index, us] => {
            world.set_pulses(ServoLine::Board(index.parse().unwrap()), us.parse().ok().filter(|&us| us > 0.0));
        }
        _ => {}
    }
}

impl Program for Bridge {
    fn restarts_on_open(&self) -> bool {
        false
    }

    fn restart(&mut self, _: &mut World, _: &mut Vec<String>) {}

    fn receive(&mut self, byte: u8, _: &mut World, _: &mut Vec<String>) {
        self.child.stdin.as_ref().unwrap().write_all(&[byte]).expect("the firmware is running");
    }

    /// The pins are read after the replies, so that no reply gets ahead of the steps before it.
    fn tick(&mut self, world: &mut World, out: &mut Vec<String>) -> bool {
        let mut said = Vec::new();
        let _ = self.child.stdout.as_mut().unwrap().read_to_end(&mut said);
        let _ = self.child.stderr.as_mut().unwrap().read_to_end(&mut self.pins);
        let whole = self.pins.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        String::from_utf8_lossy(self.pins.drain(..whole).as_slice()).lines().for_each(|line| follow_pin(line, world));
        let limits: u8 = (0..6).map(|axis| u8::from(world.limit_closed(axis)) << axis).sum();
        self.inputs.write_all_at(&[limits | u8::from(world.blueprint.board_faulted) << 7], 0).unwrap();
        out.extend((!said.is_empty()).then(|| String::from_utf8_lossy(&said).into_owned()));
        false
    }

    fn alarm(&mut self, _: &mut World, _: &mut Vec<String>) {}

    fn noise(&mut self, _: &mut Vec<String>) {}

    fn encode(&self, out: &[String]) -> Vec<u8> {
        out.concat().into_bytes()
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
