//! The commands that need no robot.

pub(super) mod apply;
pub(super) mod hint;
pub(super) mod plan;
pub(super) mod scan;
pub(super) mod scramble;
pub(super) mod solve;
pub(super) mod tables;
