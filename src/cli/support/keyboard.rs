//! Lines that a person types, for commands that must watch the robot while they wait.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// The longest that a command looks away from the robot.
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub(crate) enum Typed {
    Line(String),
    NothingYet,
    EndOfInput,
}

pub(crate) struct Keyboard(Receiver<String>);

impl Keyboard {
    pub fn open() -> Keyboard {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Keyboard(lines)
    }

    /// Waits a moment for the next line.
    pub fn next(&self) -> Typed {
        match self.0.recv_timeout(LOOK_EVERY) {
            Ok(line) => Typed::Line(line),
            Err(RecvTimeoutError::Timeout) => Typed::NothingYet,
            Err(RecvTimeoutError::Disconnected) => Typed::EndOfInput,
        }
    }

    /// Drops whatever has been typed so far.
    pub fn clear(&self) {
        while let Typed::Line(_) = self.next() {}
    }
}
