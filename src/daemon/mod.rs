//! The daemon: the one controller that owns the robot, the jobs that it runs, and what goes on beside them. The page
//! and the command line reach the robot only through the [`Controller`].

mod api;
mod background;
mod controller;
mod cube_in_robot;
pub(crate) mod doctor;
mod jobs;
mod platform;
mod questions;
mod warnings;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use api::checks::{Answer, Attendant, ChecksReport, ChecksRequest, Question, QuestionKind, Reply};
pub(crate) use api::jog::Jog;
pub(crate) use api::report::RunReport;
pub(crate) use api::request::{CubeRequest, JobRequest, LoopRequest, RaceRequest, RunOptions};
pub(crate) use api::state::State;
pub(crate) use api::status::{CubeStatus, Status};
pub(crate) use background::signals::stop_on_signals;
pub(crate) use background::stop_socket::{StopSocket, send_stop};
pub(crate) use background::supervisor::{Endings, serve};
pub(crate) use controller::Controller;
pub(crate) use platform::computer::Platform;
pub(crate) use platform::probes::release;
pub(crate) use platform::simulation::{Demo, Simulation};
pub(crate) use platform::system::SystemAction;
