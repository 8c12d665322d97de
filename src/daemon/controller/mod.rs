//! The one controller. It lives as long as the program, with or without a daemon, and everything that moves a motor
//! is one of its tasks.

mod owners;
mod reconfigure;
mod status;
mod tasks;

pub(crate) use owners::Controller;
pub(super) use tasks::{Command, Task, not_now};
