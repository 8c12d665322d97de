//! The two methods that solve layer by layer, CFOP and the beginner's: their goals and algorithms, whole
//! solutions by them, and hints for a learner.

pub(super) mod algorithms;
pub(super) mod goals;
pub(super) mod hint;
#[cfg(test)]
mod hint_tests;
mod narrate;
pub(super) mod options;
mod picture;
pub(super) mod position;
mod resume;
mod solution;

pub(super) use solution::{beginner, cfop};
