//! The devices: camera, motors, button and light. Each has one supervised worker thread that owns
//! it, and wire formats are kept apart from port I/O.

pub(crate) mod camera;
mod gesture;
mod latch;
pub(crate) mod motors;
pub(crate) mod panel;
pub(crate) mod pins;
mod worker;

pub(crate) use latch::Latch;
pub(crate) use worker::{Device, Worker, lock, panic_text};
