//! From pictures to a cube: [`decode`] a picture, [`see`] the face in it, [`classify`] six faces.
//!
//! A reading is the most likely legal cube under colours learnt from the scan itself, and is given
//! only when no other explanation comes close. Nothing here opens a file or a device.

mod calibration;
mod classify;
mod colour;
mod confirm;
mod diagnose;
mod draw;
mod grid;
mod learn;
mod linear;
mod locate;
mod patch;
mod picture;
mod reading;
mod refusal;
mod sighting;
#[cfg(test)]
mod tests;

pub(crate) use calibration::Calibration;
pub(crate) use classify::{classify, guess};
pub(crate) use confirm::confirm;
pub(crate) use draw::draw;
pub(crate) use learn::learn;
pub(crate) use picture::{MAX_FILE_BYTES, Picture, PictureError, decode};
pub(crate) use reading::{Agreement, Reading};
pub(crate) use refusal::{Light, Refusal, Remedy};
pub(crate) use sighting::{NoFace, Sighting, see};

/// Red, green and blue, as a picture holds them.
type Rgb = [u8; 3];
