//! A person's request that a run should wait between its steps.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PauseRequest {
    Pause,
    /// One more step, and then a pause.
    Step,
    Resume,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pause {
    /// How many more steps may be begun; `None` for any number.
    steps_left: Option<usize>,
    waiting_since: Option<Instant>,
    waited: Duration,
}

impl Pause {
    pub fn take(&mut self, request: PauseRequest) {
        self.steps_left = match request {
            PauseRequest::Pause => Some(0),
            PauseRequest::Step => Some(1),
            PauseRequest::Resume => None,
        };
    }

    pub fn is_on(&self) -> bool {
        self.steps_left.is_some()
    }

    /// Whether the run has come to a halt, and waits.
    pub fn is_holding(&self) -> bool {
        self.steps_left == Some(0) && self.waiting_since.is_some()
    }

    /// For how long the run has had to wait, if it must go on waiting. The run asks until it need not.
    pub(crate) fn holds(&mut self) -> Option<Duration> {
        if self.steps_left == Some(0) {
            return Some(self.waiting_since.get_or_insert_with(Instant::now).elapsed());
        }
        self.waited += self.waiting_since.take().map_or(Duration::ZERO, |since| since.elapsed());
        None
    }

    /// How many of `wanted` steps may be sent now.
    pub(crate) fn grant(&mut self, wanted: usize) -> usize {
        self.steps_left.as_mut().map_or(wanted, |left| {
            *left = 0;
            1
        })
    }

    /// All the time spent waiting up to `now`, which a run's timer leaves out.
    pub(crate) fn waited(&self, now: Instant) -> Duration {
        self.waited + self.waiting_since.map_or(Duration::ZERO, |since| now - since)
    }
}
