//! The daemon: it wires a robot's description to real or simulated devices, keeps the state
//! machine, and supervises all of it. The page and the command line reach the robot only through here.

mod api;
mod background;
mod controller;
mod desk;
pub(crate) mod doctor;
pub(crate) mod jobs;
pub(crate) mod platform;
mod trial;
mod warnings;

#[cfg(test)]
mod tests;

pub(crate) use api::jog::Jog;
pub(crate) use api::report::RunReport;
pub(crate) use api::request::{JobRequest, RunOptions};
pub(crate) use api::state::State;
pub(crate) use api::status::Status;
pub(crate) use background::signals::stop_on_signals;
pub(crate) use background::stop_socket::send_stop;
pub(crate) use background::supervisor::serve;
pub(crate) use controller::Controller;
pub(crate) use desk::{Desk, Vacancy};
pub(crate) use jobs::runs::LoopRequest;
pub(crate) use platform::computer::Platform;
pub(crate) use platform::power::power_warnings;
pub(crate) use platform::system::SystemAction;
pub(crate) use trial::Trial;
