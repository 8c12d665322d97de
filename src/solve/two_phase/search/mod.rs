//! The search for one cube's solution. It runs in rounds with a rising bound on cost, and each round is split
//! into tasks for its threads.

mod branchless;
mod candidate;
mod round;
mod run;
pub(super) mod shared;
mod stack;
mod tail;
mod variant;
mod walk;

pub(super) use run::run;
