//! Reads a cube from the colours of its stickers, or reports why they do not make one.

mod classify;
pub(super) mod colour;
mod confirm;
mod diagnose;
mod reading;
mod refusal;

pub(crate) use classify::{classify, guess};
pub(crate) use confirm::confirm;
pub(crate) use reading::{Agreement, Reading};
pub(crate) use refusal::{Light, Refusal, Remedy};
