//! Self-calibration. From a solved cube the robot makes the moves of a [`lesson`], so the colour at
//! each place is known in every look. The pixels that change just as a place does are that place.

mod discovery;
mod find;
mod lesson;
mod recording;
#[cfg(test)]
mod tests;
mod wiring;

pub(crate) use discovery::discover;
pub(crate) use lesson::lesson;
