//! One run: scan, classify, solve, plan, execute and verify; and its record.
//!
//! A run is a plain sequence of stages on a thread of its own. It gives orders to the devices'
//! workers, every wait has a deadline, and the stop latch ends it wherever it is. Looking may be
//! retried; motion never is.

mod archive;
mod calibration;
mod execute;
mod job;
mod planning;
mod record;
mod run;
mod scan;
mod settings;
mod survey;

pub(crate) use archive::Archive;
pub(crate) use calibration::CalibrationFile;
pub(crate) use job::Job;
pub(crate) use planning::{PlannedStep, costs};
pub(crate) use record::{Outcome, Record};
pub(crate) use run::{Halt, Rig, Run};
pub(crate) use settings::{RecordSettings, SolverSettings, VisionSettings};
pub(crate) use survey::Mounting;
