//! The stop, and its one owner.
//!
//! Nothing moves without a [`Permit`], only the [`Latch`] gives one, and a permit that was stopped
//! stays stopped: there is nothing to clear, so no race can lose a stop. Everyone else gets a
//! [`Stopper`], which can only stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crate::error::{Code, Failure};
use crate::sync::lock;

/// A start that comes this soon after a stop may have been sent before it.
pub(crate) const QUIET_AFTER_A_STOP: Duration = Duration::from_millis(100);

/// Who stopped the robot. It prints as what follows "stopped by".
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Cause {
    #[strum(to_string = "the button")]
    Button,
    #[strum(to_string = "a failure of the button, which could no longer stop it")]
    ButtonFailure,
    #[strum(to_string = "a request")]
    Request,
    #[strum(to_string = "a pause that lasted half an hour")]
    LongPause,
    #[strum(to_string = "a stuck worker")]
    StuckWorker,
    #[strum(to_string = "a bug")]
    Bug,
    #[strum(to_string = "a signal")]
    Signal,
    #[strum(to_string = "the end of the program")]
    Shutdown,
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Failure {
        Failure::new(Code::Stopped, format!("stopped by {cause}"))
    }
}

/// Tells whoever works for one permit that the work must end. It keeps its first cause.
#[derive(Clone, Debug, Default)]
pub(crate) struct StopSignal {
    raised: Arc<AtomicBool>,
    cause: Arc<OnceLock<Cause>>,
}

impl StopSignal {
    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::SeqCst)
    }

    pub fn cause(&self) -> Option<Cause> {
        self.cause.get().copied()
    }

    /// The stop as a reason for ending early.
    pub fn failure(&self) -> Failure {
        self.cause().unwrap_or(Cause::Shutdown).into()
    }

    pub fn check(&self) -> Result<(), Failure> {
        if self.is_raised() { Err(self.failure()) } else { Ok(()) }
    }

    /// A flag that is set with the signal, for cancelling a search.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.raised.clone()
    }
}

#[derive(Default)]
struct State {
    /// The signal of the permit that is out.
    task: Option<StopSignal>,
    /// The stop that met a task. It holds until a reset.
    held: Option<Cause>,
    latest: Option<(Cause, Instant)>,
    /// The stop after which the program only ends.
    ending: Option<Cause>,
}

/// Stops the robot from any thread. It never waits, and is never refused.
#[derive(Clone, Default)]
pub(crate) struct Stopper(Arc<Mutex<State>>);

impl Stopper {
    pub fn stop(&self, cause: Cause) {
        let mut state = lock(&self.0);
        state.latest = Some((cause, Instant::now()));
        state.ending = state.ending.or(matches!(cause, Cause::Signal | Cause::Shutdown).then_some(cause));
        if let Some(task) = &state.task {
            let first = *task.cause.get_or_init(|| cause);
            task.raised.store(true, Ordering::SeqCst);
            state.held = Some(first);
        }
    }

    /// Stops a task, if there is one, and says whether there was. Otherwise nothing is noted.
    pub fn stop_any_task(&self, cause: Cause) -> bool {
        let is_busy = lock(&self.0).task.is_some();
        if is_busy {
            self.stop(cause);
        }
        is_busy
    }

    /// Fails once the program has been told to end.
    pub fn check_not_ending(&self) -> Result<(), Failure> {
        lock(&self.0).ending.map_or(Ok(()), |cause| Err(cause.into()))
    }
}

/// Why no permit is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PermitRefusal {
    #[error("wait for it, or stop it")]
    Busy,
    #[error("it was stopped by {0}, and needs a reset")]
    Stopped(Cause),
    #[error("it was stopped by {0} at the same moment, and a stop wins; ask again")]
    JustStopped(Cause),
    #[error("cubebot is shutting down")]
    Ending,
}

/// Gives out one permit at a time.
#[derive(Default)]
pub(crate) struct Latch(Stopper);

impl Latch {
    pub fn stopper(&self) -> Stopper {
        self.0.clone()
    }

    pub fn is_busy(&self) -> bool {
        lock(&self.0.0).task.is_some()
    }

    /// The stop that ended a task, until a reset.
    pub fn held(&self) -> Option<Cause> {
        lock(&self.0.0).held
    }

    /// Whether a stop wins over a request that was made at the time `asked`.
    pub fn overtakes(&self, asked: Instant) -> bool {
        lock(&self.0.0).latest.is_some_and(|(_, at)| asked <= at + QUIET_AFTER_A_STOP)
    }

    /// A permit for a task that was `asked` for at that time, however long its way here took.
    pub fn start(&self, asked: Instant) -> Result<Permit, PermitRefusal> {
        self.grant(|state| match (state.held, state.latest) {
            (Some(cause), _) => Err(PermitRefusal::Stopped(cause)),
            (_, Some((cause, at))) if asked <= at + QUIET_AFTER_A_STOP => Err(PermitRefusal::JustStopped(cause)),
            _ => Ok(()),
        })
    }

    /// A permit for a reset, which a person has `asked` for. It answers every stop that came well before that.
    pub fn reset(&self, asked: Instant) -> Result<Permit, PermitRefusal> {
        self.grant(|state| match state.latest {
            Some((cause, at)) if asked <= at + QUIET_AFTER_A_STOP => Err(PermitRefusal::JustStopped(cause)),
            _ => Ok(()),
        })
    }

    fn grant(&self, allows: impl FnOnce(&State) -> Result<(), PermitRefusal>) -> Result<Permit, PermitRefusal> {
        let mut state = lock(&self.0.0);
        match (state.ending, &state.task) {
            (Some(_), _) => return Err(PermitRefusal::Ending),
            (_, Some(_)) => return Err(PermitRefusal::Busy),
            _ => allows(&state)?,
        }
        let signal = StopSignal::default();
        state.task = Some(signal.clone());
        state.held = None;
        Ok(Permit { latch: self.stopper(), signal })
    }
}

/// Leave to move, until a stop or until it is dropped. The robot is busy while one exists.
pub(crate) struct Permit {
    latch: Stopper,
    signal: StopSignal,
}

impl Permit {
    pub fn signal(&self) -> &StopSignal {
        &self.signal
    }
}

impl Drop for Permit {
    /// Raises the signal, so that an order which is still on its way dies with the permit.
    fn drop(&mut self) {
        self.signal.raised.store(true, Ordering::SeqCst);
        lock(&self.latch.0).task = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn later() -> Instant {
        Instant::now() + 2 * QUIET_AFTER_A_STOP
    }

    #[test]
    fn a_stop_while_idle_refuses_starts_that_were_asked_for_before_it_or_just_after() {
        let latch = Latch::default();
        let before = Instant::now();
        latch.stopper().stop(Cause::Request);
        for asked in [before, before + QUIET_AFTER_A_STOP] {
            assert_eq!(latch.start(asked).err(), Some(PermitRefusal::JustStopped(Cause::Request)));
        }
        assert!(latch.reset(before + QUIET_AFTER_A_STOP).is_err());
        assert!(!latch.start(later()).unwrap().signal().is_raised());
    }

    #[test]
    fn a_stop_in_a_task_keeps_its_first_cause_until_a_reset_and_its_permit_stays_dead() {
        let latch = Latch::default();
        let permit = latch.start(Instant::now()).unwrap();
        let signal = permit.signal().clone();
        [Cause::Button, Cause::Request].into_iter().for_each(|cause| latch.stopper().stop(cause));
        assert_eq!(latch.reset(later()).err(), Some(PermitRefusal::Busy));
        drop(permit);
        assert_eq!(latch.start(later()).err(), Some(PermitRefusal::Stopped(Cause::Button)));
        drop(latch.reset(later()).unwrap());
        assert!(latch.start(later()).is_ok());
        assert_eq!(signal.check().unwrap_err().message, "stopped by the button");
    }

    #[test]
    fn nothing_follows_a_signal() {
        let latch = Latch::default();
        latch.stopper().stop(Cause::Signal);
        assert_eq!([latch.start(later()).err(), latch.reset(later()).err()], [Some(PermitRefusal::Ending); 2]);
    }
}
