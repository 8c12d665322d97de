//! The stages of a run. Each takes one type and gives the next.

pub(super) mod classify;
pub(super) mod execute;
pub(super) mod last_look;
pub(super) mod plan;
pub(super) mod reading;
pub(super) mod scan;
pub(super) mod solve;
