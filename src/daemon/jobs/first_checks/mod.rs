//! The first checks of a new robot, whose description may still be wrong.

mod attendant;
mod directions;
mod sequence;
