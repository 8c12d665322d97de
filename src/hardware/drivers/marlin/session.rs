//! One numbered, checksummed line at a time to Marlin, with resends.

use std::time::{Duration, Instant};

use super::wire::{Reply, frame};
use crate::hardware::drivers::driver::{MotorError, Watch};
use crate::hardware::links::line::{Link, noise};

/// Marlin may ponder for two seconds between signs of life, and a quick stop takes one more.
const ANSWER: Duration = Duration::from_secs(4);
const RESENDS: usize = 5;
/// Boards that restart on opening spend some seconds in their bootloader and start-up.
const GREETINGS: usize = 8;
const GREETING_EVERY: Duration = Duration::from_secs(1);
/// This much silence means that the start-up messages are over.
const QUIET: Duration = Duration::from_millis(150);

pub(super) struct Session {
    pub link: Link,
    /// Its major and minor version, if it tells them.
    pub version: Option<(u32, u32)>,
    next_number: u64,
}

impl Session {
    pub fn take_over(link: Link) -> Result<Session, MotorError> {
        let mut session = Session { link, version: None, next_number: 0 };
        for _ in 0..GREETINGS {
            // The stump of a line that was cut off has a number but no checksum, and is refused.
            session.link.send(b"\nM110 N0\n")?;
            if session.drain(GREETING_EVERY)? {
                session.pass_old_answers()?;
                return session.renumber().map(|()| session);
            }
        }
        Err(session.link.silent())
    }

    /// Reads until an `ok` has come and the board has fallen quiet, or `patience` ends with no `ok`.
    fn drain(&mut self, patience: Duration) -> Result<bool, MotorError> {
        let started = Instant::now();
        let mut answered = false;
        let mut deadline = started + patience;
        while Instant::now() < deadline.min(started + 2 * ANSWER) {
            let Some(line) = self.link.receive()? else { continue };
            answered |= Reply::parse(&line) == Reply::Ok;
            if answered {
                deadline = Instant::now() + QUIET;
            }
        }
        Ok(answered)
    }

    /// After a quick stop it is deaf for a second, twice, and answers to earlier lines may still come.
    /// They all come before its name.
    fn pass_old_answers(&mut self) -> Result<(), MotorError> {
        self.link.send(b"M115\n")?;
        let deadline = Instant::now() + ANSWER;
        let mut named = false;
        while Instant::now() < deadline {
            let line = self.link.receive()?.unwrap_or_default();
            named |= line.contains("FIRMWARE_NAME") || line.contains("\"M115\"");
            match Reply::parse(&line) {
                Reply::Version(version) => self.version = Some(version),
                Reply::Ok if named => return Ok(()),
                _ => {}
            }
        }
        Err(self.link.silent())
    }

    fn renumber(&mut self) -> Result<(), MotorError> {
        self.next_number = 0;
        self.command("M110 N0").map(drop)
    }

    pub fn command(&mut self, command: &str) -> Result<Vec<Reply>, MotorError> {
        self.exchange(command, Duration::ZERO, None).map(Option::unwrap_or_default)
    }

    /// For a command that not every build has, and that one without it does not need.
    pub fn command_if_known(&mut self, command: &str) -> Result<(), MotorError> {
        match self.command(command) {
            Ok(_) | Err(MotorError::Refused { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Sends a command that may take `time`, and gives the replies before its `ok`. `None` if
    /// `watch` calls a stop first, after which only `quick_stop` will do.
    pub fn exchange(
        &mut self,
        command: &str,
        time: Duration,
        watch: Option<&Watch>,
    ) -> Result<Option<Vec<Reply>>, MotorError> {
        let line = frame(self.next_number, command);
        for _ in 0..RESENDS {
            self.link.send(line.as_bytes())?;
            let mut replies = Vec::new();
            let deadline = Instant::now() + 2 * time + ANSWER;
            loop {
                if watch.is_some_and(Watch::must_stop) {
                    return Ok(None);
                }
                match self.link.receive()?.map(|line| Reply::parse(&line)) {
                    _ if Instant::now() > deadline => return Err(self.link.silent()),
                    Some(Reply::Ok) => break,
                    Some(Reply::Start) => return Err(MotorError::Restarted),
                    Some(Reply::Halted(why)) => {
                        return Err(MotorError::Alarm(format!("{why:?}, so switch it off and on")));
                    }
                    Some(Reply::Other) | None => {}
                    Some(reply) => replies.push(reply),
                }
            }
            match replies.iter().find(|reply| matches!(reply, Reply::Resend(_))) {
                Some(&Reply::Resend(number)) if number == self.next_number || self.next_number == 0 => continue,
                // It counts from somewhere else, as after a restart that we did not hear.
                Some(Reply::Resend(_)) => return Err(MotorError::Restarted),
                _ => self.next_number += 1,
            }
            let refusal = replies.iter().find_map(|reply| match reply {
                Reply::UnknownCommand => Some("its firmware was built without this command".to_owned()),
                Reply::NoExtruder => Some("it has no such extruder; check the firmware's EXTRUDERS".to_owned()),
                Reply::Refused(why) if !why.starts_with("Servo") => {
                    Some(format!("{why:?}; build it without PREVENT_COLD_EXTRUSION and PREVENT_LENGTHY_EXTRUDE"))
                }
                Reply::Refused(why) => {
                    Some(format!("{why:?}; check the motor's `channel`, and the firmware's NUM_SERVOS"))
                }
                _ => None,
            });
            return refusal.map_or(Ok(Some(replies)), |why| Err(MotorError::Refused { line: command.to_owned(), why }));
        }
        Err(noise(&format!("Resend: {}", self.next_number)))
    }

    /// Stops the steppers dead. With one line in flight the queue has room, so this acts at once
    /// even without the emergency parser.
    pub fn quick_stop(&mut self) -> Result<(), MotorError> {
        self.link.send(b"M410\n")
    }
}
