//! One run: scan, classify, solve, plan, execute and verify; and its record.

mod planning;
mod settings;

pub(crate) use planning::{PlannedStep, costs};
pub(crate) use settings::{RecordSettings, SolverSettings, VisionSettings};
