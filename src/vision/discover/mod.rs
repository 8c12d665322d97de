//! Self-calibration finds the stickers in the pictures of fixed cameras. Starting from a solved cube, the robot
//! makes the moves of a [`lesson`], so the colour at each place is known in every look. A place is then found as
//! the pixels whose colour changes in the same way.

mod discovery;
mod find;
mod lesson;
mod recording;
#[cfg(test)]
mod tests;
mod wiring;

pub(crate) use discovery::discover;
pub(crate) use lesson::lesson;
