//! The daemon: it wires a config to real or simulated devices, keeps the state machine, and
//! supervises all of it.

mod controller;
mod power;
mod request;
mod simulated;
mod site;
mod status;
mod supervisor;

#[cfg(test)]
mod tests;

pub(crate) use controller::Controller;
pub(crate) use power::power_warnings;
pub(crate) use request::{JobRequest, Jog};
pub(crate) use site::Site;
pub(crate) use status::{State, Status};
pub(crate) use supervisor::{serve, stop_on_signals};
