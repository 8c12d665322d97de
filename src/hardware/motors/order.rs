//! What goes between the motors' handle and their worker.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::mpsc::SyncSender;
use std::time::Instant;

use crate::error::Failure;
use crate::hardware::StopSignal;
use crate::robot::Goal;

/// What is done about the position as a lease begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Preparation {
    /// It must be known. Joints with switches are homed if they have been slack.
    Usual,
    /// If it is lost, joints with switches are homed, and the others are taken to be at rest.
    Reset,
    /// If it is lost, all are taken to be at rest. Nothing is homed, as a motor may run the wrong way.
    ResetUnhomed,
    /// It must be known, and nothing is homed.
    Unhomed,
}

pub(super) enum Order {
    Begin(Preparation),
    Go {
        goal: Goal,
        pace: f64,
    },
    /// The joints may not be where they were sent, for this reason.
    Doubt(Failure),
    End,
}

pub(crate) enum Event {
    StepDone(Instant),
    Ended(Result<(), Failure>),
}

pub(super) struct Request {
    pub order: Order,
    /// Of the permit under which it was given.
    pub stop: StopSignal,
    pub events: SyncSender<Event>,
    /// How many of its steps may be begun.
    pub allowed_steps: Arc<AtomicUsize>,
}
