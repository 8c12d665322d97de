//! One exchange at a time with a GRBL board: taking it over, and the clean abort.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::reply::{Reply, Report, State, explain_alarm, explain_error};
use crate::error::{Code, Failure};
use crate::hardware::drivers::driver::MotorError;
use crate::hardware::links::line::{Link, noise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Firmware {
    Grbl,
    FluidNc,
    GrblHal,
}

pub(super) const HOLD: &[u8] = b"!";
pub(super) const ASK: &[u8] = b"?";
const RESET: &[u8] = b"\x18";

/// An Arduino spends a second or two in its bootloader after its port is opened.
const BOOT: Duration = Duration::from_millis(2500);
/// The relatives seldom restart on opening; grblHAL greets after 200 ms.
const GREETING: Duration = Duration::from_millis(400);
pub(super) const ANSWER: Duration = Duration::from_millis(1500);
/// Far longer than any joint brakes.
const BRAKING: Duration = Duration::from_secs(3);

const INVALID_CONFIG: u16 = 152;

fn invalid_config(fault: &str) -> MotorError {
    Failure::new(Code::Board, format!("FluidNC's config.yaml is invalid ({fault}); mend it, and restart the board"))
        .into()
}

pub(super) struct Session {
    pub link: Link,
    pub firmware: Firmware,
}

/// What came before a command's `ok`.
#[derive(Default)]
pub(super) struct Answer {
    pub settings: BTreeMap<String, String>,
    /// What FluidNC found wrong in its config.yaml.
    faults: Vec<String>,
}

impl Session {
    /// Brings the board to a standstill with empty buffers, whatever it was doing.
    ///
    /// No line end is sent before the reset: it would run the stump of a line that was cut off.
    pub fn take_over(link: Link, firmware: Firmware) -> Result<Session, MotorError> {
        let mut session = Session { link, firmware };
        let greeted = session.await_banner(if firmware == Firmware::Grbl { BOOT } else { GREETING })?;
        if !(greeted && firmware == Firmware::Grbl) {
            if firmware != Firmware::Grbl {
                session.refuse_if_unfit()?;
            }
            // After a hard limit the board is mute until reset, so silence here is no failure.
            match session.hold() {
                Err(MotorError::Silent { .. }) | Ok(_) => session.reset()?,
                Err(error) => return Err(error),
            }
        }
        session.unlock()?;
        if firmware == Firmware::FluidNc {
            // Somebody else's reset may have cleared the alarm, but not the start-up log.
            session
                .command("$SS")
                .unwrap_or_default()
                .faults
                .first()
                .map_or(Ok(()), |fault| Err(invalid_config(fault)))?;
        }
        Ok(session)
    }

    /// Fails on the alarms that a hold or a reset would hide, or not end.
    fn refuse_if_unfit(&mut self) -> Result<(), MotorError> {
        let Ok(report) = self.report() else { return Ok(()) };
        self.emergency(&report).map_or(Ok(()), Err)?;
        if self.firmware == Firmware::FluidNc && report.state == State::Alarm {
            // Any alarm refuses `$C`, and the one for an invalid config.yaml does so in its own way.
            self.link.send(b"$C\n")?;
            if matches!(self.answer(), Ok(Err(INVALID_CONFIG))) {
                let faults = self.command("$SS").unwrap_or_default().faults;
                return Err(invalid_config(faults.first().map_or("see its start-up messages", String::as_str)));
            }
        }
        Ok(())
    }

    /// The error for a report that shows grblHAL's emergency stop, during which it ignores a reset.
    pub fn emergency(&self, report: &Report) -> Option<MotorError> {
        let message = "the motor board's emergency-stop input is active; release the switch, or if none is wired, \
            invert that input with the board's setting $14";
        (self.firmware == Firmware::GrblHal && report.inputs.contains('E'))
            .then(|| Failure::new(Code::Board, message).into())
    }

    fn await_banner(&mut self, time: Duration) -> Result<bool, MotorError> {
        let deadline = Instant::now() + time;
        while Instant::now() < deadline {
            if self.link.receive()?.is_some_and(|line| Reply::parse(&line) == Reply::Banner) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The next reply. Whatever means that the position is lost is an error.
    pub fn reply(&mut self) -> Result<Option<Reply>, MotorError> {
        let Some(line) = self.link.receive()? else { return Ok(None) };
        match Reply::parse(&line) {
            Reply::Banner => Err(MotorError::Restarted),
            Reply::Alarm(code) => Err(MotorError::Alarm(explain_alarm(code))),
            Reply::Noise => Err(noise(&line)),
            reply => Ok(Some(reply)),
        }
    }

    /// Sends one line and waits for its `ok`.
    pub fn command(&mut self, line: &str) -> Result<Answer, MotorError> {
        self.link.send(format!("{line}\n").as_bytes())?;
        self.answer()?.map_err(|code| MotorError::Refused { line: line.to_owned(), why: explain_error(code) })
    }

    /// The next whole answer, or the code with which the line was refused.
    fn answer(&mut self) -> Result<Result<Answer, u16>, MotorError> {
        let mut answer = Answer::default();
        let deadline = Instant::now() + 2 * ANSWER;
        while Instant::now() < deadline {
            match self.reply()? {
                Some(Reply::Ok) => return Ok(Ok(answer)),
                Some(Reply::Error(code)) => return Ok(Err(code)),
                Some(Reply::Setting(name, value)) => answer.settings.extend([(name, value)]),
                Some(Reply::ConfigFault(fault)) => answer.faults.push(fault),
                _ => {}
            }
        }
        Err(self.link.silent())
    }

    pub fn report(&mut self) -> Result<Report, MotorError> {
        self.link.send(ASK)?;
        let deadline = Instant::now() + ANSWER;
        while Instant::now() < deadline {
            if let Some(Reply::Report(report)) = self.reply()? {
                return Ok(report);
            }
        }
        Err(self.link.silent())
    }

    /// Brakes to a standstill. Says whether the board got there with its position intact.
    pub fn hold(&mut self) -> Result<bool, MotorError> {
        self.link.send(HOLD)?;
        let deadline = Instant::now() + BRAKING;
        let mut idle = 0;
        while Instant::now() < deadline {
            match self.report().map(|report| report.state) {
                Ok(State::Held) => return Ok(true),
                // One such report may have left before the hold came; a board that ignores a hold
                // while idle sends nothing else.
                Ok(State::Idle) if idle >= 3 => return Ok(true),
                Ok(State::Idle) => idle += 1,
                Ok(State::Moving) => idle = 0,
                Ok(State::Alarm | State::Other) => return Ok(false),
                Err(MotorError::Restarted | MotorError::Alarm(_) | MotorError::Noise { .. }) => return Ok(false),
                Err(error) => return Err(error),
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(false)
    }

    /// Empties the board's queues. FluidNC's banner can be set to anything, so it may pass unseen.
    pub fn reset(&mut self) -> Result<(), MotorError> {
        self.link.send(RESET)?;
        match (self.await_banner(BOOT)?, self.firmware) {
            (_, Firmware::FluidNc) => self.pass_stray_answer(),
            (true, _) => Ok(()),
            (false, _) => self.refuse_if_unfit().and(Err(self.link.silent())),
        }
    }

    /// FluidNC answers one line from before a reset. What follows our own question comes after that.
    fn pass_stray_answer(&mut self) -> Result<(), MotorError> {
        self.link.send(b"$G\n")?;
        let deadline = Instant::now() + 2 * ANSWER;
        while Instant::now() < deadline {
            if self.link.receive()?.is_some_and(|line| line.starts_with("[GC:")) {
                return self.answer().map(drop);
            }
        }
        Err(self.link.silent())
    }

    /// Leaves the alarm in which a board starts when it expects homing, or wakes from sleep.
    pub fn unlock(&mut self) -> Result<(), MotorError> {
        if self.report()?.state == State::Alarm {
            self.command("$X")?;
        }
        Ok(())
    }
}
