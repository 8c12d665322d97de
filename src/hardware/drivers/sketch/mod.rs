//! A maker's own sketch, which is sent whole face turns as text and makes them in its own way.
//!
//! It tells no position. Its faces are square whenever it says that it is done, and only the cameras
//! can tell whether they are the faces that were asked for.

mod dialect;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::binder::Binder;
use super::driver::{Driver, Flow, MotorError, Watch};
use super::kind::{Kind, Opener};
use super::motor::Drive;
use super::wired::Wired;
use crate::cube::{Face, FaceMove, Move};
use crate::error::{Code, Failure};
use crate::hardware::links::line::Link;
use crate::robot::{Leg, Mechanism};
use crate::settings::Invalid;

pub(crate) use dialect::Dialect;
use dialect::Turns;

pub(super) static KINDS: &[Kind] = &[Kind {
    name: "board",
    board: Some("sketch"),
    keys: &[],
    table: Some(("board", dialect::KEYS)),
    is_absolute: false,
    bind,
    opener: &Opener(Sketch::open),
}];

/// An Arduino spends a second or two in its bootloader after its port is opened.
const BOOT: Duration = Duration::from_millis(2500);
/// For a sketch that says when it is ready.
const LONGEST_SETUP: Duration = Duration::from_secs(10);
/// A sketch may take this many times its steps' times, and `SPARE` on top.
const SLOWEST: u32 = 3;
const SPARE: Duration = Duration::from_secs(3);
/// Only the start of a line matters.
const KEPT_BYTES: usize = 4096;

fn bind(binder: &mut Binder) -> Result<Drive, Invalid> {
    let board = binder.config.table("board")?;
    let Some(face) = binder.joint.face() else {
        return board.refuse("kind", "is `sketch`, which needs the mechanism `six-motors` or `five-motors`");
    };
    let dialect = Dialect::read(&board)?;
    match dialect.unnamed(face) {
        Some(turn) => board.refuse("names", format!("has no name for {turn}; give one for each turn of each face")),
        None => Ok(Arc::new(dialect)),
    }
}

fn fault(message: String) -> MotorError {
    Failure::new(Code::Board, message).into()
}

struct Sketch {
    link: Link,
    dialect: Dialect,
    mechanism: Arc<Mechanism>,
    /// Each joint, its face, and 1 or, if it is reversed, -1.
    motors: Vec<(usize, Face, f64)>,
    /// What has come and is yet to be looked at, and the start of the line under way.
    unread: std::vec::IntoIter<u8>,
    line: Vec<u8>,
    /// It has got turns that it has not finished.
    moving: bool,
}

fn motors(wired: &Wired) -> Vec<(usize, Face, f64)> {
    let motors = wired.motors.iter().filter_map(|motor| {
        Some((motor.joint, wired.mechanism.joints()[motor.joint].face()?, if motor.reversed { -1.0 } else { 1.0 }))
    });
    motors.collect()
}

impl Sketch {
    fn open(wired: &Wired) -> Result<Box<dyn Driver>, MotorError> {
        let mut sketch = Sketch {
            link: Link::open(&wired.ports.board, &wired.ports.traffic)?,
            dialect: wired.by::<Dialect>().next().expect("a driver has a motor").1.clone(),
            mechanism: wired.mechanism.clone(),
            motors: motors(wired),
            unread: Vec::new().into_iter(),
            line: Vec::new(),
            moving: false,
        };
        let ready = sketch.dialect.ready.clone();
        let began = Instant::now();
        while began.elapsed() < if ready.is_empty() { BOOT } else { LONGEST_SETUP } {
            if sketch.hear(&[&ready])?.is_some() {
                return Ok(Box::new(sketch));
            }
        }
        match ready.is_empty() {
            true => Ok(Box::new(sketch)),
            false => Err(fault(format!(
                "the sketch did not say {ready:?}; check `board.ready` and `board.baud`, and leave `ready` out for a \
                 board that does not restart when its port is opened"
            ))),
        }
    }

    /// Listens for a few milliseconds. Gives the number of the first of `starts` with which a line begins.
    /// Some sketches end no line, so each start that is heard begins a new one.
    fn hear(&mut self, starts: &[&str]) -> Result<Option<usize>, MotorError> {
        if self.unread.len() == 0 {
            self.unread = self.link.receive_any()?.into_iter();
        }
        for byte in self.unread.by_ref() {
            match byte {
                b'\r' | b'\n' => self.line.clear(),
                // A chip that restarts may send a stray byte first.
                _ if self.line.is_empty() && !byte.is_ascii_graphic() || self.line.len() == KEPT_BYTES => {}
                _ => self.line.push(byte),
            }
            if let Some(heard) = starts.iter().position(|start| !start.is_empty() && start.as_bytes() == self.line) {
                self.line.clear();
                return Ok(Some(heard));
            }
        }
        Ok(None)
    }

    fn turns_of(&self, leg: &Leg) -> Turns {
        let turn = |&(joint, face, sign): &(usize, Face, f64)| {
            FaceMove::new(face, (sign * (leg.to[joint] - leg.from[joint]) / 90.0).round() as i32)
        };
        self.motors.iter().filter_map(turn).collect()
    }

    /// What the planner expects of one step.
    fn time_of(&self, turns: &Turns) -> Duration {
        let effect = Vec::from_iter(turns.iter().copied().map(Move::from));
        let step = self.mechanism.all_steps().find(|step| step.effect == effect);
        Duration::from_millis(step.map_or(0, |step| step.ms.into()))
    }

    /// Sends one line, and waits until the sketch stands still again.
    fn make(&mut self, steps: &[Turns], watch: &Watch) -> Result<Flow, MotorError> {
        let Dialect { line, ready, done, stop, stopped, .. } = self.dialect.clone();
        let line = self.dialect.fill(&line, steps);
        let done = self.dialect.fill(&done, steps);
        let planned: Duration = steps.iter().map(|turns| self.time_of(turns)).sum();
        self.line.clear();
        self.moving = true;
        self.link.send(line.as_bytes())?;
        let began = watch.clock.now();
        let mut overdue_since = None;
        let mut flow = Flow::Done;
        loop {
            if watch.must_stop() && std::mem::replace(&mut flow, Flow::Stopped) == Flow::Done && !stop.is_empty() {
                self.link.send(stop.as_bytes())?;
            }
            match self.hear(&[&done, &stopped, &ready])? {
                Some(0) => break,
                Some(1) if flow == Flow::Stopped => break,
                Some(1) => return Err(fault("the sketch stopped by itself; check its own stop button".to_owned())),
                Some(_) => return Err(MotorError::Restarted),
                None if done.is_empty() && watch.clock.now() - began >= planned => break,
                None if watch.clock.now() - began < SLOWEST * planned => {}
                None if overdue_since.get_or_insert_with(Instant::now).elapsed() < SPARE => {}
                None => {
                    return Err(fault(format!(
                        "the sketch did not say {done:?} in time; check `board.done` and `board.baud`, and give a \
                         slow robot's times in `[robot.step_ms]`"
                    )));
                }
            }
        }
        self.moving = false;
        Ok(flow)
    }
}

impl Driver for Sketch {
    /// After a stop `at` stays as it was: every face is square, which is all that an endless joint knows.
    fn run(&mut self, legs: &[Leg], _: Option<&[Leg]>, watch: &Watch, _: &mut [f64]) -> Result<Flow, MotorError> {
        let steps = Vec::from_iter(legs.iter().map(|leg| self.turns_of(leg)).filter(|turns| !turns.is_empty()));
        for steps in steps.chunks(self.dialect.steps_per_line) {
            if watch.must_stop() || self.make(steps, watch)? == Flow::Stopped {
                return Ok(Flow::Stopped);
            }
        }
        Ok(Flow::Done)
    }

    fn assume(&mut self, _: usize, _: f64) -> Result<(), MotorError> {
        Ok(())
    }

    fn reconfigure(&mut self, wired: &Wired) -> Result<(), MotorError> {
        self.motors = motors(wired);
        self.mechanism = wired.mechanism.clone();
        Ok(())
    }

    fn release(&mut self, all: bool) -> Result<(), MotorError> {
        if all && !self.dialect.release.is_empty() {
            self.link.send(self.dialect.release.as_bytes())?;
        }
        Ok(())
    }

    fn takes_whole_moves(&self) -> bool {
        true
    }

    fn check(&mut self) -> Result<(), MotorError> {
        self.hear(&[&self.dialect.ready.clone()])?.map_or(Ok(()), |_| Err(MotorError::Restarted))
    }
}

impl Drop for Sketch {
    /// After an error or a panic the sketch may still be turning.
    fn drop(&mut self) {
        if self.moving && !self.dialect.stop.is_empty() {
            let _ = self.link.send(self.dialect.stop.as_bytes());
        }
    }
}
